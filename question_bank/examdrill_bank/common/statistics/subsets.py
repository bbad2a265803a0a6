"""Searches through the subsets of a linear model's predictors."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Literal

Subset = frozenset[str]
Search = Literal["best", "forward", "backward"]


def candidates(rss: Mapping[Subset, Decimal], search: Search) -> list[list[Subset]]:
    """For each size from 0, the models that the search compares, with the lowest RSS first."""
    sizes = range(max(map(len, rss)) + 1)
    found: dict[int, list[Subset]] = {}
    last = None
    for size in reversed(sizes) if search == "backward" else sizes:
        reached = [
            subset
            for subset in rss
            if len(subset) == size and (search == "best" or last is None or len(subset ^ last) == 1)
        ]
        found[size] = sorted(reached, key=rss.__getitem__)
        last = found[size][0]
    return [found[size] for size in sizes]


def path(rss: Mapping[Subset, Decimal], search: Search) -> list[Subset]:
    """The model of each size that the search keeps."""
    return [models[0] for models in candidates(rss, search)]


def models_fitted(predictors: int, search: Search) -> int:
    """With the empty model and the full one."""
    return 1 << predictors if search == "best" else 1 + predictors * (predictors + 1) // 2
