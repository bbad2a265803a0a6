"""Keeps the key out of a diagnosis while the learner still has a try."""

import re
from contextlib import suppress
from typing import Any

from examdrill.markup.prose import plain, to_text
from examdrill.parts import Choice
from examdrill.parts.base import Part, Unreadable

_SENTENCE_GAP = re.compile(r"(?<=[.!?]) (?=[A-Z0-9])")
_TOKEN = re.compile(r"\d[\d,]*\d(?:\.\d+)?%?|\d(?:\.\d+)?%?|\w+")
_FRACTION = re.compile(r"\d[\d.]* ?/ ?\d+(?:\.\d+)?")
_DIGITS = {
    word: str(digit)
    for digit, word in enumerate(
        ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
    )
}


def without_key(part: Part[Any], note: str) -> str:
    """The note, in prose, up to the first sentence that would give the key away."""
    if isinstance(part, Choice):
        # To say why an option is wrong is nearly always to say which is right.
        return ""
    kept: list[str] = []
    for sentence in _SENTENCE_GAP.split(to_text(note)):
        if _gives_key(part, " ".join([*kept, sentence])):
            return plain(" ".join(kept))
        kept.append(sentence)
    return note


def _gives_key(part: Part[Any], text: str) -> bool:
    """Whether the text holds every piece of the key, or one word that would be marked right."""
    tokens = {_DIGITS.get(token.lower(), token) for token in _TOKEN.findall(text)}
    if set(_TOKEN.findall(part.key)) <= tokens:
        return True
    for token in [*tokens, *_FRACTION.findall(text)]:
        with suppress(Unreadable):
            if any(part.compare(part.expected, sign + token).credit == 1 for sign in ("", "-")):
                return True
    return False
