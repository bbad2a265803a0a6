"""Right working with four-place steps, and answers in a learner's own words."""

from random import Random

import pytest

from tests.question_bank.glm.by_hand import assert_right, chances, kept, verdict
from tests.support import posed


def gaps(high, low):
    pairs = zip(chances(high), chances(low), strict=True)
    return [kept(a) - kept(b) for a, b in pairs]


def remainders(log_odds):
    return [1 - kept(chance) for chance in chances(log_odds)] + chances(-log_odds)


def rising_pairs():
    """Given values, since a drawn problem avoids those whose last digit is in doubt."""
    rng = Random(0)
    return [sorted(n / 100 for n in rng.sample(range(-300, 300), 2)) for _ in range(150)]


def test_an_ordered_logit_by_hand():
    for low, high in rising_pairs():
        model = {"thresholds": [low, high], "slopes": [0.35, -0.61594057], "values": [2, 1]}
        eta = 0.7 - kept(0.61594057)
        assert_right(
            posed("ordered-logit", **model),
            at_most=chances(low - eta),
            level=gaps(high - eta, low - eta) + gaps(eta - low, eta - high),
            above=remainders(high - eta),
        )
        even = (high + kept(0.61594057)) / 0.35
        assert_right(posed("ordered-logit", **model, task="interpret"), even=[even])


def test_split_models_by_hand():
    for low, high in rising_pairs():
        problem = posed("above-k", above=[high, low], scale="log-odds", actual={"A": 1, "B": 3})
        assert_right(problem, level=gaps(high, low), lowest=remainders(high))


SPLITS = {"above": [0.7, 0.25], "setting": "injury"}
COUNTS = "above-k", SPLITS | {"counts": [50, 30, 20]}
CASES = "above-k", SPLITS | {"actual": {"A": 1, "B": 3, "C": 2}}
SLOPES = "above-k", SPLITS | {"slopes": [[[0.3, 0.1], [0.4, 0.1]], [[-0.1, 0.1], [-0.9, 0.1]]]}
FIT = {"thresholds": [0.5, 1.8], "slopes": [0.5], "values": [2], "setting": "injury"}
LOGIT, SPEED = ("ordered-logit", FIT), ("ordered-logit", FIT | {"task": "interpret"})
LATENT = "ordered-logit", FIT | {"task": "output"}
MISSES = "level-error", {"actual": [1, 2, 3, 4], "predicted": [[4, 2, 3, 4], [3, 2, 3, 4]]}
SIZES = {"levels": 4, "numeric": 10, "deviances": [900, 850], "project": ["ordered-logit", 1]}
MODELS = "ordinal-model-choice", SIZES


@pytest.mark.parametrize(
    ("source", "name", "right", "not_right"),
    [
        (COUNTS, "positives", "50 of 100 claims", "50 of 80"),
        (COUNTS, "level", "P(Y=2) = 0.45", "P(Y>2) = 0.45"),
        (COUNTS, "likeliest", "2", "3"),
        (COUNTS, "likeliest", "moderate", "minor"),
        (CASES, "recoded", "claims B and C", "claims A and C"),
        (SLOPES, "one-slope", "speed", "speed and stars"),
        (LOGIT, "at-most", "P(Y ≤ 1) = 0.378", "P(Y > 1) = 0.378"),
        (LOGIT, "above", "P(Y = 3) = 0.310", "P(Y = 2) = 0.310"),
        (LATENT, "noise", "ε = 0.80", "ε = 1.80"),
        (LATENT, "noise", "ϵ = 0.8", "noise < 0.8"),
        (LATENT, "noise", "ε > 0.8", "ε ≤ 0.8"),
        (SPEED, "odds-ratio", "factor = 1.65", "factor = 0.5"),
        (SPEED, "odds-ratio", "1.65 times", "1.65 km/h"),
        (SPEED, "even", "36 km/h", "3.60 km/h"),
        (SPEED, "even", "speed = 3.60", "stars = 3.60"),
        (MISSES, "mean-error", "MAE = 0.75 levels", "accuracy = 0.75"),
        (MISSES, "better", "MAE", "accuracy and MAE"),
        (MODELS, "ordered", "13 parameters", "13 slopes"),
        (MODELS, "aic-gap", "10 lower", "10 higher"),
        (MODELS, "aic-gap", "the AIC falls by 10 points", "the AIC rises by 10 points"),
        (MODELS, "model", "proportional odds", "OLS"),
    ],
)
def test_words_round_an_answer(source, name, right, not_right):
    problem = posed(source[0], **source[1])
    assert verdict(problem, name, right) == "right"
    assert verdict(problem, name, not_right) in ("wrong", "unreadable")
