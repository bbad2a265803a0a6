from decimal import Decimal
from fractions import Fraction
from random import Random

import pytest
from msgspec.structs import replace

from examdrill.author import Misconception, ask, span
from examdrill.bank.checking import tells
from examdrill.bank.checking.sighting import sighting
from examdrill.bank.choices import as_choice, with_choices
from examdrill.markup.prose import to_text
from examdrill.model.marker import mark
from examdrill.model.parts.counts import Confusion
from tests.support import BANK, drawn

SLIP, OTHER = Misconception("slip", "A slip"), Misconception("other", "Another slip")


def offers(part, times=40):
    return [as_choice(part, Random(seed)) for seed in range(times)]


def number(answer, *traps, **declared):
    made = [mistake.gives(value, "") for mistake, value in zip((SLIP, OTHER), traps, strict=False)]
    return ask.number("x", "?", answer=answer, traps=made, **declared)


def bank_sightings():
    return [
        sighting(question, draw, part, choice)
        for question in BANK.entries
        for draw, problem in enumerate(drawn(question, 10))
        for part, choice in zip(problem.parts, with_choices(problem).parts, strict=True)
        if choice.kind == "choice"
    ]


@pytest.mark.parametrize("question", BANK.entries)
def test_exactly_one_option_is_right_and_traps_are_still_diagnosed(question):
    for problem in drawn(question, 2):
        lettered = with_choices(problem)
        for part, choice in zip(problem.parts, lettered.parts, strict=True):
            if part.kind == "written":
                assert choice == part
                continue
            assert len({to_text(text) for text in choice.texts}) == len(choice.options)
            assert len(choice.options) == min(5, sensible_answers(part))
            typed = (part.write(o) if part.kind == "choice" else o for o in choice.options)
            right = [mark(problem, part, text, {}).verdict == "right" for text in typed]
            assert right == [option == choice.answer for option in choice.options]
            assert set(list(part.traps)[:1]) <= set(choice.traps)
            for name, letter in choice.traps.items():
                assert mark(lettered, choice, letter, {}).misconception == name


def sensible_answers(part):
    if part.kind == "count" and part.within[1] is not None:
        main = [int(trap) for trap in list(part.traps.values())[:1]]
        return len({*range(part.within[0], part.within[1] + 1)[:6], *main})
    return len(part.options) if part.kind == "choice" else 5


def test_over_the_bank_no_guess_beats_chance_by_three_points():
    sightings = bank_sightings()
    for guess in (tells.best_tell, tells.combination):
        assert (lead := guess(sightings)).share < 0.03, lead
    for kind in ("number", "cases", "counts"):
        own = [seen for seen in sightings if seen.kind == kind]
        luck = 3 * 0.4 / len(own) ** 0.5
        assert tells.best_tell(own).share < 0.03 + luck, kind


