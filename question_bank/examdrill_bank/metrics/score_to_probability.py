from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import Literal, Self

from examdrill.author import Exact, Level, Misconception, NumberDraft, Operand, Page, Problem
from examdrill.author import Question, Worked
from examdrill.author import exact, fmt, given, pick, require, require_names, worked
from examdrill_bank.common import mistakes
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.mistakes import KEPT_CUTOFF, ODDS_AS_PROBABILITY, OTHER_OUTCOME
from examdrill_bank.common.scenarios import scored_cases as scored
from examdrill_bank.common.scenarios.scored_cases import SETTINGS, SettingName
from examdrill_bank.common.statistics.labels import Scores, flagged
from examdrill_bank.common.statistics.odds import from_odds, logistic, logit, logit_routes, odds
from examdrill_bank.common.wording import WINNER_WORDINGS, a
from examdrill_bank.metrics._misconceptions import RAW_COMPARED

MARGIN_AS_ODDS = Misconception("margin-as-odds", "Taking the log-odds for the odds")
SCORE_AS_MARGIN = Misconception("score-as-margin", "Taking a raw score for the log-odds")
SCORE_AS_PROBABILITY = Misconception("score-as-probability", "Taking a raw score for a probability")
CUT_AT_ZERO = Misconception("margin-cut-at-zero", "Cutting the margins at zero")
NEVER_COMPARABLE = Misconception("ignored-known-scales", "Overlooking that both scales are known")

RivalKind = Literal["margin", "odds", "unscaled"]
# The rule, where the answer is a cutoff.
Cut = Literal[">="] | None

# Past this, a probability is within a few billionths of 0 or 1.
MAX_MARGIN = 20
RIVALS: dict[RivalKind, str] = {
    "margin": "is a boosted model whose score is the log-odds of the positive class",
    "odds": "is a scorecard whose score is the odds of the positive class",
    "unscaled": "is a support vector machine whose score is a signed distance from its boundary",
}
HIGHER = {
    "first": "Model 1",
    "second": "Model 2",
    "equal": "Neither: they agree",
    "unknown": "There is no way to tell",
}


