from collections.abc import Iterable
from decimal import Decimal
from functools import cached_property
from random import Random
from typing import Literal

from examdrill.author import Level, Misconception, Page, Problem, Question, Unit
from examdrill.author import fmt, given, mock_step, pick, plot, require, worked
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.scenarios.ensembles import SETTINGS, SettingName
from examdrill_bank.common.scenarios.ensembles import draw_alternating_tree, draw_mean, draw_shape
from examdrill_bank.common.scenarios.ensembles import predicts
from examdrill_bank.common.scenarios.tree import read_tree
from examdrill_bank.common.statistics.grown_tree import depth_of, path_to
from examdrill_bank.common.statistics.trees import Test, Tree
from examdrill_bank.trees._partition import Partition, Ranges

WHOLE_PLANE = Misconception("split-across-plane", "Running a split across the whole plane")
SWAPPED = Misconception("sides-swapped", "Taking the wrong side of a split")
EARLIER_SWAPPED = Misconception("earlier-side-swapped", "Taking the wrong side of an earlier split")
BOTH_SWAPPED = Misconception("both-sides-swapped", "Taking the wrong side of more than one split")
FORGOTTEN = Misconception("forgot-ancestor", "Forgetting a test higher in the tree")
TOP_FIRST = Misconception("upper-side-first", "Reading the top of a plot as its low side")
LATER_CUT = Misconception("later-cut-as-root", "Taking a later split for the first")


