from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from random import Random
from typing import Literal, Self, get_args

from examdrill.author import (
    AnyPart,
    Block,
    Level,
    Misconception,
    Problem,
    Question,
    ask,
    counted,
    draw_until,
    equals,
    frac,
    given,
    grouped,
    num,
    ratio,
    require,
    worked,
)
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.mistakes import SHARE_OF_ALL_CASES, WRONG_SIDE
from examdrill_bank.common.scenarios import scored_cases as scored
from examdrill_bank.common.scenarios.scored_cases import (
    SETTINGS,
    ScaleName,
    SettingName,
    cases_stem,
    draw_cases,
    draw_scale,
    opening,
    scale_field,
)
from examdrill_bank.common.statistics import rankings
from examdrill_bank.common.statistics.labels import Outcomes, Scores
from examdrill_bank.common.statistics.rankings import Curve
from examdrill_bank.common.wording import a
from examdrill_bank.metrics import _fields as fields
from examdrill_bank.metrics._display import CALLED
from examdrill_bank.metrics._draws import draw_curve
from examdrill_bank.metrics._misconceptions import FPR_AS_SPECIFICITY, WRONG_DENOMINATOR
from examdrill_bank.metrics._roc import Roc, accuracy_part, area_part

Ask = Literal["sensitivity", "specificity", "false-positives", "precision", "area", "accuracy"]

SWAPPED_AXES = Misconception("swapped-roc-axes", "Swapping the axes of the ROC curve")
CUTOFF_AS_RATE = Misconception("cutoff-as-rate", "Taking the cutoff for a rate")
RATES_AS_COUNTS = Misconception("rates-as-counts", "Treating the two classes as equally large")
RATE_OF_EVERYONE = Misconception("rate-of-all-cases", "Applying a class's rate to all the cases")

ASKS: dict[Level, tuple[Ask, ...]] = {
    "easy": ("sensitivity", "specificity", "false-positives"),
    "medium": ("sensitivity", "specificity", "area"),
    "hard": ("precision", "area", "accuracy"),
}


