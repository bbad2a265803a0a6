from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import product
from random import Random

from examdrill.author import (
    AnyPart,
    Block,
    Level,
    Misconception,
    Problem,
    Question,
    Split,
    ask,
    counted,
    draw_until,
    equals,
    exactly,
    frac,
    given,
    listing,
    mean,
    num,
    paren,
    require,
    rounded,
    table,
    total,
    tree_diagram,
    trimmed,
)
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.businesses.variables import Variable
from examdrill_bank.common.mistakes import NOT_SQUARED
from examdrill_bank.common.scenarios.tree import AMOUNTS, SettingName, condition
from examdrill_bank.common.statistics import splitting
from examdrill_bank.common.statistics.squared_error import squares_routes, total_squares
from examdrill_bank.trees._draws import around

Rule = tuple[str, Decimal]
Sides = tuple[list[Decimal], list[Decimal]]

OVERALL_MEAN = Misconception("kept-overall-mean", "Using the overall mean in both leaves")
OTHER_LEAF = Misconception("wrong-leaf", "Using the other leaf")
MEAN_ERRORS = Misconception("added-leaf-variances", "Adding the leaves' mean squared errors")
ONE_LEAF = Misconception("one-leaf-error", "Counting only one leaf's error")
WIDEST_GAP = Misconception("widest-gap-in-means", "Choosing the means that are furthest apart")
EVEN_SPLIT = Misconception("most-even-split", "Choosing the most even split")
REMAINING = Misconception("error-for-reduction", "Giving the error that remains as the fall")

SSE = ("SSE", "RSS", "sum of squared errors", "residual sum of squares", "sum of squares")


