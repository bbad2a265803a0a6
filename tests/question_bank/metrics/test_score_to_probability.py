import pytest
from scipy.optimize import brentq
from scipy.special import expit

from examdrill.model.marker import mark
from tests.support import drawn, keys, parts, posed, value


def solved(g):
    """Every answer that these values allow, with inverses found by root-finding."""

    def chance(score):
        return expit(float(g["intercept"]) + float(g["slope"]) * float(score))

    def score_at(p):
        return brentq(lambda score: chance(score) - float(p), -50, 50)

    answers = {}
    if "score" in g:
        p = chance(g["score"])
        answers |= {"odds": p / (1 - p), "probability": p}
    if "probability" in g:
        answers["score"] = score_at(g["probability"])
    if "cutoff" in g:
        answers["score-cutoff"] = score_at(g["cutoff"])
    if "scores" in g:
        flags = [name for name, s in g["scores"].items() if chance(s) >= float(g["cutoff"])]
        answers["flagged"] = tuple(flags)
    if "score_cutoff" in g:
        answers["probability-cutoff"] = chance(g["score_cutoff"])
    if g["rival_kind"] == "unscaled":
        answers["higher"] = "unknown"
    else:
        rival = float(g["rival"])
        other = expit(rival) if g["rival_kind"] == "margin" else rival / (1 + rival)
        assert abs(p - other) > 0.03
        answers["higher"] = "first" if p > other else "second"
    return answers


def test_keys_match_scipy():
    for problem in drawn("score-to-probability"):
        expected = solved(problem.given)
        for part in problem.parts:
            if part.kind == "number":
                assert value(part) == pytest.approx(expected[part.name], abs=1e-9)
            else:
                assert part.answer == expected[part.name]


def test_the_odds_of_a_logit_with_a_negative_slope():
    problem = posed("score-to-probability", intercept=5, slope="-0.65", score=5)
    assert round(value(parts(problem)["odds"]), 2) == 5.75
    assert keys(problem) == {"odds": "5.755", "probability": "0.852"}


def test_wrong_odds_are_carried_forward():
    problem = posed("score-to-probability", score="1.5")
    marked = mark(problem, parts(problem)["probability"], "0.6", {"odds": "1.5"})
    assert marked.verdict == "carried"


def test_a_margin_of_zero_is_flagged_at_one_half():
    problem = posed("score-to-probability", cutoff="0.5", scores={"A": "0", "B": "-0.001"})
    assert keys(problem) == {"score-cutoff": "0.00", "flagged": "A"}


def test_the_working_shows_enough_of_the_cutoff_to_place_a_near_score():
    problem = posed("score-to-probability", cutoff="0.3", scores={"A": "-0.848", "B": "1"})
    assert keys(problem)["flagged"] == "B"
    assert "-0.847" in parts(problem)["flagged"].steps[0]


@pytest.mark.parametrize(
    ("score", "rival", "kind"), [("0", "1", "odds"), ("0.7", "0.70", "margin")]
)
def test_two_models_can_agree(score, rival, kind):
    problem = posed("score-to-probability", score=score, rival=rival, rival_kind=kind)
    assert parts(problem)["higher"].answer == "equal"
