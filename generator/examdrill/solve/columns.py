"""Finds the outcome and score columns of a table, where it has only one sensible reading."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from examdrill.errors import UserError
from examdrill.solve.classes import MEANS_YES, MISSING, Classes, classes_among, label_of
from examdrill.solve.header import NUMBER, header_and_rows
from examdrill.solve.headings import (
    OUTCOME,
    OUTCOME_OR_PREDICTION,
    contains,
    is_confidence,
    is_prediction,
    mention,
)
from examdrill.solve.numbers import exact_score
from examdrill.tables.reading import Row, find_column, folded, quoted

SAMPLE_ROWS = 2000
MAX_MODELS = 8

_SCORE = re.compile(
    r".*(?:score|prob|pred|model|margin|logit|confidence).*|p\d?|phat|yhat|fitted|risk"
    r"|(?:glm|gbm|xgb|xgboost|lgbm|rf|forest|tree|logistic|lasso|ridge|boost)\d*"
)
_INDEX = re.compile(
    r"|unnamed\d*|x|\d|index|row(?:name|index|no|ids)?|inst|case|no|number|(?:.*(?<!pa|al))?id"
)
_MODELS_NAME = re.compile(r"model(?:name|id)?|config|wflowid|learner(?:id)?|classifier")
_WHOLE = re.compile(r"[-+]?\d+(?:[.,]0*)?")
# A probability for each class in one cell, as Spark and numpy print them.
_VECTOR = re.compile(r"\s*\[\s*[^\s,\]]+[\s,]+([^\s,\]]+)\s*\]\s*")
_TWIN_ROWS = 50
_LARGEST_TWIN = 1e100
# Probabilities, percentages and margins, each with the room that rounding needs.
_TWINS_SUMS = ((1, 0.0101), (100, 1.01), (0, 0))


class Request(NamedTuple):
    """What the flags say about the file."""

    outcome: str | None = None
    scores: Sequence[str] = ()
    positive: str | None = None
    points_to: str | None = None
    confidence_in: Sequence[str] = ()
    decimal: str | None = None
    encoding: str | None = None


class Score(NamedTuple):
    """`twin` heads the same model's column for the other class, and `neighbours` the rest."""

    column: int
    name: str
    twin: str | None
    neighbours: list[str]
    is_asked_for: bool


class Columns(NamedTuple):
    """`predicted` columns have labels that a model gave, and `stacked_by` each row's model."""

    header: Row
    outcome: int
    scores: list[Score]
    predicted: list[int]
    stacked_by: list[int]


