"""After a slip, the answer that follows from it is carried, and another wrong one is not."""

import pytest

from examdrill.model.marker import mark
from tests.question_bank.cutoffs.reference import cases
from tests.support import parts, posed

TIE = cases("A 0.82+, B 0.50-, C 0.50+, D 0.42-") | {"cutoff": "0.50", "moved": "0.51"}
MODELS = {
    "outcomes": dict(zip("PQRST", [1, 1, 0, 0, 0], strict=True)),
    "first": dict(zip("PQRST", [0.80, 0.60, 0.95, 0.40, 0.20], strict=True)),
    "second": dict(zip("PQRST", [0.95, 0.85, 0.55, 0.40, 0.20], strict=True)),
    "cutoff": 0.5,
}
TARGET = cases("A 0.9+, B 0.8-, C 0.7+, D 0.6-, E 0.5-, F 0.4+") | {"cutoff": 0.5, "moved": 0.6}
SCRIPT = {"scores": [0.2, 0.65, 0.8, 0.55], "index": 2}
MISRANKED = {"ranking-first": "P > R > Q > S > T", "ranking-second": "P > R > Q > S > T"}


@pytest.mark.parametrize(
    ("question", "given", "slips", "name", "following", "other"),
    [
        (
            "tie-at-cutoff",
            TIE | {"extra": "changed"},
            {"flagged-moved": "A, C"},
            "changed",
            "B",
            "C",
        ),
        ("tie-at-cutoff", TIE | {"extra": "effect"}, {"flagged": "A"}, "effect", "E", "B"),
        ("compare-rankings", MODELS, MISRANKED, "relation", "A", "D"),
        ("compare-rankings", MODELS | {"k": 2}, MISRANKED, "top-second", "1", "0"),
        ("move-cutoff", TARGET | {"target": 0.6}, {"target": "0.4"}, "target-cost", "3", "2"),
        ("trace-code", SCRIPT, {"cutoff": "0.55"}, "labels", "B, C, D", "C"),
        ("rank-or-label", {"goal": "auc", "update": "raised"}, {"need": "B"}, "update", "A", None),
        (
            "rank-or-label",
            MODELS | {"goal": "top-k", "k": 2},
            {"metric": "accuracy"},
            "model",
            "C",
            "A",
        ),
    ],
)
def test_a_slip_carries(question, given, slips, name, following, other):
    problem = posed(question, **given)
    part = parts(problem)[name]
    assert mark(problem, part, following, slips).verdict == "carried"
    assert mark(problem, part, following, {}).verdict == "wrong"
    if other:
        assert mark(problem, part, other, slips).verdict == "wrong"


def test_the_largest_table_carries():
    scores = {f"c{n}": n for n in range(200)}
    outcomes = {name: n % 2 for name, n in scores.items()}
    problem = posed(
        "compare-rankings", first=scores, second=scores, outcomes=outcomes, cutoff=9, k=1
    )
    order = [*reversed(scores)]
    slips = {"ranking-first": " > ".join([order[1], order[0], *order[2:]])}
    assert mark(problem, parts(problem)["relation"], "B", slips).verdict == "carried"
    assert mark(problem, parts(problem)["top-first"], "0", slips).verdict == "carried"
