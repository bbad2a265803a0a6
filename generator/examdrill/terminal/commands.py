"""What a learner can type in place of an answer."""

import re
from collections.abc import Callable
from typing import Literal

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


def command_in(typed: str, is_answer: Callable[[str], bool] | None = None) -> Command | None:
    """The command, unless the word is an answer to the part in hand. After a slash it never is."""
    word = typed.strip().lower()
    if word.startswith("/"):
        return _WORDS.get(word[1:])
    return None if word in _WORDS and is_answer and is_answer(typed) else _WORDS.get(word)


def points_in(typed: str, points: int) -> set[int] | None:
    """The points of a checklist that "1 3", "all" or "none" claims, or None if it is unreadable."""
    text = typed.strip().lower()
    listed = {str(number): number for number in range(1, points + 1)}
    if text in ("all", "none", "0"):
        return set(listed.values() if text == "all" else ())
    ticked = set(_POINT_GAP.split(text)) - {""}
    return {listed[number] for number in ticked} if ticked and ticked <= listed.keys() else None
