import os
import re

import pytest

from examdrill.cli import COMMANDS
from tests.support import drawn, run, run_process


def test_a_code_gives_its_problem_again():
    first = run("show", "tie-at-cutoff", "--level", "hard")
    code = re.search(r"show (\S+) --solution", first.stderr)[1]
    again = run("show", code.upper(), "--solution").stdout
    assert again.startswith(first.stdout)
    assert "Answer:" in again
    assert "Answer:" not in first.stdout


def test_a_mistyped_code_never_gives_another_problem():
    code = drawn("rescale-cutoff")[0].code
    slips = [
        code[:at] + ("x" if code[at] != "x" else "y") + code[at + 1 :] for at in range(len(code))
    ]
    for slip in [*slips, code[:-1], code.replace("easy", "hard")]:
        assert "set.json" in run("show", slip, ok=False).stderr, slip


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples(command):
    assert f"  examdrill {command}" in run(command, "--help").stdout


def test_a_mistyped_command_gets_a_suggestion():
    assert "Did you mean 'render'" in run("rendr", ok=False).stderr


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_a_narrow_stream_gets_stand_ins(encoding):
    env = os.environ | {"PYTHONIOENCODING": encoding}
    output = run_process("show", "rescale-cutoff", "--solution", env=env, check=True).stdout
    assert "s >= " in output.decode(encoding)
    assert not re.search(rb"\?[^\s]| \?", output)


@pytest.mark.parametrize(
    ("word", "topic"),
    [("PCA", "unsupervised"), ("forest", "trees"), ("Random_Forests", "trees"), ("F1", "metrics")],
)
def test_a_word_finds_its_topic(word, topic):
    found = run("show", word)
    assert found.stdout == run("show", topic).stdout
    assert f"examdrill quiz {topic}" in found.stderr


def test_a_word_of_several_topics_or_of_none_is_explained():
    assert "examdrill show metrics" in run("show", "scores", ok=False).stderr
    assert "Did you mean 'cutoffs'" in run("show", "cutofs", ok=False).stderr
    assert "There is no question" in run("show", "?", ok=False).stderr
