"""The worked solution for a user's scores, as blocks and as JSON."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import combinations

import numpy as np
from msgspec.structs import asdict

from examdrill.markup.prose import plain
from examdrill.model.blocks import Block, Heading, table
from examdrill.model.parts.counts import Confusion
from examdrill.model.plots.charts import axis, chart, dots, label, line
from examdrill.model.plots.model import Mark, Plot
from examdrill.numbers.exact import ratio
from examdrill.numbers.notation import counted, equals, frac, grouped, num
from examdrill.solve.cases import Cases
from examdrill.solve.metrics import Model

PLACES = 4

# Up to this many, cases and terms are written out one by one.
_LISTED = 12
_CURVE_POINTS = 200


def as_json(models: Sequence[Model], cutoffs: Sequence[Decimal]) -> dict[str, object]:
    def number(value: Fraction | None) -> float | None:
        return None if value is None else float(value)

    return {
        "cases": models[0].all_positives + models[0].all_negatives,
        "positives": models[0].all_positives,
        "models": [
            {
                "name": model.name,
                "auc": number(model.auc),
                "average_precision": number(model.average_precision),
                "cutoffs": [{"cutoff": float(c), **asdict(model.confusion(c))} for c in cutoffs],
            }
            for model in models
        ],
    }


def as_blocks(cases: Cases, models: Sequence[Model], cutoffs: Sequence[Decimal]) -> list[Block]:
    blocks = list(_overview(cases, models[0]))
    for model in models:
        for cutoff in cutoffs:
            blocks += _at_cutoff(model, cutoff)
        blocks += _ranking(model, cutoffs)
    for first, second in combinations(models, 2):
        blocks += _comparison(first, second, cutoffs, cases.rows)
    return blocks


def worse_than_chance(model: Model) -> str | None:
    if model.auc is None or model.auc >= Fraction(1, 2):
        return None
    return (
        f"The AUC of '{model.name}' is below 0.5, so it ranks worse than chance. Check that a "
        "higher score points to the positive class."
    )


def _quotient(top: int, bottom: int) -> str:
    value = ratio(top, bottom)
    if value is None:
        return "undefined (0 of 0)"
    return f"${grouped(top)} / {grouped(bottom)} {equals(value, PLACES)}$"


def _overview(cases: Cases, model: Model) -> Iterator[Block]:
    positives, negatives = model.all_positives, model.all_negatives
    total = positives + negatives
    yield Heading("The cases")
    yield (
        f"{counted(total, 'case')}: {positives:,} positive and {negatives:,} negative. A case is "
        f'positive when {plain(cases.outcome_name)} is "{plain(cases.positive_label)}". A higher '
        "score points to a positive, and a case is flagged when its score is at least the cutoff."
    )
    yield from map(plain, cases.workings)
    yield (
        f"**Baseline.** Flagging nobody has accuracy {_quotient(negatives, total)}, and flagging "
        f"everybody {_quotient(positives, total)}. A cutoff's accuracy means little unless it "
        "beats both."
    )


def _at_cutoff(model: Model, cutoff: Decimal) -> Iterator[Block]:
    c: Confusion = model.confusion(cutoff)
    yield Heading(f"{plain(model.name)}: labels at the cutoff {num(cutoff)}")
    yield table(
        ["", "Flagged", "Not flagged"],
        [
            ["Actually positive", f"TP = {c.tp:,}", f"FN = {c.fn:,}"],
            ["Actually negative", f"FP = {c.fp:,}", f"TN = {c.tn:,}"],
        ],
    )
    yield table(
        ["Metric", "Is", "Here"],
        [
            ["Accuracy", "(TP + TN) / all", _quotient(c.tp + c.tn, c.tp + c.fp + c.fn + c.tn)],
            ["Sensitivity", "TP / (TP + FN)", _quotient(c.tp, c.tp + c.fn)],
            ["Specificity", "TN / (TN + FP)", _quotient(c.tn, c.tn + c.fp)],
            ["Precision", "TP / (TP + FP)", _quotient(c.tp, c.tp + c.fp)],
            ["F1", "2 TP / (2 TP + FP + FN)", _quotient(2 * c.tp, 2 * c.tp + c.fp + c.fn)],
        ],
    )
    positives, negatives = model.tied_at(cutoff)
    if positives or negatives:
        yield (
            f"**Ties at the cutoff.** The rule flags {counted(positives + negatives, 'score')} "
            f"equal to {num(cutoff)}. Under the rule $s > {num(cutoff)}$ the counts would "
            f"be TP {c.tp - positives:,}, FP {c.fp - negatives:,}, FN {c.fn + positives:,} and "
            f"TN {c.tn + negatives:,}."
        )
    else:
        yield "No score ties with the cutoff, so a strict rule would give the same counts."


def _ranking(model: Model, cutoffs: Sequence[Decimal]) -> Iterator[Block]:
    positives, negatives = model.all_positives, model.all_negatives
    yield Heading(f"{plain(model.name)}: the ranking, whatever the cutoff")
    if model.groups <= _LISTED:
        columns = (model.positives, model.negatives, model.tp[1:], model.fp[1:])
        yield table(
            ["Score", "Positives", "Negatives", "TP so far", "FP so far"],
            [[str(model.score(g)), *(int(c[g]) for c in columns)] for g in range(model.groups)],
        )
    if model.auc is None:
        lacking = "negative" if positives else "positive"
        yield f"**AUC** is undefined: it needs both classes, and no case is {lacking}."
    else:
        won, tied = model.pairs
        working = frac(rf"{won:,} + 0.5 \times {tied:,}", rf"{positives:,} \times {negatives:,}")
        yield (
            f"**AUC.** Pair each positive with each negative. The positive scores higher in "
            f"{counted(won, 'pair')} and ties in {tied:,}, and a tie counts half: "
            f"${working} {equals(model.auc, PLACES)}$."
        )
    if remark := worse_than_chance(model):
        yield plain(remark)
    yield _average_precision(model)
    if model.auc is not None:
        yield _roc(model, cutoffs)


def _average_precision(model: Model) -> str:
    if model.average_precision is None:
        return "**Average precision** is undefined, since no case is positive."
    method = (
        "**Average precision.** Go down the ranking, taking tied cases together, and average the "
        "precision at each positive"
    )
    # The sum is carried to 30 places; this drops the last of them, so that "=" can be told.
    result = equals(round(model.average_precision, 25), PLACES)
    if model.precision_steps.shape[1] > _LISTED // 2:
        return rf"{method}: $\text{{AP}} {result}$."
    terms = " + ".join(
        (rf"{gained} \times " if gained > 1 else "") + frac(tp, flagged)
        for gained, tp, flagged in model.precision_steps.T.tolist()
    )
    return rf"{method}: $\left({terms}\right) \div {model.all_positives} {result}$."


def _roc(model: Model, cutoffs: Sequence[Decimal]) -> Plot:
    def point(groups: int) -> tuple[Fraction, Fraction]:
        fp, tp = int(model.fp[groups]), int(model.tp[groups])
        return Fraction(fp, model.all_negatives), Fraction(tp, model.all_positives)

    # Corners are kept at even distances along the curve, and on both sides of any long jump.
    along = model.fp / model.all_negatives + model.tp / model.all_positives
    after = np.searchsorted(along, np.linspace(0, 2, _CURVE_POINTS))
    corners = np.unique(np.clip([after - 1, after], 0, model.groups))
    marks: list[Mark] = [
        line([(0, 0), (1, 1)], "dotted", "chance"),
        line(map(point, corners.tolist()), legend="model"),
    ]
    if cutoffs:
        marks.append(dots([point(model.groups_flagged(c)) for c in cutoffs], "ring", "cutoff"))
        for cutoff in cutoffs[:_LISTED]:
            at = point(model.groups_flagged(cutoff))
            # The curve never passes above and to the left of itself, but the axis may be there.
            marks.append(label(at, num(cutoff), "above-left" if 10 * at[0] > 1 else "right"))
    return chart(
        f"The ROC curve of {plain(model.name)}; AUC is the area under it.",
        axis("1 - specificity", "0.0", "1.0", "0.2"),
        axis("Sensitivity", "0.0", "1.0", "0.2"),
        marks,
        square=True,
    )


def _comparison(
    first: Model, second: Model, cutoffs: Sequence[Decimal], rows: Sequence[int]
) -> Iterator[Block]:
    yield Heading(f"{plain(first.name)} against {plain(second.name)}")
    order = np.lexsort((second.group, first.group))
    steps = [np.sign(np.diff(model.group[order])) for model in (first, second)]
    if len(unlike := np.flatnonzero(steps[0] != steps[1])):
        one, other = sorted(rows[case] for case in order[unlike[0] : unlike[0] + 2])
        yield f"**The rankings differ.** For one, they disagree about rows {one} and {other}."
    else:
        yield "**The rankings agree**, ties included, so AUC and average precision must too."
    for cutoff in cutoffs:
        one_flags, other_flags = (m.group < m.groups_flagged(cutoff) for m in (first, second))
        if (one_flags == other_flags).all():
            yield f"**The labels agree** at {num(cutoff)}: both flag the same cases."
        else:
            yield (
                f"**The labels differ** at {num(cutoff)}: only {plain(first.name)} flags "
                f"{counted(int((one_flags & ~other_flags).sum()), 'case')}, and only "
                f"{plain(second.name)} flags {int((other_flags & ~one_flags).sum()):,}."
            )
