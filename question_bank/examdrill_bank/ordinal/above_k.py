from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from random import Random
from typing import Literal, Self

from examdrill.author import Code, Level, Misconception, Page, Problem, Question, Unit, Worked
from examdrill.author import added, exact, fmt, given, pick, require, require_names, table, worked
from examdrill_bank.common.businesses.setting import Setting, draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Grade
from examdrill_bank.common.printouts.tables import column, common_places, frame
from examdrill_bank.common.scenarios.ordered_levels import MOST_LEVELS, SETTINGS, SettingName
from examdrill_bank.common.scenarios.ordered_levels import features_for, introduction
from examdrill_bank.common.statistics import ordinal
from examdrill_bank.common.statistics.odds import logistic
from examdrill_bank.common.statistics.ordinal import PLACES, WORKING_PLACES
from examdrill_bank.ordinal import _chances as shared
from examdrill_bank.ordinal._misconceptions import LOGIT_GAP, RUNNING_TOTAL, WRONG_SPLIT, WRONG_TAIL

NEXT_LEVEL_ONLY = Misconception("one-level-as-target", "Marking one level, not all those above")
MULTIPLIED = Misconception("multiplied-split-chances", "Treating the splits as independent events")
SAME_SIGN = Misconception("same-sign-one-slope", "Taking slopes of one sign for one slope")
ANY_GAP = Misconception("ignored-slope-errors", "Comparing slopes without their standard errors")

Estimates = tuple[tuple[Decimal, Decimal], ...]


