import numpy as np
import pytest
from sklearn.metrics import accuracy_score, mean_absolute_error

from examdrill.errors import UserError
from tests.support import drawn, keys, parts, posed, value


def measures(given):
    """Accuracy, mean level error and the share far off, for each model."""
    if given["matrices"]:
        pairs = [
            np.repeat(list(np.ndindex(np.shape(m))), np.ravel(m), axis=0).T
            for m in given["matrices"]
        ]
    else:
        pairs = [np.array([given["actual"], row]) for row in given["predicted"]]
    return [
        (accuracy_score(a, p), mean_absolute_error(a, p), np.mean(abs(a - p) >= 2))
        for a, p in pairs
    ]


def test_keys_match_scikit_learn():
    for exercise in drawn("level-error", 30):
        part, (first, *others) = parts(exercise), measures(exercise.given)
        for name, expected in zip(("accuracy", "mean-error", "far-share"), first, strict=True):
            assert name not in part or value(part[name]) == pytest.approx(expected)
        for second in others:
            wins = np.subtract(second, first) * [1, -1, -1] > 0
            assert part["better"].answer == (
                "+".join(np.array(["accuracy", "mean", "far"])[wins]) or "none"
            )
        if goal := exercise.given.get("goal"):
            winner = 1 + wins[["exact", "distance", "far"].index(goal)]
            assert part["advice"].answer.startswith(f"Use Model {winner}.")
            assert 0 < wins.sum() < 3


def test_a_tie_is_not_a_win():
    exercise = posed(
        "level-error", actual=[1, 2, 3, 4], predicted=[[4, 2, 3, 4], [3, 2, 3, 4]], goal="far"
    )
    assert parts(exercise)["better"].answer == "mean"
    assert parts(exercise)["advice"].answer.startswith("Either model")


def test_a_matrix_can_be_given():
    exercise = posed("level-error", matrices=[[[5, 2, 1], [1, 6, 1], [1, 0, 3]]])
    assert keys(exercise) == {"accuracy": "0.700", "mean-error": "0.400", "far-share": "0.100"}


def test_two_matrices_must_cover_the_same_cases():
    with pytest.raises(UserError, match="same row totals"):
        posed("level-error", matrices=[np.eye(3).tolist(), np.ones((3, 3)).tolist()])
