"""Writes files all together or not at all."""

import filecmp
import os
import signal
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from examdrill.errors import UserError
from examdrill.system.scratch import Scratch, recover
from examdrill.system.signals import handling

# Windows has no signal for a closed terminal.
_STOPS = [getattr(signal, n) for n in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, n)]
_PIECE_BYTES = 1 << 20


class Staging:
    """Files on their way into a folder, which is not touched before `commit`."""

    def __init__(self, target: Path, scratch: Scratch) -> None:
        self.target = target
        self.root = scratch.new
        self.paths: list[Path] = []
        self._scratch = scratch
        self._interrupted = False

    def interrupt(self, *_: object) -> None:
        """A signal's handler. It is remembered, since a library may swallow the exception."""
        self._interrupted = True
        raise KeyboardInterrupt

    def write(self, path: Path, pieces: Iterable[bytes]) -> None:
        if self._interrupted:
            raise KeyboardInterrupt
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        with (self.root / path).open("wb") as file:
            file.writelines(pieces)
        self.paths.append(path)

    def differing(self) -> list[Path]:
        """The files that are already in the folder with other content."""
        return [
            path
            for path in self.paths
            if os.path.lexists(there := self.target / path)
            and not (there.is_file() and filecmp.cmp(there, self.root / path, shallow=False))
        ]

    def commit(self, remove: Collection[Path] = ()) -> None:
        """Move the files in and those of `remove` out, or put everything back as it was."""
        if self._interrupted:
            raise KeyboardInterrupt
        for path in self.paths:
            if (self.target / path).is_dir():
                raise UserError(f"{self.target / path} is a folder, so it cannot be replaced.")
        if not self.target.exists():
            _move_all([(self.root, self.target)])
        elif len(self.paths) == 1 and not remove:
            _move_all([(self.root / self.paths[0], self.target / self.paths[0])])
        elif self._scratch.path.parent.samefile(self.target):
            _move_all(self._exchange(remove))
        else:
            # The folder has appeared meanwhile, and a write is only recovered from inside it.
            with staged(self.target) as inside:
                self.root.replace(inside.root)
                inside.paths = self.paths
                inside.commit(remove)

    def _exchange(self, remove: Collection[Path]) -> list[tuple[Path, Path]]:
        """The last file that was written leaves last and arrives first, so is hardly missed."""
        scratch = self._scratch
        leaving = [
            path
            for path in dict.fromkeys([*remove, *self.paths])
            if os.path.lexists(self.target / path) and not (self.target / path).is_dir()
        ]
        return [
            *((self.target / path, scratch.old / path) for path in leaving),
            (scratch.new, scratch.ready),
            *((scratch.ready / path, self.target / path) for path in reversed(self.paths)),
        ]


@contextmanager
def staged(target: Path) -> Iterator[Staging]:
    """A staging area on the target's own file system, removed whatever happens.

    After a kill, that falls to the next command that opens the target or writes there.
    """
    nearest = next(path for path in (target, *target.absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise UserError(f"{nearest} is not a folder.")
    recover(nearest)
    try:
        scratch = Scratch.create(nearest)
    except OSError as error:
        raise UserError(f"Cannot write in {nearest}: {error.strerror}.") from None
    try:
        staging = Staging(target, scratch)
        with handling(_STOPS, staging.interrupt):
            yield staging
    finally:
        with _uninterrupted():
            scratch.settle()


def pieces_of(path: Path) -> Iterator[bytes]:
    """A file's lines, with a very long one cut up, so that it is never in memory whole."""
    with path.open("rb") as file:
        yield from iter(partial(file.readline, _PIECE_BYTES), b"")


def refuse_existing(path: Path, *, force: bool) -> None:
    if not force and os.path.lexists(path):
        raise UserError(f"{path} already exists. Use --force to replace it.")


def write_file(path: Path, content: bytes | Iterable[bytes], *, force: bool) -> None:
    """Write one whole file, replacing another only with `force`."""
    with staged(path.parent) as staging:
        refuse_existing(path, force=force)
        staging.write(Path(path.name), [content] if isinstance(content, bytes) else content)
        staging.commit()


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    with _uninterrupted():
        done = 0
        try:
            for source, destination in moves:
                destination.parent.mkdir(parents=True, exist_ok=True)
                source.replace(destination)
                done += 1
        except BaseException:
            for source, destination in reversed(moves[:done]):
                destination.replace(source)
            raise


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Ignore Ctrl-C for a moment of renaming, after which the work is done anyway."""
    with handling(_STOPS, signal.SIG_IGN):
        yield
