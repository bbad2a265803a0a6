"""The fields that hold scored cases, and their checks."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from examdrill.author import Question
from examdrill.author import given, require, require_names
from examdrill_bank.common.statistics.labels import Outcomes, Scores

# Draws use the same few runs of names again and again.
_require_names = lru_cache(maxsize=64)(require_names)


class LabelledCases(Question):
    """Cases that a cutoff is to label."""

    outcomes: Outcomes = given("Each case's outcome: 1 (positive) or 0.")
    scores: Scores = given("Each case's score.")


class RankedCases(Question):
    """Cases whose ranking is to be measured."""

    scores: Scores = given("Each case's score.")
    outcomes: Outcomes = given("Each case's outcome: 1 (positive) or 0.")

    def validate(self) -> None:
        require_both_classes(self.scores, self.outcomes)


def scale_field() -> Any:
    return given("What kind of score it is.", default="score", cosmetic=True)


def require_cases(**tables: Mapping[str, object] | None) -> None:
    """Refuse tables that do not all hold the first one's cases."""
    (lead, names), *others = [(f, table) for f, table in tables.items() if table is not None]
    _require_names(lead, tuple(names))
    for field, other in others:
        if other.keys() != names.keys():
            for name in (*names, *other):
                require(name in other, field, f"has no value for '{name}', which '{lead}' has")
                require(name in names, field, f"has '{name}', which '{lead}' lacks")


def require_both_classes(scores: Mapping[str, object], outcomes: Mapping[str, int]) -> None:
    require_cases(scores=scores, outcomes=outcomes)
    require(len(set(outcomes.values())) == 2, "outcomes", "needs a positive and a negative")
