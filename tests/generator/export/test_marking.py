"""Every question is exported, and each answer is then marked by the system's own rules."""

import re
from collections import Counter
from fractions import Fraction
from html import escape
from itertools import product
from string import ascii_uppercase

import pytest

from examdrill.author import ask
from examdrill.bank.choices import with_choices
from examdrill.export.moodle_text import TEX
from examdrill.export.whole_answers import whole_answer
from examdrill.markup import math
from examdrill.markup.prose import to_text, translate
from examdrill.model.parts import Choice, Written
from examdrill.numbers.notation import num
from examdrill.pages.formats import format_named
from tests.generator.export.readers import (
    BANK,
    export,
    problem_of,
    read_canvas,
    read_moodle,
    visible,
)
from tests.support import BANK as BUILT_IN


def shown(prose):
    return visible(translate(prose, format_named("html").dialect))


def as_tex(prose):
    return visible(TEX.prose(prose))


def as_unicode(prose):
    return visible(translate(prose, format_named("html").dialect._replace(math=escaped_text)))


def escaped_text(tex):
    return escape(math.to_text(tex))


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


def check_options(part, options, texts, shown=shown):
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
            typed = re.sub(r"\\[()]", "", text).replace("\\infty", "inf").replace("∞", "inf")
            assert option.right == (part.compare(part.expected, typed).credit == 1)
    explained = [visible(option.feedback) for option in options if option.feedback]
    reasons = [f"{shown(d.title)}. {shown(d.why)}" for d in part.diagnoses.values()]
    assert set(explained) <= set(reasons)
    assert bool(explained) == bool(part.traps)


def typed_into(part, written):
    """What goes into a part's gap, for its key or a trap."""
    if part.kind == "number" and written != "undefined":
        return asked_for(part, written)
    return written.replace("inf", "∞").replace("-", "−") if part.kind == "interval" else written


def check_gap(part, gap):
    options = gap.alternatives
    if gap.type == "MULTICHOICE_V":
        check_options(part, options, [visible(option.text) for option in options], as_tex)
        return
    assert gap.match(typed_into(part, part.key)).right
    if gap.type == "MULTICHOICE":
        check_menu(part, options)
        return
    for name, trap in part.traps.items():
        found = gap.match(typed_into(part, trap))
        assert not found.right
        assert as_unicode(part.diagnoses[name].why) in visible(found.feedback)
    if part.kind == "number" and gap.type == "NUMERICAL":
        check_number(part, lambda typed: gap.match(typed).right)
    if part.kind == "counts":
        check_counts(part, gap)


def check_menu(part, options):
    """Each entry earns what it would on paper, and no entry is left out to a guesser's gain."""
    entries = {visible(one.text).replace("−", "-").replace("∞", "inf"): one for one in options}
    for text, option in entries.items():
        assert option.credit == part.compare(part.expected, text).credit
    for name, trap in part.traps.items():
        (found,) = [
            one for text, one in entries.items() if part.accepts(part.read(trap), part.read(text))
        ]
        assert as_unicode(part.diagnoses[name].why) in visible(found.feedback)
    if part.kind == "cases":
        assert len(set(map(part.read, entries))) == len(options) == min(256, 2 ** len(part.names))
    else:
        assert {end for text in entries for end in part.read(text).ends} >= set(
            map(Fraction, part.ends)
        )


def check_counts(part, gap):
    key = part.key.split()
    near = [(count, str(int(count) + 1), "1" + count) for count in key]
    for cells, between in product(product(*near), (" ", ", ")):
        typed = between.join(cells)
        assert gap.match(typed).credit == part.compare(part.expected, " ".join(cells)).credit
    for style in (
        "{},{},{},{}",
        " {}  {} {} {} ",
        "TP={} FP={} FN={} TN={}",
        "TP {}, FP {}, FN {}, TN {}",
    ):
        assert gap.match(style.format(*key)).right
    assert gap.match(" ".join([*key, *key])).credit == 0


def check_nothing_is_given_away(problem, *texts):
    seed = problem.code.split("-")[-2]
    assert not any(seed in text for text in texts)


def by_question(read, system, variants, folders):
    """One export of the whole bank, with each variant beside the problem that it came from."""
    what = [*BANK.topics, "lone-part:5", "--variants", variants]
    questions = {question: [] for question in BANK.entries}
    for found in read(export(system, *what, folder=folders.mktemp(system))):
        problem = problem_of(found.solution)
        questions[problem.question].append((found, problem))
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
    for found, problem in moodle[question]:
        assert found.category == f"$course$/top/Exam practice/{question}"
        assert found.type == ("cloze" if found.gaps else "essay")
        check_nothing_is_given_away(problem, found.html, found.name)
        for part, gap in zip(filter(is_marked, problem.parts), found.gaps, strict=True):
            check_gap(part, gap)
            assert gap.weight == part.marks


