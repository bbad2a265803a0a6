"""What is shown of the four measures: their principal components, or their clusters."""

from decimal import Decimal
from random import Random
from typing import NamedTuple

import numpy as np

from examdrill.author import Code
from examdrill_bank.cases.exhibits.exploration import shown_mean
from examdrill_bank.cases.fitting import insist
from examdrill_bank.cases.fitting.chance import Chance
from examdrill_bank.cases.fitting.clusters import kmeans
from examdrill_bank.cases.plan import Plan
from examdrill_bank.cases.preparation import Prepared
from examdrill_bank.cases.rounding import figure
from examdrill_bank.common.printouts.prcomp import printed
from examdrill_bank.unsupervised._elbow import elbow_of

_MOST_CLUSTERS = 6


class Loadings(NamedTuple):
    loadings: dict[str, tuple[Decimal, ...]]
    deviations: tuple[Decimal, ...]
    listing: Code


class Clusters(NamedTuple):
    """`within` starts at one cluster. `means` has the target's at the elbow, with errors."""

    within: tuple[Decimal, ...]
    means: list[tuple[Decimal, Decimal]]


def loadings(plan: Plan, data: Prepared) -> Loadings:
    rows = zip(plan.story.measures, data.pca.loadings, strict=True)
    shown = {measure.name: tuple(figure(x, 2) for x in row[:2]) for measure, row in rows}
    deviations = tuple(figure(deviation, 3) for deviation in data.pca.deviations)
    share = deviations[0] ** 2 * 25
    insist(share > 75 if plan.has_one_theme else share < 60, "the components are unclear")
    return Loadings(shown, deviations, printed(shown, deviations, whole=True))


def clusters(rng: Random, plan: Plan, data: Prepared) -> Clusters:
    chance, train = Chance(rng), np.flatnonzero(data.train)
    columns = (data.clean[measure.name][train] for measure in plan.story.measures)
    z = np.array([(x - x.mean()) / x.std(ddof=1) for x in columns])
    chosen, means = kmeans(chance, z, plan.clusters), []
    for label in range(plan.clusters):
        rows = train[chosen.labels == label]
        mean, exposure = data.mean(rows), data.exposure[rows]
        error = np.sqrt(((data.y[rows] - mean * exposure) ** 2).sum()) / exposure.sum()
        means.append((shown_mean(plan, mean), shown_mean(plan, error)))
    (low, _), *_, (high, _) = sorted(means)
    noise = max(error for _, error in means)
    is_clear = high - low < 2 * noise if plan.idle == "measures" else high - low > 5 * noise
    insist(is_clear and low < high, "the clusters' use is unclear")

    runs = (
        chosen if k == plan.clusters else kmeans(chance, z, k) for k in range(1, _MOST_CLUSTERS + 1)
    )
    within = [figure(run.within, 0) for run in runs]
    is_falling = within == sorted(set(within), reverse=True)
    insist(is_falling and elbow_of(within) == plan.clusters, "the elbow is unclear")
    return Clusters(tuple(within), means)
