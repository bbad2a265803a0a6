import os
import signal
import sqlite3
from contextlib import closing

import pytest

from examdrill.study.progress import database
from examdrill.study.progress.database import StoreError, default_path
from examdrill.study.progress.schedule import reviewed
from examdrill.study.progress.store import Store
from tests.generator.study.progress.history import fill, record
from tests.support import run


def execute(statement):
    with closing(sqlite3.connect(default_path())) as connection, connection:
        connection.execute(statement)


def overwrite(offset, data):
    with default_path().open("r+b") as file:
        file.seek(offset)
        file.write(data)


def make_foreign():
    default_path().unlink()
    execute("CREATE TABLE recipes (name)")


def folder_contents():
    return {path.name: path.read_bytes() for path in default_path().parent.iterdir()}


def test_the_cards_can_be_rebuilt_from_the_log_alone():
    fill(default_path().parent, 200)
    # Two quizzes on one question, the earlier of which ends later.
    with Store(default_path()) as one, Store(default_path()) as other:
        one.append([record("one/1", parts=2, day=9)])
        other.append([record("other/1", verdict="wrong", day=9)])
        other.append([record("other/1", attempt=2, day=9)])
        one.append([record("one/1", "b", parts=2, day=9)])
        log, kept = one.records(), one.cards()
    problems, rebuilt = {}, {}
    for row in log:
        problems.setdefault(row.problem, []).append(row)
    for rows in problems.values():
        rebuilt[rows[0].question] = reviewed(rebuilt.get(rows[0].question), rows)
    assert kept == rebuilt
    execute("DELETE FROM reviews")
    run("quiz", "count-outcomes")
    with Store(default_path()) as store:
        assert store.cards() == kept


@pytest.mark.parametrize("change", ["DELETE FROM log", "UPDATE log SET verdict = 'right'"])
def test_the_log_is_append_only(change):
    fill(default_path().parent, 4)
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        execute(change)


FAULTS = {
    "garbage": (lambda: default_path().write_text("my shopping list\n" * 99), "is damaged"),
    "one byte": (lambda: default_path().write_text("x"), "was not made by examdrill"),
    "cut short": (
        lambda: default_path().write_bytes(default_path().read_bytes()[:9000]),
        "damaged",
    ),
    "a bad page": (lambda: overwrite(4096, b"\xff" * 4096), "is damaged"),
    "a lost table": (lambda: execute("DROP TABLE reviews"), "is damaged"),
    "a lost log": (lambda: execute("DROP TABLE log"), "is damaged"),
    "a bad card": (lambda: execute("UPDATE reviews SET card = '{'"), "is damaged"),
    "newer": (lambda: execute("PRAGMA user_version = 2"), "from a newer examdrill"),
    "foreign": (make_foreign, "was not made by examdrill"),
}


@pytest.mark.parametrize(("spoil", "message"), FAULTS.values(), ids=FAULTS)
def test_a_doubtful_store_is_explained_and_never_changed(spoil, message):
    fill(default_path().parent, 80)
    spoil()
    before = folder_contents()
    for command in ("quiz", "progress"):
        result = run(command, input="1 1 1 1\n", ok=False)
        assert message in result.stderr
        assert "EXAMDRILL_HOME" in result.stderr
        assert (result.stdout, result.stderr.count("\n")) == ("", 1)
    assert "Score" in run("quiz", "count-outcomes", "--no-save", input="1 1 1 1\n").stdout
    assert folder_contents() == before


# A header's write version of 3 makes SQLite itself refuse to write, even for root.
@pytest.mark.parametrize(
    "protect", [lambda: default_path().chmod(0o444), lambda: overwrite(18, b"\x03")]
)
def test_a_read_only_store_stops_a_quiz_before_it_starts_but_can_be_read(protect):
    fill(default_path().parent, 8)
    protect()
    before = folder_contents()
    result = run("quiz", input="1 1 1 1\n", ok=False)
    assert "is read-only" in result.stderr
    assert not result.stdout
    assert "8 answers" in run("progress").stdout
    assert folder_contents() == before


def test_a_home_that_is_a_file_is_explained():
    default_path().parent.write_text("notes")
    assert "cannot be opened" in run("quiz", ok=False).stderr
    assert default_path().parent.read_text() == "notes"


@pytest.mark.parametrize("create", [os.mkfifo, os.mkdir, lambda path: path.symlink_to(os.devnull)])
def test_a_store_that_is_no_ordinary_file_is_refused(create):
    default_path().parent.mkdir()
    create(default_path())
    for command in ("quiz", "progress"):
        assert "not an ordinary file" in run(command, ok=False).stderr


def test_a_store_that_stays_locked_is_explained(monkeypatch):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.01)
    with Store(default_path()) as store, closing(sqlite3.connect(default_path())) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(StoreError, match="locked by another program"):
            store.append([record()])


def test_ctrl_c_waits_for_an_answer_that_is_being_saved():
    def interrupted():
        yield record()
        signal.raise_signal(signal.SIGINT)

    with Store(default_path()) as store:
        with pytest.raises(KeyboardInterrupt):
            store.append(interrupted())
        assert store.records() == [record()]
