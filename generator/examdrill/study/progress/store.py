"""The append-only log, and beside it each question's card after each problem."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from datetime import date
from pathlib import Path
from typing import NamedTuple, Self

import msgspec
from msgspec.structs import replace

from examdrill.model.problem import Level
from examdrill.study.progress.database import Database
from examdrill.study.progress.dating import believed_days, is_possible
from examdrill.study.progress.log import Record
from examdrill.study.progress.mocks import MockScore
from examdrill.study.progress.schedule import Card, reviewed
from examdrill.study.progress.shelf import Shelf
from examdrill.system.signals import ctrl_c_deferred

_COLUMNS = ", ".join(Record.__struct_fields__)
_INSERT = f"INSERT INTO log ({_COLUMNS}) VALUES (:{', :'.join(Record.__struct_fields__)})"
_CARD = msgspec.json.Decoder(Card)
_RECENT_ROWS = 1000


class _Stamps(NamedTuple):
    """For each row of the log, its problem and the day that the clock gave."""

    problems: list[str]
    days: list[date]


class Store:
    """A store at `path`, or one in memory that keeps nothing. Reading creates no file.

    Any thread may use it, and several at once. Whoever holds its `turn` has it to themselves.
    """

    def __init__(self, path: Path | None, *, writing: bool = True) -> None:
        absent = path and not writing and not path.exists()
        self._database = Database(None if absent else path, writing=writing)
        self.turn = self._database.turn
        self.shelf = Shelf(self._database)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._database.close()

    def together(self, *, writing: bool) -> AbstractContextManager[object]:
        """All that the block does with the store and its shelf is one transaction."""
        return self._database.transaction(writing=writing)

    def append(self, records: Iterable[Record]) -> None:
        """Commit records, and the cards that follow from them, together."""
        with ctrl_c_deferred(), self._database.transaction(writing=True) as connection:
            _append(connection, records)

    def keep_mock(self, score: MockScore) -> None:
        """It takes the place of the same sitting's, which self-marking changes."""
        with self._database.transaction(writing=True) as connection:
            connection.execute(
                "INSERT INTO mocks (sitting, score) VALUES (?, ?) "
                "ON CONFLICT (sitting) DO UPDATE SET score = excluded.score",
                (score.sitting, msgspec.json.encode(score).decode()),
            )

    def mocks(self) -> list[MockScore]:
        """The oldest first."""
        if not self._database.has_table("mocks"):
            return []
        with self._database.transaction(writing=False) as connection:
            rows = connection.execute("SELECT score FROM mocks ORDER BY id")
            return [msgspec.json.decode(str(row["score"]), type=MockScore) for row in rows]

    def restore_cards(self, today: date) -> dict[str, Card]:
        """Work out again the cards that a repair has lost, or that a wrong clock has dated.

        It returns what `cards_on` would, and so spares a second pass over the log.
        """
        with self._database.transaction(writing=True) as connection:
            if not connection.execute("SELECT 1 FROM reviews LIMIT 1").fetchone():
                problems = "SELECT problem, question FROM log GROUP BY problem ORDER BY min(id)"
                for problem, question in connection.execute(problems).fetchall():
                    _review(connection, problem, question)
            stamps = _stamps(connection)
            for problem, card in list(_redated_reviews(connection, stamps, today)):
                _save(connection, problem, card)
        return _due_if_undated(self.cards(), stamps, today)

    def rows(self) -> int:
        """How long the log is, at no cost. It only ever grows, so this tells if it has changed."""
        if self._database.is_blank:
            return 0
        with self._database.transaction(writing=False) as connection:
            return int(connection.execute("SELECT max(id) FROM log").fetchone()[0] or 0)

    def records(self) -> list[Record]:
        if self._database.is_blank:
            return []
        with self._database.transaction(writing=False) as connection:
            return _records(connection.execute("SELECT * FROM log ORDER BY id"))

    def written_records(self) -> list[Record]:
        """The rows of written answers and of their self-marking."""
        if self._database.is_blank:
            return []
        with self._database.transaction(writing=False) as connection:
            return _records(
                connection.execute(
                    "SELECT * FROM log WHERE (problem, part) IN "
                    "(SELECT problem, part FROM log WHERE verdict = 'unmarked') ORDER BY id"
                )
            )

    def recent_problems(self) -> list[tuple[str, Level | None]]:
        """The question and level of each of the latest problems, in order."""
        if self._database.is_blank:
            return []
        with self._database.transaction(writing=False) as connection:
            rows = connection.execute(
                "SELECT question, level FROM (SELECT * FROM log ORDER BY id DESC LIMIT ?) "
                "GROUP BY problem ORDER BY min(id)",
                (_RECENT_ROWS,),
            )
            return msgspec.convert(list(map(tuple, rows)), list[tuple[str, Level | None]])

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

    def cards_on(self, today: date) -> dict[str, Card]:
        """The same, with any wrong clock's dates put right. It writes nothing."""
        if not (cards := self.cards()):
            return cards
        with self._database.transaction(writing=False) as connection:
            stamps = _stamps(connection)
            for _, card in _redated_reviews(connection, stamps, today):
                cards |= {card.question: card} if card else {}
        return _due_if_undated(cards, stamps, today)


