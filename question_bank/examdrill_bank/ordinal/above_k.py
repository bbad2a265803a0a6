from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from random import Random
from typing import Literal, Self

from examdrill.author import Code, Level, Misconception, Page, Problem, Question, Unit, Worked
from examdrill.author import added, exact, fmt, given, pick, require, require_names, table, worked
from examdrill_bank.common.businesses.setting import Setting, draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Grade
from examdrill_bank.common.businesses.variables import Variable
from examdrill_bank.common.printouts.tables import column, common_places, frame
from examdrill_bank.common.scenarios.ordered_levels import MOST_LEVELS, SETTINGS, SettingName
from examdrill_bank.common.scenarios.ordered_levels import features_for, introduction, noun, subject
from examdrill_bank.common.scenarios.ordered_levels import worst_rarest
from examdrill_bank.common.statistics import ordinal
from examdrill_bank.common.statistics.odds import logistic
from examdrill_bank.common.statistics.ordinal import PLACES, WORKING_PLACES, Estimate
from examdrill_bank.ordinal import _chances as shared
from examdrill_bank.ordinal._misconceptions import LOGIT_GAP, RUNNING_TOTAL, WRONG_SPLIT, WRONG_TAIL

NEXT_LEVEL_ONLY = Misconception("one-level-as-target", "Marking one level, not all those above")
MULTIPLIED = Misconception("multiplied-split-chances", "Treating the splits as independent events")
SAME_SIGN = Misconception("same-sign-one-slope", "Taking slopes of one sign for one slope")
ANY_GAP = Misconception("ignored-slope-errors", "Comparing slopes without their standard errors")

Estimates = tuple[Estimate, ...]


