"""Exam SRM's mock: what a paper is made of, what each question shows, and its pages."""

import json
import re
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import islice
from pathlib import Path
from random import Random

import pytest
from scipy import stats

from examdrill.bank.checking.mock_steps import unfit_steps
from examdrill.bank.drawing import from_code
from examdrill.bank.mocks.options import five_options
from examdrill.bank.mocks.planning import offered, plan_paper
from examdrill.bank.mocks.questions import candidates, draw_questions
from examdrill.bank.mocks.tables import read_tables
from examdrill.model.blocks import Code, Table
from examdrill.model.cutting import letters_cited
from examdrill.model.parts import Choice, Count, Number
from examdrill.model.proof import all_prose, proofread
from examdrill.sets.mocks import draw_mock
from tests.generator.bank.exam_bank import EXAM, own_bank
from tests.support import ALL_FORMATS, BANK, drawn, make, pdf_pages, program, run, snapshot

SRM = BANK.exam("srm")
OFFERS = {(p.entry.id, p.step.part, p.level): p for p in offered(BANK, SRM)}
QUESTIONS = sorted({question for question, *_ in OFFERS})
DANGLING = re.compile(r"\b(Another|Other|these other|that (tree|round|cut|same)|A later|First)\b")


@cache
def paper(seed):
    return draw_mock(BANK, SRM, str(seed))


@cache
def asked(question):
    picks = [pick for (name, *_), pick in OFFERS.items() if name == question]
    return [problem for pick in picks for problem in islice(candidates(pick, "test"), 4)]


def whole_part(problem):
    return next(p for p in from_code(BANK, problem.code).parts if p.name == problem.parts[0].name)


def entries(name):
    """Each entry of a printed table, by its row's and its column's heading."""
    table = next(block for block in read_tables(BANK, SRM, [name]) if isinstance(block, Table))
    return {
        (row[0].strip("*"), heading): cell
        for row in table.rows
        for heading, cell in zip(table.header[1:], row[1:], strict=True)
    }


def test_a_question_asked_again_tells_another_story():
    pick = OFFERS["log-link-effect", "relevelled", "hard"]
    for seed in range(12):
        first, second = draw_questions([pick, pick], seed)
        assert first.stem[0] != second.stem[0]


def test_every_plan_follows_the_blueprint():
    levels = Counter()
    for seed in range(150):
        picks = plan_paper(BANK, SRM, 50, Random(seed))
        areas = Counter(pick.area for pick in picks)
        assert [areas[f"srm.{n}"] for n in range(1, 6)] == [3, 16, 4, 8, 4]
        outcomes = Counter(pick.outcome for pick in picks)
        for area in SRM.areas:
            times = [outcomes[outcome] for outcome in area.outcomes]
            assert max(times) - min(times) <= 1, (seed, outcomes)
        assert sum(pick.step.conceptual for pick in picks) in (17, 18), seed
        times = Counter(pick.entry for pick in picks)
        assert all(pick.step.pooled for pick in picks if times[pick.entry] > 1)
        levels.update(pick.level for pick in picks)
    assert levels["easy"] < 0.1 * levels.total() and levels["hard"] > 0.3 * levels.total()


@pytest.mark.parametrize("seed", range(8))
def test_a_paper_can_be_drawn_and_repeats_no_statement(seed):
    problems = paper(seed).problems
    assert [(len(p.parts), len(p.parts[0].options), p.marks) for p in problems] == [(1, 5, 1)] * 35
    names = [name for problem in problems for name in problem.given.get("statements", ())]
    assert len(set(names)) == len(names) > 9


def test_every_question_of_the_syllabus_is_asked():
    serving = [e.id for e in BANK.entries.values() if set(e.question.serves) & SRM.area_of.keys()]
    assert sorted(serving) == QUESTIONS


