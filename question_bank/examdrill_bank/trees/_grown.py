"""The printed regression tree that `tree-controls` starts from: reading one, drawing one, and
finding the controls that make a fair question of it.
"""

import re
from collections.abc import Mapping, Sequence
from decimal import Context, Decimal
from fractions import Fraction
from random import Random

from examdrill.author import exact, fmt, pick, require
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Amount
from examdrill_bank.common.scenarios.ensembles import draw_mean
from examdrill_bank.common.statistics.grown_tree import GrownTree, Row, depth_of, path_to

# A `maxdepth`, a `minsplit`, and perhaps a leaf to follow.
Limits = tuple[int, int, int | None]

_MINSPLITS = range(50, 210, 10)
_FIGURE = r"[0-9]{1,12}(?:\.[0-9]{1,12})?"
_ROW = re.compile(rf"(.{{1,40}}) ([1-9][0-9]{{0,8}}) ({_FIGURE}) (-?{_FIGURE})")
# Percentages of the root's deviance, all clear of rpart's default `cp`.
_GAINS = (1.4, 1.7, 2.4, 3.4, 4.5, 5.5, 7, 9, 11, 13)
_LEAF_SIZES = (*range(8, 40), *range(40, 130, 2))


def read_grown(nodes: Mapping[str, str], field: str) -> GrownTree:
    """Raises GivenError, which names `field`, unless rpart could have printed the nodes."""
    rows = {}
    for name, text in nodes.items():
        line = _ROW.fullmatch(text)
        is_read = line and re.fullmatch("[1-9][0-9]{0,2}", name)
        require(is_read, field, f"has '{name}': '{text}'; write a node as '2': 'x< 4 60 95.1 7.25'")
        if line:
            rows[int(name)] = Row(line[1], int(line[2]), Decimal(line[3]), Decimal(line[4]))
    is_whole = 2 in rows and all({node // 2, node ^ 1} <= rows.keys() for node in rows.keys() - {1})
    require(is_whole, field, "needs nodes 1, 2 and 3, and every other node's parent and sibling")
    tree = GrownTree(rows)
    for node in tree.splits:
        is_shared = rows[node].size == rows[2 * node].size + rows[2 * node + 1].size
        require(is_shared, field, f"has children of node {node} whose sizes do not add up to its")
        require(tree.gain(node) > 0, field, f"has a split at node {node} that lowers no deviance")
    return tree


def draw_grown(
    rng: Random, setting: Setting[Amount], shape: Sequence[int], *, has_weak_link: bool
) -> dict[str, str]:
    """Splits gain less as they come later in `shape`, but a weak link gains less than its child."""
    leaves = [n for node in shape for n in (2 * node, 2 * node + 1) if n not in shape]
    percents = [rng.uniform(18, 30), *sorted(rng.sample(_GAINS, len(shape) - 1), reverse=True)]
    gains = dict(zip(shape, percents, strict=True))
    if has_weak_link:
        child = max(shape)
        gains[child // 2], gains[child] = gains[child], gains[child // 2]
    centre = draw_mean(rng, setting)

    def make() -> tuple[dict[int, int], dict[int, float], float]:
        sizes = {leaf: rng.choice(_LEAF_SIZES) for leaf in leaves}
        for node in reversed(shape):
            sizes[node] = sizes[2 * node] + sizes[2 * node + 1]
        total, means = sizes[1] * (centre * rng.uniform(0.3, 0.42)) ** 2, {1: float(centre)}
        for node in shape:
            left, right = sizes[2 * node], sizes[2 * node + 1]
            gap = (total * gains[node] / 100 / (left * right * sizes[node])) ** 0.5
            means[2 * node], means[2 * node + 1] = (
                means[node] - gap * right,
                means[node] + gap * left,
            )
        return sizes, means, total * (1 - sum(percents) / 100)

    sizes, means, left_over = pick.draw_until(
        make,
        lambda made: min(made[0][n] for n in shape) >= 20 and min(made[1].values()) > centre / 3,
    )
    weights = {leaf: sizes[leaf] * means[leaf] * rng.uniform(0.8, 1.2) for leaf in leaves}
    mean = {leaf: Fraction(round(100 * means[leaf]), 100) for leaf in leaves}
    deviance = {
        leaf: exact.fraction(_printed(Fraction(round(left_over * weight / sum(weights.values())))))
        for leaf, weight in weights.items()
    }
    for node in reversed(shape):
        a, b = 2 * node, 2 * node + 1
        mean[node] = (sizes[a] * mean[a] + sizes[b] * mean[b]) / sizes[node]
        between = Fraction(sizes[a] * sizes[b], sizes[node]) * (mean[a] - mean[b]) ** 2
        deviance[node] = deviance[a] + deviance[b] + between
    return {
        str(n): f"{split} {sizes[n]} {fmt.num(_printed(deviance[n]))} {fmt.num(_printed(mean[n]))}"
        for n, split in _draw_splits(rng, setting, shape, sizes).items()
    }


def are_shallow(tree: GrownTree, links: Sequence[int]) -> bool:
    """In a deeper branch, rpart only approximates pruning by the weakest link."""
    return all(depth_of(tree.branch(node)[-1]) <= depth_of(node) + 1 for node in links)


def clear_cps(tree: GrownTree, is_saved: bool | None) -> list[Decimal]:
    """Values that prune something, with room to spare.

    There is one weak link, which its child saves or does not, unless `is_saved` is None.
    """
    found = []
    for cp in pick.grid("0.02", "0.10", "0.01"):
        prices = [cp * tree.rows[1].deviance * margin for margin in pick.decimals("0.95 1.05")]
        weak = tree.weak_links(prices[0])
        if len(weak) != (is_saved is not None) or weak != tree.weak_links(prices[1]):
            continue
        kept, again = map(tree.pruned, prices)
        is_fair = kept == again != tree.splits and are_shallow(tree, weak)
        if is_fair and all((node in kept) == is_saved for node in weak):
            found.append(cp)
    return found


def last_buckets(tree: GrownTree) -> list[int]:
    """Values of `minbucket` that forbid only splits into two leaves.

    rpart may replace a forbidden split, and then nothing below it follows from the printout.
    """
    sizes = [tree.smaller_child(node) for node in tree.splits if tree.branch(node)[1:]]
    return [
        n for n in range(10, 65, 5) if min(map(tree.smaller_child, tree.splits)) < n <= min(sizes)
    ]


def both_bind(tree: GrownTree) -> list[Limits]:
    """Each limit by itself removes a split."""
    least, deepest = min(tree.rows[node].size for node in tree.splits), depth_of(tree.leaves[-1])
    sizes = [size for size in _MINSPLITS if least < size < tree.rows[1].size]
    return [(depth, size, None) for depth in range(2, deepest) for size in sizes]


def one_binds(tree: GrownTree, *, by_depth: bool) -> list[Limits]:
    """One limit stops a leaf's cases early, at a node that the other would let be split."""
    return [
        (depth, size, leaf)
        for leaf in tree.leaves
        for node in path_to(leaf)[1:-1]
        for depth in (2, 3)
        if (depth_of(node) == depth if by_depth else depth_of(node) < depth)
        for size in _MINSPLITS
        if size <= tree.rows[node // 2].size and (size <= tree.rows[node].size) == by_depth
    ]


def _draw_splits(
    rng: Random, setting: Setting[Amount], shape: Sequence[int], sizes: Mapping[int, int]
) -> dict[int, str]:
    """As in rpart, the lower mean is on the left, and a threshold lies between two whole values."""
    splits, unused = {1: "root"}, {1: list(setting.variables[1:])}
    for node in shape:
        variable, *rest = rng.sample(unused[node], len(unused[node]))
        unused[2 * node] = unused[2 * node + 1] = rest
        low, high = variable.span
        below = 2 * node + (not variable.rising)
        cut = Decimal(low + (high - low) * sizes[below] // sizes[node]) + Decimal("0.5")
        # Four digits are printed.
        shown = fmt.trimmed(cut) if cut < 1000 else int(cut)
        splits[below], splits[below ^ 1] = f"{variable.name}< {shown}", f"{variable.name}>={shown}"
    return splits


def _printed(value: Fraction) -> Decimal:
    """As `print(fit, digits = 4)` rounds it."""
    return Context(prec=4).divide(value.numerator, value.denominator)
