from fractions import Fraction
from random import Random
from typing import Literal, Self

from examdrill.author import (
    AnyPart,
    Block,
    Confusion,
    Level,
    Misconception,
    Problem,
    Question,
    ask,
    draw_until,
    frac,
    given,
    grouped,
    num,
    percent,
    require,
    rounded,
)
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.mistakes import SWAPPED_CLASS, SWAPPED_FP_FN
from examdrill_bank.common.scenarios.scored_cases import SETTINGS, SettingName, positive_class
from examdrill_bank.common.statistics import labels
from examdrill_bank.common.statistics.labels import Metric
from examdrill_bank.metrics._display import Side, class_sizes, matrix, named_matrix
from examdrill_bank.metrics._matrix_parts import metric_part
from examdrill_bank.metrics._misconceptions import WRONG_DENOMINATOR

Rate = Literal["specificity", "precision", "accuracy"]

RATE_OF_ERRORS = Misconception("rate-as-error-rate", "Applying a rate to the wrong labels")
RATE_OF_NEGATIVES = Misconception("rate-as-specificity", "Taking another rate for specificity")


class ConfusionMetrics(Question):
    """Get accuracy, sensitivity, specificity, precision and F1 from a matrix, or rebuild one."""

    title = "A confusion matrix and its metrics"
    catches = (WRONG_DENOMINATOR, RATE_OF_ERRORS)

    tp: int = given("True positives: flagged and positive.")
    fp: int = given("False positives: flagged but negative.")
    fn: int = given("False negatives: positive but not flagged.")
    tn: int = given("True negatives: negative and not flagged.")
    metrics: tuple[Metric, ...] = given(
        "The metrics to ask for, in order.",
        default=("accuracy", "sensitivity", "specificity", "precision", "f1"),
    )
    places: int = given("Decimal places for the metrics, from 1 to 6.", default=4)
    ask_counts: bool = given("Ask for the four counts first.", default=True)
    rebuild_from: Rate | None = given(
        "Hide the matrix, and state the sensitivity and this rate.", default=None
    )
    rows: Side = given("What the rows of the matrix hold.", default="actual")
    negative_first: bool = given("Put the negative class first in the matrix.", default=False)
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        rate: Rate | None = None
        metrics: tuple[Metric, ...]
        if level == "hard":
            rates: list[Rate] = ["specificity", "precision", "accuracy"]
            rate = rng.choice(rates)
            c = _draw_round_rates(rng, rate)
            metrics = ("specificity" if rate == "precision" else "precision", "f1")
        elif level == "medium":
            c = draw_until(lambda: _draw_matrix(rng, 4), _teaches)
            metrics = ("specificity", "sensitivity", "precision", "f1")
        else:
            c = draw_until(lambda: _draw_matrix(rng, 1), _teaches)
            last: list[Metric] = ["specificity", "precision"]
            metrics = ("accuracy", "sensitivity", rng.choice(last))
        sides: list[Side] = ["actual", "predicted"]
        return cls(
            tp=c.tp,
            fp=c.fp,
            fn=c.fn,
            tn=c.tn,
            metrics=metrics,
            places=3,
            ask_counts=level != "medium",
            rebuild_from=rate,
            rows="actual" if rate else rng.choice(sides),
            negative_first=level == "medium" and rng.random() < 0.7,
            setting=draw_setting(rng, SETTINGS),
        )

    def validate(self) -> None:
        for cell in ("tp", "fp", "fn", "tn"):
            require(getattr(self, cell) >= 0, cell, "cannot be negative")
        require(
            labels.size(self._counts), "tp", "is 0 like the other counts, so there are no cases"
        )
        require(self.metrics, "metrics", "must name at least one metric")
        require(len(set(self.metrics)) == len(self.metrics), "metrics", "names a metric twice")
        require(1 <= self.places <= 6, "places", "must be from 1 to 6")
        if self.rebuild_from:
            require(self.ask_counts, "ask_counts", "must be true when the matrix is to be rebuilt")
            for name in ("sensitivity", self.rebuild_from):
                require(
                    (rate := labels.metric(name, self._counts)) and rate == rounded(rate, 6),
                    "rebuild_from",
                    f"needs the {name} to be above 0 and exact in 6 decimal places, so that the "
                    "printed rates fix the counts",
                )

    def pose(self) -> Problem:
        setting, c = SETTINGS[self.setting], self._counts
        shown = None if self.rebuild_from else f'"{setting.target.yes}"'
        stem: list[Block] = [f"{setting.story} {positive_class(setting, shown)}"]
        parts: list[AnyPart] = []
        if self.rebuild_from:
            stem.append(
                f"{class_sizes(setting, labels.size(c), c.tp + c.fn)} At the chosen cutoff the "
                "sensitivity is exactly "
                f"{percent(self._rate('sensitivity'))} and the {self.rebuild_from} is exactly "
                f"{percent(self._rate(self.rebuild_from))}."
            )
            parts.append(self._rebuild_part(self.rebuild_from))
        else:
            classes = (setting.target.yes, setting.target.no)
            stem += [
                "The confusion matrix shows the results on a test set."
                + (
                    ""
                    if all((c.tp, c.fp, c.fn, c.tn))
                    else " A ratio with a zero denominator is undefined."
                ),
                matrix(c, classes, rows=self.rows, negative_first=self.negative_first),
            ]
            if self.ask_counts:
                parts.append(self._reading_part())
        for name in self.metrics:
            parts.append(
                metric_part(
                    name,
                    c,
                    setting,
                    self.places,
                    earlier=[part.name for part in parts],
                    first_steps=[] if parts else self._reading_steps(),
                )
            )
        return Problem(
            stem=stem,
            parts=parts,
            review=[named_matrix(c)],
            check=self._check(),
        )

    @property
    def _counts(self) -> Confusion:
        return Confusion(self.tp, self.fp, self.fn, self.tn)

    def _rate(self, name: Metric) -> Fraction:
        return Fraction(*labels.terms(name, self._counts))

    def _reading_steps(self) -> list[str]:
        setting = SETTINGS[self.setting]
        along = "row" if self.rows == "predicted" else "column"
        return [
            f'The {along} "Predicted: {setting.target.yes}" holds the flagged {setting.cases}: '
            f"TP = {self.tp:,} (actual positives) and FP = {self.fp:,} (actual negatives).",
            f"The other {along} holds the rest: FN = {self.fn:,} (actual positives) and "
            f"TN = {self.tn:,} (actual negatives).",
        ]

    def _reading_part(self) -> AnyPart:
        c, setting = self._counts, SETTINGS[self.setting]
        return ask.counts(
            "counts",
            "What are TP, FP, FN and TN?",
            answer=c,
            traps=[
                SWAPPED_FP_FN.gives(
                    Confusion(c.tp, c.fn, c.fp, c.tn),
                    f"Here the rows are the {self.rows} classes. A false positive is predicted "
                    f'"{setting.target.yes}" but is actually "{setting.target.no}".',
                ),
                SWAPPED_CLASS.gives(
                    Confusion(c.tn, c.fn, c.fp, c.tp),
                    f'The positive class is "{setting.target.yes}", wherever the table puts it.',
                ),
            ],
            hints=[
                "Read the headings: books and programs lay the matrix out in different ways.",
                "P or N is the predicted class; T or F says whether the prediction was right.",
            ],
            steps=self._reading_steps(),
        )

    def _rebuild_part(self, name: Rate) -> AnyPart:
        c, rate = self._counts, self._rate(name)
        cases, negatives = labels.size(c), c.fp + c.tn
        flagged, right = c.tp + c.fp, c.tp + c.tn
        group, working = {
            "specificity": (
                f"the {negatives:,} negatives",
                rf"$TN = {num(rate)} \times {negatives:,} = {c.tn:,}$, and "
                f"$FP = {negatives:,} - {c.tn:,} = {c.fp:,}$",
            ),
            "precision": (
                "the flagged cases",
                f"${frac(grouped(c.tp), rate)} = {flagged:,}$ are flagged. Then "
                f"$FP = {flagged:,} - {c.tp:,} = {c.fp:,}$ and "
                f"$TN = {negatives:,} - {c.fp:,} = {c.tn:,}$",
            ),
            "accuracy": (
                "all the cases",
                rf"${num(rate)} \times {cases:,} = {right:,}$ labels are right. Then "
                f"$TN = {right:,} - {c.tp:,} = {c.tn:,}$ and "
                f"$FP = {negatives:,} - {c.tn:,} = {c.fp:,}$",
            ),
        }[name]
        cleared = rate * negatives
        return ask.counts(
            "counts",
            "What are TP, FP, FN and TN?",
            answer=c,
            traps=[
                RATE_OF_NEGATIVES.gives(
                    Confusion(c.tp, negatives - int(cleared), c.fn, int(cleared))
                    if name != "specificity" and cleared.denominator == 1
                    else None,
                    f"The {name} of {percent(rate)} is a share of {group}, not of the negatives.",
                ),
                RATE_OF_ERRORS.gives(
                    Confusion(c.tp, c.tn, c.fn, c.fp)
                    if name == "specificity"
                    else Confusion(c.fn, c.fp, c.tp, c.tn),
                    f"The specificity of {percent(rate)} counts the negatives that are left alone."
                    if name == "specificity"
                    else "The sensitivity counts the positives that are caught, not those missed.",
                ),
                SWAPPED_FP_FN.gives(
                    Confusion(c.tp, c.fn, c.fp, c.tn),
                    "The positives that are missed are the false negatives.",
                ),
            ],
            hints=[
                "Start with the positives: the sensitivity splits them into TP and FN.",
                f"Of which group is the {name} a share? Use it to split the negatives.",
            ],
            steps=[
                f"Sensitivity is a share of the positives, so $TP = "
                rf"{num(self._rate('sensitivity'))} \times {c.tp + c.fn:,} = {c.tp:,}$ and "
                f"$FN = {c.tp + c.fn:,} - {c.tp:,} = {c.fn:,}$.",
                f"The negatives number ${cases:,} - {c.tp + c.fn:,} = {negatives:,}$.",
                f"{name.capitalize()} is a share of {group}, so {working}.",
            ],
        )

    def _check(self) -> str:
        c = self._counts
        middle: Metric = "f1" if "f1" in self.metrics else "accuracy"
        other: Metric = "precision" if middle == "f1" else "specificity"
        values = [labels.metric(name, c) for name in (middle, "sensitivity", other)]
        if None in values:
            return (
                f"The four counts cover every case: ${c.tp:,} + {c.fp:,} + {c.fn:,} + {c.tn:,} = "
                f"{labels.size(c):,}$."
            )
        inner, first, second = (num(value, self.places) for value in values)
        return (
            f"{middle.capitalize()} ({inner}) is a kind of average of sensitivity ({first}) and "
            f"{other} ({second}), so it cannot lie outside them."
        )


