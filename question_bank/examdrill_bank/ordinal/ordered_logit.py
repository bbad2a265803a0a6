from decimal import Decimal
from fractions import Fraction
from functools import cache, cached_property
from itertools import accumulate, pairwise
from random import Random
from typing import Literal, Self

from examdrill.author import Level, Mark, Math, Misconception, NumberDraft, Page, Plot, Problem
from examdrill.author import Question, Table, Worked
from examdrill.author import added, exact, fmt, given, pick, plot, require, worked
from examdrill_bank.common.businesses.setting import Setting, draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Grade
from examdrill_bank.common.businesses.variables import Variable
from examdrill_bank.common.mistakes import LEFT_ON_LINK_SCALE
from examdrill_bank.common.printouts.polr import polr_listing
from examdrill_bank.common.scenarios.ordered_levels import MOST_LEVELS, SETTINGS, SettingName
from examdrill_bank.common.scenarios.ordered_levels import features_for, introduction, noun, subject
from examdrill_bank.common.statistics import ordinal
from examdrill_bank.common.statistics.odds import logistic, logistic_routes
from examdrill_bank.common.statistics.ordinal import PLACES, WORKING_PLACES
from examdrill_bank.ordinal import _chances as shared
from examdrill_bank.ordinal._misconceptions import LOGIT_GAP, RUNNING_TOTAL, WRONG_SPLIT, WRONG_TAIL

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
        "2 to 6 rising thresholds, from -50 to 50: logit P(Y <= k) = threshold k - the predictor."
    )
    slopes: tuple[Decimal, ...] = given(
        "1 to 8 slopes, from -50 to 50, signed as by polr. Negate them if your book adds the "
        "predictor to the threshold."
    )
    values: tuple[Decimal, ...] = given(
        "The case's value of each feature. The predictor, the sum of slope x value, must lie from "
        "-50 to 50."
    )
    level: int = given("The level to ask about; neither the lowest nor the highest.", default=2)
    task: Task = given(
        "'levels' asks for levels' probabilities, 'output' does so from R's output and asks "
        "about the latent score, and 'interpret' asks what the first slope means, which may not "
        "be 0.",
        default="levels",
    )
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        setting, levels = draw_setting(rng, SETTINGS), 3 if level == "easy" else 4
        rising = rng.sample([True, False], 1 if level == "easy" else 2)
        features = features_for(SETTINGS[setting], rising)
        sizes = pick.grid("0.15", "0.75", "0.01")
        if level == "easy":
            sizes = pick.grid("0.2", "0.9", "0.1")
        slopes = tuple(rng.choice(sizes) * (1 if rises else -1) for rises in rising)
        values = tuple(Decimal(rng.choice(feature.values)) for feature in features)
        predictor = ordinal.predictor(slopes, values)
        asked, best = rng.randint(2, levels - 1), rng.randint(1, levels)

        def some_thresholds() -> tuple[Decimal, ...]:
            gaps = [rng.choice(pick.grid("0.7", "2.2", "0.1")) for _ in range(levels - 2)]
            start = exact.rounded(predictor, 1) - (asked if level == "hard" else best)
            first = start + rng.choice(pick.grid("-1.0", "2.0", "0.1"))
            return tuple(accumulate(gaps, initial=first))

        def is_fair(thresholds: tuple[Decimal, ...]) -> bool:
            at_most = ordinal.cumulative(thresholds, predictor)
            chances = ordinal.from_cumulative(at_most)
            if level != "hard" and ordinal.likeliest(chances, lead=Fraction(3, 100)) != best:
                return False
            answers = (chances[asked - 1], at_most[asked - 2], at_most[-1])
            return 100 * min(chances) >= 3 and all(map(ordinal.rounds_safely, answers))

        def has_usual_even_value(thresholds: tuple[Decimal, ...]) -> bool:
            shift = exact.fraction(thresholds[asked - 1] - predictor) / exact.fraction(slopes[0])
            usual = features[0].values
            return shift != 0 and usual[0] <= int(values[0]) + shift <= usual[-1]

        thresholds = pick.draw_until(
            some_thresholds, lambda t: (level != "hard" or has_usual_even_value(t)) and is_fair(t)
        )
        return cls(
            thresholds=thresholds,
            slopes=slopes,
            values=values,
            level=asked,
            task=TASKS[level],
            setting=setting,
        )

    @property
    def context(self) -> Setting[Grade]:
        return SETTINGS[self.setting]

    @cached_property
    def features(self) -> list[Variable]:
        return features_for(self.context, [slope > 0 for slope in self.slopes])

    @cached_property
    def eta(self) -> Decimal:
        return ordinal.predictor(self.slopes, self.values)

    @cached_property
    def at_most(self) -> list[Fraction]:
        return ordinal.cumulative(self.thresholds, self.eta)

    @cached_property
    def chances(self) -> list[Decimal]:
        """Each level's probability, as working to four places gives it."""
        return ordinal.from_cumulative([exact.rounded(p, WORKING_PLACES) for p in self.at_most])

    def validate(self) -> None:
        splits = len(self.thresholds)
        require(2 <= splits < MOST_LEVELS, "thresholds", f"needs 2 to {MOST_LEVELS - 1} entries")
        require(all(a < b for a, b in pairwise(self.thresholds)), "thresholds", "must rise")
        require(1 <= len(self.slopes) <= 8, "slopes", "needs 1 to 8 entries")
        has_effect = self.slopes[0] or self.task != "interpret"
        require(has_effect, "slopes", "may not start with a zero for the task 'interpret'")
        require(len(self.values) == len(self.slopes), "values", "needs an entry for each slope")
        require(2 <= self.level <= splits, "level", f"must be from 2 to {splits}")
        limit = f"between -{LARGEST_LOGIT} and {LARGEST_LOGIT}"
        for field, numbers in (("thresholds", self.thresholds), ("slopes", self.slopes)):
            require(max(map(abs, numbers)) <= LARGEST_LOGIT, field, f"must lie {limit}")
        require(abs(self.eta) <= LARGEST_LOGIT, "values", f"must give a predictor {limit}")

    def pose(self) -> Problem:
        page = Page()
        self._describe(page)
        if self.task == "levels":
            below = self._lower_side(page)
            level = self._one_level(page, below)
            self._likeliest(page, below, level, self._top_level(page, below, level))
        elif self.task == "output":
            below = 1 - self._upper_side(page)
            self._likeliest(page, below, self._one_level(page, below))
            self._latent_score(page)
            page.review(self._latent_plot())
        else:
            self._one_level(page)
            self._odds_ratio(page)
            self._even_odds(page)
            self._explain(page)
            page.review(self._summary())
        page.check(f"""No level's probability is negative, and they add up to 1:
            ${added(self.chances):tex} = 1$.""")
        return page.problem()

    def _describe(self, page: Page) -> None:
        s, levels, features = self.context, len(self.thresholds) + 1, self.features
        slopes = {f.name: b for f, b in zip(features, self.slopes, strict=True)}
        glossary = fmt.listing(f"`{f.name}` is {f.meaning}" for f in features)
        page.say(rf"""{introduction(s, levels)} An ordered logit model is fitted, in which
            {glossary}. With thresholds $\theta_k$, and $\eta$ the sum of each slope times its
            feature,""")
        page.say(Math(r"\ln \frac{P(Y \le k)}{P(Y > k)} = \theta_k - \eta."))
        if self.task == "levels":
            cuts = (rf"$\theta_{k} = {fmt.num(t)}$" for k, t in enumerate(self.thresholds, 1))
            stated = (f"{fmt.num(b)} for `{name}`" for name, b in slopes.items())
            page.say(f"The thresholds are {fmt.listing(cuts)}. The slope is {fmt.listing(stated)}.")
        else:
            splits = map("|".join, pairwise(s.target.names(levels)))
            intercepts = dict(zip(splits, self.thresholds, strict=True))
            page.say("R calls the thresholds intercepts. Part of its output, rounded, follows.")
            page.say(polr_listing(s.target.name, slopes, intercepts))
        values = (f"`{name}` = {fmt.num(x)}" for name, x in zip(slopes, self.values, strict=True))
        page.say(f"One {s.case} has {fmt.listing(values)}.")

    def _lower_side(self, page: Page) -> Worked:
        k = self.level - 1
        part = page.share("at-most", self.at_most[k - 1], places=PLACES)
        part.work(2)
        events = [f"Y <= {k}", f"Y < {k + 1}"]
        if k == 1:
            part.ask(f"What is the probability that this {self._is_at(k)}?")
            events.append("Y = 1")
        else:
            part.ask(f"What is the probability that this {self._is_at(k)} or lower?")
        part.called(*shared.chance_names(*events))
        part.route(*logistic_routes(self._log_odds(k)))
        part.step(self._predictor_step(), self._split_step(k, PLACES))
        self._teach_side(part, k, above=False)
        return part.answer

    def _upper_side(self, page: Page) -> Worked:
        k = self.level - 1
        part = page.share("above", 1 - self.at_most[k - 1], places=PLACES)
        part.ask(f"What is the probability that this {self._is_at(k + 1)} or higher?")
        part.called(*shared.chance_names(f"Y > {k}", f"Y >= {k + 1}"))
        part.step(self._predictor_step())
        self._teach_side(part, k, above=True)
        return part.answer

    def _top_level(self, page: Page, below: Worked, level: Worked) -> Worked:
        k = len(self.thresholds)
        rest = 1 - below - level if self.level == k else 1 - self.at_most[-1]
        part = page.share("above", rest, places=PLACES)
        part.ask(f"What is the probability that this {self._is_at(k + 1)}?")
        part.called(*shared.chance_names(f"Y > {k}", f"Y >= {k + 1}", f"Y = {k + 1}"))
        self._teach_side(part, k, above=True)
        return part.answer

    def _teach_side(self, part: NumberDraft, k: int, *, above: bool) -> None:
        """What goes with the chance of either side of threshold `k`."""
        threshold, at_most = self.thresholds[k - 1], self.at_most
        other = k + 1 if k < len(self.thresholds) else k - 1

        def side(chance: Fraction) -> Fraction:
            return 1 - chance if above else chance

        part.hint("Which threshold divides the levels asked about from the others?")
        part.hint("Log-odds $z$ give the probability $1 / (1 + e^{-z})$ of the lower side.")
        if above:
            places = ordinal.working_places(Fraction(1), at_most[k - 1])
            rest = 1 - worked(at_most[k - 1]).result(places)
            part.route(*shared.remainder_routes(self._log_odds(k)))
            part.step(self._split_step(k, places))
            part.step(rf"The rest lies above: $P(Y > {k}) \approx {rest:={PLACES}}$.")
        part.trap(ADDED, side(logistic(threshold + self.eta)), self._sign_warning())
        part.trap(WRONG_TAIL, 1 - side(at_most[k - 1]))
        part.why(rf"""That is the chance of all the other levels. The model's formula gives
            $P(Y \le {k})$.""")
        part.trap(WRONG_SPLIT, side(at_most[other - 1]))
        part.why(f"""That uses threshold {other}. Levels {k} and {k + 1} are divided by threshold
            {k}.""")
        part.trap(NO_PREDICTOR, side(logistic(threshold)))
        part.why(rf"""The threshold {fmt.num(threshold)} alone gives the log-odds only where
            $\eta = 0$.""")

    def _one_level(self, page: Page, below: Worked | None = None) -> Worked:
        k, eta = self.level, self.eta
        lower, upper = self.thresholds[k - 2 : k]
        low, high = self.at_most[k - 2 : k]
        places = ordinal.working_places(high, low)
        taken = worked(low) if below is None else below
        chance = worked(high).result(places) - taken.result(places)
        part = page.share("level", chance, places=PLACES)
        part.work(3)
        part.ask(f"""What is the probability that this {subject(self.context)} is exactly
            {self._named(k)}?""")
        part.called(*shared.chance_names(f"Y = {k}"))
        part.route(*shared.level_routes(self._log_odds(k), self._log_odds(k - 1)))
        part.hint(r"The model gives $P(Y \le k)$. One level is the gap between two of those.")
        if below is None:
            part.step(self._predictor_step())
        part.step(self._split_step(k - 1, places), self._split_step(k, places))
        part.step(rf"Subtract: $P(Y = {k}) \approx {chance:={PLACES}}$.")
        part.trap(RUNNING_TOTAL, high)
        part.why(rf"That is $P(Y \le {k})$, which includes everything below level {k} too.")
        part.trap(ADDED, logistic(upper + eta) - logistic(lower + eta), self._sign_warning())
        part.trap(LOGIT_GAP, logistic(upper - lower))
        part.why(f"""That converts the gap of {fmt.num(upper - lower)} between the thresholds.
            Convert each to a probability first, and then subtract.""")
        part.trap(NO_PREDICTOR, logistic(upper) - logistic(lower))
        part.why(rf"That is the answer where $\eta = 0$; here $\eta = {fmt.num(eta)}$.")
        return part.answer

    def _likeliest(
        self, page: Page, below: Worked, level: Worked, top: Worked | None = None
    ) -> None:
        if not ordinal.likeliest(self.chances, lead=ordinal.ROUNDING_LEAD):
            return
        found, levels = {self.level: level}, len(self.chances)
        if self.level == 2:
            found[1] = below
        if top is not None:
            found[levels] = top
        elif self.level == levels - 1:
            found[levels] = 1 - below - level
        step = r"Find $P(Y \le k)$ at every threshold, and subtract neighbours."
        part = shared.ask_likeliest(page, self.context, self.chances, found, step, self._summary())
        flipped = ordinal.from_cumulative(ordinal.cumulative(self.thresholds, -self.eta))
        if best := ordinal.likeliest(flipped):
            part.trap(ADDED, f"level-{best}", self._sign_warning())
        shared.trap_median(part, self.chances)

    def _latent_score(self, page: Page) -> None:
        k, eta, noise = self.level, self.eta, self._log_odds(self.level)
        lower, upper = self.thresholds[k - 2 : k]
        part = page.number("noise", noise, places=2, cutoff=">")
        part.ask(rf"""The model can also be read as giving each {self.context.case} a hidden score
            $\eta + \varepsilon$, where $\varepsilon$ is standard logistic noise, and cutting that
            score into levels. What value must $\varepsilon$ exceed for this
            {subject(self.context)} to be above {self._named(k)}?""")
        part.called("noise", "epsilon", "ε", "ϵ", "e", "error")
        part.hint("The thresholds are the places at which the score is cut.")
        part.step(rf"""Level {k} ends where the score passes $\theta_{k} = {fmt.num(upper)}$. The
            features bring it to $\eta = {fmt.num(eta)}$, so the noise must exceed ${noise:=2}$.""")
        part.step(rf"""Logistic noise stays at or below $z$ with probability $1 / (1 + e^{{-z}})$.
            That is why this value is also the log-odds of $Y \le {k}$.""")
        part.trap(NO_PREDICTOR, upper)
        part.why(r"That is what the whole score must exceed, and $\eta$ is part of the score.")
        part.trap(WRONG_SPLIT, lower - eta)
        part.why(f"That takes the score into level {k}, not above it.")
        part.trap(WRONG_TAIL, -noise, rf"That is $\eta - \theta_{k}$, the log-odds of $Y > {k}$.")
        part.trap(ADDED, upper + eta)
        part.why(rf"To solve $\eta + \varepsilon = \theta_{k}$, subtract $\eta$.")

    def _odds_ratio(self, page: Page) -> None:
        k, slope = self.level, worked(self.slopes[0])
        part = page.number("odds-ratio", slope.exp(), places=2, unit="times", within=(0, None))
        part.ask(f"""If `{self.features[0].name}` rises by 1 and nothing else changes, by what
            factor are the odds that the {noun(self.context)} is above {self._named(k)}
            multiplied?""")
        part.called("odds ratio", "OR", "ratio", "factor", "multiplier")
        part.hint("Turn the model's fraction over to get the log-odds of $Y > k$.")
        part.step(rf"""The log-odds of $Y > {k}$ are $\eta - \theta_{k}$, and $\eta$ changes by
            {slope}.""")
        part.step(f"So the odds are multiplied by ${slope.exp():=2}$.")
        part.trap(WRONG_TAIL, (-slope).exp())
        part.why(f"That is the factor for the odds of level {k} or lower.")
        if slope.value > 0:
            part.trap(LEFT_ON_LINK_SCALE, slope)
            part.why(f"{slope} is added to the log-odds; the odds themselves are multiplied.")

    def _even_odds(self, page: Page) -> None:
        k, slope, feature = self.level, self.slopes[0], self.features[0]
        lower, upper = map(worked, self.thresholds[k - 2 : k])
        rest = self.eta - slope * self.values[0]
        x = (upper + -rest) / slope
        least = 0 if x.value > 0 else None
        part = page.number("even", x, places=2, unit=feature.unit, within=(least, None))
        part.work(2)
        part.ask(f"""With nothing else changed, at what value of `{feature.name}` would the model
            give a probability of 0.5 that this {subject(self.context)} is above {self._named(k)}?
            Treat `{feature.name}` as continuous.""")
        part.called(feature.name)
        part.hint("What are the log-odds when the probability is 0.5?")
        part.step(rf"A probability of 0.5 means log-odds of 0, so $\eta = \theta_{k} = {upper}$.")
        part.step(rf"""With $x$ for `{feature.name}`, $\eta = {fmt.num(slope)}x {fmt.signed(rest)}$,
            so $x = {x:=2}$.""")
        part.trap(WRONG_SPLIT, (lower - rest) / slope)
        part.why(f"That uses threshold {k - 1}, which lies under level {k}, not above it.")
        part.trap(ADDED, (-upper - rest) / slope)
        part.why(rf"""That solves $\theta_{k} + \eta = 0$, which suits the model as some books write
            it. This one subtracts $\eta$.""")

    def _explain(self, page: Page) -> None:
        s, slope, feature = self.context, self.slopes[0], self.features[0]
        way = "higher" if slope > 0 else "lower"
        places = max(0, -slope.adjusted() - 1)
        change = f"about {fmt.percent(abs(exact.exp(slope) - 1), places)} {way}"
        part = page.written("meaning")
        part.work(5)
        part.ask(f"""In three or four sentences for {s.reader}, who has no statistical training, say
            which way and how much `{feature.name}` matters in this model, and what the model
            assumes about that effect.""")
        part.hint("Give the direction, the size and the assumption, in everyday words.")
        part.model(f"""Among {s.cases} that are otherwise alike, the {noun(s)} tends to be {way}
            with each extra {feature.increment}. With each such step, the odds that it is above
            {self._named(self.level)} are {change}. The model assumes the same percentage wherever
            we draw the line between levels, which should be checked. It is a change in odds, so the
            change in probability differs from one {s.case} to another.""")
        part.point(f"Says that the {noun(s)} tends to be {way}, with other things equal.")
        part.point(f"Gives the size as a change in odds ({change}), not in probability.")
        part.point("Says that one effect is assumed to hold at every split between levels.")
        part.point(f"Makes these points in terms of {s.cases}, not of logits and thresholds.")
        part.weak(f"""Each extra {feature.increment} makes a higher level
            {fmt.percent(abs(exact.exp(slope) - 1), places)} {"more" if slope > 0 else "less"}
            likely.""")
        part.why("""That percentage is a change in the odds, not in the probability. It also leaves
            out the assumption that one effect holds at every split.""")

    def _latent_plot(self) -> Plot:
        curve = [(self.eta + noise, height) for noise, height in _noise_density()]
        ends = sorted([curve[0][0], curve[-1][0], self.thresholds[0] - 1, self.thresholds[-1] + 1])
        marks: list[Mark] = [plot.line(curve)]
        marks += [plot.line([(t, 0), (t, Decimal("0.3"))], "dashed") for t in self.thresholds]
        edges = self.thresholds[0] - 2, *self.thresholds, self.thresholds[-1] + 2
        for level, (low, high) in enumerate(pairwise(edges), 1):
            marks.append(plot.label(((low + high) / 2, Decimal("0.26")), str(level), "above"))
        caption = rf"""This {self.context.case}'s hidden score is spread around
            $\eta = {fmt.num(self.eta)}$. The dashed thresholds cut it into the numbered levels, and
            each level's probability is its area under the curve."""
        x, y = plot.axis_over("Hidden score", ends, 10), plot.axis("Density", 0, "0.3", "0.1")
        return plot.chart(" ".join(caption.split()), x, y, marks)

    def _named(self, level: int) -> str:
        return self.context.target.level(level, len(self.thresholds) + 1)

    def _is_at(self, level: int) -> str:
        return f"{subject(self.context)} is {self._named(level)}"

    def _log_odds(self, k: int) -> Worked:
        """Those of level `k` or lower."""
        return worked(self.thresholds[k - 1]) - self.eta

    def _summary(self) -> Table:
        at_most = [*accumulate(self.chances[:-1]), Decimal(1)]
        return shared.level_table({r"$P(Y \le k)$": at_most, "$P(Y = k)$": self.chances})

    def _sign_warning(self) -> str:
        return rf"""Some books write the model with $\theta_k + \eta$, but this one, like R's,
            subtracts $\eta = {fmt.num(self.eta)}$ from each threshold."""

    def _predictor_step(self) -> str:
        eta = added(worked(b) * x for b, x in zip(self.slopes, self.values, strict=True))
        return rf"The linear predictor is $\eta = {eta:=}$."

    def _split_step(self, k: int, places: int) -> str:
        log_odds = self._log_odds(k)
        return rf"""At threshold {k} the log-odds are ${log_odds:=}$, so
            $P(Y \le {k}) = {shared.chance_of(log_odds):={places}}$."""


@cache
def _noise_density() -> list[tuple[Decimal, Decimal]]:
    """Points on the standard logistic density."""
    return [(z, exact.rounded(logistic(z) * logistic(-z), 4)) for z in pick.grid("-4", "4", "0.25")]
