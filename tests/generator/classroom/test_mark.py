import csv
import datetime
import json
from pathlib import Path

import pytest

from tests.generator.classroom.test_roster import CANVAS, MOODLE
from tests.support import CORE, make, run, write_xlsx


def write_csv(rows, **dialect):
    with Path("answers.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return "answers.csv"


def keys(sheet):
    return {
        part["label"]: part["key"] for problem in sheet["problems"] for part in problem["parts"]
    }


def marked(path):
    return json.loads(run("mark", "set", path, "--json").stdout)


def test_all_the_keys_make_exactly_100_percent():
    [sheet] = make("set", "-n", 40, "-f", "html")["sheets"]
    [row] = marked(write_csv([["sheet", *keys(sheet)], [sheet["id"], *keys(sheet).values()]]))[
        "rows"
    ]
    assert row["percent"] == 100
    assert {part["verdict"] for part in row["parts"].values()} == {"right", "unmarked"}
    assert not Path("home").exists()


def test_equally_common_mistakes_are_in_the_order_of_the_sheet():
    [sheet] = make("set", "rescale-cutoff", "-n", 2, "--seed", 1, "-f", "html")["sheets"]
    first, second = (problem["parts"][0] for problem in sheet["problems"])
    rows = [
        ["sheet", "1a", "2a"],
        [sheet["id"], first["key"], next(iter(second["traps"].values()))],
        [sheet["id"], next(iter(first["traps"].values())), second["key"]],
    ]
    assert [mistake["label"] for mistake in marked(write_csv(rows))["mistakes"]] == ["1a", "2a"]


def test_totals_and_the_commonest_mistakes(sheet):
    rows = [
        ["Quiz 3"],
        ["Student", " SHEET", "Q1(a)", "1B", "1c", "Notes"],
        ["[bold]Ann\x1b[31m", sheet.lower(), "A, B", "A B", "0,5", "late"],
        ["Bo", sheet, "", "Z", "1/2"],
    ]
    result = run("mark", "set", write_csv(rows, delimiter=";"))
    text = " ".join(result.stdout.split())
    assert f"[bold]Ann\ufffd[31m {sheet} 1/3 33% Bo {sheet} 0/3 0%" in text
    assert "1c 2 Keeping the old cutoff" in text
    assert 'Row 4, 1b: "Z"' in text
    assert "'Notes'" in result.stderr


@pytest.mark.parametrize(
    ("cell", "verdict"),
    [
        (0.2, "right"),
        (0.3 - 0.1, "right"),
        ("0.20000000000000001", "right"),
        ("'1/5", "right"),
        (0.2001, "wrong"),
        ("2", "wrong"),
        (datetime.date(2026, 1, 5), "unreadable"),
        *(
            (date, "unreadable")
            for date in (
                "5-Jan",
                "5 mars",
                "Jan 5",
                "5.1.",
                "1/5/2026",
                "05.01.2026",
                "2026-01-05",
                46027,
            )
        ),
    ],
)
def test_what_a_spreadsheet_does_to_a_number(sheet, cell, verdict):
    rows = [["sheet", "1c"], [sheet, cell]]
    for path in (write_xlsx("answers.xlsx", rows), write_csv(rows)):
        assert marked(path)["rows"][0]["parts"]["1c"]["verdict"] == verdict


def test_every_misfit_is_named_with_its_row(sheet):
    rows = [["sheet", "1a", "9z"], [sheet, "AB"], [], ["NOPE", "AB"], [sheet, "A", "B", "C"]]
    message = run("mark", "set", write_csv(rows), ok=False).stderr
    assert "Row 1: the column '9z'" in message
    assert "Row 4: the sheet id 'NOPE'" in message
    assert "Row 5 has more cells" in message


def test_a_grade_follows_the_student_who_used_another_sheet():
    Path("roster.csv").write_text(CANVAS, "utf-8")
    first, *_ = make("set", *CORE, "--roster", "roster.csv", "-f", "html")["sheets"]
    assert "Lee, Ann (00125)" in Path("set/responses.csv").read_text("utf-8-sig")
    row = [first["id"], "Lee, Ann (00125)", *keys(first).values()]
    run("mark", "set", write_csv([["sheet", "student", *keys(first)], row]), "--grades", "g.csv")
    assert Path("g.csv").read_text("utf-8").splitlines()[2:] == [
        '"Lee, Ann","103","00125","alee2","B","100%"'
    ]


@pytest.mark.parametrize(
    ("roster", "grades"),
    [
        (
            CANVAS,
            [
                ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "'=Quiz"],
                ["Points Possible", "", "", "", "", "100"],
                ["Lee, Ann", "101", "00123", "alee", "A", "100%"],
                ["Müller, Søren", "102", "00124", "smuller", "A", ""],
                ["Lee, Ann", "103", "00125", "alee2", "B", ""],
            ],
        ),
        (
            MOODLE,
            [
                ["First name", "Last name", "ID number", "Email address", "'=Quiz"],
                ["Ann", "Lee", "007", "a@example.org", "100"],
                ["Zoë", "Ng", "", "z@example.org", ""],
            ],
        ),
    ],
    ids=["canvas", "moodle"],
)
def test_from_a_roster_to_a_grade_file(roster, grades):
    Path("roster.csv").write_text(roster, "utf-8")
    practice = make("set", *CORE, "--roster", "roster.csv", "--title", "=Quiz", "-f", "html")
    with Path("set/responses.csv").open(encoding="utf-8-sig", newline="") as file:
        header, first, *absent = csv.reader(file)
    answers = keys(practice["sheets"][0])
    path = write_csv([header, [*first[:2], *(answers[label] for label in header[2:])], *absent])
    run("mark", "set", path, "--grades", "grades.csv")
    assert list(csv.reader(Path("grades.csv").read_text("utf-8").splitlines())) == grades
    assert "--force" in run("mark", "set", path, "--grades", "grades.csv", ok=False).stderr
    assert "being read" in run("mark", "set", path, "--grades", path, "--force", ok=False).stderr


def test_a_cell_that_awaits_review_is_no_blank(sheet):
    rows = [["sheet", "student", "1a", "1b", "1c"], [sheet, "[to review]", "", "[to review]", "1"]]
    said = run("mark", "set", write_csv(rows), "--grades", "grades.csv", ok=False).stderr
    assert "still say [to review]" in said
    assert "Row 2: 'student', '1b'." in said
    assert not Path("grades.csv").exists()
