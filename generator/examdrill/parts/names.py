"""Finding the names of cases in a typed answer."""

import re
from collections.abc import Sequence
from functools import lru_cache

from examdrill.parts.arithmetic import tidy
from examdrill.parts.base import Unreadable

MAX_NAME_LENGTH = 20

_SYMBOLS = ",;<>=(){}[]"
_RESERVED = frozenset({"and", "all", "none"})
_FILLERS = frozenset({"and", "then", "only", "case", "cases", "&", "+", ".", ";", ","})
_LINKS = frozenset({"<", ">", "=", "==", "<=", ">=", "->", "→", "/", *"(){}[]"})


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


@lru_cache(maxsize=256)
def _lexicon(names: tuple[str, ...]) -> tuple[re.Pattern[str], dict[str, str]]:
    by_spelling = {tidy(name): name for name in names}
    spellings = "|".join(map(re.escape, sorted(by_spelling, key=len, reverse=True)))
    return re.compile(rf"(?:{spellings})(?!\w)|\w+|[<>=]=|->|\S"), by_spelling


def scan(typed: str, names: tuple[str, ...], prompt: str) -> list[str]:
    """The names and linking symbols in a typed answer, in order."""
    pattern, by_spelling = _lexicon(names)
    tokens = []
    for token in pattern.findall(tidy(typed)):
        if token in by_spelling:
            tokens.append(by_spelling[token])
        elif token in _LINKS:
            tokens.append(token)
        elif token in _FILLERS:
            continue
        elif len(set(token)) == len(token) and all(letter in by_spelling for letter in token):
            tokens += [by_spelling[letter] for letter in token]
        elif tokens or not _is_noun_of(prompt, token):
            raise Unreadable(f"'{token[:20]}' is not one of {', '.join(names)}.")
    return tokens


def _is_noun_of(prompt: str, word: str) -> bool:
    """Whether the prompt has this as a plural, as for "policy Q" or "policies Q and R"."""
    plurals = {word + "s", word.removesuffix("y") + "ies", word * word.endswith("s")}
    return len(word) > 3 and not plurals.isdisjoint(re.findall(r"\w+", prompt.casefold()))
