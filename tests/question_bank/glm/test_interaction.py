from collections import Counter

from scipy.optimize import brentq

from examdrill_bank.common.scenarios.glm_settings import MEANS
from tests.question_bank.glm.reference import Fit, assert_keys
from tests.support import drawn, keys, parts, posed


def gap(x, fit):
    return fit.mean(x, fit.level) - fit.mean(x, fit.baseline)


def test_keys_match_statsmodels():
    for problem in drawn("interaction"):
        link, rise = problem.given["link"], problem.given["increase"]
        fit = Fit(problem.given, link)
        expected = {
            "prediction": fit.mean(fit.x, fit.level),
            "gap": gap(fit.x, fit),
            "crossing": brentq(gap, -10, 90, args=(fit,)),
        }
        for name, level in [("slope", fit.level), ("baseline-slope", fit.baseline)]:
            before, after = fit.mean(fit.x, level), fit.mean(fit.x + rise, level)
            expected[name] = 100 * (after / before - 1) if link == "log" else after - before
        assert expected["prediction"] > 0
        assert_keys(problem, expected)


def test_given_coefficients():
    problem = posed(
        "interaction", intercept=50, slope=20, value=4, effects={"B": 35}, interactions={"B": -10}
    )
    assert keys(problem) == {"baseline-slope": "20", "slope": "10", "prediction": "125"}


def test_the_manager_is_right_only_if_the_gap_keeps_its_sign_over_the_data():
    verdicts = Counter()
    for problem in (e for e in drawn("interaction", 100) if e.level == "hard"):
        fit, span = Fit(problem.given, "log"), MEANS[problem.given["setting"]].numeric.span
        ends = sum(gap(x, fit) * gap(0, fit) > 0 for x in span)
        verdict = ["is the wrong way round", "holds for only part", "is right"][ends]
        assert parts(problem)["explain"].answer.startswith(f"Your conclusion {verdict}")
        verdicts[verdict] += 1
    assert len(verdicts) == 3
    assert max(verdicts.values()) < 65


def test_the_levels_keep_their_natural_order_in_the_middle_of_the_data():
    for problem in drawn("interaction"):
        g, setting = problem.given, MEANS[problem.given["setting"]]
        fit = Fit(g, g["link"])
        levels = [k for k in setting.factor.levels if k in (g["baseline"], *g["effects"])]
        means = [fit.mean(setting.numeric.mean, level) for level in levels]
        assert means == sorted(means)
