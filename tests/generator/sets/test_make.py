import json
import os
import signal
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest

from examdrill.pages.printer import Printer
from tests.support import ALL_FORMATS, CORE, make, run, run_process, saved, snapshot


def test_make_says_what_it_wrote_and_never_reuses_a_folder():
    outputs = [run("make", "count-outcomes", "-n", 1, "--seed", 7).stdout for _ in range(2)]
    for output, folder in zip(outputs, sorted(Path("output").iterdir()), strict=True):
        assert sorted(snapshot(folder)) == [
            "set.json", "solutions.html", "solutions.pdf", "worksheet.html", "worksheet.pdf",
        ]  # fmt: skip
        assert all(str(path) in output for path in folder.iterdir())


def test_without_a_seed_each_set_is_new():
    for folder in "ab":
        run("make", *CORE, "-f", "html", "-o", folder)
    assert saved("a")["sheets"] != saved("b")["sheets"]


def test_the_set_file_has_the_documented_names():
    practice = make("set", "rescale-cutoff", "-n", 1, "--level", "easy")
    assert (practice["format"], practice["title"], practice["seed"]) == (2, "Practice set", "7")
    [sheet] = practice["sheets"]
    [problem] = sheet["problems"]
    assert (sheet["student"], problem["question"]) == (None, "rescale-cutoff")
    assert [(part["label"], part["kind"], part["places"]) for part in problem["parts"]] == [
        ("1a", "ranking", None), ("1b", "cases", None), ("1c", "number", None),
    ]  # fmt: skip
    assert problem["parts"][2]["traps"]["kept-cutoff"] == problem["given"]["cutoff"]


def test_one_seed_gives_the_same_bytes_under_any_hash_seed():
    for hash_seed in "12":
        env = os.environ | {"PYTHONHASHSEED": hash_seed}
        arguments = ("make", "-n", 40, "--seed", "é 7", "--choices", *ALL_FORMATS, "-o", hash_seed)
        run_process(*arguments, env=env, check=True)
    assert snapshot("1") == snapshot("2")


def test_render_gives_the_bytes_that_make_gave():
    make("made", "-n", 8, "--versions", 2, "--paper", "a4", *ALL_FORMATS)
    run("render", "made/set.json", "-o", "again")
    assert snapshot("again") == snapshot("made")


def test_more_versions_leave_the_earlier_ones_as_they_were():
    few, many = (make(str(n), *CORE, "--versions", n, "-f", "html") for n in (2, 12))
    assert many["sheets"][:2] == few["sheets"]
    pages = {name: data for name, data in snapshot("2").items() if name.endswith(".html")}
    assert len(pages) == 4
    assert pages.items() <= snapshot("12").items()


def test_versions_are_equally_hard_and_share_no_problem():
    sheets = make("set", "-n", 40, "--versions", 4, "-f", "markdown")["sheets"]
    plans = [
        [
            (p["question"], p["level"], [part["marks"] for part in p["parts"]])
            for p in sheet["problems"]
        ]
        for sheet in sheets
    ]
    assert plans == plans[:1] * 4
    assert len({json.dumps(p["given"]) for sheet in sheets for p in sheet["problems"]}) == 160


def test_a_saved_set_is_replaced_only_by_force_and_only_its_own_files_go():
    make("set", *CORE, "--versions", 2, "-f", "pdf", "-f", "latex")
    theirs = {"key.pdf": b"mine", "notes.txt": b"mine", "worksheets/cover.html": b"mine"}
    for name, data in theirs.items():
        Path("set", name).write_bytes(data)
    before = snapshot("set")
    assert "--force" in run("make", "-o", "set", ok=False).stderr
    assert snapshot("set") == before
    make("set", *CORE, "-f", "html", "--force")
    assert snapshot("set").keys() == {
        *theirs, "set.json", "set-replaced.json", "worksheet.html", "solutions.html",
    }  # fmt: skip


def test_force_keeps_answers_that_were_typed_in():
    make("set", *CORE, "--versions", 2, "-f", "html")
    Path("set/responses.csv").write_text("an evening of typing")
    make("set", *CORE, "--versions", 3, "-f", "html", "--force")
    run("render", "set", "--force")
    assert Path("set/responses.csv").read_text() == "an evening of typing"
    assert Path("set/responses-2.csv").exists()


def test_a_file_of_the_users_is_not_replaced():
    Path("worksheet.html").write_text("mine")
    assert (
        "worksheet.html already exists"
        in run("make", *CORE, "-f", "html", "-o", ".", ok=False).stderr
    )
    assert snapshot(".") == {"worksheet.html": b"mine"}


