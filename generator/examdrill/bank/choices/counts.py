"""Options for the four counts."""

from collections.abc import Sequence
from functools import partial
from random import Random

from msgspec.structs import astuple

from examdrill.bank.choices.family import Family, leads
from examdrill.bank.choices.guesser import unguessable
from examdrill.bank.choices.measures import Table, of_tables
from examdrill.bank.choices.option import Option
from examdrill.model.parts import Counts
from examdrill.model.parts.counts import Confusion


def for_counts(part: Counts, rng: Random, size: int) -> list[Option]:
    traps = {astuple(part.read(trap)): name for name, trap in part.traps.items()}
    family = _Tables(rng, astuple(part.expected), list(traps))
    options = []
    for table in unguessable(part.kind, rng, partial(family.values, size), of_tables):
        written = part.write(Confusion(*table))
        options.append(Option(written, part.show(written), traps.get(table)))
    return options


class _Tables(Family[Table]):
    standing_share = 0.52
    # These swap the errors, the classes, the labels, the outcomes, and the two right cells.
    mirrors = (
        lambda t: (t[0], t[2], t[1], t[3]),
        lambda t: (t[3], t[2], t[1], t[0]),
        lambda t: (t[2], t[3], t[0], t[1]),
        lambda t: (t[1], t[0], t[3], t[2]),
        lambda t: (t[3], t[1], t[2], t[0]),
    )

    def stands_out(self, values: list[Table]) -> bool:
        return leads([tp + tn for tp, _, _, tn in values])

    def slip(self, value: Table) -> Table | None:
        """Some cases of one class, or of each, get the other label."""
        rng, (tp, fp, fn, tn) = self.rng, value
        positives, negatives = (
            rng.choice((-1, 1)) * rng.randint(1, max(1, fewest // 2)) * is_moved
            for fewest, is_moved in zip(
                (min(tp, fn), min(fp, tn)), rng.choice(((1, 0), (0, 1), (1, 1))), strict=True
            )
        )
        return _shifted(value, (positives, negatives, -positives, -negatives))

    def imitate(self, value: Table, trap: Table) -> Table | None:
        """A slip, if the trap's own change is too great to be made the way that chance picks."""
        sign = self.rng.choice((-1, 1))
        changes = [sign * (to - at) for at, to in zip(self.key, trap, strict=True)]
        return _shifted(value, changes) or self.slip(value)


def _shifted(table: Table, changes: Sequence[int]) -> Table | None:
    tp, fp, fn, tn = (cell + change for cell, change in zip(table, changes, strict=True))
    return (tp, fp, fn, tn) if min(tp, fp, fn, tn) >= 0 else None
