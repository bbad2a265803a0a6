from decimal import Decimal
from random import Random
from typing import Literal, Self

from examdrill.author import (
    AnyPart,
    Block,
    Level,
    Misconception,
    Problem,
    Question,
    ask,
    given,
    grid,
    num,
    require,
)
from examdrill_bank.common.scenarios import scored_cases as scored
from examdrill_bank.common.scenarios.scored_cases import SETTINGS
from examdrill_bank.common.statistics.labels import Outcomes, Scores
from examdrill_bank.common.wording import capitalised
from examdrill_bank.cutoffs._goals import BY_LABELS, GOALS, METRICS, Business, MetricName
from examdrill_bank.cutoffs._misconceptions import (
    LABELS_AS_RANKING,
    RANKING_AS_LABELS,
    RANKING_MOVED,
)
from examdrill_bank.cutoffs._trials import ALWAYS_ACCURACY, ALWAYS_AUC, Trial, draw_trial

Update = Literal["halved", "raised", "shuffled"]

ACTION_AS_LABELS = Misconception(
    "any-action-needs-cutoff", "Assuming that any action needs a cutoff"
)
SCORES_AS_RANKING = Misconception(
    "scores-mean-ranking", "Assuming that scores are always used to rank"
)
WRONG_GROUP = Misconception("share-of-wrong-group", "Taking a share of the wrong group")
IGNORED_FLAGS = Misconception("cutoff-move-harmless", "Overlooking that labels follow the cutoff")

NEEDS = {
    "ranking": "A ranking: what counts is how the scores compare with each other.",
    "labels": "Labels: what counts is how each score compares with a fixed cutoff.",
}
# The metric most easily taken for each one.
LOOKALIKES: dict[MetricName, MetricName] = {
    "top-k": "precision",
    "sensitivity": "precision",
    "specificity": "sensitivity",
    "precision": "sensitivity",
}


