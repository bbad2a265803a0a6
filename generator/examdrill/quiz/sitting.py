"""The rules of a sitting. Each answer is in the store before its verdict is returned."""

import os
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from fractions import Fraction
from typing import NamedTuple

from examdrill.bank import Bank
from examdrill.errors import QuestionError
from examdrill.marker import MAX_ANSWER_LENGTH, Marked, mark
from examdrill.markup.prose import to_text
from examdrill.parts import Choice, Written
from examdrill.problem import Exercise
from examdrill.progress.log import Record
from examdrill.progress.store import Store
from examdrill.quiz.decks import BankDeck, Deck
from examdrill.quiz.work import PartWork, ProblemWork, Try

# The topic of a saved problem whose question is not in the bank.
_OTHER_TOPIC = "other"

Clock = Callable[[], datetime]


def local_time() -> datetime:
    return datetime.now().astimezone()


class TimeUp(Exception):
    """The time limit has passed."""


class Rules(NamedTuple):
    """Without a `live` learner nothing is asked twice, and written parts are passed over."""

    live: bool = True
    exam: bool = False
    minutes: float | None = None

    @property
    def coaching(self) -> bool:
        """Whether there are hints, second tries and extra problems."""
        return self.live and not self.exam


class Sitting:
    def __init__(
        self, deck: Deck, bank: Bank, store: Store, rules: Rules, clock: Clock = local_time
    ) -> None:
        self.rules = rules
        self.problems: list[ProblemWork] = []
        self.records: list[Record] = []
        self._deck = deck
        self._bank = bank
        self._store = store
        self._clock = clock
        self._id = os.urandom(8).hex()
        self._end = clock() + timedelta(minutes=rules.minutes) if rules.minutes else None
        self._planned = deck.size
        self._wanted: Exercise | None = None
        self._comebacks: deque[Exercise] = deque()

    @property
    def remaining(self) -> int:
        return self._planned + len(self._comebacks) + (self._wanted is not None)

    @property
    def planned(self) -> int:
        """How many of those that remain were planned from the start."""
        return self._planned

    @property
    def offers_extras(self) -> bool:
        return self.rules.coaching and isinstance(self._deck, BankDeck)

    def seconds_left(self) -> float | None:
        return (self._end - self._clock()).total_seconds() if self._end else None

    def next_problem(self) -> ProblemWork:
        """One that was asked for, else a planned one, else one like a missed one."""
        model, self._wanted = self._wanted, None
        if not model and not self._planned:
            model = self._comebacks.popleft()
        if model and isinstance(self._deck, BankDeck):
            exercise = self._deck.like(model)
        else:
            self._planned -= 1
            exercise = self._deck.draw()
        number = len(self.problems) + 1
        parts = [
            PartWork(label, part)
            for label, part in exercise.labelled(number)
            if self.rules.live or not isinstance(part, Written)
        ]
        self.problems.append(ProblemWork(number, exercise, parts, extra=model is not None))
        return self.problems[-1]

    def answer(self, problem: ProblemWork, work: PartWork, typed: str) -> Marked:
        """Mark a try. A live learner's blank or unreadable line is free. Raises TimeUp."""
        left = self.seconds_left()
        if left is not None and left <= 0:
            raise TimeUp
        marked = mark(problem.exercise, work.part, typed, problem.typed)
        if not self.rules.live or marked.verdict not in ("blank", "unreadable"):
            self._record(problem, work, Try(typed, marked))
            work.closed = not self._has_second_try(work)
        return marked

    def hint(self, work: PartWork) -> str | None:
        """The next hint, if there is one."""
        if work.hints == len(work.part.hints):
            return None
        work.hints += 1
        return work.part.hints[work.hints - 1]

    def skip(self, problem: ProblemWork, work: PartWork) -> None:
        """Give up on a part. It keeps what a first try earned."""
        if not work.tries:
            self._record(problem, work, Try("", Marked("blank")))
        work.closed = True

    def self_mark(self, problem: ProblemWork, work: PartWork, credit: Fraction) -> None:
        """Settle a written answer by the share of the checklist that the learner says it meets."""
        marked = Marked("right" if credit == 1 else "partial" if credit else "wrong", credit)
        self._record(problem, work, Try(work.tries.pop().typed, marked))

    def leave(self, problem: ProblemWork) -> None:
        """Move on. The parts that are left earn nothing, and do not touch the schedule."""
        for work in problem.parts:
            work.closed = True

    def ask_for_another(self, problem: ProblemWork) -> None:
        self._wanted = problem.exercise

    def comes_back(self, problem: ProblemWork) -> bool:
        """Whether a problem like this one waits at the end of the sitting."""
        return any(problem.exercise.question == other.question for other in self._comebacks)

    def end(self) -> None:
        """Close the sitting. An exam is out of the whole paper, so the rest of it is left blank."""
        if self.rules.exam:
            while self.remaining:
                # A faulty question must not cost the learner their results.
                with suppress(QuestionError):
                    self.next_problem().was_seen = False
            for problem in self.problems:
                self.leave(problem)

    def _has_second_try(self, work: PartWork) -> bool:
        # With two options, a second try could not be wrong.
        forced = isinstance(work.part, Choice) and len(work.part.options) == 2
        return self.rules.coaching and work.missed and len(work.tries) == 1 and not forced

    def _record(self, problem: ProblemWork, work: PartWork, attempt: Try) -> None:
        exercise, marked = problem.exercise, attempt.marked
        entry = self._bank.entries.get(exercise.question)
        diagnosis = work.part.diagnoses[marked.misconception] if marked.misconception else None
        record = Record(
            time=self._clock().replace(microsecond=0),
            problem=f"{self._id}/{problem.number}",
            question=exercise.question,
            topic=entry.topic if entry else _OTHER_TOPIC,
            title=exercise.title,
            level=exercise.level,
            code=exercise.code,
            parts=len(problem.parts),
            part=work.part.name,
            marks=work.part.marks,
            attempt=len(work.tries) + 1,
            hints=work.hints,
            typed=attempt.typed[:MAX_ANSWER_LENGTH],
            verdict=marked.verdict,
            credit=float(marked.credit),
            misconception=marked.misconception,
            misconception_title=to_text(diagnosis.title) if diagnosis else None,
        )
        self._store.append([record])
        self.records.append(record)
        work.tries.append(attempt)
        # An extra problem does not come back, so a sitting always ends.
        if work.missed and self.offers_extras and not (problem.extra or self.comes_back(problem)):
            self._comebacks.append(exercise)
