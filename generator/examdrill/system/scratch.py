"""The hidden folder through which files enter a folder, and what to do with one that is left.

Its shape is the only journal, so no file in it can name a path:

    lock     held for as long as its process lives
    new/     the files that are to go in
    old/     the files that have been moved out of their way
    ready/   `new`, renamed once all of those are out

Until there is a `ready` the write is undone, and from then on it is finished.
"""

import os
import re
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO, Self

from examdrill.errors import UserError

_PREFIX = ".examdrill-"
_NAME = re.compile(re.escape(_PREFIX) + "[0-9a-f]{12}")
_LOCK = "lock"


class Scratch:
    """A scratch folder whose lock this process holds."""

    def __init__(self, path: Path, lock: BinaryIO) -> None:
        self.path = path
        self.new, self.old, self.ready = path / "new", path / "old", path / "ready"
        self._lock = lock

    @classmethod
    def create(cls, folder: Path) -> Self:
        # Until it is locked, another process may take it for abandoned; then we start again.
        while True:
            # Not mkdtemp: on Windows, all that is made in its folder stays private to its owner.
            path = folder / f"{_PREFIX}{os.urandom(6).hex()}"
            path.mkdir()
            try:
                lock = (path / _LOCK).open("xb")
            except FileNotFoundError:
                continue
            try:
                is_ours = _acquire(lock) and (path / _LOCK).exists()
            except OSError:
                # This file system has no locks, so nobody else can take it either.
                is_ours = True
            if is_ours:
                return cls(path, lock)
            lock.close()

    @classmethod
    def abandoned(cls, path: Path) -> Self | None:
        """The scratch folder at `path`, if it is one and its process has died."""
        with suppress(OSError):
            if not _is_real_folder(path) or _is_a_strangers(path):
                return None
            if not os.path.lexists(path / _LOCK):
                path.rmdir()
            elif stat.S_ISREG((path / _LOCK).lstat().st_mode):
                lock, is_ours = (path / _LOCK).open("r+b"), False
                try:
                    is_ours = _acquire(lock) and (path / _LOCK).exists()
                finally:
                    if not is_ours:
                        lock.close()
                return cls(path, lock) if is_ours else None
        return None

    @property
    def has_begun(self) -> bool:
        """Whether the folder around it may have been touched."""
        return os.path.lexists(self.old) or os.path.lexists(self.ready)

    def settle(self) -> None:
        """Finish or undo the write, and remove this folder. It is safe to stop at any point."""
        try:
            if self.has_begun:
                self._restore()
            self._remove()
        finally:
            self.release()

    def release(self) -> None:
        self._lock.close()

    def _restore(self) -> None:
        folder = self.path.parent
        finishing = os.path.lexists(self.ready)
        source = self.ready if finishing else self.old
        try:
            for path in list(_files_under(source)):
                destination = folder / path.relative_to(source)
                if not destination.parent.resolve().is_relative_to(folder.resolve()):
                    raise OSError(0, "a link leads out of the folder")
                destination.parent.mkdir(parents=True, exist_ok=True)
                # Whatever has taken its place meanwhile is someone's work.
                path.rename(unused_name(destination))
        except (OSError, RuntimeError) as error:
            reason = getattr(error, "strerror", "its links or folders never end")
            raise UserError(
                f"The hidden folder {self.path} holds part of a write that was cut short, and it "
                f"cannot be put right ({reason}). Take what you need from it, and delete it."
            ) from None
        if finishing and _is_real_folder(self.old):
            for emptied in filter(_is_real_folder, self.old.iterdir()):
                with suppress(OSError):
                    (folder / emptied.name).rmdir()

    def _remove(self) -> None:
        """What cannot be deleted stays, with the lock's file, for the next command to try."""
        with suppress(OSError, RecursionError):
            # Without `ready`, what was left of `old` would be put back.
            for path in sorted(self.path.iterdir(), key=lambda path: path == self.ready):
                if _is_real_folder(path):
                    shutil.rmtree(path)
                elif path.name != _LOCK:
                    path.unlink()
            if sys.platform == "win32":
                # Windows deletes no file that is open.
                self.release()
            (self.path / _LOCK).unlink()
            self.release()
            self.path.rmdir()


def recover(folder: Path) -> None:
    """Finish or undo each write into the folder whose process was killed."""
    for scratch in _abandoned_in(folder):
        scratch.settle()
    # A folder that did not exist was put together beside its place.
    for scratch in _abandoned_in(folder / os.pardir):
        if scratch.has_begun:
            scratch.release()
        else:
            scratch.settle()


def unused_name(path: Path) -> Path:
    """The path, or if that is taken, the first like it with a number that is not."""
    numbered = (path if n == 1 else path.with_stem(f"{path.stem}-{n}") for n in count(1))
    return next(name for name in numbered if not os.path.lexists(name))


def _abandoned_in(folder: Path) -> Iterator[Scratch]:
    try:
        paths = sorted(path for path in folder.iterdir() if _NAME.fullmatch(path.name))
    except OSError:
        paths = []
    return filter(None, map(Scratch.abandoned, paths))


def _acquire(lock: BinaryIO) -> bool:
    """Whether we got the lock, which the system frees however its holder ends."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(lock.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


def _files_under(folder: Path) -> Iterator[Path]:
    """A link counts as a file, and is never followed."""
    for path in folder.iterdir() if _is_real_folder(folder) else ():
        yield from _files_under(path) if _is_real_folder(path) else [path]


def _is_real_folder(path: Path) -> bool:
    # Resolving also sees through Windows's junctions, which is_symlink does not.
    return path.is_dir() and path.resolve() == path.parent.resolve() / path.name


def _is_a_strangers(path: Path) -> bool:
    """In a folder that all users share, its owner could swap its contents under us."""
    return (
        sys.platform != "win32"
        and bool(path.parent.stat().st_mode & stat.S_ISVTX)
        and path.stat().st_uid != os.geteuid()
    )
