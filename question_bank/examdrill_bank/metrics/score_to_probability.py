from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import Literal, Self

from examdrill.author import (
    AnyPart,
    Block,
    Exact,
    Level,
    Misconception,
    Problem,
    Question,
    ask,
    decimals,
    draw_until,
    equals,
    exp,
    frac,
    fraction,
    given,
    grid,
    listing,
    ln,
    num,
    require,
    require_names,
    rounded,
)
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.mistakes import FLAGGED_LOW, KEPT_CUTOFF, ODDS_AS_PROBABILITY
from examdrill_bank.common.scenarios import scored_cases as scored
from examdrill_bank.common.scenarios.scored_cases import SETTINGS, SettingName, opening
from examdrill_bank.common.statistics.labels import Scores, flagged
from examdrill_bank.common.statistics.odds import from_odds, logistic, logit, odds
from examdrill_bank.common.wording import WINNER_WORDINGS, a
from examdrill_bank.metrics._link import MAX_MARGIN, Link

RivalKind = Literal["margin", "odds", "unscaled"]

CUT_AT_ZERO = Misconception("margin-cut-at-zero", "Cutting the margins at zero")
RAW_COMPARED = Misconception("compared-raw-scores", "Comparing two models' raw scores")
NEVER_COMPARABLE = Misconception("ignored-known-scales", "Overlooking that both scales are known")

RIVALS: dict[RivalKind, str] = {
    "margin": "is a boosted model whose score is the log-odds of the positive class",
    "odds": "is a scorecard whose score is the odds of the positive class",
    "unscaled": "is a support vector machine whose score is a signed distance from its boundary",
}


