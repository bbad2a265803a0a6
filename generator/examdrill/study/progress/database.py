"""The store's SQLite file: where it is, its format, and the refusal to touch a doubtful one."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import RLock

import msgspec

from examdrill.errors import UserError

NAME = "progress.sqlite3"
FORMAT = 1
APPLICATION_ID = int.from_bytes(b"EXDR")
BUSY_SECONDS = 30

_WRITE_BITS = 0o222
_SCHEMA = (
    """CREATE TABLE log (
        id INTEGER PRIMARY KEY, time TEXT NOT NULL, problem TEXT NOT NULL,
        question TEXT NOT NULL, topic TEXT NOT NULL, title TEXT NOT NULL, level TEXT, code TEXT,
        parts INTEGER NOT NULL, part TEXT NOT NULL, marks INTEGER NOT NULL,
        attempt INTEGER NOT NULL, hints INTEGER NOT NULL, typed TEXT NOT NULL,
        verdict TEXT NOT NULL, credit REAL NOT NULL, misconception TEXT, misconception_title TEXT
    )""",
    "CREATE INDEX log_by_problem ON log (problem)",
    *(
        f"""CREATE TRIGGER log_no_{change} BEFORE {change} ON log
        BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END"""
        for change in ("update", "delete")
    ),
    """CREATE TABLE reviews (
        id INTEGER PRIMARY KEY, problem TEXT NOT NULL UNIQUE, question TEXT NOT NULL, card TEXT
    )""",
    "CREATE INDEX reviews_by_question ON reviews (question)",
    f"PRAGMA application_id = {APPLICATION_ID}",
)
# A store of this format may lack these, and gains them when it is first opened for writing.
_ADDED_TABLES = {
    "sittings": """(
        id TEXT NOT NULL UNIQUE, format INTEGER NOT NULL, revision INTEGER NOT NULL,
        title TEXT NOT NULL, exam INTEGER NOT NULL, stage TEXT NOT NULL, started TEXT NOT NULL,
        answered INTEGER NOT NULL, seconds_left REAL
    )""",
    "pieces": "(sitting TEXT NOT NULL, name TEXT NOT NULL, body BLOB, UNIQUE (sitting, name))",
    "mocks": "(id INTEGER PRIMARY KEY, sitting TEXT NOT NULL UNIQUE, score TEXT NOT NULL)",
}


class StoreError(UserError):
    def __init__(self, path: Path | None, fault: str, remedy: str) -> None:
        super().__init__(
            f"The progress store {path} {fault}. It was left as it is. {remedy}.",
            to_type="Or set EXAMDRILL_HOME to another folder, or practise with: examdrill quiz "
            "--no-save",
        )


def default_path() -> Path:
    if home := os.environ.get("EXAMDRILL_HOME"):
        return Path(os.path.expanduser(home), NAME)  # noqa: PTH111 (Path's raises on ~unknown)
    from platformdirs import user_data_path

    return user_data_path("examdrill", appauthor=False) / NAME


class Database:
    """A checked connection, which threads take turns on. With no path, it is in memory."""

    def __init__(self, path: Path | None, *, writing: bool) -> None:
        self.path = path
        self.turn = RLock()
        with self._explained():
            # SQLite would wait for ever on a pipe, and take a device for an empty store.
            if path and path.exists() and not path.is_file():
                raise StoreError(path, "is not an ordinary file", "Move it aside")
            if path and writing:
                self._make_room(path)
            self._connection = sqlite3.connect(
                path or ":memory:",
                timeout=BUSY_SECONDS,
                isolation_level=None,
                check_same_thread=False,
            )
        self._connection.row_factory = sqlite3.Row
        try:
            with self.transaction(writing=False) as connection:
                self.is_blank = self._checked_blank(connection)
            if writing:
                self._prepare()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        with self.turn:
            self._connection.close()

    @contextmanager
    def transaction(self, *, writing: bool) -> Iterator[sqlite3.Connection]:
        """One that starts inside another is part of it."""
        with self.turn, self._explained():
            if self._connection.in_transaction:
                yield self._connection
                return
            with self._connection as connection:
                # A writer locks first, so that two quizzes wait their turn and never deadlock.
                connection.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
                yield connection

    def has_table(self, name: str) -> bool:
        with self.transaction(writing=False) as connection:
            found = connection.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (name,))
            return bool(found.fetchall())

    def _make_room(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        # An administrator could write regardless, but whoever cleared the bits meant it.
        if any(p.exists() and not p.stat().st_mode & _WRITE_BITS for p in (path, path.parent)):
            raise self._read_only()

    def _prepare(self) -> None:
        """Give a new file its tables, and prove that an old one can be written."""
        with self.transaction(writing=True) as connection:
            # Another quiz may have made the tables since the first look.
            creating = self.is_blank and not _pragma(connection, "application_id")
            for statement in _SCHEMA if creating else ():
                connection.execute(statement)
            lacking = [name for name in _ADDED_TABLES if not self.has_table(name)]
            for name in lacking:
                connection.execute(f"CREATE TABLE {name} {_ADDED_TABLES[name]}")
            connection.execute(f"PRAGMA user_version = {FORMAT}")
            if not lacking:
                connection.rollback()
        self.is_blank = False

    def _checked_blank(self, connection: sqlite3.Connection) -> bool:
        """Whether the file is still empty. Raises unless it is empty, or ours and sound."""
        owner, version = _pragma(connection, "application_id"), _pragma(connection, "user_version")
        if not self.path or not self.path.stat().st_size:
            return True
        if owner != APPLICATION_ID:
            raise StoreError(self.path, "was not made by examdrill", "Move it aside")
        if int(version) > FORMAT:
            fault = f"has format {version}, from a newer examdrill; this one reads format {FORMAT}"
            raise StoreError(self.path, fault, "Upgrade examdrill")
        if version != FORMAT or _pragma(connection, "quick_check(1)") != "ok":
            raise self._damaged("it fails SQLite's check")
        # This fails if either table has gone.
        connection.execute("SELECT 1 FROM log, reviews LIMIT 0")
        return False

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (msgspec.DecodeError, UnicodeError) as error:
            raise self._damaged("a record cannot be read") from error
        except OSError as error:
            fault = f"cannot be opened ({error.strerror})"
            raise StoreError(self.path, fault, "Check its folder") from error
        except sqlite3.Error as error:
            # The low byte is the primary code; an error from Python's own side has none.
            match getattr(error, "sqlite_errorcode", 0) & 0xFF:
                case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_PERM:
                    raise self._read_only() from error
                case sqlite3.SQLITE_BUSY:
                    fault, remedy = "is locked by another program", "Close that program"
                case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                    fault, remedy = f"cannot be used ({error})", "Check its folder and its disk"
                case _:
                    raise self._damaged(str(error)[:80]) from error
            raise StoreError(self.path, fault, remedy) from error

    def _read_only(self) -> StoreError:
        return StoreError(self.path, "is read-only", "Make it and its folder writable")

    def _damaged(self, how: str) -> StoreError:
        return StoreError(self.path, f"is damaged ({how})", "Move it aside to start afresh")


def _pragma(connection: sqlite3.Connection, name: str) -> int | str:
    value: int | str = connection.execute(f"PRAGMA {name}").fetchone()[0]
    return value
