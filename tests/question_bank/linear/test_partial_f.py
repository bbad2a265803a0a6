import numpy as np
import pytest

from examdrill.errors import GivenError
from tests.question_bank.four_places import assert_reads
from tests.question_bank.glm.reference import rank
from tests.question_bank.linear.reference import assert_keys, band, directions, fit, floats
from tests.support import drawn, keys, posed

TEXTBOOK = {"rows": 25, "terms": ["x1", "x2"], "added": ["x3", "x4"]}
ATTRIBUTES = {"r_squared": "rsquared", "adjusted": "rsquared_adj"}


def two_fits(g):
    """Nested fits to one data set, which have the given measures."""
    n, levels, fits, measure = g["rows"], g.get("levels", {}), floats(g["fits"]), g["measure"]
    sizes = np.array([rank(terms, levels) for terms in (g["terms"], g["terms"] + g["added"])])
    shares = {"r_squared": 1 - fits, "adjusted": (1 - fits) * (n - sizes) / (n - 1)}
    rss = shares.get(measure, fits**2 * (n - sizes) if measure == "s" else fits)
    total, columns = 1 if measure in shares else 2 * rss[0], directions(n, sizes[1])
    y = columns[:, [0, -2, -1]] @ np.sqrt([total - rss[0], rss[0] - rss[1], rss[1]])
    models = [fit(y, columns[:, : size - 1]) for size in sizes]
    shown = [
        m.scale**0.5 if measure == "s" else getattr(m, ATTRIBUTES.get(measure, "ssr"))
        for m in models
    ]
    assert shown == pytest.approx(fits)
    return models


def test_keys_match_statsmodels():
    for problem in drawn("partial-f", 25):
        smaller, larger = two_fits(problem.given)
        f, p, degrees = larger.compare_f_test(smaller)
        conclusion = band(p, (0.1, 0.05, 0.025, 0.01))
        assert_keys(problem, {"degrees": degrees, "statistic": f, "conclusion": conclusion})


def test_a_textbook_problem():
    problem = posed("partial-f", **TEXTBOOK, fits=[140, 100])
    assert keys(problem) == {"degrees": "2", "statistic": "4.00", "conclusion": "C"}
    assert_reads(problem, "statistic", ["F = 4", "(40/2)/(100/20)"], ["3.14"])
    assert_reads(problem, "conclusion", ["c", "0.025 < p < 0.05"], ["do not reject"])


def test_a_larger_model_cannot_fit_worse():
    with pytest.raises(GivenError, match="'fits'"):
        posed("partial-f", **TEXTBOOK, fits=[0.6, 0.5], measure="r_squared")
