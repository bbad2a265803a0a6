import numpy as np
import pytest
from scipy.stats import logistic

from examdrill.errors import UserError
from examdrill.marker import mark
from tests.support import drawn, keys, parts, posed, value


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
    for exercise in drawn("ordered-logit", 25):
        g, part = exercise.given, parts(exercise)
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
        assert {name: value(p) for name, p in part.items()} == pytest.approx(expected)


def test_published_polr_example():
    exercise = posed(
        "ordered-logit", thresholds=[2.203915, 4.299363], slopes=[0.61594057], values=[3.26]
    )
    found = [value(parts(exercise)[name]) for name in ("at-most", "level", "above")]
    assert found == pytest.approx([0.548831, 0.359331, 0.091838], abs=1e-6)
    assert parts(exercise)["likeliest"].answer == "level-1"


def test_the_likeliest_level_is_not_asked_when_two_tie():
    assert "likeliest" not in keys(
        posed("ordered-logit", thresholds=[0.5, 1.5], slopes=[1], values=[1])
    )


def test_thresholds_must_rise():
    with pytest.raises(UserError, match="'thresholds' must rise"):
        posed("ordered-logit", thresholds=[2, 1], slopes=[1], values=[1])


def test_the_top_level_may_be_found_from_the_rounded_others():
    exercise = posed("ordered-logit", thresholds=[-1.2, 0.2], slopes=[1], values=[0])
    assert keys(exercise)["above"] == "0.450"
    earlier = {"at-most": "0.231", "level": "0.318"}
    assert mark(exercise, parts(exercise)["above"], "0.451", earlier).verdict in (
        "right",
        "carried",
    )
