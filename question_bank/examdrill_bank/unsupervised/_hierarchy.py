"""Cases to be clustered hierarchically: their merges, and what another linkage would give."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations, product
from typing import TypeVar

from examdrill.author import (
    Exact,
    Misconception,
    Trap,
    Worked,
    added,
    equals,
    frac,
    fraction,
    num,
    rounded,
    sqrt,
    trimmed,
)
from examdrill_bank.common.scenarios.points import Matrix, Points, braced
from examdrill_bank.common.statistics import clustering
from examdrill_bank.common.statistics.clustering import Cluster, Fusion, Method, Pair

T = TypeVar("T")

MISTAKEN: dict[Method, Misconception] = {
    "single": Misconception("used-single-linkage", "Using the nearest members of two clusters"),
    "complete": Misconception(
        "used-complete-linkage", "Using the furthest members of two clusters"
    ),
    "average": Misconception(
        "used-average-linkage", "Using the mean distance between two clusters"
    ),
}
TAKES = {"single": "smallest", "complete": "largest", "average": "mean"}


@dataclass
class Hierarchy:
    """One of `points` and `matrix` is empty. `is_drawn` if the learner is shown the dendrogram."""

    points: Points
    matrix: Matrix
    method: Method
    is_drawn: bool = False
    _histories: dict[Method, list[Fusion]] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        return list(self.points or self.matrix)

    @cached_property
    def distances(self) -> clustering.Distances:
        if points := self.points:
            half = {
                (a, b): sqrt(clustering.squared_distance(points[a], points[b]))
                for a, b in combinations(points, 2)
            }
            return half | {(b, a): distance for (a, b), distance in half.items()}
        rows = self.matrix.items()
        return {
            (a, b): fraction(d) for a, row in rows for b, d in zip(self.names, row, strict=True)
        }

    def fusions(self, method: Method) -> list[Fusion]:
        if method not in self._histories:
            self._histories[method] = clustering.agglomerate(self.distances, self.names, method)
        return self._histories[method]

    def is_settled(self, method: Method) -> bool:
        """Whether heights and cuts are the same however ties are broken."""
        return method == "single" or not any(fusion.contested for fusion in self.fusions(method))

    def cut(self, method: Method, height: Exact) -> list[Cluster]:
        return clustering.cut(self.fusions(method), self.names, height)

    def other_methods(self, result: Callable[[Method], T | None]) -> list[Trap[T]]:
        """What each other linkage gives, where the learner does the linking."""
        return [
            mistake.gives(
                result(method),
                f"That takes the {TAKES[method]} distance between two clusters' members, which is "
                f"{method} linkage. {self.method.title()} linkage takes the {TAKES[self.method]}.",
            )
            for method, mistake in MISTAKEN.items()
            if method != self.method and not self.is_drawn
        ]

    def routes(self, pair: Pair) -> list[Worked]:
        """Only an average of square roots has values to round on the way."""
        if self.is_drawn or not self.points or self.method != "average":
            return []
        roots = clustering.between(self.distances, pair)
        return [added(roots) / len(roots)] if len(roots) > 1 else []

    def worked(self, pair: Pair) -> str:
        """The linkage distance between two clusters, in math."""
        terms = [
            rf"\sqrt{{{num(clustering.squared_distance(self.points[a], self.points[b]))}}}"
            if self.points
            else num(self.distances[a, b])
            for a, b in product(*pair)
        ]
        value = clustering.LINKAGES[self.method](clustering.between(self.distances, pair))
        result = (
            f"= {trimmed(rounded(value, 2))}" if rounded(value, 2) == value else equals(value, 2)
        )
        if len(terms) == 1:
            return f"{terms[0]} {result}" if self.points else terms[0]
        if self.method == "average":
            return f"{frac(' + '.join(terms), len(terms))} {result}"
        return rf"\{'min' if self.method == 'single' else 'max'}({', '.join(terms)}) {result}"


def both(pair: Pair) -> str:
    return " and ".join(map(braced, pair))
