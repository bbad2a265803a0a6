"""Finding the names of cases in a typed answer."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache

from examdrill.errors import Unreadable
from examdrill.parts.arithmetic import tidy
from examdrill.parts.units import Unit
from examdrill.parts.wording import Phrases, surroundings, unwrapped, without_part_label

MAX_NAME_LENGTH = 20

_SYMBOLS = ",;<>=(){}[]"
_RESERVED = frozenset({"and", "all", "none"})
_SEPARATORS = frozenset({"and", "&", "+", ";", ","})


def name_fault(names: Sequence[str]) -> str | None:
    """Why these names could not be told apart in a typed answer, if they could not."""
    seen = set()
    for name in names:
        typed = tidy(name)
        if len(name) > MAX_NAME_LENGTH:
            return f"has the name '{name}', which is longer than {MAX_NAME_LENGTH} characters"
        if set(typed) & set(_SYMBOLS) or typed in _RESERVED or not re.search(r"\w", typed):
            return f"has the name '{name}', which would read as part of a list of names"
        if typed in seen:
            return f"has the name '{name}' twice (letter case aside)"
        seen.add(typed)
    return None


def nouns_of(unit: Unit | None) -> Phrases:
    """What the cases may be called, as in `policies Q and R`."""
    return ("case", "cases", *(unit.nouns if unit else ()))


def list_in(typed: str, names: tuple[str, ...], words: Phrases) -> str:
    """The tidied list of names, without the lead-ins and the part's own `words` round it."""
    return unwrapped(tidy(without_part_label(typed)), *surroundings(words, names))


@lru_cache(maxsize=256)
def _lexicon(names: tuple[str, ...]) -> tuple[re.Pattern[str], dict[str, str]]:
    by_spelling = {tidy(name): name for name in names}
    spellings = "|".join(map(re.escape, sorted(by_spelling, key=len, reverse=True)))
    return re.compile(rf"(?:{spellings})(?![\w'])|\w+|[<>=]=|->|\.+|\S"), by_spelling


def scan(text: str, names: tuple[str, ...], nouns: Phrases, links: Collection[str]) -> list[str]:
    """The names and `links` in a tidied list, in order, with a comma for any plain separator."""
    pattern, by_spelling = _lexicon(names)
    tokens = []
    for token in pattern.findall(text):
        if token in by_spelling:
            tokens.append(by_spelling[token])
        elif token in links:
            tokens.append(token)
        elif token in _SEPARATORS:
            tokens.append(",")
        elif token in nouns or token in "\"'":
            continue
        elif _is_run_of_names(token, by_spelling):
            tokens += [by_spelling[letter] for letter in token]
        else:
            raise Unreadable(f"'{token[:20]}' is not one of {', '.join(names)}.")
    return tokens


def _is_run_of_names(token: str, names: Collection[str]) -> bool:
    """As `BCD` is. A word that would change the meaning of a list never is."""
    is_word = token in ("no", "not", "nor", "or", "but", "bar", "to", "if")
    return not is_word and len(set(token)) == len(token) and all(c in names for c in token)
