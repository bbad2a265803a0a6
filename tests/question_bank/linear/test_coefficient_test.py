import subprocess

import numpy as np
from scipy import stats

from tests.question_bank.four_places import assert_reads
from tests.question_bank.linear.reference import assert_keys, band, floats, tabled_t
from tests.support import drawn, keys, parts, posed, program

ADVERTISING = {
    "(Intercept)": [2.939, 0.3119],
    "TV": [0.046, 0.0014],
    "radio": [0.189, 0.0086],
    "newspaper": [-0.001, 0.0059],
}


def from_summary(g):
    _, *names = g["coefficients"]
    b, se = floats(list(g["coefficients"].values()))[1:].T
    degrees, at, level = g["rows"] - len(b) - 1, names.index(g["term"]), g["significance"] / 100
    p, sign = 2 * stats.t.sf(abs(b / se), degrees), 1 if g["end"] == "upper" else -1
    return {
        "degrees": degrees,
        "statistic": b[at] / se[at],
        "verdict": "yes-beyond" if p[at] < level else "no-within",
        "limit": b[at] + sign * tabled_t(level / 2, degrees) * se[at],
        "drop": names[p.argmax()] if p.max() > level else "none",
    }


def from_interval(g):
    degrees, ends = g["rows"] - g["predictors"] - 1, floats(g["interval"])
    se = np.ptp(ends) / 2 / tabled_t(g["significance"] / 200, degrees)
    t = (ends.mean() - float(g["claim"])) / se
    if g["alternative"] == "two-sided":
        found = band(2 * stats.t.sf(abs(t), degrees), (0.1, 0.05, 0.02, 0.01))
    else:
        tail = stats.t.cdf if g["alternative"] == "less" else stats.t.sf
        found = band(tail(t, degrees), (0.1, 0.05, 0.025, 0.01))
    return {"error": se, "statistic": t, "conclusion": found}


def test_keys_match_scipy():
    for problem in drawn("coefficient-test"):
        expected = (from_interval if "interval" in problem.given else from_summary)(problem.given)
        assert_keys(problem, expected)
        if "conclusion" in expected:
            revises = "revising" in parts(problem)["explain"].answer
            assert revises == (expected["conclusion"] >= "past-2")


def test_r_prints_the_drawn_coefficients_to_the_same_places():
    problems = [problem for problem in drawn("coefficient-test") if problem.level == "easy"]
    script, ours = "", []
    for problem in problems:
        cells = [cell for pair in problem.given["coefficients"].values() for cell in pair]
        script += f"m <- matrix(c({', '.join(cells)}), ncol = 2, byrow = TRUE)\n"
        script += "printCoefmat(cbind(m, m[, 1] / m[, 2]), digits = 4, has.Pvalue = FALSE)\n"
        ours += [line.split()[1:3] for line in problem.stem[1].text.splitlines()[2:5]]
    printed = subprocess.run(
        [program("Rscript"), "-"], input=script, capture_output=True, text=True
    )
    rows = [line.split() for line in printed.stdout.splitlines() if line.startswith("[")]
    assert ours == [row[1:3] for row in rows]


def test_a_textbook_problem():
    problem = posed("coefficient-test", rows=200, coefficients=ADVERTISING, task="drop")
    found = keys(problem)
    assert (found["degrees"], found["limit"], found["drop"]) == ("196", "0.0488", "C")
    assert_reads(problem, "degrees", ["196 df", "200 - 4"], ["199"])
    assert_reads(
        problem,
        "drop",
        ["newspaper", "Newspaper only", "drop newspaper"],
        ["none", "TV and newspaper"],
    )


def test_a_limit_is_read_in_the_targets_units():
    rows = {"(Intercept)": ["21.4", "4.2"], "conditions": ["4.8677", "1.0482"]}
    problem = posed("coefficient-test", rows=16, coefficients=rows, setting="stay")
    assert_reads(problem, "limit", ["7.116", "7.116 days"], ["7.116 dollars"])
