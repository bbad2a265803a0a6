"""Points and distance matrices whose clustering has no ties."""

from decimal import Decimal
from fractions import Fraction
from itertools import combinations, product
from math import isqrt
from random import Random

from examdrill.author import draw_until
from examdrill_bank.common.scenarios.points import Matrix, Points
from examdrill_bank.common.statistics.clustering import LINKAGES, Cluster, Method

Spot = tuple[int, int]

_SPOTS = list(product(range(11), range(11)))
_STEPS = [(x, y) for x in range(-3, 4) for y in range(-3, 4) if 2 <= x * x + y * y <= 13]


def nested_matrix(rng: Random) -> Matrix:
    """Distances that every linkage turns into the same dendrogram, with whole heights."""
    names = "ABCDEFG"[: rng.randint(6, 7)]
    clusters = [[name] for name in names]
    gaps: dict[frozenset[str], int] = {}
    for height in sorted(rng.sample(range(1, 13), len(names) - 1)):
        rng.shuffle(clusters)
        first, second = clusters.pop(), clusters.pop()
        gaps |= {frozenset((a, b)): height for a in first for b in second}
        clusters.append(first + second)
    return {a: tuple(Decimal(gaps.get(frozenset((a, b)), 0)) for b in names) for a in names}


def scattered_matrix(rng: Random) -> Matrix:
    """Whole distances, all different, between five points of a plane."""
    spots = draw_until(
        lambda: [(rng.randint(0, 18), rng.randint(0, 18)) for _ in range(5)],
        lambda spots: len({_whole(a, b) for a, b in combinations(spots, 2)} - {0, 1}) == 10,
    )
    return {
        name: tuple(Decimal(_whole(spot, other)) for other in spots)
        for name, spot in zip("ABCDE", spots, strict=True)
    }


def two_pairs_and_one(rng: Random, method: Method) -> tuple[Points, tuple[Cluster, ...]]:
    """Five points, and the three clusters that every linkage has after two merges.

    The next merge is clear, and in half the draws or more another linkage would make another.
    """
    method_matters = rng.random() < 0.5

    def make() -> list[Spot]:
        a, c, e = rng.choices(_SPOTS, k=3)
        b, d = (
            (x + dx, y + dy) for (x, y), (dx, dy) in zip((a, c), rng.sample(_STEPS, 2), strict=True)
        )
        return [a, b, c, d, e]

    def is_reached(spots: list[Spot]) -> bool:
        gaps = {(i, j): _squared(spots[i], spots[j]) for i, j in combinations(range(5), 2)}
        within = max(gaps.pop((0, 1)), gaps.pop((2, 3)))
        return within < min(gaps.values()) and all(0 <= v <= 10 for spot in spots for v in spot)

    def teaches(spots: list[Spot]) -> bool:
        # Hundredths are near enough to judge a draw, and far quicker than exact roots.
        across = [
            [Fraction(isqrt(10_000 * _squared(a, b))) for a, b in product(*pair)]
            for pair in combinations((spots[:2], spots[2:4], spots[4:]), 2)
        ]
        gaps = {name: list(map(link, across)) for name, link in LINKAGES.items()}
        first, second, _ = sorted(gaps[method])
        winner = gaps[method].index(first)
        differs = any(row[winner] > min(row) + 1 for row in gaps.values())
        return second - first >= 20 and (differs or not method_matters)

    names = rng.sample("ABCDE", 5)
    if min(names[2:4]) < min(names[:2]):
        names[:4] = names[2:4] + names[:2]
    spots = draw_until(lambda: draw_until(make, is_reached), teaches)
    clusters = tuple(tuple(sorted(names[start : start + 2])) for start in (0, 2, 4))
    named = sorted(zip(names, spots, strict=True))
    return {name: (Decimal(x), Decimal(y)) for name, (x, y) in named}, clusters


def _squared(a: Spot, b: Spot) -> int:
    return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2


def _whole(a: Spot, b: Spot) -> int:
    """The distance rounded up, which keeps the triangle inequality."""
    return isqrt(_squared(a, b) - 1) + 1 if a != b else 0
