from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Literal

from examdrill.author import Level, Math, Misconception, Page, Problem, Question, Worked
from examdrill.author import added, exact, fmt, given, mock_step, pick, plot, require, table
from examdrill_bank.common.businesses.setting import Setting, draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Amount
from examdrill_bank.common.mistakes import CITY_BLOCK, NOT_SQUARED
from examdrill_bank.common.scenarios import points as scenario
from examdrill_bank.common.scenarios.points import SETTINGS, Points, SettingName, braced
from examdrill_bank.common.statistics.clustering import Cluster, Point
from examdrill_bank.common.statistics.clustering import assign, centroid, squared_distance
from examdrill_bank.common.statistics.squared_error import squares_routes, total_squares

ONE_SCORE = Misconception("one-coordinate-distance", "Comparing only one coordinate")
NOT_MOVED = Misconception("kept-old-clusters", "Keeping the old clusters")
OLD_CENTRE = Misconception("kept-old-centre", "Keeping the old centre")
WITH_CENTRE = Misconception("averaged-in-old-centre", "Averaging the old centre with the points")
ALL_POINTS = Misconception("centre-of-all-points", "Averaging the points of every cluster")
CONVENTION = Misconception("other-variation-formula", "Using the other formula for the variation")

Measure = Literal["none", "squares", "pairwise"]
Doubt = Literal["none", "starts", "clusters", "scale"]
Shape = Literal["dot", "ring", "square", "triangle"]

DOUBTS: tuple[Doubt, ...] = ("starts", "clusters", "scale")
SHAPES: tuple[Shape, ...] = ("dot", "ring", "square", "triangle")
# Past this many terms, the working gives only their total.
MOST_TERMS = 8
# More letters than this, in all the names, would hide the points of the plot.
MOST_LETTERS = 24


