"""What a learner may do in a sitting, and when. `disclosure` decides what they see of it."""

import os
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from fractions import Fraction
from typing import Self

from msgspec.structs import replace

from examdrill.bank.discovery import Bank
from examdrill.errors import QuestionError, Unreadable
from examdrill.markup.prose import printable
from examdrill.model.marker import Assessment, mark
from examdrill.model.parts import Written
from examdrill.study.progress.store import Store
from examdrill.study.quiz import disclosure
from examdrill.study.quiz.decks import Deck
from examdrill.study.quiz.disclosure import may_self_mark, offers, part_view, problem_view
from examdrill.study.quiz.echo import echo
from examdrill.study.quiz.keeper import Damaged, Keeper
from examdrill.study.quiz.records import record_of
from examdrill.study.quiz.rules import NotAllowed, Rules, TimeUp
from examdrill.study.quiz.score import mock_score, results
from examdrill.study.quiz.state import State
from examdrill.study.quiz.views import (
    Feedback,
    Offer,
    PaperView,
    PartView,
    Place,
    ProblemView,
    Reply,
    Results,
    SittingView,
)
from examdrill.study.quiz.work import PartWork, ProblemWork, Try
from examdrill.system.signals import ctrl_c_deferred

Clock = Callable[[], datetime]

ON_PAPER = "(on paper)"


def local_time() -> datetime:
    return datetime.now().astimezone()


