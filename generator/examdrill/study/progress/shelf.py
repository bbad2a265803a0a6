"""The store's saved sittings: a row that describes each, and its state in named pieces."""

from collections.abc import Mapping
from datetime import datetime
from typing import Literal

import msgspec
from msgspec import Struct

from examdrill.study.progress.database import Database

Stage = Literal["working", "handed in", "ended"]

# Of each of ended exams, ended practice and unfinished practice. An unfinished exam never goes.
_KEPT = 10


class Shelved(Struct, frozen=True, kw_only=True):
    """A sitting as a list shows it. The title is literal, and `answered` counts parts."""

    id: str
    title: str
    exam: bool
    stage: Stage
    started: datetime
    answered: int
    seconds_left: float | None


_COLUMNS = Shelved.__struct_fields__
_PUT = (
    f"INSERT OR REPLACE INTO sittings ({', '.join(_COLUMNS)}, format, revision) "
    f"VALUES (:{', :'.join(_COLUMNS)}, :format, :revision)"
)


class Shelf:
    def __init__(self, database: Database) -> None:
        self._database = database

    def sittings(self) -> list[Shelved]:
        """The one that was last worked on comes first."""
        if not self._database.has_table("sittings"):
            return []
        with self._database.transaction(writing=False) as connection:
            rows = connection.execute(
                "SELECT * FROM sittings WHERE stage != 'damaged' ORDER BY rowid DESC"
            )
            return msgspec.convert([dict(row) for row in rows], list[Shelved], strict=False)

    def unfinished(self) -> list[Shelved]:
        return [each for each in self.sittings() if each.stage != "ended"]

    def stamp(self, sitting: str) -> tuple[int, int] | None:
        """Its format, and its revision, which rises at every change."""
        with self._database.transaction(writing=False) as connection:
            row = connection.execute(
                "SELECT format, revision FROM sittings WHERE id = ?", (sitting,)
            ).fetchone()
        return (row["format"], row["revision"]) if row else None

    def pieces(self, sitting: str) -> dict[str, bytes]:
        with self._database.transaction(writing=False) as connection:
            return dict(
                connection.execute(
                    "SELECT name, CAST(body AS BLOB) FROM pieces WHERE sitting = ?", (sitting,)
                ).fetchall()
            )

    def put(self, entry: Shelved, stamp: tuple[int, int], pieces: Mapping[str, bytes]) -> None:
        """Pieces that are not given stay as they are."""
        row = msgspec.to_builtins(entry) | {"format": stamp[0], "revision": stamp[1]}
        with self._database.transaction(writing=True) as connection:
            connection.execute(_PUT, row)
            connection.executemany(
                "INSERT OR REPLACE INTO pieces (sitting, name, body) VALUES (?, ?, ?)",
                [(entry.id, *piece) for piece in pieces.items()],
            )

    def set_aside(self, sitting: str) -> None:
        """Stop listing a damaged sitting. Its pieces stay, since answers can be read from them."""
        with self._database.transaction(writing=True) as connection:
            connection.execute("UPDATE sittings SET stage = 'damaged' WHERE id = ?", (sitting,))

    def remove(self, sitting: str) -> None:
        with self._database.transaction(writing=True) as connection:
            connection.execute("DELETE FROM sittings WHERE id = ?", (sitting,))
            connection.execute("DELETE FROM pieces WHERE sitting = ?", (sitting,))

    def tidy(self) -> None:
        """Drop old sittings whose answers are all in the log."""
        sittings = self.sittings()
        for kind in ((True, True), (False, True), (False, False)):
            for old in [s for s in sittings if (s.exam, s.stage == "ended") == kind][_KEPT:]:
                self.remove(old.id)
