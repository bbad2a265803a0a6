"""The second biplot of `read-biplot`: the same data, left in their own units."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from math import hypot
from random import Random
from statistics import linear_regression

from examdrill.author import Misconception, Page
from examdrill.author import exact, plot
from examdrill_bank.unsupervised._arrows import Pair

SCALED_AS_SPREAD = Misconception(
    "spread-from-scaled-loading", "Reading a variable's spread from a standardized analysis"
)
SECOND_AS_FIRST = Misconception("spread-from-second-component", "Taking PC2 for the widest spread")
SHORT_AS_WIDE = Misconception(
    "short-arrow-as-wide", "Thinking that a wide variable gets less weight"
)

Loadings = Mapping[str, Pair]

# The share of each standardized variable's variance that the two components hold.
_HELD = 0.85


def ruler(unscaled: Loadings) -> str | None:
    """The variable that all but makes up PC1, if there is one."""
    return next((name for name, (a, _) in unscaled.items() if 10 * abs(a) >= 9), None)


def unscaled_loadings(loadings: Sequence[Pair], deviations: Sequence[int]) -> list[Pair]:
    """The first two components of the same data, left in their own units."""
    rows = [(float(a), float(b)) for a, b in loadings]
    # Each variable's direction has length 1, which settles the two components' variances.
    slope, height = linear_regression([a * a for a, _ in rows], [b * b for _, b in rows])
    first, second = -slope / height, 1 / height
    matrix = [
        [
            deviations[i]
            * deviations[j]
            * (1 if i == j else _HELD * (first * a * c + second * b * d))
            for j, (c, d) in enumerate(rows)
        ]
        for i, (a, b) in enumerate(rows)
    ]
    columns = []
    for _ in range(2):
        variance, vector = _leading(matrix)
        matrix = [
            [cell - variance * u * v for cell, v in zip(row, vector, strict=True)]
            for row, u in zip(matrix, vector, strict=True)
        ]
        columns.append([Decimal(round(100 * x)).scaleb(-2) for x in vector])
    return list(zip(*columns, strict=True))


def _leading(matrix: list[list[float]]) -> tuple[float, list[float]]:
    """A covariance's largest eigenvalue and its vector, by squaring. numpy is slow to import."""
    power = matrix
    for _ in range(9):
        trace = sum(row[i] for i, row in enumerate(power))
        power = [[_dot(row, other) / trace**2 for other in power] for row in power]
    longest = max(power, key=lambda row: hypot(*row))
    vector = [x / hypot(*longest) for x in longest]
    return hypot(*(_dot(row, vector) for row in matrix)), vector


def _dot(first: Sequence[float], second: Sequence[float]) -> float:
    return sum(a * b for a, b in zip(first, second, strict=True))


def draw_scores(
    rng: Random, scaled: Loadings, unscaled: Loadings, deviations: Mapping[str, int]
) -> tuple[Pair, ...]:
    """Some cases' unscaled scores, from standardized values that the scaled loadings could give."""
    scores = []
    for _ in range(15):
        x, y = rng.uniform(-2.4, 2.4), rng.uniform(-2, 2)
        values = {
            name: deviations[name] * (x * float(a) + y * float(b) + rng.uniform(-0.6, 0.6))
            for name, (a, b) in scaled.items()
        }
        first, second = (
            Decimal(round(sum(value * float(unscaled[name][i]) for name, value in values.items())))
            for i in (0, 1)
        )
        scores.append((first, second))
    return tuple(scores)


def unscaled_biplot(unscaled: Loadings, scores: Sequence[Pair]) -> plot.Plot:
    furthest = max(abs(x) for pair in scores for x in pair)
    half = next(
        half
        for power in range(furthest.adjusted() - 1, furthest.adjusted() + 2)
        for size in (1, 2, 3, 5)
        if 2 * (half := Decimal(size).scaleb(power)) >= furthest
    )
    x, y = (plot.axis(title, -2 * half, 2 * half, half) for title in ("PC1", "PC2"))
    # The longest arrow must leave room for its name.
    times, places = half * Decimal("1.2"), max(0, 1 - half.adjusted())
    tips = {
        name: (exact.rounded(times * a, places), exact.rounded(times * b, places))
        for name, (a, b) in unscaled.items()
    }
    marks: list[plot.Mark] = [plot.dots(scores, "speck")]
    marks += [plot.arrow((0, 0), tip) for tip in tips.values() if any(tip)]
    # The other arrows crowd round the origin, where names would overprint.
    first, second = _leaders(unscaled)
    marks += [
        plot.label(tips[first], first, "right" if tips[first][0] > 0 else "left"),
        plot.label(tips[second], second, "above" if tips[second][1] > 0 else "below"),
    ]
    caption = "In the original units. Two arrows are named."
    return plot.chart(caption, x, y, marks, square=True)


def _leaders(unscaled: Loadings) -> tuple[str, str]:
    """The variable that leads PC1, and the one of the rest that leads PC2."""
    first = max(unscaled, key=lambda name: abs(unscaled[name][0]))
    return first, max((n for n in unscaled if n != first), key=lambda n: abs(unscaled[n][1]))


def ask_widest(page: Page, scaled: Loadings, unscaled: Loadings, options: dict[str, str]) -> None:
    key, second = _leaders(unscaled)
    part = page.choice("widest", key, options)
    part.ask("Which variable do the biplots suggest has the largest variance in its own units?")
    part.hint("PC1 is the direction of most variance. Which analysis still knows the units?")
    part.step(f"""Standardizing gives every variable a variance of 1, so only the other biplot can
        tell. There PC1, the direction of most variance, is almost all `{key}`.""")
    part.trap(SCALED_AS_SPREAD, max(scaled, key=lambda name: abs(scaled[name][0])))
    part.why("That leads PC1 after standardizing, when every variable has the same variance.")
    part.trap(SECOND_AS_FIRST, second)
    part.why("In the original units that leads PC2, which has less variance than PC1.")
    part.trap(SHORT_AS_WIDE, min(unscaled, key=lambda name: sum(x * x for x in unscaled[name])))
    part.why("Without standardizing, a variable with a small variance gets a short arrow.")
