"""`new`, `--bank`, `--templates` and `check`, as an author meets them."""

import json
import re
from pathlib import Path

import pytest

from examdrill.bank import discovery as bank
from tests.support import ROOT, run

QUESTION = """\
from decimal import Decimal
import random
from examdrill.author import *

SLIP = Misconception("slip", "A slip")

class Own(Question):
    title = "Doubling"
    x: int = given("A number.")

    @classmethod
    def draw(cls, rng, level):
        return cls(x=rng.randint(10, 900))

    def pose(self):
        part = ask.count("twice", "Twice?", answer=2 * self.x, traps=[SLIP.gives(self.x, "No.")])
        return Problem(stem=[f"Take $x = {self.x}$."], parts=[part])
"""


def own_bank(old="", new=""):
    assert old in QUESTION
    Path("bank").mkdir()
    Path("bank/own.py").write_text(QUESTION.replace(old, new), "utf-8")
    return "--bank", "bank"


def listed(*arguments):
    return {entry["id"]: entry["topic"] for entry in json.loads(run(*arguments).stdout)}


def test_a_new_question_is_a_full_member(monkeypatch):
    assert "my-questions" in run("new", "loss-ratio").stdout
    assert "loss-ratio" not in listed("list", "--json")
    assert listed("--bank", "my-questions", "list", "--json")["loss-ratio"] == "mine"
    monkeypatch.setenv("EXAMDRILL_BANK", "my-questions")
    run("check", "loss-ratio")
    run("make", "mine", "-n", 2, "--seed", 1, "-o", "set")
    keys = [
        p["parts"][0]["key"]
        for p in json.loads(Path("set/set.json").read_bytes())["sheets"][0]["problems"]
    ]
    assert "100%" in run("quiz", "mine", "-n", 2, "--seed", 1, input="\n".join(keys)).stdout
    run("export", "moodle", "loss-ratio", "-o", "questions.xml")


@pytest.mark.parametrize("name", ["loss-ratio", "rescale-cutoff", "cutoffs", "../up", "Loss Ratio"])
def test_new_replaces_nothing_and_stays_in_its_folder(name):
    run("new", "loss-ratio", "--bank", "mine")
    Path("mine/loss_ratio.py").write_text("# edited")
    run("new", name, "--bank", "mine", ok=False)
    assert [path.read_text() for path in Path().rglob("*.py")] == ["# edited"]


def test_the_example_in_the_docs_passes_check():
    docs = (ROOT / "docs/authoring.md").read_text("utf-8")
    Path("bank").mkdir()
    Path("bank/pure_premium.py").write_text(re.search(r"```python\n(.*?)```", docs, re.S)[1])
    assert "no faults" in run("check", "pure-premium", "--bank", "bank").stdout

    Path("layouts/html").mkdir(parents=True)
    Path("layouts/html/worksheet.html.j2").write_text(
        re.search(r"```jinja\n(.*?)```", (ROOT / "docs/layouts.md").read_text("utf-8"), re.S)[1]
    )
    run(
        "make",
        "pure-premium",
        "--bank",
        "bank",
        "--templates",
        "layouts",
        "-f",
        "html",
        "-o",
        "set",
    )
    assert "Statistics 301" in Path("set/worksheet.html").read_text("utf-8")
    assert "Answer key" in Path("set/solutions.html").read_text("utf-8")


@pytest.mark.parametrize("layout", ["{% if %}", "\n{{ missing.name }}"])
def test_a_broken_layout_is_named_with_its_line(layout):
    Path("layouts/html").mkdir(parents=True)
    Path("layouts/html/solutions.html.j2").write_text(layout)
    result = run("make", "rescale-cutoff", "--templates", "layouts", "-o", "set", ok=False)
    assert f"solutions.html.j2, line {layout.count(chr(10)) + 1}" in result.stderr
    assert not Path("set").exists()


def test_a_folder_is_a_topic():
    Path("bank/sums").mkdir(parents=True)
    Path("bank/sums/_words.py").write_text("WORD = 'Summing'")
    Path("bank/sums/_refresher.py").write_text("from ._words import WORD\nBLOCKS = [WORD]")
    Path("bank/sums/doubling.py").write_text(QUESTION)
    assert listed("list", "--json", "--bank", "bank")["doubling"] == "sums"
    assert "Summing" in run("show", "sums", "--bank", "bank").stdout


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("class Own(Question):", "class Own(Question)", 7),
        ("import random", "import absent", 2),
        ("2 * self.x", "1 // 0", 16),
    ],
)
def test_a_broken_question_is_named_and_the_rest_still_work(old, new, line):
    option = own_bank(old, new)
    assert f"own.py, line {line}" in run("show", "own", *option, ok=False).stderr
    assert f"own.py, line {line}" in run("make", "-n", 12, "-f", "html", *option).stderr
    assert "rescale-cutoff" in listed("list", "--json", *option)


