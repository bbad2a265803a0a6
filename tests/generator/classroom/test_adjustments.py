"""Void parts, and marks that are set by hand."""

import csv
import json
from pathlib import Path

import pytest

from examdrill.model.marker import carried_from, carried_value
from examdrill.sets import file
from tests.generator.classroom.test_mark import keys, write_csv
from tests.generator.classroom.test_roster import CANVAS
from tests.support import make, run, snapshot

HEADER = ["sheet", "1a", "1b", "1c"]


def marked(*options):
    return json.loads(run("mark", "set", "answers.csv", "--json", *options).stdout)


def refusal(*options):
    return run("mark", "set", "answers.csv", *options, ok=False).stderr


def totals(report):
    return [(row["marks"], row["out_of"]) for row in report["rows"]]


def test_a_void_leaves_every_total_and_is_remembered_until_it_is_undone(sheet):
    write_csv([HEADER, [sheet, "A>B", "none", "0.2"], [sheet, "A>B", "A", "0.5"], [sheet]])
    before = marked()
    voided = marked("--void", "Q1(c)")
    assert totals(voided) == [(2, 2), (1, 2), (0, 2)]
    assert [row["percent"] for row in voided["rows"]] == [100, 50, None]
    assert voided["rows"][0]["void"] == ["1c"]
    assert voided["rows"][0]["parts"]["1c"]["marks"] == 0
    assert "1c" in [mistake["label"] for mistake in before["mistakes"]]
    assert "1c" not in [mistake["label"] for mistake in voided["mistakes"]]
    assert marked() == voided == marked("--void", "1c")
    assert "1c is void" in run("mark", "set/set.json", "answers.csv").stderr
    assert totals(marked("--void", "1b"))[1] == (1, 1)
    assert marked("--unvoid", "1b,1c") == before == marked()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--void", "1d"], "no part '1d'. Its parts are 1a, 1b and 1c"),
        (["--void", ""], "no part ''"),
        (["--void", "1"], "no marks would be left"),
        (["--unvoid", "1a"], "1a is not void"),
        (["--void", "1a", "--unvoid", "1a"], "both"),
        (["--void", "1a", "--grades", "given.json"], "already exists"),
    ],
)
def test_a_run_that_fails_voids_nothing(sheet, options, message):
    write_csv([HEADER, [sheet, "A>B", "none", "0.2"]])
    before = snapshot(".")
    assert message in refusal(*options)
    assert snapshot(".") == before


def test_a_damaged_record_of_voids_is_not_taken_for_none(sheet):
    write_csv([HEADER, [sheet, "A>B", "none", "0.2"]])
    Path("set/void.json").write_text('{"1a": [')
    assert "void.json says which parts are void" in refusal()


def test_a_void_outlasts_a_late_student_but_not_its_set():
    def sit(names, *options):
        Path("names.txt").write_text("\n".join(names))
        Path("answers.csv").unlink(missing_ok=True)
        run(
            "make", "rescale-cutoff:2", "--roster", "names.txt", "-f", "html", "-o", "set", *options
        )
        last = json.loads(Path("set/set.json").read_text())["sheets"][-1]
        write_csv([["sheet", *keys(last)], [last["id"], *keys(last).values()]])

    sit(["Ann Lee", "Bo Chen"], "--seed", 1)
    marked("--void", "1a")
    sit(["Ann Lee", "Bo Chen", "Cy Late"], "--force")
    assert marked()["rows"][0]["void"] == ["1a"]
    sit(["Ann Lee", "Bo Chen"], "--force", "--seed", 2)
    assert marked()["rows"][0]["void"] == []


def test_a_void_part_needs_no_review(sheet):
    write_csv([HEADER, [sheet, "A>B", "none", "[to review]"]])
    assert "Row 2: '1c'." in refusal("--void", "1b")
    assert totals(marked("--void", "1c")) == [(2, 2)]
    assert totals(marked("--results", "out")) == [(2, 2)]
    [page] = Path("out").glob("*.html")
    assert "(not read)" in page.read_text("utf-8")
    assert "Row 2: '1c'." in refusal("--unvoid", "1c")


def carried_slip():
    """A sheet, a part and a slip in it, and a later part with the answer that follows."""
    [sheet] = make("set", "log-link-effect:1", "boosting-step:3", "-f", "html")["sheets"]
    return next(
        (
            sheet,
            at,
            trap,
            later_at,
            later.write(carried_value(later, part.quantities(part.read(trap)))),
        )
        for number, problem in enumerate(file.load(Path("set")).sheets[0].problems, 1)
        for at, part in problem.labelled(number)
        for later_at, later in problem.labelled(number)
        if carried_from(later) == {part.name} and later.kind == "number"
        for trap in part.traps.values()
    )


