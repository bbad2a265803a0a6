"""Each drawn test set has a base rate and an AUC that its story could have."""

from random import Random

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.metrics import roc_auc_score

from examdrill_bank.common.scenarios.population import draw_population
from examdrill_bank.common.scenarios.scored_cases import SETTINGS
from tests.question_bank.metrics import reference
from tests.support import drawn, parts, value


def of_bands(sizes, positives):
    """The base rate and AUC of bands of tied cases, the riskiest first."""
    sizes, positives = np.array(sizes), np.array(positives)
    outcomes, scores = np.repeat([1, 0], len(sizes)), np.tile(-np.arange(len(sizes)), 2)
    auc = roc_auc_score(outcomes, scores, sample_weight=np.r_[positives, sizes - positives])
    return positives.sum() / sizes.sum(), auc


def of_one_cutoff(cases, positives, flagged, caught):
    """The AUC is that of normal scores with these two rates."""
    tpr, fpr = caught / positives, (flagged - caught) / (cases - positives)
    return positives / cases, norm.cdf((norm.ppf(tpr) - norm.ppf(fpr)) / 2**0.5)


def figures(question, g):
    """The base rate and the AUC, with None for one that the problem does not imply."""
    match question:
        case "confusion-metrics":
            cases = g["tp"] + g["fp"] + g["fn"] + g["tn"]
            return of_one_cutoff(cases, g["tp"] + g["fn"], g["tp"] + g["fp"], g["tp"])
        case "accuracy-baseline":
            auc = float(g.get("auc", 0))
            # A model that is no better than chance is drawn on purpose.
            return g["positives"] / g["cases"], auc if auc > 0.52 else None
        case "cost-cutoff":
            return g["positives"] / g["cases"], None
        case "gain-lift":
            return of_bands([g["size"]] * 5, g["positives"])
        case "calibration" if "groups" in g:
            _, sizes, positives = zip(*reversed(g["groups"]), strict=True)
            return of_bands(sizes, positives)
        case "roc-curve" if "curve" in g:
            _, across, up = np.array([[0, 0, 0], *g["curve"], [0, 1, 1]], float).T
            positives, negatives = np.diff(up) * g["positives"], np.diff(across) * g["negatives"]
            return of_bands(positives + negatives, positives)
        case "average-precision" if "weight" in g:
            y, _ = reference.arrays(g)
            return y.sum() / np.where(y, 1, g["weight"]).sum(), None
    return None, None


def is_within(figure, limits, slack):
    low, high = map(float, limits)
    return figure is None or low - slack <= figure <= high + slack


@pytest.mark.parametrize(
    "question",
    [
        "confusion-metrics",
        "accuracy-baseline",
        "cost-cutoff",
        "gain-lift",
        "calibration",
        "roc-curve",
        "average-precision",
    ],
)
def test_a_large_test_set_suits_its_story(question):
    measured = [(e, *figures(question, e.given)) for e in drawn(question)]
    assert any(rate for _, rate, _ in measured)
    for problem, rate, auc in measured:
        event = SETTINGS[problem.given["setting"]].target
        assert is_within(rate, event.typical, 0.001), problem.code
        assert is_within(auc, event.auc, 0.005), problem.code


@pytest.mark.parametrize(("question", "name"), [("auc-pairs", "auc"), ("roc-curve", "area")])
def test_a_small_sample_says_so_and_has_an_auc_near_its_storys(question, name):
    for problem in (e for e in drawn(question) if "scores" in e.given):
        event = SETTINGS[problem.given["setting"]].target
        assert is_within(value(parts(problem)[name]), event.auc, 0.0501)
        assert any("more common in this sample" in str(block) for block in problem.stem)


def test_no_band_is_empty_or_far_below_the_one_before():
    for problem in drawn("gain-lift"):
        positives = np.array(problem.given["positives"])
        assert (4 * positives[1:] >= positives[:-1]).all()


@pytest.mark.parametrize("seed", range(4))
def test_a_population_matches_its_simulation(seed):
    model, state = (
        draw_population(Random(seed), SETTINGS["claims"].target),
        np.random.RandomState(0),
    )
    y = state.random_sample(200_000) < model.rate
    scores = state.standard_normal(len(y)) + model.separation * y
    assert model.auc == pytest.approx(roc_auc_score(y, scores), abs=0.01)
    top = scores > np.quantile(scores, 0.8)
    assert model.gain(0.2) == pytest.approx(top[y].mean(), abs=0.01)
    assert y[abs(scores - model.bar_at(0.3)) < 0.05].mean() == pytest.approx(0.3, abs=0.03)
