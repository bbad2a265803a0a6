"""The table of chi-square."""

from decimal import Decimal

from examdrill.author import pick

# Upper percentage points of chi-square, for 1, 2, 3, ... degrees of freedom.
CRITICAL_VALUES = {
    5: pick.decimals(
        "3.84 5.99 7.81 9.49 11.07 12.59 14.07 15.51 "
        "16.92 18.31 19.68 21.03 22.36 23.68 25.00 26.30"
    ),
    1: pick.decimals(
        "6.63 9.21 11.34 13.28 15.09 16.81 18.48 20.09 "
        "21.67 23.21 24.72 26.22 27.69 29.14 30.58 32.00"
    ),
}


def critical_value(significance: int, degrees: int) -> Decimal:
    """`significance` is in percent."""
    return CRITICAL_VALUES[significance][degrees - 1]