def test_render_replaces_an_edited_page_only_by_force():
    make("set", *CORE, "-f", "latex")
    made = snapshot("set")
    run("render", "set")
    Path("set/worksheet.tex").write_text("edited")
    assert "worksheet.tex differs" in run("render", "set", ok=False).stderr
    assert Path("set/worksheet.tex").read_text() == "edited"
    run("render", "set", "--force")
    assert snapshot("set") == made


@pytest.mark.parametrize(("owner", "method", "call"), [(Printer, "job", 2), (Path, "replace", 5)])
def test_a_failure_leaves_the_old_set_whole(owner, method, call, monkeypatch):
    make("set", *CORE, "-f", "html")
    before, real, calls = snapshot("."), getattr(owner, method), []

    def failing(*arguments, **options):
        calls.append(method)
        if len(calls) == call:
            raise OSError(28, "No space left on device")
        return real(*arguments, **options)

    monkeypatch.setattr(owner, method, failing)
    assert "No space" in run("make", *CORE, "-f", "html", "-o", "set", "--force", ok=False).stderr
    assert snapshot(".") == before


# The signal comes from inside a page's printing, so that the test is no race.
INTERRUPTED = """
import signal, sys
from examdrill.cli import main
from examdrill.pages.printer import Printer

stop, swallowed, during = int(sys.argv.pop(1)), sys.argv.pop(1) == "True", sys.argv.pop(1)
source, layouts = Printer.source, []

def interrupted(printer, form, layout, *arguments, **context):
    layouts.append(layout)
    try:
        if layout == during and layouts.count(layout) == 2:
            signal.raise_signal(stop)
    except KeyboardInterrupt:
        if not swallowed:
            raise
    return source(printer, form, layout, *arguments, **context)

Printer.source = interrupted
main()
"""


@pytest.mark.parametrize(
    ("stop", "swallowed", "during"),
    [
        *product([signal.SIGINT, signal.SIGTERM], [False, True], ["solutions"]),
        # The first worksheets are begun before anything is written.
        (signal.SIGINT, False, "worksheet"),
    ],
)
def test_an_interruption_leaves_nothing(stop, swallowed, during):
    making = ["make", *CORE, "-n", "2", "--versions", "3", "-o", "set"]
    command = [sys.executable, "-c", INTERRUPTED, str(int(stop)), str(swallowed), during, *making]
    result = subprocess.run(command, capture_output=True)
    assert (result.returncode, result.stderr.strip()) == (130, b"Stopped.")
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format":2', '"format":3', "newer examdrill"),
        ('"format":2,', "", "damaged"),
        ('"sheets":[', '"sheets":', "damaged"),
        ('"kind":"number"', '"kind":"essay"', "damaged"),
        ('"places":null,"prompt"', '"places":1e99,"prompt"', "damaged"),
        ('{"id":"', '{"id":"../', "damaged"),
        ('"kept-cutoff":"', '"kept-cutoff":"n/a', "does not fit"),
        ('"key":"0.', '"key":"9.', "does not fit"),
        ('"align":"l', '"align":"}l', "damaged"),
        (r"\\ge", r"\\input", "not a supported command"),
    ],
)
def test_a_damaged_or_newer_set_file_gets_a_clear_error(old, new, message):
    make("set", "rescale-cutoff", "-f", "html")
    text = Path("set/set.json").read_text("utf-8")
    assert old in text
    Path("set/set.json").write_text(text.replace(old, new), "utf-8")
    assert message in run("render", "set", "-f", "latex", ok=False).stderr


def test_accented_names_give_the_same_files_in_an_ascii_locale():
    Path("class.csv").write_text("Name\nRenée Ødegård\n李娜\n", "utf-8")
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    arguments = ("auc-pairs", "-n", 1, "--roster", "class.csv", "--seed", 7)
    run_process("make", *arguments, "-o", "ascii", env=ascii_only, check=True)
    run_process("render", "ascii", env=ascii_only, check=True)
    make("usual", *arguments)
    assert snapshot("ascii") == snapshot("usual")
    assert len(list(Path("ascii/worksheets").glob("Renée-Ødegård-*"))) == 2


def test_a_rosters_encoding_can_be_named():
    Path("class.csv").write_text("Name\nŁucja Dvořák\n", "cp1250")
    arguments = ("auc-pairs", "-n", 1, "-f", "html", "--encoding", "cp1250")
    [sheet] = make("set", *arguments, "--roster", "class.csv")["sheets"]
    assert sheet["student"]["name"] == "Łucja Dvořák"
    assert "with --roster" in run("make", *arguments, ok=False).stderr


def test_an_oversized_set_is_refused():
    assert "at most 100,000" in run("make", "-n", 1000, "--versions", 101, ok=False).stderr
    assert not Path("output").exists()
