"""Principal components: drawn from a real correlation matrix, and printed as R prints them."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from random import Random

from examdrill.author import Code
from examdrill_bank._r_output import column, common_places, frame

Loadings = dict[str, tuple[Decimal, ...]]


def draw_components(rng: Random, names: Sequence[str]) -> tuple[Loadings, list[float]]:
    """Two components' loadings, and all five variances, of variables in groups of three and two."""
    # numpy is slow to import, and only this draw needs it.
    import numpy as np

    strengths = [rng.uniform(0.55, 0.95) for _ in names]
    link = rng.uniform(0.15, 0.6)
    factors = [[1 if (i < 3) == (j < 3) else link for i in range(5)] for j in range(5)]
    correlations = np.outer(strengths, strengths) * factors
    np.fill_diagonal(correlations, 1)
    variances, vectors = np.linalg.eigh(correlations)
    # A component's sign is arbitrary, so the seed decides it and not the linear algebra library.
    leading = vectors[:, :-3:-1] * np.sign(vectors[-1, :-3:-1]) * rng.choices([1, -1], k=2)
    loadings = {
        name: tuple(Decimal(round(100 * value)).scaleb(-2) for value in row)
        for name, row in zip(names, leading.tolist(), strict=True)
    }
    return loadings, variances[::-1].tolist()


def printed(
    loadings: Mapping[str, Sequence[Decimal]], sdev: Sequence[Decimal], whole: bool
) -> Code:
    """`sdev` is only the first few standard deviations unless it is `whole`."""
    columns = {
        f"PC{number}": column(values)
        for number, values in enumerate(zip(*loadings.values(), strict=True), 1)
    }
    places, shown = common_places(x for row in loadings.values() for x in row), len(columns)
    which = (
        "" if shown == len(loadings) else f"[, 1:{shown}]" if shown > 1 else "[, 1, drop = FALSE]"
    )
    lines = [f"> round(pca$rotation{which}, {places})", frame(columns, list(loadings), None)]
    if sdev:
        cells = column(sdev)
        lines.append(
            f"> round(pca$sdev{'' if whole else f'[1:{len(sdev)}]'}, {common_places(sdev)})"
        )
        lines.append(" ".join(["[1]", *(cell.rjust(max(map(len, cells))) for cell in cells)]))
    return Code("\n".join(lines))
