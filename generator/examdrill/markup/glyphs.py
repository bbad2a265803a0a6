"""The simplest math as a line of text, which looks the same in a math font."""

import re
from functools import lru_cache

_SIGNS = {r"\ge": "≥", r"\le": "≤", r"\approx": "≈", r"\times": "×", "-": "−"}
_SIGNS |= {sign: sign for sign in "=<>+"}
# An italic f leans into whatever follows it, and Unicode keeps its italic h elsewhere.
_ITALICS = {letter: chr(ord("𝑎") + ord(letter) - ord("a")) for letter in "abcdegijklmnopqrstuvwxyz"}
_LETTERS = str.maketrans(_ITALICS | {"-": "−"})
_TERM = re.compile(rf"-?(?=\w)(?:[0-9]+(?:,[0-9]{{3}})*(?:\.[0-9]+)?)?[{''.join(_ITALICS)}]?")
# A longer line may break after a sign.
_UNBROKEN_LENGTH = 16
# All that a line may hold, beside a space that does not break.
CHARACTERS = "".join(["0123456789,. ", *_SIGNS.values(), *_ITALICS.values()])


@lru_cache(maxsize=4096)
def as_glyphs(tex: str) -> str | None:
    r"""Numbers and letters with signs between them, such as `2s + 1 \ge 0.5`. Otherwise None."""
    words = tex.split(" ")
    terms, signs = words[::2], words[1::2]
    if len(terms) == len(signs) or set(signs) - _SIGNS.keys():
        return None
    if not all(map(_TERM.fullmatch, terms)):
        return None
    gap = " " if len(tex) > _UNBROKEN_LENGTH else "\xa0"
    words[1::2] = [f"\xa0{_SIGNS[sign]}{gap}" for sign in signs]
    return "".join(words).translate(_LETTERS)
