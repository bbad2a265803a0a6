import pytest
from scipy.stats import chi2
from statsmodels.genmod.families import Poisson
from statsmodels.genmod.generalized_linear_model import GLM

from examdrill.errors import GivenError
from examdrill_bank.common.statistics.chi_square import CRITICAL_VALUES
from tests.question_bank.glm.reference import assert_keys, rank, sample
from tests.support import drawn, parts, posed


def verdict(statistic, degrees, percent):
    return "reject-above" if chi2.sf(statistic, degrees) < percent / 100 else "keep-below"


def test_keys_match_scipy():
    for problem in drawn("deviance-test"):
        g = problem.given
        full, (small, large) = g["terms"] + g["added"], map(float, g["deviances"])
        statistic = (small - large) / float(g.get("dispersion", 1))
        size = rank(full, g["levels"])
        degrees = size - rank(g["terms"], g["levels"])
        expected = {
            "statistic": statistic,
            "degrees": degrees,
            "verdict": verdict(statistic, degrees, g["significance"]),
        }
        if g["rivals"]:
            # Two models are nested when together they span no more than one of them does.
            [expected["nested"]] = [
                " + ".join(rival)
                for rival in g["rivals"]
                if rank(sorted({*full, *rival}), g["levels"]) in (size, rank(rival, g["levels"]))
            ]
        if "null" in g:
            assert f"{large}  on {g['null'][1] + 1 - size}  degrees" in problem.stem[1].text
        assert_keys(problem, expected)


def test_the_critical_values():
    for percent, row in CRITICAL_VALUES.items():
        assert list(map(str, row)) == [f"{chi2.isf(percent / 100, df):.2f}" for df in range(1, 41)]


def test_a_real_pair_of_fits():
    exog, counts = sample()
    small, large = (GLM(counts, columns, Poisson()).fit() for columns in (exog[:, :2], exog))
    problem = posed(
        "deviance-test",
        deviances=[small.deviance, large.deviance],
        terms=["x"],
        added=["group"],
        levels={"group": 4},
    )
    statistic, degrees = 2 * (large.llf - small.llf), small.df_resid - large.df_resid
    expected = {"statistic": statistic, "degrees": degrees, "verdict": verdict(statistic, 3, 5)}
    assert_keys(problem, expected)


def test_a_statistic_that_the_printed_table_cannot_settle_is_refused():
    with pytest.raises(GivenError, match="too near"):
        posed("deviance-test", deviances=["103.84", "100"], added=["x"])


@pytest.mark.parametrize(("sizes", "percent"), [([3, 5], 5), ([1, 7], 10), ([4, 34], 1)])
def test_bare_parameter_counts(sizes, percent):
    problem = posed("deviance-test", deviances=[61.3, 50], parameters=sizes, significance=percent)
    degrees = sizes[1] - sizes[0]
    expected = {"statistic": 11.3, "degrees": degrees, "verdict": verdict(11.3, degrees, percent)}
    assert_keys(problem, expected)
    assert f"{chi2.isf(percent / 100, degrees):.2f}" in str(problem.stem[-1])


@pytest.mark.parametrize(
    ("field", "values"),
    [
        ("added", {}),
        ("parameters", {"parameters": [5, 3]}),
        ("parameters", {"parameters": [1, 42]}),
        ("parameters", {"parameters": [3, 5], "added": ["x"]}),
        ("dispersion", {"parameters": [3, 5], "setting": "repairs"}),
    ],
)
def test_impossible_values_are_refused(field, values):
    with pytest.raises(GivenError, match=f"'{field}'"):
        posed("deviance-test", deviances=[61.3, 50], **values)


def test_a_users_dispersion_is_not_told_as_binomial():
    problem = posed("deviance-test", deviances=[61.3, 50], parameters=[3, 5], dispersion=0.4)
    assert "binomial" not in problem.stem[0]
    assert parts(problem)["statistic"].key == "28.25"


def test_a_hard_statistic_lies_within_its_row_of_the_table():
    for problem in (e for e in drawn("deviance-test") if e.level == "hard"):
        last = chi2.isf(problem.given["significance"] / 100, 8)
        assert float(parts(problem)["statistic"].key) < last
