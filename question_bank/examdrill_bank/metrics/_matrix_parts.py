"""The part that asks for one metric of a confusion matrix, with its working and its traps."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from examdrill.author import (
    AnyPart,
    Confusion,
    Exact,
    Misconception,
    Trap,
    Worked,
    ask,
    equals,
    frac,
    grouped,
    mean,
    ratio,
    worked,
)
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Event
from examdrill_bank.common.mistakes import SHARE_OF_ALL_CASES, SWAPPED_CLASS, SWAPPED_FP_FN
from examdrill_bank.common.statistics import labels
from examdrill_bank.common.statistics.labels import Metric
from examdrill_bank.common.wording import a
from examdrill_bank.metrics._display import CALLED
from examdrill_bank.metrics._misconceptions import (
    ERROR_RATE,
    FORGOT_TN,
    FPR_AS_SPECIFICITY,
    UNWEIGHTED,
    WRONG_DENOMINATOR,
)

UNDEFINED_AS_ZERO = Misconception("undefined-as-zero", "Taking 0/0 for zero")
PLAIN_MEAN = Misconception("f1-as-plain-mean", "Taking the ordinary mean for F1")
HALF_F1 = Misconception("f1-without-two", "Dropping the 2 from F1")

_CELL = re.compile("[TF][PN]")


class Definition(NamedTuple):
    meaning: str
    top: str
    bottom: str
    hint: str


DEFINITIONS: dict[Metric, Definition] = {
    "accuracy": Definition(
        "the share of all labels that are right",
        "TP + TN",
        "TP + FP + FN + TN",
        "Which two cells hold the right labels? Accuracy is their share of everything.",
    ),
    "sensitivity": Definition(
        "the share of the actual positives that are flagged",
        "TP",
        "TP + FN",
        "Sensitivity, or recall, looks only at the actual positives.",
    ),
    "specificity": Definition(
        "the share of the actual negatives that are not flagged",
        "TN",
        "TN + FP",
        "Specificity looks only at the actual negatives.",
    ),
    "precision": Definition(
        "the share of the flagged cases that are positive",
        "TP",
        "TP + FP",
        "Precision looks only at the cases that are predicted positive.",
    ),
    "f1": Definition(
        "the harmonic mean of precision and sensitivity, which in counts is",
        r"2 \times TP",
        r"2 \times TP + FP + FN",
        "F1 is the harmonic mean of precision and sensitivity: twice their product over their sum.",
    ),
}


def metric_part(
    name: Metric,
    c: Confusion,
    setting: Setting[Event],
    places: int,
    *,
    earlier: Collection[str] = (),
    first_steps: Sequence[str] = (),
) -> AnyPart:
    """`earlier` names the parts before this one, whose answers are carried forward."""
    meaning, top, bottom, hint = DEFINITIONS[name]
    answer = labels.metric(name, c)
    prompt = f"What is the {'F1 score' if name == 'f1' else name}?"
    if name == "f1" and not c.tp:
        # With no true positives the harmonic mean is 0/0, and sources differ.
        prompt = f"What is the F1 score, taken as ${frac(top, bottom)}$?"
    formula = frac(top, bottom)
    filled = _CELL.sub(lambda cell: grouped(getattr(c, cell[0].lower())), formula)
    return ask.number(
        name,
        prompt,
        answer=answer,
        places=places,
        unit="",
        called=CALLED[name],
        routes=_f1_routes(c) if name == "f1" and c.tp and places <= 4 else (),
        within=(0, 1),
        traps=[
            UNDEFINED_AS_ZERO.gives(0, "The denominator is 0 too, so there is no share to take.")
        ]
        if answer is None
        else _traps(name, c, setting),
        carry=_carry(name, c, earlier),
        hints=[hint],
        steps=[
            *first_steps,
            f"{name.capitalize()} is {meaning}{'' if name == 'f1' else ':'} ${formula}$.",
            f"Here that is ${filled}$, which divides by zero, so it is undefined."
            if answer is None
            else f"Here that is ${filled} = {frac(*map(grouped, labels.terms(name, c)))} "
            f"{equals(answer, places)}$.",
        ],
    )


def _f1_routes(c: Confusion) -> list[Worked]:
    """From precision and sensitivity. Four places of a very small product are too few to use."""
    p, r = worked(c.tp) / (c.tp + c.fp), worked(c.tp) / (c.tp + c.fn)
    by_product = [2 * (p * r) / (p + r), 2 * p * r / (p + r)] if 10 * (p + r).value >= 1 else []
    return [2 / (1 / p + 1 / r), *by_product]


def _carry(name: Metric, c: Confusion, earlier: Collection[str]) -> str:
    if "counts" in earlier:
        formula = f"({DEFINITIONS[name].top}) / ({DEFINITIONS[name].bottom})"
        return _CELL.sub(lambda cell: f"[counts.{cell[0].lower()}]", formula).replace(
            r"\times", "*"
        )
    if name == "f1" and c.tp and "precision" in earlier and "sensitivity" in earlier:
        return "2 * [precision] * [sensitivity] / ([precision] + [sensitivity])"
    return ""


def _traps(name: Metric, c: Confusion, setting: Setting[Event]) -> list[Trap[Exact]]:
    cases, everyone = setting.cases, labels.size(c)
    positives, negatives, flagged = c.tp + c.fn, c.fp + c.tn, c.tp + c.fp
    sensitivity, specificity = ratio(c.tp, positives), ratio(c.tn, negatives)
    precision, cleared_rightly = ratio(c.tp, flagged), ratio(c.tn, c.tn + c.fn)
    other_class = f"Here a positive is {a(setting.case)} that {setting.target.happens}."
    not_all = f"That divides by all {everyone:,} {cases}, but {name} looks only at the"
    match name:
        case "accuracy":
            return [
                FORGOT_TN.gives(
                    ratio(c.tp, everyone), "A negative that is left unflagged is a right label too."
                ),
                ERROR_RATE.gives(ratio(c.fp + c.fn, everyone), "FP and FN are the wrong labels."),
                UNWEIGHTED.gives(
                    _mean_of(sensitivity, specificity),
                    f"That gives the classes equal weight, but their sizes are {positives:,} and "
                    f"{negatives:,}.",
                ),
            ]
        case "sensitivity":
            return [
                WRONG_DENOMINATOR.gives(
                    precision,
                    f"That divides by the number flagged, {flagged:,}, which gives precision. "
                    "Sensitivity divides by the actual positives.",
                ),
                SWAPPED_CLASS.gives(specificity, other_class),
                SHARE_OF_ALL_CASES.gives(ratio(c.tp, everyone), f"{not_all} actual positives."),
                ERROR_RATE.gives(
                    ratio(c.fn, positives), "That is the share of the positives that are missed."
                ),
            ]
        case "specificity":
            return [
                SWAPPED_FP_FN.gives(
                    cleared_rightly,
                    f"That divides by the number not flagged, {c.tn + c.fn:,}. The actual "
                    "negatives are TN and FP.",
                ),
                FPR_AS_SPECIFICITY.gives(
                    ratio(c.fp, negatives),
                    "That is the share of the negatives that are flagged, not of those left alone.",
                ),
                SWAPPED_CLASS.gives(sensitivity, other_class),
                SHARE_OF_ALL_CASES.gives(ratio(c.tn, everyone), f"{not_all} actual negatives."),
            ]
        case "precision":
            return [
                WRONG_DENOMINATOR.gives(
                    sensitivity,
                    f"That divides by the number of actual positives, {positives:,}, which gives "
                    f"sensitivity. Precision divides by the flagged {cases}.",
                ),
                SWAPPED_CLASS.gives(cleared_rightly, other_class),
                SHARE_OF_ALL_CASES.gives(ratio(c.tp, everyone), f"{not_all} flagged ones."),
            ]
        case "f1":
            return [
                PLAIN_MEAN.gives(
                    _mean_of(precision, sensitivity),
                    "F1 is the harmonic mean of precision and sensitivity, which lies nearer the "
                    "smaller of the two.",
                ),
                HALF_F1.gives(
                    ratio(c.tp, positives + flagged),
                    "Their product over their sum is only half the harmonic mean.",
                ),
            ]


def _mean_of(first: Exact | None, second: Exact | None) -> Exact | None:
    return None if first is None or second is None else mean([first, second])
