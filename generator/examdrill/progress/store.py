"""The append-only log, and beside it each question's card after each problem."""

import signal
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import msgspec

from examdrill.progress.database import Database
from examdrill.progress.log import Record
from examdrill.progress.schedule import Card, reviewed
from examdrill.signals import handling

_COLUMNS = ", ".join(Record.__struct_fields__)
_INSERT = f"INSERT INTO log ({_COLUMNS}) VALUES (:{', :'.join(Record.__struct_fields__)})"


class Store:
    """A store at `path`, or one in memory that keeps nothing. Reading creates no file."""

    def __init__(self, path: Path | None, *, writing: bool = True) -> None:
        absent = path and not writing and not path.exists()
        self._database = Database(None if absent else path, writing=writing)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._database.close()

    def append(self, records: Iterable[Record]) -> None:
        """Commit records, and the cards that follow from them, together."""
        with _ctrl_c_deferred(), self._database.transaction(writing=True) as connection:
            problems: dict[str, str] = {}
            for record in records:
                connection.execute(_INSERT, msgspec.to_builtins(record))
                problems.setdefault(record.problem, record.question)
            for problem, question in problems.items():
                _review(connection, problem, question)

    def restore_cards(self) -> None:
        """Work the cards out again from the log, if a repair has left none."""
        with self._database.transaction(writing=True) as connection:
            if not connection.execute("SELECT 1 FROM reviews LIMIT 1").fetchone():
                problems = "SELECT problem, question FROM log GROUP BY problem ORDER BY min(id)"
                for problem, question in connection.execute(problems).fetchall():
                    _review(connection, problem, question)

    def records(self) -> list[Record]:
        if self._database.is_blank:
            return []
        with self._database.transaction(writing=False) as connection:
            return _records(connection.execute("SELECT * FROM log ORDER BY id"))

    def cards(self) -> dict[str, Card]:
        """Each question's latest card, without a replay of the log."""
        if self._database.is_blank:
            return {}
        with self._database.transaction(writing=False) as connection:
            latest = connection.execute(
                "SELECT card FROM reviews WHERE id IN "
                "(SELECT max(id) FROM reviews GROUP BY question) ORDER BY id"
            )
            return {card.question: card for row in latest if (card := _card(row))}


def _review(connection: sqlite3.Connection, problem: str, question: str) -> None:
    """Review a problem afresh, and then any later ones of its question from another quiz."""
    connection.execute(
        "INSERT OR IGNORE INTO reviews (problem, question) VALUES (?, ?)", (problem, question)
    )
    (start,) = connection.execute("SELECT id FROM reviews WHERE problem = ?", (problem,)).fetchone()
    before = connection.execute(
        "SELECT card FROM reviews WHERE question = ? AND id < ? ORDER BY id DESC LIMIT 1",
        (question, start),
    )
    card = _card(before.fetchone())
    stale = connection.execute(
        "SELECT problem FROM reviews WHERE question = ? AND id >= ? ORDER BY id", (question, start)
    )
    for (name,) in stale.fetchall():
        rows = connection.execute("SELECT * FROM log WHERE problem = ? ORDER BY id", (name,))
        card = reviewed(card, _records(rows))
        text = msgspec.json.encode(card).decode() if card else None
        connection.execute("UPDATE reviews SET card = ? WHERE problem = ?", (text, name))


def _records(rows: Iterable[sqlite3.Row]) -> list[Record]:
    return msgspec.convert([dict(row) for row in rows], list[Record])


def _card(row: sqlite3.Row | None) -> Card | None:
    return msgspec.json.decode(str(row["card"]), type=Card) if row and row["card"] else None


@contextmanager
def _ctrl_c_deferred() -> Iterator[None]:
    """Ctrl-C would roll back an answer that is being saved, so it waits until afterwards."""
    pressed = []
    with handling([signal.SIGINT], lambda *_: pressed.append(True)):
        yield
    if pressed:
        signal.raise_signal(signal.SIGINT)
