"""The geometry of `read-biplot`: arrows that a real analysis could give, with room for names."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from itertools import accumulate, permutations, product
from math import atan2, copysign, cos, hypot, radians, sin
from random import Random

Pair = tuple[Decimal, Decimal]
Spot = tuple[float, float]

# On axes that reach 4, an arrow is this many times its loadings.
STRETCH = Decimal("3.2")
# Cases that are ranked by a variable differ in it by at least this much.
LEAST_GAP = Decimal("0.7")

_SPOTS = [(x, y) for x, y in product(range(-3, 4), range(-2, 3)) if 2 <= x * x + y * y <= 10]


def relation_of(first: Pair, second: Pair) -> str | None:
    """What the angle between two arrows says of the correlation, if it is clear."""
    dot = first[0] * second[0] + first[1] * second[1]
    lengths = (first[0] ** 2 + first[1] ** 2) * (second[0] ** 2 + second[1] ** 2)
    # The squared cosines of 45 and 75 degrees are 1/2 and about 1/15.
    if 2 * dot**2 > lengths:
        return "positive" if dot > 0 else "negative"
    return "unrelated" if 15 * dot**2 < lengths else None


def is_surely(relation: str, first: Pair, second: Pair) -> bool:
    """Whether it holds even if PC1 has twice the variance of PC2, which changes the angles."""
    weighted = [(Decimal("1.4") * a, b) for a, b in (first, second)]
    return relation_of(first, second) == relation_of(*weighted) == relation


def draw_loadings(rng: Random) -> list[Pair]:
    """Two pairs of variables, each of which moves together.

    Each variable is a direction in a plane of two factors, plus noise of the same size. The
    components are then the principal axes of those directions. Their variances are kept within a
    factor of 2, so that an angle between loadings is close to the angle between directions.
    """
    while True:
        gaps = rng.uniform(24, 44), rng.uniform(30, 125), rng.uniform(24, 44)
        angles = [radians(angle) for angle in accumulate(gaps, initial=0.0)]
        up, across = sum(sin(2 * a) for a in angles), sum(cos(2 * a) for a in angles)
        if 0.4 < hypot(up, across) < 4 / 3:
            break
    columns = []
    for wave in (cos, sin):
        column = [wave(angle - atan2(up, across) / 2) for angle in angles]
        scale = 100 * rng.choice([-1, 1]) / hypot(*column)
        columns.append([Decimal(round(scale * x)).scaleb(-2) for x in column])
    return list(zip(*columns, strict=True))


def is_recoverable(loadings: Mapping[str, Pair], name: str) -> bool:
    """Whether a variable's loadings are well off 0, and the others' squares give them back."""
    for i, own in enumerate(map(abs, loadings[name])):
        rest = 1 - sum(pair[i] ** 2 for other, pair in loadings.items() if other != name)
        half = Decimal("0.005")
        if own < Decimal("0.3") or not (own - half) ** 2 < rest < (own + half) ** 2:
            return False
    return True


def routes_agree(loadings: Mapping[str, Pair], hidden: str, scores: Pair) -> bool:
    """Whether a case's value of the hidden variable is the same to one place by every route.

    A loading may come from its column's length, rounded or not, or from the columns' right angle.
    """
    shown = [(float(a), float(b)) for name, (a, b) in loadings.items() if name != hidden]
    a, b = (
        copysign((1 - sum(pair[i] ** 2 for pair in shown)) ** 0.5, loadings[hidden][i])
        for i in (0, 1)
    )
    rest, (x, y) = sum(p * q for p, q in shown), map(float, scores)
    routes = [(a, b), (round(a, 2), round(b, 2)), (a, -rest / a), (-rest / b, b)]
    return len({round(x * p + y * q + nudge, 1) for p, q in routes for nudge in (-1e-3, 1e-3)}) == 1


def are_apart(loadings: Mapping[str, Pair]) -> bool:
    """Whether each name clears the other names and tips, even in characters."""
    return all(
        _is_clear(_name_at(tip), _name_at(other), 2.2) and _is_clear(_name_at(tip), other, 1.2)
        for tip, other in permutations(_tips(loadings), 2)
    )


def free_spots(loadings: Mapping[str, Pair]) -> list[tuple[int, int]]:
    """Grid points at which a case clears every arrow and its name."""
    tips = _tips(loadings)

    def clears(x: int, y: int, a: float, b: float) -> bool:
        is_on_shaft = x * a + y * b > 0 and abs(x * b - y * a) < 0.45 * hypot(a, b)
        return not is_on_shaft and _is_clear((x, y), _name_at((a, b)), 1.6, 0.8)

    return [spot for spot in _SPOTS if all(clears(*spot, *tip) for tip in tips)]


def misleading_spots(
    loadings: Mapping[str, Pair], spots: Sequence[tuple[int, int]]
) -> list[tuple[str, tuple[int, int], tuple[int, int]]]:
    """Each arrow with two spots, where the one further along it is also further from its tip."""
    found, gap = [], float(LEAST_GAP)
    for name, (a, b) in zip(loadings, _tips(loadings), strict=True):
        placed = [((x * a + y * b) / float(STRETCH), hypot(x - a, y - b), (x, y)) for x, y in spots]
        found += [
            (name, high, low)
            for (value, away, high), (lower, nearer, low) in permutations(placed, 2)
            if value - lower >= gap and away > nearer
        ]
    return found


def _tips(loadings: Mapping[str, Pair]) -> list[Spot]:
    return [(float(STRETCH * a), float(STRETCH * b)) for a, b in loadings.values()]


def _name_at(tip: Spot) -> Spot:
    """About where the middle of an arrow's name is put."""
    a, b = tip
    return (a, b + copysign(0.5, b)) if abs(b) > 1.5 * abs(a) else (a + copysign(1.1, a), b)


def _is_clear(first: Spot, second: Spot, across: float, up: float = 0.52) -> bool:
    return abs(first[0] - second[0]) > across or abs(first[1] - second[1]) > up