def _draw_matrix(rng: Random, scale: int) -> Confusion:
    ranges = ((12, 60), (5, 45), (4, 35), (70, 240))
    return Confusion(*[rng.randint(low * scale, high * scale) for low, high in ranges])


def _teaches(c: Confusion) -> bool:
    """The model beats chance, a swap shows, and F1 forgives a rounded precision and sensitivity."""
    names: tuple[Metric, ...] = ("precision", "sensitivity", "specificity", "f1")
    p, r, s, f1 = (rounded(Fraction(*labels.terms(name, c)), 3) for name in names)
    harmonic = Fraction(2 * p * r) / Fraction(p + r)
    return 4 * (r + s) > 5 and r != s and 20 * abs(p - r) >= 1 and rounded(harmonic, 3) == f1


def _draw_round_rates(rng: Random, name: Rate) -> Confusion:
    """Counts for which the sensitivity and this rate are whole percentages."""

    def make() -> Confusion | None:
        cases = rng.choice((1000, 2000, 3000, 4000, 5000))
        positives = cases * rng.randrange(5, 31, 5) // 100
        negatives, tp = cases - positives, positives * rng.randrange(54, 95, 2) // 100
        rate = Fraction(
            rng.randrange(20, 81, 5) if name == "precision" else rng.randint(70, 96), 100
        )
        fp = {
            "specificity": (1 - rate) * negatives,
            "precision": tp / rate - tp,
            "accuracy": negatives - (rate * cases - tp),
        }[name]
        if fp.denominator > 1 or not negatives / 50 < fp < negatives / 3:
            return None
        return Confusion(tp, int(fp), positives - tp, negatives - int(fp))

    counts = draw_until(make, lambda c: c and _teaches(c))
    assert counts
    return counts
