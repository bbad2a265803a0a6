"""Finds the outcome and score columns of a table, where it has only one sensible reading."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from examdrill.errors import UserError
from examdrill.tables.reading import HEADER_ROWS, Row, find_column, folded, quoted

MISSING = frozenset({"", "na", "n/a", "nan", "<na>", "null", "#n/a", "?", "."})

_OUTCOME = re.compile(
    r"(?:actual|true|observed)?(?:outcomes?|y|labels?|target|class|response|event)"
    r"|actuals?|truth|groundtruth|observed|obs|ytrue|ytest"
)
_EITHER = re.compile(r"labels?|class")
_SCORE = re.compile(
    r".*(?:score|prob|pred|model|margin|logit).*|p\d?|phat|yhat|fitted|risk"
    r"|(?:glm|gbm|xgb|xgboost|lgbm|rf|forest|tree|logistic|lasso|ridge|boost)\d*"
)
_INDEX = re.compile(r"|unnamed\d*|x|\d|index|row|rowname|case|no|number|(?:.*(?<!pa|al))?id")
_NUMBER = re.compile(r"[-+−]?(?:\d[\d.,]*|[.,]\d+)(?:[eE][-+]?\d+)? ?%?")
_WHOLE = re.compile(r"[-+]?\d+(?:[.,]0*)?")


class Columns(NamedTuple):
    header: Row
    outcome: int
    scores: list[int]


def choose(
    sample: list[Row], outcome: str | None, scores: Sequence[str], tell: Callable[[str], None]
) -> Columns:
    """From the first rows of a file. Whatever is picked without a flag is told."""
    header = _header(sample, [name for name in (outcome, *scores) if name])
    rows = [row for row in sample if row.number > header.number]
    if not rows:
        raise UserError("The file has a header but no cases.")
    if all(len(row.cells) == len(header.cells) + 1 for row in rows) and _has_row_names(rows):
        header = Row(header.number, ["", *header.cells])
    values = [
        [text for row in rows if (text := row.cell(column)).lower() not in MISSING]
        for column in range(len(header.cells))
    ]
    chosen = list(dict.fromkeys(find_column(header, name, "--score") for name in scores))
    if outcome:
        outcome_column = find_column(header, outcome, "--outcome")
    else:
        outcome_column = _outcome(header, values, chosen)
        tell(f"Taking '{header.cell(outcome_column)}' as the outcome.")
    if outcome_column in chosen:
        raise UserError("--outcome and --score name the same column.")
    if not chosen:
        chosen = _scores(header, values, outcome_column)
        tell(f"Taking {quoted(map(header.cell, chosen))} as the score{'s' * (len(chosen) > 1)}.")
    return Columns(header, outcome_column, chosen)


def _header(sample: list[Row], named: Sequence[str]) -> Row:
    top = [row for row in sample[:HEADER_ROWS] if len(row.filled) > 1]
    worded = [row for row in top if not any(map(_NUMBER.fullmatch, row.filled))]
    width = max((len(row.filled) for row in sample[-3:]), default=0)
    for fits, rows in (
        (lambda row: named and set(map(folded, named)) <= set(row.headings), top),
        (
            lambda row: any(map(_OUTCOME.fullmatch, row.headings)) and len(row.filled) >= width - 1,
            worded,
        ),
        (lambda row: len(row.filled) >= width - 1, worded),
    ):
        if header := next(filter(fits, rows), None):
            return header
    raise UserError(
        "The file needs a header that names an outcome column and a score column. If a heading "
        "is a number, give --outcome and --score."
    )


def _has_row_names(rows: list[Row]) -> bool:
    """R's write.table gives each row a name, but gives that column no heading."""
    return len({row.cell(0) for row in rows}) == len(rows) > 2


def _outcome(header: Row, values: list[list[str]], taken: list[int]) -> int:
    free = [column for column in range(len(values)) if column not in taken]
    named = [column for column in free if _OUTCOME.fullmatch(header.headings[column])]
    classes = {c: {text.lower() for text in values[c]} for c in free if _could_be_labels(values[c])}
    two_valued = [column for column, seen in classes.items() if len(seen) == 2]
    # A "label" or a "class" may as well be what a model predicted.
    if all(_EITHER.fullmatch(header.headings[column]) for column in named):
        named = sorted(
            {*named, *(c for c in two_valued if not _SCORE.fullmatch(header.headings[c]))}
        )
    found = named or two_valued or [column for column, seen in classes.items() if len(seen) == 1]
    if len(found) != 1:
        raise _unclear("the outcomes", "--outcome", header)
    return found[0]


def _could_be_labels(values: list[str]) -> bool:
    return all(_WHOLE.fullmatch(text) or not _NUMBER.fullmatch(text) for text in set(values))


def _scores(header: Row, values: list[list[str]], outcome: int) -> list[int]:
    headings = header.headings
    numeric = [
        column
        for column, texts in enumerate(values)
        if column != outcome
        and 2 * sum(bool(_NUMBER.fullmatch(text)) for text in texts) >= len(texts) > 0
        and not (_INDEX.fullmatch(headings[column]) and all(map(_WHOLE.fullmatch, texts)))
    ]
    if not numeric:
        raise UserError(
            f"None of the columns {quoted(header.filled)} has numbers that could be scores."
        )
    # A column of 0 and 1 beside real scores holds labels that were made from them.
    graded = [column for column in numeric if not set(values[column]) <= {"0", "1"}] or numeric
    named = [column for column in graded if _SCORE.fullmatch(headings[column])]
    rivals = [
        c
        for c in graded
        if c not in named
        and headings[c] not in ("weight", "weights", "exposure")
        and all(_is_share(text) for text in values[c])
    ]
    # Probabilities for each class of one model would look like two models.
    per_class = any(re.search(r"(?<!\d)0$|no$|neg|false", headings[column]) for column in named)
    if len(graded) == 1:
        return graded
    if not named or rivals or per_class:
        raise _unclear("the scores", "--score (once for each model)", header)
    return named


def _is_share(text: str) -> bool:
    return bool(re.fullmatch(r"0?[.,]\d+|[01](?:[.,]0*)?|[\d.]+[eE]-\d+", text))


def _unclear(what: str, flag: str, header: Row) -> UserError:
    return UserError(
        f"It is not clear which column has {what}. The columns are {quoted(header.filled)}. "
        f"Say which with {flag}."
    )
