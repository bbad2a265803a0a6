"""Right working with four-place steps, and answers in a learner's own words."""

from math import log

import pytest

from examdrill.bank.drawing import from_code
from tests.question_bank.glm.by_hand import assert_right, chances, e, kept, verdict
from tests.support import BANK, drawn, keys, parts, posed


def figures(given):
    """The intercept, slope and value, and what each level adds."""
    shifts = {given["baseline"]: 0} | {k: float(v) for k, v in given["effects"].items()}
    return *(float(given[name]) for name in ("intercept", "slope", "value")), shifts


def means(a, b, x, shift):
    return [
        e(a + b * x + shift),
        kept(e(a) * e(b * x)) * e(shift),
        kept(e(a) * kept(e(b) ** x)) * e(shift),
    ]


def changes(*multipliers):
    return [100 * (kept(multiplier) - 1) for multiplier in multipliers]


def test_a_log_link_by_hand():
    for problem in drawn("log-link-effect"):
        g = problem.given
        (a, b, x, shifts), k, level = figures(g), g.get("increase", 1), g["group"]
        own, rival = (shifts[n] for n in sorted(g["effects"], key=lambda n: n != level))
        old, new = (own, rival) if g["task"] == "contrast" else (0, own)
        start, eta = a + b * x, a + b * x + shifts[level]
        assert_right(
            problem,
            prediction=means(a, b, x, shifts[level])[1:] if g["task"] == "contrast" else [],
            level_change=changes(e(new - old), e(new) / e(old), e(start + new) / e(start + old)),
            slope_change=changes(e(b * k), e(b) ** k, e(eta + b * k) / e(eta)),
            combined_change=changes(
                e(b * k - own), kept(e(b) ** k) / e(own), e(start + b * k) / e(eta)
            ),
        )


def test_a_logistic_model_by_hand():
    for problem in drawn("odds-ratio"):
        g = problem.given
        (a, b, x, shifts), k, level = figures(g), g.get("increase", 1), g["group"]
        own, rival = (shifts[n] for n in sorted(g["effects"], key=lambda n: n != level))
        old, eta = rival if "cutoff" in g else 0, a + b * x + shifts[level]
        p = float(g.get("known") or g.get("cutoff", 0.5))
        odds = kept(p / (1 - p))
        moved, logit = kept(odds * e(rival)), kept(log(odds))
        assert_right(
            problem,
            odds=means(a, b, x, own)[1:],
            probability=chances(eta),
            level_ratio=[e(own) / e(old)] if old else [],
            slope_ratio=[e(b) ** k, e(eta + b * k) / e(eta)],
            moved=[moved / (1 + moved), *chances(logit + rival)],
            crossing=[(z - a - own) / b for z in (logit, kept(log(p)) - kept(log(1 - p)))],
        )


def test_an_interaction_by_hand():
    for problem in drawn("interaction"):
        g = problem.given
        if g["link"] == "log":
            (a, b, x, shifts), k = figures(g), g["increase"]
            shift, d = shifts[g["group"]], float(g["interactions"][g["group"]])
            assert_right(
                problem,
                slope=changes(e(k * (b + d)), e(b + d) ** k, kept(e(b) ** k) * kept(e(d) ** k)),
                prediction=[kept(means(a, b, x, shift)[1]) * e(d * x)],
            )


def test_exposures_by_hand():
    for problem in drawn("offset-or-weight"):
        g = problem.given
        (a, b, x, shifts), size = figures(g), float(g["exposure"])
        rates = means(a, b, x, shifts[g["group"]])
        totals = [size * kept(rate) for rate in rates]
        assert_right(problem, prediction=totals if g["recorded"] == "total" else rates[1:])
        if "second" in g:
            x, other = map(float, g["second"])
            rate, whole = e(a + b * x), size + other
            by_shares = kept(kept(size / whole) * rates[0]) + kept(kept(other / whole) * rate)
            assert_right(problem, pooled=[(totals[0] + other * rate) / whole, by_shares])


def test_bic_by_hand():
    for rows in range(1500, 1700):
        model = {"terms": ["area"], "levels": {"area": 90}, "log_likelihood": -700.3}
        assert_right(posed("aic-bic", **model, rows=rows), bic=[1400.6 + 90 * kept(log(rows))])


def test_scaled_deviances_by_hand():
    for problem in drawn("deviance-test"):
        if phi := problem.given.get("dispersion"):
            small, large = (kept(float(d) / float(phi)) for d in problem.given["deviances"])
            assert_right(problem, statistic=[small - large])


@pytest.mark.parametrize(
    ("code", "key", "typed", "too_far"),
    [
        ("log-link-effect-medium-s9v7jh25-ew25q8", "12.6", "12.7", "12.9"),
        ("log-link-effect-hard-f5tf33uy-fnpy8j", "8.8", "8.7", "8.5"),
    ],
)
def test_rounding_on_the_way_moves_a_last_digit(code, key, typed, too_far):
    problem = from_code(BANK, code)
    [name] = [name for name, written in keys(problem).items() if written == key]
    assert verdict(problem, name, typed) == "right"
    assert verdict(problem, name, too_far) == "wrong"


@pytest.mark.parametrize(
    "values",
    [
        {"intercept": -9, "slope": 0.2, "value": 1},
        {"intercept": 1, "slope": 0.00002, "value": 1, "increase": 10000},
    ],
)
def test_a_factor_that_four_places_would_lose_widens_nothing(values):
    problem = posed("log-link-effect", **values)
    assert keys(problem)["slope-change"] == "22.1"
    assert parts(problem)["slope-change"].reach is None