class ScoreToProbability(Question):
    """Go between margin, odds and probability, for scores and for cutoffs."""

    title = "Margins, odds and probabilities"
    catches = (ODDS_AS_PROBABILITY, KEPT_CUTOFF)

    score: Decimal | None = given("A case's score, to turn into a probability.", default=None)
    probability: Decimal | None = given("A probability to turn into a score.", default=None)
    cutoff: Decimal | None = given("A probability cutoff to turn into a score.", default=None)
    scores: Scores | None = given("Cases' scores, to label at 'cutoff'.", default=None)
    score_cutoff: Decimal | None = given("A score cutoff to turn into a probability.", default=None)
    intercept: Decimal = given("The log-odds are intercept + slope x score.", default=Decimal(0))
    slope: Decimal = given("With the defaults, the score is the margin.", default=Decimal(1))
    rival: Decimal | None = given("A second model's score for the case of 'score'.", default=None)
    rival_kind: RivalKind = given("What the second model's score is.", default="unscaled")
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        make = {"easy": cls._one_case, "medium": cls._two_cutoffs, "hard": cls._two_models}[level]
        return draw_until(lambda: make(rng), cls._forgives_rounding)

    @classmethod
    def _one_case(cls, rng: Random) -> Self:
        return cls(
            score=draw_until(lambda: rng.choice(grid("-2.50", "2.00", "0.05")), bool),
            probability=_draw_probability(rng, grid("0.04", "0.90", "0.02")),
            setting=draw_setting(rng, SETTINGS),
        )

    @classmethod
    def _two_cutoffs(cls, rng: Random) -> Self:
        # From 0.5 to 0.75, a cutoff is too near its own log-odds for a margin to fall between.
        cutoff = rng.choice([*grid("0.08", "0.44", "0.02"), *decimals("0.80 0.85 0.90")])
        bar, above = rounded(logit(cutoff), 1), rng.randint(2, 4)

        def margins() -> Scores:
            tenths = rng.sample(range(1, 22), above) + rng.sample(range(-15, 0), 6 - above)
            return {name: bar + Decimal(t) / 10 for name, t in scored.named(rng, tenths).items()}

        return cls(
            cutoff=cutoff,
            scores=draw_until(margins, lambda scores: len(flagged(scores, cutoff)) != above),
            score_cutoff=rng.choice([s for s in grid("-2.5", "1.5", "0.1") if s not in (0, bar)]),
            setting=draw_setting(rng, SETTINGS),
        )

    @classmethod
    def _two_models(cls, rng: Random) -> Self:
        kind = rng.choice(list(RIVALS))
        first_is_higher, misleading = rng.random() < 0.5, rng.random() < 0.7

        def make() -> tuple[Link, Decimal, Decimal]:
            intercept = rng.choice(decimals("-3.0 -2.5 -2.0 -1.6 -1.2 -0.8 -0.5 0.4 0.6"))
            link = Link(intercept, rng.choice(decimals("0.4 0.5 0.6 0.8 1.2 1.5 2 2.5")))
            rival = rng.choice(grid("0.1" if kind == "odds" else "-1.5", "3.0", "0.1"))
            return link, rng.choice(grid("0.2", "3.0", "0.1")), rival

        def fits(drawn: tuple[Link, Decimal, Decimal]) -> bool:
            link, score, rival = drawn
            margin = link.margin(score)
            if score == rival or not 0 < abs(margin) <= 3:
                return False
            if kind == "unscaled":
                # Models on opposite sides of their boundaries would invite a fair guess.
                return margin * rival > 0
            if (score > rival) != (first_is_higher != misleading):
                return False
            gap = logistic(margin) - _rival_probability(rival, kind)
            return (gap if first_is_higher else -gap) > Fraction(1, 25)

        link, score, rival = draw_until(make, fits)
        return cls(
            score=score,
            cutoff=_draw_probability(rng, grid("0.10", "0.70", "0.05")),
            intercept=link.intercept,
            slope=link.slope,
            rival=rival,
            rival_kind=kind,
            setting=draw_setting(rng, SETTINGS),
        )

    def _forgives_rounding(self) -> bool:
        """Whether someone who rounds the odds or the log-odds on the way still gets each key."""
        margins = [self._link.margin(s) for s in (self.score, self.score_cutoff) if s is not None]
        chances = [p for p in (self.probability, self.cutoff) if p is not None]
        return all(
            rounded(from_odds(rounded(exp(m), 3)), 3) == rounded(logistic(m), 3) for m in margins
        ) and all(
            rounded(self._link.score_at(rounded(ln(rounded(odds(p), 4)), 3)), 2)
            == rounded(self._link.score_at(logit(p)), 2)
            for p in chances
        )

    def validate(self) -> None:
        require(
            {self.score, self.probability, self.cutoff, self.score_cutoff} != {None},
            "score",
            "is missing. Give it, or 'probability', 'cutoff' or 'score_cutoff'",
        )
        require(self.slope, "slope", "cannot be 0")
        if self.cutoff is not None or self.score_cutoff is not None:
            require(self.slope > 0, "slope", "must be positive when there is a cutoff")
        for field, p in (("probability", self.probability), ("cutoff", self.cutoff)):
            require(p is None or 0 < p < 1, field, "must be above 0 and below 1")
        scores = [("scores", s) for s in (self.scores or {}).values()]
        for field, s in (("score", self.score), ("score_cutoff", self.score_cutoff), *scores):
            require(
                s is None or abs(self._link.margin(s)) <= MAX_MARGIN,
                field,
                f"must give log-odds from -{MAX_MARGIN} to {MAX_MARGIN}",
            )
        if self.scores:
            require_names("scores", self.scores)
            require(self.cutoff, "cutoff", "is needed to label 'scores'")
        if self.rival is not None:
            require(self.score is not None, "score", "is needed to compare with 'rival'")
            if self.rival_kind == "odds":
                require(self.rival > 0, "rival", "must be positive, as odds are")
            elif self.rival_kind == "margin":
                reason = f"must be from -{MAX_MARGIN} to {MAX_MARGIN}"
                require(abs(self.rival) <= MAX_MARGIN, "rival", reason)

    def pose(self) -> Problem:
        setting = SETTINGS[self.setting]
        model = "The model" if self.rival is None else "Model 1"
        link = (
            f"{model} reports a margin $s$: the log-odds of the positive class"
            if self._link.is_margin
            else f"{model} reports a raw score $s$, and its log-odds of the positive class are "
            f"${self._link.linear('s')}$"
        )
        stem: list[Block] = [f"{opening(setting)} {link}. Logarithms are natural."]
        parts: list[AnyPart] = []
        if self.score is not None:
            stem.append(
                f"{model} gives one {setting.case} a {self._link.noun} of ${num(self.score)}$."
            )
            parts += [self._link.odds_part(self.score)] if self.rival is None else []
            prompt = (
                f"What probability does {model.replace('The', 'the')} give this {setting.case}?"
            )
            parts.append(
                self._link.probability_part(
                    "probability", prompt, self.score, has_odds=self.rival is None
                )
            )
        if self.probability is not None:
            prompt = f"What {self._link.noun} goes with a probability of {num(self.probability)}?"
            parts.append(self._link.score_part("score", prompt, self.probability))
        if self.cutoff is not None:
            stem.append(
                f"{a(setting.case).capitalize()} is flagged, and {setting.target.action.done}, "
                f"when its probability is at least {num(self.cutoff)}."
            )
            prompt = f"Which cutoff on $s$ is equivalent to a probability of {num(self.cutoff)}?"
            parts.append(self._link.score_part("score-cutoff", prompt, self.cutoff, is_cutoff=True))
            if self.scores:
                stem.append(scored.case_table(setting, {self._link.noun.capitalize(): self.scores}))
                parts.append(self._flagged_part(self.scores, self.cutoff))
        if self.score_cutoff is not None:
            prompt = (
                rf"Another team flags {a(setting.case)} when $s \ge "
                rf"{num(self.score_cutoff)}$. "
                "Which probability cutoff is equivalent to that rule?"
            )
            parts.append(
                self._link.probability_part(
                    "probability-cutoff", prompt, self.score_cutoff, is_cutoff=True
                )
            )
        if self.score is not None and self.rival is not None:
            parts.append(self._compare_part(self.score, self.rival))
        return Problem(stem=stem, parts=parts, review=self._review(), check=self._check())

    @property
    def _link(self) -> Link:
        return Link(self.intercept, self.slope)

    def _flagged_part(self, scores: Scores, cutoff: Decimal) -> AnyPart:
        bar = self._link.score_at(logit(cutoff))
        flags = flagged(scores, bar)
        # A score just beside the cutoff needs more of the cutoff's digits.
        places = next((d for d in range(2, 30) if flagged(scores, rounded(bar, d)) == flags), 30)
        return ask.cases(
            "flagged",
            f"Which {SETTINGS[self.setting].cases} in the table are flagged?",
            names=scores,
            answer=flags,
            unit=SETTINGS[self.setting].unit_of(),
            called=SETTINGS[self.setting].target.flag_words,
            traps=[
                KEPT_CUTOFF.gives(
                    flagged(scores, cutoff),
                    f"That compares {self._link.noun}s with {num(cutoff)}, which is a probability.",
                ),
                CUT_AT_ZERO.gives(
                    flagged(scores, self._link.score_at(0)),
                    f"Log-odds of 0 mean a probability of 0.5, but the cutoff is {num(cutoff)}.",
                ),
                FLAGGED_LOW.gives(
                    [name for name in scores if name not in flags],
                    f"A higher {self._link.noun} means a higher probability.",
                ),
            ],
            hints=["Convert the one cutoff rather than every score."],
            steps=[
                f"The probability rises with $s$, so flag where $s$ reaches the cutoff of about "
                f"${num(bar, places)}$.",
                f"That holds for {listing(f'{name} (${num(scores[name])}$)' for name in flags)}.",
            ],
        )

    def _compare_part(self, score: Decimal, rival: Decimal) -> AnyPart:
        kind, own = self.rival_kind, logistic(self._link.margin(score))
        if kind == "unscaled":
            answer = "unknown"
            steps = [
                "A distance ranks Model 2's own cases, but nothing here links it to a probability.",
                "Stretching all its distances would change no rank and no label, so their size "
                "cannot be set against Model 1's score.",
            ]
        else:
            other = _rival_probability(rival, kind)
            answer = _higher(own, other)
            rival_odds = num(rival) if kind == "odds" else f"e^{{{num(rival)}}}"
            places = next((d for d in range(3, 30) if rounded(own, d) != rounded(other, d)), 3)
            steps = [
                f"Put both on one scale. Model 2's odds are ${rival_odds}$, so its probability is "
                f"${frac(rival_odds, f'1 + {rival_odds}')} {equals(other, places)}$.",
                f"Model 1's is {num(own, places)}.",
            ]
        return ask.choice(
            "higher",
            f"Model 2 {RIVALS[kind]}. It gives the same {SETTINGS[self.setting].case} a score of "
            f"${num(rival)}$. Which model gives it the higher probability?",
            options={
                "first": "Model 1",
                "second": "Model 2",
                "equal": "Neither: they agree",
                "unknown": "There is no way to tell",
            },
            answer=answer,
            wordings={
                **WINNER_WORDINGS,
                "unknown": (
                    "cannot tell",
                    "cannot say",
                    "cannot be determined",
                    "not enough information",
                ),
            },
            traps=[
                RAW_COMPARED.gives(
                    _higher(score, rival),
                    f"${num(score)}$ and ${num(rival)}$ come from different models, and each has "
                    "its own scale. Only probabilities would compare.",
                ),
                NEVER_COMPARABLE.gives(
                    None if kind == "unscaled" else "unknown",
                    "Raw scores do not compare, but here each can be turned into a probability.",
                ),
            ],
            hints=["Can each score be turned into a probability from what you are told?"],
            steps=steps,
        )

    def _review(self) -> list[Block]:
        if not self.scores:
            return []
        chances = {name: num(logistic(self._link.margin(s)), 3) for name, s in self.scores.items()}
        columns: scored.Columns = {
            self._link.noun.capitalize(): self.scores,
            "Probability": chances,
        }
        return [scored.case_table(SETTINGS[self.setting], columns)]

    def _check(self) -> str:
        scores = [s for s in (self.score, self.score_cutoff) if s is not None]
        margin = (
            fraction(self._link.margin(scores[0]))
            if scores
            else logit(self.probability or self.cutoff or 0)
        )
        side = "above" if margin > 0 else "below" if margin < 0 else "at"
        return (
            "Log-odds of 0, odds of 1 and a probability of 0.5 mark the same point. Likewise "
            f"log-odds of ${num(margin, 2)}$, odds of {num(exp(margin), 3)} and a probability of "
            f"{num(logistic(margin), 3)} go together, and all lie {side} that point."
        )


def _draw_probability(rng: Random, choices: tuple[Decimal, ...]) -> Decimal:
    """At one half, most mistakes would give the right answer."""
    return rng.choice([p for p in choices if 2 * p != 1])


def _rival_probability(rival: Decimal, kind: RivalKind) -> Fraction:
    return from_odds(rival) if kind == "odds" else logistic(rival)


def _higher(first: Exact, second: Exact) -> str:
    return "first" if first > second else "second" if second > first else "equal"
