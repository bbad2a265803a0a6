import pandas as pd
import pytest

from examdrill.model.marker import mark
from tests.question_bank.four_places import assert_reads
from tests.support import drawn, keys, parts, posed, value

FLAWS = {
    "undefined": ("aic-forest", "aic-boosted"),
    "none": ("aic-glms", "same-folds"),
    "flexible": ("deviance", "depths"),
    "data": ("fewer-rows", "other-year"),
}


def test_judgements_follow_the_table_with_a_clear_margin():
    chosen = set()
    for problem in drawn("recommend-model"):
        g, part = problem.given, parts(problem)
        scores = pd.DataFrame({"train": g["train"], "test": g["test"]}).astype(float)
        assert g["metric"] == "RMSE" or 0.5 < scores.min(axis=None) < scores.max(axis=None) < 1
        loss = scores if g["metric"] == "RMSE" else -scores
        gaps, ranked = (loss.test - loss.train).sort_values(), loss.test.sort_values()
        assert gaps.iloc[0] > 0 and gaps.iloc[-1] > 2 * gaps.iloc[-2]
        assert (ranked.diff() / ranked.abs()).min() > 0.015
        readable = ranked[["glm", "tree"]]
        must_explain = g["goal"] == "explain"
        if problem.level == "hard":
            gain = 100 - 100 * ranked[["forest", "boosted"]].min() / readable.min()
            assert value(part["gain"]) == pytest.approx(gain)
            assert abs(gain - float(g["worth"])) > 1
            assert part["remedy"].answer == f"curb-{gaps.idxmax()}"
            must_explain = gain < float(g["worth"])
        else:
            assert part["overfit"].answer == gaps.idxmax()
        if problem.level == "medium":
            assert g["plan"] in FLAWS[part["fair"].answer]
        assert part["model"].answer == (readable if must_explain else ranked).idxmin()
        chosen.add(part["model"].answer)
    assert len(chosen) == 4


def test_two_given_models():
    scores = {"train": {"glm": 98, "boosted": 80}, "test": {"glm": 100, "boosted": 95}}
    problem = posed("recommend-model", **scores, metric="RMSE", worth=5.2)
    assert keys(problem)["gain"] == "5.0"
    assert_reads(problem, "model", ["GLM", "the glm"], ["GBM"])
    assert mark(problem, parts(problem)["model"], "boosting", {"gain": "5.3"}).verdict == "carried"


def test_a_gain_in_rmse_is_a_fall():
    train, test = {"glm": 98, "forest": 80}, {"glm": 100, "forest": 92}
    problem = posed("recommend-model", train=train, test=test, metric="RMSE", worth=4)
    assert_reads(problem, "gain", ["8%", "8% lower", "improves by 8%"], ["8% higher"])
