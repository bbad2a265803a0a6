import numpy as np
import pytest
from scipy.cluster.vq import kmeans2
from scipy.spatial.distance import cdist

from examdrill.errors import GivenError
from examdrill.model.marker import mark
from tests.support import drawn, keys, parts, posed, value

POINTS = {"A": [1, 3], "B": [0, 4], "C": [6, 2], "D": [5, 2], "E": [1, 6]}


def variation(groups, measure):
    if measure == "pairwise":
        return sum(cdist(group, group, "sqeuclidean").sum() / len(group) for group in groups)
    return sum(len(group) * group.var(axis=0).sum() for group in groups)


def test_keys_match_scipy():
    for problem in drawn("kmeans-step"):
        g = problem.given
        names, points = np.array([*g["points"]]), np.array([*g["points"].values()], float)
        before = [points[np.isin(names, cluster)] for cluster in g["clusters"]]
        start = np.array(g["centres"] or [group.mean(axis=0) for group in before], float)
        centres, labels = kmeans2(points, start, iter=1, minit="matrix")
        expected = {
            "centre-x": centres[0, 0],
            "centre-y": centres[0, 1],
            "variation-before": variation(before, g["measure"]),
            "variation": variation([points[labels == k] for k in (0, 1)], g["measure"]),
        }
        for name, part in parts(problem).items():
            if name == "assigned":
                assert part.answer == tuple(names[labels == 0])
            elif part.kind != "written":
                assert value(part) == pytest.approx(expected[name])


@pytest.mark.parametrize(("measure", "key"), [("pairwise", "77.33"), ("squares", "38.67")])
def test_reference_values(measure, key):
    clusters = [["A", "B", "C"], ["D", "E"]]
    problem = posed("kmeans-step", points=POINTS, clusters=clusters, measure=measure)
    assert keys(problem)["variation-before"] == key


def test_a_wrong_assignment_is_carried_forward():
    problem = posed("kmeans-step", points=POINTS, centres=[[0, 3], [6, 3]])
    for name, typed in [("centre-x", "0.50"), ("variation", "25.67")]:
        marked = mark(problem, parts(problem)[name], typed, {"assigned": "A B"})
        assert marked.verdict == "carried"


def test_a_tie_is_given_a_rule_and_an_empty_cluster_is_refused():
    problem = posed("kmeans-step", points=POINTS, centres=[[4, 2], [6, 2]])
    assert "lower number" in problem.stem[2]
    assert keys(problem)["assigned"] == "A, B, D, E"
    with pytest.raises(GivenError, match="'centres'"):
        posed("kmeans-step", points=POINTS, centres=[[4, 2], [60, 2]])


@pytest.mark.parametrize(("count", "k"), [(12, 2), (12, 3), (50, 4)])
def test_a_textbooks_many_points_match_scipy(count, k):
    points = np.random.default_rng(count).uniform(0, 9, (count, 2)).round(1)
    names = np.array([f"P{n + 1}" for n in range(count)])
    given = dict(zip(names.tolist(), points.tolist(), strict=True))
    part = parts(posed("kmeans-step", points=given, centres=points[:k].tolist()))
    centres, labels = kmeans2(points, points[:k], iter=1, minit="matrix")
    groups = [points[labels == n] for n in range(k)]
    assert part["assigned"].answer == tuple(names[labels == 0])
    assert value(part["centre-x"]) == pytest.approx(centres[0, 0])
    assert value(part["variation"]) == pytest.approx(variation(groups, "squares"))


def test_the_check_quotes_the_variations_that_were_asked_for():
    for problem in (e for e in drawn("kmeans-step") if e.level == "hard"):
        key = keys(problem)
        assert f"from {key['variation-before']} to {key['variation']}." in problem.check


def test_the_answer_on_scale_uses_the_storys_figures():
    story = {"centres": [[0, 3], [6, 3]], "doubt": "scale", "setting": "drivers"}
    answer = parts(posed("kmeans-step", points=POINTS, **story))["explain"].answer
    assert "at most 6 on either score" in answer
    assert r"from \$900 to \$2,200" in answer
