from collections import Counter

import numpy as np
import pytest
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import brier_score_loss, log_loss

from examdrill.errors import GivenError
from tests.question_bank.metrics import reference
from tests.support import drawn, keys, parts, posed, value

GROUPS = [["0.20", 100, 10], ["0.60", 50, 20]]


def from_groups(g):
    """Every part's answer, from the groups written out as single cases."""
    y = np.concatenate([np.arange(size) < found for _, size, found in g["groups"]])
    p = np.concatenate([np.full(size, float(p)) for p, size, _ in g["groups"]])
    # The drawn rates rise with the probabilities, so the isotonic fit is each group's rate.
    new = IsotonicRegression().fit_transform(p, y).round(9) if g["recalibrate"] else p
    before, after = p >= float(g["cutoff"]), new >= float(g.get("moved", g["cutoff"]))
    scores = [brier_score_loss(y, probabilities) for probabilities in (p, new)]
    changed = ["brier"] * (scores[0] != scores[1]) + ["flags"] * bool((before != after).any())
    low, high = ("high" if end > y[p == end].mean() else "low" for end in (p.min(), p.max()))
    return {
        "observed": y[p == p.max()].mean(),
        "pattern": low if low == high else {"low": "extreme", "high": "timid"}[low],
        "brier": scores[0],
        "effect": "both" if len(changed) == 2 else "".join(changed) or "neither",
        "brier-after": scores[1],
        "flagged-after": after.sum(),
    }


def test_keys_match_scikit_learn():
    for problem in drawn("calibration", 30):
        if "groups" in problem.given:
            expected = from_groups(problem.given)
        else:
            y, scaled = reference.arrays(problem.given)
            p = scaled / 10**8
            expected = {"brier": brier_score_loss(y, p), "log-loss": log_loss(y, p)}
        for part in problem.parts:
            answer = part.answer if part.kind == "choice" else pytest.approx(value(part))
            assert expected[part.name] == answer, problem.code


def test_every_pattern_and_effect_is_drawn():
    choices = [p for e in drawn("calibration", 30) for p in e.parts if p.kind == "choice"]
    assert Counter(name for name, _ in {(p.name, p.answer) for p in choices}) == {
        "pattern": 4,
        "effect": 4,
    }


def test_reference_values():
    brier = posed("calibration", **reference.listed("0.1- 0.9+ 0.8+ 0.3-"))
    loss = posed("calibration", **reference.listed("0.9+ 0.1- 0.2- 0.65+"))
    assert keys(brier)["brier"] == "0.0375"
    assert value(parts(loss)["log-loss"]) == pytest.approx(0.21616, abs=5e-6)


def test_moving_the_cutoff_changes_flags_and_recalibrating_changes_the_score():
    moved = keys(posed("calibration", groups=GROUPS, cutoff="0.5", moved="0.2"))
    refitted = keys(posed("calibration", groups=GROUPS, cutoff="0.3", recalibrate=True))
    assert (moved["brier"], moved["brier-after"], moved["flagged-after"]) == (
        "0.1600",
        "0.1600",
        "150",
    )
    assert (refitted["brier-after"], refitted["flagged-after"]) == ("0.1400", "50")


def test_an_infinite_log_loss_is_not_asked():
    certain = reference.listed("0+ 0.5-")
    assert keys(posed("calibration", **certain)) == {"brier": "0.6250"}
    with pytest.raises(GivenError, match="'asks' has 'log-loss'"):
        posed("calibration", **certain, asks=["log-loss"])


def test_scores_that_are_not_probabilities_are_refused():
    with pytest.raises(GivenError, match="'scores' needs probabilities from 0 to 1"):
        posed("calibration", **reference.listed("1.2+ 0.5-"))


def test_no_drawn_second_score_is_a_copy_of_the_first():
    answers = [keys(e) for e in drawn("calibration") if "brier-after" in parts(e)]
    assert answers
    assert all(key["brier-after"] < key["brier"] for key in answers)
