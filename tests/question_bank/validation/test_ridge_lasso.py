import numpy as np
import pytest
from sklearn.linear_model import Ridge

from examdrill.model.marker import mark
from tests.support import drawn, keys, parts, posed, value


def objectives(given, alpha, weight):
    slopes = np.array(given["slopes"], float)
    l1, l2 = (np.linalg.norm(slopes, order, axis=1) for order in (1, 2))
    return np.array(given["rss"], float) + weight * (alpha * l1 + (1 - alpha) * l2**2)


def behaviour(weight):
    """The size, squared bias and variance of ridge slopes over simulated samples."""
    rng = np.random.default_rng(0)
    x, truth = rng.normal(size=(30, 3)), np.array([2.0, -1.0, 0.5])
    fits = Ridge(weight).fit(x, (x @ truth)[:, None] + rng.normal(size=(30, 500))).coef_
    return np.array([abs(fits).mean(), ((fits.mean(0) - truth) ** 2).sum(), fits.var(0).sum()])


def test_keys_match_numpy_and_a_simulation():
    rises = behaviour(20) > behaviour(5)
    for problem in drawn("ridge-lasso"):
        g, part = problem.given, parts(problem)
        alpha, weight = float(g["alpha"]), float(g["weight"])
        effect = part.pop("effect")
        said = [
            words in effect.lettered[effect.key]
            for words in ("grow", "bias rises", "variance rises")
        ]
        assert said == list(rises if g["change"] == "raised" else ~rises)
        for name, share in {"ridge": 0, "lasso": 1, "objective": alpha}.items():
            if name in part:
                assert value(part.pop(name)) == pytest.approx(objectives(g, share, weight)[0])
        if problem.level == "easy":
            advice = part.pop("penalty")
            assert ("recommend the lasso" in advice.answer) == ("stop collecting" in advice.prompt)
        if problem.level == "medium":
            advice = part.pop("retune")
            assert ("should raise" in advice.answer) == ("far better" in advice.prompt)
            assert (
                part.pop("preferred").answer == f"model-{objectives(g, alpha, weight).argmin() + 1}"
            )
            first, second, _ = objectives(g, alpha, value(part.pop("break-even")))
            assert first == pytest.approx(second)
        if problem.level == "hard":
            sizes = abs(np.array(g["slopes"], float))
            lasso, full = sizes.min(axis=1).argmin(), sizes.sum(axis=1).argmax()
            model = {"lasso": lasso, "least-squares": full, "ridge": 3 - lasso - full}
            assert part.pop("method").answer == f"model-{model[g['identify']] + 1}"
            assert part.pop("advice").answer.startswith(f"Model {model[g['suited']] + 1} ")
        assert not part


def test_one_model_gets_both_objectives():
    key = keys(posed("ridge-lasso", slopes=[[2, -0.5]], rss=[100], weight=4, intercept=9))
    assert (key["ridge"], key["lasso"]) == ("117", "110")


def test_one_model_can_be_an_elastic_net():
    key = keys(posed("ridge-lasso", slopes=[[2, -0.5]], rss=[100], weight=4, alpha=0.25))
    assert key["objective"] == "115.25"


def test_each_method_is_sometimes_the_one_to_recommend():
    suited = {problem.given.get("suited") for problem in drawn("ridge-lasso")}
    assert suited == {None, "least-squares", "ridge", "lasso"}


def test_the_first_objective_is_carried():
    problem = posed("ridge-lasso", slopes=[[2, -1], [1, 0.5]], rss=[100, 105], weight=4)
    assert keys(problem)["preferred"] == "B"
    part = parts(problem)
    assert mark(problem, part["preferred"], "A", {"objective": "103"}).verdict == "carried"
    assert mark(problem, part["break-even"], "2.86", {"objective": "113"}).verdict == "carried"
