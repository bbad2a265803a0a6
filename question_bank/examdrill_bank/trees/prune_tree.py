from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from random import Random
from typing import Literal, Self

from examdrill.author import Level, Misconception, NumberDraft, Page, Mark, Problem, Question
from examdrill.author import Worked
from examdrill.author import exact, fmt, given, mock_step, plot, require, worked
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Event
from examdrill_bank.common.mistakes import BY_TRAINING_ERROR
from examdrill_bank.common.printouts import rpart
from examdrill_bank.common.printouts.tables import common_places
from examdrill_bank.common.scenarios.complexity_table import Row, draw_table
from examdrill_bank.common.scenarios.tree import EVENTS, SettingName
from examdrill_bank.common.statistics import pruning
from examdrill_bank.common.statistics.pruning import Subtree
from examdrill_bank.trees._misconceptions import LEAVES, SPLITS

ROW_NUMBER = Misconception("row-for-leaves", "Taking the row's number for its leaves")
XERROR_AS_CP = Misconception("xerror-for-cp", "Giving the error in place of the CP")
SUBTRACTED = Misconception("subtracted-xstd", "Subtracting the standard error")
STAYED = Misconception("kept-least-xerror-tree", "Keeping the tree with the least error")
LARGEST = Misconception("largest-tree-in-band", "Taking the largest tree within the limit")
RELATIVE = Misconception("relative-error-as-rate", "Reading a relative error as an error rate")
ROW_ABOVE = Misconception("cp-row-above", "Reading the row whose CP is above the value")

ON_TRAINING_DATA = "That uses `rel error`, the training error, which favours the largest tree."


