"""A Jinja environment for each format, in which every value is escaped for that format."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import jinja2

import examdrill_templates
from examdrill.errors import UserError
from examdrill.model import view
from examdrill.model.sheets import MAX_PROBLEMS
from examdrill.model.wording import Wording
from examdrill.pages import filters
from examdrill.pages.compiling import Compiled, DirectCalls, Shortcuts
from examdrill.pages.formats import SUFFIXES, format_named
from examdrill.pages.style import Style

BUILT_IN = Path(examdrill_templates.__file__).parent

_BRACED_SYNTAX = ("<%", "%>", "<<", ">>", "<#", "#>")
_USUAL_SYNTAX = ("{%", "%}", "{{", "}}", "{#", "#}")
# A piece of a sheet is its problems from and to, and the number of pages before it.
_UNLESS_GIVEN = {
    "course": "",
    "instructions": (),
    "logo": None,
    "piece": (0, MAX_PROBLEMS, 0),
    "galleys": None,
}


def environment(name: str, style: Style, overrides: Path | None) -> jinja2.Environment:
    """Layouts in `overrides` come first; they can extend the others as `built-in/NAME`."""
    built_in = jinja2.FileSystemLoader(BUILT_IN)
    loaders = [built_in, jinja2.PrefixLoader({"built-in": built_in})]
    if overrides:
        loaders.insert(0, jinja2.FileSystemLoader(overrides, encoding="utf-8-sig"))
    form = format_named(name, style)
    dialect = form.dialect

    def escaped(value: object) -> object:
        if type(value) is str:
            return filters.safe(dialect.finish(dialect.literal(value)))
        return value

    compiled = Compiled(str(BUILT_IN / "__pycache__"), f"{SUFFIXES[name]}-%s.jinja")
    jinja = jinja2.Environment(
        *(_BRACED_SYNTAX if form.braced else _USUAL_SYNTAX),
        loader=jinja2.ChoiceLoader(loaders),
        undefined=jinja2.StrictUndefined,
        autoescape=True,
        # Jinja's own escaping is HTML's; any other format gets its own first.
        finalize=None if name == "html" else escaped,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=None if overrides else compiled,
        # Folding constants costs more at each start than it saves.
        optimized=False,
    )
    jinja.code_generator_class, jinja.context_class = Shortcuts, DirectCalls
    jinja.filters |= filters.filters(form, style)
    jinja.tests |= filters.tests(style)
    jinja.globals |= {"style": style, "paper": style.paper, "words": view, "wording": Wording()}
    # A page that is served may have no `style` attribute, by its content security policy.
    jinja.globals |= _UNLESS_GIVEN | {"served": False}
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
