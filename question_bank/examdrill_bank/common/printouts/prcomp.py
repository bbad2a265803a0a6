"""Principal components as R prints them."""

from collections.abc import Mapping, Sequence
from decimal import Decimal

from examdrill.author import Code
from examdrill_bank.common.printouts.tables import column, common_places, frame


def printed(
    loadings: Mapping[str, Sequence[Decimal]], sdev: Sequence[Decimal], whole: bool
) -> Code:
    """`sdev` is only the first few standard deviations unless it is `whole`."""
    columns = {
        f"PC{number}": column(values)
        for number, values in enumerate(zip(*loadings.values(), strict=True), 1)
    }
    places, shown = common_places(x for row in loadings.values() for x in row), len(columns)
    which = ""
    if shown < len(loadings):
        which = f"[, 1:{shown}]" if shown > 1 else "[, 1, drop = FALSE]"
    lines = [f"> round(pca$rotation{which}, {places})", frame(columns, list(loadings), None)]
    if sdev:
        cells = column(sdev)
        lines.append(
            f"> round(pca$sdev{'' if whole else f'[1:{len(sdev)}]'}, {common_places(sdev)})"
        )
        lines.append(" ".join(["[1]", *(cell.rjust(max(map(len, cells))) for cell in cells)]))
    return Code("\n".join(lines))
