"""Text as the runs of a Word paragraph."""

from collections.abc import Callable
from html import escape

from examdrill.markup import math
from examdrill.markup.prose import Dialect, printable

_UNSTYLED = "<w:r><w:t "


def styled(runs: str, style: str) -> str:
    """The runs in a character style, except those that have one."""
    return runs.replace(_UNSTYLED, f'<w:r><w:rPr><w:rStyle w:val="{style}"/></w:rPr><w:t ')


def _run(text: str) -> str:
    if not text:
        return ""
    return f'{_UNSTYLED}xml:space="preserve">{escape(printable(text), False)}</w:t></w:r>'


def _in(style: str) -> Callable[[str], str]:
    return lambda runs: styled(runs, style)


DIALECT = Dialect(
    literal=_run,
    math=math.to_word,
    code=lambda text: styled(_run(text), "VerbatimChar"),
    strong=_in("Strong"),
    emphasis=_in("Emphasis"),
)
