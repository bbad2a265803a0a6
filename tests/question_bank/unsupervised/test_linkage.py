import re

import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet, fcluster, linkage
from scipy.spatial.distance import cdist, squareform

from examdrill.errors import GivenError
from examdrill.model.marker import mark
from examdrill.model.plots.text import draw_text
from tests.support import drawn, keys, parts, posed, value


def test_the_next_merge_matches_scipy():
    for problem in (e for e in drawn("linkage") if "points" in e.given):
        g, part = problem.given, parts(problem)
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
    for problem in (e for e in drawn("linkage") if "cut" in e.given):
        g, part = problem.given, parts(problem)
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
    problem = posed("linkage", points=points, clusters=[["A", "B"], ["C"]], method="complete")
    assert keys(problem) == {"distance": "11.66"}


def test_a_tie_is_refused_only_if_it_matters():
    evenly_spaced = {"points": {"A": [0, 0], "B": [1, 0], "C": [2, 0]}, "cut": "1.5"}
    assert keys(posed("linkage", **evenly_spaced, method="single"))["count"] == "1"
    with pytest.raises(GivenError, match="'points'"):
        posed("linkage", **evenly_spaced, method="complete")


# Single, average and complete linkage join A to C at 4, 6 and 8.
TRIANGLE = {"A": [], "B": [3], "C": [4, 8], "D": [20, 21, 22]}


def test_a_lower_triangle_is_the_whole_matrix():
    whole = dict(zip("ABCD", squareform([3, 4, 20, 8, 21, 22]).tolist(), strict=True))
    with_diagonal = {name: [*row, 0] for name, row in TRIANGLE.items()}
    first, *others = (
        posed("linkage", distances=d, cut=7) for d in (whole, TRIANGLE, with_diagonal)
    )
    assert all((e.stem, e.parts) == (first.stem, first.parts) for e in others)


def test_another_linkage_is_followed_through_the_cut():
    problem = posed("linkage", distances=TRIANGLE, cut=7, pair=["A", "C"], method="complete")
    assert keys(problem) == {"height": "8.00", "count": "3", "members": "B"}
    for name, typed in [("count", "2"), ("members", "B, C")]:
        part = parts(problem)[name]
        assert mark(problem, part, typed, {"height": "4"}).verdict == "carried"
        assert mark(problem, part, typed, {"height": "8"}).verdict == "wrong"


def test_a_height_that_nearly_rounds_to_another_linkages_keeps_its_own_cut():
    distances = {"A": [], "B": [1], "C": ["3.00", "3.01"]}
    problem = posed("linkage", distances=distances, cut="3.002", pair=["A", "C"], method="average")
    assert keys(problem) == {"height": "3.01", "count": "2", "members": "B"}


@pytest.mark.parametrize(
    ("method", "cut", "said"),
    [
        ("average", 5, "differ, A and B are 3 apart."),
        ("average", 7, "less than 7 apart on average, though B and C are 8 apart"),
        ("single", 5, "within 5 of another, though B and C are 8 apart"),
        ("complete", 9, "no two in a group are further apart than B and C, at 8"),
        ("complete", 9, "below 8 would separate A and B from C"),
        ("single", 1, "a lower cut changes nothing"),
    ],
)
def test_the_model_answer_speaks_of_its_own_groups(method, cut, said):
    problem = posed("linkage", distances=TRIANGLE, cut=cut, method=method, explain=True)
    assert said in parts(problem)["explain"].answer


def test_in_characters_a_cut_never_runs_through_a_merge():
    near = posed("linkage", distances=TRIANGLE, cut="7.9")
    dashed = []
    for problem in [near, *(e for e in drawn("linkage", 100) if "cut" in e.given)]:
        [plot] = problem.review
        rows = [row for row in draw_text(plot) if "--" in row]
        assert len(rows) == ("dashed" in plot.caption)
        dashed += rows
    assert len(dashed) > 150
    assert not [row for row in dashed if re.search("[┌─]", row)]
