"""A test set's confusion matrix: its tables, and the part that asks for one of its metrics."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from examdrill.author import Confusion, Misconception, NumberDraft, Page, Table, Worked
from examdrill.author import WorkedCounts, exact, fmt, require, table, worked
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Event
from examdrill_bank.common.mistakes import SHARE_OF_ALL_CASES, SWAPPED_CLASS, SWAPPED_FP_FN
from examdrill_bank.common.statistics import labels
from examdrill_bank.common.statistics.labels import Metric
from examdrill_bank.common.wording import a

Side = Literal["actual", "predicted"]

WRONG_DENOMINATOR = Misconception(
    "swapped-precision-sensitivity", "Swapping precision and sensitivity"
)
FPR_AS_SPECIFICITY = Misconception(
    "false-positive-rate-as-specificity", "Taking the false positive rate for specificity"
)
UNWEIGHTED = Misconception("accuracy-as-mean-of-rates", "Averaging sensitivity and specificity")
ERROR_RATE = Misconception("gave-error-rate", "Giving the share that is wrong")
FORGOT_TN = Misconception("forgot-true-negatives", "Leaving out the true negatives")
UNDEFINED_AS_ZERO = Misconception("undefined-as-zero", "Taking 0/0 for zero")
PLAIN_MEAN = Misconception("f1-as-plain-mean", "Taking the ordinary mean for F1")
HALF_F1 = Misconception("f1-without-two", "Dropping the 2 from F1")

# What a learner may call each metric.
CALLED: dict[Metric, tuple[str, ...]] = {
    "accuracy": ("accuracy", "acc"),
    "sensitivity": ("sensitivity", "sens", "recall", "TPR", "true positive rate"),
    "specificity": ("specificity", "spec", "TNR", "true negative rate"),
    "precision": ("precision", "prec", "PPV", "positive predictive value"),
    "f1": ("F1", "F1 score", "F score", "F measure"),
}


class Definition(NamedTuple):
    meaning: str
    hint: str


DEFINITIONS: dict[Metric, Definition] = {
    "accuracy": Definition(
        "Accuracy is the share of all labels that are right:",
        "Which two cells hold the right labels? Accuracy is their share of everything.",
    ),
    "sensitivity": Definition(
        "Sensitivity is the share of the actual positives that are flagged:",
        "Sensitivity, or recall, looks only at the actual positives.",
    ),
    "specificity": Definition(
        "Specificity is the share of the actual negatives that are not flagged:",
        "Specificity looks only at the actual negatives.",
    ),
    "precision": Definition(
        "Precision is the share of the flagged cases that are positive:",
        "Precision looks only at the cases that are predicted positive.",
    ),
    "f1": Definition(
        "F1 is the harmonic mean of precision and sensitivity, which in counts is",
        "F1 is the harmonic mean of precision and sensitivity: twice their product over their sum.",
    ),
}
_SYMBOLS = WorkedCounts(*[worked(1).shown(cell) for cell in ("TP", "FP", "FN", "TN")])


def require_totals(cases: int, positives: int, flagged: int, caught: int) -> None:
    """Refuse totals that leave a cell of the matrix negative."""
    require(cases > 1, "cases", "must be at least 2")
    require(0 < positives < cases, "positives", "must be at least 1, and fewer than 'cases'")
    require(flagged >= 0, "flagged", "cannot be negative")
    require(0 <= caught <= positives, "caught", "must be from 0 to the number of 'positives'")
    require(caught <= flagged, "caught", "cannot be more than 'flagged'")
    fits = flagged - caught <= cases - positives
    require(fits, "flagged", "leaves more false positives than there are negatives")


def class_sizes(setting: Setting[Event], cases: int, positives: int) -> str:
    size = fmt.counted(cases, setting.case, setting.cases)
    return f"A test set has {size}, with {positives:,} in the positive class."


def headed_table(c: Confusion, event: Event, rows: Side, *, negative_first: bool) -> Table:
    """The counts under the event's own classes, in any of the layouts that books use."""
    if rows == "actual":
        down, across, cells = "Actual", "Predicted", [[c.tp, c.fn], [c.fp, c.tn]]
    else:
        down, across, cells = "Predicted", "Actual", [[c.tp, c.fp], [c.fn, c.tn]]
    classes, order = (event.yes, event.no), (1, 0) if negative_first else (0, 1)
    return table(
        ["", *[f"{across}: {classes[j]}" for j in order]],
        [[f"{down}: {classes[i]}", *[f"{cells[i][j]:,}" for j in order]] for i in order],
    )


def named_table(c: Confusion, caption: str = "") -> Table:
    """Each cell with its name, and the totals."""
    rows = [
        ["Positive", f"TP = {c.tp:,}", f"FN = {c.fn:,}", f"{c.tp + c.fn:,}"],
        ["Negative", f"FP = {c.fp:,}", f"TN = {c.tn:,}", f"{c.fp + c.tn:,}"],
        ["Total", f"{c.tp + c.fp:,}", f"{c.fn + c.tn:,}", f"{labels.size(c):,}"],
    ]
    return table(["", "Flagged", "Not flagged", "Total"], rows, caption=caption, align="lrrr")


def worked_counts(c: Confusion) -> WorkedCounts:
    return WorkedCounts(*map(worked, (c.tp, c.fp, c.fn, c.tn)))


def worked_metric(name: Metric, counts: WorkedCounts) -> Worked:
    tp, fp, fn, tn = counts
    match name:
        case "accuracy":
            return (tp + tn) / (tp + fp + fn + tn)
        case "sensitivity":
            return tp / (tp + fn)
        case "specificity":
            return tn / (tn + fp)
        case "precision":
            return tp / (tp + fp)
        case "f1":
            return 2 * tp / (2 * tp + fp + fn)


