from decimal import Decimal
from random import Random

from examdrill.author import Level, Misconception, Page, Problem, Table, Worked
from examdrill.author import added, exact, fmt, given, mock_step, pick, require, table, worked
from examdrill_bank.common.businesses.setting import Setting, draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Event
from examdrill_bank.common.mistakes import BASE_TEN_LOG, LEFT_ON_LINK_SCALE, OTHER_OUTCOME
from examdrill_bank.common.printouts.glm import estimate_listing
from examdrill_bank.common.scenarios.fitted_glm import FittedModel, draw_fit
from examdrill_bank.common.scenarios.glm_settings import EVENTS, EventName
from examdrill_bank.common.statistics import normal
from examdrill_bank.common.statistics.odds import logit
from examdrill_bank.common.wording import capitalised
from examdrill_bank.glm import _links as links
from examdrill_bank.glm._links import Link

AS_LOGIT = Misconception("any-link-as-logit", "Reading another link as the logit")
AS_PROBIT = Misconception("logit-as-probit", "Reading the logit as a probit")
LINK_FOR_INVERSE = Misconception("link-for-inverse", "Applying the link in place of its inverse")
NO_ODDS = Misconception("probabilities-for-odds", "Dividing the probabilities, not the odds")
UPSIDE_DOWN = Misconception("odds-ratio-inverted", "Dividing the odds the wrong way round")
ALL_EVENTS = Misconception("log-p-for-failures", "Using ln p for a case without the event")
EVENTS_ONLY = Misconception("likelihood-of-events-only", "Leaving out the cases without the event")

_CLEAR_LEAD = 3