def _append(connection: sqlite3.Connection, records: Iterable[Record]) -> None:
    problems: dict[str, str] = {}
    for record in records:
        connection.execute(_INSERT, msgspec.to_builtins(record))
        problems.setdefault(record.problem, record.question)
    for problem, question in problems.items():
        _review(connection, problem, question)


def _due_if_undated(cards: dict[str, Card], stamps: _Stamps, today: date) -> dict[str, Card]:
    if any(is_possible(stamp, today) for stamp in stamps.days):
        return cards
    # Answers that count as today's every day would never fall due.
    return {question: replace(card, due=today) for question, card in cards.items()}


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
        card = reviewed(card, _problem(connection, name))
        _save(connection, name, card)


def _redated_reviews(
    connection: sqlite3.Connection, stamps: _Stamps, today: date
) -> Iterator[tuple[str, Card | None]]:
    """Each question's problems with new cards, from the first whose card has the wrong day."""
    days = believed_days(stamps.days, today)
    # Backwards, so that a problem has the day of its first row.
    day_of = dict(zip(reversed(stamps.problems), reversed(days), strict=True))
    latest: dict[str, Card | None] = {}
    misdated: set[str] = set()
    for row in connection.execute("SELECT problem, question, card FROM reviews ORDER BY id"):
        problem, question, card = row["problem"], row["question"], _card(row)
        before = latest.get(question)
        # A problem that could not be judged leaves the card as it was.
        if card and card != before and card.seen != day_of.get(problem, card.seen):
            misdated.add(question)
        if question in misdated:
            card = reviewed(before, _problem(connection, problem), day_of.get(problem))
            yield problem, card
        latest[question] = card


def _stamps(connection: sqlite3.Connection) -> _Stamps:
    cursor = connection.cursor()
    # Plain tuples are much quicker to make than named rows.
    cursor.row_factory = None
    rows = cursor.execute("SELECT problem, substr(time, 1, 10) FROM log ORDER BY id").fetchall()
    return _Stamps([row[0] for row in rows], msgspec.convert([row[1] for row in rows], list[date]))


def _problem(connection: sqlite3.Connection, name: str) -> list[Record]:
    return _records(connection.execute("SELECT * FROM log WHERE problem = ? ORDER BY id", (name,)))


def _save(connection: sqlite3.Connection, problem: str, card: Card | None) -> None:
    text = msgspec.json.encode(card).decode() if card else None
    connection.execute("UPDATE reviews SET card = ? WHERE problem = ?", (text, problem))


def _records(rows: sqlite3.Cursor) -> list[Record]:
    # dict(row) would search the row's names once for each of them.
    names = [column[0] for column in rows.description]
    return [msgspec.convert(dict(zip(names, row, strict=True)), Record) for row in rows]


def _card(row: sqlite3.Row | None) -> Card | None:
    return _CARD.decode(str(row["card"])) if row and row["card"] else None
