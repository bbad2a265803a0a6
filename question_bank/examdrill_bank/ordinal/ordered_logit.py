from decimal import Decimal
from fractions import Fraction
from itertools import accumulate, pairwise
from random import Random
from typing import Literal, Self

from examdrill.author import (
    AnyPart,
    Block,
    Level,
    Math,
    Misconception,
    Problem,
    Question,
    Worked,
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
    signed,
    worked,
)
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.businesses.variables import Variable
from examdrill_bank.common.printouts.polr import polr_listing
from examdrill_bank.common.scenarios.ordered_levels import (
    MOST_LEVELS,
    SETTINGS,
    SettingName,
    features_for,
    introduction,
)
from examdrill_bank.common.statistics import odds as logodds
from examdrill_bank.common.statistics import ordinal
from examdrill_bank.common.statistics.ordinal import PLACES, WORKING_PLACES
from examdrill_bank.ordinal._misconceptions import LOGIT_GAP, RUNNING_TOTAL, WRONG_SPLIT, WRONG_TAIL
from examdrill_bank.ordinal._parts import (
    chance_names,
    difference_working,
    level_routes,
    level_table,
    likeliest_parts,
    logistic_working,
    remainder_routes,
)
from examdrill_bank.ordinal._slope_meaning import meaning_part, odds_part

ADDED = Misconception("added-the-predictor", "Adding the predictor to the threshold")
NO_PREDICTOR = Misconception("thresholds-alone", "Leaving out the features")

Task = Literal["levels", "output", "interpret"]
TASKS: dict[Level, Task] = {"easy": "levels", "medium": "output", "hard": "interpret"}
LARGEST_LOGIT = 50


