from functools import cache
from itertools import product

import numpy as np
import pytest

from examdrill.errors import UserError
from tests.question_bank.cutoffs.measures import arrays, measure
from tests.question_bank.cutoffs.reference import cases, scaled
from tests.support import drawn, keys, parts, posed


def change(name, actual, scores, cutoff, moved):
    before, after = (measure(name, actual, scores, c) for c in (cutoff, moved))
    return "rises" if after > before else "falls" if after < before else "stays"


@cache
def possible_changes(name, is_raised):
    """Over every small table with both classes, in which the move passes one case."""
    tables = [np.array(actual) for actual in product([True, False], repeat=4)][1:-1]
    cutoffs = (2, 3) if is_raised else (3, 2)
    seen = {change(name, actual, np.arange(1, 5), *cutoffs) for actual in tables} - {"stays"}
    return "either" if len(seen) == 2 else next(iter(seen), "stays")


def test_keys_match_trying_every_cutoff():
    for problem in drawn("move-cutoff"):
        g, part = problem.given, parts(problem)
        actual, scores = arrays(g["outcomes"], g["scores"])
        cutoff, moved = scaled(g["cutoff"]), scaled(g["moved"])
        for place, name in enumerate(g["measures"], 1):
            assert part[f"change-{place}"].answer == change(name, actual, scores, cutoff, moved)
        if "unseen" in g:
            assert part["unseen"].answer == possible_changes(g["unseen"], moved > cutoff)
        if "capacity" in g:
            within = [c for c in scores if (scores >= c).sum() <= g["capacity"]]
            assert scaled(part["capacity"].answer) == min(within)
        if "target" in g:
            tried = [*scores, *scores + 1]
            enough = [
                c for c in tried if measure("sensitivity", actual, scores, c) >= float(g["target"])
            ]
            assert scaled(part["target"].answer) == max(enough)
            assert part["target-cost"].answer == min(
                measure("fp", actual, scores, c) for c in enough
            )


def test_fawcett_2006():
    row = ".9+ .8+ .7- .6+ .55+ .54+ .53- .52- .51+ .505-"
    row += " .4+ .39- .38+ .37- .36- .35- .34+ .33- .30+ .1-"
    table = cases(", ".join(f"c{i} {case}" for i, case in enumerate(row.split())))
    problem = posed(
        "move-cutoff", **table, cutoff=0.5, moved=0.54, measures=["accuracy", "auc"], target=0.5
    )
    assert keys(problem) == {
        "change-1": "A",
        "change-2": "C",
        "target": "0.54",
        "target-cost": "1",
    }
    assert "= 0.700$ at 0.54" in parts(problem)["change-1"].steps[-1]
    assert "= 0.680$" in parts(problem)["change-2"].steps[-1]


TIED = cases("J 0.74+, K 0.55-, L 0.55+, M 0.30-") | {"cutoff": 0.55, "moved": 0.56}


def test_a_capacity_never_splits_a_tie():
    part = parts(posed("move-cutoff", **TIED, capacity=2))["capacity"]
    assert (part.key, part.traps["split-tie"]) == ("0.74", "0.55")


@pytest.mark.parametrize(
    ("given", "field"),
    [
        ({"moved": 0.55}, "moved"),
        ({"moved": 0.9, "measures": ["precision"]}, "moved"),
        ({"capacity": 0}, "capacity"),
        ({"target": 75}, "target"),
    ],
)
def test_impossible_values_are_refused(given, field):
    with pytest.raises(UserError, match=f"field '{field}'"):
        posed("move-cutoff", **TIED | given)


def test_no_diagnosis_speaks_of_a_higher_cutoff_when_it_was_lowered():
    lowered = posed("move-cutoff", **TIED | {"cutoff": 0.56, "moved": 0.55})
    mistakes = [mistake for part in lowered.parts for mistake in part.diagnoses.values()]
    assert mistakes
    assert "higher" not in str(mistakes)
