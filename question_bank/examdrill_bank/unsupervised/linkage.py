from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from random import Random

from examdrill.author import (
    AnyPart,
    Block,
    Level,
    Merge,
    Misconception,
    Plot,
    Problem,
    Question,
    Unit,
    ask,
    axis_over,
    counted,
    dendrogram,
    draw_until,
    given,
    listing,
    num,
    require,
    rounded,
    table,
    trimmed,
)
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.scenarios import points as show
from examdrill_bank.common.scenarios.points import SETTINGS, Matrix, Points, SettingName, braced
from examdrill_bank.common.statistics import clustering
from examdrill_bank.common.statistics.clustering import Cluster, Method
from examdrill_bank.unsupervised import _linkage_draws as draws
from examdrill_bank.unsupervised._hierarchy import MISTAKEN, Hierarchy, both
from examdrill_bank.unsupervised._next_merge import (
    distance_part,
    linkage_distance,
    merge_part,
    next_merge,
)

OWN_DISTANCE = Misconception(
    "own-distance-as-height", "Taking two cases' own distance as the height"
)
FIRST_MERGE = Misconception("first-merge-as-height", "Stopping at a case's first merge")
TOP = Misconception("top-of-dendrogram", "Going on to the last merge")
MERGES_ABOVE = Misconception("counted-merges-above-cut", "Counting the merges above the cut")
NO_SINGLES = Misconception("ignored-lone-cases", "Not counting a lone case as a cluster")
PAST_CUT = Misconception("merged-past-cut", "Making a merge above the cut")


