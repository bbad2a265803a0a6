"""Whether a claim about two numbers is true."""

import operator
import re
from collections.abc import Callable, Iterator
from decimal import Decimal, localcontext

from examdrill.bank.checking.sums.calculator import (
    CALCULATOR,
    NUMERAL,
    Tokens,
    is_numeral,
    number,
    value_of,
)
from examdrill.bank.checking.sums.finding import Claim

# What the calculator's own last digits can lose, as a share of the value.
_NOISE = Decimal("1e-35")
_ORDERS = {"<": operator.lt, "≤": operator.le, ">": operator.gt, "≥": operator.ge}
_SCALES = [Decimal(10) ** power for power in (2, 3, 6, 9, -2, -3, -4)]
_RESULT = re.compile(rf"[-+]?({NUMERAL})(%|\*10\^{{?(-?\d{{1,3}})}}?)?")


def can_be_judged(claim: Claim) -> bool:
    """An approximation such as e^x ≈ 1 + x has no last digit to hold it to."""
    return claim.relation != "≈" or bool(_RESULT.fullmatch("".join(claim.right)))


def holds(claim: Claim, is_rounded: Callable[[str], bool]) -> bool:
    """`is_rounded` says whether a numeral stands for a longer one."""
    with localcontext(CALCULATOR):
        return any(_holds_as_read(claim, *reading, is_rounded) for reading in _readings(claim))


def true_values(claim: Claim) -> Iterator[tuple[Tokens, Decimal]]:
    """The sides that are calculations, with their values."""
    for side in (claim.left, claim.right):
        if not _RESULT.fullmatch("".join(side)) and (value := value_of(side)) is not None:
            yield side, value


def _readings(claim: Claim) -> Iterator[tuple[int | None, Decimal]]:
    """Each base that a logarithm may have, with each unit that the right side may be in."""
    left, _, right, scaled = claim
    scales = [Decimal(1), *(_SCALES if scaled else ())]
    if ("%" in left) != ("%" in right):
        # People write 100 × 0.12 = 12% and 40% - 30% = 10, but 3/4 = 0.75% is a slip.
        bare = right if "%" in left else left
        divides = "/" in bare or r"\frac" in bare
        if "100" in bare or (len(left) > 2 and not divides):
            scales.append(Decimal("0.01") if "%" in left else Decimal(100))
    for base in (None, 10, 2) if r"\log" in left + right else (None,):
        for scale in scales:
            yield base, scale


def _holds_as_read(
    claim: Claim, base: int | None, scale: Decimal, is_rounded: Callable[[str], bool]
) -> bool:
    left, right = (value_of(s, base) if base else value_of(s) for s in (claim.left, claim.right))
    if left is None or right is None:
        return False
    gap = left - right * scale
    noise = _NOISE * max(abs(left), Decimal(1))
    if abs(gap) <= noise:
        gap = Decimal(0)
    if claim.relation == "=":
        return not gap
    if claim.relation == "≈":
        excess = abs(gap) - _half_of_last_digit(claim.right) * scale - noise
        return excess <= 0 or excess <= _play(claim.left, base, is_rounded)
    if _ORDERS.get(claim.relation, operator.ne)(gap, 0):
        return True
    return abs(gap) < _play(claim.left, base, is_rounded) + _play(claim.right, base, is_rounded)


def _half_of_last_digit(result: Tokens) -> Decimal:
    written = _RESULT.fullmatch("".join(result))
    assert written
    numeral, suffix, power = written.groups()
    digits = numeral.replace(",", "")
    # 1,200 may be to the nearest hundred.
    zeros = 0 if "." in digits or not digits.strip("0") else len(digits) - len(digits.rstrip("0"))
    return _half_unit(numeral).scaleb(zeros + (-2 if suffix == "%" else int(power or 0)))


def _half_unit(numeral: str) -> Decimal:
    return Decimal(5).scaleb(-1 - len(numeral.partition(".")[2]))


def _play(side: Tokens, base: int | None, is_rounded: Callable[[str], bool]) -> Decimal:
    """How far the side's value can be from what its rounded operands stand for."""
    value = value_of(side, base)
    assert value is not None
    play = Decimal(0)
    for numeral in filter(is_rounded, filter(is_numeral, set(side))):
        shown, half = number(numeral), _half_unit(numeral)
        ends = [value_of(side, base, ((numeral, end),)) for end in (shown - half, shown + half)]
        play += max((abs(end - value) for end in ends if end is not None), default=0)
    return play
