"""A later answer that is worked rightly from an earlier slip."""

import pytest

from examdrill.model.marker import mark
from tests.support import parts, posed

FOREST = {
    "trees": [{"1": "age < 45", "2": "2/20", "3": "18/20"}],
    "cases": {"A": {"age": 45}},
    "others": [0.4, 0.6],
}
SPLITS = {"splits": [[[12, 20], [18, 80]], [[20, 30], [10, 70]]]}
STEP = {"predictors": {"age": [30, 40, 50, 60, 70]}, "target": [2, 4, 9, 11, 16]}
TABLE = {
    "rows": [
        [0.2, 0, 1, 1, 0.05],
        [0.05, 1, 0.8, 0.84, 0.04],
        [0.02, 3, 0.7, 0.8, 0.04],
        [0.01, 6, 0.64, 0.79, 0.04],
    ],
    "root": [100, 400],
}
TWO_TREES = {
    "actual": {"A": 10, "B": 16, "C": 26, "D": 28},
    "trees": [["A", "B"], ["A", "B", "C"]],
    "rate": 0.25,
}


@pytest.mark.parametrize(
    ("question", "given", "slips", "name", "follows"),
    [
        ("tree-prediction", FOREST, {"prediction-1": "0.10", "forest": "0.367"}, "classes", "A"),
        ("split-impurity", SPLITS, {"gini": "0.188"}, "best", "A"),
        (
            "split-impurity",
            SPLITS | {"task": "gain", "measure": "entropy"},
            {"gain": "0.561"},
            "best",
            "A",
        ),
        ("regression-split", STEP, {"best": "D"}, "error", "53"),
        ("regression-split", STEP, {"best": "D"}, "prediction", "6.5"),
        (
            "regression-split",
            STEP | {"split": ["age", 45]},
            {"prediction": "8.4"},
            "error",
            "86.32",
        ),
        ("prune-tree", TABLE, {"limit": "0.845"}, "leaves-one-se", "2"),
        ("prune-tree", TABLE, {"limit": "0.75"}, "leaves-one-se", "7"),
        ("prune-tree", TABLE | {"task": "advise"}, {"leaves-one-se": "7"}, "rate", "19.75"),
        # Without the rate, Tree 1 leaves A and B at 13 and C at 27.
        ("boosting-step", TWO_TREES, {"prediction": "13"}, "leaf", "-0.33"),
        # A slip in A's leaf leaves C at 21.75.
        ("boosting-step", TWO_TREES, {"prediction": "18.55"}, "leaf", "-2.28"),
    ],
)
def test_it_is_carried(question, given, slips, name, follows):
    problem = posed(question, **given)
    assert mark(problem, parts(problem)[name], follows, slips).verdict == "carried"
    assert mark(problem, parts(problem)[name], follows, {}).verdict == "wrong"
