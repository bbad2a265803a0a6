"""The measures of a rule or a ranking, by scipy and plain numpy."""

import numpy as np
from scipy.stats import mannwhitneyu

from tests.question_bank.cutoffs.reference import scaled


def arrays(outcomes, scores):
    actual = np.array([outcomes[name] for name in scores], dtype=bool)
    return actual, np.array([scaled(score) for score in scores.values()])


def measure(name, actual, scores, cutoff):
    flags = scores >= cutoff
    if name == "auc":
        pairs = actual.sum() * (~actual).sum()
        return mannwhitneyu(scores[actual], scores[~actual], method="asymptotic").statistic / pairs
    return {
        "flagged": flags.sum,
        "fp": flags[~actual].sum,
        "fn": (~flags)[actual].sum,
        "sensitivity": flags[actual].mean,
        "specificity": (~flags)[~actual].mean,
        "precision": actual[flags].mean,
        "accuracy": (flags == actual).mean,
    }[name]()
