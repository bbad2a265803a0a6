"""The sentences, tables and charts that questions about a model's metrics share."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Literal

from examdrill.author import (
    Confusion,
    Exact,
    Plot,
    Table,
    axis,
    chart,
    counted,
    dots,
    grouped,
    label,
    line,
    num,
    table,
)
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Event

Point = tuple[Fraction, Fraction]
Side = Literal["actual", "predicted"]

# What a learner may call each metric.
CALLED = {
    "accuracy": ("accuracy", "acc"),
    "sensitivity": ("sensitivity", "sens", "recall", "TPR", "true positive rate"),
    "specificity": ("specificity", "spec", "TNR", "true negative rate"),
    "precision": ("precision", "prec", "PPV", "positive predictive value"),
    "f1": ("F1", "F1 score", "F score", "F measure"),
    "auc": ("AUC", "ROC AUC", "AUROC", "area", "area under the curve"),
}


def how_many(count: int, setting: Setting[Event]) -> str:
    return counted(count, setting.case, setting.cases)


def class_sizes(setting: Setting[Event], cases: int, positives: int) -> str:
    return f"A test set has {how_many(cases, setting)}, with {positives:,} in the positive class."


def matrix(
    c: Confusion,
    classes: tuple[str, str] = ("positive", "negative"),
    *,
    rows: Side = "actual",
    negative_first: bool = False,
) -> Table:
    """`classes` names the positive class and then the negative one."""
    by_actual = rows == "actual"
    cells = [[c.tp, c.fn], [c.fp, c.tn]] if by_actual else [[c.tp, c.fp], [c.fn, c.tn]]
    down, across = ("Actual", "Predicted") if by_actual else ("Predicted", "Actual")
    order = (1, 0) if negative_first else (0, 1)
    return table(
        ["", *[f"{across}: {classes[j]}" for j in order]],
        [[f"{down}: {classes[i]}", *[grouped(cells[i][j]) for j in order]] for i in order],
    )


def named_matrix(c: Confusion, caption: str = "") -> Table:
    """Each cell with its name, and the totals."""
    tp, fp, fn, tn = c.tp, c.fp, c.fn, c.tn
    return table(
        ["", "Flagged", "Not flagged", "Total"],
        [
            ["Positive", f"TP = {tp:,}", f"FN = {fn:,}", grouped(tp + fn)],
            ["Negative", f"FP = {fp:,}", f"TN = {tn:,}", grouped(fp + tn)],
            ["Total", grouped(tp + fp), grouped(fn + tn), grouped(tp + fp + fn + tn)],
        ],
        caption=caption,
        align="lrrr",
    )


def corner_chart(
    caption: str,
    titles: tuple[str, str],
    points: Sequence[Point],
    *,
    diagonal: str = "",
    steps: tuple[Exact | str, Exact | str] = ("0.1", "0.1"),
    high: int = 1,
    labels: Iterable[tuple[Point, str]] = (),
) -> Plot:
    """A rising curve, or with no points an empty grid. A `diagonal` is drawn if it is named."""
    x, y = (
        axis(title, 0, high, step if isinstance(step, str) else num(step))
        for title, step in zip(titles, steps, strict=True)
    )
    chance = [line([(0, 0), (high, high)], "dotted", diagonal)] if diagonal else []
    # In a terminal a round dot is lost in a sloping line, and a square is not.
    curve = (line(points), dots(points, "square")) if points else ()
    # A rising curve never passes above and to the left of its own point.
    texts = [label(at, text, "above-left") for at, text in labels]
    return chart(caption, x, y, [*chance, *curve, *texts], square=True)
