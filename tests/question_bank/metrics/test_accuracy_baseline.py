import re

import numpy as np
import pytest
from sklearn.metrics import accuracy_score, recall_score

from examdrill.errors import UserError
from tests.support import drawn, keys, parts, posed, value

RARE = {"cases": 20000, "positives": 1044, "flagged": 2, "caught": 1}


def population(g):
    actual = np.arange(g["cases"]) < g["positives"]
    predicted = np.roll(np.arange(g["cases"]) < g["flagged"], g["positives"] - g["caught"])
    return actual, predicted


def test_keys_match_scikit_learn():
    for problem in drawn("accuracy-baseline", 25):
        g, part = problem.given, parts(problem)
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


def test_the_advice_follows_the_auc_and_meets_its_checklist():
    advice = set()
    for problem in drawn("accuracy-baseline", 25):
        if reply := parts(problem).get("reply"):
            keeps = "would not scrap" in reply.answer
            assert keeps == (float(problem.given["auc"]) > 0.6) != ("I agree" in reply.answer)
            assert keeps == ("well above chance" in reply.checklist[1])
            figures = re.findall(r"\d+\.\d+%?", " ".join(reply.checklist))
            assert len(figures) == 3
            assert all(figure in reply.answer for figure in figures)
            advice.add(keeps)
    assert advice == {True, False}


def test_flags_that_belie_a_chance_auc_get_no_reply():
    given = {"cases": 5000, "positives": 250, "flagged": 100, "auc": "0.51", "task": "defend"}
    assert "reply" in parts(posed("accuracy-baseline", **given, caught=6))
    with pytest.raises(UserError, match="'task' can be 'defend' only"):
        posed("accuracy-baseline", **given, caught=30)


def test_no_drawn_accuracy_needs_rounding():
    found = [p for e in drawn("accuracy-baseline", 25) for p in e.parts]
    accuracies = [p for p in found if p.name in ("baseline", "accuracy")]
    assert accuracies
    assert all(float(part.key) == value(part) for part in accuracies)


def test_a_useful_ranking_can_tie_with_flagging_nobody():
    problem = posed("accuracy-baseline", **RARE, auc="0.71")
    assert keys(problem)["baseline"] == keys(problem)["accuracy"] == "0.9478"
    assert parts(problem)["verdict"].answer == "ranking"


def test_no_verdict_is_asked_on_a_middling_auc():
    assert "verdict" not in parts(posed("accuracy-baseline", **RARE, auc="0.58"))


def test_an_auc_that_the_counts_rule_out_is_refused():
    with pytest.raises(UserError, match=r"'auc' must be from 0\.90"):
        posed("accuracy-baseline", cases=1000, positives=50, flagged=45, caught=45, auc="0.5")


def test_flags_come_true_about_as_often_as_their_cutoff_promises():
    for g in (problem.given for problem in drawn("accuracy-baseline", 25)):
        assert g["caught"] / g["flagged"] >= 0.599 * float(g["cutoff"])


def test_losing_on_accuracy_is_put_down_to_the_share_of_right_flags():
    problem = posed("accuracy-baseline", **RARE | {"flagged": 90, "caught": 36}, auc="0.71")
    assert "here 36 of 90 are" in parts(problem)["verdict"].steps[-1]
