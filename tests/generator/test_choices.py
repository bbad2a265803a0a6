from collections import Counter
from decimal import Decimal
from fractions import Fraction
from random import Random

import pytest

from examdrill.author import Misconception, ask
from examdrill.choices import as_choice, with_choices
from examdrill.marker import mark
from examdrill.markup.prose import to_text
from tests.support import BANK, drawn


@pytest.mark.parametrize("question", BANK.entries)
def test_exactly_one_option_is_right_and_traps_are_still_diagnosed(question):
    for exercise in drawn(question, 10):
        lettered = with_choices(exercise)
        for part, choice in zip(exercise.parts, lettered.parts, strict=True):
            if part.kind == "written":
                assert choice == part
                continue
            assert len({to_text(text) for text in choice.texts}) == len(choice.options) <= 5
            assert part.kind in ("choice", "count", "cases", "interval") or len(choice.options) == 5
            typed = (part.write(o) if part.kind == "choice" else o for o in choice.options)
            right = [mark(exercise, part, text, {}).verdict == "right" for text in typed]
            assert right == [option == choice.answer for option in choice.options]
            assert choice.traps or not part.traps
            for name, letter in choice.traps.items():
                assert mark(lettered, choice, letter, {}).misconception == name


def test_over_the_bank_neither_letter_nor_rank_tells():
    letters, ranks = Counter(), Counter()
    for exercise in (exercise for question in BANK.entries for exercise in drawn(question, 10)):
        for part, choice in zip(exercise.parts, with_choices(exercise).parts, strict=True):
            if part.kind == "number" and "undefined" not in choice.options:
                letters[choice.key] += 1
                ranks[sorted(choice.options, key=Fraction).index(choice.answer)] += 1
    for tally in (letters, ranks):
        assert all(0.13 < tally[at] / tally.total() < 0.26 for at in tally), tally


@pytest.mark.parametrize("seed", range(30))
def test_both_roundings_of_a_half_are_never_offered(seed):
    part = ask.number("x", "?", answer=Fraction(3, 80), places=3, within=(0, 1))
    assert "0.037" not in as_choice(part, Random(seed)).options


def test_options_are_written_alike_and_stay_in_range():
    trap = Misconception("slip", "A slip").gives(Decimal("0.125"), "")
    part = ask.number("x", "?", answer=Decimal("0.95"), within=(0, 1), traps=[trap])
    for seed in range(30):
        options = as_choice(part, Random(seed)).options
        assert {len(option) for option in options} == {5}
        assert "0.125" in options
        assert max(map(Fraction, options)) <= 1
