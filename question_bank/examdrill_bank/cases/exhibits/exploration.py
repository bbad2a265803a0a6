"""What is shown of the data before any model is fitted."""

from collections import Counter
from decimal import Decimal
from fractions import Fraction
from itertools import product
from math import log10
from typing import NamedTuple

import numpy as np

from examdrill.author import Code
from examdrill.author import exact, fmt
from examdrill_bank.cases.fitting import Array, insist, is_factor
from examdrill_bank.cases.fitting.scores import auc
from examdrill_bank.cases.plan import Plan
from examdrill_bank.cases.preparation import Prepared
from examdrill_bank.cases.rounding import figure, to_digits
from examdrill_bank.cases.script import listing
from examdrill_bank.common.printouts.summary import as_printed, frame_summary, vector_summary
from examdrill_bank.common.printouts.tables import column, frame
from examdrill_bank.common.statistics.descriptive import Summary, bin_counts, quartiles
from examdrill_bank.explore._gaps import Column
from examdrill_bank.explore._histogram import BARS, skew_of
from examdrill_bank.features.combine_levels import ALIKE, UNLIKE


class Group(NamedTuple):
    """Some rows: how many or their exposure, and their mean, which for an event is in percent."""

    size: int
    mean: Decimal


class Outcome(NamedTuple):
    """A yes or no for each row: the event itself, or else a target that is above `threshold`."""

    happens: Array
    threshold: Decimal


class Audit(NamedTuple):
    numeric: dict[str, Summary]
    factors: dict[str, dict[str, int]]
    missing: dict[str, int]
    listing: Code


class Spread(NamedTuple):
    edges: list[int]
    counts: list[int]
    summary: Summary
    listing: Code


class Correlations(NamedTuple):
    matrix: dict[str, tuple[Decimal, ...]]
    listing: Code


def shown_mean(plan: Plan, mean: float) -> Decimal:
    if plan.is_event:
        return figure(100 * mean, 1)
    return figure(mean, 0 if plan.is_amount else 3 if plan.mean > 0.1 else 4)


def outcome(plan: Plan, data: Prepared) -> Outcome:
    if plan.is_event:
        return Outcome(data.y > 0, Decimal(0))
    threshold = to_digits(1.4 * plan.mean, 2).normalize() + 0
    return Outcome(data.y > float(threshold) * data.exposure + 1e-9, threshold)


def lone_aucs(plan: Plan, data: Prepared) -> dict[str, Decimal]:
    happens = outcome(plan, data).happens
    aucs = {name: auc(happens, data.clean[name]) for name in plan.offered}
    return {name: figure(max(value, 1 - value), 2) for name, value in aucs.items()}


def audit(plan: Plan, data: Prepared) -> Audit:
    s = plan.story
    names = [c.name for c in s.numerics] + [s.grouping.name, s.first.name, s.second.name]
    columns = {name: data.raw[name] for name in names}
    numeric = {name: _summary(x) for name, x in columns.items() if not is_factor(x)}
    factors = {
        n: dict(sorted(Counter(x.tolist()).items())) for n, x in columns.items() if is_factor(x)
    }
    missing = {s.gappy.name: int(np.isnan(columns[s.gappy.name]).sum())}
    output = frame_summary({**numeric, **factors}, missing)
    return Audit(
        numeric, factors, missing, listing(f"summary(data[{_vector(names)}])", output=output)
    )


