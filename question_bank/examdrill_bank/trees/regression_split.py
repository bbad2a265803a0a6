from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import product
from random import Random
from typing import Self

from examdrill.author import Level, Misconception, Page, Problem, Question, Split
from examdrill.author import Worked, added, exact, fmt, given, pick, plot, require, table, worked
from examdrill.author import mock_step
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.businesses.variables import Variable
from examdrill_bank.common.mistakes import NOT_SQUARED
from examdrill_bank.common.scenarios import tree as scenario
from examdrill_bank.common.scenarios.tree import AMOUNTS, SettingName
from examdrill_bank.common.statistics import splitting
from examdrill_bank.common.statistics.squared_error import squares_routes, total_squares

OVERALL_MEAN = Misconception("kept-overall-mean", "Using the overall mean in both leaves")
OTHER_LEAF = Misconception("wrong-leaf", "Using the other leaf")
MEAN_ERRORS = Misconception("added-leaf-variances", "Adding the leaves' mean squared errors")
ONE_LEAF = Misconception("one-leaf-error", "Counting only one leaf's error")
WIDEST_GAP = Misconception("widest-gap-in-means", "Choosing the means that are furthest apart")
EVEN_SPLIT = Misconception("most-even-split", "Choosing the most even split")
REMAINING = Misconception("error-for-reduction", "Giving the error that remains as the fall")

SSE = ("SSE", "RSS", "sum of squared errors", "residual sum of squares", "sum of squares")

# A predictor and a threshold; and the targets of the cases below it and of the rest.
Rule = tuple[str, Decimal]
Sides = tuple[list[Decimal], list[Decimal]]


