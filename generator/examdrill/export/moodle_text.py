"""Prose as HTML that comes whole through Moodle's filters, its editor and its cleaner.

Math is TeX for the MathJax filter, since the editor and the cleaner spoil MathML. Text that would
set off a filter gets an invisible word joiner, since those two decode entities and may drop spans.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from html import escape

from markupsafe import Markup

from examdrill.export.notations import HTML, Notation, escaped_lines, unicode_math
from examdrill.markup import math
from examdrill.markup.prose import translate

# Brackets what is guarded already. No text holds it, since text is made printable.
_FENCE = "\0"
# The first character of a gap, of a gap's placeholder and of whatever MathJax looks for.
_SYNTAX = re.compile(r"[\\${](?:(?<=\\)|(?<=\$)(?=\$)|(?<=\{)(?=\d*:|#))")
# The first character of each of a new site's emoticons.
_EMOTICON = re.compile(
    r"""[:;^|}8BPVx(] (?: (?<!\() (?=-[][()/|.DIPXop])
                        | (?<=:) (?=[()]|o\))
                        | (?<=\() (?=(?:[hny ]|grr|heart|martin)\)) )""",
    re.VERBOSE,
)
# The MathJax filter shows as text any tag between a { and the next }.
_OPEN_BRACE = re.compile(r"\{(?![^<}]*\})")
# Whatever is guarded has one of these, and most text has none.
_SUSPECT = re.compile(r"[-\\${():]")
_GAP_IN_TEX = re.compile(r"\{(?=\d*:[A-Z_]+:)")


def _joined(found: re.Match[str]) -> str:
    return found[0] + "\u2060"


def _guarded(html: str) -> str:
    return _EMOTICON.sub(_joined, _without_syntax(html)) if _SUSPECT.search(html) else html


def _without_syntax(html: str) -> str:
    html = _SYNTAX.sub(_joined, html)
    return _OPEN_BRACE.sub("｛", html) if "{" in html else html


def _unfiltered(html: str) -> str:
    """For code and TeX, where a joiner would spoil what is copied or set."""
    return f'<span class="nolink">{html}</span>' if _EMOTICON.search(html) else html


def _tex(opening: str, tex: str, closing: str) -> str:
    source = escape(_GAP_IN_TEX.sub("{ ", math.to_mathjax(tex)), quote=False)
    return _unfiltered(opening + source + closing)


@lru_cache(maxsize=4096)
def _inline_math(tex: str) -> str:
    pieces = [_tex(r"\(", piece, r"\)") for piece in math.wrapping_pieces(tex)]
    return _FENCE + "<wbr>".join(pieces) + _FENCE


def _code(text: str) -> str:
    return _FENCE + _unfiltered(_without_syntax(HTML.code(text))) + _FENCE


def _prose(inline_math: Callable[[str], str]) -> Callable[[str], Markup]:
    dialect = HTML._replace(math=inline_math, code=_code)

    @lru_cache(maxsize=8192)
    def prose(text: str) -> Markup:
        html = translate(text, dialect)
        if _FENCE not in html:
            return Markup(_guarded(html))
        pieces = html.split(_FENCE)
        pieces[::2] = map(_guarded, pieces[::2])
        return Markup("".join(pieces))

    return prose


TEX = Notation(
    prose=_prose(_inline_math),
    display_math=lambda tex: Markup(_tex(r"\[", tex, r"\]")),
    literal=lru_cache(maxsize=256)(lambda text: Markup(_guarded(escaped_lines(text)))),
    # The emoticon filter passes over <pre>.
    listing=lambda text: Markup(_without_syntax(escaped_lines(text))),
)
_with_unicode_math = _prose(unicode_math)


def unicode_prose(text: str) -> Markup:
    """For a menu, and for the pop-up of a box or a menu, neither of which MathJax sets."""
    return _with_unicode_math(text) if "$" in text else TEX.prose(text)