class RocCurve(Question):
    """Build an ROC curve from scores, and read rates, counts and the area off one."""

    title = "An ROC curve"
    catches = (FPR_AS_SPECIFICITY, RATES_AS_COUNTS)

    scores: Scores | None = given("Each case's score, to build the curve from.", default=None)
    outcomes: Outcomes | None = given("Each case's outcome: 1 (positive) or 0.", default=None)
    curve: Curve | None = given(
        "In place of cases, a curve to read: [cutoff, false positive rate, true positive rate] "
        "for each point between its ends.",
        default=None,
    )
    positives: int = given("How many positives lie behind the curve to read.", default=1000)
    negatives: int = given("How many negatives lie behind the curve to read.", default=1000)
    cutoff: Decimal | None = given("A cutoff to ask about; the rule is >=.", default=None)
    asks: tuple[Ask, ...] | None = given("The parts; by default, all that can be.", default=None)
    scale: ScaleName = scale_field()
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        if level == "medium":
            scale = draw_scale(rng, level)
            positives, negatives = rng.choice([(4, 4), (4, 5), (5, 4)])
            scores, outcomes = draw_cases(rng, positives, negatives, scale, tie=rng.random() < 0.6)
            # At a false positive rate of one half, mistaking it for specificity would not show.
            stops = [s for s in rankings.sweep(scores, outcomes)[2:-1] if 2 * s.fp != negatives]
            # A sensitivity of 1 would be the largest of any five options.
            stops = [stop for stop in stops if stop.tp < positives] or stops
            return cls(
                scores=scores,
                outcomes=outcomes,
                cutoff=rng.choice(stops).cutoff,
                asks=ASKS[level],
                scale=scale,
                setting=draw_setting(rng, SETTINGS),
            )

        def sample() -> tuple[Curve, int, int]:
            positives = rng.randrange(100, 401, 50)
            rows = draw_curve(rng, 4 if level == "easy" else 3)
            return rows, positives, positives + rng.randrange(100, 601, 100)

        def rewards_counting(drawn: tuple[Curve, int, int]) -> bool:
            roc = Roc.from_rates(*drawn)
            return roc.negatives < roc.right(roc.most_accurate) > roc.right(roc.most_balanced)

        rows, positives, negatives = draw_until(
            sample, rewards_counting if level == "hard" else any
        )
        return cls(
            curve=rows,
            positives=positives,
            negatives=negatives,
            cutoff=rng.choice(rows)[0],
            asks=ASKS[level],
            scale="probability",
            setting=draw_setting(rng, SETTINGS),
        )

    def validate(self) -> None:
        fields.require_one_source(self.scores, self.outcomes, "curve", self.curve)
        if self.scores and self.outcomes:
            scored.require_both_classes(self.scores, self.outcomes)
        if self.curve:
            cutoffs, across, up = zip(*sorted(self.curve, reverse=True), strict=True)
            require(len(set(cutoffs)) == len(cutoffs), "curve", "has one cutoff twice")
            for field, size, rates in (
                ("negatives", self.negatives, across),
                ("positives", self.positives, up),
            ):
                rising = all(low <= high for low, high in pairwise([0, *rates, 1]))
                require(rising, "curve", "needs rates from 0 to 1 that rise as the cutoff falls")
                whole = size > 0 and not any(size * rate % 1 for rate in rates)
                require(whole, field, "must be above 0, and give a whole count at each rate")
            require(self.cutoff in (None, *cutoffs), "cutoff", "must be one of the curve's")
        fields.require_askable(self.asks, self._possible())

    def pose(self) -> Problem:
        roc = self._roc()
        builders = {
            "sensitivity": self._sensitivity,
            "specificity": self._specificity,
            "false-positives": self._false_positives,
            "precision": self._precision,
            "area": lambda roc: area_part(roc, drawn=bool(self.curve)),
            "accuracy": accuracy_part,
        }
        asks = self.asks or self._possible()
        parts = [build(roc) for name, build in builders.items() if name in asks]
        return Problem(
            stem=self._stem(roc), parts=parts, review=[roc.plot()], check=self._check(roc, asks)
        )

    def _check(self, roc: Roc, asks: Sequence[str]) -> str:
        if self.cutoff is not None and "area" not in asks:
            fp = roc.at(self.cutoff).fp
            return (
                f"At {num(self.cutoff)}, the false positives and the true negatives must make up "
                f"the negatives: ${grouped(fp)} + {grouped(roc.negatives - fp)} = "
                f"{grouped(roc.negatives)}$."
            )
        x, y = roc.point(roc.most_balanced)
        return (
            f"The curve passes through ({num(x)}, {num(y)}) and never falls, so the area under it "
            rf"is at least the rectangle to the right of that point: ${num(1 - x)} \times {num(y)} "
            f"= {num((1 - x) * y)}$."
        )

    def _possible(self) -> list[str]:
        return list(get_args(Ask)) if self.cutoff is not None else ["area", "accuracy"]

    def _roc(self) -> Roc:
        if self.curve:
            return Roc.from_rates(self.curve, self.positives, self.negatives)
        stops = rankings.sweep(self.scores or {}, self.outcomes or {})
        return Roc(stops, stops[-1].tp, stops[-1].fp)

    def _stem(self, roc: Roc) -> list[Block]:
        setting = SETTINGS[self.setting]
        rule = f"{a(setting.case).capitalize()} is flagged when its score is at least the cutoff."
        if self.scores and self.outcomes:
            joins = "The ROC curve joins the points of successive cutoffs with straight lines."
            return [
                *cases_stem(setting, self.scale, self.scores, self.outcomes, f"{rule} {joins}"),
                roc.empty_grid(),
            ]
        return [
            f"{opening(setting, self.scale)} {rule} The "
            f"ROC curve comes from {counted(roc.positives, 'positive')} and "
            f"{counted(roc.negatives, 'negative')}, and is straight between its points.",
            *roc.to_read(),
        ]

    def _point(self, roc: Roc) -> tuple[str, rankings.Stop, Fraction, Fraction]:
        """The cutoff as printed, its counts, and its false and true positive rates."""
        assert self.cutoff is not None
        stop = roc.at(self.cutoff)
        return num(self.cutoff), stop, *roc.point(stop)

    def _finding(self, roc: Roc) -> str:
        cutoff, stop, fpr, tpr = self._point(roc)
        if self.curve:
            return f"The point for {cutoff} is {num(fpr)} across and {num(tpr)} up."
        return (
            f"The scores of at least {cutoff} belong to {stop.tp} of the "
            f"{counted(roc.positives, 'positive')} and {stop.fp} of the "
            f"{counted(roc.negatives, 'negative')}."
        )

    def _strictly_above(self, roc: Roc) -> tuple[Fraction, Fraction] | None:
        """The point reached by leaving out the cases that are exactly at the cutoff."""
        if self.curve or self.cutoff is None:
            return None
        return roc.point(roc.at(self.cutoff, strictly=True))

    def _sensitivity(self, roc: Roc) -> AnyPart:
        cutoff, stop, fpr, tpr = self._point(roc)
        strict = self._strictly_above(roc)
        return ask.number(
            "sensitivity",
            f"What is the sensitivity at the cutoff {cutoff}?",
            answer=tpr,
            places=2,
            unit="",
            called=CALLED["sensitivity"],
            within=(0, 1),
            traps=[
                WRONG_SIDE.gives(strict and strict[1], f"A score of exactly {cutoff} is flagged."),
                SWAPPED_AXES.gives(
                    fpr, "That is the share of the negatives flagged, which runs across the plot."
                ),
                CUTOFF_AS_RATE.gives(
                    self.cutoff if self.curve and self.scale == "probability" else None,
                    f"The label {cutoff} is the cutoff that gives the point, and is on neither "
                    "axis.",
                ),
                SHARE_OF_ALL_CASES.gives(
                    None if self.curve else Fraction(stop.tp, roc.size),
                    f"That divides by all {roc.size} cases, and not by the positives alone.",
                ),
            ],
            hints=["Sensitivity is the true positive rate: the share of the positives flagged."],
            steps=[
                self._finding(roc),
                "Sensitivity is the true positive rate, the height of the point: "
                + (
                    f"{num(tpr, 2)}."
                    if self.curve
                    else f"${frac(stop.tp, roc.positives)} {equals(tpr, 2)}$."
                ),
            ],
        )

    def _specificity(self, roc: Roc) -> AnyPart:
        cutoff, stop, fpr, tpr = self._point(roc)
        strict = self._strictly_above(roc)
        across = num(fpr) if self.curve else frac(stop.fp, roc.negatives)
        return ask.number(
            "specificity",
            f"What is the specificity at the cutoff {cutoff}?",
            answer=1 - fpr,
            places=2,
            unit="",
            called=CALLED["specificity"],
            routes=[1 - worked(fpr)],
            within=(0, 1),
            traps=[
                FPR_AS_SPECIFICITY.gives(
                    fpr,
                    "That is the share of the negatives that are flagged. Specificity is the "
                    "share that are left alone.",
                ),
                WRONG_SIDE.gives(
                    strict and 1 - strict[0], f"A score of exactly {cutoff} is flagged."
                ),
                SWAPPED_AXES.gives(
                    1 - tpr, "That is the share of the positives missed. Use the other axis."
                ),
            ],
            hints=["The axis across shows the share of the negatives that are wrongly flagged."],
            steps=[
                f"The false positive rate, across the plot, is ${across}$.",
                f"Specificity is the rest of the negatives: $1 - {across} {equals(1 - fpr, 2)}$.",
            ],
        )

    def _false_positives(self, roc: Roc) -> AnyPart:
        cutoff, stop, fpr, _ = self._point(roc)
        of_all = fpr * roc.size
        return ask.count(
            "false-positives",
            f"How many false positives are there at the cutoff {cutoff}?",
            answer=stop.fp,
            unit=SETTINGS[self.setting].unit_of("false positives", "FPs", "false alarms"),
            within=(0, roc.size),
            traps=[
                RATE_OF_EVERYONE.gives(
                    int(of_all) if of_all.denominator == 1 else None,
                    f"That applies the rate to all {grouped(roc.size)} cases. Only a negative can "
                    "be a false positive.",
                ),
                FPR_AS_SPECIFICITY.gives(
                    roc.negatives - stop.fp, "Those are the negatives that are rightly left alone."
                ),
            ],
            carry=f"(1 - [specificity]) * {roc.negatives}"
            if "specificity" in (self.asks or self._possible()) and not 100 * fpr % 1
            else "",
            hints=["The false positive rate is a share of the negatives."],
            steps=[
                rf"Apply the false positive rate to the negatives: ${num(fpr)} \times "
                f"{grouped(roc.negatives)} = {grouped(stop.fp)}$."
            ],
        )

    def _precision(self, roc: Roc) -> AnyPart:
        cutoff, (_, tp, fp), fpr, tpr = self._point(roc)
        precision = ratio(tp, tp + fp)
        counts = (
            rf"So TP is ${num(tpr)} \times {grouped(roc.positives)} = {grouped(tp)}$ and FP is "
            rf"${num(fpr)} \times {grouped(roc.negatives)} = {grouped(fp)}$."
        )
        return ask.number(
            "precision",
            f"What is the precision at the cutoff {cutoff}?",
            answer=precision,
            places=2,
            unit="",
            called=CALLED["precision"],
            within=(0, 1),
            traps=[
                RATES_AS_COUNTS.gives(
                    ratio(tpr, tpr + fpr),
                    f"One rate is a share of {counted(roc.positives, 'positive')} and the other of "
                    f"{counted(roc.negatives, 'negative')}. Turn them into counts first.",
                ),
                WRONG_DENOMINATOR.gives(
                    tpr,
                    "That is the height of the point: TP over the positives. Precision is TP over "
                    "the flagged cases.",
                ),
            ],
            hints=["Precision is on neither axis. Find TP and FP as counts."],
            steps=[
                f"{self._finding(roc)} {counts}" if self.curve else self._finding(roc),
                "Nothing is flagged, so precision is undefined."
                if precision is None
                else "Precision is the share of the flagged that are positive: "
                f"${frac(grouped(tp), f'{grouped(tp)} + {grouped(fp)}')} {equals(precision, 2)}$.",
            ],
        )