class KmeansStep(Question):
    """Do one assignment and update of k-means, and compute the within-cluster variation."""

    title = "One round of k-means"
    catches = (OLD_CENTRE, CONVENTION)
    serves = ("pa.3.3", "srm.5.3")
    mock_steps = (
        mock_step(
            "centre-x",
            "medium",
            after="assigned",
            omit=("within-cluster", "For a cluster", "W ="),
            reword={"that round": "one round"},
        ),
        mock_step("variation", "hard", after="assigned", reword={"that round": "one round"}),
    )

    points: Points = given(
        'Two coordinates for each of 2 to 50 cases: {"A": [1, 3], "B": [0, 4]}. With one variable, '
        "give 0 as the second. A name has at most 14 characters."
    )
    centres: tuple[tuple[Decimal, Decimal], ...] = given(
        "2 to 4 starting centres, each the nearest to some case: [[0, 3], [6, 3]].", default=()
    )
    clusters: tuple[Cluster, ...] = given(
        'In place of `centres`, 2 to 4 starting clusters: [["A", "B"], ["C"]].', default=()
    )
    measure: Measure = given(
        "The variation to ask for: `squares` is the sum of squares about the means, and "
        "`pairwise` is twice that. With `none`, only the new centre is asked for.",
        default="squares",
    )
    doubt: Doubt = given(
        "A manager's doubt to answer in writing. With `none`, the other values decide that part.",
        default="none",
    )
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> "KmeansStep":
        measure: Measure = "none" if level == "easy" else rng.choice(["squares", "pairwise"])
        doubt: Doubt = rng.choice(DOUBTS) if level == "hard" else "none"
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

        return pick.draw_until(make, teaches)

    @property
    def context(self) -> Setting[Amount]:
        return SETTINGS[self.setting]

    def validate(self) -> None:
        scenario.require_cases("points", self.points, most=50, longest=14)
        has_one = bool(self.centres) != bool(self.clusters)
        require(has_one, "centres", "or 'clusters' is needed, but not both")
        if self.clusters:
            scenario.require_partition(self.clusters, self.points)
        field = "clusters" if self.clusters else "centres"
        require(2 <= len(self._start) <= 4, field, "needs 2 to 4 entries")
        require(all(self._assigned), field, "would leave a cluster with no case nearest to it")

    def pose(self) -> Problem:
        page = Page()
        self._stem(page)
        if self.measure == "none":
            in_first = self._assign(page)
            self._centre(page, in_first, 0)
            self._centre(page, in_first, 1)
        elif self.clusters:
            self._variation(page, self.clusters)
            self._variation(page, self._assigned, self._assign(page))
        else:
            in_first = self._assign(page)
            self._centre(page, in_first, 0)
            self._variation(page, self._assigned, in_first)
        if self.doubt != "none":
            self._explain(page, self.doubt)
        elif self.measure == "none":
            self._describe(page)
        else:
            self._explain(page, self.one_of(DOUBTS))
        self._review(page)
        return page.problem()

    def _stem(self, page: Page) -> None:
        s = self.context
        page.say(f"""{s.owner} clusters {len(self.points)} {s.cases} by {scenario.scores(s)}. The
            method is k-means with Euclidean distance, on the scores as they are.""")
        page.say(scenario.point_table(s, self.points))
        if self.clusters:
            start = [f"Cluster {n} is {braced(c)}" for n, c in enumerate(self.clusters, 1)]
            page.say(f"""At the start, {fmt.listing(start)}. One round finds each cluster's centre
                (its mean), and then moves every {s.case} to the nearest centre.""")
        else:
            start = [f"{_pair(c)} for Cluster {n}" for n, c in enumerate(self.centres, 1)]
            page.say(f"""The starting centres are {fmt.listing(start)}. One round assigns every
                {s.case} to a cluster, and then updates the centres.""")
        if not self._closest_call():
            page.add("A tie goes to the cluster with the lower number.")
        if self.measure == "squares":
            page.say(f"""The total within-cluster variation is the sum of the squared distances from
                each {s.case} to the mean of its own cluster.""")
        elif self.measure == "pairwise":
            page.say("""The total within-cluster variation is the sum of $W$ over the clusters. For
                a cluster of size $n$, with $d_{ij}$ the distance between its members $i$ and $j$,
                and each pair counted in both orders,""")
            page.say(Math(r"W = \frac{1}{n} \sum_{i} \sum_{j} d_{ij}^2."))

    def _assign(self, page: Page) -> list[Worked]:
        """Returns 1 for each case that the answer puts in Cluster 1, and 0 for the others."""
        s, members = self.context, self._assigned[0]
        part = page.cases("assigned", members, self.points, unit=s.cases)
        part.work(min(8, len(self.points) * len(self._start) // 3))
        part.ask(f"Which {s.cases} are in Cluster 1 after one round?")
        part.called("Cluster 1", "in Cluster 1", "Cluster 1 has", "members")
        part.hint("Compare squared distances to the centres; there is no need for square roots.")
        part.step(f"""Find each squared distance to the centres,
            {fmt.listing(map(_pair, self._start))}, and take the least.""")
        places = 2 if self.clusters else None
        columns = [f"To centre {n + 1}" for n in range(len(self._start))]
        rows = [
            [name, *(fmt.num(square, places) for square in row), str(row.index(min(row)) + 1)]
            for name, row in self._distances.items()
        ]
        part.step(table([s.case.title(), *columns, "Cluster"], rows))
        part.step(f"Cluster 1 is {braced(members)}.")
        if self.clusters:
            part.trap(NOT_MOVED, self.clusters[0])
            part.why(f"""Those are the starting members. Measure every {s.case} against every
                centre.""")
        part.trap(CITY_BLOCK, self._first_by(_city_block))
        part.why("Euclidean distance squares the gaps in $x$ and $y$ before adding them.")
        part.trap(ONE_SCORE, self._first_by(lambda a, b: squared_distance(a[:1], b[:1])))
        part.why("That goes by $x$ alone. The gap in $y$ counts too.")
        return [part.has(name) for name in self.points]

    def _centre(self, page: Page, in_first: Sequence[Worked], axis: int) -> None:
        letter, old, everyone = "xy"[axis], self._start[0][axis], self._column(axis)
        values = [self.points[name][axis] for name in self._assigned[0]]
        mean = _total_over(in_first, everyone) / added(in_first)
        least = 0 if min(everyone) >= 0 else None
        part = page.number(f"centre-{letter}", mean, places=2, unit="", within=(least, None))
        part.ask(f"What is the ${letter}$ coordinate of the centre of Cluster 1 after that round?")
        part.called(f"{letter} coordinate", f"{letter} bar", f"mean {letter}")
        part.called("mean", "centre", "center", "centroid")
        part.hint("A centre moves to the mean of the cases now in its cluster.")
        total = added(values) if len(values) <= MOST_TERMS else added(values).result()
        part.step(f"""Average ${letter}$ over {fmt.listing(self._assigned[0])}:
            ${total / len(values):=2}$.""")
        part.trap(OLD_CENTRE, old, "That is the old centre. It moves to the mean of its members.")
        part.trap(WITH_CENTRE, exact.mean([*values, old]))
        part.why(f"""The old centre, at ${letter} = {fmt.num(old)}$, is not one of the cluster's
            members, so leave it out of the mean.""")
        part.trap(ALL_POINTS, exact.mean(everyone))
        part.why(f"That is the mean of all {len(everyone)}. Use Cluster 1 alone.")

    def _variation(
        self, page: Page, clusters: Sequence[Cluster], in_first: Sequence[Worked] = ()
    ) -> None:
        """At the start, or with `in_first` after the round."""
        factor, means = self._factor, self._means(clusters)
        squares = self._squares(clusters, means)
        sums = list(map(exact.total, squares))
        total = exact.total(sums)
        name, when = "variation-before", "at the start"
        if in_first:
            name, when = "variation", "after that round"
        # Only with two clusters does Cluster 1 settle where every case is.
        key = self._squares_of_two(in_first) if in_first and len(clusters) == 2 else total
        part = page.number(name, factor * key, places=2, unit="", within=(0, None), marks=2)
        part.ask(f"What is the total within-cluster variation {when}?")
        part.called("variation", "within-cluster variation", "WCV")
        part.work(4)
        columns = [[self.points[name][axis] for name in c] for c in clusters for axis in (0, 1)]
        part.route(*[factor * route for route in squares_routes(columns)])
        part.hint("Find each cluster's mean, and its members' squared distances from that mean.")
        for n, (cluster, mean, row) in enumerate(zip(clusters, means, squares, strict=True)):
            part.step(f"""Cluster {n + 1}, {braced(cluster)}, has mean {_pair(mean)}. The squared
                distances to it add up to ${_addition(row)}$.""")
        terms = " + ".join(map(_figure, sums))
        if self.measure == "pairwise":
            part.hint("$W$ is a fixed multiple of their sum. Try a cluster of two.")
            part.step(rf"""$W$ is always twice a cluster's sum of squares about its mean, so the
                total is $2 \times \left({terms}\right) {fmt.equals(2 * total, 2)}$.""")
            part.trap(CONVENTION, total)
            part.why("""That is the sum of squares about the means, which other books and R use.
                Counting each pair once gives it too, but $W$ counts each pair in both orders.""")
        else:
            part.called("WSS", "WCSS", "SSE", "sum of squares")
            part.called("within-cluster sum of squares", "inertia")
            part.step(f"The total is ${terms} {fmt.equals(total, 2)}$.")
            part.trap(CONVENTION, 2 * total)
            part.why("""That is the pairwise form, which ISLR and the SOA use. The definition here
                measures each case once, from its cluster's mean.""")
        if in_first:
            part.trap(OLD_CENTRE, factor * self._total_squares(clusters, self._start))
            part.why("That measures from the old centres. Use the means of the new clusters.")
        if self.measure == "squares":
            part.trap(NOT_SQUARED, exact.total(exact.sqrt(d) for row in squares for d in row))
            part.why("The distances stay squared: take no square roots.")

    def _explain(self, page: Page, doubt: Doubt) -> None:
        s, count = self.context, len(self.points)
        part = page.written("explain", marks=3)
        part.work(5)
        part.ask(f"Answer this question from {s.reader}, in two or three plain sentences:")
        part.hint("Say what it is about the method that matters here, and then what you would do.")
        if doubt == "starts":
            part.ask('"Why did we get different groups when we ran it again?"')
            part.model(f"""The method starts from a random guess at the groups, and moves {s.cases}
                to the group that they most resemble until none moves. It can settle on a grouping
                that is good but not the best, and another guess can end somewhere else. We should
                run it from many starts, and keep the grouping whose {s.cases} are most alike.""")
            part.point("Says that the result depends on a random start.")
            part.point("Advises many starts, keeping the tightest result.")
            part.weak("K-means converges to a local optimum, so we should set the seed.")
            part.why("""The reader will not know those terms. A fixed seed repeats one result,
                without making it a good one.""")
        elif doubt == "clusters":
            part.ask('"More groups always seem to fit better, so why not use as many as we can?"')
            part.model(f"""The best fit improves with every extra group, even one that means
                nothing: {count} groups for our {count} {s.cases} would fit perfectly and tell us
                nothing. We should stop where another group brings little improvement, and keep only
                as many as we can treat differently.""")
            part.point("Says that the best fit always improves with more groups, useful or not.")
            part.point("Gives a way to stop, such as where the gain becomes small.")
            part.weak("Too many clusters would overfit, so we use the elbow method.")
            part.why("It names a fault and a method, and explains neither to the reader.")
        else:
            amount, (low, high) = s.target.words, map(Decimal, s.target.typical)
            gap = max(max(values) - min(values) for values in map(self._column, (0, 1)))
            part.ask(f'"Can we add {amount}, in dollars, as a third measure just as it is?"')
            part.model(f"""No, because the method compares the bare numbers, whatever their units.
                These {s.cases} differ by at most {fmt.num(gap)} on either score, while their
                {amount} could run from {fmt.money(low)} to {fmt.money(high)}, so it would decide
                the groups almost alone. We should first put all three on a common scale.""")
            part.point(f"Says that {amount} would dominate, because its numbers vary far more.")
            part.point("Advises putting the measures on a common scale.")
            part.weak(f"Yes: {amount} is numeric, and more information gives better groups.")
            part.why("It overlooks the units. Gaps in dollars would swamp the gaps in both scores.")

    def _describe(self, page: Page) -> None:
        s, means = self.context, self._means(self._assigned)
        first, second = (variable.subject for variable in s.variables)
        across, up = (
            exact.total([max(column), -min(column)]) for column in zip(*means, strict=True)
        )
        verdict = "on both scores"
        if max(across, up) >= 2 * min(across, up):
            verdict = f"mainly on {first if across > up else second}"
        averages = "; ".join(
            f"Cluster {n} averages {fmt.num(x, 1)} and {fmt.num(y, 1)}"
            for n, (x, y) in enumerate(means, 1)
        )
        part = page.written("describe")
        part.ask(f"""In two or three plain sentences, tell {s.reader} how the clusters differ after
            that round, and how far to rely on them.""")
        part.hint("A cluster's centre describes its typical member. Compare the centres.")
        part.model(f"""The groups differ {verdict}. On {first} and {second}, {averages}. This is one
            round from one starting guess, on only {len(self.points)} {s.cases}, so the groups are
            provisional.""")
        part.point(f"Compares the groups on the named scores, in words or figures: {averages}.")
        part.point(f"Gives a caution, such as one round, one start or few {s.cases}.")
        part.weak(f"Cluster 1 is {braced(self._assigned[0])}, the points nearest to its centroid.")
        part.why("It lists members without saying what they are like, and gives no caution.")

    def _review(self, page: Page) -> None:
        means = self._means(self._assigned)
        marks: list[plot.Mark] = [plot.dots([(x, y) for x, y in means], "cross", "mean")]
        for n, cluster in enumerate(self._assigned):
            spots = [self.points[name] for name in cluster]
            marks.append(plot.dots(spots, SHAPES[n], f"Cluster {n + 1}"))
        if sum(map(len, self.points)) <= MOST_LETTERS:
            marks += [plot.label(at, name, "above-right") for name, at in self.points.items()]
        x, y = (plot.axis_over(t, [0, *self._column(0), *self._column(1)], 10) for t in "xy")
        page.review(plot.chart("The clusters after one round.", x, y, marks, square=True))
        if self.clusters and self.measure != "none":
            before = self._factor * self._total_squares(self.clusters, self._start)
            after = self._factor * self._total_squares(self._assigned, means)
            page.check("A round never raises the variation:")
        else:
            before, after = (self._total_squares(self._assigned, at) for at in (self._start, means))
            page.check("""Moving each centre to its cluster's mean never raises the sum of squared
                distances to the centres:""")
        page.add(f"here it goes from {fmt.num(before, 2)} to {fmt.num(after, 2)}.")

    @property
    def _factor(self) -> int:
        """The variation as a multiple of the sum of squares about the means."""
        return 2 if self.measure == "pairwise" else 1

    @cached_property
    def _start(self) -> Sequence[Point]:
        return self.centres or self._means(self.clusters)

    @cached_property
    def _distances(self) -> dict[str, list[Fraction]]:
        """Each case's squared distance to each starting centre."""
        return self._measured(squared_distance)

    @cached_property
    def _assigned(self) -> list[Cluster]:
        return assign(self._distances)

    def _measured(self, distance: Callable[[Point, Point], Fraction]) -> dict[str, list[Fraction]]:
        return {name: [distance(at, c) for c in self._start] for name, at in self.points.items()}

    def _first_by(self, distance: Callable[[Point, Point], Fraction]) -> Cluster | None:
        """Cluster 1 by another distance, unless that hangs on a tie or empties a cluster."""
        rows = self._measured(distance)
        clusters, is_tied = assign(rows), any(row[0] == min(row[1:]) for row in rows.values())
        return clusters[0] if all(clusters) and not is_tied else None

    def _closest_call(self) -> Fraction:
        """The least lead, in squared distance, of a case's nearest centre over the next."""
        return min(row[1] - row[0] for row in map(sorted, self._distances.values()))

    def _column(self, axis: int) -> list[Decimal]:
        return [point[axis] for point in self.points.values()]

    def _means(self, clusters: Sequence[Cluster]) -> list[Point]:
        return [centroid(self.points[name] for name in cluster) for cluster in clusters]

    def _squares(self, clusters: Sequence[Cluster], at: Sequence[Point]) -> list[list[Fraction]]:
        """Each cluster's squared distances to a centre of its own."""
        return [
            [squared_distance(self.points[name], centre) for name in cluster]
            for cluster, centre in zip(clusters, at, strict=True)
        ]

    def _total_squares(self, clusters: Sequence[Cluster], at: Sequence[Point]) -> Fraction:
        return exact.total(map(exact.total, self._squares(clusters, at)))

    def _squares_of_two(self, in_first: Sequence[Worked]) -> Worked:
        """For Cluster 1 and the rest: the total sum of squares, less that between the two."""
        n, size, columns = len(self.points), added(in_first), [self._column(0), self._column(1)]
        offsets = [[n * value - sum(values) for value in values] for values in columns]
        between = added(_total_over(in_first, values) ** 2 for values in offsets)
        return exact.total(map(total_squares, columns)) - between / (n * size * (n - size))


def _total_over(chosen: Sequence[Worked], values: Sequence[Decimal]) -> Worked:
    return added(is_in * value for is_in, value in zip(chosen, values, strict=True))


def _city_block(first: Point, second: Point) -> Fraction:
    return exact.total(abs(exact.total([a, -b])) for a, b in zip(first, second, strict=True))


def _figure(value: Fraction) -> str:
    """In math: exactly, unless that takes an unwieldy fraction."""
    return fmt.exactly(value) if _is_handy(value) else fmt.num(value, 4)


def _is_handy(value: Fraction) -> bool:
    return value.denominator < 100 or exact.rounded(value, 4) == value


def _addition(terms: Sequence[Fraction]) -> str:
    total = exact.total(terms)
    if not 1 < len(terms) <= MOST_TERMS:
        return _figure(total)
    sign = "=" if all(map(_is_handy, [*terms, total])) else r"\approx"
    return f"{' + '.join(map(_figure, terms))} {sign} {_figure(total)}"


def _pair(point: Point) -> str:
    return rf"$\left({', '.join(map(fmt.exactly, point))}\right)$"
