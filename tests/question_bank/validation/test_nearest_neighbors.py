import numpy as np
import pytest
from sklearn.neighbors import KNeighborsRegressor

from examdrill.errors import UserError
from tests.question_bank.four_places import assert_reads
from tests.support import drawn, keys, parts, posed, value

POINTS = {
    "A": [0, 3, 0, 1],
    "B": [2, 0, 0, 1],
    "C": [0, 1, 3, 1],
    "D": [0, 1, 2, 0],
    "E": [-1, 0, 1, 0],
    "F": [1, 1, 1, 1],
}


def test_keys_match_scikit_learn():
    for problem in drawn("nearest-neighbors", 25):
        g, part = problem.given, parts(problem)
        points = dict(g["points"])
        spot = np.array(g.get("new") or points.pop(g["left_out"])[:-1], float)
        rows, scale = (
            np.array(list(points.values()), float),
            np.array(g.get("deviations") or 1, float),
        )
        first, second = (
            KNeighborsRegressor(int(k)).fit(rows[:, :-1] / scale, rows[:, -1]) for k in g["ks"]
        )
        assert value(part["second"]) == pytest.approx(second.predict([spot / scale])[0])
        if problem.level == "hard":
            [nearest] = first.kneighbors([spot / scale], return_distance=False)
            assert part["neighbors"].key == ", ".join(sorted(np.array(list(points))[nearest]))
            assert {"unscaled-neighbors", "own-neighbor"} & part["neighbors"].traps.keys()
        else:
            assert value(part["first"]) == pytest.approx(first.predict([spot])[0])
        is_smoother = second.n_neighbors > first.n_neighbors
        assert part["flexibility"].answer == ("less-lower" if is_smoother else "more-higher")


def test_six_cases_in_three_dimensions():
    problem = posed("nearest-neighbors", points=POINTS, new=[0, 0, 0], ks=[1, 3])
    assert (keys(problem)["first"], keys(problem)["second"]) == ("0.00", "0.67")
    assert_reads(problem, "second", ["2/3", "prediction = 0.667"], ["1", "2"])


def test_a_tie_at_the_edge_is_refused():
    with pytest.raises(UserError, match="'ks' splits cases"):
        posed("nearest-neighbors", points=POINTS | {"G": [0, 2, 0, 0]}, new=[0, 0, 0], ks=[1, 3])
