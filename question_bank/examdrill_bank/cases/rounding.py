"""Floats become printed figures here, unless another machine might round them otherwise."""

from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import TypeVar

from examdrill_bank.cases.fitting import insist
from examdrill_bank.common.printouts.tables import significant

Shown = TypeVar("Shown")

# Far more than two machines' fits differ by, and far less than any printed digit.
_NUDGE = 1e-9


def firm(show: Callable[[float], Shown]) -> Shown:
    """`show` multiplies its floats by its argument, and must give the same either side of 1."""
    shown = show(1 - _NUDGE)
    insist(shown == show(1 + _NUDGE), "a figure is near a rounding boundary")
    return shown


def figure(value: float, places: int) -> Decimal:
    return Decimal(firm(lambda by: round(float(value) * by * 10**places))).scaleb(-places)


def to_digits(value: float, digits: int) -> Decimal:
    """R's `signif`."""
    return Decimal(firm(lambda by: f"{value * by:.{digits - 1}e}")) + 0


def formatted(values: Iterable[Decimal], digits: int) -> list[Decimal]:
    """What R's `format` shows of rounded values, unless it would turn to powers of ten."""
    texts = significant(list(map(float, values)), digits)
    insist("e" not in texts[0], "R would print powers of ten")
    return list(map(Decimal, texts))
