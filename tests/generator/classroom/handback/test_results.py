import csv
import html
import re
import shlex
from pathlib import Path

import pytest
from msgspec.structs import replace

from examdrill.classroom.handback import printing
from examdrill.model.sheets import Student
from examdrill.sets import file
from tests.generator.classroom.test_mark import keys, write_csv
from tests.support import make, pdf_pages, run, snapshot

NAMES = ["Zoe Young", "Ann Lee", "Bo Chen"]
SEED = "a-telling-seed"


@pytest.fixture
def sheets(sheet):
    """The ids of a roster's sheets, which all have that problem."""
    practice = file.load(Path("set"))
    own = [
        replace(practice.sheets[0], id=f"{name[0]}2C3DF", student=Student(name, None))
        for name in NAMES
    ]
    Path("set/set.json").write_bytes(b"".join(file.encode(replace(practice, sheets=own))))
    return [each.id for each in own]


def hand_back(rows, *options, header=("sheet", "1a", "1b", "1c", "1c marks"), ok=True):
    return run("mark", "set", write_csv([header, *rows]), "--results", "out", *options, ok=ok)


def text_of(pattern):
    [path] = Path("out").glob(pattern)
    if path.suffix == ".pdf":
        return " ".join(" ".join(pdf_pages(path)).split())
    body = path.read_text("utf-8").partition("<body>")[2]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", body)).split())


def table_of_marks():
    return list(csv.DictReader(Path("out/teacher/marks.csv").read_text("utf-8-sig").splitlines()))


def test_a_page_has_the_marks_and_only_what_was_missed(sheets):
    zoe, ann, _ = sheets
    result = hand_back([[ann, "A>B", "none", "0.5"], [zoe, "A>B", "none", "0.2"]])
    pages = [
        f"{stem}.{f}" for stem in (f"Ann-Lee-{ann}", f"Zoe-Young-{zoe}") for f in ("html", "pdf")
    ]
    teachers = ["teacher/marks.csv", "teacher/report.html", "teacher/report.pdf"]
    assert sorted(snapshot("out")) == [".results.json", *pages, "copier.pdf", *teachers]
    for form in ("html", "pdf"):
        page = text_of(f"Ann*.{form}")
        assert "2 out of 3 (66.67%)" in page and "1c 0.5 0.20 0/1 Keeping the old cutoff" in page
        assert "You answered: 0.5" in page and page.count("Answer:") == 1
        assert "examdrill quiz --mistake kept-cutoff" in page
        page = text_of(f"Zoe*.{form}")
        assert "You lost no marks" in page and "Answer:" not in page
    copier = pdf_pages("out/copier.pdf")
    assert [bool(page) for page in copier] == [True, False] * 2
    assert "Zoe Young" in copier[0] and "Ann Lee" in copier[2]
    assert "no results, for 'Bo Chen'" in result.stderr
    assert "problem that is shared: 'Bo Chen'" in result.stderr
    assert [(row["Student"], row["1c"], row["Percent"]) for row in table_of_marks()] == [
        ("Zoe Young", "1", "100"),
        ("Ann Lee", "0", "66.67"),
        ("Bo Chen", "", ""),
    ]


def test_a_page_gives_nothing_else_away_and_its_commands_run():
    Path("names.txt").write_text("\n".join(NAMES))
    options = ("--roster", "names.txt", "-f", "html", "--seed", SEED)
    zoe, ann, bo = make("set", "cutoffs:2", "glm:1", *options)["sheets"]
    parts = [part for problem in bo["problems"] for part in problem["parts"]]
    wrong = [next(iter(part["traps"].values()), "") for part in parts]
    rows = [[bo["id"], "Ann Lee", "", *wrong[1:]], [zoe["id"], "", *keys(zoe).values()]]
    hand_back(rows, header=["sheet", "student", *keys(bo)])
    secrets = [SEED, "Zoe", "Bo Chen", zoe["id"], *(problem["code"] for problem in bo["problems"])]
    raw = Path(f"out/Ann-Lee-{ann['id']}.html").read_text("utf-8") + text_of("Ann*.pdf")
    assert [secret for secret in secrets if secret in raw] == []
    assert not list(Path("out").glob("Bo*"))
    commands = re.findall("<code>examdrill (.*?)</code>", raw)
    assert commands
    for command in commands:
        run(*shlex.split(command), "--no-save", input="quit\n")