def test_a_void_answer_needs_review_if_a_later_mark_depends_on_it():
    sheet, source, _, label, follows = carried_slip()
    answers = [keys(sheet)[label], "", follows]
    rows = [["sheet", source, label], *([sheet["id"], "[to review]", each] for each in answers)]
    write_csv(rows)
    assert refusal("--void", source).endswith(f":\n  Row 4: {label} may follow from {source}.\n")
    assert marked("--void", f"{source},{label}")["rows"][2]["marks"] == 0


def test_a_later_part_still_follows_from_a_void_one():
    sheet, source, slip, label, follows = carried_slip()
    write_csv([["sheet", source, label], [sheet["id"], slip, follows]])
    result = run("mark", "set", "answers.csv", "--json", "--void", source)
    [row] = json.loads(result.stdout)["rows"]
    assert row["parts"][label]["verdict"] == "carried"
    assert row["marks"] == row["parts"][label]["marks"] > 0
    assert f"built on {source}, and still marked" in result.stderr


def test_canvas_gets_a_share_of_what_is_left():
    Path("roster.csv").write_text(CANVAS, "utf-8")
    first = make("set", "rescale-cutoff:1", "--roster", "roster.csv", "-f", "html")["sheets"][0]
    write_csv([["sheet", *keys(first)], [first["id"], "", *list(keys(first).values())[1:]]])
    marked("--void", "1a", "--grades", "grades.csv")
    assert list(csv.reader(Path("grades.csv").read_text("utf-8").splitlines()))[2][-1] == "100%"


@pytest.mark.parametrize("heading", ["1c marks", "Q1(c) Mark", "1c: marks", "Marks for 1c"])
def test_a_mark_by_hand_replaces_the_markers(sheet, heading):
    cells = [("0.5", "0,5"), ("0.5", "1"), ("0.2", "0"), ("?", "1"), ("0.5", ""), ("", ".25")]
    write_csv([[*HEADER, heading], *([sheet, "A>B", "none", *pair] for pair in cells)])
    rows = marked()["rows"]
    assert [row["marks"] for row in rows] == [2.5, 3, 2, 3, 2, 2.25]
    assert [row["by_hand"] for row in rows] == [["1c"]] * 4 + [[], ["1c"]]
    assert [row["parts"]["1c"]["misconception"] for row in rows[:2]] == ["kept-cutoff", None]
    result = run("mark", "set", "answers.csv")
    assert "5 marks are set by hand" in result.stderr
    assert "unreadable" not in result.stdout and "ignored" not in result.stderr


@pytest.mark.parametrize("cell", ["2", "-1", "1/2", "50%", "yes", "9" * 5000])
def test_a_mark_that_the_part_cannot_earn_stops_it(sheet, cell):
    write_csv([[*HEADER, "1c marks"], [sheet, "A>B", "none", "0.5", cell]])
    assert f"Row 2, 1c marks: '{cell[:40]}' is not a number from 0 to 1" in refusal()


def test_marks_for_no_part_stop_it_and_a_forms_own_points_are_ignored(sheet):
    write_csv([[*HEADER, "1d marks"], [sheet, "A>B", "none", "0.5", "1"]])
    assert "'1d marks' is not a part" in refusal()
    write_csv([[*HEADER, "Points - 1c", "1c [Score]"], [sheet, "A>B", "none", "0.5", "1", "1"]])
    assert totals(marked()) == [(2, 3)]


def test_a_void_outranks_a_mark_by_hand_and_marks_with_no_answers_are_pointed_out(sheet):
    write_csv([[*HEADER, "1c marks"], [sheet, "A>B", "none", "0.5", "1"], [sheet, "", "", "", "1"]])
    assert totals(marked()) == [(3, 3), (1, 3)]
    result = run("mark", "set", "answers.csv", "--json", "--void", "1c")
    assert totals(json.loads(result.stdout)) == [(2, 2), (0, 2)]
    assert "marks set by hand there do not count" in result.stderr
    assert "Row 3 is graded on marks set by hand, with no answers" in result.stderr


def test_a_written_parts_marks_can_stand_beside_its_text():
    [sheet] = make("set", "prune-tree:1", "--level", "hard", "-f", "html")["sheets"]
    [part] = [part for part in sheet["problems"][0]["parts"] if part["kind"] == "written"]
    header = ["sheet", part["label"], f"{part['label']} marks"]
    write_csv([header, [sheet["id"], "It overfits.", "1"]])
    [row] = marked()["rows"]
    assert (row["marks"], row["out_of"]) == (1, row["sheet_out_of"])
    write_csv([header, [sheet["id"], "It overfits.", "1"], [sheet["id"], "Not read yet.", ""]])
    assert "Row 3" in refusal()
    assert marked("--void", part["label"])["rows"][1]["left_out"] == []


def test_voiding_a_label_that_asks_different_things_is_pointed_out():
    made = make("set", "move-cutoff:1", "--level", "easy", "--versions", 20, "-f", "html")
    write_csv([["sheet", "1a"], [made["sheets"][0]["id"], "A"]])
    result = run("mark", "set", "answers.csv", "--void", "1a")
    assert "1a does not ask the same on every sheet" in result.stderr
