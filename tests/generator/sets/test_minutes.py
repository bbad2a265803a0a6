import re
from pathlib import Path

import pytest

from examdrill.model.timing import minutes
from examdrill.sets import file
from tests.support import run


def made(*arguments):
    """The minutes that `make` says, and the first sheet's problems."""
    said = run("make", *arguments, "--seed", 3, "-f", "markdown", "-o", "set").stdout
    problems = file.load(Path("set")).sheets[0].problems
    return int(re.search(r"should take about (\d+) minutes", said)[1]), problems


def test_make_says_how_long_the_sheet_takes():
    said, problems = made("cutoffs", "-n", 4)
    assert said == round(sum(map(minutes, problems)))


@pytest.mark.parametrize(
    ("time", "what"),
    [(20, []), (50, ["cutoffs", "--choices"]), (90, ["glm", "--level", "hard"]), (210, ["trees"])],
)
def test_the_time_is_nearly_filled_and_not_overrun(time, what):
    said, problems = made("--minutes", time, *what)
    assert said == round(sum(map(minutes, problems)))
    assert 0.85 * time <= said <= time


def test_counts_are_kept_and_the_rest_fills_the_time():
    said, problems = made("odds-ratio:2", "cutoffs", "--minutes", 45)
    assert [problem.question for problem in problems].count("odds-ratio") == 2
    assert 38 <= said <= 45


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("odds-ratio --minutes 2", "shortest sheet of these questions takes about"),
        ("odds-ratio:2 --minutes 60", "name something with no count"),
        ("odds-ratio:1001 cutoffs --minutes 60", "at most 1,000"),
        ("--minutes 30 -n 4", "not both"),
        ("--minutes 0", "above 0"),
        ("--minutes nan", "above 0"),
        ("--minutes 1e9", "at most 1,440"),
    ],
)
def test_mistakes_are_explained(arguments, message):
    assert message in run("make", *arguments.split(), ok=False).stderr
