import json
import subprocess
import sys

from tests.support import BANK, run

IMPORTED = """
import sys
from examdrill.cli import main
main(["list", "cutoffs"], standalone_mode=False)
print([name for name in sys.modules if name.startswith("examdrill_bank.cutoffs.")])
"""


def listed(*what):
    return json.loads(run("list", "--json", *what).stdout)


def test_what_narrows_the_list_and_keeps_the_teaching_order():
    cutoffs = [entry.id for entry in BANK.in_topic("cutoffs")]
    assert [row["id"] for row in listed("odds-ratio", "cutoffs")] == [*cutoffs, "odds-ratio"]
    assert "Did you mean 'cutoffs'" in run("list", "cutofs", ok=False).stderr


def test_a_question_has_its_minutes_and_outcomes():
    (row,) = listed("odds-ratio")
    assert row["outcomes"] == list(BANK.entry("odds-ratio").question.serves)
    assert list(row["minutes"]) == ["easy", "medium", "hard"]
    assert 2 < row["minutes"]["easy"] < row["minutes"]["hard"] < 25
    assert f"{row['minutes']['hard']:.0f} min  {row['title']}" in run("list", "odds-ratio").stdout


def test_a_question_of_ones_own_is_measured():
    run("new", "loss-ratio", "--bank", "own")
    (row,) = listed("mine", "--bank", "own")
    assert all(minutes > 1 for minutes in row["minutes"].values())


def test_listing_imports_no_question():
    printed = subprocess.check_output([sys.executable, "-c", IMPORTED], text=True)
    assert printed.splitlines()[-1] == "[]"
