from decimal import Decimal
from fractions import Fraction as F

import pytest

from examdrill.author import Misconception, Problem, ask, worked
from examdrill.model.marker import mark

SLOPE = worked(Decimal("0.0075"))
COMPOUNDED = 100 * ((SLOPE * 40).exp() - 1)
RAISED = 100 * (SLOPE.exp() ** 40 - 1)


def part_by(*routes, places, **options):
    return ask.number("x", "?", answer=routes[0].value, places=places, routes=routes, **options)


def marked(part, typed):
    return mark(Problem(stem=[], parts=[part]), part, typed, {})


def test_what_four_places_explain_is_right_and_no_more():
    # e^0.0075 is 1.007528, and 1.0075^40 is 1.3483, where e^0.3 is 1.3499.
    part = part_by(COMPOUNDED, RAISED, places=1)
    right = [t for t in ("34.7", "34.8", "34.9", "35.0", "35.1") if marked(part, t).credit]
    assert right == ["34.8", "34.9", "35.0"]
    assert "34.9859, which rounds to 35.0" in marked(part, "34.8").note
    assert marked(part, "35.0").note == ""
    assert part_by(COMPOUNDED, places=1).reach is None


def test_one_step_stays_strict():
    # 0.43496 is 0.4350 to four places, which would round again to 0.44.
    assert part_by(worked(5437) / 12500, places=2).reach is None
    assert marked(part_by(worked(3) / 7, places=2), "0.42").verdict == "wrong"


def test_a_trap_that_right_working_could_reach_is_no_trap():
    trap = Misconception("slip", "A slip").gives(Decimal("34.8"), "Why.")
    part = part_by(COMPOUNDED, RAISED, places=1, traps=[trap])
    assert (part.traps, part.coincident) == ({}, ("slip",))


def test_a_divisor_is_never_rounded_to_zero():
    assert part_by(1 / (worked(1) / 30000), places=0).reach is None


def test_rounding_that_ruins_the_answer_is_not_allowed_for():
    # e^-9 is 0.000123, of which four places keep one digit.
    assert part_by(worked(-9).exp() * worked(12).exp(), places=2).reach is None


def test_a_route_must_end_at_the_answer():
    with pytest.raises(ValueError, match="not at its answer"):
        ask.number("x", "?", answer=F(1, 3), places=2, routes=[worked(1) / 4])
