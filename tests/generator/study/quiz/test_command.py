import json

import pytest

from examdrill.study.progress.database import default_path
from examdrill.study.progress.store import Store
from tests.generator.study.progress.history import fill, record
from tests.generator.study.quiz.learner import answers_and_right, key_lines, made
from tests.support import CORE, run

HOSTILE = "\x1b[2J\x9b31m\x1b]0;title\x07[bold red]marked[/] [/oops] :smile:"


def logged(field):
    with Store(default_path(), writing=False) as store:
        return list({row.problem: getattr(row, field) for row in store.records()}.values())


@pytest.mark.parametrize("more", [(), ("--level", "hard"), ("--choices",)])
def test_a_seed_gives_the_problems_of_make_whatever_the_history(tmp_path, more):
    arguments = (*CORE, "-n", 6, "--seed", "week 3", *more)
    (sheet,) = made(tmp_path / "set", *arguments)["sheets"]
    fill(default_path().parent, 16)
    shown = run("quiz", *arguments, input="".join(key_lines(sheet))).stdout
    assert logged("code")[4:] == [problem["code"] for problem in sheet["problems"]]
    assert "(100%)" in shown
    assert "week 3" not in shown
    assert max(map(len, shown.splitlines())) <= 80


@pytest.mark.parametrize(("more", "level"), [((), "medium"), (("--level", "hard"), "hard")])
def test_history_sets_the_level_unless_it_is_given(more, level):
    with Store(default_path()) as store:
        store.append([record()])
    run("quiz", "rescale-cutoff", *more, input="skip\n")
    assert logged("level")[1:] == [level]


def test_a_set_with_several_sheets_needs_one_to_be_named(tmp_path):
    sheets = made(tmp_path, *CORE, "-n", 2, "--versions", 2)["sheets"]
    message = run("quiz", "--set", tmp_path, ok=False).stderr
    assert all(text in message for text in ("--sheet", sheets[0]["id"], sheets[1]["id"]))
    assert "no sheet 'NOPE'" in run("quiz", "--set", tmp_path, "--sheet", "NOPE", ok=False).stderr
    lines = key_lines(sheets[1])
    typed = "\ufeff" + "".join(lines).replace("\n", "\r\n")
    run("quiz", "--set", tmp_path / "set.json", "--sheet", sheets[1]["id"].lower(), input=typed)
    assert answers_and_right() == (len(lines), len(lines))


@pytest.mark.parametrize("mode", [(), ("--exam",)])
def test_a_set_file_sends_no_escape_code_or_markup_to_the_terminal(tmp_path, mode):
    practice = made(tmp_path, "rescale-cutoff", "-n", 1, "--seed", 1)
    problem = practice["sheets"][0]["problems"][0]
    table = {"type": "table", "header": [HOSTILE], "rows": [[HOSTILE]], "align": "l"}
    problem |= dict.fromkeys(("question", "title", "code"), HOSTILE)
    problem["stem"] = [HOSTILE, table, {"type": "code", "text": HOSTILE}]
    for part in problem["parts"]:
        part |= {"prompt": HOSTILE, "steps": [HOSTILE]}
        part["diagnoses"] = {name: {"title": HOSTILE, "why": HOSTILE} for name in part["traps"]}
    (tmp_path / "set.json").write_text(json.dumps(practice))
    typed = [next(iter(part["traps"].values())) for part in problem["parts"][:-1]]
    quiz = run("quiz", "--set", tmp_path, *mode, input="\n".join([*typed, HOSTILE]))
    for shown in (quiz.stdout, run("progress").stdout):
        assert not set(shown) & set("\x1b\x9b\x07")
        assert "[/oops]" in shown
        assert ":smile:" in shown


def test_a_question_that_fails_is_left_out_and_the_sitting_goes_on(tmp_path):
    (tmp_path / "broken.py").write_text("1/0")
    assert "line 1" in run("quiz", "broken", "-n", 1, "--bank", tmp_path, ok=False).stderr
    result = run("quiz", "broken:1", "count-outcomes:1", "--bank", tmp_path, input="skip\n")
    assert "It is left out." in " ".join(result.stdout.split())
    assert logged("question") == ["count-outcomes"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--sheet K7M2QX", "goes with --set"),
        ("--set . --seed 1", "do not apply"),
        ("--set .", "no set.json"),
        ("--minutes 0", "--minutes"),
        ("--minutes nan", "--minutes"),
        ("cutofs", "Did you mean 'cutoffs'"),
        ("cutoffs:3 -n 2", "does not fit"),
    ],
)
def test_a_mistaken_command_gets_one_message(arguments, message):
    result = run("quiz", *arguments.split(), ok=False)
    assert message in result.stderr
    assert not result.stdout
