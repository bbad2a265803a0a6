"""Readable stand-ins for the characters that a stream such as cp1252 or ASCII lacks."""

import codecs
import io
import sys
import unicodedata

_HANDLER = "examdrill"
_STAND_INS = (
    {"≥": ">=", "≤": "<=", "≠": "!=", "≈": "~", "×": "x", "÷": "/", "±": "+/-", "∞": "inf"}
    | {"→": "->", "⇒": "=>", "⇔": "<=>", "√": "sqrt", "∑": "sum", "∏": "product", "∈": "in"}
    | {"²": "^2", "³": "^3", "⋯": "...", "ℓ": "l", "ø": "o", "Ø": "O", "ß": "ss", "æ": "ae"}
    | {"●": "*", "○": "o", "■": "#", "▲": "^", "•": "+", "·": ".", "│": "|", "\ufffd": "#"}
    | {"█": "#", "▒": "=", "░": ":"}
    | dict.fromkeys("−–—─━", "-")
    | dict.fromkeys("┘┐┤└┌├┴┬┼", "+")
    | dict.fromkeys("‘’", "'")
    | dict.fromkeys("“”", '"')
)


def use_stand_ins() -> None:
    """Make the standard streams write stand-ins, and read bad bytes, without raising."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=_HANDLER)
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")


def encodable(text: str, encoding: str) -> str:
    """The text as the stream will show it, so that it can be measured before it is laid out."""
    return text if text.isascii() else text.encode(encoding, _HANDLER).decode(encoding)


def _stand_in(character: str) -> str:
    if character in _STAND_INS:
        return _STAND_INS[character]
    name = unicodedata.name(character, "")
    if name.startswith("GREEK") and " LETTER " in name:
        letter = name.split(" LETTER ")[1].replace("LAMDA", "LAMBDA")
        return letter.lower() if "SMALL" in name else letter.capitalize()
    unaccented = unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode()
    return unaccented or f"[U+{ord(character):04X}]"


def _replace(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    return "".join(map(_stand_in, error.object[error.start : error.end])), error.end


codecs.register_error(_HANDLER, _replace)