class AboveK(Question):
    """Recode levels as above-k targets, recover level probabilities, and compare the slopes."""

    title = "A yes-or-no model for each split"
    catches = (RUNNING_TOTAL,)

    above: tuple[Decimal, ...] = given(
        "One case's 2 to 6 predictions of Y > 1, Y > 2 and so on, which may not rise. Log-odds lie "
        "from -20 to 20."
    )
    scale: Literal["probability", "log-odds"] = given(
        "What the predictions are.", default="probability"
    )
    level: int = given("The level to ask about; neither the lowest nor the highest.", default=2)
    actual: dict[str, int] | None = given(
        'The levels of up to 12 cases, to recode: {"A": 3, "B": 1}.', default=None
    )
    counts: tuple[int, ...] | None = given(
        "How many training cases are at each level; at least 1.", default=None
    )
    slopes: tuple[Estimates, Estimates] | None = given(
        "For exactly two features, [slope, standard error] from each split's model. Slopes lie "
        "from -20 to 20.",
        default=None,
    )
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        levels = {"easy": rng.choice([3, 4]), "medium": 5, "hard": 4}[level]
        asked, setting = rng.randint(2, levels - 1), draw_setting(rng, SETTINGS)
        if level == "hard":
            log_odds = pick.draw_until(
                lambda: sorted(rng.sample(pick.grid("-2.4", "2.4", "0.3"), 3), reverse=True),
                lambda z: ordinal.rounds_safely(ordinal.from_above([*map(logistic, z)])[asked - 1]),
            )
            slopes = _draw_slopes(rng, sign=1), _draw_slopes(rng, sign=-1)
            return cls(
                above=tuple(log_odds), scale="log-odds", level=asked, slopes=slopes, setting=setting
            )
        best = rng.randint(1, levels)

        def is_clear(above: list[Decimal]) -> bool:
            chances = ordinal.from_above(above)
            return 25 * min(chances) >= 1 and ordinal.likeliest(chances, Fraction(2, 100)) == best

        notches = pick.grid("0.04", "0.96", "0.01")
        above = tuple(
            pick.draw_until(lambda: sorted(rng.sample(notches, levels - 1), reverse=True), is_clear)
        )
        if level == "medium":
            counts = worst_rarest(SETTINGS[setting], rng.sample(range(40, 400, 5), levels))
            return cls(above=above, level=asked, counts=counts, setting=setting)
        actual = [*range(1, levels + 1), *rng.choices(range(1, levels + 1), k=7 - levels)]
        named = dict(zip("ABCDEFG", rng.sample(actual, 7), strict=True))
        return cls(above=above, level=asked, actual=named, setting=setting)

    @property
    def context(self) -> Setting[Grade]:
        return SETTINGS[self.setting]

    def validate(self) -> None:
        splits = len(self.above)
        low, high = (0, 1) if self.scale == "probability" else (-20, 20)
        require(2 <= splits < MOST_LEVELS, "above", f"needs 2 to {MOST_LEVELS - 1} entries")
        require(
            all(low <= p <= high for p in self.above), "above", f"must lie from {low} to {high}"
        )
        require(
            all(a >= b for a, b in pairwise(self.above)),
            "above",
            "may not rise, or some level's probability would be negative",
        )
        require(2 <= self.level <= splits, "level", f"must be from 2 to {splits}")
        if self.actual:
            require_names("actual", self.actual)
            known = all(1 <= level <= splits + 1 for level in self.actual.values())
            require(
                known and len(self.actual) <= 12,
                "actual",
                f"needs up to 12 cases, at levels from 1 to {splits + 1}",
            )
        if self.counts is not None:
            require(
                len(self.counts) == splits + 1 and min(self.counts) > 0,
                "counts",
                f"needs {splits + 1} positive counts, one for each level",
            )
        for estimates in self.slopes or ():
            require(
                len(estimates) == splits and all(error > 0 for _, error in estimates),
                "slopes",
                f"needs {splits} pairs for each feature, with positive standard errors",
            )
            require(all(abs(b) <= 20 for b, _ in estimates), "slopes", "must lie from -20 to 20")

    def pose(self) -> Problem:
        s, levels = self.context, len(self.above) + 1
        places = WORKING_PLACES if self.scale == "log-odds" else common_places(self.above)
        above = [exact.rounded(chance, places) for chance in self._above()]
        chances = ordinal.from_above(above)
        summary = shared.level_table({"$P(Y > k)$": [*above, 0], "$P(Y = k)$": chances})
        page = Page()
        page.say(f"""{introduction(s, levels)} For each $k$ from 1 to {levels - 1}, an analyst makes
            a target `above_k` that is 1 if $Y > k$ and 0 otherwise, and fits a separate logistic
            regression to it on all the training data.""")
        if self.actual:
            self._recode(page, self.actual)
        if self.counts:
            self._count_positives(page, self.counts)
        page.say(f"For one new {s.case}, each model gives the {self.scale} that its target is 1.")
        targets = [f"`above_{k}`" for k in range(1, levels)]
        page.say(table(["Target", *targets], [[self.scale.capitalize(), *self.above]]))
        found = {self.level: self._one_level(page)}
        if self.slopes:
            features = features_for(s, [sum(b for b, _ in fits) > 0 for fits in self.slopes])
            slopes = dict(zip(features, self.slopes, strict=True))
            self._show_slopes(page, slopes)
            self._compare_slopes(page, slopes)
            self._advise(page, slopes)
        elif self.actual:
            self._lowest_level(page)
        lead = ordinal.ROUNDING_LEAD if self.scale == "log-odds" else 0
        if self.slopes or self.actual or not ordinal.likeliest(chances, lead):
            page.review(summary)
        else:
            step = "Subtract each $P(Y > k)$ from the one before it, starting from 1."
            part = shared.ask_likeliest(page, s, chances, found, step, summary)
            part.trap(RUNNING_TOTAL, "level-2")
            part.why(f"""The largest prediction, {fmt.num(self.above[0])}, is for all the levels
                from 2 upwards together.""")
            shared.trap_median(part, chances)
        page.check(f"""The predictions never rise with $k$, so no level's probability is negative,
            and ${added(chances):tex} = 1$.""")
        return page.problem()

    def _recode(self, page: Page, actual: dict[str, int]) -> None:
        s, k, levels = self.context, self.level - 1, ["Level", *map(str, actual.values())]
        page.say(f"These are some of the training {s.cases}.")
        page.say(table([s.case.capitalize(), *actual], [levels]))
        ones = [name for name, y in actual.items() if y > k]
        part = page.cases("recoded", ones, actual, unit=Unit(s.cases, also=("cases",)))
        part.work(0)
        part.ask(f"Which of the training {s.cases} shown have `above_{k}` equal to 1?")
        part.hint(f"Test $Y > {k}$ for each one in turn.")
        part.step(f"The target is 1 from level {k + 1} upwards.")
        recoded = [f"`above_{k}`", *(str(int(y > k)) for y in actual.values())]
        part.step(table(["", *actual], [levels, recoded]))
        part.trap(WRONG_SPLIT, [name for name, y in actual.items() if y >= k])
        part.why(f"Level {k} itself is not above {k}.")
        part.trap(NEXT_LEVEL_ONLY, [name for name, y in actual.items() if y == k + 1])
        part.why(f"Every level above {k} counts, not only level {k + 1}.")
        part.trap(WRONG_TAIL, [name for name, y in actual.items() if y <= k])
        part.why(f"Those are not above level {k}, so they get 0.")

    def _count_positives(self, page: Page, counts: tuple[int, ...]) -> None:
        k, cases = self.level - 1, self.context.cases
        page.say("The training data are spread over the levels as follows.")
        page.say(shared.level_table({cases.capitalize(): counts}))
        ones = added(counts[k:])
        unit = Unit(cases, also=(f"training {cases}", "cases", "rows", "observations", "positives"))
        part = page.count("positives", ones, unit=unit, within=(0, sum(counts)))
        part.ask(f"How many training {cases} have `above_{k}` equal to 1?")
        part.hint(f"Which levels pass the test $Y > {k}$?")
        part.step(f"Add the {cases} from level {k + 1} upwards: ${ones:=}$.")
        part.trap(WRONG_SPLIT, ones + counts[k - 1])
        part.why(f"That includes the {counts[k - 1]} at level {k}, which is not above {k}.")
        part.trap(NEXT_LEVEL_ONLY, counts[k])
        part.why(f"That is level {k + 1} alone; the higher levels count too.")
        part.trap(WRONG_TAIL, sum(counts[:k]), f"Those are not above level {k}, so they get 0.")

    def _one_level(self, page: Page) -> Worked:
        s, k, above = self.context, self.level, self._above()
        (high, low), (first, second) = above[k - 2 : k], self.above[k - 2 : k]
        gap, is_logit = worked(first) - second, self.scale == "log-odds"
        if is_logit:
            part = page.share("level", high - low, places=PLACES)
        else:
            part = page.share("level", gap)
        part.ask(f"""What is the probability that the new {subject(s)} is exactly
            {s.target.level(k, len(above) + 1)}?""")
        part.called(*shared.chance_names(f"Y = {k}"))
        part.hint(f"Which two targets tell level {k} from its neighbours?")
        part.step(f"Being at level {k} means being above level {k - 1} but not above level {k}.")
        if is_logit:
            places = ordinal.working_places(high, low)
            upper, lower = shared.chance_of(worked(first)), shared.chance_of(worked(second))
            chance = upper.result(places) - lower.result(places)
            part.route(*shared.level_routes(worked(first), worked(second)))
            part.hint("Log-odds $z$ give the probability $1 / (1 + e^{-z})$.")
            part.step(f"""Turn the log-odds into probabilities:
                $P(Y > {k - 1}) = {upper:={places}}$ and $P(Y > {k}) = {lower:={places}}$.""")
            part.step(rf"Subtract: $P(Y = {k}) \approx {chance:={PLACES}}$.")
        else:
            part.step(f"So $P(Y = {k}) = P(Y > {k - 1}) - P(Y > {k}) = {gap:=}$.")
        part.hint("Take the probability of the smaller group from that of the larger.")
        part.trap(RUNNING_TOTAL, high)
        part.why(f"That is $P(Y > {k - 1})$, which includes everything above level {k} as well.")
        part.trap(WRONG_SPLIT, ordinal.from_above(above)[k])
        part.why(f"""That is the probability of level {k + 1}. Level {k} lies between
            `above_{k - 1}` and `above_{k}`.""")
        part.trap(WRONG_TAIL, 1 - low)
        part.why(rf"That is $P(Y \le {k})$, which includes everything below level {k} as well.")
        if is_logit:
            part.trap(LOGIT_GAP, logistic(gap.value))
            part.why(f"""That converts the gap of {gap} between the log-odds. Convert each to a
                probability first, and then subtract.""")
        part.trap(MULTIPLIED, high * (1 - low))
        part.why(f"""Whatever is above level {k} is also above level {k - 1}, so the two events are
            not independent.""")
        return part.answer

    def _lowest_level(self, page: Page) -> None:
        s, (first, second, *_), prediction = self.context, self._above(), worked(self.above[0])
        if self.scale == "log-odds":
            part = page.share("lowest", 1 - first, places=PLACES)
            part.route(*shared.remainder_routes(prediction))
            working = f"{1 - shared.chance_of(prediction):={PLACES}}"
        else:
            part = page.share("lowest", 1 - prediction)
            working = f"{1 - prediction:=}"
        part.ask(f"""What is the probability that the new {subject(s)} is
            {s.target.level(1, len(self.above) + 1)}?""")
        part.called(*shared.chance_names("Y = 1"))
        part.hint("Level 1 is all that is left when the higher levels are taken away.")
        part.step(f"$P(Y = 1) = 1 - P(Y > 1) = {working}$.")
        part.trap(WRONG_TAIL, first, "That is the probability of every level except level 1.")
        part.trap(WRONG_SPLIT, first - second, "That is the probability of level 2.")

    def _show_slopes(self, page: Page, slopes: dict[Variable, Estimates]) -> None:
        rows = [
            (feature.name, f"above_{k}", b, error)
            for feature, fits in slopes.items()
            for k, (b, error) in enumerate(fits, 1)
        ]
        terms, targets, estimates, errors = zip(*rows, strict=True)
        output = {"term": terms, "target": targets}
        numbers = {"estimate": column(estimates), "std.error": column(errors)}
        glossary = fmt.listing(f"`{f.name}` is {f.meaning}" for f in slopes)
        page.say(rf"""The models have two features: {glossary}. As a rough guide, two estimates with
            standard errors $s$ and $t$ differ by more than chance if their gap is over
            $2 \sqrt{{s^2 + t^2}}$. The models can share one slope for a feature if no two of its
            estimates differ by that much.""")
        page.say(Code(f"> slopes\n{frame({**output, **numbers})}"))

    def _compare_slopes(self, page: Page, slopes: dict[Variable, Estimates]) -> None:
        first, second = (feature.name for feature in slopes)
        key = _which(*map(_can_share, slopes.values()))
        options = {
            "both": "For both features",
            "first": f"For `{first}` only",
            "second": f"For `{second}` only",
            "neither": "For neither feature",
        }
        part = page.choice("one-slope", key, options, marks=2)
        part.work(4)
        part.ask("By that guide, for which features can the models share one slope?")
        part.wording("both", "both", "both features")
        part.wording("both", f"{first} and {second}", f"{second} and {first}")
        part.wording("first", first)
        part.wording("second", second)
        part.wording("neither", "neither", "none", "neither feature")
        part.hint("For each feature, start with the two estimates that are furthest apart.")
        for feature, fits in slopes.items():
            j, k = ordinal.furthest_apart(fits).splits
            (low, s), (high, t) = sorted([fits[j - 1], fits[k - 1]])
            limit = 2 * (worked(s) ** 2 + worked(t) ** 2).sqrt()
            part.step(f"""For `{feature.name}`, `above_{j}` and `above_{k}` are the furthest apart
                for their errors. Their gap is ${worked(high) - low:=}$, and the limit is
                ${limit:={common_places([low, high, s, t]) + 1}}$.""")
            if _can_share(fits):
                part.add("The gap is within it, so the models can share a slope.")
            else:
                part.add("The gap is over it, so one slope will not do.")
        one_sign = (len({b > 0 for b, _ in fits}) == 1 for fits in slopes.values())
        part.trap(SAME_SIGN, _which(*one_sign))
        part.why("""Slopes can point the same way and still differ in size by more than chance
            explains.""")
        one, two = (max(fits)[0] - min(fits)[0] for fits in slopes.values())
        closer = _which(one < two, two < one)
        part.trap(ANY_GAP, _which(not one, not two) if closer == key else closer)
        part.why(f"""The estimates differ by up to {fmt.trimmed(one, 2)} for `{first}` and
            {fmt.trimmed(two, 2)} for `{second}`, but the size of a gap settles nothing. Judge each
            against its own standard errors.""")

    def _advise(self, page: Page, slopes: dict[Variable, Estimates]) -> None:
        s, differing = self.context, [f for f, fits in slopes.items() if not _can_share(fits)]
        effects = ", and ".join(_effect(f, slopes[f]) for f in differing or slopes)
        advice = "keep the separate models" if differing else "switch to the single model"
        part = page.written("advice")
        part.work(7)
        part.ask(f"""One ordered logit model, with one slope for each feature, could replace the
            separate models. In four or five sentences, advise {s.reader} whether to switch. Give
            the evidence, and a drawback of separate models.""")
        part.hint("""Say what the single model assumes, whether the slopes bear that out, and what
            it would gain.""")
        part.model(f"""{advice.capitalize()}. Depending on where we draw the line between levels,
            the odds that the {noun(s)} is above it are multiplied {effects}.""")
        part.point(f"Gives the advice: {advice}.")
        if differing:
            named = fmt.listing(f"`{feature.name}`" for feature in differing)
            part.model("""That is more variation than we would expect from chance, so one figure
                would overstate an effect at some levels and understate it at others. The price of
                separate models is that they are harder to explain and can contradict each other, so
                we should check that no level gets a negative probability.""")
            part.point(f"Says that, for {named}, the effect differs between splits beyond chance.")
        else:
            part.model("""That is no more variation than chance could explain, so there is no clear
                sign that one figure for each feature will not do. One model is easier to explain,
                has fewer numbers to estimate, and can never give a level a negative probability, as
                separate models can.""")
            part.point("Says that chance could explain the differences between splits.")
        # Between 1.5 and 3 standard errors, another test might well say otherwise.
        if 9 < 4 * max(ordinal.furthest_apart(fits).z_squared for fits in slopes.values()) < 36:
            part.model("The evidence is borderline, so a formal test should have the last word.")
        part.point("""Names a drawback of separate models: more to estimate and explain, or
            predictions that can cross.""")
        part.weak("The slopes are not all equal, so proportional odds fails and we cannot switch.")
        part.why("""Estimates always differ a little: what matters is whether they differ by more
            than their errors allow. It gives no figures and no drawback, in terms that the reader
            will not know.""")

    def _above(self) -> list[Fraction]:
        return [logistic(p) if self.scale == "log-odds" else Fraction(p) for p in self.above]


