from pathlib import Path

import click

from examdrill.cli import options
from examdrill.cli.output import say_json, tell, warn, with_progress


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
@click.option("--force", is_flag=True, help="Replace the grades file.")
def command(
    saved: Path,
    responses: Path,
    encoding: str | None,
    as_json: bool,
    grades: Path | None,
    force: bool,
) -> None:
    """Mark a class's collected answers.

    RESPONSES is a CSV or xlsx table with a row for each learner: a column 'sheet' with the printed
    id, optionally 'student' with a name, id or email address, and a column for each part, headed
    1a, 1b and so on.

    \b
    Examples:
      examdrill mark quiz3 quiz3/responses.csv
      examdrill mark quiz3 answers.xlsx --grades grades.csv
    """
    from examdrill.classroom import report
    from examdrill.classroom.grades import grade_file, repeated_students
    from examdrill.classroom.responses import read_responses
    from examdrill.classroom.results import mark_all
    from examdrill.errors import UserError
    from examdrill.sets import file
    from examdrill.system.files import write_file
    from examdrill.tables.reading import SPREADSHEET_ENDINGS

    if grades and grades.exists() and any(map(grades.samefile, (responses, file.locate(saved)))):
        raise UserError(f"--grades would replace {grades}, which is being read. Name another file.")
    if grades and grades.suffix.lower() in SPREADSHEET_ENDINGS:
        raise UserError("--grades writes a CSV file, so give it a name that ends in .csv.")
    practice = file.load(saved)
    rows = read_responses(responses, practice, warn, encoding)
    results = mark_all(with_progress(rows, len(rows), "Marking"))
    for note in report.unawarded(results) + report.unequal(results):
        warn(note)
    if grades:
        content, notes = grade_file(results, practice)
        write_file(grades, content, force=force)
        tell(f"Wrote the grades to {grades}")
    else:
        notes = repeated_students(results)
    for note in notes:
        warn(note)
    if as_json:
        if left_out := report.left_out_note(results):
            warn(left_out)
        say_json(report.as_json(results))
    else:
        from examdrill.terminal.screen import Screen

        Screen().blocks(report.as_blocks(results))
