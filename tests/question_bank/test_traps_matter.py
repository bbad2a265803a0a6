"""Mistakes that a plain random draw would seldom punish."""

import pytest

from examdrill.model.problem import LEVELS
from tests.support import drawn, parts


@pytest.mark.parametrize(
    ("question", "mistake", "places"),
    [
        ("stepwise-output", "best-fit-wins", "easy:step easy:most-needed hard:whole-step"),
        ("nearest-neighbors", "city-block-distance", "medium:first medium:second hard:neighbors"),
        ("read-biplot", "nearest-to-arrow-tip", "easy:order medium:order"),
        ("variable-importance", "importance-by-best-split", "easy:order medium:order"),
    ],
)
def test_a_mistake_gives_a_wrong_answer_in_half_the_draws(question, mistake, places):
    problems = drawn(question, 40)
    for level, name in (place.split(":") for place in places.split()):
        start = 40 * LEVELS.index(level)
        asked = [parts(problem)[name] for problem in problems[start : start + 40]]
        assert any(mistake in part.traps for part in asked)
        assert sum(mistake in part.coincident for part in asked) <= 20, (level, name)
