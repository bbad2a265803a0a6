from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Literal

from examdrill.author import (
    AnyPart,
    Block,
    Exact,
    Level,
    Math,
    Misconception,
    Plot,
    Problem,
    Question,
    Trap,
    ask,
    axis_over,
    chart,
    dots,
    draw_until,
    equals,
    exactly,
    frac,
    fraction,
    given,
    label,
    listing,
    mean,
    num,
    paren,
    require,
    sqrt,
    table,
    total,
)
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.mistakes import NOT_SQUARED
from examdrill_bank.common.scenarios import points as show
from examdrill_bank.common.scenarios.points import SETTINGS, Points, SettingName, braced
from examdrill_bank.common.statistics import clustering
from examdrill_bank.common.statistics.clustering import Cluster, Point
from examdrill_bank.common.statistics.squared_error import squares_routes
from examdrill_bank.unsupervised._kmeans_doubts import Doubt, doubt_part

Measure = Literal["none", "squares", "pairwise"]

CITY_BLOCK = Misconception("city-block-distance", "Adding the gaps in place of their squares")
ONE_SCORE = Misconception("one-coordinate-distance", "Comparing only one coordinate")
NOT_MOVED = Misconception("kept-old-clusters", "Keeping the old clusters")
OLD_CENTRE = Misconception("kept-old-centre", "Keeping the old centre")
WITH_CENTRE = Misconception("averaged-in-old-centre", "Averaging the old centre with the points")
ALL_POINTS = Misconception("centre-of-all-points", "Averaging the points of every cluster")
CONVENTION = Misconception("other-variation-formula", "Using the other formula for the variation")

SQUARES = ("WSS", "WCSS", "SSE", "sum of squares", "within-cluster sum of squares", "inertia")


