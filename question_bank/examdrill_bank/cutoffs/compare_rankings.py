from decimal import Decimal
from random import Random
from typing import Self

from examdrill.author import (
    AnyPart,
    Level,
    Misconception,
    Problem,
    Question,
    Trap,
    ask,
    draw_until,
    given,
    listing,
    num,
    require,
)
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.mistakes import TOP_AS_LISTED
from examdrill_bank.common.scenarios import scored_cases as scored
from examdrill_bank.common.scenarios.scored_cases import (
    SCALES,
    SETTINGS,
    ScaleName,
    SettingName,
    scale_field,
)
from examdrill_bank.common.statistics import labels, rankings
from examdrill_bank.common.statistics.labels import Outcomes, Scores
from examdrill_bank.common.wording import WINNER_WORDINGS, is_are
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
WINNERS = {"first": "Model 1", "second": "Model 2", "equal": "They find equally many"}
MODELS = {"first": "Model 1", "second": "Model 2"}


class CompareRankings(Question):
    """Say whether two models share labels, ranking, both or neither, and compare their top k."""

    title = "Two models, one cutoff"
    catches = (LABELS_AS_RANKING, RANKING_AS_LABELS, NEW_SCORES, GLANCED)

    outcomes: Outcomes = given("Each case's outcome: 1 (positive) or 0.")
    first: Scores = given("Model 1's scores.")
    second: Scores = given("Model 2's scores.")
    cutoff: Decimal = given("The cutoff for both; a score equal to it is flagged.")
    k: int | None = given("How many top cases to count positives among.", default=None)
    guided: bool = given(
        "Ask for each ranking and each top k, not only for the conclusions.", default=True
    )
    scale: ScaleName = scale_field()
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        relation = rng.choice(list(RELATIONS))
        total = {"easy": 5, "medium": 6, "hard": 7}[level]
        cutoff, scale = scored.draw_cutoff(rng), scored.draw_scale(rng, level)
        above = rng.randint(2, total - 2)
        first = scored.named(
            rng, scored.notches_around(rng, cutoff, above=above, below=total - above)
        )
        order = sorted(first, key=first.__getitem__, reverse=True)

        # A swap on one side of the cutoff keeps the labels; a swap across it does not.
        swaps = {"labels": [i for i in range(1, total) if i != above], "neither": [above]}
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
        outcomes = draw_until(
            lambda: scored.draw_outcomes(rng, first),
            lambda outcomes: not swap or outcomes[order[swap - 1]] != outcomes[order[swap]],
        )
        return cls(
            outcomes=outcomes,
            first=scored.on_scale(first, scale),
            second=scored.on_scale(second, scale),
            cutoff=SCALES[scale].at(cutoff),
            k=None if level == "easy" else k,
            guided=level != "hard",
            scale=scale,
            setting=draw_setting(rng, SETTINGS),
        )

    def validate(self) -> None:
        scored.require_cases(first=self.first, second=self.second, outcomes=self.outcomes)
        if self.k is not None:
            require(1 <= self.k <= len(self.first), "k", f"must be from 1 to {len(self.first)}")
            for model, scores in self._models().items():
                require(
                    rankings.top(scores, self.k), "k", f"splits a tie among the '{model}' scores"
                )

    def pose(self) -> Problem:
        setting, models = SETTINGS[self.setting], self._models()
        flags = {model: self._flags(scores) for model, scores in models.items()}
        parts = [self._relation()]
        if self.guided:
            prompt = f"Rank the {setting.cases} by {{}}'s scores."
            parts[:0] = [
                ranking_part(f"ranking-{model}", prompt.format(MODELS[model]), setting, scores)
                for model, scores in models.items()
            ]
        if self.k and self.guided:
            parts += [self._top(model, self.k) for model in models]
        elif self.k:
            parts.append(self._winner(self.k))
        lanes = {MODELS[model]: scores for model, scores in models.items()}
        columns: scored.Columns = {**lanes, "Outcome": self.outcomes}
        results = {f"{MODELS[m]} gives": scored.result_row(self.outcomes, flags[m]) for m in models}
        relabelled = [n for n in self.first if (n in flags["first"]) != (n in flags["second"])]
        return Problem(
            stem=[
                f"{scored.story(setting, self.scale)} {scored.positive_class(setting)} Two models "
                f"are on trial, with one cutoff. {scored.rule_sentence(setting, self.cutoff)} A "
                "model's labels are its decisions to flag or not.",
                scored.case_table(setting, columns),
            ],
            parts=parts,
            review=[
                scored.case_table(setting, {**columns, **results}),
                scored.score_line(
                    "A ranking is the order along a line; a label is the side of the cutoff.",
                    lanes,
                    {"cutoff": self.cutoff},
                    self.outcomes,
                ),
            ],
            check=f"In the picture, {listing(relabelled, 'no case')} {is_are(relabelled)} on "
            "opposite sides of the cutoff in the two lines. Read along each line to compare the "
            "orders.",
        )

    def _models(self) -> dict[str, Scores]:
        return {"first": self.first, "second": {name: self.second[name] for name in self.first}}

    def _flags(self, scores: Scores) -> list[str]:
        return labels.flagged(scores, self.cutoff)

    def _relation(self) -> AnyPart:
        flags = [self._flags(scores) for scores in self._models().values()]
        orders = [rankings.ranking(scores) for scores in self._models().values()]
        same_labels, same_ranking = flags[0] == flags[1], orders[0] == orders[1]
        relation = (("neither", "ranking"), ("labels", "both"))[same_labels][same_ranking]
        written = [" > ".join(map(" = ".join, order)) for order in orders]
        labels = (
            f"Both models flag {listing(flags[0])}."
            if same_labels
            else f"Model 1 flags {listing(flags[0])}, but Model 2 flags {listing(flags[1])}."
        )
        ranks = (
            f"Both models rank {written[0]}."
            if same_ranking
            else f"Model 1 ranks {written[0]}, but Model 2 ranks {written[1]}."
        )
        traps: dict[str, list[Trap[str]]] = {
            "both": [
                NEW_SCORES.gives("neither", f"Scores can differ and still agree. {labels} {ranks}")
            ],
            "labels": [
                LABELS_AS_RANKING.gives("both", f"Labels ignore the order within a side. {ranks}"),
                NEW_SCORES.gives("neither", f"No case crosses the cutoff. {labels}"),
            ],
            "ranking": [
                RANKING_AS_LABELS.gives("both", f"An order does not fix the sides. {labels}"),
                NEW_SCORES.gives("neither", f"No case overtakes another. {ranks}"),
            ],
            "neither": [GLANCED.gives("labels", f"Compare which cases are flagged. {labels}")],
        }
        return ask.choice(
            "relation",
            f"For these {SETTINGS[self.setting].cases}, what do the two models have in common?",
            options=RELATIONS,
            answer=relation,
            wordings={
                "both": ("both", "ranking and labels"),
                "labels": ("labels only", "same labels, different ranking"),
                "ranking": ("ranking only", "order only", "same ranking, different labels"),
                "neither": ("neither", "nothing"),
            },
            traps=traps[relation],
            hints=[
                "These are two separate questions, and neither settles the other.",
                "List the cases that each model flags. Then put each model's cases in order.",
            ],
            steps=[f"Test $s \\ge {num(self.cutoff)}$. {labels}", ranks],
        )

    def _positives(self, names: list[str]) -> list[str]:
        return [name for name in names if self.outcomes[name]]

    def _top_of(self, model: str, k: int) -> tuple[int, str]:
        """How many positives a model has in its top k, and the working."""
        best = rankings.top(self._models()[model], k) or []
        found = self._positives(best)
        working = (
            f"{MODELS[model]}'s top {k}: {listing(best)}. Positive among them: {listing(found)}."
        )
        return len(found), working

    def _top(self, model: str, k: int) -> AnyPart:
        scores = self._models()[model]
        found, working = self._top_of(model, k)
        return ask.count(
            f"top-{model}",
            f"How many of {MODELS[model]}'s top {k} are actually positive?",
            answer=found,
            unit=SETTINGS[self.setting].unit_of("positives", "true positives"),
            within=(0, k),
            traps=[
                TOP_AS_FLAGGED.gives(
                    len(self._positives(self._flags(scores))),
                    f"That is TP at {num(self.cutoff)}. The top {k} do not depend on a cutoff.",
                ),
                TOP_AS_LISTED.gives(
                    len(self._positives(list(scores)[:k])), "The table is not in order of score."
                ),
            ],
            hints=[f"Take the first {k} of the model's ranking, and look up their outcomes."],
            steps=[working],
        )

    def _winner(self, k: int) -> AnyPart:
        def ahead(first: int | Decimal, second: int | Decimal) -> str:
            return "equal" if first == second else "first" if first > second else "second"

        models = self._models()
        found, working = zip(*(self._top_of(model, k) for model in models), strict=True)
        caught = [len(self._positives(self._flags(scores))) for scores in models.values()]
        return ask.choice(
            "better",
            f"Instead of using a cutoff, the team takes the {k} "
            f"{SETTINGS[self.setting].cases} with the highest scores. Which model finds more "
            "positives?",
            options=WINNERS,
            answer=ahead(*found),
            wordings=WINNER_WORDINGS,
            traps=[
                TOP_AS_FLAGGED.gives(
                    ahead(*caught), f"That compares TP at {num(self.cutoff)}, not the top {k}."
                ),
                TOP_AS_SCORES.gives(
                    ahead(max(self.first.values()), max(self.second.values())),
                    "Only the order of a model's scores matters here, not their size.",
                ),
            ],
            hints=[f"Find each model's top {k}, and look up their outcomes."],
            steps=working,
        )
