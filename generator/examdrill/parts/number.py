"""A number, exact or rounded to stated places."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache, partial
from random import Random
from typing import Annotated, ClassVar, Unpack

from msgspec import Meta

from examdrill.exact import Exact, fraction, is_irrational, places_needed, rounded, settled, units
from examdrill.notation import UNDEFINED, counted, num, places_shown, trimmed
from examdrill.parts.arithmetic import evaluate
from examdrill.parts.base import RIGHT, WRONG, Judgement, Option, Part, Teaching, Trap
from examdrill.parts.ladder import grain_of, ladder
from examdrill.parts.wording import bare

EXACT_PATTERN = r"-?[0-9]{1,200}(\.[0-9]{1,200}|/[1-9][0-9]{0,200})?"
ExactText = Annotated[str, Meta(pattern=f"^{EXACT_PATTERN}$")]

_EXACT = re.compile(EXACT_PATTERN)
_UNDEFINED_WORDS = frozenset({UNDEFINED, "not defined", "undef"})
_TIMES_100 = re.compile(r"(?<![\d./])100 ?[*x(]|[*x] ?100(?![\d.])")
_DECIMALS = re.compile(r"-?\d*[.,]?(\d*)")


_parsed = lru_cache(maxsize=1024)(Fraction)


class Number(Part[Fraction | None], frozen=True, kw_only=True, tag="number"):
    """With `percent`, the answer, key and traps are all in percent. None means undefined."""

    kind: ClassVar[str] = "number"

    answer: Annotated[str, Meta(pattern=f"^({EXACT_PATTERN}|{UNDEFINED})$")]
    places: Annotated[int, Meta(ge=0, le=12)] | None = None
    percent: bool = False
    within: tuple[ExactText | None, ExactText | None] = (None, None)

    @property
    def expected(self) -> Fraction | None:
        return None if self.answer == UNDEFINED else _parsed(self.answer)

    @property
    def instruction(self) -> str:
        if self.places is None:
            return f"Give the exact {'percentage' if self.percent else 'value'}."
        to = counted(self.places, "decimal place") if self.places else "the nearest whole number"
        return f"Give a percentage, rounded to {to}." if self.percent else f"Round to {to}."

    @property
    def how_to_type(self) -> str:
        if self.percent:
            return "Type a percentage, with or without its % sign."
        return "Type a decimal, a fraction or a calculation."

    def read(self, typed: str) -> Fraction | None:
        text = self._bare(typed)
        if text in _UNDEFINED_WORDS:
            return None
        value = evaluate(text)
        return 100 * value if self.percent and "%" in text else value

    def write(self, value: Fraction | None) -> str:
        return num(value, self.places)

    def write_like(self, value: Fraction | None, key: str) -> str:
        if value is None or self.places is not None:
            return self.write(value)
        decimals = places_shown(key)
        return (
            num(value, decimals + 4) if is_irrational(value) else trimmed(value, min(2, decimals))
        )

    def show(self, written: str) -> str:
        if "/" in written and "/" not in self.key:
            return f"{written} ≈ {num(_parsed(written), 4)}"
        return written + "%" if self.percent and written != UNDEFINED else written

    def compare(self, expected: Fraction | None, typed: str) -> Judgement:
        value = self.read(typed)
        if self._close(expected, value):
            return RIGHT
        if expected is None or value is None:
            return WRONG
        text = self._bare(typed)
        if "%" not in text:
            if self.percent and self._close(expected, 100 * value):
                # 3/7 is the same value as 42.9%, but 0.429 and 100*3/700 here say 0.429%.
                is_share = not _DECIMALS.fullmatch(text) and not _TIMES_100.search(text)
                note = "This part asks for a percentage: multiply by 100."
                return RIGHT if is_share else Judgement(WRONG.credit, note)
            if not self.percent and abs(expected) <= 1 and self._close(expected, value / 100):
                return Judgement(WRONG.credit, "A percentage needs its % sign.")
        if _is_rounding_of(expected, value, text, least_places=1):
            need = "the exact value" if self.places is None else "more decimal places"
            return Judgement(WRONG.credit, f"That is rounded too far: this part needs {need}.")
        return WRONG

    def accepts(self, expected: Fraction | None, value: Fraction | None) -> bool:
        if value is None or self.places is None:
            return value == expected
        printed = Fraction(units(value, self.places), 10**self.places)
        return self._close(expected, value) or self._close(expected, printed)

    def falls_for(self, trap: str, typed: str) -> bool:
        wrong, value = self.read(trap), self.read(typed)
        if wrong is None or value is None or self.places is not None:
            return self.compare(wrong, typed).credit == 1
        return wrong == value or _is_rounding_of(wrong, value, self._bare(typed), least_places=2)

    def contradicts_itself(self) -> bool:
        return super().contradicts_itself() or not all(map(_EXACT.fullmatch, self.traps.values()))

    def quantities(self, value: Fraction | None) -> dict[str, Fraction]:
        return {} if value is None else {self.name: value}

    def from_quantities(self, numbers: Sequence[Fraction | None]) -> Fraction | None:
        return numbers[0]

    def alternatives(self, rng: Random, wanted: int) -> list[Option]:
        key = Fraction(0) if self.answer == UNDEFINED else _parsed(self.key)
        traps = {_parsed(trap): name for name, trap in reversed(self.traps.items())}
        # Every option is written alike, so that the key's form does not give it away.
        places = max(places_shown(text) for text in (self.key, *self.traps.values()))
        spell = str if "/" in self.key else partial(num, places=places)
        traps = {_parsed(spell(value)): name for value, name in traps.items()}
        decimals = places_shown(self.key)
        unit = Fraction(1, 10**decimals)
        grain = grain_of(key, decimals) if key == self.expected else unit
        low, high = (None if end is None else _parsed(end) for end in self.within)
        # Halfway between two roundings the marker accepts both, so both are kept off the list.
        barred = [v for v in (key - unit, key, key + unit) if self._close(self.expected, v)]
        listed = [value for value in reversed(traps) if value not in barred and value != key]
        # An impossible value is ruled out at sight, so only the main trap may be one.
        listed[1:] = [
            v for v in listed[1:] if (low is None or v >= low) and (high is None or v <= high)
        ]
        wrong = ladder(rng, key, listed, barred, wanted=wanted, grain=grain, within=(low, high))
        if self.answer == UNDEFINED:
            wrong = [key, *wrong][:wanted]
        spelled = [(spell(value), traps.get(value)) for value in wrong]
        right = UNDEFINED if self.answer == UNDEFINED else spell(key)
        return [Option(text, self.show(text), trap) for text, trap in [(right, None), *spelled]]

    def _bare(self, typed: str) -> str:
        may_be_negative = (self.within[0] or "-").startswith("-")
        return bare(typed, self.prompt, is_change=self.percent and may_be_negative)

    def _close(self, expected: Fraction | None, value: Fraction | None) -> bool:
        if expected is None or value is None or self.places is None:
            return value == expected
        if units(value, self.places) == units(expected, self.places):
            return True
        (a, b), (c, d) = value.as_integer_ratio(), expected.as_integer_ratio()
        # Within half a unit of the exact value, ends included.
        return bool(2 * 10**self.places * abs(a * d - c * b) <= b * d)


def _is_rounding_of(exact: Fraction, value: Fraction, text: str, least_places: int) -> bool:
    decimals = _DECIMALS.fullmatch(text)
    if not decimals or len(decimals[1]) < least_places:
        return False
    return rounded(exact, len(decimals[1])) == value


def number(
    name: str,
    prompt: str,
    *,
    answer: Exact | None,
    places: int | None = None,
    percent: bool = False,
    within: tuple[Exact | None, Exact | None] = (None, None),
    traps: Iterable[Trap[Exact]] = (),
    carry: str = "",
    **teaching: Unpack[Teaching],
) -> Number:
    """Ask for a number: exact, or rounded to `places`. An answer of None is "undefined".

    With `percent`, give the answer and traps in percent (12.7, not 0.127). `within` is the range
    that such a quantity can have, such as (0, 1); it keeps multiple-choice options sensible.
    """
    if answer is not None and places is None and is_irrational(fraction(answer)):
        raise ValueError(f"the answer to '{name}' is irrational, so the part needs `places`")
    value = None if answer is None else settled(answer)
    if value and value.denominator > 2**40 and value.denominator.bit_count() == 1:
        raise TypeError(f"the answer to '{name}' was made from a float")
    low, high = (None if end is None else str(fraction(end)) for end in within)
    part = Number(
        name=name,
        prompt=prompt,
        answer=_stored(value),
        places=places,
        percent=percent,
        within=(low, high),
        carry=(carry,) if carry else (),
        **teaching,
    )
    key = None
    if places is None and isinstance(answer, Decimal):
        # 0.4 x 0.50 is 0.200 to Decimal and 1/5 to Fraction; a reader expects 0.20.
        key = trimmed(answer, min(2, places_shown(answer)))
    return part.completed(
        [Trap(m, None if v is None else fraction(v), why) for m, v, why in traps], key
    )


def _stored(value: Fraction | None) -> str:
    """A fraction, or a decimal where that is the plainer spelling of a long value."""
    if value is None:
        return UNDEFINED
    return num(value) if value.denominator > 10**12 and places_needed(value) else str(value)
