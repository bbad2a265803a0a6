from decimal import Decimal
from functools import cached_property
from random import Random
from typing import Literal, get_args

from examdrill.author import Exact, Level, Misconception, Page, Problem, Question, Worked
from examdrill.author import added, exact, fmt, given, pick, plot, require, table, worked
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.scenarios.ensembles import SETTINGS, SettingName
from examdrill_bank.common.scenarios.ensembles import draw_alternating_tree, draw_mean, predicts
from examdrill_bank.common.scenarios.tree import read_tree
from examdrill_bank.common.statistics.trees import Tree
from examdrill_bank.trees._dependence_curve import BACKWARDS, Curve, Reading, draw_curve

MATCHING = Misconception("averaged-matching-rows", "Averaging only the rows that have the value")
AT_MEAN = Misconception("predicted-at-mean", "Predicting for the average row")
UNCHANGED = Misconception("kept-own-values", "Leaving each row at its own value")
UNWEIGHTED = Misconception("unweighted-groups", "Not weighting the groups by their sizes")

Row = dict[str, Decimal]


class PartialDependence(Question):
    """Work out a partial dependence, and say what its plot does and does not show."""

    title = "Partial dependence"
    serves = ("pa.5.2", "pa.5.3")
    catches = (MATCHING,)

    tree: dict[str, str] = given(
        'A small model, by node: {"1": "x < 4", "2": "7.5", "3": "y < 2", ...}. Node k leads to '
        "2k if its test holds, else to 2k + 1. Up to 5 tests of up to 20 characters."
    )
    columns: dict[str, tuple[Decimal, ...]] = given(
        'Up to 8 rows of up to 5 predictors, the one of interest first: {"x": [1, 5], "y": [3, 0]}.'
    )
    sizes: tuple[int, ...] = given("How many cases each row stands for, if not one.", default=())
    at: tuple[Decimal, ...] = given("A value to ask about, or two for the change between them.")
    show: Literal["tree", "predictions"] = given(
        "Show the tree, or each row's prediction at up to 8 values of the first predictor.",
        default="tree",
    )
    plotted: str = given("The predictor in `curve`.", default="x")
    curve: tuple[tuple[Decimal, Decimal, int], ...] = given(
        "A larger model's plot: 4 to 6 rows of a value, its partial dependence, and the training "
        "cases nearest to it. It must only rise or only fall, apart from an end with under 20 "
        "cases.",
        default=(),
    )
    reading: Reading | None = given(
        "A kind of conclusion from `curve` to judge. 'sparse' needs an end with under 20 cases.",
        default=None,
    )
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> "PartialDependence":
        name = draw_setting(rng, SETTINGS)
        first, second, plotted = rng.sample(SETTINGS[name].variables[1:], 3)
        mean, reading = draw_mean(rng, SETTINGS[name]), rng.choice(get_args(Reading))
        curve = draw_curve(rng, plotted, mean, is_sparse=reading == "sparse" or rng.random() < 0.5)
        shape = [1, 2, 3, rng.randint(4, 7)] if level == "hard" else [1, 2, 3]

        def make() -> "PartialDependence":
            values = list(map(Decimal, rng.sample(first.values, 3)))
            return cls(
                tree=draw_alternating_tree(rng, mean, [second, first], shape),
                columns={
                    first.name: tuple(rng.sample([*values, values[0]], 4)),
                    second.name: tuple(map(Decimal, rng.sample(second.values, 4))),
                },
                sizes=rng.choice(
                    [(10, 20, 30, 40), (40, 10, 30, 20), (50, 20, 10, 20), (20, 10, 20, 50)]
                )
                if level == "hard"
                else (),
                at=tuple(sorted(values[:2])) if level == "hard" else (values[0],),
                show="predictions" if level == "easy" else "tree",
                plotted=plotted.name,
                curve=curve,
                reading=None if level == "easy" else reading,
                setting=name,
            )

        def teaches(q: PartialDependence) -> bool:
            key = q.change([q.dependence(x).value for x in q.at])
            slips = (q.change(list(map(slip, q.at))) for slip in (q.of_matching, q.at_mean))
            return bool(key) and key not in slips

        return pick.draw_until(make, teaches)

    @cached_property
    def model(self) -> Tree:
        return read_tree(self.tree, "tree")

    @property
    def name(self) -> str:
        return next(iter(self.columns))

    @cached_property
    def rows(self) -> list[Row]:
        cells = zip(*self.columns.values(), strict=True)
        return [dict(zip(self.columns, row, strict=True)) for row in cells]

    def predictions(self, value: Decimal) -> list[Decimal]:
        """For every row, with the predictor of interest set to this value."""
        model = self.model
        return [model.amounts[model.path({**row, self.name: value})[-1]] for row in self.rows]

    def dependence(self, value: Decimal) -> Worked:
        found = self.predictions(value)
        if not self.sizes:
            return added(found) / len(found)
        return added(worked(n) * y for n, y in zip(self.sizes, found, strict=True)) / sum(
            self.sizes
        )

    def _mean(self, values: dict[int, Decimal]) -> Exact | None:
        """Over the cases in these rows."""
        sizes = {row: self.sizes[row] if self.sizes else 1 for row in values}
        return exact.ratio(sum(sizes[row] * values[row] for row in values), sum(sizes.values()))

    def of_matching(self, value: Decimal) -> Exact | None:
        found = enumerate(self.predictions(value))
        return self._mean({i: y for i, y in found if self.rows[i][self.name] == value})

    def at_mean(self, value: Decimal) -> Exact | None:
        means = {
            name: self._mean(dict(enumerate(cells))) or 0 for name, cells in self.columns.items()
        }
        row = {name: exact.rounded(mean, 20) for name, mean in means.items()}
        return self.model.predict({**row, self.name: value})

    @staticmethod
    def change(values: list[Exact | None]) -> Exact | None:
        """A lone value, or the second less the first."""
        known = [exact.fraction(value) for value in values if value is not None]
        return known[-1] - sum(known[:-1]) if len(known) == len(values) else None

    def validate(self) -> None:
        model, lengths = self.model, set(map(len, self.columns.values()))
        fits = model.amounts and model.fits_picture
        require(fits, "tree", "needs amounts in its leaves, and up to 5 tests of 20 characters")
        fits = len(self.columns) <= 5 and len(lengths) == 1 and 2 <= max(lengths) <= 8
        require(fits, "columns", "needs up to 5 predictors, each with the same 2 to 8 rows")
        tested = {test.variable for test in model.tests.values()}
        require(tested == self.columns.keys(), "columns", "must name just the predictors in 'tree'")
        fits = not self.sizes or (len(self.sizes) in lengths and min(self.sizes) > 0)
        require(fits, "sizes", "needs a positive number for each row")
        require(
            1 <= len(set(self.at)) == len(self.at) <= 2,
            "at",
            "needs one value, or two different ones",
        )
        require(self.show == "tree" or len(self._grid) <= 8, "show", "may list at most 8 values")
        if self.curve:
            require(len(self.plotted) <= 20, "plotted", "may have at most 20 characters")
            self._plot.validate(self.reading)
        require(self.curve or not self.reading, "reading", "needs 'curve'")

    @property
    def _grid(self) -> list[Decimal]:
        return sorted({*self.columns[self.name], *self.at})

    @property
    def _plot(self) -> Curve:
        return Curve(SETTINGS[self.setting], self.plotted, self.curve)

    def pose(self) -> Problem:
        s, page = SETTINGS[self.setting], Page()
        if self.curve:
            page.say(predicts(s, "an ensemble of trees"))
            page.add(f"The plot shows its partial dependence on `{self.plotted}`.")
        else:
            page.say(predicts(s, "a tree model"))
        self._show_model(page)
        self._compute(page)
        if self.reading:
            self._plot.judge(page, self.reading, self.shuffled)
        elif self.curve:
            self._plot.read_change(page)
        if self.curve:
            self._plot.describe(page)
        found = self.predictions(self.at[0])
        page.check(f"""A partial dependence is an average of predictions. With `{self.name}` at
            {fmt.grouped(self.at[0])} it must lie from {fmt.num(min(found))} to
            {fmt.num(max(found))}.""")
        return page.problem()

    def _show_model(self, page: Page) -> None:
        s, count = SETTINGS[self.setting], len(self.rows)
        data = f"{count} groups of {s.cases}" if self.sizes else f"{count} {s.cases}"
        page.add(f"A small model, for working by hand, is applied to the {data} in the table.")
        if self.curve:
            page.say(self._plot.chart())
        lines: list[tuple[str, tuple[Exact, ...]]] = [
            (f"`{n}`", cells) for n, cells in self.columns.items()
        ]
        if self.sizes:
            lines.append((s.cases.title(), self.sizes))
        if self.show == "tree":
            page.say(plot.tree_diagram("The small model.", self.model.shape()))
        else:
            lines += [
                (f"Prediction if `{self.name}` is {fmt.grouped(x)}", tuple(self.predictions(x)))
                for x in self._grid
            ]
        header = ["Group" if self.sizes else s.case.title(), *"ABCDEFGH"[:count]]
        page.say(table(header, [[title, *map(fmt.grouped, cells)] for title, cells in lines]))

    def _compute(self, page: Page) -> None:
        s, name, at = SETTINGS[self.setting], self.name, self.at
        means, shown = [self.dependence(x) for x in at], list(map(fmt.grouped, at))
        key = means[1].result(2) - means[0].result(2) if at[1:] else means[0]
        marks = 2 + (self.show == "tree")
        part = page.number(
            "dependence",
            key,
            places=2,
            unit=s.target.unit,
            change="signed" if at[1:] else None,
            marks=marks,
        )
        if at[1:]:
            part.ask(f"""By how much does the small model's partial dependence on `{name}` change
                from {shown[0]} to {shown[1]}{s.target.in_unit}?""")
        else:
            part.ask(f"""What is the small model's partial dependence on `{name}` at
                {shown[0]}{s.target.in_unit}?""")
        part.work(len(at) + (self.show == "tree"))
        part.called("partial dependence", "PD", "PDP", "mean", "average")
        part.hint(
            f"Give every {s.case} the same value of `{name}`, and leave the rest of its row alone."
        )
        for x, text, mean in zip(at, shown, means, strict=True):
            part.step(f"""With `{name}` set to {text} in every row, the predictions are
                {fmt.listing(map(fmt.grouped, self.predictions(x)))}. Their mean over the {s.cases}
                is ${mean:=2}$.""")
        if at[1:]:
            part.step(f"The change is ${key:=2}$.")
        part.trap(MATCHING, self.change(list(map(self.of_matching, at))))
        part.why(f"""That uses only the {s.cases} whose `{name}` is really {" or ".join(shown)}.
            Every {s.case} is given the value, and counts in the mean.""")
        if self.sizes:
            part.trap(UNWEIGHTED, self.change([exact.mean(self.predictions(x)) for x in at]))
            part.why(
                f"The mean is over the {sum(self.sizes):,} {s.cases}, so a larger group counts for "
                "more."
            )
        if self.show == "tree":
            part.trap(AT_MEAN, self.change(list(map(self.at_mean, at))))
            part.why(
                "That averages the rows and then predicts. Predict for each row, and then average."
            )
        if at[1:]:
            part.trap(BACKWARDS, -key, f"That is the change from {shown[1]} to {shown[0]}.")
        else:
            own = {
                i: self.model.amounts[self.model.path(row)[-1]] for i, row in enumerate(self.rows)
            }
            part.trap(UNCHANGED, self._mean(own))
            part.why(
                f"That leaves each {s.case} with its own `{name}`. Set them all to {shown[0]}."
            )
