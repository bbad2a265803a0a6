"""Writes files all together or not at all."""

import os
import shutil
import signal
import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from examdrill.errors import UserError
from examdrill.signals import handling

# Windows has no signal for a closed terminal.
_ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


class Staging:
    """Files on their way into a folder, which is not touched before `commit`."""

    def __init__(self, target: Path, scratch: Path) -> None:
        self.target = target
        self.root = scratch / "new"
        self.paths: list[Path] = []
        self._replaced = scratch / "old"

    def write(self, path: Path, pieces: Iterable[bytes]) -> None:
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
            and not (there.is_file() and there.read_bytes() == (self.root / path).read_bytes())
        ]

    def commit(self, remove: Collection[Path] = ()) -> None:
        """Move the files in and those of `remove` out, or put everything back as it was."""
        for path in self.paths:
            if (self.target / path).is_dir():
                raise UserError(f"{self.target / path} is a folder, so it cannot be replaced.")
        present = [p for p in {*self.paths, *remove} if os.path.lexists(self.target / p)]
        old = [path for path in present if not (self.target / path).is_dir()]
        moves = [(self.target / path, self._replaced / path) for path in old]
        moves += [(self.root / path, self.target / path) for path in self.paths]
        if not self.target.exists():
            moves = [(self.root, self.target)]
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
            for emptied in {path.parent for path in old} - {Path()}:
                with suppress(OSError):
                    (self.target / emptied).rmdir()


@contextmanager
def staged(target: Path) -> Iterator[Staging]:
    """A staging area on the target's own file system, removed whatever happens."""
    nearest = next(path for path in (target, *target.absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise UserError(f"{nearest} is not a folder.")
    try:
        scratch = Path(tempfile.mkdtemp(prefix=".examdrill-", dir=nearest))
    except OSError as error:
        raise UserError(f"Cannot write in {nearest}: {error.strerror}.") from None
    try:
        with handling(_ENDINGS, signal.default_int_handler):
            yield Staging(target, scratch)
    finally:
        with _uninterrupted():
            shutil.rmtree(scratch, ignore_errors=True)


def refuse_existing(path: Path, *, force: bool) -> None:
    if not force and os.path.lexists(path):
        raise UserError(f"{path} already exists. Use --force to replace it.")


def write_file(path: Path, content: bytes, *, force: bool) -> None:
    """Write one whole file, replacing another only with `force`."""
    refuse_existing(path, force=force)
    with staged(path.parent) as staging:
        staging.write(Path(path.name), [content])
        staging.commit()


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Ignore Ctrl-C for a moment of renaming, after which the work is done anyway."""
    with handling([signal.SIGINT, *_ENDINGS], signal.SIG_IGN):
        yield