class BinaryLinks(FittedModel):
    """Predict with a probit, cloglog or logit link, and find odds ratios and a log-likelihood."""

    title = "Links for a yes-or-no target"
    serves = ("srm.2.2", "pa.4.1")
    mock_steps = (
        mock_step("probability", omit="standard normal"),
        mock_step("odds-ratio", "medium", omit="standard normal"),
        mock_step("log-likelihood", "hard", omit="standard normal"),
    )
    catches = (AS_LOGIT, AS_PROBIT)

    link: Link = given(
        "The link. Linear predictors must be from -3 to 3 for probit, -6 to 2 for cloglog and -6 "
        "to 6 for logit."
    )
    increase: int | None = given(
        "Ask for the odds ratio for a rise of this many units in the numeric predictor.",
        default=None,
    )
    outcomes: tuple[tuple[Decimal, bool], ...] = given(
        "In place of increase, ask for the log-likelihood of 2 to 6 cases, each [numeric "
        "predictor, whether it had the event], at the case's level.",
        default=(),
    )
    fits: tuple[Decimal, Decimal] | None = given(
        "With outcomes and a link other than logit: the whole data's log-likelihood under this "
        "link, and under the logit. They must differ by at most 1, or by at least 3.",
        default=None,
    )
    setting: EventName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> "BinaryLinks":
        name = draw_setting(rng, EVENTS)
        link = rng.choice([kind for kind in links.NAMES if level == "medium" or kind != "logit"])
        (low, high), is_hard = EVENTS[name].numeric.span, level == "hard"
        # A probit's coefficients are about six tenths of a logit's.
        scale = Decimal({"probit": "0.6", "cloglog": "0.9", "logit": "1"}[link])

        def question() -> BinaryLinks:
            fit = draw_fit(rng, EVENTS[name], logit)
            shift = Decimal("-0.25") if link == "cloglog" else 0
            effects = {k: exact.rounded(scale * b, 2) for k, b in fit["effects"].items()}
            rise = rng.randint((high - low) // 3, (high - low) // 2)
            values = rng.sample(range(low, high + 1), 3)
            events = rng.sample([True, False, rng.random() < 0.3], 3)
            own = Decimal(-rng.randint(120_000, 250_000)).scaleb(-1)
            lead = rng.choice([rng.randint(1, 6), rng.randint(60, 140)]) * rng.choice([1, 1, -1])
            return cls(
                intercept=exact.rounded(scale * fit["intercept"] + shift, 2),
                slope=exact.rounded(scale * fit["slope"], 2),
                value=Decimal(values[0] if is_hard else rng.randint(max(low, 2), high - rise)),
                effects=None if is_hard else effects,
                baseline="Base" if is_hard else fit["baseline"],
                group=None if is_hard else fit["group"],
                link=link,
                increase=rise if level == "medium" else None,
                outcomes=tuple(zip(map(Decimal, values), events, strict=True)) if is_hard else (),
                fits=(own, own - Decimal(lead).scaleb(-1)) if is_hard else None,
                setting=name,
            )

        def is_believable(drawn: BinaryLinks) -> bool:
            etas = [abs(eta).value for eta in drawn.etas]
            # A probability that ends in 5 at four places would seem to round two ways.
            if exact.units(links.chance(link, drawn.eta).value, 4) % 10 == 5:
                return False
            return all(8 <= 100 * eta <= 200 * scale for eta in etas) and len({*etas}) == len(etas)

        return pick.draw_until(question, is_believable)

    @property
    def context(self) -> Setting[Event]:
        return EVENTS[self.setting]

    @property
    def etas(self) -> list[Worked]:
        """The linear predictor at each value that the problem asks about."""
        values = [self.value, self.value + (self.increase or 0), *(x for x, _ in self.outcomes)]
        return [self.eta_at(x, self.level) for x in dict.fromkeys(values)]

    def validate(self) -> None:
        super().validate()
        self.require_log_scale(self.increase)
        require(self.slope, "slope", "must not be 0")
        require(not (self.increase and self.outcomes), "outcomes", "cannot be given with increase")
        require(len(self.outcomes) in (0, 2, 3, 4, 5, 6), "outcomes", "must have 2 to 6 cases")
        low, high = links.LIMITS[self.link]
        for place, eta in enumerate(self.etas):
            field = "value" if not place else "increase" if self.increase else "outcomes"
            reason = f"gives a linear predictor of {eta}, which is not from {low} to {high}"
            require(low <= eta.value <= high, field, reason)
        if self.fits:
            require(
                self.outcomes and self.link != "logit", "fits", "needs outcomes and another link"
            )
            require(max(self.fits) < 0, "fits", "must be negative")
            gap = abs(self.fits[0] - self.fits[1])
            require(not 1 < gap < _CLEAR_LEAD, "fits", "must differ by at most 1, or at least 3")

    def pose(self) -> Problem:
        page, is_basic = Page(), not (self.increase or self.outcomes)
        formula = f", ${links.FORMULAS[self.link]}$" if is_basic else ""
        page.say(f"{self.context.story} The GLM has a {links.NAMES[self.link]} link{formula}.")
        page.add(self.predictors())
        page.say(estimate_listing(self.estimates, self.errors))
        if self.link == "probit":
            page.say(self._normal_table())
        if is_basic:
            self._probability(page, self._linear_predictor(page))
            self._explain_model(page)
        elif self.increase:
            self._odds_ratio(page, self._probability(page), self.increase)
            self._explain_ratio(page, self.increase)
        else:
            self._probability(page)
            self._likelihood(page)
            if self.fits:
                self._explain_choice(page, *self.fits)
        middle = links.chance(self.link, worked(0))
        side = "below" if self.eta.value < 0 else "at least"
        page.check(f"""With this link a linear predictor of 0 gives a probability of {middle:2}, so
            one of {self.eta} must give a probability that is {side} that.""")
        return page.problem()

    def _normal_table(self) -> Table:
        """The entries that are needed, among those that slips lead to and some others."""
        needed = {abs(eta).value for eta in self.etas}
        slips = [slip.eta for slip in self.slips()] + [
            self.eta + Decimal(n) / 4 for n in (1, -2, 3)
        ]
        others = [z for z in dict.fromkeys(abs(slip).value for slip in slips) if z not in needed]
        zs = sorted([*needed, *others[: max(2, 6 - len(needed))]])
        row = [r"$\Phi(z)$", *(fmt.num(normal.cdf(z), 4) for z in zs)]
        caption = "The standard normal distribution function."
        return table(["$z$", *map(fmt.num, zs)], [row], caption=caption)

    def _linear_predictor(self, page: Page) -> Worked:
        part = page.number("linear-predictor", self.eta, unit="")
        part.ask(f"What is the linear predictor for {self.case()}?")
        part.called("linear predictor", "eta", "z")
        part.hint("The link makes no difference yet: add up the terms that apply.")
        part.step(self.eta_step())
        for mistake, eta, why in self.slips():
            part.trap(mistake, eta, why)
        return part.answer

    def _probability(self, page: Page, earlier: Worked | None = None) -> Worked:
        s, eta = self.context, self.eta.result()
        chance = links.chance(self.link, eta if earlier is None else earlier)
        if earlier is not None and self.link == "probit":
            # A carry has no normal distribution, so it looks up the values that slips lead to.
            chance += added(
                earlier.at_least(z)
                * worked(z).at_least(earlier)
                * (links.chance(self.link, worked(z)) - chance)
                for z in dict.fromkeys(slip.eta.value for slip in self.slips())
            )
        case = self.case() if earlier is None else f"that {s.case}"
        part = page.share("probability", chance, places=3, marks=1 if earlier is None else 2)
        part.ask(f"What is the probability of {s.target.outcome} for {case}?")
        part.called("probability", "p", "prediction")
        part.route(links.other_way(self.link, eta))
        part.hint("The link turns a probability into a linear predictor, so undo it.")
        if self.link == "probit":
            part.hint("The normal distribution is symmetric about 0.")
        if earlier is None:
            part.step(self.eta_step())
        part.step(f"Undo the link: $p = {links.INVERSES[self.link]}$.")
        part.add(f"Here that is ${links.working(self.link, eta)}$.")
        if self.link == "logit":
            part.trap(
                AS_PROBIT, links.chance("probit", eta), r"That is $\Phi(\eta)$, for a probit."
            )
        else:
            part.trap(AS_LOGIT, links.chance("logit", eta))
            part.why(f"That undoes a logit. This link needs ${links.INVERSES[self.link]}$.")
        if 0 < eta.value < 1:
            part.trap(LINK_FOR_INVERSE, links.applied(self.link, eta.value))
            part.why(f"That puts {eta} into the link, which takes a probability. Use its inverse.")
        part.trap(OTHER_OUTCOME, 1 - chance, "That is the chance that it does not happen.")
        part.trap(LEFT_ON_LINK_SCALE, eta, f"{eta} is the linear predictor.")
        for mistake, slipped, why in self.slips() if earlier is None else ():
            part.trap(mistake, links.chance(self.link, slipped), why)
        return part.answer

    def _odds_ratio(self, page: Page, before: Worked, rise: int) -> None:
        s, later = self.context, self.etas[1]
        after, jump = links.chance(self.link, later.result()).result(4), worked(self.slope) * rise
        ratio = jump.exp() if self.link == "logit" else _odds(after) / _odds(before.result(4))
        part = page.number("odds-ratio", ratio, places=2, unit="times", within=(0, None), marks=2)
        part.ask(f"""Take {self.case()}. By what factor are its odds of {s.target.outcome}
            multiplied if `{s.numeric.name}` is {fmt.num(self.value + rise)} instead?""")
        part.called("odds ratio", "OR", "factor", "ratio")
        part.route(
            _odds(links.other_way(self.link, later)) / _odds(links.other_way(self.link, self.eta))
        )
        part.hint("Is this link's linear predictor the log of the odds?")
        if self.link == "logit":
            part.step(f"A logit is the log of the odds, so they are multiplied by ${ratio:=2}$.")
        else:
            part.step(rf"Now $\eta = {later:=}$, so $p$ is ${links.working(self.link, later)}$.")
            part.step(f"Divide the new odds by the old: ${ratio:=2}$.")
            part.trap(AS_LOGIT, jump.exp())
            part.why(f"${jump.exp():tex}$ would be the odds ratio only with a logit link.")
        part.trap(
            NO_ODDS, after / before, "That is the probabilities' ratio. Odds are $p/(1 - p)$."
        )
        part.trap(UPSIDE_DOWN, 1 / ratio, "That divides the old odds by the new.")

    def _likelihood(self, page: Page) -> None:
        s, events = self.context, [event for _, event in self.outcomes]
        etas = [self.eta_at(x, self.level).result() for x, _ in self.outcomes]
        chances = [links.chance(self.link, eta).result(4) for eta in etas]

        def logs(ps: list[Worked]) -> list[Worked]:
            return [(p if event else 1 - p).ln() for p, event in zip(ps, events, strict=True)]

        fit = added(logs(chances))
        part = page.number("log-likelihood", fit, places=2, unit="", within=(None, 0), marks=2)
        for wanted, verb in ((True, "occurred"), (False, "did not occur")):
            if values := [fmt.num(x) for x, event in self.outcomes if event == wanted]:
                cases = s.cases if values[1:] else s.case
                part.ask(f"""{capitalised(s.target.outcome)} {verb} for the {cases} with
                    `{s.numeric.name}` = {fmt.listing(values)}.""")
        level = f", all with `{s.factor.name}` = {self.level}" if self.effects else ""
        part.ask(f"What is the log-likelihood of these {len(events)} {s.cases}{level}?")
        part.called("log-likelihood", "log likelihood", "loglik")
        part.route(added(logs([links.other_way(self.link, eta) for eta in etas])))
        part.work(4)
        part.hint("Each case adds the natural log of the probability of what happened to it.")
        rows = zip(self.outcomes, etas, chances, strict=True)
        shown = [(x, f"{eta}", f"{p:4}", "yes" if event else "no") for (x, event), eta, p in rows]
        part.step(f"Find each probability from $p = {links.INVERSES[self.link]}$.")
        part.step(table([f"`{s.numeric.name}`", r"$\eta$", "$p$", "Event"], shown))
        part.step(rf"Add $\ln p$ for an event and $\ln(1 - p)$ otherwise: ${fit:=2}$.")
        part.trap(ALL_EVENTS, added(p.ln() for p in chances))
        part.why(rf"A {s.case} without the event adds $\ln(1 - p)$, not $\ln p$.")
        part.trap(EVENTS_ONLY, added(p.ln() for p, y in zip(chances, events, strict=True) if y))
        part.why(rf"A {s.case} without the event counts too: it adds $\ln(1 - p)$.")
        part.trap(AS_LOGIT, added(logs([links.chance("logit", eta) for eta in etas])))
        part.why(
            f"That uses a logit's probabilities. This link needs ${links.INVERSES[self.link]}$."
        )
        part.trap(BASE_TEN_LOG, fit / exact.ln(10), "A log-likelihood uses natural logs.")

    def _explain_model(self, page: Page) -> None:
        s, way = self.context, "raises" if self.slope > 0 else "lowers"
        points = fmt.trimmed(100 * abs(self.slope))
        part = page.written("explain", marks=2)
        part.ask(f"""Tell {s.reader} what the coefficient of `{s.numeric.name}` does and does not
            say about the chance of {s.target.outcome}, and why the model needs a link.""")
        part.hint("On which scale does the coefficient add, and what values can a chance take?")
        part.model(f"""Other things being equal, an increase in {s.numeric.subject} {way} the chance
            of {s.target.outcome}. The {fmt.num(self.slope)} is added to a risk score, not to the
            chance, so it is no fixed number of percentage points: the chance moves less for
            {s.cases} that are already near 0% or 100%. The link turns that score into a chance
            between 0% and 100%, which a straight line would not always give.""")
        part.point(f"Says that a higher `{s.numeric.name}` {way} the chance.")
        part.point("Says that the coefficient is not a fixed change in the chance itself.")
        part.point("Says that the link keeps every prediction between 0 and 1.")
        part.weak(f"Each extra {s.numeric.one_unit} {way} the chance by {points}%.")
        part.why(
            "It reads the coefficient as a change in the chance, and says nothing of the link."
        )

    def _explain_ratio(self, page: Page, rise: int) -> None:
        s, link = self.context, links.NAMES[self.link]
        step, jump = fmt.counted(rise, s.numeric.one_unit), worked(self.slope) * rise
        part = page.written("explain", marks=2)
        part.ask(f"""An assistant wants to report one odds ratio for a rise of {step} in
            `{s.numeric.name}`, as holding for every {s.case}. Say whether that is sound and why,
            and what you would report to {s.reader}.""")
        part.hint("Would the odds ratio change if the rise began from another probability?")
        if self.link == "logit":
            part.model(f"""It is sound. With a logit link the linear predictor is the log of the
                odds, so the rise adds {jump} to it wherever it starts. I would report that, other
                things being equal, a rise of {step} multiplies the odds of {s.target.outcome} by
                {jump.exp():2}.""")
            part.point("Says that it is sound, since a logit's linear predictor is the log odds.")
            part.point("Reports the odds ratio in plain words, or probabilities for typical cases.")
            part.weak("It is sound, since a GLM's coefficients are the same for every case.")
            part.why(
                "That holds for any link, but only the logit turns it into a fixed odds ratio."
            )
            return
        before, after = (fmt.percent(links.chance(self.link, eta).value, 0) for eta in self.etas)
        part.model(f"""It is not sound. The rise always adds {jump} to the linear predictor, but
            with a {link} link that is not the log of the odds, so the odds ratio depends on where
            a {s.case} starts. I would report chances for typical {s.cases}: for this one, the
            chance of {s.target.outcome} goes from {before} to {after}.""")
        part.point(f"Says that it is not sound, since a {link} link's odds ratio varies by case.")
        part.point("Reports probabilities for typical cases, or refits with a logit link.")
        part.weak(f"It is sound: the odds are multiplied by {jump.exp():2} for every {s.case}.")
        part.why(f"It exponentiates the coefficient as if the link were a logit, and not a {link}.")

    def _explain_choice(self, page: Page, own: Decimal, rival: Decimal) -> None:
        s, link, gap = self.context, links.NAMES[self.link], fmt.num(abs(own - rival))
        better, worse = (link, "logit") if own > rival else ("logit", link)
        part = page.written("explain", marks=2)
        part.ask(f"""On all the data the log-likelihood is {fmt.grouped(own)}. With the same
            predictors and a logit link it is {fmt.grouped(rival)}. Recommend a link to {s.reader},
            who wants a good fit first and an easy explanation second. Give your reasons.""")
        part.hint("Do the models differ in size? How large is the gap, and which way?")
        part.model("The two models are the same size, so we can compare their fits directly.")
        if abs(own - rival) < _CLEAR_LEAD:
            part.model(f"""They differ by only {gap}, which is too little to matter. I recommend the
                logit, since it lets us state each predictor's effect as one multiplier of the odds
                of {s.target.outcome}.""")
            part.point(f"Says that a gap of {gap} is too small to decide the choice.")
            part.point("Recommends the logit, since its coefficients give odds ratios.")
            part.weak(f"Use the {better} link, since its log-likelihood is higher.")
            part.why(f"A gap of {gap} is negligible, and the answer ignores ease of explanation.")
            return
        part.model(f"""The {better} link's log-likelihood is higher by {gap}, a clearly better fit,
            so I recommend it.""")
        if better == "logit":
            part.model(
                "It is also the easier to explain: each effect is one multiplier of the odds."
            )
        else:
            part.model(f"""We lose the logit's simple odds ratios, so I would explain it by the
                chances that it gives typical {s.cases}.""")
        part.point(f"Recommends the {better} link, whose log-likelihood is clearly higher.")
        part.point("Weighs ease of explanation: only the logit gives fixed odds ratios.")
        part.weak(f"Use the {worse} link, since its log-likelihood is the lower.")
        part.why("A higher log-likelihood is better, and the answer ignores ease of explanation.")


def _odds(chance: Worked) -> Worked:
    return chance / (1 - chance)
