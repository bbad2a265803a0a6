"""A grade reaches its own student, out of the class's total, in a form that a gradebook takes."""

import csv
import json
from pathlib import Path

import pytest

from tests.generator.classroom.test_mark import keys, write_csv
from tests.generator.classroom.test_roster import CANVAS, MOODLE
from tests.support import make, run, saved

ROSTER = """\
Name,Student ID,Email
Ann Lee,0041,ann@example.org
Søren O'Brien-Müller,0042,so@example.org
Bo Chan,0043,bo@example.org
Bo Chan,0044,bo2@example.org
王 小明,0045,wang@example.org
Ann Marie Lee,0046,am@example.org
"""
FORM = ["ID", "Start time", "Completion time", "Email", "Name"]


def class_of(roster, *arguments, question="count-outcomes"):
    Path("roster.csv").write_text(roster, "utf-8")
    return make("set", question, "-n", 1, "--roster", "roster.csv", "-f", "html", *arguments)[
        "sheets"
    ]


def right(sheet):
    return keys(sheet)["1a"]


def graded(rows):
    """The grade file's rows, and what was said."""
    said = run("mark", "set", write_csv(rows), "--grades", "g.csv", "--force").output
    return list(csv.reader(Path("g.csv").read_text("utf-8").splitlines())), " ".join(said.split())


def refusal(rows):
    message = run("mark", "set", write_csv(rows), "--grades", "no.csv", ok=False).stderr
    assert not Path("no.csv").exists()
    return message


def everyone(sheets):
    return [["sheet", *keys(sheets[0])], *([s["id"], *keys(s).values()] for s in sheets)]


def test_a_student_is_found_however_they_are_written():
    ann, soren, *_ = class_of(ROSTER)
    spellings = {
        "0042": [
            "O'Brien-Müller, Søren", "SOREN OBRIEN MULLER", "o’brien-muller soren",
            "Soeren O Brien Mueller", "0042", "42", "#0042", "SO@example.org", soren["id"],
            "Soren OBrien-Muller <so@example.org>",
        ],
        "0044": ["Bo Chan (0044)", "Chan, Bo 44", "bo2@example.org"],
        "0045": ["王小明", "小明 王"],
        "0041": ["", "Ann Lee", "lee, ann"],
    }  # fmt: skip
    for student_id, names in spellings.items():
        for name in names:
            grades, said = graded([["sheet", "student", "1a"], [ann["id"], name, right(ann)]])
            assert [row[1] for row in grades[1:]] == [student_id], name
            assert ("used another's sheet" in said) == (student_id != "0041")


@pytest.mark.parametrize(
    ("own", "name", "message"),
    [
        (0, "Dee Late", "'Dee Late' fits nobody"),
        (0, "Bo Chen", "Did you mean 'Bo Chan"),
        (0, "Søren", "fits nobody"),
        (0, "Ann Lee (0043)", "fits nobody"),
        (0, "?", "fits nobody"),
        (0, "Bo Chan", "Bo Chan (0044)"),
        (2, "Chan, Bo", "Bo Chan (0044)"),
        (0, "Ann", "Ann Marie Lee"),
        (5, "Ann Lee", "Ann Marie Lee"),
    ],
)
def test_a_name_that_fits_nobody_or_two_stops_it(own, name, message):
    sheet = class_of(ROSTER)[own]
    said = refusal([["sheet", "student", "1a"], [sheet["id"], name, right(sheet)]])
    assert "Row 2: " in said
    assert message in said


def test_part_of_a_name_is_enough_on_its_owners_sheet():
    sheet = class_of(ROSTER)[1]
    grades, _ = graded([["sheet", "student", "1a"], [sheet["id"], "Soren", right(sheet)]])
    assert grades[1][1] == "0042"


def test_vowel_signs_tell_names_apart():
    first, _ = class_of("Name,ID\nराम,1\nरमा,2\n")
    assert graded([["sheet", "student", "1a"], [first["id"], "रमा", "1"]])[0][1][1] == "2"


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ([*FORM, "Student"], [41, "", "", "anonymous", "", "Wang@example.org"]),
        ([*FORM, "Name2"], [41, "", "", "x@example.com", "Xiao W. (Student)", "王小明"]),
        (FORM, [41, "", "", "wang@example.org", "anonymous"]),
        (["Timestamp", "Email Address"], ["1/2/2026 9:00", "wang@example.org"]),
        (["Name", "Your name", "Sheet"], ["", "王小明", ""]),
        (["First name", "Last name"], ["小明", "王"]),
        (["Student ID", "1a"], [45, ""]),
    ],
)
def test_an_empty_column_hides_nothing(header, cells):
    ann = class_of(ROSTER)[0]
    grades, _ = graded([[*header, "Sheet", "1a"], [*cells, ann["id"], right(ann)]])
    assert grades[1][1] == "0045"
    assert float(grades[1][-1]) > 0


@pytest.mark.parametrize(
    ("header", "cells", "message"),
    [
        (["Student", "Email"], ["Ann Lee", "so@example.org"], "different students"),
        (["Student", "Student ID"], ["Dee Late", "0041"], "fits nobody"),
        (["Email"], ["dee@example.org"], "fits nobody"),
        (["ID"], ["0042"], "another student's"),
        (["1a"], ["other"], "columns headed 1a differ"),
    ],
)
def test_columns_that_disagree(header, cells, message):
    ann = class_of(ROSTER)[0]
    assert message in refusal([[*header, "sheet", "1a"], [*cells, ann["id"], right(ann)]])


def test_a_forms_question_may_head_a_part():
    ann = class_of(ROSTER)[0]
    header = ["Sheet", "1(a) How many?", "1(a) How many? [Score]"]
    assert float(graded([header, [ann["id"], right(ann), "0 / 1"]])[0][1][-1]) > 0


