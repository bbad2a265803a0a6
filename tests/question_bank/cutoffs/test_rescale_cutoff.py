from fractions import Fraction

import pytest

from tests.question_bank.cutoffs import reference
from tests.question_bank.cutoffs.reference import cases
from tests.support import drawn, keys, parts, posed


def test_keys_match_scikit_learn():
    for problem in drawn("rescale-cutoff"):
        g, part = problem.given, parts(problem)
        k, b, c = (Fraction(g[name]) for name in ("factor", "shift", "cutoff"))
        new = {name: k * Fraction(score) + b for name, score in g["scores"].items()}
        assert part["flagged"].answer == reference.flagged(new, c)
        assert (Fraction(part["cutoff"].answer) - b) / k == c
        if "ranking" in part:
            assert part["ranking"].answer == reference.ranking(new)
        if "counts" in part:
            assert part["counts"].key == reference.counts(g["outcomes"], new, c)
        if "cutoff-back" in part:
            assert k * Fraction(part["cutoff-back"].answer) + b == c


def test_reference_values():
    table = cases("A 0.82+, B 0.70-, C 0.61+, D 0.45-, E 0.30+, F 0.12-")
    problem = posed("rescale-cutoff", **table, factor="0.4", shift="0", cutoff="0.50")
    assert keys(problem) == {
        "ranking": "A > B > C > D > E > F",
        "flagged": "none",
        "counts": "0 0 3 3",
        "cutoff": "0.20",
    }
    assert parts(problem)["cutoff"].traps == {"kept-cutoff": "0.50", "divided-by-factor": "1.25"}


@pytest.mark.parametrize(
    ("factor", "shift", "cutoff", "answer"), [("0.5", "0", "0.60", "0.30"), (1, 0.12, 0.68, "0.80")]
)
def test_corresponding_cutoffs(factor, shift, cutoff, answer):
    scores = {"A": "0.91", "B": "0.62", "C": "0.40", "D": "0.18"}
    key = keys(posed("rescale-cutoff", scores=scores, factor=factor, shift=shift, cutoff=cutoff))
    assert (key["cutoff"], key["ranking"]) == (answer, "A > B > C > D")


def test_a_score_that_floats_would_put_below_the_cutoff():
    problem = posed("rescale-cutoff", scores={"A": 0.7, "B": 0.6}, factor=0.4, cutoff=0.28)
    assert keys(problem)["flagged"] == "A"
