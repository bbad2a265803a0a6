"""Written answers of many lines, and plots in words."""

from contextlib import contextmanager
from datetime import timedelta

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from examdrill.author import ask, plot
from examdrill.model.problem import Problem
from examdrill.study.progress.store import Store
from examdrill.study.quiz.decks import Deck
from examdrill.study.quiz.rules import Rules
from examdrill.study.quiz.sitting import Sitting
from examdrill.terminal import editor
from tests.generator.study.quiz.learner import ESSAY, PRODUCT, deck_of, sit
from tests.support import BANK, run

UP, END = "\x1b[A", "\x05"
HINTED = ask.written(
    "why",
    "Why?",
    answer="Sevens.",
    checklist=["Rows."],
    hints=["Count."],
    weak="Just so.",
    flaw="Thin.",
)


@pytest.fixture
def keys(monkeypatch):
    monkeypatch.setattr(editor, "create_output", lambda **_: DummyOutput())

    @contextmanager
    def pressed(text):
        with create_pipe_input() as pipe, create_app_session(pipe, DummyOutput()):
            pipe.send_text(text)
            yield

    return pressed


@pytest.mark.parametrize(
    ("pressed", "text"),
    [
        ("One.\rTwo.\r\r", "One.\nTwo."),
        ("One.\rTwo.\x04", "One.\nTwo."),
        (f"One\rTwo{UP}{END}, mended\x04", "One, mended\nTwo"),
        ("\x1b[200~One.\r\n\r\n\r\nskip\r\n1 2\x1b[201~\r\r", "One.\n\n\nskip\n1 2"),
        ("One.\r\rskip\r\r1 2\r\r", "One.\n\nskip\n\n1 2"),
        ("?\r", "?"),
        ("One.\rquit\r", "One.\nquit"),
        ("\r", ""),
    ],
    ids=["enter", "ctrl-d", "edit", "paste", "unmarked paste", "hint", "quit", "blank"],
)
def test_the_editor_gives_the_whole_text(keys, pressed, text):
    with keys(pressed):
        assert editor.edit(lambda: "> ", "", lambda _: None, None) == text


@pytest.mark.parametrize(
    ("last", "seconds", "error"), [("\x03", None, KeyboardInterrupt), ("", 0, TimeoutError)]
)
def test_an_editor_that_is_stopped_has_handed_over_its_text(keys, last, seconds, error):
    kept = []
    with keys(f"\rTwo{last}"), pytest.raises(error):
        editor.edit(lambda: "> ", "One.", kept.append, seconds)
    assert kept[-1] == "One.\nTwo"


def test_an_answer_keeps_its_lines_and_its_length_and_stands_beside_a_weak_one():
    text = "One.\n\n" + "Two. " * 2000
    sat = sit(deck_of([HINTED]), text, "all")
    assert [row.typed for row in sat.log] == [text] * 2
    assert "To finish, press Enter twice" in sat.before
    assert "Model answer. Sevens. A weak answer: - “Just so.” - Why it loses" in sat.before
    assert "Just so." in sit(deck_of([HINTED]), "skip").before


def test_the_text_goes_on_after_a_command_and_a_heading_is_not_one():
    sat = sit(deck_of([HINTED]), "One.\n?", "Two.\nhelp", "Solution", "1")
    assert "Count." in sat.before
    assert (sat.log[0].typed, sat.log[0].hints) == ("One.\nTwo.\nSolution", 1)


@pytest.mark.parametrize(
    ("text", "kept"), [("One.\nquit", ["One."]), ("One.\nskip", [""]), ("One.\n/next", [])]
)
def test_quitting_keeps_a_draft_and_passing_on_does_not(text, kept):
    assert [row.typed for row in sit(deck_of([ESSAY]), text).log] == kept


@pytest.mark.parametrize("exam", [False, True])
def test_the_time_limit_takes_what_was_written_in_time_to_be_marked(exam):
    script = ("One.\nTw",), timedelta(minutes=5), "o, too late.", "1"
    sat = sit(deck_of([ESSAY]), *script, exam=exam, minutes=5)
    assert [(row.typed, row.verdict) for row in sat.log] == [
        ("One.\nTw", "unmarked"),
        ("One.\nTw", "partial"),
    ]
    assert "Score: 1 of 2 marks" in sat.shown


def test_a_draft_is_saved_with_its_sitting_and_recorded_if_that_ends():
    with Store(None) as store:
        sitting = Sitting.start(deck_of([PRODUCT, ESSAY]), Rules(), BANK, store)
        sitting.next_problem(1)
        sitting.answer("1a", "42", attempt=1)
        sitting.draft("1b", "Half a")
        again = Sitting.open(sitting.id, BANK, store)
        assert again.problem(1).parts[1].draft == "Half a"
        assert again.end().unmarked == 1
        assert store.records()[-1].typed == "Half a"


def test_plots_says_those_that_this_problem_has_shown():
    def chart(caption):
        axes = plot.axis("Age", 0, 4, 1), plot.axis("Cost", 0, 4, 1)
        return plot.chart(caption, *axes, [plot.dots([(1, 2)])])

    part = ask.count("n", "How many?", answer=1, steps=["Look.", chart("The key")])
    problems = [Problem(stem=[chart("Costs")], parts=[part]), Problem(stem=["No."], parts=[part])]
    asked = sit(Deck(ready=list(problems)), "plots").before
    assert "Plot. Costs A plot. Across: Age, from 0 to 4." in asked
    assert "The key" not in asked
    later = sit(Deck(ready=list(problems)), "skip", "plots", "", "plots").before
    assert "Plot. The key" in later
    assert "This problem has shown no plot." in later


def test_plots_can_always_be_said_in_words(monkeypatch):
    problem = "read-histogram", "--seed", 1
    assert "Plot." not in run("show", *problem).stdout
    said = run("show", *problem, "--describe-plots").stdout
    assert "Across:" in said
    assert "│" not in said
    monkeypatch.setenv("EXAMDRILL_DESCRIBE_PLOTS", "1")
    assert run("show", *problem).stdout == said
    assert "Across:" in run("quiz", *problem, input="").stdout
