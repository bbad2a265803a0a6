from decimal import Decimal

import numpy as np
import pytest
import sympy
from scipy.special import expit, logit
from sklearn.metrics import roc_auc_score

from examdrill.errors import UserError
from examdrill_bank.cutoffs._transforms import FUNCTIONS
from tests.question_bank.four_places import kept, moved_by_rounding, verdict
from tests.support import drawn, keys, parts, posed, value

NUMPY = {
    "log": lambda s, a: np.log(s),
    "logit": lambda s, a: logit(s),
    "sigmoid": lambda s, a: expit(s),
    "square": lambda s, a: np.square(s),
    "root": lambda s, a: np.sqrt(s),
    "complement": lambda s, a: 1 - s,
    "negative-log": lambda s, a: -np.log(s),
    "reciprocal": lambda s, a: np.reciprocal(s),
    "cap": np.minimum,
    "parabola": lambda s, a: np.square(s - a),
    "variance": lambda s, a: s - s * s,
}
RULES = {
    "at-least": np.greater_equal,
    "above": np.greater,
    "at-most": np.less_equal,
    "below": np.less,
}
EFFECTS = {(1,): "keeps", (-1,): "reverses", (0,): "ties", (0, 1): "ties", (-1, 1): "breaks"}


def assert_matches_a_fine_grid(problem):
    low, high = (-9, 9) if problem.given["function"] == "sigmoid" else (0, 1)
    g, part = {"low": low, "high": high} | problem.given, parts(problem)
    low, high, cutoff = (round(1000 * float(g[name])) for name in ("low", "high", "cutoff"))
    steps = np.arange(low + 1, high)
    new = NUMPY[g["function"]](steps / 1000, float(g.get("parameter", 0))).round(12)
    [image] = new[steps == cutoff]
    assert part["order"].answer == EFFECTS[tuple(np.unique(np.sign(np.diff(new))))]
    assert value(part["value"]) == pytest.approx(image)
    flags = steps >= cutoff if g["rule"] == ">=" else steps > cutoff
    fitting = [name for name, test in RULES.items() if (test(new, image) == flags).all()]
    assert [part["rule"].answer] == (fitting or ["none"])
    if not fitting:
        assert np.intersect1d(new[flags], new[~flags]).size
    if "auc" in part:
        assert part["auc"].answer == effect_on_auc(steps, new)