class AboveK(Question):
    """Recode levels as above-k targets, recover level probabilities, and compare the slopes."""

    title = "A yes-or-no model for each split"
    catches = (RUNNING_TOTAL,)

    above: tuple[Decimal, ...] = given("One case's predictions of Y > 1, Y > 2 and so on, falling.")
    scale: Literal["probability", "log-odds"] = given(
        "What the predictions are.", default="probability"
    )
    level: int = given("The level to ask about; neither the lowest nor the highest.", default=2)
    actual: dict[str, int] | None = given(
        'The levels of up to 12 cases, to recode: {"A": 3, "B": 1}.', default=None
    )
    counts: tuple[int, ...] | None = given(
        "How many training cases are at each level.", default=None
    )
    slopes: tuple[Estimates, Estimates] | None = given(
        "For each of two features, [slope, standard error] from each split's model.", default=None
    )
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        levels = {"easy": rng.choice([3, 4]), "medium": 5, "hard": 4}[level]
        asked, setting = rng.randint(2, levels - 1), draw_setting(rng, SETTINGS)
        if level == "hard":
            log_odds = pick.draw_until(
                lambda: sorted(rng.sample(pick.grid("-2.4", "2.4", "0.3"), 3), reverse=True),
                lambda z: ordinal.rounds_safely(ordinal.from_above(map(logistic, z))[asked - 1]),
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
            counts = tuple(rng.sample(range(40, 400, 5), levels))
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

    def pose(self) -> Problem:
        s, levels = self.context, len(self.above) + 1
        places = WORKING_PLACES if self.scale == "log-odds" else common_places(self.above)
        above = [exact.rounded(chance, places) for chance in self._above()]
        chances = [exact.rounded(chance, places) for chance in ordinal.from_above(above)]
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
            self._advise(page, self._compare_slopes(page, self.slopes))
        elif self.actual:
            self._lowest_level(page)
        if self.slopes or self.actual or not ordinal.likeliest(chances):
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
        part.ask(f"""What is the probability that the new {s.case} is at exactly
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
        part.ask(f"""What is the probability that the new {s.case} is at
            {s.target.level(1, len(self.above) + 1)}?""")
        part.called(*shared.chance_names("Y = 1"))
        part.hint("Level 1 is all that is left when the higher levels are taken away.")
        part.step(f"$P(Y = 1) = 1 - P(Y > 1) = {working}$.")
        part.trap(WRONG_TAIL, first, "That is the probability of every level except level 1.")
        part.trap(WRONG_SPLIT, first - second, "That is the probability of level 2.")

    def _compare_slopes(self, page: Page, slopes: tuple[Estimates, Estimates]) -> list[bool]:
        features, splits = features_for(self.context, [True, False]), len(self.above)
        first, second = names = [feature.name for feature in features]
        glossary = fmt.listing(f"`{f.name}` is {f.meaning}" for f in features)
        estimates, errors = zip(*slopes[0], *slopes[1], strict=True)
        output = {
            "term": [first] * splits + [second] * splits,
            "target": [f"above_{k}" for k in range(1, splits + 1)] * 2,
            "estimate": column(estimates),
            "std.error": column(errors),
        }
        page.say(f"""The models have two features: {glossary}. As a rough guide, the models can
            share one slope for a feature if some value lies within two standard errors of each of
            that feature's estimates.""")
        page.say(Code(f"> slopes\n{frame(output)}"))

        ends = [ordinal.overlap(fits) for fits in slopes]
        agree = [low <= high for low, high in ends]
        options = {
            "both": "For both features",
            "first": f"For `{first}` only",
            "second": f"For `{second}` only",
            "neither": "For neither feature",
        }
        part = page.choice("one-slope", _which(*agree), options, marks=2)
        part.ask("By that guide, for which features can the models share one slope?")
        part.wording("both", "both", "both features")
        part.wording("both", f"{first} and {second}", f"{second} and {first}")
        part.wording("first", first)
        part.wording("second", second)
        part.wording("neither", "neither", "none", "neither feature")
        part.hint("Put an interval of two standard errors either side of each estimate.")
        part.step("Go two standard errors either side of each estimate.")
        rows = [
            [f"`above_{k}`", *(f"{fmt.num(b - 2 * e)} to {fmt.num(b + 2 * e)}" for b, e in fits)]
            for k, fits in enumerate(zip(*slopes, strict=True), 1)
        ]
        part.step(table(["Target", f"`{first}`", f"`{second}`"], rows, align="lrr"))
        for name, (low, high) in zip(names, ends, strict=True):
            if low <= high:
                part.step(f"""For `{name}`, every interval holds the values from {fmt.num(low)} to
                    {fmt.num(high)}, so the models can share a slope.""")
            else:
                part.step(f"""For `{name}`, one interval ends at {fmt.num(high)} and another starts
                    at {fmt.num(low)}, so no value is in all of them.""")
        part.trap(SAME_SIGN, _which(*(len({b > 0 for b, _ in fits}) == 1 for fits in slopes)))
        part.why("""Slopes can point the same way and still differ in size by more than chance
            explains.""")
        one, two = (max(fits)[0] - min(fits)[0] for fits in slopes)
        part.trap(ANY_GAP, _which(not one, not two))
        part.why(f"""The estimates differ by up to {fmt.trimmed(one, 2)} for `{first}` and
            {fmt.trimmed(two, 2)} for `{second}`, but separate fits always differ a little. Judge
            each gap against the standard errors.""")
        return agree

    def _advise(self, page: Page, agree: list[bool]) -> None:
        features = zip(features_for(self.context, [True, False]), agree, strict=True)
        differing = [f"each extra {feature.increment}" for feature, same in features if not same]
        part = page.written("advice")
        part.ask(f"""One ordered logit model, with one slope for each feature, could replace the
            separate models. In three or four sentences, advise {self.context.reader} whether to
            switch.""")
        part.hint("""Say what the single model assumes, whether the slopes bear that out, and what
            it would gain.""")
        if differing:
            part.model(f"""Do not switch to the single model. The evidence is that the effect of
                {fmt.listing(differing)} depends on where we draw the line between levels, by more
                than chance would explain. One figure would overstate an effect at some levels and
                understate it at others. The price of separate models is that they are harder to
                explain and can contradict each other, so we should check that no level gets a
                negative probability.""")
            part.point("Gives the advice: do not switch to the single model.")
        else:
            part.model("""Switch to the single model. The evidence is that each feature has about
                the same effect wherever we draw the line between levels; the gaps are no more than
                chance could explain. One model is easier to explain, has fewer numbers to estimate,
                and can never give a level a negative probability, as separate models can.""")
            part.point("Gives the advice: switch to the single model.")
        part.point("""Says whether the effects differ between splits by more than chance would
            explain.""")
        part.point("""Names a drawback of separate models: more to estimate and explain, or
            predictions that can cross.""")

    def _above(self) -> list[Fraction]:
        return [logistic(p) if self.scale == "log-odds" else Fraction(p) for p in self.above]


def _which(first: bool, second: bool) -> str:
    """The option that names the features which pass."""
    return ("neither", "first", "second", "both")[first + 2 * second]


def _draw_slopes(rng: Random, sign: int) -> Estimates:
    """Three estimates that plainly agree or plainly differ, so that no other rule would dissent."""
    agree = rng.random() < 0.55
    error = rng.choice(
        pick.grid("0.05", "0.14", "0.01") if agree else pick.grid("0.03", "0.07", "0.01")
    )
    errors = [error + rng.choice(pick.grid("0.00", "0.02", "0.01")) for _ in range(3)]
    if agree:
        gaps = rng.sample(pick.grid("0.00", fmt.num(error), "0.01"), 3)
    else:
        widest = 6 * max(errors) + rng.choice(pick.grid("0.00", "0.15", "0.01"))
        gaps = sorted(
            [
                Decimal(0),
                exact.rounded(widest * rng.choice(pick.grid("0.2", "0.8", "0.1")), 2),
                widest,
            ],
            reverse=rng.random() < 0.5,
        )
    least = rng.choice(pick.grid("0.10", "0.50", "0.01"))
    return tuple((sign * (least + gap), error) for gap, error in zip(gaps, errors, strict=True))
