from decimal import Decimal
from fractions import Fraction

import pytest
import sympy

from examdrill.author import ask, equals, exp, ln, money, num, rounded, sqrt, trimmed


@pytest.mark.parametrize(
    ("ours", "theirs"), [(exp, sympy.exp), (ln, sympy.log), (sqrt, sympy.sqrt)]
)
def test_irrational_values_match_sympy(ours, theirs):
    for value in (Fraction(1, 3), Fraction(7, 4), Fraction(45)):
        expected = Decimal(str(theirs(sympy.Rational(value)).evalf(60)))
        assert rounded(ours(value), 25) == rounded(expected, 25)


def test_a_half_that_comes_through_a_logarithm_still_rounds_up():
    assert [num(exp(ln(Fraction(n, 8))), 2) for n in (1, 3, 5, 7)] == [
        "0.13",
        "0.38",
        "0.63",
        "0.88",
    ]


@pytest.mark.parametrize("answer", [0.1, Fraction(0.1)])
def test_a_float_is_no_answer(answer):
    with pytest.raises(TypeError, match="float"):
        ask.number("x", "?", answer=answer, places=2)


def test_notation():
    assert [num(Decimal("1E-7")), num(Decimal("-0.00")), num(Fraction(3, 7))] == [
        "0.0000001",
        "0.00",
        "3/7",
    ]
    assert [trimmed(Decimal("0.200"), 2), money(-1250)] == ["0.20", r"-\$1,250"]
    assert [equals(Fraction(1, 4), 2), equals(Fraction(1, 3), 2)] == ["= 0.25", r"\approx 0.33"]