class RegressionSplit(Question):
    """Find the split with the least squared error."""

    title = "Splitting a regression tree"
    catches = (MEAN_ERRORS,)
    serves = ("pa.5.1", "srm.4.1")
    mock_steps = (
        mock_step("error", after="best"),
        mock_step("prediction", "medium", after="best"),
        mock_step("fall", "hard", after=("best", "error")),
    )

    predictors: dict[str, tuple[Decimal, ...]] = given(
        'Up to 4 numeric predictors, by names of up to 20 characters: {"age": [30, 40, 50]}.'
    )
    target: tuple[Decimal, ...] = given("The target's 2 to 30 values, in the same order.")
    split: Rule | None = given(
        'A split to use, such as ["age", 45]. Without it the best one is asked for, which needs 2 '
        "to 26 thresholds to try, and no tie.",
        default=None,
    )
    explain: bool = given("Ask for the fall in error, and for an explanation.", default=False)
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        setting = draw_setting(rng, AMOUNTS)
        variables = rng.sample(AMOUNTS[setting].variables, 2 if level == "hard" else 1)
        if level == "easy":
            return cls._draw_stated(rng, variables[0], setting)
        return pick.draw_until(lambda: cls._draw_open(rng, variables, setting), cls._has_winner)

    @classmethod
    def _draw_stated(cls, rng: Random, variable: Variable, setting: SettingName) -> Self:
        """Six cases in any order, whose leaves have whole means."""
        size, low = rng.randint(2, 4), rng.randint(4, 9)
        target = scenario.draw_around(rng, low, size)
        target += scenario.draw_around(rng, low + rng.randint(4, 10), 6 - size)
        values, rows = _draw_values(rng, variable, range(6)), rng.sample(range(6), 6)
        return cls(
            predictors={variable.name: tuple(values[i] for i in rows)},
            target=tuple(Decimal(target[i]) for i in rows),
            split=(variable.name, (values[size - 1] + values[size]) / 2),
            setting=setting,
        )

    @classmethod
    def _draw_open(cls, rng: Random, variables: list[Variable], setting: SettingName) -> Self:
        """Four splits to try: one predictor takes five values, or each of two takes three."""
        ranks = [[0, 1, 2, 3, 4]]
        if len(variables) == 2:
            ranks = [rng.sample([0, 1, 2, *rng.choices(range(3), k=3)], 6) for _ in variables]
        step, base, rise = rng.randint(1, max(ranks[0])), rng.randint(1, 8), rng.randint(3, 8)
        target = [base + rise * (rank >= step) + rng.randint(0, 6) for rank in ranks[0]]
        columns = {v.name: _draw_values(rng, v, r) for v, r in zip(variables, ranks, strict=True)}
        rows = sorted(range(len(target)), key=columns[variables[-1].name].__getitem__)
        return cls(
            predictors={name: tuple(columns[name][i] for i in rows) for name in sorted(columns)},
            target=tuple(Decimal(target[i]) for i in rows),
            explain=len(variables) == 2,
            setting=setting,
        )

    def validate(self) -> None:
        require(2 <= len(self.target) <= 30, "target", "needs 2 to 30 values")
        require(len(self.predictors) <= 4, "predictors", "may have at most 4 predictors")
        for name, values in self.predictors.items():
            require(len(name) <= 20, "predictors", "may have names of at most 20 characters")
            require(len(values) == len(self.target), "predictors", "needs a value for each target")
        if self.split:
            require(self.split[0] in self.predictors, "split", "must name one of the predictors")
            require(all(self._sides(self.split)), "split", "must leave cases on both sides")
        else:
            require(len(self._candidates) > 1, "predictors", "must allow at least two splits")
            require(len(self._candidates) <= 26, "split", "is needed with over 26 splits to try")
            best = splitting.lowest(self._errors)
            require(best, "split", "is needed, as several splits tie for the best")

    def pose(self) -> Problem:
        page = Page()
        self._show_data(page)
        if self.split:
            page.say(f"The split is `{_written(self.split)}`.")
            error = self._find_error(page, self._error_about(self._predict(page)))
        else:
            which = "each predictor" if len(self.predictors) > 1 else "the predictor"
            page.say(f"""The tree tries every threshold midway between neighbouring values of
                {which}, and keeps the one with the least sum of squared errors (SSE).""")
            chosen = self._choose(page)
            error = self._find_error(page, added(chosen[r] * e for r, e in self._errors.items()))
            if not self.explain:
                self._predict(page, chosen)
        if self.explain:
            self._find_fall(page, error)
            self._explain(page)
        leaves = [f"{fmt.num(exact.mean(ys), 2)}\nn = {len(ys)}" for ys in self._sides(self._rule)]
        tree = Split(_written(self._rule), *leaves)
        page.review(plot.tree_diagram("Each leaf predicts its mean.", tree))
        page.check(f"""A split never raises the SSE: it is {fmt.num(total_squares(self.target), 2)}
            with no split, and {error:2} with this one.""")
        return page.problem()

    def _show_data(self, page: Page) -> None:
        s, size = AMOUNTS[self.setting], len(self.target)
        inputs = [
            f"`{v.name}` ({v.meaning})" if v.needs_gloss else f"`{v.name}`"
            for v in map(s.variable, self.predictors)
        ]
        page.say(f"""{s.owner} fits a regression tree with one split to
            {scenario.sample(s, self.target)}. It uses {fmt.listing(inputs)} to predict the
            {s.target.words}{s.target.in_unit}.""")
        rows = [[s.case.title(), *map(str, range(1, size + 1))]]
        rows += [[f"`{name}`", *map(fmt.num, xs)] for name, xs in self.predictors.items()]
        rows.append([s.target.words.capitalize(), *map(fmt.num, self.target)])
        if size > 10:
            rows = [list(column) for column in zip(*rows, strict=True)]
        page.say(table(rows[0], rows[1:]))

    def _choose(self, page: Page) -> dict[Rule, Worked]:
        """The result has 1 for the split that is chosen, and 0 for the rest."""
        names, best = {rule: _written(rule) for rule in self._candidates}, _written(self._rule)

        def chosen_by(cost: Callable[[Sides], Fraction | int]) -> str | None:
            return splitting.lowest({names[r]: cost(s) for r, s in self._candidates.items()})

        part = page.choice("best", best, {name: f"`{name}`" for name in names.values()}, marks=2)
        part.work(min(8, len(self._candidates) + 2))
        part.ask("Which split does the tree make?")
        rows = []
        for rule, sides in self._candidates.items():
            part.wording(names[rule], *_wordings(rule))
            targets = [", ".join(map(fmt.num, ys)) for ys in sides]
            rows.append([f"`{names[rule]}`", *targets, fmt.num(self._errors[rule], 2)])
        part.hint("For each split, list the targets on each side and find each side's mean.")
        part.hint(r"A leaf's SSE is quickest as $\sum y^2 - (\sum y)^2 / n$.")
        part.step("""For each split, add the squared distances of the targets from their leaf's
            mean.""")
        part.step(table(["Split", "Targets if yes", "Targets if no", "SSE"], rows, align="lllr"))
        part.step(f"The SSE is least for `{best}`.")
        part.trap(WIDEST_GAP, chosen_by(lambda s: -abs(exact.mean(s[0]) - exact.mean(s[1]))))
        part.why("""Those leaves' means are furthest apart, but the SSE also depends on how many
            cases each leaf holds.""")
        part.trap(MEAN_ERRORS, chosen_by(_added_variances))
        part.why("""That split wins if each leaf's SSE is divided by its size. Add the SSEs as they
            are.""")
        part.trap(EVEN_SPLIT, chosen_by(lambda s: abs(len(s[0]) - len(s[1]))))
        part.why("A tree does not seek leaves of equal size. Compare the SSEs.")
        return {rule: part.chose(name) for rule, name in names.items()}

    def _predict(self, page: Page, chosen: dict[Rule, Worked] | None = None) -> Worked:
        s, (name, threshold), side = AMOUNTS[self.setting], self._rule, self._new_side
        case = {name: (min, max)[side](xs) for name, xs in self.predictors.items()}
        own, other = self._sides(self._rule)[side], self._sides(self._rule)[1 - side]
        mean, value = worked(exact.total(own)) / len(own), fmt.num(case[name])
        key = mean
        if chosen:
            key = added(chosen[r] * exact.mean(ys[side]) for r, ys in self._candidates.items())
        within = 0 if min(self.target) >= 0 else None, None
        part = page.number("prediction", key, places=2, unit=s.target.unit, within=within)
        values = fmt.listing(f"`{name}` equal to {fmt.num(x)}" for name, x in case.items())
        part.ask(f"A new {s.case} has {values}.")
        part.add(f"What {s.target.words} does the tree predict{s.target.in_unit}?")
        part.called("prediction", "predicts", "mean", "leaf mean", s.target.words)
        part.hint("A leaf predicts the mean target of the cases that reach it.")
        part.step(f"""As {value} is {("below", "not below")[side]} {fmt.trimmed(threshold)}, the
            {s.case} reaches the leaf that holds {fmt.listing(map(fmt.num, own))}.""")
        part.step(f"The leaf's mean is ${mean:=2}$.")
        part.trap(OVERALL_MEAN, exact.mean(self.target))
        part.why(f"That is the mean of all {len(self.target)} targets.")
        part.trap(OTHER_LEAF, exact.mean(other), f"Check on which side of the split {value} lies.")
        return part.answer

    def _find_error(self, page: Page, key: Worked) -> Worked:
        sides = self._sides(self._rule)
        errors = list(map(total_squares, sides))
        part = page.number("error", key, places=2, unit="", within=(0, None))
        part.work(3 if self.split else 1)
        part.ask("What is the tree's sum of squared errors (SSE) on these data?")
        part.called(*SSE)
        part.route(*squares_routes(sides))
        part.hint("Square each target's distance from its own leaf's mean, and add them all.")
        for branch, ys in zip(("yes", "no"), sides, strict=True):
            part.step(f'The "{branch}" leaf holds {fmt.listing(map(fmt.num, ys))}. {_working(ys)}')
        part.step(f"Add them: ${added(map(_in_full, errors)):=2}$.")
        part.trap(MEAN_ERRORS, _added_variances(sides))
        part.why("The SSE is a plain sum: do not divide by a leaf's size.")
        part.trap(OVERALL_MEAN, total_squares(self.target))
        part.why("That is the SSE with no split. Measure each target from its own leaf's mean.")
        part.trap(NOT_SQUARED, exact.total(abs(gap) for ys in sides for gap in _gaps(ys)))
        part.why("Square each distance from the leaf's mean before adding.")
        part.trap(ONE_LEAF, max(errors), "That is one leaf's SSE. Add the other's.")
        return part.answer

    def _find_fall(self, page: Page, after: Worked) -> None:
        before = _in_full(total_squares(self.target))
        fall = before - after.shown(fmt.exactly(after.value))
        part = page.number("fall", fall, places=2, unit="", change="fall", within=(0, None))
        part.work(2)
        part.ask("By how much does the split lower the sum of squared errors?")
        part.called("gain", "improvement", "fall in SSE", "reduction in SSE", "decrease in SSE")
        part.called(*SSE)
        routes = product(squares_routes([self.target]), squares_routes(self._sides(self._rule)))
        part.route(*(whole - left for whole, left in routes))
        part.hint("With no split, every case is predicted by the overall mean.")
        part.step(f"With no split, one leaf holds every target. {_working(self.target)}")
        part.step(f"The fall is ${fall:=2}$.")
        part.trap(REMAINING, after, "That is what remains. Take it from the SSE with no split.")
        part.trap(OVERALL_MEAN, before, "That is the SSE with no split. Take off what remains.")

    def _explain(self, page: Page) -> None:
        s, (name, threshold), sides = AMOUNTS[self.setting], self._rule, self._sides(self._rule)
        below, above = (s.target.spoken(exact.mean(ys)) for ys in sides)
        size = fmt.counted(len(self.target), s.case, s.cases)
        part = page.written("explain")
        part.ask(f"""Tell {s.reader} what the tree has found and how far to trust it, in two or
            three sentences without technical terms.""")
        part.hint("Say who is in each group, what each group averages, and on how much data.")
        condition = scenario.condition(s, name, "<", threshold)
        part.model(f"Where {condition}, the {s.target.words} averages {below};")
        part.add(f"otherwise it averages {above}.")
        part.point(f"Says in plain words that the groups depend on whether {condition}.")
        part.point(f"Gives both groups' averages, {below} and {above}, in full or rounded.")
        if min(map(len, sides)) == 1:
            part.model(f"""One of those groups is a single {s.case} out of {len(self.target)}, so
                the tree may have found one unusual {s.case} and no pattern at all. We should not
                act on it without more data.""")
            part.point(f"Warns that one group is a single {s.case}, or that {size} are too few.")
        else:
            part.model(f"""This rests on only {size}, so one unusual {s.case} could move both the
                dividing line and the averages. We should test it on more data before acting.""")
            part.point(f"Warns that {size} are too few to rely on.")
        part.weak(f"The best split is `{_written(self._rule)}`, as it has the lowest SSE.")
        part.why(f"""It reports the method, in code, and not the finding. It gives neither group's
            average, and no warning that {size} are few.""")

    def _error_about(self, mean: Worked) -> Worked:
        """The tree's SSE, if this is the mean of the new case's leaf."""
        sides, side = self._sides(self._rule), self._new_side
        return added((y - mean) ** 2 for y in sides[side]) + total_squares(sides[1 - side])

    def _has_winner(self) -> bool:
        """Whether the best split is clearly so, and leaves some error to work out."""
        first, second, *_ = sorted(self._errors.values())
        return first > 0 and second - first >= 2

    def _sides(self, rule: Rule) -> Sides:
        name, threshold = rule
        pairs = list(zip(self.predictors[name], self.target, strict=True))
        return [y for x, y in pairs if x < threshold], [y for x, y in pairs if x >= threshold]

    @cached_property
    def _candidates(self) -> dict[Rule, Sides]:
        return {
            (name, threshold): self._sides((name, threshold))
            for name, values in self.predictors.items()
            for threshold in splitting.midpoints(values)
        }

    @cached_property
    def _errors(self) -> dict[Rule, Fraction]:
        return {rule: exact.total(map(total_squares, s)) for rule, s in self._candidates.items()}

    @cached_property
    def _rule(self) -> Rule:
        return self.split or min(self._errors, key=self._errors.__getitem__)

    @property
    def _new_side(self) -> int:
        """0 if the new case has the least of every predictor, and 1 if it has the most.

        Either lies on the same side of every split, and so gives none away.
        """
        return 1 if self.target[0] % 2 else 0


