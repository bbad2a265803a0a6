"""Settles which class each score points to, and turns it into a score for the positive class.

The evidence is the heading and the model's own predicted labels, and never the outcomes.
"""

from collections.abc import Callable, Sequence
from decimal import Context, Decimal
from enum import Enum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from examdrill.errors import UserError
from examdrill.solve.cells import Cells
from examdrill.solve.classes import Classes, label_of
from examdrill.solve.columns import Score
from examdrill.solve.headings import Mention, is_confidence, is_models_label, mention
from examdrill.solve.numbers import MAX_LENGTH, ScoreColumn
from examdrill.tables.reading import quoted

# Enough digits for 1 minus the longest score, at an exponent of -999 and as a percentage.
_EXACT = Context(prec=MAX_LENGTH + 1002)
_ROUNDING = 0.001


class _Fit(Enum):
    """How a score and a column of predicted labels go together."""

    RISES = "One cutoff on the score gives the labels."
    FALLS = "One cutoff gives them the wrong way round."
    FOLDS = "One cutoff gives them once the score is read as the confidence in each."
    SAME = "Every label is positive, so the confidence in it is the score."


class Pointed(NamedTuple):
    """`working` says how the scores came from the file's, if they differ."""

    scores: ScoreColumn
    working: str = ""


class Predicted(NamedTuple):
    """A column of predicted labels. `is_positive` is None unless each is one of the classes."""

    cells: Cells
    is_positive: NDArray[np.bool_] | None


def read_predicted(cells: Cells, classes: Classes) -> Predicted:
    sides = {text: classes.side(label_of(text)) for text in set(cells.texts)}
    if None in sides.values():
        return Predicted(cells, None)
    return Predicted(cells, np.fromiter(map(sides.get, cells.texts), np.bool_, len(cells.texts)))


def named_class(score: Score, classes: Classes) -> Mention | None:
    """The class that a column's heading names, seen beside its twin's."""
    own = mention(score.name, classes, score.neighbours)
    if score.twin is None:
        return own
    twin = mention(score.twin, classes)
    if own and twin:
        return Mention(own.is_positive, True) if own.is_positive != twin.is_positive else None
    # A lone number settles nothing: of prob_1 and prob_2, the first may be class 0.
    if any(char.isdigit() for char in set(score.name) ^ set(score.twin)):
        return None
    return own or (twin and Mention(not twin.is_positive, twin.is_sure))


def without_twins(
    scores: Sequence[Score], classes: Classes, tell: Callable[[str], None]
) -> list[Score]:
    """Of a model's two columns, one for each class, keep the positive class's."""
    kept = []
    for score in scores:
        if score.twin is None:
            kept.append(score)
        elif not (named := named_class(score, classes)) or not named.is_sure:
            raise UserError(
                f"'{score.name}' and '{score.twin}' are one model's scores for the two classes, "
                f"but do not say which is for '{classes.positive}'. Name that one with --score."
            )
        elif named.is_positive:
            kept.append(score)
        else:
            tell(f"Leaving out '{score.name}', the same model's score for {classes.other}.")
    return kept


def as_stated(column: ScoreColumn, points_to: str, classes: Classes) -> Pointed:
    side = classes.side(label_of(points_to))
    if side is None:
        labels = quoted(filter(None, (classes.positive, classes.negative)))
        raise UserError(f"--points-to: no outcome is '{points_to}'. '{classes.name}' has {labels}.")
    return Pointed(column) if side else _from_other_class(column, classes)


def from_confidence(column: ScoreColumn, predicted: Predicted, classes: Classes) -> Pointed:
    name = predicted.cells.name
    if predicted.is_positive is None:
        places = predicted.cells.places(lambda text: classes.side(label_of(text)) is None)
        raise UserError(
            f"'{column.name}' is taken as confidence in the label in '{name}', but that label is "
            f"not one of the outcomes in {places}. Spell the labels as in '{classes.name}'."
        )
    if not _are_probabilities(column):
        raise UserError(f"As a confidence, '{column.name}' must lie from 0 to 1, or have % signs.")
    return Pointed(
        _complement(column, ~predicted.is_positive),
        f"'{column.name}' is the confidence in the label in '{name}', so the score is 1 minus it "
        f"where that label is {classes.other}.",
    )


