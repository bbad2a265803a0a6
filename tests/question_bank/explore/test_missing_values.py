import numpy as np
import pytest
from scipy.stats import chi2_contingency

from examdrill.errors import GivenError
from examdrill.model.marker import mark
from tests.support import drawn, keys, parts, posed, value

# Survivors in the usual training set of the Titanic's passengers.
TITANIC = {"rows": 891, "events": 342, "missing": {"Cabin": [687, 206]}, "factors": ["Cabin"]}


def counts(given, name):
    gaps, hits = given["missing"][name]
    others = given["events"] - hits
    return np.array([[hits, gaps - hits], [others, given["rows"] - gaps - others]])


def treatment(given, name):
    p = chi2_contingency(counts(given, name), correction=False).pvalue
    share = given["missing"][name][0] / given["rows"]
    assert not 1e-6 < p < 0.2
    if p < 0.05:
        return "level" if name in given["factors"] else "flag"
    return "rows" if share < 0.01 else "column" if share > 0.85 else "fill"


def test_keys_match_scipy():
    for problem in drawn("missing-values", 20):
        g, found = problem.given, parts(problem)
        names = list(g["missing"])
        assert found["treatment"].answer == treatment(g, names[0])
        if "telling" in found:
            telling = {name for name in names if treatment(g, name) in ("flag", "level")}
            assert set(found["telling"].key.split(", ")) == (telling or {"none"})
        if "missing-rate" in found:
            cells = counts(g, names[len(names) > 1])[0]
            assert value(found["missing-rate"]) == pytest.approx(cells[0] / cells.sum())


def test_a_mostly_missing_column_can_still_tell():
    problem = posed("missing-values", **TITANIC)
    assert keys(problem)["missing-rate"] == "0.300"
    assert parts(problem)["treatment"].answer == "level"
    for typed in ("rate = 30.0%", "206/687"):
        assert mark(problem, parts(problem)["missing-rate"], typed, {}).verdict == "right"


@pytest.mark.parametrize(
    ("field", "values"),
    [
        ("events", {"events": 900}),
        ("missing", {"missing": {"Cabin": [687, 100]}}),
        ("missing", {"missing": {"Cabin": [177, 52]}}),
        ("factors", {"factors": ["Age"]}),
    ],
)
def test_impossible_or_unclear_values_are_refused(field, values):
    with pytest.raises(GivenError, match=f"'{field}'"):
        posed("missing-values", **TITANIC | values)
