import subprocess

import numpy as np
import pytest
from scipy.stats import pearsonr

from examdrill.errors import GivenError
from examdrill.model.marker import mark
from tests.support import drawn, keys, parts, posed, program, value

# R's round(cor(mtcars[c("mpg", "disp", "wt", "qsec")]), 2).
CARS = {
    "mpg": [1, -0.85, -0.87, 0.42],
    "disp": [-0.85, 1, 0.89, -0.43],
    "wt": [-0.87, 0.89, 1, -0.17],
    "qsec": [0.42, -0.43, -0.17, 1],
}


def test_keys_match_numpy():
    for problem in drawn("correlation-matrix", 20):
        g, found = problem.given, parts(problem)
        names, r = np.array(list(g["matrix"])), np.array(list(g["matrix"].values()), float)
        assert np.linalg.eigvalsh(r).min() > 0
        inflation = np.diag(np.linalg.inv(r[1:, 1:]))
        overlapping = set(names[1:][inflation > 4])
        assert len(overlapping) in (0, 2)
        if "overlap" in found:
            assert set(found["overlap"].key.split(", ")) == (overlapping or {"none"})
        if "explained" in found:
            unexplained = min(np.linalg.det(r[np.ix_([0, n], [0, n])]) for n in range(1, 5))
            assert value(found["explained"]) == pytest.approx(1 - unexplained)
        if "effect" in found:
            pairs = [r[np.ix_([a, b], [a, b])] for a in range(1, 5) for b in range(1, a)]
            assert value(found["inflation"]) == pytest.approx(np.linalg.inv(pairs).max())
            assert found["effect"].answer == (g["model"] if overlapping else "none")
            agrees = found["judge"].answer.startswith("That is reasonable")
            assert agrees == (g["doubted"] in overlapping)


def test_the_cloud_has_its_correlation_and_its_pattern():
    for problem in drawn("correlation-matrix", 20)[20:40]:
        g = problem.given
        x, y = np.array(g["points"], float).T
        line, curve = pearsonr(x, y), pearsonr((x - x.mean()) ** 2, y)
        printed = float(g["matrix"][g["plotted"]][0])
        assert line.statistic == pytest.approx(printed, abs=0.005)
        expected = "line" if line.pvalue < 1e-6 else "curve" if curve.pvalue < 1e-6 else "flat"
        assert parts(problem)["pattern"].answer == expected
        assert expected != "flat" or min(line.pvalue, curve.pvalue) > 0.3


def test_a_matrix_from_r():
    problem = posed("correlation-matrix", matrix=CARS)
    assert list(keys(problem).values())[:2] == ["0.757", "disp, wt"]
    assert mark(problem, parts(problem)["overlap"], "wt and disp", {}).verdict == "right"
    script = "round(cor(mtcars[c('mpg', 'disp', 'wt', 'qsec')]), 2)"
    printed = subprocess.check_output([program("Rscript"), "-e", script], text=True)
    assert problem.stem[1].text.splitlines()[1:] == printed.splitlines()


@pytest.mark.parametrize(
    ("field", "values"),
    [
        ("matrix", {"matrix": CARS | {"qsec": [0.42, -0.43, 0.17, 1]}}),
        ("doubted", {"model": "tree"}),
        ("points", {"plotted": "wt"}),
    ],
)
def test_impossible_values_are_refused(field, values):
    with pytest.raises(GivenError, match=f"'{field}'"):
        posed("correlation-matrix", **{"matrix": CARS} | values)
