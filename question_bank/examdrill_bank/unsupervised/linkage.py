from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import cached_property
from itertools import combinations, pairwise, permutations, product
from math import ceil, floor
from random import Random
from typing import Self, TypeVar

from examdrill.author import Exact, KeyedDraft, Level, Misconception, Page, Problem, Question, Unit
from examdrill.author import NumberDraft, Worked
from examdrill.author import added, exact, fmt, given, mock_step, pick, plot, require, table, worked
from examdrill_bank.common.businesses.setting import Setting, draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Amount
from examdrill_bank.common.scenarios import points as scenario
from examdrill_bank.common.scenarios.points import SETTINGS, Matrix, Points, SettingName, braced
from examdrill_bank.common.statistics.clustering import LINKAGES, Cluster, Hierarchy, Method, Pair
from examdrill_bank.common.statistics.clustering import centroid, closest, squared_distance

OTHER_LINKAGE: dict[Method, Misconception] = {
    "single": Misconception("used-single-linkage", "Using the nearest members of two clusters"),
    "complete": Misconception(
        "used-complete-linkage", "Using the furthest members of two clusters"
    ),
    "average": Misconception(
        "used-average-linkage", "Using the mean distance between two clusters"
    ),
}
NO_ROOT = Misconception("squared-linkage-distance", "Leaving the distance squared")
CENTROIDS = Misconception("used-centroid-linkage", "Measuring between the clusters' means")
FURTHEST = Misconception("merged-furthest-clusters", "Merging the clusters that are furthest apart")
OWN_GAP = Misconception("own-distance-as-height", "Taking two cases' own distance as the height")
FIRST_MERGE = Misconception("first-merge-as-height", "Stopping at a case's first merge")
TOP = Misconception("top-of-dendrogram", "Going on to the last merge")
MERGES_ABOVE = Misconception("counted-merges-above-cut", "Counting the merges above the cut")
NO_SINGLES = Misconception("ignored-lone-cases", "Not counting a lone case as a cluster")
PAST_CUT = Misconception("merged-past-cut", "Making a merge above the cut")

UNITS = Unit("", also=("units",))
TAKES = {"single": "smallest", "complete": "largest", "average": "mean"}
# For each linkage: the groups that call for it, what it goes by, and its drawback.
USES: dict[Method, tuple[str, str, str]] = {
    "single": (
        "groups that may be long chains, so long as each member is like some other member",
        "their two most alike members",
        "the two ends of a group can be very unlike",
    ),
    "complete": (
        "groups in which even the two least alike members are close",
        "their two least alike members",
        "one unusual member can keep two similar groups apart",
    ),
    "average": (
        "groups that are alike on the whole, with no one pair of members deciding a merge",
        "the average difference between their members",
        "it sets no limit on how unlike two members of a group can be",
    ),
}
# The most rows that a dendrogram has in characters, where a cut must not share a merge's row.
TEXT_ROWS = 30

T = TypeVar("T")
# 1 for the linkage that an earlier answer was worked by, and 0 for the others.
Used = dict[Method, Worked]


