"""What must hold for every question in the bank, whatever its subject."""

import copy
import io
import re
import subprocess
from pathlib import Path

import pytest
from rich.console import Console

from examdrill.bank import drawing
from examdrill.bank.checking.survey import Survey
from examdrill.bank.choices import with_choices
from examdrill.bank.values import fields_of
from examdrill.errors import QuestionError, UserError
from examdrill.markup.prose import to_text
from examdrill.model.plots.model import Plot
from examdrill.model.plots.text import draw_text
from examdrill.model.problem import LEVELS
from examdrill.model.proof import all_prose, proofread
from examdrill.model.sheets import Sheet
from examdrill.pages.printer import Printer
from examdrill.pages.style import Style
from examdrill.terminal import views
from examdrill.terminal.screen import Screen
from tests.support import BANK, drawn, program, run

PRINTER = Printer(warn=pytest.fail)
each_question = pytest.mark.parametrize("question", BANK.entries)
each_topic = pytest.mark.parametrize("topic", BANK.topics)

UNGROUPED = re.compile(r"(?<![\w.])\d{4}")
NEEDS_NO_COMMA = re.compile(
    r"""`[^`]*`                                     # code
    | (?<![\d.])(19[5-9]\d|20(?!00)[0-3]\d)(?!\.?\d) # a year; 2000 is far more often a count
    | [(\[]-?[\d.]+(,\ -?[\d.]+)+[)\]]              # a point, an interval or a list
    | ^-?\d+/\d+                                    # an answer that is a fraction, as it is typed
    """,
    re.VERBOSE,
)


def sheet_of(question):
    problems = drawn(question, 1)
    return Sheet("K7M2QX", None, [*problems, *map(with_choices, problems[::3])])


def page(form, layout, sheet):
    return PRINTER.page(form, layout, Style("a4"), sheet=sheet, title="Test")


@each_question
def test_check_finds_no_fault_in_a_draw(question):
    """Faults that rest on a share of hundreds of draws are left to `examdrill check`."""
    for level in LEVELS:
        survey = Survey(BANK.entry(question), level)
        survey.extend_to(8, lettering_every=4)
        assert survey.sightings


@each_question
def test_it_teaches(question):
    problems = drawn(question, 6)
    assert len({name for e in problems for part in e.parts for name in part.traps}) >= 2
    assert BANK.entry(question).question.catches
    for problem in problems:
        assert problem.check
        for part in problem.parts:
            assert part.hints and (part.steps or part.kind == "written"), part.name


@each_question
def test_its_fields_are_documented(question):
    assert all(field.metadata.get("doc") for field in fields_of(BANK.entry(question).question))


@each_question
def test_no_python_or_tex_shows_through(question):
    debris = re.compile(r"Decimal\(|Fraction\(|\\[a-z]|\dE[-+]\d|\$[a-z\\]|\*\*|\bNone\b(?! [a-z])")
    for problem in drawn(question, 6):
        assert not [text for text in map(to_text, all_prose(problem)) if debris.search(text)]


@each_question
def test_thousands_are_grouped(question):
    texts = (NEEDS_NO_COMMA.sub("", text) for e in drawn(question, 6) for text in all_prose(e))
    assert not {text for text in texts if UNGROUPED.search(text)}


@each_question
def test_a_written_part_shows_a_weak_answer(question):
    written = [part for e in drawn(question, 6) for part in e.parts if part.kind == "written"]
    assert not {part.name for part in written if not (part.weak and part.flaw)}


def test_a_misconception_has_one_title():
    titles = {}
    for question in BANK.entries:
        for part in (part for problem in drawn(question, 6) for part in problem.parts):
            for name, diagnosis in part.diagnoses.items():
                assert titles.setdefault(name, diagnosis.title) == diagnosis.title, (question, name)


def mutations(value):
    """Values that a careless or curious user might give in place of this one."""
    if isinstance(value, dict | list) and value:
        places = list(value) if isinstance(value, dict) else range(len(value))
        first = places[0]
        yield type(value)()
        yield {first: value[first]} if isinstance(value, dict) else [value[first]]
        for other in (value[first], "0"):
            yield dict.fromkeys(places, other) if isinstance(value, dict) else [other] * len(value)
        shorter = copy.copy(value)
        del shorter[first]
        yield shorter
        for item in mutations(value[first]):
            changed = copy.copy(value)
            changed[first] = item
            yield changed
    else:
        yield from ("0", "1", "-3", "0.0000001", "999999999", "x_1 & {y}", None)


@each_question
def test_any_given_values_are_posed_or_refused_by_name(question):
    entry = BANK.entry(question)
    for problem in drawn(question, 1)[2:]:
        given = problem.given
        changes = [{**given, name: other} for name in given for other in mutations(given[name])]
        for values in [*changes, *({k: v for k, v in given.items() if k != n} for n in given)]:
            try:
                posed = drawing.pose(entry, values)
            except UserError as error:
                assert not isinstance(error, QuestionError), f"{error} on {values}"
                assert "field '" in str(error)
            else:
                proofread(with_choices(posed))


@each_question
def test_every_text_format_renders(question):
    sheet = sheet_of(question)
    for layout in ("worksheet", "solutions"):
        for form in ("html", "markdown", "latex"):
            text = page(form, layout, sheet).decode()
            assert (sheet.problems[0].code in text) == (layout == "solutions")


@each_question
def test_it_fits_an_ascii_terminal(question):
    stream = io.TextIOWrapper(io.BytesIO(), "ascii")
    screen = Screen(Console(file=stream, width=80))
    for problem in drawn(question, 1):
        views.show_problem(screen, problem)
        views.show_solution(screen, problem)
    stream.seek(0)
    text = stream.read()
    assert "[U+" not in text
    assert max(map(len, text.splitlines())) <= 80
    plots = [b for e in drawn(question, 6) for b in (*e.stem, *e.review) if isinstance(b, Plot)]
    assert all(len(line) <= 80 for plot in plots for line in draw_text(plot))


@pytest.mark.parametrize("layout", ["worksheet", "solutions"])
def test_pdflatex_sets_it_with_no_overfull_box(layout):
    problems = [drawn(question, 1)[-1] for question in BANK.entries]
    sheet = Sheet("K7M2QX", None, [*problems, *map(with_choices, problems[::3])])
    Path("page.tex").write_bytes(page("latex", layout, sheet))
    command = [program("pdflatex"), "-interaction=nonstopmode", "-draftmode", "page.tex"]
    result = subprocess.run(command, capture_output=True, encoding="latin-1")
    assert result.returncode == 0, result.stdout[-2000:]
    assert "Overfull" not in result.stdout


@each_topic
def test_the_refresher_fits_one_screen(topic):
    lines = run("show", topic).stdout.splitlines()
    assert 10 < len(lines) <= 40
