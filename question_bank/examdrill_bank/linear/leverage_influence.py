from decimal import Decimal
from math import sqrt
from random import Random
from typing import Literal, Self

from examdrill.author import (
    Level,
    Misconception,
    NumberDraft,
    Page,
    Problem,
    Worked,
)
from examdrill.author import fmt, mock_step, table, worked
from examdrill_bank.common.businesses.setting import draw_setting
from examdrill_bank.common.mistakes import NO_BASE_LEVERAGE
from examdrill_bank.linear import _stories as stories
from examdrill_bank.linear._unusual_cases import UnusualCases, draw_plotted
from examdrill_bank.linear._figures import places_for, printed
from examdrill_bank.linear._misconceptions import FORGOT_INTERCEPT, INTERCEPT_AS_SLOPE
from examdrill_bank.linear._stories import SETTINGS

OUTLIER_AS_LEVERAGE = Misconception(
    "outlier-as-leverage", "Confusing an outlier with high leverage"
)
UNROOTED = Misconception("unrooted-one-minus-h", "Leaving out the root of 1 − h")
NO_LEVERAGE = Misconception("ignored-leverage", "Ignoring a case's leverage")
LEVERAGE_ALONE = Misconception("leverage-as-influence", "Judging influence by leverage alone")
UNSQUARED = Misconception("unsquared-residual", "Not squaring the standardized residual")
WRONG_LIMIT = Misconception("wrong-diagnostic-limit", "Comparing a diagnostic with the wrong limit")
MISJUDGED = Misconception("misjudged-influence", "Misjudging how residual and leverage combine")
TWO_FOR_ONE = Misconception("flags-go-together", "Taking one diagnostic to settle the other")

_TIMES: dict[Literal[2, 3], str] = {2: "twice", 3: "three times"}


