from fractions import Fraction
from random import Random

import pytest
from msgspec.structs import replace

from examdrill.author import Misconception, ask
from examdrill.export.cloze import gap
from examdrill.export.forms import entered
from examdrill.export.tolerance import band
from examdrill.numbers.notation import num
from tests.generator.export.readers import read_gaps


@pytest.mark.parametrize(
    ("value", "places", "key", "low", "high"),
    [
        ("3/7", 2, "0.43", "0.42357143", "0.43499999"),
        ("1/8", 2, "0.13", "0.12", "0.13499999"),
        ("-1/8", 2, "-0.13", "-0.13499999", "-0.12"),
        ("1/2", 2, "0.50", "0.495", "0.505"),
        ("106002", 0, "106002", "106001.5", "106002.5"),
        ("1/5", None, "0.2", "0.2", "0.2"),
        ("1/32", None, "0.0313", "0.0312", "0.0313499999"),
    ],
)
def test_bands_worked_by_hand(value, places, key, low, high):
    assert band(Fraction(value), places, []) == (key, Fraction(low), Fraction(high))


@pytest.mark.parametrize("places", range(5))
def test_a_band_ends_where_the_marker_stops_accepting(places):
    rng, beyond = Random(places), Fraction(1, 10 ** (places + 3))
    for _ in range(100):
        # Small denominators give many values that are halfway, on the grid, or near zero.
        value = Fraction(rng.randint(-300, 300), rng.randint(1, 12) * 10 ** rng.randint(0, places))
        part = ask.number("x", "What?", answer=value, places=places)
        _, low, high = band(value, places, [])
        ends = [low - beyond, low, high, high + beyond]
        assert [part.compare(value, str(end)).credit for end in ends] == [0, 1, 1, 0]


def test_a_band_takes_in_what_rounded_working_can_reach():
    reach = [Fraction("1.226"), Fraction("1.254")]
    assert band(Fraction("1.241"), 2, [], reach) == (
        "1.24",
        Fraction("1.225"),
        Fraction("1.25499999"),
    )


@pytest.mark.parametrize("places", range(4))
def test_a_box_accepts_the_reach_as_the_marker_does(places):
    rng, unit = Random(places), Fraction(1, 10**places)
    for _ in range(40):
        value = rng.randint(-40, 40) * unit / 8
        reach = [num(value + side * rng.randint(0, 8) * unit / 4) for side in (-1, 1)]
        part = replace(ask.number("x", "What?", answer=value, places=places), reach=tuple(reach))
        field = entered(part).field
        (moodle,) = read_gaps(gap(field, part))
        for step in range(-28, 29):
            typed = value + step * unit / 8
            right = part.compare(value, num(typed)).credit == 1
            assert moodle.match(num(typed)).right == right
            assert (field.band.low <= typed <= field.band.high) == right


def test_there_is_no_box_where_a_trap_would_be_typed_like_the_key():
    traps = [Misconception("slip", "A slip").gives(Fraction("0.20004"), "Not so.")]
    assert entered(ask.number("x", "What?", answer=Fraction(1, 5), traps=traps)) is None
