"""What a learner can type in place of an answer."""

import re
from fractions import Fraction
from typing import Literal

from examdrill.parts import AnyPart, Written
from examdrill.parts.base import Unreadable

Command = Literal["hint", "skip", "next", "another", "problem", "solution", "help", "quit"]

_WORDS: dict[str, Command] = {
    "?": "hint",
    "hint": "hint",
    "skip": "skip",
    "next": "next",
    "another": "another",
    "problem": "problem",
    "solution": "solution",
    "help": "help",
    "quit": "quit",
    "exit": "quit",
}
_POINT_GAP = re.compile(r"(?:[\s,;.]|and)+")


def command_in(typed: str, part: AnyPart | None = None) -> Command | None:
    """The command, unless the word is an answer to this part. After a slash it never is."""
    word = typed.strip().lower()
    if word.startswith("/"):
        return _WORDS.get(word[1:])
    if word in _WORDS and part and not isinstance(part, Written):
        try:
            part.read(typed)
        except Unreadable:
            return _WORDS[word]
        return None
    return _WORDS.get(word)


def checklist_share(typed: str, points: int) -> Fraction | None:
    """The share of a checklist that "1 3", "all" or "none" claims, or None if it is unreadable."""
    text = typed.strip().lower()
    if text in ("all", "none", "0"):
        return Fraction(text == "all")
    ticked = set(_POINT_GAP.split(text)) - {""}
    listed = {str(number) for number in range(1, points + 1)}
    return Fraction(len(ticked), points) if ticked and ticked <= listed else None
