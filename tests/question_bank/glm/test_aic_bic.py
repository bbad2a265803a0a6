import re
import subprocess
from collections import Counter

import pytest
from scipy.stats import bernoulli
from statsmodels.genmod.families import Poisson
from statsmodels.genmod.generalized_linear_model import GLM
from statsmodels.tools.eval_measures import aic, bic

from examdrill.errors import GivenError
from examdrill_bank.common.scenarios.model_terms import STUDIES, plainly
from tests.question_bank.glm.reference import assert_keys, rank, sample
from tests.support import drawn, keys, parts, posed, program


def test_keys_match_statsmodels():
    for problem in drawn("aic-bic"):
        g = problem.given
        scale = g["family"] in ("Gamma", "gaussian")
        models = {"<none>": (float(g["log_likelihood"]), rank(g["terms"], g["levels"]) + scale)}
        for term, fit in g.get("moves", {}).items():
            models[term] = float(fit), rank(sorted({*g["terms"]} ^ {term}), g["levels"]) + scale
        expected = {"parameters": models["<none>"][1]}
        for name, criterion in [("aic", aic), ("bic", bic)]:
            scores = {move: criterion(fit, g["rows"], p) for move, (fit, p) in models.items()}
            expected |= {name: scores["<none>"], f"{name}-step": min(scores, key=scores.get)}
        assert_keys(problem, expected)
        if g["from_r"]:
            printed = [line.split() for line in problem.stem[-1].text.splitlines()[5:]]
            assert {row[0]: float(row[-1]) for row in printed} == pytest.approx(
                {move: aic(fit, g["rows"], p) for move, (fit, p) in models.items()}
            )


def test_a_real_fit():
    exog, counts = sample()
    fit = GLM(counts, exog, Poisson()).fit()
    problem = posed(
        "aic-bic", terms=["x", "group"], levels={"group": 4}, log_likelihood=fit.llf, rows=300
    )
    assert_keys(problem, {"parameters": 5, "aic": fit.aic, "bic": fit.bic_llf})


@pytest.mark.parametrize(
    ("moves", "reason"),
    [
        ({"a": -110}, "a:b but not a"),
        ({"a:b": -101}, "tied"),
        ({"a:b": -99}, "no lower for a larger model"),
        ({"a:b": -110, "c": -90}, "all drop or all add"),
    ],
)
def test_impossible_moves_are_refused(moves, reason):
    with pytest.raises(GivenError, match=reason):
        posed("aic-bic", terms=["a", "b", "a:b"], log_likelihood=-100, rows=200, moves=moves)


R_DATA = """
set.seed(1)
train <- data.frame(x = rnorm(300), area = gl(4, 75), z = rnorm(300))
train <- within(train, { amount <- rgamma(300, 40, 40 / exp(x / 9)); y <- rbinom(300, 1, 0.3) })
"""


def r(script):
    command = [program("Rscript"), "-"]
    return subprocess.run(command, input=R_DATA + script, capture_output=True, text=True).stdout


@pytest.mark.parametrize("family", ["gaussian", "Gamma"])
def test_r_counts_the_dispersion_too(family):
    fit, p, r_aic, r_bic = r(f"""m <- glm(amount ~ x * area, {family}, train)
        cat(sprintf("%.10f", c(logLik(m), attr(logLik(m), "df"), AIC(m), BIC(m))))""").split()
    model = {"terms": ["x", "area", "x:area"], "levels": {"area": 4}, "family": family}
    problem = posed("aic-bic", **model, log_likelihood=fit, rows=300)
    assert_keys(problem, {"parameters": float(p), "aic": float(r_aic), "bic": float(r_bic)})
    assert parts(problem)["parameters"].traps["omitted-dispersion"] == "8"


@pytest.mark.parametrize("call", ["drop1(m)", "add1(m, ~ . + z + x:area)"])
def test_r_prints_the_same_moves(call):
    printed = r(f"m <- glm(y ~ x + area, binomial, train); {call}").rstrip("\n")
    fits = {row.split()[0]: -float(row.split()[-2]) / 2 for row in printed.splitlines()[5:]}
    model = {"terms": ["x", "area"], "levels": {"area": 4}, "log_likelihood": fits.pop("<none>")}
    assert posed("aic-bic", **model, moves=fits, rows=300, from_r=True).stem[-1].text == printed


def test_bare_parameter_counts():
    rivals = [[-97.5, 5], [-104, 2], [-97, 8]]
    problem = posed("aic-bic", parameters=3, log_likelihood=-100, rows=50, rivals=rivals)
    expected = {"aic": aic(-100, 50, 3), "bic": bic(-100, 50, 3)}
    assert_keys(problem, expected | {"aic-step": "Model 2", "bic-step": "<none>"})
    assert list(keys(problem)) == ["aic", "bic", "aic-step", "bic-step"]


def test_a_first_step_from_the_intercept():
    problem = posed("aic-bic", log_likelihood=-100, rows=200, moves={"a": -98, "b": -99.5})
    assert_keys(problem, {"parameters": 1, "aic": 202, "aic-step": "a", "bic-step": "<none>"})


def test_figures_of_no_stated_family_are_not_told_as_logistic():
    model = {"terms": ["x"], "log_likelihood": -900, "rows": 200}
    problem = posed("aic-bic", **model)
    assert not re.search("logistic|event", problem.stem[0])
    assert "only its coefficients" in parts(problem)["parameters"].prompt
    for told in ({"family": "binomial"}, {"setting": "lapse"}):
        with pytest.raises(GivenError, match="too low for a logistic model"):
            posed("aic-bic", **model, **told)


def test_a_logistic_likelihood_suits_the_base_rate():
    for g in (e.given for e in drawn("aic-bic") if e.given["family"] == "binomial"):
        rare, common = (bernoulli.entropy(float(p)) for p in STUDIES[g["setting"]].target.typical)
        for fit in (g["log_likelihood"], *g.get("moves", {}).values()):
            assert 0.8 * rare < -float(fit) / g["rows"] < common


def test_every_family_and_both_recommendations_are_drawn():
    problems = drawn("aic-bic")
    assert {e.given["family"] for e in problems} == {"binomial", "poisson", "Gamma", "gaussian"}
    advice = Counter(
        (e.given["goal"], re.search(r"recommend (\w+)", parts(e)["explain"].key)[1])
        for e in problems
        if e.level == "hard"
    )
    assert advice.keys() == {("simplicity", "BIC"), ("accuracy", "AIC")}
    assert min(advice.values()) >= 10


def test_a_manager_hears_of_a_factor_in_its_own_words():
    study = STUDIES["lapse"]
    assert plainly(study, "region") == "the region"
    assert plainly(study, "channel") == "the sales channel"
