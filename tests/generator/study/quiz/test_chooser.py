from collections import Counter
from datetime import timedelta

from examdrill.bank.selection import terms
from examdrill.study.progress.schedule import reviewed
from examdrill.study.progress.store import Store
from examdrill.study.quiz import decks
from examdrill.study.quiz.chooser import choose
from examdrill.study.quiz.rules import Rules
from examdrill.study.quiz.sitting import Sitting
from tests.generator.study.progress.history import START, record
from tests.generator.study.quiz.learner import behind
from tests.support import BANK, CORE


def chosen(what, count, cards=(), day=0):
    today = START.date() + timedelta(day)
    by_question = {card.question: card for card in cards}
    return [entry.id for entry in choose(terms(BANK, what), count, by_question, today)]


def card(question, verdict, day):
    return reviewed(None, [record(question=question, verdict=verdict, day=day)])


def test_topics_take_turns_from_the_first_evening_with_cutoffs_first():
    first = chosen([], 4)
    assert first[0] == "count-outcomes"
    second = chosen([], len(BANK.topics) - 3, [card(name, "right", 0) for name in first], day=1)
    assert [BANK.entry(name).topic for name in first + second] == [*BANK.topics, "cutoffs"]


def test_due_then_weak_then_new_then_the_rest():
    known, new, weak, due = CORE
    cards = [card(known, "right", 9), card(weak, "wrong", 9), card(due, "right", 0)]
    assert chosen(CORE, 5, cards, day=9) == [due, weak, new, known, due]


def test_counts_after_colons_are_kept_and_history_chooses_within_them():
    due = card("tie-at-cutoff", "wrong", 0)
    picked = chosen(["cutoffs:1", "rescale-cutoff:3", "count-outcomes"], 6, [due], day=3)
    assert Counter(picked) == {"tie-at-cutoff": 1, "rescale-cutoff": 3, "count-outcomes": 2}


def test_named_topics_take_turns():
    topics = [BANK.entry(name).topic for name in chosen(["cutoffs", "metrics"], 4)]
    assert topics == ["cutoffs", "metrics"] * 2


def test_over_a_month_a_learner_sees_most_of_what_they_keep_missing():
    nemesis, posed = "tie-at-cutoff", []
    with Store(None) as store:
        for day in range(30):
            now = START + timedelta(day)
            entries = choose(terms(BANK, CORE), 2, store.cards(), now.date())
            deck = decks.adaptive(entries, None, str(day), choices=False)
            sitting = Sitting.start(deck, Rules(live=False), BANK, store, lambda now=now: now)
            for number in (1, 2):
                sitting.next_problem(number)
                source = behind(sitting)[-1]
                posed.append((source.problem.question, source.problem.level))
                for work in source.parts:
                    typed = "" if posed[-1][0] == nemesis else work.part.key
                    sitting.answer(work.label, typed, attempt=1)
    assert {level for question, level in posed if question == nemesis} == {"easy"}
    times = Counter(question for question, _ in posed)
    for known in set(CORE) - {nemesis}:
        levels = [level for question, level in posed if question == known]
        assert levels[:4] == ["easy", "medium", "hard", "hard"]
        assert times[nemesis] > 2 * times[known]
