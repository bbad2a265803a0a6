import numpy as np
import pytest
from scipy.optimize import brentq

from examdrill.errors import UserError
from examdrill.model.marker import mark
from tests.support import drawn, keys, parts, posed, value

READMISSIONS = {
    "cases": 66776,
    "positives": 8409,
    "cutoffs": ["0.08"],
    "flagged": [39301],
    "caught": [7313],
    "cost_tp": 2,
    "cost_fp": 2,
    "cost_fn": 25,
}
SMALL = {"cases": 100, "positives": 20, "cutoffs": ["0.2", "0.5"], "cost_fp": 1, "cost_fn": 4}


def prices(g):
    """Indexed by outcome, then by flag."""
    return np.array([[g["cost_tn"], g["cost_fp"]], [g["cost_fn"], g["cost_tp"]]])


def case_by_case(g, flagged, caught):
    actual = (np.arange(g["cases"]) < g["positives"]).astype(int)
    flags = np.roll(np.arange(g["cases"]) < flagged, g["positives"] - caught).astype(int)
    return int(prices(g)[actual, flags].sum())


def break_even(g):
    return brentq(lambda p: np.array([1 - p, p]) @ prices(g) @ [1, -1], 0, 1)


def assert_keys(problem):
    g, part = problem.given, parts(problem)
    totals = {
        cutoff: case_by_case(g, flagged, caught)
        for cutoff, flagged, caught in zip(g["cutoffs"], g["flagged"], g["caught"], strict=True)
    }
    assert part["cost"].answer == totals[g["current"]]
    assert [c for c in totals if totals[c] == min(totals.values())] == [part["cheapest"].answer]
    assert value(part["break-even"]) == pytest.approx(break_even(g))
    if g["ask_saving"]:
        assert part["saving"].answer == case_by_case(g, 0, 0) - totals[g["current"]]


def test_keys_match_costing_each_case():
    for problem in drawn("cost-cutoff"):
        assert_keys(problem)


def test_all_four_cells_can_cost_something():
    costs = {"cost_tp": 5, "cost_fp": 7, "cost_fn": 30, "cost_tn": 1}
    table = SMALL | costs | {"flagged": [95, 12], "caught": [20, 9], "current": "0.2"}
    assert_keys(posed("cost-cutoff", **table, ask_saving=True))


def test_readmissions_break_even_at_two_in_twenty_five():
    problem = posed("cost-cutoff", **READMISSIONS)
    assert keys(problem) == {"cost": "106002", "break-even": "0.080"}
    part = parts(problem)["break-even"]
    assert mark(problem, part, "2/25", {}).verdict == "right"
    assert mark(problem, part, "2/27", {}).misconception == "costed-errors-only"


def test_a_tie_for_the_cheapest_is_broken_in_the_prompt():
    part = parts(posed("cost-cutoff", **SMALL, flagged=[30, 20], caught=[14, 12]))["cheapest"]
    assert part.answer == "0.5"
    assert "take the higher" in part.prompt


def test_counts_that_no_scores_could_give_are_refused():
    with pytest.raises(UserError, match="'caught' cannot rise"):
        posed("cost-cutoff", **SMALL, flagged=[30, 20], caught=[10, 12])
