"""Reads outcomes and scores from a user's table. No row is dropped unsaid."""

import sys
from collections.abc import Callable, Iterator
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from examdrill.errors import UserError
from examdrill.numbers.notation import counted
from examdrill.solve import direction
from examdrill.solve.cells import Cells
from examdrill.solve.classes import Classes, Outcomes, read_outcomes
from examdrill.solve.columns import SAMPLE_ROWS, Columns, Request, choose, is_vector, score_in
from examdrill.solve.headings import OUTCOME, OUTCOME_OR_PREDICTION
from examdrill.solve.numbers import ScoreColumn, read_scores
from examdrill.tables.reading import Row, folded, is_spreadsheet, quoted, read_cells

MAX_ROWS = 2_000_000
MAX_BYTES = 200_000_000


class Cases(NamedTuple):
    """`workings` say how any scores that differ from the file's came from them."""

    outcome_name: str
    positive_label: str
    is_positive: NDArray[np.bool_]
    scores: list[ScoreColumn]
    rows: list[int]
    workings: list[str]


def read_cases(
    path: Path, request: Request, tell: Callable[[str], None], warn: Callable[[str], None]
) -> Cases:
    """Whatever is picked without a flag is told."""
    lines = read_cells(path, MAX_BYTES, spaced=True, encoding=request.encoding, warn=warn)
    sample = [Row(*row) for row in islice(lines, SAMPLE_ROWS)]
    columns = choose(sample, request)
    if not request.outcome:
        tell(f"Taking '{columns.header.cell(columns.outcome)}' as the outcome.")
    body = chain((row for row in sample if row.number > columns.header.number), lines)
    rows, cells = _gather(body, columns)
    if empty := rows[-1] - rows[0] + 1 - len(rows):
        first = next(row + 1 for row, following in pairwise(rows) if following > row + 1)
        tell(f"Passing over {counted(empty, 'empty row')}, from row {first}.")
    for stacked in (cells[column] for column in columns.stacked_by):
        if len(names := dict.fromkeys(stacked.texts)) > 1:
            warn(
                f"'{stacked.name}' has {quoted(names, 4)}, and the rows of all of them are taken "
                "together. If those are models, give each a column of its own."
            )
    outcomes = read_outcomes(cells[columns.outcome], request.positive)
    classes = outcomes.classes
    if request.positive is None:
        tell(f"Taking '{outcomes.positive_spelling}' as the positive class.")
    scores = columns.scores
    if not request.scores:
        scores = direction.without_twins(scores, classes, tell)
        tell(f"Taking {quoted(s.name for s in scores)} as the score{'s' * (len(scores) > 1)}.")
    if request.confidence_in and len(columns.predicted) != len(scores):
        raise UserError("Give --confidence-in once for each --score, in the same order.")
    predicted = [direction.read_predicted(cells[column], classes) for column in columns.predicted]
    # The columns that were left out are let go here, and each other once it has been read.
    cells = {score.column: cells[score.column] for score in scores}
    pointed = []
    for place, score in enumerate(scores):
        points_to = request.points_to or _vectors_class(cells[score.column], classes, tell)
        column = read_scores(
            _unwrapped(cells.pop(score.column)), request.decimal, tell, typed=is_spreadsheet(path)
        )
        if score.column in columns.predicted:
            warn(f"'{score.name}' holds predicted labels, so its AUC is not the model's own.")
        if not (request.outcome or predicted):
            _require_real_outcomes(outcomes, column)
        if request.confidence_in:
            pointed.append(direction.from_confidence(column, predicted[place], classes))
        elif points_to:
            pointed.append(direction.as_stated(column, points_to, classes))
        else:
            is_alone = not score.neighbours or (len(scores) == 1 and not score.is_asked_for)
            pointed.append(
                direction.as_found(column, score, predicted, classes, warn, is_alone=is_alone)
            )
    workings = [model.working for model in pointed if model.working]
    for working in workings:
        tell(working)
    return Cases(
        classes.name,
        outcomes.positive_spelling,
        outcomes.is_positive,
        [model.scores for model in pointed],
        rows,
        workings,
    )


def _gather(
    body: Iterator[tuple[int, list[str]]], columns: Columns
) -> tuple[list[int], dict[int, Cells]]:
    width = len(columns.header.cells)
    labelled = {columns.outcome, *columns.predicted, *columns.stacked_by}
    numbers: list[int] = []
    gathered = {
        column: Cells(columns.header.cell(column), [], numbers)
        for column in (*labelled, *(score.column for score in columns.scores))
    }
    while chunk := list(islice(body, 20_000)):
        for number, cells in chunk:
            if len(cells) != width:
                if "".join(cells[width:]).strip():
                    raise UserError(f"Row {number} has more cells than the header has columns.")
                cells += [""] * (width - len(cells))
        numbers += [number for number, _ in chunk]
        for column, so_far in gathered.items():
            texts = [cells[column] for _, cells in chunk]
            so_far.texts.extend(map(sys.intern, texts) if column in labelled else texts)
        if len(numbers) > MAX_ROWS:
            raise UserError(f"The file has more than the limit of {MAX_ROWS:,} rows.")
    return numbers, gathered


def _unwrapped(cells: Cells) -> Cells:
    if is_vector(cells.texts[0]) or any(text[:1] == "*" for text in cells.texts):
        return cells._replace(texts=list(map(score_in, cells.texts)))
    return cells


def _vectors_class(cells: Cells, classes: Classes, tell: Callable[[str], None]) -> str | None:
    """The class of the second entry, if the cells hold one for each class."""
    if not is_vector(cells.texts[0]):
        return None
    # Spark numbers other labels by how common they are, and scikit-learn by the alphabet.
    if {classes.positive, classes.negative} != {"0", "1"}:
        raise UserError(
            f"Each cell of '{cells.name}' has a score for both classes. Say which class the second "
            "is for with --points-to."
        )
    tell(f"Taking the second number in each cell of '{cells.name}' as the score for '1'.")
    return "1"


def _require_real_outcomes(outcomes: Outcomes, column: ScoreColumn) -> None:
    """Stop if a column that was only guessed to be the outcome behaves as predictions do."""
    name = outcomes.classes.name
    is_either = OUTCOME_OR_PREDICTION.fullmatch(folded(name))
    if OUTCOME.fullmatch(folded(name)) and not is_either:
        return
    yes, no = column.floats[outcomes.is_positive], column.floats[~outcomes.is_positive]
    if direction.parts_at_a_cutoff(yes, no) or direction.parts_at_a_cutoff(no, yes):
        sign = f"one cutoff on '{column.name}' gives exactly its labels"
    elif is_either and len(no) and direction.could_be_confidence(column):
        sign = f"'{column.name}' is never under half, like a confidence in its labels"
    else:
        return
    raise UserError(
        f"'{name}' may hold predictions, since {sign}. If it holds what really happened, say so "
        "with --outcome."
    )
