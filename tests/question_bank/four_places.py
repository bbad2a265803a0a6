"""A learner whose calculator work keeps four places, and what the marker says to them."""

from decimal import ROUND_HALF_UP, Decimal

from examdrill.model.marker import mark
from tests.support import parts


def kept(value, places=4):
    return Decimal(value).quantize(Decimal(10) ** -places, ROUND_HALF_UP)


def decimals(values):
    return [Decimal(value) for value in values]


def verdict(problem, name, typed):
    return mark(problem, parts(problem)[name], typed, {}).verdict


def assert_reads(problem, name, right, not_right):
    accepted = [text for text in (*right, *not_right) if verdict(problem, name, text) == "right"]
    assert accepted == right


def assert_right(problem, **results):
    """Each result, rounded as asked, is right in its part. A part may be absent, but not all."""
    asked = [part for part in problem.parts if part.name.replace("-", "_") in results]
    assert asked
    for part in asked:
        for result in results[part.name.replace("-", "_")]:
            typed = f"{result if part.places is None else kept(result, part.places):f}"
            assert verdict(problem, part.name, typed) == "right", (problem.given, part.name)


def sums_of_squares(*groups):
    """The total about each group's mean: by deviations, by its sum, and by its squared mean."""
    rows = []
    for ys in groups:
        n, squares = len(ys), sum(y * y for y in ys)
        mean = kept(sum(ys) / n)
        deviations = sum(kept((y - mean) ** 2) for y in ys)
        rows.append([deviations, squares - kept(sum(ys) ** 2 / n), squares - n * kept(mean**2)])
    return [sum(column) for column in zip(*rows, strict=True)]


def over(top, bottom):
    return kept(Decimal(top) / bottom)


def log_odds(p):
    """By the logarithm of the odds, and by a difference of logarithms."""
    return over(p, 1 - p).ln(), kept(p.ln()) - kept((1 - p).ln())


def moved_by_rounding(problem, name, *results):
    """Assert that each result is right, and return how many of them are not the key."""
    part = parts(problem)[name]
    answers = [kept(result, part.places) for result in results]
    for answer in answers:
        assert verdict(problem, name, f"{answer:f}") == "right", (problem.given, name, answer)
    return sum(answer != Decimal(part.key) for answer in answers)
