import os
from collections import Counter
from pathlib import Path

import pytest

from examdrill.bank.drawing import identity
from tests.generator.export.readers import BANK, FILES, OWN, export, problem_of, read_moodle
from tests.support import run, run_process


def exported(*arguments):
    return [problem_of(found.solution) for found in read_moodle(export("moodle", *arguments))]


def test_a_count_after_a_colon_is_that_questions_variants():
    problems = exported("mine:2", "odd-text:3", "count-outcomes", "mine", "--variants", 4)
    assert Counter(problem.question for problem in problems) == {
        "every-kind": 2,
        "lone-part": 2,
        "odd-text": 3,
        "count-outcomes": 4,
    }


def test_variants_differ_and_levels_are_even_unless_one_is_asked_for():
    entry, problems = BANK.entry("count-outcomes"), exported("count-outcomes:30")
    assert len({identity(entry, problem) for problem in problems}) == 30
    assert set(Counter(problem.level for problem in problems).values()) == {10}
    assert {problem.level for problem in exported(entry.id, "--level", "hard")} == {"hard"}


def test_the_teacher_is_told_what_was_written_and_what_falls_short():
    result = run("export", "moodle", "lone-part:20", "--bank", OWN, "--seed", "x", "-o", "a.txt")
    assert result.stdout.startswith("Wrote 5 variants of 1 question (seed x) to a.txt\n")
    assert "'lone-part' gave only 5 different variants, not 20." in result.stderr
    assert "In 1 variant, a written part carries no marks" in result.stderr
    assert "end in .xml" in result.stderr


@pytest.mark.parametrize("system", ["moodle", "canvas"])
def test_one_seed_gives_the_same_bytes_in_any_process(system):
    arguments = ["export", system, "tie-at-cutoff:3", "--choices"]
    elsewhere = os.environ | {"PYTHONHASHSEED": "7", "TZ": "Asia/Tokyo"}
    run_process(*arguments, "--seed", 1, "-o", "first", env=elsewhere, check=True)
    run(*arguments, "--seed", 1, "-o", "second")
    run(*arguments, "-o", "fresh")
    assert Path("first").read_bytes() == Path("second").read_bytes() != Path("fresh").read_bytes()


@pytest.mark.parametrize("system", FILES)
def test_a_file_is_replaced_only_with_force(system):
    path = Path(FILES[system])
    path.write_text("mine")
    assert "--force" in run("export", system, "count-outcomes:1", "-o", path, ok=False).stderr
    assert path.read_text() == "mine"
    assert export(system, "count-outcomes:1").read_bytes() != b"mine"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["count-outcomes:1001"], "at most 1,000 variants of a question"),
        (["--variants", 1000], "at most 10,000 variants in all"),
        (["--variants", 0], "--variants"),
        (["--title", " "], "A title has 1 to 255 characters"),
        (["count-outcome"], "Did you mean 'count-outcomes'"),
    ],
)
def test_a_mistake_is_refused_and_nothing_is_written(arguments, message):
    assert message in run("export", "canvas", *arguments, "-o", "out.zip", ok=False).stderr
    assert not Path("out.zip").exists()


def test_a_faulty_layout_is_reported_by_its_file_and_line():
    Path("layouts/moodle").mkdir(parents=True)
    Path("layouts/moodle/question.html.j2").write_text("\n{{ problem.nothing }}")
    arguments = ["count-outcomes", "--templates", "layouts", "-o", "out.xml"]
    assert "question.html.j2, line 2" in run("export", "moodle", *arguments, ok=False).stderr
