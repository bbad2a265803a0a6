"""A small batch on which two models are compared by the metric of a business goal."""

from decimal import Decimal
from random import Random
from typing import NamedTuple

from examdrill.author import (
    AnyPart,
    Misconception,
    ask,
    draw_until,
    grid,
    listing,
    require,
    trimmed,
)
from examdrill_bank.common.scenarios import scored_cases as scored
from examdrill_bank.common.statistics import labels, rankings
from examdrill_bank.common.statistics.labels import Outcomes, Scores
from examdrill_bank.common.wording import WINNER_WORDINGS
from examdrill_bank.cutoffs._goals import METRICS, MetricName
from examdrill_bank.cutoffs._measures import Tally, compared, tally

ALWAYS_ACCURACY = Misconception("accuracy-by-default", "Using accuracy whatever the goal")
ALWAYS_AUC = Misconception("auc-by-default", "Using AUC whatever the goal")

WINNERS = {"first": "Model 1", "second": "Model 2", "equal": "They do equally well"}


class Trial(NamedTuple):
    outcomes: Outcomes
    first: Scores
    second: Scores
    cutoff: Decimal
    k: int

    def validate(self, goal: MetricName) -> None:
        scored.require_cases(outcomes=self.outcomes, first=self.first, second=self.second)
        require(len(set(self.outcomes.values())) == 2, "outcomes", "needs both a 1 and a 0")
        for field, scores in (("first", self.first), ("second", self.second)):
            require(all(0 <= s <= 1 for s in scores.values()), field, "must hold probabilities")
            if goal == "top-k":
                require(self.k < len(scores), "k", "must be less than the number of cases")
                require(rankings.top(scores, self.k), "k", f"would split a tie in '{field}'")
            is_defined = self.tally(goal, scores).value is not None
            require(is_defined, field, "flags nothing, so precision is undefined")

    def tally(self, metric: MetricName, scores: Scores) -> Tally:
        if metric == "top-k":
            return Tally(sum(self.outcomes[case] for case in self._top(scores)), self.k)
        return tally(metric, self.outcomes, scores, self.cutoff)

    def winner(self, metric: MetricName) -> str:
        sign = compared(self.tally(metric, self.first), self.tally(metric, self.second))
        return {-1: "first", 1: "second", 0: "equal"}[sign]

    def part(self, goal: MetricName) -> AnyPart:
        rival = _rival(goal)
        first, second = (self.tally(rival, scores).tex for scores in (self.first, self.second))
        positives = listing(name for name, outcome in self.outcomes.items() if outcome)
        return ask.choice(
            "model",
            "On the trial batch, which model meets the goal better?",
            options=WINNERS,
            answer=self.winner(goal),
            wordings=WINNER_WORDINGS,
            marks=2,
            traps=[
                (ALWAYS_AUC if rival == "auc" else ALWAYS_ACCURACY).gives(
                    self.winner(rival),
                    f"That goes by {METRICS[rival].title}: ${first}$ for Model 1 and ${second}$ "
                    "for Model 2. The goal asks for something else.",
                )
            ],
            hints=["Work out the metric that you chose for each model, and no other."],
            steps=[
                f"Compare the models by {METRICS[goal].title}. The positives: {positives}.",
                f"Model 1 {self._working(goal, self.first)}",
                f"Model 2 {self._working(goal, self.second)}",
            ],
        )

    def _top(self, scores: Scores) -> list[str]:
        return rankings.top(scores, self.k) or []

    def _working(self, goal: MetricName, scores: Scores) -> str:
        result = f"${self.tally(goal, scores).tex}$"
        if goal == "auc":
            order = " > ".join(" = ".join(group) for group in rankings.ranking(scores))
            ties = ", a tie counting half" if len(set(scores.values())) < len(scores) else ""
            negatives = {name: s for name, s in scores.items() if not self.outcomes[name]}
            beaten = listing(
                f"{trimmed(self.tally(goal, {**negatives, name: score}).found)} for {name}"
                for name, score in scores.items()
                if self.outcomes[name]
            )
            return (
                f"ranks {order}. Count the negatives below each positive{ties}: {beaten}. Over "
                f"all pairs of a positive and a negative, AUC is {result}."
            )
        if goal == "top-k":
            return f"puts {listing(self._top(scores))} on top. The share of positives is {result}."
        flags = listing(labels.flagged(scores, self.cutoff), "nothing")
        return f"flags {flags}. Its {goal} is {result}."


def draw_trial(rng: Random, goal: MetricName, cutoff: Decimal, k: int) -> Trial:
    """A trial in which the usual metric of the other kind favours the other model."""
    names = scored.draw_names(rng, 7)
    outcomes = scored.outcomes_of(names, rng.sample(names, rng.randint(3, 4)))

    def fair_model() -> Scores:
        order = sorted(names, key=lambda name: rng.randrange(100) + 35 * outcomes[name])
        rising = sorted(rng.sample(grid("0.05", "0.95", "0.01"), len(names)))
        return {name: rising[order.index(name)] for name in names}

    def misleads(trial: Trial) -> bool:
        flags_some = all(labels.flagged(scores, cutoff) for scores in (trial.first, trial.second))
        return flags_some and {*map(trial.winner, (goal, _rival(goal)))} == {"first", "second"}

    return draw_until(lambda: Trial(outcomes, fair_model(), fair_model(), cutoff, k), misleads)


def _rival(goal: MetricName) -> MetricName:
    return "accuracy" if METRICS[goal].need == "ranking" else "auc"
