"""A mock that is a case study: its pages, its files, and what a set's file may make of them."""

import json
import shutil
import subprocess
from pathlib import Path

import docx
import pytest

from tests.generator.bank.exam_bank import own_bank
from tests.generator.mocks.case_bank import CASE, case_bank
from tests.support import ALL_FORMATS, make, pdf_pages, program, run, saved, snapshot

HTML = ("-f", "html")


@pytest.fixture
def mock():
    return case_bank()


def with_files(files):
    practice = saved("paper")
    practice["sheets"][0]["files"] = files
    Path("theirs.json").write_text(json.dumps(practice))
    return "theirs.json"


def texts(name):
    pages = {
        end: Path("paper", f"{name}.{end}").read_text("utf-8") for end in ("html", "md", "tex")
    }
    word = docx.Document(f"paper/{name}.docx")
    cells = [cell.text for table in word.tables for row in table.rows for cell in row.cells]
    pages["docx"] = " ".join([*(paragraph.text for paragraph in word.paragraphs), *cells])
    pages["pdf"] = " ".join(pdf_pages(f"paper/{name}.pdf"))
    return {end: " ".join(text.split()) for end, text in pages.items()}


def test_every_format_has_the_front_the_preamble_and_the_tasks_in_order(mock):
    make("paper", *mock, *ALL_FORMATS, "-f", "docx")
    order = ["Time allowed: 1 hour.", "7 points in all", "An insurer asks", "Task 1 (6 points)"]
    order += ["(2 points)", "(4 points)", "Task 2 (1 point)"]
    for end, text in texts("worksheet").items():
        places = [text.index(words) for words in order]
        assert places == sorted(places), end
        assert "Capping outliers" not in text and "Cap the largest" not in text, end
    for end, text in texts("solutions").items():
        assert all(words in text for words in ("Dollars paid", "Capping outliers", "Trends")), end
    assert "Use 100% of *your* time & no $notes$." in texts("worksheet")["pdf"]
    styles = [
        paragraph.style.name for paragraph in docx.Document("paper/worksheet.docx").paragraphs
    ]
    assert styles.count("Typed Answer") == 3
    for name in ("worksheet", "solutions"):
        latex = [program("pdflatex"), "-halt-on-error", f"{name}.tex"]
        subprocess.run(latex, cwd="paper", check=True, capture_output=True)


def test_the_file_alone_gives_the_paper_and_its_files(mock):
    practice = make("paper", *mock, *HTML)
    assert (practice["mock"]["exam"], practice["mock"]["minutes"]) == ("unit", 60)
    shutil.rmtree("own")
    result = run("render", "paper/set.json", "-o", "again")
    assert snapshot("again") == snapshot("paper")
    assert Path("again/data.csv").read_text() == practice["sheets"][0]["files"]["data.csv"]
    assert "Nothing has run it" in result.stderr
    assert "Nothing has run it" not in run("render", "again").stderr


def test_each_version_has_its_own_data_in_its_own_folder(mock):
    sheets = make("paper", *mock, *HTML, "--versions", 3)["sheets"]
    data = [path.read_text() for path in sorted(Path("paper/worksheets").glob("*/data.csv"))]
    assert data == [sheet["files"]["data.csv"] for sheet in sheets]
    assert len(set(data)) == 3
    run("make", *mock, *HTML, "-o", "paper", "--force")
    assert [path.parent.name for path in Path("paper").rglob("data.csv")] == ["paper"]


def test_a_late_student_changes_no_other_paper(mock):
    Path("class.csv").write_text("Name,ID\nAnn Lee,1\nBo Chan,2\n")
    before = make("paper", *mock, *HTML, "--roster", "class.csv")["sheets"]
    Path("class.csv").write_text("Name,ID\nCy Dorn,3\nAnn Lee,1\nBo Chan,2\n")
    after = make("paper", *mock, *HTML, "--roster", "class.csv", "--force")["sheets"]
    assert len(after) == 3 and all(sheet in after for sheet in before)


def test_force_replaces_a_sets_own_files_and_never_the_users(mock):
    make("paper", *mock, *HTML)
    data = Path("paper/data.csv").read_text()
    run("make", *mock, *HTML, "-o", "paper", "--force")
    assert Path("paper/data.csv").read_text() != data
    Path("paper/exhibits.R").write_text("my own work")
    assert "was kept" in run("render", "paper", "--force").stderr
    assert Path("paper/exhibits.R").read_text() == "my own work"
    Path("paper/data.csv").write_text("my own rows")
    before = snapshot("paper")
    result = run("make", *mock, *HTML, "-o", "paper", "--force", ok=False)
    assert "even --force" in result.stderr
    assert snapshot("paper") == before


def test_a_strangers_set_cannot_replace_a_script(mock):
    make("paper", *mock, *HTML)
    Path("work").mkdir()
    Path("work/analysis.R").write_text("mine")
    run("render", with_files({"analysis.R": "theirs"}), *HTML, "-o", "work", "--force", ok=False)
    assert snapshot("work") == {"analysis.R": b"mine"}


@pytest.mark.parametrize(
    "files",
    [
        *(
            {name: "x"}
            for name in ("../up.R", "a/b.csv", "a\\b.csv", "c:d.R", ".Rprofile", "a.R\n")
        ),
        *({name: "x"} for name in ("run.sh", "set.json", "responses.csv", "nul.csv", "Data.csv")),
        *({"data.csv": f"a,b\n1,{cell}\n"} for cell in ("=1+1", '"@A1"', "-2+A1", " +A1")),
        *({"exhibits.R": f"a{unseen}b"} for unseen in ("\r", "\x1b[2K", "\u202e")),
        {f"f{number}.csv": "" for number in range(11)},
    ],
    ids=ascii,
)
def test_a_set_file_is_refused_if_its_files_are_not_plain(mock, files):
    make("paper", *mock, *HTML)
    assert "is damaged" in run("render", with_files(files), "-o", "out", ok=False).stderr
    assert not Path("out").exists()


def test_mark_takes_a_case_studys_answers(mock):
    sheet = make("paper", *mock, *HTML)["sheets"][0]
    key = sheet["problems"][0]["parts"][0]["key"]
    Path("answers.csv").write_text(f"sheet,1a,1b,2a\n{sheet['id']},{key},3,Logit\n")
    assert "5" in run("mark", "paper", "answers.csv").stdout


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("rng.randrange", "rng.nothing", "_case.py, line 7"),
        ('area="unit.2"', 'area="unit.9"', "unit.9"),
        ('title="A log link", ', "", "each with a title"),
        ("An insurer", r"$\\nothing$", "nothing"),
    ],
)
def test_a_faulty_case_study_is_reported(old, new, said):
    assert said in run("make", *case_bank(CASE.replace(old, new)), ok=False).stderr


def test_an_exam_with_no_mock_says_so():
    assert "--for unit" in run("make", "--mock", "unit", *own_bank(), ok=False).stderr


@pytest.mark.parametrize("other", [["glm"], ["-n", 5], ["--for", "pa"], ["--level", "easy"]])
def test_nothing_else_chooses_a_mocks_problems(other):
    assert "whole paper" in run("make", "--mock", "srm", *other, ok=False).stderr
