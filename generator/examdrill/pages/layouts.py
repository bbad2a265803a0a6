"""A Jinja environment for each format, in which every value is escaped for that format."""

import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import repeat
from pathlib import Path

import jinja2
from markupsafe import Markup, escape

import examdrill_templates
from examdrill.errors import UserError
from examdrill.markup.prose import printable, translate
from examdrill.model.plots.description import describe
from examdrill.model.plots.figure import lay_out
from examdrill.model.plots.model import Plot, Point
from examdrill.numbers.notation import counted
from examdrill.pages import fitting
from examdrill.pages.formats import Format, typst_argument, typst_string

BUILT_IN = Path(examdrill_templates.__file__).parent

_SETTINGS_CHANGED = Path(__file__).stat().st_mtime_ns
_UNBROKEN = 45
_BRACED_SYNTAX = ("<%", "%>", "<<", ">>", "<#", "#>")
_USUAL_SYNTAX = ("{%", "%}", "{{", "}}", "{#", "#}")


class _Compiled(jinja2.FileSystemBytecodeCache):
    """The built-in layouts, kept compiled beside their source, as Python keeps its modules."""

    def get_source_checksum(self, source: str) -> str:
        # This file's settings are compiled in too.
        return super().get_source_checksum(f"{jinja2.__version__} {_SETTINGS_CHANGED} {source}")

    def load_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        with suppress(OSError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        with suppress(OSError):
            Path(self.directory).mkdir(exist_ok=True)
            super().dump_bytecode(bucket)


def environment(form: Format, overrides: Path | None) -> jinja2.Environment:
    """Layouts in `overrides` come first; they can extend the others as `built-in/NAME`."""
    built_in = jinja2.FileSystemLoader(BUILT_IN)
    loaders = [built_in, jinja2.PrefixLoader({"built-in": built_in})]
    if overrides:
        loaders.insert(0, jinja2.FileSystemLoader(overrides, encoding="utf-8-sig"))
    dialect = form.dialect

    def escaped(value: object) -> object:
        if type(value) is str:
            return Markup(dialect.finish(dialect.literal(value)))
        return value

    @lru_cache(maxsize=8192)
    def prose(text: str) -> Markup:
        return Markup(dialect.finish(translate(text, dialect)))

    @lru_cache(maxsize=8192)
    def content(text: str) -> Markup:
        return Markup(typst_argument(prose(text)))

    @lru_cache(maxsize=8192)
    def cell(text: str, side: str, tag: str) -> str:
        return f'<{tag} class="{side}">{prose(text)}</{tag}>'

    compiled = _Compiled(str(BUILT_IN / "__pycache__"), f"{form.suffix}-%s.jinja")
    jinja = jinja2.Environment(
        *(_BRACED_SYNTAX if form.braced else _USUAL_SYNTAX),
        loader=jinja2.ChoiceLoader(loaders),
        undefined=jinja2.StrictUndefined,
        autoescape=True,
        # Jinja's own escaping is HTML's; any other format gets its own first.
        finalize=None if form.suffix == "html" else escaped,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=None if overrides else compiled,
        # Folding constants costs more at each start than it saves.
        optimized=False,
    )
    jinja.filters |= {
        "prose": prose,
        "content": content,
        "row": lambda cells, align, tag: Markup("".join(map(cell, cells, align, repeat(tag)))),
        "contents": lambda texts: Markup(", ".join(map(content, texts))),
        "unbroken": _unbroken,
        "table_widths": fitting.table_widths,
        "text": printable,
        "label": lru_cache(maxsize=1024)(lambda text: str(escape(printable(text)))),
        "display_math": lambda tex: Markup(form.display_math(tex)),
        "string": lambda text: Markup(typst_string(text)),
        "fenced": _fenced,
        "counted": counted,
        "zip": zip,
        "pairs": lambda points, each, gap: _pairs(tuple(points), each, gap),
        "column_widths": lambda table: [
            max(3, *(len(prose(cell)) for cell in column))
            for column in zip(table.header, *table.rows, strict=True)
        ],
        "figure": lay_out,
        "described": describe,
        "drawing": _drawing,
        "type": lambda block: type(block).__name__.lower(),
        "working_room": fitting.working_room,
        "option_columns": fitting.option_columns,
        "wrapping_columns": fitting.wrapping_columns,
    }
    jinja.tests |= {
        "fitting_a_page": fitting.fits_a_page,
        "kept_whole": fitting.stays_whole,
        "briefly_solved": fitting.is_briefly_solved,
        "opening_whole": fitting.opens_whole,
    }
    return jinja


def unused_overrides(overrides: Path) -> list[Path]:
    """Layout files that override nothing, most likely for a slip in a name or a folder."""
    names = {path: path.relative_to(overrides) for path in sorted(overrides.rglob("*"))}
    return [
        path
        for path, name in names.items()
        if (BUILT_IN / f"{name}.j2").exists()
        or (path.suffix == ".j2" and not (BUILT_IN / name).exists())
    ]


@contextmanager
def layout_errors(overrides: Path | None) -> Iterator[None]:
    """Turn a fault in a user's layout into an error that names its file and line."""
    try:
        yield
    except jinja2.TemplateSyntaxError as error:
        raise UserError(f"{error.filename}, line {error.lineno}: {error.message}") from None
    except UserError:
        raise
    except Exception as error:
        if overrides is None:
            raise
        frames = [
            f for f in traceback.extract_tb(error.__traceback__) if f.filename.endswith(".j2")
        ]
        place = f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else overrides
        raise UserError(f"{place}: {type(error).__name__}: {error}") from None


@lru_cache(maxsize=1024)
def _pairs(points: tuple[Point, ...], each: str, gap: str) -> Markup:
    """A path's points as text. Axes come again and again."""
    return Markup(gap.join([each % point for point in points]))


def _unbroken(prose: str) -> str:
    """A short answer that no line break will split."""
    return prose if "$" in prose or len(prose) > _UNBROKEN else prose.replace(" ", "\xa0")


def _drawing(plot: Plot) -> str:
    from examdrill.model.plots.text import draw_text

    return "\n".join(draw_text(plot))


def _fenced(text: str) -> Markup:
    """A Markdown code block, with a fence that nothing inside it can close."""
    fence = "`" * max([2, *map(len, re.findall("`+", text))]) + "`"
    return Markup("\n".join([f"{fence}text", *map(printable, text.splitlines()), fence]))
