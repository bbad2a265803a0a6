"""Labels, counts and rankings from scores."""

from collections.abc import Collection, Mapping
from decimal import Decimal
from itertools import groupby
from typing import Literal

from examdrill.author import Confusion, Exact

Scores = dict[str, Decimal]
Outcomes = dict[str, Literal[0, 1]]
Rule = Literal[">=", ">"]
Ranking = list[list[str]]


def flagged(scores: Mapping[str, Exact], cutoff: Exact, rule: Rule = ">=") -> list[str]:
    if rule == ">=":
        return [name for name, score in scores.items() if score >= cutoff]
    return [name for name, score in scores.items() if score > cutoff]


def other_rule(rule: Rule) -> Rule:
    return ">" if rule == ">=" else ">="


def cell(outcome: int, is_flagged: bool) -> str:
    """TP, FP, FN or TN."""
    return (("TN", "FP"), ("FN", "TP"))[outcome][is_flagged]


def confusion(outcomes: Mapping[str, int], flags: Collection[str]) -> Confusion:
    tp = sum([outcomes[name] for name in flags])
    fn = sum(outcomes.values()) - tp
    return Confusion(tp, len(flags) - tp, fn, len(outcomes) - len(flags) - fn)


def ranking(scores: Mapping[str, Decimal]) -> Ranking:
    """Groups of tied names, highest score first."""
    ordered = sorted(scores, key=scores.__getitem__, reverse=True)
    return [sorted(group) for _, group in groupby(ordered, key=scores.__getitem__)]


def top(scores: Mapping[str, Decimal], k: int) -> list[str] | None:
    """The k highest cases, or None if that would split a tie."""
    ordered = sorted(scores, key=scores.__getitem__, reverse=True)
    if 0 < k < len(ordered) and scores[ordered[k - 1]] == scores[ordered[k]]:
        return None
    return ordered[:k]
