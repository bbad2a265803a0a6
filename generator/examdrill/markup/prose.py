"""The prose notation: `$math$`, `**strong**`, `*emphasis*`, code in backticks, and escapes."""

import re
from collections.abc import Callable
from typing import NamedTuple

from examdrill.markup import math

# As in Pandoc, math hugs its dollar signs and no digit follows it, so "$25 and $30" is money.
# Each branch starts with a plain character, which lets the search skip all other text.
_SPAN = re.compile(
    r"""\\(?P<literal>[\\$*`'"-])
      | `(?P<code>[^`]+)`
      | \$(?P<math>(?!\s)(?:\\.|[^$\\])++)(?<!\s)\$(?!\d)
      | \*\*(?P<strong>[^*]++)\*\*
      | \*(?<![\w)]\*)(?P<emphasis>(?!\s)[^*]++)(?<!\s)\*""",
    re.VERBOSE,
)
_SPAN_START = re.compile(r"[\\`$*]")
_MARKUP = re.compile(r"""[\\$*`'"-]""")
_MINUS = re.compile(r"-(?<![\w)%]-)(?=[\d$]|$)")
_OPENING_QUOTE = re.compile(r'"(?=\w)(?<!\w")')
# Controls, direction overrides, and code points that XML or UTF-8 cannot hold.
_UNPRINTABLE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


class Dialect(NamedTuple):
    """How one output format writes each kind of span. `finish` is for the whole line."""

    literal: Callable[[str], str]
    math: Callable[[str], str]
    code: Callable[[str], str]
    strong: Callable[[str], str] = str
    emphasis: Callable[[str], str] = str
    typeset: bool = True
    finish: Callable[[str], str] = str


def translate(prose: str, dialect: Dialect) -> str:
    """Write prose in a format, with every piece of text passed through its escaping."""
    if not _SPAN_START.search(prose):
        return _text(prose, dialect)
    pieces, position = [], 0
    for span in _SPAN.finditer(prose):
        kind = span.lastgroup or ""
        inner = translate(span[kind], dialect) if kind in ("strong", "emphasis") else span[kind]
        pieces += [_text(prose[position : span.start()], dialect), getattr(dialect, kind)(inner)]
        position = span.end()
    pieces.append(_text(prose[position:], dialect))
    return "".join(pieces)


def plain(text: str) -> str:
    """Prose that shows `text` as it is. Pass anything that a user typed through this."""
    return _MARKUP.sub(r"\\\g<0>", text)


def printable(text: str) -> str:
    """The text on one line, with a visible mark for anything that could act as a command."""
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def to_text(prose: str) -> str:
    """Prose as one line of plain Unicode text."""
    return translate(prose, _TEXT)


def _text(text: str, dialect: Dialect) -> str:
    if dialect.typeset:
        text = text.replace("'", "’")
        if "-" in text:
            text = _MINUS.sub("−", text)
        if '"' in text:
            text = _OPENING_QUOTE.sub("“", text).replace('"', "”")
    return dialect.literal(text)


_TEXT = Dialect(printable, math.to_text, printable, typeset=False)
