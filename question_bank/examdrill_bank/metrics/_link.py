"""How a score gives log-odds, and the parts that convert along that link."""

from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from examdrill.author import (
    AnyPart,
    Exact,
    Misconception,
    ask,
    equals,
    exp,
    frac,
    fraction,
    ln,
    num,
    paren,
    signed,
    trimmed,
    worked,
)
from examdrill_bank.common.mistakes import (
    BASE_TEN_LOG,
    KEPT_CUTOFF,
    ODDS_AS_PROBABILITY,
    OTHER_OUTCOME,
)
from examdrill_bank.common.statistics.odds import from_odds, logistic, logit, logit_routes, odds

MARGIN_AS_ODDS = Misconception("margin-as-odds", "Taking the log-odds for the odds")
SCORE_AS_MARGIN = Misconception("score-as-margin", "Taking a raw score for the log-odds")
SCORE_AS_PROBABILITY = Misconception("score-as-probability", "Taking a raw score for a probability")

# Past this, a probability is within a few billionths of 0 or 1.
MAX_MARGIN = 20


class Link(NamedTuple):
    """The log-odds are intercept + slope x score."""

    intercept: Decimal
    slope: Decimal

    @property
    def is_margin(self) -> bool:
        return self.intercept == 0 and self.slope == 1

    @property
    def noun(self) -> str:
        return "margin" if self.is_margin else "raw score"

    def margin(self, score: Decimal) -> Decimal:
        return score if self.is_margin else Decimal(trimmed(self.intercept + self.slope * score))

    def score_at(self, margin: Exact) -> Fraction:
        return (fraction(margin) - fraction(self.intercept)) / fraction(self.slope)

    def linear(self, score: str) -> str:
        term = score if score == "s" else rf" \times {paren(score)}"
        start = f"{num(self.intercept)} {signed(self.slope)}" if self.intercept else num(self.slope)
        return start + term

    def _margin_steps(self, score: Decimal) -> list[str]:
        working = f"The log-odds are ${self.linear(num(score))} = {num(self.margin(score))}$."
        return [] if self.is_margin else [working]

    def odds_part(self, score: Decimal) -> AnyPart:
        m = self.margin(score)
        return ask.number(
            "odds",
            "What are the odds in favour of the positive class?",
            answer=exp(m),
            places=3,
            unit="times",
            called=("odds", "odds in favour", "odds in favor"),
            within=(0, None),
            traps=[
                ODDS_AS_PROBABILITY.gives(
                    logistic(m), "That is the probability $p$. The odds are $p / (1 - p)$."
                ),
                OTHER_OUTCOME.gives(
                    exp(-m), f"Those are the odds against: keep the sign of ${m:f}$."
                ),
                MARGIN_AS_ODDS.gives(m if m > 0 else None, f"${m:f}$ is the log of the odds."),
                BASE_TEN_LOG.gives(
                    exp(fraction(m) * ln(10)) if abs(m) < 3 else None,
                    "A natural logarithm is undone by a power of $e$, not of 10.",
                ),
            ],
            hints=["The log-odds are the natural logarithm of the odds. What undoes a logarithm?"],
            steps=[
                *self._margin_steps(score),
                f"Undo the logarithm: the odds are $e^{{{num(m)}}} {equals(exp(m), 3)}$.",
            ],
        )

    def probability_part(
        self,
        name: str,
        prompt: str,
        score: Decimal,
        *,
        is_cutoff: bool = False,
        has_odds: bool = False,
    ) -> AnyPart:
        """With `has_odds`, an earlier part asked for the odds."""
        m = self.margin(score)
        power, p, in_favour = f"e^{{{num(m)}}}", logistic(m), worked(m).exp()
        return ask.number(
            name,
            prompt,
            answer=p,
            places=3,
            unit="",
            called=("probability", "prob", "chance", "P(Y=1)"),
            cutoff=">=" if is_cutoff else None,
            routes=[in_favour / (1 + in_favour), 1 / (1 + worked(-m).exp())],
            within=(0, 1),
            traps=[
                SCORE_AS_MARGIN.gives(
                    None if self.is_margin or abs(score) > MAX_MARGIN else logistic(score),
                    f"First turn the raw score into log-odds, with ${self.linear('s')}$.",
                ),
                ODDS_AS_PROBABILITY.gives(
                    exp(m), f"${power}$ is the odds, which must be divided by one plus the odds."
                ),
                OTHER_OUTCOME.gives(1 - p, "That is the probability of the negative class."),
                SCORE_AS_PROBABILITY.gives(
                    score if 0 < score < 1 else None,
                    f"{num(score)} lies between 0 and 1, but it is a {self.noun}.",
                ),
                MARGIN_AS_ODDS.gives(
                    from_odds(m) if m > 0 else None,
                    f"${num(m)}$ is the log of the odds, so raise $e$ to that power first.",
                ),
            ],
            carry="[odds] / (1 + [odds])" if has_odds else "",
            hints=[
                "A cutoff converts just as a score does: go from log-odds to odds to probability."
                if is_cutoff
                else "Go from the log-odds to the odds, and from the odds to the probability.",
                "Odds of 3 mean 3 positives for each negative. What share is that?",
            ],
            steps=[
                *([] if has_odds else self._margin_steps(score)),
                f"The odds are ${power}$, and a probability is the odds over one plus the odds: "
                f"${frac(power, f'1 + {power}')} {equals(p, 3)}$.",
            ],
        )

    def score_part(self, name: str, prompt: str, p: Decimal, *, is_cutoff: bool = False) -> AnyPart:
        margin, ratio = logit(p), frac(p, 1 - p)
        answer, log_odds = self.score_at(margin), rf"\ln\left({ratio}\right)"
        shifted = rf"\ln({num(p)} / {num(1 - p)}) {signed(-self.intercept)}"
        return ask.number(
            name,
            prompt,
            answer=answer,
            places=2,
            unit="",
            called=("score", self.noun, *(("log odds", "logit") if self.is_margin else ())),
            cutoff=">=" if is_cutoff else None,
            routes=logit_routes(p)
            if self.is_margin
            else [(route - self.intercept) / self.slope for route in logit_routes(p)],
            traps=[
                KEPT_CUTOFF.gives(
                    p if is_cutoff else None,
                    f"{num(p)} is on the probability scale, and $s$ is not.",
                ),
                SCORE_AS_MARGIN.gives(
                    None if self.is_margin else margin,
                    f"That is the log-odds. Set ${self.linear('s')}$ equal to it, and solve.",
                ),
                ODDS_AS_PROBABILITY.gives(
                    self.score_at(ln(p)),
                    f"That takes the logarithm of {num(p)} itself. Turn it into odds first.",
                ),
                MARGIN_AS_ODDS.gives(
                    self.score_at(odds(p)), f"${ratio}$ is the odds: take its logarithm."
                ),
                OTHER_OUTCOME.gives(
                    self.score_at(-margin), f"The odds have {num(p)} on top, not {num(1 - p)}."
                ),
                BASE_TEN_LOG.gives(
                    self.score_at(margin / ln(10)), "Log-odds use the natural logarithm."
                ),
            ],
            hints=["Go from the probability to the odds, and from the odds to the log-odds."],
            steps=[
                f"A probability of {num(p)} means odds of ${ratio}$.",
                f"The margin is their logarithm: ${log_odds} {equals(answer, 2)}$."
                if self.is_margin
                else f"Solve ${self.linear('s')} = {log_odds}$ to get "
                f"$s = {frac(shifted, self.slope)} {equals(answer, 2)}$.",
            ],
        )
