from itertools import combinations, product

import numpy as np
import pytest

from examdrill.errors import GivenError
from examdrill.model.marker import mark
from tests.support import drawn, keys, parts, posed, value

DOUBLING = {
    "factors": {"sex": ["Female", "Male"], "area": ["Rural", "Urban"]},
    "means": [200, 400, 400, 800],
    "noise": 10,
}
SCALES = {"identity": (np.asarray, np.asarray), "log": (np.log, np.exp)}


def fitted(given, link="identity", pairs=(), rows=slice(None)):
    """Least squares on the link's scale: the coefficients, and every group's prediction."""
    cells = np.array(list(product((0, 1), repeat=len(given["factors"]))))
    x = np.column_stack(
        [np.ones(len(cells)), cells, *(cells[:, a] * cells[:, b] for a, b in pairs)]
    )
    forward, back = SCALES[link]
    b = np.linalg.lstsq(x[rows], forward(np.array(given["means"], float))[rows], rcond=None)[0]
    return b, back(x @ b)


def fits(given, **model):
    worst = np.abs(fitted(given, **model)[1] - np.array(given["means"], float)).max()
    assert not 25 < worst < 75
    return worst < 50


def test_keys_match_least_squares():
    for problem in drawn("spot-interaction", 20):
        g, found = problem.given, parts(problem)
        if "verdict" in found:
            b = fitted(g, pairs=[(0, 1)])[0]
            assert value(found["difference"]) == pytest.approx(b[3])
            assert found["verdict"].answer == ("alike" if fits(g) else "differs")
        elif "pair" in found:
            b = fitted(g, pairs=[(0, 1)], rows=slice(0, 8, 2))[0]
            assert value(found["difference"]) == pytest.approx(b[-1], abs=1e-6)
            enough = [pair for pair in combinations(range(3), 2) if fits(g, pairs=[pair])]
            assert found["pair"].answer == str(None if fits(g) else enough[0])
        else:
            link = "log" if "log link" in found["implied"].prompt else "identity"
            assert value(found["implied"]) == pytest.approx(fitted(g, link, rows=slice(3))[1][3])
            needing = [link for link in SCALES if not fits(g, link=link)]
            assert found["links"].answer == ("both" if len(needing) == 2 else needing[0])


def test_effects_that_multiply_interact_only_when_added():
    problem = posed("spot-interaction", **DOUBLING, link="identity")
    assert keys(problem)["implied"] == "800"
    assert mark(problem, parts(problem)["links"], "identity only", {}).verdict == "right"
    problem = posed("spot-interaction", **DOUBLING)
    for typed in ("$200", "(800 - 400) - (400 - 200)"):
        assert mark(problem, parts(problem)["difference"], typed, {}).verdict == "right"


@pytest.mark.parametrize(
    ("field", "values"),
    [("means", {"means": [1, 2, 3]}), ("noise", {"noise": 0}), ("linked", {"linked": ["a", "b"]})],
)
def test_impossible_values_are_refused(field, values):
    with pytest.raises(GivenError, match=f"'{field}'"):
        posed("spot-interaction", **DOUBLING | values)
