"""The ways in which a sum of squares about the mean is worked out by hand."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from examdrill.author import Worked, added, fraction, mean, rounded, worked


def squares_routes(groups: Iterable[Sequence[Decimal]]) -> list[Worked]:
    """The total over the groups, each about its own mean: from deviations, and from sums."""
    return list(map(added, zip(*map(_of_group, groups), strict=True)))


def from_sums(summed: Decimal, squares: Decimal, size: int) -> list[Worked]:
    """The sum of the squares, less the squared sum over n, or less n times the squared mean."""
    return [squares - worked(summed) ** 2 / size, squares - size * (worked(summed) / size) ** 2]


def _of_group(values: Sequence[Decimal]) -> list[Worked]:
    summed, squares = sum(values, Decimal()), sum((y * y for y in values), Decimal())
    centre = mean(values)
    if all(100 % x.denominator == 0 for x in (centre, *map(fraction, values))):
        # Nothing passes four places, so every route is the same and none need be traced.
        return [worked(squares - summed * rounded(centre, 2))] * 3
    return [
        added((y - worked(centre)) ** 2 for y in values),
        *from_sums(summed, squares, len(values)),
    ]
