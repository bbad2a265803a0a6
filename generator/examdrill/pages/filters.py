"""What a layout may call on."""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import repeat, starmap
from typing import Any

from jinja2 import pass_context
from markupsafe import Markup, escape

from examdrill.markup.prose import printable, translate
from examdrill.model import view
from examdrill.model.logo import Logo
from examdrill.model.plots.description import describe
from examdrill.model.plots.figure import lay_out
from examdrill.model.plots.model import Plot, Point
from examdrill.numbers.notation import counted
from examdrill.pages.fitting import key, plots, rows, tables, text
from examdrill.pages.formats import Format, typst_argument, typst_string
from examdrill.pages.style import Style

Filters = dict[str, Callable[..., Any]]

# It is Markup(text), without the call to Python code that takes most of that one's time.
safe: Callable[[str], Markup] = partial(str.__new__, Markup)

_UNBROKEN = 45
_LOGO_WIDTH, _LOGO_HEIGHT = 110, 42


def filters(form: Format, style: Style) -> Filters:
    return _wording() | _escaping(form) | _fitting(style)


def tests(style: Style) -> Filters:
    return {
        "fitting_a_page": partial(rows.fits_a_page, style=style),
        "brief": partial(rows.is_brief, style=style),
        "overlong": lambda words: any(len(word) >= style.long_word for word in words.split()),
    }


def _wording() -> Filters:
    return {
        "prompts": view.prompts,
        "solution": view.Solution.of,
        "brief_keys": view.brief_keys,
        "described": describe,
        "drawing": _drawing,
        "counted": counted,
        "type": lambda item: type(item).__name__.lower(),
        "zip": zip,
    }


def _escaping(form: Format) -> Filters:
    dialect = form.dialect

    @lru_cache(maxsize=8192)
    def prose(words: str) -> Markup:
        return safe(dialect.finish(translate(words, dialect)))

    @lru_cache(maxsize=8192)
    def content(words: str) -> Markup:
        return safe(typst_argument(translate(words, dialect)))

    @lru_cache(maxsize=8192)
    def cell(words: str, side: str, tag: str) -> str:
        return f'<{tag} class="{side}">{prose(words)}</{tag}>'

    return {
        "safe": safe,
        "prose": prose,
        "content": content,
        "contents": lambda texts: safe(", ".join(map(content, texts))),
        "row": lambda cells, align, tag: safe("".join(map(cell, cells, align, repeat(tag)))),
        "text": printable,
        "label": _label,
        "display_math": lambda tex: safe(form.display_math(tex)),
        "string": lru_cache(maxsize=1024)(lambda words: safe(typst_string(words))),
        "fenced": _fenced,
        "pairs": lambda points, each, gap: _pairs(tuple(points), each, gap),
        "svg_texts": lambda texts: safe("\n".join(starmap(_svg_text, texts))),
        "typst_texts": lambda texts: safe("\n".join(starmap(_typst_text, texts))),
        "data_address": _data_address,
        "column_widths": lambda table: [
            max(3, *(len(prose(cell)) for cell in column))
            for column in zip(table.header, *table.rows, strict=True)
        ],
    }


def _fitting(style: Style) -> Filters:
    @lru_cache(maxsize=1024)
    def points(design: float) -> Markup:
        return safe(f"{design * style.zoom:.5g}pt")

    return {
        "arranged": partial(rows.arranged, style=style),
        "asked": partial(rows.asked, style=style),
        "tables": partial(tables.fitted, room=style.width),
        "fitted": partial(plots.fitted, style=style),
        "figure": lay_out,
        "key_columns": partial(key.key_columns, style=style),
        "shrinkage": partial(text.shrinkage, room=style.width),
        "logo_size": _logo_size,
        "unbroken": _unbroken if not style.is_large else str,
        # Jinja would work a constant out once, for every style, unless a filter takes the context.
        "pt": pass_context(lambda _, design: points(design)),
        "twips": pass_context(lambda _, design: round(design * style.zoom * 20)),
    }


@lru_cache(maxsize=1024)
def _pairs(points: tuple[Point, ...], each: str, gap: str) -> Markup:
    """A path's points as text. Axes come again and again."""
    return safe(gap.join([each % point for point in points]))


@lru_cache(maxsize=1024)
def _label(words: str) -> Markup:
    return escape(printable(words))


@lru_cache(maxsize=4096)
def _svg_text(x: float, y: float, anchor: str, words: str) -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}">{_label(words)}</text>'


@lru_cache(maxsize=4096)
def _typst_text(x: float, y: float, anchor: str, words: str) -> str:
    return f"at-{anchor}({x:g}pt, {y:g}pt, {typst_string(words)})"


def _unbroken(prose: str) -> str:
    """A short answer that no line break will split."""
    return prose if "$" in prose or len(prose) > _UNBROKEN else prose.replace(" ", "\xa0")


def _drawing(plot: Plot) -> str:
    from examdrill.model.plots.text import draw_text

    return "\n".join(draw_text(plot))


def _fenced(words: str) -> Markup:
    """A Markdown code block, with a fence that nothing inside it can close."""
    fence = "`" * max([2, *map(len, re.findall("`+", words))]) + "`"
    return safe("\n".join([f"{fence}text", *map(printable, words.splitlines()), fence]))


def _logo_size(logo: Logo) -> tuple[float, float]:
    """In points, whatever the size of the text."""
    scale = min(_LOGO_WIDTH / logo.width, _LOGO_HEIGHT / logo.height)
    return max(0.1, round(logo.width * scale, 1)), max(0.1, round(logo.height * scale, 1))


def _data_address(logo: Logo) -> str:
    from base64 import b64encode

    return f"data:image/{logo.format};base64,{b64encode(logo.content).decode()}"
