"""What R's `summary()` prints for a numeric vector and for a data frame."""

from collections.abc import Mapping
from decimal import Decimal
from math import log10

from examdrill_bank.common.printouts.tables import WIDTH, significant
from examdrill_bank.common.statistics.descriptive import Summary

# A numeric column's figures, or a factor's count at each level.
Column = Summary | Mapping[str, int]

MOST_LEVELS = 6

_LABELS = ("Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max.")
_MISSING = "NA's"


def as_printed(figures: Summary) -> Summary:
    """The figures that a reader sees, which a key must be worked from."""
    return Summary(*map(Decimal, _numbers(figures)))


def vector_summary(figures: Summary, missing: int = 0) -> str:
    cells = _cells(figures, missing)
    width = max(map(len, [*cells, *cells.values()]))
    across = WIDTH // (width + 1)
    return "\n".join(
        " ".join(text.rjust(width) for text in row[start : start + across])
        for start in range(0, len(cells), across)
        for row in (list(cells), list(cells.values()))
    )


def frame_summary(columns: Mapping[str, Column], missing: Mapping[str, int] | None = None) -> str:
    """`missing` counts NA's by column. Past `MOST_LEVELS` levels, pool the rest as "(Other)"."""
    blocks: list[list[list[str]]] = [[]]
    for name, column in columns.items():
        lines = _column_lines(name, _cells(column, (missing or {}).get(name, 0)))
        if blocks[-1] and sum(len(other[0]) for other in [*blocks[-1], lines]) >= WIDTH:
            blocks.append([])
        blocks[-1].append(lines)
    depth = max(len(lines) for block in blocks for lines in block)
    printed = []
    for block in blocks:
        padded = [lines + [" " * len(lines[0])] * (depth - len(lines)) for lines in block]
        printed += ["".join(row).rstrip() for row in zip(*padded, strict=True)]
    return "\n".join(printed).rstrip()


def _numbers(figures: Summary) -> list[str]:
    """R first rounds away what is tiny beside the largest figure."""
    values = list(map(float, figures))
    places = max(0, round(7 - log10(max(map(abs, values)) or 1)))
    texts = significant([round(value, places) for value in values], 4)
    return [text.rjust(max(map(len, texts))) for text in texts]


def _cells(column: Column, missing: int) -> dict[str, str]:
    gaps = {_MISSING: missing} if missing else {}
    if isinstance(column, Summary):
        cells = dict(zip(_LABELS, _numbers(column), strict=True))
        return cells | {label: str(count) for label, count in gaps.items()}
    counts = {**column, **gaps}
    width = len(str(max(counts.values())))
    return {level: str(count).rjust(width) for level, count in counts.items()}


def _column_lines(name: str, cells: Mapping[str, str]) -> list[str]:
    """The heading and the cells, all of one width, each with the space that comes before it."""
    margin = max(map(len, cells))
    body = [f"{label:{margin}}:{text}  " for label, text in cells.items()]
    heading = " " * ((2 * margin - len(name)) // 2) + name
    width = max(map(len, [heading, *body]))
    return [f" {text:{width}}" for text in (heading, *body)]
