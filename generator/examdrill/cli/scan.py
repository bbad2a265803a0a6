from importlib.util import find_spec
from pathlib import Path

import click

from examdrill.cli import options
from examdrill.cli.output import say, shell_word, warn, with_progress
from examdrill.errors import UserError


@click.command("scan")
@click.argument("saved", metavar="SET", type=options.SET)
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=options.FILE)
@click.option(
    "-o",
    "--output",
    metavar="RESPONSES",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The CSV file to write. One that has been edited is never replaced.",
)
def command(saved: Path, files: tuple[Path, ...], output: Path) -> None:
    """Read scanned answer sheets into a table for mark.

    Each FILE is a PDF, PNG or JPEG of pages from the set's answer-sheets.pdf, in any order and any
    way up. Bubbles are read. Handwriting and doubtful marks are shown on a review page, beside the
    table, for you to type.

    \b
    Examples:
      examdrill scan quiz3 scans.pdf -o quiz3/responses.csv
      examdrill scan quiz3 scans.pdf late.jpg -o quiz3/responses.csv
    """
    if not (find_spec("cv2") and find_spec("pypdfium2")):
        raise UserError(
            "scan needs two more libraries. In examdrill's folder, with the pip that installed it, "
            'run: pip install ".[scan]"'
        )
    from examdrill.numbers.notation import counted
    from examdrill.scan import saving
    from examdrill.scan.collating import collate
    from examdrill.scan.pages import read_pages
    from examdrill.scan.pictures import survey
    from examdrill.sets import file

    if output.suffix.lower() != ".csv":
        raise UserError("scan writes a CSV file, so give -o a name that ends in .csv.")
    practice = file.load(saved)
    saving.require_replaceable(output, practice)
    sources, of_files = survey(files)
    pile = read_pages(with_progress(sources, len(sources), "Reading"), practice)
    scripts, faults = collate(pile.pages, practice)
    notes = of_files + pile.notes + (faults if pile.pages else [])
    for note in notes:
        warn(note)
    if not pile.pages:
        raise UserError("No page of this set's answer sheets was read, so nothing was written.")
    saving.save(output, practice, scripts, notes)

    handed_in = counted(sum(bool(script.pages) for script in scripts), "sheet")
    blanks = f", and passed over {counted(len(pile.blanks), 'blank page')}" if pile.blanks else ""
    say(f"Read {counted(len(pile.pages), 'page')} of {handed_in} into {output}{blanks}.")
    if waiting := sum(bool(cell.doubt) for script in scripts for cell in script.cells.values()):
        say(f"Open {saving.review_path(output)} in a browser, and type {counted(waiting, 'cell')}.")
        say("Then save the table from that page, and give it to mark.")
    else:
        say(f"Nothing needs review. Next: examdrill mark {shell_word(saved)} {shell_word(output)}")
