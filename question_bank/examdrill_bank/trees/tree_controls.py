from decimal import Decimal
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Literal, Self, get_args

from examdrill.author import Level, Misconception, Page, Problem, Question, Unit
from examdrill.author import fmt, given, pick, require, table, worked
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.claims import judge_claim
from examdrill_bank.common.printouts.rpart import regression_listing
from examdrill_bank.common.scenarios.ensembles import SETTINGS, SettingName
from examdrill_bank.common.scenarios.ensembles import draw_shape, predicts, story_facts
from examdrill_bank.common.statistics.grown_tree import GrownTree, depth_of, path_to, stops_at
from examdrill_bank.trees._grown import Limits, are_shallow, both_bind, clear_cps, draw_grown
from examdrill_bank.trees._grown import last_buckets, one_binds, read_grown
from examdrill_bank.trees._misconceptions import LEAVES, SPLITS

AS_MINSPLIT = Misconception("minsplit-for-minbucket", "Applying minbucket to the parent")
AS_MINBUCKET = Misconception("minbucket-for-minsplit", "Applying minsplit to the children")
ROOT_AS_ONE = Misconception("root-at-depth-one", "Counting the root as depth 1")
CP_REVERSED = Misconception("cp-reversed", "Keeping the splits that gain less than cp")
OWN_DEVIANCE = Misconception("gain-of-own-deviance", "Measuring a gain against the node's deviance")
SPLIT_ALONE = Misconception("judged-split-alone", "Judging a split apart from its branch")
CHILD_NAMED = Misconception("named-small-child", "Naming the small node in place of its parent")
KEPT_LEAF = Misconception("kept-removed-leaf", "Predicting from a leaf that is no longer there")

Claim = Literal[
    "overfit-raise-cp",
    "overfit-lower-cp",
    "overfit-raise-minbucket",
    "overfit-lower-minsplit",
    "underfit-lower-cp",
    "underfit-lower-maxdepth",
]
_CLAIMS = Path(__file__).with_suffix(".toml")


