import subprocess

import numpy as np
import pytest
from sklearn.model_selection import KFold

from examdrill.model.marker import mark
from tests.support import drawn, parts, posed, program, value


def test_keys_match_an_average_over_every_row():
    for problem in drawn("cross-validation"):
        g, part = problem.given, parts(problem)
        cv = np.repeat(np.array(g["errors"], float), g["sizes"], axis=1).mean(axis=1)
        asked, best = g["asked"] - 1, cv.argmin()
        assert value(part.pop("cv-error")) == pytest.approx(cv[asked])
        assert part.pop("best").answer == g["values"][best]
        assert np.sort(cv)[1] - cv[best] > 0.25
        if problem.level == "easy":
            train, _ = next(KFold(len(g["sizes"])).split(np.zeros(sum(g["sizes"]))))
            assert part.pop("rows").answer == len(train)
            where = {0: "just below", len(cv) - 1: "just above"}.get(best, "between")
            assert where in part.pop("search").answer
        if "training" in g:
            training = np.array(g["training"], float)
            freer_when_larger = g["tuning"] in ("depth", "degree")
            assert all(np.diff(training) < 0 if freer_when_larger else np.diff(training) > 0)
            assert all(training < cv)
            closer = int(np.sign(training[best] - training[asked]))
            assert part.pop("fit").answer == {1: "over", 0: "neither", -1: "under"}[closer]
            report = part.pop("report")
            assert ("not sound" in report.answer) == ("training error" in report.prompt)
        if "leak" in g:
            assert part.pop("leak").answer == g["leak"]
            assert "too low" in part.pop("warning").answer
        assert not part


@pytest.mark.parametrize(
    ("tuning", "simplest"), [("lambda", "2"), ("depth", "1"), ("cp", "2"), ("k", "2")]
)
def test_a_tie_goes_to_the_least_flexible_and_says_so(tuning, simplest):
    problem = posed("cross-validation", values=[1, 2], errors=[[3, 5], [4, 4]], tuning=tuning)
    best = parts(problem)["best"]
    assert best.answer == simplest
    assert "least flexible" in best.prompt


def test_unequal_folds_have_a_reason_and_the_plain_mean_is_named_as_a_convention():
    for problem in (e for e in drawn("cross-validation") if e.level == "hard"):
        assert "each fold is one" in problem.stem[0]
        assert "plain mean" in problem.stem[2]
        for part in problem.parts:
            if diagnosis := part.diagnoses.get("unweighted-folds"):
                assert "ISLR" in diagnosis.why


def test_random_folds_need_no_reason():
    given = {"values": [1, 2], "errors": [[3, 5], [4, 5]], "setting": "repairs"}
    assert "garage" not in posed("cross-validation", **given, sizes=[51, 50]).stem[0]


def test_a_wrong_best_value_is_carried_into_the_fit():
    given = {"values": [1, 2, 3], "errors": [[9, 9], [5, 5], [7, 7]], "training": [8, 4, 2]}
    problem = posed("cross-validation", **given, tuning="depth", asked=2)
    fit = parts(problem)["fit"]
    assert fit.answer == "neither"
    assert mark(problem, fit, "underfits", {"best": "3"}).verdict == "carried"


def test_the_results_are_as_r_prints_them():
    script, expected = [], []
    for problem in drawn("cross-validation")[40:80]:
        _, *lines = problem.stem[1].text.splitlines()
        script.append(f"read.table(text = '{chr(10).join(lines)}')")
        expected += lines
    command = [program("Rscript"), "-"]
    printed = subprocess.check_output(command, input="\n".join(script) + "\n", text=True)
    assert printed.splitlines() == expected


def test_copies_are_never_dealt_out_among_folds_that_are_groups():
    assert all(problem.given.get("leak") != "copies" for problem in drawn("cross-validation"))
    given = {"values": [1, 2], "errors": [[3, 5], [4, 6]], "sizes": [100, 300], "setting": "stay"}
    assert "one ward" in posed("cross-validation", **given, leak="encoding").stem[0]
    assert "one ward" not in posed("cross-validation", **given, leak="copies").stem[0]
