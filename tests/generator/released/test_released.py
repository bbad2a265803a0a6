"""What an earlier release wrote must still open, whole. Its files here are never regenerated."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support import ALL_FORMATS, run, saved

HERE = Path(__file__).parent


@pytest.mark.parametrize(("release", "kinds"), [("0.1.0", 8), ("0.2.0", 4)])
def test_a_set_file_still_prints_and_marks(release, kinds):
    released = HERE / release / "set.json"
    run("render", released, "-o", "set", *ALL_FORMATS)
    [sheet] = saved("set")["sheets"]
    parts = [part for problem in sheet["problems"] for part in problem["parts"]]
    assert len({part["kind"] for part in parts}) == kinds
    typed = "\n".join(part["key"] for part in parts if part["kind"] != "written")
    assert "100%" in run("quiz", "--set", released, input=typed).stdout


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_render_leaves_a_set_file_as_it_is(release):
    released = (HERE / release / "set.json").read_bytes()
    Path("set.json").write_bytes(released)
    for options in ([], [], ["--force"], ["-o", "copy"], ["-o", "copy"]):
        run("render", ".", "-f", "html", *options)
    assert Path("set.json").read_bytes() == Path("copy/set.json").read_bytes() == released


def test_a_void_part_stays_void():
    shutil.copytree(HERE / "0.2.0", "set")
    Path("answers.csv").write_text("sheet,1b,2a\nA6J6XK,0.18,40\n")
    assert "3/10" in run("mark", "set", "answers.csv").stdout


def test_a_history_keeps_its_answers_plan_mock_and_stopped_exam():
    home = Path(os.environ["EXAMDRILL_HOME"])
    home.mkdir()
    shutil.copy(HERE / "0.2.0/plan.json", home)
    with closing(sqlite3.connect(home / "progress.sqlite3")) as store:
        store.executescript((HERE / "0.2.0/progress.sql").read_text("utf-8"))
    progress = json.loads(run("progress", "--json").stdout)
    assert (progress["answers"], progress["right"]) == (35, 3)
    assert progress["plan"] == {"exam": "srm", "date": "2999-01-01", "minutes": 25}
    assert [(mock["earned"], mock["marks"]) for mock in progress["mocks"]] == [(3, 35)]
    assert "100%" in run("quiz", "--resume", input="Q R S U\n3 1 0 2\n").stdout