class Linkage(Question):
    """Compute linkage distances and the next merge, and cut a dendrogram."""

    title = "Hierarchical clustering"
    catches = (*MISTAKEN.values(), MERGES_ABOVE)

    points: Points | None = given(
        'Each case\'s two coordinates: {"A": [1, 3], "B": [0, 4]}.', default=None
    )
    distances: Matrix | None = given(
        'In place of `points`, each case\'s row of distances: {"A": [0, 5], "B": [5, 0]}.',
        default=None,
    )
    method: Method = given("The linkage.", default="complete")
    clusters: tuple[Cluster, ...] = given(
        'The clusters so far, such as [["A", "B"], ["C"]]. The distance between the first two is '
        "asked for, and the next merge.",
        default=(),
    )
    cut: Decimal | None = given("In place of `clusters`: a height to cut at.", default=None)
    pair: tuple[str, str] | None = given(
        "With `cut`: the two cases to ask about; by default the first two.", default=None
    )
    show_tree: bool = given("With `cut`: show the dendrogram in place of the data.", default=False)
    explain: bool = given("With `cut`: ask to explain the result in writing.", default=False)
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> "Linkage":
        method, setting = rng.choice(list(MISTAKEN)), draw_setting(rng, SETTINGS)
        if level == "medium":
            points, clusters = draws.two_pairs_and_one(rng, method)
            return cls(points=points, clusters=clusters, method=method, setting=setting)

        def make() -> Hierarchy:
            matrix = draws.nested_matrix(rng) if level == "easy" else draws.scattered_matrix(rng)
            return Hierarchy({}, matrix, method)

        above = rng.randint(1, 4 if level == "easy" else 3)

        def cuts(data: Hierarchy) -> list[int]:
            fusions = data.fusions(method)
            heights = [fusion.height for fusion in fusions]
            if any(f.contested for f in fusions) or any(b - a < 1 for a, b in pairwise(heights)):
                return []
            return [h for h in range(1, 30) if heights[-above - 1] + 1 <= h <= heights[-above] - 1]

        data = draw_until(make, cuts)
        cut, fusions = rng.choice(cuts(data)), data.fusions(method)
        grouped = [
            name for c in clustering.cut(fusions, data.names, cut) if len(c) > 1 for name in c
        ]
        first = rng.choice(grouped)
        distant = [
            n for n in data.names if len(clustering.joining(fusions, (first, n)).members) > 2
        ]
        return cls(
            distances=data.matrix,
            method=method,
            cut=Decimal(cut),
            pair=(first, rng.choice([name for name in distant if name != first])),
            show_tree=level == "easy",
            explain=level == "hard",
            setting=setting,
        )

    def validate(self) -> None:
        require(
            bool(self.points) != bool(self.distances),
            "points",
            "or 'distances' is needed, but not both",
        )
        field = "points" if self.points else "distances"
        show.require_cases(field, self.points or self.distances or {})
        if self.distances:
            rows = list(self.distances.values())
            require(
                {len(row) for row in rows} == {len(rows)} and rows == list(zip(*rows, strict=True)),
                field,
                "must be a square, symmetric matrix",
            )
            is_distance = all(row[i] == 0 <= min(row) for i, row in enumerate(rows))
            require(is_distance, field, "needs 0 on the diagonal, and no negative entry")
        require(
            bool(self.clusters) != (self.cut is not None),
            "clusters",
            "or 'cut' is needed, but not both",
        )
        if self.cut is None:
            show.require_partition(self.clusters, self._data.names)
            require(
                next_merge(self._data, self.clusters, self.method),
                "clusters",
                "has a tie for the next merge",
            )
            return
        fusions = self._data.fusions(self.method)
        require(
            self._data.is_settled(self.method), field, "has a tie that could change the dendrogram"
        )
        require(self.cut > 0, "cut", "must be positive")
        heights = {height for f in fusions for height in (f.height, rounded(f.height, 2))}
        require(self.cut not in heights, "cut", "must not be at the height of a merge")
        require(
            len(set(self._pair) & set(self._data.names)) == 2, "pair", "must name two of the cases"
        )

    def pose(self) -> Problem:
        setting = SETTINGS[self.setting]
        uses = f"It uses hierarchical clustering with {self.method} linkage"
        opening = f"{setting.owner} groups {len(self._data.names)} {setting.cases}. {uses}"
        stem: list[Block]
        if self._data.is_drawn:
            stem = [f"{opening}.", self._tree("Each merge is labelled with its height.")]
        elif self.points:
            stem = [
                f"{show.rated(setting, len(self.points))} {uses} and Euclidean distance, on the "
                "scores as they are.",
                show.point_table(setting, self.points),
            ]
        else:
            rows = [[f"**{name}**", *map(num, row)] for name, row in (self.distances or {}).items()]
            stem = [f"{opening}, on these distances.", table(["", *self._data.names], rows)]
        if self.method == "average" and not self._data.is_drawn:
            stem.append("The average is over every pair with one member from each cluster.")
        if self.cut is None:
            return self._pose_next_merge(stem)
        parts = [self._height(), self._count(self.cut), self._members(self.cut)]
        if self.explain:
            parts.append(self._explain(self.cut))
        sizes = [str(len(cluster)) for cluster in self._data.cut(self.method, self.cut)]
        return Problem(
            stem=stem,
            parts=parts,
            review=[self._tree(f"The dashed line is the cut at {num(self.cut)}.", self.cut)],
            check=f"Every {setting.case} is in exactly one cluster after the cut: "
            f"${' + '.join(sizes)} = {len(self._data.names)}$.",
        )

    def _pose_next_merge(self, stem: list[Block]) -> Problem:
        pair = self.clusters[0], self.clusters[1]
        low, middle, high = (
            num(linkage_distance(self._data, pair, m), 2) for m in ("single", "average", "complete")
        )
        parts = [distance_part(self._data, pair)]
        if len(self.clusters) > 2:
            parts.append(merge_part(self._data, self.clusters))
        return Problem(
            stem=[*stem, f"So far the clusters are {listing(map(braced, self.clusters))}."],
            parts=parts,
            check="Average linkage lies between single and complete linkage: for "
            f"{both(pair)} it is {middle}, between {low} and {high}.",
        )

    @cached_property
    def _data(self) -> Hierarchy:
        is_drawn = self.show_tree and self.cut is not None
        return Hierarchy(self.points or {}, self.distances or {}, self.method, is_drawn)

    @property
    def _pair(self) -> tuple[str, str]:
        return self.pair or (self._data.names[0], self._data.names[1])

    def _height(self) -> AnyPart:
        (first, second), fusions = self._pair, self._data.fusions(self.method)
        joined = clustering.joining(fusions, self._pair)
        steps: list[Block] = [
            f"Follow {first} and {second} up until their branches meet. That is where "
            f"{both(joined.pair)} merge, at {_label(joined.height)}."
        ]
        if not self.show_tree:
            steps = [
                *(
                    f"The closest clusters are {both(f.pair)}. They merge at "
                    f"${self._data.worked(f.pair)}$."
                    for f in fusions
                ),
                f"{first} and {second} first share a cluster in merge {fusions.index(joined) + 1}, "
                f"at {_label(joined.height)}.",
            ]
        return ask.number(
            "height",
            f"At what height in the dendrogram do {first} and {second} first share a cluster?",
            answer=joined.height,
            places=None if self.show_tree and rounded(joined.height, 2) == joined.height else 2,
            unit="",
            called=("height", "merge height", "linkage distance"),
            routes=self._data.routes(joined.pair),
            within=(0, None),
            traps=[
                *self._data.other_methods(
                    lambda m: clustering.joining(self._data.fusions(m), self._pair).height
                ),
                OWN_DISTANCE.gives(
                    None if self.show_tree else self._data.distances[self._pair],
                    f"That is the distance from {first} to {second} alone. The height is the "
                    "linkage distance between the clusters that hold them.",
                ),
                FIRST_MERGE.gives(
                    clustering.joining(fusions, [first]).height,
                    f"That is where {first} first merges, but that cluster does not hold {second}.",
                ),
                TOP.gives(
                    fusions[-1].height, "That is the last merge. They are together before it."
                ),
            ],
            marks=1 if self.show_tree else 3,
            hints=[
                "Go up from both leaves until the branches meet."
                if self.show_tree
                else "Merge the two closest clusters, update the distances, and repeat."
            ],
            steps=steps,
        )

    def _count(self, cut: Decimal) -> AnyPart:
        clusters, size = self._data.cut(self.method, cut), len(self._data.names)
        return ask.count(
            "count",
            f"The dendrogram is cut at height {num(cut)}. How many clusters are there?",
            answer=len(clusters),
            unit=Unit("clusters", also=("groups",)),
            within=(1, size),
            traps=[
                MERGES_ABOVE.gives(
                    len(clusters) - 1 or None,
                    "That is the number of merges above the cut. Count the branches that it "
                    "crosses.",
                ),
                NO_SINGLES.gives(
                    sum(len(cluster) > 1 for cluster in clusters) or None,
                    f"A {SETTINGS[self.setting].case} that has not merged by height {num(cut)} is "
                    "a cluster of its own.",
                ),
                *self._data.other_methods(lambda method: len(self._data.cut(method, cut))),
            ],
            hints=["Keep the merges below the cut, and undo those above it."],
            steps=[
                f"Start from {size} clusters. Each merge below {num(cut)} leaves one fewer: "
                f"${size} - {size - len(clusters)} = {len(clusters)}$."
            ],
        )

    def _members(self, cut: Decimal) -> AnyPart:
        name, fusions = self._pair[0], self._data.fusions(self.method)

        def companions(method: Method) -> set[str]:
            return set(next(c for c in self._data.cut(method, cut) if name in c)) - {name}

        own = [fusion for fusion in fusions if name in fusion.members]
        later = [set(fusion.members) - {name} for fusion in own if fusion.height > cut]
        return ask.cases(
            "members",
            f"After that cut, which other {SETTINGS[self.setting].cases} are in the same cluster "
            f"as {name}?",
            names=[other for other in self._data.names if other != name],
            answer=companions(self.method),
            unit=SETTINGS[self.setting].cases,
            called=("with", f"with {name}", f"{name} is with", "in the same cluster"),
            traps=[
                *self._data.other_methods(companions),
                PAST_CUT.gives(
                    later[0] if later else None,
                    f"Some of those join {name} only above height {num(cut)}.",
                ),
                FIRST_MERGE.gives(
                    set(own[0].members) - {name} if own[0].height < cut else None,
                    f"The cluster of {name} grows again below height {num(cut)}.",
                ),
            ],
            hints=[f"Follow {name} up to the cut. Which other leaves hang from that branch?"],
            steps=[
                f"The merges below {num(cut)} leave "
                f"{listing(map(braced, self._data.cut(self.method, cut)))}."
            ],
        )

    def _explain(self, cut: Decimal) -> AnyPart:
        setting, clusters = SETTINGS[self.setting], self._data.cut(self.method, cut)
        groups = "; ".join(listing(c) if len(c) > 1 else f"{c[0]} alone" for c in clusters)
        promise = {
            "single": f"each member is within {num(cut)} of at least one other, but a chain of "
            "such links can join two that are quite unlike",
            "complete": f"no two members are more than {num(cut)} apart",
            "average": f"members are less than {num(cut)} apart on average, though a particular "
            "two may be further apart",
        }[self.method]
        return ask.written(
            "explain",
            f"Tell {setting.reader} what the groups from that cut are, how alike their members "
            "are, and what a lower cut would do. Use three or four plain sentences.",
            answer=f"The {setting.cases} fall into {counted(len(clusters), 'group')}: {groups}. In "
            f"any group of two or more, {promise}. A low enough cut would divide these into more "
            "and smaller groups, whose members are more alike. Where to cut is our choice, and "
            "depends on how many groups we can treat differently.",
            checklist=[
                "Lists the groups.",
                f"Says in plain words what {self.method} linkage ensures within a group.",
                "Says that a lower cut gives more groups, with members that are more alike.",
            ],
            hints=["What must be true of the distances inside a cluster formed below the cut?"],
        )

    def _tree(self, caption: str, *cuts: Decimal) -> Plot:
        nodes: dict[Cluster, Merge | str] = {(name,): name for name in self._data.names}
        for fusion in self._data.fusions(self.method):
            root = Merge(
                Decimal(_label(fusion.height)), *(nodes[cluster] for cluster in fusion.pair)
            )
            nodes[fusion.members] = root
        return dendrogram(caption, root, axis_over("Height", [0, root.height, *cuts]), cuts)


def _label(height: Fraction) -> str:
    return trimmed(rounded(height, 2))
