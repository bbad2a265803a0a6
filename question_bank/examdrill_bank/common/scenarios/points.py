"""Cases to be clustered, from two scores each or from the distances between them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import combinations, product
from math import isqrt
from random import Random
from typing import Literal

from examdrill.author import Block
from examdrill.author import fmt, pick, require, require_names, table
from examdrill_bank.common.businesses import general, health, home, life, motor
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Amount
from examdrill_bank.common.statistics.clustering import LINKAGES, Cluster, Method

SettingName = Literal["general", "drivers", "hospitals", "brokers", "districts"]

Points = dict[str, tuple[Decimal, Decimal]]
Matrix = dict[str, tuple[Decimal, ...]]
Spot = tuple[int, int]

# No clustering sees the target: it is a measure in dollars, on a far larger scale than the scores.
SETTINGS: dict[SettingName, Setting[Amount]] = {
    "general": Setting(general.CASES, general.ANNUAL_COST, general.SCORES),
    "drivers": Setting(motor.DRIVERS, motor.PREMIUM, motor.DRIVER_SCORES),
    "hospitals": Setting(health.HOSPITALS, health.BILLING, health.HOSPITAL_SCORES),
    "brokers": Setting(life.BROKERS, life.COMMISSION, life.BROKER_SCORES),
    "districts": Setting(home.DISTRICTS, home.HOUSE_PRICE, home.DISTRICT_SCORES),
}

_WIDEST_TABLE = 66
_SPOTS = list(product(range(11), range(11)))
_STEPS = [(x, y) for x in range(-3, 4) for y in range(-3, 4) if 2 <= x * x + y * y <= 13]


def require_cases(field: str, cases: Mapping[str, object], *, most: int, longest: int) -> None:
    require(2 <= len(cases) <= most, field, f"needs 2 to {most} cases")
    require_names(field, cases)
    are_short = max(map(len, cases)) <= longest
    require(are_short, field, f"may have names of at most {longest} characters")


def require_partition(clusters: Sequence[Sequence[str]], names: Collection[str]) -> None:
    fit = 2 <= len(clusters) <= 7 and all(clusters)
    require(fit, "clusters", "needs 2 to 7, none of them empty")
    listed = sorted(name for cluster in clusters for name in cluster)
    require(listed == sorted(names), "clusters", "must name every case exactly once")


def require_distances(field: str, matrix: Matrix) -> None:
    rows = list(matrix.values())
    is_square = {len(row) for row in rows} == {len(rows)}
    is_symmetric = is_square and rows == list(zip(*rows, strict=True))
    require(is_symmetric, field, "must be a symmetric matrix, or its lower triangle")
    is_distance = all(row[i] == 0 <= min(row) for i, row in enumerate(rows))
    require(is_distance, field, "needs 0 on the diagonal, and no negative entry")


def mirrored(matrix: Matrix) -> Matrix:
    """The whole of a matrix that is given as its lower triangle, with or without the diagonal."""
    rows, size = list(matrix.values()), len(matrix)
    if list(map(len, rows)) == list(range(size)):
        rows = [(*row, Decimal(0)) for row in rows]
    if list(map(len, rows)) == list(range(1, size + 1)):
        rows = [(*row, *(below[i] for below in rows[i + 1 :])) for i, row in enumerate(rows)]
    return dict(zip(matrix, rows, strict=True))


def braced(cluster: Iterable[str]) -> str:
    return "{" + ", ".join(cluster) + "}"


def scores(setting: Setting[Amount]) -> str:
    first, second = setting.variables
    return f"two scores: {first.subject}, $x$, and {second.subject}, $y$"


def point_table(setting: Setting[Amount], points: Points) -> Block:
    """A column for each case, or a row for each where that would be too wide."""
    cells = [[name, *map(fmt.num, point)] for name, point in points.items()]
    rows = [[setting.case.title(), "$x$", "$y$"], *cells]
    if sum(3 + max(map(len, row)) for row in rows) <= _WIDEST_TABLE:
        rows = list(map(list, zip(*rows, strict=True)))
    return table(rows[0], rows[1:])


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
    spots = pick.draw_until(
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
    spots = pick.draw_until(lambda: pick.draw_until(make, is_reached), teaches)
    clusters = tuple(tuple(sorted(names[start : start + 2])) for start in (0, 2, 4))
    named = sorted(zip(names, spots, strict=True))
    return {name: (Decimal(x), Decimal(y)) for name, (x, y) in named}, clusters


def _squared(a: Spot, b: Spot) -> int:
    return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2


def _whole(a: Spot, b: Spot) -> int:
    """The distance rounded up, which keeps the triangle inequality."""
    return isqrt(_squared(a, b) - 1) + 1 if a != b else 0
