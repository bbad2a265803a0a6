from pathlib import Path
from typing import TYPE_CHECKING

import click

from examdrill.cli import options
from examdrill.cli.output import say, say_written, warn, with_progress

if TYPE_CHECKING:
    from examdrill.model.sheets import Space


@click.command("render")
@click.argument("saved", metavar="SET", type=options.SET)
@options.format_option
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where to write.  [default: the set's own folder]",
)
@options.space_option
@options.font_size_option
@click.option("--force", is_flag=True, help="Replace files that differ.")
@options.templates_option
def command(
    saved: Path,
    formats: tuple[str, ...],
    output: Path | None,
    space: "Space | None",
    font_size: float | None,
    force: bool,
) -> None:
    """Print a saved set again, from its file alone.

    SET is the set's folder or its set.json. Without -f, the formats are those already in the
    folder, or else html and pdf. The spacing and the font size are the set's own, unless given.

    \b
    Examples:
      examdrill render quiz3 -f latex
      examdrill render quiz3/set.json -f pdf -o reprint
      examdrill render quiz3 --font-size 18 -o quiz3-large
    """
    from examdrill.pages.formats import DEFAULT_FORMATS
    from examdrill.pages.printer import Printer
    from examdrill.sets import file, folder, naming

    source = file.locate(saved)
    practice = file.load(source)
    output = output or source.parent
    wanted = dict.fromkeys(formats or naming.formats_in(source.parent, practice) or DEFAULT_FORMATS)
    printer = Printer(options.templates_folder(), warn)
    written = folder.write_again(
        practice,
        source,
        output,
        list(wanted),
        printer,
        with_progress,
        force=force,
        space=space,
        font_size=font_size,
    )
    say(f"Printed the set to {output}")
    say_written(output, written)
