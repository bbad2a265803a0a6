"""Writes the files that go with a sheet, such as a case study's data."""

import os
from collections.abc import Callable
from pathlib import Path

from examdrill.errors import UserError
from examdrill.model.sheets import PracticeSet
from examdrill.sets import naming
from examdrill.system.files import Staging


def stage(
    practice: PracticeSet, old: PracticeSet | None, staging: Staging, warn: Callable[[str], None]
) -> None:
    """A set's file chose these names, so even --force replaces only what a set wrote there."""
    before = dict(naming.attachments(old)) if old else {}
    for path, text in naming.attachments(practice):
        there = staging.target / path
        if not os.path.lexists(there) or _holds(there, text) or _holds(there, before.get(path)):
            staging.write(path, [text.encode()])
        elif before.get(path) == text:
            warn(f"{there} has been changed, and was kept. For the set's own, use another -o.")
        else:
            raise UserError(
                f"{there} is not as a set wrote it, so even --force does not replace it. Move it, "
                "or choose another folder with -o."
            )


def untouched(folder: Path, practice: PracticeSet) -> set[Path]:
    """The set's files in the folder that nobody has changed."""
    return {path for path, text in naming.attachments(practice) if _holds(folder / path, text)}


def _holds(path: Path, text: str | None) -> bool:
    if text is None or not path.is_file():
        return False
    content = text.encode()
    return path.stat().st_size == len(content) and path.read_bytes() == content
