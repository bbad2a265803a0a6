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

_LETTERS = ascii_uppercase[:OPTIONS]
_TRIES = 12


def five_options(part: AnyPart, rng: Random) -> Choice | None:
    """None if the part has too few. Numbers rise, and an author's options keep their order."""
    if isinstance(part, Number | Count):
        return _rising(part, rng)
    choice = _five(part, rng)
    return _sorted(choice, part.options.index) if choice and isinstance(part, Choice) else choice


def _rising(part: Number | Count, rng: Random) -> Choice | None:
    """Sorting shows the key's rank, so its letter is drawn first and options are sought to fit."""
    wanted, found = rng.choice(_LETTERS), []
    part = _leaving_room(part, wanted)
    for _ in range(_TRIES):
        if (choice := _five(part, rng)) is None:
            return None
        found.append(_sorted(choice, lambda name: inf if name == UNDEFINED else Fraction(name)))
        if found[-1].key == wanted:
            return found[-1]
    # Some ranks are out of reach, as for a count that is near the end of its range.
    return rng.choice(list({choice.key: choice for choice in found}.values()))


def _leaving_room(part: Number | Count, letter: str) -> Number | Count:
    """The main mistake is always offered, so one above the key would keep it from coming last."""
    side = {_LETTERS[0]: 1, _LETTERS[-1]: -1}.get(letter)
    if side is None or part.expected is None:
        return part
    key = Fraction(part.expected)
    traps = {name: trap for name, trap in part.traps.items() if side * (Fraction(trap) - key) > 0}
    return replace(part, traps=traps)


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
