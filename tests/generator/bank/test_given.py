import json
from pathlib import Path

import pytest

from tests.support import run

GIVEN = {"outcomes": {"A": 1, "B": 0}, "scores": {"A": "0.70", "B": "0.5"}, "cutoff": "0.5"}


def show(text, **options):
    Path("given.json").write_bytes(text if isinstance(text, bytes) else json.dumps(text).encode())
    return run("show", "count-outcomes", "--given", "given.json", "--solution", **options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_people_type_it(encoding):
    typed = """{"Outcomes": {"B": false, " A": "1"}, "SCORES": {"A": 0.70, "B": "0,5"},
                "cutoff": 5e-1, "rule": "≥"}"""
    assert show(typed.encode(encoding)).stdout == show(GIVEN).stdout


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"outcomes": {"A": 1}, "scores": {"A": 1}}, "'cutoff' is missing"),
        (GIVEN | {"cutof": 1}, "Did you mean 'cutoff'"),
        (GIVEN | {"cutoff": "NaN"}, "'cutoff' must be a number"),
        (GIVEN | {"cutoff": "1e999"}, "'cutoff' may have at most"),
        (GIVEN | {"cutoff": "1,250"}, "'cutoff' must be a number"),
        (GIVEN | {"rule": "<"}, "'rule' must be"),
        (GIVEN | {"outcomes": {"A": 2, "B": 0}}, "'outcomes.A' must be 0 or 1"),
        (GIVEN | {"outcomes": {"A": 1}}, "'outcomes' has no value for 'B'"),
        (GIVEN | {"scores": {"A": 1, "a": 2}}, "'scores' has the name 'a' twice"),
        (GIVEN | {"scores": {"A,B": 1}}, "'scores' has the name 'A,B'"),
        (GIVEN | {"scores": {"\x1b[31m": 1}}, "'scores' has"),
        (GIVEN | {"scores": dict.fromkeys(range(201), 1)}, "the limit is 200"),
        (b'{"scores": {"A": 1, "A": 2}}', "'A' comes twice"),
        (b"{'scores': 1}", "not valid JSON"),
        (b"[" * 100_000, "not valid JSON"),
        (b"[]", "one JSON object"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_values_are_named(given, message):
    assert message in show(given, ok=False).stderr


def test_make_poses_one_problem_with_no_code():
    show(GIVEN)
    run("make", "count-outcomes", "--given", "given.json", "-o", "set", "-f", "html")
    [problem] = json.loads(Path("set/set.json").read_bytes())["sheets"][0]["problems"]
    assert problem["code"] is None
    assert problem["parts"][0]["answer"] == {"tp": 1, "fp": 1, "fn": 0, "tn": 0}
    assert "one question" in run("make", "--given", "given.json", ok=False).stderr