MODEL = {"intercept": 1, "slope": 0.2, "value": 5}
RISE = "log-link-effect", MODEL
FALL = "log-link-effect", MODEL | {"slope": -0.1}
COST = "log-link-effect", MODEL | {"intercept": 5, "setting": "repairs"}
CHEAPER = "log-link-effect", COST[1] | {"slope": -0.1}
ODDS = "odds-ratio", MODEL | {"slope": 0.1, "setting": "fraud"}
CUTOFF = "odds-ratio", MODEL | {"intercept": -0.28, "cutoff": 0.5, "setting": "fraud"}
LINES = {"effects": {"B": 35}, "interactions": {"B": -10}, "task": "gap", "setting": "pets"}
SLOPES = "interaction", MODEL | LINES | {"intercept": 400}
TOTAL = "offset-or-weight", MODEL | {"recorded": "total", "exposure": 2, "multiple": 3}
FIT = {"terms": ["age", "region"], "log_likelihood": -100, "rows": 200}
STEP = "aic-bic", FIT | {"moves": {"age": -110, "region": -101.5}}
SIZES = "aic-bic", {"parameters": 3, "log_likelihood": -100, "rows": 50, "rivals": [[-97.5, 5]]}
TEST = "deviance-test", {"deviances": [110, 100], "added": ["x", "z"]}


@pytest.mark.parametrize(
    ("source", "name", "right", "not_right"),
    [
        (RISE, "slope-change", "increases by 22.1%", "decreases by 22.1%"),
        (RISE, "slope-change", "22.1% higher", "reduces by 22.1%"),
        (RISE, "slope-change", "percentage change = 22.1", "22.1% declines"),
        (FALL, "slope-change", "decreases by 9.5%", "rises by 9.5%"),
        (FALL, "slope-change", "falls by 9.5%", "9.5%"),
        (FALL, "slope-change", "-9.5% decrease", "-9.5 dollars"),
        (CHEAPER, "slope-change", "the cost falls by 9.5%", "the cost rises by 9.5%"),
        (CHEAPER, "slope-change", "expected cost is 9.5% lower", "expected cost is 9.5% higher"),
        (SLOPES, "slope", "-9.80 dollars per year of age", "-9.80 dollars per month"),
        (SLOPES, "slope", "the bill falls by $9.80 per year", "the bill rises by $9.80"),
        (ODDS, "slope-ratio", "factor = 1.11", "probability = 1.11"),
        (SIZES, "aic-step", "model 2", "model 1"),
        (COST, "prediction", "expected cost = $403 per claim", "403 claims"),
        (ODDS, "odds", "odds = 4.482 to 1", "probability = 4.482"),
        (ODDS, "probability", "P(Y=1) = 0.818", "P(Y=0) = 0.818"),
        (ODDS, "slope-ratio", "OR = 1.11", "1.11% higher"),
        (ODDS, "slope-ratio", "1.11x", "odds = 1.11"),
        (CUTOFF, "crossing", "delay = 1.4 days", "1.4 weeks"),
        (SLOPES, "slope", "falls by $9.80 per year", "rises by $9.80"),
        (SLOPES, "gap", "$15 less", "$15 more"),
        (TOTAL, "prediction", "14.78 events", "14.78 events per unit"),
        (TOTAL, "argument", "log offset", "offset"),
        (TOTAL, "variance", "3 and 3", "3 and 9"),
        (TOTAL, "variance", "both x3", "both x9"),
        (TOTAL, "variance", "both triple", "both double"),
        (STEP, "parameters", "3 parameters", "3 terms"),
        (STEP, "aic", "AIC = 206.0", "BIC = 206.0"),
        (STEP, "aic-step", "no change", "remove region"),
        (STEP, "bic-step", "remove region", "do nothing"),
        (TEST, "statistic", "chi-square = 10", "df = 10"),
        (TEST, "degrees", "2 df", "2 terms"),
        (TEST, "verdict", "reject, above", "do not reject, above"),
    ],
)
def test_words_round_an_answer(source, name, right, not_right):
    problem = posed(source[0], **source[1])
    assert verdict(problem, name, right) == "right"
    assert verdict(problem, name, not_right) in ("wrong", "unreadable")


SCALED = "deviance-test", TEST[1] | {"dispersion": 2}
EASY_SLOPES = "interaction", SLOPES[1] | {"task": "slopes"}


@pytest.mark.parametrize(
    ("source", "earlier", "name", "typed"),
    [
        (RISE, {"linear_predictor": "1.0"}, "prediction", "2.718"),
        (EASY_SLOPES, {"baseline_slope": "-9.8"}, "slope", "-19.8"),
        (SLOPES, {"slope": "0.2"}, "prediction", "436"),
        (SLOPES, {"prediction": "436"}, "gap", "35"),
        (TOTAL, {"argument": "C"}, "prediction", "7.39"),
        (STEP, {"parameters": "2"}, "aic", "204.0"),
        (SCALED, {"statistic": "10"}, "verdict", "reject, above"),
    ],
)
def test_a_slip_is_carried(source, earlier, name, typed):
    problem = posed(source[0], **source[1])
    assert verdict(problem, name, typed) == "wrong"
    assert verdict(problem, name, typed, **earlier) == "carried"


@pytest.mark.parametrize(
    ("code", "letter"),
    [
        ("deviance-test-medium-7fqw9umd-paq2r9", "D"),
        ("deviance-test-medium-y4a6e649-95wa38", "C"),
        ("deviance-test-medium-eggmuhng-ufq8xh", "D"),
    ],
)
def test_a_released_code_keeps_the_order_of_its_options(code, letter):
    assert keys(from_code(BANK, code))["nested"] == letter
