"""Carrying forward pays for following one's own slip, and not for a row learnt by heart."""

from contextlib import suppress
from fractions import Fraction
from itertools import product

import pytest

from examdrill.bank import drawing
from examdrill.errors import Unreadable
from examdrill.model.marker import carried_value, mark
from tests.support import BANK, drawn

LAZY = {
    "number": ["0", "1", "0.5", "undefined"],
    "count": ["0", "1", "2", "3"],
    "counts": ["1 1 1 1", "2 1 1 2", "0 0 0 0"],
    "cases": ["none", "all"],
}
CARRYING = [q for q in BANK.entries if any(p.carry for e in drawn(q, 1) for p in e.parts)]


def followed(problem, slips):
    """The answers of someone who makes these slips, and is right from there on."""
    row, quantities = {}, {}
    for part in problem.parts:
        row[part.name] = slips.get(part.name, part.key)
        with suppress(Unreadable, ValueError):
            if part.carry and part.name not in slips:
                row[part.name] = part.write_like(carried_value(part, quantities), part.key)
        quantities |= part.quantities(part.expected)
        with suppress(Unreadable):
            quantities |= part.quantities(part.read(row[part.name]))
    return row


def carried_share(problems, row):
    carried = sum(
        part.marks
        for problem in problems
        for part in problem.parts
        if part.carry and mark(problem, part, row.get(part.name, ""), row).verdict == "carried"
    )
    return Fraction(carried, sum(problem.marks for problem in problems))


def likely_rows(problems):
    """Other draws' right and mistaken answers, and lazy ones, each followed through."""
    for problem in problems:
        yield followed(problem, {})
        for part in problem.parts:
            for slip in [*part.traps.values(), *LAZY.get(part.kind, [])]:
                yield followed(problem, {part.name: slip})
    kinds = {part.name: part.kind for problem in problems for part in problem.parts}
    for lazy in product(*LAZY.values()):
        yield {name: dict(zip(LAZY, lazy, strict=True)).get(k, "") for name, k in kinds.items()}


@pytest.mark.parametrize("question", CARRYING)
def test_no_fixed_row_collects_more_than_a_twentieth(question):
    trial = drawn(question, 3)
    rows = {tuple(row.items()): row for row in likely_rows(drawn(question, 1))}.values()
    best = sorted(rows, key=lambda row: carried_share(trial, row))[-2:]
    shares = {str(row): float(carried_share(drawn(question, 24), row)) for row in best}
    assert max(shares.values()) <= 0.05, shares


@pytest.mark.parametrize("question", CARRYING)
def test_a_named_mistake_always_carries(question):
    verdicts = set()
    for problem in drawn(question, 8):
        for source in problem.parts:
            for trap in source.traps.values():
                row = followed(problem, {source.name: trap})
                later = [p for p in problem.parts if p.carry and p is not source]
                worked = [p for p in later if p.takes_work(p.read(row[p.name]))]
                verdicts |= {mark(problem, p, row[p.name], row).verdict for p in worked}
    assert verdicts <= {"right", "carried"}
    assert "carried" in verdicts


@pytest.mark.parametrize(
    ("question", "row"),
    [
        ("confusion-metrics", ["1 1 1 1", *["0.5"] * 5]),
        ("kmeans-step", ["none", "undefined", "undefined"]),
        ("auc-pairs", ["1"] * 4),
    ],
)
def test_nonsense_is_never_carried(question, row):
    for seed in range(20):
        problem = drawing.draw(BANK.entry(question), "easy", seed)
        named = {part.name: typed for part, typed in zip(problem.parts, row, strict=False)}
        assert carried_share([problem], named) == 0