def metric_part(
    page: Page,
    name: Metric,
    setting: Setting[Event],
    counts: WorkedCounts,
    places: int,
    *,
    earlier: Mapping[Metric, NumberDraft] | None = None,
    first_steps: Sequence[str] = (),
) -> NumberDraft:
    """It carries from `counts` if they are an answer. If not, F1 carries from `earlier` parts."""
    c = Confusion(*[int(cell.value) for cell in counts])
    top, bottom = labels.terms(name, c)
    key = by_counts = worked_metric(name, counts)
    is_harmonic = name == "f1" and c.tp > 0
    if is_harmonic and not key.follows and earlier and {"precision", "sensitivity"} <= set(earlier):
        p, r = earlier["precision"].answer, earlier["sensitivity"].answer
        key = 2 * p * r / (p + r)

    part = page.share(name, key if bottom else None, places=places)
    formula = f"{worked_metric(name, _SYMBOLS):tex}"
    if name != "f1":
        part.ask(f"What is the {name}?")
    elif is_harmonic:
        part.ask("What is the F1 score?")
    else:
        # With no true positives the harmonic mean is 0/0, and sources differ.
        part.ask(f"What is the F1 score, taken as ${formula}$?")
    part.called(*CALLED[name])
    part.hint(DEFINITIONS[name].hint)
    part.step(*first_steps, f"{DEFINITIONS[name].meaning} ${formula}$.")
    if not bottom:
        part.step(f"Here that is ${by_counts:tex}$, which divides by zero, so it is undefined.")
        part.trap(UNDEFINED_AS_ZERO, 0, "The denominator is 0 too, so there is no share to take.")
        return part
    part.step(f"Here that is ${by_counts:tex} = {worked(top) / bottom:={places}}$.")
    if is_harmonic and places <= 4:
        part.route(*_f1_routes(c))
    _set_traps(part, name, setting, c)
    return part


def _f1_routes(c: Confusion) -> list[Worked]:
    """From precision and sensitivity. Four places of a very small product are too few to use."""
    p, r = worked(c.tp) / (c.tp + c.fp), worked(c.tp) / (c.tp + c.fn)
    routes = [2 / (1 / p + 1 / r)]
    if 10 * (p + r).value >= 1:
        routes += [2 * (p * r) / (p + r), 2 * p * r / (p + r)]
    return routes


def _set_traps(part: NumberDraft, name: Metric, setting: Setting[Event], c: Confusion) -> None:
    positives, negatives, flagged, everyone = c.tp + c.fn, c.fp + c.tn, c.tp + c.fp, labels.size(c)
    sensitivity, specificity = exact.ratio(c.tp, positives), exact.ratio(c.tn, negatives)
    precision, cleared_rightly = exact.ratio(c.tp, flagged), exact.ratio(c.tn, c.tn + c.fn)
    other_class = f"Here a positive is {a(setting.case)} that {setting.target.happens}."
    not_all = f"That divides by all {everyone:,} {setting.cases}, but {name} looks only at the"
    match name:
        case "accuracy":
            part.trap(FORGOT_TN, exact.ratio(c.tp, everyone))
            part.why("A negative that is left unflagged is a right label too.")
            part.trap(ERROR_RATE, exact.ratio(c.fp + c.fn, everyone))
            part.why("FP and FN are the wrong labels.")
            if sensitivity is not None and specificity is not None:
                part.trap(UNWEIGHTED, (sensitivity + specificity) / 2)
                part.why(f"""That gives the classes equal weight, but their sizes are {positives:,}
                    and {negatives:,}.""")
        case "sensitivity":
            part.trap(WRONG_DENOMINATOR, precision)
            part.why(f"""That divides by the number flagged, {flagged:,}, which gives precision.
                Sensitivity divides by the actual positives.""")
            part.trap(SWAPPED_CLASS, specificity, other_class)
            part.trap(SHARE_OF_ALL_CASES, exact.ratio(c.tp, everyone))
            part.why(f"{not_all} actual positives.")
            part.trap(ERROR_RATE, exact.ratio(c.fn, positives))
            part.why("That is the share of the positives that are missed.")
        case "specificity":
            part.trap(SWAPPED_FP_FN, cleared_rightly)
            part.why(f"""That divides by the number not flagged, {c.tn + c.fn:,}. The actual
                negatives are TN and FP.""")
            part.trap(FPR_AS_SPECIFICITY, exact.ratio(c.fp, negatives))
            part.why("""That is the share of the negatives that are flagged, not of those left
                alone.""")
            part.trap(SWAPPED_CLASS, sensitivity, other_class)
            part.trap(SHARE_OF_ALL_CASES, exact.ratio(c.tn, everyone))
            part.why(f"{not_all} actual negatives.")
        case "precision":
            part.trap(WRONG_DENOMINATOR, sensitivity)
            part.why(f"""That divides by the number of actual positives, {positives:,}, which gives
                sensitivity. Precision divides by the flagged {setting.cases}.""")
            part.trap(SWAPPED_CLASS, cleared_rightly, other_class)
            part.trap(SHARE_OF_ALL_CASES, exact.ratio(c.tp, everyone), f"{not_all} flagged ones.")
        case "f1":
            if precision is not None and sensitivity is not None:
                part.trap(PLAIN_MEAN, (precision + sensitivity) / 2)
                part.why("""F1 is the harmonic mean of precision and sensitivity, which lies nearer
                    the smaller of the two.""")
            part.trap(HALF_F1, exact.ratio(c.tp, positives + flagged))
            part.why("Their product over their sum is only half the harmonic mean.")