@pytest.mark.parametrize("question", QUESTIONS)
def test_each_step_stands_alone(question):
    assert list(unfit_steps(BANK.entry(question))) == []
    for problem in asked(question):
        proofread(problem)
        [part] = problem.parts
        assert not letters_cited(list(all_prose(problem))), problem.code
        assert not DANGLING.search(part.prompt) or "Another program" in part.prompt, part.prompt
        assert not any("import " in b.text for b in problem.stem if isinstance(b, Code))
        original = whole_part(problem)
        assert list(part.steps[-len(original.steps) :]) == list(original.steps)


@pytest.mark.parametrize("question", QUESTIONS)
def test_the_key_and_the_traps_keep_their_meaning_in_order(question):
    for problem in asked(question):
        [part], original = problem.parts, whole_part(problem)
        options = dict(zip("ABCDE", part.options, strict=True))
        if isinstance(original, Choice):
            assert [name for name in original.options if name in part.options] == list(part.options)
            assert options[part.key] == original.answer
            for mistake, letter in part.traps.items():
                assert original.write(options[letter]) == original.traps[mistake]
            continue
        right = [
            at
            for at, typed in options.items()
            if original.compare(original.expected, typed)[0] == 1
        ]
        assert right == [part.key], problem.code
        if isinstance(original, Number | Count):
            values = [Fraction(option) for option in part.options if option != "undefined"]
            assert values == sorted(set(values))


def test_a_solution_has_the_working_of_its_lead_in_parts():
    problem = next(candidates(OFFERS["ar1-forecast", "forecast", "hard"], "test"))
    slope, intercept, _ = from_code(BANK, problem.code).parts
    working = " ".join(problem.parts[0].steps)
    assert all(step in working for step in (*slope.steps, *intercept.steps))


def test_sorting_leaves_the_key_at_any_letter():
    questions = "random-walk", "least-squares-line", "odds-ratio", "anova-table", "arch-volatility"
    parts = [p.parts[-1] for question in questions for p in drawn(question)[40:]]
    keyed = [part for part in parts if isinstance(part, Number)]
    keys = Counter(five_options(part, Random(n)).key for n, part in enumerate(keyed))
    assert all(0.12 < keys[letter] / len(keyed) < 0.28 for letter in "ABCDE"), keys


@pytest.mark.parametrize(
    ("name", "places", "size", "true"),
    [
        ("normal", 4, 400, lambda z, more: stats.norm.cdf(float(z) + float(more))),
        ("t", 3, 220, lambda df, p: stats.t.isf(float(p), int(df) if df.isdigit() else 1e12)),
        ("chi-square", 3, 400, lambda df, p: stats.chi2.isf(float(p), int(df))),
    ],
)
def test_the_tables_agree_with_scipy(name, places, size, true):
    printed = entries(name)
    assert len(printed) == size
    assert printed == {place: f"{true(*place):.{places}f}" for place in printed}


def test_the_normal_percentiles_agree_with_scipy():
    *_, points = read_tables(BANK, SRM, ["normal"])
    assert points.rows[0][1:] == tuple(f"{stats.norm.ppf(float(p)):.3f}" for p in points.header[1:])


@pytest.mark.parametrize(
    ("question", "name"),
    [("coefficient-test", "t"), ("prediction-interval", "t"), ("binary-links", "normal")],
)
def test_what_a_solution_looks_up_is_in_the_papers_tables(question, name):
    printed, looked_up = set(entries(name).values()), set()
    for problem in drawn(question)[40:]:
        working = " ".join(repr(part.steps) for part in problem.parts)
        for table in (block for block in problem.stem if isinstance(block, Table)):
            cells = (cell for row in table.rows for cell in row[1:])
            # A negative z is looked up by its size, which the working need not show.
            looked_up |= {cell for cell in cells if cell in working or name == "normal"}
    assert len(looked_up) > 10 and looked_up <= printed


