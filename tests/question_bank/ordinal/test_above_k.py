from itertools import combinations

import numpy as np
import pytest
from scipy.special import expit

from examdrill.errors import UserError
from tests.support import drawn, keys, parts, posed, value


def one_slope_will_do(estimates):
    """Intervals on a line share a point exactly when every two of them do."""
    pairs = combinations(np.array(estimates, float), 2)
    return all(abs(a[0] - b[0]) <= 2 * (a[1] + b[1]) for a, b in pairs)


def test_keys_match_a_linear_solve():
    for exercise in drawn("above-k"):
        g, part = exercise.given, parts(exercise)
        above, k = np.array(g["above"], float), g["level"]
        tails = [1, *(expit(above) if g["scale"] == "log-odds" else above)]
        chances = np.linalg.solve(np.triu(np.ones((len(tails), len(tails)))), tails)
        assert value(part.pop("level")) == pytest.approx(chances[k - 1])
        if "actual" in g:
            assert list(part.pop("recoded").answer) == [n for n, y in g["actual"].items() if y >= k]
            assert value(part.pop("lowest")) == pytest.approx(chances[0])
        if "counts" in g:
            levels = np.repeat(np.arange(len(tails)) + 1, g["counts"])
            assert part.pop("positives").answer == (levels >= k).sum()
            assert part.pop("likeliest").answer == f"level-{chances.argmax() + 1}"
        if "slopes" in g:
            first, second = map(one_slope_will_do, g["slopes"])
            assert (
                part.pop("one-slope").answer
                == [["neither", "second"], ["first", "both"]][first][second]
            )
            assert part.pop("advice").answer.startswith("Switch") == (first and second)
        assert not part


def test_the_predictions_alone_are_enough():
    assert keys(posed("above-k", above=[0.7, 0.25])) == {"level": "0.45", "likeliest": "B"}


def test_crossed_predictions_are_refused():
    with pytest.raises(UserError, match="'above' may not rise"):
        posed("above-k", above=[0.3, 0.4])
