from fractions import Fraction

import numpy as np
import pytest

from examdrill.errors import UserError
from tests.question_bank.cutoffs.reference import cases, scaled
from tests.support import drawn, keys, parts, posed


def holds(interval, cutoffs):
    low, high = scaled(interval.low), scaled(interval.high)
    from_low = cutoffs >= low if interval.low_closed else cutoffs > low
    return from_low & (cutoffs <= high if interval.high_closed else cutoffs < high)


def test_keys_match_trying_every_cutoff():
    for problem in drawn("cutoff-range"):
        g, part = problem.given, parts(problem)
        names = np.array(list(g["scores"]))
        scores = np.array([scaled(score) for score in g["scores"].values()])
        labels = np.array([g["labels"][name] for name in names], dtype=bool)
        # Each score and a hair to either side of it: one row for each cutoff.
        cutoffs = np.unique([scores - 1, scores, scores + 1])
        test = np.greater_equal if g["rule"] == ">=" else np.greater
        flags = test(scores, cutoffs[:, None])
        fits = (flags == labels).all(axis=1)
        if "outcomes" in g:
            actual = np.array([g["outcomes"][name] for name in names], dtype=bool)
            same_tp, same_fp = (
                flags[:, y].sum(axis=1) == labels[y].sum() for y in (actual, ~actual)
            )
            fits = same_tp & same_fp
            assert (holds(part["range-tp"].answer, cutoffs) == same_tp).all()
        assert (holds(part["range"].answer, cutoffs) == fits).all()
        if "limits" in part:
            first, *_, last = np.flatnonzero(fits)
            assert part["limits"].answer == tuple(names[flags[first - 1] != flags[last + 1]])
        if "new-case" in part:
            verdicts = test(scaled(g["new_score"]), cutoffs[fits])
            expected = "always" if verdicts.all() else "sometimes" if verdicts.any() else "never"
            assert part["new-case"].answer == expected


@pytest.mark.parametrize(("rule", "key"), [(">=", "(0.18, 0.244]"), (">", "[0.18, 0.244)")])
def test_reference_values(rule, key):
    old = cases("A 0.82+, B 0.70+, C 0.61+, D 0.45-, E 0.30-, F 0.12-")
    scores = {name: float(Fraction(s) * Fraction("0.4")) for name, s in old["scores"].items()}
    assert keys(posed("cutoff-range", scores=scores, labels=old["outcomes"], rule=rule)) == {
        "range": key
    }


@pytest.mark.parametrize(("label", "key"), [(1, "(-inf, 0.2]"), (0, "(0.7, inf)")])
def test_one_label_leaves_an_end_open(label, key):
    labels = {"A": label, "B": label}
    assert keys(posed("cutoff-range", scores={"A": 0.2, "B": 0.7}, labels=labels))["range"] == key


@pytest.mark.parametrize("other", [0.5, 0.6])
def test_labels_that_no_cutoff_gives_are_refused(other):
    with pytest.raises(UserError, match="field 'labels'"):
        posed("cutoff-range", scores={"A": 0.5, "B": other}, labels={"A": 1, "B": 0})
