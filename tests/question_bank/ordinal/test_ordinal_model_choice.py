from pathlib import Path

import numpy as np
import pytest
from hatchling.builders.wheel import WheelBuilder
from statsmodels.discrete.discrete_model import MNLogit
from statsmodels.miscmodels.ordinal_model import OrderedModel

from tests.support import ROOT, drawn, keys, parts, posed, value


def design(given, rng, rows=60):
    dummies = [np.eye(size)[rng.permutation(rows) % size][:, 1:] for size in given["factors"]]
    return np.hstack([rng.normal(size=(rows, given["numeric"])), *dummies])


def test_keys_match_the_models_that_statsmodels_builds():
    rng = np.random.default_rng(0)
    for problem in drawn("ordinal-model-choice", 20):
        g, part = problem.given, parts(problem)
        x = design(g, rng)
        y, with_intercept = np.arange(len(x)) % g["levels"], np.c_[np.ones(len(x)), x]
        ordered = len(OrderedModel(y, x, distr="logit").start_params)
        if g["rival"] == "multinomial":
            model = MNLogit(y, with_intercept)
            rival = model.K * (model.J - 1)
        else:
            rival = sum(with_intercept.shape[1] for k in set(y) if (y > k).any())
        assert (part["ordered"].answer, part["rival"].answer) == (ordered, rival)
        if "deviances" in g:
            aic = np.array(g["deviances"], float) + 2 * np.array([ordered, rival])
            assert value(part["aic-gap"]) == pytest.approx(aic[1] - aic[0])
            winner = ["ordered", "multinomial"][aic.argmin()]
            advice = f"with the {winner}" if np.ptp(aic) > 2 else "too close to call"
            assert advice in part["advice"].answer.split(".")[0]
        else:
            assert part["model"].answer == g["project"][0]


def test_the_textbook_counts():
    assert keys(posed("ordinal-model-choice", levels=4, numeric=10)) == {
        "ordered": "13",
        "rival": "33",
    }


@pytest.mark.parametrize(
    ("deviance", "said"),
    [
        (905, "fits no better at all"),
        (875, "ordered logit, which the data clearly favour"),
        (863, "ordered logit, which the data moderately favour"),
        (860.1, "too close to call"),
        (859.9, "too close to call"),
        (857, "multinomial model, which the data moderately favour"),
        (850, "by 40 points to break even, and it improves it by 50."),
        (850, "multinomial model, which the data clearly favour"),
    ],
)
def test_the_advice_is_as_firm_as_the_gap_in_aic(deviance, said):
    problem = posed("ordinal-model-choice", levels=4, numeric=10, deviances=[900, deviance])
    assert said in parts(problem)["advice"].answer


def test_the_briefs_ship_in_the_wheel():
    shipped = {file.distribution_path for file in WheelBuilder(str(ROOT)).recurse_included_files()}
    assert Path("examdrill_bank/ordinal/projects.toml") in map(Path, shipped)


def test_about_a_third_of_the_gaps_in_aic_are_close_calls():
    hard = [parts(e) for e in drawn("ordinal-model-choice", 100) if e.level == "hard"]
    assert 20 < sum(abs(value(part["aic-gap"])) <= 2 for part in hard) < 45
