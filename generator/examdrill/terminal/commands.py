"""What a learner can type in place of an answer."""

import re
from collections.abc import Callable
from typing import Literal

Command = Literal["hint", "skip", "next", "another", "problem", "plots", "solution", "help", "quit"]

_WORDS: dict[str, Command] = {
    "?": "hint",
    "hint": "hint",
    "skip": "skip",
    "next": "next",
    "another": "another",
    "problem": "problem",
    "plots": "plots",
    "plot": "plots",
    "solution": "solution",
    "help": "help",
    "quit": "quit",
    "exit": "quit",
}
# Under other lines, one of these alone is more likely a heading than a command.
_HEADINGS = frozenset({"next", "another", "problem", "solution", "plots", "plot"})
_POINT_GAP = re.compile(r"(?:[\s,;.]|and)+")


def command_in(typed: str, is_answer: Callable[[str], bool] | None = None) -> Command | None:
    """The command, unless the word is an answer to the part in hand. After a slash it never is."""
    word = typed.strip().lower()
    if word.startswith("/"):
        return _WORDS.get(word[1:])
    return None if word in _WORDS and is_answer and is_answer(typed) else _WORDS.get(word)


def command_ending(text: str) -> tuple[str, str] | None:
    """A written answer so far and the command on its last line, if there is one."""
    draft, _, line = text.rpartition("\n")
    command = command_in(
        line, lambda word: bool(draft.strip()) and word.strip().lower() in _HEADINGS
    )
    return (draft.rstrip(), line) if command else None


def points_in(typed: str, points: int) -> set[int] | None:
    """The points of a checklist that "1 3", "all" or "none" claims, or None if it is unreadable."""
    text = typed.strip().lower()
    listed = {str(number): number for number in range(1, points + 1)}
    if text in ("all", "none", "0"):
        return set(listed.values() if text == "all" else ())
    ticked = set(_POINT_GAP.split(text)) - {""}
    return {listed[number] for number in ticked} if ticked and ticked <= listed.keys() else None
