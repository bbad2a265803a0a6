from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from random import Random
from typing import Literal, Self

from examdrill.author import (
    AnyPart,
    Block,
    Level,
    Misconception,
    Problem,
    Question,
    Unit,
    ask,
    draw_until,
    given,
    grid,
    num,
    places_shown,
    require,
    require_names,
    rounded,
    table,
    worked,
)
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.printouts.tables import column
from examdrill_bank.common.scenarios.ordered_levels import (
    MOST_LEVELS,
    SETTINGS,
    SettingName,
    introduction,
)
from examdrill_bank.common.statistics import odds as logodds
from examdrill_bank.common.statistics import ordinal
from examdrill_bank.common.statistics.ordinal import PLACES, WORKING_PLACES
from examdrill_bank.ordinal._misconceptions import LOGIT_GAP, RUNNING_TOTAL, WRONG_SPLIT, WRONG_TAIL
from examdrill_bank.ordinal._one_slope import Estimates, draw_slopes, slope_output, slope_parts
from examdrill_bank.ordinal._parts import (
    chance_names,
    difference_working,
    level_routes,
    level_table,
    likeliest_parts,
    logistic_working,
    remainder_routes,
)

NEXT_LEVEL_ONLY = Misconception("one-level-as-target", "Marking one level, not all those above")
MULTIPLIED = Misconception("multiplied-split-chances", "Treating the splits as independent events")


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
            log_odds = draw_until(
                lambda: sorted(rng.sample(grid("-2.4", "2.4", "0.3"), 3), reverse=True),
                lambda z: ordinal.rounds_safely(
                    ordinal.from_above(map(logodds.logistic, z))[asked - 1]
                ),
            )
            slopes = draw_slopes(rng, sign=1), draw_slopes(rng, sign=-1)
            return cls(
                above=tuple(log_odds), scale="log-odds", level=asked, slopes=slopes, setting=setting
            )
        best = rng.randint(1, levels)

        def is_clear(above: list[Decimal]) -> bool:
            chances = ordinal.from_above(above)
            return 25 * min(chances) >= 1 and ordinal.likeliest(chances, Fraction(2, 100)) == best

        notches = grid("0.04", "0.96", "0.01")
        above = tuple(
            draw_until(lambda: sorted(rng.sample(notches, levels - 1), reverse=True), is_clear)
        )
        if level == "medium":
            counts = tuple(rng.sample(range(40, 400, 5), levels))
            return cls(above=above, level=asked, counts=counts, setting=setting)
        actual = [*range(1, levels + 1), *rng.choices(range(1, levels + 1), k=7 - levels)]
        named = dict(zip("ABCDEFG", rng.sample(actual, 7), strict=True))
        return cls(above=above, level=asked, actual=named, setting=setting)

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
        setting, levels = SETTINGS[self.setting], len(self.above) + 1
        places = WORKING_PLACES if self.scale == "log-odds" else places_shown(column(self.above)[0])
        above = [rounded(chance, places) for chance in self._above()]
        chances = [rounded(chance, places) for chance in ordinal.from_above(above)]
        summary = level_table({"$P(Y > k)$": [*above, 0], "$P(Y = k)$": chances})
        stem: list[Block] = [
            f"{introduction(setting, levels)} For each $k$ from 1 to {levels - 1}, an analyst "
            "makes a target `above_k` that is 1 if $Y > k$ and 0 otherwise, and fits a separate "
            "logistic regression to it on all the training data."
        ]
        parts = []
        if self.actual:
            stem += [
                f"These are some of the training {setting.cases}.",
                table(
                    [setting.case.capitalize(), *self.actual], [["Level", *self.actual.values()]]
                ),
            ]
            parts.append(self._recode_part(self.actual))
        if self.counts:
            stem += [
                "The training data are spread over the levels as follows.",
                level_table({setting.cases.capitalize(): self.counts}),
            ]
            parts.append(self._positives_part(self.counts))
        what = "probability" if self.scale == "probability" else "log-odds"
        stem += [
            f"For one new {setting.case}, each model gives the {what} that its target is 1.",
            table(
                ["Target", *(f"`above_{k}`" for k in range(1, levels))],
                [[what.capitalize(), *self.above]],
            ),
        ]
        parts.append(self._level_part())
        if self.slopes:
            stem += slope_output(setting, self.slopes)
            parts += slope_parts(setting, self.slopes)
        elif self.actual:
            parts.append(self._lowest_part(chances[0]))
        else:
            largest = RUNNING_TOTAL.gives(
                2,
                f"The largest prediction, {num(self.above[0])}, is for all the levels from 2 "
                "upwards together.",
            )
            step = "Subtract each $P(Y > k)$ from the one before it, starting from 1."
            parts += likeliest_parts(setting, chances, [step, summary], [largest])
        return Problem(
            stem=stem,
            parts=parts,
            review=[] if parts[-1].name == "likeliest" else [summary],
            check=(
                "The predictions never rise with $k$, so no level's probability is negative, and "
                f"${' + '.join(map(num, chances))} = 1$."
            ),
        )

    def _above(self) -> list[Fraction]:
        return [
            logodds.logistic(p) if self.scale == "log-odds" else Fraction(p) for p in self.above
        ]

    def _recode_part(self, actual: dict[str, int]) -> AnyPart:
        k = self.level - 1

        def at(*levels: int) -> list[str]:
            return [name for name, level in actual.items() if level in levels]

        higher = range(k + 1, MOST_LEVELS + 1)
        return ask.cases(
            "recoded",
            f"Which of the training {SETTINGS[self.setting].cases} shown have `above_{k}` equal to "
            "1?",
            names=list(actual),
            answer=at(*higher),
            unit=Unit(SETTINGS[self.setting].cases, also=("cases",)),
            traps=[
                WRONG_SPLIT.gives(at(k, *higher), f"Level {k} itself is not above {k}."),
                NEXT_LEVEL_ONLY.gives(
                    at(k + 1), f"Every level above {k} counts, not only level {k + 1}."
                ),
                WRONG_TAIL.gives(
                    at(*range(k + 1)), f"Those are not above level {k}, so they get 0."
                ),
            ],
            hints=[f"Test $Y > {k}$ for each one in turn."],
            steps=[
                f"The target is 1 from level {k + 1} upwards.",
                table(
                    ["", *actual],
                    [
                        ["Level", *actual.values()],
                        [f"`above_{k}`", *(int(y > k) for y in actual.values())],
                    ],
                ),
            ],
        )

    def _positives_part(self, counts: tuple[int, ...]) -> AnyPart:
        k, cases = self.level - 1, SETTINGS[self.setting].cases
        return ask.count(
            "positives",
            f"How many training {cases} have `above_{k}` equal to 1?",
            answer=sum(counts[k:]),
            unit=Unit(
                cases, also=(f"training {cases}", "cases", "rows", "observations", "positives")
            ),
            within=(0, sum(counts)),
            traps=[
                WRONG_SPLIT.gives(
                    sum(counts[k - 1 :]),
                    f"That includes the {counts[k - 1]} at level {k}, which is not above {k}.",
                ),
                NEXT_LEVEL_ONLY.gives(
                    counts[k], f"That is level {k + 1} alone; the higher levels count too."
                ),
                WRONG_TAIL.gives(sum(counts[:k]), f"Those are not above level {k}, so they get 0."),
            ],
            hints=[f"Which levels pass the test $Y > {k}$?"],
            steps=[
                f"Add the {cases} from level {k + 1} upwards: ${' + '.join(map(str, counts[k:]))} "
                f"= {sum(counts[k:])}$."
            ],
        )

    def _level_part(self) -> AnyPart:
        setting, k, above = SETTINGS[self.setting], self.level, self._above()
        high, low = above[k - 2 : k]
        first, second = self.above[k - 2 : k]
        steps = [f"Being at level {k} means being above level {k - 1} but not above level {k}."]
        if self.scale == "log-odds":
            places = ordinal.working_places(high, low)
            steps += [
                f"Turn the log-odds into probabilities: $P(Y > {k - 1}) = "
                f"{logistic_working(first, places)}$ and $P(Y > {k}) = "
                f"{logistic_working(second, places)}$.",
                rf"Subtract: $P(Y = {k}) \approx {difference_working(high, low)}$.",
            ]
        else:
            steps.append(
                f"So $P(Y = {k}) = P(Y > {k - 1}) - P(Y > {k}) = {num(first)} - {num(second)} = "
                f"{num(first - second)}$."
            )
        exact = self.scale == "probability"
        return ask.number(
            "level",
            f"What is the probability that the new {setting.case} is at exactly "
            f"{setting.target.level(k, len(above) + 1)}?",
            answer=first - second if exact else high - low,
            places=None if exact else PLACES,
            unit="",
            called=chance_names(f"Y = {k}"),
            routes=() if exact else level_routes(worked(first), worked(second)),
            within=(0, 1),
            traps=[
                RUNNING_TOTAL.gives(
                    high,
                    f"That is $P(Y > {k - 1})$, which includes everything above level {k} as well.",
                ),
                WRONG_SPLIT.gives(
                    ordinal.from_above(above)[k],
                    f"That is the probability of level {k + 1}. Level {k} lies between "
                    f"`above_{k - 1}` and `above_{k}`.",
                ),
                WRONG_TAIL.gives(
                    1 - low,
                    rf"That is $P(Y \le {k})$, which includes everything below level {k} as well.",
                ),
                LOGIT_GAP.gives(
                    None if exact else logodds.logistic(first - second),
                    f"That converts the gap of {num(first - second)} between the log-odds. Convert "
                    "each to a probability first, and then subtract.",
                ),
                MULTIPLIED.gives(
                    high * (1 - low),
                    f"Whatever is above level {k} is also above level {k - 1}, so the two events "
                    "are not independent.",
                ),
            ],
            hints=[
                f"Which two targets tell level {k} from its neighbours?",
                *([] if exact else ["Log-odds $z$ give the probability $1 / (1 + e^{-z})$."]),
                "Take the probability of the smaller group from that of the larger.",
            ],
            steps=steps,
        )

    def _lowest_part(self, chance: Decimal) -> AnyPart:
        setting, (first, second, *_) = SETTINGS[self.setting], self._above()
        exact = self.scale == "probability"
        working = (
            f"1 - {num(self.above[0])} = {num(chance)}"
            if exact
            else logistic_working(-self.above[0], PLACES)
        )
        return ask.number(
            "lowest",
            f"What is the probability that the new {setting.case} is at "
            f"{setting.target.level(1, len(self.above) + 1)}?",
            answer=chance if exact else 1 - first,
            places=None if exact else PLACES,
            unit="",
            called=chance_names("Y = 1"),
            routes=() if exact else remainder_routes(worked(self.above[0])),
            within=(0, 1),
            traps=[
                WRONG_TAIL.gives(first, "That is the probability of every level except level 1."),
                WRONG_SPLIT.gives(first - second, "That is the probability of level 2."),
            ],
            hints=["Level 1 is all that is left when the higher levels are taken away."],
            steps=[f"$P(Y = 1) = 1 - P(Y > 1) = {working}$."],
        )
