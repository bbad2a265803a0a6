from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import Self

from examdrill.author import (
    AnyPart,
    Block,
    Level,
    Misconception,
    Plot,
    Problem,
    Trap,
    Worked,
    added,
    ask,
    axis,
    chart,
    counted,
    dots,
    draw_until,
    equals,
    frac,
    given,
    line,
    listing,
    mean,
    num,
    require,
    table,
    worked,
)
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.mistakes import SHARE_OF_ALL_CASES, SPLIT_TIE, TOP_AS_LISTED
from examdrill_bank.common.scenarios.scored_cases import (
    SCALES,
    SETTINGS,
    RankedCases,
    ScaleName,
    SettingName,
    cases_stem,
    draw_cases,
    draw_scale,
    scale_field,
)
from examdrill_bank.common.statistics import rankings
from examdrill_bank.common.statistics.labels import Outcomes, Scores
from examdrill_bank.common.statistics.rankings import Stop, ranking, top
from examdrill_bank.metrics._display import CALLED
from examdrill_bank.metrics._draws import rounds_safely
from examdrill_bank.metrics._misconceptions import WRONG_DENOMINATOR

EVERY_CUTOFF = Misconception("averaged-every-cutoff", "Averaging the precision at every cutoff")
TRAPEZOIDS = Misconception("precision-by-trapezoids", "Joining the precisions with straight lines")
KEPT_PRECISION = Misconception("negatives-cost-nothing", "Expecting more negatives to cost nothing")
DILUTED = Misconception("diluted-by-negatives", "Scaling by the share of positives")
CHANCE_IS_HALF = Misconception("chance-is-half", "Taking 0.5 as the baseline, as for AUC")
SAMPLE_SHARE = Misconception("share-in-sample", "Using the sample's share of positives")

# Past this many positives the sum no longer fits on a line.
WRITTEN_TERMS = 6
NAMES = ("average precision", "AP")


