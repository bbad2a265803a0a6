"""The terms on which a sitting is held, and the error for an action that is against them."""

from msgspec import Struct

from examdrill.errors import UserError
from examdrill.model.parts import AnyPart, Written


class Rules(Struct, frozen=True):
    """Without a `live` learner nothing is asked twice, and written parts are passed over.

    A `written` sitting asks only those, live or not, and gives the keys of the parts before them.
    One `by_hand` marks a paper that is already done, so it has no second tries.
    """

    live: bool = True
    exam: bool = False
    minutes: float | None = None
    written: bool = False
    by_hand: bool = False

    def asks(self, part: AnyPart) -> bool:
        return (self.live or self.written) if isinstance(part, Written) else not self.written

    @property
    def coaching(self) -> bool:
        """Whether there are hints, solutions and extra problems."""
        return self.live and not self.exam

    @property
    def timed(self) -> bool:
        """Whether the clock matters, with or without a limit."""
        return self.exam or bool(self.minutes)

    @property
    def second_tries(self) -> bool:
        return self.coaching and not self.by_hand

    @property
    def revisable(self) -> bool:
        """Whether every part is open, in any order, until the paper is handed in."""
        return self.live and self.exam


class NotAllowed(UserError):
    """The rules refuse an action, which has changed nothing. The message gives nothing away."""


class TimeUp(NotAllowed):
    def __init__(self) -> None:
        super().__init__("Time is up.")
