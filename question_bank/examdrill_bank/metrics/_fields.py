"""Checks on given values that more than one question makes."""

from collections.abc import Collection

from examdrill.author import listing, require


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
        reason = f"has '{name}', but these values allow only {listing(possible)}"
        require(name in possible, "asks", reason)


def require_totals(cases: int, positives: int, flagged: int, caught: int) -> None:
    """Refuse totals that leave a cell of the matrix negative."""
    require(cases > 1, "cases", "must be at least 2")
    require(0 < positives < cases, "positives", "must be at least 1, and fewer than 'cases'")
    require(flagged >= 0, "flagged", "cannot be negative")
    require(0 <= caught <= positives, "caught", "must be from 0 to the number of 'positives'")
    require(caught <= flagged, "caught", "cannot be more than 'flagged'")
    require(
        flagged - caught <= cases - positives,
        "flagged",
        "leaves more false positives than there are negatives",
    )
