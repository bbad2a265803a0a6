"""Histories that real sittings leave behind."""

from datetime import datetime, timedelta

from examdrill.bank.selection import Slot
from examdrill.study.quiz import decks
from examdrill.study.quiz.rules import Rules
from examdrill.study.quiz.sitting import Sitting
from tests.generator.study.quiz.learner import behind
from tests.support import BANK

WRITING = "A higher cutoff flags fewer cases.\n\nSo <b>precision</b> rises & recall falls."


def practise(store, question, *, days_ago=0, wrong=False, level="easy", end=True):
    """Work one problem, falling for each part's first trap if `wrong`. It returns the problem."""
    deck = decks.seeded(BANK, [Slot(BANK.entry(question), level)], str(days_ago), choices=False)
    sitting = Sitting.start(deck, Rules(), BANK, store, _clock(days_ago))
    sitting.next_problem(1)
    problem = behind(sitting)[0].problem
    for index, (label, part) in enumerate(problem.labelled(1)):
        if part.kind == "written":
            sitting.answer(label, WRITING, attempt=1)
            sitting.self_mark(label, [1])
            continue
        sitting.answer(label, [*part.traps.values(), part.key][0 if wrong else -1], attempt=1)
        if not behind(sitting)[0].parts[index].closed:
            sitting.skip(label)
    if end:
        sitting.end()
    return problem


def sit_a_mock(store, *, right, days_ago=0, end=True):
    """An SRM paper, of which the first so many are answered."""
    deck = decks.mock(BANK, "srm", "1")
    sitting = Sitting.start(deck, Rules(exam=True), BANK, store, _clock(days_ago))
    for posed in behind(sitting)[:right]:
        ((label, part),) = posed.problem.labelled(posed.number)
        sitting.answer(label, part.key, attempt=1)
    if end:
        sitting.end()
    return sitting


def _clock(days_ago):
    now = datetime.now().astimezone() - timedelta(days_ago)
    return lambda: now
