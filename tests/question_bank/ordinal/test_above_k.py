from itertools import combinations

import numpy as np
import pytest
from scipy.special import expit

from examdrill.errors import UserError
from examdrill.model.marker import mark
from tests.support import drawn, keys, parts, posed, value


def widest_z(estimates):
    pairs = combinations(np.array(estimates, float), 2)
    return max(abs(a[0] - b[0]) / np.hypot(a[1], b[1]) for a, b in pairs)


def one_slope_will_do(estimates):
    return bool(widest_z(estimates) <= 2)


def with_slopes(first, second=((-0.3, 0.1), (-0.3, 0.1))):
    return parts(posed("above-k", above=[0.7, 0.25], slopes=[first, second], setting="injury"))


def drawn_slopes():
    problems = (e for e in drawn("above-k", 100) if e.level == "hard")
    return [(np.array(e.given["slopes"], float), parts(e)["one-slope"]) for e in problems]


def test_keys_match_a_linear_solve():
    for problem in drawn("above-k"):
        g, part = problem.given, parts(problem)
        above, k = np.array(g["above"], float), g["level"]
        tails = [1, *(expit(above) if g["scale"] == "log-odds" else above)]
        chances = np.linalg.solve(np.triu(np.ones((len(tails), len(tails)))), tails)
        assert value(part.pop("level")) == pytest.approx(chances[k - 1])
        if "actual" in g:
            assert list(part.pop("recoded").answer) == [n for n, y in g["actual"].items() if y >= k]
            assert value(part.pop("lowest")) == pytest.approx(chances[0])
        if "counts" in g:
            levels = np.repeat(np.arange(len(tails)) + 1, g["counts"])
            assert part.pop("positives").answer == (levels >= k).sum()
            assert part.pop("likeliest").answer == f"level-{chances.argmax() + 1}"
        if "slopes" in g:
            first, second = map(one_slope_will_do, g["slopes"])
            assert (
                part.pop("one-slope").answer
                == [["neither", "second"], ["first", "both"]][first][second]
            )
            assert part.pop("advice").answer.startswith("Switch") == (first and second)
        assert not part


def test_the_predictions_alone_are_enough():
    assert keys(posed("above-k", above=[0.7, 0.25])) == {"level": "0.45", "likeliest": "B"}


def test_crossed_predictions_are_refused():
    with pytest.raises(UserError, match="'above' may not rise"):
        posed("above-k", above=[0.3, 0.4])


@pytest.mark.parametrize(
    ("other", "advice", "is_borderline"),
    [(0.35, "Switch", False), (0.43, "Switch", True), (0.5, "Keep", True), (0.6, "Keep", False)],
)
def test_the_advice_is_as_firm_as_the_gap_in_standard_errors(other, advice, is_borderline):
    part = with_slopes([[0.3, 0.05], [other, 0.05]])
    assert part["one-slope"].answer == ("both" if advice == "Switch" else "second")
    assert part["advice"].answer.startswith(advice)
    assert ("borderline" in part["advice"].answer) == is_borderline


def test_the_advice_gives_the_odds_ratios_of_the_feature_with_that_sign():
    answer = with_slopes([[-0.3, 0.05], [-0.9, 0.05]], [[0.3, 0.1], [0.3, 0.1]])["advice"].answer
    assert "between 0.41 and 0.74 for each extra safety star" in answer


def test_drawn_slopes_plainly_agree_or_plainly_differ():
    z = np.array([widest_z(fits) for slopes, _ in drawn_slopes() for fits in slopes])
    assert ((z < 1.5) | (z > 3)).all()


def test_no_size_of_gap_or_of_error_tells_which_slopes_can_be_shared():
    features = [fits for slopes, _ in drawn_slopes() for fits in slopes]
    gaps = np.array([np.ptp(fits[:, 0]) for fits in features])
    shared = np.array([one_slope_will_do(fits) for fits in features])
    errors = np.array([fits[:, 1].max() for fits in features])
    assert max(np.mean((gaps <= limit) == shared) for limit in gaps) < 0.73
    assert max(np.mean((errors >= limit) == shared) for limit in errors) < 0.73
    assert np.mean(["ignored-slope-errors" in part.traps for _, part in drawn_slopes()]) > 0.8


def test_the_worst_level_is_the_rarest():
    for g in (problem.given for problem in drawn("above-k") if "counts" in problem.given):
        assert g["counts"][0 if g["setting"] == "survey" else -1] == min(g["counts"])


def test_the_likeliest_level_follows_from_a_mistaken_chance():
    problem = posed("above-k", above=[0.9, 0.6, 0.2], level=2)
    likeliest = parts(problem)["likeliest"]
    assert likeliest.answer == "level-3"
    assert mark(problem, likeliest, "level 2", {"level": "0.9"}).verdict == "carried"
    assert mark(problem, likeliest, "level 2", {"level": "0.3"}).verdict == "wrong"
