from decimal import Decimal
from random import Random
from typing import Literal, NamedTuple, Self

from examdrill.author import ChoiceDraft, Level, Misconception, Page, Problem, Question, Worked
from examdrill.author import added, fmt, given, pick, require, worked
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Event
from examdrill_bank.common.scenarios import scored_cases as scored
from examdrill_bank.common.statistics import labels, rankings
from examdrill_bank.common.statistics.labels import Outcomes, Scores
from examdrill_bank.common.wording import WINNER_WORDINGS, capitalised
from examdrill_bank.cutoffs._goals import BusinessName, Metric, MetricName, pool
from examdrill_bank.cutoffs._measures import compared, in_math, measured
from examdrill_bank.cutoffs._misconceptions import LABELS_AS_RANKING, RANKING_AS_LABELS
from examdrill_bank.cutoffs._misconceptions import RANKING_MOVED

ACTION_AS_LABELS = Misconception(
    "any-action-needs-cutoff", "Assuming that any action needs a cutoff"
)
SCORES_AS_RANKING = Misconception(
    "scores-mean-ranking", "Assuming that scores are always used to rank"
)
ALWAYS_ACCURACY = Misconception("accuracy-by-default", "Using accuracy whatever the goal")
ALWAYS_AUC = Misconception("auc-by-default", "Using AUC whatever the goal")
WRONG_GROUP = Misconception("share-of-wrong-group", "Taking a share of the wrong group")
IGNORED_FLAGS = Misconception("cutoff-move-harmless", "Overlooking that labels follow the cutoff")

Update = Literal["halved", "raised", "shuffled"]

NEEDS = {
    "ranking": "A ranking: what counts is how the scores compare with each other.",
    "labels": "Labels: what counts is how each score compares with a fixed cutoff.",
}
HANDLING = {"ranking": "in order of score", "labels": "each by its own flag"}
HARM = {"yes": "Yes, it could.", "no": "No, it could not."}
WINNERS = {"first": "Model 1", "second": "Model 2", "equal": "They do equally well"}
# The usual metric for the other need.
RIVALS: dict[str, MetricName] = {"ranking": "accuracy", "labels": "auc"}
# The metric most easily taken for each one.
LOOKALIKES: dict[MetricName, MetricName] = {
    "top-k": "precision",
    "sensitivity": "precision",
    "specificity": "sensitivity",
    "precision": "sensitivity",
}


class Trial(NamedTuple):
    """A small batch that two models have scored."""

    outcomes: Outcomes
    first: Scores
    second: Scores
    cutoff: Decimal
    k: int

    def top(self, scores: Scores) -> list[str]:
        return rankings.top(scores, self.k) or []

    def result(self, metric: MetricName, scores: Scores) -> Worked:
        if metric == "top-k":
            return worked(sum(self.outcomes[case] for case in self.top(scores))) / self.k
        return measured(metric, self.outcomes, scores, self.cutoff)

    def winner(self, metric: MetricName) -> str:
        sign = compared(self.result(metric, self.first), self.result(metric, self.second))
        return {-1: "first", 1: "second", 0: "equal"}[sign]

    def defines(self, metric: MetricName) -> bool:
        models = self.first, self.second
        if metric == "top-k":
            return all(map(self.top, models))
        return metric != "precision" or all(labels.flagged(m, self.cutoff) for m in models)


