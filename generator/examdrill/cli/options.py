"""Options that several commands share."""

import codecs
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from examdrill.cli.output import warn
from examdrill.errors import UserError

if TYPE_CHECKING:
    from examdrill.bank.discovery import Bank

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
# A set that a killed command left half replaced has no file until it is opened.
SET = click.Path(path_type=Path)

_MAX_MINUTES = 24 * 60
_ESCAPING_CODECS = ("idna", "punycode", "raw-unicode-escape", "unicode-escape")


def _remember(ctx: click.Context, option: click.Parameter, value: object) -> None:
    """Keep the value where any command finds it, so it may stand before or after the command."""
    named = ctx.get_parameter_source(option.name or "") is click.core.ParameterSource.COMMANDLINE
    if value and (named or option.name not in ctx.meta):
        ctx.meta[option.name or ""] = value


def _text_codec(ctx: click.Context, option: click.Parameter, name: str | None) -> str | None:
    if name is None:
        return None
    with suppress(LookupError, ValueError):
        # This raises for a codec, such as base64, that does not give text.
        "a".encode(name)
        if codecs.lookup(name).name not in _ESCAPING_CODECS:
            return name
    raise click.BadParameter(
        f"{name!r} is not a text encoding. Examples are cp1250, mac-roman and shift-jis."
    )


def _points(ctx: click.Context, option: click.Parameter, size: float | None) -> float | None:
    if size is not None:
        from examdrill.model.sheets import FONT_SIZES

        if not FONT_SIZES[0] <= size <= FONT_SIZES[1]:
            raise click.BadParameter("it must be from {} to {} points.".format(*FONT_SIZES))
    return size


bank_option = click.option(
    "--bank",
    type=click.Path(file_okay=False, path_type=Path),
    multiple=True,
    envvar="EXAMDRILL_BANK",
    expose_value=False,
    callback=_remember,
    help="A folder of your own questions (or set EXAMDRILL_BANK).",
)
templates_option = click.option(
    "--templates",
    type=FOLDER,
    expose_value=False,
    callback=_remember,
    help="A folder of layouts that override the built-in ones.",
)
what_argument = click.argument("what", nargs=-1)
mock_option = click.option(
    "--mock", metavar="EXAM", help="A whole paper in an exam's own form: pa or srm."
)
count_option = click.option(
    "-n", "count", type=click.IntRange(min=1), metavar="N", help="How many problems.  [default: 10]"
)
seed_option = click.option(
    "--seed", metavar="TEXT", help="The same seed gives the same problems.  [default: a fresh one]"
)
level_option = click.option(
    "--level",
    type=click.Choice(["easy", "medium", "hard"], case_sensitive=False),
    help="One level for every problem.",
)
for_option = click.option(
    "--for", "for_exam", metavar="EXAM", help="Follow an exam's syllabus, such as pa or srm."
)
given_option = click.option(
    "--given", type=FILE, help="A JSON file of your own numbers for one question."
)
choices_option = click.option(
    "--choices", is_flag=True, help="Turn every part that is not written into multiple choice."
)
format_option = click.option(
    "-f",
    "--format",
    "formats",
    type=click.Choice(["html", "markdown", "latex", "pdf", "docx"], case_sensitive=False),
    multiple=True,
    help="A format to write; repeat it for several.",
)
paper_option = click.option(
    "--paper",
    type=click.Choice(["letter", "a4"], case_sensitive=False),
    default="letter",
    show_default=True,
    help="The paper size.",
)
space_option = click.option(
    "--space",
    type=click.Choice(["normal", "compact"], case_sensitive=False),
    help="Compact saves paper, for a class that works on its own.  [default: normal]",
)
font_size_option = click.option(
    "--font-size",
    type=float,
    callback=_points,
    metavar="PT",
    help="The size of the text, from 8 to 24 points.",
)
encoding_option = click.option(
    "--encoding",
    metavar="NAME",
    callback=_text_codec,
    help="The code page of a table that is not Unicode.  [default: cp1252]",
)
describe_plots_option = click.option(
    "--describe-plots",
    is_flag=True,
    envvar="EXAMDRILL_DESCRIBE_PLOTS",
    help="Say plots in words, for a screen reader (or set EXAMDRILL_DESCRIBE_PLOTS=1).",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for scripts.")


def names_typed() -> set[str]:
    """The running command's parameters that have a value. A typed 0 is one."""
    values = click.get_current_context().params.items()
    return {name for name, value in values if value not in (None, ()) and value is not False}


def require_minutes(minutes: float | None) -> None:
    if minutes is not None and not 0 < minutes <= _MAX_MINUTES:
        raise UserError(f"--minutes must be above 0 and at most {_MAX_MINUTES:,}.")


def bank_folders() -> tuple[Path, ...]:
    folders: tuple[Path, ...] = click.get_current_context().meta.get("bank", ())
    return folders


def open_bank() -> "Bank":
    from examdrill.bank.discovery import Bank

    return Bank(bank_folders(), warn)


def templates_folder() -> Path | None:
    folder: Path | None = click.get_current_context().meta.get("templates")
    return folder
