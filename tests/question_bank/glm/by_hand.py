"""A calculator that keeps four places, and the marker's view of what is typed."""

import math

from examdrill.model.marker import mark
from tests.support import parts


def kept(x, places=4):
    """A tie rounds away from zero, as it does on paper."""
    return round(x + math.copysign(1e-10, x), places)


def e(x):
    return kept(math.exp(x))


def chances(log_odds):
    """The probability by each of the two textbook formulas."""
    return [e(log_odds) / (1 + e(log_odds)), 1 / (1 + e(-log_odds))]


def verdict(problem, name, typed, **earlier):
    earlier = {part.replace("_", "-"): answer for part, answer in earlier.items()}
    return mark(problem, parts(problem)[name], typed, earlier).verdict


def assert_right(problem, **results):
    """Each result is right once it is rounded as asked. Parts that were not posed are skipped."""
    for name, part in parts(problem).items():
        for result in results.get(name.replace("-", "_"), ()):
            typed = f"{kept(result, part.places):.{part.places}f}"
            assert verdict(problem, name, typed) == "right", (problem.code, name, typed)
