import subprocess
from decimal import Decimal

import pytest

from examdrill_bank.common.printouts.glm import coefficient_table
from tests.question_bank.glm.reference import Fit
from tests.support import drawn, program

EXERCISES = ["log-link-effect", "odds-ratio", "interaction", "offset-or-weight"]
PRINT = """
show <- function(names, b, se) {
  table <- cbind(b, se, b / se, 2 * pnorm(-abs(b / se)))
  dimnames(table) <- list(names, c("Estimate", "Std. Error", "z value", "Pr(>|z|)"))
  printCoefmat(table, digits = 4, signif.legend = FALSE)
}
"""


@pytest.mark.parametrize("question", EXERCISES)
def test_the_printed_table_holds_the_given_model(question):
    for exercise in drawn(question):
        lines = exercise.stem[-1].text.partition("Coefficients:\n")[2].splitlines()[1:]
        rows = [list(map(float, line.split()[1:4])) for line in lines]
        assert [row[0] for row in rows] == list(Fit(exercise.given, "log").params)
        assert all(z == pytest.approx(b / error, abs=0.0051) for b, error, z in rows)


def test_r_prints_the_same_table():
    tables = [
        ("-1.2671 0.0382 -0.3337 -0.7561", "0.1164 0.0040 0.1135 0.1157"),
        ("311.83 32.73 66.28 -49.60", "21.53 2.78 30.15 31.03"),
        ("5.5817 0.0386 -0.3078 0.2419", "0.0915 0.0096 0.0834 0.0817"),
        ("5.8213 0.0742 0.1880 -0.0113", "0.0713 0.0043 0.1050 0.0139"),
    ]
    names, script, ours = ["(Intercept)", "age", "planGold", "planSilver"], PRINT, []
    for estimates, errors in ((b.split(), se.split()) for b, se in tables):
        script += f"show(c{tuple(names)}, c({','.join(estimates)}), c({','.join(errors)}))\n"
        named = dict(zip(names, map(Decimal, estimates), strict=True))
        ours += coefficient_table(named, list(map(Decimal, errors)), "z")
    printed = subprocess.run(
        [program("Rscript"), "-"], input=script, capture_output=True, text=True
    )
    assert ours == [line.rstrip() for line in printed.stdout.splitlines()]
