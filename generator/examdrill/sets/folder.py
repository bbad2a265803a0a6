"""Puts a set into its folder, in place of what was there."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from examdrill.errors import UserError
from examdrill.model.attachments import SCRIPT
from examdrill.model.sheets import PracticeSet, Space
from examdrill.pages.printer import Job, Printer
from examdrill.sets import attachments, file, naming, replacing
from examdrill.sets.printing import Progress, print_set
from examdrill.system.files import Staging, pieces_of, refuse_existing, staged
from examdrill.system.scratch import unused_name


def write_new(
    practice: PracticeSet,
    old: PracticeSet | None,
    folder: Path,
    formats: Sequence[str],
    printer: Printer,
    progress: Progress,
    *,
    force: bool,
    roster: Path | None = None,
    begun: Mapping[str, Job] | None = None,
) -> list[Path]:
    """Write a set that was just made in place of `old`, and return its files."""
    loses = replacing.loses_sheets(old, practice, folder, roster)
    with staged(folder) as staging:
        attachments.stage(practice, old, staging, printer.warn)
        print_set(practice, formats, printer, staging, progress, begun)
        leaving, notes = _succeed(old, practice, staging, keep=loses)
        staging.write(Path(file.NAME), file.encode(practice))
        for path in staging.paths:
            # A set that came during the printing is one that nobody has looked at.
            unseen = old is None and path == Path(file.NAME)
            refuse_existing(folder / path, force=force and not unseen)
        staging.commit(leaving)
    for note in notes:
        printer.warn(note)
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
    space: Space | None = None,
    font_size: float | None = None,
) -> list[Path]:
    """Print the saved set at `source`, and return the files. One that differs needs `force`."""
    in_place = os.path.realpath(folder / file.NAME) == os.path.realpath(source)
    old = practice if in_place else replacing.saved_set(folder)
    is_another = not in_place and old != practice
    loses = is_another and replacing.loses_sheets(old, practice, folder)
    leaving: set[Path] = set()
    notes: list[str] = []
    looks = {"space": space or practice.space, "font_size": font_size or practice.font_size}
    with staged(folder) as staging:
        attachments.stage(practice, old, staging, printer.warn)
        notes += _scripts_brought(staging)
        print_set(replace(practice, **looks), formats, printer, staging, progress)
        if is_another:
            leaving, said = _succeed(old, practice, staging, keep=loses)
            notes += said
        elif practice.is_for_a_class and not os.path.lexists(folder / naming.RESPONSES):
            staging.write(naming.RESPONSES, [_blank_responses(practice)])
        if not in_place:
            staging.write(Path(file.NAME), pieces_of(source))
        if not force and (differing := staging.differing()):
            others = f" (as do {len(differing) - 1} more)" if differing[1:] else ""
            raise UserError(
                f"{folder / differing[0]} differs from what would be written{others}. "
                "Use --force to replace it, or -o for another folder."
            )
        staging.commit(leaving)
    for note in notes:
        printer.warn(note)
    return staging.paths


def _succeed(
    old: PracticeSet | None, practice: PracticeSet, staging: Staging, *, keep: bool
) -> tuple[set[Path], list[str]]:
    """Stage what a change of set needs. Returns the old set's files, and notes for the user."""
    folder = staging.target
    blank = replacing.blank_tables(old, folder) if old else set()
    notes = [_keep_set_file(staging)] if keep else []
    if practice.is_for_a_class:
        path = naming.RESPONSES
        if path not in blank and os.path.lexists(folder / path):
            # A table that someone has filled in is theirs, so even --force leaves it.
            path = min(blank, default=Path(unused_name(folder / path).name))
            notes.append(
                f"{folder / naming.RESPONSES} may hold answers and was kept; the blank table is "
                f"{path}."
            )
        staging.write(path, [_blank_responses(practice)])
    if old is None:
        return set(), notes
    return naming.printed_files(folder, old) | attachments.untouched(folder, old) | blank, notes


def _scripts_brought(staging: Staging) -> list[str]:
    """A note, if the folder gains a script that a set's file holds."""
    scripts = [path for path in staging.paths if path.suffix == SCRIPT]
    return [
        f"{staging.target / path} is a program, copied from the set's file. Nothing has run it. "
        "If someone else made the set, read it before you do."
        for path in scripts[:1]
        if staging.differing() or not (staging.target / path).exists()
    ]


def _keep_set_file(staging: Staging) -> str:
    """Answers on paper or in a file elsewhere leave no sign in the folder."""
    kept = unused_name(staging.target / naming.REPLACED)
    staging.write(Path(kept.name), pieces_of(staging.target / file.NAME))
    return (
        f"The set that was replaced is kept as {kept}. If anyone has sat it, give that file to "
        "mark, quiz --set or render in place of the folder. If not, you can delete it."
    )


def _blank_responses(practice: PracticeSet) -> bytes:
    from examdrill.tables.writing import blank_responses

    return blank_responses(practice)
