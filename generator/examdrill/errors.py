"""Errors whose messages are written for the person at the keyboard."""

from collections.abc import Iterable


class UserError(Exception):
    """Something the user can put right. It is shown without a traceback.

    Advice that names a command or an option goes in `to_type`. A browser shows only the `fault`.
    """

    def __init__(self, fault: str, *, to_type: str = "") -> None:
        super().__init__(f"{fault} {to_type}" if to_type else fault)
        self.fault = fault


class GivenError(UserError):
    """A question's field is missing or has an impossible value."""

    def __init__(self, field: str, reason: str, advice: str = "") -> None:
        super().__init__(f"The field '{field}' {reason}.{advice}")


class QuestionError(UserError):
    """A question's own code is at fault."""


class Unreadable(Exception):
    """A typed answer has no reading, or two. The message, plain text, never depends on the key."""


def suggestion(typed: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known names, or nothing if none is near."""
    from difflib import get_close_matches

    names = {name.lower(): name for name in sorted(known)}
    typed = typed.lower()[:100]
    near = get_close_matches(typed, names, n=2) or [n for n in names if typed and typed in n][:3]
    return f" Did you mean {' or '.join(repr(names[name]) for name in near)}?" if near else ""
