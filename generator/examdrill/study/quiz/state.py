"""All that a sitting knows, as data."""

from collections.abc import Callable, Mapping
from datetime import datetime

from msgspec import Struct, field

from examdrill.bank.discovery import Bank
from examdrill.errors import QuestionError
from examdrill.study.progress.schedule import Card
from examdrill.study.progress.shelf import Stage
from examdrill.study.quiz.decks import Deck, Wanted
from examdrill.study.quiz.rules import Rules
from examdrill.study.quiz.stopwatch import Stopwatch
from examdrill.study.quiz.work import PartWork, ProblemWork

_PLANNED_A_COMEBACK = 10


class State(Struct, kw_only=True):
    """`asked_for` is the extra problem that comes next, and `comebacks` wait at the end.

    `comebacks_granted` counts those too that have come. `position` is the number of the problem in
    view, `areas` has titles by id, and `left_out` says why each problem that failed did.
    """

    id: str
    rules: Rules
    started: datetime
    deck: Deck
    areas: dict[str, str]
    watch: Stopwatch = field(default_factory=Stopwatch)
    position: int = 1
    left_out: tuple[str, ...] = ()
    stage: Stage = "working"
    problems: list[ProblemWork] = []
    asked_for: Wanted | None = None
    comebacks: list[Wanted] = []
    comebacks_granted: int = 0

    @property
    def remaining(self) -> int:
        return self.deck.size + len(self.comebacks) + (self.asked_for is not None)

    @property
    def offers_extras(self) -> bool:
        return self.rules.coaching and self.deck.seed is not None

    @property
    def title(self) -> str:
        if self.deck.paper:
            return f"{self.deck.paper.mock.title} mock"
        return "Exam" if self.rules.exam else "Marking" if self.rules.by_hand else "Practice"

    def seconds_left(self, now: datetime) -> float | None:
        minutes = self.rules.minutes
        return max(0, 60 * minutes - self.watch.reading(now)) if minutes else None

    def pose(self, bank: Bank, cards: Callable[[], Mapping[str, Card]]) -> ProblemWork:
        """One that was asked for, else a planned one, else one like a missed one."""
        extra, self.asked_for = self.asked_for, None
        if not extra and not self.deck.size:
            extra = self.comebacks.pop(0)
        problem = self.deck.draw_extra(bank, extra) if extra else self.deck.draw(bank, cards)
        number = len(self.problems) + 1
        asked = [(label, part) for label, part in problem.labelled(number) if self.rules.asks(part)]
        parts = [PartWork(label, part) for label, part in asked]
        self.problems.append(ProblemWork(number, problem, parts, extra=extra is not None))
        return self.problems[-1]

    def pose_all(self, bank: Bank) -> None:
        """For a deck whose levels are settled. A question that fails is left out, unless all do."""
        while self.remaining:
            try:
                self.pose(bank, dict)
            except QuestionError as error:
                if not (self.problems or self.remaining):
                    raise
                self.left_out += (str(error),)

    def bring_back(self, wanted: Wanted) -> None:
        """Ask a question again at the end, if the sitting would keep to about its length."""
        planned = self.deck.size + sum(not posed.extra for posed in self.problems)
        if self.comebacks_granted >= max(1, planned // _PLANNED_A_COMEBACK):
            return
        if self.deck.fitted:
            if not self.deck.undrawn:
                return
            self.deck.undrawn.pop()
        self.comebacks.append(wanted)
        self.comebacks_granted += 1

    def comes_back(self, posed: ProblemWork) -> bool:
        """Whether a problem like this one waits at the end of the sitting."""
        return any(posed.problem.question == other.question for other in self.comebacks)
