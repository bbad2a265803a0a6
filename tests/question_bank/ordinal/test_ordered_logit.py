import subprocess

import numpy as np
import pytest
from scipy.stats import logistic

from examdrill.author import Code
from examdrill.errors import UserError
from examdrill.model.marker import mark
from tests.support import drawn, keys, parts, posed, program, value


def level_chances(given, first_value=None):
    """From the latent form of the model: the predictor plus logistic noise, cut into levels."""
    values = np.array(given["values"], float)
    if first_value is not None:
        values[0] = first_value
    latent = logistic(loc=np.array(given["slopes"], float) @ values)
    return np.diff(latent.cdf([-np.inf, *map(float, given["thresholds"]), np.inf]))


def odds_above(x, given):
    above = level_chances(given, x)[given["level"] :].sum()
    return above / (1 - above)


def test_keys_match_scipy():
    for problem in drawn("ordered-logit", 25):
        g, part = problem.given, parts(problem)
        chances, k = level_chances(g), g["level"]
        expected = {"level": chances[k - 1]}
        if g["task"] == "interpret":
            expected["odds-ratio"] = odds_above(3, g) / odds_above(2, g)
            assert odds_above(value(part.pop("even")), g) == pytest.approx(1)
            assert (odds_above(1, g) > odds_above(0, g)) == ("higher" in part.pop("meaning").answer)
        else:
            assert part.pop("likeliest").answer == f"level-{chances.argmax() + 1}"
            if g["task"] == "levels":
                expected |= {"at-most": chances[: k - 1].sum(), "above": chances[-1]}
            else:
                expected["above"] = chances[k - 1 :].sum()
                expected["noise"] = logistic.isf(chances[k:].sum())
        assert {name: value(p) for name, p in part.items()} == pytest.approx(expected, abs=1e-9)


def test_published_polr_example():
    problem = posed(
        "ordered-logit", thresholds=[2.203915, 4.299363], slopes=[0.61594057], values=[3.26]
    )
    found = [value(parts(problem)[name]) for name in ("at-most", "level", "above")]
    assert found == pytest.approx([0.548831, 0.359331, 0.091838], abs=1e-6)
    assert parts(problem)["likeliest"].answer == "level-1"


def test_the_likeliest_level_is_not_asked_when_two_tie():
    assert "likeliest" not in keys(
        posed("ordered-logit", thresholds=[0.5, 1.5], slopes=[1], values=[1])
    )


def test_the_likeliest_level_is_not_asked_when_four_places_would_mislead():
    model = {"thresholds": [-0.40521, 1.38702], "slopes": [1], "values": [0]}
    first, second, _ = level_chances(model)
    assert 0 < abs(first - second) < 1e-4
    assert "likeliest" not in keys(posed("ordered-logit", **model))


def test_thresholds_must_rise():
    with pytest.raises(UserError, match="'thresholds' must rise"):
        posed("ordered-logit", thresholds=[2, 1], slopes=[1], values=[1])


def test_the_top_level_may_be_found_from_the_rounded_others():
    problem = posed("ordered-logit", thresholds=[-1.2, 0.2], slopes=[1], values=[0])
    assert keys(problem)["above"] == "0.450"
    earlier = {"at-most": "0.231", "level": "0.318"}
    assert mark(problem, parts(problem)["above"], "0.451", earlier).verdict in (
        "right",
        "carried",
    )


FIT_IN_R = """
options(width = 72); set.seed(1)
train <- setNames(data.frame(matrix(rnorm(3200), ncol = 8)), paste0("x", 1:8))
score <- as.matrix(train) %*% seq(-0.8, 0.6, 0.2) + rlogis(400)
labels <- strsplit("{levels}", " ")[[1]]
train${target} <- cut(score, c(-Inf, -1, 0.2, 1.5, Inf), labels)
fit <- MASS::polr({target} ~ x1 + x2 + x3 + x4 + x5 + x6 + x7 + x8, data = train)
fit$call[[1]] <- quote(polr)
fit$coefficients <- round(fit$coefficients, 6); fit$zeta <- round(fit$zeta, 6)
cat(fit$coefficients, "\\n"); cat(fit$zeta, "\\n")
cat(predict(fit, setNames(data.frame(t(8:1 / 4)), paste0("x", 1:8)), type = "probs"), "\\n")
print(fit)
"""


@pytest.mark.parametrize(
    ("setting", "target", "levels"),
    [("injury", "severity", "Minor Moderate Serious Severe"), ("general", "level", "1 2 3 4")],
)
def test_a_fit_by_polr_prints_and_predicts_as_in_r(setting, target, levels):
    script = FIT_IN_R.format(target=target, levels=levels)
    output = subprocess.check_output([program("Rscript"), "-"], input=script, text=True)
    slopes, thresholds, chances, *printed = (line.rstrip() for line in output.splitlines())
    problem = posed(
        "ordered-logit",
        slopes=slopes.split(),
        thresholds=thresholds.split(),
        values=[n / 4 for n in range(8, 0, -1)],
        task="output",
        setting=setting,
    )
    [listing] = (block.text for block in problem.stem if isinstance(block, Code))
    assert "\n".join(printed).startswith(f"{listing}\n\nResidual Deviance")
    assert value(parts(problem)["level"]) == pytest.approx(float(chances.split()[1]), abs=1e-6)


def test_a_slope_of_zero_is_refused_only_where_it_is_to_be_explained():
    model = {"thresholds": [0, 1], "slopes": [0, 1], "values": [3, 0]}
    assert keys(posed("ordered-logit", **model))["at-most"] == "0.500"
    with pytest.raises(UserError, match="'slopes' may not start with a zero"):
        posed("ordered-logit", **model, task="interpret")


def test_the_explanation_names_the_target_and_keeps_a_small_effect():
    model = {"thresholds": [0, 1], "slopes": [0.004], "values": [3], "setting": "survey"}
    answer = parts(posed("ordered-logit", **model, task="interpret"))["meaning"].answer
    assert "the rating tends to be higher" in answer
    assert "about 0.40% higher" in answer


def test_the_likeliest_level_follows_from_mistaken_chances():
    problem = posed("ordered-logit", thresholds=[-1.9, -0.8], slopes=[-0.6], values=[3])
    likeliest, added = parts(problem)["likeliest"], {"at-most": "0.024", "level": "0.045"}
    assert likeliest.answer == "level-1"
    assert mark(problem, likeliest, "level 3", added | {"above": "0.931"}).verdict == "carried"
