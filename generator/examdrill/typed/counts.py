"""The four counts of a confusion matrix, as typed."""

import re
from collections.abc import Sequence
from fractions import Fraction

from examdrill.errors import Unreadable
from examdrill.typed.phrases import unwrapped, without_part_label
from examdrill.typed.quantity import read_quantity
from examdrill.typed.statements import Asked
from examdrill.typed.text import tidy

_PLAIN = re.compile(r"[0-9]{1,15}(?: [0-9]{1,15}){3} ?")
_NUMBER = r"(\d{1,3}(?:,\d{3})+(?!\d)|\d+(?:\.\d+)?|[a-z]+(?<!is)(?<!are))"
_NAME = r"(tp|fp|fn|tn)s?"
_GAP = r"(?:[ ,;/|]|\. |and)*"
_NAME_FIRST = re.compile(rf"{_NAME} ?(?:[=:]|is |are |- )? ?{_NUMBER}{_GAP}" * 4)
_NUMBER_FIRST = re.compile(rf"{_NUMBER} ?\(?{_NAME}\)?{_GAP}" * 4)
_IN_WORDS = re.compile(r"\b(?:(t)rue|(f)alse)[ -](?:(p)os(?:itive)?|(n)eg(?:ative)?)s?\b")
_NAMES = rf"\(?{_NAME}{_GAP}{_NAME}{_GAP}{_NAME}{_GAP}{_NAME}\)?"
_HEADING = re.compile(rf"^{_NAMES} ?(?:[=:]|are ) ?| {_NAMES}$")
_BRACKETED = re.compile(r"\((.*)\)|\[(.*)\]|\{(.*)\}")
# Commas part the counts only if nothing else does, since 1,044 is one count.
_SEPARATORS = tuple(map(re.compile, (r",? (?:and )?| ?[;/|] ?", r"[ ,;/|]+", r" ?- ?")))
_PIECE = re.compile(r"(?!tp|fp|fn|tn)[a-z]+|-?[\d.,+]+")
_COUNT = Asked(is_count=True)


def read_counts(typed: str, usual: Sequence[str]) -> list[Fraction | None]:
    """The counts in the `usual` order, whatever order they were named in."""
    if _PLAIN.fullmatch(typed):
        return [Fraction(int(count)) for count in typed.split()]
    text = unwrapped(_IN_WORDS.sub(r"\1\2\3\4", tidy(without_part_label(typed))))
    order = usual
    if heading := _HEADING.search(text):
        order, text = list(filter(None, heading.groups())), _HEADING.sub("", text, count=1)
    if bracketed := _BRACKETED.fullmatch(text):
        text = "".join(bracketed.groups("")).strip()
    if named := _NAME_FIRST.fullmatch(text):
        order, pieces = named.groups()[::2], named.groups()[1::2]
    elif named := _NUMBER_FIRST.fullmatch(text):
        order, pieces = named.groups()[1::2], named.groups()[::2]
    else:
        splits = (tuple(gap.split(text)) for gap in _SEPARATORS)
        pieces = next((split for split in splits if len(split) == len(usual)), ())
    cells = dict(zip(order, pieces, strict=False))
    if len(cells) != len(usual) or not all(map(_PIECE.fullmatch, pieces)):
        raise Unreadable("Give four counts, in the order TP FP FN TN.")
    return [read_quantity(cells[cell], _COUNT).value for cell in usual]
