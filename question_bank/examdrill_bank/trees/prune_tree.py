from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from random import Random
from typing import Literal, Self

from examdrill.author import (
    AnyPart,
    Level,
    Misconception,
    Plot,
    Problem,
    Question,
    Trap,
    Unit,
    ask,
    axis_over,
    chart,
    counted,
    dots,
    equals,
    frac,
    fraction,
    given,
    line,
    listing,
    num,
    percent,
    require,
    rounded,
    trimmed,
    worked,
)
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.mistakes import BY_TRAINING_ERROR
from examdrill_bank.common.printouts.rpart import complexity_listing
from examdrill_bank.common.printouts.tables import common_places
from examdrill_bank.common.scenarios.tree import EVENTS, SettingName
from examdrill_bank.common.statistics import pruning
from examdrill_bank.common.statistics.pruning import Subtree
from examdrill_bank.trees import _draws as draws
from examdrill_bank.trees._draws import Row

Task = Literal["minimum", "one-se", "advise"]

SPLITS = Misconception("splits-for-leaves", "Counting the splits, not the leaves")
ROW_NUMBER = Misconception("row-for-leaves", "Taking the row's number for its leaves")
XERROR_AS_CP = Misconception("xerror-for-cp", "Giving the error in place of the CP")
SUBTRACTED = Misconception("subtracted-xstd", "Subtracting the standard error")
STAYED = Misconception("kept-least-xerror-tree", "Keeping the tree with the least error")
LARGEST = Misconception("largest-tree-in-band", "Taking the largest tree within the limit")
RELATIVE = Misconception("relative-error-as-rate", "Reading a relative error as an error rate")
ROW_ABOVE = Misconception("cp-row-above", "Reading the row whose CP is above the value")


