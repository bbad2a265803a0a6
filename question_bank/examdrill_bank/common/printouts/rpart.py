"""Trees and complexity tables as R's rpart prints them."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Context, Decimal
from fractions import Fraction

from examdrill.author import Code
from examdrill.author import fmt
from examdrill_bank.common.printouts.tables import column, common_places, frame
from examdrill_bank.common.statistics.grown_tree import GrownTree, depth_of, path_to
from examdrill_bank.common.statistics.nodes import Node, errors
from examdrill_bank.common.statistics.pruning import Subtree
from examdrill_bank.common.statistics.trees import Tree


def tree_listing(tree: Tree) -> Code:
    """The classes are No and Yes. A regression tree has no sizes or deviances to list."""
    if tree.amounts:
        values = {n: tree.written(n) if n in tree.amounts else "" for n in _in_order(tree, 1)}
        return Code("\n".join(["node), split, yval", *_outline(tree, values)]))
    tallies = {node: tree.tally(node) for node in _in_order(tree, 1)}
    counts = [(k, size) for yes, size in tallies.values() for k in (yes, size - yes)]
    # Every probability gets seven significant digits, and at least seven places.
    places = max(7, common_places(_significant(count, size, 7) for count, size in counts))
    loss_width = len(str(errors(tallies[1])))
    lines = [f"n= {tallies[1][1]}", "", "node), split, n, loss, yval, (yprob)"]
    figures = {}
    for node, (positives, size) in tallies.items():
        loss, share = errors((positives, size)), Fraction(positives, size)
        label = "Yes" if 2 * share > 1 else "No"
        shares = f"{fmt.num(1 - share, places)} {fmt.num(share, places)}"
        figures[node] = f"{size} {loss:{loss_width}} {label} ({shares})"
    return Code("\n".join([*lines, *_outline(tree, figures)]))


def complexity_listing(subtrees: Sequence[Subtree], root: Node | None) -> Code:
    """The end of `printcp`'s output. `root` is the root node's errors and its cases."""
    headings = ("CP", "nsplit", "rel error", "xerror", "xstd")
    columns = zip(headings, map(column, zip(*subtrees, strict=True)), strict=True)
    lines = frame(dict(columns), line_width=None).splitlines()
    if root:
        rate = fmt.trimmed(_significant(*root, 5))
        lines[:0] = [f"Root node error: {root[0]}/{root[1]} = {rate}", "", f"n= {root[1]}", ""]
    return Code("\n".join(lines))


def regression_listing(tree: GrownTree) -> Code:
    """A regression tree with its sizes and deviances, which are already rounded."""
    nodes = sorted(tree.rows, key=path_to)
    splits, sizes, *figures = zip(*(tree.rows[node] for node in nodes), strict=True)
    padded = [[c.rjust(max(map(len, cells))) for c in cells] for cells in map(column, figures)]
    lines = [f"n= {sizes[0]}", "", "node), split, n, deviance, yval"]
    lines += ["      * denotes terminal node", ""]
    for node, *cells in zip(nodes, splits, map(str, sizes), *padded, strict=True):
        number = "  " * depth_of(node) + str(node).rjust(len(str(max(nodes))))
        lines.append(f"{number}) {' '.join(cells)}{' *' * (node in tree.leaves)}")
    return Code("\n".join(lines))


def _outline(tree: Tree, figures: Mapping[int, str]) -> list[str]:
    """A line for each node, indented by its depth."""
    lines, width = ["      * denotes terminal node", ""], len(str(max(figures)))
    for node, text in figures.items():
        indent, split, end = "  " * (node.bit_length() - 1), "root", " *"
        if node > 1:
            variable, rule, threshold = tree.entry(node)
            split = f"{variable}{rule:2}{fmt.trimmed(threshold)}"
        if node in tree.tests:
            end = ""
        lines.append(f"{indent}{node:{width}}) {split} {text}{end}".rstrip())
    return lines


def _in_order(tree: Tree, node: int) -> Iterator[int]:
    yield node
    if node in tree.tests:
        yield from _in_order(tree, 2 * node)
        yield from _in_order(tree, 2 * node + 1)


def _significant(top: int, bottom: int, digits: int) -> Decimal:
    return Context(prec=digits).divide(top, bottom)
