"""A scripted learner, and the small problems that they sit."""

import io
import json
from contextlib import nullcontext
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace

from rich.console import Console

from examdrill.author import Misconception, ask
from examdrill.bank.selection import Slot
from examdrill.model.problem import Problem
from examdrill.study.progress.store import Store
from examdrill.study.quiz.decks import Deck, seeded
from examdrill.study.quiz.keeper import Keeper
from examdrill.study.quiz.rules import Rules
from examdrill.study.quiz.sitting import Sitting
from examdrill.terminal import quiz
from examdrill.terminal.prompter import Prompter
from examdrill.terminal.screen import Screen
from tests.generator.study.progress.history import START
from tests.support import BANK, run

ADDED = Misconception("added", "Adding the factors")
PRODUCT = ask.count(
    "product",
    "What is 6 times 7?",
    answer=42,
    traps=[ADDED.gives(13, "13 is their sum. Their product is 42.")],
    hints=["Think of rows.", "Six rows of seven."],
    steps=["Count the sevens."],
)
DOUBLE = ask.count("double", "And twice that?", answer=84, carry="2 * [product]")
ESSAY = ask.written("why", "Why?", answer="Rows hold sevens.", checklist=["Rows.", "Sevens."])


def deck_of(*problems):
    """Each problem is a list of parts."""
    fields = {"question": "times", "title": "Times", "level": "easy", "code": None, "given": {}}
    problems = [Problem(stem=["A stem."], parts=parts, **fields) for parts in problems]
    return Deck(ready=problems)


def from_bank(question, count=1, level="easy"):
    return seeded(BANK, [Slot(BANK.entry(question), level)] * count, "s", choices=False)


def behind(sitting):
    """The problems posed so far, keys and all."""
    with Keeper(sitting._store, sitting.id).reading() as state:
        return state.problems


def saved(sitting):
    return sitting._store.shelf.pieces(sitting.id)


class Clock:
    def __init__(self):
        self.now = START

    def __call__(self):
        return self.now

    def wait(self, sitting, seconds):
        """Time passes with a front end there."""
        for _ in range(seconds // 2):
            self.now += timedelta(seconds=2)
            sitting.tick()


class Learner(Clock):
    """A keyboard and a clock. A function in the script gives its line; a timedelta passes."""

    def __init__(self, script, live):
        super().__init__()
        self.script, self.live, self.sitting = list(script), live, None

    def read(self, prompt, seconds=None):
        while self.script and isinstance(self.script[0], timedelta):
            self.wait(self.sitting, self.script.pop(0).seconds)
        if not self.script:
            raise EOFError
        line = self.script.pop(0)
        return line(self.sitting) if callable(line) else line

    def write(self, prompt, draft, keep, seconds=None):
        """A string ends the text. One in a tuple is typed, and the text is left unfinished."""
        typed = self.read(prompt)
        if isinstance(typed, tuple):
            keep(draft + typed[0])
            return self.write(prompt, draft + typed[0], keep)
        keep(draft + typed)
        return draft + typed


def key(sitting):
    return next(work for work in behind(sitting)[-1].parts if not work.closed).part.key


def sit(deck, *script, store=None, kept=False, **rules):
    """Hold a sitting, or go on with one by its id. `before` is all before the results."""
    learner, page = Learner(script, rules.get("live", True)), io.StringIO()
    screen = Screen(Console(file=page, width=80, height=24))
    with nullcontext(store) if store else Store(None) as store:
        if again := isinstance(deck, str):
            sitting = Sitting.open(deck, BANK, store, learner)
        else:
            sitting = Sitting.start(deck, Rules(**rules), BANK, store, learner)
        learner.sitting = sitting
        quiz.hold(Prompter(sitting, screen, learner, Path("files"), kept=kept), BANK, again=again)
        assert not learner.script, "the sitting ended with lines unread"
        shown = " ".join(page.getvalue().split())
        return SimpleNamespace(
            id=sitting.id,
            before=shown.partition("Result ─")[0],
            shown=shown,
            log=store.records(),
            mocks=store.mocks(),
            problems=behind(sitting) if store.shelf.stamp(sitting.id) else None,
        )


def made(folder, *arguments):
    """The set that `make` writes."""
    run("make", *arguments, "-f", "markdown", "-o", folder)
    return json.loads((folder / "set.json").read_text(encoding="utf-8"))


def key_lines(sheet):
    parts = [part for problem in sheet["problems"] for part in problem["parts"]]
    return [part["key"] + "\n" for part in parts if part["kind"] != "written"]


def answers_and_right():
    report = json.loads(run("progress", "--json").stdout)
    return report["answers"], report["right"]