ONE_COUNT = 'ask.count("twice", "Twice?", answer=2 * self.x, traps=[SLIP.gives(self.x, "No.")])'
AXIS = 'plot.axis("x", 0, 10, 5)'
OFF_ITS_AXES = f'plot.chart("Off", {AXIS}, {AXIS}, [plot.line([(0, 0), (2, 11)])])'
TOO_MANY_BARS = f'plot.bar_list("Many", {AXIS}, dict.fromkeys(map(str, range(70)), 1))'
FAULTS = [
    ("2 * self.x", "self.x // (self.x % 7)", "ZeroDivisionError"),
    ("rng.randint(10, 900)", "draw_until(lambda: 1, lambda x: x > 1)", "does not end"),
    ("rng.randint(10, 900)", "rng.random()", "float"),
    (ONE_COUNT, 'ask.number("half", "?", answer=self.x / 2)', "float"),
    (ONE_COUNT, 'ask.number("third", "?", answer=Decimal(self.x) / 7, places=2)', "would round"),
    (ONE_COUNT, 'ask.cases("c", "?", names=["a", "A"], answer=["a"])', "refuses the key"),
    ("SLIP.gives(self.x,", "SLIP.gives(self.x + self.x,", "equals the key"),
    ("$x =", r"$\\fract{{x}} =", "cannot be shown"),
    ("rng.randint(10, 900)", "rng.randint(10, 15)", "Too few distinct variants"),
    ("2 * self.x", "max(700, self.x) * 2", "can be guessed"),
    ('title = "Doubling"', 'title = "Doubling"; catches = (SLIP)', "tuple of Misconceptions"),
    ('"No."', '"So 12 - 0.4 × 7 = 14.8."', "The left of its = is 9.2"),
    ("traps=[", r'steps=[rf"$2 \times {self.x} = {self.x + 2}$"], traps=[', "'twice' is false"),
    ("parts=[part]", r'parts=[part], check=r"$2/3 \approx 0.66$"', "closing check is false"),
    ("parts=[part]", f"parts=[part], review=[{OFF_ITS_AXES}]", "(2, 11) is beyond the axes"),
    ("parts=[part]", f"parts=[part], review=[{TOO_MANY_BARS}]", "70 names are too many"),
    ("return Problem", "Problem", "must end with"),
    ("x: int", "x: float", "must be made of"),
    ("rng.randint", "random.randint", "same seed gives different"),
    ("traps=[", 'carry="7", traps=[', "carry formula"),
    (
        ONE_COUNT,
        'ask.choice("c", "?", answer=str(self.x % 4), options={str(n): f"{n}" + " for sure" * '
        "(n == self.x % 4) for n in range(4)})",
        "most for length",
    ),
]


@pytest.mark.parametrize(("old", "new", "report"), FAULTS, ids=[fault[2] for fault in FAULTS])
def test_check_reports_a_question_broken_on_purpose(old, new, report):
    output = run("check", "own", "--draws", 30, *own_bank(old, new), ok=False).stdout
    assert report in output
    assert re.search(r"examdrill show own --level \w+ --seed \d+", output)


def test_check_measures_guessing_and_holds_only_a_bank_to_the_margin():
    # In one draw of five, the right option is the longest.
    padded = (
        'ask.choice("c", "?", answer=str(self.x % 4), options={str(n): f"{n}" + " for sure" * '
        "(n == self.x % 4 and self.x % 5 == 0) for n in range(4)})"
    )
    option = own_bank(ONE_COUNT, padded)
    assert re.search(r"best tell is .*: \+\d+\.\d points", run("check", "own", *option).stdout)
    for copy in range(29):
        Path(f"bank/own_{copy}.py").write_text(Path("bank/own.py").read_text())
    output = run("check", "mine", "--draws", 60, *option, ok=False).stdout
    assert "all tells combined" in output
    assert output.endswith("level: guessing beats chance by over 3 points.\n")


def test_the_reported_seed_reproduces_the_crash():
    option = own_bank("2 * self.x", "self.x // (self.x % 7)")
    command = re.search(r"examdrill (show .*)", run("check", "own", *option, ok=False).stdout)[1]
    assert "ZeroDivisionError" in run(*command.split(), ok=False).stderr


def test_a_lone_string_counts_as_a_list_of_one():
    option = own_bank('stem=[f"Take $x = {self.x}$."]', 'stem=f"Take $x = {self.x}$."')
    assert "Take x = " in run("show", "own", *option).stdout


def test_check_stops_an_endless_loop(monkeypatch):
    monkeypatch.setattr(bank, "OWN_CODE_SECONDS", 1)
    option = own_bank("        return cls(", "        while True: level += ''\n        return cls(")
    assert "own.py, line 13" in run("check", "own", *option, ok=False).stdout


def test_versions_share_a_problem_only_when_they_must():
    option = own_bank("rng.randint(10, 900)", "rng.randint(10, 13)")
    result = run("make", "own:3", "--versions", 3, "-f", "html", "-o", "set", *option)
    assert "too few variants" in result.stderr
    for sheet in json.loads(Path("set/set.json").read_bytes())["sheets"]:
        assert len({problem["given"]["x"] for problem in sheet["problems"]}) == 3
    assert "too few different" in run("make", "own:5", *option, ok=False).stderr
