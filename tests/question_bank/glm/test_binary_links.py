from math import log

import numpy as np
import pytest
from scipy.stats import bernoulli
from statsmodels.genmod.families import links

from examdrill.errors import GivenError
from tests.question_bank.glm.by_hand import assert_right, kept, verdict
from tests.question_bank.glm.reference import assert_keys
from tests.support import drawn, keys, parts, posed

LINKS = {"probit": links.Probit(), "cloglog": links.CLogLog(), "logit": links.Logit()}


def odds(p):
    return p / (1 - p)


def test_keys_match_statsmodels_and_four_places_are_enough():
    for problem in drawn("binary-links", 25):
        g = problem.given
        start = float(g["intercept"]) + float(g.get("effects", {}).get(g.get("group"), 0))
        xs = [float(g["value"]), float(g["value"]) + g.get("increase", 0)]
        etas = start + float(g["slope"]) * np.array(xs + [float(x) for x, _ in g["outcomes"]])
        before, after, *ps = LINKS[g["link"]].inverse(etas)
        ys = [int(y) for _, y in g["outcomes"]]
        expected = {"linear-predictor": etas[0], "probability": before}
        expected["odds-ratio"] = odds(after) / odds(before)
        assert_keys(problem, expected | {"log-likelihood": bernoulli.logpmf(ys, ps).sum()})
        logs = [kept(log(kept(p if y else 1 - p))) for p, y in zip(ps, ys, strict=True)]
        ratio = kept(odds(kept(after))) / kept(odds(kept(before)))
        assert_right(problem, odds_ratio=[ratio], log_likelihood=[sum(logs)])
        if g["link"] == "probit":
            table = problem.stem[-1]
            assert {f"{abs(eta):.2f}" for eta in etas} <= set(table.header)


def test_the_advice_follows_the_link_and_the_fits():
    for problem in drawn("binary-links", 25)[25:]:
        g, answer = problem.given, parts(problem)["explain"].answer
        if "fits" in g:
            own, logit = map(float, g["fits"])
            assert ("We lose" in answer) == (own - logit > 2)
        else:
            assert answer.startswith("It is sound") == (g["link"] == "logit")


def test_a_textbook_probit():
    problem = posed("binary-links", link="probit", intercept=-2, slope=0.25, value=4)
    assert keys(problem)["probability"] == "0.159"
    assert verdict(problem, "probability", "p = 1 - 0.8413") == "right"
    assert verdict(problem, "probability", "15.9%") == "right"
    assert verdict(problem, "probability", "0.841", linear_predictor="1") == "carried"
    with pytest.raises(GivenError, match="'value'"):
        posed("binary-links", link="probit", intercept=-2, slope=0.25, value=40)
