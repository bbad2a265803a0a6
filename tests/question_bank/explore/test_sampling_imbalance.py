import numpy as np
import pytest
from scipy.optimize import brentq
from sklearn.model_selection import train_test_split

from examdrill.errors import GivenError
from examdrill.model.marker import mark
from tests.support import drawn, keys, parts, posed, value


def split(given):
    """Strata 0, 2, 4... are the positives of each group."""
    counts = [given[side][g] for g in given["positives"] for side in ("positives", "negatives")]
    strata = np.repeat(range(len(counts)), counts)
    size = len(strata) * given["test_percent"] // 100
    return train_test_split(strata, test_size=size, stratify=strata, random_state=0)


def test_keys_match_a_real_split_and_bayes_rule():
    for problem in drawn("sampling-imbalance", 8):
        given, asked = problem.given, parts(problem)
        train, test = split(given)
        common = np.sum(train % 2)
        rare, ratio = len(train) - common, given.get("ratio", 1)
        is_over = given["method"] == "oversampling"
        new_rare, new_common = (common / ratio, common) if is_over else (rare, rare * ratio)
        expected = {"stratum": np.sum(test == 0), "rows": new_rare + new_common}

        def fitted(p, up=new_rare / rare, down=new_common / common):
            return p * up / (p * up + (1 - p) * down)

        if "score" in given:
            score, bar = float(given["score"]), float(given["break_even"])
            true = brentq(lambda p, score=score, fitted=fitted: fitted(p) - score, 0, 1)
            expected |= {"probability": true, "cutoff": fitted(bar)}
            assert ("not worth" in asked["explain"].answer) == (true < bar)
            assert abs(true - bar) > 0.15 * true
        for name in expected.keys() & asked.keys():
            assert value(asked[name]) == pytest.approx(expected[name])


def test_the_fault_is_the_one_in_the_printed_plan():
    signs = {"oversample the data": "Copies", "each of the two": "The test", "stand.": "The rep"}
    for problem in drawn("sampling-imbalance")[40:80]:
        part = parts(problem)["fault"]
        [start] = [start for sign, start in signs.items() if sign in part.prompt] or ["The steps"]
        assert part.lettered[part.key].startswith(start)


ONE_IN_TEN = {"positives": {"All": 1000}, "negatives": {"All": 9000}, "method": "oversampling"}


def test_an_even_chance_on_balanced_data_is_the_base_rate():
    problem = posed("sampling-imbalance", **ONE_IN_TEN, test_percent=30, score=0.5, break_even=0.25)
    assert [keys(problem)[n] for n in ("rows", "probability", "cutoff")] == [
        "12600",
        "0.100",
        "0.750",
    ]
    for name, typed in (
        ("rows", "12,600 rows"),
        ("probability", "10%"),
        ("cutoff", "cutoff = 3/4"),
    ):
        assert mark(problem, parts(problem)[name], typed, {}).verdict == "right"
    assert (
        mark(problem, parts(problem)["rows"], "18000", {}).misconception == "resampled-before-split"
    )


def test_a_ratio_that_adds_no_positives_is_refused():
    with pytest.raises(GivenError, match="'ratio'"):
        posed("sampling-imbalance", **ONE_IN_TEN, test_percent=30, ratio=9)
