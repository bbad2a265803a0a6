from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Self

from examdrill.author import (
    AnyPart,
    Block,
    Level,
    Misconception,
    Problem,
    Question,
    Worked,
    ask,
    decimals,
    equals,
    frac,
    fraction,
    given,
    listing,
    mean,
    num,
    paren,
    require,
    require_names,
    rounded,
    table,
    total,
    worked,
)
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.scenarios.tree import AMOUNTS, SettingName
from examdrill_bank.common.statistics import boosting
from examdrill_bank.trees._boosting_doubts import Doubt, doubt_part
from examdrill_bank.trees._draws import around

NO_RATE = Misconception("forgot-learning-rate", "Leaving out the learning rate")
REVERSED = Misconception("reversed-boosting-residual", "Reversing the sign of the residual")
FITTED_TARGET = Misconception("tree-fitted-to-target", "Fitting the new tree to the target")
OWN_RESIDUAL = Misconception("own-residual-as-leaf", "Using a case's own residual for its leaf")
SHRUNK_ALL = Misconception("shrunk-whole-prediction", "Shrinking the old prediction too")
STALE = Misconception("stale-residuals", "Not updating the residuals")
RESTARTED = Misconception("dropped-earlier-tree", "Leaving out an earlier tree")


class BoostingStep(Question):
    """Update predictions and residuals with a learning rate."""

    title = "Adding a tree to a boosted model"
    catches = (NO_RATE,)

    actual: dict[str, Decimal] = given('Each case\'s actual value: {"A": 12, "B": 7}.')
    trees: tuple[tuple[str, ...], ...] = given(
        'For each of one or two new trees, the cases in its left leaf: [["A", "B"]].'
    )
    rate: Decimal = given("The learning rate.")
    current: dict[str, Decimal] | None = given(
        "Each case's prediction so far; by default the mean of the actual values.", default=None
    )
    case: str | None = given("The case to ask about; by default the first.", default=None)
    show_leaves: bool = given("State the values of the first tree's leaves.", default=False)
    doubt: Doubt = given("A manager's doubt to answer in writing.", default="none")
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        names = rng.sample("ABCDEF", 6)
        size = 3 if level == "hard" else rng.randint(2, 4)
        low = -rng.randint(2, 7)
        high = -low if level == "hard" else rng.randint(2, 7)
        residuals = around(rng, low, size) + around(rng, high, 6 - size)
        start = [rng.randint(12, 30)] * 6 if level == "hard" else rng.choices(range(12, 31), k=6)
        actual = {
            n: Decimal(s + r) for n, s, r in sorted(zip(names, start, residuals, strict=True))
        }
        current = {name: Decimal(s) for name, s in sorted(zip(names, start, strict=True))}
        rate, trees = rng.choice(decimals("0.1 0.2 0.3 0.4")), [tuple(sorted(names[:size]))]
        if level == "hard":
            left = boosting.boost(actual, _exact(current), trees[0], rate).after
            order = sorted(names, key=lambda name: fraction(actual[name]) - left[name])
            trees.append(tuple(sorted(order[: rng.choice([2, 4])])))
        doubts: list[Doubt] = ["rate", "trees"]
        unlike_leaf = [n for n, r in zip(names, residuals, strict=True) if r not in (low, high, 0)]
        return cls(
            actual=actual,
            trees=tuple(trees),
            rate=rate,
            current=None if level == "hard" else current,
            case=rng.choice(unlike_leaf or names),
            show_leaves=level == "easy",
            doubt=rng.choice(doubts) if level == "hard" else "none",
            setting=draw_setting(rng, AMOUNTS),
        )

    def validate(self) -> None:
        require(2 <= len(self.actual) <= 12, "actual", "needs 2 to 12 cases")
        require_names("actual", self.actual)
        require(1 <= len(self.trees) <= 2, "trees", "needs one or two trees")
        for left in self.trees:
            require(
                left and set(left) < self.actual.keys(),
                "trees",
                "needs some of the cases in 'actual', but not all, in each left leaf",
            )
        require(0 < self.rate <= 1, "rate", "must be above 0 and at most 1")
        if self.current:
            require(
                self.current.keys() == self.actual.keys(),
                "current",
                "must name the cases in 'actual'",
            )
        require(self._name in self.actual, "case", "must be one of the cases in 'actual'")

    def pose(self) -> Problem:
        setting, rounds = AMOUNTS[self.setting], self._rounds
        first, last = rounds[0], rounds[-1]
        columns = {"Actual": [num(value) for value in self.actual.values()]}
        if self.current:
            columns["Prediction"] = [num(self.current[name]) for name in self.actual]
        for number, left in enumerate(self.trees, 1):
            heading = f"Leaf in Tree {number}" if len(rounds) > 1 else "Leaf"
            columns[heading] = ["left" if name in left else "right" for name in self.actual]
        start = (
            "Its predictions so far are in the table."
            if self.current
            else "It starts by predicting the mean of the actual values."
        )
        added = "One more tree is added" if self.current else "One tree is added"
        if len(rounds) > 1:
            added = "Two trees are added in turn"
        rule = (
            f"{'Each' if len(rounds) > 1 else 'The new'} tree has two leaves, and the table shows "
            f"where each {setting.case} falls. A residual is the actual value minus the prediction."
        )
        if self.show_leaves:
            sides = {name in self.trees[0]: num(value) for name, value in first.outputs.items()}
            rule += (
                f" Before the learning rate is applied, {self._tree(0)} gives {sides[True]} in its "
                f"left leaf and {sides[False]} in its right leaf."
            )
        if len(rounds) > 1:
            parts = [self._prediction(0), self._leaf(1), self._prediction(1)]
        else:
            opening = self._old_residual() if self.show_leaves else self._leaf(0)
            parts = [opening, self._prediction(0), self._new_residual()]
        if self.doubt != "none":
            parts.append(doubt_part(self.doubt, setting))
        remaining = {name: fraction(y) - last.after[name] for name, y in self.actual.items()}
        before, after = (
            num(total(r * r for r in rs.values()), 2) for rs in (first.residuals, remaining)
        )
        return Problem(
            stem=[
                f"{setting.owner} fits a boosted model with squared-error loss to "
                f"{len(self.actual)} {setting.cases}, to predict the {setting.target.words}"
                f"{setting.target.in_unit}. {start} {added}, with a learning rate of "
                f"{num(self.rate)}.",
                table(
                    [setting.case.title(), *columns],
                    zip(self.actual, *columns.values(), strict=True),
                ),
                rule,
            ],
            parts=parts,
            review=[
                table(
                    [setting.case.title(), "Before", "Residual", "Leaf value", "After"],
                    [[name, *(num(column[name], 2) for column in step)] for name in self.actual],
                    caption=f"Adding {self._tree(index)}",
                )
                for index, step in enumerate(rounds)
            ],
            check=f"A tree fitted to the residuals never raises the training error: the sum of "
            f"squared residuals goes from {before} to {after}.",
        )

    @property
    def _name(self) -> str:
        return self.case or next(iter(self.actual))

    @property
    def _places(self) -> int | None:
        """None, for exact answers, if every number that they use is printed as a decimal."""
        first, *later = self._rounds
        is_short = all(rounded(value, 2) == value for value in first.outputs.values())
        return None if self.show_leaves and self.current and is_short and not later else 2

    @property
    def _subject(self) -> str:
        return f"{AMOUNTS[self.setting].case} {self._name}"

    @cached_property
    def _rounds(self) -> list[boosting.Round]:
        start = dict.fromkeys(self.actual, mean(self.actual.values()))
        rounds: list[boosting.Round] = []
        for left in self.trees:
            before = rounds[-1].after if rounds else _exact(self.current) if self.current else start
            rounds.append(boosting.boost(self.actual, before, left, self.rate))
        return rounds

    @cached_property
    def _routes(self) -> list[tuple[Worked, Worked]]:
        """By tree, the working of the case's leaf value and prediction, if any of it is rounded."""
        values = (value for step in self._rounds for column in step for value in column.values())
        if all(10_000 % value.denominator == 0 for value in values):
            return []
        after = {name: worked(x) for name, x in (self.current or self._rounds[0].before).items()}
        routes = []
        for left in self.trees:
            outputs, after = boosting.boost_routes(self.actual, after, left, self.rate)
            routes.append((outputs[self._name], after[self._name]))
        return routes

    def _tree(self, index: int) -> str:
        return f"Tree {index + 1}" if len(self.trees) > 1 else "the new tree"

    def _mates(self, index: int) -> list[str]:
        left = self.trees[index]
        return [name for name in self.actual if (name in left) == (self._name in left)]

    def _leaf_steps(self, index: int) -> list[Block]:
        step, mates = self._rounds[index], self._mates(index)
        steps: list[Block] = []
        if index:
            earlier = self._rounds[0]
            moves = {name in self.trees[0]: name for name in mates}
            steps.append(
                "After Tree 1, the prediction is "
                + listing(
                    f"${self._update(earlier, name)} = {num(earlier.after[name])}$ in its "
                    f"{'left' if left else 'right'} leaf"
                    for left, name in moves.items()
                )
                + "."
            )
        elif not self.current:
            start = frac(total(self.actual.values()), len(self.actual))
            steps.append(f"The starting prediction is ${start} = {num(step.before[self._name])}$.")
        residuals = listing(
            f"${num(self.actual[name])} - {paren(step.before[name])} = "
            f"{num(step.residuals[name])}$ for {name}"
            for name in mates
        )
        summed = total(step.residuals[name] for name in mates)
        return [
            *steps,
            f"In {self._tree(index)}, the leaf of {self._subject} holds the residuals {residuals}.",
            f"The leaf's value is their mean: ${frac(summed, len(mates))} = "
            f"{num(step.outputs[self._name])}$.",
        ]

    def _update(self, step: boosting.Round, name: str) -> str:
        return rf"{num(step.before[name])} + {num(self.rate)} \times {paren(step.outputs[name])}"

    def _old_residual(self) -> AnyPart:
        step, name = self._rounds[0], self._name
        residual = step.residuals[name]
        return ask.number(
            "residual",
            f"What is the residual of {self._subject} before the tree is added?",
            answer=residual,
            places=self._places,
            unit=AMOUNTS[self.setting].target.unit,
            called=("residual", "old residual", self._subject),
            routes=[] if self.current else [self.actual[name] - worked(step.before[name])],
            traps=[
                REVERSED.gives(-residual, f"Start from the actual value, {num(self.actual[name])}.")
            ],
            hints=["A residual is positive when the model predicts too little."],
            steps=[
                f"Actual minus predicted is ${num(self.actual[name])} - "
                f"{paren(step.before[name])} = {num(residual)}$."
            ],
        )

    def _leaf(self, index: int) -> AnyPart:
        step, name, mates = self._rounds[index], self._name, self._mates(index)
        value = step.outputs[name]
        return ask.number(
            "leaf",
            f"What value does {self._tree(index)} give {self._subject}, before the learning rate "
            "is applied?",
            answer=value,
            places=self._places,
            unit=AMOUNTS[self.setting].target.unit,
            called=("leaf", "leaf value", "output", "mean residual", self._tree(index)),
            routes=[self._routes[index][0]] if self._routes else [],
            traps=[
                STALE.gives(
                    mean(self._rounds[0].residuals[mate] for mate in mates) if index else None,
                    "Those are the first residuals. Tree 2 is fitted to what Tree 1 leaves.",
                ),
                FITTED_TARGET.gives(
                    mean(self.actual[mate] for mate in mates),
                    "That is the leaf's mean actual value. The tree is fitted to the residuals.",
                ),
                OWN_RESIDUAL.gives(
                    step.residuals[name],
                    f"That is the residual of {name} alone. {listing(mates)} share one value.",
                ),
                REVERSED.gives(-value, "A residual is the actual value minus the prediction."),
            ],
            hints=[
                "Each new tree is fitted to the residuals that the model has at that point.",
                "With squared-error loss, a leaf's value is a mean.",
            ],
            steps=self._leaf_steps(index),
        )

    def _prediction(self, index: int) -> AnyPart:
        step, name, rate = self._rounds[index], self._name, fraction(self.rate)
        before, output, after = step.before[name], step.outputs[name], step.after[name]
        has_leaf = bool(index) or not (self.show_leaves or len(self.trees) > 1)
        old = "[prediction]" if index else f"({before})"
        finding = [] if has_leaf or self.show_leaves else self._leaf_steps(index)
        return ask.number(
            "prediction-2" if index else "prediction",
            f"What does the model predict for {self._subject} after {self._tree(index)} is added"
            f"{AMOUNTS[self.setting].target.in_unit}?",
            answer=after,
            places=self._places,
            unit=AMOUNTS[self.setting].target.unit,
            called=(
                "prediction",
                "predicts",
                "updated prediction",
                AMOUNTS[self.setting].target.words,
                self._subject,
            ),
            routes=[self._routes[index][1]] if self._routes else [],
            traps=[
                NO_RATE.gives(
                    before + output, f"Only {num(self.rate)} times the leaf's value is added."
                ),
                RESTARTED.gives(
                    self._rounds[0].before[name] + rate * output if index else None,
                    "Tree 2 adds to the prediction after Tree 1, not to the starting one.",
                ),
                OWN_RESIDUAL.gives(
                    before + rate * step.residuals[name],
                    f"The step comes from the leaf's value, not from the residual of {name} alone.",
                ),
                REVERSED.gives(
                    before - rate * output,
                    "A positive leaf value raises the prediction, and a negative one lowers it.",
                ),
                SHRUNK_ALL.gives(
                    rate * (before + output), "The learning rate multiplies the new tree alone."
                ),
            ],
            carry=f"{old} + {rate} * [leaf]" if has_leaf else "",
            hints=["Keep the old prediction, and add a share of the leaf's value."],
            steps=[
                *finding,
                "Add the learning rate times the leaf's value to the old prediction: "
                f"${self._update(step, name)} {_result(after)}$.",
            ],
        )

    def _new_residual(self) -> AnyPart:
        step, name = self._rounds[0], self._name
        actual = self.actual[name]
        residual = fraction(actual) - step.after[name]
        return ask.number(
            "new-residual",
            f"If another tree follows, what is its target value for {self._subject}?",
            answer=residual,
            places=self._places,
            unit=AMOUNTS[self.setting].target.unit,
            called=("residual", "updated residual", "target", "next target", self._subject),
            routes=[actual - after for _, after in self._routes],
            traps=[
                STALE.gives(
                    step.residuals[name], "That is the old residual. The prediction has moved."
                ),
                NO_RATE.gives(
                    step.residuals[name] - step.outputs[name],
                    f"The residual moves by only {num(self.rate)} times the leaf's value.",
                ),
                FITTED_TARGET.gives(
                    actual, "Each tree is fitted to what the model still gets wrong."
                ),
                REVERSED.gives(-residual, f"Start from the actual value, {num(actual)}."),
            ],
            carry=f"({fraction(actual)}) - [prediction]",
            hints=["The next tree is fitted to what is still unexplained."],
            steps=[
                f"Its target is the new residual: ${num(actual)} - {paren(step.after[name])} "
                f"{_result(residual)}$."
            ],
        )


def _exact(values: dict[str, Decimal]) -> dict[str, Fraction]:
    return {name: fraction(value) for name, value in values.items()}


def _result(value: Fraction) -> str:
    return f"= {num(value)}" if rounded(value, 2) == value else equals(value, 2)
