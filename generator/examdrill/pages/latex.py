"""Text as pdflatex source."""

import re
import unicodedata

from examdrill.markup import math
from examdrill.markup.prose import Dialect, printable

_COMMANDS = {
    "\\": "textbackslash", "~": "textasciitilde", "^": "textasciicircum", "<": "textless",
    ">": "textgreater", "|": "textbar", '"': "textquotedbl", "'": "textquotesingle",
    "`": "textasciigrave",
}  # fmt: skip
_MATH = {
    "−": "-", "≥": r"\ge", "≤": r"\le", "≠": r"\ne", "≈": r"\approx", "×": r"\times", "→": r"\to",
    "∞": r"\infty", "α": r"\alpha", "β": r"\beta", "λ": r"\lambda", "μ": r"\mu", "σ": r"\sigma",
    "θ": r"\theta", "χ": r"\chi", "Δ": r"\Delta",
}  # fmt: skip
_ESCAPES = (
    {character: "\\" + character for character in "&%$#_{}"}
    | {character: rf"\{command}{{}}" for character, command in _COMMANDS.items()}
    | {character: f"${tex}$" for character, tex in _MATH.items()}
    # A bracket or star after \\ or \item would be read as its argument.
    | {"[": "{[}", "]": "{]}", "*": "{*}", "\xa0": "~", "-": "-{}", ",": ",{}"}
    | {"’": "'", "“": "``", "”": "''", "–": "--", "—": "---"}
)
# What LaTeX's own UTF-8 support covers in the T1 encoding.
_SUPPORTED = re.compile(r"(?![ĦħĸĿŀŉŦŧſ])[\xa1-\u017fȘșȚț‘…€•]")
_SPECIAL = re.compile(r"[^ -~]|[\\~^<>|\"'`&%$#_{}\[\]*]|-(?=-)|,(?=,)")
_UNBROKEN = re.compile(r"[^\s-]{16}(?=[^\s-]{6})")
_MISSING = re.compile(r"\\missing\{([0-9A-F]+)\}")


def escape(text: str) -> str:
    # A zero-width space marks where a very long word may break.
    breakable = _UNBROKEN.sub("\\g<0>\u200b", unicodedata.normalize("NFC", printable(text)))
    return _SPECIAL.sub(_escaped, breakable)


def pieces(tex: str) -> str:
    """Inline math whose pieces each shrink if they are wider than the line."""
    return " ".join([rf"\snug{{${math.to_tex(piece)}$}}" for piece in math.wrapping_pieces(tex)])


def missing_characters(source: str) -> list[str]:
    """The characters that the source prints as their code points, for want of a pdflatex font."""
    return [chr(int(point, 16)) for point in dict.fromkeys(_MISSING.findall(source))]


def _escaped(found: re.Match[str]) -> str:
    character = found[0]
    if character == "\u200b":
        return r"\allowbreak{}"
    if character in _ESCAPES:
        return _ESCAPES[character]
    return character if _SUPPORTED.match(character) else rf"\missing{{{ord(character):04X}}}"


DIALECT = Dialect(
    literal=escape,
    math=lambda tex: f"${math.to_tex(tex)}$",
    code=lambda text: rf"\texttt{{{escape(text)}}}",
    strong=r"\textbf{{{}}}".format,
    emphasis=r"\emph{{{}}}".format,
)
