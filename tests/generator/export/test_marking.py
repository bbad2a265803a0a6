"""Every question is exported, and each answer is then marked by the system's own rules."""

from collections import Counter
from fractions import Fraction
from string import ascii_uppercase

import pytest

from examdrill.choices import with_choices
from examdrill.markup.prose import to_text, translate
from examdrill.notation import num
from examdrill.parts import Choice, Written
from examdrill.render.formats import format_named
from tests.generator.export.readers import (
    BANK,
    exercise_of,
    export,
    read_canvas,
    read_moodle,
    visible,
)


def shown(prose):
    return visible(translate(prose, format_named("html").dialect))


def asked_for(part, value):
    """A value typed as the prompt says."""
    return num(Fraction(value), 4 if part.places is None else part.places)


def is_marked(part):
    return not isinstance(part, Written) and not (part.kind == "ranking" and len(part.names) == 1)


def check_number(part, accepts):
    assert accepts(asked_for(part, part.answer))
    assert accepts(num(Fraction(part.answer), 12))
    for trap in part.traps.values():
        assert not accepts(asked_for(part, trap))
        assert not accepts(num(Fraction(trap), 12))
    if part.places is not None:
        # Across the key and both its neighbours, the system agrees with our own marker.
        for tenths in range(-12, 13):
            value = Fraction(part.key) + Fraction(tenths, 10 * 10**part.places)
            assert accepts(num(value)) == (part.compare(part.expected, num(value)).credit == 1)


def check_options(part, options, texts):
    """Exactly one option is right, our marker agrees about each, and a trap explains itself."""
    assert len(set(texts)) == len(texts) >= 2
    assert sum(option.right for option in options) == 1
    for option, text in zip(options, texts, strict=True):
        if isinstance(part, Choice):
            spelled = (
                shown(part.lettered[part.key]),
                " ".join(to_text(part.lettered[part.key]).split()),
            )
            assert option.right == (text in spelled)
        else:
            typed = text.replace("∞", "inf") if part.kind == "interval" else text
            assert option.right == (part.compare(part.expected, typed).credit == 1)
    explained = [visible(option.feedback) for option in options if option.feedback]
    reasons = [f"{shown(d.title)}. {shown(d.why)}" for d in part.diagnoses.values()]
    assert set(explained) <= set(reasons)
    assert bool(explained) == bool(part.traps)


def typed_into(part, written):
    """What goes into each of a part's gaps, for its key or a trap."""
    if part.kind == "cases":
        return ["yes" if name in part.read(written) else "no" for name in part.names]
    if part.kind == "number" and written != "undefined":
        return [asked_for(part, written)]
    return written.split()


def check_gaps(part, gaps):
    if gaps[0].type == "MULTICHOICE_V":
        options = gaps[0].alternatives
        check_options(part, options, [visible(option.text) for option in options])
        return
    assert all(map(lambda gap, typed: gap.match(typed).right, gaps, typed_into(part, part.key)))
    for name, trap in part.traps.items():
        found = [gap.match(t) for gap, t in zip(gaps, typed_into(part, trap), strict=True)]
        wrong = [alternative for alternative in found if not alternative.right]
        assert wrong
        assert all(shown(part.diagnoses[name].why) in visible(one.feedback) for one in wrong)
    if part.kind == "number" and gaps[0].type == "NUMERICAL":
        check_number(part, lambda typed: gaps[0].match(typed).right)


def check_nothing_is_given_away(exercise, *texts):
    seed = exercise.code.split("-")[-2]
    assert not any(seed in text for text in texts)


def by_question(read, system, variants, folders):
    """One export of the whole bank, with each variant beside the exercise that it came from."""
    what = [*BANK.topics, "lone-part:5", "--variants", variants]
    questions = {question: [] for question in BANK.entries}
    for found in read(export(system, *what, folder=folders.mktemp(system))):
        exercise = exercise_of(found.solution)
        questions[exercise.question].append((found, exercise))
    assert min(map(len, questions.values())) == min(5, variants)
    return questions


@pytest.fixture(scope="module")
def moodle(tmp_path_factory):
    return by_question(read_moodle, "moodle", 6, tmp_path_factory)


@pytest.fixture(scope="module")
def canvas(tmp_path_factory):
    return by_question(read_canvas, "canvas", 3, tmp_path_factory)


