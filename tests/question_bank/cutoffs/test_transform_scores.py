import subprocess
import sys

import numpy as np
import pytest
from scipy.special import logit

from examdrill.errors import UserError
from tests.support import drawn, keys, parts, posed, value

NUMPY = {
    "log": lambda s, a: np.log(s),
    "logit": lambda s, a: logit(s),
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


def assert_matches_a_fine_grid(exercise):
    g, part = exercise.given, parts(exercise)
    low, high, cutoff = (round(1000 * float(g[name])) for name in ("low", "high", "cutoff"))
    steps = np.arange(low + 1, high)
    new = NUMPY[g["function"]](steps / 1000, float(g.get("parameter", 0))).round(12)
    [image] = new[steps == cutoff]
    assert part["order"].answer == EFFECTS[tuple(np.unique(np.sign(np.diff(new))))]
    assert value(part["value"]) == pytest.approx(image)
    fitting = [
        name for name, test in RULES.items() if (test(new, image) == (steps >= cutoff)).all()
    ]
    assert [part["rule"].answer] == (fitting or ["none"])
    if not fitting:
        assert np.intersect1d(new[steps >= cutoff], new[steps < cutoff]).size


def test_keys_match_numpy_on_a_fine_grid():
    exercises = drawn("transform-scores")
    assert {exercise.given["function"] for exercise in exercises} == set(NUMPY)
    for exercise in exercises:
        assert_matches_a_fine_grid(exercise)


@pytest.mark.parametrize("function", ["cap", "parabola"])
@pytest.mark.parametrize("parameter", ["0.2", "0.5", "0.8", "1", "1.5"])
def test_cutoffs_on_the_bend_and_on_its_mirror_images(function, parameter):
    for cutoff in ("0.2", "0.4", "0.5", "0.6", "0.8"):
        assert_matches_a_fine_grid(
            posed("transform-scores", function=function, parameter=parameter, cutoff=cutoff)
        )


@pytest.mark.parametrize(
    ("low", "high", "cutoff", "effect"),
    [(0, 1, 0.5, "keeps"), (-1, 0, -0.5, "reverses"), (-1, 1, 0.5, "breaks")],
)
def test_the_range_decides_what_a_square_does(low, high, cutoff, effect):
    exercise = posed("transform-scores", function="square", low=low, high=high, cutoff=cutoff)
    assert (parts(exercise)["order"].answer, keys(exercise)["value"]) == (effect, "0.250")


@pytest.mark.parametrize(
    ("given", "field"),
    [
        ({"function": "log", "low": -1}, "low"),
        ({"function": "logit", "high": 2}, "high"),
        ({"function": "root", "high": 0.5}, "cutoff"),
        ({"function": "cap"}, "parameter"),
        ({"function": "cap", "parameter": 0}, "parameter"),
        ({"function": "log", "parameter": 2}, "parameter"),
    ],
)
def test_impossible_values_are_refused(given, field):
    with pytest.raises(UserError, match=f"field '{field}'"):
        posed("transform-scores", cutoff=0.5, **given)


def test_loading_the_question_does_not_load_sympy():
    code = "import sys, examdrill_bank.cutoffs.transform_scores; print('sympy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
