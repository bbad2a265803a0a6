from scipy.optimize import brentq

from tests.question_bank.glm.reference import Fit, assert_keys
from tests.support import drawn, keys, parts, posed, value


def odds(fit, x, level):
    return fit.mean(x, level) / (1 - fit.mean(x, level))


def reaching(fit, level, p):
    return brentq(lambda x: fit.mean(x, level) - float(p), -200, 300)


def test_keys_match_statsmodels():
    for problem in drawn("odds-ratio"):
        g, fit = problem.given, Fit(problem.given, "logit")
        x, level = fit.x, fit.level
        against = fit.rival if "cutoff" in g else fit.baseline
        expected = {
            "odds": odds(fit, x, level),
            "probability": fit.mean(x, level),
            "level-ratio": odds(fit, x, level) / odds(fit, x, against),
            "slope-ratio": odds(fit, x + g.get("increase", 1), level) / odds(fit, x, level),
        }
        if "known" in g:
            [new] = [
                k for k in fit.others if f"= {k} and the same" in parts(problem)["moved"].prompt
            ]
            expected["moved"] = fit.mean(reaching(fit, fit.baseline, g["known"]), new)
        if "cutoff" in g:
            expected["crossing"] = reaching(fit, level, g["cutoff"])
            assert expected["crossing"] > 0
        assert_keys(problem, expected)


def test_reference_value():
    problem = posed("odds-ratio", intercept=5, slope=-0.65, value=5)
    assert round(value(parts(problem)["odds"]), 2) == 5.75
    assert keys(problem) == {"odds": "5.755", "probability": "0.852", "slope-ratio": "0.52"}


def test_the_draft_is_right_just_when_it_speaks_of_odds():
    written = [parts(e)["explain"] for e in drawn("odds-ratio") if e.level == "hard"]
    of_odds = ['"The odds of' in part.prompt for part in written]
    assert [part.key.startswith("The draft is right") for part in written] == of_odds
    assert 10 <= sum(of_odds) <= 30