def effect_on_auc(old, new):
    """Over test sets that lie in the low half, the high half and the whole of the range."""
    rng, size, relations = np.random.RandomState(0), len(old), {"same", "complement"}
    for rows in (slice(None, size // 2), slice(size // 2, None), slice(None)):
        actual = old[rows] + rng.normal(0, size / 4, len(old[rows])) > np.median(old[rows])
        before, after = (roc_auc_score(actual, scores[rows]) for scores in (old, new))
        expected = {"same": before, "complement": 1 - before}
        relations = {name for name in relations if abs(expected[name] - after) < 1e-12}
    return next(iter(relations), "unknown")


def test_keys_match_numpy_on_a_fine_grid():
    problems = drawn("transform-scores")
    assert {problem.given["function"] for problem in problems} == set(NUMPY)
    for problem in problems:
        assert_matches_a_fine_grid(problem)


@pytest.mark.parametrize("function", ["cap", "parabola"])
@pytest.mark.parametrize("parameter", ["0.2", "0.5", "0.8", "1", "1.5"])
@pytest.mark.parametrize("rule", [">=", ">"])
def test_cutoffs_on_the_bend_and_on_its_mirror_images(function, parameter, rule):
    given = {"function": function, "parameter": parameter, "rule": rule}
    for cutoff in ("0.2", "0.4", "0.5", "0.6", "0.8"):
        assert_matches_a_fine_grid(posed("transform-scores", **given, cutoff=cutoff))


@pytest.mark.parametrize(
    ("low", "high", "cutoff", "effect"),
    [(0, 1, 0.5, "keeps"), (-1, 0, -0.5, "reverses"), (-1, 1, 0.5, "breaks")],
)
def test_the_range_decides_what_a_square_does(low, high, cutoff, effect):
    problem = posed("transform-scores", function="square", low=low, high=high, cutoff=cutoff)
    assert (parts(problem)["order"].answer, keys(problem)["value"]) == (effect, "0.250")


@pytest.mark.parametrize(
    ("given", "field"),
    [
        ({"function": "log", "low": -1}, "low"),
        ({"function": "logit", "high": 2}, "high"),
        ({"function": "root", "high": 0.5}, "cutoff"),
        ({"function": "sigmoid", "low": 0}, "low"),
        ({"function": "sigmoid", "cutoff": 21}, "cutoff"),
        ({"function": "log", "auc": 0.5}, "auc"),
        ({"function": "log", "auc": 71}, "auc"),
        ({"function": "cap"}, "parameter"),
        ({"function": "cap", "parameter": 0}, "parameter"),
        ({"function": "log", "parameter": 2}, "parameter"),
    ],
)
def test_impossible_values_are_refused(given, field):
    with pytest.raises(UserError, match=f"field '{field}'"):
        posed("transform-scores", **{"cutoff": 0.5} | given)


def test_a_margin_and_its_probability_have_one_auc():
    problem = posed("transform-scores", function="sigmoid", cutoff=0, auc=0.71)
    assert keys(problem) == {"order": "A", "value": "0.500", "rule": "A", "auc": "A"}
    for typed in ("0.71", "unchanged", "the AUC is still 0.71", "The AUC is 0.71."):
        assert verdict(problem, "auc", typed) == "right"
    for typed in ("0.29", "the AUC becomes 0.29"):
        assert verdict(problem, "auc", typed) == "wrong"


def test_only_the_hard_level_loses_the_order():
    for problem in drawn("transform-scores"):
        part = parts(problem)
        assert problem.level == "hard" or part["order"].answer in ("keeps", "reverses")
        assert ("auc" in part) == (problem.level != "easy")
        if part["order"].answer == "ties":
            assert "become a tie" in part["auc"].steps[-1]


def test_a_probability_worked_to_four_places_is_right():
    moved = 0
    for margin in (Decimal(n) / 20 for n in range(-60, 41)):
        problem = posed("transform-scores", function="sigmoid", cutoff=str(margin))
        odds, against = kept(margin.exp()), kept((-margin).exp())
        moved += moved_by_rounding(problem, "value", odds / (1 + odds), 1 / (1 + against))
    assert moved


@pytest.mark.parametrize("sound", ["within", "auc", "top"])
def test_every_other_conclusion_about_retraining_is_a_named_mistake(sound):
    part = parts(posed("transform-scores", function="logit", cutoff=0.4, retrained=sound))[
        "retrained"
    ]
    assert part.answer == sound
    assert {part.key, *part.traps.values()} == set(part.lettered)
    assert sum(text.startswith("On the same test set") for text in part.texts) == 3


@pytest.mark.parametrize("name", FUNCTIONS)
def test_sympy_proves_the_signs_of_the_slope(name):
    function = FUNCTIONS[name]
    # As x runs over the positive numbers, the score runs over one side of the bend, or its domain.
    x, a = sympy.Symbol("x", positive=True), sympy.Symbol("a")
    if function.has_parameter or function.bend is not None:
        bend = a if function.has_parameter else sympy.Rational(str(function.bend))
        sides = [(bend - x, -1), (bend + x, 1)]
    else:
        low, high = function.domain
        sides = [(x - 1 / x if low is None else x if high is None else x / (1 + x), 1)]
    for (score, direction), sign in zip(sides, function.signs, strict=True):
        slope = sympy.together(direction * function.formula(score, a, sympy).diff(x))
        assert {1: slope.is_positive, -1: slope.is_negative, 0: slope.is_zero}[sign]
