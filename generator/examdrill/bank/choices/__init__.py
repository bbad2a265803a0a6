"""Turns any part that is not written into multiple choice."""

import json
import re
from collections.abc import Callable
from random import Random
from string import ascii_uppercase
from typing import Any

from msgspec.structs import replace

from examdrill.bank.choices.authored import for_choice
from examdrill.bank.choices.cases import for_cases
from examdrill.bank.choices.counts import for_counts
from examdrill.bank.choices.intervals import for_interval
from examdrill.bank.choices.numbers import for_count, for_number
from examdrill.bank.choices.option import Option
from examdrill.bank.choices.rankings import for_ranking
from examdrill.model.parts import AnyPart, Cases, Choice, Written
from examdrill.model.problem import Problem

OPTIONS = 5

_NUMBERS = re.compile(r"[\d.]+")
_LETTER = re.compile(r"\([A-Z]\)")
# Each gives a list of options, no longer than it is told, that starts with the key.
_MAKERS: dict[str, Callable[[Any, Random, int], list[Option]]] = {
    "number": for_number,
    "count": for_count,
    "counts": for_counts,
    "cases": for_cases,
    "ranking": for_ranking,
    "interval": for_interval,
    "choice": for_choice,
}


def with_choices(problem: Problem) -> Problem:
    """The problem with choices for parts. Its own values decide the options and their order."""
    rng = Random(json.dumps([problem.question, problem.code, problem.given]))
    return replace(problem, parts=[as_choice(part, rng) for part in problem.parts])


def as_choice(part: AnyPart, rng: Random) -> AnyPart:
    if isinstance(part, Written):
        return part
    if isinstance(part, Choice) and _LETTER.search(" ".join(part.texts)):
        # An option that names others by their letters holds only in this order.
        return part
    key, *wrong = _MAKERS[part.kind](part, rng, OPTIONS)
    if not wrong:
        # Given values can leave nothing to choose between, as when one case is to be ranked.
        return part
    options = rng.sample([key, *wrong], len(wrong) + 1)
    if isinstance(part, Choice) and len({_NUMBERS.sub("", text) for text in part.texts}) == 1:
        # Split 1, Split 2 and Split 3 read best in their own order.
        options.sort(key=lambda option: part.options.index(option.name))
    if isinstance(part, Cases):
        _put_cases_at_their_letters(options)
    letters = dict(zip(options, ascii_uppercase, strict=False))
    traps = {option.trap: letters[option] for option in wrong if option.trap}
    wordings = part.wordings if isinstance(part, Choice) else {}
    return Choice(
        name=part.name,
        prompt=part.prompt,
        answer=key.name,
        options=tuple([option.name for option in options]),
        texts=tuple([option.text for option in options]),
        wordings={o.name: wordings[o.name] for o in options if o.name in wordings},
        key=letters[key],
        traps=traps,
        diagnoses={name: part.diagnoses[name] for name in traps},
        steps=part.steps,
        hints=part.hints,
        marks=part.marks,
        work=part.lines,
    )


def _put_cases_at_their_letters(options: list[Option]) -> None:
    """Then a typed C means the same, whether it is the letter or the case."""
    for place, letter in enumerate(ascii_uppercase[: len(options)]):
        for at, option in enumerate(options):
            if option.name == letter:
                options[place], options[at] = options[at], options[place]
                break
