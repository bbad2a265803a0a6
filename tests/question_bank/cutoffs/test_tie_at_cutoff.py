import pytest

from tests.question_bank.cutoffs import reference
from tests.question_bank.cutoffs.reference import cases
from tests.support import drawn, keys, parts, posed


def test_keys_match_scikit_learn():
    for problem in drawn("tie-at-cutoff"):
        g, part = problem.given, parts(problem)
        scores, rule = g["scores"], g["rule"]
        before, after = (reference.flagged(scores, g[c], rule) for c in ("cutoff", "moved"))
        assert (part["flagged"].answer, part["flagged-moved"].answer) == (before, after)
        assert part["counts-moved"].key == reference.counts(g["outcomes"], scores, g["moved"], rule)
        assert part["ranking"].answer == reference.ranking(scores)
        assert set(before) ^ set(after) == {n for n in scores if scores[n] == g["cutoff"]}
        if "changed" in part:
            assert set(part["changed"].answer) == set(before) ^ set(after)
        if "effect" in part:
            assert part["effect"].answer == ("more" if len(after) > len(before) else "fewer")
        if "capacity" in part:
            limit = len(reference.flagged(scores, g["cutoff"])) - 1
            sizes = [len(reference.flagged(scores, cutoff)) for cutoff in scores.values()]
            assert f"at most {limit} " in part["capacity"].prompt
            assert part["capacity"].answer == max(size for size in [0, *sizes] if size <= limit)


def test_reference_values():
    table = cases("A 0.82+, B 0.50-, C 0.50+, D 0.42-, E 0.31+, F 0.10-")
    problem = posed("tie-at-cutoff", **table, cutoff="0.50", moved="0.51", rule=">=")
    assert keys(problem) == {
        "flagged": "A, B, C",
        "flagged-moved": "A",
        "counts-moved": "1 0 2 3",
        "ranking": "A > B = C > D > E > F",
    }
    assert parts(problem)["ranking"].traps["tie-ordered-by-outcome"] == "A > C > B > D > E > F"

    table = cases("J 0.74+, K 0.55+, L 0.55-, M 0.30-")
    key = keys(posed("tie-at-cutoff", **table, cutoff="0.55", moved="0.56"))
    assert (key["flagged"], key["flagged-moved"]) == ("J, K, L", "J")


def test_unequal_scores_are_not_called_a_tie():
    table = cases("A 0.80+, B 0.55-, C 0.52+, D 0.30-")
    problem = posed("tie-at-cutoff", **table, cutoff="0.50", moved="0.60", extra="changed")
    assert "split-tie" not in parts(problem)["changed"].traps


@pytest.mark.parametrize(
    ("extra", "key"), [("changed", "K, L"), ("effect", "A"), ("capacity", "1")]
)
def test_a_tie_needs_no_outcomes(extra, key):
    scores = {"J": "0.74", "K": "0.55", "L": "0.55", "M": "0.30"}
    problem = posed("tie-at-cutoff", scores=scores, cutoff="0.55", moved="0.56", extra=extra)
    assert keys(problem) == {
        "flagged": "J, K, L",
        "flagged-moved": "J",
        "ranking": "J > K = L > M",
        extra: key,
    }
    assert "positive class" not in problem.stem[0]
