from collections.abc import Mapping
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
    Problem,
    Question,
    added,
    ask,
    draw_until,
    equals,
    frac,
    fraction,
    given,
    grid,
    listing,
    num,
    paren,
    require,
    rounded,
    table,
    total,
    worked,
)
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.printouts.prcomp import printed
from examdrill_bank.common.scenarios.components import (
    SETTINGS,
    Loadings,
    SettingName,
    draw_components,
)
from examdrill_bank.unsupervised._variance import DEVIATIONS, Spread

Values = dict[str, Decimal]

RAW = Misconception("scored-raw-values", "Applying the loadings to the raw values")
UNSCALED = Misconception("centred-not-scaled", "Centring the values without scaling them")
OTHER_COMPONENT = Misconception("wrong-component", "Using another component's loadings")
UNSIGNED = Misconception("dropped-loading-signs", "Ignoring the signs of the loadings")


class PrincipalComponents(Question):
    """Compute a score from loadings, and the variance explained; read a scree plot."""

    title = "Reading principal components"
    catches = (RAW, DEVIATIONS)

    loadings: Loadings = given(
        'Every variable\'s loadings on PC1, PC2 and so on: {"x": [0.6, -0.8], "y": [0.8, 0.6]}.'
    )
    case: Values = given("One case's value of each variable.")
    center: Values | None = given(
        "Each variable's mean, unless the case is already standardised.", default=None
    )
    scale: Values | None = given(
        "Each variable's standard deviation, to scale the case by.", default=None
    )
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
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> "PrincipalComponents":
        setting = draw_setting(rng, SETTINGS)
        variables = SETTINGS[setting].variables
        zs = {
            v.name: rng.choice(grid("0.5", "2.0", "0.5")) * rng.choice([1, -1]) for v in variables
        }
        raw, component = level != "easy", rng.randint(1, 2)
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
            fits = {
                "easy": len(shares) == 1,
                "medium": sum(variances) == 5 and bool(targets),
                # A written answer should not hang on which loadings count as large.
                "hard": len(_large({v: row[component - 1] for v, row in loadings.items()})) == 5,
            }
            if not fits[level]:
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
                component=component,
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
                total(self._spread.variances) <= self._spread.whole,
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
            prepared, values = "Each variable was standardised first.", "standardised values"
        stem: list[Block] = [
            f"{setting.owner} finds the principal components of {size} variables measured on its "
            f"{setting.cases}. {prepared}",
            printed(self.loadings, self.sdev, len(self.sdev) == size),
            *([self._spread.scree()] if self.variances else []),
            f"The table gives one {setting.case}'s {values}.",
            table(
                ["Variable", *(["Meaning"] if self._described else []), *shown],
                [
                    [
                        f"`{name}`",
                        *([setting.variable(name).words] if self._described else []),
                        *(column[name] for column in shown.values()),
                    ]
                    for name in self.loadings
                ],
            ),
        ]
        parts = [self._score()]
        if self._spread.variances:
            parts.append(self._spread.share_part(self.first))
        if self.target:
            parts.append(self._spread.needed_part(self.target))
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
        return any(SETTINGS[self.setting].variable(name).words != name for name in self.loadings)

    @property
    def _spread(self) -> Spread:
        return Spread(len(self.loadings), self.sdev, self.variances)

    def _column(self, component: int) -> Values:
        return {name: row[component - 1] for name, row in self.loadings.items()}

    def _centred(self, name: str) -> Decimal:
        return self.case[name] - (self.center[name] if self.center else 0)

    def _prepared(self, name: str) -> Fraction:
        return fraction(self._centred(name)) / fraction(self.scale[name] if self.scale else 1)

    def _score(self) -> AnyPart:
        name, loadings = f"PC{self.component}", self._column(self.component)
        prepared = {variable: self._prepared(variable) for variable in loadings}
        other = 2 if self.component == 1 else 1
        has_other = len(next(iter(self.loadings.values()))) > 1
        score, treated = _dot(loadings, prepared), "standardised" if self.scale else "centred"
        steps: list[Block] = []
        if self.center:
            working = listing(
                f"${self._preparation(v)} = {num(z)}$ for `{v}`" for v, z in prepared.items()
            )
            also = " and divide by the standard deviation" if self.scale else ""
            steps.append(f"Subtract the mean{also}: {working}.")
        terms = " + ".join(rf"{paren(loadings[v])} \times {paren(z)}" for v, z in prepared.items())
        return ask.number(
            "score",
            f"What is this {SETTINGS[self.setting].case}'s score on {name}?",
            answer=score,
            places=2,
            unit="",
            called=("score", name, f"score on {name}", f"z{self.component}"),
            routes=[added(loadings[v] * worked(z) for v, z in prepared.items())],
            traps=[
                RAW.gives(
                    _dot(loadings, self.case) if self.center else None,
                    f"The loadings apply to the {treated} values. Start by subtracting each mean.",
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
                *([f"Find the {treated} values first."] if self.center else []),
                f"A score is a weighted sum, and the weights are the column {name}.",
            ],
            steps=[*steps, f"Multiply by the loadings, and add: ${terms} {equals(score, 2)}$."],
        )

    def _preparation(self, name: str) -> str:
        gap = f"{num(self.case[name])} - {paren(self.center[name] if self.center else 0)}"
        return frac(gap, self.scale[name]) if self.scale else gap

    def _meaning(self) -> AnyPart:
        setting, name = SETTINGS[self.setting], f"PC{self.component}"
        large = _large(self._column(self.component))
        more, fewer = (
            listing((setting.variable(v).words for v, x in large.items() if x * sign > 0), empty="")
            for sign in (1, -1)
        )
        sides = (("above", more), ("below", fewer))
        pattern = (
            ", but ".join(f"{side} average for {words}" for side, words in sides if words)
            or "close to average"
        )
        kind = "sets some measures against others" if more and fewer else "blends related measures"
        return ask.written(
            "meaning",
            f"Explain to {setting.reader} what {name} measures and what a high score says about a "
            f"{setting.case}, in two or three sentences without technical terms.",
            answer=f"This score {kind}, to give a single number. A {setting.case} with a high "
            f"score tends to be {pattern}; a low score means the reverse. It describes how "
            f"{setting.cases} differ, and does not by itself predict any outcome.",
            checklist=[
                "Names the variables with the largest loadings, in plain words.",
                f"Gets the direction right: a high score means {pattern}.",
                "Does not treat the score as a prediction of claims or profit.",
            ],
            hints=["Look at which loadings are large, and whether their signs agree."],
        )


def _large(loadings: Values) -> Values:
    """The loadings that are at least a quarter of the size of the largest."""
    largest = max(map(abs, loadings.values()))
    return {name: loading for name, loading in loadings.items() if 4 * abs(loading) >= largest}


def _dot(loadings: Values, values: Mapping[str, Exact]) -> Fraction:
    return total(fraction(loading) * fraction(values[name]) for name, loading in loadings.items())
