"""What a learner can type in place of an answer."""

import re
from collections.abc import Callable
from typing import Literal, get_args

Command = Literal[
    "hint", "skip", "next", "another", "problem", "plots", "solution", "help", "quit", "stop",
    "back", "go", "flag", "clear", "edit", "map", "submit", "discard", "case", "tables", "files",
]  # fmt: skip

_WORDS: dict[str, Command] = {
    **{word: word for word in get_args(Command)},
    "?": "hint",
    "plot": "plots",
    "exit": "quit",
    "pause": "stop",
    "previous": "back",
    "goto": "go",
    "question": "problem",
    "task": "problem",
    "hand in": "submit",
    "table": "tables",
}
# Under other lines, any other command alone is more likely a heading, or the end of a sentence.
_UNMISTAKABLE = frozenset({"hint", "skip", "help", "quit", "stop", "back", "flag", "map", "submit"})
_WITH_TARGET = re.compile(r"(/?(?:go|flag|tables?))(?: ?to)? ?([0-9]{1,6}[a-z]?)")
_POINT_GAP = re.compile(r"(?:[\s,;.]|and)+")


def command_in(typed: str, is_answer: Callable[[str], bool] | None = None) -> Command | None:
    """The command, unless the word is an answer to the part in hand. After a slash it never is."""
    word = _tidy(typed)
    if aimed := _WITH_TARGET.fullmatch(word):
        word = aimed[1]
    if word.startswith("/"):
        return _WORDS.get(word[1:])
    return None if word in _WORDS and is_answer and is_answer(typed) else _WORDS.get(word)


def target_in(typed: str) -> str | None:
    """What "go 3b", "flag 12" or "tables 2" names."""
    aimed = _WITH_TARGET.fullmatch(_tidy(typed))
    return aimed[2] if aimed else None


def command_ending(text: str) -> tuple[str, str] | None:
    """A written answer so far and the command on its last line, if there is one."""
    draft, _, line = text.rpartition("\n")
    is_plain = command_in(line) in _UNMISTAKABLE or (command_in(line) == "go" and target_in(line))
    command = command_in(line, lambda _: bool(draft.strip()) and not is_plain)
    return (draft.rstrip(), line) if command else None


def points_in(typed: str, points: int) -> set[int] | None:
    """The points of a checklist that "1 3", "all" or "none" claims, or None if it is unreadable."""
    text = typed.strip().lower()
    listed = {str(number): number for number in range(1, points + 1)}
    if text in ("all", "none", "0"):
        return set(listed.values() if text == "all" else ())
    ticked = set(_POINT_GAP.split(text)) - {""}
    return {listed[number] for number in ticked} if ticked and ticked <= listed.keys() else None


def _tidy(typed: str) -> str:
    return " ".join(typed.lower().split())
