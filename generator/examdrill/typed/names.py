"""Finding the names of cases in a typed answer."""

import re
from collections.abc import Collection
from functools import lru_cache

from examdrill.errors import Unreadable
from examdrill.numbers.units import Unit
from examdrill.typed.declared import unit_words
from examdrill.typed.phrases import Phrases, surroundings, unwrapped, without_part_label
from examdrill.typed.text import tidy

_SEPARATORS = frozenset({"and", "&", "+", ";", ","})
_WORD_BEFORE_WORD = re.compile(r"\b([a-z]{2,})[- ](?=([a-z]{2,})\b)")


def nouns_of(unit: Unit | None) -> Phrases:
    """What the cases may be called, as in `policies Q and R`."""
    return ("case", "cases", *unit_words(unit).nouns)


def list_in(typed: str, names: tuple[str, ...], words: Phrases) -> str:
    """The tidied list of names, without the lead-ins and the part's own `words` round it."""
    return unwrapped(tidy(without_part_label(typed)), *surroundings(words, names))


@lru_cache(maxsize=256)
def _lexicon(names: tuple[str, ...]) -> tuple[re.Pattern[str], dict[str, str]]:
    by_spelling = {tidy(name): name for name in names}
    for spelling, name in list(by_spelling.items()):
        # `car value` is `car_value`, unless it could be a list of other names.
        if not by_spelling.keys() >= set(words := spelling.replace("_", " ").split()):
            by_spelling.setdefault(" ".join(words), name)
        if len(factors := spelling.split(":")) == 2:
            # An interaction is the same term in either order.
            by_spelling.setdefault(":".join(factors[::-1]), name)
    spellings = "|".join(map(re.escape, sorted(by_spelling, key=len, reverse=True)))
    return re.compile(rf"(?:{spellings})(?![\w'])|\w+|[<>=]=|->|\.+|\S"), by_spelling


def scan(text: str, names: tuple[str, ...], nouns: Phrases, links: Collection[str]) -> list[str]:
    """The names and `links` in a tidied list, in order, with a comma for any plain separator."""
    pattern, by_spelling = _lexicon(names)

    def closed_up(match: re.Match[str]) -> str:
        """`log-normal` is `lognormal`, unless it can be read as it stands."""
        is_readable = match[1] in by_spelling or match[0] + match[2] in by_spelling
        return match[1] if match[1] + match[2] in by_spelling and not is_readable else match[0]

    tokens = []
    for token in pattern.findall(_WORD_BEFORE_WORD.sub(closed_up, text)):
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
    """As `BCD` is. A number, or a word that would change the meaning of a list, never is."""
    is_word = token in ("no", "not", "nor", "or", "but", "bar", "to", "if")
    is_run = len(set(token)) == len(token) and all(c in names for c in token)
    return is_run and not is_word and not token.isdigit()
