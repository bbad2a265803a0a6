"""A number, exact or rounded to stated places."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated, ClassVar, Unpack

from msgspec import Meta

from examdrill.model.parts.base import RIGHT, WRONG, Judgement, Part, Teaching, Trap, declared
from examdrill.numbers.allowance import reach
from examdrill.numbers.exact import (
    Exact,
    fraction,
    is_irrational,
    places_needed,
    rounded,
    settled,
    units,
)
from examdrill.numbers.notation import UNDEFINED, counted, num, places_shown, trimmed, with_commas
from examdrill.numbers.units import Change, Rule, Unit
from examdrill.numbers.worked import Worked

if TYPE_CHECKING:
    from examdrill.typed.quantity import Quantity

EXACT_PATTERN = r"-?[0-9]{1,200}(\.[0-9]{1,200}|/[1-9][0-9]{0,200})?"
ExactText = Annotated[str, Meta(pattern=f"^{EXACT_PATTERN}$")]

_EXACT = re.compile(EXACT_PATTERN)
# A number this close to the key, as a share of it, comes from a slip and not from a guess.
_NEAR = Fraction(1, 50)

_parsed = lru_cache(maxsize=1024)(Fraction)


class Number(Part[Fraction | None], frozen=True, kw_only=True, tag="number"):
    """With `percent`, the answer, key and traps are all in percent. None means undefined.

    `reach` is the lowest and highest answers that right working can give when it keeps four places
    on the way. It is None where that is the key alone.
    """

    kind: ClassVar[str] = "number"

    answer: Annotated[str, Meta(pattern=f"^({EXACT_PATTERN}|{UNDEFINED})$")]
    places: Annotated[int, Meta(ge=0, le=12)] | None = None
    percent: bool = False
    within: tuple[ExactText | None, ExactText | None] = (None, None)
    change: Change | None = None
    cutoff: Rule | None = None
    reach: tuple[ExactText, ExactText] | None = None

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
        quantity = self._quantity(typed)
        value = quantity.value
        if quantity.may_be_share and value is not None and self.accepts(self.expected, 100 * value):
            return 100 * value
        return value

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
            return f"{written} ≈ {with_commas(num(_parsed(written), 4))}"
        return with_commas(written) + ("%" if self.percent and written != UNDEFINED else "")

    def compare(self, expected: Fraction | None, typed: str) -> Judgement:
        quantity = self._quantity(typed)
        values = [quantity.value]
        if quantity.may_be_share and quantity.value is not None:
            # 3/7 is the same value as 42.9%, but 0.429 and 100*3/700 here say 0.429%.
            values.append(100 * quantity.value)
        if any(self._close(expected, value) for value in values):
            return RIGHT
        if any(self._in_reach(expected, value) for value in values):
            note = "Rounding on the way has moved the last digit."
            return Judgement(RIGHT.credit, f"{note} Without it the value is {self._in_full()}.")
        if expected is None or quantity.value is None:
            return WRONG
        return Judgement(WRONG.credit, self._fault_of_form(expected, quantity.value, quantity))

    def accepts(self, expected: Fraction | None, value: Fraction | None) -> bool:
        if value is None or self.places is None:
            return value == expected
        if self._close(expected, value) or self._in_reach(expected, value):
            return True
        return self._close(expected, Fraction(units(value, self.places), 10**self.places))

    def remark_on(self, typed: str) -> str:
        value, expected = self.read(typed), self.expected
        if value is None or expected is None:
            return ""
        if self.accepts(expected, -value):
            return "The size is right, but the sign is not."
        whole = 100 if self.percent else 1
        if self.within == ("0", str(whole)) and self.accepts(expected, whole - value):
            return f"That is the complement: {self.show(str(whole))} minus what is asked for."
        return ""

    def is_near(self, value: Fraction | None) -> bool:
        expected = self.expected
        if value is None or expected is None:
            return False
        may_be_negative = (self.within[0] or "-").startswith("-")
        is_close = abs(value - expected) <= _NEAR * abs(expected)
        if is_close or (may_be_negative and value == -expected):
            return True
        if "/" in self.key:
            return False
        places = places_shown(self.key)
        return _is_miscopy(units(expected, places), units(value, places))

    def falls_for(self, trap: str, typed: str) -> bool:
        wrong, quantity = self.read(trap), self._quantity(typed)
        if wrong is None or quantity.value is None or self.places is not None:
            return self.compare(wrong, typed).credit == 1
        return wrong == quantity.value or _is_rounding_of(wrong, quantity, least_places=2)

    def contradicts_itself(self) -> bool:
        return super().contradicts_itself() or not all(map(_EXACT.fullmatch, self.traps.values()))

    def quantities(self, value: Fraction | None) -> dict[str, Fraction]:
        return {} if value is None else {self.name: value}

    def from_quantities(self, numbers: Sequence[Fraction | None]) -> Fraction | None:
        return numbers[0]

    def takes_work(self, value: Fraction | None) -> bool:
        low, high = (None if end is None else _parsed(end) for end in self.within)
        if (
            value is None
            or (low is not None and value < low)
            or (high is not None and value > high)
        ):
            return False
        if self.unit and self.unit.is_measured:
            return True
        return value not in (0, 100 if self.percent else 1)

    def is_rounding(self, value: Fraction | None) -> bool:
        """Whether a right answer is one that rounding gives, and not just one that is close."""
        if value is None or self.expected is None or (places := places_needed(value)) is None:
            return False
        return self._in_reach(self.expected, value) or rounded(self.expected, places) == value

    def _quantity(self, typed: str) -> "Quantity":
        return self.quantity(typed, is_grouped=abs(self.expected or Fraction(0)) >= 1000)

    def quantity(self, typed: str, *, is_grouped: bool) -> "Quantity":
        """The reading, in which the key has no say. Raises Unreadable."""
        from examdrill.typed.quantity import read_quantity
        from examdrill.typed.statements import Asked

        declarations = self.unit, self.labels, self.change, self.cutoff, self.percent, self.places
        return read_quantity(typed, Asked(*declarations, is_grouped=is_grouped))

    def _fault_of_form(self, expected: Fraction, value: Fraction, quantity: "Quantity") -> str:
        """Why the right size of number is still not the answer, if that is so."""
        scale = self.unit.scale if self.unit else 1
        if scale > 1 and (
            self._close(expected, value / scale) or self._close(expected, value * scale)
        ):
            return f"Check the units: the part counts in {scale:,}s."
        if not quantity.says_unit:
            if self.percent and self._close(expected, 100 * value):
                return "This part asks for a percentage: multiply by 100."
            if not self.percent and abs(expected) <= 1 and self._close(expected, value / 100):
                return "A percentage needs its % sign."
        if _is_rounding_of(expected, quantity, least_places=1):
            need = "the exact value" if self.places is None else "more decimal places"
            return f"That is rounded too far: this part needs {need}."
        return ""

    def _in_reach(self, expected: Fraction | None, value: Fraction | None) -> bool:
        if not self.reach or value is None or self.places is None or expected != self.expected:
            return False
        low, high = (units(_parsed(end), self.places) for end in self.reach)
        return low <= units(value, self.places) <= high

    def _in_full(self) -> str:
        """The answer to enough places to show which way it rounds."""
        longer = num(self.expected, (self.places or 0) + 3).rstrip("0").rstrip(".")
        if Fraction(longer) == Fraction(self.key):
            return self.show(self.key)
        return f"{self.show(longer)}, which rounds to {self.show(self.key)}"

    def _close(self, expected: Fraction | None, value: Fraction | None) -> bool:
        if expected is None or value is None or self.places is None:
            return value == expected
        if units(value, self.places) == units(expected, self.places):
            return True
        (a, b), (c, d) = value.as_integer_ratio(), expected.as_integer_ratio()
        # Within half a unit of the exact value, ends included.
        return bool(2 * 10**self.places * abs(a * d - c * b) <= b * d)


def _is_miscopy(key: int, typed: int) -> bool:
    """Whether the last digit is one out, or two after the first have changed places."""
    digits = str(key)
    swaps = (
        digits[:at] + digits[at + 1] + digits[at] + digits[at + 2 :]
        for at in range(2 if key < 0 else 1, len(digits) - 1)
    )
    return abs(typed - key) == 1 or str(typed) in swaps


def _is_rounding_of(exact: Fraction, quantity: "Quantity", least_places: int) -> bool:
    places = quantity.places
    return (
        places is not None and places >= least_places and rounded(exact, places) == quantity.value
    )


def number(
    name: str,
    prompt: str,
    *,
    answer: Exact | None,
    places: int | None = None,
    percent: bool = False,
    unit: Unit | str | None = None,
    called: Iterable[str] = (),
    change: Change | None = None,
    cutoff: Rule | None = None,
    routes: Iterable[Worked] = (),
    within: tuple[Exact | None, Exact | None] = (None, None),
    traps: Iterable[Trap[Exact]] = (),
    carry: str = "",
    **teaching: Unpack[Teaching],
) -> Number:
    """Ask for a number: exact, or rounded to `places`. An answer of None is "undefined".

    With `percent`, give the answer and traps in percent (12.7, not 0.127). `within` is the range
    that such a quantity can have, such as (0, 1); it keeps multiple-choice options sensible.
    `routes` are the usual ways to work the answer out, so that rounding on the way is allowed for.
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
        change=change,
        cutoff=cutoff,
        reach=_reach(value, places, list(routes)),
        carry=(carry,) if carry else (),
        **declared(unit, called),
        **teaching,
    )
    key = None
    if places is None and isinstance(answer, Decimal):
        # 0.4 x 0.50 is 0.200 to Decimal and 1/5 to Fraction; a reader expects 0.20.
        key = trimmed(answer, min(2, places_shown(answer)))
    return part.completed(
        [Trap(m, None if v is None else fraction(v), why) for m, v, why in traps], key
    )


def _reach(
    answer: Fraction | None, places: int | None, routes: Sequence[Worked]
) -> tuple[str, str] | None:
    if answer is None or places is None or not routes:
        return None
    low, high = reach(routes, answer, places)
    return None if low == high else (num(low), num(high))


def _stored(value: Fraction | None) -> str:
    """A fraction, or a decimal where that is the plainer spelling of a long value."""
    if value is None:
        return UNDEFINED
    return num(value) if value.denominator > 10**12 and places_needed(value) else str(value)