def test_a_void_and_a_mark_by_hand_are_shown(sheets):
    hand_back([[sheets[1], "A>B", "B", "0.5", "0.5"]], "--void", "1b")
    for form in ("html", "pdf"):
        page, report = text_of(f"Ann*.{form}"), text_of(f"teacher/report.{form}")
        assert "1.5 out of 2 (75%)" in page and "1b B – Void" in page
        assert "0.5/1 Set by your teacher" in page
        assert "1b is void" in report and "Ann Lee 1c 0 0.5" in report
    ann = table_of_marks()[1]
    assert [ann[at] for at in ("1b", "1c", "Out of", "Set by hand")] == ["void", "0.5", "2", "1c"]
    before = snapshot("out")
    run("mark", "set", "answers.csv", "--results", "out")
    assert snapshot("out") == before


def test_the_report_has_its_figures_and_plots(sheet):
    hand_back([[sheet, "A>B", "none", "0.2"]] * 9 + [[sheet, "A>B", "A", "0.5"]] * 3)
    report = text_of("teacher/report.html")
    assert "The mean is 83.3% and the median 100.0%" in report
    assert "100% 100% 0% – cannot tell: all got it" in report
    assert "75% 75% 0% 1.00 well" in report and "1c 3 Keeping the old cutoff" in report
    page = Path("out/teacher/report.html").read_text("utf-8")
    assert page.count("<svg") == 3 and "30 to 40, 3;" in page and "90 to 100, 9." in page
    assert len(list(Path("out").glob("row-*.pdf"))) == 12


def test_what_students_typed_stays_text_under_safe_and_distinct_names(sheet):
    odd = ['#panic("x") $a$ **b** `c` \\', "<script>alert(1)</script>", "\u0378 a\u0e31 \ue000\x1b"]
    names = ["../../up", "=cmd()", "x" * 60 + "1", "X" * 60 + "2", "\u0378", "copier"]
    rows = [[sheet, name, *odd] for name in names] + [[sheet, "Long", "W" * 100_000]]
    result = hand_back(rows, header=["sheet", "student", "1a", "1b", "1c"])
    assert "No font here can print some characters" in result.stderr
    stems = {path.stem.lower() for path in Path("out").glob("*.html")}
    assert len(stems) == 7 and all(re.fullmatch(r"[a-z0-9-]{8,60}", stem) for stem in stems)
    assert odd[0] in text_of("up*.pdf") and odd[1] in text_of("up*.pdf")
    assert all(text in text_of("up*.html") for text in (odd[0], odd[1], "\u0378"))
    assert not any(b"<script" in content for content in snapshot("out").values())
    assert len(pdf_pages(next(Path("out").glob("Long*.pdf")))) == 1
    assert table_of_marks()[1]["Student"] == "'=cmd()"
    assert "needs a header" in run("mark", "set", "out/teacher/marks.csv", ok=False).stderr


def test_marking_again_replaces_results_and_nothing_else(sheets):
    zoe, ann, _ = sheets
    Path("out").mkdir()
    Path("out/notes.txt").write_text("mine")
    Path("out/copier.pdf").write_text("mine")
    both = [[zoe, "A>B"], [ann, "B>A"]]
    assert "copier.pdf is not as mark wrote it" in hand_back(both, ok=False).stderr
    assert snapshot("out") == {"notes.txt": b"mine", "copier.pdf": b"mine"}
    hand_back(both, "--force")
    assert "Removed 2 files" in hand_back([[zoe, "B>A"], [ann]]).stderr
    assert not list(Path("out").glob("Ann*")) and "0 out of 3" in text_of("Zoe*.html")
    Path(f"out/Zoe-Young-{zoe}.html").write_text("with my comments")
    before = snapshot("out")
    assert (
        "Zoe-Young"
        in hand_back([[ann, "A>B"]], "--void", "1b", "--grades", "g.csv", ok=False).stderr
    )
    assert snapshot("out") == before
    assert not Path("g.csv").exists() and not Path("set/void.json").exists()
    hand_back([[ann, "A>B"]], "--force")
    assert not list(Path("out").glob("Zoe*")) and Path("out/notes.txt").exists()


