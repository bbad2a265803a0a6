"""One multiple choice as a guesser sees it: from its printed options alone."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from math import inf, lcm
from string import ascii_uppercase
from typing import NamedTuple

from msgspec.structs import astuple

from examdrill.bank.choices import measures
from examdrill.bank.choices.measures import Measures
from examdrill.markup.prose import to_text
from examdrill.model.parts import AnyPart, Cases, Choice, Counts, Interval, Ranking
from examdrill.model.parts.interval import Span
from examdrill.numbers.notation import UNDEFINED, places_shown


class Sighting(NamedTuple):
    """`masks` has two bytes for each of `measures`, with a bit for each option: the options that
    score most, and those that score least. Both are 0 if all score the same."""

    question: str
    kind: str
    draw: int
    options: int
    key: int
    measures: tuple[str, ...]
    masks: bytes


def sighting(question: str, draw: int, part: AnyPart, choice: Choice) -> Sighting:
    """`choice` is the part as it is offered."""
    names, masks = [], bytearray()
    for name, sizes in _measured(part, choice):
        most, least = max(sizes), min(sizes)
        highest = lowest = 0
        if most != least:
            for at, size in enumerate(sizes):
                if size == most:
                    highest |= 1 << at
                elif size == least:
                    lowest |= 1 << at
        names.append(name)
        masks.extend((highest, lowest))
    count, key = len(choice.options), choice.options.index(choice.answer)
    return Sighting(question, part.kind, draw, count, key, _shared(tuple(names)), bytes(masks))


@cache
def _shared(names: tuple[str, ...]) -> tuple[str, ...]:
    """One copy of each list of names, of which there are few."""
    return names


def _measured(part: AnyPart, choice: Choice) -> Measures:
    options, texts = choice.options, [to_text(text) for text in choice.texts]
    for letter in (letters := ascii_uppercase[: len(texts)]):
        yield f"being option {letter}", [own == letter for own in letters]
    yield "length", [len(text) for text in texts]
    yield "digits", [sum(map(str.isdigit, text)) for text in texts]
    if isinstance(part, Choice):
        yield from measures.of_prose(texts)
    elif isinstance(part, Cases):
        sets = [frozenset(part.read(option)) for option in options]
        yield from measures.of_sets(sets, frozenset(part.names))
    elif isinstance(part, Ranking):
        yield from measures.of_orders([part.read(option) for option in options])
    elif isinstance(part, Interval):
        yield from measures.of_intervals([_ends(part.read(option)) for option in options])
    elif isinstance(part, Counts):
        yield from measures.of_tables([astuple(part.read(option)) for option in options])
    elif UNDEFINED not in options:
        yield from _of_numerals(options)
    else:
        yield "being undefined", [option == UNDEFINED for option in options]
        yield (
            "being 0 or 1",
            [option != UNDEFINED and Fraction(option) in (0, 1) for option in options],
        )


def _ends(span: Span) -> measures.Ends:
    low, high = span.ends
    return (
        -inf if low is None else float(low),
        inf if high is None else float(high),
        span.low_closed,
        span.high_closed,
    )


def _of_numerals(options: Sequence[str]) -> Measures:
    if not any("/" in option for option in options):
        units = [int(option.replace(".", "")) for option in options]
        return measures.of_numbers(units, 10 ** places_shown(options[0]))
    values = [Fraction(option) for option in options]
    one = lcm(*(value.denominator for value in values))
    return measures.of_numbers([int(value * one) for value in values], one)
