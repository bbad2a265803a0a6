import pytest

from tests.question_bank.cutoffs import reference
from tests.question_bank.cutoffs.reference import cases
from tests.support import drawn, keys, parts, posed


def test_keys_match_scikit_learn():
    for problem in drawn("count-outcomes"):
        g, part = problem.given, parts(problem)
        table = g["outcomes"], g["scores"], g["cutoff"], g["rule"]
        assert part["counts"].key == reference.counts(*table)
        if "flagged" in part:
            assert part["flagged"].answer == reference.flagged(*table[1:])
        if "counts-other-class" in part:
            assert part["counts-other-class"].key == reference.counts(*table, positive=0)
        if "misses" in part:
            every = [reference.counts(*table[:2], c, ">").split() for c in g["scores"].values()]
            assert part["misses"].answer == min(int(fn) for _, fp, fn, _ in every if fp == "0")


@pytest.mark.parametrize(
    ("table", "cutoff", "rule", "counts"),
    [
        ("A 0.82+, B 0.70-, C 0.61+, D 0.45-, E 0.30+, F 0.12-", "0.50", ">=", "2 1 1 2"),
        ("A 0.80+, B 0.70-, C 0.69+, D 0.20-", "0.70", ">=", "1 1 1 1"),
        ("A 0.80+, B 0.70-, C 0.69+, D 0.20-", "0.70", ">", "1 0 1 2"),
        ("A 0.1+, B 0.2+", "0.9", ">=", "0 0 2 0"),
    ],
)
def test_reference_values(table, cutoff, rule, counts):
    problem = posed("count-outcomes", **cases(table), cutoff=cutoff, rule=rule)
    assert keys(problem) == {"counts": counts}


def test_each_mistake_gives_its_own_counts():
    table = cases("A 0.9+, B 0.8+, C 0.7+, D 0.5-, E 0.4+, F 0.3+, G 0.2-, H 0.1-, J 0.1-, K 0.1-")
    assert parts(posed("count-outcomes", **table, cutoff="0.5"))["counts"].traps == {
        "swapped-fp-fn": "3 2 1 4",
        "wrong-side-of-cutoff": "3 0 2 5",
        "swapped-positive-class": "4 2 1 3",
        "misread-outcomes": "1 3 4 2",
    }


def test_removing_the_false_positives_always_costs_a_positive():
    asked = [part for part in map(parts, drawn("count-outcomes")) if "misses" in part]
    assert asked
    for part in asked:
        assert part["misses"].answer > part["counts"].answer.fn


def test_earlier_misses_are_named():
    table = cases("A 0.9-, B 0.8+, C 0.4+, D 0.2-")
    misses = parts(posed("count-outcomes", **table, cutoff=0.5, extra="no-false-positives"))[
        "misses"
    ]
    assert misses.diagnoses["no-trade-off"].why.endswith("also misses B.")
    table = cases("A 0.9-, B 0.8+, C 0.4+, D 0.2+")
    misses = parts(posed("count-outcomes", **table, cutoff=0.5, extra="no-false-positives"))[
        "misses"
    ]
    assert "already missed C and D," in misses.diagnoses["counted-new-misses"].why


@pytest.mark.parametrize(
    ("setting", "caption"), [("fraud", "Selected invoices, not a random sample."), ("general", "")]
)
def test_a_table_is_not_passed_off_as_a_base_rate(setting, caption):
    problem = posed("count-outcomes", **cases("A 0.9+, B 0.2-"), cutoff=0.5, setting=setting)
    assert problem.stem[-1].caption == caption