class PruneTree(Question):
    """Read a complexity table: the minimum, and the one-standard-error rule."""

    title = "Pruning a tree"
    catches = (BY_TRAINING_ERROR,)
    serves = ("pa.5.1", "srm.4.1")
    mock_steps = (
        mock_step("leaves-one-se", omit="rule chooses"),
        mock_step(
            "rate",
            "hard",
            after="leaves-one-se",
            omit="rule chooses",
            reword={"that tree": "the tree chosen by the one-standard-error rule"},
        ),
    )

    rows: tuple[Row, ...] = given("The table's 2 to 100 rows: CP, nsplit, rel error, xerror, xstd.")
    root: tuple[int, int] | None = given(
        "A classification tree's root node error: [60, 200] for 60/200. Omit it for regression.",
        default=None,
    )
    task: Literal["minimum", "one-se", "advise"] = given(
        "`minimum` asks about the least error, `one-se` about the one-standard-error rule, and "
        "`advise` adds an error rate and written advice to that rule.",
        default="one-se",
    )
    cp: Decimal | None = given(
        "A value to prune with, for one more part. It must lie above the last CP and equal none, "
        "since R prints them rounded.",
        default=None,
    )
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        wrong = rng.choice([250, 400, 500, 1000])
        size = rng.choice([n for n in (1000, 1250, 2000, 2500, 4000) if n >= 2.5 * wrong])
        rows = draw_table(rng, wrong, size)
        trees = [Subtree(*row) for row in rows]
        gaps = list(pairwise(trees))
        if level == "hard":
            # Pruning must not give the tree that an earlier part has found.
            gaps = [gap for gap in gaps if gap[1] != pruning.within_one_error(trees)[0]]
        above, below = rng.choice(gaps)
        # Nearer the row above, which is the wrong one to read.
        cp = exact.rounded(exact.mean([above.cp, above.cp, below.cp]), 4).normalize()
        return cls(
            rows=rows,
            root=(wrong, size),
            task="minimum" if level == "easy" else "one-se" if level == "medium" else "advise",
            cp=cp if level == "hard" else None,
            setting=draw_setting(rng, EVENTS, lambda s: _is_typical(s.target, wrong, size)),
        )

    def validate(self) -> None:
        require(2 <= len(self.rows) <= 100, "rows", "needs 2 to 100 rows")
        for cp, splits, *errors in self.rows:
            require(0 <= splits <= 10_000, "rows", "needs nsplit from 0 to 10,000")
            require(
                all(0 <= x < 100 and exact.rounded(x, 15) == x for x in (cp, *errors)),
                "rows",
                "needs CP and errors from 0 to below 100, with at most 15 decimal places",
            )
        in_order = all(a.cp >= b.cp and a.splits < b.splits for a, b in pairwise(self._subtrees))
        require(
            in_order, "rows", "must have CP falling and nsplit rising from each row to the next"
        )
        require(self.root or self.task != "advise", "root", "is needed for an error rate")
        if self.root:
            wrong, size = self.root
            require(0 < wrong < size, "root", "needs fewer errors than cases, and some")
        if self.cp is not None:
            require(self.cp > self.rows[-1][0], "cp", "must be above the table's last CP")
            require(all(self.cp != row[0] for row in self.rows), "cp", "must not equal a row's CP")

    def pose(self) -> Problem:
        page = Page()
        self._show_table(page)
        if self.task == "minimum":
            self._best_cp(page)
            self._best_leaves(page)
        elif self.task == "one-se":
            self._best_leaves(page)
            self._simple_leaves(page, self._find_limit(page))
        else:
            self._error_rate(page, self._simple_leaves(page, self._limit))
        if self.cp is not None:
            self._prune(page, self.cp)
        if self.task == "advise" and self._simple != self._subtrees[-1]:
            self._advise(page)
        elif self.task == "one-se" and self._simple != self._best:
            self._recommend(page)
        elif self.task == "minimum":
            self._judge_size(page)
        self._review(page)
        return page.problem()

    def _show_table(self, page: Page) -> None:
        s = EVENTS[self.setting]
        # Only a count of errors at the root shows that the table is a classification tree's.
        if self.root:
            page.say(f"""{s.owner} grows a classification tree to find the {s.cases} that
                {s.target.happen}.""")
        else:
            page.say(f"{s.owner} grows a tree.")
        page.add("The tree is `fit` in R, and `printcp(fit)` ends with this table.")
        page.say(rpart.complexity_listing(self._subtrees, self.root))
        if sum(row.xerror == self._best.xerror for row in self._subtrees) > 1:
            page.say("Of trees with equal errors, take the smallest.")
        if self.task != "minimum":
            page.say("""The one-standard-error rule chooses the smallest tree whose cross-validated
                error is at most the minimum plus the standard error of that minimum.""")

    def _best_cp(self, page: Page) -> None:
        part = page.share("cp", self._best.cp)
        part.work(0)
        part.ask("Which CP does the table list for the tree with the least cross-validated error?")
        part.called("CP", "complexity parameter", "best CP")
        part.hint("Which column is measured on data that the tree was not fitted to?")
        part.step(self._best_step(), f"That row's CP is {fmt.num(self._best.cp)}.")
        part.trap(BY_TRAINING_ERROR, self._overgrown.cp, ON_TRAINING_DATA)
        part.trap(XERROR_AS_CP, self._best.xerror, "That is the right row. Read its first column.")

    def _best_leaves(self, page: Page) -> None:
        part = page.count("leaves", self._best.leaves, unit=LEAVES, within=(1, None))
        part.work(0)
        part.ask("How many leaves are in the tree with the least cross-validated error?")
        part.hint("Find the row with the least error on data that the tree was not fitted to.")
        part.step(self._best_step())
        part.trap(BY_TRAINING_ERROR, self._overgrown.leaves, ON_TRAINING_DATA)
        self._count_leaves(part, self._best)

    def _find_limit(self, page: Page) -> Worked:
        best, overgrown = self._best, self._overgrown
        part = page.number("limit", self._limit.value, places=3, cutoff="<=", within=(0, None))
        part.ask("""The one-standard-error rule sets an upper limit on `xerror`, which need not be
            an entry in the table. What is that limit?""")
        part.called("xerror", "limit", "upper limit", "threshold", "highest xerror", "max xerror")
        part.hint("Both numbers come from the row with the least `xerror`.")
        part.step(f"Start from the least `xerror`, in row {self._row(best)}.")
        part.step(f"Add that row's `xstd`: ${self._limit:=}$.")
        part.trap(SUBTRACTED, best.xerror - best.xstd)
        part.why("No tree is below the minimum. The limit lies above it.")
        part.trap(BY_TRAINING_ERROR, overgrown.training_error + overgrown.xstd, ON_TRAINING_DATA)
        return part.answer

    def _simple_leaves(self, page: Page, limit: Worked) -> Worked:
        simple, allowed = self._simple, pruning.within_one_error(self._subtrees)
        key = pruning.leaves_within(self._subtrees, limit) if limit.follows else simple.leaves
        part = page.count("leaves-one-se", key, unit=LEAVES, within=(1, None))
        part.work(int(self.task == "advise"))
        part.ask("How many leaves are in the tree that the one-standard-error rule chooses?")
        part.hint("Go down the table, and stop at the first `xerror` that is within the limit.")
        if self.task == "advise":
            part.step(self._best_step(), f"Add that row's `xstd`: ${self._limit:=}$.")
        rows = fmt.listing(str(self._row(tree)) for tree in allowed)
        part.step(f"The rows with `xerror` within that limit: {rows}.")
        part.add(f"Row {self._row(simple)} has the smallest tree.")
        part.trap(STAYED, self._best.leaves)
        part.why("That tree has the least `xerror`, but a smaller one is close enough.")
        part.trap(BY_TRAINING_ERROR, self._overgrown.leaves, ON_TRAINING_DATA)
        part.trap(LARGEST, allowed[-1].leaves)
        part.why("That tree is within the limit, but the rule seeks the smallest.")
        self._count_leaves(part, simple)
        return part.answer

    def _error_rate(self, page: Page, leaves: Worked) -> None:
        assert self.root
        cases, simple, (wrong, size) = EVENTS[self.setting].cases, self._simple, self.root
        xerror = pruning.xerror_at(self._subtrees, leaves).shown(self._printed(simple))
        share = xerror * (worked(wrong) / size)
        part = page.number("rate", 100 * share, places=1, percent=True, within=(0, 100))
        part.ask(f"What percentage of {cases} does that tree misclassify in cross-validation?")
        part.called("error rate", "CV error rate", "misclassification rate", "misclassified")
        part.called(f"of {cases}")
        part.hint("The table's errors are relative. What does an error of 1 stand for?")
        part.step(f"Multiply `xerror` by the root node's error: ${share:=3}$, or {100 * share:1}%.")
        part.trap(RELATIVE, 100 * simple.xerror)
        part.why(f"The table's errors are multiples of the root node's, {wrong:,}/{size:,}.")
        part.trap(BY_TRAINING_ERROR, 100 * self._as_rate(simple.training_error), ON_TRAINING_DATA)
        part.trap(STAYED, 100 * self._as_rate(self._best.xerror))
        part.why("That is the rate of the tree with the least `xerror`, not of the rule's tree.")

    def _prune(self, page: Page, value: Decimal) -> None:
        tree, cp = pruning.pruned(self._subtrees, value), fmt.num(value)
        part = page.count("leaves-pruned", tree.leaves, unit=LEAVES, within=(1, None))
        part.work(0)
        part.ask(f"A colleague runs `prune(fit, cp = {cp})`.")
        part.add("How many leaves are in the pruned tree?")
        part.hint("A row's tree is the best one from its own CP up to the CP in the row above.")
        part.step(f"""A row's CP is the fall in `rel error`, for each split added, on moving to the
            next row. Pruning keeps those splits while CP is above {cp}.""")
        part.step(f"The first CP below {cp} is {fmt.num(tree.cp)}, in row {self._row(tree)}.")
        if above := [row for row in self._subtrees if row.cp > value]:
            part.trap(ROW_ABOVE, above[-1].leaves)
            part.why(f"""That row's CP is above {cp}, so the splits that lead to the next row gain
                more than they cost, and pruning keeps them.""")
        self._count_leaves(part, tree)

    def _advise(self, page: Page) -> None:
        s, simple, full = EVENTS[self.setting], self._simple, self._subtrees[-1]
        small, large = (fmt.percent(self._as_rate(tree.xerror), 1) for tree in (simple, full))
        few, many = (fmt.counted(tree.leaves, "group") for tree in (simple, full))
        part = page.written("advice")
        part.work(5)
        part.ask(f"""Explain to {s.reader} why you would use the tree from the one-standard-error
            rule, although the largest tree fits the past data best. Compare how often the two are
            wrong, in three or four sentences without technical terms.""")
        part.hint("Contrast the fit to the data used with the errors on data held back.")
        part.model(f"""As a tree grows it fits the {s.cases} that it was built on better, partly by
            learning their chance quirks. On {s.cases} held back as a test, the largest tree, with
            {many}, gets {large} wrong, and the tree with {few} gets {small} wrong.""")
        part.point("Says that a better fit to past data can come from chance patterns.")
        part.point(f"Compares the trees on held-back data: {small} against {large}.")
        if full.xerror - simple.xerror > self._best.xstd:
            part.model("""The largest tree is worse by more than the test's own uncertainty, so its
                extra detail seems to do harm.""")
            part.point("Concludes that the largest tree predicts worse, or at best no better.")
        elif full.xerror < simple.xerror:
            part.model("The largest tree's lead is within the test's own uncertainty.")
            part.point("Says that the largest tree's lead is too small to rely on.")
        else:
            part.model("The test cannot tell them apart, so the extra detail buys us nothing.")
            part.point("Concludes that the largest tree predicts no better.")
        part.model("""Fewer groups are easier to explain and to act on, so I would use the smaller
            tree.""")
        part.point("Gives a practical benefit of the smaller tree.")
        part.weak(f"""The largest tree overfits. The one-standard-error rule gives
            {_leaves(simple)}, with an `xerror` of {self._printed(simple)}, so I would use that.""")
        part.why("""It leans on terms that the reader does not know, and `xerror` is not an error
            rate. It never compares how often the two trees are wrong.""")

    def _judge_size(self, page: Page) -> None:
        s, best, (_, second, *_) = EVENTS[self.setting], self._best, self._subtrees
        trees = {"simple": second} if second.splits < self._simple.splits else {}
        if self._subtrees[-1] != best:
            trees["detailed"] = self._subtrees[-1]
        if not trees:
            return
        fault = self.one_of(trees)
        tree, other = trees[fault], "larger" if fault == "simple" else "smaller"
        errors = f"{self._printed(tree)} against {self._printed(best)}"
        part = page.written("size", marks=1)
        part.work(3)
        part.ask(f"""In two plain sentences, tell {s.reader} whether the tree in row
            {self._row(tree)} is too simple, too detailed or about right, and how you know.""")
        part.hint("Compare it with the other trees on data that they were not fitted to.")
        harm = "misses real patterns" if fault == "simple" else "adds detail that does not help"
        part.model(f"""It is too {fault}: it {harm}. On {s.cases} held back as a test, its error
            score is {errors} for a {other} tree.""")
        part.point(f"Says that it is too {fault}.")
        part.point(f"Says that a {other} tree does at least as well on held-back data: {errors}.")
        part.weak(f"""Its `rel error` is {fmt.num(tree.training_error)}, so it is a good enough
            tree.""")
        part.why("""That column is measured on the data that built the tree, and falls with every
            split. It compares the tree with no other.""")

    def _recommend(self, page: Page) -> None:
        s, simple, best = EVENTS[self.setting], self._simple, self._best
        aims = {
            "smaller": "rules that staff can learn and apply by hand",
            "larger": "the fewest expected errors from a system that nobody needs to read",
        }
        size, aim = self.one_of(aims.items())
        few, many = (fmt.counted(tree.leaves, "group") for tree in (simple, best))
        chosen = few if size == "smaller" else many
        part = page.written("recommend")
        part.ask(f"""Suppose that {s.reader} wants {aim}. In three plain sentences, recommend either
            the tree with the least `xerror` or the rule's tree, and say what is given up.""")
        part.hint("How large is the gap between the two trees, beside the test's own uncertainty?")
        part.model(f"""I would use the {size} tree, with {chosen}. On {s.cases} held back as a test,
            the tree with {many} does slightly better than the one with {few}, by a margin that
            could be chance.""")
        if size == "smaller":
            part.model("So we give up little or no accuracy, and get fewer rules to learn.")
            part.point(f"Recommends the tree with {few}, because it is easier to apply.")
        else:
            part.model("It is still our best guess, and its extra rules cost little in a system.")
            part.point(f"""Recommends the tree with {many} for its lower error, or argues that so
                slight a lead is no reason to prefer it.""")
        part.point("Weighs the extra rules against a gain in accuracy that could be chance.")
        part.weak("Use the one-standard-error rule's tree, because that is the standard practice.")
        part.why("""It names a rule in place of a reason, ignores the aim, and says nothing of the
            price.""")

    def _review(self, page: Page) -> None:
        trees, best, limit = self._subtrees, self._best, self._limit.value
        points, most = {tree: (tree.leaves, tree.xerror) for tree in trees}, trees[-1].leaves
        marks: list[Mark] = [plot.line(points.values())]
        if self.task == "minimum":
            marked, legend = [best], "least xerror"
            page.check(f"""The largest tree fits the training data best, but no tree has an `xerror`
                below {self._printed(best)}. The largest tree's is {self._printed(trees[-1])}.""")
        else:
            # In characters a tree just over the limit shares its row, so the shape has to tell.
            marked, legend = pruning.within_one_error(trees), "within the limit"
            ends = [(trees[0].leaves, limit), (most, limit)]
            marks.append(plot.line(ends, "dashed", "minimum plus one standard error"))
            page.check(f"""The rule never chooses a larger tree than the minimum does: here
                {_leaves(self._simple)} against {best.leaves}.""")
        marks.append(plot.dots([points[tree] for tree in marked], "dot", legend))
        if others := [points[tree] for tree in trees if tree not in marked]:
            marks.append(plot.dots(others, "ring", "other trees"))
        x = plot.axis_over("Leaves", [0, 6, most], 10 if most > 5 else 6)
        y = plot.axis_over("xerror", [limit, *(tree.xerror for tree in trees)])
        page.review(plot.chart("The cross-validated error of each tree, by its size.", x, y, marks))

    def _count_leaves(self, part: NumberDraft, tree: Subtree) -> None:
        """How each part that asks for a tree's leaves ends."""
        part.called("size", "tree size", "tree has")
        part.hint("How many leaves does a tree with one split have? And with two?")
        part.step(f"That tree has {fmt.counted(tree.splits, 'split')}, and so {_leaves(tree)}.")
        part.trap(SPLITS, tree.splits, "A tree starts as one leaf, and each split adds another.")
        part.trap(ROW_NUMBER, self._row(tree))
        part.why("That is the row's number. The tree's size is in `nsplit`.")

    def _best_step(self) -> str:
        return f"""The cross-validated error is `xerror`. It is least, at
            {self._printed(self._best)}, in row {self._row(self._best)}."""

    def _row(self, tree: Subtree) -> int:
        return self._subtrees.index(tree) + 1

    def _printed(self, tree: Subtree) -> str:
        """Its `xerror`, as the table has it."""
        return fmt.num(tree.xerror, self._places)

    def _as_rate(self, relative: Decimal) -> Fraction:
        assert self.root
        return exact.fraction(relative) * Fraction(*self.root)

    @cached_property
    def _subtrees(self) -> list[Subtree]:
        return [Subtree(*row) for row in self.rows]

    @cached_property
    def _places(self) -> int:
        return common_places(tree.xerror for tree in self._subtrees)

    @cached_property
    def _best(self) -> Subtree:
        return pruning.least_xerror(self._subtrees)

    @cached_property
    def _limit(self) -> Worked:
        return worked(self._best.xerror).shown(self._printed(self._best)) + self._best.xstd

    @cached_property
    def _simple(self) -> Subtree:
        return pruning.within_one_error(self._subtrees)[0]

    @property
    def _overgrown(self) -> Subtree:
        return min(self._subtrees, key=lambda tree: tree.training_error)


def _is_typical(event: Event, positives: int, size: int) -> bool:
    low, high = map(Decimal, event.typical)
    return low * size <= positives <= high * size


def _leaves(tree: Subtree) -> str:
    return fmt.counted(tree.leaves, "leaf", "leaves")
