import numpy as np
import pytest

from examdrill.errors import GivenError
from examdrill.model.blocks import Table
from examdrill.model.marker import mark
from tests.support import drawn, keys, parts, posed, value

# What R's boxplot(len ~ supp, ToothGrowth) draws.
TEETH = {
    "boxes": {"OJ": [8.2, 15.2, 22.7, 25.8, 30.9], "VC": [4.2, 11.2, 16.5, 23.3, 33.9]},
    "sizes": {"OJ": 30, "VC": 30},
}


def boxes(given, field="boxes"):
    return {level: np.array(figures, float) for level, figures in given[field].items()}


def row_medians(given, prefix=""):
    levels = boxes(given, f"{prefix}boxes")
    return np.repeat([b[2] for b in levels.values()], [given[f"{prefix}sizes"][n] for n in levels])


def test_keys_match_numpy():
    for problem in drawn("split-boxplots", 20):
        g, found, levels = problem.given, parts(problem), boxes(problem.given)
        first, second, _ = levels.values()
        assert not any(isinstance(block, Table) for block in problem.stem)
        if g["task"] == "read":
            assert value(found["median"]) == first[2]
            assert value(found["spread"]) == np.ptp(second[1:4])
            assert g["sizes"][found["fullest"].answer] == max(g["sizes"].values())
        elif g["task"] == "outliers":
            assert value(found["fence"]) == first[3] + 1.5 * np.ptp(first[1:4])
            off_centre = {n: abs(float(g["value"]) - b[[1, 3]].mean()) for n, b in levels.items()}
            ringed = {n for n, b in levels.items() if off_centre[n] > 2 * np.ptp(b[1:4])}
            assert set(found["beyond"].key.split(", ")) == ringed
            has_error = max(b.max() for b in levels.values()) > float(g["limit"])
            assert found["rings"].answer.startswith("Keep them") != has_error
        else:
            moves = abs(row_medians(g) - float(g["median"]))
            assert value(found["move"]) == pytest.approx(moves.mean())


def test_the_better_factor_explains_far_more_variance():
    for problem in drawn("split-boxplots", 20)[40:]:
        g = problem.given
        between = {"first": row_medians(g).var(), "second": row_medians(g, "other_").var()}
        key = parts(problem)["better"].answer
        if key == "neither":
            moved = [np.mean(row_medians(g, p) != float(g["median"])) for p in ("", "other_")]
            assert max(moved) < 0.03
        else:
            assert between.pop(key) > 2.5 * between.popitem()[1]


def test_figures_between_ticks_get_a_table():
    values = TEETH | {"sizes": {"OJ": 30, "VC": 24}}
    values["boxes"] = TEETH["boxes"] | {"VC": [4.2, 11.2, 15.5, 20.3, 33.9]}
    problem = posed("split-boxplots", **values)
    assert isinstance(problem.stem[-1], Table)
    assert (keys(problem)["median"], keys(problem)["spread"]) == ("22.7", "9.1")
    for name, typed in {"spread": "IQR = 20.3 - 11.2", "fullest": "oj"}.items():
        assert mark(problem, parts(problem)[name], typed, {}).verdict == "right"


@pytest.mark.parametrize(
    ("field", "values"),
    [
        ("sizes", {"sizes": {"OJ": 30}}),
        ("boxes", {"boxes": TEETH["boxes"] | {"VC": [4, 11, 16, 23, 60]}}),
        ("value", {"task": "outliers"}),
        ("other_boxes", {"task": "compare"}),
    ],
)
def test_impossible_values_are_refused(field, values):
    with pytest.raises(GivenError, match=f"'{field}'"):
        posed("split-boxplots", **TEETH | values)
