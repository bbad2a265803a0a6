"""Clouds of residuals: how to draw one with a pattern, and how to tell which pattern one has."""

from collections.abc import Sequence
from decimal import Decimal
from functools import cache
from random import Random
from statistics import NormalDist, fmean, pstdev
from typing import Literal

from examdrill.author import exact

Pattern = Literal["even", "widening", "narrowing", "curve", "outlier"]
Shape = Literal["normal", "right", "left", "heavy", "light"]
Tail = Literal["longer", "same", "shorter"]
Cloud = tuple[tuple[Decimal, Decimal], ...]

# Each shape's lower tail and upper tail, against a normal's.
TAILS: dict[Shape, tuple[Tail, Tail]] = {
    "normal": ("same", "same"),
    "right": ("shorter", "longer"),
    "left": ("longer", "shorter"),
    "heavy": ("longer", "longer"),
    "light": ("shorter", "shorter"),
}

_BLOCKS, _BLOCK = 10, 9
_NORMAL = NormalDist()


def draw_cloud(rng: Random, top: float, pattern: Pattern, *, skewed: bool, scaled: bool) -> Cloud:
    """Fitted values up to `top`. Residuals are `scaled` by them, as a gamma's Pearson's are."""
    bend, odd = rng.choice([-1, 1]), rng.randrange(2 * _BLOCK, 8 * _BLOCK)
    # Every block of neighbours gets the whole range of noise, so that chance makes no pattern.
    strata = [n for _ in range(_BLOCKS) for n in rng.sample(range(_BLOCK), _BLOCK)]
    # A steady spread needs fitted values well above 0, so that no amount is negative.
    least, steady = (0.22, 0.075) if skewed else (0.4, 0.11)
    least, points = 0.15 if scaled or pattern == "widening" else least, []
    for place, stratum in enumerate(strata):
        along = (place + rng.random()) / len(strata)
        share = least + (1 - least) * along
        z = _NORMAL.inv_cdf(0.01 + 0.98 * (stratum + rng.random()) / _BLOCK)
        spreads = {"widening": 0.36 * share, "narrowing": 0.42 - 0.37 * along, "curve": 0.05}
        spread = spreads.get(pattern, steady) * (
            3 if scaled and pattern in ("even", "curve") else 1
        )
        if skewed:
            # Wilson and Hilferty's cube makes a gamma variable with this coefficient of variation.
            cv = spread if scaled else spread / share
            z = ((1 - cv * cv / 9 + z * cv / 3) ** 3 - 1) / cv
        residual = spread * z
        if pattern == "curve":
            residual += bend * (0.75 if scaled else 0.33) * ((2 * along - 1) ** 2 - 1 / 3)

        if pattern == "outlier" and place == odd:
            residual = rng.uniform(0.8, 0.95)
        shown = _hundredths(residual) if scaled else Decimal(round(top * residual))
        points.append((Decimal(round(top * share)), shown))
    return tuple(points)


def pattern_of(cloud: Cloud) -> Pattern | None:
    """By fifths of the cloud from left to right. None if no one pattern is plain."""
    ordered, n = [residual for _, residual in sorted(cloud)], len(cloud)
    fifths = [sorted(ordered[k * n // 5 : (k + 1) * n // 5]) for k in range(5)]
    middles = [fifth[len(fifth) // 2] for fifth in fifths]
    # Each fifth's range, without its sixth at each end.
    widths = [fifth[-1 - len(fifth) // 6] - fifth[len(fifth) // 6] for fifth in fifths]
    (left, *_, right), typical = widths, sorted(widths)[2]
    bend = abs(middles[0] + middles[4] - 2 * middles[2])
    second, largest = sorted(map(abs, ordered))[-2:]
    if not min(widths) or abs(middles[0] - middles[4]) > max(widths):
        return None
    if 2 * bend > 3 * typical:
        return "curve" if bend > 2 * typical and max(widths) < 2 * min(widths) else None
    if largest > 2 * second:
        return "outlier" if largest > 3 * second and max(widths) < 2 * min(widths) else None
    if 2 * max(widths) < 3 * min(widths):
        return "even" if 2 * bend < typical else None
    if 2 * right > 5 * left:
        return "widening"
    return "narrowing" if 2 * left > 5 * right else None


def draw_residuals(rng: Random, shape: Shape, size: float) -> tuple[Decimal, ...]:
    """Sorted residuals with a mean of 0, and `size` for their standard deviation."""
    n, force = rng.randint(80, 100), rng.uniform(0.9, 1.1)
    zs = [float(z) + rng.gauss(0, 0.06) for z in normal_scores(n)]
    if shape in ("right", "left"):
        sign = 1 if shape == "right" else -1
        zs = [sign * 1.42 ** (sign * force * z) for z in zs]
    elif shape == "heavy":
        zs = [z + 0.15 * force * z**3 for z in zs]
    elif shape == "light":
        zs = [_NORMAL.cdf(force * z) for z in zs]
    centre, spread = fmean(zs), pstdev(zs)
    return tuple(Decimal(round(size * (z - centre) / spread)) for z in sorted(zs))


def aligned(residuals: Sequence[Decimal]) -> list[Decimal]:
    """Sorted, and rescaled to have a normal's quartiles, as R's `qqline` has. Empty if flat."""
    ordered, at = sorted(residuals), len(residuals) // 4
    low, high = ordered[at], ordered[-1 - at]
    scale = exact.ratio(normal_scores(len(ordered))[-1 - at], high - low)
    if scale is None:
        return []
    return [exact.rounded(scale * exact.fraction(2 * r - low - high), 2) for r in ordered]


@cache
def normal_scores(n: int) -> tuple[Decimal, ...]:
    """Where a Q-Q plot puts n sorted values, to the two places that are plotted."""
    return tuple(_hundredths(_NORMAL.inv_cdf((rank + 0.5) / n)) for rank in range(n))


def shape_of(ordered: Sequence[Decimal]) -> Shape | None:
    """By how far the last three `aligned` points each way are from the line. None if unclear."""
    expected = exact.mean(normal_scores(len(ordered))[-3:])
    gaps = [10 * (end - expected) for end in (-exact.mean(ordered[:3]), exact.mean(ordered[-3:]))]
    tails = tuple(
        "longer" if gap >= 5 else "shorter" if gap <= -5 else "same" if abs(gap) <= 2 else None
        for gap in gaps
    )
    return next((shape for shape, own in TAILS.items() if own == tails), None)


def _hundredths(value: float) -> Decimal:
    return Decimal(round(100 * value)).scaleb(-2)
