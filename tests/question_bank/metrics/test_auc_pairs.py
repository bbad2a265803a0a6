import numpy as np
import pytest
from scipy.stats import mannwhitneyu, somersd
from sklearn.metrics import roc_auc_score

from examdrill.errors import GivenError
from tests.question_bank.cutoffs.reference import scaled
from tests.question_bank.metrics import reference
from tests.support import drawn, keys, parts, posed, value


def test_keys_match_scikit_learn_and_scipy():
    for exercise in drawn("auc-pairs", 30):
        g = exercise.given
        y, s = reference.arrays(g)
        new = float(g["factor"]) * s + scaled(g["shift"])
        expected = {"auc": roc_auc_score(y, s), "auc-rescaled": roc_auc_score(y, new)}
        if g["guided"]:
            expected["pairs"] = np.outer(y, 1 - y).sum()
            expected["won"] = mannwhitneyu(s[y == 1], s[y == 0], method="asymptotic").statistic
        if g["gini"]:
            expected["gini"] = somersd(y, s).statistic
        if "cap" in g:
            expected["auc-capped"] = roc_auc_score(y, np.minimum(s, scaled(g["cap"])))
        if "cutoff" in g:
            expected["auc-labels"] = roc_auc_score(y, s >= scaled(g["cutoff"]))
        assert {p.name: value(p) for p in exercise.parts} == pytest.approx(expected)


@pytest.mark.parametrize(
    ("table", "auc"),
    [
        (reference.FAWCETT, "17/25"),
        (reference.SCIKIT_LEARN, "3/4"),
        (reference.TIES, "7/8"),
        (reference.NEAR_TIES, "1"),
    ],
)
def test_reference_values(table, auc):
    part = parts(posed("auc-pairs", **table, factor="0.4", shift="0.1"))
    assert part["auc"].answer == part["auc-rescaled"].answer == auc


def test_each_way_to_mishandle_a_tie_is_named():
    traps = parts(posed("auc-pairs", **reference.TIES))["auc"].traps
    assert (traps["tied-pair-as-won"], traps["tied-pair-as-lost"]) == ("1.000", "0.750")


def test_a_backward_ranking_is_not_turned_round():
    backward = posed("auc-pairs", **reference.listed("0.9- 0.6+ 0.5- 0.2+"), gini=True)
    assert keys(backward) == {"auc": "0.250", "gini": "-0.50"}


def test_one_class_is_refused():
    with pytest.raises(GivenError, match="'outcomes' needs a positive and a negative"):
        posed("auc-pairs", **reference.listed("0.9+ 0.6+"))
