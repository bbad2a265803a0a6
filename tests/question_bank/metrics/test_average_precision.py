import numpy as np
import pytest
from sklearn.metrics import auc, average_precision_score, precision_recall_curve

from examdrill.errors import GivenError
from tests.question_bank.cutoffs.reference import scaled
from tests.question_bank.metrics import reference
from tests.support import drawn, keys, parts, posed, value


def test_keys_match_scikit_learn():
    for problem in drawn("average-precision", 30):
        g = problem.given
        y, s = reference.arrays(g)
        expected = {"average-precision": average_precision_score(y, s)}
        if "k" in g:
            taken = y[s >= np.sort(s)[-g["k"]]]
            assert len(taken) == g["k"]
            expected["precision-at-k"] = taken.mean()
        if "added" in g:
            more = np.r_[y, 0], np.r_[s, scaled(g["added"])]
            expected["average-precision-added"] = average_precision_score(*more)
        if "weight" in g:
            weights = np.where(y, 1, g["weight"])
            for name, scores in (("average-precision-weighted", s), ("baseline", 0 * s)):
                expected[name] = average_precision_score(y, scores, sample_weight=weights)
        assert {p.name: value(p) for p in problem.parts} == pytest.approx(expected)


def test_the_step_sum_is_the_key_and_trapezoids_are_a_trap():
    part = parts(posed("average-precision", **reference.SCIKIT_LEARN))["average-precision"]
    precision, recall, _ = precision_recall_curve(*reference.arrays(reference.SCIKIT_LEARN))
    assert part.answer == "5/6"
    assert part.traps["precision-by-trapezoids"] == f"{auc(recall, precision):.3f}"


def test_tied_cases_enter_together():
    part = parts(posed("average-precision", **reference.TIES))["average-precision"]
    assert (part.answer, part.traps["split-tie"]) == ("5/6", "1.000")


def test_fawcett_matches_scikit_learn():
    [part] = posed("average-precision", **reference.FAWCETT).parts
    assert value(part) == pytest.approx(
        average_precision_score(*reference.arrays(reference.FAWCETT))
    )


def test_precision_at_k_is_refused_inside_a_tie():
    with pytest.raises(GivenError, match="'k' splits a tie"):
        posed("average-precision", **reference.TIES, k=2)


def test_a_drawn_extra_negative_always_costs_something():
    answers = [keys(e) for e in drawn("average-precision") if "added" in e.given]
    assert answers
    assert all(key["average-precision-added"] < key["average-precision"] for key in answers)


def test_a_negative_below_every_positive_costs_nothing():
    answers = keys(posed("average-precision", **reference.SCIKIT_LEARN, added="0.2"))
    assert answers["average-precision-added"] == answers["average-precision"]
