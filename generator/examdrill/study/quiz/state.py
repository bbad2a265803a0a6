"""All that a sitting knows, as data, and that data as JSON."""

from datetime import datetime
from fractions import Fraction
from hashlib import sha256

import msgspec
from msgspec import Raw, Struct

from examdrill.errors import UserError
from examdrill.study.quiz.decks import Deck, Wanted
from examdrill.study.quiz.rules import Rules
from examdrill.study.quiz.views import Stage
from examdrill.study.quiz.work import ProblemWork

FORMAT = 1

_PLANNED_A_COMEBACK = 10


class State(Struct, kw_only=True):
    """`asked_for` is the extra problem that comes next, and `comebacks` wait at the end.

    `comebacks_granted` counts those too that have come.
    """

    id: str
    rules: Rules
    ends_at: datetime | None
    deck: Deck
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


class _Saved(Struct):
    """With the digest, damage that leaves valid JSON cannot change a key or a mark."""

    format: int
    sha256: str = ""
    sitting: Raw = Raw()


def encode(state: State) -> bytes:
    body = msgspec.json.encode(state, enc_hook=_fraction_text)
    return msgspec.json.encode(_Saved(FORMAT, sha256(body).hexdigest(), Raw(body)))


def decode(data: bytes) -> State:
    try:
        saved = msgspec.json.decode(data, type=_Saved)
        if saved.format > FORMAT:
            raise UserError(
                f"The saved sitting has format {saved.format}, from a newer examdrill; this one "
                f"reads format {FORMAT}. Upgrade examdrill to go on with it."
            )
        if saved.format != FORMAT or sha256(saved.sitting).hexdigest() != saved.sha256:
            raise ValueError("it is not as it was saved")
        return msgspec.json.decode(saved.sitting, type=State, dec_hook=lambda _, t: Fraction(t))
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise UserError(
            "The saved sitting is damaged, and cannot be taken up again. The answers that were "
            "added to your progress are still there."
        ) from error


def _fraction_text(value: object) -> str:
    if not isinstance(value, Fraction):
        raise NotImplementedError
    return str(value)
