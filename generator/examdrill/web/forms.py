"""Reads a form's fields, with messages that name them as the page does."""

from collections.abc import Sequence
from typing import TypeVar

from examdrill.errors import UserError

T = TypeVar("T", bound=str)


def amount(typed: str, name: str, most: int) -> float:
    try:
        if 0 < (value := float(typed)) <= most:
            return value
    except ValueError:
        pass
    raise UserError(f"{name} must be a number above 0, and at most {most:,}.")


def whole_number(typed: str, name: str, most: int) -> int:
    value = amount(typed, name, most)
    if not value.is_integer():
        raise UserError(f"{name} must be a whole number.")
    return int(value)


def one_of(typed: str, name: str, allowed: Sequence[T]) -> T:
    if typed not in allowed:
        raise UserError(f"{name} must be one of: {', '.join(allowed)}.")
    return allowed[allowed.index(typed)]