def test_forcing_the_grades_loses_no_edited_page(sheets):
    zoe, ann, _ = sheets
    hand_back([[zoe, "A>B"], [ann, "B>A"]], "--grades", "g.csv")
    edited = [f"Zoe-Young-{zoe}.html", f"Ann-Lee-{ann}.pdf", "teacher/marks.csv"]
    for name in edited:
        Path("out", name).write_text("first")
    again = [[zoe, "B>A"]], "--grades", "g.csv", "--force"
    said = hand_back(*again).stderr
    assert all(str(Path("out/teacher/kept", name)) in said for name in edited)
    assert "0 out of 3" in text_of("Zoe*.html") and not list(Path("out").glob("Ann*"))
    assert "Kept" not in hand_back(*again).stderr
    Path("out", edited[0]).write_text("second")
    hand_back(*again)
    assert snapshot("out/teacher/kept") == dict.fromkeys(edited, b"first")
    assert snapshot("out/teacher/kept-2") == {edited[0]: b"second"}


def test_what_would_lose_work_or_mislead_is_refused(sheets):
    zoe = sheets[0]
    assert "No row has any answers" in hand_back([[zoe]], ok=False).stderr
    assert "Rows 2 and 3 are both for" in hand_back([[zoe, "A"], [zoe, "B"]], ok=False).stderr
    assert not Path("out").exists()
    hand_back([[zoe, "A>B"]])
    into_set = run("mark", "set", "answers.csv", "--results", "set", "--force", ok=False)
    assert "is a set's folder" in into_set.stderr
    [other] = make("other", "rescale-cutoff:1", "-f", "html")["sheets"]
    write_csv([["sheet", "1a"], [other["id"], "A"]])
    again = run("mark", "other", "answers.csv", "--results", "out", ok=False)
    assert "results of another set" in again.stderr


def test_a_failure_while_printing_leaves_the_earlier_results(sheets, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    hand_back([[sheets[0], "A>B"]])
    before = snapshot("out")
    monkeypatch.setattr(printing, "for_a_copier", full)
    assert "No space" in hand_back([[sheets[1], "A>B"]], ok=False).stderr
    assert snapshot("out") == before


def test_a_paper_of_choices_goes_by_number():
    [sheet] = make("set", "--mock", "srm", "--seed", 1, "-f", "html")["sheets"]
    answers = {label[:-1]: key for label, key in keys(sheet).items()} | {"2": "", "3": ""}
    row = [sheet["id"], *answers.values(), "1"]
    hand_back([row], "--void", "1", header=["sheet", *answers, "3 marks"])
    page = text_of("row*.html")
    assert f"{len(answers) - 2} out of {len(answers) - 1}" in page
    assert " 1 is void" in page and "2a" not in page and page.count("Answer:") == 1


def test_a_written_part_that_lost_marks_gets_its_model_answer_in_large_print():
    options = ("--level", "hard", "--font-size", 18, "-f", "html")
    [sheet] = make("set", "prune-tree:1", *options)["sheets"]
    [label] = [p["label"] for p in sheet["problems"][0]["parts"] if p["kind"] == "written"]
    answers = keys(sheet) | {label: "It is smaller.", f"{label} marks": "1"}
    hand_back([[sheet["id"], *answers.values()]], header=["sheet", *answers])
    page = text_of("row*.pdf")
    assert "You answered: It is smaller." in page and "Model answer." in page
    assert "Answer:" not in page and "examdrill quiz prune-tree --written" in page
    run("quiz", "prune-tree", "--written", "--no-save", input="quit\n")
