import difflib
import re

import numpy as np
import pytest

from examdrill.errors import GivenError
from examdrill.model.marker import mark
from tests.support import drawn, keys, parts, posed, value

# Three columns of R's summary(airquality).
AIR = {
    "rows": 153,
    "meanings": {"Ozone": "Ozone in ppb", "Wind": "Wind in mph", "Month": "The month's number"},
    "numeric": {
        "Ozone": [1, 18, 31.5, 42.13, 63.25, 168],
        "Wind": [1.7, 7.4, 9.7, 9.958, 11.5, 20.7],
        "Month": [5, 6, 7, 6.993, 8, 9],
    },
    "missing": {"Ozone": 37},
    "focus": "Ozone",
}


def cure(given, name):
    """From what a reader sees, and what the column's meaning allows."""
    meaning = given["meanings"][name]
    if name in given.get("factors", ()):
        levels = given["factors"][name]
        rare, *others = (level.lower() for level in sorted(levels, key=levels.get))
        alike = difflib.get_close_matches(rare, others, cutoff=0.7)
        alike += [other for other in others if other in rare or other.startswith(rare)]
        return "merge" if alike and min(levels.values()) < given["rows"] / 10 else "keep"
    low, *_, high = map(float, given["numeric"][name])
    if low == high or high - low + 1 == given["rows"]:
        return "omit"
    if re.search(r": 1 \w+, 2 ", meaning):
        return "factor"
    least, most = [*map(float, given["allowed"][name]), np.inf][:2]
    return "keep" if least <= low and high <= most else "blank"


def test_keys_match_an_independent_audit():
    for problem in drawn("data-audit", 30):
        g, found = problem.given, parts(problem)
        faulty = {name for name in found["faulty"].names if cure(g, name) != "keep"}
        assert set(found["faulty"].key.split(", ")) == (faulty or {"none"})
        if g["task"] == "values":
            gaps = int(re.search(r"NA's +:(\d+)", problem.stem[-1].text)[1])
            assert value(found["missing"]) == pytest.approx(gaps / g["rows"])
        elif g["task"] == "columns":
            assert found["treatment"].answer == cure(g, g["focus"])
        else:
            _, lower, _, mean, upper, code = map(float, g["numeric"][g["focus"]])
            rest = g["rows"] - g["missing"][g["focus"]] - g["coded"]
            clean = value(found["mean"])
            assert np.average([clean, code], weights=[rest, g["coded"]]) == pytest.approx(mean)
            assert lower < clean < upper
            assert g["numeric"][g["focus"]][3] in problem.stem[-1].text


def test_a_summary_from_r():
    problem = posed("data-audit", **AIR, task="values")
    assert (keys(problem)["faulty"], keys(problem)["missing"]) == ("none", "0.242")
    assert " Mean   : 42.13   Mean   : 9.958   Mean   :6.993" in problem.stem[-1].text
    problem = posed("data-audit", **AIR, roles={"Month": "label"})
    assert mark(problem, parts(problem)["faulty"], "only month", {}).verdict == "right"


def test_a_mean_may_be_typed_with_its_unit():
    for problem in drawn("data-audit", 30)[60:]:
        part, meaning = parts(problem)["mean"], problem.given["meanings"][problem.given["focus"]]
        unit = "%" if "percentage" in meaning else " years" if "years" in meaning else ""
        assert mark(problem, part, part.key + unit, {}).verdict == "right"


@pytest.mark.parametrize(
    ("field", "values"),
    [
        ("focus", {"focus": "Temp"}),
        ("focus", {"task": "mean"}),
        ("missing", {"missing": {"Ozone": 200}}),
        ("meanings", {"factors": {"Site": {"A": 100, "B": 53}}}),
    ],
)
def test_impossible_values_are_refused(field, values):
    with pytest.raises(GivenError, match=f"'{field}'"):
        posed("data-audit", **AIR | values)
