from collections import defaultdict
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Literal, Self

from examdrill.author import Exact, Level, Misconception, NumberDraft, Page, Problem, Question
from examdrill.author import Worked
from examdrill.author import exact, fmt, given, pick, require, require_names, table, worked
from examdrill.author import mock_step
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.mistakes import REVERSED_RESIDUAL
from examdrill_bank.common.scenarios import tree as scenario
from examdrill_bank.common.scenarios.tree import AMOUNTS, SettingName
from examdrill_bank.common.statistics import boosting
from examdrill_bank.common.statistics.squared_error import squared_error
from examdrill_bank.common.wording import capitalised
from examdrill_bank.trees._misconceptions import NO_RATE, SHRUNK_ALL

FITTED_TARGET = Misconception("tree-fitted-to-target", "Fitting the new tree to the target")
OWN_RESIDUAL = Misconception("own-residual-as-leaf", "Using a case's own residual for its leaf")
STALE = Misconception("stale-residuals", "Not updating the residuals")
RESTARTED = Misconception("dropped-earlier-tree", "Leaving out an earlier tree")


class BoostingStep(Question):
    """Update predictions and residuals with a learning rate."""

    title = "Adding a tree to a boosted model"
    catches = (NO_RATE,)
    serves = ("pa.5.3", "srm.4.3")
    mock_steps = (
        mock_step("new-residual", "medium", omit="A residual is"),
        mock_step("prediction", "medium", omit="A residual is"),
        mock_step("prediction-2", "hard", omit="A residual is"),
    )

    actual: dict[str, Decimal] = given('The actual values of 2 to 30 cases: {"A": 12, "B": 7}.')
    trees: tuple[tuple[str, ...], ...] = given(
        'For each of one or two new trees, the cases in the left of its two leaves: [["A", "B"]].'
    )
    rate: Decimal = given("The learning rate, above 0 and at most 1.")
    current: dict[str, Decimal] | None = given(
        "Each case's prediction so far; by default the mean of the actual values.", default=None
    )
    case: str | None = given("The case to ask about; by default the first.", default=None)
    show_leaves: bool = given("State the values of the first tree's leaves.", default=False)
    doubt: Literal["none", "rate", "trees"] = given(
        "A manager's doubt to answer in writing: why the `rate` is below 1, or why not add `trees` "
        "without end. With `none`, the written part is about the first tree's step.",
        default="none",
    )
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        names, is_hard = rng.sample("ABCDEF", 6), level == "hard"
        # A hard problem starts from the mean, so its two leaves must balance.
        size = 3 if is_hard else rng.randint(2, 4)
        low = -rng.randint(2, 7)
        high = -low if is_hard else rng.randint(2, 7)
        gaps = scenario.draw_around(rng, low, size) + scenario.draw_around(rng, high, 6 - size)
        starts = [rng.randint(12, 30)] * 6 if is_hard else rng.choices(range(12, 31), k=6)
        rows = sorted(zip(names, starts, gaps, strict=True))
        actual = {name: Decimal(start + gap) for name, start, gap in rows}
        current = {name: Decimal(start) for name, start, _ in rows}
        rate, trees = rng.choice(pick.decimals("0.1 0.2 0.3 0.4")), [tuple(sorted(names[:size]))]
        if is_hard:
            after = boosting.boost(actual, current, trees, rate)[0].after
            order = sorted(names, key=lambda name: Fraction(actual[name]) - after[name])
            trees.append(tuple(sorted(order[: rng.choice([2, 4])])))
        unlike_leaf = [n for n, gap in zip(names, gaps, strict=True) if gap not in (low, high, 0)]
        return cls(
            actual=actual,
            trees=tuple(trees),
            rate=rate,
            current=None if is_hard else current,
            case=rng.choice(unlike_leaf or names),
            show_leaves=level == "easy",
            doubt=rng.choice(["rate", "trees"]) if is_hard else "none",
            setting=draw_setting(rng, AMOUNTS),
        )

    def validate(self) -> None:
        names = self.actual.keys()
        require(2 <= len(names) <= 30, "actual", "needs 2 to 30 cases")
        require_names("actual", self.actual)
        require(1 <= len(self.trees) <= 2, "trees", "needs one or two trees")
        require(
            all(left and set(left) < names for left in self.trees),
            "trees",
            "needs some of the cases in 'actual', but not all, in each left leaf",
        )
        require(0 < self.rate <= 1, "rate", "must be above 0 and at most 1")
        require(self.rate < 1 or self.doubt != "rate", "doubt", "needs a learning rate below 1")
        if self.current:
            require(self.current.keys() == names, "current", "must name the cases in 'actual'")
        require(self._name in names, "case", "must be one of the cases in 'actual'")

    def pose(self) -> Problem:
        page = Page()
        self._show_model(page)
        start = worked(self._rounds[0].before[self._name])
        if len(self.trees) == 2:
            first = self._predict(page, 0, start)
            self._predict(page, 1, first, self._leaf(page, 1, self._second_leaf(first)))
        elif self.show_leaves:
            self._old_residual(page, start)
            self._new_residual(page, self._predict(page, 0, start))
        else:
            leaf = self._leaf(page, 0, worked(self._rounds[0].outputs[self._name]))
            self._new_residual(page, self._predict(page, 0, start, leaf))
        if self.doubt == "rate":
            self._defend_small_steps(page)
        elif self.doubt == "trees":
            self._defend_stopping(page)
        elif self._moves and self.show_leaves:
            self._describe_step(page)
        elif self._moves:
            self._change_rate(page)
        self._review(page)
        return page.problem()

    def _show_model(self, page: Page) -> None:
        s, is_pair = AMOUNTS[self.setting], len(self.trees) == 2
        columns = {"Actual": list(map(fmt.num, self.actual.values()))}
        page.say(f"""{s.owner} fits a boosted model with squared-error loss to
            {scenario.sample(s, self.actual.values())}, to predict the
            {s.target.words}{s.target.in_unit}.""")
        if self.current:
            columns["Prediction"] = [fmt.num(self.current[name]) for name in self.actual]
            page.add("Its predictions so far are in the table.")
        else:
            page.add("It starts by predicting the mean of the actual values.")
        if is_pair:
            page.add("Two trees are added in turn,")
        else:
            page.add("One more tree is added," if self.current else "One tree is added,")
        page.add(f"with a learning rate of {fmt.num(self.rate)}.")
        for number, left in enumerate(self.trees, 1):
            heading = f"Leaf in Tree {number}" if is_pair else "Leaf"
            columns[heading] = ["left" if name in left else "right" for name in self.actual]
        page.say(
            table([s.case.title(), *columns], zip(self.actual, *columns.values(), strict=True))
        )
        page.say(f"""{"Each" if is_pair else "The new"} tree has two leaves, and the table shows
            where each {s.case} falls. A residual is the actual value minus the prediction.""")
        if self.show_leaves:
            gives = {n in self.trees[0]: fmt.num(x) for n, x in self._rounds[0].outputs.items()}
            page.add(f"""Before the learning rate is applied, {self._tree(0)} gives {gives[True]} in
                its left leaf and {gives[False]} in its right leaf.""")

    def _old_residual(self, page: Page, start: Worked) -> None:
        actual = worked(self.actual[self._name])
        residual = actual - start
        part = self._amount_part(page, "residual", residual)
        part.ask(f"What is the residual of {self._subject} before the tree is added?")
        part.called("residual", "old residual", self._subject)
        part.hint("A residual is positive when the model predicts too little.")
        part.step(f"Actual minus predicted is ${residual:=}$.")
        part.trap(REVERSED_RESIDUAL, -residual, f"Start from the actual value, {actual}.")

    def _leaf(self, page: Page, index: int, key: Worked) -> Worked:
        step, name, mates = self._rounds[index], self._name, self._mates(index)
        part = self._amount_part(page, "leaf", key)
        part.work(2 + index)
        part.ask(f"""What value does {self._tree(index)} give {self._subject}, before the learning
            rate is applied?""")
        part.called("leaf", "leaf value", "output", "mean residual", self._tree(index))
        if self._routes:
            part.route(self._routes[index].output)
        part.hint("Each new tree is fitted to the residuals that the model has at that point.")
        part.hint("With squared-error loss, a leaf's value is a mean.")
        self._work_leaf(part, index)
        if index:
            part.trap(STALE, exact.mean(self._rounds[0].residuals[mate] for mate in mates))
            part.why("Those are the first residuals. Tree 2 is fitted to what Tree 1 leaves.")
        part.trap(FITTED_TARGET, exact.mean(self.actual[mate] for mate in mates))
        part.why("That is the leaf's mean actual value. The tree is fitted to the residuals.")
        part.trap(OWN_RESIDUAL, step.residuals[name])
        part.why(f"That is the residual of {name} alone. {fmt.listing(mates)} share one value.")
        part.trap(
            REVERSED_RESIDUAL, -part.answer, "A residual is the actual value minus the prediction."
        )
        return part.answer

    def _predict(self, page: Page, index: int, old: Worked, leaf: Worked | None = None) -> Worked:
        """`leaf` is the answer to an earlier part, if one asks for the leaf's value."""
        target, step, name = AMOUNTS[self.setting].target, self._rounds[index], self._name
        rate, output = worked(self.rate), worked(step.outputs[name]) if leaf is None else leaf
        new = old + rate * output
        part = self._amount_part(page, ("prediction", "prediction-2")[index], new)
        part.ask(f"""What does the model predict for {self._subject} after {self._tree(index)} is
            added{target.in_unit}?""")
        part.called("prediction", "predicts", "updated prediction", target.words, self._subject)
        if self._routes:
            part.route(self._routes[index].after)
        part.hint("Keep the old prediction, and add a share of the leaf's value.")
        if leaf is None and not self.show_leaves:
            part.work(3)
            self._work_leaf(part, index)
        part.step(f"""Add the learning rate times the leaf's value to the old prediction:
            ${_with_result(new)}$.""")
        part.trap(NO_RATE, old + output, f"Only {rate} times the leaf's value is added.")
        if index:
            part.trap(RESTARTED, self._rounds[0].before[name] + rate * output)
            part.why("Tree 2 adds to the prediction after Tree 1, not to the starting one.")
        part.trap(OWN_RESIDUAL, old + rate * step.residuals[name])
        part.why(f"The step comes from the leaf's value, not from the residual of {name} alone.")
        part.trap(REVERSED_RESIDUAL, old - rate * output)
        part.why("A positive leaf value raises the prediction, and a negative one lowers it.")
        part.trap(SHRUNK_ALL, rate * (old + output))
        part.why("The learning rate multiplies the new tree alone.")
        return part.answer

    def _new_residual(self, page: Page, prediction: Worked) -> None:
        step, name = self._rounds[0], self._name
        actual, old = worked(self.actual[name]), step.residuals[name]
        residual = actual - prediction
        part = self._amount_part(page, "new-residual", residual)
        part.ask(f"If another tree follows, what is its target value for {self._subject}?")
        part.called("residual", "updated residual", "target", "next target", self._subject)
        if self._routes:
            part.route(actual - self._routes[0].after)
        part.hint("The next tree is fitted to what is still unexplained.")
        part.step(f"Its target is the new residual: ${_with_result(residual)}$.")
        part.trap(STALE, old, "That is the old residual. The prediction has moved.")
        part.trap(NO_RATE, old - step.outputs[name])
        part.why(f"The residual moves by only {fmt.num(self.rate)} times the leaf's value.")
        part.trap(FITTED_TARGET, actual, "Each tree is fitted to what the model still gets wrong.")
        part.trap(REVERSED_RESIDUAL, -residual, f"Start from the actual value, {actual}.")

    def _defend_small_steps(self, page: Page) -> None:
        s, mates = AMOUNTS[self.setting], self._mates(0)
        output = worked(abs(self._rounds[0].outputs[self._name]))
        full, taken = (s.target.spoken(step.value) for step in (output, self.rate * output))
        part = page.written("explain")
        part.work(5)
        part.ask(f"""{capitalised(s.reader)} asks: "Why not apply each tree's correction in full,
            and finish sooner?" Answer in three or four sentences without technical terms.""")
        part.hint("Which matters more: the errors on past data, or on data still to come?")
        part.model(f"""Each correction is estimated from a few past {s.cases}, so part of it is
            chance. In full, {self._tree(0)} would move the prediction for {self._subject} by {full}
            on the evidence of {fmt.counted(len(mates), s.case, s.cases)}; we move it by {taken},
            and later trees add more only if the errors still call for it. That takes longer, but
            the predictions for new {s.cases} are usually better.""")
        part.point("Says that part of each correction is chance in the past data.")
        part.point("Says that small steps let later trees keep only what holds up.")
        part.point(f"Says that accuracy on new {s.cases} is worth the extra time.")
        part.weak(f"""A learning rate of {fmt.num(self.rate)} is shrinkage, which prevents
            overfitting.""")
        part.why("""It swaps one technical term for two more. It never says what goes wrong with
            full steps, or why the extra time is worth it.""")

    def _defend_stopping(self, page: Page) -> None:
        s, size = AMOUNTS[self.setting], len(self.actual)
        part = page.written("explain")
        part.work(5)
        part.ask(f"""{capitalised(s.reader)} asks: "Each tree shrinks the errors, so why not add
            trees until no error is left? When would you stop?" Answer in three or four sentences
            without technical terms.""")
        part.hint("Which matters more: the errors on past data, or on data still to come?")
        part.model(f"""The errors that keep shrinking are those on the {size} {s.cases} that the
            model was built on. Enough trees could match every one, such as
            {self._subject}'s {s.target.spoken(self.actual[self._name])}, but only by learning
            their chance quirks, and predictions for new {s.cases} would get worse. I would hold
            some {s.cases} back, and stop adding trees when the errors on them stop falling.""")
        part.point("Says that a close fit to past data picks up chance patterns.")
        part.point(f"Says that predictions for new {s.cases} would get worse.")
        part.point("Says to stop when the error on held-back data stops falling.")
        part.weak("Too many trees would overfit, so I would stop once the errors are small enough.")
        part.why(f"""It does not say what overfitting is, and the errors on these {size} {s.cases}
            cannot show when to stop. That takes data held back.""")

    def _describe_step(self, page: Page) -> None:
        s, output = AMOUNTS[self.setting], worked(self._rounds[0].outputs[self._name])
        full, taken = (s.target.spoken(abs(step).value) for step in (output, self.rate * output))
        fault, cure = ("low", "raises") if output.value > 0 else ("high", "lowers")
        group = fmt.listing(self._mates(0))
        part = page.written("step")
        part.ask(f"""In three plain sentences, tell {s.reader} what {self._tree(0)} has found about
            the group that holds {self._subject}, and what the model does about it.""")
        part.hint("""A leaf's value is a mean residual. What does its sign say about the
            predictions?""")
        part.model(f"""For {group}, our predictions were too {fault} by {full} on average. The model
            therefore {cure} the prediction for each {s.case} in that group by {taken}.""")
        if self.rate < 1:
            part.model("""It corrects only part of the error, since some may be chance, and later
                trees can go further.""")
        part.point(f"Says that the group's predictions were too {fault}, by {full} on average.")
        part.point(f"Says that the model {cure} each of them by {taken}.")
        part.weak(f"The tree predicts {s.target.spoken(output.value)} for {self._subject}'s group.")
        part.why(f"""That is the group's average error, not its {s.target.words}. It does not say
            how the predictions change.""")

    def _change_rate(self, page: Page) -> None:
        s, output = AMOUNTS[self.setting], abs(worked(self._rounds[0].outputs[self._name]))
        plan = self.one_of(("halve", "double")) if 2 * self.rate <= 1 else "halve"
        is_slower, step = plan == "halve", self.rate * output
        old = s.target.spoken(step.value)
        new = s.target.spoken((step / 2 if is_slower else step * 2).value)
        trees, risk = ("more", "less") if is_slower else ("fewer", "more")
        part = page.written("new-rate")
        part.ask(f"""The team plans to {plan} the learning rate. In three plain sentences, tell
            {s.reader} what that does to this step for {self._subject}, to the number of trees
            needed, and to the predictions for new {s.cases}.""")
        part.hint("Each tree's correction is partly chance. How much of it is kept?")
        part.model(f"""This step would move the prediction by {new} in place of {old}. We would need
            {trees} trees to get as far.
            Each tree's chance quirks would count for {risk}, so predictions for new {s.cases}
            tend to be {"a little better" if is_slower else "somewhat worse"}, which we should check
            on data held back.""")
        part.point(f"Says that the step becomes {new}, and that {trees} trees are needed.")
        part.point(f"Says that chance patterns count for {risk}, and what that means for new data.")
        part.weak(f"The model will learn {risk} from each tree, so it will be {risk} accurate.")
        part.why("""It assumes that the number of trees stays fixed, and thinks only of past data.
            With enough trees, smaller steps usually predict better.""")

    def _review(self, page: Page) -> None:
        header = [AMOUNTS[self.setting].case.title(), "Before", "Residual", "Leaf value", "After"]
        for index, step in enumerate(self._rounds):
            rows = [[name, *(fmt.num(column[name], 2) for column in step)] for name in self.actual]
            page.review(table(header, rows, caption=f"Adding {self._tree(index)}"))
        before, after = (
            fmt.num(squared_error(list(self.actual.values()), list(predicted.values())), 2)
            for predicted in (self._rounds[0].before, self._rounds[-1].after)
        )
        page.check(f"""A tree fitted to the residuals never raises the training error: the sum of
            squared residuals goes from {before} to {after}.""")

    def _second_leaf(self, prediction: Worked) -> Worked:
        """The value of the case's leaf in Tree 2, if this is its prediction after Tree 1."""
        (first, second), name, mates = self._rounds, self._name, self._mates(1)
        slip = prediction - first.after[name]
        alike = [n for n in mates if (n in self.trees[0]) == (name in self.trees[0])]
        leaf = second.outputs[name] - slip * len(alike) / len(mates)
        # Most slips stay in one leaf of Tree 1, but whoever leaves out the rate does so in both.
        in_full = worked(first.before[name] + first.outputs[name])
        if in_full.value != first.after[name]:
            others = exact.total(first.outputs[n] for n in mates if n not in alike)
            forgot = prediction.at_least(in_full) * in_full.at_least(prediction)
            leaf -= forgot * (others * Fraction(1 - self.rate) / len(mates))
        return leaf

    def _work_leaf(self, part: NumberDraft, index: int) -> None:
        """The steps to the value of the case's leaf."""
        step, mates = self._rounds[index], self._mates(index)
        if index:
            first, sharing = self._rounds[0], defaultdict(list)
            for n in mates:
                sharing[first.before[n], first.outputs[n]].append(n)
            moves = [
                f"${old + worked(self.rate) * output:=}$ for {fmt.listing(names)}"
                for (old, output), names in sharing.items()
            ]
            part.step(f"After Tree 1, the prediction is {'; '.join(moves)}.")
        elif not self.current:
            start = worked(exact.total(self.actual.values())) / len(self.actual)
            part.step(f"The starting prediction is ${start:=}$.")
        residuals = [f"${worked(self.actual[n]) - step.before[n]:=}$ for {n}" for n in mates]
        part.step(f"""In {self._tree(index)}, the leaf of {self._subject} holds the residuals
            {fmt.listing(residuals)}.""")
        mean = worked(exact.total(step.residuals[n] for n in mates)) / len(mates)
        part.step(f"The leaf's value is their mean: ${mean:=}$.")

    def _amount_part(self, page: Page, name: str, key: Worked) -> NumberDraft:
        """It wants the exact value if every number that it uses is printed as a short decimal."""
        is_printed = self.show_leaves and self.current and len(self.trees) == 1
        is_exact = is_printed and all(map(_is_short, set(self._rounds[0].outputs.values())))
        unit = AMOUNTS[self.setting].target.unit
        return page.number(name, key, places=None if is_exact else 2, unit=unit)

    def _tree(self, index: int) -> str:
        return f"Tree {index + 1}" if len(self.trees) > 1 else "the new tree"

    def _mates(self, index: int) -> list[str]:
        """The case, and those that share its leaf in this tree."""
        left = self.trees[index]
        return [name for name in self.actual if (name in left) == (self._name in left)]

    @property
    def _name(self) -> str:
        return self.case or next(iter(self.actual))

    @property
    def _moves(self) -> bool:
        """Whether the first tree changes the case's prediction."""
        return bool(self._rounds[0].outputs[self._name])

    @property
    def _subject(self) -> str:
        return f"{AMOUNTS[self.setting].case} {self._name}"

    @cached_property
    def _start(self) -> boosting.Values:
        return self.current or dict.fromkeys(self.actual, exact.mean(self.actual.values()))

    @cached_property
    def _rounds(self) -> list[boosting.Round]:
        return boosting.boost(self.actual, self._start, self.trees, self.rate)

    @cached_property
    def _routes(self) -> list[boosting.Route]:
        """By tree, the whole working for the case, if four places would round any of it."""
        values = (value for step in self._rounds for column in step for value in column.values())
        if all(10_000 % value.denominator == 0 for value in values):
            return []
        return boosting.routes(self.actual, self._start, self.trees, self.rate, self._name)


def _is_short(value: Exact) -> bool:
    return exact.rounded(value, 2) == value


def _with_result(number: Worked) -> str:
    return f"{number:=}" if _is_short(number.value) else f"{number:=2}"
