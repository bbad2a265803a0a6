import numpy as np
import pandas as pd
import pytest
from patsy import dmatrix

from examdrill.errors import UserError
from examdrill.model.marker import mark
from tests.question_bank.four_places import assert_reads
from tests.support import drawn, keys, parts, posed, value

VEHICLES = {
    "counts": {"Sedan": 900, "Wagon": 100, "Coupe": 400, "Van": 600},
    "means": {"Sedan": 10, "Wagon": 10.8, "Coupe": 19, "Van": 11},
    "kinds": {"Sedan": "Car", "Wagon": "Car", "Coupe": "Car", "Van": "Goods"},
    "thin": "Wagon",
    "percent": True,
}


def columns(levels, crossed):
    grid = pd.DataFrame([(a, b) for a in range(levels) for b in range(crossed)], columns=["a", "b"])
    return dmatrix("C(a) * C(b)", grid).shape[1]


def test_keys_match_numpy_and_a_design_matrix():
    verdicts = set()
    for problem in drawn("combine-levels", 15):
        g, part = problem.given, parts(problem)
        thin, means = g["thin"], {name: float(mean) for name, mean in g["means"].items()}
        counts = {name: int(count) for name, count in g["counts"].items()}
        near = {name for name in means if abs(np.log(means[name] / means[thin])) < 0.2}
        related = {name for name in means if g["kinds"][name] == g["kinds"][thin]}
        merged = {thin, g["proposed"]} if g.get("proposed") else near & related
        assert thin == min(counts, key=counts.get)
        pooled = np.average([means[n] for n in merged], weights=[counts[n] for n in merged])
        assert value(part["pooled"]) == pytest.approx(pooled)
        left = len(means) - len(merged) + 1
        if problem.level == "hard":
            crossed = int(g["crossed"])
            assert set(part["group"].key.split(", ")) == merged - {thin}
            assert value(part["saved"]) == columns(len(means), crossed) - columns(left, crossed)
            continue
        assert value(part["coefficients"]) == columns(left, 1) - 1
        if problem.level == "medium":
            assert {part["partner"].answer, thin} == merged
        else:
            verdict = "target" if merged - near else "meaning" if merged - related else "merge"
            assert part["verdict"].answer == verdict
            verdicts.add(verdict)
    assert len(verdicts) == 3


def test_a_given_table():
    problem = posed("combine-levels", **VEHICLES)
    assert keys(problem) | {"explain": ""} == {
        "partner": "A",
        "pooled": "10.08",
        "coefficients": "2",
        "explain": "",
    }
    assert_reads(problem, "pooled", ["10.08%", "(9000 + 1080) / 1000"], ["10.4%"])
    assert_reads(problem, "coefficients", ["2 dummies", "two parameters"], ["3"])
    assert mark(problem, parts(problem)["pooled"], "10.97", {"partner": "Van"}).verdict == "carried"


def test_a_gap_that_could_be_judged_either_way_is_refused():
    with pytest.raises(UserError, match="'means' has 'Coupe' neither close"):
        posed("combine-levels", **VEHICLES | {"means": VEHICLES["means"] | {"Coupe": 13}})
