"""Options for a number or a count."""

from fractions import Fraction
from functools import partial
from random import Random

from examdrill.choices.ladder import grain_of, ladder
from examdrill.choices.option import Option
from examdrill.notation import UNDEFINED, num, places_shown
from examdrill.parts import Count, Number


def for_number(part: Number, rng: Random, wanted: int) -> list[Option]:
    key = Fraction(0) if part.answer == UNDEFINED else Fraction(part.key)
    traps = {Fraction(trap): name for name, trap in reversed(part.traps.items())}
    # Every option is written alike, so that the key's form does not give it away.
    places = max(places_shown(text) for text in (part.key, *part.traps.values()))
    spell = str if "/" in part.key else partial(num, places=places)
    traps = {Fraction(spell(value)): name for value, name in traps.items()}
    decimals = places_shown(part.key)
    unit = Fraction(1, 10**decimals)
    grain = grain_of(key, decimals) if key == part.expected else unit
    low, high = (None if end is None else Fraction(end) for end in part.within)
    # Halfway between two roundings the marker accepts both, so both are kept off the list.
    barred = [v for v in (key - unit, key, key + unit) if part.accepts(part.expected, v)]
    listed = [value for value in reversed(traps) if value not in barred and value != key]
    # An impossible value is ruled out at sight, so only the main trap may be one.
    listed[1:] = [
        v for v in listed[1:] if (low is None or v >= low) and (high is None or v <= high)
    ]
    wrong = ladder(rng, key, listed, barred, wanted=wanted, grain=grain, within=(low, high))
    if part.answer == UNDEFINED:
        wrong = [key, *wrong][:wanted]
    spelled = [(spell(value), traps.get(value)) for value in wrong]
    right = UNDEFINED if part.answer == UNDEFINED else spell(key)
    return [Option(text, part.show(text), trap) for text, trap in [(right, None), *spelled]]


def for_count(part: Count, rng: Random, wanted: int) -> list[Option]:
    key, traps = part.expected, {part.read(trap): name for name, trap in part.traps.items()}
    # Small counts are not round by design, and their neighbours need not be.
    grain = grain_of(key, 0) if key >= 100 else Fraction(1)
    wrong = ladder(rng, key, list(traps), wanted=wanted, grain=grain, within=part.within)
    return [Option(str(value), part.show(str(value)), traps.get(value)) for value in (key, *wrong)]
