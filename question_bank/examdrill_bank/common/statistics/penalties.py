"""The penalties of ridge, the lasso and the elastic net."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from examdrill.author import Worked
from examdrill.author import added, worked


def elastic_net(slopes: Iterable[Decimal], lasso_share: Decimal | int) -> Decimal:
    """The elastic net's penalty: the lasso's at a share of 1, and ridge's at 0."""
    return sum((lasso_share * abs(b) + (1 - lasso_share) * b * b for b in slopes), Decimal(0))


def penalty_route(slopes: Sequence[Decimal], lasso_share: Decimal) -> Worked:
    squares = added(worked(b) ** 2 for b in slopes)
    return lasso_share * worked(elastic_net(slopes, 1)) + (1 - lasso_share) * squares