def rigged(questions, wrong_options):
    """Choices whose wrong options are all made from the key."""
    rng = Random(1)
    for draw in range(600):
        key = rng.randint(200, 900)
        part = ask.count("n", "?", answer=key)
        options = tuple(map(str, rng.sample([key, *wrong_options(rng, key)], 5)))
        choice = replace(as_choice(part, rng), options=options, texts=options, answer=str(key))
        yield sighting(str(draw // 2 % questions), draw, part, choice)


def test_a_planted_tell_is_found_and_named():
    seen = list(rigged(30, lambda rng, key: [2 * key, *rng.sample(range(1801, 2800, 2), 3)]))
    lead = tells.best_tell(seen)
    assert (lead.share, lead.rule) == (pytest.approx(0.8), "taking the option that is the lowest")
    assert lead.is_too_great_for_a_bank
    assert tells.combination(seen).share > 0.75


def test_tells_that_are_weak_alone_are_found_together():
    def others(rng, key):
        return [key + 10 * away + 1 - key % 2 for away in rng.sample([*range(-9, 0), 1, 2], 4)]

    seen = list(rigged(30, others))
    assert tells.combination(seen).share > tells.best_tell(seen).share > 0.03


def test_fair_options_show_no_lead_and_one_question_is_not_a_bank():
    fair = list(rigged(30, lambda rng, key: rng.sample(sorted({*range(200, 901)} - {key}), 4)))
    assert not tells.best_tell(fair).is_too_great_for_a_bank
    assert abs(tells.combination(fair).share) < 0.05
    lone = list(rigged(1, lambda rng, key: range(key + 1, key + 5)))
    assert not tells.best_tell(lone).is_too_great_for_a_bank


def test_both_roundings_of_a_half_are_never_offered():
    part = number(Fraction(3, 80), Fraction(39, 1000), places=3, within=(0, 1))
    assert not [choice for choice in offers(part) if "0.037" in choice.options]


def test_no_wrong_option_is_within_reach_of_right_working():
    part = replace(number(Decimal("12.6"), Decimal("13.1"), places=1), reach=("12.2", "12.9"))
    for choice in offers(part):
        assert len(choice.options) == 5
        assert [o for o in choice.options if 12.15 < float(o) < 12.95] == ["12.6"]


def test_options_are_written_alike_and_stay_in_range():
    for choice in offers(number(Decimal("0.95"), Decimal("0.125"), Decimal("1.2"), within=(0, 1))):
        assert {len(option) for option in choice.options} == {5}
        assert "0.125" in choice.options
        assert all(0 <= Fraction(option) <= 1 for option in choice.options)


def test_a_mistake_that_is_a_function_of_the_key_joins_other_options_too():
    for choice in offers(number(Decimal("0.372"), Decimal("0.628"), places=3, within=(0, 1))):
        values = set(map(Fraction, choice.options))
        assert sum(1 - value in values for value in values) >= 4


def test_a_reversed_ranking_is_not_the_only_reversal():
    order = [[name] for name in "CEADB"]
    part = ask.ranking("r", "?", answer=order, traps=[SLIP.gives(order[::-1], "")])
    for choice in offers(part):
        assert (
            sum(option[::-1].replace("<", ">") in choice.options for option in choice.options) == 4
        )


def test_undefined_is_offered_where_it_is_wrong_too():
    nothing, zero = (
        offers(number(None, 0, within=(0, 1))),
        offers(number(0, 1, places=2, within=(0, 1))),
    )
    assert {(choice.answer, len(choice.options)) for choice in nothing} == {("undefined", 5)}
    assert all("undefined" in choice.options and choice.answer == "0.00" for choice in zero)


def test_other_wordings_follow_the_options_that_are_kept():
    options = {name: f"It is {name}" for name in ("red", "tan", "blue", "grey", "pink", "lime")}
    wordings = {name: [f"{name}ish"] for name in options}
    choices = offers(ask.choice("c", "?", options=options, answer="red", wordings=wordings))
    assert all(set(c.wordings) == set(c.options) and c.read("redish") == "red" for c in choices)
    assert {name for choice in choices for name in choice.options} == set(options)


AWKWARD = [
    (number(0), 5),
    (number(Fraction(1, 3), Fraction(2, 3), within=(0, 1)), 5),
    (number(Fraction(3, 7), Decimal("0.5")), 5),
    (number(Decimal("3.4"), Fraction(11, 15)), 5),
    (number(1, places=2, within=(0, 1)), 5),
    (number(Decimal("-0.5"), 4, within=(None, 0)), 5),
    (number(Decimal("0.2"), Decimal("0.4"), within=(Decimal("0.9"), 1)), 5),
    (number(10**30 + 1, 10**30 + 2), 5),
    (number(Fraction(1, 10**11), Fraction(1, 10**10), places=12, within=(0, 1)), 5),
    (ask.count("n", "?", answer=0), 5),
    (ask.count("n", "?", answer=40, within=(0, 40), traps=[SLIP.gives(41, "")]), 5),
    (ask.count("n", "?", answer=1, within=(0, 2)), 3),
    (ask.counts("n", "?", answer=Confusion(0, 0, 0, 4)), 5),
    (ask.counts("n", "?", answer=Confusion(1, 0, 0, 1)), 4),
    (ask.cases("c", "?", names="AB", answer=[]), 4),
    (ask.cases("c", "?", names="ABC", answer="ABC"), 5),
    (ask.ranking("r", "?", answer=["A", "B"]), 3),
    (ask.ranking("r", "?", answer=["ABC"]), 5),
    (ask.ranking("r", "?", answer=["A", "B", "C"]), 5),
    (ask.interval("i", "?", answer=span("(", 1, 2, "]")), 5),
    (ask.interval("i", "?", answer=span("(", None, Decimal("0.5"), "]")), 5),
    (ask.interval("i", "?", answer=span("[", 1, 4, "]"), ends=[1, 2, 3, 4]), 5),
    (ask.interval("i", "?", answer=span("[", 2, 2, "]")), 5),
]


@pytest.mark.parametrize(("part", "count"), AWKWARD, ids=[part.key for part, _ in AWKWARD])
def test_an_awkward_part_gets_every_option_that_it_can(part, count):
    for choice in offers(part):
        right = [part.accepts(part.expected, part.read(option)) for option in choice.options]
        assert right == [option == choice.answer for option in choice.options]
        assert (len(right), list(choice.traps)) == (count, list(part.traps))


@pytest.mark.parametrize("part", [ask.ranking("r", "?", answer=["A"]), number(10**150 + 1)])
def test_a_part_with_nothing_to_choose_between_stays_as_it_is(part):
    assert as_choice(part, Random(1)) == part


@pytest.mark.parametrize("seed", range(4))
def test_any_number_gets_five_options_of_which_one_is_right(seed):
    rng = Random(seed)
    for _ in range(150):
        size, places = 10 ** rng.randint(0, 7), rng.choice([None, 0, 1, 3, 6])
        low, high = rng.choice([(None, None), (0, None), (None, 9 * size), (-size, 9 * size)])
        answer, *traps = (
            Fraction(rng.randint(0, 9 * size), rng.choice([1, 4, 7, 1000])) for _ in range(3)
        )
        mistakes = [
            rng.choice([trap, -trap, 1 - answer, 2 * answer, 100 * answer]) for trap in traps
        ]
        part = number(answer, *mistakes, places=places, within=(low, high))
        choice = as_choice(part, rng)
        right = [part.accepts(part.expected, Fraction(option)) for option in choice.options]
        assert right == [option == choice.answer for option in choice.options], part
        assert len(right) == 5, part
        made_up = {
            choice.options[at] for at in range(5) if "ABCDE"[at] not in choice.traps.values()
        }
        assert all(low is None or Fraction(option) >= low for option in made_up), part
        assert all(high is None or Fraction(option) <= high for option in made_up), part


@pytest.mark.parametrize("seed", range(20))
def test_a_lone_case_is_the_option_with_its_own_letter(seed):
    choice = as_choice(ask.cases("x", "?", names="ABCDE", answer="C"), Random(seed))
    assert choice.key == "C"
    assert all(
        name == at for at, name in zip("ABCDE", choice.options, strict=True) if name in "ABCDE"
    )


def test_options_that_name_each_other_keep_their_letters():
    for problem in drawn("linear-statements", 4):
        assert with_choices(problem).parts[0].texts == problem.parts[0].texts
