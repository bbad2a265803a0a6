import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import mannwhitneyu, somersd
from sklearn.metrics import roc_auc_score

from examdrill.errors import GivenError
from examdrill.model.marker import mark
from tests.question_bank.cutoffs.reference import scaled
from tests.question_bank.metrics import reference
from tests.support import drawn, keys, parts, posed, value


def test_keys_match_scikit_learn_and_scipy():
    for problem in drawn("auc-pairs", 30):
        g = problem.given
        y, s = reference.arrays(g)
        expected = {"auc": roc_auc_score(y, s)}
        if "factor" in g:
            expected["auc-rescaled"] = roc_auc_score(y, float(g["factor"]) * s + scaled(g["shift"]))
        if g["sigmoid"]:
            expected["auc-sigmoid"] = roc_auc_score(y, expit(s / scaled("1")))
        if g["guided"]:
            expected["pairs"] = np.outer(y, 1 - y).sum()
            expected["won"] = mannwhitneyu(s[y == 1], s[y == 0], method="asymptotic").statistic
        if g["gini"]:
            expected["gini"] = somersd(y, s).statistic
        if "cap" in g:
            expected["auc-capped"] = roc_auc_score(y, np.minimum(s, scaled(g["cap"])))
        if "cutoff" in g:
            expected["auc-labels"] = roc_auc_score(y, s >= scaled(g["cutoff"]))
        numbers = {p.name: value(p) for p in problem.parts if p.kind != "choice"}
        assert numbers == pytest.approx(expected)


def test_the_better_model_is_the_one_with_the_higher_auc_however_its_scores_moved():
    seen = set()
    for problem in drawn("auc-pairs"):
        if part := parts(problem).get("retrained"):
            y, old = reference.arrays(problem.given)
            _, new = reference.arrays(problem.given | {"scores": problem.given["retrained"]})
            gap = round(roc_auc_score(y, new) - roc_auc_score(y, old), 9)
            assert part.answer == ("new" if gap > 0 else "old" if gap < 0 else "equal")
            assert ("raised" in part.prompt) == (new[y == 1].mean() > old[y == 1].mean())
            seen.add((part.answer, "raised" in part.prompt))
    assert len(seen) == 6


def test_a_rounded_auc_does_not_break_a_tie_between_the_models():
    table = reference.listed("0.9+ 0.7- 0.6+ 0.4- 0.2-")
    problem = posed("auc-pairs", **table, retrained=table["scores"])
    part = parts(problem)["retrained"]
    verdicts = [mark(problem, part, typed, {"auc": "0.833"}).verdict for typed in "ABC"]
    assert verdicts == ["wrong", "wrong", "right"]


def test_a_level_changes_the_scores_in_one_way():
    changes = {
        (e.level, e.given["sigmoid"], float(e.given.get("factor", 1)) > 0)
        for e in drawn("auc-pairs")
    }
    assert changes == {("easy", False, True), ("medium", False, False), ("hard", True, True)}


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