def spread(plan: Plan, data: Prepared) -> Spread:
    skewed = plan.story.skewed
    x, edges = data.clean[skewed.name], list(range(0, skewed.span[1] + 1, skewed.span[1] // BARS))
    counts, summary = bin_counts(x.astype(int).tolist(), edges), _summary(x)
    insist(skew_of(counts) == plan.shape.replace("zeros", "right"), "the skew is unclear")
    shown = listing(f"summary(data${skewed.name})", output=vector_summary(summary))
    return Spread(edges, counts, as_printed(summary), shown)


def gaps(plan: Plan, data: Prepared) -> Column:
    happens, name = outcome(plan, data).happens, plan.story.gappy.name
    counts = data.gaps.sum(), happens[data.gaps].sum(), len(happens), happens.sum()
    found = Column(name, False, *map(int, counts))
    is_clear = found.z_squared > 16 if found.is_telling else found.z_squared < 1.5
    is_fitted = (
        data.y[data.gaps & data.train].astype(bool).sum() > 0 and 0 < found.hits < found.gaps
    )
    insist(is_clear and is_fitted and found.treatment == plan.gaps, "the gaps are unclear")
    return found


def correlations(plan: Plan, data: Prepared) -> Correlations:
    names = [plan.rate, *(c.name for c in plan.story.numerics)]
    z = np.array([(x - x.mean()) / x.std() for x in map(data.ready.__getitem__, names)])
    exactly = np.einsum("pn,qn->pq", z, z) / len(data.y)
    matrix = {n: tuple(figure(r, 2) for r in row) for n, row in zip(names, exactly, strict=True)}
    second, best = sorted(map(abs, matrix[plan.rate][1:]))[-2:]
    insist(best - second >= Decimal("0.03"), "no predictor is clearly the most correlated")
    output = frame({name: column(row) for name, row in matrix.items()}, names)
    return Correlations(
        matrix, listing(f"round(cor(data[{_vector(names)}]), digits = 2)", output=output)
    )


def cells(plan: Plan, data: Prepared) -> dict[tuple[str, str], Group]:
    """By the levels of the two switches, the second changing fastest."""
    first, second = (data.clean[switch.name] for switch in plan.story.switches)
    groups = {
        (a, b): _group(plan, data, (first == a) & (second == b))
        for a, b in product(("No", "Yes"), ("No", "Yes"))
    }
    scale = [
        Fraction(g.mean) / (Fraction(100 - g.mean) if plan.is_event else 1) for g in groups.values()
    ]
    ratio = scale[3] / scale[2] / (scale[1] / scale[0])
    apart, noise = max(ratio, 1 / ratio) - 1, chance_gap(plan)
    insist(
        apart > 2 * noise if plan.interaction else apart < noise * 2 / 3,
        "the interaction is unclear",
    )
    return groups


def chance_gap(plan: Plan) -> Fraction:
    """How far chance may part two cells' ratios: about two standard errors."""
    return Fraction(30 if plan.is_event else 10, 100)


def levels(plan: Plan, data: Prepared) -> dict[str, Group]:
    x = data.clean[plan.story.grouping.name]
    groups = {
        name: _group(plan, data, x == name) for name in sorted([plan.thin, *plan.levels.values()])
    }
    thin = groups[plan.thin].mean
    for role, name in plan.levels.items():
        gap = abs(Fraction(groups[name].mean) / Fraction(thin) - 1)
        if role in ("twin", plan.proposed):
            insist(gap >= UNLIKE if role == "relative" else gap <= ALIKE, "the levels are unclear")
    insist(groups[plan.levels[plan.proposed]].mean != thin, "there is nothing to pool")
    return groups


def _group(plan: Plan, data: Prepared, rows: Array) -> Group:
    return Group(int(data.exposure[rows].sum()), shown_mean(plan, data.mean(rows)))


def _summary(x: Array) -> Summary:
    ordered: list[int] = np.sort(x[~np.isnan(x)]).astype(int).tolist()
    (lower, median, upper), mean = quartiles(ordered), Fraction(sum(ordered), len(ordered))
    figures = Summary(ordered[0], lower, median, mean, upper, ordered[-1])
    # R first rounds to seven digits of the largest figure, which in some versions may be the NA's.
    first = round(7 - log10(max(-ordered[0], ordered[-1], len(x) - len(ordered))))
    for value, shown in zip(figures, as_printed(figures), strict=True):
        miss = abs(exact.fraction(value) - exact.fraction(shown))
        room = Fraction(1, 10 ** fmt.places_shown(shown)) - Fraction(1, 10**first)
        insist(not miss or 2 * miss < room, "a summary is near a rounding boundary")
    return figures


def _vector(names: list[str]) -> str:
    return "c({})".format(", ".join(f'"{name}"' for name in names))
