"""A fitted tree, written as rpart numbers it: node k leads to 2k if its test holds, else 2k + 1."""

import operator
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from examdrill.author import Split
from examdrill.author import exact, fmt
from examdrill_bank.common.statistics.nodes import Node, pooled

Case = Mapping[str, Decimal]

_RULES = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}


class Test(NamedTuple):
    variable: str
    rule: str
    threshold: Decimal

    def __str__(self) -> str:
        return f"{self.variable} {self.rule} {fmt.num(self.threshold)}"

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
        return Fraction(*self.counts[leaf]) if self.counts else exact.fraction(self.amounts[leaf])

    def written(self, leaf: int) -> str:
        return "{}/{}".format(*self.counts[leaf]) if self.counts else fmt.num(self.amounts[leaf])

    def tally(self, node: int) -> Node:
        return self.counts.get(node) or pooled([self.tally(2 * node), self.tally(2 * node + 1)])

    def entry(self, node: int) -> Test:
        """The condition under which a case passes to this node from its parent."""
        test = self.tests[node // 2]
        return test._replace(rule=_OPPOSITE[test.rule]) if node % 2 else test

    def conditions(self, leaf: int) -> list[Test]:
        """What a case must meet to reach a leaf. A later bound replaces an earlier one like it."""
        tests = [self.entry(leaf >> up) for up in reversed(range(leaf.bit_length() - 1))]
        return list({(test.variable, test.rule[0]): test for test in tests}.values())

    @property
    def fits_picture(self) -> bool:
        return len(self.tests) <= 5 and all(len(str(test)) <= 20 for test in self.tests.values())

    def shape(self, node: int = 1) -> Split:
        yes, no = (
            self.shape(child) if child in self.tests else self.written(child)
            for child in (2 * node, 2 * node + 1)
        )
        return Split(str(self.tests[node]), yes, no)
