import subprocess

import numpy as np
import pytest
from sklearn.metrics import mean_absolute_error, mean_squared_error, r2_score

from examdrill.blocks import Code
from tests.support import drawn, keys, parts, posed, program, value


def scores(pairs):
    return mean_absolute_error(*pairs), mean_squared_error(*pairs) ** 0.5, r2_score(*pairs)


def test_keys_match_scikit_learn():
    for exercise in drawn("regression-errors", 25):
        g, part = exercise.given, parts(exercise)
        pairs = np.array([g["actual"], g["predicted"]], float)
        mae, rmse, r_squared = usual = scores(pairs)
        expected = {"mae": mae, "rmse": rmse, "r-squared": r_squared}
        if "outlier" in g:
            full = scores(np.c_[pairs, np.array(g["outlier"], float)])
        if exercise.level == "medium":
            expected["rmse-with"] = full[1]
            worse = "-".join(
                np.array(["mae", "rmse", "r-squared"])[np.subtract(full, usual) * [1, 1, -1] > 0]
            )
            assert part.pop("worse").answer == {"": "none", "mae-rmse-r-squared": "all"}.get(
                worse, worse
            )
        if exercise.level == "hard":
            expected = {"rmse": full[1], "rmse-without": rmse, "r-squared-without": r_squared}
            assert full[1] / rmse > full[0] / mae > 1
            assert "RMSE reacts more" in part.pop("meaning").answer
        assert {name: value(p) for name, p in part.items()} == pytest.approx(expected)


def test_the_sums_are_what_r_prints():
    exercise = drawn("regression-errors", 25)[-1]
    g = exercise.given
    [lines] = [block.text.splitlines() for block in exercise.stem if isinstance(block, Code)]
    y, pred = (
        ",".join([*g[name], g["outlier"][i]]) for i, name in enumerate(["actual", "predicted"])
    )
    script = ";".join([f"y <- c({y})", f"pred <- c({pred})", *(call[2:] for call in lines[::2])])
    assert (
        subprocess.check_output([program("Rscript"), "-e", script], text=True).splitlines()
        == lines[1::2]
    )


def test_the_example_in_scikit_learns_manual():
    exercise = posed("regression-errors", actual=[3, -0.5, 2, 7], predicted=[2.5, 0, 2, 8])
    assert keys(exercise) == {"mae": "0.50", "rmse": "0.61", "r-squared": "0.95"}


def test_a_model_worse_than_the_mean_has_a_negative_r_squared():
    assert (
        keys(posed("regression-errors", actual=[1, 2, 3], predicted=[3, 2, 1]))["r-squared"]
        == "-3.00"
    )
