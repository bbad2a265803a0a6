"""Real processes, killed before each step that changes the disk."""

import os
import shutil
import signal
import stat
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from examdrill.system.files import staged, write_file
from tests.support import make, run, snapshot

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and links")

SMALL = ("auc-pairs", "-n", 1, "-f", "html")
FORGED = Path("set/.examdrill-0123456789ab")
# Arguments: a signal, the audit events that count as steps, the step, and the command.
SIGNALLED = """
import itertools, os, sys
from examdrill.cli import main

number, events, step = int(sys.argv[1]), sys.argv[2].split(), int(sys.argv[3])
steps = itertools.count(1)
sys.dont_write_bytecode = True
sys.addaudithook(lambda e, _: e in events and next(steps) == step and os.kill(os.getpid(), number))
main(sys.argv[4:])
"""


def start(number, events, step, *arguments):
    command = [sys.executable, "-c", SIGNALLED, *map(str, (int(number), events, step, *arguments))]
    return subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)


def killed(step, *arguments, events="os.rename os.remove os.rmdir"):
    status = start(signal.SIGKILL, events, step, *arguments).wait()
    assert status in (0, -signal.SIGKILL)
    return bool(status)


def hidden():
    return list(Path().rglob(".examdrill-*"))


def copy(source, destination):
    shutil.rmtree(destination, ignore_errors=True)
    shutil.copytree(source, destination)


def test_a_killed_replacement_leaves_the_old_set_or_the_new():
    make("old", *SMALL, "--versions", 2)
    copy("old", "new")
    replace = ("make", *SMALL, "--seed", 8, "--force", "-o")
    run(*replace, "new")
    found = []
    for step in count(1):
        copy("old", "set")
        if not killed(step, *replace, "set"):
            break
        run("render", "set", "-o", f"opened-{step}")
        found.append([snapshot("old"), snapshot("new")].index(snapshot("set")))
        assert not hidden()
    assert found == sorted(found)
    assert set(found) == {0, 1}


def test_a_killed_first_make_is_swept_by_the_next():
    make("whole", *SMALL)
    for step in count(1):
        shutil.rmtree("set", ignore_errors=True)
        events = "os.mkdir os.rename os.remove os.rmdir"
        if not killed(step, "make", *SMALL, "--seed", 7, "-o", "set", events=events):
            break
        assert snapshot("set") in ({}, snapshot("whole"))
        make("set", *SMALL, "--force")
        assert not hidden()
    assert step > 4


@pytest.mark.parametrize(("renames", "outcome"), [(3, "old"), (5, "new")])
def test_a_recovery_can_itself_be_killed(renames, outcome):
    make("old", *SMALL)
    copy("old", "new")
    copy("old", "cut")
    replace = ("make", *SMALL, "--seed", 8, "--force", "-o")
    run(*replace, "new")
    assert killed(renames, *replace, "cut", events="os.rename")
    for step in count(1):
        copy("cut", "set")
        if not killed(step, "quiz", "--set", "set", "--no-save"):
            break
        run("quiz", "--set", "set", "--no-save")
        assert snapshot("set") == snapshot(outcome)
    assert step > 4


def test_a_file_that_was_saved_after_the_kill_is_kept():
    make("set", *SMALL)
    assert killed(5, "make", *SMALL, "-o", "set", "--force", events="os.rename")
    Path("set/worksheet.html").write_text("mine")
    run("quiz", "--set", "set")
    assert Path("set/worksheet.html").read_text() == "mine"
    assert Path("set/worksheet-2.html").exists()


@pytest.mark.parametrize("step", [1, 3, 5])
def test_a_live_make_is_left_alone(step):
    make("set", *SMALL)
    make("new", *SMALL, "--seed", 8)
    arguments = ("make", *SMALL, "--seed", 8, "-o", "set", "--force")
    with start(signal.SIGSTOP, "os.rename", step, *arguments) as process:
        os.waitpid(process.pid, os.WUNTRACED)
        try:
            before = snapshot("set")
            write_file(Path("set/other.txt"), b"", force=False)
            assert hidden()
            assert snapshot("set") == before | {"other.txt": b""}
        finally:
            process.send_signal(signal.SIGCONT)
    assert process.returncode == 0
    assert snapshot("new").items() <= snapshot("set").items()


def test_a_folder_that_appears_meanwhile_is_written_into():
    with staged(Path("set")) as staging:
        staging.write(Path("a"), [b"a"])
        staging.write(Path("b"), [b"b"])
        write_file(Path("set/c"), b"c", force=False)
        staging.commit()
    assert snapshot(".") == {"set/a": b"a", "set/b": b"b", "set/c": b"c"}


def put(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("forged")


def link(path, to):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    path.symlink_to(Path(to).absolute())


def link_whole_folder():
    shutil.rmtree(FORGED)
    link(FORGED, "outside")


FORGERIES = {
    **{name: lambda n=name: link(FORGED / n, "outside") for name in ("new", "old", "ready")},
    "folder": link_whole_folder,
    "lock": lambda: link(FORGED / "lock", "outside/lock"),
    "pipe": lambda: ((FORGED / "lock").unlink(), os.mkfifo(FORGED / "lock")),
    "from a link": lambda: link(FORGED / "ready/sub", "outside"),
    "dropped link": lambda: (put(FORGED / "ready/a"), link(FORGED / "old/sub", "outside")),
    "into a link": lambda: (put(FORGED / "ready/sub/planted"), link(Path("set/sub"), "outside")),
    "back into a link": lambda: (put(FORGED / "old/sub/x/y"), link(Path("set/sub"), "outside")),
    "over the set": lambda: put(FORGED / "ready/set.json"),
}


@pytest.mark.parametrize("forgery", FORGERIES)
def test_a_forged_folder_reaches_nothing_outside_and_overwrites_nothing(forgery):
    make("set", *SMALL)
    made = snapshot("set")
    for name in ("lock", "thesis.txt", "ready/thesis.txt"):
        put(Path("outside", name))
    outside = sorted(Path("outside").rglob("*"))
    put(FORGED / "lock")
    FORGERIES[forgery]()
    result = run("render", "set", ok="into" not in forgery)
    assert ("leads out of the folder" in result.stderr) == ("into" in forgery)
    assert sorted(Path("outside").rglob("*")) == outside
    assert set(snapshot("outside").values()) == {b"forged"}
    assert made.items() <= snapshot("set").items()


def test_no_folder_on_the_way_is_private():
    """On Windows, files inherit that from it, and keep it when they are moved."""
    Path("usual").mkdir()
    with staged(Path("set")) as staging:
        staging.write(Path("sub/file"), [b""])
        modes = {stat.S_IMODE(path.stat().st_mode) for path in Path().rglob("*") if path.is_dir()}
    assert len(modes) == 1
