from collections.abc import Iterable
from decimal import Decimal
from random import Random
from typing import NamedTuple, Self

from examdrill.author import Exact, Level, Misconception, Page, Problem, Question, RankingDraft
from examdrill.author import added, fmt, given, pick, require, worked
from examdrill_bank.common.businesses.setting import Setting, draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Event
from examdrill_bank.common.mistakes import TOP_AS_LISTED
from examdrill_bank.common.scenarios import scored_cases as scored
from examdrill_bank.common.statistics import labels, rankings
from examdrill_bank.common.statistics.labels import Outcomes, Scores
from examdrill_bank.common.wording import WINNER_WORDINGS
from examdrill_bank.cutoffs._misconceptions import LABELS_AS_RANKING, RANKING_AS_LABELS
from examdrill_bank.cutoffs._parts import ranking_part

NEW_SCORES = Misconception("new-scores-new-results", "Assuming that different scores must disagree")
GLANCED = Misconception("compared-in-part", "Comparing only some of the cases")
TOP_AS_FLAGGED = Misconception("top-k-as-flagged", "Counting the flagged cases, not the top ones")
TOP_AS_SCORES = Misconception("higher-scores-better", "Taking higher scores for a better model")

RELATIONS = {
    "both": "The labels and the ranking",
    "labels": "The labels, but not the ranking",
    "ranking": "The ranking, but not the labels",
    "neither": "Neither the labels nor the ranking",
}
# Models with one ranking find equally many in any top k, so the levels that ask have fewer of them.
TOP_RELATIONS = ["both", "ranking", "ranking", *["labels", "neither"] * 4]
WINNERS = {"first": "Model 1", "second": "Model 2", "equal": "They find equally many"}


class Model(NamedTuple):
    name: str
    title: str
    scores: Scores
    flags: list[str]

    @property
    def order(self) -> str:
        return " > ".join(map(" = ".join, rankings.ranking(self.scores)))

    def top(self, k: int) -> list[str]:
        return rankings.top(self.scores, k) or []


