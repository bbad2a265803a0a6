import re
import subprocess
from decimal import Decimal

import numpy as np
import pytest
from scipy.stats import t as student
from statsmodels.genmod import families
from statsmodels.genmod.generalized_linear_model import GLM

from examdrill_bank.common.printouts.glm import coefficient_table
from examdrill_bank.common.scenarios.glm_settings import EVENTS, MEANS
from examdrill_bank.common.statistics.student_t import two_tails
from tests.question_bank.glm.reference import Fit
from tests.support import drawn, posed, program

SUMMARISED = ["log-link-effect", "odds-ratio", "interaction"]
PRINT = """
options(width = 200, useFancyQuotes = FALSE)
tested <- function(names, b, se, statistic, df) {
  tails <- 2 * pt(-abs(b / se), if (statistic == "t") df else Inf)
  header <- c("Estimate", "Std. Error", sprintf(c("%s value", "Pr(>|%s|)"), statistic))
  matrix(c(b, se, b / se, tails), ncol = 4, dimnames = list(names, header))
}
summarise <- function(table, family, dispersion, null, deviance, n, aic, iter) {
  p <- nrow(table)
  print(structure(class = "summary.glm", list(
    call = quote(glm()), deviance.resid = -3:3, aliased = logical(p), df = c(p, n - p, p),
    coefficients = table, family = list(family = family), dispersion = dispersion, aic = aic,
    null.deviance = null, deviance = deviance, df.null = n - 1, df.residual = n - p, iter = iter
  )))
}
"""
FOOT = re.compile(
    r"for (?P<family>\w+) family taken to be (?P<dispersion>[\d.]+)\)\s+"
    r"Null deviance: +(?P<null>[\d.]+)  on (?P<degrees>\d+) .*\n"
    r"Residual deviance: +(?P<deviance>[\d.]+) .*\nAIC: (?P<aic>[\d.]+)\n\n.*: (?P<steps>\d)"
)


def r_lines(script):
    printed = subprocess.run(
        [program("Rscript"), "-"], input=PRINT + script, capture_output=True, text=True, check=True
    )
    return "\n".join(line.rstrip() for line in printed.stdout.splitlines())


def vector(values):
    return f"c({', '.join(map(str, values))})"


def table_rows(problem):
    body = problem.stem[-1].text.partition("(Intercept)")[2].partition("\n---")[0]
    return [line.split() for line in f"(Intercept){body}".splitlines()]


def in_r(problem):
    """R's names, estimates and standard errors for the printed table."""
    names = vector(repr(row[0]) for row in table_rows(problem))
    return f"{names}, {vector(Fit(problem.given, 'log').params)}, {vector(problem.given['errors'])}"


@pytest.mark.parametrize("question", SUMMARISED)
def test_r_prints_the_same_summary(question):
    script, ours = "", []
    for problem in drawn(question):
        text = problem.stem[-1].text
        foot = FOOT.search(text)
        n, statistic = int(foot["degrees"]) + 1, "t" if "Pr(>|t|)" in text else "z"
        assert (statistic == "t") == (foot["family"] in ("Gamma", "gaussian"))
        table = f"tested({in_r(problem)}, '{statistic}', {n - len(table_rows(problem))})"
        figures = ", ".join([*foot.group("dispersion", "null", "deviance"), str(n), foot["aic"]])
        script += f"summarise({table}, '{foot['family']}', {figures}, {foot['steps']})\n"
        ours.append(text.partition("Coefficients:\n")[2])
    theirs = re.findall(r"Coefficients:\n(.*?iterations: \d)", r_lines(script), re.S)
    for own, printed in zip(ours, theirs, strict=True):
        assert own == printed


def test_r_prints_the_same_estimates():
    problems = drawn("offset-or-weight", 10)
    script = "".join(f"round(tested({in_r(e)}, 'z')[, 1:2], 4)\n" for e in problems)
    assert "\n".join(e.stem[-1].text.partition("\n")[2] for e in problems) == r_lines(script)


