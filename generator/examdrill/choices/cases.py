"""Options for a set of cases."""

from functools import partial
from random import Random

from examdrill.choices.ladder import around
from examdrill.choices.option import Option, with_neighbours
from examdrill.parts import Cases
from examdrill.parts.cases import Names


def for_cases(part: Cases, rng: Random, wanted: int) -> list[Option]:
    """Chosen from a larger pool, so that the key's size does not give it away."""
    key, *pool = [
        o._replace(text=_braced(o.name))
        for o in with_neighbours(part, rng, 3 * wanted, partial(_neighbour, part, rng))
    ]
    shorter: list[Option] = []
    longer: list[Option] = []
    twins = [_twin(part, rng)] if 0 < len(part.answer) < len(part.names) else []
    twins = [next((o for o in pool if o.name == twin.name), twin) for twin in twins]
    for option in pool:
        size = len(part.read(option.name)) + rng.choice((-0.5, 0.5))
        if option not in twins:
            (shorter if size < len(part.answer) else longer).append(option)
    keep = pool[: bool(part.traps)]
    return [key, *twins, *around(rng, shorter, longer, wanted - len(twins), keep)]


def _twin(part: Cases, rng: Random) -> Option:
    """A wrong option with as many names as the key."""
    outsider = rng.choice([name for name in part.names if name not in part.answer])
    written = part.write(part.in_order(set(part.answer) ^ {rng.choice(part.answer), outsider}))
    return Option(written, _braced(written))


def _neighbour(part: Cases, rng: Random, value: Names) -> Names:
    slips = rng.sample(part.names, min(len(part.names), rng.randint(1, 2)))
    return part.in_order(set(value) ^ set(slips))


def _braced(written: str) -> str:
    # Braces keep the case B from being taken for option B.
    return written if written == "none" else f"{{{written}}}"
