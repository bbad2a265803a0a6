"""The rectangles into which a tree cuts the plane of two predictors."""

from collections.abc import Collection, Mapping
from decimal import Decimal
from typing import NamedTuple

from examdrill.author import fmt, plot, require
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.statistics.trees import Case, Tree

Ranges = dict[str, tuple[Decimal, Decimal]]


class Partition(NamedTuple):
    """`ranges` has the axis that runs across, and then the one that runs up."""

    tree: Tree
    ranges: Ranges

    def box(self, node: int) -> Ranges:
        box = dict(self.ranges)
        for variable, rule, cut in self.tree.conditions(node):
            box[variable] = (box[variable][0], cut) if "<" in rule else (cut, box[variable][1])
        return box

    def crossed(self, fixed: Case) -> list[int]:
        """The leaves that a case can reach when only these of its values are known."""
        return [
            leaf
            for leaf in self.tree.amounts
            if all(t.holds(fixed) for t in self.tree.conditions(leaf) if t.variable in fixed)
        ]

    def leaf_orders(self) -> dict[str, list[int]]:
        """From left to right, then with an axis read backwards, and sorted by the wrong one."""
        tests, (across, up) = self.tree.tests, self.ranges
        first = tests[1].variable

        def read(node: int, backwards: Collection[str]) -> list[int]:
            if node not in tests:
                return [node]
            flip = tests[node].variable in backwards
            return read(2 * node + flip, backwards) + read(2 * node + 1 - flip, backwards)

        def corner(leaf: int) -> tuple[Decimal, Decimal]:
            return self.box(leaf)[up if first == across else across][0], self.box(leaf)[first][0]

        flips = {"right": [], "top": [up], "sides": [across], "both": [across, up]}
        orders = {name: read(1, backwards) for name, backwards in flips.items()}
        return orders | {"plane": sorted(self.tree.amounts, key=corner)}

    def require_cuts(self, field: str, *, unique: bool) -> None:
        """With `unique`, no other tree may have the same rectangles."""
        tests = self.tree.tests
        for node, test in sorted(tests.items()):
            low, high = self.box(node)[test.variable]
            require("<" in test.rule, field, f"has '{test}'; write each test with < or <=")
            require(low < test.threshold < high, field, f"has '{test}', which misses its region")
            if unique and node > 1:
                sibling = tests.get(node ^ 1)
                is_own = not sibling or sibling.threshold != test.threshold
                is_turned = test.variable != tests[node // 2].variable
                require(is_own and is_turned, field, f"has '{test}', whose turn a plot cannot show")

    def chart(self, setting: Setting[object], texts: Mapping[int, str]) -> plot.Plot:
        x, y = (self._axis(name, setting.variable(name).values) for name in self.ranges)
        regions = []
        for leaf, text in texts.items():
            (left, right), (bottom, top) = self.box(leaf).values()
            regions.append((text, (left, bottom), (right, top)))
        return plot.partition("The tree's regions.", x, y, regions, small=True)

    def _axis(self, name: str, round_values: range) -> plot.Axis:
        """Every threshold has a tick."""
        low, high = self.ranges[name]
        cuts = {low, high, *(t.threshold for t in self.tree.tests.values() if t.variable == name)}
        if cuts <= (usual := set(map(Decimal, round_values))):
            cuts = {value for value in usual if low <= value <= high}
        ticks = tuple((float(cut), fmt.grouped(cut)) for cut in sorted(cuts))
        return plot.Axis(float(low), float(high), ticks, name)
