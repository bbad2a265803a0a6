"""Distances, k-means and agglomerative clustering."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, product
from typing import Literal, NamedTuple, Self

from examdrill.author import Exact
from examdrill.author import exact
from examdrill_bank.common.statistics.squared_error import squared_error

Point = Sequence[Exact]
Cluster = tuple[str, ...]
Pair = tuple[Cluster, Cluster]
Method = Literal["single", "complete", "average"]

LINKAGES: dict[Method, Callable[[Iterable[Fraction]], Fraction]] = {
    "single": min,
    "complete": max,
    "average": exact.mean,
}


def squared_distance(first: Point, second: Point) -> Fraction:
    return squared_error(first, second)


def centroid(points: Iterable[Point]) -> tuple[Fraction, ...]:
    return tuple(map(exact.mean, zip(*points, strict=True)))


def assign(distances: Mapping[str, Sequence[Fraction]]) -> list[Cluster]:
    """The cases nearest each centre, from their distances to all. A tie goes to the earlier."""
    nearest = {name: row.index(min(row)) for name, row in distances.items()}
    centres = range(max(map(len, distances.values())))
    return [tuple(name for name in nearest if nearest[name] == centre) for centre in centres]


def closest(gaps: Mapping[Pair, Fraction]) -> list[Pair]:
    """The pairs that tie for the least distance."""
    least = min(gaps.values())
    return [pair for pair, gap in gaps.items() if gap == least]


class Fusion(NamedTuple):
    """One merge. It is `contested` if one of its clusters was as close to a third."""

    pair: Pair
    height: Fraction
    contested: bool

    @property
    def members(self) -> Cluster:
        return tuple(sorted(self.pair[0] + self.pair[1]))


class Hierarchy:
    """Named cases with the distances between them, and how each linkage merges them."""

    def __init__(self, rows: Mapping[str, Sequence[Exact]]) -> None:
        self.names = list(rows)
        self.distances = {
            (first, second): exact.fraction(distance)
            for first, row in rows.items()
            for second, distance in zip(rows, row, strict=True)
        }
        self._linkages: dict[tuple[Pair, Method], Fraction] = {}
        self._fusions: dict[Method, list[Fusion]] = {}

    @classmethod
    def of_points(cls, points: Mapping[str, Point]) -> Self:
        rows = {name: dict.fromkeys(points, Fraction(0)) for name in points}
        for a, b in combinations(points, 2):
            rows[a][b] = rows[b][a] = exact.sqrt(squared_distance(points[a], points[b]))
        return cls({name: list(row.values()) for name, row in rows.items()})

    def linkage(self, pair: Pair, method: Method) -> Fraction:
        if (pair, method) not in self._linkages:
            across = [self.distances[ends] for ends in product(*pair)]
            linked = LINKAGES[method](across) if across[1:] else across[0]
            self._linkages[pair, method] = exact.settled(linked)
        return self._linkages[pair, method]

    def linkages(self, clusters: Iterable[Cluster], method: Method) -> dict[Pair, Fraction]:
        """The distance between each two clusters."""
        return {pair: self.linkage(pair, method) for pair in combinations(clusters, 2)}

    def fusions(self, method: Method) -> list[Fusion]:
        if method not in self._fusions:
            clusters: list[Cluster] = [(name,) for name in self.names]
            fusions = self._fusions[method] = []
            while len(clusters) > 1:
                gaps = self.linkages(clusters, method)
                pair, *tied = closest(gaps)
                is_contested = any(set(pair) & set(other) for other in tied)
                fusions.append(Fusion(pair, gaps[pair], is_contested))
                clusters = _after(clusters, fusions[-1])
        return self._fusions[method]

    def is_settled(self, method: Method) -> bool:
        """Whether heights and cuts are the same however ties are broken."""
        return method == "single" or not any(fusion.contested for fusion in self.fusions(method))

    def cut(self, height: Exact, method: Method) -> list[Cluster]:
        clusters: list[Cluster] = [(name,) for name in self.names]
        for fusion in self.fusions(method):
            if fusion.height <= height:
                clusters = _after(clusters, fusion)
        return clusters

    def joining(self, names: Iterable[str], method: Method) -> Fusion:
        """The first merge whose result holds all these names."""
        wanted = set(names)
        return next(fusion for fusion in self.fusions(method) if wanted <= set(fusion.members))


def _after(clusters: list[Cluster], fusion: Fusion) -> list[Cluster]:
    others = [cluster for cluster in clusters if cluster not in fusion.pair]
    return sorted([*others, fusion.members])
