"""Math is written in a subset of TeX that every format can show; MathML is the go-between."""

import re
from functools import lru_cache
from html import unescape

from math_core import LatexError, LatexToMathML

from examdrill.errors import UserError

# Math reaches a .tex file as it is, so a command that is not listed here must never pass.
# Moodle sets it with MathJax 2.7 or 3, which must know each of them too.
COMMANDS = frozenset(
    re.findall(
        r"\w+",
        """frac sqrt text mathrm operatorname left right hat bar sum prod quad qquad
        times cdot div pm le leq ge geq ne neq approx in mid to Rightarrow iff infty ldots cdots
        ln log exp max min lvert rvert alpha beta gamma delta epsilon varepsilon eta theta lambda
        mu pi rho sigma tau phi chi ell Delta Sigma Phi""",
    )
)
_SYMBOLS = frozenset("$%{},; ")
_COMMAND = re.compile(r"\\([a-zA-Z]+|.?)")
_FORBIDDEN = re.compile(r"[^ -~]|[#&~`\"]|\^\^|(?<!\\)\$")
_BARE_PERCENT = re.compile(r"(?<!\\)%")
_THOUSANDS = re.compile(r",(?<=\d,)(?=\d{3}(?!\d))")
_BREAK = re.compile(r"\\left|\\right|\\[{}]|[{}]| (?=[=+-] |\\approx )")
_TEXT = re.compile(r"(\\text *\{(?:\\.|[^\\{}]|\{[^{}]*\})*+\})")
_BRACE = re.compile(r"\\[{}]")
_SYMBOL_THEN_SPACE = re.compile(r"(?<=\\[%${}]) ")
# About what a phone shows on one line.
_UNBROKEN_LENGTH = 32
_CONVERTER = LatexToMathML(fancy_error=False)


class MathError(UserError):
    def __init__(self, tex: str, reason: str) -> None:
        super().__init__(f"The math '{tex}' cannot be shown: {reason}.")


def to_tex(tex: str) -> str:
    """The checked formula, safe to put in a LaTeX document."""
    to_mathml(tex)
    return _normalised(tex)


@lru_cache(maxsize=4096)
def to_mathml(tex: str, display: bool = False) -> str:
    for command in _COMMAND.findall(tex):
        if command not in COMMANDS and command not in _SYMBOLS:
            raise MathError(tex, rf"\{command} is not a supported command")
    if found := _FORBIDDEN.search(tex):
        raise MathError(tex, f"{found[0]!r} is not allowed in math")
    try:
        mathml = _CONVERTER.convert_with_local_state(_normalised(tex), displaystyle=display)
    except LatexError as error:
        raise MathError(tex, str(error).rstrip(".")) from None
    return mathml.replace("&ApplyFunction;", "\u2061")


def to_mathjax(tex: str) -> str:
    """The checked formula for MathJax, whose \\text knows almost no commands."""
    to_mathml(tex)
    pieces = _TEXT.split(tex)
    pieces[::2] = [_BRACE.sub(_named_brace, _normalised(piece)) for piece in pieces[::2]]
    pieces[1::2] = map(_spelled_out, pieces[1::2])
    return "".join(pieces)


def to_wrapping_mathml(tex: str) -> str:
    return "<wbr>".join(map(to_mathml, wrapping_pieces(tex)))


def wrapping_pieces(tex: str) -> list[str]:
    """Inline math in pieces, since browsers do not break a line inside one formula."""
    if len(tex) <= _UNBROKEN_LENGTH:
        return [tex]
    pieces, depth, start = [], 0, 0
    for found in _BREAK.finditer(tex):
        depth += (found[0] in ("{", r"\left")) - (found[0] in ("}", r"\right"))
        if found[0] == " " and depth == 0:
            pieces.append(tex[start : found.start()])
            start = found.start()
    first, *rest = [*pieces, tex[start:]]
    # The empty group keeps the operator binary, and so keeps its spacing.
    return [first, *("{}" + piece for piece in rest)]


@lru_cache(maxsize=4096)
def to_text(tex: str) -> str:
    from examdrill.markup import mathml_text

    return mathml_text.convert(to_mathml(tex))


@lru_cache(maxsize=4096)
def to_typst(tex: str) -> str:
    from examdrill.markup import mathml_typst

    return mathml_typst.convert(to_mathml(tex))


@lru_cache(maxsize=4096)
def to_word(tex: str) -> str:
    from examdrill.markup import mathml_word

    return mathml_word.convert(to_mathml(tex))


def _normalised(tex: str) -> str:
    if "%" in tex:
        tex = _BARE_PERCENT.sub(r"\\%", tex)
    if r"\text" in tex and _SYMBOL_THEN_SPACE.search(tex):
        # math-core drops the space in \text{5\% of}, which TeX keeps.
        tex = _TEXT.sub(lambda text: _SYMBOL_THEN_SPACE.sub(r"\\ ", text[0]), tex)
    return _THOUSANDS.sub("{,}", tex) if "," in tex else tex


def _named_brace(found: re.Match[str]) -> str:
    """A name keeps the braces of a page balanced, which Moodle's filter relies on."""
    return r"\lbrace " if found[0] == r"\{" else r"\rbrace "


def _spelled_out(text_command: str) -> str:
    """A \\text whose commands and groups are replaced by the characters that they stand for."""
    words = unescape(re.sub("<[^>]*>", "", to_mathml(text_command))).replace("\xa0", " ")
    return r"\text{" + re.sub(r"[${}]", r"\\\g<0>", words) + "}"
