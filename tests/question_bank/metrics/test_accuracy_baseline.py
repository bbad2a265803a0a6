from decimal import Decimal
from random import Random

import numpy as np
import pytest
from scipy.special import expit, logit
from sklearn.metrics import accuracy_score, recall_score, roc_auc_score

from examdrill.errors import UserError
from examdrill_bank.metrics._simulation import simulate
from tests.support import drawn, keys, parts, posed, value

RARE = {"cases": 20000, "positives": 1044, "flagged": 2, "caught": 1}


def population(g):
    actual = np.arange(g["cases"]) < g["positives"]
    predicted = np.roll(np.arange(g["cases"]) < g["flagged"], g["positives"] - g["caught"])
    return actual, predicted


def test_keys_match_scikit_learn():
    for exercise in drawn("accuracy-baseline", 25):
        g, part = exercise.given, parts(exercise)
        actual, predicted = population(g)
        errors, baseline_errors = (actual != predicted).sum(), actual.sum()
        if g["task"] == "defend":
            assert part["extra-errors"].answer == errors - baseline_errors > 0
            assert part["flags-needed"].answer == next(
                caught
                for caught in range(g["positives"] + 1)
                if np.not_equal(*population(g | {"caught": caught})).sum() < baseline_errors
            )
            assert g["auc"] in part["reply"].answer
            continue
        assert value(part["baseline"]) == pytest.approx(accuracy_score(actual, actual & False))
        assert value(part["accuracy"]) == pytest.approx(accuracy_score(actual, predicted))
        if "auc" in g:
            text = part["verdict"].lettered[part["verdict"].key]
            assert ("is more accurate" in text) == (errors < baseline_errors)
            assert ("better than chance" in text) == (float(g["auc"]) > 0.6)
        else:
            assert value(part["sensitivity"]) == pytest.approx(recall_score(actual, predicted))


@pytest.mark.parametrize("seed", range(5))
def test_the_summary_describes_the_simulated_population(seed):
    state = np.random.RandomState(Random(seed).getrandbits(32))
    actual = np.arange(4000) < state.binomial(4000, 0.05)
    probabilities = expit(logit(0.05) + 1.5 * (state.standard_normal(4000) + actual - 0.5))
    flags = probabilities >= 0.2
    summary = simulate(
        Random(seed), 4000, prevalence=0.05, separation=1, slope=1.5, cutoff=Decimal("0.2")
    )
    assert summary[:3] == (actual.sum(), flags.sum(), (actual & flags).sum())
    assert str(summary.auc) == f"{roc_auc_score(actual, probabilities):.2f}"


def test_no_drawn_accuracy_needs_rounding():
    found = [p for e in drawn("accuracy-baseline", 25) for p in e.parts]
    accuracies = [p for p in found if p.name in ("baseline", "accuracy")]
    assert accuracies
    assert all(float(part.key) == value(part) for part in accuracies)


def test_a_useful_ranking_can_tie_with_flagging_nobody():
    exercise = posed("accuracy-baseline", **RARE, auc="0.71")
    assert keys(exercise)["baseline"] == keys(exercise)["accuracy"] == "0.9478"
    assert parts(exercise)["verdict"].answer == "ranking"


def test_no_verdict_is_asked_on_a_middling_auc():
    assert "verdict" not in parts(posed("accuracy-baseline", **RARE, auc="0.58"))


def test_an_auc_that_the_counts_rule_out_is_refused():
    with pytest.raises(UserError, match=r"'auc' must be from 0\.90"):
        posed("accuracy-baseline", cases=1000, positives=50, flagged=45, caught=45, auc="0.5")
