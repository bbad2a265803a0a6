import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet, fcluster, linkage
from scipy.spatial.distance import cdist, squareform

from examdrill.errors import GivenError
from tests.support import drawn, keys, parts, posed, value


def test_the_next_merge_matches_scipy():
    for exercise in (e for e in drawn("linkage") if "points" in e.given):
        g, part = exercise.given, parts(exercise)
        names, points = np.array([*g["points"]]), np.array([*g["points"].values()], float)
        tree = linkage(points, g["method"])

        def clusters(count, names=names, tree=tree):
            labels = fcluster(tree, count, "maxclust")
            return {tuple(names[labels == label]) for label in labels}

        assert clusters(3) == set(map(tuple, g["clusters"]))
        [merged] = clusters(2) - clusters(3)
        assert set(part["merge"].answer) & set(names) == set(merged)
        across = cdist(*(points[np.isin(names, cluster)] for cluster in g["clusters"][:2]))
        expected = {"single": across.min(), "complete": across.max(), "average": across.mean()}
        assert value(part["distance"]) == pytest.approx(expected[g["method"]])


def test_cuts_match_scipy():
    for exercise in (e for e in drawn("linkage") if "cut" in e.given):
        g, part = exercise.given, parts(exercise)
        names = list(g["distances"])
        tree = linkage(squareform(np.array([*g["distances"].values()], float)), g["method"])
        first, second = map(names.index, g["pair"])
        labels = fcluster(tree, float(g["cut"]), "distance")
        assert value(part["height"]) == pytest.approx(squareform(cophenet(tree))[first, second])
        assert part["count"].answer == labels.max()
        together = {
            name for name, label in zip(names, labels, strict=True) if label == labels[first]
        }
        assert set(part["members"].answer) == together - {names[first]}


def test_reference_value():
    points = {"A": [-1, 0], "B": [1, 1], "C": [5, 10]}
    exercise = posed("linkage", points=points, clusters=[["A", "B"], ["C"]], method="complete")
    assert keys(exercise) == {"distance": "11.66"}


def test_a_tie_is_refused_only_if_it_matters():
    evenly_spaced = {"points": {"A": [0, 0], "B": [1, 0], "C": [2, 0]}, "cut": "1.5"}
    assert keys(posed("linkage", **evenly_spaced, method="single"))["count"] == "1"
    with pytest.raises(GivenError, match="'points'"):
        posed("linkage", **evenly_spaced, method="complete")
