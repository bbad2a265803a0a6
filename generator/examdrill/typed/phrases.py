"""The closed lists of words that may stand round any kind of answer."""

import re
from collections.abc import Iterable
from functools import lru_cache

from examdrill.typed.text import tidy

Phrases = tuple[str, ...]


def phrases(*groups: str | Iterable[str]) -> Phrases:
    """Phrases in the order to try them, the longest first. In a string, `|` parts them."""
    found = {p.strip() for g in groups for p in (g.split("|") if isinstance(g, str) else g)}
    return tuple(sorted(found - {""}, key=lambda phrase: (-len(phrase), phrase)))


LEAD_INS = phrases(
    """answer | ans | my answer | final answer | result | it | it's | its | that | that's | they
    | they're | there | there's | the | is | are | was | were | be | would | should | will | equals
    | equal to | comes to | i get | i got | i think | i'd say | i make it | i choose | i pick | so
    | therefore | hence | thus | probably | maybe | correct answer | : | ="""
)
_AFTERTHOUGHTS = phrases(". | ? | ! | ; | , | i think | (i think)")
_PART_LABEL = re.compile(
    r"\s*(?:\(?\d*[a-z]\)|\d+\([a-z]\)|[a-z]\.(?= -?[\d$.])|\d+[a-z][.:])\s+"
    r"(?![\s(,;&<>=]|and\b|[a-z]+\))"
)


def without_part_label(typed: str) -> str:
    """Without a leading `(a)` or `3b)`. Only a small letter is one, since `(A)` may be a case."""
    labelled = _PART_LABEL.match(typed)
    return typed[labelled.end() :] if labelled else typed


def leading(text: str, known: Phrases) -> tuple[str, str]:
    """The phrase that the text starts with, or "", and the rest."""
    if text.startswith(known):
        for phrase in known:
            rest = text[len(phrase) :]
            if text.startswith(phrase) and not _run_together(phrase[-1], rest[:1]):
                return phrase, rest.lstrip()
    return "", text


def trailing(text: str, known: Phrases) -> tuple[str, str]:
    """The phrase that the text ends with, or "", and the rest. A number may touch it: `18k`."""
    if text.endswith(known):
        for phrase in known:
            rest = text[: -len(phrase)]
            touches = rest[-1:].isalpha() if phrase[0].isalpha() else rest[-1:].isalnum()
            if text.endswith(phrase) and not (touches and phrase[0].isalnum()):
                return phrase, rest.rstrip()
    return "", text


def unwrapped(text: str, before: Phrases = LEAD_INS, after: Phrases = _AFTERTHOUGHTS) -> str:
    """Tidied text without the phrases at its start and at its end."""
    for take, known in ((trailing, after), (leading, before)):
        phrase, rest = take(text, known)
        while phrase and rest:
            text = rest
            phrase, rest = take(text, known)
    return text


@lru_cache(maxsize=512)
def surroundings(words: Phrases, names: Phrases = ()) -> tuple[Phrases, Phrases]:
    """What may come before and after an answer that `words` describe. A name is never one."""
    taken = [tidy(name) for name in names]
    before = phrases(LEAD_INS, words)
    after = phrases(_AFTERTHOUGHTS, words, [f"({word})" for word in words], "is | are | get | gets")
    before, after = (
        tuple(
            [p for p in side if not any(leading(n, (p,))[0] or trailing(n, (p,))[0] for n in taken)]
        )
        for side in (before, after)
    )
    return before, after


def _run_together(last: str, first: str) -> bool:
    return last.isalnum() and (first.isalnum() or first in ("_", "'"))
