import numpy as np
import pytest
from sklearn.metrics import roc_auc_score, roc_curve

from examdrill.errors import GivenError
from examdrill.model.blocks import Table
from examdrill.model.plots.model import Dots, Label
from tests.question_bank.cutoffs.reference import scaled
from tests.question_bank.metrics import reference
from tests.support import drawn, keyed, keys, parts, posed, value


def population(given):
    """The given cases, or cases that would trace the given curve."""
    if "scores" in given:
        return reference.arrays(given)
    cutoffs, across, up = zip(*given["curve"], ["0", "1", "1"], strict=True)
    negatives, positives = (
        np.repeat(
            list(map(scaled, cutoffs)),
            np.diff(np.rint(np.array(["0", *rates], float) * given[size])).astype(int),
        )
        for rates, size in ((across, "negatives"), (up, "positives"))
    )
    return np.repeat([0, 1], [len(negatives), len(positives)]), np.r_[negatives, positives]


def test_keys_and_plots_match_scikit_learn():
    for problem in drawn("roc-curve", 30):
        y, s = population(problem.given)
        flagged = s >= scaled(problem.given["cutoff"])
        across, up, cutoffs = roc_curve(y, s, drop_intermediate=False)
        expected = {
            "sensitivity": flagged[y == 1].mean(),
            "specificity": (~flagged)[y == 0].mean(),
            "false-positives": flagged[y == 0].sum(),
            "precision": y[flagged].mean(),
            "area": roc_auc_score(y, s),
            "accuracy": max(((s >= cutoff) == y).mean() for cutoff in cutoffs),
        }
        for part in keyed(problem):
            assert value(part) == pytest.approx(expected[part.name]), problem.code
        [points] = [mark.points for mark in problem.review[0].marks if isinstance(mark, Dots)]
        assert np.allclose(points, np.c_[across, up])


def test_a_curve_to_read_has_each_cutoff_on_a_crossing_and_one_to_build_is_empty():
    for problem in drawn("roc-curve", 30):
        plot = problem.stem[-1]
        labels = {mark.text: mark.at for mark in plot.marks if isinstance(mark, Label)}
        curve = problem.given.get("curve", [])
        assert labels == {cutoff: (float(x), float(y)) for cutoff, x, y in curve}
        assert all(x in dict(plot.x.ticks) and y in dict(plot.y.ticks) for x, y in labels.values())
        assert bool(plot.marks) == bool(curve)


def test_fawcett():
    assert keys(posed("roc-curve", **reference.FAWCETT, cutoff="0.54")) == {
        "sensitivity": "0.50",
        "specificity": "0.90",
        "false-positives": "1",
        "precision": "0.83",
        "area": "0.680",
        "accuracy": "0.700",
    }


@pytest.mark.parametrize(
    ("table", "area", "accuracy"),
    [(reference.TIES, "7/8", "3/4"), (reference.NEAR_TIES, "1", "1")],
)
def test_a_tie_is_one_sloping_step_and_a_near_tie_is_not(table, area, accuracy):
    part = parts(posed("roc-curve", **table))
    assert (part["area"].answer, part["accuracy"].answer) == (area, accuracy)


def test_precision_is_undefined_when_nothing_is_flagged():
    assert keys(posed("roc-curve", **reference.TIES, cutoff="0.9"))["precision"] == "undefined"


def test_a_curve_off_the_grid_is_also_given_as_a_table():
    problem = posed("roc-curve", curve=[["0.5", "0.15", "0.62"]])
    assert any(isinstance(block, Table) for block in problem.stem)
    assert keys(problem)["area"] == "0.735"


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, "'scores' is missing"),
        ({"curve": [["0.5", "0.2", "0.6"]], **reference.TIES}, "'curve' cannot come with"),
        ({"curve": [["0.5", "0.2", "0.6"], ["0.4", "0.3", "0.5"]]}, "'curve' needs rates"),
        ({"curve": [["0.5", "0.2", "0.6"]], "positives": 7}, "'positives' must be"),
        ({"curve": [["0.5", "0.2", "0.6"]], "cutoff": "0.4"}, "'cutoff' must be one of"),
        ({**reference.TIES, "asks": ["precision"]}, "'asks' has 'precision'"),
    ],
)
def test_impossible_values_are_refused(fields, message):
    with pytest.raises(GivenError, match=message):
        posed("roc-curve", **fields)