class CompareRankings(Question):
    """Say whether two models share labels, ranking, both or neither, and compare their top k."""

    title = "Two models, one cutoff"
    catches = (LABELS_AS_RANKING, RANKING_AS_LABELS, NEW_SCORES, GLANCED)
    serves = ("pa.4.1", "pa.5.1")

    outcomes: Outcomes = given("Each case's outcome: 1 (positive) or 0.")
    first: Scores = given("Model 1's scores.")
    second: Scores = given("Model 2's scores.")
    cutoff: Decimal = given("The cutoff for both; a score equal to it is flagged.")
    k: int | None = given(
        "How many top cases to count positives among. It may not split a tie.", default=None
    )
    guided: bool = given(
        "Ask for each ranking and each top k, not only for the conclusions.", default=True
    )
    scale: scored.ScaleName = scored.scale_field()
    setting: scored.SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        relation = rng.choice(list(RELATIONS) if level == "easy" else TOP_RELATIONS)
        total = {"easy": 5, "medium": 6, "hard": 7}[level]
        cutoff, scale = scored.draw_cutoff(rng), scored.draw_scale(rng, level)
        above = rng.randint(2, total - 2)
        notches = scored.notches_around(rng, cutoff, above=above, below=total - above)
        first = scored.named(rng, notches)
        order = sorted(first, key=first.__getitem__, reverse=True)

        # A swap on one side of the cutoff keeps the labels; a swap across it does not.
        places = range(1 if level == "easy" else 2, total)
        swaps = {"labels": [place for place in places if place != above], "neither": [above]}
        swap = rng.choice(swaps.get(relation, [0]))
        if swap:
            order[swap - 1], order[swap] = order[swap], order[swap - 1]
        if relation == "ranking":
            above += rng.choice([-1, 1])
        notches = scored.notches_around(rng, cutoff, above=above, below=total - above)
        if level == "hard":
            notches[above - 1] = cutoff
        second = {name: notches[order.index(name)] for name in first}

        # With the top k ending inside the swap, and a pair of unlike outcomes, the models differ.
        k = swap if 2 <= swap <= total - 2 else rng.randint(2, total - 2)
        outcomes = pick.draw_until(
            lambda: (
                _even_top(rng, order, k) if level == "medium" else scored.draw_outcomes(rng, first)
            ),
            lambda outcomes: not swap or outcomes[order[swap - 1]] != outcomes[order[swap]],
        )
        return cls(
            outcomes=outcomes,
            first=scored.on_scale(first, scale),
            second=scored.on_scale(second, scale),
            cutoff=scored.SCALES[scale].at(cutoff),
            k=None if level == "easy" else k,
            guided=level != "hard",
            scale=scale,
            setting=draw_setting(rng, scored.SETTINGS),
        )

    @property
    def context(self) -> Setting[Event]:
        return scored.SETTINGS[self.setting]

    def validate(self) -> None:
        scored.require_cases(first=self.first, second=self.second, outcomes=self.outcomes)
        if self.k is not None:
            require(1 <= self.k <= len(self.first), "k", f"must be from 1 to {len(self.first)}")
            for name, scores in (("first", self.first), ("second", self.second)):
                is_clean = rankings.top(scores, self.k)
                require(is_clean, "k", f"splits a tie among the '{name}' scores")

    def pose(self) -> Problem:
        s = self.context
        models = [self._model("first", self.first), self._model("second", self.second)]
        columns: scored.Columns = {model.title: model.scores for model in models}
        columns["Outcome"] = self.outcomes
        page = Page()
        page.say(f"""{scored.story(s, self.scale)} {scored.positive_class(s)} Two models are on
            trial, with one cutoff. {scored.rule_sentence(s, self.cutoff)} A model's labels are its
            decisions to flag or not.""")
        page.say(scored.selected_table(s, columns))

        ranked = [self._rank(page, model) for model in models] if self.guided else []
        self._relate(page, models, ranked)
        if self.k and self.guided:
            for model, ranking in zip(models, ranked, strict=True):
                self._count_top(page, model, ranking, self.k)
        elif self.k:
            self._compare_tops(page, models, self.k)
        self._review(page, columns, models)
        return page.problem()

    def _rank(self, page: Page, model: Model) -> RankingDraft:
        with ranking_part(page, f"ranking-{model.name}", self.context, model.scores) as part:
            part.ask(f"Rank the {self.context.cases} by {model.title}'s scores.")
        return part

    def _relate(self, page: Page, models: list[Model], ranked: list[RankingDraft]) -> None:
        first, second = models
        orders = first.order, second.order
        same, apart = ("both", "labels") if first.flags == second.flags else ("ranking", "neither")
        relation = same if orders[0] == orders[1] else apart
        flags = _contrast("flag", fmt.listing(first.flags), fmt.listing(second.flags))
        ranks = _contrast("rank", *orders)
        part = page.choice("relation", relation, RELATIONS)
        part.work(1)
        if ranked:
            moves = added(abs(ranked[0].ahead_of(n) - ranked[1].ahead_of(n)) for n in self.first)
            part.follows({**dict.fromkeys(RELATIONS, 0), same: 1, apart: 2 * moves})
        part.ask(f"For these {self.context.cases}, what do the two models have in common?")
        part.wording("both", "both", "ranking and labels")
        part.wording("labels", "labels only", "same labels, different ranking")
        part.wording("ranking", "ranking only", "order only", "same ranking, different labels")
        part.wording("neither", "neither", "nothing")
        part.hint("These are two separate questions, and neither settles the other.")
        part.hint("List the cases that each model flags. Then put each model's cases in order.")
        part.step(rf"Test $s \ge {fmt.num(self.cutoff)}$. {flags}", ranks)
        if relation == "both":
            part.trap(NEW_SCORES, "neither", f"Scores can differ and still agree. {flags} {ranks}")
        elif relation == "labels":
            part.trap(LABELS_AS_RANKING, "both", f"Labels ignore the order within a side. {ranks}")
            part.trap(NEW_SCORES, "neither", f"No case crosses the cutoff. {flags}")
        elif relation == "ranking":
            part.trap(RANKING_AS_LABELS, "both", f"An order does not fix the sides. {flags}")
            part.trap(NEW_SCORES, "neither", f"No case overtakes another. {ranks}")
        else:
            part.trap(GLANCED, "labels", f"Compare which cases are flagged. {flags}")

    def _count_top(self, page: Page, model: Model, ranking: RankingDraft, k: int) -> None:
        found = added(worked(k).above(ranking.ahead_of(n)) for n in self._positives(model.scores))
        unit = self.context.unit_of("positives", "true positives")
        part = page.count(f"top-{model.name}", found, unit=unit, within=(0, k))
        part.work(0)
        part.ask(f"How many of {model.title}'s top {k} are actually positive?")
        part.hint(f"Take the first {k} of the model's ranking, and look up their outcomes.")
        part.step(self._top_step(model, k))
        part.trap(TOP_AS_FLAGGED, len(self._positives(model.flags)))
        part.why(f"That is TP at {fmt.num(self.cutoff)}. The top {k} do not depend on a cutoff.")
        part.trap(TOP_AS_LISTED, len(self._positives(list(model.scores)[:k])))
        part.why("The table is not in order of score.")

    def _compare_tops(self, page: Page, models: list[Model], k: int) -> None:
        found = [len(self._positives(model.top(k))) for model in models]
        part = page.choice("better", _ahead(*found), WINNERS)
        part.work(1)
        part.ask(f"""Instead of using a cutoff, the team takes the {k} {self.context.cases} with the
            highest scores. Which model finds more positives?""")
        for option, wordings in WINNER_WORDINGS.items():
            part.wording(option, *wordings)
        part.hint(f"Find each model's top {k}, and look up their outcomes.")
        part.step(*[self._top_step(model, k) for model in models])
        part.trap(TOP_AS_FLAGGED, _ahead(*[len(self._positives(model.flags)) for model in models]))
        part.why(f"That compares TP at {fmt.num(self.cutoff)}, not the top {k}.")
        higher = _ahead(max(self.first.values()), max(self.second.values()))
        if higher == _ahead(sum(self.first.values()), sum(self.second.values())):
            part.trap(TOP_AS_SCORES, higher)
            part.why("Only the order of a model's scores matters here, not their size.")

    def _review(self, page: Page, columns: scored.Columns, models: list[Model]) -> None:
        results: scored.Columns = {
            f"{m.title} gives": scored.result_row(self.outcomes, m.flags) for m in models
        }
        page.review(scored.case_table(self.context, columns | results))
        caption = "A ranking is the order along a line; a label is the side of the cutoff."
        lanes = {model.title: model.scores for model in models}
        page.review(scored.score_line(caption, lanes, {"cutoff": self.cutoff}, self.outcomes))
        first, second = models
        crossed = [name for name in self.first if (name in first.flags) != (name in second.flags)]
        page.check(f"""From one line of the picture to the other, {fmt.listing(crossed, "no case")}
            {"cross" if len(crossed) > 1 else "crosses"} the cutoff. Read along each line to compare
            the orders.""")

    def _model(self, name: str, scores: Scores) -> Model:
        in_order = {case: scores[case] for case in self.first}
        return Model(name, WINNERS[name], in_order, labels.flagged(in_order, self.cutoff))

    def _positives(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if self.outcomes[name]]

    def _top_step(self, model: Model, k: int) -> str:
        top = model.top(k)
        return f"""{model.title}'s top {k}: {fmt.listing(top)}. Positive among them:
            {fmt.listing(self._positives(top))}."""


def _even_top(rng: Random, order: list[str], k: int) -> Outcomes:
    """The count in the top k is drawn first. Left to the scores, it would mostly be 2."""
    top = rng.sample(order[:k], rng.randint(1, k))
    rest = rng.sample(order[k:], 1 if len(top) < 4 else 0)
    return scored.outcomes_of(sorted(order), top + rest)


def _contrast(verb: str, first: str, second: str) -> str:
    if first == second:
        return f"Both models {verb} {first}."
    return f"Model 1 {verb}s {first}, but Model 2 {verb}s {second}."


def _ahead(first: Exact, second: Exact) -> str:
    if first == second:
        return "equal"
    return "first" if first > second else "second"