@pytest.mark.parametrize("has_roster", [True, False])
def test_two_rows_for_one_student(has_roster):
    if has_roster:
        ann, other, *_ = class_of(ROSTER)
    else:
        ann, other = make("set", "count-outcomes", "-n", 1, "--versions", 2, "-f", "html")["sheets"]
    rows = [["sheet", "student", "1a"], [ann["id"], "Ann Lee", "1"], [other["id"], "LEE, Ann", "2"]]
    assert "Rows 2 and 3 are both for Ann Lee" in refusal(rows)
    assert "Rows 2 and 3 are both for Ann Lee" in run("mark", "set", write_csv(rows)).stderr
    rows[1][2], rows[2][2] = "", right(other)
    [_, grade], _ = graded(rows)
    assert float(grade[-1]) > 0


def test_ids_tell_namesakes_apart_without_a_roster():
    [sheet] = make("set", "count-outcomes", "-n", 1, "-f", "html")["sheets"]
    rows = [["sheet", "name", "SID", "1a"], *([sheet["id"], "Bo", n, "1"] for n in (7, 8))]
    assert [row[0] for row in graded(rows)[0][1:]] == ["Bo (7)", "Bo (8)"]


def test_the_blank_table_works_for_namesakes_with_no_ids():
    sheets = class_of("Name\nBo Chan\nBo Chan\n")
    grades, said = graded([["sheet", "student", "1a"], *([s["id"], "Bo Chan", 1] for s in sheets)])
    assert [row[:2] for row in grades[1:]] == [["Bo Chan", sheet["id"]] for sheet in sheets]
    assert "No column identifies every student" in said


@pytest.fixture
def written():
    """Rows of right answers for three students, given their cells under the written part."""
    sheets = class_of("Name\nAnn\nBo\nCy\n", "--level", "hard", question="accuracy-baseline")
    parts = sheets[0]["problems"][0]["parts"]
    [part] = (part for part in parts if part["kind"] == "written")

    def rows(*cells):
        answers = (keys(s) | {part["label"]: cell} for s, cell in zip(sheets, cells, strict=True))
        body = ([s["id"], *row.values()] for s, row in zip(sheets, answers, strict=True))
        return [["sheet", *keys(sheets[0])], *body]

    return rows, part, sum(part["marks"] for part in parts)


@pytest.mark.parametrize("cells", [("", "", ""), ("Some words.", "", "120")])
def test_written_parts_that_are_left_out_are_told_with_both_totals(written, cells):
    rows, part, total = written
    counted = total - part["marks"]
    assert f"out of {counted}, not the {total} on the sheet" in graded(rows(*cells))[1]
    for row in json.loads(run("mark", "set", "answers.csv", "--json").stdout)["rows"]:
        assert (row["out_of"], row["sheet_out_of"]) == (counted, total)
        assert row["left_out"] == [part["label"]]


@pytest.mark.parametrize("half", ["0,5", ".5", "0.5000", "5.00E-01", "０．５"])
def test_marks_for_a_written_part_count_for_the_whole_class(written, half):
    rows, part, total = written
    result = run("mark", "set", write_csv(rows(part["marks"], half, "")), "--json")
    rest = total - part["marks"]
    assert [(row["marks"], row["out_of"]) for row in json.loads(result.stdout)["rows"]] == [
        (total, total), (rest + 0.5, total), (rest, total),
    ]  # fmt: skip
    assert "left out" not in result.stderr


@pytest.mark.parametrize("cells", [("1", "1/2", "no idea"), ("1", "-1", "99"), ("", "80", "90")])
def test_a_column_of_marks_holds_nothing_else(written, cells):
    rows, part, _ = written
    message = refusal(rows(*cells))
    assert f"Row 3, {part['label']}: '{cells[1]}'" in message
    assert f"Row 4, {part['label']}: '{cells[2]}'" in message


@pytest.mark.parametrize("column", ["ID", "SIS User ID", "Quiz 1 (55)"])
def test_id_column_keeps_what_canvas_needs(column):
    grades, _ = graded(everyone(class_of(CANVAS, "--id-column", column)))
    assert grades[0][:-1] == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    assert grades[2] == ["Lee, Ann", "101", "00123", "alee", "A", "100%"]


@pytest.mark.parametrize(
    ("kept", "header", "cells"),
    [
        ("ID", ["ID"], ["101"]),
        ("SIS User ID", ["ID", "SIS User ID", "SIS Login ID"], ["", "00123", ""]),
        ("SIS Login ID", ["ID", "SIS Login ID"], ["", "alee"]),
    ],
)
def test_a_set_that_holds_only_one_of_canvass_ids(kept, header, cells):
    class_of(CANVAS)
    practice = saved("set")
    for sheet in practice["sheets"]:
        sheet["roster"] = {heading: sheet["roster"][heading] for heading in ("Student", kept)}
    Path("set/set.json").write_text(json.dumps(practice))
    grades, _ = graded(everyone(practice["sheets"]))
    assert grades[0][:-1] == ["Student", *header, "Section"]
    assert grades[2] == ["Lee, Ann", *cells, "", "100%"]


@pytest.mark.parametrize("arguments", [(), ("--id-column", "ID number")])
def test_the_column_that_identifies_everyone_is_named(arguments):
    _, said = graded(everyone(class_of(MOODLE + "Bo,Chan,,b@example.org\n", *arguments)))
    assert "identify students by 'Email address'. 'ID number' is empty for 2 students." in said


def test_students_with_no_row_are_named():
    assert "no grade, for 'Zoë Ng'" in graded(everyone(class_of(MOODLE)[:1]))[1]
