from pathlib import Path

import click

from examdrill.cli import options
from examdrill.cli.output import say, shell_word
from examdrill.errors import UserError

DEFAULT_FOLDER = Path("my-questions")


@click.command("new")
@click.argument("question", metavar="ID")
@click.option(
    "--bank",
    "-o",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    help=f"Your folder of questions.  [default: EXAMDRILL_BANK, or {DEFAULT_FOLDER}]",
)
def command(question: str, folder: Path | None) -> None:
    """Start a question of your own, from a short working one.

    \b
    Examples:
      examdrill new loss-ratio
      examdrill new loss-ratio --bank course/questions
    """
    from importlib.resources import files

    from examdrill.bank.discovery import ID_PATTERN, Bank
    from examdrill.system.files import write_file

    if not ID_PATTERN.fullmatch(question) or len(question) > 60:
        raise UserError("An id is up to 60 small letters, digits and hyphens, such as loss-ratio.")
    folder = folder or next(iter(options.bank_folders()), DEFAULT_FOLDER)
    bank = Bank([folder] if folder.is_dir() else [], lambda _: None)
    if taken := bank.entries.get(question):
        raise UserError(f"'{question}' already exists, in {taken.path}. Choose another id.")
    if bank.topic(question) or question == "mine":
        raise UserError(f"'{question}' is a topic's name. Choose another id.")
    path = folder / f"{question.replace('-', '_')}.py"
    starter = files("examdrill_templates").joinpath("new_question.py.txt").read_text("utf-8")
    name = question.title().replace("-", "") + "Question"
    title = question.replace("-", " ").capitalize()
    write_file(path, starter.replace("CLASS", name).replace("TITLE", title).encode(), force=False)
    say(f"Wrote {path}. Edit it, and try it with:")
    for arguments in (f"show {question} --solution", f"check {question}"):
        say(f"  examdrill {arguments} --bank {shell_word(folder)}")
