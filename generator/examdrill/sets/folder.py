"""Prints a set into its folder."""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from examdrill.errors import UserError
from examdrill.files import Staging, refuse_existing, staged
from examdrill.render.printer import Printer
from examdrill.sets import file, naming
from examdrill.sets.model import PracticeSet

Progress = Callable[[Iterable[Any], int, str], Iterable[Any]]


def refuse_saved_set(folder: Path, *, force: bool) -> None:
    if not force and os.path.lexists(folder / file.NAME):
        raise UserError(
            f"{folder} already holds a set. Choose another folder with -o, or replace it with "
            "--force."
        )


def write_new(
    practice: PracticeSet,
    folder: Path,
    formats: Sequence[str],
    printer: Printer,
    progress: Progress,
    *,
    force: bool,
) -> list[Path]:
    """Write a set that was just made, and return its files. An old set there goes whole."""
    refuse_saved_set(folder, force=force)
    with staged(folder) as staging:
        _print(practice, formats, printer, staging, progress)
        old = _saved_set(folder)
        if practice.is_for_a_class:
            _add_responses(practice, old, staging, printer.warn)
        staging.write(Path(file.NAME), file.encode(practice))
        for path in staging.paths:
            refuse_existing(folder / path, force=force)
        staging.commit(remove=_files_of(old, folder))
        return staging.paths


def write_again(
    practice: PracticeSet,
    source: Path,
    folder: Path,
    formats: Sequence[str],
    printer: Printer,
    progress: Progress,
    *,
    force: bool,
) -> list[Path]:
    """Print the saved set at `source`, and return the files. One that differs needs `force`."""
    with staged(folder) as staging:
        _print(practice, formats, printer, staging, progress)
        if practice.is_for_a_class and not os.path.lexists(folder / naming.RESPONSES):
            staging.write(naming.RESPONSES, [_blank_responses(practice)])
        old = None
        if (folder / file.NAME).resolve() != source.resolve():
            staging.write(Path(file.NAME), [source.read_bytes()])
            old = _saved_set(folder)
        if not force and (differing := staging.differing()):
            others = f" (as do {len(differing) - 1} more)" if differing[1:] else ""
            raise UserError(
                f"{folder / differing[0]} differs from what would be written{others}. "
                "Use --force to replace it, or -o for another folder."
            )
        staging.commit(remove=_files_of(old, folder) if old != practice else ())
        return staging.paths


def _print(
    practice: PracticeSet,
    formats: Sequence[str],
    printer: Printer,
    staging: Staging,
    progress: Progress,
) -> None:
    pages = list(naming.pages(practice, formats))
    common = {"title": practice.title, "paper": practice.paper}
    for path, form, layout, sheet in progress(pages, len(pages), "Printing"):
        staging.write(path, [printer.page(form, layout, sheet=sheet, **common)])
    if practice.is_for_a_class and "pdf" in formats:
        worksheets = [
            path for path, form, layout, _ in pages if (form, layout) == ("pdf", "worksheet")
        ]
        staging.write(
            naming.COPIER,
            [printer.copier(staging.root, worksheets, sheet=practice.sheets[0], **common)],
        )
        key = printer.page("pdf", "key", sheets=practice.sheets, **common)
        staging.write(naming.KEY, [key])


def _saved_set(folder: Path) -> PracticeSet | None:
    try:
        return file.load(folder / file.NAME)
    except (UserError, OSError):
        return None


def _files_of(practice: PracticeSet | None, folder: Path) -> set[Path]:
    if practice is None:
        return set()
    blank = {naming.RESPONSES} if _responses_are_blank(practice, folder) else set()
    return naming.printed_files(folder, practice) | blank


def _add_responses(
    practice: PracticeSet, old: PracticeSet | None, staging: Staging, warn: Callable[[str], None]
) -> None:
    """A table that someone has filled in is theirs, so even --force leaves it."""
    path, folder = naming.RESPONSES, staging.target
    if os.path.lexists(folder / path) and not (old and _responses_are_blank(old, folder)):
        names = (path.with_stem(f"{path.stem}-{number}") for number in range(2, 10_000))
        path = next(name for name in names if not os.path.lexists(folder / name))
        warn(
            f"{folder / naming.RESPONSES} may hold answers and was kept; the blank table is {path}."
        )
    staging.write(path, [_blank_responses(practice)])


def _responses_are_blank(practice: PracticeSet, folder: Path) -> bool:
    path = folder / naming.RESPONSES
    return path.is_file() and path.read_bytes() == _blank_responses(practice)


def _blank_responses(practice: PracticeSet) -> bytes:
    from examdrill.tables.writing import blank_responses

    return blank_responses(practice)