def _written(rule: Rule) -> str:
    return f"{rule[0]} < {fmt.trimmed(rule[1])}"


def _wordings(rule: Rule) -> list[str]:
    """No case lies on a threshold, so either side of it, with or without it, is the same split."""
    name, at = f"`{rule[0]}`", fmt.trimmed(rule[1])
    links = ("<=", ">", ">=", "at", "below", "under", "less than")
    return [*(f"{name} {link} {at}" for link in links), f"split on {name} at {at}"]


def _added_variances(sides: Sides) -> Fraction:
    return exact.total(total_squares(ys) / len(ys) for ys in sides)


def _gaps(ys: Sequence[Decimal]) -> list[Fraction]:
    mean = exact.mean(ys)
    return [exact.fraction(y) - mean for y in ys]


def _in_full(value: Fraction) -> Worked:
    return worked(value).shown(fmt.exactly(value))


def _working(ys: Sequence[Decimal]) -> str:
    """A leaf's SSE: from its mean if that is a short decimal, and otherwise from its sums."""
    if len(ys) == 1:
        return "A single value is its own mean, so the SSE is 0."
    mean, error = exact.mean(ys), fmt.exactly(total_squares(ys))
    if exact.rounded(mean, 1) == mean:
        squares = added(worked(gap) ** 2 for gap in _gaps(ys))
        return f"Its mean is {fmt.num(mean)}, so its SSE is ${squares:tex} = {error}$."
    squares = exact.total(y * y for y in ys) - worked(exact.total(ys)) ** 2 / len(ys)
    return rf"Its SSE is $\sum y^2 - (\sum y)^2 / n = {squares:tex} = {error}$."


def _draw_values(rng: Random, variable: Variable, ranks: Sequence[int]) -> list[Decimal]:
    """A value of the variable for each rank of risk."""
    values = sorted(rng.sample(variable.values, max(ranks) + 1), reverse=not variable.rising)
    return [Decimal(values[rank]) for rank in ranks]
