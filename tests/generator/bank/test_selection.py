from collections import Counter
from itertools import pairwise

import pytest

from examdrill.bank.drawing import statements
from examdrill.bank.request import Request
from examdrill.bank.selection import Dealer, Slot
from examdrill.errors import UserError
from tests.support import BANK, CORE


def ids(what, count=None):
    return [slot.entry.id for slot in Request(BANK, what).sheet(count, "7")]


def test_questions_are_spread_evenly_and_interleaved():
    chosen = ids(CORE, 22)
    assert sorted(Counter(chosen).values()) == [5, 5, 6, 6]
    assert all(first != second for first, second in pairwise(chosen))


def test_counts_after_colons_are_kept():
    assert Counter(ids(["rescale-cutoff:6", "Count_Outcomes:2"])) == {
        "rescale-cutoff": 6,
        "count-outcomes": 2,
    }
    assert Counter(ids(["rescale-cutoff:2", "tie-at-cutoff"], 5)) == {
        "rescale-cutoff": 2,
        "tie-at-cutoff": 3,
    }


def test_the_default_is_ten_problems_from_as_many_topics_as_can_be():
    slots = Request(BANK, []).sheet(None, "7")
    assert len({slot.entry for slot in slots}) == len(slots) == 10
    assert len({slot.entry.topic for slot in slots}) == min(10, len(BANK.topics))
    assert [slot.level for slot in slots] == ["easy"] * 3 + ["medium"] * 4 + ["hard"] * 3


@pytest.mark.parametrize(
    ("what", "count", "message"),
    [
        (["rescale-cutof"], None, "Did you mean 'rescale-cutoff'"),
        (["cutoffs:0"], None, "count after the colon"),
        (["cutoffs:x"], None, "count after the colon"),
        (["cutoffs:3"], 5, "does not fit"),
        (["cutoffs:1001"], None, "at most 1,000"),
        ([], 10**9, "at most 1,000"),
    ],
)
def test_mistakes_are_explained(what, count, message):
    with pytest.raises(UserError, match=message):
        ids(what, count)


def test_a_sheet_repeats_no_statement_or_its_twin():
    entry = BANK.entry("linear-statements")
    for seed in "abcde":
        problems = Dealer(seed).deal([Slot(entry, "medium")] * 3, 0)
        made = [name for problem in problems for name in statements(entry, problem)]
        assert len(set(made)) == len(made) == 9
