from collections import Counter

import numpy as np
import pytest
from scipy.stats import linregress
from statsmodels.tsa.stattools import acf

from examdrill.errors import GivenError
from examdrill.model.plots.description import describe
from tests.question_bank.four_places import assert_reads
from tests.question_bank.series.series_keys import assert_keys, floats
from tests.support import drawn, keys, parts, posed


def nearest_correlogram(rs):
    lags = np.arange(1, len(rs) + 1)
    shapes = {"white-noise": 0.0, "positive": 0.6, "negative": -0.6, "walk": 0.95}
    return min(shapes, key=lambda name: np.sum((rs - shapes[name] ** lags) ** 2))


def best_model(ys):
    """By BIC, with each model fitted by least squares to the same quarters."""
    t, steps = np.arange(len(ys))[2:], np.diff(ys)
    one = np.ones(len(t))
    models = {
        "noise": (ys[2:], [one]),
        "season": (ys[2:], [t % 4 == quarter for quarter in range(4)]),
        "trend": (ys[2:], [one, t]),
        "walk": (steps[1:], [one]),
        "momentum": (steps[1:], [one, steps[:-1]]),
    }

    def bic(name):
        target, columns = models[name]
        [rss] = np.linalg.lstsq(floats(columns).T, target, rcond=None)[1]
        return len(t) * np.log(rss) + len(columns) * np.log(len(t))

    return min(models, key=bic)


def test_keys_match_statsmodels_and_independent_rules():
    for problem in drawn("autocorrelation"):
        given = problem.given
        ys, rs, chart = (floats(given[name]) for name in ("values", "correlations", "chart"))
        scores = rs * np.sqrt(given["length"])
        expected = {
            "autocorrelation": acf(np.diff(ys) if len(chart) else ys, nlags=3)[given["lag"]],
            "control-limit": ys.mean() + 3 * ys.std(ddof=1),
            "significant": tuple(str(lag + 1) for lag in np.flatnonzero(abs(scores) > 2)),
            "process": best_model(chart) if len(chart) else nearest_correlogram(rs),
        }
        assert_keys(problem, expected)
        if "significant" in parts(problem):
            assert abs(abs(scores) - 2).min() > 0.2


def test_a_level_that_moves_does_so_plainly_and_every_process_is_drawn():
    charts = [problem for problem in drawn("autocorrelation") if problem.given["chart"]]
    for problem in charts:
        ys, process = floats(problem.given["chart"]), parts(problem)["process"].answer
        is_stable = process in ("noise", "season")
        assert ys.min() > 0
        assert abs(linregress(range(len(ys)), ys).rvalue) < 0.35 or not is_stable
        assert ", ".join(map(str, problem.given["chart"])) in describe(problem.stem[1])
    counts = Counter(parts(problem)["process"].answer for problem in charts)
    assert len(counts) == 5 and max(counts.values()) < len(charts) / 2


def test_a_textbook_problem():
    problem = posed("autocorrelation", values=[1, 1.5, 1.6, 1.4, 1.5, 1.7], lag=3)
    assert keys(problem)["autocorrelation"] == f"{0.0625 / 0.295:.3f}"


def test_answers_as_people_type_them():
    problem = posed("autocorrelation", values=[1, 2, 3, 4, 5], correlations=[0.3, 0.1, -0.25])
    assert_reads(problem, "autocorrelation", ["r1 = 0.4", "4/10"], ["1", "0.667"])
    assert_reads(problem, "significant", ["1, 3", "lags 1 and 3"], ["1", "1-3", "none"])
    problem = posed("autocorrelation", values=[1, 2, 3, 4, 5], correlations=[0.05] * 6)
    assert_reads(problem, "process", ["white noise"], ["random walk", "AR(1)"])


@pytest.mark.parametrize(
    ("field", "values"),
    [
        ("values", {"values": [3, 3, 3, 3]}),
        ("lag", {"lag": 3}),
        ("correlations", {"correlations": [0, 0, 0.7, 0, 0, 0]}),
        ("chart", {"chart": list(range(40))}),
    ],
)
def test_impossible_values_are_refused(field, values):
    with pytest.raises(GivenError, match=f"'{field}'"):
        posed("autocorrelation", **{"values": [1, 4, 2, 8], **values})