class RegressionSplit(Question):
    """Find the split with the least squared error."""

    title = "Splitting a regression tree"
    catches = (MEAN_ERRORS,)

    predictors: dict[str, tuple[Decimal, ...]] = given(
        'One or two predictors\' values, by name: {"age": [30, 40, 50]}.'
    )
    target: tuple[Decimal, ...] = given("The target's values, in the same order.")
    split: Rule | None = given(
        'A split to use, such as ["age", 45]. Without it the best one is asked for.', default=None
    )
    explain: bool = given("Ask for the fall in error, and for an explanation.", default=False)
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> "RegressionSplit":
        setting = draw_setting(rng, AMOUNTS)
        variables = rng.sample(AMOUNTS[setting].variables, 2 if level == "hard" else 1)
        if level == "easy":
            return cls._draw_stated(rng, variables[0], setting)

        def make() -> "RegressionSplit":
            # Each of two predictors takes three values, so that there are four splits to try.
            ranks = [[0, 1, 2, 3, 4]]
            if level == "hard":
                ranks = [rng.sample([0, 1, 2, *rng.choices(range(3), k=3)], 6) for _ in variables]
            step = rng.randint(1, max(ranks[0]))
            base, rise = rng.randint(1, 8), rng.randint(3, 8)
            target = [base + rise * (rank >= step) + rng.randint(0, 6) for rank in ranks[0]]
            columns = [(v.name, _values(rng, v, r)) for v, r in zip(variables, ranks, strict=True)]
            rows = sorted(range(len(target)), key=columns[-1][1].__getitem__)
            return cls(
                predictors={name: tuple(xs[i] for i in rows) for name, xs in sorted(columns)},
                target=tuple(Decimal(target[i]) for i in rows),
                explain=level == "hard",
                setting=setting,
            )

        def has_clear_winner(question: "RegressionSplit") -> bool:
            first, second, *_ = sorted(map(_error, question._candidates.values()))
            return first > 0 and second - first >= 2

        return draw_until(make, has_clear_winner)

    @classmethod
    def _draw_stated(
        cls, rng: Random, variable: Variable, setting: SettingName
    ) -> "RegressionSplit":
        """Six cases in any order, whose leaves have whole means."""
        size, low = rng.randint(2, 4), rng.randint(4, 9)
        target = around(rng, low, size) + around(rng, low + rng.randint(4, 10), 6 - size)
        values, rows = _values(rng, variable, range(6)), rng.sample(range(6), 6)
        return cls(
            predictors={variable.name: tuple(values[i] for i in rows)},
            target=tuple(Decimal(target[i]) for i in rows),
            split=(variable.name, (values[size - 1] + values[size]) / 2),
            setting=setting,
        )

    def validate(self) -> None:
        require(2 <= len(self.target) <= 10, "target", "needs 2 to 10 values")
        require(len(self.predictors) <= 2, "predictors", "may have at most 2 predictors")
        for name, values in self.predictors.items():
            require(len(name) <= 20, "predictors", "may have names of at most 20 characters")
            require(len(values) == len(self.target), "predictors", "needs a value for each target")
        if self.split:
            require(self.split[0] in self.predictors, "split", "must name one of the predictors")
            require(all(self._sides(self.split)), "split", "must leave cases on both sides")
        else:
            require(len(self._candidates) > 1, "predictors", "must allow at least two splits")
            require(self._lowest(_error), "split", "is needed, as several splits tie for the best")

    def pose(self) -> Problem:
        setting = AMOUNTS[self.setting]
        rule = self.split or self._lowest(_error)
        assert rule
        sides = self._sides(rule)
        inputs = listing(
            f"`{name}`" + (f" ({v.meaning})" if (v := setting.variable(name)).needs_gloss else "")
            for name in self.predictors
        )
        parts = [self._prediction(rule) if self.split else self._choice(rule), self._error(sides)]
        if self.explain:
            parts += [self._fall(sides), self._explain(rule)]
        elif not self.split:
            parts.append(self._prediction(rule))
        leaves = [f"{num(mean(side), 2)}\nn = {len(side)}" for side in sides]
        return Problem(
            stem=[
                f"{setting.owner} fits a regression tree with one split to {len(self.target)} "
                f"{setting.cases}. It uses {inputs} to predict the "
                f"{setting.target.words}{setting.target.in_unit}.",
                table(
                    [setting.case.title(), *range(1, len(self.target) + 1)],
                    [
                        *(
                            [f"`{name}`", *map(num, values)]
                            for name, values in self.predictors.items()
                        ),
                        [setting.target.words.capitalize(), *self.target],
                    ],
                ),
                f"The split is `{_written(rule)}`."
                if self.split
                else "The tree tries each threshold midway between neighbouring values of a "
                "predictor, and keeps the one with the least sum of squared errors (SSE).",
            ],
            parts=parts,
            review=[tree_diagram("Each leaf predicts its mean.", Split(_written(rule), *leaves))],
            check=f"A split never raises the SSE: it is {num(total_squares(self.target), 2)} "
            f"with no split, and {num(_error(sides), 2)} with this one.",
        )

    def _sides(self, rule: Rule) -> Sides:
        pairs = list(zip(self.predictors[rule[0]], self.target, strict=True))
        return [y for x, y in pairs if x < rule[1]], [y for x, y in pairs if x >= rule[1]]

    @cached_property
    def _candidates(self) -> dict[Rule, Sides]:
        rules = [
            (name, at) for name, xs in self.predictors.items() for at in splitting.midpoints(xs)
        ]
        return {rule: self._sides(rule) for rule in rules}

    def _lowest(self, cost: Callable[[Sides], Fraction | int]) -> Rule | None:
        return splitting.lowest({rule: cost(sides) for rule, sides in self._candidates.items()})

    def _choice(self, best: Rule) -> AnyPart:
        def chosen_by(cost: Callable[[Sides], Fraction | int]) -> str | None:
            return _written(rule) if (rule := self._lowest(cost)) else None

        rows = [
            [f"`{_written(rule)}`", *(", ".join(map(num, s)) for s in sides), num(_error(sides), 2)]
            for rule, sides in self._candidates.items()
        ]
        return ask.choice(
            "best",
            "Which split does the tree make?",
            options={_written(rule): f"`{_written(rule)}`" for rule in self._candidates},
            answer=_written(best),
            wordings={_written(rule): _wordings(rule) for rule in self._candidates},
            traps=[
                WIDEST_GAP.gives(
                    chosen_by(lambda sides: -abs(mean(sides[0]) - mean(sides[1]))),
                    "Those leaves' means are furthest apart, but the SSE also depends on how many "
                    "cases each leaf holds.",
                ),
                MEAN_ERRORS.gives(
                    chosen_by(_variances),
                    "That split wins if each leaf's SSE is divided by its size. Add the SSEs as "
                    "they are.",
                ),
                EVEN_SPLIT.gives(
                    chosen_by(lambda sides: abs(len(sides[0]) - len(sides[1]))),
                    "A tree does not seek leaves of equal size. Compare the SSEs.",
                ),
            ],
            marks=2,
            hints=[
                "For each split, list the targets on each side and find each side's mean.",
                r"A leaf's SSE is quickest as $\sum y^2 - (\sum y)^2 / n$.",
            ],
            steps=[
                "For each split, add the squared distances of the targets from their leaf's mean.",
                table(["Split", "Targets if yes", "Targets if no", "SSE"], rows, align="lllr"),
                f"The SSE is least for `{_written(best)}`.",
            ],
        )

    def _prediction(self, rule: Rule) -> AnyPart:
        setting, (name, threshold) = AMOUNTS[self.setting], rule
        # An end of the range lies on the same side of every split, so it gives none away.
        value = (max if self.target[0] % 2 else min)(self.predictors[name])
        own, other = self._sides(rule)[:: 1 if value < threshold else -1]
        return ask.number(
            "prediction",
            f"A new {setting.case} has "
            + listing(
                f"`{other_name}` equal to {num((min if value < threshold else max)(values))}"
                for other_name, values in self.predictors.items()
            )
            + f". What {setting.target.words} does the tree predict{setting.target.in_unit}?",
            answer=mean(own),
            places=2,
            unit=setting.target.unit,
            called=("prediction", "predicts", "mean", "leaf mean", setting.target.words),
            within=(0 if min(self.target) >= 0 else None, None),
            traps=[
                OVERALL_MEAN.gives(
                    mean(self.target), f"That is the mean of all {len(self.target)} targets."
                ),
                OTHER_LEAF.gives(
                    mean(other), f"Check on which side of the split {num(value)} lies."
                ),
            ],
            hints=["A leaf predicts the mean target of the cases that reach it."],
            steps=[
                f"As {num(value)} is {'' if value < threshold else 'not '}below "
                f"{trimmed(threshold)}, the {setting.case} reaches the leaf that holds "
                f"{listing(map(num, own))}.",
                f"The leaf's mean is ${frac(total(own), len(own))} {equals(mean(own), 2)}$.",
            ],
        )

    def _error(self, sides: Sides) -> AnyPart:
        errors = [total_squares(side) for side in sides]
        steps: list[Block] = [
            f'The "{branch}" leaf holds {listing(map(num, side))}. {_worked(side)}'
            for branch, side in zip(("yes", "no"), sides, strict=True)
        ]
        return ask.number(
            "error",
            "What is the tree's sum of squared errors (SSE) on these data?",
            answer=_error(sides),
            places=2,
            unit="",
            called=SSE,
            routes=squares_routes(sides),
            within=(0, None),
            traps=[
                MEAN_ERRORS.gives(
                    _variances(sides), "The SSE is a plain sum: do not divide by a leaf's size."
                ),
                OVERALL_MEAN.gives(
                    total_squares(self.target),
                    "That is the SSE with no split. Measure each target from its own leaf's mean.",
                ),
                NOT_SQUARED.gives(
                    total(abs(Fraction(y) - mean(side)) for side in sides for y in side),
                    "Square each distance from the leaf's mean before adding.",
                ),
                ONE_LEAF.gives(max(errors), "That is one leaf's SSE. Add the other's."),
            ],
            hints=["Square each target's distance from its own leaf's mean, and add them all."],
            steps=[
                *steps,
                f"Add them: ${' + '.join(map(exactly, errors))} {equals(total(errors), 2)}$.",
            ],
        )

    def _fall(self, sides: Sides) -> AnyPart:
        before, after = total_squares(self.target), _error(sides)
        return ask.number(
            "fall",
            "By how much does the split lower the sum of squared errors?",
            answer=before - after,
            places=2,
            unit="",
            called=("gain", "improvement", "fall in SSE", "reduction in SSE", "decrease in SSE"),
            change="fall",
            routes=[
                whole - left
                for whole, left in product(squares_routes([self.target]), squares_routes(sides))
            ],
            within=(0, None),
            traps=[
                REMAINING.gives(after, "That is what remains. Take it from the SSE with no split."),
                OVERALL_MEAN.gives(before, "That is the SSE with no split. Take off what remains."),
            ],
            carry=f"{before} - [error]",
            hints=["With no split, every case is predicted by the overall mean."],
            steps=[
                f"With no split, one leaf holds every target. {_worked(self.target)}",
                f"The fall is ${exactly(before)} - {exactly(after)} {equals(before - after, 2)}$.",
            ],
        )

    def _explain(self, rule: Rule) -> AnyPart:
        setting, sides = AMOUNTS[self.setting], self._sides(rule)
        below, above = (setting.target.spoken(mean(side)) for side in sides)
        words, size = (
            setting.variable(rule[0]).words,
            counted(len(self.target), setting.case, setting.cases),
        )
        return ask.written(
            "explain",
            f"Tell {setting.reader} what the tree has found and how far to trust it, in two or "
            "three sentences without technical terms.",
            answer=f"Where {condition(setting, rule[0], '<', rule[1])}, the {setting.target.words} "
            f"averages {below}; otherwise it averages {above}. This rests on only {size}, so one "
            f"unusual {setting.case} could move both the dividing line and the averages. We should "
            "test it on more data before acting on it.",
            checklist=[
                f"Says in plain words that the groups are divided by the {words}, and where.",
                f"Gives both groups' averages: {below} and {above}.",
                f"Warns that {size} are too few to rely on.",
            ],
            hints=["Say who is in each group, what each group averages, and on how much data."],
        )


