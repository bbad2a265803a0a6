from itertools import product

import numpy as np
import pytest

from examdrill.errors import UserError
from tests.question_bank.cutoffs.measures import arrays, measure
from tests.question_bank.cutoffs.reference import cases, scaled
from tests.support import drawn, parts, posed

# Scores spread over the whole range, whose outcomes follow no pattern.
SCORES = np.arange(1, 200) * scaled("0.005")
ACTUAL = np.random.RandomState(1).rand(len(SCORES)) < 0.5


def result(goal, actual, scores, cutoff, k):
    if goal == "top-k":
        return actual[np.argsort(-scores)[:k]].mean()
    return measure(goal, actual, scores, cutoff)


def can_change(update, g):
    """Whether the update moves the goal's metric on a large batch."""
    cutoff = scaled(g["cutoff"])
    below, above = SCORES[cutoff > SCORES], SCORES[cutoff <= SCORES]
    shuffle = np.random.RandomState(2).permutation
    updated = {
        "halved": [(SCORES / 2, cutoff)],
        "raised": [(SCORES, (scaled(1) + cutoff) / 2)],
        "shuffled": [(np.concatenate([shuffle(below), shuffle(above)]), cutoff) for _ in range(5)],
    }[update]
    before = result(g["goal"], ACTUAL, SCORES, cutoff, g.get("k"))
    return any(result(g["goal"], ACTUAL, *after, g.get("k")) != before for after in updated)


def test_keys_match_what_the_metrics_do():
    for problem in drawn("rank-or-label"):
        g, part = problem.given, parts(problem)
        assert part["metric"].answer == g["goal"]
        assert part["need"].answer == ("labels" if can_change("raised", g) else "ranking")
        if "update" in g:
            assert part["update"].answer == ("yes" if can_change(g["update"], g) else "no")
        if "outcomes" in g:
            first, second = (
                result(g["goal"], *arrays(g["outcomes"], g[model]), scaled(g["cutoff"]), g.get("k"))
                for model in ("first", "second")
            )
            winner = "first" if first > second else "second" if first < second else "equal"
            assert part["model"].answer == winner


def test_the_written_part_is_asked_alike_whatever_the_keys():
    essays = [parts(problem)["justify"] for problem in drawn("rank-or-label")]
    assert len({essay.prompt for essay in essays}) == 1
    assert len({essay.checklist[1] for essay in essays}) >= 6
    assert not any("$k$" in essay.answer for essay in essays)


@pytest.mark.parametrize(("proposal", "verdict"), [("auc", "I agree"), ("accuracy", "I disagree")])
def test_a_given_proposal_is_answered(proposal, verdict):
    assert verdict in parts(posed("rank-or-label", goal="auc", proposal=proposal))["justify"].answer


def test_the_stem_names_no_metric():
    for problem in drawn("rank-or-label"):
        stem = " ".join(block for block in problem.stem if isinstance(block, str)).lower()
        assert not any(
            word in stem for word in ("auc", "rank", "label", "precision", problem.given["goal"])
        )


FIRST = cases("P 0.80+, Q 0.60+, R 0.95-, S 0.40-, T 0.20-")
TRIAL = {
    "outcomes": FIRST["outcomes"],
    "first": FIRST["scores"],
    "second": {"P": 0.95, "Q": 0.85, "R": 0.55, "S": 0.40, "T": 0.20},
}


@pytest.mark.parametrize(
    ("goal", "winner"), [({"goal": "top-k", "k": 2}, "second"), ({"goal": "accuracy"}, "equal")]
)
def test_the_same_labels_with_different_rankings(goal, winner):
    assert parts(posed("rank-or-label", **goal, **TRIAL))["model"].answer == winner


@pytest.mark.parametrize(
    ("given", "field"),
    [
        ({"goal": "top-k"}, "k"),
        ({"goal": "auc", "first": TRIAL["first"]}, "first"),
        ({"goal": "precision", "cutoff": 0.99, **TRIAL}, "first"),
        ({"goal": "top-k", "k": 2, **TRIAL, "second": dict.fromkeys("PQRST", 0.5)}, "k"),
    ],
)
def test_impossible_values_are_refused(given, field):
    with pytest.raises(UserError, match=f"field '{field}'"):
        posed("rank-or-label", **given)


def test_the_working_for_auc_counts_the_pairs():
    tied = TRIAL | {"second": TRIAL["second"] | {"R": 0.85}}
    _, first, second = parts(posed("rank-or-label", goal="auc", **tied))["model"].steps
    assert "2 for P and 2 for Q" in first
    assert "3 for P and 2.5 for Q" in second


@pytest.mark.parametrize(
    ("given", "aim", "rival"),
    [
        (
            {"setting": "readmission", "goal": "precision", "proposal": "top-k"},
            "what share of the visits that it pays for are needed",
            "top-scoring discharges end in readmission",
        ),
        (
            {"setting": "fraud", "goal": "top-k", "k": 25, "proposal": "specificity"},
            "among the 25 invoices that the investigators open",
            "honest invoices are not flagged",
        ),
    ],
)
def test_the_model_answer_states_the_goal_and_what_the_proposal_would_tell(given, aim, rival):
    answer = parts(posed("rank-or-label", **given))["justify"].answer
    assert aim in answer
    assert rival in answer


def test_every_goal_has_its_own_model_answer_which_meets_its_checklist():
    goals = ["auc", "top-k", "sensitivity", "specificity", "precision", "accuracy"]
    aims = set()
    for setting, goal in product(["claims", "lapse", "fraud", "readmission"], goals):
        k = 20 if goal == "top-k" else None
        part = parts(posed("rank-or-label", setting=setting, goal=goal, k=k))["justify"]
        aims.add(part.answer.split(". ")[0])
        *_, tie_in, weakness = part.checklist
        assert tie_in.partition(": it ")[2] in part.answer
        assert part.answer.endswith(weakness.partition("For example: ")[2])
    assert len(aims) == 24
