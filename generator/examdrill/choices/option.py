"""One option, and a list of them."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from examdrill.parts.base import Part, Value


class Option(NamedTuple):
    """Its name, its prose, and the trap that it is."""

    name: str
    text: str
    trap: str | None = None


def with_neighbours(
    part: Part[Value], rng: Random, wanted: int, neighbour: Callable[[Value], Value]
) -> list[Option]:
    """The key and up to `wanted` wrong options: traps, then plausible neighbours."""
    wrong: dict[str, str | None] = {trap: name for name, trap in part.traps.items()}
    values = [part.expected, *map(part.read, list(wrong)[:wanted])]
    for _ in range(15 * wanted):
        if len(wrong) >= wanted:
            break
        # Neighbours of the key alone would leave the key as their evident centre.
        value = neighbour(rng.choice(values))
        if not any(part.accepts(known, value) for known in values):
            wrong[part.write(value)] = None
            values.append(value)
    chosen = [(part.key, None), *list(wrong.items())[:wanted]]
    return [Option(written, part.show(written), trap) for written, trap in chosen]
