import os
import tracemalloc
from pathlib import Path

import pytest

from examdrill.sets import file
from tests.support import make, run

SMALL = ("auc-pairs", "-n", 1, "-f", "html")


def write_sparse(path, start, size, end=b""):
    with Path(path).open("wb") as sparse:
        sparse.write(start)
        sparse.truncate(size)
        sparse.seek(size - len(end))
        sparse.write(end)


def measured(*arguments, ok=False):
    """The command's messages, and the most megabytes that it held."""
    tracemalloc.start()
    try:
        return run(*arguments, ok=ok).stderr, tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("start", "size", "end", "message"),
    [
        (b'{"format":1,', 1_900_000_000, b"}", "over the limit"),
        (b"", 900_000_000, b"", "not a set's file"),
        (b'{"rows":[', 900_000_000, b"]}", "not a set's file"),
        (b'{\n "format": 99,', 900_000_000, b"}", "newer examdrill"),
        (b'{"format":1,', 900_000_000, b"", "cut short"),
    ],
)
def test_a_large_file_is_refused_unread(start, size, end, message):
    write_sparse("set.json", start, size, end)
    for command in (["render", "."], ["make", *SMALL, "-o", ".", "--force"]):
        said, megabytes = measured(*command)
        assert message in said
        assert megabytes < 50


def test_a_large_set_opens_even_as_an_editor_saves_it(monkeypatch):
    make("set", "-n", 3, "-f", "html")
    made = file.load(Path("set"))
    monkeypatch.setattr(file, "_SMALL_BYTES", 5000)
    data = Path("set/set.json").read_bytes().replace(b'{"format":', b'{\r\n  "format": ')
    assert len(data) > 5000
    Path("set/set.json").write_bytes(b"\xef\xbb\xbf" + data + b"\r\n")
    assert file.load(Path("set")) == made


def test_make_writes_no_set_that_is_too_large_to_open(monkeypatch):
    monkeypatch.setattr(file, "MAX_BYTES", 1000)
    assert "over the limit" in run("make", *SMALL, "-o", "set", ok=False).stderr
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize("name", ["responses.csv", "copier.pdf", "key.pdf"])
def test_a_large_file_beside_the_set_is_never_held_whole(name):
    make("set", *SMALL, "--versions", 2)
    write_sparse(f"set/{name}", b"", 80_000_000)
    _, megabytes = measured("make", *SMALL, "--versions", 3, "-o", "set", "--force", ok=True)
    assert megabytes < 50
    assert Path("set", name).stat().st_size == 80_000_000


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs pipes and devices")
def test_pipes_and_devices_are_not_read_for_ever():
    os.mkfifo("set.json")
    for path in (".", "/dev/zero"):
        assert "not an ordinary file" in run("render", path, "-o", "out", ok=False).stderr
    assert "over the limit" in run("make", "auc-pairs", "--given", "/dev/zero", ok=False).stderr
