import re

import numpy as np
import pytest
from sklearn.model_selection import KFold, LeaveOneOut

from tests.question_bank.four_places import assert_reads, assert_right, decimals, kept
from tests.support import drawn, keys, parts, posed, value


def predictor(given):
    """Given only leverages, the x that has them: a drawn x rises, so each sign is tried in turn."""
    if given.get("x"):
        return np.array(given["x"], float)
    sizes = np.sqrt(np.array(given["leverages"], float) - 0.2)
    return min(
        (sizes * np.where(np.arange(5) < n, -1, 1) for n in range(5)), key=lambda x: abs(x.sum())
    )


def test_keys_match_refitting_without_each_case():
    for problem in drawn("loocv"):
        g, part = problem.given, parts(problem)
        x, residuals, case = predictor(g), np.array(g["residuals"], float), int(g["asked"]) - 1
        y = 3 + 2 * x + residuals
        assert np.polyfit(x, y, 1) == pytest.approx([2, 3])
        misses = np.array(
            [
                y[i] - np.polyval(np.polyfit(x[rest], y[rest], 1), x[i])
                for rest, [i] in LeaveOneOut().split(x)
            ]
        )
        assert value(part["loocv"]) == pytest.approx(np.mean(misses**2))
        rows, models = np.arange(int(g["rows"])), int(g["models"])
        fits = LeaveOneOut().get_n_splits(rows)
        if problem.level == "easy":
            assert value(part["miss"]) == pytest.approx(misses[case])
            assert value(part["fits"]) == models * fits
        elif problem.level == "hard":
            assert value(part["leverage"]) == pytest.approx(1 - residuals[case] / misses[case])
            assert value(part["fits"]) == models * (fits - KFold(int(g["folds"])).get_n_splits())
        else:
            methods = ("halves", "5-fold cross-validation", "10-fold cross-validation", "LOOCV")
            letters = [re.search(rf"{m} \((.)\)", part["bias"].prompt)[1] for m in methods]
            assert part["bias"].key == " > ".join(letters)
            expected = (
                "higher-fixed"
                if "estimate from LOOCV" in part["variance"].prompt
                else "lower-random"
            )
            assert part["variance"].answer == expected


def test_working_to_four_places():
    for problem in drawn("loocv")[:80]:
        pairs = zip(*(decimals(problem.given[f]) for f in ("residuals", "leverages")), strict=True)
        assert_right(problem, loocv=[sum(kept(kept(e / (1 - h)) ** 2) for e, h in pairs) / 5])


def test_given_residuals_and_leverages():
    problem = posed("loocv", residuals=[0.3, -0.4, -0.1, 0.2], leverages=[0.7, 0.3, 0.3, 0.7])
    assert [keys(problem)[name] for name in ("fits", "miss", "loocv")] == ["300", "1.00", "0.45"]
    assert_reads(problem, "loocv", ["CV = 0.448", "about .45"], ["0.17"])
