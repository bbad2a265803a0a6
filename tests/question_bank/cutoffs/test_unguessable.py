"""Choices whose keys or wordings could lean one way, as a guesser sees them."""

import pytest

from examdrill.bank.checking import tells
from examdrill.bank.checking.sighting import sighting
from examdrill.bank.choices import with_choices
from tests.support import drawn, parts


@pytest.mark.parametrize(
    ("question", "name"),
    [
        ("tie-at-cutoff", "effect"),
        ("compare-rankings", "better"),
        ("transform-scores", "rule"),
        ("transform-scores", "retrained"),
        ("move-cutoff", "unseen"),
        ("rank-or-label", "model"),
    ],
)
def test_no_tell_is_far_ahead_of_chance(question, name):
    sightings = [
        sighting(question, draw, parts(problem)[name], parts(with_choices(problem))[name])
        for draw, problem in enumerate(drawn(question, 200))
        if name in parts(problem)
    ]
    assert tells.best_tell(sightings).share < 0.13


def test_either_end_of_a_range_may_be_the_closed_one_at_every_level():
    seen = {(problem.level, parts(problem)["range"].key[0]) for problem in drawn("cutoff-range")}
    assert len(seen) == 6
