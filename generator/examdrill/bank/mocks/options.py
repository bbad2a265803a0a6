"""Five options in the order in which an exam prints them."""

from collections.abc import Callable
from fractions import Fraction
from math import inf
from random import Random
from string import ascii_uppercase

from msgspec.structs import replace

from examdrill.bank.choices import OPTIONS, as_choice
from examdrill.model.parts import AnyPart, Choice, Count, Number
from examdrill.numbers.notation import UNDEFINED

_TRIES = 12


def five_options(part: AnyPart, rng: Random) -> Choice | None:
    """None if the part has too few. Numbers rise, and an author's options keep their order."""
    if isinstance(part, Number | Count):
        return _rising(part, rng)
    choice = _five(part, rng)
    return _sorted(choice, part.options.index) if choice and isinstance(part, Choice) else choice


def _rising(part: AnyPart, rng: Random) -> Choice | None:
    """Sorting shows the key's rank, so its letter is drawn first and options are sought to fit."""
    wanted, found = rng.choice(ascii_uppercase[:OPTIONS]), []
    for _ in range(_TRIES):
        if (choice := _five(part, rng)) is None:
            return None
        found.append(_sorted(choice, lambda name: inf if name == UNDEFINED else Fraction(name)))
        if found[-1].key == wanted:
            return found[-1]
    # Some ranks are out of reach, as the lowest is where the main mistake lies below the key.
    return rng.choice(list({choice.key: choice for choice in found}.values()))


def _five(part: AnyPart, rng: Random) -> Choice | None:
    choice = as_choice(part, rng)
    return choice if isinstance(choice, Choice) and len(choice.options) == OPTIONS else None


def _sorted(choice: Choice, place: Callable[[str], float | Fraction]) -> Choice:
    names = sorted(choice.options, key=place)
    texts = dict(zip(choice.options, choice.texts, strict=True))
    moved = {choice.write(name): new for name, new in zip(names, ascii_uppercase, strict=False)}
    return replace(
        choice,
        options=tuple(names),
        texts=tuple([texts[name] for name in names]),
        key=moved[choice.key],
        traps={mistake: moved[letter] for mistake, letter in choice.traps.items()},
    )