class ScoreToProbability(Question):
    """Go between margin, odds and probability, for scores and for cutoffs."""

    title = "Margins, odds and probabilities"
    catches = (ODDS_AS_PROBABILITY, KEPT_CUTOFF)
    serves = ("pa.4.1", "pa.5.1")

    score: Decimal | None = given("A case's score, to turn into a probability.", default=None)
    probability: Decimal | None = given("A probability to turn into a score.", default=None)
    cutoff: Decimal | None = given("A probability cutoff to turn into a score.", default=None)
    scores: Scores | None = given("Cases' scores, to label at 'cutoff'.", default=None)
    score_cutoff: Decimal | None = given("A score cutoff to turn into a probability.", default=None)
    intercept: Decimal = given(
        f"The log-odds are intercept + slope x score, and must be within {MAX_MARGIN} of 0.",
        default=Decimal(0),
    )
    slope: Decimal = given(
        "With the defaults, the score is the margin. A cutoff needs a positive slope.",
        default=Decimal(1),
    )
    rival: Decimal | None = given("A second model's score for the case of 'score'.", default=None)
    rival_kind: RivalKind = given("What the second model's score is.", default="unscaled")
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        make = {"easy": cls._one_case, "medium": cls._two_cutoffs, "hard": cls._two_models}[level]
        return pick.draw_until(lambda: make(rng), cls._forgives_rounding)

    @classmethod
    def _one_case(cls, rng: Random) -> Self:
        return cls(
            score=pick.draw_until(lambda: rng.choice(pick.grid("-2.50", "2.00", "0.05")), bool),
            probability=_draw_probability(rng, pick.grid("0.04", "0.90", "0.02")),
            setting=draw_setting(rng, SETTINGS),
        )

    @classmethod
    def _two_cutoffs(cls, rng: Random) -> Self:
        # From 0.5 to 0.75, a cutoff is too near its own log-odds for a margin to fall between.
        cutoff = rng.choice([*pick.grid("0.08", "0.44", "0.02"), *pick.decimals("0.80 0.85 0.90")])
        bar, above = exact.rounded(logit(cutoff), 1), rng.randint(2, 4)

        def margins() -> Scores:
            tenths = rng.sample(range(1, 22), above) + rng.sample(range(-15, 0), 6 - above)
            return {name: bar + Decimal(t) / 10 for name, t in scored.named(rng, tenths).items()}

        other_bars = [s for s in pick.grid("-2.5", "1.5", "0.1") if s not in (0, bar)]
        return cls(
            cutoff=cutoff,
            scores=pick.draw_until(margins, lambda scores: len(flagged(scores, cutoff)) != above),
            score_cutoff=rng.choice(other_bars),
            setting=draw_setting(rng, SETTINGS),
        )

    @classmethod
    def _two_models(cls, rng: Random) -> Self:
        kind = rng.choice(list(RIVALS))
        first_is_higher, misleading = rng.random() < 0.5, rng.random() < 0.7

        def figures() -> tuple[Decimal, ...]:
            intercept = rng.choice(pick.decimals("-3.0 -2.5 -2.0 -1.6 -1.2 -0.8 -0.5 0.4 0.6"))
            slope = rng.choice(pick.decimals("0.4 0.5 0.6 0.8 1.2 1.5 2 2.5"))
            rival = rng.choice(pick.grid("0.1" if kind == "odds" else "-1.5", "3.0", "0.1"))
            return intercept, slope, rng.choice(pick.grid("0.2", "3.0", "0.1")), rival

        def fits(drawn: tuple[Decimal, ...]) -> bool:
            intercept, slope, score, rival = drawn
            margin = intercept + slope * score
            if score == rival or not 0 < abs(margin) <= 3:
                return False
            if kind == "unscaled":
                # Models on opposite sides of their boundaries would invite a fair guess.
                return margin * rival > 0
            if (score > rival) != (first_is_higher != misleading):
                return False
            gap = logistic(margin) - (from_odds(rival) if kind == "odds" else logistic(rival))
            return (gap if first_is_higher else -gap) > Fraction(1, 25)

        intercept, slope, score, rival = pick.draw_until(figures, fits)
        return cls(
            score=score,
            cutoff=_draw_probability(rng, pick.grid("0.10", "0.70", "0.05")),
            intercept=intercept,
            slope=slope,
            rival=rival,
            rival_kind=kind,
            setting=draw_setting(rng, SETTINGS),
        )

    @property
    def is_margin(self) -> bool:
        return self.intercept == 0 and self.slope == 1

    @property
    def noun(self) -> str:
        return "margin" if self.is_margin else "raw score"

    def margin(self, score: Decimal) -> Decimal:
        if self.is_margin:
            return score
        return Decimal(fmt.trimmed(self.intercept + self.slope * score))

    def score_at(self, margin: Operand) -> Worked:
        if self.is_margin:
            return worked(margin)
        return (worked(margin) + -self.intercept) / self.slope

    def validate(self) -> None:
        asked = {self.score, self.probability, self.cutoff, self.score_cutoff} != {None}
        require(asked, "score", "is missing. Give it, or 'probability', 'cutoff' or 'score_cutoff'")
        require(self.slope, "slope", "cannot be 0")
        if self.cutoff is not None or self.score_cutoff is not None:
            require(self.slope > 0, "slope", "must be positive when there is a cutoff")
        for field, p in (("probability", self.probability), ("cutoff", self.cutoff)):
            require(p is None or 0 < p < 1, field, "must be above 0 and below 1")
        limits = f"from -{MAX_MARGIN} to {MAX_MARGIN}"
        scores = [("scores", s) for s in (self.scores or {}).values()]
        for field, s in (("score", self.score), ("score_cutoff", self.score_cutoff), *scores):
            in_range = s is None or abs(self.margin(s)) <= MAX_MARGIN
            require(in_range, field, f"must give log-odds {limits}")
        if self.scores:
            require_names("scores", self.scores)
            require(self.cutoff, "cutoff", "is needed to label 'scores'")
        if self.rival is not None:
            require(self.score is not None, "score", "is needed to compare with 'rival'")
            if self.rival_kind == "odds":
                require(self.rival > 0, "rival", "must be positive, as odds are")
            elif self.rival_kind == "margin":
                require(abs(self.rival) <= MAX_MARGIN, "rival", f"must be {limits}")

    def pose(self) -> Problem:
        s, model = SETTINGS[self.setting], "The model" if self.rival is None else "Model 1"
        page = Page()
        page.say(scored.opening(s))
        if self.is_margin:
            page.add(f"{model} reports a margin $s$: the log-odds of the positive class.")
        else:
            page.add(f"""{model} reports a raw score $s$, and its log-odds of the positive class are
                ${self._formula()}$.""")
        page.add("Logarithms are natural.")
        chance = None
        if self.score is not None:
            page.say(f"{model} gives one {s.case} a {self.noun} of ${fmt.num(self.score)}$.")
            chance = self._probability(page, self.score)
        if self.probability is not None:
            part = self._to_score(page, "score", self.probability)
            part.ask(f"What {self.noun} goes with a probability of {fmt.num(self.probability)}?")
        if self.cutoff is not None:
            page.say(f"""{a(s.case).capitalize()} is flagged, and {s.target.action.done}, when its
                probability is at least {fmt.num(self.cutoff)}.""")
            part = self._to_score(page, "score-cutoff", self.cutoff, cutoff=">=")
            part.ask(f"""Which cutoff on $s$ is equivalent to a probability of
                {fmt.num(self.cutoff)}?""")
            if self.scores:
                page.say(scored.case_table(s, {self.noun.capitalize(): self.scores}))
                self._flagged(page, self.scores, self.cutoff, part.answer)
        if self.score_cutoff is not None:
            part = self._to_probability(page, "probability-cutoff", self.score_cutoff, cutoff=">=")
            part.ask(rf"""Another team flags {a(s.case)} when $s \ge {fmt.num(self.score_cutoff)}$.
                Which probability cutoff is equivalent to that rule?""")
        if chance is not None and self.score is not None and self.rival is not None:
            self._compare(page, chance, self.score, self.rival)
        self._review(page)
        return page.problem()

    def _probability(self, page: Page, score: Decimal) -> Worked:
        case = SETTINGS[self.setting].case
        if self.rival is None:
            part = self._to_probability(page, "probability", score, self._odds(page, score))
            part.ask(f"What probability does the model give this {case}?")
        else:
            part = self._to_probability(page, "probability", score)
            part.ask(f"What probability does Model 1 give this {case}?")
        return part.answer

    def _odds(self, page: Page, score: Decimal) -> Worked:
        m = worked(self.margin(score))
        part = page.number("odds", m.exp(), places=3, unit="times", within=(0, None))
        part.ask("What are the odds in favour of the positive class?")
        part.called("odds", "odds in favour", "odds in favor")
        part.hint("The log-odds are the natural logarithm of the odds. What undoes a logarithm?")
        self._work_out_margin(part, score)
        part.step(f"Undo the logarithm: the odds are ${m.exp():=3}$.")
        part.trap(ODDS_AS_PROBABILITY, logistic(m.value))
        part.why("That is the probability $p$. The odds are $p / (1 - p)$.")
        part.trap(OTHER_OUTCOME, (-m).exp(), f"Those are the odds against: keep the sign of ${m}$.")
        if m.value > 0:
            part.trap(MARGIN_AS_ODDS, m, f"${m}$ is the log of the odds.")
        if -3 < m.value < 3:
            part.trap(mistakes.BASE_TEN_LOG, worked(10) ** m)
            part.why("A natural logarithm is undone by a power of $e$, not of 10.")
        return part.answer.shown(f"{m.exp():tex}")

    def _to_probability(
        self,
        page: Page,
        name: str,
        score: Decimal,
        earlier_odds: Worked | None = None,
        cutoff: Cut = None,
    ) -> NumberDraft:
        m = worked(self.margin(score))
        in_favour = earlier_odds or m.exp()
        p = in_favour / (1 + in_favour)
        part = page.number(name, p, places=3, unit="", cutoff=cutoff, within=(0, 1))
        part.called("probability", "prob", "chance", "P(Y=1)")
        part.route(1 / (1 + (-m).exp()))
        if cutoff:
            part.hint("""A cutoff converts just as a score does: go from log-odds to odds to
                probability.""")
        else:
            part.hint("Go from the log-odds to the odds, and from the odds to the probability.")
        part.hint("Odds of 3 mean 3 positives for each negative. What share is that?")
        if not earlier_odds:
            self._work_out_margin(part, score)
        part.step(f"""The odds are ${in_favour:tex}$, and a probability is the odds over one plus
            the odds: ${p:=3}$.""")
        if not self.is_margin and abs(score) <= MAX_MARGIN:
            part.trap(SCORE_AS_MARGIN, logistic(score))
            part.why(f"First turn the raw score into log-odds, with ${self._formula()}$.")
        part.trap(ODDS_AS_PROBABILITY, in_favour)
        part.why(f"${in_favour:tex}$ is the odds, which must be divided by one plus the odds.")
        part.trap(OTHER_OUTCOME, 1 - p, "That is the probability of the negative class.")
        if 0 < score < 1:
            part.trap(SCORE_AS_PROBABILITY, score)
            part.why(f"{fmt.num(score)} lies between 0 and 1, but it is a {self.noun}.")
        if m.value > 0:
            part.trap(MARGIN_AS_ODDS, m / (1 + m))
            part.why(f"${m}$ is the log of the odds, so raise $e$ to that power first.")
        return part

    def _to_score(self, page: Page, name: str, p: Decimal, cutoff: Cut = None) -> NumberDraft:
        margin, in_favour, chance = logit(p), worked(p) / (1 - p), fmt.num(p)
        score = self.score_at(in_favour.ln())
        part = page.number(name, score.value, places=2, unit="", cutoff=cutoff)
        part.called("score", self.noun)
        part.route(*map(self.score_at, logit_routes(p)))
        part.hint("Go from the probability to the odds, and from the odds to the log-odds.")
        part.step(f"A probability of {chance} means odds of ${in_favour:tex}$.")
        if cutoff:
            part.trap(KEPT_CUTOFF, p, f"{chance} is on the probability scale, and $s$ is not.")
        if self.is_margin:
            part.called("log odds", "logit")
            part.step(f"The margin is their logarithm: ${score:=2}$.")
        else:
            part.step(f"Solve ${self._formula()} = {in_favour.ln():tex}$ to get $s = {score:=2}$.")
            part.trap(SCORE_AS_MARGIN, margin)
            part.why(f"That is the log-odds. Set ${self._formula()}$ equal to it, and solve.")
        part.trap(ODDS_AS_PROBABILITY, self.score_at(exact.ln(p)))
        part.why(f"That takes the logarithm of {chance} itself. Turn it into odds first.")
        part.trap(MARGIN_AS_ODDS, self.score_at(odds(p)))
        part.why(f"${in_favour:tex}$ is the odds: take its logarithm.")
        part.trap(OTHER_OUTCOME, self.score_at(-margin))
        part.why(f"The odds have {chance} on top, not {fmt.num(1 - p)}.")
        part.trap(mistakes.BASE_TEN_LOG, self.score_at(margin / exact.ln(10)))
        part.why("Log-odds use the natural logarithm.")
        return part

    def _flagged(self, page: Page, scores: Scores, cutoff: Decimal, bar: Worked) -> None:
        s, flags = SETTINGS[self.setting], flagged(scores, bar.value)
        # A score just beside the cutoff needs more of the cutoff's digits.
        enough = (d for d in range(2, 30) if flagged(scores, exact.rounded(bar.value, d)) == flags)
        listed = fmt.listing(f"{name} (${fmt.num(scores[name])}$)" for name in flags)
        part = page.cases("flagged", flags, scores, unit=s.unit_of())
        part.work(0)
        part.ask(f"Which {s.cases} in the table are flagged?")
        part.called(*s.target.flag_words)
        part.follows({name: worked(score).at_least(bar) for name, score in scores.items()})
        part.hint("Convert the one cutoff rather than every score.")
        part.step(f"""The probability rises with $s$, so flag where $s$ reaches the cutoff of about
            ${bar:{next(enough, 30)}}$.""")
        part.step(f"That holds for {listed}.")
        part.trap(KEPT_CUTOFF, flagged(scores, cutoff))
        part.why(f"That compares {self.noun}s with {fmt.num(cutoff)}, which is a probability.")
        part.trap(CUT_AT_ZERO, flagged(scores, self.score_at(0).value))
        part.why(f"Log-odds of 0 mean a probability of 0.5, but the cutoff is {fmt.num(cutoff)}.")
        part.trap(mistakes.FLAGGED_LOW, [name for name in scores if name not in flags])
        part.why(f"A higher {self.noun} means a higher probability.")

    def _compare(self, page: Page, own: Worked, score: Decimal, rival: Decimal) -> None:
        kind = self.rival_kind
        rival_odds = worked(rival) if kind == "odds" else worked(rival).exp()
        other = rival_odds / (1 + rival_odds)
        key = "unknown" if kind == "unscaled" else _higher(own.value, other.value)
        part = page.choice("higher", key, HIGHER)
        part.ask(f"""Model 2 {RIVALS[kind]}. It gives the same {SETTINGS[self.setting].case} a score
            of ${fmt.num(rival)}$. Which model gives it the higher probability?""")
        for option, wordings in WINNER_WORDINGS.items():
            part.wording(option, *wordings)
        part.wording("unknown", "cannot tell", "cannot say", "cannot be determined")
        part.wording("unknown", "not enough information")
        part.hint("Can each score be turned into a probability from what you are told?")
        part.trap(RAW_COMPARED, _higher(score, rival))
        part.why(f"""${fmt.num(score)}$ and ${fmt.num(rival)}$ come from different models, and each
            has its own scale. Only probabilities would compare.""")
        if kind == "unscaled":
            part.step("""A distance ranks Model 2's own cases, but nothing here links it to a
                probability.""")
            part.step("""Stretching all its distances would change no rank and no label, so their
                size cannot be set against Model 1's score.""")
            return
        first, second = own.above(other), other.above(own)
        part.follows({"first": first, "second": second, "equal": 1 - first - second, "unknown": 0})
        places = next((d for d in range(3, 30) if f"{own:{d}}" != f"{other:{d}}"), 3)
        part.step(f"""Put both on one scale. Model 2's odds are ${rival_odds:tex}$, so its
            probability is ${other:={places}}$.""")
        part.step(f"Model 1's is {own:{places}}.")
        part.trap(NEVER_COMPARABLE, "unknown")
        part.why("Raw scores do not compare, but here each can be turned into a probability.")

    def _review(self, page: Page) -> None:
        if self.scores:
            chances = {n: fmt.num(logistic(self.margin(s)), 3) for n, s in self.scores.items()}
            columns: scored.Columns = {self.noun.capitalize(): self.scores, "Probability": chances}
            page.review(scored.case_table(SETTINGS[self.setting], columns))
        margins = self._margins_given() or [logit(self.probability or self.cutoff or 0)]
        m = worked(margins[0])
        side = "above" if m.value > 0 else "below" if m.value < 0 else "at"
        page.check(f"""Log-odds of 0, odds of 1 and a probability of 0.5 mark the same point.
            Likewise log-odds of ${m:2}$, odds of {m.exp():3} and a probability of
            {fmt.num(logistic(m.value), 3)} go together, and all lie {side} that point.""")

    def _formula(self) -> str:
        if self.intercept:
            return f"{fmt.num(self.intercept)} {fmt.signed(self.slope)}s"
        return f"{fmt.num(self.slope)}s"

    def _work_out_margin(self, part: NumberDraft, score: Decimal) -> None:
        if not self.is_margin:
            margin = self.slope * worked(score)
            if self.intercept:
                margin = self.intercept + margin
            part.step(f"The log-odds are ${margin:tex} = {fmt.num(self.margin(score))}$.")

    def _margins_given(self) -> list[Exact]:
        return [self.margin(s) for s in (self.score, self.score_cutoff) if s is not None]

    def _forgives_rounding(self) -> bool:
        """Whether someone who rounds the odds or the log-odds on the way still gets each key."""
        for m in self._margins_given():
            if fmt.num(from_odds(exact.rounded(exact.exp(m), 3)), 3) != fmt.num(logistic(m), 3):
                return False
        for p in filter(None, (self.probability, self.cutoff)):
            rough = exact.rounded(exact.ln(exact.rounded(odds(p), 4)), 3)
            if f"{self.score_at(rough):2}" != f"{self.score_at(logit(p)):2}":
                return False
        return True


def _draw_probability(rng: Random, choices: tuple[Decimal, ...]) -> Decimal:
    """At one half, most mistakes would give the right answer."""
    return rng.choice([p for p in choices if 2 * p != 1])


def _higher(first: Exact, second: Exact) -> str:
    return "first" if first > second else "second" if second > first else "equal"
