from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate
from random import Random
from typing import Self

from examdrill.author import Cell, Exact, Level, Misconception, Page, Problem, Unit, Worked
from examdrill.author import added, exact, fmt, given, mock_step, pick, require, table, worked
from examdrill_bank.common.businesses.setting import Setting, draw_setting, setting_field
from examdrill_bank.common.printouts.prcomp import printed
from examdrill_bank.common.scenarios.components import SETTINGS, THEMES, Components, Fit
from examdrill_bank.common.scenarios.components import SettingName, Values, draw_components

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


class PrincipalComponents(Components):
    """Compute a score from loadings, and the variance explained; read a scree plot."""

    title = "Reading principal components"
    catches = (RAW, DEVIATIONS)
    serves = ("pa.3.2", "srm.5.1", "srm.5.2")
    mock_steps = (
        mock_step("score", serves="srm.5.1", omit="Scree plot"),
        mock_step("share", serves="srm.5.2", omit=("The table gives", "Meaning")),
        mock_step("needed", "medium", serves="srm.5.2", omit=("The table gives", "Meaning")),
    )

    component: int = given("The component whose score is asked for.", default=1)
    first: int = given("How many components' share of the variance is asked for.", default=1)
    target: int | None = given(
        "A percentage of the variance to reach. It needs every component's variance.", default=None
    )
    explain: bool = given(
        "Ask for the component's meaning in writing, as `target` does.", default=False
    )
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        setting = draw_setting(rng, SETTINGS)
        variables, sizes = SETTINGS[setting].variables, pick.grid("0.5", "2.0", "0.5")
        case = {v.name: rng.choice(sizes) * rng.choice([1, -1]) for v in variables}
        component, needed = rng.randint(1, 2), rng.randint(2, 4)
        first = 2 if level == "hard" else rng.randint(1, 2)

        def suits(fit: Fit) -> bool:
            if level == "easy":
                # Whoever takes the total as 5 should still reach the key.
                return _is_alike([worked(s) ** 2 for s in fit.sdev], first, 5)
            if level == "medium":
                return sum(fit.variances) == 5 and bool(_targets(fit.variances, needed))
            # A written answer should not hang on which loadings count as large.
            return len(_large({v: row[component - 1] for v, row in fit.loadings.items()})) == 5

        fit = pick.draw_until(lambda: draw_components(rng, list(case)), suits)
        center = scale = None
        if level != "easy":
            case = {v.name: v.at(case[v.name]).to_integral_exact() for v in variables}
            center = {v.name: Decimal(v.mean) for v in variables}
            scale = {v.name: Decimal(v.deviation) for v in variables}
        return cls(
            loadings=fit.loadings,
            case=case,
            center=center,
            scale=scale,
            sdev={"easy": fit.sdev, "medium": (), "hard": fit.sdev[:3]}[level],
            variances=fit.variances if level == "medium" else (),
            component=component,
            first=first,
            target=rng.choice(_targets(fit.variances, needed)) if level == "medium" else None,
            explain=level == "hard",
            setting=setting,
        )

    @property
    def context(self) -> Setting[None]:
        return SETTINGS[self.setting]

    def validate(self) -> None:
        super().validate()
        columns, shown = self.columns, len(self.spread)
        require(1 <= self.component <= columns, "component", f"must be from 1 to {columns}")
        require(not shown or 1 <= self.first <= shown, "first", f"must be from 1 to {shown}")
        if self.target is not None:
            require(not self.is_partial, "target", "needs every component's 'sdev' or 'variances'")
            require(0 < self.target <= 100, "target", "must be a percentage from 1 to 100")

    def pose(self) -> Problem:
        page = Page()
        self._stem(page)
        self._score(page)
        if self.spread:
            share = self._share(page)
            if self.target:
                self._needed(page, self.target, share)
        if self.explain or self.target:
            self._meaning(page)
        else:
            self._check_reading(page)
        length = added(loading**2 for loading in self.column(self.component).values())
        page.check(f"""A component's squared loadings should total 1, rounding aside. For
            PC{self.component} they total {length:2}.""")
        return page.problem()

    def _stem(self, page: Page) -> None:
        s = self.context
        page.say(f"""{s.owner} finds the principal components of {self.size} variables, measured for
            each {s.case}.""")
        is_standardised = bool(self.scale) or self.is_standardised
        if is_standardised:
            page.add("Each variable was standardized first.")
        else:
            page.add("Each variable was centred, but not scaled.")
        page.say(printed(self.loadings, self.sdev, not self.is_partial))
        if self.variances:
            page.say(self.scree())
        page.say(f"The table gives one {s.case}'s")
        if not self.center:
            page.add("standardized" if is_standardised else "centred")
        page.add("values.")
        meanings = {name: s.variable(name).words for name in self.loadings}
        columns: dict[str, Mapping[str, Cell] | None] = {
            "Meaning": meanings if list(meanings.values()) != list(meanings) else None,
            "Mean": self.center,
            "SD": self.scale,
            "Value": self.case,
        }
        shown = {heading: column for heading, column in columns.items() if column}
        rows = [[f"`{name}`", *(column[name] for column in shown.values())] for name in meanings]
        page.say(table(["Variable", *shown], rows))

    def _score(self, page: Page) -> None:
        name, loadings = f"PC{self.component}", self.column(self.component)
        prepared = {v: exact.fraction(self._prepared(v).value) for v in loadings}
        shown = {v: worked(z).result(_places(z)) for v, z in prepared.items()}
        score = added(loadings[v] * shown[v] for v in loadings)
        part = page.number("score", score, places=2, unit="", marks=2 if self.center else 1)
        part.work(4 if self.center else 2)
        part.ask(f"What is this {self.context.case}'s score on {name}?")
        part.called("score", name, f"score on {name}", f"z{self.component}")
        if self.center:
            treated = "standardized" if self.scale else "centred"
            also = " and divide by the standard deviation" if self.scale else ""
            rows = [(f"`{v}`", f"${self._prepared(v):={_places(z)}}$") for v, z in prepared.items()]
            part.hint(f"Find the {treated} values first.")
            part.step(f"Subtract the mean{also}.", table(["Variable", treated.title()], rows))
            part.trap(RAW, _dot(loadings, self.case))
            part.why(f"The loadings apply to the {treated} values. Start by subtracting each mean.")
            if self.scale:
                centred = {v: self.case[v] - mean for v, mean in self.center.items()}
                part.trap(UNSCALED, _dot(loadings, centred))
                part.why("After subtracting the mean, divide by the standard deviation.")
        part.hint(f"A score is a weighted sum, and the weights are the column {name}.")
        part.step(f"Multiply by the loadings, and add: ${score:=2}$.")
        if self.columns > 1:
            other = 2 if self.component == 1 else 1
            part.trap(OTHER_COMPONENT, _dot(self.column(other), prepared))
            part.why(f"That is the score on PC{other}. Use the column {name}.")
        part.trap(UNSIGNED, _dot({v: abs(loading) for v, loading in loadings.items()}, prepared))
        part.why("A negative loading keeps its sign in the sum.")

    def _share(self, page: Page) -> Worked:
        first, size = self.first, self.size
        variances = [worked(s) ** 2 for s in self.sdev] or list(map(worked, self.variances))
        whole = worked(size) if self.is_partial else added(variances)
        total = fmt.trimmed(whole.value)
        share = added(variances[:first]) / whole.shown(total)
        part = page.number("share", 100 * share, places=1, percent=True, within=(0, 100))
        part.work(2 if self.sdev and not self.is_partial else 1)
        subject = "does PC1" if first == 1 else f"do the first {first} components together"
        part.ask(f"What percentage of the total variance {subject} explain?")
        is_rounded = self.is_standardised and whole.value != size
        if is_rounded and (self.target or not _is_alike(variances, first, size)):
            part.ask(f"Take the total from the rounded figures that are shown, and not as {size}.")
        part.called("PVE", "share", "proportion", "explained", "explains", "variance explained")
        part.called("of variance", "of the variance", "of the total variance")
        part.called("cumulative" if first > 1 else "PC1")
        part.route(100 * added(variance / whole for variance in variances[:first]))
        if self.is_partial:
            part.hint("What is the variance of one standardized variable, and so of all of them?")
            part.step(f"Each standardized variable has variance 1, so the total is {size}.")
        else:
            part.hint("Work with variances, and divide by the total over all components.")
            part.step(f"The total variance is ${whole:tex} = {total}$.")
            if is_rounded:
                part.add(f"Rounding aside, that is {size}: 1 for each standardized variable.")
        part.step(f"The share is ${share:=3}$, or {fmt.percent(share.value, 1)}.")
        if self.sdev:
            deviations: Worked = whole if self.is_partial else added(self.sdev)
            part.trap(DEVIATIONS, 100 * added(self.sdev[:first]) / deviations)
            part.why(f"""`sdev` holds standard deviations. Square them: PC1's variance is
                ${variances[0]:tex}$.""")
        else:
            squares = [variance**2 for variance in variances]
            part.trap(SQUARED_TWICE, 100 * added(squares[:first]) / added(squares))
            part.why("The plot shows variances, so they need no squaring.")
        if self.is_partial:
            part.trap(SHOWN_ONLY, 100 * added(variances[:first]) / added(variances))
            part.why(f"There are {size} components, and the total includes those not shown.")
        if first > 1:
            part.trap(NOT_CUMULATIVE, 100 * variances[first - 1] / whole)
            part.why(f"That is the share of PC{first} alone.")
        return part.answer

    def _needed(self, page: Page, target: int, earlier: Worked) -> None:
        whole, running = self.total_variance, list(accumulate(self.spread))
        shares = [exact.fraction(variance) / whole for variance in running]
        # From the share that was asked for, the running total goes on from the learner's answer.
        reached = [worked(100 * share) for share in shares[:-1]]
        reached[self.first - 1 :] = [r - earlier.value + earlier for r in reached[self.first - 1 :]]
        needed = 1 + added(worked(target).above(percentage) for percentage in reached)
        unit = Unit("components", also=("PCs", "principal components"))
        part = page.count("needed", needed, unit=unit, within=(1, self.size))
        part.ask(f"""What is the smallest number of components needed to explain at least {target}%
            of the total variance?""")
        part.called("needed", "are needed", "first")
        part.hint("Keep a running total of the variances, from the largest.")
        rows = [(n + 1, running[n], fmt.percent(share, 1)) for n, share in enumerate(shares)]
        part.step(f"Keep a running total, and divide it by {fmt.num(whole)}.")
        part.step(table(["Components", "Variance", "Share"], rows))
        part.step(f"The share first reaches {target}% at PC{needed}, so the answer is {needed}.")
        part.trap(STOPPED_SHORT, needed - 1 or None)
        part.why(f"Their share together is still below {target}%.")
        part.trap(ABOVE_AVERAGE, sum(self.size * v > whole for v in self.spread) or None)
        part.why(f"""That keeps the components of above-average variance, which is another rule. Add
            shares until they reach {target}%.""")

    def _meaning(self, page: Page) -> None:
        s = self.context
        measures, tendency = self._by_themes() or self._by_variables()
        part = page.written("meaning", marks=3 if self.target else 2)
        part.ask(f"""Explain to {s.reader} what PC{self.component} measures and what a high score
            says about a {s.case}, in two or three sentences without technical terms.""")
        part.hint("Look at which loadings are large, and whether their signs agree.")
        part.hint("What do the variables that share a sign have in common?")
        part.model(f"""This score {measures}. A {s.case} with a high score tends to {tendency},
            and one with a low score the reverse.""")
        part.point(f"Says what it measures, in these or like words: it {measures}.")
        part.point(f"Gets the direction right: a {s.case} with a high score tends to {tendency}.")
        if len(_large(self.column(self.component))) < self.size:
            part.add("Variables with small loadings may be named or left out.")
        if self.target:
            kept = fmt.percent(
                exact.fraction(self.spread[self.component - 1]) / self.total_variance, 0
            )
            part.ask("Add how much would be lost if that score alone replaced the variables.")
            part.model(f"""By itself it captures about {kept} of the variation among {s.cases}, and
                the rest would be lost.""")
            part.point(f"Says that it keeps about {kept} of the variation, and loses the rest.")
        name, loading = self._heaviest
        part.weak(f"""PC{self.component} is a linear combination of the variables. Its largest
            loading is {fmt.num(loading)}, on `{name}`.""")
        part.why(f"""It reads out the table in technical terms. It does not say what the variables
            have in common, or what a high score says about a {s.case}.""")

    def _check_reading(self, page: Page) -> None:
        s, (name, loading) = self.context, self._heaviest
        words = s.variable(name).words
        verdict, side = ("right", "above") if loading > 0 else ("wrong", "below")
        part = page.written("reading", marks=1)
        part.work(3)
        part.ask(f"""A report says that a {s.case} with a high score on PC{self.component} tends to
            be above average in {words}. In two plain sentences, tell {s.reader} whether that is
            right, and whether the score measures that alone.""")
        part.hint("Look at the sign of that variable's loading, and then at the other loadings.")
        part.model(f"""The report is {verdict}: a high score goes with being {side} average in
            {words}.""")
        part.point(f"""Says that the report is {verdict}: such a {s.case} tends to be {side}
            average.""")
        if len(_large(self.column(self.component))) > 1:
            part.model(f"""The score blends that with other measures, so it is only a tendency for
                any one {s.case}.""")
            part.point("Says that the score blends several variables.")
        else:
            part.model("The other measures count for little in this score.")
            part.point("Says that the other variables count for little.")
        part.weak(f"Yes, because `{name}` has a large loading.")
        part.why("""A loading's size says how much the variable counts, but its sign gives the
            direction. It also ignores the other variables.""")

    @property
    def _heaviest(self) -> tuple[str, Decimal]:
        """The variable that counts for most in the component, and its loading."""
        return max(self.column(self.component).items(), key=lambda item: abs(item[1]))

    def _by_themes(self) -> tuple[str, str] | None:
        """What the component measures and what a high score means, if it follows the story."""
        large, names = _large(self.column(self.component)), [v.name for v in self.context.variables]
        if self.setting not in THEMES or list(large) != names:
            return None
        is_high = [loading > 0 for loading in large.values()]
        if len(set(is_high[:3])) > 1 or len(set(is_high[3:])) > 1:
            return None
        first, second = THEMES[self.setting]
        one = first.high if is_high[0] else first.low
        other = second.high if is_high[3] else second.low
        if is_high[0] == is_high[3]:
            return f"combines {first.subject} with {second.subject}", f"{one} and to {other}"
        return f"sets {first.subject} against {second.subject}", f"{one} but to {other}"

    def _by_variables(self) -> tuple[str, str]:
        """The same for any loadings, from the names of the variables."""
        large, variable = _large(self.column(self.component)), self.context.variable
        more = fmt.listing((variable(v).words for v in large if large[v] >= 0), empty="")
        less = fmt.listing((variable(v).words for v in large if large[v] < 0), empty="")
        if more and less:
            tendency = f"be above average in {more}, but below average in {less}"
            return f"sets {more} against {less}", tendency
        side = "above" if more else "below"
        return f"sums up {more or less}", f"be {side} average in {more or less}"

    def _prepared(self, name: str) -> Worked:
        """The case's value of a variable, as the loadings need it."""
        value = worked(self.case[name])
        if self.center:
            value -= self.center[name]
        return value / self.scale[name] if self.scale else value


def _targets(variances: tuple[Decimal, ...], needed: int) -> list[int]:
    """The round percentages that clearly take so many of five components to reach."""
    reached = [20 * variance for variance in accumulate(variances)]
    return [t for t in range(60, 96, 5) if reached[needed - 2] + 1 < t < reached[needed - 1] - 1]


def _is_alike(variances: list[Worked], first: int, size: int) -> bool:
    """Whether taking the total as `size` gives the same share, even in four-place working."""
    explained = added(variances[:first])
    key = exact.rounded((explained / added(variances)).value, 3)
    return exact.fraction(abs(explained / size - key).value) < Fraction(4, 10_000)


def _places(value: Fraction) -> int:
    """Enough to write a value in full, or else enough to work with."""
    needed = exact.places_needed(value)
    return 4 if needed is None else needed


def _large(loadings: Values) -> Values:
    """The loadings that are at least a quarter of the size of the largest."""
    largest = max(map(abs, loadings.values()))
    return {name: loading for name, loading in loadings.items() if 4 * abs(loading) >= largest}


def _dot(loadings: Values, values: Mapping[str, Exact]) -> Fraction:
    return exact.total(exact.fraction(x) * exact.fraction(values[v]) for v, x in loadings.items())