@pytest.mark.parametrize(
    ("estimates", "errors", "degrees"),
    [
        ("311.83 32.73 66.28 -49.60", "21.53 2.78 30.15 31.03", 8),
        ("0.1164 0.0040 -0.1135 0.0000", "0.2671 0.0382 0.3337 0.7561", 30),
        ("5.8213 0.0742 0.1880 -0.0113", "0.0013 0.0043 0.1050 0.0139", 1),
    ],
)
def test_r_prints_the_same_table_for_a_small_sample(estimates, errors, degrees):
    names, b, se = (
        ["(Intercept)", "age", "planGold", "planSilver"],
        estimates.split(),
        errors.split(),
    )
    table = f"tested({vector(map(repr, names))}, {vector(b)}, {vector(se)}, 't', {degrees})"
    named = dict(zip(names, map(Decimal, b), strict=True))
    ours = coefficient_table(named, list(map(Decimal, se)), "t", degrees)
    assert "\n".join(ours) == r_lines(f"printCoefmat({table}, digits = 4)")


@pytest.mark.parametrize("degrees", [1, 2, 7, 40, 600, 20_000])
def test_the_tails_of_t(degrees):
    for t in (0, 0.001, 0.5, 1.7, 1.8, -2.5, 4, 9, 30):
        assert two_tails(t, degrees) == pytest.approx(2 * student.sf(abs(t), degrees), 1e-7, 0)


def refitted(problem, foot, copies):
    """statsmodels' fit to data from the model, `copies` times as many as the summary says."""
    g, rng, phi = problem.given, np.random.default_rng(0), float(foot["dispersion"])
    link = {"binomial": "logit", "gaussian": "identity"}.get(foot["family"], "log")
    fit, span = Fit(g, link), (EVENTS | MEANS)[g["setting"]].numeric.span
    family = getattr(families, foot["family"].capitalize())(fit.link)
    xs, levels = np.linspace(*span, 41)[1::2], [fit.baseline, *fit.others]
    cells = np.array([fit.row(x, level) for x in xs for level in levels], dtype=float)
    shares = 1 / family.weights(fit.link.inverse(cells @ fit.params))
    n = copies * (int(foot["degrees"]) + 1)
    exog = cells[rng.choice(len(cells), n, p=shares / shares.sum())]
    mu = fit.link.inverse(exog @ fit.params)
    y = {
        "binomial": lambda: rng.binomial(1, mu),
        "poisson": lambda: rng.poisson(mu),
        "Gamma": lambda: rng.gamma(1 / phi, mu * phi),
        "gaussian": lambda: rng.normal(mu, phi**0.5),
    }[foot["family"]]()
    return GLM(y, exog, family).fit()


@pytest.mark.parametrize("question", SUMMARISED)
def test_a_data_set_gives_the_whole_summary(question):
    for problem in drawn(question, 3):
        foot = FOOT.search(problem.stem[-1].text)
        copies = 1 + 30_000 // int(foot["degrees"])
        fit, errors = refitted(problem, foot, copies), np.array(problem.given["errors"], float)
        null, deviance, aic = (copies * float(x) for x in foot.group("null", "deviance", "aic"))
        assert fit.bse * copies**0.5 == pytest.approx(errors, rel=0.15)
        assert fit.deviance == pytest.approx(deviance, rel=0.05)
        assert fit.null_deviance - fit.deviance == pytest.approx(null - deviance, rel=0.2)
        assert fit.aic == pytest.approx(aic, rel=0.02)


def test_nothing_is_made_up_for_a_users_own_model():
    model = {"intercept": 1.5, "slope": 0.25, "value": 2, "errors": [0.5, 0.1]}
    gamma, logistic = (posed(q, **model).stem[-1].text for q in ("log-link-effect", "odds-ratio"))
    assert "t value" in gamma and "Pr(" not in gamma
    assert "Pr(>|z|)" in logistic and "deviance" not in gamma + logistic
