"""The table, sentences and checks that questions about a confusion matrix share."""

from typing import Literal

from examdrill.author import Confusion, Table, counted, grouped, require, table
from examdrill_bank.cutoffs._settings import Setting

Side = Literal["actual", "predicted"]


def how_many(count: int, setting: Setting) -> str:
    return counted(count, setting.case, setting.cases)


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


def require_totals(cases: int, positives: int, flagged: int, caught: int) -> None:
    """Refuse totals that leave a cell of the matrix negative."""
    require(cases > 1, "cases", "must be at least 2")
    require(0 < positives < cases, "positives", "must be at least 1, and fewer than 'cases'")
    require(flagged >= 0, "flagged", "cannot be negative")
    require(0 <= caught <= positives, "caught", "must be from 0 to the number of 'positives'")
    require(caught <= flagged, "caught", "cannot be more than 'flagged'")
    require(
        flagged - caught <= cases - positives,
        "flagged",
        "leaves more false positives than there are negatives",
    )
