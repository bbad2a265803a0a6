"""Checks on given and drawn values that more than one question makes."""

from collections.abc import Collection
from fractions import Fraction

from examdrill.author import fmt, require


def require_one_source(scores: object, outcomes: object, field: str, summary: object) -> None:
    """Refuse all but single cases alone, or the `field` that summarises them alone."""
    if summary is None:
        require(scores, "scores", f"is missing: give 'scores' and 'outcomes', or '{field}'")
        require(outcomes, "outcomes", "is missing, and must come with 'scores'")
    else:
        require(summary, field, "is empty")
        require(not scores and not outcomes, field, "cannot come with 'scores' or 'outcomes'")


def require_askable(asks: Collection[str] | None, possible: Collection[str]) -> None:
    require(asks is None or asks, "asks", "is empty")
    for name in asks or ():
        reason = f"has '{name}', but these values allow only {fmt.listing(possible)}"
        require(name in possible, "asks", reason)


def rounds_safely(value: Fraction, places: int) -> bool:
    """Whether working that keeps one more place is sure to round to the same answer."""
    return bool(abs(value * 10**places % 1 - Fraction(1, 2)) > Fraction(1, 10))
