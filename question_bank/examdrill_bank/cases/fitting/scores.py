"""How well predictions do."""

import numpy as np

from examdrill_bank.cases.fitting import Array


def auc(is_event: Array, scores: Array) -> float:
    """A tie counts as half."""
    others, own = np.sort(scores[~is_event]), scores[is_event]
    beaten = np.searchsorted(others, own, "left") + np.searchsorted(others, own, "right")
    return float(beaten.sum() / (2 * len(own) * len(others)))


def rmse(y: Array, predicted: Array) -> float:
    return float(np.sqrt(((y - predicted) ** 2).mean()))
