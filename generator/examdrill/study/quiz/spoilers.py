"""Keeps the key out of a diagnosis while the learner still has a try."""

import re
from contextlib import suppress
from typing import Any

from examdrill.markup.prose import plain, to_text
from examdrill.model.parts import Choice
from examdrill.model.parts.base import Part, Unreadable
from examdrill.typed.text import without_trailing_zeros

_SENTENCE_GAP = re.compile(r"(?<=[.!?]) (?=[A-Z0-9])")
_TOKEN = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?%?|\w+")
_FRACTION = re.compile(r"\d[\d.]* ?/ ?\d+(?:\.\d+)?")
_WORD = re.compile(r"\b(?!none|undefined)[A-Za-z][a-z]+")
_SMALL_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_SYNONYMS = {word: str(digit) for digit, word in enumerate(_SMALL_NUMBERS)} | {"nothing": "none"}


def without_key(part: Part[Any], note: str) -> str:
    """The note, in prose, up to the first sentence that would give the key away."""
    if isinstance(part, Choice) and any(_WORD.search(to_text(text)) for text in part.texts):
        # To say why one statement is wrong is nearly always to say which is right.
        return ""
    kept: list[str] = []
    for sentence in _SENTENCE_GAP.split(to_text(note)):
        if _gives_key(part, " ".join([*kept, sentence])):
            return plain(" ".join(kept))
        kept.append(sentence)
    return note


def _gives_key(part: Part[Any], text: str) -> bool:
    """Whether the text holds every piece of the key, or one word that would be marked right."""
    if isinstance(part, Choice):
        return _pieces(to_text(part.lettered.get(part.key, ""))) <= _pieces(text)
    if _pieces(part.key) <= _pieces(text):
        return True
    for token in [*_TOKEN.findall(text), *_FRACTION.findall(text)]:
        for signed in (token, f"-{token}"):
            with suppress(Unreadable):
                if part.compare(part.expected, signed).credit == 1:
                    return True
    return False


def _pieces(text: str) -> set[str]:
    """Its names and numbers, each spelt one way."""
    tokens = (token.replace(",", "").rstrip("%") for token in _TOKEN.findall(text))
    return {_SYNONYMS.get(token.lower(), without_trailing_zeros(token)) for token in tokens}
