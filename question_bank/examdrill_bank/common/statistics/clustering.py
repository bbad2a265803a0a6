"""Distances, k-means and agglomerative clustering."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import combinations
from typing import Literal, NamedTuple

from examdrill.author import Exact, mean, settled
from examdrill_bank.common.statistics.squared_error import squared_error

Point = Sequence[Exact]
Cluster = tuple[str, ...]
Pair = tuple[Cluster, Cluster]
Distances = Mapping[tuple[str, str], Fraction]
Method = Literal["single", "complete", "average"]

LINKAGES: dict[Method, Callable[[Iterable[Fraction]], Fraction]] = {
    "single": min,
    "complete": max,
    "average": mean,
}


def squared_distance(first: Point, second: Point) -> Fraction:
    return squared_error(first, second)


def centroid(points: Iterable[Point]) -> tuple[Fraction, ...]:
    return tuple(map(mean, zip(*points, strict=True)))


def assign(distances: Mapping[str, Sequence[Fraction]]) -> list[Cluster]:
    """The cases nearest each centre, from their distances to all. A tie goes to the earlier."""
    nearest = {name: row.index(min(row)) for name, row in distances.items()}
    centres = range(max(map(len, distances.values())))
    return [tuple(name for name in nearest if nearest[name] == centre) for centre in centres]


def between(distances: Distances, pair: Pair) -> list[Fraction]:
    return [distances[first, second] for first in pair[0] for second in pair[1]]


def linkages(
    distances: Distances, clusters: Iterable[Cluster], method: Method
) -> dict[Pair, Fraction]:
    """The distance between each two clusters."""
    return {
        pair: settled(LINKAGES[method](between(distances, pair)))
        for pair in combinations(clusters, 2)
    }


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


def agglomerate(distances: Distances, names: Iterable[str], method: Method) -> list[Fusion]:
    clusters: list[Cluster] = [(name,) for name in names]
    fusions = []
    while len(clusters) > 1:
        gaps = linkages(distances, clusters, method)
        pair, *tied = closest(gaps)
        fusions.append(Fusion(pair, gaps[pair], any(set(pair) & set(other) for other in tied)))
        clusters = _after(clusters, fusions[-1])
    return fusions


def cut(fusions: Iterable[Fusion], names: Iterable[str], height: Exact) -> list[Cluster]:
    clusters: list[Cluster] = [(name,) for name in names]
    for fusion in fusions:
        if fusion.height <= height:
            clusters = _after(clusters, fusion)
    return clusters


def joining(fusions: Iterable[Fusion], names: Iterable[str]) -> Fusion:
    """The first merge whose result holds all these names."""
    wanted = set(names)
    return next(fusion for fusion in fusions if wanted <= set(fusion.members))


def _after(clusters: list[Cluster], fusion: Fusion) -> list[Cluster]:
    return sorted(
        [*(cluster for cluster in clusters if cluster not in fusion.pair), fusion.members]
    )
