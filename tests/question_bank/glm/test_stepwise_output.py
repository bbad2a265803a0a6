import json
import re
import subprocess
from functools import cache

import pytest

from examdrill.errors import GivenError
from tests.question_bank.glm.by_hand import verdict
from tests.support import drawn, parts, posed, program, value

# Real fits, with formulas that R prints on one line and on two.
SCRIPT = """
set.seed(1); n <- 1500
d <- data.frame(age = rnorm(n), tenure = rnorm(n), premium = rnorm(n), noise = rnorm(n),
  region = gl(3, 1, n), product_of_the_policy = gl(2, 7, n))
d$y <- rbinom(n, 1, plogis(-1 + 0.3 * d$age + 0.2 * d$tenure))
d$regionB <- +(d$region == 2); d$regionC <- +(d$region == 3); d$policy_product <- d[[6]]
show <- function(...) cat(..., "@@\\n")
m <- glm(y ~ age + tenure + premium + regionB + regionC, binomial, d)
print(drop1(m)); show()
whole <- drop1(glm(y ~ age + tenure + premium + region, binomial, d))
show(whole["region", "Deviance"], whole["region", "AIC"], rownames(whole)[which.min(whole$AIC)])
m <- glm(y ~ age + tenure + premium + region + policy_product + age:region + tenure:premium,
  binomial, d)
x <- MASS::stepAIC(m, list(upper = ~ . + noise), steps = 1); show()
show(drop.scope(terms(x)))
"""


@cache
def from_r():
    script = SCRIPT + "".join(
        f"show(drop.scope(terms(y ~ {' + '.join(after_step(problem.given))})))\n"
        for problem in drawn("stepwise-output")[40:80]
    )
    command = [program("Rscript"), "-"]
    printed = subprocess.run(command, input=script, capture_output=True, text=True, check=True)
    return [text.strip() for text in re.sub(" +\n", "\n", printed.stdout).split("@@")]


def best(aics):
    return min(aics, key=lambda name: float(aics[name]))


def aics_of(given):
    return {term: row[2] for term, row in given["rows"].items()} | {"<none>": given["aic"]}


def after_step(given):
    step = best(aics_of(given))
    return [t for t in given["terms"] if t != step] + [step] * (step not in given["terms"])


def given_from(listing):
    """The fields, as a user would copy them from R's output."""
    formula = re.search(r"y ~ ((?:.*\+\n)*.*)", listing)[1]
    rows = re.findall(r"^(?:[-+] )?(\S+) +(\d) +([\d.]+) ([\d.]+)$", listing, re.M)
    deviance, aic = re.search(r"<none> +(\S+) (\S+)", listing).groups()
    given = {"terms": re.findall(r"[\w:]+", formula), "deviance": deviance, "aic": aic}
    return json.loads(json.dumps(given | {"rows": {name: row for name, *row in rows}}))


def test_r_prints_the_same_drop1_and_drops_the_same_whole_term():
    listing, whole = from_r()[:2]
    deviance, aic, step = whole.split()
    factor = ["region", "A", f"{float(deviance):.1f}"]
    problem = posed("stepwise-output", **given_from(listing), factor=factor)
    assert problem.stem[-1].text == listing
    assert value(parts(problem)["whole-aic"]) == pytest.approx(float(aic), abs=0.15)
    assert parts(problem)["whole-step"].answer == step


def test_r_prints_the_same_trace_and_takes_the_same_step():
    listing, allowed = from_r()[2].partition("\n\nStep:")[0], from_r()[3]
    problem = posed("stepwise-output", **given_from(listing), trace=True)
    # R's first line has a place more than its table.
    assert problem.stem[-1].text.splitlines()[1:] == listing.splitlines()[1:]
    assert set(parts(problem)["next-round"].answer) == set(allowed.split())


def test_the_next_round_is_rs_own_scope():
    for problem, allowed in zip(drawn("stepwise-output")[40:80], from_r()[4:], strict=False):
        ours = parts(problem)["next-round"].answer
        assert {frozenset(t.split(":")) for t in ours} == {
            frozenset(t.split(":")) for t in allowed.split()
        }


def test_keys_follow_from_the_printed_rows():
    for problem in drawn("stepwise-output"):
        g, p = problem.given, parts(problem)
        aics = aics_of(g)
        assert p["step"].answer == best(aics)
        if "most-needed" in p:
            assert p["most-needed"].answer == max(g["rows"], key=lambda t: float(aics[t]))
        if "search" in g:
            pool, kept = g["search"]
            tried = {frozenset([*range(k), new]) for k in range(kept + 1) for new in range(k, pool)}
            assert value(p["models"]) == len(tried) + 1
        if "factor" in g:
            name, _, deviance = g["factor"]
            others = {term: aic for term, aic in aics.items() if not term.startswith(name)}
            # The rows that remain are the numeric predictors' and one for the intercept.
            whole = float(deviance) + 2 * len(others)
            assert value(p["whole-aic"]) == pytest.approx(whole)
            assert p["whole-step"].answer == best(others | {name: whole})


def test_typed_answers_and_a_missing_row():
    rows = {"age:area": [2, 101, 111], "size": [1, 109, 121]}
    model = {"terms": ["age", "area", "size", "age:area"], "deviance": 100, "aic": 114}
    problem = posed("stepwise-output", **model, rows=rows, trace=True)
    assert verdict(problem, "step", "drop age:area") == "right"
    assert verdict(problem, "next-round", "age, area and size") == "right"
    with pytest.raises(GivenError, match="'rows'"):
        posed("stepwise-output", **model, rows=rows | {"age": [1, 102, 114.5]})
