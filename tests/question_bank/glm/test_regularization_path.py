import subprocess

import numpy as np
import pytest

from tests.question_bank.glm.by_hand import verdict
from tests.support import drawn, keys, parts, posed, program, value


def test_both_lambdas_are_glmnets():
    problems = drawn("regularization-path", 25)
    script = ""
    for problem in problems:
        logs, errors, spreads = (
            ", ".join(column) for column in zip(*problem.given["curve"], strict=True)
        )
        call = f'glmnet:::getOptcv.glmnet(exp(c({logs})), c({errors}), c({spreads}), "deviance")'
        script += f'with({call}, cat(lambda.min, lambda.1se, "\\n"))\n'
    command = [program("Rscript"), "-"]
    printed = subprocess.run(command, input=script, capture_output=True, text=True, check=True)
    for problem, line in zip(problems, printed.stdout.splitlines(), strict=True):
        g, p, (least, simplest) = problem.given, parts(problem), map(float, line.split())
        assert value(p["one-se"]) == pytest.approx(simplest, rel=1e-5)
        if "log-min" in p:
            assert value(p["log-min"]) == pytest.approx(np.log(least), abs=1e-5)
        if "survivors" in p:
            at = abs(np.array(g["curve"], float)[:, 0] - np.log(simplest)).argmin()
            assert set(p["survivors"].answer) == {x for x, b in g["path"].items() if float(b[at])}


def test_alpha_is_the_best_that_meets_the_need():
    for problem in drawn("regularization-path", 25)[50:]:
        g = problem.given
        errors = [*map(float, g["rivals"]), min(float(error) for _, error, _ in g["curve"])]
        errors[0] += 99 * (g["goal"] == "simplicity")
        assert parts(problem)["alpha"].answer == ["ridge", "mixture", "lasso"][np.argmin(errors)]


def test_a_users_own_table():
    curve = [[-3, 10.4, 1], [-2, 10, 0.9], [-1, 10.9, 1], [0, 14, 1.2]]
    path = {"x1": [3, 2.5, 2, 1], "x2": [1, 0.4, 0, 0]}
    problem = posed("regularization-path", curve=curve, path=path)
    assert list(keys(problem).values())[:3] == ["-2", "0.3679", "x1"]
    assert verdict(problem, "one-se", "lambda = exp(-1)") == "right"
    assert verdict(problem, "survivors", "only x1") == "right"
    assert parts(problem)["one-se"].traps["one-se-wrong-side"] == "0.0498"
