import numpy as np
import pytest
from scipy import signal, stats

from examdrill.errors import GivenError
from examdrill.model.marker import mark
from tests.support import drawn, keys, parts, posed, value

TRANSFORMS = {"log": np.log, "root": np.sqrt, "square": np.square, "same": np.asarray}
MARKS = {"counts": [2, 5, 12, 21, 10], "start": 50, "width": 10, "above": 80}


def midpoints(given):
    """A value for each row, at the middle of its bar."""
    middles = float(given["start"]) + float(given["width"]) * (np.arange(10) + 0.5)
    return np.repeat(middles, given["counts"])


def test_shares_match_numpy():
    for problem in drawn("read-histogram", 20):
        g, x = problem.given, midpoints(problem.given)
        top = x[x > float(g["above"])]
        if g["task"] == "target":
            printed_mean = float(problem.stem[1].text.split()[-3])
            assert printed_mean == pytest.approx(x.mean(), abs=float(g["width"]) / 3)
            name, expected = "share-of-total", top.sum() / (len(x) * printed_mean)
        else:
            name, expected = "share", len(top) / np.sum(x > float(g.get("among", -1)))
        assert value(parts(problem)[name]) == pytest.approx(expected)


def test_judgements_match_independent_rules():
    for problem in drawn("read-histogram", 20):
        g, x, found = problem.given, midpoints(problem.given), parts(problem)
        if g["task"] == "shape":
            skew = stats.skew(x)
            expected = "symmetric" if abs(skew) < 0.2 else "right" if skew > 0 else "left"
            assert found["skew"].answer == found["centres"].answer == expected
            assert not 0.2 <= abs(skew) < 0.8
            continue
        low, lower, median, _, upper, high = map(float, g["summary"])
        if g["task"] == "transform":
            five = np.array([low, lower, median, upper, high])
            usable = [name for name in TRANSFORMS if low or name != "log"]
            best = min(usable, key=lambda name: abs(stats.skew(TRANSFORMS[name](five))))
            assert found["transform"].answer == best
        else:
            peaks = signal.find_peaks([0, *g["counts"], 0], prominence=len(x) / 30)[0]
            expected = "plain" if len(peaks) == 1 else "cap" if peaks[-1] == 10 else "humps"
            assert found["feature"].answer == ("zeros" if lower == 0 else expected)


def test_exam_marks_with_a_long_lower_tail():
    problem = posed("read-histogram", **MARKS)
    assert keys(problem)["share"] == "0.620"
    for name, typed in {"skew": "left-skewed", "centres": "lower", "share": "31/50"}.items():
        assert mark(problem, parts(problem)[name], typed, {}).verdict == "right"


@pytest.mark.parametrize(
    ("field", "values"),
    [
        ("above", {"above": 85}),
        ("summary", {"task": "transform"}),
        ("summary", {"summary": [51, 55, 58, 60, 70, 99]}),
        ("counts", {"counts": [20, 2, 1, 3, 20]}),
    ],
)
def test_impossible_values_are_refused(field, values):
    with pytest.raises(GivenError, match=f"'{field}'"):
        posed("read-histogram", **MARKS | values)
