"""Principal components as R prints them."""

from collections.abc import Mapping, Sequence
from decimal import Decimal

from examdrill.author import Code
from examdrill.author import exact
from examdrill_bank.common.printouts.tables import WIDTH, column, common_places, frame

_USUAL_DIGITS = 7


def printed(
    loadings: Mapping[str, Sequence[Decimal]], sdev: Sequence[Decimal], whole: bool
) -> Code:
    """`sdev` is only the first few standard deviations unless it is `whole`."""
    columns = list(zip(*loadings.values(), strict=True))
    which = ""
    if len(columns) < len(loadings):
        which = f"[, 1:{len(columns)}]" if columns[1:] else "[, 1, drop = FALSE]"
    cells = {f"PC{number}": column(values) for number, values in enumerate(columns, 1)}
    lines = [_call(f"pca$rotation{which}", columns), frame(cells, list(loadings))]
    if sdev:
        which = "" if whole else f"[1:{len(sdev)}]"
        lines += [_call(f"pca$sdev{which}", [sdev]), *_vector(column(sdev))]
    return Code("\n".join(lines))


def _call(name: str, columns: Sequence[Sequence[Decimal]]) -> str:
    """What to type for R to show these values in full."""
    call = f"round({name}, {max(map(common_places, columns))})"
    digits = max(map(_digits_needed, columns))
    return f"> print({call}, digits = {digits})" if digits > _USUAL_DIGITS else f"> {call}"


def _digits_needed(values: Sequence[Decimal]) -> int:
    """A column gets all its places as soon as one of the values that need them is shown whole."""
    places = common_places(values)
    longest = [value for value in values if exact.places_needed(value) == places]
    return min(value.adjusted() + 1 + places for value in longest)


def _vector(cells: Sequence[str]) -> list[str]:
    width, margin = 1 + max(map(len, cells)), len(f"[{len(cells)}]")
    across = max(1, (WIDTH - margin) // width)
    return [
        f"[{at + 1}]".rjust(margin) + "".join(cell.rjust(width) for cell in cells[at : at + across])
        for at in range(0, len(cells), across)
    ]