def as_found(
    column: ScoreColumn,
    score: Score,
    predicted: Sequence[Predicted],
    classes: Classes,
    warn: Callable[[str], None],
    *,
    is_alone: bool,
) -> Pointed:
    """A column that no flag describes. `is_alone` says that no other could own the predictions."""
    named = named_class(score, classes)
    is_settled = named and named.is_sure and (score.twin or not named.is_the_outcomes_name)
    source = None if is_settled else _confidence_in(column, predicted, classes, is_alone=is_alone)
    if source:
        return from_confidence(column, source, classes)
    if named and named.is_sure:
        return Pointed(column) if named.is_positive else _from_other_class(column, classes)
    if (named and not named.is_positive) or score.twin is not None:
        doubt = f"'{column.name}' may be the score for {classes.other}"
        if not score.is_asked_for:
            raise UserError(f"{doubt}, by its heading. {_which_way(classes)}")
        warn(
            f"{doubt}, but is taken as it stands, to point to '{classes.positive}'. "
            f"{_which_way(classes)}"
        )
    return Pointed(column)


def parts_at_a_cutoff(high: NDArray[np.float64], low: NDArray[np.float64]) -> bool:
    """Whether one cutoff would label all the first scores one way, and the second the other."""
    return bool(len(high) and len(low) and high.min() >= low.max() and high.max() > low.min())


def could_be_confidence(column: ScoreColumn) -> bool:
    """The likelier of two classes has at least half of the probability, or 50 in 100."""
    least, most = column.floats.min(), column.floats.max()
    return bool(0.5 <= least <= most <= 1 or 50 <= least <= most <= 100)


def _confidence_in(
    column: ScoreColumn, predicted: Sequence[Predicted], classes: Classes, *, is_alone: bool
) -> Predicted | None:
    """The predictions that a score is the confidence in. It stops if they leave that in doubt."""
    is_high, is_called_so = could_be_confidence(column), is_confidence(column.name)
    fits = [(labels, _fit(column, labels)) for labels in predicted]
    if any(fit is _Fit.SAME or (fit is _Fit.RISES and not is_high) for _, fit in fits):
        return None
    found = [labels for labels, fit in fits if is_high or fit is _Fit.FOLDS]
    if len(found) == 1 and _are_probabilities(column):
        is_plain = is_alone and is_high and all(fit in (_Fit.FOLDS, None) for _, fit in fits)
        if is_called_so or (is_plain and is_models_label(found[0].cells.name)):
            return found[0]
    for labels, fit in fits:
        if fit is _Fit.FALLS and not (is_high or is_called_so):
            raise UserError(
                f"'{column.name}' is highest where '{labels.cells.name}' predicts "
                f"{classes.other}, so it may be the score for that class. {_which_way(classes)}"
            )
    if found or (is_called_so and (is_high or predicted)):
        where = f" ({quoted(labels.cells.name for labels in predicted)})" if predicted else ""
        raise UserError(
            f"'{column.name}' may be the confidence in each predicted label, and not the score "
            f"for one class. If it is, name the column of those labels{where} with "
            f"--confidence-in. If not: {_which_way(classes)}"
        )
    return None


def _fit(column: ScoreColumn, labels: Predicted) -> _Fit | None:
    if labels.is_positive is None:
        return None
    yes, no = column.floats[labels.is_positive], column.floats[~labels.is_positive]
    if not len(no):
        return _Fit.SAME if could_be_confidence(column) else None
    if parts_at_a_cutoff(yes, no):
        return _Fit.RISES
    if parts_at_a_cutoff(no, yes):
        return _Fit.FALLS
    # Under a cutoff other than 0.5, a label can be predicted with less than half.
    if len(yes) and _are_probabilities(column) and yes.min() + no.min() >= 1 - _ROUNDING:
        return _Fit.FOLDS
    return None


def _which_way(classes: Classes) -> str:
    return f"Say which class a higher score means with --points-to, such as '{classes.positive}'."


def _from_other_class(column: ScoreColumn, classes: Classes) -> Pointed:
    if not _are_probabilities(column):
        raise UserError(
            f"'{column.name}' is the score for {classes.other}, and does not lie from 0 to 1, so "
            f"it gives none for '{classes.positive}'. Make {classes.other} the positive class "
            "with --positive, or pick another column with --score."
        )
    return Pointed(
        _complement(column, np.ones(len(column.texts), np.bool_)),
        f"'{column.name}' is the probability of {classes.other}, so the score is 1 minus it.",
    )


def _are_probabilities(column: ScoreColumn) -> bool:
    return bool(column.floats.min() >= 0 and column.floats.max() <= 1)


def _complement(column: ScoreColumn, where: NDArray[np.bool_]) -> ScoreColumn:
    texts = [
        str(_EXACT.subtract(1, Decimal(text))) if is_turned else text
        for text, is_turned in zip(column.texts, where.tolist(), strict=True)
    ]
    return ScoreColumn.of(column.name, texts)