class KmeansStep(Question):
    """Do one assignment and update of k-means, and compute the within-cluster variation."""

    title = "One round of k-means"
    catches = (OLD_CENTRE, CONVENTION)

    points: Points = given('Each case\'s two coordinates: {"A": [1, 3], "B": [0, 4]}.')
    centres: tuple[tuple[Decimal, Decimal], ...] = given(
        "The starting centres: [[0, 3], [6, 3]].", default=()
    )
    clusters: tuple[Cluster, ...] = given(
        'In place of `centres`, the starting clusters: [["A", "B"], ["C"]].', default=()
    )
    measure: Measure = given(
        "The variation to ask for: `squares` is the sum of squares about the means, and "
        "`pairwise` is twice that. With `none`, only the new centre is asked for.",
        default="squares",
    )
    doubt: Doubt = given("A manager's doubt to answer in writing.", default="none")
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> "KmeansStep":
        measures: list[Measure] = ["squares", "pairwise"]
        doubts: list[Doubt] = ["starts", "clusters", "scale"]
        measure: Measure = "none" if level == "easy" else rng.choice(measures)
        doubt: Doubt = rng.choice(doubts) if level == "hard" else "none"
        setting = draw_setting(rng, SETTINGS)

        def make() -> "KmeansStep":
            spots = [(Decimal(n // 9 + 1), Decimal(n % 9 + 1)) for n in rng.sample(range(81), 8)]
            names = rng.sample("ABCDEF", 6)
            start = tuple(sorted(names[:3])), tuple(sorted(names[3:]))
            return cls(
                points=dict(zip("ABCDEF", spots, strict=False)),
                centres=() if level == "hard" else tuple(spots[6:]),
                clusters=start if level == "hard" else (),
                measure=measure,
                doubt=doubt,
                setting=setting,
            )

        def teaches(question: "KmeansStep") -> bool:
            assigned = question._assigned
            moves = assigned != list(question.clusters)
            return min(map(len, assigned)) >= 2 and moves and question._closest_call() >= 2

        return draw_until(make, teaches)

    def validate(self) -> None:
        show.require_cases("points", self.points)
        require(
            bool(self.centres) != bool(self.clusters),
            "centres",
            "or 'clusters' is needed, but not both",
        )
        field = "clusters" if self.clusters else "centres"
        if self.clusters:
            show.require_partition(self.clusters, self.points)
        require(2 <= len(self._start) <= 4, field, "needs 2 to 4 entries")
        require(all(self._assigned), field, "would leave a cluster with no case nearest to it")

    def pose(self) -> Problem:
        setting = SETTINGS[self.setting]
        if self.clusters:
            start = listing(f"Cluster {n} is {braced(c)}" for n, c in enumerate(self.clusters, 1))
            rule = (
                f"At the start, {start}. One round finds each cluster's centre (its mean), and "
                f"then moves every {setting.case} to the nearest centre."
            )
        else:
            start = listing(f"${_pair(c)}$ for Cluster {n}" for n, c in enumerate(self.centres, 1))
            rule = (
                f"The starting centres are {start}. One round assigns every {setting.case} to a "
                "cluster, and then updates the centres."
            )
        if not self._closest_call():
            rule += " A tie goes to the cluster with the lower number."
        stem: list[Block] = [
            f"{show.rated(setting, len(self.points))} It uses k-means with Euclidean distance, on "
            "the scores as they are.",
            show.point_table(setting, self.points),
            rule,
        ]
        parts = [self._assignment()]
        if self.measure == "none":
            parts += [self._centre(0), self._centre(1)]
        else:
            stem += self._definition()
            if self.clusters:
                parts.insert(0, self._variation(self.clusters, after=False))
            else:
                parts.append(self._centre(0))
            parts.append(self._variation(self._assigned, after=True))
        if self.doubt != "none":
            parts.append(doubt_part(self.doubt, setting))
        before = total(total(row) for row in self._squares(self._assigned, self._start))
        after = total(total(row) for row in self._squares(self._assigned))
        return Problem(
            stem=stem,
            parts=parts,
            review=[self._plot()],
            check="Moving each centre to its cluster's mean never raises the sum of squared "
            f"distances to the centres: here it goes from {num(before, 2)} to {num(after, 2)}.",
        )

    @cached_property
    def _start(self) -> Sequence[Point]:
        return self.centres or self._centroids(self.clusters)

    @cached_property
    def _assigned(self) -> list[Cluster]:
        return clustering.assign(self._distances)

    def _centroids(self, clusters: Sequence[Cluster]) -> list[Point]:
        return [clustering.centroid(self.points[name] for name in cluster) for cluster in clusters]

    @cached_property
    def _distances(self) -> dict[str, list[Fraction]]:
        """Each case's squared distance to each starting centre."""
        return {
            name: [clustering.squared_distance(point, centre) for centre in self._start]
            for name, point in self.points.items()
        }

    def _closest_call(self) -> Fraction:
        """The least lead, in squared distance, of a case's nearest centre over the next."""
        return min(row[1] - row[0] for row in map(sorted, self._distances.values()))

    def _squares(
        self, clusters: Sequence[Cluster], centres: Sequence[Point] = ()
    ) -> list[list[Fraction]]:
        return [
            [clustering.squared_distance(self.points[name], centre) for name in cluster]
            for cluster, centre in zip(clusters, centres or self._centroids(clusters), strict=True)
        ]

    def _definition(self) -> list[Block]:
        if self.measure == "squares":
            return [
                "The total within-cluster variation is the sum of the squared distances from each "
                f"{SETTINGS[self.setting].case} to the mean of its own cluster."
            ]
        return [
            "The total within-cluster variation is the sum of $W$ over the clusters. For a cluster "
            "of size $n$, with $d_{ij}$ the distance between its members $i$ and $j$, and each "
            "pair counted in both orders,",
            Math(r"W = \frac{1}{n} \sum_{i} \sum_{j} d_{ij}^2."),
        ]

    def _assignment(self) -> AnyPart:
        setting, members = SETTINGS[self.setting], self._assigned[0]
        numbers = range(1, len(self._start) + 1)
        home = {name: n for n, cluster in enumerate(self._assigned, 1) for name in cluster}
        rows = [
            [name, *(num(d, 2) if self.clusters else d for d in self._distances[name]), home[name]]
            for name in self.points
        ]
        return ask.cases(
            "assigned",
            f"Which {setting.cases} are in Cluster 1 after one round?",
            names=self.points,
            answer=members,
            unit=setting.cases,
            called=("Cluster 1", "in Cluster 1", "Cluster 1 has", "members"),
            traps=[
                NOT_MOVED.gives(
                    self.clusters[0] if self.clusters else None,
                    f"Those are the starting members. Measure every {setting.case} against every "
                    "centre.",
                ),
                CITY_BLOCK.gives(
                    self._first_by(_city_block),
                    "Euclidean distance squares the gaps in $x$ and $y$ before adding them.",
                ),
                ONE_SCORE.gives(
                    self._first_by(lambda point, centre: _city_block(point[:1], centre[:1])),
                    "That goes by $x$ alone. The gap in $y$ counts too.",
                ),
            ],
            hints=["Compare squared distances to the centres; there is no need for square roots."],
            steps=[
                "Find each squared distance to the centres, "
                f"{listing(f'${_pair(centre)}$' for centre in self._start)}, and take the least.",
                table(
                    [setting.case.title(), *(f"To centre {n}" for n in numbers), "Cluster"], rows
                ),
                f"Cluster 1 is {braced(members)}.",
            ],
        )

    def _first_by(self, distance: Callable[[Point, Point], Fraction]) -> Cluster | None:
        """Cluster 1 by another distance, or None if that hangs on a tie."""
        rows = {name: [distance(at, c) for c in self._start] for name, at in self.points.items()}
        is_tied = any(row[0] == min(row[1:]) for row in rows.values())
        return None if is_tied else clustering.assign(rows)[0]

    def _sum_over_first(self, axis: int | None) -> str:
        """For `carry`: a coordinate's total over the learner's Cluster 1, or with None its size."""
        terms = (
            f"[assigned.{index}]" + ("" if axis is None else f" * ({fraction(point[axis])})")
            for index, point in enumerate(self.points.values())
        )
        return f"({' + '.join(terms)})"

    def _centre(self, axis: int) -> AnyPart:
        letter, old = "xy"[axis], self._start[0][axis]
        values = [self.points[name][axis] for name in self._assigned[0]]
        everyone = [point[axis] for point in self.points.values()]
        return ask.number(
            f"centre-{letter}",
            f"What is the ${letter}$ coordinate of the centre of Cluster 1 after that round?",
            answer=mean(values),
            places=2,
            unit="",
            called=(
                f"{letter} coordinate",
                f"{letter} bar",
                f"mean {letter}",
                "mean",
                "centre",
                "center",
                "centroid",
            ),
            within=(0 if min(everyone) >= 0 else None, None),
            traps=[
                OLD_CENTRE.gives(
                    old, "That is the old centre. It moves to the mean of its members."
                ),
                WITH_CENTRE.gives(
                    mean([*values, old]),
                    f"The old centre, at ${letter} = {num(old)}$, is not one of the cluster's "
                    "members, so leave it out of the mean.",
                ),
                ALL_POINTS.gives(
                    mean(everyone), f"That is the mean of all {len(everyone)}. Use Cluster 1 alone."
                ),
            ],
            carry=f"{self._sum_over_first(axis)} / {self._sum_over_first(None)}",
            hints=["A centre moves to the mean of the cases now in its cluster."],
            steps=[
                f"Average ${letter}$ over {listing(self._assigned[0])}: "
                f"${frac(' + '.join(map(paren, values)), len(values))} {equals(mean(values), 2)}$."
            ],
        )

    def _variation(self, clusters: Sequence[Cluster], *, after: bool) -> AnyPart:
        pairwise = self.measure == "pairwise"
        factor, squares = 1 + pairwise, self._squares(clusters)
        sums = [total(row) for row in squares]
        steps: list[Block] = [
            f"Cluster {n}, {braced(cluster)}, has mean ${_pair(centre)}$. The squared distances to "
            f"it add up to ${' + '.join(map(exactly, row))} = {exactly(total(row))}$."
            for n, (cluster, centre, row) in enumerate(
                zip(clusters, self._centroids(clusters), squares, strict=True), 1
            )
        ]
        coordinates = [[self.points[name][axis] for name in c] for c in clusters for axis in (0, 1)]
        added, answer = " + ".join(map(exactly, sums)), factor * total(sums)
        steps.append(
            r"$W$ is always twice a cluster's sum of squares about its mean, so the total is "
            rf"$2 \times \left({added}\right) {equals(answer, 2)}$."
            if pairwise
            else f"The total is ${added} {equals(answer, 2)}$."
        )
        traps: list[Trap[Exact]] = [
            CONVENTION.gives(
                total(sums) * (3 - factor),
                "That is what you get by counting each pair once, or from the sum of squares about "
                "the means. $W$ counts each pair in both orders."
                if pairwise
                else "That is the pairwise form, which some books use. The definition here "
                "measures each case once, from its cluster's mean.",
            ),
            OLD_CENTRE.gives(
                factor * total(map(total, self._squares(clusters, self._start))) if after else None,
                "That measures from the old centres. Use the means of the new clusters.",
            ),
            NOT_SQUARED.gives(
                None if pairwise else total(sqrt(square) for row in squares for square in row),
                "The distances stay squared: take no square roots.",
            ),
        ]
        return ask.number(
            "variation" if after else "variation-before",
            "What is the total within-cluster variation "
            f"{'after that round' if after else 'at the start'}?",
            answer=answer,
            places=2,
            unit="",
            called=("variation", "within-cluster variation", "WCV", *(() if pairwise else SQUARES)),
            routes=[2 * route if pairwise else route for route in squares_routes(coordinates)],
            within=(0, None),
            traps=traps,
            carry=f"{factor} * ({self._carried_squares()})" if after and len(clusters) == 2 else "",
            marks=2,
            hints=[
                "Find each cluster's mean, and its members' squared distances from that mean.",
                *(
                    ["$W$ is a fixed multiple of their sum. Try a cluster of two."]
                    if pairwise
                    else []
                ),
            ],
            steps=steps,
        )

    def _carried_squares(self) -> str:
        """The sum of squares of two clusters, from the totals over the learner's Cluster 1."""
        size, formula = self._sum_over_first(None), []
        for axis, values in enumerate(zip(*self.points.values(), strict=True)):
            first = self._sum_over_first(axis)
            formula.append(
                f"{total(value * value for value in values)} - {first}^2 / {size}"
                f" - (({total(values)}) - {first})^2 / ({len(values)} - {size})"
            )
        return " + ".join(formula)

    def _plot(self) -> Plot:
        everything = [Decimal(0), *(value for point in self.points.values() for value in point)]
        x, y = (axis_over(title, everything, 10) for title in "xy")
        centres = [(centre[0], centre[1]) for centre in self._centroids(self._assigned)]
        shapes: tuple[Literal["dot", "ring", "square", "triangle"], ...] = (
            "dot",
            "ring",
            "square",
            "triangle",
        )
        groups = [
            dots([self.points[name] for name in cluster], shape, f"Cluster {n}")
            for n, (cluster, shape) in enumerate(zip(self._assigned, shapes, strict=False), 1)
        ]
        names = [label(point, name, "above-right") for name, point in self.points.items()]
        groups.insert(0, dots(centres, "cross", "mean"))
        return chart("The clusters after one round.", x, y, [*groups, *names], square=True)


def _city_block(first: Point, second: Point) -> Fraction:
    return total(abs(fraction(a) - fraction(b)) for a, b in zip(first, second, strict=True))


def _pair(point: Point) -> str:
    return rf"\left({', '.join(map(exactly, point))}\right)"
