"""A typed set of cases."""

import re

from examdrill.errors import Unreadable
from examdrill.numbers.units import Unit
from examdrill.typed.declared import labels
from examdrill.typed.names import list_in, nouns_of, scan
from examdrill.typed.phrases import Phrases
from examdrill.typed.quantity import SPELLED
from examdrill.typed.text import tidy

Names = tuple[str, ...]

_NOBODY = re.compile(
    r"none(?: of (?:them|the|these))?|no(?: one| others?)?|nobody|nothing|empty(?: set)?|neither"
    r"|\{ ?\}|\[\]|\(\)|∅"
)
_EVERYBODY = r"(?:all(?: of (?:them|the))?|every ?one|everybody|everything|every|each)"
_ALL_BUT = re.compile(
    rf"{_EVERYBODY}(?: ([a-z]+))??(?: (?:but|except for|except|apart from) (.+))?"
)
_ALL_OF = re.compile(r"all (\w+)(?: of them| ([a-z]+))?")
_COUNTED = re.compile(r"^(?:(?!all )[a-z]+ )*(\d+) ([a-z]+)\W*$")
_RANGES = frozenset({"-", "..", "...", "to", "through"})
_BRACKETS = frozenset("(){}[]")


def read_cases(typed: str, names: Names, called: tuple[str, ...], unit: Unit | None) -> set[str]:
    nouns = nouns_of(unit)
    if (counted := _COUNTED.search(tidy(typed))) and counted[1] in names and counted[2] in nouns:
        raise Unreadable(f"That says how many. Name some of {', '.join(names)}, or type none.")
    text = list_in(typed, names, (*labels(called), *nouns, "only", "just", "both"))
    if text not in map(tidy, names):
        if _NOBODY.fullmatch(text):
            return set()
        if _counts_all(text, names, nouns):
            return set(names)
        if (everybody := _ALL_BUT.fullmatch(text)) and everybody[1] in (None, *nouns):
            return set(names) - (_listed(everybody[2], names, nouns) if everybody[2] else set())
    return _listed(text, names, nouns)


def _counts_all(text: str, names: Names, nouns: Phrases) -> bool:
    """As `all four` does, where there are four."""
    match = _ALL_OF.fullmatch(text)
    if not match or match[2] not in (None, *nouns):
        return False
    return SPELLED.get(match[1], match[1]) == str(len(names))


def _listed(text: str, names: Names, nouns: Phrases) -> set[str]:
    tokens = scan(text, names, nouns, _RANGES | _BRACKETS | {"/"})
    if _BRACKETS.intersection(tokens[1:-1]):
        raise Unreadable("Give one list of names, with nothing in brackets of its own.")
    chosen = set(tokens).intersection(names)
    for at, token in enumerate(tokens):
        if token in _RANGES and token not in names:
            chosen.update(_range(tokens[max(0, at - 2) : at], tokens[at + 1 : at + 3], names))
    if not chosen:
        raise Unreadable(f"Name some of {', '.join(names)}, or type none.")
    return chosen


def _range(before: list[str], after: list[str], names: Names) -> Names:
    """The cases from one name to another, where the page and the alphabet agree on them."""
    ends = [*before[-1:], *after[:1]]
    is_alone = not _RANGES.intersection([*before, *after])
    if is_alone and len(ends) == 2 and set(ends) <= set(names):
        first, last = map(names.index, ends)
        run = names[first : last + 1]
        if run and set(run) == {name for name in names if ends[0] <= name <= ends[1]}:
            return run
    raise Unreadable("That could be a range or a list. Type each name, with commas between.")
