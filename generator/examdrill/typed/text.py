"""One spelling for all that people type in several."""

import re
import unicodedata

# These go first, because Unicode normalisation would read 0.5² as 0.52, and 1¾ as 13/4.
_RAISED = "[⁺⁻]?[⁰¹²³⁴-⁹]+"
_VULGAR = "[¼-¾⅐-⅞]"
_LOWERED = r"(?<=[\d.])[₀-₉]|[①-⓿❶-➓]"
_SPELLINGS = str.maketrans(
    {"√": "sqrt", "⁄": "/", "’": "'", "‘": "'", "“": '"', "”": '"'}
    | dict.fromkeys("−–—‐‑‒", "-")
    | dict.fromkeys("×·⋅∙", "*")
    | dict.fromkeys("÷∕", "/")
    | dict.fromkeys("\u200b\u2060\ufeff")
    | {"≥": ">=", "≤": "<=", "⩾": ">=", "⩽": "<="}
)
# Technical terms that British writers spell with either letter.
_ISE = re.compile(r"(standardi|regulari|generali|penali|binari|minimi|maximi)s(?=e|ing|ation)")
_TRAILING_ZEROS = re.compile(r"(\.\d*[1-9])0+$|\.0+$")


def tidy(typed: str) -> str:
    """Typed text in lower case, with keyboard spellings for typographic characters."""
    if not typed.isascii():
        for pattern, lead in ((_LOWERED, "_"), (_VULGAR, " "), (_RAISED, "^")):
            typed = re.sub(pattern, lead + r"\g<0>", typed)
        typed = unicodedata.normalize("NFKC", typed.translate(_SPELLINGS)).translate(_SPELLINGS)
    text = " ".join(typed.casefold().split())
    return _ISE.sub(r"\1z", text) if "is" in text else text


def without_trailing_zeros(token: str) -> str:
    """0.50 as 0.5, and 3.0 as 3."""
    return _TRAILING_ZEROS.sub(r"\1", token)
