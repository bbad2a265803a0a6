import re
from fractions import Fraction

import numpy as np
import pytest
from sklearn import metrics

from examdrill.errors import UserError
from examdrill.model.blocks import Table
from examdrill.model.marker import mark
from tests.support import drawn, keyed, keys, parts, posed, value

ACTUAL, PREDICTED = [1, 0, 1, 0], [1, 1, 0, 0]


def by_scikit_learn(counts):
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(
        ACTUAL, PREDICTED, sample_weight=counts, average=None
    )
    return {
        "accuracy": metrics.accuracy_score(ACTUAL, PREDICTED, sample_weight=counts),
        "sensitivity": recall[1],
        "specificity": recall[0],
        "precision": precision[1],
        "f1": f1[1],
    }


def read_matrix(problem):
    """TP, FP, FN and TN, from the printed headings alone."""
    [positive] = re.findall(r'outcome "(\w+)"', problem.stem[0])
    [table] = [block for block in problem.stem if isinstance(block, Table)]
    cells = {}
    for heading, *row in table.rows:
        for column, cell in zip(table.header[1:], row, strict=True):
            sides = dict(text.split(": ") for text in (heading, column))
            cells[sides["Actual"] == positive, sides["Predicted"] == positive] = cell
    return [int(cells[cell].replace(",", "")) for cell in zip(ACTUAL, PREDICTED, strict=True)]


def rebuild(problem):
    """The one matrix that has the printed rates, found by trying every count."""
    cases, positives, sensitivity, rate = (
        int(number.replace(",", "")) for number in re.findall(r"\d[\d,]*", problem.stem[1])
    )
    [tp] = [tp for tp in range(positives + 1) if 100 * tp == sensitivity * positives]
    fp = np.arange(cases - positives + 1)
    tn = cases - positives - fp
    top, bottom = {
        "specificity": (tn, tn + fp),
        "precision": (tp, tp + fp),
        "accuracy": (tp + tn, cases),
    }[problem.given["rebuild_from"]]
    [found] = fp[100 * top == rate * bottom].tolist()
    return [tp, found, positives - tp, cases - positives - found]


def test_keys_match_scikit_learn():
    for problem in drawn("confusion-metrics"):
        g = problem.given
        counts = rebuild(problem) if g.get("rebuild_from") else read_matrix(problem)
        assert counts == [g["tp"], g["fp"], g["fn"], g["tn"]]
        expected = by_scikit_learn(counts)
        for part in keyed(problem):
            if part.name == "counts":
                assert part.key.split() == list(map(str, counts))
            else:
                assert value(part) == pytest.approx(expected[part.name])


def test_every_layout_is_drawn():
    shown = [e.given for e in drawn("confusion-metrics") if not e.given.get("rebuild_from")]
    assert len({(g["rows"], g["negative_first"]) for g in shown}) == 4


def test_the_default_data_of_islr():
    assert keys(posed("confusion-metrics", tp=81, fp=23, fn=252, tn=9644)) == {
        "counts": "81 23 252 9644",
        "accuracy": "0.9725",
        "sensitivity": "0.2432",
        "specificity": "0.9976",
        "precision": "0.7788",
        "f1": "0.3707",
    }


def test_precision_is_undefined_when_nothing_is_flagged():
    problem = posed("confusion-metrics", tp=0, fp=0, fn=3, tn=3)
    precision = parts(problem)["precision"]
    assert mark(problem, precision, "undefined", {}).verdict == "right"
    zero = mark(problem, precision, "0", {})
    assert (zero.verdict, zero.misconception) == ("wrong", "undefined-as-zero")
    assert Fraction(keys(problem)["f1"]) == 0


@pytest.mark.parametrize(
    ("counts", "name", "typed", "verdict"),
    [
        ("3 0 1 2", "sensitivity", "3/4", "carried"),
        ("2 1 1 2", "sensitivity", "3/4", "wrong"),
        ("3 0 1 2", "sensitivity", "2/3", "right"),
        ("3 0 1 2", "f1", "6/7", "carried"),
        ("0 0 3 3", "precision", "undefined", "wrong"),
    ],
)
def test_wrong_counts_are_carried_forward(counts, name, typed, verdict):
    problem = posed("confusion-metrics", tp=2, fp=1, fn=1, tn=2)
    assert mark(problem, parts(problem)[name], typed, {"counts": counts}).verdict == verdict


def test_rates_that_would_be_rounded_cannot_hide_the_matrix():
    with pytest.raises(UserError, match="'rebuild_from' needs the sensitivity"):
        posed("confusion-metrics", tp=2, fp=1, fn=1, tn=3, rebuild_from="specificity")