def _which(first: bool, second: bool) -> str:
    """The option that names the features which pass."""
    return ("neither", "first", "second", "both")[first + 2 * second]


def _can_share(fits: Estimates) -> bool:
    return ordinal.furthest_apart(fits).z_squared <= 4


def _effect(feature: Variable, fits: Estimates) -> str:
    """How far the feature's odds ratio ranges over the splits."""
    places = max(2, *(-error.adjusted() for _, error in fits))
    low, high = (fmt.num(exact.exp(b), places) for b, _ in (min(fits), max(fits)))
    factor = low if low == high else f"between {low} and {high}"
    return f"by {factor} for each extra {feature.increment}"


def _draw_slopes(rng: Random, sign: int) -> Estimates:
    """Three estimates that plainly agree or plainly differ, so that no other rule would dissent.

    Their scale varies so widely that neither the gaps nor the errors alone tell which.
    """
    scale = rng.choice(pick.decimals("0.02 0.03 0.04 0.06 0.08 0.12 0.16"))
    error, spread = (3 * scale / 2, 5 * scale / 2) if rng.random() < 0.6 else (scale, 5 * scale)
    gaps = [Decimal(0), spread * rng.choice(pick.grid("0.2", "0.8", "0.1")), spread]
    least, shares = rng.choice(pick.grid("0.15", "0.45", "0.01")), pick.grid("0.9", "1.1", "0.1")
    return tuple(
        (sign * exact.rounded(least + gap, 2), exact.rounded(error * rng.choice(shares), 2))
        for gap in sorted(gaps, reverse=rng.random() < 0.5)
    )
