"""A choice or a set that follows from a real slip earns its marks, and only then."""

import pytest

from examdrill.model.marker import mark
from tests.question_bank.metrics.reference import listed
from tests.support import parts, posed

RARE = {"cases": 2000, "positives": 100, "flagged": 50, "caught": 20, "auc": "0.75"}
COSTS = {
    "cases": 100,
    "positives": 20,
    "cutoffs": ["0.2", "0.5"],
    "flagged": [50, 20],
    "caught": [16, 12],
    "cost_fp": 1,
    "cost_fn": 4,
}
MARGINS = {"cutoff": "0.2", "scores": {"A": "-2", "B": "-1", "C": "0.1", "D": "1"}}
RIVALS = {"score": "1", "rival": "0.5", "rival_kind": "margin"}
GROUPS = {"groups": [["0.05", 1000, 20], ["0.30", 100, 25]]}
PREDICTIONS = {
    "outcomes": {"A": 1, "B": 0, "C": 1, "D": 0},
    "predictions": {"A": "0.9", "B": "0.6", "C": "0.7", "D": "0.2"},
}
RETRAINED = {
    **listed("0.9+ 0.7- 0.6+ 0.4- 0.2-"),
    "retrained": listed("0.5+ 0.7- 0.6+ 0.4- 0.2-")["scores"],
}


@pytest.mark.parametrize(
    ("question", "given", "slip", "name", "typed"),
    [
        ("accuracy-baseline", RARE, {"accuracy": "0.96"}, "verdict", "both"),
        ("cost-cutoff", COSTS, {"cost": "34"}, "cheapest", "0.2"),
        ("score-to-probability", MARGINS, {"score-cutoff": "0.25"}, "flagged", "D"),
        ("score-to-probability", RIVALS, {"probability": "0.269"}, "higher", "second"),
        ("calibration", GROUPS, {"observed": "0.56"}, "pattern", "timid"),
        ("which-score", PREDICTIONS, {"meaning": "R squared"}, "value", "0.5"),
        ("auc-pairs", RETRAINED, {"auc": "0.167"}, "retrained", "new"),
    ],
)
def test_it_follows_from_the_slip_alone(question, given, slip, name, typed):
    problem = posed(question, **given)
    part = parts(problem)[name]
    if part.kind == "choice":
        typed = part.write(typed)
    assert mark(problem, part, typed, slip).verdict == "carried"
    assert mark(problem, part, typed, {}).verdict == "wrong"
