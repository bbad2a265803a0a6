"""What a learner may do in a sitting, and when. `disclosure` decides what they see of it."""

import os
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from fractions import Fraction
from threading import RLock
from typing import Self

from examdrill.bank.discovery import Bank
from examdrill.errors import QuestionError, Unreadable
from examdrill.markup.prose import printable
from examdrill.model.marker import Assessment, mark
from examdrill.model.parts import Choice, Written
from examdrill.study.progress.log import Record
from examdrill.study.progress.store import Store
from examdrill.study.quiz.decks import Deck, Wanted
from examdrill.study.quiz.disclosure import may_self_mark, offers, part_view, problem_view
from examdrill.study.quiz.records import record_of, try_in
from examdrill.study.quiz.rules import NotAllowed, Rules, TimeUp
from examdrill.study.quiz.score import results
from examdrill.study.quiz.state import State, decode, encode
from examdrill.study.quiz.views import (
    Feedback,
    Offer,
    PartView,
    ProblemView,
    Reply,
    Results,
    SittingView,
)
from examdrill.study.quiz.work import PartWork, ProblemWork, Try
from examdrill.system.signals import ctrl_c_deferred

Clock = Callable[[], datetime]


def local_time() -> datetime:
    return datetime.now().astimezone()


class Sitting:
    """One quiz, for any front end and any number of threads.

    An action that the rules do not allow raises NotAllowed and changes nothing. Each names the
    problem, part, try or hint that it means, so one that is sent twice is refused the second time.
    An answer is in the store before its verdict is returned.
    """

    def __init__(self, state: State, bank: Bank, store: Store, clock: Clock) -> None:
        self._state = state
        self._rules = state.rules
        self._bank = bank
        self._store = store
        self._clock = clock
        self._lock = RLock()

    @classmethod
    def start(
        cls, deck: Deck, rules: Rules, bank: Bank, store: Store, clock: Clock = local_time
    ) -> Self:
        if rules.exam:
            # A level that followed the answers would be feedback.
            deck.settle_levels(store.cards())
        ends_at = clock() + timedelta(minutes=rules.minutes) if rules.minutes else None
        state = State(id=os.urandom(8).hex(), rules=rules, ends_at=ends_at, deck=deck)
        return cls(state, bank, store, clock)

    @classmethod
    def restore(cls, saved: bytes, bank: Bank, store: Store, clock: Clock = local_time) -> Self:
        """The sitting that `save` gave, with any answers that reached the store after it."""
        sitting = cls(decode(saved), bank, store, clock)
        for posed in sitting._state.problems:
            sitting._catch_up(posed)
        return sitting

    def save(self) -> bytes:
        """JSON that holds the keys, and so is not for the learner's eyes.

        The store has only tries, so save after an action and before showing what it returned.
        """
        with self._lock:
            return encode(self._state)

    def view(self) -> SittingView:
        with self._lock:
            return SittingView(
                rules=self._rules,
                offers=offers(self._state),
                stage=self._state.stage,
                posed=len(self._state.problems),
                remaining=self._state.remaining,
                seconds_left=self._seconds_left(),
            )

    def problem(self, number: int) -> ProblemView:
        with self._lock:
            return problem_view(self._state, self._problem(number))

    def can_read(self, label: str, typed: str) -> bool:
        """Whether the text names a possible answer to the open part, right or wrong."""
        with self._lock:
            part = self._open_part(label)[1].part
        try:
            part.read(typed)
        except Unreadable:
            return False
        return not isinstance(part, Written)

    def next_problem(self, number: int) -> ProblemView:
        """Pose problem `number`. If its question fails, it is dropped, with a QuestionError."""
        with self._lock:
            self._require_working()
            problems = self._state.problems
            if number != len(problems) + 1 or not self._state.remaining:
                raise NotAllowed(f"Problem {number} is not the next to come.")
            if problems and not problems[-1].left and problems[-1].reached(self._rules):
                raise NotAllowed(f"Problem {number - 1} is not finished.")
            return problem_view(self._state, self._pose())

    def answer(self, label: str, typed: str, *, attempt: int) -> Reply:
        """Mark try number `attempt`. A live learner's blank or unreadable line is free."""
        with self._acting():
            posed, work = self._open_part(label)
            if attempt != len(work.tries) + 1:
                raise NotAllowed(f"Part {label} is not at try {attempt}.")
            typed = _storable(typed)
            assessment = mark(posed.problem, work.part, typed, posed.typed)
            if self._rules.live and assessment.verdict in ("blank", "unreadable"):
                not_taken = Feedback(assessment.verdict, assessment.note)
                return Reply(part_view(self._state, posed, work), not_taken)
            self._record(posed, work, Try(typed, assessment))
            return Reply(part_view(self._state, posed, work))

    def draft(self, label: str, text: str) -> None:
        """Keep a written answer so far. It is the answer if the sitting stops at this part."""
        with self._acting():
            work = self._open_part(label)[1]
            if not isinstance(work.part, Written):
                raise NotAllowed(f"Part {label} is not a written part.")
            work.draft = _storable(text)

    def hint(self, label: str, number: int) -> PartView:
        """Give hint `number`. One request past the last is a warning, and the next gives up."""
        with self._acting("hint"):
            posed, work = self._open_part(label)
            if number != work.hints_asked + 1:
                raise NotAllowed(f"Hint {number} is not the next for part {label}.")
            if work.hints_asked > len(work.part.hints):
                self._give_up(posed, work)
            work.hints_asked = number
            return part_view(self._state, posed, work)

    def skip(self, label: str) -> PartView:
        """Give up on a part. It keeps what a first try earned."""
        with self._acting("skip"):
            posed, work = self._open_part(label)
            self._give_up(posed, work)
            return part_view(self._state, posed, work)

    def leave(self, number: int) -> None:
        """Move on. The parts that are left earn nothing, and do not touch the schedule."""
        with self._acting("next"):
            posed = self._problem_in_hand(number)
            if not posed.reached(self._rules):
                raise NotAllowed(f"Problem {number} is finished.")
            posed.left = "forfeited"

    def ask_for_another(self, number: int) -> None:
        """Move on at no cost, to the same question with new numbers."""
        with self._acting("another"):
            posed = self._problem_in_hand(number)
            posed.left = "swapped"
            self._state.asked_for = _like(posed)

    def self_mark(self, label: str, points: Collection[int]) -> PartView:
        """Settle a written answer by the points of its checklist, from 1, that it makes.

        The answer was given in time, so this has no limit. In an exam it follows `hand_in`.
        """
        with self._lock, ctrl_c_deferred():
            posed, work = self._part(label)
            if not (isinstance(work.part, Written) and may_self_mark(self._state, work)):
                raise NotAllowed(f"Part {label} is not waiting to be marked.")
            listed = len(work.part.checklist)
            if not set(points) <= set(range(1, listed + 1)):
                raise NotAllowed(f"The points of part {label} are numbered 1 to {listed}.")
            credit = Fraction(len(set(points)), listed)
            assessment = Assessment(
                "right" if credit == 1 else "partial" if credit else "wrong", credit
            )
            self._record(posed, work, Try(work.tries[-1].typed, assessment))
            return part_view(self._state, posed, work)

    def hand_in(self) -> tuple[PartView, ...]:
        """Stop answering, in time or not. It returns the written parts that wait to be marked."""
        with self._lock:
            self._require_not_handed_in()
            self._take_draft()
            self._state.stage = "handed in"
            return tuple(
                part_view(self._state, posed, work)
                for posed in self._state.problems
                for work in posed.parts
                if may_self_mark(self._state, work)
            )

    def end(self) -> Results:
        """Close the sitting. An exam is out of the whole paper, so the rest of it is left blank."""
        with self._lock:
            if self._state.stage == "ended":
                raise NotAllowed("The sitting has ended.")
            self._take_draft()
            if self._rules.exam:
                while self._state.remaining:
                    # A faulty question must not cost the learner their results.
                    with suppress(QuestionError):
                        unseen = self._pose()
                        unseen.was_seen = bool(unseen.records)
                for posed in self._state.problems:
                    posed.left = "forfeited"
            self._state.stage = "ended"
            return results(self._state)

    def results(self) -> Results:
        """What `end` returned."""
        with self._lock:
            if self._state.stage != "ended":
                raise NotAllowed("There are no results until the sitting has ended.")
            return results(self._state)

    @contextmanager
    def _acting(self, offer: Offer | None = None) -> Iterator[None]:
        """Ctrl-C waits, so that the score never lacks an answer that the store has."""
        with self._lock, ctrl_c_deferred():
            self._require_working()
            if offer and offer not in offers(self._state):
                where = "an exam" if self._rules.exam else "this sitting"
                raise NotAllowed(f"There is no '{offer}' in {where}.")
            yield

    def _require_working(self) -> None:
        self._require_not_handed_in()
        if (left := self._seconds_left()) is not None and left <= 0:
            raise TimeUp

    def _require_not_handed_in(self) -> None:
        if self._state.stage == "ended":
            raise NotAllowed("The sitting has ended.")
        if self._state.stage == "handed in":
            raise NotAllowed("The answers have been handed in.")

    def _seconds_left(self) -> float | None:
        ends_at = self._state.ends_at
        return (ends_at - self._clock()).total_seconds() if ends_at else None

    def _problem(self, number: int) -> ProblemWork:
        problems = self._state.problems
        if not (0 < number <= len(problems) and problems[number - 1].was_seen):
            raise NotAllowed(f"Problem {number} has not been posed.")
        return problems[number - 1]

    def _problem_in_hand(self, number: int) -> ProblemWork:
        posed = self._problem(number)
        if posed.left or posed is not self._state.problems[-1]:
            raise NotAllowed(f"You have moved on from problem {number}.")
        if (reached := posed.reached(self._rules)) and reached.closed:
            raise NotAllowed(f"Part {reached.label} is waiting to be marked.")
        return posed

    def _part(self, label: str) -> tuple[ProblemWork, PartWork]:
        for posed in reversed(self._state.problems):
            for work in posed.parts:
                if work.label == label:
                    return posed, work
        raise NotAllowed(f"No part '{printable(label[:20])}' has been asked.")

    def _open_part(self, label: str) -> tuple[ProblemWork, PartWork]:
        posed, work = self._part(label)
        if work.closed:
            raise NotAllowed(f"Part {label} is closed.")
        if work is not self._problem_in_hand(posed.number).reached(self._rules):
            raise NotAllowed(f"Part {label} has not been reached.")
        return posed, work

    def _pose(self) -> ProblemWork:
        """One that was asked for, else a planned one, else one like a missed one."""
        state = self._state
        extra, state.asked_for = state.asked_for, None
        if not extra and not state.deck.size:
            extra = state.comebacks.pop(0)
        if extra:
            problem = state.deck.draw_extra(self._bank, extra)
        else:
            problem = state.deck.draw(self._bank, self._store.cards)
        number = len(state.problems) + 1
        parts = [
            PartWork(label, part)
            for label, part in problem.labelled(number)
            if self._rules.asks(part)
        ]
        # From an old save, the same number can fall to another problem, which the code tells apart.
        name = f"{state.id}/{number}/{problem.code or ''}"
        posed = ProblemWork(number, name, problem, parts, extra=extra is not None)
        state.problems.append(posed)
        self._catch_up(posed)
        return posed

    def _take_draft(self) -> None:
        with ctrl_c_deferred():
            for posed in self._state.problems[-1:]:
                work = None if posed.left else posed.reached(self._rules)
                if work and work.draft.strip() and not work.closed:
                    self._record(posed, work, Try(work.draft.rstrip(), Assessment("unmarked")))

    def _give_up(self, posed: ProblemWork, work: PartWork) -> None:
        if not work.tries:
            self._record(posed, work, Try("", Assessment("blank")))
        work.closed = True

    def _record(self, posed: ProblemWork, work: PartWork, attempt: Try) -> None:
        record = record_of(posed, work, attempt, self._rules, self._bank, self._clock())
        if not self._store.append_after(len(posed.records), record):
            raise NotAllowed("This sitting has gone on elsewhere. Open it again to catch up.")
        self._count(posed, work, attempt, record)

    def _catch_up(self, posed: ProblemWork) -> None:
        """Count the tries that the store has and the saved sitting had not."""
        works = {work.part.name: work for work in posed.parts}
        for record in self._store.records_of(posed.name)[len(posed.records) :]:
            work = works[record.part]
            for earlier in posed.parts[: posed.parts.index(work)]:
                # Giving up a second try leaves no row.
                earlier.closed = True
            work.hints_asked = max(work.hints_asked, record.hints)
            self._count(posed, work, try_in(record, posed, work), record)

    def _count(self, posed: ProblemWork, work: PartWork, attempt: Try, record: Record) -> None:
        posed.records.append(record)
        work.tries[record.attempt - 1 :] = [attempt]
        work.closed = not self._has_second_try(work)
        # An extra problem does not come back, so a sitting always ends.
        state = self._state
        may_come_back = state.offers_extras and not (posed.extra or state.comes_back(posed))
        # Nor does a written part bring one back, or honest marking would be punished.
        if may_come_back and work.missed and not isinstance(work.part, Written):
            state.bring_back(_like(posed))

    def _has_second_try(self, work: PartWork) -> bool:
        part, first = work.part, work.tries[0].assessment
        # With two options, a second try could not be wrong. Nor could one after a model answer.
        forced = isinstance(part, Written) or (isinstance(part, Choice) and len(part.options) == 2)
        was_skipped = first.verdict == "blank"
        is_first_miss = work.missed and len(work.tries) == 1
        return self._rules.coaching and is_first_miss and not (forced or was_skipped)


def _storable(typed: str) -> str:
    """Half of a surrogate pair could be neither stored nor saved."""
    return typed.encode(errors="replace").decode()


def _like(posed: ProblemWork) -> Wanted:
    return Wanted(posed.problem.question, posed.problem.level)
