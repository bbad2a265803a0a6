from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate
from random import Random

from examdrill.author import (
    AnyPart,
    Block,
    Exact,
    Level,
    Misconception,
    Plot,
    Problem,
    Question,
    ask,
    axis,
    axis_over,
    chart,
    counted,
    dots,
    draw_until,
    equals,
    frac,
    fraction,
    given,
    grid,
    label,
    line,
    listing,
    num,
    paren,
    percent,
    require,
    rounded,
    table,
    total,
)
from examdrill_bank.unsupervised._prcomp import Loadings, draw_components, printed
from examdrill_bank.unsupervised._settings import SETTINGS, SettingName, draw_setting

Values = dict[str, Decimal]

RAW = Misconception("scored-raw-values", "Applying the loadings to the raw values")
UNSCALED = Misconception("centred-not-scaled", "Centring the values without scaling them")
OTHER_COMPONENT = Misconception("wrong-component", "Using another component's loadings")
UNSIGNED = Misconception("dropped-loading-signs", "Ignoring the signs of the loadings")
DEVIATIONS = Misconception("sdev-for-variance", "Using standard deviations as variances")
SHOWN_ONLY = Misconception("total-of-shown-components", "Totalling only the components shown")
NOT_CUMULATIVE = Misconception("one-component-share", "Counting only the last component")
SQUARED_TWICE = Misconception("squared-variances", "Squaring values that are already variances")
STOPPED_SHORT = Misconception("stopped-below-target", "Stopping just short of the target")
ABOVE_AVERAGE = Misconception("kept-above-average", "Keeping the components above the average")


