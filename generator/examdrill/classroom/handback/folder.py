"""Lets results replace earlier results, and nothing else.

A hidden file in their folder has a digest of each file as it was written. Any other file that
`force` takes out of the way is kept, since the teacher may have meant it only for the grades.
"""

import hashlib
import os
import unicodedata
from pathlib import Path

import msgspec

from examdrill.classroom.handback.printing import TEACHER
from examdrill.errors import UserError
from examdrill.model.sheets import PracticeSet
from examdrill.sets import file
from examdrill.system.files import Staging, pieces_of
from examdrill.system.scratch import unused_name

_RECORD = Path(".results.json")


class _Record(msgspec.Struct, frozen=True):
    """`sheets` has the ids of the set's sheets, and `files` each file's digest by its name."""

    sheets: list[str] = []
    files: dict[str, str] = {}


class ResultsFolder:
    """What is known before any printing is refused when this is made.

    `kept` has where each file that was in the way will be, once `prepare` has run.
    """

    def __init__(self, path: Path, practice: PracticeSet, *, force: bool) -> None:
        self._path = path
        self._force = force
        self.kept: list[Path] = []
        self._sheets = [sheet.id for sheet in practice.sheets]
        if os.path.lexists(path / file.NAME):
            raise UserError(
                f"{path} is a set's folder, which has a copier file of its own. Give --results "
                f"another, such as {path / 'results'}."
            )
        self._earlier = _read(path / _RECORD)
        if self._earlier.sheets and not (force or set(self._sheets) & set(self._earlier.sheets)):
            raise UserError(
                f"{path} holds the results of another set. Give --results another folder, or "
                "replace them with --force."
            )

    def prepare(self, staging: Staging) -> list[Path]:
        """Check what the staged files would replace, and return the earlier ones that must go."""
        written = {_name(path): _digest(staging.root / path) for path in staging.paths}
        present = (*self._path.glob("*"), *(self._path / TEACHER).glob("*"))
        stale = [
            path
            for path in sorted(there.relative_to(self._path) for there in present)
            if _name(path) in self._earlier.files and _name(path) not in written
        ]
        foreign = [path for path in (*staging.differing(), *stale) if not self._is_a_result(path)]
        if foreign and not self._force:
            others = f" (nor are {len(foreign) - 1} more)" if foreign[1:] else ""
            raise UserError(
                f"{self._path / foreign[0]} is not as mark wrote it{others}, so nothing was "
                "changed. Move it, give --results another folder, or use --force to set it aside."
            )
        self._keep([path for path in foreign if (self._path / path).is_file()], staging)
        staging.write(_RECORD, [msgspec.json.encode(_Record(self._sheets, written))])
        return stale

    def _keep(self, paths: list[Path], staging: Staging) -> None:
        folder = unused_name(self._path / TEACHER / "kept").relative_to(self._path)
        for path in paths:
            staging.write(folder / path, pieces_of(self._path / path))
            self.kept.append(self._path / folder / path)

    def _is_a_result(self, path: Path) -> bool:
        there = self._path / path
        return there.is_file() and _digest(there) == self._earlier.files.get(_name(path))


def _read(path: Path) -> _Record:
    """Without a record, no file is known to be a result."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=_Record)
    except (FileNotFoundError, NotADirectoryError, msgspec.DecodeError, UnicodeError):
        return _Record()


def _name(path: Path) -> str:
    """The same under any locale, and on a system that takes accents apart."""
    return unicodedata.normalize("NFC", os.fsencode(path.as_posix()).decode(errors="replace"))


def _digest(path: Path) -> str:
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()