def test_only_the_drawn_questions_are_imported():
    script = (
        "import sys; from examdrill.bank.discovery import Bank; from examdrill.sets import mocks;"
        "bank = Bank(); sheet = mocks.draw_mock(bank, bank.exam('srm'), '1');"
        "print(*{e.id for e in bank.entries.values() if 'question' in vars(e)}"
        " ^ {problem.question for problem in sheet.problems})"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b""


def test_the_paper_shows_no_title_letter_marks_or_code_and_the_solutions_have_a_grid():
    practice = make("paper", "--mock", "srm", *ALL_FORMATS, "-f", "docx")
    problems = practice["sheets"][0]["problems"]
    text = Path("paper/worksheet.md").read_text("utf-8")
    assert re.findall(r"^## (.*)", text, re.M) == [f"{n}." for n in range(1, 36)]
    assert "3 hours 30 minutes" in text and text.count("- (E) ") == 35
    assert not re.search(r"\*\*\(a\)|\[1\]$|\d marks?\b|-(easy|medium|hard)-", text, re.M)
    assert [page[:12] for page in pdf_pages("paper/worksheet.pdf")[-3:]] == [
        "The standard",
        "Student’s 𝑡 ",
        "The chi-squa",
    ]
    solutions = Path("paper/solutions.md").read_text("utf-8")
    grid = re.findall(r"\| +(\d+) \| \*\*([A-E])\*\* \| ([\w ]+?) +(?=\|)", solutions)
    areas = practice["mock"]["areas"]
    assert sorted((int(number), *rest) for number, *rest in grid) == [
        (number, problem["parts"][0]["key"], areas[problem["area"]])
        for number, problem in enumerate(problems, 1)
    ]
    run("render", "paper/set.json", "-o", "again", "-f", "markdown", "-f", "html")
    assert snapshot("again").items() <= snapshot("paper").items()
    latex = [program("pdflatex"), "-halt-on-error", "worksheet.tex"]
    subprocess.run(latex, cwd="paper", check=True, capture_output=True)


def test_versions_share_their_questions_and_mark_takes_numbered_columns():
    first, second = make("class", "--mock", "srm", "-f", "markdown", "--versions", 2)["sheets"]
    pairs = list(zip(first["problems"], second["problems"], strict=True))
    assert all(a["question"] == b["question"] and a["code"] != b["code"] for a, b in pairs)
    keys = [problem["parts"][0]["key"] for problem in second["problems"]]
    keys[0] = "B" if keys[0] == "A" else "A"
    header = ",".join(["sheet", "1a", "Q2", *map(str, range(3, 36))])
    Path("answers.csv").write_text(f"{header}\n{second['id']},{','.join(keys)}\n")
    [row] = json.loads(run("mark", "class", "answers.csv", "--json").stdout)["rows"]
    assert (row["marks"], row["out_of"]) == (34, 35)


def own_mock(step, questions=1, tables='"t"'):
    exam = EXAM.replace("[70, 80]", f"[70, 80]\nin_mock = {questions}")
    bank = own_bank(f"{exam}\n[mock]\ntables = [{tables}]\n", ratio=f'("unit.1.1",)\n    {step}')
    source = Path("own/ratio.py")
    source.write_text(
        f"from examdrill.author import mock_step\n{source.read_text('utf-8')}", "utf-8"
    )
    return bank


STEP = 'mock_steps = (mock_step("rate"),)'


def test_an_exam_of_ones_own_has_a_mock():
    [sheet] = make("paper", "--mock", "unit", *own_mock(STEP), "-f", "html")["sheets"]
    assert [problem["area"] for problem in sheet["problems"]] == ["unit.1"]
    assert "Student" in sheet["appendix"][0]["text"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ((STEP, 2), "needs 2 questions on unit.1, and the bank has 1"),
        ((STEP, 1, '"f"'), "f.json does not exist"),
        ((STEP.replace("rate", "gone"),), "'gone' was missing"),
    ],
)
def test_a_mock_that_cannot_be_drawn_says_why(arguments, said):
    assert said in run("make", "--mock", "unit", *own_mock(*arguments), ok=False).stderr


def test_check_finds_a_phrase_that_has_gone():
    bank = own_mock(STEP.replace('"rate"', '"rate", omit="Use the formula"'))
    report = run("check", "ratio", *bank, "--draws", 5, ok=False).stdout
    assert "never finds 'Use the formula' in the stem" in report
