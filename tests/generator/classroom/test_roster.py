import csv
import re
from pathlib import Path

import pytest

from examdrill.classroom.roster import read_roster
from examdrill.errors import UserError
from tests.support import CORE, make, pdf_pages, run, saved, snapshot, write_xlsx

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (55)
,,,,,Manual Posting
    Points Possible,,,,,10.00
"Lee, Ann",101,00123,alee,A,9
"Müller, Søren",102,00124,smuller,A,7
"Lee, Ann",103,00125,alee2,B,8
"Student, Test",999,,abc,A,
"""
MOODLE = """\
"First name","Last name","ID number","Email address"
Ann,Lee,007,a@example.org
Zoë,Ng,,z@example.org
"""
TWO = [("Ann Lee", "007"), ("Zoë Ng", "z@example.org")]
PLAIN = [("Ann Lee", None), ("Zoë Ng", None)]


def read(text, name="roster.csv", encoding="utf-8", names=(), warn=lambda _: None):
    Path(name).write_text(text, encoding)
    members = read_roster(Path(name), names, None, warn)
    return [(member.student.name, member.student.id) for member in members]


def test_a_canvas_download_and_its_rows_that_are_not_students():
    skipped = []
    assert read(CANVAS, warn=skipped.append) == [
        ("Lee, Ann", "00123"), ("Müller, Søren", "00124"), ("Lee, Ann", "00125"),
    ]  # fmt: skip
    assert [re.search(r"row (\d)", note)[1] for note in skipped] == ["2", "3", "7"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t")
def test_any_encoding_and_separator(encoding, separator):
    assert read(MOODLE.replace(",", separator), encoding=encoding) == TWO


@pytest.mark.parametrize(
    ("text", "name", "students"),
    [
        ("Students\n\n" + MOODLE.replace("Last name", "SURNAME ") + ",,,\n", "a.csv", TWO),
        ("Vorname;Nachname;Matrikelnummer\nAnn;Lee;007\n", "a.csv", TWO[:1]),
        ("LastName,FirstName,ID,Section\nLee,Ann,007,A\n", "a.csv", TWO[:1]),
        ("Student,Name\n007,Ann Lee\n007,Ann Lee\n", "a.csv", TWO[:1]),
        ("Ann Lee\n\n Zoe\u0308  Ng\n", "a.txt", PLAIN),
        ("Name\nAnn Lee\nZoë Ng", "a.csv", PLAIN),
        ("Lee, Ann\nNg, Zoë\n", "a.txt", [("Lee, Ann", None), ("Ng, Zoë", None)]),
        ("Name\nLee, Ann\n", "a.csv", [("Lee, Ann", None)]),
    ],
)
def test_rosters_as_people_keep_them(text, name, students):
    assert read(text, name) == students


def test_blackboards_text_file_that_ends_in_xls():
    text = (
        '"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Availability"\n'
        '"Lee"\t"Ann"\t"alee"\t"007"\t"Yes"\n"Fox"\t"Cy"\t"cfox"\t"008"\t"No"\n'
        '"Roe_PreviewUser"\t"Di"\t"droe_previewuser"\t""\t"Yes"\n'
    )
    assert read(text, "gc.xls", "utf-16") == TWO[:1]


@pytest.mark.parametrize(
    "text",
    [
        "OrgDefinedId,Last Name,First Name,End-of-Line Indicator\n#007,Lee,Ann,#\n#008,Lee,Ann,#\n",
        "First Name,Last Name,SID,Email\nAnn,Lee,007,a@example.org\nAnn,Lee,008,b@example.org\n",
        "Name,Student,Student ID\n,Ann Lee,007\n,Ann Lee,008\n",
    ],
    ids=["brightspace", "gradescope", "empty column"],
)
def test_namesakes_keep_their_ids(text):
    assert read(text) == [("Ann Lee", "007"), ("Ann Lee", "008")]


@pytest.mark.parametrize(
    ("name", "comment"),
    [("a.lst", ""), ("a.lst", "# Spring\n"), ("a.csv", "# Field order: student_id,last_name\n")],
)
def test_a_webwork_class_list(name, comment):
    skipped = []
    text = (
        "007 ,Lee ,Ann ,C,,,,a@example.org,alee,secret,0\n"
        ",Ng,Zoë,audit,,,,z@example.org,\n"
        "009,Fox,Cy,D,,,,c@example.org,cfox,,0\n"
        "010,Roe,Di,C,,,,d@example.org,droe,,10\n"
    )
    assert read(comment + text, name, warn=skipped.append) == TWO
    assert [re.search(r"\((.*?)\)", note)[1] for note in skipped] == ["Cy Fox", "Di Roe"]
    assert "secret" not in str(read_roster(Path(name), (), None, skipped.append))


@pytest.mark.parametrize(
    ("heading", "student", "other"),
    [
        ("Role", "Student", "Reader"),
        ("Role", "StudentEnrollment", "TaEnrollment"),
        ("Roles", "Learner", "Student, Non-editing teacher"),
        ("Rollen", "Teilnehmer/in", "Trainer/in"),
        ("Role", "Opiskelija", "Professor"),
        ("Status", "Enrolled", "Dropped"),
    ],
)
def test_those_who_are_not_students_are_skipped_and_reported(heading, student, other):
    skipped = []
    text = f'Name,{heading}\nAnn Lee,{student}\nDi Roe,"{other}"\nZoë Ng,\n'
    assert read(text, warn=skipped.append) == PLAIN
    [note] = skipped
    assert "row 3 (Di Roe)" in note


def test_a_moodle_participants_list_may_hold_teachers():
    notes = []
    text = "First name,Last name,ID number,Email address,Groups\nAnn,Lee,007,a@example.org,\n"
    assert read(text, warn=notes.append) == TWO[:1]
    assert "Filter it by the role Student" in notes[0]


def test_a_heading_that_is_not_known():
    notes = []
    assert len(read("Oppilas\nAnn Lee\nZoë Ng\n", warn=notes.append)) == 3
    assert "Row 1, 'Oppilas', was taken as a name" in notes[0]
    assert read("Oppilas\nAnn Lee\nZoë Ng\n", names=["Oppilas"], warn=pytest.fail) == PLAIN


def test_a_spreadsheet():
    write_xlsx("a.xlsx", [["Class 3"], [], ["Name", "ID"], ["Ann Lee", "007"], ["Zoë Ng", 12]])
    members = read_roster(Path("a.xlsx"), (), None, pytest.fail)
    assert [member.student.id for member in members] == ["007", "12"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Who,Tutor\nAnn Lee,Zoë Ng\n", r"'Who', 'Tutor'.*--name-column"),
        ("Name,ID\nAnn,1\nZoë,1\n", "rows 2 and 3"),
        ("Name,ID\nLee, Ann,1\n", "Row 2"),
        ('Name,ID\n"Ann,1\nZoë,2\n', "quotation mark"),
        ("Name,Student ID\nAnn,2.02401E+11\n", "row 2: a spreadsheet has spoilt the ids"),
        ("Name;SID\nAnn;7\nZoë;2,02E+11\n", "row 3: a spreadsheet has spoilt the ids"),
        ("Name,ID\n", "no students"),
    ],
)
def test_what_is_unclear_is_named(text, message):
    with pytest.raises(UserError, match=message):
        read(text)


def test_the_flag_settles_it():
    assert read("Who,Tutor\nAnn Lee,Zoë Ng\n", names=["who"]) == PLAIN[:1]


def test_a_late_student_or_a_sort_changes_nobody_elses_sheet():
    lines = CANVAS.splitlines()
    Path("early.csv").write_text(CANVAS, "utf-8")
    Path("late.csv").write_text("\n".join([lines[0], "Able,104,9,x,A,", *lines[:0:-1]]), "utf-8")
    for name in ("early", "late"):
        make(name, *CORE, "--roster", f"{name}.csv", "-f", "html")
    early = snapshot("early/worksheets")
    assert len(set(early.values())) == 3
    assert early.items() < snapshot("late/worksheets").items()


def test_no_name_makes_a_bad_file_or_a_formula():
    names = ["../../up", "CON", "con", 'a:b*c?"<d>|.', "=1+2", "@x", "Ж" * 150, "\U00013460"]
    with Path("roster.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["Name", "ID"], *([n, f"S{i}"] for i, n in enumerate(names))])
    result = run(
        "make", "count-outcomes", "-n", 1, "--roster", "roster.csv", "-f", "pdf", "-o", "set"
    )
    files = list(Path("set/worksheets").iterdir())
    assert len({path.name.lower() for path in files}) == len(names)
    assert all(re.fullmatch(r"[\w-]{8,47}\.pdf", path.name) for path in files)
    assert "shows 'S7'" in result.stderr
    assert "Name S7" in pdf_pages("set/copier.pdf")[-2]
    with Path("set/responses.csv").open(encoding="utf-8-sig", newline="") as file:
        assert not [cell for row in csv.reader(file) for cell in row if cell[:1] in set("=+-@")]


@pytest.mark.parametrize("problems", [1, 4])
def test_each_student_starts_on_a_front_page_of_the_copier_file(problems):
    Path("roster.csv").write_text(CANVAS, "utf-8")
    make("set", "tie-at-cutoff", "-n", problems, "--roster", "roster.csv", "-f", "pdf")
    pages, key = pdf_pages("set/copier.pdf"), "".join(pdf_pages("set/key.pdf"))
    for sheet in saved("set")["sheets"]:
        [own] = Path("set/worksheets").glob(f"*{sheet['id']}.pdf")
        held = [number for number, page in enumerate(pages) if sheet["id"] in page]
        assert (held[0] % 2, len(held)) == (0, len(pdf_pages(own)))
        assert sheet["student"]["name"] in pages[held[0]]
        assert sheet["id"] in key
    assert len(list(Path("set/worksheets").iterdir())) == 3
