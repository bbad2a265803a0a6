import subprocess

import numpy as np
import pytest
from sklearn.metrics import mean_absolute_error, mean_squared_error, r2_score

from examdrill.model.blocks import Code
from examdrill.model.marker import mark
from tests.support import drawn, keys, parts, posed, program, value


def scores(pairs):
    return mean_absolute_error(*pairs), mean_squared_error(*pairs) ** 0.5, r2_score(*pairs)


def test_keys_match_scikit_learn():
    for problem in drawn("regression-errors", 25):
        g, part = problem.given, parts(problem)
        pairs = np.array([g["actual"], g["predicted"]], float)
        mae, rmse, r_squared = usual = scores(pairs)
        expected = {"mae": mae, "rmse": rmse, "r-squared": r_squared}
        if "outlier" in g:
            full = scores(np.c_[pairs, np.array(g["outlier"], float)])
        if problem.level == "medium":
            expected["rmse-with"] = full[1]
            worse = "-".join(
                np.array(["mae", "rmse", "r-squared"])[np.subtract(full, usual) * [1, 1, -1] > 0]
            )
            assert part.pop("worse").answer == {"": "none", "mae-rmse-r-squared": "all"}.get(
                worse, worse
            )
        if problem.level == "hard":
            expected = {"rmse": full[1], "rmse-without": rmse, "r-squared-without": r_squared}
            assert full[1] / rmse > full[0] / mae > 1
            advice = {"genuine": "should keep it", "mistyped": "should leave it out"}
            assert advice[g["finding"]] in part.pop("meaning").answer
        assert {name: value(p) for name, p in part.items()} == pytest.approx(expected)


@pytest.mark.parametrize("scale", [1, 1000, 1.2345])
def test_the_sums_are_what_r_prints(scale):
    y, pred = (np.round(scale * np.array(v), 4).tolist() for v in (range(10, 20), range(13, 23)))
    problem = posed("regression-errors", actual=y, predicted=pred)
    [lines] = [block.text.splitlines() for block in problem.stem if isinstance(block, Code)]
    calls = [line[2:] for line in lines if line.startswith(">")]
    script = ";".join([f"y <- c{tuple(y)}", f"pred <- c{tuple(pred)}", *calls])
    printed = subprocess.check_output([program("Rscript"), "-e", script], text=True)
    assert printed.splitlines() == [line for line in lines if not line.startswith(">")]


def test_the_advice_on_an_outlier_changes_between_draws():
    findings = {e.given.get("finding") for e in drawn("regression-errors", 25)[50:]}
    assert findings == {"genuine", "mistyped"}


def test_earlier_measures_are_carried():
    given = {"actual": [10, 20, 30, 40, 50], "predicted": [12, 16, 33, 45, 46]}
    problem = posed("regression-errors", **given, outlier=[150, 120])
    part = parts(problem)
    # With the MAE of 3.6 taken for the RMSE, SSE is 5 x 3.6^2 + 30^2.
    assert mark(problem, part["rmse-with"], "12.68", {"rmse": "3.60"}).verdict == "carried"
    assert part["worse"].answer == "all"
    assert mark(problem, part["worse"], "MAE and RMSE", {"r-squared": "0.07"}).verdict == "carried"


def test_the_example_in_scikit_learns_manual():
    problem = posed("regression-errors", actual=[3, -0.5, 2, 7], predicted=[2.5, 0, 2, 8])
    assert keys(problem) == {"mae": "0.50", "rmse": "0.61", "r-squared": "0.95"}


def test_a_model_worse_than_the_mean_has_a_negative_r_squared():
    assert (
        keys(posed("regression-errors", actual=[1, 2, 3], predicted=[3, 2, 1]))["r-squared"]
        == "-3.00"
    )
