"""A boosted model's errors: along one run, and at the best round of several."""

from collections.abc import Sequence
from decimal import Decimal
from random import Random
from typing import NamedTuple

from examdrill.author import fmt, pick, plot

# The rounds that each drawn run is given.
_LIMIT = 1000


class Point(NamedTuple):
    rounds: int
    training: Decimal
    validation: Decimal


class Run(NamedTuple):
    rate: Decimal
    depth: int
    rounds: int
    training: Decimal
    validation: Decimal


def error_curves(points: Sequence[Point]) -> plot.Plot:
    training = [(point.rounds, point.training) for point in points]
    validation = [(point.rounds, point.validation) for point in points]
    errors = [error for _, error in training + validation]
    ticks = tuple((float(rounds), f"{rounds:,}") for rounds, _ in training)
    x = plot.Axis(0.0, ticks[-1][0] + ticks[0][0] / 2, ticks, "Rounds")
    y = plot.axis_over("RMSE", [min(errors), max(errors) + (max(errors) - min(errors)) / 8])
    marks: list[plot.Mark] = [
        plot.line(validation, "solid", "Validation"),
        plot.line(training, "dashed", "Training"),
        plot.dots(validation),
    ]
    best = min(validation, key=lambda point: point[1])
    # Each label keeps off the line, which is steep on its way down.
    marks += [
        plot.label(
            at, fmt.num(at[1]), "above-right" if at < best else "above" if at > best else "below"
        )
        for at in validation
    ]
    return plot.chart("The error as trees are added.", x, y, marks)


def draw_curve(
    rng: Random, least: float, step: int, best: int
) -> tuple[tuple[int, Decimal, Decimal], ...]:
    """The validation error falls fast, and creeps up again after the point numbered `best`."""
    fall, rise = rng.uniform(0.16, 0.28), rng.uniform(0.028, 0.04)
    gaps = [fall * ((best - n) / (best - 1)) ** 1.7 for n in range(1, best)]
    gaps += [rise * n for n in range(9 - best)]
    training = [1 + gap - 0.05 * (n + 2) for n, gap in enumerate(gaps[:best], 1)]
    training += [training[-1] * (0.6 + 0.4 * 0.82**n) for n in range(1, 9 - best)]
    return tuple(
        (step * n, _rmse(least * fitted), _rmse(least * (1 + gap)))
        for n, (fitted, gap) in enumerate(zip(training, gaps, strict=True), 1)
    )


def draw_runs(rng: Random, least: float) -> tuple[tuple[Decimal, int, int, Decimal, Decimal], ...]:
    """Two rates at three depths. Deeper trees and higher rates peak in fewer rounds."""
    depths = [rng.choice([1, 2]), rng.choice([3, 4]), rng.choice([6, 8])]
    slow, ideal = rng.choice(pick.decimals("0.01 0.02")), rng.choice([0, 0, 1, 1, 2])
    # No run peaks so near the limit that it might still have been improving.
    needed = rng.choice([700, 1150, 1150, 1850, 1850, 3000]) * rng.uniform(0.95, 1.05)

    def make() -> list[Run]:
        runs = []
        for rate in (slow, Decimal("0.1")):
            for place, depth in enumerate(depths):
                peak = needed * float(slow) / float(rate) * 0.62**place
                short = max(0.0, 1 - _LIMIT / peak)
                error = 1 + 0.08 * abs(place - ideal) + 0.04 * short + 0.015 * (rate > slow)
                training = 0.95 - 0.11 * place + 0.05 * short
                errors = (_rmse(least * (x + rng.uniform(0, 0.01))) for x in (training, error))
                runs.append(Run(rate, depth, min(_LIMIT, round(peak)), *errors))
        return runs

    runs = pick.draw_until(make, lambda runs: len({run.validation for run in runs}) == len(runs))
    return tuple((*run,) for run in rng.sample(runs, len(runs)))


def _rmse(value: float) -> Decimal:
    return Decimal(round(100 * value)).scaleb(-2)