class PruneTree(Question):
    """Read a complexity table: the minimum, and the one-standard-error rule."""

    title = "Pruning a tree"
    catches = (BY_TRAINING_ERROR,)

    rows: tuple[Row, ...] = given("The table's rows: CP, nsplit, rel error, xerror and xstd.")
    root: tuple[int, int] | None = given(
        "A classification tree's root node error: [60, 200] for 60/200.", default=None
    )
    task: Task = given(
        "`minimum` asks about the least error, `one-se` about the one-standard-error rule, and "
        "`advise` adds an error rate and written advice to that rule.",
        default="one-se",
    )
    cp: Decimal | None = given("A value to prune with, for one more part.", default=None)
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        wrong = rng.choice([250, 400, 500, 1000])
        root = wrong, rng.choice([n for n in (1000, 1250, 2000, 2500, 4000) if n >= 2.5 * wrong])
        rows = draws.complexity_table(rng, *root)
        above, below = rng.choice(list(pairwise(row[0] for row in rows)))
        tasks: dict[Level, Task] = {"easy": "minimum", "medium": "one-se", "hard": "advise"}
        # Nearer the row above, which is the wrong one to read.
        cp = Decimal(trimmed(rounded((2 * Fraction(above) + Fraction(below)) / 3, 4)))
        return cls(
            rows=rows,
            root=root,
            task=tasks[level],
            cp=cp if level == "hard" else None,
            setting=draw_setting(rng, EVENTS),
        )

    def validate(self) -> None:
        require(2 <= len(self.rows) <= 20, "rows", "needs 2 to 20 rows")
        for row in self._subtrees:
            require(0 <= row.splits <= 10_000, "rows", "needs nsplit from 0 to 10,000")
            require(
                all(0 <= x < 100 and rounded(x, 10) == x for x in (row.cp, *row[2:])),
                "rows",
                "needs CP and errors from 0 to below 100, with at most 10 decimal places",
            )
        require(
            all(a.cp > b.cp and a.splits < b.splits for a, b in pairwise(self._subtrees)),
            "rows",
            "must have CP falling and nsplit rising from each row to the next",
        )
        require(self.root or self.task != "advise", "root", "is needed for an error rate")
        if self.root:
            require(
                0 < self.root[0] < self.root[1], "root", "needs fewer errors than cases, and some"
            )
        if self.cp is not None:
            require(self.cp > self.rows[-1][0], "cp", "must be above the table's last CP")
            require(all(self.cp != row[0] for row in self.rows), "cp", "must not equal a row's CP")

    def pose(self) -> Problem:
        setting, best, simple = EVENTS[self.setting], self._best, self._simple
        # Only a count of errors at the root shows that the table is a classification tree's.
        grown = (
            f"a classification tree to find the {setting.cases} that {setting.target.happen}"
            if self.root
            else "a tree"
        )
        stem = [
            f"{setting.owner} grows {grown}. The tree is `fit` in R, and `printcp(fit)` gives this "
            "table."
        ]
        notes = []
        if sum(row.xerror == best.xerror for row in self._subtrees) > 1:
            notes.append("Of trees with equal errors, take the smallest.")
        if self.task == "minimum":
            parts = [self._best_cp(), self._best_leaves()]
        else:
            notes.append(
                "The one-standard-error rule chooses the smallest tree whose cross-validated error "
                "is at most the minimum plus the standard error of that minimum."
            )
            parts = [self._best_leaves(), self._limit()] if self.task == "one-se" else []
            parts.append(self._simple_leaves())
        if self.task == "advise":
            parts.append(self._rate())
        if self.cp is not None:
            parts.append(self._pruned(self.cp))
        if self.task == "advise":
            parts.append(self._advice())
        return Problem(
            stem=[*stem, complexity_listing(self._subtrees, self.root), *notes],
            parts=parts,
            review=[self._plot()],
            check="The largest tree fits the training data best, but does no better on other data: "
            f"its `xerror` is {self._xerror(self._subtrees[-1])}, against {self._xerror(best)}."
            if self.task == "minimum"
            else "The rule never chooses a larger tree than the minimum does: here "
            f"{_leaves(simple)} against {best.leaves}.",
        )

    @cached_property
    def _subtrees(self) -> list[Subtree]:
        return [Subtree(*row) for row in self.rows]

    @property
    def _best(self) -> Subtree:
        return pruning.least_xerror(self._subtrees)

    @property
    def _simple(self) -> Subtree:
        return pruning.within_one_error(self._subtrees)[0]

    @property
    def _overgrown(self) -> Subtree:
        return min(self._subtrees, key=lambda row: row.training_error)

    def _number(self, subtree: Subtree) -> int:
        return self._subtrees.index(subtree) + 1

    def _xerror(self, subtree: Subtree) -> str:
        """As the table prints it."""
        return num(subtree.xerror, common_places(row.xerror for row in self._subtrees))

    def _find_best(self) -> str:
        return (
            "The cross-validated error is `xerror`. It is least, at "
            f"{self._xerror(self._best)}, in row {self._number(self._best)}."
        )

    def _find_limit(self) -> str:
        best = self._best
        limit = best.xerror + best.xstd
        return f"Add that row's `xstd`: ${self._xerror(best)} + {best.xstd:f} = {limit:f}$."

    def _best_cp(self) -> AnyPart:
        return ask.number(
            "cp",
            "Which CP does the table list for the tree with the least cross-validated error?",
            answer=self._best.cp,
            unit="",
            called=("CP", "complexity parameter", "best CP"),
            within=(0, 1),
            traps=[
                BY_TRAINING_ERROR.gives(self._overgrown.cp, _TRAINING_WHY),
                XERROR_AS_CP.gives(
                    self._best.xerror, "That is the right row. Read its first column."
                ),
            ],
            hints=["Which column is measured on data that the tree was not fitted to?"],
            steps=[self._find_best(), f"That row's CP is {num(self._best.cp)}."],
        )

    def _leaves_part(
        self,
        name: str,
        prompt: str,
        tree: Subtree,
        traps: list[Trap[int]],
        hint: str,
        steps: list[str],
    ) -> AnyPart:
        return ask.count(
            name,
            prompt,
            answer=tree.leaves,
            unit=Unit("leaves", also=("leaf", "leaf nodes", "terminal nodes")),
            called=("size", "tree size", "tree has"),
            within=(1, None),
            traps=[
                *traps,
                SPLITS.gives(
                    tree.splits, "A tree starts as one leaf, and each split adds another."
                ),
                ROW_NUMBER.gives(
                    self._number(tree), "That is the row's number. The tree's size is in `nsplit`."
                ),
            ],
            hints=[hint, "How many leaves does a tree with one split have? And with two?"],
            steps=[
                *steps,
                f"That tree has {counted(tree.splits, 'split')}, and so {_leaves(tree)}.",
            ],
        )

    def _best_leaves(self) -> AnyPart:
        return self._leaves_part(
            "leaves",
            "How many leaves are in the tree with the least cross-validated error?",
            self._best,
            [BY_TRAINING_ERROR.gives(self._overgrown.leaves, _TRAINING_WHY)],
            "Find the row with the least error on data that the tree was not fitted to.",
            [self._find_best()],
        )

    def _limit(self) -> AnyPart:
        best, overgrown = self._best, self._overgrown
        return ask.number(
            "limit",
            "What is the highest `xerror` that the one-standard-error rule allows?",
            answer=best.xerror + best.xstd,
            places=3,
            unit="",
            called=("xerror", "limit", "upper limit", "threshold", "highest xerror", "max xerror"),
            cutoff="<=",
            within=(0, None),
            traps=[
                SUBTRACTED.gives(
                    best.xerror - best.xstd,
                    "No tree is below the minimum. The limit lies above it.",
                ),
                BY_TRAINING_ERROR.gives(overgrown.training_error + overgrown.xstd, _TRAINING_WHY),
            ],
            hints=["Both numbers come from the row with the least `xerror`."],
            steps=[
                f"Start from the least `xerror`, in row {self._number(best)}.",
                self._find_limit(),
            ],
        )

    def _simple_leaves(self) -> AnyPart:
        allowed = pruning.within_one_error(self._subtrees)
        rows = listing(str(self._number(row)) for row in allowed)
        return self._leaves_part(
            "leaves-one-se",
            "How many leaves are in the tree that the one-standard-error rule chooses?",
            allowed[0],
            [
                STAYED.gives(
                    self._best.leaves,
                    "That tree has the least `xerror`, but a smaller one is close enough.",
                ),
                BY_TRAINING_ERROR.gives(self._overgrown.leaves, _TRAINING_WHY),
                LARGEST.gives(
                    allowed[-1].leaves,
                    "That tree is within the limit, but the rule seeks the smallest.",
                ),
            ],
            "Go down the table, and stop at the first `xerror` that is within the limit.",
            [
                *([self._find_best(), self._find_limit()] if self.task == "advise" else []),
                f"The rows with `xerror` within that limit: {rows}. Row "
                f"{self._number(allowed[0])} has the smallest tree.",
            ],
        )

    def _as_rate(self, relative: Decimal) -> Fraction:
        assert self.root
        return fraction(relative) * Fraction(*self.root)

    def _rate(self) -> AnyPart:
        assert self.root
        simple = self._simple
        rate = 100 * self._as_rate(simple.xerror)
        return ask.number(
            "rate",
            f"What percentage of {EVENTS[self.setting].cases} does that tree misclassify in "
            "cross-validation?",
            answer=rate,
            places=1,
            percent=True,
            unit="",
            called=(
                "error rate",
                "CV error rate",
                "misclassification rate",
                "misclassified",
                f"of {EVENTS[self.setting].cases}",
            ),
            routes=[100 * (simple.xerror * worked(Fraction(*self.root)))],
            within=(0, 100),
            traps=[
                RELATIVE.gives(
                    100 * simple.xerror,
                    "The table's errors are multiples of the root node's, "
                    f"{self.root[0]}/{self.root[1]}.",
                ),
                BY_TRAINING_ERROR.gives(100 * self._as_rate(simple.training_error), _TRAINING_WHY),
                STAYED.gives(
                    100 * self._as_rate(self._best.xerror),
                    "That is the rate of the tree with the least `xerror`, not of the rule's tree.",
                ),
            ],
            hints=["The table's errors are relative. What does an error of 1 stand for?"],
            steps=[
                rf"Multiply `xerror` by the root node's error: ${self._xerror(simple)} \times "
                f"{frac(*self.root)} {equals(rate / 100, 3)}$, or {num(rate, 1)}%."
            ],
        )

    def _pruned(self, cp: Decimal) -> AnyPart:
        tree = pruning.pruned(self._subtrees, cp)
        above = [row for row in self._subtrees if row.cp > cp]
        return self._leaves_part(
            "leaves-pruned",
            f"A colleague runs `prune(fit, cp = {num(cp)})`. How many leaves are in the pruned "
            "tree?",
            tree,
            [
                ROW_ABOVE.gives(
                    above[-1].leaves if above else None,
                    f"That row's CP is above {num(cp)}, so the splits that lead to the next row "
                    "gain more than they cost, and pruning keeps them.",
                )
            ],
            "A row's tree is the best one from its own CP up to the CP in the row above.",
            [
                "A row's CP is the fall in `rel error`, for each split added, on moving to the "
                f"next row. Pruning keeps those splits while CP is above {num(cp)}.",
                f"The first CP below {num(cp)} is {num(tree.cp)}, in row {self._number(tree)}.",
            ],
        )

    def _advice(self) -> AnyPart:
        setting, simple, full = EVENTS[self.setting], self._simple, self._subtrees[-1]
        small, large = (percent(self._as_rate(row.xerror), 1) for row in (simple, full))
        return ask.written(
            "advice",
            f"Explain to {setting.reader} why you would use the tree from the one-standard-error "
            "rule, although the largest tree fits the past data best. Use three or four sentences "
            "without technical terms.",
            answer=f"A tree always fits the {setting.cases} that it was built on better as it "
            f"grows, partly by learning their chance quirks. On {setting.cases} held back as a "
            f"test, the largest tree, with {counted(full.leaves, 'group')}, gets {large} wrong, "
            f"and the tree with {counted(simple.leaves, 'group')} gets {small} wrong. No tree "
            "beats that one by more than the test's own uncertainty. Fewer groups are also easier "
            "to explain and to act on.",
            checklist=[
                "Says that a better fit to past data can come from chance patterns.",
                f"Compares the trees on held-back data: {small} against {large}.",
                "Gives a practical benefit of the smaller tree.",
            ],
            hints=["Contrast the fit to the data used with the errors on data held back."],
        )

    def _plot(self) -> Plot:
        # The root's error is far above the rest, and would flatten the part that matters.
        shown = self._subtrees[1:] if len(self.rows) > 4 else self._subtrees
        if self._simple not in shown:
            shown = self._subtrees
        points = [(row.leaves, row.xerror) for row in shown]
        limit = self._best.xerror + self._best.xstd
        lines = [line(points)]
        if self.task != "minimum":
            ends = [(row.leaves, limit) for row in (shown[0], shown[-1])]
            lines.append(line(ends, "dashed", "minimum plus one standard error"))
        return chart(
            "The cross-validated error of the table's trees, by their size.",
            axis_over("Leaves", [0, 6, shown[-1].leaves], 10 if shown[-1].leaves > 5 else 6),
            axis_over("xerror", [limit, *(row.xerror for row in shown)]),
            [*lines, dots(points)],
        )


_TRAINING_WHY = "That uses `rel error`, the training error, which favours the largest tree."


def _leaves(tree: Subtree) -> str:
    return counted(tree.leaves, "leaf", "leaves")