class RankOrLabel(Question):
    """Tell from a business goal whether it needs a ranking or labels, and choose its metric."""

    title = "From a goal to a metric"
    catches = (ACTION_AS_LABELS, SCORES_AS_RANKING)

    goal: MetricName = given("The metric that the business's goal calls for.")
    setting: Business = given("The business.", default="claims")
    cutoff: Decimal = given(
        "The software flags probabilities from this up.", default=Decimal("0.5")
    )
    k: int | None = given('How many cases can be handled, for the goal "top-k".', default=None)
    proposal: MetricName = given("The metric that a colleague proposes.", default="accuracy")
    update: Update | None = given(
        "A faulty update to ask about: scores halved, cutoff raised, or scores shuffled on each "
        "side of the cutoff.",
        default=None,
    )
    outcomes: Outcomes | None = given("A trial batch's outcomes: 1 (positive) or 0.", default=None)
    first: Scores | None = given("Model 1's probabilities for that batch.", default=None)
    second: Scores | None = given("Model 2's probabilities for that batch.", default=None)

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        need = rng.choice(list(NEEDS))
        goal = rng.choice([name for name, metric in METRICS.items() if metric.need == need])
        updates: list[Update] = ["halved", "raised", "shuffled"]
        k = rng.randint(3, 4) if level == "hard" else rng.randrange(10, 61, 5)
        cutoff = rng.choice(grid("0.30", "0.45" if level == "medium" else "0.60", "0.05"))
        trial = draw_trial(rng, goal, cutoff, k) if level == "hard" else None
        return cls(
            goal=goal,
            setting=rng.choice(list(GOALS)),
            cutoff=cutoff,
            k=k if goal == "top-k" else None,
            # The colleague is sometimes right, so the proposal rules nothing out.
            proposal=rng.choice(list(METRICS)),
            update=rng.choice(updates) if level == "medium" else None,
            outcomes=trial.outcomes if trial else None,
            first=trial.first if trial else None,
            second=trial.second if trial else None,
        )

    def validate(self) -> None:
        require(0 < self.cutoff < 1, "cutoff", "must be between 0 and 1")
        if self.update == "halved":
            require(
                2 * self.cutoff < 1,
                "update",
                "would leave nothing flagged: lower 'cutoff' below 0.5",
            )
        if self.goal == "top-k":
            require(
                self.k is not None and self.k > 1, "k", 'must be 2 or more for the goal "top-k"'
            )
        else:
            require(self.k is None, "k", 'is used only for the goal "top-k"')
        if trial := self._trial:
            trial.validate(self.goal)
        else:
            for field in ("outcomes", "first", "second"):
                is_absent = getattr(self, field) is None
                require(is_absent, field, "needs all of 'outcomes', 'first' and 'second'")

    def pose(self) -> Problem:
        setting, metric = SETTINGS[self.setting], METRICS[self.goal]
        goal = GOALS[self.setting][self.goal].format(k=self.k)
        stem: list[Block] = [
            f"{setting.story} {scored.positive_class(setting, '1' if self.outcomes else None)} The "
            f"software shows each {setting.case}'s score, a predicted probability, and flags the "
            f"{setting.case} if its score is at least the cutoff, {num(self.cutoff)}.",
            goal if metric.need == "ranking" else f"{BY_LABELS[self.setting]} {goal}",
        ]
        parts = [self._need_part(), self._metric_part()]
        if self.update:
            parts.append(self._update_part(self.update))
        if trial := self._trial:
            columns: scored.Columns = {
                "Outcome": trial.outcomes,
                "Model 1": trial.first,
                "Model 2": trial.second,
            }
            stem += ["Two models have scored a trial batch.", scored.case_table(setting, columns)]
            parts.append(trial.part(self.goal))
        attention = "the same" if metric.need == "ranking" else "hardly any"
        return Problem(
            stem=stem,
            parts=[*parts, self._written_part()],
            check=f"Imagine moving the cutoff from {num(self.cutoff)} to almost 1. The flags "
            f"all but vanish and the order stays. Then {attention} {setting.cases} get attention, "
            f"so it is the {metric.need} that the business uses.",
        )

    @property
    def _trial(self) -> Trial | None:
        if self.outcomes and self.first and self.second:
            return Trial(self.outcomes, self.first, self.second, self.cutoff, self.k or 0)
        return None

    @property
    def _use(self) -> str:
        """How the business uses the scores, as a sentence."""
        setting, c = SETTINGS[self.setting], num(self.cutoff)
        if self.goal == "auc":
            return (
                f"The {setting.cases} are taken in order of score, with no fixed stopping point, "
                "so the flags play no part."
            )
        if self.goal == "top-k":
            return (
                f"The {self.k} highest scores are taken whether or not they reach {c}, so the "
                "flags play no part."
            )
        return (
            f"Each {setting.case} is decided alone, by whether its score reaches {c}, so its place "
            "among the others plays no part."
        )

    def _unfit(self, name: MetricName) -> str:
        title, _, measures, _ = METRICS[name]
        return f"{capitalised(title)} measures {measures}. That is not what is asked for here."

    def _need_part(self) -> AnyPart:
        return ask.choice(
            "need",
            "What does this goal need from the model?",
            options=NEEDS,
            answer=METRICS[self.goal].need,
            wordings={"ranking": ("rank", "order")},
            traps=[
                ACTION_AS_LABELS.gives(
                    "labels",
                    f"The software flags scores from {num(self.cutoff)} up, but does anyone act on "
                    "the flags?",
                ),
                SCORES_AS_RANKING.gives(
                    "ranking",
                    f"The scores could be sorted, but does one {SETTINGS[self.setting].case} ever "
                    "compete with another?",
                ),
            ],
            hints=["Could you decide what happens to one case without seeing any other score?"],
            steps=[self._use],
        )

    def _metric_part(self) -> AnyPart:
        metric, lookalike = METRICS[self.goal], LOOKALIKES.get(self.goal)
        return ask.choice(
            "metric",
            "Which metric measures this goal most directly?",
            options=self.shuffled({name: capitalised(m.title) for name, m in METRICS.items()}),
            answer=self.goal,
            wordings={
                "auc": ("area under the curve", "ROC AUC"),
                "top-k": ("precision at k", "precision@k", "top k precision"),
                "sensitivity": ("recall", "TPR", "true positive rate"),
                "specificity": ("TNR", "true negative rate"),
            },
            traps=[
                ALWAYS_ACCURACY.gives("accuracy", self._unfit("accuracy")),
                ALWAYS_AUC.gives("auc", self._unfit("auc")),
                WRONG_GROUP.gives(lookalike, self._unfit(lookalike or self.goal)),
            ],
            hints=[
                "Two of these metrics use only the order of the scores; four use only the labels.",
                "Which group of cases is the goal about, and what should be true of them?",
            ],
            steps=[
                "A ranking is judged by a metric that has no cutoff in it."
                if metric.need == "ranking"
                else "Labels are judged by a metric that is made from TP, FP, FN and TN.",
                f"The goal is about {metric.measures}. That is {metric.title}.",
            ],
        )

    def _update_part(self, update: Update) -> AnyPart:
        setting, c = SETTINGS[self.setting], num(self.cutoff)
        change, altered, effect = {
            "halved": (
                f"halves every score and leaves the cutoff at {c}",
                "labels",
                f"Halving keeps the order, but a score from {c} to just under "
                f"{num(2 * self.cutoff)} loses its flag.",
            ),
            "raised": (
                f"raises the cutoff to {num((1 + self.cutoff) / 2)} and leaves the scores alone",
                "labels",
                "No score moves, so the order is kept, but a score between the two cutoffs loses "
                "its flag.",
            ),
            "shuffled": (
                f"shuffles the scores among the flagged {setting.cases}, and also among the "
                "unflagged ones",
                "ranking",
                f"Every score stays on its side of {c}, so the flags are kept, but the order is "
                "not.",
            ),
        }[update]
        matters = altered == METRICS[self.goal].need
        wrong = "no" if matters else "yes"
        if update == "shuffled":
            mistake = LABELS_AS_RANKING if matters else SCORES_AS_RANKING
        elif update == "halved":
            mistake = RANKING_AS_LABELS if matters else ACTION_AS_LABELS
        else:
            mistake = IGNORED_FLAGS if matters else RANKING_MOVED
        return ask.choice(
            "update",
            f"A faulty update {change}. Could that change how well the goal is met?",
            options={"yes": "Yes, it could.", "no": "No, it could not."},
            answer="yes" if matters else "no",
            traps=[
                mistake.gives(
                    wrong, f"{effect} Does this business act on the order or on the flags?"
                )
            ],
            hints=[
                "Does the update change the order, the flags, or both? Which does the goal use?"
            ],
            steps=[effect, f"The goal depends on the {METRICS[self.goal].need} alone."],
        )

    def _written_part(self) -> AnyPart:
        metric, proposed = METRICS[self.goal], METRICS[self.proposal]
        agrees = self.proposal == self.goal
        need = "a ranking" if metric.need == "ranking" else "labels"
        verdict = "I agree." if agrees else f"I disagree. {self._unfit(self.proposal)}"
        return ask.written(
            "justify",
            f"A colleague proposes to judge the model by {proposed.title}. Write a short reply. "
            "Say whether you agree, justify your metric from the way that the scores are used, and "
            "give one weakness of your metric.",
            answer=f"{verdict} {self._use} So we need {need}, and should use {metric.title}, which "
            f"measures {metric.measures}. {metric.blind_spot}",
            checklist=[
                "Agrees with the proposal."
                if agrees
                else f"Disagrees, and says why {proposed.title} misses the goal.",
                f"Says that the goal needs {need}, from how the {SETTINGS[self.setting].cases} are "
                "handled.",
                f"Names {metric.title}, and ties what it measures to the goal.",
                f"Gives a real weakness of it. For example: {metric.blind_spot}",
            ],
            marks=4,
            hints=["Start from what the business does with a score, and only then name a metric."],
        )