class Sitting:
    """One quiz, for any front end and any number of threads and processes.

    Each action is one transaction of the store, which holds the sitting and the log together. One
    that the rules do not allow raises NotAllowed and changes nothing. Each names the problem, part,
    try or hint that it means, so one that is sent twice is refused or has no further effect.

    While the learner is there, a front end must call `tick` every TICK_SECONDS.
    """

    def __init__(self, sitting_id: str, bank: Bank, store: Store, clock: Clock) -> None:
        self.id = sitting_id
        self._bank = bank
        self._store = store
        self._clock = clock
        self._keeper = Keeper(store, sitting_id)

    @classmethod
    def start(
        cls, deck: Deck, rules: Rules, bank: Bank, store: Store, clock: Clock = local_time
    ) -> Self:
        """A mock has its exam's time, unless the rules give another."""
        if rules.exam and deck.paper and not (rules.minutes or rules.written):
            rules = replace(rules, minutes=deck.paper.mock.minutes)
        if rules.exam:
            # A level that followed the answers would be feedback.
            deck.settle_levels(store.cards())
        state = State(
            id=os.urandom(8).hex(), rules=rules, started=clock(), deck=deck, areas=deck.areas(bank)
        )
        if rules.revisable:
            state.pose_all(bank)
        state.watch.heard = clock()
        sitting = cls(state.id, bank, store, clock)
        sitting._keeper.create(state)
        return sitting

    @classmethod
    def open(cls, sitting_id: str, bank: Bank, store: Store, clock: Clock = local_time) -> Self:
        """A sitting on the store's shelf, at any stage. One that is damaged is set aside."""
        sitting = cls(sitting_id, bank, store, clock)
        try:
            sitting.view()
        except Damaged:
            store.shelf.set_aside(sitting_id)
            raise
        return sitting

    def view(self) -> SittingView:
        with self._keeper.reading() as state:
            return disclosure.sitting_view(state, self._clock())

    def paper(self) -> PaperView | None:
        """What comes with a mock's problems."""
        with self._keeper.reading() as state:
            return disclosure.paper_view(state)

    def map(self) -> tuple[Place, ...]:
        """Each problem that has been posed."""
        with self._keeper.reading() as state:
            return tuple(disclosure.place(posed) for posed in state.problems if posed.was_seen)

    def problem(self, number: int) -> ProblemView:
        with self._keeper.reading() as state:
            return problem_view(state, self._problem(state, number))

    def to_mark(self) -> tuple[PartView, ...]:
        """The written parts that wait for `self_mark`."""
        with self._keeper.reading() as state:
            return disclosure.to_mark(state)

    def results(self) -> Results:
        with self._keeper.reading() as state:
            if state.stage != "ended":
                raise NotAllowed("There are no results until the sitting has ended.")
            return results(state)

    def can_read(self, label: str, typed: str) -> bool:
        """Whether the text names a possible answer to the open part, right or wrong."""
        with self._keeper.reading() as state:
            part = self._open_part(state, label)[1].part
        try:
            part.read(typed)
        except Unreadable:
            return False
        return not isinstance(part, Written)

    def echo(self, label: str, typed: str) -> str:
        """What a calculation for the open part comes to, if anything. The key has no say in it."""
        with self._keeper.reading() as state:
            part = self._open_part(state, label)[1].part
        return echo(part, typed)

    def tick(self) -> None:
        """Save the clock, and start it if it is paused."""
        view = self.view()
        if view.stage == "working" and view.rules.timed:
            with self._changing():
                pass

    def pause(self) -> None:
        """Stop the clock until the next tick or action, from any front end."""
        with self._changing() as state:
            state.watch.heard = None

    def resume(self) -> None:
        """Start the clock where it was last saved, even if it was never paused."""
        now = self._clock()
        with self._keeper.changing(now) as state:
            if state.stage == "working":
                state.watch.forget_silence(now)
                state.watch.advance(now, state.position)

    def next_problem(self, number: int) -> ProblemView:
        """Pose problem `number`. If its question fails, it is dropped, with a QuestionError."""
        with self._acting() as state:
            problems = state.problems
            if number != len(problems) + 1 or not state.remaining:
                raise NotAllowed(f"Problem {number} is not the next to come.")
            if problems and not problems[-1].left and problems[-1].reached(state.rules):
                raise NotAllowed(f"Problem {number - 1} is not finished.")
            try:
                state.pose(self._bank, self._store.cards)
            except QuestionError as error:
                failure = error
            else:
                state.position = number
                return problem_view(state, self._problem(state, number))
        raise failure

    def go_to(self, number: int) -> ProblemView:
        """Turn to any problem of an exam. The time from now on is that problem's."""
        with self._acting("go") as state:
            posed = self._problem(state, number)
            state.position = number
            return problem_view(state, posed)

    def flag(self, number: int, *, flagged: bool) -> None:
        with self._acting("flag") as state:
            self._problem(state, number).flagged = flagged

    def answer(self, label: str, typed: str, *, attempt: int) -> Reply:
        """Take try number `attempt`. A live learner's blank or unreadable line is free.

        In a revisable exam it takes the place of the last, and is marked at hand-in. On a paper
        that was done by hand, a written part needs no text.
        """
        with self._acting() as state:
            posed, work = self._open_part(state, label, attempt)
            typed = _storable(typed)
            if state.rules.by_hand and isinstance(work.part, Written) and not typed.strip():
                typed = ON_PAPER
            assessment = mark(posed.problem, work.part, typed, posed.typed)
            if state.rules.live and assessment.verdict in ("blank", "unreadable"):
                not_taken = Feedback(assessment.verdict, assessment.note)
                return Reply(part_view(state, posed, work), not_taken)
            if state.rules.revisable:
                work.revise(typed)
            else:
                self._record(state, posed, work, Try(typed, assessment))
            return Reply(part_view(state, posed, work))

    def clear(self, label: str, *, attempt: int) -> PartView:
        """Take back an exam's answer."""
        with self._acting("clear") as state:
            posed, work = self._open_part(state, label, attempt)
            work.revise("")
            return part_view(state, posed, work)

    def draft(self, label: str, text: str) -> None:
        """Keep an answer that is not sent yet. Writing counts as sent if the sitting ends there."""
        with self._acting() as state:
            self._open_part(state, label)[1].draft = _storable(text)

    def hint(self, label: str, number: int) -> PartView:
        """Give hint `number`. One request past the last is a warning, and the next gives up."""
        with self._acting("hint") as state:
            posed, work = self._open_part(state, label)
            if number != work.hints_asked + 1:
                raise NotAllowed(f"Hint {number} is not the next for part {label}.")
            if work.hints_asked > len(work.part.hints):
                self._give_up(state, posed, work)
            work.hints_asked = number
            return part_view(state, posed, work)

    def skip(self, label: str) -> PartView:
        """Give up on a part. It keeps what a first try earned, or an exam's answer so far."""
        with self._acting("skip") as state:
            posed, work = self._open_part(state, label)
            if state.rules.revisable:
                work.skipped = True
            else:
                self._give_up(state, posed, work)
            return part_view(state, posed, work)

    def leave(self, number: int) -> None:
        """Move on. The parts that are left earn nothing, and do not touch the schedule."""
        with self._acting("next") as state:
            posed = self._problem_in_hand(state, number)
            if not posed.reached(state.rules):
                raise NotAllowed(f"Problem {number} is finished.")
            posed.left = "forfeited"

    def ask_for_another(self, number: int) -> None:
        """Move on at no cost, to the same question with new numbers."""
        with self._acting("another") as state:
            posed = self._problem_in_hand(state, number)
            posed.left = "swapped"
            state.asked_for = posed.another

    def self_mark(self, label: str, points: Collection[int]) -> PartView:
        """Settle a written answer by the points of its checklist, from 1, that it makes.

        The answer was given in time, so this has no limit. In an exam it follows `hand_in`.
        """
        with self._changing() as state:
            posed, work = self._part(state, label)
            if not (isinstance(work.part, Written) and may_self_mark(state, work)):
                raise NotAllowed(f"Part {label} is not waiting to be marked.")
            listed = len(work.part.checklist)
            if not set(points) <= set(range(1, listed + 1)):
                raise NotAllowed(f"The points of part {label} are numbered 1 to {listed}.")
            credit = Fraction(len(set(points)), listed)
            assessment = Assessment(
                "right" if credit == 1 else "partial" if credit else "wrong", credit
            )
            self._record(state, posed, work, Try(work.tries[-1].typed, assessment))
            if state.stage == "handed in":
                self._keep_score(state)
            return part_view(state, posed, work)

    def hand_in(self) -> tuple[PartView, ...]:
        """Stop answering, in time or not. It returns the written parts that wait to be marked."""
        with self._changing() as state:
            _require_not_handed_in(state)
            self._collect(state)
            return disclosure.to_mark(state)

    def end(self) -> Results:
        """Close the sitting, and hand it in if it was not. Writing that is unmarked stays so."""
        with self._changing() as state:
            if state.stage == "ended":
                raise NotAllowed("The sitting has ended.")
            if state.stage == "working":
                self._collect(state)
            state.stage = "ended"
            return results(state)

    def discard(self) -> None:
        """Throw away an exam that is not handed in. Nothing of it reaches the history."""
        with self._store.together(writing=True), self._keeper.reading() as state:
            _require_not_handed_in(state)
            _require_offer(state, "discard")
            self._store.shelf.remove(self.id)

    @contextmanager
    def _changing(self) -> Iterator[State]:
        """Ctrl-C waits, so that it cannot cost an answer that has been given."""
        with ctrl_c_deferred(), self._keeper.changing(self._clock()) as state:
            if state.stage == "working":
                state.watch.advance(self._clock(), state.position)
            yield state

    @contextmanager
    def _acting(self, offer: Offer | None = None) -> Iterator[State]:
        with self._changing() as state:
            _require_not_handed_in(state)
            if state.seconds_left(self._clock()) == 0:
                raise TimeUp
            if offer:
                _require_offer(state, offer)
            yield state

    def _problem(self, state: State, number: int) -> ProblemWork:
        """Every action finds its problem here, which is how the keeper knows what to write."""
        if not (0 < number <= len(state.problems) and state.problems[number - 1].was_seen):
            raise NotAllowed(f"Problem {number} has not been posed.")
        self._keeper.touched.add(number)
        return state.problems[number - 1]

    def _problem_in_hand(self, state: State, number: int) -> ProblemWork:
        posed = self._problem(state, number)
        if posed.left or posed is not state.problems[-1]:
            raise NotAllowed(f"You have moved on from problem {number}.")
        if (reached := posed.reached(state.rules)) and reached.closed:
            raise NotAllowed(f"Part {reached.label} is waiting to be marked.")
        return posed

    def _part(self, state: State, label: str) -> tuple[ProblemWork, PartWork]:
        for posed in reversed(state.problems):
            for work in posed.parts:
                if work.label == label:
                    return self._problem(state, posed.number), work
        raise NotAllowed(f"No part '{printable(label[:20])}' has been asked.")

    def _open_part(
        self, state: State, label: str, attempt: int | None = None
    ) -> tuple[ProblemWork, PartWork]:
        posed, work = self._part(state, label)
        if work.closed:
            raise NotAllowed(f"Part {label} is closed.")
        rules = state.rules
        if not (
            rules.revisable or work is self._problem_in_hand(state, posed.number).reached(rules)
        ):
            raise NotAllowed(f"Part {label} has not been reached.")
        if attempt not in (None, work.next_attempt):
            raise NotAllowed(f"Part {label} is not at try {attempt}.")
        return posed, work

    def _collect(self, state: State) -> None:
        """Mark what has been held back. An exam is out of the whole paper, however far it got."""
        if state.rules.revisable:
            # In order, so that a carried mark follows from the final answers before it.
            for posed in state.problems:
                for work in posed.parts:
                    if work.final or work.skipped:
                        assessment = mark(posed.problem, work.part, work.final, posed.typed)
                        self._record(state, posed, work, Try(work.final, assessment))
        elif state.problems and not (posed := state.problems[-1]).left:
            reached = posed.reached(state.rules)
            if reached and reached.final and not reached.closed:
                self._record(state, posed, reached, Try(reached.final, Assessment("unmarked")))
        if state.rules.exam:
            while state.remaining:
                # A faulty question must not cost the learner their results.
                with suppress(QuestionError):
                    state.pose(self._bank, self._store.cards).was_seen = False
            for posed in state.problems:
                posed.left = "forfeited"
        self._keeper.touched |= {posed.number for posed in state.problems}
        state.stage, state.watch.heard = "handed in", None
        if state.rules.minutes:
            state.watch.used = min(state.watch.used, 60 * state.rules.minutes)
        self._keep_score(state)

    def _keep_score(self, state: State) -> None:
        if score := mock_score(state):
            self._store.keep_mock(score)

    def _give_up(self, state: State, posed: ProblemWork, work: PartWork) -> None:
        if not work.tries:
            self._record(state, posed, work, Try("", Assessment("blank")))
        work.closed = True

    def _record(self, state: State, posed: ProblemWork, work: PartWork, attempt: Try) -> None:
        record = record_of(state, posed, work, attempt, self._bank, self._clock())
        self._store.append([record])
        work.tries[record.attempt - 1 :] = [attempt]
        work.draft = ""
        work.closed = not (state.rules.second_tries and work.deserves_second_try)
        # An extra problem does not come back, so a sitting always ends.
        may_come_back = state.offers_extras and not (posed.extra or state.comes_back(posed))
        # Nor does a written part bring one back, or honest marking would be punished.
        if may_come_back and work.missed and not isinstance(work.part, Written):
            state.bring_back(posed.another)


def _require_not_handed_in(state: State) -> None:
    if state.stage == "ended":
        raise NotAllowed("The sitting has ended.")
    if state.stage == "handed in":
        raise NotAllowed("The answers have been handed in.")


def _require_offer(state: State, offer: Offer) -> None:
    if offer not in offers(state):
        where = "an exam" if state.rules.exam else "this sitting"
        raise NotAllowed(f"There is no '{offer}' in {where}.")


def _storable(typed: str) -> str:
    """Half of a surrogate pair could not be stored."""
    return typed.encode(errors="replace").decode()
