"""`check` on several cores."""

import multiprocessing
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from examdrill.bank.checking import spreading
from tests.generator.bank.test_own_questions import QUESTION
from tests.support import COMMAND, run

DRAW = "        return cls("
CHECK = ("check", "mine", "--bank", "bank", "--draws", 200)


def write_bank(**changes):
    Path("bank").mkdir()
    for name, (old, new) in changes.items():
        Path(f"bank/{name}.py").write_text(QUESTION.replace(old, new))


def cores(monkeypatch, count):
    monkeypatch.setattr(spreading, "cores", lambda: count)


def test_the_output_is_the_same_on_one_core_and_on_two(monkeypatch):
    write_bank(
        a_slow=("rng.randint(10, 900)", "rng.randint(10, 15)"),
        b_false=("Take", "As 1 + 1 = 3, take"),
        c_broken=("import random", "import absent"),
        cutoffs=("", ""),
    )
    results = []
    for count in (1, 2):
        cores(monkeypatch, count)
        result = run(*CHECK, ok=False)
        results.append((result.stdout, result.stderr))
    assert results[0] == results[1]
    assert "3 with faults" in result.stdout and result.stderr.count("Skipped") == 1
    assert not multiprocessing.active_children()


def test_a_small_job_starts_no_process(monkeypatch):
    cores(monkeypatch, 8)
    monkeypatch.setattr(multiprocessing, "get_context", pytest.fail)
    assert "2 questions" in run("check", "count-outcomes", "tie-at-cutoff", "--draws", 50).stdout


def test_a_process_that_dies_is_an_error_and_no_hang(monkeypatch):
    cores(monkeypatch, 2)
    write_bank(a=(DRAW, f"        import os; os._exit(3)\n{DRAW}"), b=("", ""))
    assert "ended without a result" in run(*CHECK, ok=False).stderr


@pytest.mark.skipif(sys.platform == "win32", reason="it signals a process group")
@pytest.mark.parametrize("ctrl_c", [True, False])
def test_no_process_outlives_the_command(ctrl_c):
    waiting = f"        open('started', 'w').close(); __import__('time').sleep(600)\n{DRAW}"
    write_bank(a=(DRAW, waiting), b=(DRAW, waiting))
    with subprocess.Popen(
        [*COMMAND, *map(str, CHECK)],
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as command:
        while not Path("started").exists() and command.poll() is None:
            time.sleep(0.05)
        if ctrl_c:
            os.killpg(command.pid, signal.SIGINT)
        else:
            command.kill()
        # The pipe stays open for as long as any of the processes lives.
        _, errors = command.communicate(timeout=60)
    if ctrl_c:
        assert (command.returncode, errors.strip()) == (130, b"Stopped.")
