"""Forests, boosting, importance and partial dependence, against numpy, scipy and scikit-learn."""

import re

import numpy as np
import pytest
from pytest import approx
from scipy.stats import hypergeom
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
from sklearn.inspection import partial_dependence
from sklearn.tree import DecisionTreeRegressor

from examdrill.errors import UserError
from tests.question_bank.four_places import assert_reads
from tests.question_bank.trees.test_tree_regions import walk
from tests.support import drawn, keys, parts, posed, value


def floats(rows):
    return np.array(list(rows), dtype=float)


def sample(size):
    rng = np.random.default_rng(1)
    x = rng.uniform(size=(size, 3))
    return x, 10 + 6 * x[:, 0] + 3 * (x[:, 1] > 0.5) + rng.normal(size=size)


def test_forest_keys():
    for problem in drawn("forest-tuning", 20):
        g, asked = problem.given, parts(problem)
        wanted, splits = {"once": (1, 1), "three-splits": (1, 3), "pair": (2, 1)}[g["left_out"]]
        chance = hypergeom.pmf(0, g["predictors"], wanted, g["mtry"]) ** splits
        assert value(asked["left-out"]) == approx(chance)
        means = np.ma.array(floats(g["predictions"].values()), mask=list(g["times"].values()))
        if "actual" in g:
            gaps = floats(g["actual"].values()) - means.mean(axis=1)
            assert value(asked["error"]) == approx(np.mean(gaps**2))
        else:
            assert value(asked["out-of-bag"]) == approx(means.mean())
        if g["tuning"]:
            tried, _, errors = floats(g["tuning"]).T
            assert value(asked["mtry"]) == tried[errors.argmin()]
            assert np.sort(errors)[1] > 1.02 * errors.min()


@pytest.mark.filterwarnings("ignore:Some inputs do not have OOB scores")
def test_a_real_forests_out_of_bag_prediction():
    x, y = sample(30)
    forest = RandomForestRegressor(8, oob_score=True, random_state=0).fit(x, y)
    times = [int(np.sum(rows == 0)) for rows in forest.estimators_samples_]
    each = [round(tree.predict(x[:1])[0], 8) for tree in forest.estimators_]
    problem = posed(
        "forest-tuning", predictors=9, mtry=3, times={"A": times}, predictions={"A": each}
    )
    assert value(parts(problem)["out-of-bag"]) == approx(forest.oob_prediction_[0])
    assert_reads(problem, "left-out", ["2/3", "0.667", "(9-3)/9", "66.7%"], ["1/3"])


def test_boosting_keys():
    for problem in drawn("boosting-tuning", 20):
        g, asked = problem.given, parts(problem)
        if g["curve"]:
            rounds, training, errors = floats(g["curve"]).T
            best = rounds[errors.argmin()]
            assert value(asked["rounds"]) == best and all(np.diff(training) < 0)
            expected = best * float(g["rate"]) / float(g["new_rate"])
            offered = floats(text.replace(",", "") for text in asked["new-rate"].options)
            assert list(offered[abs(np.log(offered / expected)) < 0.4]) == [approx(expected)]
            assert asked["new-rate"].answer == f"{expected:,.0f}"
        else:
            _, depths, rounds, _, errors = floats(g["runs"]).T
            assert value(asked["depth"]) == depths[errors.argmin()]
            unfinished = ", ".join(np.array(list("ABCDEF"))[rounds > 800])
            assert asked["extend"].key == (unfinished or "none")
        if "used" in g:
            assert (
                asked["fit"].answer == ["neither", "over", "under"][int(np.sign(g["used"] - best))]
            )
        if "leaves" in g:
            start, _, total = floats(g["leaves"])
            assert value(asked["prediction"]) == approx(start + float(g["rate"]) * total)


def test_a_real_boosted_model_goes_negative_on_positive_data():
    x, y = [[1, 1], [0, 1], [1, 0]], [10, 1, 1]
    model = GradientBoostingRegressor(n_estimators=60, learning_rate=0.2, max_depth=1).fit(x, y)
    total = sum(tree.predict([[0, 0]])[0] for [tree] in model.estimators_)
    curve = [[20, 3, 5], [40, 2, 4], [60, 1, 6]]
    problem = posed("boosting-tuning", rate=0.2, curve=curve, leaves=[4, 60, round(total, 8)])
    assert value(parts(problem)["prediction"]) == approx(model.predict([[0, 0]])[0])
    assert value(parts(problem)["prediction"]) < 0
    assert_reads(problem, "rounds", ["40", "40 trees", "nrounds = 40"], ["60"])


