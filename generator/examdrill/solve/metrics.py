"""Counts and ranking metrics for many cases, exact although numpy does the sorting."""

from bisect import bisect_left
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from examdrill.model.parts.counts import Confusion
from examdrill.solve.numbers import ScoreColumn

# Precisions are summed in these units, rounded up, so that an exact half still rounds up.
_UNITS = 10**40


class Model:
    """One score column. Its cases fall into groups of equal score, numbered from the highest."""

    def __init__(self, scores: ScoreColumn, is_positive: NDArray[np.bool_]) -> None:
        self.name = scores.name
        self._texts = scores.texts
        self.group, self._example = _groups(scores)
        self.groups = len(self._example)
        self.positives = np.bincount(self.group[is_positive], minlength=self.groups)
        self.negatives = np.bincount(self.group[~is_positive], minlength=self.groups)
        # Entry k counts the cases in the k highest groups.
        self.tp = np.concatenate([[0], np.cumsum(self.positives)])
        self.fp = np.concatenate([[0], np.cumsum(self.negatives)])
        self.all_positives, self.all_negatives = int(self.tp[-1]), int(self.fp[-1])

    def score(self, group: int) -> Decimal:
        return Decimal(self._texts[self._example[group]].strip())

    def groups_flagged(self, cutoff: Decimal) -> int:
        """How many groups score at least the cutoff."""
        return bisect_left(range(self.groups), True, key=lambda group: self.score(group) < cutoff)

    def confusion(self, cutoff: Decimal) -> Confusion:
        flagged = self.groups_flagged(cutoff)
        tp, fp = int(self.tp[flagged]), int(self.fp[flagged])
        return Confusion(tp, fp, self.all_positives - tp, self.all_negatives - fp)

    def tied_at(self, cutoff: Decimal) -> tuple[int, int]:
        """The positives and the negatives whose score equals the cutoff."""
        last = self.groups_flagged(cutoff) - 1
        if last < 0 or self.score(last) != cutoff:
            return 0, 0
        return int(self.positives[last]), int(self.negatives[last])

    @cached_property
    def pairs(self) -> tuple[int, int]:
        """The pairs of a positive and a negative in which the positive is higher, and that tie."""
        return int(self.negatives @ self.tp[:-1]), int(self.negatives @ self.positives)

    @property
    def auc(self) -> Fraction | None:
        won, tied = self.pairs
        pairs = self.all_positives * self.all_negatives
        return Fraction(2 * won + tied, 2 * pairs) if pairs else None

    @cached_property
    def precision_steps(self) -> NDArray[np.int64]:
        """For each group with a positive: its positives, the TP so far, and the cases so far."""
        tp, flagged = self.tp[1:], (self.tp + self.fp)[1:]
        return np.stack([self.positives, tp, flagged])[:, self.positives > 0]

    @cached_property
    def average_precision(self) -> Fraction | None:
        if not self.all_positives:
            return None
        gained, tp, flagged = self.precision_steps
        terms = zip((gained * tp).tolist(), flagged.tolist(), strict=True)
        units = -sum(-top * _UNITS // bottom for top, bottom in terms)
        return Fraction(-(-units // 10**10), _UNITS // 10**10 * self.all_positives)


def _groups(scores: ScoreColumn) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Each case's group, and one case from each group."""
    order = np.argsort(-scores.floats)
    floats = scores.floats[order]
    starts = np.concatenate([[True], floats[1:] != floats[:-1]])
    # Scores that tie as floats but are spelled differently are ordered as the decimals they are.
    texts = np.array(scores.texts, dtype=object)
    tied = np.flatnonzero(~starts)
    respelled = tied[texts[order[tied]] != texts[order[tied - 1]]]
    edges = np.append(np.flatnonzero(starts), len(order))
    for run in np.unique(np.searchsorted(edges, respelled, side="right")).tolist():
        start, end = edges[run - 1], edges[run]
        exact = sorted(
            ((Decimal(texts[c].strip()), c) for c in order[start:end].tolist()), reverse=True
        )
        order[start:end] = [case for _, case in exact]
        starts[start + 1 : end] = [a[0] != b[0] for a, b in pairwise(exact)]
    group = np.empty(len(order), np.int64)
    group[order] = np.cumsum(starts) - 1
    return group, order[starts]
