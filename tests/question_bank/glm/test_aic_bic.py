import pytest
from statsmodels.genmod.families import Poisson
from statsmodels.genmod.generalized_linear_model import GLM
from statsmodels.tools.eval_measures import aic, bic

from examdrill.errors import GivenError
from tests.question_bank.glm.reference import assert_keys, rank, sample
from tests.support import drawn, posed


def test_keys_match_statsmodels():
    for exercise in drawn("aic-bic"):
        g = exercise.given
        models = {"<none>": (float(g["log_likelihood"]), rank(g["terms"], g["levels"]))}
        for term, fit in g.get("moves", {}).items():
            models[term] = float(fit), rank(sorted({*g["terms"]} ^ {term}), g["levels"])
        expected = {"parameters": models["<none>"][1]}
        for name, criterion in [("aic", aic), ("bic", bic)]:
            scores = {move: criterion(fit, g["rows"], p) for move, (fit, p) in models.items()}
            expected |= {name: scores["<none>"], f"{name}-step": min(scores, key=scores.get)}
        assert_keys(exercise, expected)
        if g["from_r"]:
            printed = [line.split() for line in exercise.stem[-1].text.splitlines()[3:]]
            assert {row[0]: float(row[-1]) for row in printed} == pytest.approx(
                {move: aic(fit, g["rows"], p) for move, (fit, p) in models.items()}
            )


def test_a_real_fit():
    exog, counts = sample()
    fit = GLM(counts, exog, Poisson()).fit()
    exercise = posed(
        "aic-bic", terms=["x", "group"], levels={"group": 4}, log_likelihood=fit.llf, rows=300
    )
    assert_keys(exercise, {"parameters": 5, "aic": fit.aic, "bic": fit.bic_llf})


@pytest.mark.parametrize(
    ("moves", "reason"),
    [
        ({"a": -110}, "a:b but not a"),
        ({"a:b": -101}, "tied"),
        ({"a:b": -99}, "no lower for a larger model"),
        ({"a:b": -110, "c": -90}, "all drop or all add"),
    ],
)
def test_impossible_moves_are_refused(moves, reason):
    with pytest.raises(GivenError, match=reason):
        posed("aic-bic", terms=["a", "b", "a:b"], log_likelihood=-100, rows=200, moves=moves)