class Linkage(Question):
    """Compute linkage distances and the next merge, and cut a dendrogram."""

    title = "Hierarchical clustering"
    serves = ("pa.3.3", "srm.5.3", "srm.5.4")
    mock_steps = (
        mock_step("distance", "medium", serves="srm.5.3"),
        mock_step("height", "hard", serves="srm.5.3"),
        mock_step("count", "hard", serves="srm.5.4", after="height"),
    )
    catches = (*OTHER_LINKAGE.values(), MERGES_ABOVE)

    points: Points | None = given(
        'Two coordinates for each of 2 to 8 cases: {"A": [1, 3], "B": [0, 4]}. With one variable, '
        "give 0 as the second. A name has at most 6 characters.",
        default=None,
    )
    distances: Matrix | None = given(
        'In place of `points`, each case\'s row of distances: {"A": [0, 5], "B": [5, 0]}. The '
        'lower triangle will do: {"A": [], "B": [5]}.',
        default=None,
    )
    method: Method = given("The linkage.", default="complete")
    clusters: tuple[Cluster, ...] = given(
        '2 to 7 clusters so far, such as [["A", "B"], ["C"]]. The distance between the first two '
        "is asked for, and the next merge, for which there must be no tie.",
        default=(),
    )
    cut: Decimal | None = given(
        "In place of `clusters`: a height to cut at, other than a merge's. No tie may affect the "
        "dendrogram.",
        default=None,
    )
    pair: tuple[str, str] | None = given(
        "With `cut`: the two cases to ask about; by default the first two.", default=None
    )
    show_tree: bool = given("With `cut`: show the dendrogram in place of the data.", default=False)
    explain: bool = given("With `cut`: ask to explain the result in writing.", default=False)
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        method, setting = rng.choice(list(LINKAGES)), draw_setting(rng, SETTINGS)
        if level == "medium":
            points, clusters = scenario.two_pairs_and_one(rng, method)
            return cls(points=points, clusters=clusters, method=method, setting=setting)
        make = scenario.nested_matrix if level == "easy" else scenario.scattered_matrix
        above = rng.randint(1, 4 if level == "easy" else 3)
        matrix = pick.draw_until(lambda: make(rng), lambda m: _cuts(Hierarchy(m), method, above))
        tree = Hierarchy(matrix)
        cut = rng.choice(_cuts(tree, method, above))
        first = rng.choice([name for c in tree.cut(cut, method) if len(c) > 1 for name in c])
        distant = [n for n in matrix if len(tree.joining((first, n), method).members) > 2]
        return cls(
            distances=matrix,
            method=method,
            cut=Decimal(cut),
            pair=(first, rng.choice([name for name in distant if name != first])),
            show_tree=level == "easy",
            explain=level == "hard",
            setting=setting,
        )

    @property
    def context(self) -> Setting[Amount]:
        return SETTINGS[self.setting]

    def validate(self) -> None:
        has_one = bool(self.points) != bool(self.distances)
        require(has_one, "points", "or 'distances' is needed, but not both")
        field = "points" if self.points else "distances"
        scenario.require_cases(field, self.points or self.distances or {}, most=8, longest=6)
        if self.distances:
            scenario.require_distances(field, scenario.mirrored(self.distances))
        has_one = bool(self.clusters) != (self.cut is not None)
        require(has_one, "clusters", "or 'cut' is needed, but not both")
        tree = self._tree
        if self.cut is None:
            scenario.require_partition(self.clusters, tree.names)
            require(self._next_merge(self.method), "clusters", "has a tie for the next merge")
            return
        require(tree.is_settled(self.method), field, "has a tie that could change the dendrogram")
        require(self.cut > 0, "cut", "must be positive")
        heights = [fusion.height for fusion in tree.fusions(self.method)]
        is_clear = all(self.cut not in (height, exact.rounded(height, 2)) for height in heights)
        require(is_clear, "cut", "must not be at the height of a merge")
        require(len(set(self._pair) & set(tree.names)) == 2, "pair", "must name two of the cases")

    def pose(self) -> Problem:
        page = Page()
        self._stem(page)
        if self.cut is None:
            page.say(f"So far the clusters are {fmt.listing(map(braced, self.clusters))}.")
            distance = self._distance(page, (self.clusters[0], self.clusters[1]))
            if len(self.clusters) > 2:
                self._merge(page, distance)
            self._recommend(page)
        else:
            used = self._height(page)
            self._count(page, self.cut, used)
            self._members(page, self.cut, used)
            if self.explain:
                self._explain(page, self.cut)
            elif self.show_tree:
                self._judge_neighbours(page)
            self._review(page, self.cut)
        return page.problem()

    def _stem(self, page: Page) -> None:
        s, names = self.context, self._tree.names
        method = f"hierarchical clustering with {self.method} linkage"
        if self._is_drawn:
            page.say(f"{s.owner} groups {len(names)} {s.cases} by {method}.")
            page.say(self._dendrogram("Each merge is labelled with its height."))
            return
        if self.points:
            page.say(f"""{s.owner} groups {len(names)} {s.cases} by {scenario.scores(s)}. The method
                is {method} and Euclidean distance, on the scores as they are.""")
            page.say(scenario.point_table(s, self.points))
        elif self.distances:
            page.say(f"{s.owner} groups {len(names)} {s.cases} by {method}, on these distances.")
            rows = scenario.mirrored(self.distances).items()
            page.say(table(["", *names], [[f"**{name}**", *row] for name, row in rows]))
        if self.method == "average":
            page.say("The average is over every pair with one member from each cluster.")

    def _distance(self, page: Page, pair: Pair) -> Worked:
        by = {method: self._tree.linkage(pair, method) for method in LINKAGES}
        key = by[self.method]
        part = page.number("distance", key, places=2, unit=UNITS, within=(0, None), marks=2)
        part.work(3)
        part.ask(f"What is the linkage distance between {_both(pair)}?")
        part.called("distance", "linkage", "dissimilarity", f"{self.method} linkage")
        part.hint("Find the distance from each member of one cluster to each member of the other.")
        self._allow_for_roots(part, pair)
        self._trap_other_linkages(part, by.get)
        if points := self.points:
            squares = {(a, b): squared_distance(points[a], points[b]) for a, b in product(*pair)}
            each = fmt.listing(f"{fmt.num(d)} from {a} to {b}" for (a, b), d in squares.items())
            part.step(f"The squared distances between the two clusters' members are {each}.")
            part.trap(NO_ROOT, LINKAGES[self.method](squares.values()))
            part.why("That uses squared distances. Take the square root of each.")
            means = [centroid(points[name] for name in cluster) for cluster in pair]
            part.trap(CENTROIDS, exact.sqrt(squared_distance(*means)))
            part.why("That is centroid linkage. Measure from member to member.")
        part.step(f"""{self.method.title()} linkage takes the {TAKES[self.method]} distance:
            ${self._working(pair)}$.""")
        low, middle, high = (fmt.num(distance, 2) for distance in sorted(by.values()))
        page.check(f"""Average linkage lies between single and complete linkage: for {_both(pair)}
            it is {middle}, between {low} and {high}.""")
        return part.answer

    def _merge(self, page: Page, distance: Worked) -> None:
        gaps = self._tree.linkages(self.clusters, self.method)
        key = _both(closest(gaps)[0])
        part = page.choice("merge", key, {_both(pair): _both(pair) for pair in gaps}, marks=2)
        part.work(min(8, len(gaps)))
        part.ask("Which two clusters merge next?")
        asked, *others = gaps
        used = self._linkage_used(distance, {m: self._tree.linkage(asked, m) for m in LINKAGES})
        merits = {_both(asked): -distance}
        for pair in others:
            merits[_both(pair)] = -added(used[m] * self._tree.linkage(pair, m) for m in used)
        part.follows(merits)
        part.hint("Find the linkage distance between every two clusters, and compare them.")
        for pair in gaps:
            part.wording(_both(pair), *self._wordings(pair))
            part.step(f"For {_both(pair)} the distance is ${self._working(pair)}$.")
        part.step(f"The least is between {key}, so they merge.")
        self._trap_other_linkages(part, self._next_merge)
        furthest, *tied = closest({pair: -gap for pair, gap in gaps.items()})
        part.trap(FURTHEST, None if tied else _both(furthest))
        part.why("Whatever the linkage, the two clusters with the least linkage distance merge.")

    def _height(self, page: Page) -> Used:
        tree, (first, second) = self._tree, self._pair
        fusions, joined = tree.fusions(self.method), tree.joining(self._pair, self.method)
        by = {method: tree.joining(self._pair, method).height for method in self._methods}
        key, marks = joined.height, 1 if self.show_tree else 3
        places = None if self.show_tree and exact.rounded(key, 2) == key else 2
        part = page.number("height", key, places=places, unit=UNITS, within=(0, None), marks=marks)
        part.work(0 if self.show_tree else len(tree.names) + 1)
        part.ask(f"At what height in the dendrogram do {first} and {second} first share a cluster?")
        part.called("height", "merge height", "linkage distance")
        if self.show_tree:
            part.hint("Go up from both leaves until the branches meet.")
            part.step(f"""Follow {first} and {second} up until their branches meet. That is where
                {_both(joined.pair)} merge, at {_label(key)}.""")
        else:
            part.hint("Merge the two closest clusters, update the distances, and repeat.")
            for fusion in fusions:
                part.step(f"The closest clusters are {_both(fusion.pair)}.")
                part.add(f"They merge at ${self._working(fusion.pair)}$.")
            part.step(f"""{first} and {second} first share a cluster in merge
                {fusions.index(joined) + 1}, at {_label(key)}.""")
            self._allow_for_roots(part, joined.pair)
            self._trap_other_linkages(part, by.get)
            part.trap(OWN_GAP, tree.distances[self._pair])
            part.why(f"""That is the distance from {first} to {second} alone. The height is the
                linkage distance between the clusters that hold them.""")
        part.trap(FIRST_MERGE, tree.joining([first], self.method).height)
        part.why(f"That is where {first} first merges, but that cluster does not hold {second}.")
        part.trap(TOP, fusions[-1].height, "That is the last merge. They are together before it.")
        return self._linkage_used(part.answer, by)

    def _count(self, page: Page, cut: Decimal, used: Used) -> None:
        tree, at = self._tree, fmt.num(cut)
        clusters, size = tree.cut(cut, self.method), len(tree.names)
        unit = Unit("clusters", also=("groups",))
        count = added(used[method] * len(tree.cut(cut, method)) for method in used)
        part = page.count("count", count, unit=unit, within=(1, size))
        part.work(0)
        part.ask(f"The dendrogram is cut at height {at}. How many clusters are there?")
        part.hint("Keep the merges below the cut, and undo those above it.")
        part.step(f"""Start from {size} clusters. Each merge below {at} leaves one fewer:
            ${size} - {size - len(clusters)} = {len(clusters)}$.""")
        part.trap(MERGES_ABOVE, len(clusters) - 1 or None)
        part.why("That is the number of merges above the cut. Count the branches that it crosses.")
        part.trap(NO_SINGLES, sum(len(cluster) > 1 for cluster in clusters) or None)
        part.why(f"""A {self.context.case} that has not merged by height {at} is a cluster of its
            own.""")
        self._trap_other_linkages(part, lambda method: len(tree.cut(cut, method)))

    def _members(self, page: Page, cut: Decimal, used: Used) -> None:
        tree, name, cases, at = self._tree, self._pair[0], self.context.cases, fmt.num(cut)
        by = {
            m: set(next(c for c in tree.cut(cut, m) if name in c)) - {name} for m in self._methods
        }
        others = [other for other in tree.names if other != name]
        part = page.cases("members", by[self.method], others, unit=cases)
        part.work(0)
        part.ask(f"After that cut, which other {cases} are in the same cluster as {name}?")
        # The marker carries no answer of all or none, so such a linkage falls back on the key.
        sets = {m: by[m] if 0 < len(by[m]) < len(others) else by[self.method] for m in used}
        part.follows({other: added(used[m] for m in used if other in sets[m]) for other in others})
        part.called("with", f"with {name}", f"{name} is with", "in the same cluster")
        part.hint(f"Follow {name} up to the cut. Which other leaves hang from that branch?")
        clusters = fmt.listing(map(braced, tree.cut(cut, self.method)))
        part.step(f"The merges below {at} leave {clusters}.")
        self._trap_other_linkages(part, by.get)
        own = [fusion for fusion in tree.fusions(self.method) if name in fusion.members]
        if later := [fusion for fusion in own if fusion.height > cut]:
            part.trap(PAST_CUT, set(later[0].members) - {name})
            part.why(f"Some of those join {name} only above height {at}.")
        if own[0].height < cut:
            part.trap(FIRST_MERGE, set(own[0].members) - {name})
            part.why(f"The cluster of {name} grows again below height {at}.")

    def _explain(self, page: Page, cut: Decimal) -> None:
        s, tree = self.context, self._tree
        groups = "; ".join(map(_group, tree.cut(cut, self.method)))
        made = [fusion for fusion in tree.fusions(self.method) if fusion.height < cut]
        part = page.written("explain", marks=3)
        part.ask(f"""Tell {s.reader} what the groups from that cut are, how alike their members are,
            and what a lower cut would do. Use three to five plain sentences.""")
        part.hint("What must be true of the distances inside a cluster formed below the cut?")
        count = fmt.counted(len(tree.names) - len(made), "group")
        part.model(f"The {s.cases} fall into {count}: {groups}.")
        part.point(f"Lists the groups: {groups}.")
        part.weak(f"""Cutting the dendrogram at {fmt.num(cut)} with {self.method} linkage gives
            {count}.""")
        part.why("""It describes the method in its own terms. It does not say who is in each group,
            how alike they are, or what a lower cut would do.""")
        if not made:
            part.model("No two are alike enough to join, so a lower cut changes nothing.")
            part.point("Says that no two are joined, so that a lower cut changes nothing.")
            return
        likeness, last = self._likeness(cut), made[-1]
        part.model(f"On our measure of how much two {s.cases} differ, {likeness}.")
        part.point(f"Says how alike members are, by the cut or by their distances: {likeness}.")
        part.model(f"""A cut below {_label(last.height)} would separate {fmt.listing(last.pair[0])}
            from {fmt.listing(last.pair[1])}: the lower the cut, the more groups there are and the
            closer their members. The best cut depends on how many groups we can act on.""")
        part.point("Says that a lower cut gives more groups, with members that are more alike.")

    def _judge_neighbours(self, page: Page) -> None:
        s, fusions = self.context, self._tree.fusions(self.method)
        if fusions[0].height == fusions[-1].height:
            return
        # The leaves of each cluster, from left to right as they are drawn.
        leaves: dict[Cluster, Cluster] = {(name,): (name,) for name in self._tree.names}
        for fusion in fusions:
            leaves[fusion.members] = leaves[fusion.pair[0]] + leaves[fusion.pair[1]]
        when = self.one_of(("first", "last"))
        fusion = fusions[0 if when == "first" else -1]
        a, b, height = leaves[fusion.pair[0]][-1], leaves[fusion.pair[1]][0], _label(fusion.height)
        verdict = (
            "are alike, but not for that reason" if when == "first" else "are not shown to be alike"
        )
        part = page.written("neighbours")
        part.ask(f"""Seeing {a} and {b} side by side in the dendrogram, {s.reader} concludes that
            they are alike. Reply in two or three plain sentences.""")
        part.hint("Could the same dendrogram be drawn with its leaves in another order?")
        part.model(f"""{a} and {b} {verdict}. The order along the bottom shows little, since any two
            branches could swap sides; what counts is how low two {s.cases} join. These two join at
            {height}, in the {when} merge of all.""")
        part.point("Says that likeness is shown by the height of the join, and not by the order.")
        part.point(f"""Concludes that they are {"" if when == "first" else "not shown to be "}alike,
            as they join {when}, at {height}.""")
        part.weak(f"Yes: {a} and {b} are next to each other, so they belong to the same cluster.")
        part.why("""It repeats the reader's reasoning, and never looks at the height at which they
            join.""")

    def _recommend(self, page: Page) -> None:
        s, pair = self.context, (self.clusters[0], self.clusters[1])
        method = self.one_of(USES)
        aim, basis, drawback = USES[method]
        advice = f"{'keep' if method == self.method else 'switch to'} {method} linkage"
        part = page.written("recommend", marks=3)
        part.work(5)
        part.ask(f"""Suppose that {s.reader} wants {aim}. In three or four plain sentences, say
            whether to keep {self.method} linkage or which to use instead, why, and one
            drawback.""")
        part.hint("For each linkage, which members of two clusters decide how far apart they are?")
        part.model(f"""I would {advice}. It judges two groups by {basis}, which is what matters for
            that aim. For example, it puts {_both(pair)}
            {_label(self._tree.linkage(pair, method))} apart. The drawback is that {drawback}.""")
        part.point(f"Says that we should {advice}.")
        part.point(f"Ties that to the aim: it judges two groups by {basis}.")
        part.point(f"Gives a real drawback, such as that {drawback}.")
        part.weak("Complete linkage is the most popular and gives balanced dendrograms, so use it.")
        part.why("It would be the same for any aim, explains no linkage, and names no drawback.")

    def _likeness(self, cut: Decimal) -> str:
        """How close the members of a group are, for a cut that leaves some together."""
        tree, at = self._tree, fmt.num(cut)
        groups = [cluster for cluster in tree.cut(cut, self.method) if len(cluster) > 1]
        gaps = {ends: tree.distances[ends] for c in groups for ends in combinations(c, 2)}
        if len(gaps) == len(groups):
            pairs = [f"{a} and {b} are {_label(gap)} apart" for (a, b), gap in gaps.items()]
            return fmt.listing(pairs, last="while")
        a, b = max(gaps, key=gaps.__getitem__)
        if gaps[a, b] <= cut:
            return f"no two in a group are further apart than {a} and {b}, at {_label(gaps[a, b])}"
        furthest = f"{a} and {b} are {_label(gaps[a, b])} apart"
        if self.method == "single":
            return f"each member of a group is within {at} of another, though {furthest}"
        return f"the members of a group are less than {at} apart on average, though {furthest}"

    def _review(self, page: Page, cut: Decimal) -> None:
        heights = [fusion.height for fusion in self._tree.fusions(self.method)]
        nearest = min(heights, key=lambda height: abs(height - exact.fraction(cut)))
        side = "above" if cut > nearest else "below"
        where = f"{fmt.num(cut)}, {side} the merge at {_label(nearest)}"
        axis = plot.axis_over("Height", [0, heights[-1], cut])
        rows = TEXT_ROWS - TEXT_ROWS % (len(axis.ticks) - 1)
        if rows * abs(nearest - exact.fraction(cut)) >= axis.high:
            page.review(self._dendrogram(f"The dashed line is the cut at {where}.", cut))
        else:
            page.review(self._dendrogram(f"The cut is at {where}: too close to draw."))
        sizes = added(map(len, self._tree.cut(cut, self.method)))
        page.check(f"""Every {self.context.case} is in exactly one cluster after the cut:
            ${sizes:=}$.""")

    @cached_property
    def _tree(self) -> Hierarchy:
        if self.points:
            return Hierarchy.of_points(self.points)
        return Hierarchy(scenario.mirrored(self.distances or {}))

    @property
    def _is_drawn(self) -> bool:
        return self.show_tree and self.cut is not None

    @property
    def _methods(self) -> list[Method]:
        """The linkages that a learner might use. There is no choice if the tree is drawn."""
        return [self.method] if self._is_drawn else list(LINKAGES)

    @property
    def _pair(self) -> tuple[str, str]:
        return self.pair or (self._tree.names[0], self._tree.names[1])

    def _next_merge(self, method: Method) -> str | None:
        """None if there is a tie."""
        pair, *tied = closest(self._tree.linkages(self.clusters, method))
        return None if tied else _both(pair)

    def _linkage_used(self, answer: Worked, by: Mapping[Method, Exact]) -> Used:
        """Another linkage counts as used if the answer is what it alone gives."""
        labels = list(map(_label, by.values()))
        used = {
            method: worked(Decimal("0.005")).above(abs(answer - Decimal(label)))
            for method, label in zip(by, labels, strict=True)
            if method != self.method and labels.count(label) == 1
        }
        return used | {self.method: 1 - added(used.values())}

    def _trap_other_linkages(self, part: KeyedDraft[T], by: Callable[[Method], T | None]) -> None:
        for method in self._methods:
            if method != self.method:
                part.trap(OTHER_LINKAGE[method], by(method))
                part.why(f"""That takes the {TAKES[method]} distance between two clusters' members,
                    which is {method} linkage. {self.method.title()} linkage takes the
                    {TAKES[self.method]}.""")

    def _allow_for_roots(self, part: NumberDraft, pair: Pair) -> None:
        """Only an average of square roots has values to round on the way."""
        roots = [self._tree.distances[ends] for ends in product(*pair)]
        if self.points and self.method == "average" and len(roots) > 1:
            part.route(added(roots) / len(roots))

    def _working(self, pair: Pair) -> str:
        """The linkage distance between two clusters, in math."""
        if points := self.points:
            squares = [squared_distance(points[a], points[b]) for a, b in product(*pair)]
            terms = [rf"\sqrt{{{fmt.num(square)}}}" for square in squares]
        else:
            terms = [fmt.num(self._tree.distances[ends]) for ends in product(*pair)]
        value = self._tree.linkage(pair, self.method)
        result = f"= {_label(value)}" if exact.rounded(value, 2) == value else fmt.equals(value, 2)
        if len(terms) == 1:
            return f"{terms[0]} {result}" if points else terms[0]
        if self.method == "average":
            return f"{fmt.frac(' + '.join(terms), len(terms))} {result}"
        extreme = r"\min" if self.method == "single" else r"\max"
        return f"{extreme}({', '.join(terms)}) {result}"

    def _wordings(self, pair: Pair) -> list[str]:
        """Either cluster first, and two letters run together, as in "E with AB"."""
        spellings = list(permutations(map(braced, pair)))
        if max(map(len, self._tree.names)) == 1 and max(map(len, pair)) == 2:
            spellings += permutations(map("".join, pair))
        return [f"`{a}` {link} `{b}`" for a, b in spellings for link in ("and", "with", "+", "&")]

    def _dendrogram(self, caption: str, *cuts: Decimal) -> plot.Plot:
        nodes: dict[Cluster, plot.Merge | str] = {(name,): name for name in self._tree.names}
        for fusion in self._tree.fusions(self.method):
            left, right = (nodes[cluster] for cluster in fusion.pair)
            root = nodes[fusion.members] = plot.Merge(Decimal(_label(fusion.height)), left, right)
        heights = plot.axis_over("Height", [0, root.height, *cuts])
        return plot.dendrogram(caption, root, heights, cuts)


def _cuts(tree: Hierarchy, method: Method, above: int) -> list[int]:
    """The whole heights with so many merges above, if these and all merges are well apart."""
    fusions = tree.fusions(method)
    heights = [fusion.height for fusion in fusions]
    if any(f.contested for f in fusions) or any(b - a < 1 for a, b in pairwise(heights)):
        return []
    return list(range(ceil(heights[-above - 1]) + 1, floor(heights[-above])))


def _both(pair: Pair) -> str:
    return " and ".join(map(braced, pair))


def _group(cluster: Cluster) -> str:
    return fmt.listing(cluster) if cluster[1:] else f"{cluster[0]} alone"


def _label(height: Exact) -> str:
    return fmt.trimmed(exact.rounded(height, 2))
