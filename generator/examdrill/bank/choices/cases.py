"""Options for a set of cases."""

from functools import partial
from random import Random

from examdrill.bank.choices.family import Family, leads
from examdrill.bank.choices.guesser import unguessable
from examdrill.bank.choices.measures import of_sets
from examdrill.bank.choices.option import Option
from examdrill.model.parts import Cases

Chosen = frozenset[str]

_EXTREME_SHARE = 0.2


def for_cases(part: Cases, rng: Random, size: int) -> list[Option]:
    traps = {frozenset(part.read(trap)): name for name, trap in part.traps.items()}
    family = _Sets(rng, part, list(traps))
    measure = partial(of_sets, everyone=frozenset(part.names))
    options = []
    for chosen in unguessable(part.kind, rng, partial(family.values, size), measure):
        written = part.write(part.in_order(chosen))
        # Braces keep the case B from being taken for option B.
        options.append(Option(written, f"{{{written}}}" if chosen else written, traps.get(chosen)))
    return options


class _Sets(Family[Chosen]):
    lesser_share = 0.15

    def __init__(self, rng: Random, part: Cases, traps: list[Chosen]) -> None:
        key = frozenset(part.expected)
        # A key within its main mistake is often one case, with nothing smaller to hide behind.
        self.standing_share = 0.28 if traps and key < traps[0] else 0.5
        super().__init__(rng, key, traps)
        self.names = part.names
        self.mirrors = [frozenset(part.names).difference]

    def stands_out(self, values: list[Chosen]) -> bool:
        # The word "none" is as long as two names.
        return (
            leads([-(len(own) or 2) for own in values])
            or leads([sum([own > other for other in values]) for own in values])
            or leads([sum([own < other for other in values]) for own in values])
        )

    def slip(self, value: Chosen) -> Chosen | None:
        slips = min(len(self.names), self.rng.randint(1, 2))
        return self._if_likely(value.symmetric_difference(self.rng.sample(self.names, slips)))

    def imitate(self, value: Chosen, trap: Chosen) -> Chosen | None:
        gained, lost = self.rng.sample([len(trap - self.key), len(self.key - trap)], 2)
        inside = [name for name in self.names if name in value]
        outside = [name for name in self.names if name not in value]
        if gained > len(outside) or lost > len(inside):
            return None
        changed = {*self.rng.sample(outside, gained), *self.rng.sample(inside, lost)}
        return self._if_likely(value ^ changed)

    def _if_likely(self, value: Chosen) -> Chosen | None:
        """Keys are seldom none of the cases or all of them, so made-up sets seldom are."""
        is_extreme = len(value) in (0, len(self.names))
        return None if is_extreme and self.rng.random() > _EXTREME_SHARE else value
