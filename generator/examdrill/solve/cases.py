"""Reads outcomes and scores from a user's table. No row is dropped unsaid."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal, InvalidOperation
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from examdrill.errors import UserError
from examdrill.notation import counted
from examdrill.solve.columns import MISSING, Columns, choose
from examdrill.tables.reading import Row, quoted, read_cells

MAX_ROWS = 2_000_000
MAX_BYTES = 200_000_000
MAX_MODELS = 8

_SAMPLE_ROWS = 2000
_MOST_FAULTS = 5
_MAX_SCORE_LENGTH = 100
# Each positive label with its negatives.
_LABELS = {
    "1": ("0", "-1"), "true": ("false",), "t": ("f",), "yes": ("no",), "y": ("n",), "+": ("-",),
    "positive": ("negative",), "pos": ("neg",), "wahr": ("falsch",), "vrai": ("faux",),
}  # fmt: skip
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2},\d{3}")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}(?:,\d{3})+\.\d+")
_DECIMAL = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?")


class ScoreColumn(NamedTuple):
    """`texts` decide; `floats` only sort quickly, and may tie where the texts do not."""

    name: str
    texts: list[str]
    floats: NDArray[np.float64]


class Cases(NamedTuple):
    outcome_name: str
    positive_label: str
    is_positive: NDArray[np.bool_]
    scores: list[ScoreColumn]
    rows: list[int]


def read_cases(
    path: Path,
    outcome: str | None,
    scores: Sequence[str],
    positive: str | None,
    tell: Callable[[str], None],
) -> Cases:
    cells = read_cells(path, MAX_BYTES, spaced=True)
    sample = [Row(*row) for row in islice(cells, _SAMPLE_ROWS)]
    columns = choose(sample, outcome, scores, tell)
    if len(columns.scores) > MAX_MODELS:
        raise UserError(f"At most {MAX_MODELS} models are compared at once. Pick with --score.")
    body = chain((row for row in sample if row.number > columns.header.number), cells)
    rows, (labels, *texts) = _gather(body, columns)
    if empty := rows[-1] - rows[0] + 1 - len(rows):
        first = next(row + 1 for row, following in pairwise(rows) if following > row + 1)
        tell(f"Passing over {counted(empty, 'empty row')}, from row {first}.")
    name = columns.header.cell(columns.outcome)
    label, is_positive = _outcomes(name, labels, rows, positive)
    if positive is None:
        tell(f"Taking '{label}' as the positive class.")
    names = map(columns.header.cell, columns.scores)
    return Cases(
        name, label, is_positive, list(map(_scores, names, texts, [rows] * len(texts))), rows
    )


def exact_score(text: str) -> Decimal | None:
    """A score or cutoff as people write it, or None if it is not a finite number."""
    plain = text.strip().replace("−", "-").removesuffix("%").rstrip()
    plain = plain.replace(",", "" if _GROUPED.fullmatch(plain) else ".")
    if len(plain) > _MAX_SCORE_LENGTH or not _DECIMAL.fullmatch(plain):
        return None
    try:
        sign, digits, exponent = Decimal(plain).as_tuple()
    except InvalidOperation:
        return None
    return Decimal((sign, digits, int(exponent) - 2 * text.rstrip().endswith("%")))


def _gather(
    body: Iterator[tuple[int, list[str]]], columns: Columns
) -> tuple[list[int], list[list[str]]]:
    width, wanted = len(columns.header.cells), [columns.outcome, *columns.scores]
    numbers: list[int] = []
    gathered: list[list[str]] = [[] for _ in wanted]
    while chunk := list(islice(body, 20_000)):
        for number, cells in chunk:
            if len(cells) != width:
                if "".join(cells[width:]).strip():
                    raise UserError(f"Row {number} has more cells than the header has columns.")
                cells += [""] * (width - len(cells))
        numbers += [number for number, _ in chunk]
        for texts, column in zip(gathered, wanted, strict=True):
            texts += [cells[column] for _, cells in chunk]
        if len(numbers) > MAX_ROWS:
            raise UserError(f"The file has more than the limit of {MAX_ROWS:,} rows.")
    return numbers, gathered


def _label(text: str) -> str:
    return re.sub(r"^\+(?=\d)|(?<=\d)[.,]0*$", "", " ".join(text.casefold().split()))


def _outcomes(
    name: str, texts: list[str], rows: list[int], positive: str | None
) -> tuple[str, NDArray[np.bool_]]:
    spellings = Counter(texts)
    labels = {text: _label(text) for text in spellings}
    wanted = None if positive is None else _label(positive)
    if blanks := {text for text, label in labels.items() if label in MISSING and label != wanted}:
        raise _unreadable(name, "outcome", texts, rows, blanks.__contains__)
    classes: Counter[str] = Counter()
    for text, times in spellings.items():
        classes[labels[text]] += times
    seen = [label for label, _ in classes.most_common()]
    if len(seen) > 2:
        odd = _unreadable(name, "outcome", texts, rows, lambda text: labels[text] not in seen[:2])
        raise UserError(f"An outcome has two values, but these are {quoted(seen, 6)}. {odd}")
    usual = next(
        (yes for yes, noes in _LABELS.items() for no in noes if set(seen) <= {yes, no}), None
    )
    if wanted is None and usual is None:
        raise UserError(f"'{name}' has {quoted(seen)}. Say which is positive with --positive.")
    if wanted not in (None, usual, *seen):
        raise UserError(f"--positive: no outcome is '{positive}'. '{name}' has {quoted(seen)}.")
    chosen = usual if wanted is None else wanted
    positives = {text for text, label in labels.items() if label == chosen}
    is_positive = np.fromiter(map(positives.__contains__, texts), np.bool_, len(texts))
    return min(positives, default=str(chosen)).strip(), is_positive


def _scores(name: str, texts: list[str], rows: list[int]) -> ScoreColumn:
    joined = "".join(texts)
    if "," in joined:
        _require_one_reading(name, texts, rows)
        if "." not in joined:
            texts = [text.replace(",", ".") for text in texts]
    # Python would also read 1_000 and other scripts' digits, so those go the careful way.
    if joined.isascii() and "_" not in joined and max(map(len, texts)) <= _MAX_SCORE_LENGTH:
        try:
            floats = np.fromiter(map(float, texts), np.float64, len(texts))
            if np.isfinite(floats).all():
                return ScoreColumn(name, texts, floats)
        except ValueError:
            pass
    exact = {text: exact_score(text) for text in set(texts)}
    if None in exact.values():
        raise _unreadable(name, "score", texts, rows, lambda text: exact[text] is None)
    texts = [str(exact[text]) for text in texts]
    floats = np.fromiter(map(float, texts), np.float64, len(texts))
    return ScoreColumn(name, texts, np.nan_to_num(floats))


def _require_one_reading(name: str, texts: list[str], rows: list[int]) -> None:
    """1,250 is 1.25 only if another score in its column shows that the comma is a decimal point."""
    commas = (text.strip() for text in texts if "," in text)
    if all(_THOUSANDS.fullmatch(text) or _GROUPED.fullmatch(text) for text in commas):
        for row, text in zip(rows, texts, strict=True):
            if _THOUSANDS.fullmatch(text.strip()):
                raise UserError(
                    f"Row {row}: the score {text} in '{name}' reads two ways. Save the column with "
                    "a decimal point and no thousands separator."
                )


def _unreadable(
    name: str, kind: str, texts: list[str], rows: list[int], is_bad: Callable[[str], bool]
) -> UserError:
    bad = [(row, text.strip()) for row, text in zip(rows, texts, strict=True) if is_bad(text)]
    places = [
        f"row {row} ({repr(text[:30]) if text else 'empty'})" for row, text in bad[:_MOST_FAULTS]
    ]
    more = f" and {len(bad) - _MOST_FAULTS:,} more" if bad[_MOST_FAULTS:] else ""
    return UserError(
        f"The {kind} in '{name}' is missing or unreadable in {', '.join(places)}{more}. "
        "Mend or remove each such row."
    )
