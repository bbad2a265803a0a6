import numpy as np
import pytest
from sklearn.model_selection import KFold

from tests.support import drawn, parts, posed, value


def test_keys_match_an_average_over_every_row():
    for exercise in drawn("cross-validation"):
        g, part = exercise.given, parts(exercise)
        cv = np.repeat(np.array(g["errors"], float), g["sizes"], axis=1).mean(axis=1)
        asked, best = g["asked"] - 1, cv.argmin()
        assert value(part.pop("cv-error")) == pytest.approx(cv[asked])
        assert part.pop("best").answer == g["values"][best]
        assert np.sort(cv)[1] - cv[best] > 0.25
        if exercise.level == "easy":
            train, _ = next(KFold(len(g["sizes"])).split(np.zeros(sum(g["sizes"]))))
            assert part.pop("rows").answer == len(train)
        if "training" in g:
            training = np.array(g["training"], float)
            freer_when_larger = g["tuning"] in ("depth", "degree")
            assert all(np.diff(training) < 0 if freer_when_larger else np.diff(training) > 0)
            assert all(training < cv)
            closer = int(np.sign(training[best] - training[asked]))
            assert part.pop("fit").answer == {1: "over", 0: "neither", -1: "under"}[closer]
        if "leak" in g:
            assert part.pop("leak").answer == g["leak"]
            assert "too low" in part.pop("warning").answer
        assert not part


@pytest.mark.parametrize(("tuning", "simplest"), [("lambda", "2"), ("depth", "1")])
def test_a_tie_goes_to_the_least_flexible_and_says_so(tuning, simplest):
    exercise = posed("cross-validation", values=[1, 2], errors=[[3, 5], [4, 4]], tuning=tuning)
    best = parts(exercise)["best"]
    assert best.answer == simplest
    assert "least flexible" in best.prompt
