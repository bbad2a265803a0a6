from decimal import Decimal

import pytest

from tests.question_bank.four_places import log_odds, moved_by_rounding, verdict
from tests.support import drawn, parts, posed

SCORES = {"A": "0.8", "B": "0.5", "C": "0.3"}


def having(question, name, **given):
    found = [e for e in drawn(question) if name in parts(e) and given.items() <= e.given.items()]
    assert found
    return found


def test_log_odds_worked_to_four_places_are_right():
    moved = 0
    for cutoff in (Decimal(n) / 100 for n in range(1, 100)):
        problem = posed("transform-scores", function="logit", cutoff=str(cutoff))
        moved += moved_by_rounding(problem, "value", *log_odds(cutoff))
    assert moved


@pytest.mark.parametrize(
    ("name", "typed", "expected"),
    [
        ("cutoff", "new cutoff = 0.20", "right"),
        ("cutoff", "score >= 0.2", "right"),
        ("cutoff", "score > 0.2", "unreadable"),
        ("cutoff", "0.2 points", "unreadable"),
        ("flagged", "policies A and B are flagged", "right"),
        ("flagged", "all but C", "right"),
        ("flagged", "A and B are not flagged", "unreadable"),
    ],
)
def test_a_rescaled_cutoff_and_its_flags(name, typed, expected):
    given = {"scores": SCORES, "factor": "0.8", "shift": "-0.04", "cutoff": "0.3"}
    problem = posed("rescale-cutoff", **given, setting="lapse")
    assert verdict(problem, name, typed) == expected


def test_a_cutoff_on_a_scale_of_points_may_say_so():
    for problem in having("rescale-cutoff", "cutoff", scale="points"):
        assert verdict(problem, "cutoff", f"{parts(problem)['cutoff'].key} points") == "right"


def test_precision_alone_is_either_of_two_metrics():
    for problem in having("rank-or-label", "metric"):
        assert verdict(problem, "metric", "precision") == "unreadable"
        is_recall = parts(problem)["metric"].answer == "sensitivity"
        assert (verdict(problem, "metric", "recall") == "right") == is_recall


def test_a_printed_line_is_told_from_one_with_other_spaces():
    for problem in having("trace-code", "printed"):
        part = parts(problem)["printed"]
        assert [part.read(line) for line in part.options] == list(part.options)
        assert verdict(problem, "printed", f"{part.key} - {part.answer}") == "right"


@pytest.mark.parametrize(
    "question",
    [
        "compare-rankings",
        "cutoff-range",
        "move-cutoff",
        "rank-or-label",
        "tie-at-cutoff",
        "transform-scores",
    ],
)
def test_each_wording_means_its_own_option(question):
    choices = [p for e in drawn(question, 10) for p in e.parts if p.kind == "choice"]
    said = [(p, name, text) for p in choices for name in p.wordings for text in p.wordings[name]]
    assert said
    assert [(text, p.read(text)) for p, _, text in said] == [(text, name) for _, name, text in said]
