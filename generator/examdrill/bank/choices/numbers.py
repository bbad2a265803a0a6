"""Options for a number or a count."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from math import ceil, floor, inf, lcm
from random import Random

from examdrill.bank.choices.guesser import unguessable
from examdrill.bank.choices.line import Line, Scale
from examdrill.bank.choices.measures import of_numbers
from examdrill.bank.choices.option import Option
from examdrill.model.parts import Count, Number
from examdrill.numbers.exact import places_needed
from examdrill.numbers.notation import UNDEFINED, num, places_shown

# Wrong values are placed with floats, so a number of more units than this stays a typed answer.
_MOST_UNITS = 10**100
_NARROW = 5
_SIMPLE_DENOMINATORS = (3, 4, 6, 7, 8, 9, 12)

_exact = lru_cache(maxsize=1024)(Fraction)


def for_count(part: Count, rng: Random, size: int) -> list[Option]:
    key, (low, high) = part.answer, part.within
    traps = {int(trap): name for name, trap in part.traps.items()}
    scale = Scale(1, _decimal_grains(1), min(low, key), inf if high is None else max(high, key))
    values = _values(part.kind, rng, scale, key, list(traps), lambda v: v != key, size)
    return [Option(str(value), part.show(str(value)), traps.get(value)) for value in values]


def for_number(part: Number, rng: Random, size: int) -> list[Option]:
    # What has no value is most often taken for 0, so the other options lie about that.
    written = num(0, part.places) if part.expected is None else part.key
    low, high = part.within
    # Whole numbers are too few to choose among in a narrow range, as from 0 to 1.
    is_narrow = low is not None and high is not None and _exact(high) - _exact(low) < _NARROW
    least_places = 2 * (is_narrow and part.places is None)
    mistake = next(iter(part.traps.values()), written)
    one, grains, spell = _notation(written, mistake, least_places)
    key = _in_units(written, one)
    is_wrong = _wrongness(part, key, one)
    traps: dict[int, str] = {}
    for name, trap in part.traps.items():
        value = _in_units(trap, one)
        is_shown_whole = not traps or one % _exact(trap).denominator == 0
        if is_wrong(value) and (is_shown_whole or places_needed(_exact(trap)) is None):
            traps.setdefault(value, name)
    scale = Scale(
        one,
        grains,
        -inf if low is None else min(key, ceil(_exact(low) * one)),
        inf if high is None else max(key, floor(_exact(high) * one)),
    )
    size -= part.expected is None
    others = [trap for trap in traps if trap != key]
    values = _values(part.kind, rng, scale, key, others, is_wrong, size)
    options = [Option(text := spell(v), part.show(text), traps.get(v)) for v in values]
    undefined = Option(UNDEFINED, UNDEFINED)
    if part.expected is None:
        return [undefined, *options]
    if 0 in values[:2] and (scale.low, scale.high) == (0, one):
        # A share of 0 and a share of nothing come together, so that the word gives nothing away.
        spare = [at for at, value in enumerate(values) if at and value and value not in traps]
        if spare:
            options[spare[-1]] = undefined
    return options


def _values(
    kind: str,
    rng: Random,
    scale: Scale,
    key: int,
    traps: Sequence[int],
    is_wrong: Callable[[int], bool],
    size: int,
) -> list[int]:
    limits = [end for end in (scale.low, scale.high) if abs(end) != inf]
    if max(map(abs, (scale.one, key, *traps, *limits))) > _MOST_UNITS:
        return [key]
    line = Line(rng, scale, key, traps, is_wrong, size)
    return unguessable(kind, rng, line.values, partial(of_numbers, one=scale.one))


def _notation(
    key: str, mistake: str, least_places: int
) -> tuple[int, tuple[float, ...], Callable[[int], str]]:
    """How many units make 1, the steps of round values, and the one way that all are written."""
    if "/" not in key:
        places = max(places_shown(key), places_shown(mistake), 2 * ("/" in mistake), least_places)
        return 10**places, _decimal_grains(10**places), partial(_decimal, places=places)
    bottoms = _exact(key).denominator, _exact(mistake).denominator
    one = lcm(*bottoms)
    one *= ceil(12 / one)
    steps = {one // bottom for bottom in (*range(1, 13), *bottoms, one) if one % bottom == 0}
    return one, tuple(sorted(steps, reverse=True)), lambda value: str(Fraction(value, one))


@lru_cache(maxsize=32)
def _decimal_grains(one: int) -> tuple[float, ...]:
    steps: set[float] = {first * 10**zeros for zeros in range(9) for first in (1, 5)}
    if one < 10**9:
        steps |= {one / bottom for bottom in _SIMPLE_DENOMINATORS if 2 * bottom * bottom < one}
    return tuple(sorted(steps, reverse=True))


def _decimal(value: int, places: int) -> str:
    whole, rest = divmod(abs(value), 10**places)
    return f"{'-' * (value < 0)}{whole}" + (f".{rest:0{places}}" if places else "")


def _in_units(written: str, one: int) -> int:
    top, bottom = _exact(written).as_integer_ratio()
    units: int = (2 * abs(top) * one + bottom) // (2 * bottom)
    return units if top >= 0 else -units


def _wrongness(part: Number, key: int, one: int) -> Callable[[int], bool]:
    """Whether a value would be marked wrong. Right values are a range, so far ones need no test."""
    expected = part.expected

    def is_right(value: int) -> bool:
        return part.accepts(expected, Fraction(value, one))

    radius = 1
    while is_right(key - radius) or is_right(key + radius):
        radius *= 2
    return lambda value: abs(value - key) >= radius or not is_right(value)
