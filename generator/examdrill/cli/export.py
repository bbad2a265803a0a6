from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import click

from examdrill.cli import options
from examdrill.cli.output import say, warn, with_progress
from examdrill.errors import UserError
from examdrill.export import DEFAULT_TITLE

if TYPE_CHECKING:
    from examdrill.model.problem import Level

# Each system's file ending, and where its import is.
_SYSTEMS = {
    "moodle": (".xml", "In Moodle: Question bank > Import > Moodle XML format."),
    "canvas": (".zip", "In Canvas: Settings > Import Course Content > QTI .zip file."),
    "anki": (".apkg", "In Anki: File > Import."),
}
# Moodle and Canvas keep 255 characters of a name.
_MAX_TITLE_LENGTH = 255


@click.command("export")
@click.argument("system", type=click.Choice(list(_SYSTEMS), case_sensitive=False))
@options.what_argument
@options.for_option
@click.option(
    "--variants",
    type=click.IntRange(min=1),
    default=10,
    metavar="N",
    help="Variants of each question: at most 1,000, and 10,000 in all.  [default: 10]",
)
@options.seed_option
@options.level_option
@options.choices_option
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    help="The file to write: .xml for Moodle, .zip for Canvas, .apkg for Anki.",
)
@click.option("--title", default=DEFAULT_TITLE, help="The name of the category, quiz or deck.")
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
@options.bank_option
@options.templates_option
def command(
    system: str,
    what: tuple[str, ...],
    for_exam: str | None,
    variants: int,
    seed: str | None,
    level: "Level | None",
    choices: bool,
    output: Path,
    title: str,
    force: bool,
) -> None:
    """Write questions for Moodle, Canvas or Anki.

    WHAT is questions or topics; none means the whole bank. A count after a colon gives the
    variants of that question, or of each one in that topic. Levels are mixed, so give --level
    where every student's draw must be equally hard. With --for, the variants are shared among
    the questions by the exam's weights.

    \b
    Examples:
      examdrill export moodle cutoffs --variants 50 --level medium -o cutoffs.xml
      examdrill export canvas glm auc-pairs:30 --choices --title "Quiz 3" -o quiz3.zip
      examdrill export anki --for srm --seed spring -o practice.apkg
    """
    from examdrill.bank.drawing import fresh_seed
    from examdrill.bank.request import Request
    from examdrill.export.job import Job
    from examdrill.export.pages import Pages
    from examdrill.export.variants import draw_variants, variant_counts
    from examdrill.markup.prose import printable
    from examdrill.numbers.notation import counted
    from examdrill.system.files import refuse_existing, write_file

    title = printable(title).strip()
    if not 0 < len(title) <= _MAX_TITLE_LENGTH:
        raise UserError(f"A title has 1 to {_MAX_TITLE_LENGTH} characters.")
    refuse_existing(output, force=force)
    seed = fresh_seed() if seed is None else printable(seed)
    request = Request(options.open_bank(), what, level, for_exam)
    counts = variant_counts(request, variants)
    drawing = draw_variants(request, counts, seed, warn)
    drawn = list(with_progress(drawing, sum(counts.values()), "Drawing"))

    job = Job(title, drawn, choices, Pages(options.templates_folder(), warn), warn, with_progress)
    write_file(output, import_module(f"examdrill.export.{system}").package(job), force=force)
    ending, how_to_import = _SYSTEMS[system]
    if output.suffix.lower() != ending:
        warn(f"{system.capitalize()} expects the file's name to end in {ending}.")
    size = f"{counted(len(drawn), 'variant')} of {counted(len(counts), 'question')}"
    say(f"Wrote {size} (seed {seed}) to {output}\n  {how_to_import}")