class PrincipalComponents(Question):
    """Compute a score from loadings, and the variance explained; read a scree plot."""

    title = "Reading principal components"
    catches = (RAW, DEVIATIONS)

    loadings: Loadings = given("Every variable's loadings on PC1, PC2 and so on.")
    case: Values = given("One case's value of each variable.")
    center: Values | None = given(
        "The means, unless the case is already standardised.", default=None
    )
    scale: Values | None = given("The standard deviations, to scale the case by.", default=None)
    sdev: tuple[Decimal, ...] = given(
        "The components' standard deviations; with `scale`, the first few will do.", default=()
    )
    variances: tuple[Decimal, ...] = given(
        "In place of `sdev`: every component's variance, shown as a scree plot.", default=()
    )
    component: int = given("The component whose score is asked for.", default=1)
    first: int = given("How many components' share of the variance is asked for.", default=1)
    target: int | None = given("A percentage of the variance to reach.", default=None)
    explain: bool = given("Ask for the component's meaning in writing.", default=False)
    setting: SettingName = given("The story.", default="general", cosmetic=True)

    @classmethod
    def draw(cls, rng: Random, level: Level) -> "PrincipalComponents":
        setting = draw_setting(rng)
        variables = SETTINGS[setting].variables
        zs = {
            v.name: rng.choice(grid("0.5", "2.0", "0.5")) * rng.choice([1, -1]) for v in variables
        }
        raw = level != "easy"
        needed, first = rng.randint(2, 4), 2 if level == "hard" else rng.randint(1, 2)

        def make() -> "PrincipalComponents | None":
            loadings, exact = draw_components(rng, list(zs))
            variances = [Decimal(round(100 * value)).scaleb(-2) for value in exact]
            sdev = [Decimal(round(1000 * value**0.5)).scaleb(-3) for value in exact]
            reached = [20 * value for value in accumulate(variances)]
            targets = [
                t for t in range(60, 96, 5) if reached[needed - 2] + 1 < t < reached[needed - 1] - 1
            ]
            squares = [fraction(value) ** 2 for value in sdev]
            # The total may be taken as 5 or from the rounded values, so both must give the key.
            shares = {rounded(total(squares[:first]) / whole, 3) for whole in (5, total(squares))}
            if sum(variances) != 5 or len(shares) > 1 or (level == "medium" and not targets):
                return None
            return cls(
                loadings=loadings,
                case={v.name: v.at(zs[v.name]).to_integral_exact() for v in variables}
                if raw
                else zs,
                center={v.name: Decimal(v.mean) for v in variables} if raw else None,
                scale={v.name: Decimal(v.deviation) for v in variables} if raw else None,
                sdev={"easy": tuple(sdev), "medium": (), "hard": tuple(sdev[:3])}[level],
                variances=tuple(variances) if level == "medium" else (),
                component=rng.randint(1, 2),
                first=first,
                target=rng.choice(targets) if level == "medium" else None,
                explain=level == "hard",
                setting=setting,
            )

        question = draw_until(make, bool)
        assert question
        return question

    def validate(self) -> None:
        size = len(self.loadings)
        require(2 <= size <= 6, "loadings", "needs 2 to 6 variables")
        require(
            max(map(len, self.loadings)) <= 14,
            "loadings",
            "may have names of at most 14 characters",
        )
        columns, *uneven = {len(row) for row in self.loadings.values()}
        require(
            not uneven and 1 <= columns <= size,
            "loadings",
            f"needs rows of one length, 1 to {size}",
        )
        require(
            all(abs(x) <= 1 and rounded(x, 7) == x for row in self.loadings.values() for x in row),
            "loadings",
            "needs values from -1 to 1, with at most 7 decimal places",
        )
        for field, values in (("case", self.case), ("center", self.center), ("scale", self.scale)):
            require(
                not values or values.keys() == self.loadings.keys(),
                field,
                "must name the variables in 'loadings'",
            )
        require(self.center or not self.scale, "center", "is needed with 'scale'")
        require(not self.scale or min(self.scale.values()) > 0, "scale", "must be positive")
        require(1 <= self.component <= columns, "component", f"must be from 1 to {columns}")
        require(not (self.sdev and self.variances), "sdev", "cannot be given with 'variances'")
        field, spread = ("sdev", self.sdev) if self.sdev else ("variances", self.variances)
        if spread:
            is_falling = list(spread) == sorted(spread, reverse=True)
            require(is_falling and spread[-1] > 0, field, "needs positive values, largest first")
            may_stop = self.sdev and self.scale and len(spread) < size
            require(len(spread) == size or may_stop, field, f"needs {size} values, one a variable")
            require(
                total(self._variances) <= self._total,
                field,
                f"gives variances that total over {size}",
            )
            require(1 <= self.first <= len(spread), "first", f"must be from 1 to {len(spread)}")
        if self.target is not None:
            require(len(spread) == size, "target", "needs every component's 'sdev' or 'variances'")
            require(0 < self.target <= 100, "target", "must be a percentage from 1 to 100")

    def pose(self) -> Problem:
        setting, size = SETTINGS[self.setting], len(self.loadings)
        columns = {"Mean": self.center, "SD": self.scale, "Value": self.case}
        shown = {heading: values for heading, values in columns.items() if values}
        if self.scale:
            prepared, values = "Each variable was standardised first.", "values"
        elif self.center:
            prepared, values = "Each variable was centred, but not scaled.", "values"
        else:
            prepared, values = "R prints these results.", "values, already standardised"
        stem: list[Block] = [
            f"{setting.owner} finds the principal components of {size} variables measured on its "
            f"{setting.cases}. {prepared}",
            printed(self.loadings, self.sdev, len(self.sdev) == size),
            *([self._scree()] if self.variances else []),
            f"The table gives one {setting.case}'s {values}.",
            table(
                ["Variable", *(["Meaning"] if self._described else []), *shown],
                [
                    [
                        f"`{name}`",
                        *([setting.words_for(name)] if self._described else []),
                        *(column[name] for column in shown.values()),
                    ]
                    for name in self.loadings
                ],
            ),
        ]
        parts = [self._score()]
        if self._variances:
            parts.append(self._share())
        if self.target:
            parts.append(self._needed(self.target))
        if self.explain:
            parts.append(self._meaning())
        length = total(loading**2 for loading in self._column(self.component).values())
        return Problem(
            stem=stem,
            parts=parts,
            check=f"A component's squared loadings should total 1, rounding aside. For "
            f"PC{self.component} they total {num(length, 2)}.",
        )

    @property
    def _described(self) -> bool:
        return any(SETTINGS[self.setting].words_for(name) != name for name in self.loadings)

    @property
    def _variances(self) -> Sequence[Decimal]:
        return self.variances or [value * value for value in self.sdev]

    @property
    def _total(self) -> Fraction:
        size = len(self.loadings)
        return total(self._variances) if len(self._variances) == size else Fraction(size)

    def _column(self, component: int) -> Values:
        return {name: row[component - 1] for name, row in self.loadings.items()}

    def _centred(self, name: str) -> Decimal:
        return self.case[name] - (self.center[name] if self.center else 0)

    def _prepared(self, name: str) -> Fraction:
        return fraction(self._centred(name)) / fraction(self.scale[name] if self.scale else 1)

    def _scree(self) -> Plot:
        points = list(enumerate(self.variances, 1))
        return chart(
            "Scree plot: the variance of each component.",
            axis("Component", 0, len(points), 1),
            axis_over("Variance", [0, self.variances[0] * Decimal("1.1")], 4),
            [line(points), dots(points), *(label(at, num(at[1]), "above-right") for at in points)],
        )

    def _score(self) -> AnyPart:
        name, loadings = f"PC{self.component}", self._column(self.component)
        prepared = {variable: self._prepared(variable) for variable in loadings}
        other = 2 if self.component == 1 else 1
        has_other = len(next(iter(self.loadings.values()))) > 1
        score = _dot(loadings, prepared)
        steps: list[Block] = []
        if self.center:
            worked = listing(
                f"${self._preparation(v)} = {num(z)}$ for `{v}`" for v, z in prepared.items()
            )
            also = " and divide by the standard deviation" if self.scale else ""
            steps.append(f"Subtract the mean{also}: {worked}.")
        terms = " + ".join(rf"{paren(loadings[v])} \times {paren(z)}" for v, z in prepared.items())
        return ask.number(
            "score",
            f"What is this {SETTINGS[self.setting].case}'s score on {name}?",
            answer=score,
            places=2,
            traps=[
                RAW.gives(
                    _dot(loadings, self.case) if self.center else None,
                    "The loadings apply to the values as the analysis prepared them. Start by "
                    "subtracting each mean.",
                ),
                UNSCALED.gives(
                    _dot(loadings, {v: self._centred(v) for v in loadings}) if self.scale else None,
                    "After subtracting the mean, divide by the standard deviation.",
                ),
                OTHER_COMPONENT.gives(
                    _dot(self._column(other), prepared) if has_other else None,
                    f"That is the score on PC{other}. Use the column {name}.",
                ),
                UNSIGNED.gives(
                    _dot({v: abs(loading) for v, loading in loadings.items()}, prepared),
                    "A negative loading keeps its sign in the sum.",
                ),
            ],
            marks=2 if self.center else 1,
            hints=[
                *(["Prepare the values as the analysis did."] if self.center else []),
                f"A score is a weighted sum, and the weights are the column {name}.",
            ],
            steps=[*steps, f"Multiply by the loadings, and add: ${terms} {equals(score, 2)}$."],
        )

    def _preparation(self, name: str) -> str:
        gap = f"{num(self.case[name])} - {paren(self.center[name] if self.center else 0)}"
        return frac(gap, self.scale[name]) if self.scale else gap

    def _share(self) -> AnyPart:
        variances, first, size = self._variances, self.first, len(self.loadings)
        partial = len(variances) < size
        terms = [f"{num(s)}^2" for s in self.sdev] or list(map(num, variances))
        share = total(variances[:first]) / self._total
        if partial:
            whole = str(size)
            step = f"Each standardised variable has variance 1, so the total variance is {size}."
        else:
            whole = num(self._total)
            step = f"The total variance is ${' + '.join(terms)} = {whole}$."
        subject = "does PC1" if first == 1 else f"do the first {first} components together"
        deviations = total(self.sdev[:first]) / (size if partial else total(self.sdev) or 1)
        fourth = [value * value for value in self.variances]
        return ask.number(
            "share",
            f"What percentage of the total variance {subject} explain?",
            answer=100 * share,
            places=1,
            percent=True,
            within=(0, 100),
            traps=[
                DEVIATIONS.gives(
                    100 * deviations if self.sdev else None,
                    "`sdev` holds standard deviations. Square them: PC1's variance is "
                    f"${terms[0]}$.",
                ),
                SHOWN_ONLY.gives(
                    100 * total(variances[:first]) / total(variances) if partial else None,
                    f"There are {size} components, and the total includes those that are not "
                    "shown.",
                ),
                SQUARED_TWICE.gives(
                    100 * total(fourth[:first]) / total(fourth) if fourth else None,
                    "The plot shows variances, so they need no squaring.",
                ),
                NOT_CUMULATIVE.gives(
                    100 * fraction(variances[first - 1]) / self._total if first > 1 else None,
                    f"That is the share of PC{first} alone.",
                ),
            ],
            hints=[
                "What is the variance of one standardised variable, and so of all of them?"
                if partial
                else "Work with variances, and divide by the total over all components."
            ],
            steps=[
                step,
                f"The share is ${frac(' + '.join(terms[:first]), whole)} {equals(share, 3)}$, or "
                f"{percent(share, 1)}.",
            ],
        )

    def _needed(self, target: int) -> AnyPart:
        variances = self._variances
        running = list(accumulate(variances))
        shares = [fraction(value) / self._total for value in running]
        needed = 1 + sum(100 * share < target for share in shares)
        rows = [
            (n, v, percent(s, 1)) for n, (v, s) in enumerate(zip(running, shares, strict=True), 1)
        ]
        return ask.count(
            "needed",
            f"What is the smallest number of components that explains at least {target}% of the "
            "total variance?",
            answer=needed,
            within=(1, len(variances)),
            traps=[
                STOPPED_SHORT.gives(
                    needed - 1 or None, f"Their share together is still below {target}%."
                ),
                ABOVE_AVERAGE.gives(
                    sum(len(variances) * value > self._total for value in variances) or None,
                    "That keeps the components of above-average variance, which is another rule. "
                    f"Add shares until they reach {target}%.",
                ),
            ],
            hints=["Keep a running total of the variances, from the largest."],
            steps=[
                f"Keep a running total, and divide it by {num(self._total)}.",
                table(["Components", "Variance", "Share"], rows),
                f"The share first reaches {target}% with {counted(needed, 'component')}.",
            ],
        )

    def _meaning(self) -> AnyPart:
        setting, name = SETTINGS[self.setting], f"PC{self.component}"
        loadings = self._column(self.component)
        large = {
            v: x for v, x in loadings.items() if 5 * abs(x) >= 2 * max(map(abs, loadings.values()))
        }
        more, fewer = (
            listing((setting.words_for(v) for v, x in large.items() if x * sign > 0), empty="")
            for sign in (1, -1)
        )
        pattern = (
            ", but ".join(
                f"{side} {words} than average"
                for side, words in (("more", more), ("fewer", fewer))
                if words
            )
            or "nothing unusual"
        )
        kind = "sets some measures against others" if more and fewer else "blends related measures"
        return ask.written(
            "meaning",
            f"Explain to {setting.reader} what {name} measures and what a high score says about a "
            f"{setting.case}, in two or three sentences without technical terms.",
            answer=f"This score {kind}, to give a single number. A {setting.case} with a high "
            f"score tends to have {pattern}; a low score means the reverse. It describes how "
            f"{setting.cases} differ, and does not by itself predict any outcome.",
            checklist=[
                "Names the variables with the largest loadings, in plain words.",
                f"Gets the direction right: a high score means {pattern}.",
                "Does not treat the score as a prediction of claims or profit.",
            ],
            hints=["Look at which loadings are large, and whether their signs agree."],
        )


def _dot(loadings: Values, values: Mapping[str, Exact]) -> Fraction:
    return total(fraction(loading) * fraction(values[name]) for name, loading in loadings.items())
