import re
import subprocess
from decimal import Decimal

import pytest
from scipy import stats

from examdrill_bank.common.printouts import lm
from examdrill_bank.common.statistics import f_distribution, student_t
from tests.support import program

TAILS = ["0.1", "0.05", "0.025", "0.01", "0.005"]
DEGREES = [1, 2, 3, 7, 12, 29, 40, 135, 600, 20_000, 10**9]
# Data with exactly these sums of squares, or with exactly these estimates and standard errors.
FITS = """
options(width = 200, useFancyQuotes = FALSE)
basis <- function(n) qr.Q(qr(cbind(1, diag(n)[, -1])))[, -1]
with_squares <- function(df, ss) {
  q <- basis(sum(df) + 1)
  ends <- cumsum(df)
  y <- drop(q[, ends] %*% sqrt(ss))
  list(y = y, age = q[, 1], plan = q[, 2:ends[2]], bmi = q[, ends[3]])
}
with_estimates <- function(b, se, n, s) {
  q <- basis(n)
  d <- data.frame(age = q[, 1] * s / se[1], bmi = q[, 2] * s / se[2])
  cbind(d, y = b[1] + b[2] * d$age + b[3] * d$bmi + q[, 3] * s * sqrt(n - 3))
}
"""


def in_r(script):
    printed = subprocess.run(
        [program("Rscript"), "-"], input=FITS + script, capture_output=True, text=True, check=True
    )
    return "\n".join(line.rstrip() for line in printed.stdout.splitlines())


@pytest.mark.parametrize("tail", TAILS)
def test_critical_values_match_scipy(tail):
    area = Decimal(tail)
    assert str(student_t.critical_value(area, None)) == f"{stats.norm.isf(float(tail)):.3f}"
    for bottom in DEGREES:
        t = stats.t.isf(float(tail), bottom)
        assert str(student_t.critical_value(area, bottom)) == f"{t:.3f}"
        for top in (1, 2, 3, 6, 11, 60):
            f = stats.f.isf(float(tail), top, bottom)
            assert str(f_distribution.critical_value(area, top, bottom)) == f"{f:.2f}"


def test_r_prints_the_same_anova():
    script, ours = "", []
    for sizes, squares in [
        ((1, 2, 1, 27), (7629, 857, 98, 1549)),
        ((1, 4, 1, 60), (41, 388, 12, 9150)),
        ((1, 3, 1, 90), (52_310, 4470, 905, 18_244)),
    ]:
        rows = zip(sizes, map(Decimal, squares), strict=True)
        terms = dict(zip(["age", "plan", "bmi", "Residuals"], rows, strict=True))
        ours.append(lm.anova("y", terms).text)
        script += f"d <- with_squares(c{sizes}, c{squares})\nanova(lm(y ~ age + plan + bmi, d))\n"
    script += "anova(lm(y ~ age, d), lm(y ~ age + plan + bmi, d))"
    *theirs, nested = re.split(r"\n(?=Analysis)", in_r(script))
    assert ours == theirs
    formulas, rss = ["y ~ age", "y ~ age + plan + bmi"], [Decimal(23_619), Decimal(18_244)]
    own = lm.nested_anova(formulas, [94, 90], rss).text
    assert own.replace("?", "").split() == nested.split()[: len(own.split()) - 4]


def test_r_prints_the_same_summary():
    estimates = {"(Intercept)": "31.250", "age": "0.412", "bmi": "-1.130"}
    shown = {name: Decimal(b) for name, b in estimates.items()}
    errors = [Decimal("1.000"), Decimal("0.125"), Decimal("0.904")]
    script = "summary(lm(y ~ ., with_estimates(c(31.25, 0.412, -1.13), c(0.125, 0.904), 25, 5)))"
    theirs = in_r(script).partition("\n\nCoefficients:")[2].replace("\t", "    ").rstrip()
    explained = (shown["age"] / errors[1]) ** 2 + (shown["bmi"] / errors[2]) ** 2
    fit = Decimal(5), explained / (explained + 22)
    assert lm.summary(shown, errors, 22, fit).text == f"Coefficients:{theirs}"
    hidden = lm.summary(shown, errors, 22, untested="age").text.splitlines()[3]
    assert hidden.split() == ["age", "0.412", "0.125", "?", "?"]
