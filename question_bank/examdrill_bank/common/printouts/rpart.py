"""Trees and complexity tables as R's rpart prints them."""

from collections.abc import Iterator, Sequence
from decimal import Context, Decimal
from fractions import Fraction

from examdrill.author import Code, num, trimmed
from examdrill_bank.common.printouts.tables import column, common_places, frame
from examdrill_bank.common.statistics.nodes import Node, errors
from examdrill_bank.common.statistics.pruning import Subtree
from examdrill_bank.common.statistics.trees import Tree


def tree_listing(tree: Tree) -> Code:
    """A classification tree with the classes No and Yes."""
    tallies = {node: tree.tally(node) for node in _in_order(tree, 1)}
    places = common_places(
        _significant(count, size, 7)
        for positives, size in tallies.values()
        for count in (positives, size - positives)
    )
    total = tallies[1][1]
    loss_width = len(str(errors(tallies[1])))
    number_width = len(str(max(tallies)))
    lines = [f"n= {total}", "", "node), split, n, loss, yval, (yprob)"]
    lines += ["      * denotes terminal node", ""]
    for node, (positives, size) in tallies.items():
        split = "root"
        if node > 1:
            variable, rule, threshold = tree.entry(node)
            split = f"{variable}{rule:2}{num(threshold)}"
        share = Fraction(positives, size)
        lines.append(
            f"{'  ' * (node.bit_length() - 1)}{node:{number_width}}) {split} {size} "
            f"{errors((positives, size)):{loss_width}} {'Yes' if 2 * share > 1 else 'No'} "
            f"({num(1 - share, places)} {num(share, places)}){'' if node in tree.tests else ' *'}"
        )
    return Code("\n".join(lines))


def complexity_listing(subtrees: Sequence[Subtree], root: Node | None) -> Code:
    """The end of `printcp`'s output. `root` is the root node's errors and its cases."""
    headings = ("CP", "nsplit", "rel error", "xerror", "xstd")
    columns = zip(headings, map(column, zip(*subtrees, strict=True)), strict=True)
    lines = frame(dict(columns), line_width=None).splitlines()
    if root:
        rate = trimmed(_significant(*root, 5))
        lines[:0] = [f"Root node error: {root[0]}/{root[1]} = {rate}", "", f"n= {root[1]}", ""]
    return Code("\n".join(lines))


def _in_order(tree: Tree, node: int) -> Iterator[int]:
    yield node
    if node in tree.tests:
        yield from _in_order(tree, 2 * node)
        yield from _in_order(tree, 2 * node + 1)


def _significant(top: int, bottom: int, digits: int) -> Decimal:
    return Context(prec=digits).divide(top, bottom)
