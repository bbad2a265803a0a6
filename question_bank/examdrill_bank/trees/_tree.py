"""A fitted tree, written as rpart numbers it: node k leads to 2k if its test holds, else 2k + 1."""

import operator
import re
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from examdrill.author import Split, fraction, num, require
from examdrill_bank.trees._solver import Node, pooled

Case = Mapping[str, Decimal]

_RULES = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_NUMBER = r"-?[0-9]{1,6}(?:\.[0-9]{1,4})?"
_TEST = re.compile(rf"([A-Za-z][\w.]{{0,11}}) ?([<>]=?) ?({_NUMBER})")
_COUNTS = re.compile(r"([0-9]{1,6}) ?/ ?([1-9][0-9]{0,5})")
_LAST_NODE = 15


class Test(NamedTuple):
    variable: str
    rule: str
    threshold: Decimal

    def __str__(self) -> str:
        return f"{self.variable} {self.rule} {num(self.threshold)}"

    def holds(self, case: Case) -> bool:
        return bool(_RULES[self.rule](case[self.variable], self.threshold))

    def touches(self, case: Case) -> bool:
        return case[self.variable] == self.threshold


class Tree(NamedTuple):
    """A leaf holds an amount, or its positive cases and all its cases."""

    tests: dict[int, Test]
    amounts: dict[int, Decimal]
    counts: dict[int, Node]

    def path(self, case: Case, *, slip: bool = False, mirrored: bool = False) -> list[int]:
        """The nodes from root to leaf. `slip` errs on a boundary; `mirrored` errs at every test."""
        nodes = [1]
        while test := self.tests.get(nodes[-1]):
            wrong = mirrored or (slip and test.touches(case))
            nodes.append(2 * nodes[-1] + (test.holds(case) == wrong))
        return nodes

    def predict(self, case: Case, *, slip: bool = False, mirrored: bool = False) -> Fraction:
        return self.value(self.path(case, slip=slip, mirrored=mirrored)[-1])

    def value(self, leaf: int) -> Fraction:
        return Fraction(*self.counts[leaf]) if self.counts else fraction(self.amounts[leaf])

    def written(self, leaf: int) -> str:
        return "{}/{}".format(*self.counts[leaf]) if self.counts else num(self.amounts[leaf])

    def tally(self, node: int) -> Node:
        return self.counts.get(node) or pooled([self.tally(2 * node), self.tally(2 * node + 1)])

    def entry(self, node: int) -> Test:
        """The condition under which a case passes to this node from its parent."""
        test = self.tests[node // 2]
        return test._replace(rule=_OPPOSITE[test.rule]) if node % 2 else test

    def shape(self, node: int = 1) -> Split:
        yes, no = (
            self.shape(child) if child in self.tests else self.written(child)
            for child in (2 * node, 2 * node + 1)
        )
        return Split(str(self.tests[node]), yes, no)


def read_tree(nodes: Mapping[str, str], field: str) -> Tree:
    """Raises GivenError, which names `field`, unless the nodes make a whole tree."""
    tree = Tree({}, {}, {})
    numbers = {str(number): number for number in range(1, _LAST_NODE + 1)}
    for name, text in nodes.items():
        require(name in numbers, field, f"has the node '{name}'; use 1 to {_LAST_NODE}")
        if test := _TEST.fullmatch(text):
            tree.tests[numbers[name]] = Test(test[1], test[2], Decimal(test[3]))
        elif (counts := _COUNTS.fullmatch(text)) and int(counts[1]) <= int(counts[2]):
            tree.counts[numbers[name]] = int(counts[1]), int(counts[2])
        else:
            forms = "a test such as 'age < 45', an amount such as 4.2, or counts such as 12/40"
            require(re.fullmatch(_NUMBER, text), field, f"has '{text}'; a node is {forms}")
            tree.amounts[numbers[name]] = Decimal(text)
    children = {2 * node + side for node in tree.tests for side in (0, 1)}
    require(
        1 in tree.tests and {1, *children} == {numbers[name] for name in nodes},
        field,
        "needs a test at node 1, nodes 2k and 2k + 1 under each test k, and no other nodes",
    )
    require(not (tree.amounts and tree.counts), field, "mixes amounts and counts in its leaves")
    return tree