@pytest.mark.parametrize("question", BANK.entries)
def test_moodle_accepts_every_key_and_explains_every_trap(moodle, question):
    for found, exercise in moodle[question]:
        gaps, weights = list(found.gaps), set()
        assert found.category == f"$course$/top/Exam practice/{question}"
        assert found.type == ("cloze" if gaps else "essay")
        check_nothing_is_given_away(exercise, found.html, found.name)
        for part in filter(is_marked, exercise.parts):
            size = 1 if gaps[0].type == "MULTICHOICE_V" else len(typed_into(part, part.key))
            own, gaps = gaps[:size], gaps[size:]
            check_gaps(part, own)
            weights.add(Fraction(sum(gap.weight for gap in own), part.marks))
        assert not gaps
        assert len(weights) <= 1


@pytest.mark.parametrize("question", BANK.entries)
def test_canvas_accepts_every_key_and_no_trap(canvas, question):
    assert len({item.group for item, _ in canvas[question]}) == 1
    for item, exercise in canvas[question]:
        check_nothing_is_given_away(exercise, item.html, item.name)
        marked = {letter: part for letter, part in exercise.lettered if is_marked(part)}
        if item.type == "numerical_question":
            (part,) = marked.values()
            if part.kind == "count":
                assert item.ranges == [(part.answer, part.answer)]
            else:
                check_number(part, item.accepts)
        elif item.type == "multiple_choice_question":
            (part,), (options,) = marked.values(), item.responses.values()
            check_options(part, options, [visible(option.text) for option in options])
        else:
            assert item.type == ("multiple_dropdowns_question" if marked else "essay_question")
            assert list(item.responses) == [f"response_part_{letter}" for letter in marked]
            rest = item.html
            for (letter, part), options in zip(
                marked.items(), item.responses.values(), strict=True
            ):
                above, rest = rest.split(f"[part_{letter}]")
                check_options(part, options, menu_texts(above, options))


def menu_texts(html, options):
    """A menu's own texts, or the lines above it that its letters stand for."""
    texts = [option.text for option in options]
    if texts != [f"({letter})" for letter in ascii_uppercase[: len(texts)]]:
        return texts
    lines = [line for line in visible(html).split("\n") if line][-len(texts) :]
    assert [line[:3] for line in lines] == texts
    return [line[4:] for line in lines]


def test_with_choices_moodle_offers_the_options_of_a_worksheet():
    for found in read_moodle(
        export("moodle", "every-kind", "tie-at-cutoff", "--variants", 2, "--choices")
    ):
        parts = [p for p in with_choices(exercise_of(found.solution)).parts if p.kind == "choice"]
        for part, gap in zip(parts, found.gaps, strict=True):
            assert [visible(option.text) for option in gap.alternatives] == list(
                map(shown, part.texts)
            )
            assert ascii_uppercase[[o.right for o in gap.alternatives].index(True)] == part.key


def test_with_choices_canvas_has_no_box_for_a_number():
    types = Counter(item.type for item in read_canvas(export("canvas", "lone-part:5", "--choices")))
    assert types == {"multiple_choice_question": 4, "essay_question": 1}


def test_canvas_has_a_box_for_a_lone_number_of_up_to_four_places(canvas):
    assert {exercise.parts[0].name: item.type for item, exercise in canvas["lone-part"]} == {
        "why": "essay_question",
        "rounded": "numerical_question",
        "exact": "numerical_question",
        "fine": "multiple_choice_question",
        "count": "numerical_question",
    }


def test_a_number_is_a_choice_in_moodle_only_where_a_box_would_mark_it_wrongly(moodle):
    for found, exercise in moodle["every-kind"]:
        numbers = [part for part in exercise.parts if part.kind == "number"]
        gaps = zip(numbers, found.gaps, strict=False)
        chosen = {part.name for part, gap in gaps if gap.type == "MULTICHOICE_V"}
        assert chosen == {"crowded", "tiny", "huge"}


def test_a_prompt_is_the_same_whatever_the_key(moodle):
    questions, exercises = zip(*moodle["every-kind"], strict=True)
    assert len({exercise.given["n"] % 2 for exercise in exercises}) == 2
    (prompts,) = {visible(found.html).partition("\n")[2] for found in questions}
    assert prompts.count("type undefined") == 1
    assert "What is sevenths? Give the exact value, or round to 4 decimal places" in prompts
    assert "without commas or the % sign" in prompts