class TreeRegions(Question):
    """Go between a tree and the rectangles into which it cuts the plane of two predictors."""

    title = "A tree and its regions"
    serves = ("srm.4.1", "srm.4.2")
    mock_steps = (
        mock_step("region", "medium", conceptual=True),
        mock_step("leaves", "hard", conceptual=True, serves="srm.4.1"),
    )
    catches = (SWAPPED, FORGOTTEN, WHOLE_PLANE)

    tree: dict[str, str] = given(
        'Nodes by number: {"1": "x < 4", "2": "7.5", "3": "y < 2", ...}. Node k leads to 2k if its '
        "test holds, else to 2k + 1. Up to 5 tests of up to 20 characters, all with < or <=."
    )
    ranges: Ranges = given('The two axes, across and then up: {"x": [0, 10], "y": [0, 5]}.')
    leaf: int = given("The node number of a leaf to ask about, at least two tests down.")
    task: Literal["match", "describe", "rebuild"] = given(
        "'match' shows the tree and its regions, 'describe' the tree, and 'rebuild' the regions.",
        default="match",
    )
    fixed: dict[str, Decimal] | None = given(
        "For 'describe', one predictor's value, at which to count the leaves: {\"x\": 3}.",
        default=None,
    )
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> "TreeRegions":
        name = draw_setting(rng, SETTINGS)
        pair = rng.sample(SETTINGS[name].variables[1:], 2)
        mean, crossed = draw_mean(rng, SETTINGS[name]), rng.choice([1, 2, 2, 3, 3])
        splits, depth = {"easy": (3, 3), "medium": (4, 3), "hard": (5, 4)}[level]

        def make() -> "TreeRegions":
            shape, held = draw_shape(rng, splits, depth), rng.choice(pair)
            tree = draw_alternating_tree(rng, mean, rng.sample(pair, 2), shape)
            leaves = [n for n in map(int, tree) if n not in shape and n > 3]
            return cls(
                tree=tree,
                ranges={v.name: (Decimal(v.span[0]), Decimal(v.span[1])) for v in pair},
                leaf=rng.choice(leaves),
                task="match" if level == "easy" else "describe" if level == "medium" else "rebuild",
                fixed={held.name: Decimal(rng.choice(held.values))} if level == "medium" else None,
                setting=name,
            )

        def teaches(q: TreeRegions) -> bool:
            cuts = [test.threshold for test in q.fitted.tests.values()]
            if q.fixed:
                is_clear = not {*q.fixed.values()} & {*cuts}
                return (
                    is_clear and len(q.plane.crossed(q.fixed)) == crossed and q.bounded is not None
                )
            return level == "easy" or (cuts.count(cuts[0]) == 1 and len({*q.orders.values()}) == 5)

        return pick.draw_until(make, teaches)

    @cached_property
    def fitted(self) -> Tree:
        return read_tree(self.tree, "tree")

    @property
    def plane(self) -> Partition:
        return Partition(self.fitted, self.ranges)

    @cached_property
    def regions(self) -> dict[int, str]:
        """Each leaf's region, numbered in an order that says nothing of the tree."""
        leaves = self.shuffled(dict.fromkeys(map(str, self.fitted.amounts), ""))
        return {int(leaf): f"R{number}" for number, leaf in enumerate(leaves, 1)}

    def under(self, node: int) -> list[str]:
        return [region for leaf, region in self.regions.items() if node in path_to(leaf)]

    @property
    def bounded(self) -> tuple[int, Test, Test] | None:
        """Another leaf, with the earlier and the later of two bounds on one variable."""
        for leaf in sorted(self.fitted.amounts.keys() - {self.leaf}):
            for variable in self.ranges:
                bounds = [
                    test for test in self.fitted.conditions(leaf) if test.variable == variable
                ]
                if len(bounds) == 2:
                    return leaf, bounds[0], bounds[1]
        return None

    @property
    def orders(self) -> dict[str, str]:
        """The regions as the tree's leaves come, and as each mistake has them."""
        orders = self.plane.leaf_orders().items()
        return {name: ", ".join(self.regions[leaf] for leaf in leaves) for name, leaves in orders}

    def validate(self) -> None:
        tree, ranges = self.fitted, self.ranges
        fits = tree.amounts and tree.fits_picture
        require(fits, "tree", "needs amounts in its leaves, and up to 5 tests of 20 characters")
        is_distinct = len(set(tree.amounts.values())) == len(tree.amounts)
        require(is_distinct, "tree", "needs a different amount in each leaf")
        is_named = len(ranges) == 2 and {t.variable for t in tree.tests.values()} == set(ranges)
        require(is_named, "ranges", "must name two predictors, which are those that the tree tests")
        self.plane.require_cuts("tree", unique=self.task == "rebuild")
        is_leaf = self.leaf in tree.amounts and self.leaf > 3
        require(is_leaf, "leaf", "must be the number of a leaf that is at least two tests down")
        is_one = not self.fixed or (len(self.fixed) == 1 and self.fixed.keys() < ranges.keys())
        require(is_one, "fixed", "must name one of the two predictors")

    def pose(self) -> Problem:
        s, page = SETTINGS[self.setting], Page()
        diagram = plot.tree_diagram("The tree, with each leaf's prediction.", self.fitted.shape())
        page.say(predicts(s, "a regression tree"))
        if self.task == "match":
            page.say(diagram, self.plane.chart(s, self.regions))
            self._predict(page)
            self._reach(page)
            self._describe(page)
        elif self.task == "describe":
            page.say(diagram)
            if self.bounded:
                self._width(page, *self.bounded)
            if self.fixed:
                self._count(page, self.fixed)
            self._describe(page)
            page.review(self.plane.chart(s, {n: self.fitted.written(n) for n in self.regions}))
        else:
            page.add("It was grown by recursive binary splitting, and has these regions.")
            page.say(self.plane.chart(s, self.regions))
            self._root(page)
            self._depth(page)
            self._order(page)
            page.review(plot.tree_diagram("The tree.", self._named(self.fitted.shape())))
        page.check(f"""Each test cuts one rectangle in two, so {len(self.fitted.tests)} tests make
            {len(self.regions)} regions, and the root's cut runs from edge to edge.""")
        return page.problem()

    def _named(self, split: plot.Split) -> plot.Split:
        names = {self.fitted.written(leaf): region for leaf, region in self.regions.items()}
        yes, no = (names[s] if isinstance(s, str) else self._named(s) for s in split[1:])
        return plot.Split(split.test, yes, no)

    def _path(self, node: int) -> list[Test]:
        return list(map(self.fitted.entry, path_to(node)[1:]))

    def _predict(self, page: Page) -> None:
        tree, target = self.fitted, SETTINGS[self.setting].target
        leaf = max(tree.amounts.keys() - {self.leaf}, key=lambda n: (n > 3, self.regions[n]))
        part = page.number("prediction", tree.amounts[leaf], unit=target.unit)
        part.ask(f"What does the tree predict in region {self.regions[leaf]}{target.in_unit}?")
        part.called(*target.called)
        part.hint("Pick a point inside the region, and send it down the tree.")
        part.step(f"""Every point of region {self.regions[leaf]} has {_said(self._path(leaf))}, and
            so reaches the leaf {tree.written(leaf)}.""")
        centre = {name: sum(ends, Decimal(0)) / 2 for name, ends in self.plane.box(leaf).items()}
        part.trap(SWAPPED, tree.amounts.get(leaf ^ 1))
        part.why(f"That leaf is for the other side of `{tree.tests[leaf // 2]}`.")
        part.trap(BOTH_SWAPPED, tree.predict(centre, mirrored=True))
        part.why("That follows *no* where a test holds, and *yes* where it fails.")

    def _reach(self, page: Page) -> None:
        node = self.leaf // 2
        test, inside = self.fitted.tests[node], self.under(node)
        part = page.cases("reached", inside, self.regions.values(), unit="regions")
        part.ask(
            f"In which regions do points reach the test `{test}`, whether they pass it or fail?"
        )
        part.hint("Find what a point must satisfy to get as far as that test.")
        part.step(f"""Only points with {_said(self._path(node))} get as far as `{test}`. They make
            up regions {fmt.listing(inside)}.""")
        part.trap(WHOLE_PLANE, self.under(1), "Only the root's test is put to every point.")
        part.trap(SWAPPED, self.under(node ^ 1))
        part.why(f"That is the other side of `{self.fitted.tests[node // 2]}`.")

    def _describe(self, page: Page) -> None:
        tree, leaf = self.fitted, self.leaf
        *above, parent, last = self._path(leaf)
        not_parent, not_last = tree.entry(leaf // 2 ^ 1), tree.entry(leaf ^ 1)
        needed = tree.conditions(leaf)
        lost = next((test for test in needed if test != last), None)
        paths = {
            "right": needed,
            "last": [*above, parent, not_last],
            "parent": [*above, not_parent, last],
            "both": [*above, not_parent, not_last],
            "short": [test for test in needed if test != lost],
        }
        options = {name: _region(path) for name, path in paths.items()}
        part = page.choice("region", options["right"], self._offered(options))
        part.ask(f"Which is exactly the region in which the tree predicts {tree.written(leaf)}?")
        part.hint("Follow the path from the root to that leaf, and note the answer to every test.")
        part.step(f"On the way to that leaf a point has {_said(self._path(leaf))}.")
        if len(needed) < depth_of(leaf):
            part.add("Of two bounds on the same side of a predictor, only the tighter one matters.")
        part.step(f"So the region is {options['right']}.")
        part.trap(FORGOTTEN, options["short"], f"The path also needs `{lost}`, from higher up.")
        part.trap(SWAPPED, options["last"], f"The last branch to that leaf is for `{last}`.")
        part.trap(EARLIER_SWAPPED, options["parent"], f"The last branch but one is for `{parent}`.")
        part.trap(BOTH_SWAPPED, options["both"])
        part.why(f"The last two branches are for {_said([parent, last])}.")

    def _offered(self, options: dict[str, str]) -> dict[str, str]:
        """Each is named by its text, so that two mistakes with one result make one option."""
        return self.shuffled({text: text for text in options.values()})

    def _width(self, page: Page, leaf: int, earlier: Test, later: Test) -> None:
        name, box = later.variable, self.plane.box(leaf)
        (low, high), (least, most) = box[name], self.ranges[name]
        width, unit = worked(high) - low, SETTINGS[self.setting].variable(name).unit
        part = page.number("width", width, unit=unit, within=(0, most - least))
        part.ask(f"""In the data, `{name}` runs from {fmt.grouped(least)} to {fmt.grouped(most)}.
            How wide, along `{name}`, is the region that predicts {self.fitted.written(leaf)}?""")
        part.called("width")
        part.hint(f"Collect every test of `{name}` between the root and that leaf.")
        part.step(f"A point there has {_said([earlier, later])}, so the width is ${width:=}$.")
        below, above = later.threshold - least, most - later.threshold
        part.trap(FORGOTTEN, below if "<" in later.rule else above)
        part.why(f"A point must also have `{earlier}` to get that far.")
        part.trap(SWAPPED, above if "<" in later.rule else below)
        part.why(f"The branch to that leaf is for `{later}`, and `{earlier}` holds too.")

    def _count(self, page: Page, fixed: dict[str, Decimal]) -> None:
        tree, s, [(name, value)] = self.fitted, SETTINGS[self.setting], fixed.items()
        [other], reachable = self.ranges.keys() - {name}, self.plane.crossed(fixed)
        unit = Unit("predictions", also=("leaves", "regions", "values"))
        part = page.count("predictions", len(reachable), unit=unit, within=(1, None))
        part.ask(f"""How many different predictions can the tree give to {s.cases} with `{name}`
            equal to {fmt.grouped(value)}?""")
        part.hint(f"At a test of `{name}` take one branch. At a test of `{other}` take both.")
        part.step(f"""The value settles each test of `{name}`, while `{other}` may go either way.
            That leaves {fmt.listing(map(tree.written, reachable))}.""")
        cuts = {test.threshold for test in tree.tests.values() if test.variable == other}
        part.trap(WHOLE_PLANE, len(cuts) + 1)
        part.why(f"That counts every test of `{other}`, but these {s.cases} do not reach them all.")
        part.trap(FORGOTTEN, len(tree.amounts), f"The tests of `{name}` rule out some leaves.")

    def _root(self, page: Page) -> None:
        root, (_, second) = self.fitted.tests[1], sorted(self.fitted.tests.items())[1]
        unit = SETTINGS[self.setting].variable(root.variable).unit
        part = page.number(
            "root", root.threshold, unit=unit, within=self.ranges[root.variable], cutoff="<"
        )
        part.ask("The tree's first split compares a predictor with a threshold. What threshold?")
        part.called("threshold", "split", root.variable)
        part.hint("The first split divides all the data. A later one divides only one rectangle.")
        part.step(f"Only one cut runs from edge to edge, so the first test is `{root}`.")
        part.trap(LATER_CUT, second.threshold)
        part.why(f"The cut at `{second}` stops at another cut, which must have come before it.")

    def _depth(self, page: Page) -> None:
        path, region = self._path(self.leaf), self.regions[self.leaf]
        part = page.count(
            "depth", len(path), unit=Unit("tests", also=("splits",)), within=(1, None)
        )
        part.ask(f"How many tests, passed or failed, lie on the path to region {region}?")
        part.hint("Find the cut that crosses the whole plot, keep the region's side, and repeat.")
        part.step(f"""Each cut crosses all that the one before it left. Region {region} is reached
            by {_said(path)}, which is {len(path)} tests.""")
        part.trap(FORGOTTEN, len(self.fitted.conditions(self.leaf)))
        part.why(f"An earlier cut is on the path even though it is not an edge of region {region}.")
        part.trap(WHOLE_PLANE, len(self.fitted.tests))
        part.why("That is every test in the tree. A point reaches only those on its own path.")

    def _order(self, page: Page) -> None:
        options, tests, (across, up) = self.orders, self.fitted.tests, self.ranges
        part = page.choice("leaves", options["right"], self._offered(options), marks=2)
        part.ask("""The tree is drawn with the values below each threshold going to the left. In
            which order do its leaves come, from left to right?""")
        part.hint("Divide the plot at the cut that crosses all of it. Then divide each side alike.")
        part.work(2)
        for node in sorted(tests, key=path_to):
            part.step(f"""`{tests[node]}` sends {fmt.listing(self.under(2 * node))} to the left, and
                {fmt.listing(self.under(2 * node + 1))} to the right.""")
        part.trap(WHOLE_PLANE, options["plane"])
        part.why(f"That sorts the whole plot by one predictor. Start at `{tests[1]}`.")
        part.trap(TOP_FIRST, options["top"], f"Low values of `{up}` are at the foot, and go left.")
        part.trap(SWAPPED, options["sides"], f"Low values of `{across}` go to the left.")
        part.trap(BOTH_SWAPPED, options["both"], "That is the order from right to left.")


def _said(tests: Iterable[Test]) -> str:
    return fmt.listing(f"`{test}`" for test in tests)


def _region(path: Iterable[Test]) -> str:
    """In an order that says nothing of the path. A later bound replaces an earlier one like it."""
    bounds = {(test.variable, "<" in test.rule): test for test in path}
    return _said(bounds[side] for side in sorted(bounds))