class OrderedLogit(Question):
    """Get level probabilities and the likeliest level from thresholds and slopes."""

    title = "An ordered logit model"
    catches = (RUNNING_TOTAL,)

    thresholds: tuple[Decimal, ...] = given(
        "The thresholds, rising: logit P(Y <= k) = threshold k - the sum of slope x value."
    )
    slopes: tuple[Decimal, ...] = given("The slope of each feature; one to four of them.")
    values: tuple[Decimal, ...] = given("The case's value of each feature.")
    level: int = given("The level to ask about; neither the lowest nor the highest.", default=2)
    task: Task = given(
        "'levels' asks for levels' probabilities, 'output' does so from R's output, and "
        "'interpret' asks what the first slope means.",
        default="levels",
    )
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        setting, levels = draw_setting(rng, SETTINGS), 3 if level == "easy" else 4
        rising = rng.sample([True, False], 1 if level == "easy" else 2)
        features = features_for(SETTINGS[setting], rising)
        sizes = grid("0.2", "0.9", "0.1") if level == "easy" else grid("0.15", "0.75", "0.01")
        slopes = tuple(rng.choice(sizes) * (1 if rises else -1) for rises in rising)
        values = tuple(Decimal(rng.choice(feature.values)) for feature in features)
        predictor = ordinal.predictor(slopes, values)
        asked, best = rng.randint(2, levels - 1), rng.randint(1, levels)

        def some_thresholds() -> tuple[Decimal, ...]:
            gaps = [rng.choice(grid("0.7", "2.2", "0.1")) for _ in range(levels - 2)]
            first = (
                rounded(predictor, 1)
                - (asked if level == "hard" else best)
                + rng.choice(grid("-1.0", "2.0", "0.1"))
            )
            return tuple(accumulate(gaps, initial=first))

        def is_fair(thresholds: tuple[Decimal, ...]) -> bool:
            at_most = ordinal.cumulative(thresholds, predictor)
            chances = ordinal.from_cumulative(at_most)
            answers = (chances[asked - 1], at_most[asked - 2], at_most[-1])
            if level == "hard":
                shift = fraction(thresholds[asked - 1] - predictor) / fraction(slopes[0])
                usual = features[0].values
                fits = shift != 0 and usual[0] <= int(values[0]) + shift <= usual[-1]
            else:
                fits = ordinal.likeliest(chances, lead=Fraction(3, 100)) == best
            return fits and 100 * min(chances) >= 3 and all(map(ordinal.rounds_safely, answers))

        thresholds = draw_until(some_thresholds, is_fair)
        return cls(
            thresholds=thresholds,
            slopes=slopes,
            values=values,
            level=asked,
            task=TASKS[level],
            setting=setting,
        )

    def validate(self) -> None:
        splits = len(self.thresholds)
        require(2 <= splits < MOST_LEVELS, "thresholds", f"needs 2 to {MOST_LEVELS - 1} entries")
        require(all(a < b for a, b in pairwise(self.thresholds)), "thresholds", "must rise")
        require(1 <= len(self.slopes) <= 4, "slopes", "needs 1 to 4 entries")
        require(all(self.slopes), "slopes", "may not hold a zero: leave that feature out")
        require(len(self.values) == len(self.slopes), "values", "needs an entry for each slope")
        require(2 <= self.level <= splits, "level", f"must be from 2 to {splits}")
        limit = f"between -{LARGEST_LOGIT} and {LARGEST_LOGIT}"
        for field, numbers in (("thresholds", self.thresholds), ("slopes", self.slopes)):
            require(max(map(abs, numbers)) <= LARGEST_LOGIT, field, f"must lie {limit}")
        require(abs(self._predictor()) <= LARGEST_LOGIT, "values", f"must give a predictor {limit}")

    def pose(self) -> Problem:
        setting, levels = SETTINGS[self.setting], len(self.thresholds) + 1
        at_most = [rounded(chance, WORKING_PLACES) for chance in self._at_most()]
        chances = [rounded(chance, WORKING_PLACES) for chance in ordinal.from_cumulative(at_most)]
        summary = level_table({r"$P(Y \le k)$": [*at_most, 1], "$P(Y = k)$": chances})
        if self.task == "interpret":
            feature, slope = self._features()[0], self.slopes[0]
            parts = [
                self._level_part(),
                odds_part(feature, slope, self.level, self._named(self.level)),
                self._even_part(),
                meaning_part(feature, slope, setting),
            ]
        else:
            flipped = ordinal.from_cumulative(
                ordinal.cumulative(self.thresholds, -self._predictor())
            )
            side = self._split_part(above=self.task == "output")
            parts = [side, self._level_part(after=side.name)]
            if self.task == "levels":
                parts.append(self._split_part(above=True, split=levels - 1))
            parts += likeliest_parts(
                setting,
                chances,
                [r"Find $P(Y \le k)$ at every threshold, and subtract neighbours.", summary],
                [ADDED.gives(ordinal.likeliest(flipped), self._sign_warning())],
            )
        named = listing(f"`{f.name}` is {f.meaning}" for f in self._features())
        values = listing(
            f"`{f.name}` = {num(x)}" for f, x in zip(self._features(), self.values, strict=True)
        )
        return Problem(
            stem=[
                f"{introduction(setting, levels)} An ordered logit model is fitted, in which "
                f"{named}. With thresholds $\\theta_k$, and $\\eta$ the sum of each slope times "
                "its feature,",
                Math(r"\ln \frac{P(Y \le k)}{P(Y > k)} = \theta_k - \eta."),
                *self._fit(),
                f"One {setting.case} has {values}.",
            ],
            parts=parts,
            review=[summary] if self.task == "interpret" else [],
            check=(
                "No level's probability is negative, and they add up to 1: "
                f"${' + '.join(map(num, chances))} = 1$."
            ),
        )

    def _features(self) -> list[Variable]:
        return features_for(SETTINGS[self.setting], [slope > 0 for slope in self.slopes])

    def _named(self, level: int) -> str:
        return SETTINGS[self.setting].target.level(level, len(self.thresholds) + 1)

    def _predictor(self) -> Decimal:
        return ordinal.predictor(self.slopes, self.values)

    def _at_most(self) -> list[Fraction]:
        return ordinal.cumulative(self.thresholds, self._predictor())

    def _log_odds(self, split: int) -> Worked:
        """Those of the lower side."""
        return self.thresholds[split - 1] - worked(fraction(self._predictor()))

    def _fit(self) -> list[Block]:
        setting = SETTINGS[self.setting]
        slopes = {f.name: slope for f, slope in zip(self._features(), self.slopes, strict=True)}
        if self.task == "levels":
            thresholds = (rf"$\theta_{k} = {num(t)}$" for k, t in enumerate(self.thresholds, 1))
            stated = listing(f"{num(slope)} for `{name}`" for name, slope in slopes.items())
            return [f"The thresholds are {listing(thresholds)}. The slope is {stated}."]
        splits = map("|".join, pairwise(setting.target.names(len(self.thresholds) + 1)))
        return [
            "R calls the thresholds intercepts. Part of its output, rounded, follows.",
            polr_listing(
                setting.target.name, slopes, dict(zip(splits, self.thresholds, strict=True))
            ),
        ]

    def _sign_warning(self) -> str:
        return rf"The model subtracts $\eta = {num(self._predictor())}$ from each threshold."

    def _predictor_step(self) -> str:
        terms = (
            rf"{num(b)} \times {paren(x)}" for b, x in zip(self.slopes, self.values, strict=True)
        )
        return (
            rf"The linear predictor is $\eta = {next(terms)} {' '.join(map(signed, terms))} = "
            rf"{num(self._predictor())}$."
        )

    def _split_step(self, k: int, places: int) -> str:
        threshold, eta = self.thresholds[k - 1], self._predictor()
        return (
            rf"At threshold {k} the log-odds are ${num(threshold)} - {paren(eta)} = "
            rf"{num(threshold - eta)}$, so $P(Y \le {k}) = "
            rf"{logistic_working(threshold - eta, places)}$."
        )

    def _split_part(self, *, above: bool, split: int = 0) -> AnyPart:
        """The chance of one side of a split: by default, the split just under the asked level."""
        k, eta, top = split or self.level - 1, self._predictor(), len(self.thresholds)
        threshold, at_most = self.thresholds[k - 1], self._at_most()

        def side(chance: Fraction) -> Fraction:
            return 1 - chance if above else chance

        if above:
            event = self._named(k + 1) + ("" if k == top else " or higher")
            events = [f"Y > {k}", f"Y >= {k + 1}", *([f"Y = {k + 1}"] if k == top else [])]
            places = ordinal.working_places(Fraction(1), at_most[k - 1])
            last = [
                f"The rest lies above: $P(Y > {k}) \\approx "
                f"{difference_working(Fraction(1), at_most[k - 1])}$."
            ]
        else:
            event, places, last = self._named(k) + ("" if k == 1 else " or lower"), PLACES, []
            events = [f"Y <= {k}", f"Y < {k + 1}", *(["Y = 1"] if k == 1 else [])]
        other = k if k < top else k - 2
        is_remainder = split == self.level
        return ask.number(
            "above" if above else "at-most",
            f"What is the probability that this {SETTINGS[self.setting].case} is at {event}?",
            answer=side(at_most[k - 1]),
            places=PLACES,
            unit="",
            called=chance_names(*events),
            routes=(remainder_routes if above else logodds.logistic_routes)(self._log_odds(k)),
            within=(0, 1),
            carry="1 - [at-most] - [level]" if is_remainder else "",
            traps=[
                ADDED.gives(side(logodds.logistic(threshold + eta)), self._sign_warning()),
                WRONG_TAIL.gives(
                    1 - side(at_most[k - 1]),
                    r"That is the chance of all the other levels. The model's formula gives $P(Y "
                    rf"\le {k})$.",
                ),
                WRONG_SPLIT.gives(
                    side(at_most[other]),
                    f"That uses threshold {other + 1}. Levels {k} and {k + 1} are divided by "
                    f"threshold {k}.",
                ),
                NO_PREDICTOR.gives(
                    side(logodds.logistic(threshold)),
                    rf"The threshold {num(threshold)} alone gives the log-odds only where $\eta = "
                    r"0$.",
                ),
            ],
            hints=[
                "Which threshold divides the levels asked about from the others?",
                r"Log-odds $z$ give the probability $1 / (1 + e^{-z})$ of the lower side.",
            ],
            steps=[
                *([] if split else [self._predictor_step()]),
                self._split_step(k, places),
                *last,
            ],
        )

    def _level_part(self, after: str = "") -> AnyPart:
        k, eta = self.level, self._predictor()
        below, upto = self.thresholds[k - 2 : k]
        low, high = self._at_most()[k - 2 : k]
        places = ordinal.working_places(high, low)
        earlier = {"at-most": "[at-most]", "above": "(1 - [above])"}.get(after)
        return ask.number(
            "level",
            f"What is the probability that this {SETTINGS[self.setting].case} is at exactly "
            f"{self._named(k)}?",
            answer=high - low,
            places=PLACES,
            unit="",
            called=chance_names(f"Y = {k}"),
            routes=level_routes(self._log_odds(k), self._log_odds(k - 1)),
            within=(0, 1),
            carry=f"1 / (1 + exp({num(eta - upto)})) - {earlier}" if earlier else "",
            traps=[
                RUNNING_TOTAL.gives(
                    high, rf"That is $P(Y \le {k})$, which includes everything below level {k} too."
                ),
                ADDED.gives(
                    logodds.logistic(upto + eta) - logodds.logistic(below + eta),
                    self._sign_warning(),
                ),
                LOGIT_GAP.gives(
                    logodds.logistic(upto - below),
                    f"That converts the gap of {num(upto - below)} between the thresholds. Convert "
                    "each to a probability first, and then subtract.",
                ),
                NO_PREDICTOR.gives(
                    logodds.logistic(upto) - logodds.logistic(below),
                    rf"That is the answer where $\eta = 0$; here $\eta = {num(eta)}$.",
                ),
            ],
            hints=[r"The model gives $P(Y \le k)$. One level is the gap between two of those."],
            steps=[
                *([] if after else [self._predictor_step()]),
                self._split_step(k - 1, places),
                self._split_step(k, places),
                rf"Subtract: $P(Y = {k}) \approx {difference_working(high, low)}$.",
            ],
        )

    def _even_value(self, split: int = 0, sign: int = 1) -> Fraction:
        """The first feature's value at which the two sides of a split are equally likely."""
        rest = self._predictor() - self.slopes[0] * self.values[0]
        threshold = self.thresholds[(split or self.level) - 1]
        return fraction(sign * threshold - rest) / fraction(self.slopes[0])

    def _even_part(self) -> AnyPart:
        k, slope, name = self.level, self.slopes[0], self._features()[0].name
        threshold, rest = self.thresholds[k - 1], self._predictor() - slope * self.values[0]
        return ask.number(
            "even",
            f"With nothing else changed, at what value of `{name}` would the model give this "
            f"{SETTINGS[self.setting].case} a probability of 0.5 of being above {self._named(k)}? "
            f"Treat `{name}` as continuous.",
            answer=self._even_value(),
            places=2,
            unit=self._features()[0].unit,
            called=(name,),
            routes=[(threshold - worked(fraction(rest))) / slope],
            within=(0 if self._even_value() > 0 else None, None),
            traps=[
                WRONG_SPLIT.gives(
                    self._even_value(split=k - 1),
                    f"That uses threshold {k - 1}, which lies under level {k}, not above it.",
                ),
                ADDED.gives(
                    self._even_value(sign=-1),
                    rf"That solves $\theta_{k} + \eta = 0$, but the model subtracts $\eta$.",
                ),
            ],
            hints=["What are the log-odds when the probability is 0.5?"],
            steps=[
                rf"A probability of 0.5 means log-odds of 0, so $\eta = \theta_{k} = "
                rf"{num(threshold)}$.",
                rf"With $x$ for `{name}`, $\eta = {num(slope)}x {signed(rest)}$, so $x = "
                rf"{frac(f'{num(threshold)} {signed(-rest)}', slope)} "
                rf"{equals(self._even_value(), 2)}$.",
            ],
        )
