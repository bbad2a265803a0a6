"""Options that are each one step from another, with the key at a place that chance picks."""

from collections.abc import Callable, Hashable, Sequence
from random import Random
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)

_TRIES = 30
_FILLING_TRIES = 300
_IMITATIONS = 3
# Two pairs, 0-1 and 2-3, are joined as the key is to its main mistake, and 1-2 links them.
_PAIRS = ((0, 1), (2, 3))
_LINK = (1, 2)
_FIFTH = 4


def leads(sizes: Sequence[int]) -> bool:
    """Whether the first size is the greatest, with at most one equal."""
    return sizes[0] == max(sizes) and sizes.count(sizes[0]) < 3


class Family(Generic[T]):
    """A kind of answer says what its steps are.

    A mirror is a mistake that undoes itself, such as a reversal. `link_share` is how often a
    lesser mistake may link the two pairs, and `lesser_share` how often one is offered where the
    pattern has no place for it. `standing_share` is how often the key may stand out.
    """

    mirrors: Sequence[Callable[[T], T]] = ()
    link_share = 1.0
    lesser_share = 0.0
    standing_share = 1.0

    def __init__(self, rng: Random, key: T, traps: Sequence[T]) -> None:
        self.rng, self.key, self.traps = rng, key, traps
        # This is drawn once, so that no choosing among lists can make an end the key's usual place.
        self.may_stand_out = rng.random() < self.standing_share

    def stands_out(self, values: list[T]) -> bool:
        """Whether the first value is at an end of an order that a guesser might put them in."""
        return False

    def slip(self, value: T) -> T | None:
        """A value one small slip away, or None if the slip that was drawn cannot be made."""
        raise NotImplementedError

    def imitate(self, value: T, trap: T) -> T | None:
        """A value that is to this one as the trap is to the key, or as the key is to the trap."""
        return self.slip(value)

    def values(self, size: int) -> list[T]:
        """The key, its main mistake, and others."""
        rng, values = self.rng, self._grown(size)
        if self.may_stand_out or len(values) < size:
            return values
        for _ in range(_TRIES):
            if not self.stands_out(values):
                break
            # Other answers that the main mistake could have come from are the key's best company.
            is_sibling = rng.random() < 0.5
            rival = values[1]
            value = self.imitate(rival, rival) if is_sibling else self.slip(rng.choice(values))
            if value is not None and value not in values:
                values[rng.randrange(2, size)] = value
        return values

    def _grown(self, size: int) -> list[T]:
        rng = self.rng
        main, lesser = next(iter(self.traps), None), self.traps[1:]
        edges = [*_PAIRS, _LINK, (rng.randrange(_FIFTH), _FIFTH)]
        steps = [main, main, *rng.sample([*lesser, None, None][: max(2, len(lesser))], 2)]
        if rng.random() >= self.link_share:
            steps[2] = None
        if main is not None and self._mirror(main):
            # The mirror takes either end of a link to the other's place.
            start = 1
        elif (start := rng.randrange(_FIFTH + 1)) == _FIFTH:
            steps[-1] = main
        placed = {start: self.key}
        chosen = list(dict.fromkeys([self.key, *self.traps[:1]]))
        pending = list(zip(edges, steps, strict=True))
        while pending:
            (near, far), trap = step = next(s for s in pending if placed.keys() & s[0])
            pending.remove(step)
            if near not in placed:
                near, far = far, near
            source = placed[near]
            if near == start and trap is not None and trap not in placed.values():
                placed[far] = trap
            else:
                placed[far] = self._step(source, trap, chosen)
            if placed[far] not in chosen:
                chosen.append(placed[far])
        for trap in lesser:
            spare = [value for value in chosen[1:] if value not in self.traps]
            if spare and trap not in chosen and rng.random() < self.lesser_share:
                chosen[chosen.index(rng.choice(spare))] = trap
        for _ in range(_FILLING_TRIES):
            if len(chosen) >= size:
                break
            if (value := self.slip(rng.choice(chosen))) is not None and value not in chosen:
                chosen.append(value)
        return chosen[:size]

    def _mirror(self, trap: T) -> Callable[[T], T] | None:
        return next((mirror for mirror in self.mirrors if mirror(self.key) == trap), None)

    def _step(self, source: T, trap: T | None, taken: list[T]) -> T:
        """A new value from `source`, in the manner of the trap if it can be; else `source`."""
        mirror = None if trap is None else self._mirror(trap)
        if mirror and mirror(source) not in taken:
            return mirror(source)
        for attempt in range(_TRIES):
            is_slip = mirror or attempt >= _IMITATIONS
            value = self.slip(source) if trap is None or is_slip else self.imitate(source, trap)
            if value is not None and value not in taken:
                return value
        return source
