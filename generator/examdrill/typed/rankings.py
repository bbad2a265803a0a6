"""A typed ranking."""

import re
from itertools import accumulate, pairwise

from examdrill.errors import Unreadable
from examdrill.numbers.units import Unit
from examdrill.typed.declared import labels
from examdrill.typed.names import list_in, nouns_of, scan

_TIE, _ABOVE, _LISTED = "=", ">", ","
_CLAIMS = {"=": _TIE, "==": _TIE, "/": _TIE, ">": _ABOVE, "<": _ABOVE}
_OPENING, _CLOSING = tuple("([{"), tuple(")]}")
_LINKS = frozenset({*_CLAIMS, "<=", ">=", "->", "→", "-", "then", *_OPENING, *_CLOSING})
_WORDS = ("ranking", "rank", "order", "highest first", "highest to lowest", "high to low", "from")
_PLACE = re.compile(r"(?<![\w.])(\d{1,3})(?:st|nd|rd|th)?(?:[.):] ?| )")
_SAID_TIE = re.compile(r"(= ?[^\s=>,]+) \(tied?\)")


def read_chain(
    typed: str, names: tuple[str, ...], called: tuple[str, ...], unit: Unit | None
) -> list[tuple[str, str]]:
    """Each name, highest first, after `>` or `=` for what is claimed, or `,` for no claim."""
    text = _SAID_TIE.sub(r"\1", list_in(typed, names, (*labels(called), *_WORDS)))
    if not any(re.search(r"\d", name) for name in names):
        text = _unnumbered(text)
    tokens = [t for t in scan(text, names, nouns_of(unit), _LINKS) if t != _LISTED]
    rising = "<" in tokens or "<=" in tokens
    if rising and (">" in tokens or ">=" in tokens):
        raise Unreadable("Use > or < throughout, not both.")
    if sorted(token for token in tokens if token in names) != list(names):
        raise Unreadable(f"Name each of {', '.join(names)} exactly once.")
    depths = list(accumulate((t in _OPENING) - (t in _CLOSING) for t in tokens))
    if tokens[0] in _OPENING and min(depths[:-1]) > 0:
        tokens = tokens[1:-1] if tokens[-1] in _CLOSING else tokens[1:]
    if "/" in tokens and not {"<", ">"}.intersection(tokens):
        if "," in text:
            raise Unreadable("A slash could be a tie or a step down. Type = or > instead.")
        tokens = [token for token in tokens if token != "/"]
    chain: list[tuple[str, str]] = []
    link, bracketed = _LISTED, False
    for token in reversed(tokens) if rising else tokens:
        if token in names:
            chain.append((link if chain else _LISTED, token))
            link = _TIE if bracketed else _LISTED
        elif token in _OPENING + _CLOSING:
            # Names inside brackets tie, as in B, (C, D), A.
            bracketed = (token in _OPENING) != rising
            link = link if bracketed else _LISTED
        else:
            link = _CLAIMS.get(token, _LISTED)
    return chain


def _unnumbered(text: str) -> str:
    """`1. C 2. E 2. A` as `C > E = A`."""
    first, *rest = _PLACE.split(text)
    places = list(map(int, rest[::2]))
    if first or places[:1] != [1] or places != sorted(places):
        return text
    if set(text) & set("<>"):
        raise Unreadable("Use numbers or signs, not both.")
    links = ["", *(_TIE if a == b else _ABOVE for a, b in pairwise(places))]
    return "".join(f"{link} {names} " for link, names in zip(links, rest[1::2], strict=True))