class RankOrLabel(Question):
    """Tell from a business goal whether it needs a ranking or labels, and choose its metric."""

    title = "From a goal to a metric"
    catches = (ACTION_AS_LABELS, SCORES_AS_RANKING)
    serves = ("pa.4.1", "pa.5.1")

    goal: MetricName = given("The metric that the business's goal calls for.")
    setting: BusinessName = given("The business.", default="claims")
    cutoff: Decimal = given(
        "The software flags probabilities from this up; it is between 0 and 1.",
        default=Decimal("0.5"),
    )
    k: int | None = given(
        'How many cases can be handled, for the goal "top-k": 2 or more. In a trial batch it must '
        "leave a case out, and may not split a tie.",
        default=None,
    )
    proposal: MetricName | None = given(
        "A metric that a colleague proposes, for the written part to answer. Naming one hints at "
        "the earlier parts.",
        default=None,
    )
    update: Update | None = given(
        "A faulty update to ask about: scores halved (for a cutoff below 0.5), cutoff raised, or "
        "scores shuffled on each side of the cutoff.",
        default=None,
    )
    outcomes: Outcomes | None = given(
        "A trial batch's outcomes, 1 (positive) or 0, with some of each.", default=None
    )
    first: Scores | None = given(
        "Model 1's probabilities for that batch. Precision needs a flag from each model.",
        default=None,
    )
    second: Scores | None = given("Model 2's probabilities for that batch.", default=None)

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        need, metrics = rng.choice(list(NEEDS)), pool().metrics
        goal = rng.choice([name for name, metric in metrics.items() if metric.need == need])
        updates: list[Update] = ["halved", "raised", "shuffled"]
        k = rng.randint(3, 4) if level == "hard" else rng.randrange(10, 61, 5)
        cutoff = rng.choice(pick.grid("0.30", "0.45" if level == "medium" else "0.60", "0.05"))
        trial = _draw_trial(rng, goal, RIVALS[need], cutoff, k) if level == "hard" else None
        return cls(
            goal=goal,
            setting=rng.choice(list(pool().businesses)),
            cutoff=cutoff,
            k=k if goal == "top-k" else None,
            update=rng.choice(updates) if level == "medium" else None,
            outcomes=trial.outcomes if trial else None,
            first=trial.first if trial else None,
            second=trial.second if trial else None,
        )

    @property
    def context(self) -> Setting[Event]:
        return scored.SETTINGS[self.setting]

    @property
    def metric(self) -> Metric:
        return pool().metrics[self.goal]

    @property
    def metric_title(self) -> str:
        return self.metric.title.replace("$k$", str(self.k))

    @property
    def trial(self) -> Trial | None:
        if self.outcomes and self.first and self.second:
            return Trial(self.outcomes, self.first, self.second, self.cutoff, self.k or 0)
        return None

    def validate(self) -> None:
        require(0 < self.cutoff < 1, "cutoff", "must be between 0 and 1")
        flags_some = self.update != "halved" or 2 * self.cutoff < 1
        require(flags_some, "update", "would leave nothing flagged: lower 'cutoff' below 0.5")
        if self.goal == "top-k":
            require((self.k or 0) > 1, "k", 'must be 2 or more for the goal "top-k"')
        else:
            require(self.k is None, "k", 'is used only for the goal "top-k"')
        if not (trial := self.trial):
            for field in ("outcomes", "first", "second"):
                is_absent = getattr(self, field) is None
                require(is_absent, field, "needs all of 'outcomes', 'first' and 'second'")
            return
        scored.require_cases(outcomes=trial.outcomes, first=trial.first, second=trial.second)
        require(len(set(trial.outcomes.values())) == 2, "outcomes", "needs both a 1 and a 0")
        for field, scores in (("first", trial.first), ("second", trial.second)):
            require(all(0 <= s <= 1 for s in scores.values()), field, "must hold probabilities")
            if self.goal == "top-k":
                require(trial.k < len(scores), "k", "must be less than the number of cases")
                require(trial.top(scores), "k", f"would split a tie in '{field}'")
            elif self.goal == "precision":
                flags = labels.flagged(scores, self.cutoff)
                require(flags, field, "flags nothing, so precision is undefined")

    def pose(self) -> Problem:
        s, business, trial = self.context, pool().businesses[self.setting], self.trial
        need, at = self.metric.need, fmt.num(self.cutoff)
        page = Page()
        page.say(f"""{s.story} {scored.positive_class(s, "1" if trial else None)} The software shows
            each {s.case}'s score, a predicted probability, and flags the {s.case} if its score is
            at least the cutoff, {at}.""")
        goal = self._told(business.goals[self.goal])
        page.say(goal if need == "ranking" else f"{business.by_labels} {goal}")
        if trial:
            models: scored.Columns = {"Model 1": trial.first, "Model 2": trial.second}
            page.say("Two models have scored a trial batch.")
            page.say(scored.selected_table(s, {"Outcome": trial.outcomes, **models}))

        chosen_need, chosen_metric = self._choose_need(page), self._choose_metric(page)
        if self.update:
            self._judge_update(page, chosen_need)
        if trial:
            self._choose_model(page, trial, chosen_metric)
        self._justify(page)
        attended = "the same" if need == "ranking" else "hardly any"
        page.check(f"""Imagine moving the cutoff from {at} to almost 1. The flags all but vanish and
            the order stays. Then {attended} {s.cases} get attention, so it is the {need} that the
            business uses.""")
        return page.problem()

    def _choose_need(self, page: Page) -> ChoiceDraft:
        part = page.choice("need", self.metric.need, NEEDS)
        part.ask("What does this goal need from the model?")
        part.wording("ranking", "rank", "order")
        part.hint("Could you decide what happens to one case without seeing any other score?")
        part.step(self._use())
        part.trap(ACTION_AS_LABELS, "labels")
        part.why(f"""The software flags scores from {fmt.num(self.cutoff)} up, but does anyone act
            on the flags?""")
        part.trap(SCORES_AS_RANKING, "ranking")
        part.why(f"""The scores could be sorted, but does one {self.context.case} ever compete with
            another?""")
        return part

    def _choose_metric(self, page: Page) -> ChoiceDraft:
        titles = {str(name): capitalised(m.title) for name, m in pool().metrics.items()}
        part = page.choice("metric", self.goal, self.shuffled(titles))
        part.ask("Which metric measures this goal most directly?")
        part.wording("auc", "area under the curve", "ROC AUC")
        part.wording("top-k", "precision at k", "precision@k", "top k precision")
        part.wording("sensitivity", "recall", "TPR", "true positive rate")
        part.wording("specificity", "TNR", "true negative rate")
        part.hint("""Two of these metrics use only the order of the scores; four use only the
            labels.""")
        part.hint("Which group of cases is the goal about, and what should be true of them?")
        if self.metric.need == "ranking":
            part.step("A ranking is judged by a metric that has no cutoff in it.")
        else:
            part.step("Labels are judged by a metric that is made from TP, FP, FN and TN.")
        part.step(f"The goal is about {self.metric.measures}. That is {self.metric_title}.")
        part.trap(ALWAYS_ACCURACY, "accuracy", self._unfit("accuracy"))
        part.trap(ALWAYS_AUC, "auc", self._unfit("auc"))
        if lookalike := LOOKALIKES.get(self.goal):
            part.trap(WRONG_GROUP, lookalike, self._unfit(lookalike))
        return part

    def _judge_update(self, page: Page, need: ChoiceDraft) -> None:
        c, at = self.cutoff, fmt.num(self.cutoff)
        if self.update == "halved":
            altered, overlooked, imagined = "labels", RANKING_AS_LABELS, ACTION_AS_LABELS
            change = f"halves every score and leaves the cutoff at {at}"
            effect = f"""Halving keeps the order, but a score from {at} to just under
                {fmt.num(2 * c)} loses its flag."""
        elif self.update == "raised":
            altered, overlooked, imagined = "labels", IGNORED_FLAGS, RANKING_MOVED
            change = f"raises the cutoff to {fmt.num((1 + c) / 2)} and leaves the scores alone"
            effect = """No score moves, so the order is kept, but a score between the two cutoffs
                loses its flag."""
        else:
            altered, overlooked, imagined = "ranking", LABELS_AS_RANKING, SCORES_AS_RANKING
            change = f"""shuffles the scores among the flagged {self.context.cases}, and also among
                the unflagged ones"""
            effect = f"""Every score stays on its side of {at}, so the flags are kept, but the order
                is not."""
        matters = altered == self.metric.need
        part = page.choice("update", "yes" if matters else "no", HARM)
        part.follows({"yes": need.chose(altered), "no": 1 - need.chose(altered)})
        part.ask(f"A faulty update {change}. Could that change how well the goal is met?")
        part.hint("Does the update change the order, the flags, or both? Which does the goal use?")
        part.step(effect, f"The goal depends on the {self.metric.need} alone.")
        if matters:
            part.trap(overlooked, "no", effect)
        else:
            part.trap(imagined, "yes", effect)
        part.add("Does this business act on the order or on the flags?")

    def _choose_model(self, page: Page, trial: Trial, metric: ChoiceDraft) -> None:
        positives = fmt.listing(name for name, outcome in trial.outcomes.items() if outcome)
        winners = {name: trial.winner(name) for name in pool().metrics if trial.defines(name)}
        part = page.choice("model", winners[self.goal], WINNERS, marks=2)
        part.work(3)
        part.follows(
            {w: added(metric.chose(m) for m in winners if winners[m] == w) for w in WINNERS}
        )
        part.ask("On the trial batch, which model meets the goal better?")
        for option, wordings in WINNER_WORDINGS.items():
            part.wording(option, *wordings)
        part.hint("Work out the metric that you chose for each model, and no other.")
        part.step(f"Compare the models by {self.metric_title}. The positives: {positives}.")
        part.step(f"Model 1 {self._working(trial, trial.first)}")
        part.step(f"Model 2 {self._working(trial, trial.second)}")
        rival = RIVALS[self.metric.need]
        first, second = (in_math(trial.result(rival, s)) for s in (trial.first, trial.second))
        part.trap(ALWAYS_AUC if rival == "auc" else ALWAYS_ACCURACY, winners[rival])
        part.why(f"""That goes by {pool().metrics[rival].title}: {first} for Model 1 and {second}
            for Model 2. The goal asks for something else.""")

    def _justify(self, page: Page) -> None:
        metric, title = self.metric, self.metric_title
        need = "a ranking" if metric.need == "ranking" else "labels"
        aim = self._told(pool().businesses[self.setting].aims[self.goal])
        tells, weakness = self._told(metric.tells), self._told(metric.blind_spot)
        part = page.written("justify", marks=4)
        part.work(6)
        part.ask("""Write a short note to a manager on how to judge the model. Name your metric,
            justify it from the way that the scores are used, and give one weakness of it.""")
        part.hint("Start from what the business does with a score, and only then name a metric.")
        part.model(f"""{aim} {self._use()} So we need {need}. I would use {title}, which tells us
            {tells}. {weakness}""")
        part.point(f"Says how the {self.context.cases} are handled: {HANDLING[metric.need]}.")
        part.point(f"Names {title}.")
        part.point(f"Ties the metric to the goal: it tells us {tells}.")
        part.point(f"Gives a real weakness of it. For example: {weakness}")
        part.weak(f"I would use {title}, as it is a standard metric and a higher value is better.")
        part.why(f"""The metric is right, but the reason would fit any. It does not say how the
            {self.context.cases} are handled, or what the metric misses.""")
        if self.proposal:
            proposed = pool().metrics[self.proposal]
            part.ask(f"A colleague proposes {proposed.title}. Say whether you agree.")
            if self.proposal == self.goal:
                part.model("I agree with the proposal.")
                part.point("Agrees with the proposal.")
            else:
                reason = f"{proposed.title} answers another question: {self._told(proposed.tells)}"
                part.model(f"I disagree with the proposal, because {reason}.")
                part.point(f"Disagrees, because {reason}.")

    def _told(self, text: str) -> str:
        """A text of the pool, in this business's words."""
        s, b = self.context, pool().businesses[self.setting]
        words = {"case": s.case, "cases": s.cases, "happen": s.target.happen, "k": self.k}
        return text.format(positives=b.positives, negatives=b.negatives, **words)

    def _use(self) -> str:
        """How the business uses the scores, as a sentence."""
        s, at = self.context, fmt.num(self.cutoff)
        if self.goal == "auc":
            return f"""The {s.cases} are taken in order of score, with no fixed stopping point, so
                the flags play no part."""
        if self.goal == "top-k":
            return f"""The {self.k} highest scores are taken whether or not they reach {at}, so the
                flags play no part."""
        return f"""Each {s.case} is decided alone, by whether its score reaches {at}, so its place
            among the others plays no part."""

    def _unfit(self, name: MetricName) -> str:
        metric = pool().metrics[name]
        return f"""{capitalised(metric.title)} tells us {self._told(metric.tells)}, but the goal is
            about {self._told(self.metric.tells)}."""

    def _working(self, trial: Trial, scores: Scores) -> str:
        result = in_math(trial.result(self.goal, scores))
        if self.goal == "top-k":
            top = fmt.listing(trial.top(scores))
            return f"puts {top} on top. The share of positives is {result}."
        if self.goal != "auc":
            flags = fmt.listing(labels.flagged(scores, self.cutoff), "nothing")
            return f"flags {flags}. Its {self.goal} is {result}."
        _, negatives = rankings.by_class(scores, trial.outcomes)
        beaten = fmt.listing(
            f"{fmt.trimmed(rankings.pairs([score], negatives).auc * len(negatives))} for {name}"
            for name, score in scores.items()
            if trial.outcomes[name]
        )
        order = " > ".join(map(" = ".join, rankings.ranking(scores)))
        ties = ", a tie counting half" if "=" in order else ""
        return f"""ranks {order}. Count the negatives below each positive{ties}: {beaten}. Over all
            pairs of a positive and a negative, AUC is {result}."""


def _draw_trial(rng: Random, goal: MetricName, rival: MetricName, cutoff: Decimal, k: int) -> Trial:
    """A trial in which the rival metric favours a model that the goal does not."""
    names, winner = scored.draw_names(rng, 7), rng.choice(list(WINNERS))
    outcomes = scored.outcomes_of(names, rng.sample(names, rng.randint(3, 4)))

    def fair_model() -> Scores:
        order = sorted(names, key=lambda name: rng.randrange(100) + 35 * outcomes[name])
        rising = sorted(rng.sample(pick.grid("0.05", "0.95", "0.01"), len(names)))
        return {name: rising[order.index(name)] for name in names}

    def misleads(t: Trial) -> bool:
        return t.defines("precision") and t.winner(goal) == winner != t.winner(rival) != "equal"

    return pick.draw_until(lambda: Trial(outcomes, fair_model(), fair_model(), cutoff, k), misleads)