class TreeControls(Question):
    """Say what rpart's `maxdepth`, `minsplit`, `minbucket` and `cp` do to a printed tree."""

    title = "Controlling a tree's growth"
    serves = ("pa.5.1",)
    catches = (AS_MINSPLIT, ROOT_AS_ONE, CP_REVERSED)

    nodes: dict[str, str] = given(
        'Each line of a printed regression tree, without its star: {"1": "root 90 812.5 6.1", '
        '"2": "age< 45 60 301.7 4.9", ...}. Nodes go up to 999, and splits to 40 characters.'
    )
    grown_cp: Decimal = given("The `cp` with which it was grown.", default=Decimal("0.01"))
    maxdepth: int | None = given("Ask about regrowing it with this `maxdepth`.", default=None)
    minsplit: int | None = given("Ask about regrowing it with this `minsplit`.", default=None)
    leaf: int | None = given(
        "Apply those two together, and ask for the prediction for this leaf's cases.", default=None
    )
    minbucket: int | None = given("Ask which splits this `minbucket` forbids.", default=None)
    split: int | None = given(
        "Ask what share of the deviance this node's split gains.", default=None
    )
    cp: Decimal | None = given(
        "Ask about pruning at this `cp`. A split that gains less may have one that gains more "
        "below it only in a branch that is two splits deep.",
        default=None,
    )
    claim: Claim | None = given("A colleague's proposal to judge in writing.", default=None)
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        name, claim = draw_setting(rng, SETTINGS), rng.choice(get_args(Claim))
        is_easy, is_hard = level == "easy", level == "hard"
        is_saved, by_depth = rng.random() < 0.5, rng.random() < 0.5

        def make() -> tuple[dict[str, str], list[Decimal], list[int], list[Limits]]:
            shape = draw_shape(rng, rng.randint(5, 6) if is_easy else 5, 4)
            nodes = draw_grown(rng, SETTINGS[name], shape, has_weak_link=is_hard)
            tree = read_grown(nodes, "nodes")
            limits = one_binds(tree, by_depth=by_depth) if is_hard else both_bind(tree)
            return nodes, clear_cps(tree, is_saved if is_hard else None), last_buckets(tree), limits

        nodes, cps, buckets, limits = pick.draw_until(make, all)
        depth, size, leaf = rng.choice(limits)
        splits = read_grown(nodes, "nodes").splits
        return cls(
            nodes=nodes,
            maxdepth=None if level == "medium" else depth,
            minsplit=None if level == "medium" else size,
            leaf=leaf,
            minbucket=rng.choice(buckets),
            split=rng.choice(splits[1:]) if level == "medium" else None,
            cp=None if is_easy else rng.choice(cps),
            claim=claim,
            setting=name,
        )

    @cached_property
    def tree(self) -> GrownTree:
        return read_grown(self.nodes, "nodes")

    def validate(self) -> None:
        tree, whole = self.tree, self.tree.rows[1].deviance
        counts = {"maxdepth": self.maxdepth, "minsplit": self.minsplit, "minbucket": self.minbucket}
        for field, count in counts.items():
            require(count is None or count >= 1, field, "must be at least 1")
        require(0 <= self.grown_cp < 1, "grown_cp", "must be at least 0, and below 1")
        is_regrown = self.maxdepth or self.minsplit
        if is_regrown:
            is_firm = min(map(tree.gain, tree.splits)) > self.grown_cp * whole
            reason = "exceeds one split's own gain, so a regrown tree does not follow from this one"
            require(is_firm, "grown_cp", reason)
        is_leaf = self.leaf is None or (self.leaf in tree.leaves and is_regrown)
        require(is_leaf, "leaf", "must be a leaf's number, and needs 'maxdepth' or 'minsplit'")
        require(self.split in (None, *tree.splits), "split", "must be a node that is split")
        if self.cp is not None:
            require(self.grown_cp <= self.cp < 1, "cp", "must be at least 'grown_cp', and below 1")
            reason = "falls between the gains in a deep branch, which rpart prunes by a short cut"
            require(are_shallow(tree, tree.weak_links(self.cp * whole)), "cp", reason)
        is_asked = is_regrown or self.minbucket or self.split or self.cp is not None
        require(is_asked, "cp", "is needed, or else another control to ask about")

    def pose(self) -> Problem:
        s, tree, page = SETTINGS[self.setting], self.tree, Page()
        page.say(predicts(s, "a regression tree"))
        page.add(f"""It was grown by `rpart` with `cp = {fmt.num(self.grown_cp)}`. Each part starts
            from this tree, and changes only what it names.""")
        page.say(regression_listing(tree))
        if self.leaf:
            self._predict(page, self.leaf)
        else:
            if self.maxdepth:
                self._limit_depth(page, self.maxdepth)
            if self.minsplit:
                self._limit_split(page, self.minsplit)
        if self.minbucket:
            self._limit_bucket(page, self.minbucket)
        if self.split:
            self._gain(page, self.split)
        if self.cp is not None:
            self._prune(page, self.cp)
        if self.claim:
            weakest = min((n for n in tree.splits if not tree.branch(n)[1:]), key=tree.gain)
            gain = worked(tree.gain(weakest)) / tree.rows[1].deviance
            facts = {
                "weakest": weakest,
                "gain": fmt.percent(gain.value, 1),
                "leaves": len(tree.leaves),
                "least": min(tree.rows[n].size for n in tree.leaves),
            }
            judge_claim(page, _CLAIMS, self.claim, **story_facts(s), **facts)
        page.check(f"""A tree has one more leaf than it has splits. The printed one has
            {len(tree.leaves)} starred leaves, and pruning it or stopping it sooner cannot give
            more.""")
        return page.problem()

    def _limit_depth(self, page: Page, depth: int) -> None:
        kept = self.tree.grown(lambda node: depth_of(node) < depth)
        part = page.count("leaves-by-depth", len(kept) + 1, unit=LEAVES, within=(1, None))
        part.ask(f"How many leaves would the tree have if regrown with `maxdepth = {depth}`?")
        part.hint("A node's depth is the number of splits above it.")
        part.step(f"The root has depth 0, and no node at depth {depth} is split. {_left(kept)}")
        part.trap(ROOT_AS_ONE, sum(depth_of(node) < depth - 1 for node in kept) + 1)
        part.why(f"The root has depth 0, so a path may have {fmt.counted(depth, 'split')}.")
        part.trap(SPLITS, len(kept), "That counts the splits. A tree has one leaf more.")

    def _limit_split(self, page: Page, size: int) -> None:
        tree, cases = self.tree, SETTINGS[self.setting].cases
        kept = tree.grown(lambda node: tree.rows[node].size >= size)
        part = page.count("leaves-by-size", len(kept) + 1, unit=LEAVES, within=(1, None))
        part.ask(f"How many leaves would the tree have if regrown with `minsplit = {size}`?")
        part.hint("Decide whether this limit is on the node to be split or on its children.")
        part.step(f"Only a node with at least {size:,} {cases} may be split. {_left(kept)}")
        part.trap(AS_MINBUCKET, len(tree.grown(lambda node: tree.smaller_child(node) >= size)) + 1)
        part.why(f"Only the node being split needs {size:,} {cases}. Its children may have fewer.")
        part.trap(SPLITS, len(kept), "That counts the splits. A tree has one leaf more.")

    def _predict(self, page: Page, leaf: int) -> None:
        s, tree = SETTINGS[self.setting], self.tree
        rows, depth, size = tree.rows, self.maxdepth or 30, self.minsplit or 0
        limits = {"maxdepth": self.maxdepth, "minsplit": self.minsplit}

        def stop(depth: int, sizes: dict[int, int]) -> int:
            return stops_at(leaf, tree.grown(lambda n: depth_of(n) < depth and sizes[n] >= size))

        own = {node: rows[node].size for node in tree.splits}
        end = stop(depth, own)
        part = page.number("prediction", rows[end].mean, unit=s.target.unit)
        part.ask(f"""The tree is regrown with
            {fmt.listing(f"`{name} = {value}`" for name, value in limits.items() if value)}. What
            does it then predict for a {s.case} that now falls in node {leaf}{s.target.in_unit}?""")
        part.called(*s.target.called, "yval")
        part.hint(
            "Follow the path from the root, and stop at the first node that may not be split."
        )
        part.step(f"The path is through {_nodes(path_to(leaf))}.")
        if end == leaf:
            part.step("No limit stops any of its splits.")
        elif depth_of(end) >= depth:
            part.step(f"The root has depth 0, so node {end} is at depth {depth} and is not split.")
        else:
            part.step(f"Node {end} has fewer than {size:,} {s.cases}, so it is not split.")
        part.add(f"The prediction is that node's mean, {fmt.num(rows[end].mean)}.")
        part.trap(ROOT_AS_ONE, rows[stop(depth - 1, own)].mean)
        part.why(f"The root has depth 0, so a path may have {fmt.counted(depth, 'split')}.")
        part.trap(AS_MINBUCKET, rows[stop(depth, {n: tree.smaller_child(n) for n in own})].mean)
        part.why(
            f"Only the node being split needs {size:,} {s.cases}. Its children may have fewer."
        )
        part.trap(KEPT_LEAF, rows[leaf].mean, f"Node {end} is no longer split.")

    def _limit_bucket(self, page: Page, size: int) -> None:
        tree, cases = self.tree, SETTINGS[self.setting].cases
        barred = [node for node in tree.splits if tree.smaller_child(node) < size]
        small = [node for node in sorted(tree.rows)[1:] if tree.rows[node].size < size]
        names = list(map(str, sorted(tree.rows)))
        marks = 2 if self.cp is None else 1
        part = page.cases("barred", list(map(str, barred)), names, unit=Unit("nodes"), marks=marks)
        part.ask(f"Which nodes' splits would `minbucket = {size}` forbid?")
        part.hint("Decide whether this limit is on the node to be split or on its children.")
        part.step(f"Each side of a split must get at least {size:,} {cases}.")
        for node in barred:
            part.add(f"One side of node {node} gets only {tree.smaller_child(node):,}.")
        if barred:
            part.step("""`rpart` would look there for another split that meets the limit. The
                printout does not show whether it would find one.""")
        else:
            part.add("Every side does.")
        part.trap(AS_MINSPLIT, [str(node) for node in tree.splits if tree.rows[node].size < size])
        part.why(f"That tests the node being split, as `minsplit` does. Each child needs {size:,}.")
        part.trap(CHILD_NAMED, list(map(str, small)))
        part.why("A node that is too small forbids the split of its parent. Name the parent.")

    def _gain(self, page: Page, node: int) -> None:
        parent, left, right, whole = (
            self.tree.rows[n].deviance for n in (node, 2 * node, 2 * node + 1, 1)
        )
        gain = worked(parent) - left - right
        part = page.share("gain", gain / whole, places=3)
        part.ask(f"What is the improvement from splitting node {node}, on the scale of `cp`?")
        part.called("cp", "improvement", "gain")
        part.hint(
            "Find how far the split lowers the deviance. Every split is put on the same scale."
        )
        part.step(f"It is the fall in deviance as a share of the root's: ${gain / whole:=3}$.")
        part.trap(OWN_DEVIANCE, gain / parent)
        part.why(f"`cp` is a share of the root's deviance, {fmt.grouped(whole)}, at every node.")

    def _prune(self, page: Page, cp: Decimal) -> None:
        tree, whole = self.tree, self.tree.rows[1].deviance
        cost, price = worked(cp) * whole, cp * whole
        kept, weak = tree.pruned(price), tree.weak_links(price)
        strong = [node for node in tree.splits if tree.gain(node) > price]
        part = page.count("leaves-pruned", len(kept) + 1, unit=LEAVES, within=(1, None), marks=2)
        part.ask(f"How many leaves are left by `prune(fit, cp = {fmt.num(cp)})`?")
        part.work(3)
        part.hint("Turn `cp` into an amount of deviance, and find how much each split removes.")
        part.hint("Work upwards. A split can go only with all the splits below it.")
        part.step(f"To stay, a split must lower the deviance by more than ${cost:=}$.")
        gains = [(str(node), fmt.grouped(tree.gain(node))) for node in tree.splits]
        part.step(table(["Node", "Fall in deviance"], gains))
        for node in weak:
            branch = [node, *(split for split in tree.branch(node) if split in strong)]
            total = sum(map(tree.gain, branch), Decimal(0))
            part.step(f"""Node {node} falls short, but cannot go while a split below it stays.
                Together {_nodes(branch)} remove {fmt.grouped(total)}, against
                {fmt.grouped(len(branch) * price)} for {len(branch)} splits, so they
                {"stay" if node in kept else "go"}.""")
        part.step(_left(kept))
        for node in weak[:1]:
            alone = tree.grown(strong.__contains__) if node in kept else strong
            part.trap(SPLIT_ALONE, len(alone) + 1)
            part.why(f"The split of node {node} and the better one below it stay or go together.")
        part.trap(CP_REVERSED, len(tree.splits) - len(strong) + 1)
        part.why(f"The splits that stay are those that remove more than {fmt.grouped(price)}.")
        own = tree.grown(lambda node: tree.gain(node) > cp * tree.rows[node].deviance)
        part.trap(
            OWN_DEVIANCE, len(own) + 1, "`cp` is a share of the root's deviance at every node."
        )
        part.trap(SPLITS, len(kept), "That counts the splits. A tree has one leaf more.")


def _nodes(nodes: list[int]) -> str:
    return f"node{'s' * (len(nodes) > 1)} {fmt.listing(map(str, nodes))}"


def _left(splits: list[int]) -> str:
    if not splits:
        return "No split is left, so the root is the only leaf."
    return f"That leaves {_nodes(splits)} split, and so {len(splits) + 1} leaves."