class AveragePrecision(RankedCases):
    """Compute precision at k and average precision, and see what more negatives do to them."""

    title = "Precision down a ranking"
    catches = (EVERY_CUTOFF,)

    k: int | None = given("Also ask for the precision among this many top cases.", default=None)
    added: Decimal | None = given("Ask again with one more negative, of this score.", default=None)
    weight: int | None = given("Ask again with each negative counted this often.", default=None)
    scale: ScaleName = scale_field()
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        scale, positives = draw_scale(rng, level), rng.randint(3, 4)
        tie = level == "medium" or (level == "hard" and rng.random() < 0.3)
        weight = rng.choice([2, 3, 4, 5, 10]) if level == "hard" else None

        def sample() -> tuple[Scores, Outcomes, Decimal | None]:
            negatives = rng.randint(3, 8 - positives)
            scores, outcomes = draw_cases(rng, positives, negatives, scale, tie=tie)
            added = rng.choice([min(scores.values()), *scores.values()]) - 2 * SCALES[scale].step
            return scores, outcomes, added if level == "medium" else None

        def is_fair(drawn: tuple[Scores, Outcomes, Decimal | None]) -> bool:
            trial = cls(scores=drawn[0], outcomes=drawn[1], added=drawn[2], weight=weight)
            sweeps = [trial._sweep(), trial._with_added(), trial._weighted()]
            return all(rounds_safely(rankings.average_precision(s), 3) for s in sweeps if s)

        scores, outcomes, added = draw_until(sample, is_fair)
        # With k equal to the positives, precision and recall would agree.
        ks = [k for k in range(2, len(scores)) if k != positives and top(scores, k)]
        return cls(
            scores=scores,
            outcomes=outcomes,
            k=None if level == "hard" else rng.choice(ks),
            added=added,
            weight=weight,
            scale=scale,
            setting=draw_setting(rng, SETTINGS),
        )

    def validate(self) -> None:
        super().validate()
        if self.k is not None:
            require(1 <= self.k <= len(self.scores), "k", f"must be from 1 to {len(self.scores)}")
            require(top(self.scores, self.k), "k", "splits a tie among the scores")
        require(self.weight is None or 2 <= self.weight <= 1000, "weight", "must be from 2 to 1000")

    def pose(self) -> Problem:
        setting, stops = SETTINGS[self.setting], self._sweep()
        parts = [*([self._at_k(self.k)] if self.k else []), self._average(stops)]
        if self.added is not None:
            change = (
                f"One more {setting.case} joins the table: a negative, with a score "
                f"of {num(self.added)}."
            )
            parts.append(self._again("added", change, stops, self._with_added()))
        if self.weight:
            change = (
                f"The table is a sample that kept every positive but only 1 negative in "
                f"{self.weight}. For the full data, count each negative in the original table "
                f"{self.weight} times, at the same score."
            )
            parts.append(self._again("weighted", change, stops, self._weighted()))
            parts.append(self._baseline(stops[-1], self.weight))
        conventions = (
            "Average precision is the step sum, with no interpolation: the precision at each "
            "cutoff is weighted by the recall gained there. Tied cases are flagged together."
        )
        precisions = list(map(rankings.precision, rankings.finds(stops)))
        return Problem(
            stem=cases_stem(setting, self.scale, self.scores, self.outcomes, conventions),
            parts=parts,
            review=[_staircase(precisions)],
            check=f"A mean lies between its extremes. For the table as given, the lowest precision "
            f"at a positive is {num(min(precisions), 3)}, the highest is {num(max(precisions), 3)} "
            f"and the average precision is {num(mean(precisions), 3)}.",
        )

    def _sweep(self) -> list[Stop]:
        return rankings.sweep(self.scores, self.outcomes)

    def _with_added(self) -> list[Stop]:
        if self.added is None:
            return []
        # No given case can have the empty name.
        return rankings.sweep({**self.scores, "": self.added}, {**self.outcomes, "": 0})

    def _weighted(self) -> list[Stop]:
        return [s._replace(fp=s.fp * self.weight) for s in self._sweep()] if self.weight else []

    def _at_k(self, k: int) -> AnyPart:
        best = top(self.scores, k) or []
        found = [name for name in best if self.outcomes[name]]
        precision, positives = Fraction(len(found), k), sum(self.outcomes.values())
        return ask.number(
            "precision-at-k",
            f"What is the precision among the top {k} by score?",
            answer=precision,
            places=2,
            unit="",
            called=(*CALLED["precision"], f"precision at {k}", f"precision@{k}", f"P@{k}"),
            within=(0, 1),
            traps=[
                WRONG_DENOMINATOR.gives(
                    Fraction(len(found), positives),
                    "That is sensitivity, or recall: the share of the "
                    f"{counted(positives, 'positive')} that the top {k} reach. Precision is a "
                    "share of the cases taken.",
                ),
                TOP_AS_LISTED.gives(
                    mean([self.outcomes[name] for name in list(self.scores)[:k]]),
                    "The table is not in order of score.",
                ),
            ],
            hints=[f"Sort by score, take the first {k}, and look up their outcomes."],
            steps=[
                f"The top {k} by score: {listing(best)}. Positive among them: {listing(found)}.",
                f"The precision is ${frac(len(found), k)} {equals(precision, 2)}$.",
            ],
        )

    def _average(self, stops: list[Stop]) -> AnyPart:
        positives, average = stops[-1].tp, rankings.average_precision(stops)
        curve = [(Fraction(s.tp, positives), rankings.precision(s)) for s in stops]
        # Splitting each tie in the model's favour puts its positives ahead of its negatives.
        ahead = [
            Stop(
                stop.cutoff,
                place,
                sum([not y and self.scores[n] > stop.cutoff for n, y in self.outcomes.items()]),
            )
            for place, stop in enumerate(rankings.finds(stops), 1)
        ]
        order = [
            " = ".join([name + "+" * self.outcomes[name] for name in group])
            for group in ranking(self.scores)
        ]
        tied = len(stops) < len(self.scores)
        return ask.number(
            "average-precision",
            "What is the average precision?",
            answer=average,
            places=3,
            unit="",
            called=NAMES,
            routes=_routes(stops),
            within=(0, 1),
            traps=[
                SPLIT_TIE.gives(
                    rankings.average_precision(ahead) if tied else None,
                    "That takes tied cases one at a time, positives first. No cutoff can part "
                    "them, so they enter together.",
                ),
                _every_cutoff(stops),
                TRAPEZOIDS.gives(
                    rankings.trapezoids([(Fraction(0), Fraction(1)), *curve]),
                    "That is the area by trapezoids. The step sum uses only the precision at the "
                    "end of each gain in recall.",
                ),
                SHARE_OF_ALL_CASES.gives(
                    average * positives / len(self.scores),
                    f"That divides by all {len(self.scores)} cases, but the sum has one term for "
                    "each positive.",
                ),
            ],
            hints=[
                "Sort by score. Recall rises only at a positive, and each adds the same amount.",
                "Take each positive's score as the cutoff, and average those precisions.",
            ],
            steps=[
                f"From the highest score down, with + for a positive{' and = for a tie' * tied}: "
                f"{', '.join(order)}.",
                *_working(
                    f"Each positive adds ${frac(1, positives)}$ to recall, so the step sum is a "
                    "mean over the positives. Take each one's score as the cutoff.",
                    stops,
                ),
            ],
            marks=2,
        )

    def _again(self, name: str, change: str, before: list[Stop], after: list[Stop]) -> AnyPart:
        was, now = rankings.average_precision(before), rankings.average_precision(after)
        sizes = [stops[-1].tp + stops[-1].fp for stops in (before, after)]
        effect = (
            "Every extra negative scores below all the positives, so no precision in the sum moves."
            if now == was
            else "An extra negative adds to FP at every cutoff that flags it. TP stays as it was."
        )
        return ask.number(
            f"average-precision-{name}",
            f"{change} What is the average precision then?",
            answer=now,
            places=3,
            unit="",
            called=NAMES,
            routes=_routes(after),
            within=(0, 1),
            traps=[
                KEPT_PRECISION.gives(
                    was,
                    "A negative lowers the precision at each positive that does not outscore it.",
                ),
                DILUTED.gives(
                    was * sizes[0] / sizes[1],
                    f"That multiplies by {sizes[0]}/{sizes[1]}. An extra negative matters only at "
                    "the cutoffs that flag it.",
                ),
                _every_cutoff(after),
            ],
            carry="[average-precision]" if now == was else "",
            hints=["At each positive's score, what happens to TP, and what to FP?"],
            steps=_working(effect, after),
        )

    def _baseline(self, everyone: Stop, weight: int) -> AnyPart:
        _, positives, negatives = everyone
        share = Fraction(positives, positives + weight * negatives)
        written = frac(positives, rf"{positives} + {weight} \times {negatives}")
        return ask.number(
            "baseline",
            "On the full data, what is the average precision of a model that gives every case the "
            "same score?",
            answer=share,
            places=3,
            unit="",
            called=(*NAMES, "baseline"),
            within=(0, 1),
            traps=[
                CHANCE_IS_HALF.gives(
                    Fraction(1, 2), "That is its AUC. Precision depends on how rare positives are."
                ),
                SAMPLE_SHARE.gives(
                    rankings.precision(everyone),
                    f"That is for the sample. The full data have {weight} times the negatives.",
                ),
            ],
            hints=["With a single score, the only cutoff that finds a positive flags every case."],
            steps=[
                "All the recall is gained at once, by flagging every case.",
                f"The precision there is the share of positives: ${written} {equals(share, 3)}$.",
            ],
        )


