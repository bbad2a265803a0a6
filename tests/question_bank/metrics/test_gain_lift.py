from collections import Counter

import numpy as np
import pytest

from examdrill.errors import GivenError
from examdrill.model.plots.model import Dots, Label
from tests.support import drawn, keys, posed, value


def ranked_outcomes(given):
    """A row for each band, and a column for each of its cases."""
    return np.arange(given["size"]) < np.array(given["positives"])[:, None]


def test_keys_match_counting_every_case():
    for problem in drawn("gain-lift"):
        g = problem.given
        y, depth = ranked_outcomes(g), g["depth"]
        enough = 100 * y.sum(axis=1).cumsum() >= g.get("target", 0) * y.sum()
        room = y.size * g.get("perfect_at", 20) // 100
        expected = {
            "gain": 100 * y[:depth].sum() / y.sum(),
            "lift": y[:depth].mean() / y.mean(),
            "band-lift": y[depth - 1].mean() / y.mean(),
            "best-lift": np.sort(y, axis=None)[-room:].mean() / y.mean(),
            "bands-needed": enough.argmax() + 1,
        }
        for part in problem.parts:
            assert value(part) == pytest.approx(expected[part.name]), problem.code


def test_every_value_on_a_chart_can_be_read_exactly():
    for problem in drawn("gain-lift"):
        y, plot = ranked_outcomes(problem.given), problem.stem[-1]
        found = y.sum(axis=1).cumsum() / y.sum()
        if problem.given["view"] == "gain-chart":
            [points] = [mark.points for mark in plot.marks if isinstance(mark, Dots)]
            assert [up for _, up in points] == pytest.approx([0, *100 * found])
            assert all(x in dict(plot.x.ticks) and up in dict(plot.y.ticks) for x, up in points)
        elif problem.given["view"] == "lift-chart":
            labels = [float(mark.text) for mark in plot.marks if isinstance(mark, Label)]
            assert labels == pytest.approx(found * 5 / np.arange(1, 6))
        else:
            assert not plot.marks


def test_a_given_gain_that_is_off_the_grid_is_labelled():
    problem = posed("gain-lift", positives=[48, 27, 12, 8, 5], size=200, view="gain-chart")
    assert [m.text for m in problem.stem[-1].marks if isinstance(m, Label)] == ["48", "87"]


def test_a_perfect_lift_cannot_be_guessed():
    answers = Counter(keys(e)["best-lift"] for e in drawn("gain-lift", 100) if e.level == "hard")
    assert max(answers.values()) <= 15


def test_a_perfect_lift_is_at_one_band_unless_another_share_is_given():
    chart = {"positives": [48, 24, 15, 9, 4], "size": 200, "view": "lift-chart"}
    assert keys(posed("gain-lift", **chart))["best-lift"] == "5.00"
    assert keys(posed("gain-lift", **chart, perfect_at=5))["best-lift"] == "10.00"


def test_deciles():
    deciles = [30, 20, 15, 10, 8, 6, 5, 3, 2, 1]
    assert keys(posed("gain-lift", positives=deciles, size=100, depth=3, target=75)) == {
        "gain": "65.0",
        "lift": "2.17",
        "band-lift": "1.50",
        "bands-needed": "4",
    }


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"positives": [3, 2, 1]}, "'positives' must have 2, 4, 5, 10 or 20 bands"),
        ({"positives": [11, 2]}, "'positives' must each be from 0"),
        ({"positives": [2, 1], "view": "gain-chart"}, "'view' must be"),
        ({"positives": [2, 1], "perfect_at": 3}, "'perfect_at' must be"),
    ],
)
def test_impossible_bands_are_refused(fields, message):
    with pytest.raises(GivenError, match=message):
        posed("gain-lift", size=10, **fields)
