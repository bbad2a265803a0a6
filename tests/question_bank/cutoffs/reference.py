"""Labels, counts and rankings by scikit-learn and scipy, on scores scaled to whole numbers."""

from fractions import Fraction

import numpy as np
from scipy.stats import rankdata
from sklearn.metrics import confusion_matrix


def scaled(value):
    whole = Fraction(value) * 10**8
    assert whole.denominator == 1
    return int(whole)


def labels(scores, cutoff, rule=">="):
    values = np.array([scaled(score) for score in scores.values()])
    return values >= scaled(cutoff) if rule == ">=" else values > scaled(cutoff)


def flagged(scores, cutoff, rule=">="):
    return tuple(np.array(list(scores))[labels(scores, cutoff, rule)].tolist())


def counts(outcomes, scores, cutoff, rule=">=", positive=1):
    """TP FP FN TN, as typed."""
    actual = [outcomes[name] for name in scores]
    predicted = labels(scores, cutoff, rule).astype(int)
    tn, fp, fn, tp = confusion_matrix(actual, predicted, labels=[1 - positive, positive]).ravel()
    return f"{tp} {fp} {fn} {tn}"


def ranking(scores):
    places = dict(
        zip(scores, rankdata([-scaled(s) for s in scores.values()], "dense"), strict=True)
    )
    return tuple(
        tuple(sorted(name for name in scores if places[name] == place))
        for place in sorted(set(places.values()))
    )


def cases(text):
    """The scores and outcomes of a row such as "A 0.82+, B 0.70-"."""
    rows = dict(item.split() for item in text.split(", "))
    return {
        "scores": {name: row.rstrip("+-") for name, row in rows.items()},
        "outcomes": {name: int(row.endswith("+")) for name, row in rows.items()},
    }