@pytest.mark.parametrize("question", BANK.entries)
def test_canvas_accepts_every_key_and_no_trap(canvas, question):
    assert len({item.group for item, _ in canvas[question]}) == 1
    for item, problem in canvas[question]:
        check_nothing_is_given_away(problem, item.html, item.name)
        marked = {letter: part for letter, part in problem.lettered if is_marked(part)}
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
            rest, shares = item.html, set()
            for letter, part in marked.items():
                menus = [m for name, m in item.responses.items() if f"part_{letter}" in name]
                above, rest = rest.split(f"[part_{letter}]")
                check_options(part, menus[0], menu_texts(above, menus[0]))
                assert menus == [menus[0]] * len(menus)
                shares.add(Fraction(len(menus), part.marks))
            # Canvas weighs menus equally, so each part has its share of them.
            assert len(shares) <= 1
            blanks = re.findall(r"\[(\w+)\]", item.html)
            assert list(item.responses) == [f"response_{blank}" for blank in blanks]


def menu_texts(html, options):
    """A menu's own texts, or the lines above it that its letters stand for."""
    texts = [option.text for option in options]
    if texts != [f"({letter})" for letter in ascii_uppercase[: len(texts)]]:
        return texts
    lines = [line for line in visible(html).split("\n") if line][-len(texts) :]
    assert [line[:3] for line in lines] == texts
    return [line[4:] for line in lines]


def test_sets_counts_and_intervals_are_not_one_guess_in_five_in_moodle(moodle):
    types = {
        (part.kind, gap.type)
        for question in BUILT_IN.entries
        for found, problem in moodle[question]
        for part, gap in zip(filter(is_marked, problem.parts), found.gaps, strict=True)
        if part.kind in ("cases", "counts", "interval")
    }
    assert types == {
        ("cases", "MULTICHOICE"),
        ("counts", "SHORTANSWER"),
        ("interval", "MULTICHOICE"),
    }


def test_a_set_of_too_many_cases_for_a_menu_is_a_choice():
    part = ask.cases("x", "Which?", names="ABCDEFGHJKLMNPQRS", answer="AB")
    assert whole_answer(part) is None
    menu = whole_answer(ask.cases("x", "Which?", names="ABCDEFGHJKL", answer="ABJ")).field
    assert (len(menu.answers), [a.text for a in menu.answers if a.right]) == (256, ["A, B, J"])


def test_every_canvas_comment_fits_and_keeps_its_working(canvas):
    for item, problem in [pair for pairs in canvas.values() for pair in pairs]:
        assert len(item.solution.replace("\xa0", "&nbsp;")) <= 5120
        assert len(item.html) <= 16384
        text = visible(item.solution)
        for part in problem.parts:
            for step in filter(lambda block: isinstance(block, str), part.steps):
                assert shown(step) in text or as_unicode(step) in text
        assert text.count("Answer:") + text.count("Model answer.") == len(problem.parts)


@pytest.mark.parametrize("question", BANK.entries)
def test_no_exported_question_asks_for_drawing_or_writing_on_the_page(moodle, question):
    by_hand = r"(?i)\b(draw|sketch|shade|circle|underline|tick|plot|mark|label|fill in|write)\b"
    on_the_page = r"[^.?]*\b(on|in) the (grid|axes|plot|chart|page|table|figure|line|space)"
    for found, _ in moodle[question]:
        assert not re.search(by_hand + on_the_page, visible(found.html))


def test_with_choices_moodle_offers_the_options_of_a_worksheet():
    for found in read_moodle(
        export("moodle", "every-kind", "tie-at-cutoff", "--variants", 2, "--choices")
    ):
        parts = [p for p in with_choices(problem_of(found.solution)).parts if p.kind == "choice"]
        for part, gap in zip(parts, found.gaps, strict=True):
            assert [visible(option.text) for option in gap.alternatives] == list(
                map(as_tex, part.texts)
            )
            assert ascii_uppercase[[o.right for o in gap.alternatives].index(True)] == part.key


def test_with_choices_canvas_has_no_box_for_a_number():
    types = Counter(item.type for item in read_canvas(export("canvas", "lone-part:5", "--choices")))
    assert types == {"multiple_choice_question": 4, "essay_question": 1}


def test_canvas_has_a_box_for_a_lone_number_of_up_to_four_places(canvas):
    assert {problem.parts[0].name: item.type for item, problem in canvas["lone-part"]} == {
        "why": "essay_question",
        "rounded": "numerical_question",
        "exact": "numerical_question",
        "fine": "multiple_choice_question",
        "count": "numerical_question",
    }


def test_a_number_is_a_choice_in_moodle_only_where_a_box_would_mark_it_wrongly(moodle):
    for found, problem in moodle["every-kind"]:
        numbers = [part for part in problem.parts if part.kind == "number"]
        gaps = zip(numbers, found.gaps, strict=False)
        chosen = {part.name for part, gap in gaps if gap.type == "MULTICHOICE_V"}
        assert chosen == {"crowded", "tiny", "huge"}


def test_a_prompt_is_the_same_whatever_the_key(moodle):
    questions, problems = zip(*moodle["every-kind"], strict=True)
    assert len({problem.given["n"] % 2 for problem in problems}) == 2
    (prompts,) = {visible(found.html).partition("\n")[2] for found in questions}
    assert prompts.count("type undefined") == 1
    assert "What is sevenths? Give the exact value, or round to 4 decimal places" in prompts
    assert "without commas or the % sign" in prompts
