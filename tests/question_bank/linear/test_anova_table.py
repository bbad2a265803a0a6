import numpy as np
import pytest
from scipy.optimize import brentq

from examdrill.errors import GivenError
from tests.question_bank.four_places import assert_reads
from tests.question_bank.linear.reference import assert_keys, directions, fit, floats
from tests.support import drawn, keys, posed


def figures(n, k, explained, error):
    """Every figure of a regression that has these two sums of squares."""
    columns = directions(n, k + 1)
    y = columns[:, -2:] @ np.sqrt([explained, error])
    model = fit(y, columns[:, :k])
    return {
        "regression": model.ess,
        "error": model.ssr,
        "total": model.centered_tss,
        "variance": y.var(ddof=1),
        "s": model.scale**0.5,
        "r_squared": model.rsquared,
        "adjusted": model.rsquared_adj,
        "f": model.fvalue,
    }


def solved(g):
    """Search for the regression that has the given figures."""
    if "terms" in g:
        df, squares = floats(list(g["terms"].values())).T
        return figures(int(df.sum()) + 1, int(df[:-1].sum()), squares[:-1].sum(), squares[-1])
    n, k, known = g["rows"], g["predictors"], {name: float(v) for name, v in g["known"].items()}
    scale, shape = known
    if scale not in ("s", "variance"):
        sums = {"regression": [1, 0], "error": [0, 1], "total": [1, 1]}
        return figures(n, k, *np.linalg.solve([sums[name] for name in known], [*known.values()]))
    ratio = brentq(lambda ratio: figures(n, k, ratio, 1)[shape] - known[shape], 0.3, 6, rtol=1e-10)
    size = (known[scale] / figures(n, k, ratio, 1)[scale]) ** (2 if scale == "s" else 1)
    return figures(n, k, ratio * size, size)


def test_keys_match_statsmodels():
    for problem in drawn("anova-table", 25):
        found = solved(problem.given)
        renamed = {"rss": found["error"], "tss": found["total"], "r-squared": found["r_squared"]}
        assert_keys(problem, found | renamed)


def test_a_textbook_problem():
    problem = posed("anova-table", rows=25, predictors=4, known={"error": 80, "total": 400})
    assert keys(problem) == {"s": "2.00", "r-squared": "0.800", "adjusted": "0.760", "f": "20.00"}
    assert_reads(problem, "r-squared", ["80%", "R^2 = 0.8", "1 - 80/400"], ["0.2"])
    assert_reads(problem, "f", ["F = 20", "(320/4)/(80/20)"], ["4"])


@pytest.mark.parametrize(
    "known", [{"error": 500, "total": 400}, {"s": 2, "r_squared": 1}, {"f": 3, "r_squared": 0.5}]
)
def test_impossible_figures_are_refused(known):
    with pytest.raises(GivenError, match="'known'"):
        posed("anova-table", rows=25, known=known)
