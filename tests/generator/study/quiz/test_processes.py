"""The quiz as a real process: terminals, signals, encodings and company."""

import os
import re
import signal
import subprocess
import sys
from contextlib import closing
from subprocess import PIPE

import pytest

from tests.generator.study.quiz.learner import answers_and_right, key_lines, made
from tests.support import COMMAND, run_process

SEEDED = ["rescale-cutoff", "-n", "2", "--seed", "1"]
AS_ON_WINDOWS = [
    sys.executable,
    "-c",
    "import signal, sys; del signal.SIGALRM, signal.setitimer; sys.modules['readline'] = None;"
    "from examdrill.cli import main; main()",
]

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and pseudo-terminals")


@pytest.fixture
def sheet(tmp_path):
    return made(tmp_path / "set", *SEEDED)["sheets"][0]


def start(*arguments, command=COMMAND):
    return subprocess.Popen([*command, "quiz", *arguments], stdin=PIPE, stdout=PIPE, stderr=PIPE)


def read_until(process, prompt):
    shown = b""
    while prompt not in shown:
        shown += (more := os.read(process.stdout.fileno(), 4096))
        assert more, process.stderr.read()


def on_terminal(*arguments, command=COMMAND, **variables):
    import pexpect

    env = {k: v for k, v in os.environ.items() if k != "NO_COLOR"} | {"TERM": "xterm"} | variables
    child = pexpect.spawn(command[0], [*command[1:], "quiz", *arguments], env=env, encoding="utf-8")
    child.delaybeforesend = None
    return closing(child)


@posix_only
def test_a_whole_quiz_through_a_pseudo_terminal(sheet):
    first, second = (problem["parts"] for problem in sheet["problems"])
    name, trap = next(iter(first[0]["traps"].items()))
    with on_terminal(*SEEDED) as child:

        def answer(prompt, line):
            child.expect_exact(prompt)
            child.sendline(line)

        answer("1a> ", "?")
        answer("1a> ", trap)
        child.expect(r"\x1b\[[\d;]*31mWrong")
        child.expect_exact(first[0]["diagnoses"][name]["title"])
        # Ctrl-A and Ctrl-D go to the start of the line and delete the slip there.
        answer("1a> ", f"#{first[0]['key']}\x01\x04")
        for part in first[1:]:
            answer(f"{part['label']}> ", part["key"])
        child.expect_exact("will come back")
        answer("\n> ", "")
        for part in second:
            answer(f"{part['label']}> ", part["key"])
        child.expect_exact("Press Enter")
        answer("> ", "")
        child.expect_exact("3 of 3, with new numbers")
        answer("3a> ", "next")
        assert re.search(r"Score.*Mistakes.*Practise next", child.read(), re.DOTALL)
        assert child.wait() == 0
    assert answers_and_right() == (len(first + second),) * 2


@posix_only
def test_no_color_and_ctrl_c_on_a_terminal(sheet):
    with on_terminal(*SEEDED, NO_COLOR="1") as child:
        child.expect_exact("1a> ")
        child.sendline(key_lines(sheet)[0].strip())
        child.expect_exact("1b> ")
        assert "Right." in child.before
        assert not re.search(r"\x1b\[(\d+;)*[39]\d", child.before)
        child.sendintr()
        assert "(100%)" in child.read()
        assert child.wait() == 130
    assert answers_and_right() == (1, 1)


@posix_only
@pytest.mark.parametrize("mode", [(), ("--exam",)])
def test_kill_9_loses_no_answer(sheet, mode):
    third = [part for problem in sheet["problems"] for part in problem["parts"]][2]
    with start(*SEEDED, *mode) as process:
        process.stdin.write("".join(key_lines(sheet)[:2]).encode())
        process.stdin.flush()
        read_until(process, f"{third['label']}> ".encode())
        process.send_signal(signal.SIGKILL)
    assert answers_and_right() == (2, 2)


def test_quizzes_at_once_on_a_fresh_store_lose_nothing(sheet):
    lines = key_lines(sheet)
    processes = [start(*SEEDED) for _ in range(3)]
    for process in processes:
        process.stdin.write("".join(lines).encode())
        process.stdin.flush()
    assert [process.communicate()[1] for process in processes] == [b""] * 3
    assert answers_and_right() == (3 * len(lines),) * 2


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_a_narrow_encoding_and_an_early_end_of_input(sheet, encoding):
    env = os.environ | {"PYTHONIOENCODING": encoding}
    quiz = run_process("quiz", *SEEDED, input=key_lines(sheet)[0].encode() + b"\x81\xff", env=env)
    progress = run_process("progress", env=env)
    assert (quiz.returncode, quiz.stderr, progress.returncode, progress.stderr) == (0, b"", 0, b"")
    assert b" >= " in quiz.stdout
    assert b"Score" in quiz.stdout
    assert not re.search(rb"[^\w)]\?|U\+", quiz.stdout + progress.stdout)
    assert answers_and_right() == (1, 1)


@posix_only
@pytest.mark.parametrize("command", [COMMAND, AS_ON_WINDOWS], ids=["alarm", "thread"])
def test_the_time_limit_ends_a_prompt_that_is_waiting(command):
    arguments = (*SEEDED, "--exam", "--minutes", "0.005")
    with (
        start(*arguments, command=command) as piped,
        on_terminal(*arguments, command=command) as child,
    ):
        assert "Time is up." in child.read()
        assert b"Time is up." in piped.stdout.read()
        assert (child.wait(), piped.wait(), piped.stderr.read()) == (0, 0, b"")


@posix_only
def test_a_timed_quiz_reads_its_answers_without_an_alarm(sheet):
    process = start(*SEEDED, "--minutes", "10", command=AS_ON_WINDOWS)
    shown, errors = process.communicate("".join(key_lines(sheet)[:2]).encode())
    assert (b"(100%)" in shown, errors, answers_and_right()) == (True, b"", (2, 2))


def test_the_first_prompt_imports_one_question():
    listing = "print(*[m for m in sys.modules if m.startswith('examdrill_bank.')], file=sys.stderr)"
    script = f"import atexit, sys; atexit.register(lambda: {listing}); import examdrill.__main__"
    modules = start(command=[sys.executable, "-c", script]).communicate()[1].decode().split()
    assert [m for m in modules if re.search(r"bank\.(?!common\.)\w+\.[a-z]", m)] == [
        "examdrill_bank.cutoffs.count_outcomes"
    ]