def test_importance_keys():
    for problem in drawn("variable-importance", 20):
        g, asked = problem.given, parts(problem)
        totals = {name: float(size) for name, size in g.get("importance", {}).items()}
        for _, name, figures in g["splits"]:
            totals[name] = totals.get(name, 0) + np.subtract.reduce(floats(figures))
        order = sorted(totals, key=totals.get, reverse=True)
        own, (a, b, c, *_) = totals[g["variable"]], map(totals.get, order)
        if "share" in asked:
            name = re.search(r"`(\w+)`", asked["share"].prompt)[1]
            assert value(asked["share"]) == approx(100 * totals[name] / sum(totals.values()))
        else:
            assert value(asked["importance"]) == approx(own / 2)
            assert value(asked["relative"]) == approx(100 * own / a)
        if g["splits"]:
            assert asked["order"].key == " > ".join(order)
            continue
        effect = "covered" if g["variable"] in g["twins"] else "minor" if own < 10 else "worse"
        assert asked["drop"].answer == effect
        holds = {"twice": a > 2 * c, "together": b + c > a, "used": True}
        sound = ["I" * n for n, kind in enumerate(g["statements"], 1) if holds.get(kind)]
        assert asked["statements"].key == (", ".join(sound) or "none")


def test_a_real_trees_importances():
    model = DecisionTreeRegressor(max_depth=3, random_state=0).fit(*sample(60))
    tree = model.tree_
    rss = np.round(tree.impurity * tree.n_node_samples, 8)
    splits = [
        [1, f"x{feature}", list(rss[[node, tree.children_left[node], tree.children_right[node]]])]
        for node, feature in enumerate(tree.feature)
        if feature >= 0
    ]
    problem = posed("variable-importance", splits=splits, variable="x1")
    share = model.feature_importances_[1]
    assert value(parts(problem)["share"]) == approx(100 * share)
    assert_reads(problem, "share", [f"{share:.1%}", f"{100 * share:.2f}"], [f"{1 - share:.1%}"])


class Printed(RegressorMixin, BaseEstimator):
    def __init__(self, given):
        self.given, self.fitted_ = given, True

    def fit(self, x, y):
        return self

    def predict(self, x):
        nodes, names = self.given["tree"], self.given["columns"]
        return floats(nodes[str(walk(nodes, dict(zip(names, row, strict=True))))] for row in x)


def test_partial_dependence_keys():
    for problem in drawn("partial-dependence", 20):
        g, asked = problem.given, parts(problem)
        x = np.repeat(floats(g["columns"].values()).T, g["sizes"] or 1, axis=0)
        [means] = partial_dependence(Printed(g), x, [0], custom_values={0: floats(g["at"])}).average
        assert value(asked["dependence"]) == approx(means[-1] - means[:-1].sum())
        curve = {float(at): (float(height), cases) for at, height, cases in g["curve"]}
        prompt = (asked.get("conclusion") or asked["change"]).prompt
        ends = [curve[float(n.replace(",", ""))] for n in re.findall(r"\d[\d,]*\b", prompt)]
        (first, few), (second, others) = ends
        if "change" in asked:
            assert value(asked["change"]) == first - second
            continue
        faults = {
            "causal": "make" in prompt,
            "every": "any" in prompt.split(),
            "sparse": min(few, others) < 100,
            "reversed": ("higher" in prompt) != ((first > second) != ("make" in prompt)),
        }
        found = [fault for fault, is_made in faults.items() if is_made]
        assert (found or ["sound"]) == [asked["conclusion"].answer]


def test_a_given_partial_dependence():
    tree = {"1": "x < 3", "2": "10", "3": "z < 1", "6": "20", "7": "50"}
    given = {"tree": tree, "columns": {"x": [1, 5, 2], "z": [0, 2, 0]}, "at": [1, 5]}
    problem = posed("partial-dependence", **given)
    assert keys(problem) == {"dependence": "20.00"}
    assert_reads(problem, "dependence", ["20", "rises by 20"], ["40", "falls by 20"])
    with pytest.raises(UserError, match="sizes"):
        posed("partial-dependence", **given, sizes=[1, 2])
