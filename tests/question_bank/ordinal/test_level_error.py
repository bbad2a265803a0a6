import numpy as np
import pytest
from scipy.stats import binomtest, ttest_ind
from sklearn.metrics import accuracy_score, mean_absolute_error

from examdrill.errors import UserError
from examdrill.model.marker import mark
from tests.support import drawn, keys, parts, posed, value


def measures(given):
    """Accuracy, mean level error and the share far off, for each model."""
    if given["matrices"]:
        pairs = [
            np.repeat(list(np.ndindex(np.shape(m))), np.ravel(m), axis=0).T
            for m in given["matrices"]
        ]
    else:
        pairs = [np.array([given["actual"], row]) for row in given["predicted"]]
    return [
        (accuracy_score(a, p), mean_absolute_error(a, p), np.mean(abs(a - p) >= 2))
        for a, p in pairs
    ]


def test_keys_match_scikit_learn():
    for problem in drawn("level-error", 30):
        part, (first, *others) = parts(problem), measures(problem.given)
        for name, expected in zip(("accuracy", "mean-error", "far-share"), first, strict=True):
            assert name not in part or value(part[name]) == pytest.approx(expected)
        for second in others:
            wins = np.subtract(second, first) * [1, -1, -1] > 0
            assert part["better"].answer == (
                "+".join(np.array(["accuracy", "mean", "far"])[wins]) or "none"
            )
        if goal := problem.given.get("goal"):
            winner = 1 + wins[["exact", "distance", "far"].index(goal)]
            assert part["advice"].answer.startswith((f"Use Model {winner}.", f"Model {winner} is"))
            assert 0 < wins.sum() < 3


def test_a_tie_is_not_a_win():
    problem = posed(
        "level-error", actual=[1, 2, 3, 4], predicted=[[4, 2, 3, 4], [3, 2, 3, 4]], goal="far"
    )
    assert parts(problem)["better"].answer == "mean"
    assert parts(problem)["advice"].answer.startswith("This test favours neither")


def test_a_matrix_can_be_given():
    problem = posed("level-error", matrices=[[[5, 2, 1], [1, 6, 1], [1, 0, 3]]])
    assert keys(problem) == {"accuracy": "0.700", "mean-error": "0.400", "far-share": "0.100"}


def test_two_matrices_must_cover_the_same_cases():
    with pytest.raises(UserError, match="same row totals"):
        posed("level-error", matrices=[np.eye(3).tolist(), np.ones((3, 3)).tolist()])


def costs(matrix, goal):
    actual, predicted = np.repeat(list(np.ndindex(np.shape(matrix))), np.ravel(matrix), axis=0).T
    off = abs(actual - predicted)
    return {"exact": off > 0, "distance": off, "far": off > 1}[goal].astype(float)


def test_drawn_advice_is_firm_just_where_a_t_test_is():
    firm = []
    for problem in (e for e in drawn("level-error", 60) if e.level == "hard"):
        g = problem.given
        p = ttest_ind(*(costs(matrix, g["goal"]) for matrix in g["matrices"])).pvalue
        firm.append(parts(problem)["advice"].answer.startswith("Use"))
        assert p < 0.01 if firm[-1] else p > 0.3
    assert 0.3 < np.mean(firm) < 0.7


@pytest.mark.parametrize(("only_first", "only_second"), [(4, 3), (5, 0), (6, 0), (9, 3), (20, 5)])
def test_advice_on_lists_is_firm_just_where_mcnemars_test_is(only_first, only_second):
    both = [(3, 3)] * 30
    predicted = np.transpose([(3, 1)] * only_first + [(1, 3)] * only_second + both).tolist()
    problem = posed("level-error", actual=[1] * len(predicted[0]), predicted=predicted, goal="far")
    is_real = binomtest(only_first, only_first + only_second).pvalue < 0.05
    opening = "Use Model 2." if is_real else "Model 2 is ahead, but"
    assert parts(problem)["advice"].answer.startswith(opening)


def test_the_better_model_follows_from_a_mistaken_measure():
    problem = posed("level-error", actual=[1] * 5, predicted=[[4, 3, 1, 1, 1], [2, 2, 3, 1, 1]])
    better = parts(problem)["better"]
    assert better.answer == "mean+far"
    assert mark(problem, better, "far off", {"mean-error": "0.4"}).verdict == "carried"
    assert mark(problem, better, "far off", {"mean-error": "1"}).verdict == "wrong"


def test_a_rounded_answer_does_not_break_a_tie():
    problem = posed("level-error", actual=[1, 1, 1], predicted=[[1, 2, 2], [1, 2, 2]])
    assert mark(problem, parts(problem)["better"], "accuracy", {"accuracy": "0.333"}).credit == 0


def test_a_rare_result_is_not_the_odd_option_out():
    problem = posed("level-error", actual=[1, 2, 3, 4], predicted=[[4, 2, 3, 4], [3, 2, 3, 4]])
    assert len(parts(problem)["better"].options) == 8
