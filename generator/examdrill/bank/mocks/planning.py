"""Chooses a five-choice paper's questions from the bank's index, and imports none of them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from random import Random
from typing import NamedTuple

from examdrill.author.mocks import MockStep
from examdrill.bank.discovery import Bank, Entry
from examdrill.bank.exams import Area, Exam
from examdrill.bank.index import facts
from examdrill.errors import QuestionError, UserError
from examdrill.model.problem import Level

_LEVEL_WEIGHTS: dict[Level, float] = {"easy": 1, "medium": 5, "hard": 5}
_MINOR_WEIGHT = 1 / 3
_MOST_FROM_A_POOL = 4
# More could use up the statements of that level.
_MOST_AT_A_LEVEL = 2
_TRIES = 20


class Pick(NamedTuple):
    """One place on a paper."""

    area: str
    outcome: str
    entry: Entry
    step: MockStep
    level: Level


def plan_paper(bank: Bank, exam: Exam, conceptual: float, rng: Random) -> list[Pick]:
    """Each area's number of questions, in a random order. `conceptual` is a percent of them."""
    offers: dict[str, list[Pick]] = {outcome: [] for outcome in exam.area_of}
    for offer in offered(bank, exam):
        offers[offer.outcome].append(offer)
    paper = _Paper(exam, offers, rng)
    for area in exam.areas:
        paper.fill(area)
    # A half is rounded either way, by chance.
    paper.balance(int(len(paper.picks) * conceptual / 100 + rng.random()))
    return rng.sample(paper.picks, len(paper.picks))


def offered(bank: Bank, exam: Exam) -> Iterator[Pick]:
    """Everything that a paper could ask."""
    area_of = exam.area_of
    for entry in bank.entries.values():
        # Whoever names a broken question is told of it then.
        with suppress(QuestionError):
            about = facts(entry)
            for step in about.mock_steps:
                for outcome in filter(area_of.__contains__, step.serves or about.serves):
                    yield from (
                        Pick(area_of[outcome], outcome, entry, step, at) for at in step.levels
                    )


class _Paper:
    def __init__(self, exam: Exam, offers: dict[str, list[Pick]], rng: Random) -> None:
        self.picks: list[Pick] = []
        self._exam = exam
        self._offers = offers
        self._rng = rng
        # No pool makes up over half of its area.
        self._from_a_pool = {
            area.id: min(_MOST_FROM_A_POOL, ((area.in_mock or 0) + 1) // 2) for area in exam.areas
        }

    def fill(self, area: Area) -> None:
        """Its outcomes take turns. One that runs out of questions gives its turn away."""
        before, fullest = self.picks, list[Pick]()
        for _ in range(_TRIES):
            self.picks = list(before)
            is_even = self._take_turns(area)
            fullest = max(self.picks, fullest, key=len)
            if is_even:
                return
        self.picks = fullest
        if (found := len(fullest) - len(before)) < (area.in_mock or 0):
            raise UserError(
                f"A mock of {self._exam.title} needs {area.in_mock} questions on {area.id}, and "
                f"the bank has {found}. A question joins a mock by its `mock_steps`."
            )

    def balance(self, conceptual: int) -> None:
        """Exchange questions within their outcomes, until so many are conceptual or none can be."""
        for place in self._rng.sample(range(len(self.picks)), len(self.picks)):
            short = conceptual - sum(pick.step.conceptual for pick in self.picks)
            old = self.picks[place]
            if short and old.step.conceptual == (short < 0):
                others = self.picks[:place] + self.picks[place + 1 :]
                free = self._free(old.outcome, others)
                if unlike := [p for p in free if p.step.conceptual != old.step.conceptual]:
                    self.picks[place] = self._one_of(unlike)

    def _take_turns(self, area: Area) -> bool:
        """Whether every outcome had all its turns."""
        served = [outcome for outcome in area.outcomes if self._offers[outcome]]
        waiting, size = self._rng.sample(served, len(served)), len(self.picks) + (area.in_mock or 0)
        while waiting and len(self.picks) < size:
            if free := self._free(outcome := waiting.pop(0), self.picks):
                self.picks.append(self._one_of(free))
                waiting.append(outcome)
        return len(self.picks) == size and len(waiting) == len(served)

    def _free(self, outcome: str, taken: Sequence[Pick]) -> list[Pick]:
        times = Counter(pick.entry for pick in taken)
        at_level = Counter((pick.entry, pick.level) for pick in taken)
        once = {pick.entry for pick in taken if not pick.step.pooled}
        return [
            pick
            for pick in self._offers[outcome]
            if pick.entry not in once
            and times[pick.entry] < (self._from_a_pool[pick.area] if pick.step.pooled else 1)
            and at_level[pick.entry, pick.level] < _MOST_AT_A_LEVEL
        ]

    def _one_of(self, offers: Sequence[Pick]) -> Pick:
        """A question with many steps is no likelier than one with few."""
        by_question: dict[Entry, list[Pick]] = {}
        for offer in offers:
            by_question.setdefault(offer.entry, []).append(offer)
        groups = list(by_question.values())
        [group] = self._rng.choices(groups, [max(map(self._weight, group)) for group in groups])
        return self._rng.choices(group, list(map(self._weight, group)))[0]

    def _weight(self, pick: Pick) -> float:
        is_minor = pick.entry.topic in self._exam.minor_topics
        return _LEVEL_WEIGHTS[pick.level] * (_MINOR_WEIGHT if is_minor else 1)