class LeverageInfluence(UnusualCases):
    """Tell outliers from high leverage, and combine them in Cook's distance."""

    title = "Unusual observations"
    serves = ("srm.2.4",)
    mock_steps = (
        mock_step("standardized", "medium", omit=("A standardized residual is", "uses the same")),
        mock_step("cook", after="most", omit=("A standardized residual is", "uses the same")),
    )
    catches = (UNROOTED, FORGOT_INTERCEPT)

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        name, multiple = draw_setting(rng, SETTINGS), rng.choice(list(_TIMES))
        s = stories.draw_scale(rng, SETTINGS[name])[1]
        if level == "easy":
            n, (x, _) = rng.randint(20, 40), stories.draw_predictor(rng, SETTINGS[name])
            h = 2 * multiple / n * rng.choice([rng.uniform(0.45, 0.8), rng.uniform(1.25, 1.6)])
            r = rng.choice([-1, 1]) * rng.choice([rng.uniform(0.6, 1.75), rng.uniform(2.15, 2.9)])
            at, center = rng.choice(x.span), printed(x.mean + rng.uniform(-0.4, 0.4), 1)
            gap = round((at - float(center)) * min(1, sqrt(h * n / 7)))
            at = round(center) + gap
            sxx = printed((at - float(center)) ** 2 / (h - 1 / n), 0)
            return cls(
                rows=n,
                s=printed(s, 2),
                point=(Decimal(at), printed(r * s * sqrt(1 - h), 1), center, sxx),
                multiple=multiple,
                predictor=x.name,
                setting=name,
            )
        n, k = rng.choice([40, 50]), rng.randint(2, 5)
        if level == "medium":
            limit, cases = multiple * (k + 1) / n, {}
            # One case would pass the limit if the intercept were left out of it.
            low, near, high = (0.3, 0.6), (k / (k + 1) + 0.03, 0.95), (1.1, 1.4)
            spans = [low, near, *rng.choices([low, high], k=3)]
            for label, span in zip("ABCDE", rng.sample(spans, 5), strict=True):
                h, r = limit * rng.uniform(*span), rng.choice([-1, 1]) * rng.uniform(0.9, 2.7)
                cases[label] = printed(r * s * sqrt(1 - h), 1), printed(h, 3)
            return cls(
                rows=n,
                s=printed(s, 2),
                predictors=k,
                cases=cases,
                case=rng.choice("ABCDE"),
                multiple=multiple,
                setting=name,
            )
        return cls(
            rows=n,
            s=printed(s, 2),
            predictors=k,
            cases=draw_plotted(rng),
            standardized=True,
            case=rng.choice([None, rng.choice("ABCD")]),
            setting=name,
        )

    def pose(self) -> Problem:
        page = Page()
        self.set_out(page)
        if self.point:
            h = self._leverage(page)
            self._flags(page, self._standardized(page, "its", self.point[1], h), h)
        elif self.standardized:
            size = self._predictors(page) + 1
            self._most(page)
            if self.case:
                self._raw(page, self.case)
            else:
                r, leverage = self.named[self.most_influential]
                part = self._cook(page, worked(r), leverage, size.result())
                part.ask(f"What is the largest Cook's distance of the {self.story.cases} shown?")
        else:
            self._high(page)
            name = self.case or self.most_influential
            residual, leverage = self.named[name]
            standardized = self._standardized(
                page, f"{self.story.case} {name}'s", residual, worked(leverage)
            )
            part = self._cook(page, standardized, leverage, worked(self.size))
            part.ask(f"What is Cook's distance for {self.story.case} {name}?")
        page.check(f"""Leverages depend on the predictors alone. They lie between $1/n$ and 1, and
            add up to the number of coefficients, {self.size}.""")
        return page.problem()

    def _leverage(self, page: Page) -> Worked:
        h = self.point_leverage()
        part = page.share("leverage", h, places=3)
        part.ask("What is its leverage?")
        part.called("leverage", "h", "hat value")
        part.hint(r"Leverage is $1/n$ at the mean of $x$, and grows with $(x - \bar x)^2$.")
        part.step(f"$h = {h:=3}$.")
        part.trap(NO_BASE_LEVERAGE, h.operands[1], f"Add $1/{self.rows}$, which every case has.")
        return part.answer.result(4)

    def _standardized(self, page: Page, whose: str, residual: Decimal, h: Worked) -> Worked:
        s = worked(self.s)
        r = residual / (s * (1 - h).sqrt())
        part = page.number("standardized", r, places=2, unit="")
        part.ask(f"What is {whose} standardized residual?")
        part.called("standardized residual", "r")
        part.hint("A case pulls the fit toward itself, so its residual varies less than $s$ says.")
        part.step(rf"A residual's standard error is $s \sqrt{{1 - h}}$, so $r = {r:=2}$.")
        part.trap(UNROOTED, residual / (s * (1 - h)))
        part.why(f"{1 - h:3} scales the variance. Take its root.")
        part.trap(NO_LEVERAGE, residual / s, r"That divides by $s$ alone, not by $s \sqrt{1 - h}$.")
        return part.answer.result(4)

    def _flags(self, page: Page, r: Worked, h: Worked) -> None:
        far, high = abs(r).above(2), h.above(self.limit)
        names = {(0, 0): "neither", (1, 0): "outlier", (0, 1): "leverage", (1, 1): "both"}
        options = {
            "outlier": "It is an outlier only.",
            "leverage": "It has high leverage only.",
            "both": "Both descriptions fit it.",
            "neither": "Neither description fits it.",
        }
        a, b = int(far.value), int(high.value)
        part = page.choice("flags", names[a, b], options)
        part.ask(f"""An outlier has a standardized residual over 2 in size, and high leverage is
            over {_TIMES[self.multiple]} the average. Which describes this {self.story.case}?""")
        part.wording("both", "outlier and high leverage", "high leverage and outlier")
        part.follows(
            {n: (far if i else 1 - far) * (high if j else 1 - high) for (i, j), n in names.items()}
        )
        part.hint("The leverages add up to the number of coefficients.")
        size = f"{abs(r):2} is {'' if a else 'not '}over 2"
        reach = f"{h:3} is {'' if b else 'not '}over {self.limit:3}"
        part.step(f"The limit for leverage is ${self.limit:=3}$, and {reach}.")
        part.step(f"For the residual, {size}. {options[names[a, b]]}")
        if not b and h.above(self.limit / 2):
            part.trap(FORGOT_INTERCEPT, names[a, 1])
            part.why(f"The average is $2/n$, not $1/n$, and {reach}.")
        part.trap(OUTLIER_AS_LEVERAGE, names[1 - a, 1 - b])
        part.why(f"Take them in turn: {size}, and {reach}.")
        part.trap(WRONG_LIMIT, names[a, 1 - b], f"For leverage, {reach}.")
        part.trap(TWO_FOR_ONE, names[1 - a, b], f"The residual alone makes an outlier, and {size}.")

    def _high(self, page: Page) -> None:
        def over(limit: Worked) -> list[str]:
            return [name for name, (_, h) in self.named.items() if worked(h).above(limit)]

        key = over(self.limit)
        part = page.cases("high", key, self.named, unit=self.story.cases)
        part.ask(f"""Which of these {self.story.cases} have a leverage over {_TIMES[self.multiple]}
            the average for the whole sample?""")
        part.hint("The leverages add up to the number of coefficients.")
        part.step(f"With {self.size} coefficients, the limit is ${self.limit:=3}$.")
        part.step(f"That is passed by {fmt.listing(key, 'none of them')}.")
        part.trap(FORGOT_INTERCEPT, over(self.limit * self.predictors / self.size))
        part.why(f"The intercept counts too, so the limit is {self.limit:3}.")
        large = [name for name, (e, _) in self.named.items() if abs(e) > 2 * self.s]
        part.trap(OUTLIER_AS_LEVERAGE, large or None, "A large residual is not high leverage.")
        part.trap(WRONG_LIMIT, over(self.limit / self.multiple))
        part.why(f"That compares with the average itself, not with {self.limit:3}.")

    def _cook(self, page: Page, r: Worked, h: Decimal, size: Worked) -> NumberDraft:
        odds = worked(h) / (1 - worked(h))
        cook = r**2 / size * odds
        part = page.number("cook", cook, places=3, unit="", within=(0, None))
        part.called("Cook's distance", "D", "Cook's D", "Cook")
        part.hint("It multiplies a measure of the case's misfit by a measure of its leverage.")
        part.step(rf"""With {self.size} coefficients, the intercept included,
            $D = \frac{{r^2}}{{{self.size}}} \times \frac{{h}}{{1 - h}} = {cook:=3}$.""")
        part.trap(FORGOT_INTERCEPT, r**2 / self.predictors * odds)
        part.why(f"Divide by the {self.size} coefficients, not by the number of predictors.")
        part.trap(UNSQUARED, abs(r) / size * odds, f"Square the standardized residual, {r:2}.")
        part.trap(NO_LEVERAGE, r**2 / size, f"Multiply by $h / (1 - h)$, which is {odds:3}.")
        return part

    def _predictors(self, page: Page) -> Worked:
        count = self.rows * (worked(self.size) / self.rows).result() - 1
        part = page.count("predictors", count, unit="predictors", within=(1, None))
        part.ask("How many predictors does the model have, if each has one coefficient?")
        part.called("k", "p")
        part.hint("What do all the leverages add up to?")
        part.step(f"They add up to the number of coefficients. Less the intercept: ${count:=}$.")
        part.trap(INTERCEPT_AS_SLOPE, self.size, f"One of those {self.size} is the intercept.")
        return part.answer

    def _most(self, page: Page) -> None:
        key, named = self.most_influential, self.named
        part = page.choice(
            "most", key, {name: f"{self.story.case.capitalize()} {name}" for name in named}
        )
        part.ask(f"""Which of the {self.story.cases} shown has the most influence, by Cook's
            distance?""")
        part.work(2)
        part.hint("Influence needs both a large residual and high leverage.")
        row = ["$r^2 h / (1 - h)$", *(f"{self.influence(name):2}" for name in named)]
        part.step("Cook's distance is proportional to $r^2 h / (1 - h)$.")
        part.step(table([self.story.case.capitalize(), *named], [row]), f"It is largest for {key}.")
        beaten = {
            n: f"{n} has {self.influence(n):2}, and {key} has {self.influence(key):2}."
            for n in named
        }
        for mistake, place, alone in [
            (NO_LEVERAGE, 0, "residual"),
            (LEVERAGE_ALONE, 1, "leverage"),
        ]:
            name = max(named, key={n: abs(pair[place]) for n, pair in named.items()}.__getitem__)
            part.trap(mistake, name)
            part.why(f"Its {alone} is the largest. But in $r^2 h / (1 - h)$, {beaten[name]}")
        for name in named:
            for mistake in (MISJUDGED, TWO_FOR_ONE):
                part.trap(mistake, name, f"Combine the two as $r^2 h / (1 - h)$: {beaten[name]}")

    def _raw(self, page: Page, name: str) -> None:
        (r, h), s, target = map(worked, self.named[name]), worked(self.s), self.story.target
        residual, places = r * s * (1 - h).sqrt(), places_for(self.s, 2, digits=2)
        part = page.number("residual", residual, places=places, unit=target.unit)
        part.ask(f"What is the ordinary residual of {self.story.case} {name}{target.in_unit}?")
        part.called("residual", "e")
        part.hint("Multiply back by the residual's own standard error.")
        part.step(rf"That standard error is $s \sqrt{{1 - h}}$, so $e = {residual:={places}}$.")
        part.trap(UNROOTED, r * s * (1 - h), f"{1 - h} scales the variance. Take its root.")
        part.trap(NO_LEVERAGE, r * s, f"With a leverage of {h}, the residual varies less than $s$.")
