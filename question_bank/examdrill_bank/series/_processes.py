"""Recognizing a process from its plots, and drawing series in which it is unmistakable."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate
from random import Random
from typing import NamedTuple

from examdrill.author import Misconception
from examdrill.author import exact, pick
from examdrill_bank.common.statistics.descriptive import correlation
from examdrill_bank.common.statistics.time_series import autocorrelations, changes

AS_NOISE = Misconception("pattern-as-white-noise", "Taking a pattern for white noise")
AS_POSITIVE = Misconception("false-geometric-decay", "Seeing a geometric decay that is not there")
AS_NEGATIVE = Misconception("false-alternation", "Seeing an alternation that is not there")
AS_WALK = Misconception("stationary-as-random-walk", "Taking a stationary series for a random walk")
AS_SEASON = Misconception("false-season", "Seeing a season that is not there")
AS_TREND = Misconception("false-trend", "Seeing a fixed trend that is not there")
CHANGES_AS_NOISE = Misconception(
    "trend-as-random-walk", "Calling it a random walk when the changes are not white noise"
)

CHART_LAGS = range(1, 9)
CHART_LENGTH = 48


class Process(NamedTuple):
    """What it `shows`, why that marks it, and the `mistake` of choosing it for another."""

    option: str
    shows: str
    because: str
    mistake: Misconception
    wordings: tuple[str, ...]


BY_CORRELOGRAM = {
    "white-noise": Process(
        "A white noise process",
        "autocorrelations that stay between the dashed lines",
        "None is larger than chance would give, as for white noise.",
        AS_NOISE,
        ("white noise", "WN"),
    ),
    "positive": Process(
        "AR(1) with a slope near 0.6",
        "positive autocorrelations that die away within a few lags",
        "In an AR(1) model they are powers of the slope: here about 0.6, 0.36, 0.22 and so on.",
        AS_POSITIVE,
        ("positive AR(1)", "AR(1) with a positive slope"),
    ),
    "negative": Process(
        "AR(1) with a slope near $-0.6$",
        "autocorrelations that start negative, alternate in sign and die away",
        "In an AR(1) model they are powers of the slope: here about $-0.6$, 0.36 and so on.",
        AS_NEGATIVE,
        ("negative AR(1)", "AR(1) with a negative slope"),
    ),
    "walk": Process(
        "A random walk process",
        "autocorrelations that start near 1 and fall only slowly",
        "Shocks that never fade keep distant values alike, as in a random walk.",
        AS_WALK,
        ("random walk", "RW"),
    ),
}
BY_CHART = {
    "noise": Process(
        "White noise around a constant mean",
        "a stable level, and changes with an autocorrelation near $-0.5$ at lag 1 only",
        "Differencing white noise does that: each shock enters one change and leaves the next.",
        AS_NOISE,
        ("white noise", "WN"),
    ),
    "season": Process(
        "White noise around a seasonal pattern",
        "a stable level, and changes with strong positive autocorrelations at lags 4 and 8",
        "The same rises and falls come back every four quarters, which is a seasonal pattern.",
        AS_SEASON,
        ("seasonal", "seasonality"),
    ),
    "trend": Process(
        "White noise around a linear trend",
        "a moving level, and changes with an autocorrelation near $-0.5$ at lag 1 only",
        "Each shock is undone in the next quarter, so the series keeps returning to a line.",
        AS_TREND,
        ("linear trend", "linear trend in time", "trend"),
    ),
    "walk": Process(
        "A random walk, possibly with drift",
        "a moving level, and changes with no significant autocorrelation",
        "A series whose changes are white noise is a random walk.",
        CHANGES_AS_NOISE,
        ("random walk", "random walk with drift", "RW"),
    ),
    "momentum": Process(
        "Changes that are AR(1), with a positive slope",
        "a moving level, and changes whose autocorrelations start positive and die away",
        "That decay marks an AR(1) model, and it is the changes that show it.",
        AS_POSITIVE,
        ("AR(1) changes", "AR(1) in differences"),
    ),
}


def limit(length: int) -> Fraction:
    """Two standard errors of an autocorrelation of white noise."""
    return 2 / exact.sqrt(length)


def read_correlogram(correlations: Sequence[Decimal], length: int) -> str | None:
    """The process that the autocorrelations at 6 lags or more plainly show, if there is one."""
    rs = list(map(exact.fraction, correlations))
    if max(map(abs, rs)) < limit(length):
        return "white-noise"
    if rs[0] > Fraction(9, 10) and min(rs[:6]) > Fraction(1, 2):
        return "walk"
    for name, slope in (("positive", Fraction(3, 5)), ("negative", Fraction(-3, 5))):
        if all(abs(r - slope**lag) < Fraction(3, 20) for lag, r in enumerate(rs, 1)):
            return name
    return None


def draw_correlogram(rng: Random) -> tuple[Decimal, ...]:
    """Of 100 observations, at 10 lags."""
    name = rng.choice(list(BY_CORRELOGRAM))
    if name == "walk":
        fall = rng.randint(35, 50)
        values = [(1000 - fall * lag + rng.randint(-8, 8)) / 1000 for lag in range(1, 11)]
    elif name == "white-noise":
        values = [rng.uniform(-0.14, 0.14) for _ in range(10)]
    else:
        slope = rng.uniform(0.56, 0.65) * (1 if name == "positive" else -1)
        values = [slope**lag + rng.uniform(-0.05, 0.05) for lag in range(1, 11)]
    return tuple(Decimal(round(100 * value)).scaleb(-2) for value in values)


def read_chart(series: Sequence[int]) -> str | None:
    """The process that a quarterly series and its changes plainly show, if there is one."""
    steps = changes(series)
    if len(set(steps)) == 1:
        return None
    [persistence], rs = autocorrelations(series, [1]), autocorrelations(steps, CHART_LAGS)
    quiet = Fraction(17, 20) * limit(len(steps))
    is_stable, is_moving = persistence < Fraction(1, 5), persistence > Fraction(4, 5)

    def is_quiet(values: Sequence[Fraction]) -> bool:
        return all(abs(value) < quiet for value in values)

    if is_stable and min(rs[3], rs[7]) > Fraction(3, 5):
        return "season"
    if Fraction(-13, 20) < rs[0] < Fraction(-21, 50) and is_quiet(rs[1:]):
        # White noise can slope by chance, and a trend could then be defended.
        slope = correlation(range(len(series)), series) or Fraction(0)
        is_flat = is_stable and abs(slope) < Fraction(1, 6)
        return "trend" if is_moving else "noise" if is_flat else None
    if is_moving and abs(rs[0]) < Fraction(3, 25) and is_quiet(rs):
        return "walk"
    if is_moving and rs[0] > rs[1] > max(rs[2], quiet) and rs[0] > Fraction(11, 20):
        return "momentum" if rs[2] > 0 and is_quiet(rs[4:]) else None
    return None


def draw_chart(rng: Random, level: int) -> tuple[int, ...]:
    name = rng.choice(list(BY_CHART))
    return pick.draw_until(lambda: _simulate(rng, name, level), lambda ys: read_chart(ys) == name)


def _simulate(rng: Random, name: str, level: int) -> tuple[int, ...]:
    shocks = [rng.gauss(0, 1) for _ in range(CHART_LENGTH)]
    drift = rng.choice([-1, 1]) * rng.uniform(2, 3)
    if name == "noise":
        path = [20 * shock for shock in shocks]
    elif name == "season":
        season = rng.sample([-40, -15, 15, 40], 4)
        path = [season[t % 4] + 10 * shock for t, shock in enumerate(shocks)]
    elif name == "trend":
        path = [drift * t + 10 * shock for t, shock in enumerate(shocks)]
    elif name == "walk":
        path = list(accumulate(drift + 7 * shock for shock in shocks))
    else:
        steps = accumulate(shocks, lambda last, shock: 0.7 * last + shock)
        path = list(accumulate(drift + 3 * step for step in steps))
    middle = (min(path) + max(path)) / 2
    return tuple(round(level + value - middle) for value in path)
