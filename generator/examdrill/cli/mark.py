from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from examdrill.cli import options
from examdrill.cli.output import say_json, tell, warn, with_progress

if TYPE_CHECKING:
    from examdrill.classroom.results import Result
    from examdrill.classroom.voids import Voids
    from examdrill.model.sheets import PracticeSet
    from examdrill.system.files import Staging


@click.command("mark")
@click.argument("saved", metavar="SET", type=options.SET)
@click.argument("responses", type=options.FILE)
@options.encoding_option
@options.json_option
@click.option(
    "--grades",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write a CSV of percentages that Canvas or Moodle imports.",
)
@click.option(
    "--results",
    "folder",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Also write a page for each student, a copier file, and your report in DIR/teacher.",
)
@click.option(
    "--void",
    metavar="LABEL",
    multiple=True,
    help="Take a part, such as 2b, out for everyone. Later runs remember it.",
)
@click.option("--unvoid", metavar="LABEL", multiple=True, help="Count a void part again.")
@click.option(
    "--force",
    is_flag=True,
    help="Replace the grades file, and set aside files in the way of the results.",
)
@options.templates_option
def command(
    saved: Path,
    responses: Path,
    encoding: str | None,
    as_json: bool,
    grades: Path | None,
    folder: Path | None,
    void: tuple[str, ...],
    unvoid: tuple[str, ...],
    force: bool,
) -> None:
    """Mark a class's collected answers.

    RESPONSES is a CSV or xlsx table with a row for each learner: a column 'sheet' with the printed
    id, optionally 'student' with a name, id or email address, and a column for each part, headed
    1a, 1b and so on. To set a mark by hand, add a column such as '1b marks'.

    \b
    Examples:
      examdrill mark quiz3 quiz3/responses.csv
      examdrill mark quiz3 answers.xlsx --grades grades.csv
      examdrill mark quiz3 answers.xlsx --void 2b --results quiz3/results
    """
    from examdrill.classroom import report
    from examdrill.classroom.responses import read_responses
    from examdrill.classroom.results import mark_all
    from examdrill.classroom.voids import Voids
    from examdrill.errors import UserError
    from examdrill.sets import file
    from examdrill.tables.reading import SPREADSHEET_ENDINGS

    source = file.locate(saved)
    if grades and grades.exists() and any(map(grades.samefile, (responses, source))):
        raise UserError(f"--grades would replace {grades}, which is being read. Name another file.")
    if grades and grades.suffix.lower() in SPREADSHEET_ENDINGS:
        raise UserError("--grades writes a CSV file, so give it a name that ends in .csv.")
    practice = file.load(saved)
    voids = Voids(practice, source.parent, void, unvoid)
    rows = read_responses(responses, practice, warn, encoding, voids.labels)
    results = mark_all(with_progress(rows, len(rows), "Marking"), voids.labels)
    for note in report.unawarded(results) + report.unequal(results) + report.hand_notes(results):
        warn(note)
    notes = _write(results, practice, voids, source.parent, grades, folder, force=force)
    for note in voids.notes() + notes:
        warn(note)
    if as_json:
        if left_out := report.left_out_note(results):
            warn(left_out)
        say_json(report.as_json(results))
    else:
        from examdrill.terminal.screen import Screen

        Screen().blocks(report.as_blocks(results))


def _write(
    results: "list[Result]",
    practice: "PracticeSet",
    voids: "Voids",
    home: Path,
    grades: Path | None,
    folder: Path | None,
    *,
    force: bool,
) -> list[str]:
    """`home` is the set's folder. It returns notes for the teacher."""
    from contextlib import ExitStack

    from examdrill.classroom.grades import grade_file, repeated_students
    from examdrill.system.files import refuse_existing, staged

    notes, wrote = repeated_students(results), []
    # Nothing is moved into place until all is ready, so that grades, results and voids agree.
    with ExitStack() as stack:
        commits: list[Callable[[], None]] = []
        if voids.are_changed:
            staging = stack.enter_context(staged(home))
            voids.stage(staging)
            commits.append(staging.commit)
        if grades:
            content, notes = grade_file(results, practice)
            staging = stack.enter_context(staged(grades.parent))
            refuse_existing(grades, force=force)
            staging.write(Path(grades.name), [content])
            commits.append(staging.commit)
            wrote.append(f"Wrote the grades to {grades}")
        if folder:
            staging = stack.enter_context(staged(folder))
            stale, said = _stage_results(results, practice, staging, force=force)
            # It goes first, since it alone can still be refused.
            commits.insert(0, partial(staging.commit, stale))
            wrote += said
        for commit in commits:
            commit()
    for line in wrote:
        tell(line)
    return notes


def _stage_results(
    results: "list[Result]", practice: "PracticeSet", staging: "Staging", *, force: bool
) -> tuple[list[Path], list[str]]:
    """Returns the earlier results that must go, and what to say when all is done."""
    from examdrill.classroom.handback.folder import ResultsFolder
    from examdrill.classroom.handback.printing import TEACHER, print_results
    from examdrill.numbers.notation import counted
    from examdrill.pages.printer import Printer

    folder = ResultsFolder(staging.target, practice, force=force)
    printer = Printer(options.templates_folder(), warn, stand_ins=True)
    students = print_results(results, practice, printer, staging, with_progress)
    stale = folder.prepare(staging)
    said = [
        f"Wrote the results of {counted(students, 'student')} to {staging.target}, and your "
        f"report to {staging.target / TEACHER}"
    ]
    if stale:
        said.append(f"Removed {counted(len(stale), 'file')} of students who now have no results")
    said += [f"Kept a file that was not as mark wrote it: {path}" for path in folder.kept]
    return stale, said
