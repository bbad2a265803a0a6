"""An answer of several pieces in one box or menu, marked as it is on paper.

A gap for each piece would pay for a guess piece by piece, and would inflate the part's marks, since
Moodle's weights are whole numbers. A choice of five would pay one guess in five.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, product
from random import Random

from examdrill.export.forms import Answer, Field, Form, by_value
from examdrill.model.parts import AnyPart, Cases, Counts, Interval
from examdrill.model.parts.counts import CELLS
from examdrill.model.parts.interval import Span

# Every set of eight cases; about the length of a menu of countries.
MAX_MENU = 256
_MOST_CASES = 16

# The prompt asks for the first. Both have three spaces, so a wildcard stands for just one count.
_SEPARATORS = (" ", ", ")
_OTHER_SEPARATORS = (",", ";", "; ", "/", " / ", "-")
_TOO_MANY_COUNTS = Answer("* * * * *", False)
# Which counts are right, from three of them down to one.
_PARTLY_RIGHT = sorted(product((True, False), repeat=len(CELLS)), key=sum, reverse=True)[1:-1]


def whole_answer(part: AnyPart) -> Form | None:
    """The part's form, or None if it is of another kind or has too many answers for a menu."""
    if isinstance(part, Counts):
        how = "Type four whole numbers in the order TP FP FN TN, with a space between them."
        return Form(part, how, _counts_box(part))
    if isinstance(part, Cases) and (menu := _cases_menu(part)):
        which = "every set" if _has_every_set(part) else "many sets"
        return Form(part, f"Choose from the menu, which lists {which}, the smallest first.", menu)
    if isinstance(part, Interval) and (menu := _interval_menu(part)):
        how = "Choose from the menu: a square bracket includes its end, and a round one does not."
        return Form(part, how, menu)
    return None


def _counts_box(part: Counts) -> Field:
    key = part.key.split()
    answers = [Answer(text, True) for text in dict.fromkeys(_spellings(key))]
    for trap, names in by_value(part.traps).items():
        cells = trap.split()
        percent = 100 * sum(map(str.__eq__, cells, key)) // len(CELLS)
        answers += [Answer(gap.join(cells), False, names, percent) for gap in _SEPARATORS]
    answers.append(_TOO_MANY_COUNTS)
    for kept in _PARTLY_RIGHT:
        cells = [cell if keep else "*" for cell, keep in zip(key, kept, strict=True)]
        percent = 100 * sum(kept) // len(CELLS)
        answers += [Answer(gap.join(cells), False, (), percent) for gap in _SEPARATORS]
    return Field("word", answers)


def _spellings(counts: list[str]) -> Iterator[str]:
    """Moodle compares text, so each likely way of typing the key is listed."""
    for gaps in product((" ", "  "), repeat=len(counts) - 1):
        yield "".join(map(str.__add__, counts, [*gaps, ""]))
    for gap in (*_SEPARATORS[1:], *_OTHER_SEPARATORS):
        yield gap.join(counts)
    yield " ".join([f"{int(count):,}" for count in counts])
    for link, gap in product((" ", "=", " = ", ": "), _SEPARATORS):
        yield gap.join([cell + link + count for cell, count in zip(CELLS, counts, strict=True)])


def _has_every_set(part: Cases) -> bool:
    return 1 << len(part.names) <= MAX_MENU


def _cases_menu(part: Cases) -> Field | None:
    if len(part.names) > _MOST_CASES:
        return None
    answers = dict(_every_set(part.names)) if _has_every_set(part) else _many_sets(part)
    for trap, names in by_value(part.traps).items():
        answers[trap] = Answer(trap, False, names)
    answers[part.key] = Answer(part.key, True)
    return Field("menu", list(answers.values()))


def _many_sets(part: Cases) -> dict[str, Answer]:
    """The key and the traps, among others of every size."""
    rng, names = Random(f"{part.prompt}{part.key}"), part.names
    sets = {part.read(text) for text in (part.key, *part.traps.values())}
    while len(sets) < MAX_MENU:
        sets.add(part.in_order(rng.sample(names, rng.randint(0, len(names)))))
    ordered = sorted(sets, key=lambda one: (len(one), [names.index(name) for name in one]))
    return {text: Answer(text, False) for text in map(part.write, ordered)}


@lru_cache(maxsize=64)
def _every_set(names: tuple[str, ...]) -> dict[str, Answer]:
    write = Cases(name="", prompt="", names=names, answer=()).write
    sets = [write(one) for size in range(len(names) + 1) for one in combinations(names, size)]
    return {text: Answer(text, False) for text in sets}


def _interval_menu(part: Interval) -> Field | None:
    """Every interval between the problem's own ends, if the key is one of them."""
    traps = {name: part.read(trap) for name, trap in part.traps.items()}
    named = [end for trap in traps.values() for end in (trap.low, trap.high) if end]
    spelled = {Fraction(end): end for end in (*named, *part.ends)}
    line = [None, *(spelled[end] for end in sorted(spelled)), None]
    spans = [
        Span(low, high, low_closed, high_closed)
        for low, high in combinations(line, 2)
        for low_closed in (False, True)[: 1 + bool(low)]
        for high_closed in (False, True)[: 1 + bool(high)]
    ]
    # With only two ends to choose from, the menu would give most of the key away.
    if len(set(part.ends)) <= 2 or len(spans) > MAX_MENU:
        return None
    mistakes = by_value({name: trap.value for name, trap in traps.items()})
    answers = []
    for span in spans:
        written = part.write(span)
        credit = part.compare(part.expected, written).credit
        text = written.replace("inf", "∞").replace("-", "−")
        answers.append(Answer(text, credit == 1, mistakes.get(span.value, ()), int(100 * credit)))
    return Field("menu", answers) if any(answer.right for answer in answers) else None