def choose(sample: list[Row], request: Request) -> Columns:
    """From the first rows of a file."""
    header, rows = header_and_rows(sample, list(filter(None, (request.outcome, *request.scores))))
    every, headings = range(len(header.cells)), header.headings
    values = [[t for row in rows if (t := row.cell(c)).lower() not in MISSING] for c in every]
    labels = {c: seen for c in every if 0 < len(seen := _labels(values[c])) <= 2}
    chosen = list(dict.fromkeys(find_column(header, name, "--score") for name in request.scores))
    predicted = [find_column(header, name, "--confidence-in") for name in request.confidence_in]
    if request.outcome:
        outcome = find_column(header, request.outcome, "--outcome")
    else:
        outcome = _outcome(header, labels, chosen + predicted, is_whole=len(sample) < SAMPLE_ROWS)
    for flag, columns in (("--score", chosen), ("--confidence-in", predicted)):
        if outcome in columns:
            raise UserError(f"--outcome and {flag} name the same column.")
    classes = classes_among(header.cell(outcome), labels.get(outcome, ()))
    predicted = predicted or [
        c for c in labels if c != outcome and _holds_predictions(header.cell(c), labels[c], classes)
    ]
    numeric = [c for c in every if c != outcome and _could_be_scores(headings[c], values[c])]
    # A column of 0 and 1 beside real scores holds labels that were made from them.
    graded = [
        c
        for c in numeric
        if c not in predicted
        and (not labels.get(c, {""}) <= {"0", "1"} or is_confidence(header.cell(c)))
    ]
    twins = _twins(graded, rows)
    picked = chosen or _scores(header, values, graded or numeric, twins, classes, predicted)
    if len(picked) - (0 if chosen else len(twins.keys() & picked) // 2) > MAX_MODELS:
        raise UserError(f"At most {MAX_MODELS} models are compared at once. Pick with --score.")
    scores = [
        Score(
            column,
            header.cell(column),
            header.cell(twins[column]) if column in twins else None,
            [header.cell(c) for c in graded if c not in (column, twins.get(column))],
            bool(chosen),
        )
        for column in picked
    ]
    stacked_by = [c for c in every if _MODELS_NAME.fullmatch(headings[c]) and c not in numeric]
    return Columns(header, outcome, scores, predicted, stacked_by)


def is_vector(text: str) -> bool:
    return bool(_VECTOR.fullmatch(text))


def score_in(text: str) -> str:
    """A cell without Weka's star on the likelier class, or the second entry of a vector."""
    return vector[1] if (vector := _VECTOR.fullmatch(text)) else text.removeprefix("*")


def _labels(values: list[str]) -> set[str]:
    """Empty for a column that holds fractions."""
    spellings = set(values)
    if any(NUMBER.fullmatch(t) and not _WHOLE.fullmatch(t) for t in map(score_in, spellings)):
        return set()
    return set(map(label_of, spellings)) - MISSING


def _outcome(header: Row, labels: dict[int, set[str]], taken: list[int], *, is_whole: bool) -> int:
    headings = header.headings
    free = [column for column in range(len(headings)) if column not in taken]
    named = [column for column in free if OUTCOME.fullmatch(headings[column])]
    if sure := [c for c in named if headings[c] not in ("label", "labels", "class")]:
        # mlr3 writes its predictions as "response", beside "truth".
        sure = [c for c in sure if headings[c] != "response" or "truth" not in headings]
        found = sure if len(sure) != 1 or sure[0] in labels else named
    else:
        predictions = [c for c in labels if is_prediction(header.cell(c))]
        others = [c for c in free if c in labels and c not in predictions]
        # In a sorted file, the first rows may show only one of the outcomes.
        two_valued = [
            c for c in others if len(labels[c]) == 2 or (not is_whole and labels[c] <= {*MEANS_YES})
        ]
        if predictions and not named:
            # Any column of 0 and 1 could be an input, so the predictions must point to this one.
            found = [c for c in others if _is_predicted(header, labels, c, predictions)]
        elif named:
            found = sorted({*named, *(c for c in two_valued if not _SCORE.fullmatch(headings[c]))})
        else:
            found = two_valued or others
        if predictions and not (named or two_valued or found):
            raise UserError(
                f"'{header.cell(predictions[0])}' holds predictions, and no column seems to hold "
                f"what really happened. The columns are {quoted(header.filled)}. Add the outcomes, "
                "or name their column with --outcome."
            )
    if len(found) != 1:
        raise _unclear("the outcomes", "--outcome", header)
    return found[0]


def _is_predicted(
    header: Row, labels: dict[int, set[str]], column: int, predictions: list[int]
) -> bool:
    """As "lapsed" is by "prediction(lapsed)", or by a column with the same unusual labels."""
    return any(
        contains(header.cell(c), header.cell(column))
        or (labels[c] <= labels[column] and not any(map(_is_common, labels[c])))
        for c in predictions
    )


def _is_common(label: str) -> bool:
    return label in MEANS_YES or label.isdigit()


def _holds_predictions(heading: str, labels: set[str], classes: Classes) -> bool:
    if is_prediction(heading):
        return not re.search("score(?!d)|prob|confidence", folded(heading))
    return bool(OUTCOME_OR_PREDICTION.fullmatch(folded(heading))) and all(
        _is_common(label) or mention(label, classes) for label in labels
    )


def _could_be_scores(heading: str, texts: list[str]) -> bool:
    numbers = sum(bool(NUMBER.fullmatch(score_in(text))) for text in texts)
    if texts and is_vector(texts[0]) and "prob" not in heading:
        return False
    is_index = _INDEX.fullmatch(heading) and all(map(_WHOLE.fullmatch, texts))
    return 2 * numbers >= len(texts) > 0 and not is_index


def _twins(columns: list[int], rows: list[Row]) -> dict[int, int]:
    """Each column whose cells add to 1, 100 or 0 with another's, as two classes' scores do."""
    spread = rows[:: -(-len(rows) // _TWIN_ROWS)]
    exact = ([exact_score(score_in(row.cell(c))) for c in columns] for row in spread)
    numbers = np.array([[np.nan if n is None else float(n) for n in row] for row in exact])
    numbers[np.abs(numbers) > _LARGEST_TWIN] = np.nan
    twins: dict[int, int] = {}
    for place, column in enumerate(columns):
        known = np.flatnonzero(~np.isnan(numbers[:, place]))
        for total, slack in _TWINS_SUMS if len(known) > 1 else ():
            # Narrowed row by row, so that a file of thousands of columns stays quick.
            left = np.arange(place + 1, len(columns))
            for row in known:
                left = left[~(np.abs(numbers[row, left] + numbers[row, place] - total) > slack)]
                if not len(left):
                    break
            for other in left.tolist():
                gaps = np.abs(numbers[known, other] - numbers[known, place])
                is_free = column not in twins and columns[other] not in twins
                if is_free and (gaps >= 0).sum() > 1 and (gaps > 0).any():
                    twins |= {column: columns[other], columns[other]: column}
    return twins


def _scores(
    header: Row,
    values: list[list[str]],
    candidates: list[int],
    twins: dict[int, int],
    classes: Classes,
    predicted: list[int],
) -> list[int]:
    if not candidates:
        raise UserError(
            f"None of the columns {quoted(header.filled)} has numbers that could be scores."
        )
    headings = header.headings
    shares = [c for c in candidates if all(_is_share(score_in(text)) for text in values[c])]
    of_a_class = {c: found for c in candidates if (found := mention(header.cell(c), classes))}
    named = {
        c
        for c in candidates
        if _SCORE.fullmatch(headings[c])
        or (c in of_a_class and (c in twins or (c in shares and of_a_class[c].is_sure)))
    }
    named |= {twins[c] for c in named if c in twins}
    # Beside predicted labels, a lone column such as age is the model's input.
    if len(candidates) == 1 and (named or shares or not predicted):
        return candidates
    rivals = [
        c for c in shares if c not in named and headings[c] not in ("weight", "weights", "exposure")
    ]
    if not named or (rivals and not named & {*twins}):
        raise _unclear("the scores", "--score (once for each model)", header)
    return sorted(named)


def _is_share(text: str) -> bool:
    return bool(re.fullmatch(r"0?[.,]\d+|[01](?:[.,]0*)?|[\d.]+[eE]-\d+", text))


def _unclear(what: str, flag: str, header: Row) -> UserError:
    return UserError(
        f"It is not clear which column has {what}. The columns are {quoted(header.filled)}. "
        f"Say which with {flag}."
    )
