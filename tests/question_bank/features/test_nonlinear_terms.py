import numpy as np
import pytest

from tests.question_bank.four_places import assert_reads
from tests.support import drawn, keys, parts, posed, value


def model(given):
    b0, b1, b2 = map(float, given["coefficients"])
    knots = list(map(int, given.get("knots") or ()))
    line = {
        "square": lambda x: np.polyval([b2, b1, b0], x),
        "hinge": lambda x: b0 + b1 * x + b2 * np.clip(x - knots[0], 0, None),
        "bins": lambda x: b0 + np.array([0, b1, b2])[np.digitize(x, knots)],
    }[given["form"]]
    return (lambda x: np.exp(line(x))) if given["task"] == "log" else line


def test_keys_and_descriptions_match_numpy():
    for problem in drawn("nonlinear-terms"):
        g, part = problem.given, parts(problem)
        predict, (low, high) = model(g), map(int, g["observed"])
        first, second = predict(np.array(g["values"], float))
        for name, expected in {"first": first, "second": second, "prediction": second}.items():
            assert name not in part or value(part[name]) == pytest.approx(expected)
        heights = predict(np.linspace(low, high, 200))
        assert heights.min() > 0
        signs = [sign for sign in np.sign(np.diff(heights)) if sign]
        start, end = ("rises" if sign > 0 else "falls" for sign in (signs[0], signs[-1]))
        pattern = f"{start} all the way" if start == end else f"{start} and then {end}"
        assert pattern in part["explain"].answer
        assert ("not rely" in part["explain"].answer) == (int(g["wanted"]) > high)
        if problem.level == "easy":
            far = predict(np.array([1000.0, 2000, 3000]))
            tail = "bins" if far[0] == far[1] else "hinge"
            assert part["tail"].answer == ("square" if abs(np.diff(far, 2)) > 1e-6 else tail)
        elif problem.level == "medium":
            turn = value(part["turn"])
            assert predict(turn - 1) == pytest.approx(predict(turn + 1))
            assert part["pattern"].lettered[part["pattern"].key] == f"It {pattern}"
        else:
            assert value(part["slope"]) == pytest.approx(
                100 * predict(high) / predict(high - 1) - 100
            )


def test_mileage_against_horsepower():
    problem = posed(
        "nonlinear-terms",
        form="square",
        coefficients=[56.9001, -0.4662, 0.0012],
        observed=[46, 230],
        values=[98, 150],
        wanted=300,
        task="turn",
    )
    assert [keys(problem)[name] for name in ("turn", "prediction")] == ["194.3", "13.97"]
    assert_reads(problem, "turn", ["x = 194.25", "0.4662 / (2 * 0.0012)"], ["388.5"])
    assert_reads(problem, "pattern", ["U-shaped", "falls then rises"], ["rises then falls"])
