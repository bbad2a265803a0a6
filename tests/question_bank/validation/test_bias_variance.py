import numpy as np
import pytest

from examdrill.model.marker import mark
from examdrill.model.plots.model import Label, Line, Plot
from tests.question_bank.four_places import assert_reads
from tests.support import drawn, keys, parts, posed, value


def at_level(*levels):
    return [problem for problem in drawn("bias-variance") if problem.level in levels]


def test_keys_match_numpy():
    for problem in at_level("easy", "hard"):
        g, part = problem.given, parts(problem)
        fits, truth = np.array(g["predictions"], float), float(g["truth"])
        # Noise of one standard deviation either way has the stated variance.
        outcomes = truth + np.array([-1, 1]) * np.sqrt(float(g["noise"]))
        errors = ((fits[:, :, None] - outcomes) ** 2).mean(axis=(1, 2))
        assert value(part["bias"]) == pytest.approx((fits[0].mean() - truth) ** 2)
        assert value(part["variance"]) == pytest.approx(fits[-1].var())
        assert value(part["mse"]) == pytest.approx(errors.min())
        advice = f"Recommends Model {errors.argmin() + 1}"
        if problem.level == "easy":
            share = value(part["bias"]) / value(part["variance"])
            assert not 0.4 < share < 2.5
            advice = f"Advises a {'more' if share > 1 else 'less'} flexible"
        assert advice in part["advice"].checklist[-1]


def test_keys_match_the_plotted_curves():
    for problem in at_level("medium"):
        part, [chart] = parts(problem), [b for b in problem.stem if isinstance(b, Plot)]
        names = {m.at: m.text for m in chart.marks if isinstance(m, Label)}
        lines = [m.points for m in chart.marks if isinstance(m, Line)]
        curves = {names[points[-1]]: np.array(points)[:, 1] for points in lines}
        assert (np.diff(curves[part["falling"].key]) < 0).all()
        assert (np.diff(curves[part["variance"].key]) > 0).all()
        [test] = [y for y in curves.values() if np.diff(y).min() < 0 < np.diff(y).max()]
        start, end = map(int, problem.given["move"])
        trade = "falls, variance rises" if end > start else "rises, variance falls"
        way = "rises" if test[end - 1] > test[start - 1] else "falls"
        assert part["move"].answer == f"Bias {trade}, test MSE {way}"


def test_given_predictions():
    problem = posed("bias-variance", truth=10, noise=4, predictions=[[11, 12, 13, 16]])
    assert [keys(problem)[name] for name in ("bias", "variance", "mse")] == [
        "9.00",
        "3.50",
        "16.50",
    ]
    assert_reads(problem, "mse", ["MSE = 16.5", "9 + 3.5 + 4"], ["12.5"])
    assert mark(problem, parts(problem)["mse"], "10.5", {"bias": "3"}).verdict == "carried"
