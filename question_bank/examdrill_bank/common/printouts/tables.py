"""Vectors and tables of numbers, laid out as R prints them at `options(width = 72)`."""

from collections.abc import Iterable, Mapping, Sequence

from examdrill.author import Exact
from examdrill.author import fmt

WIDTH = 72


def common_places(values: Iterable[Exact]) -> int:
    """R gives numbers that print together the fewest decimal places that suit them all."""
    return max(fmt.places_shown(fmt.trimmed(value)) for value in values)


def column(values: Iterable[Exact]) -> list[str]:
    listed = list(values)
    places = common_places(listed)
    return [fmt.num(value, places) for value in listed]


def significant(values: Sequence[float], digits: int) -> list[str]:
    """R's `format(values, digits = digits)`, unpadded, for figures that no key depends on."""
    split = [f"{abs(value):.{digits - 1}e}".split("e") for value in values]
    needs = [(len(mantissa[2:].rstrip("0")), int(power)) for mantissa, power in split]
    places = max(0, *(after - power for after, power in needs))
    fixed = [f"{value or 0:.{places}f}" for value in values]
    scientific = [f"{value:.{max(needs)[0]}e}" for value in values]
    return min(fixed, scientific, key=lambda texts: max(map(len, texts)))


def named_vector(values: Mapping[str, Exact]) -> str:
    names, cells = list(values), column(values.values())
    width = max(map(len, [*names, *cells]))
    across = max(1, WIDTH // (width + 1))
    return "\n".join(
        " ".join(text.rjust(width) for text in row[start : start + across])
        for start in range(0, len(names), across)
        for row in (names, cells)
    )


def frame(
    columns: Mapping[str, Sequence[str]], rows: Sequence[str] = (), line_width: int | None = WIDTH
) -> str:
    """A data frame or matrix. Rows are numbered unless named, and wide ones continue below."""
    length = len(next(iter(columns.values())))
    names = ["", *(rows or map(str, range(1, length + 1)))]
    margin = [name.ljust(max(map(len, names))) for name in names]
    done: list[str] = []
    lines = margin
    for heading, cells in columns.items():
        width = 1 + max(map(len, [heading, *cells]))
        if line_width and lines is not margin and len(lines[0]) + width >= line_width:
            done, lines = done + lines, margin
        lines = [a + b.rjust(width) for a, b in zip(lines, [heading, *cells], strict=True)]
    return "\n".join(done + lines)


def matrix(header: Sequence[str], rows: Mapping[str, Sequence[str]]) -> list[str]:
    """The lines of a table that is given row by row."""
    columns = dict(zip(header, zip(*rows.values(), strict=True), strict=True))
    return [line.rstrip() for line in frame(columns, list(rows), line_width=None).splitlines()]


def sparse_matrix(columns: Mapping[str, Sequence[Exact]], rows: Sequence[str]) -> str:
    """Coefficients as glmnet returns them: a zero is a dot in the units place."""
    shown = {
        heading: [
            cell if value else "." + " " * len(cell.removeprefix("0"))
            for value, cell in zip(values, column(values), strict=True)
        ]
        for heading, values in columns.items()
    }
    lines = [f'{len(rows)} x {len(columns)} sparse Matrix of class "dgCMatrix"']
    return "\n".join(line.rstrip() for line in [*lines, *frame(shown, rows).splitlines()])
