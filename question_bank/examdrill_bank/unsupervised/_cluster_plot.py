"""The plot of clusters in `elbow-and-clusters`, which shows whether the inputs were scaled."""

from decimal import Decimal
from itertools import pairwise
from random import Random
from statistics import covariance, fmean
from typing import Literal

from examdrill.author import Misconception, Page
from examdrill.author import fmt, pick, plot, require
from examdrill_bank.common.scenarios.components import SETTINGS, SettingName

UNSCALED = Misconception(
    "missed-unscaled-inputs", "Missing that one variable's scale rules the clusters"
)
NARROW_RULES = Misconception(
    "narrow-variable-rules", "Thinking that the narrower variable rules a distance"
)
SAW_BANDS = Misconception(
    "saw-unscaled-inputs", "Judging the scaling by the axes and not the clusters"
)

Cloud = tuple[tuple[tuple[Decimal, Decimal], ...], ...]
Spot = tuple[int, int]

_SHAPES: tuple[Literal["dot", "ring", "cross", "triangle"], ...] = (
    "dot",
    "ring",
    "cross",
    "triangle",
)
_CORNERS = [(-1.1, -1.1), (-1.1, 1.1), (1.1, -1.1), (1.1, 1.1)]


def _ranges(cloud: Cloud) -> list[Decimal]:
    columns = zip(*(point for cluster in cloud for point in cluster), strict=True)
    return [max(column) - min(column) for column in columns]


def _is_banded(cloud: Cloud, axis: int) -> bool:
    """Whether the clusters are cut apart by this variable alone."""
    spans = sorted((min(p[axis] for p in points), max(p[axis] for p in points)) for points in cloud)
    return all(high < low for (_, high), (low, _) in pairwise(spans))


def require_cloud(cloud: Cloud, axes: tuple[str, str]) -> None:
    fits = 2 <= len(cloud) <= 4 and all(2 <= len(cluster) <= 50 for cluster in cloud)
    require(fits, "cloud", "needs 2 to 4 clusters of 2 to 50 points")
    narrow, wide = sorted(ranges := _ranges(cloud))
    require(wide > 5 * narrow > 0, "cloud", "needs one range that is over five times the other")
    is_clear = not _is_banded(cloud, ranges.index(narrow))
    require(is_clear, "cloud", "is cut apart by its narrower variable, which settles nothing")
    are_named = axes[0] != axes[1] and max(map(len, axes)) <= 20
    require(are_named, "axes", "needs two different names of up to 20 characters")


def ask_scaling(page: Page, cases: str, cloud: Cloud, axes: tuple[str, str]) -> None:
    ranges = _ranges(cloud)
    wide = ranges.index(max(ranges))
    points = [point for cluster in cloud for point in cluster]
    x, y = (plot.axis_over(name, (point[i] for point in points), 5) for i, name in enumerate(axes))
    marks = [
        plot.dots(cluster, shape, f"Cluster {number}")
        for number, (cluster, shape) in enumerate(zip(cloud, _SHAPES, strict=False), 1)
    ]
    page.say(f"A colleague has clustered some of the {cases} by K-means on just two variables.")
    page.say(plot.chart("The colleague's clusters, in the original units.", x, y, marks))
    options = {str(i): f"Unscaled, so `{name}` ruled" for i, name in enumerate(axes)}
    options["scaled"] = "Standardized, so both counted"
    is_raw = _is_banded(cloud, wide)
    part = page.choice("scaling", str(wide) if is_raw else "scaled", options)
    part.ask("What does the plot suggest about the two variables when they were clustered?")
    part.wording("scaled", "standardized", "scaled", "both")
    part.hint("Could you tell a point's cluster from one variable alone? Compare the axes' ranges.")
    spans = f"""`{axes[wide]}` spans {fmt.grouped(ranges[wide])} and `{axes[1 - wide]}` only
        {fmt.grouped(ranges[1 - wide])}, so `{axes[wide]}` would rule an unscaled distance."""
    if is_raw:
        seen = (
            f"The clusters are bands of `{axes[wide]}`, and take no notice of `{axes[1 - wide]}`."
        )
        part.trap(UNSCALED, "scaled", seen)
    else:
        seen = f"Two clusters overlap in `{axes[wide]}`, and differ in `{axes[1 - wide]}`."
        part.trap(
            SAW_BANDS, str(wide), f"Unscaled clusters would be bands of `{axes[wide]}`. {seen}"
        )
    part.trap(NARROW_RULES, str(1 - wide), spans)
    part.step(spans, seen)


def draw_cloud(rng: Random, setting: SettingName) -> tuple[tuple[str, str], Cloud]:
    """Three groups at corners of a square, clustered with or without scaling."""
    pairs = [
        (a, b)
        for a in SETTINGS[setting].variables
        for b in SETTINGS[setting].variables
        if a.deviation >= 8 * b.deviation
    ]
    variables, is_scaled = rng.sample(rng.choice(pairs), 2), rng.random() < 0.4
    wide = int(variables[1].deviation > variables[0].deviation)

    def scatter(*corner: float) -> list[Spot]:
        across, up = (
            [round(v.mean + v.deviation * (z + rng.uniform(-0.75, 0.75))) for _ in range(12)]
            for v, z in zip(variables, corner, strict=True)
        )
        return sorted(set(zip(across, up, strict=True)))

    def make() -> Cloud:
        groups = [scatter(*corner) for corner in rng.sample(_CORNERS, 3)]
        spots = [spot for group in groups for spot in group]
        scales = [covariance(column, column) ** 0.5 for column in zip(*spots, strict=True)]
        if not is_scaled:
            groups = _bands(spots, wide)
        # K-means must stop at these clusters on one scale, and not on the other.
        if _is_settled(groups, scales) != is_scaled or _is_settled(groups, [1, 1]) == is_scaled:
            return ()
        return tuple(tuple((Decimal(x), Decimal(y)) for x, y in group) for group in groups)

    def is_clear(cloud: Cloud) -> bool:
        return bool(cloud) and _is_banded(cloud, wide) != is_scaled and min(map(len, cloud)) >= 4

    return (variables[0].name, variables[1].name), pick.draw_until(make, is_clear)


def _bands(spots: list[Spot], axis: int) -> list[list[Spot]]:
    """Cut at the widest gap, and then cut the larger side at its mean."""
    ordered = sorted(spots, key=lambda spot: spot[axis])
    cut = max(range(1, len(ordered)), key=lambda n: ordered[n][axis] - ordered[n - 1][axis])
    small, large = sorted((ordered[:cut], ordered[cut:]), key=len)
    middle = fmean(spot[axis] for spot in large)
    return [
        small,
        *([spot for spot in large if (spot[axis] < middle) == side] for side in (True, False)),
    ]


def _is_settled(groups: list[list[Spot]], scales: list[float]) -> bool:
    """Whether K-means would stop here: every point is nearest to its own cluster's mean."""
    centres = [[fmean(column) for column in zip(*group, strict=True)] for group in groups]

    def nearest(x: int, y: int) -> int:
        gaps = [((x - a) / scales[0]) ** 2 + ((y - b) / scales[1]) ** 2 for a, b in centres]
        return gaps.index(min(gaps))

    return all(nearest(*spot) == n for n, group in enumerate(groups) for spot in group)