def _routes(stops: Sequence[Stop]) -> list[Worked]:
    """The mean of the precisions, and the sum of each times the recall gained at its cutoff."""
    found = rankings.finds(stops)
    steps = [
        worked(rankings.precision(s)) * Fraction(n, len(found)) for s, n in Counter(found).items()
    ]
    return [added(map(rankings.precision, found)) / len(found), added(steps)]


def _every_cutoff(stops: Sequence[Stop]) -> Trap[Fraction]:
    return EVERY_CUTOFF.gives(
        mean(map(rankings.precision, stops)),
        f"That averages over all {len(stops)} cutoffs. One that adds no positive gains no recall, "
        "so it has no weight.",
    )


def _working(lead: str, stops: Sequence[Stop]) -> list[Block]:
    found, average = rankings.finds(stops), rankings.average_precision(stops)
    terms = " + ".join([frac(stop.tp, stop.tp + stop.fp) for stop in found])
    written = (
        rf"\left({terms}\right) \div {len(found)}"
        if len(found) <= WRITTEN_TERMS
        else r"\text{mean}"
    )
    return [
        lead,
        table(
            ["Cutoff", "TP", "FP", "Precision"],
            [[*stop, f"{stop.tp}/{stop.tp + stop.fp}"] for stop in found],
        ),
        f"Average the precisions: ${written} {equals(average, 3)}$.",
    ]


def _staircase(precisions: Sequence[Fraction]) -> Plot:
    width = Fraction(1, len(precisions))
    corners = [(width * (i + end), p) for i, p in enumerate(precisions) for end in (0, 1)]
    return chart(
        "For the table as given, average precision is the area under these steps.",
        axis("Recall", 0, 1, "0.25"),
        axis("Precision", 0, 1, "0.25"),
        [line(corners), dots(corners[1::2])],
    )