def _written(rule: Rule) -> str:
    return f"{rule[0]} < {trimmed(rule[1])}"


def _wordings(rule: Rule) -> list[str]:
    """No case lies on a threshold, so either side of it, with or without it, is the same split."""
    name, at = f"`{rule[0]}`", trimmed(rule[1])
    links = ("<=", ">", ">=", "at", "below", "under", "less than")
    return [*(f"{name} {link} {at}" for link in links), f"split on {name} at {at}"]


def _error(sides: Sides) -> Fraction:
    return total(map(total_squares, sides))


def _variances(sides: Sides) -> Fraction:
    return total(total_squares(side) / len(side) for side in sides)


def _worked(values: Sequence[Decimal]) -> str:
    """A leaf's SSE: from its mean if that is a short decimal, else from its sums."""
    if len(values) == 1:
        return "A single value is its own mean, so the SSE is 0."
    centre, error = mean(values), exactly(total_squares(values))
    if rounded(centre, 1) == centre:
        terms = " + ".join(f"{paren(Fraction(value) - centre)}^2" for value in values)
        return f"Its mean is {num(centre)}, so its SSE is ${terms} = {error}$."
    squares, correction = (
        total(y * y for y in values),
        frac(f"{paren(total(values))}^2", len(values)),
    )
    return rf"Its SSE is $\sum y^2 - (\sum y)^2 / n = {num(squares)} - {correction} = {error}$."


def _values(rng: Random, variable: Variable, ranks: Sequence[int]) -> list[Decimal]:
    """A value of the variable for each rank of risk."""
    values = sorted(rng.sample(variable.values, max(ranks) + 1), reverse=not variable.rising)
    return [Decimal(values[rank]) for rank in ranks]
