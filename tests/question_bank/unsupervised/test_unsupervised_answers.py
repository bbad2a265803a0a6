"""Answers about clusters and components as people work them out and type them."""

from decimal import Decimal
from itertools import product

import pytest

from examdrill.bank import drawing
from tests.question_bank.four_places import (
    assert_reads,
    assert_right,
    decimals,
    kept,
    sums_of_squares,
    verdict,
)
from tests.support import BANK, drawn, parts, posed


def test_variation_to_four_places():
    for problem in drawn("kmeans-step"):
        g = problem.given
        if g["measure"] == "none":
            continue

        def variations(first, points=g["points"], factor=1 + (g["measure"] == "pairwise")):
            clusters = first, set(points) - set(first)
            columns = [decimals(points[n][axis] for n in c) for c in clusters for axis in (0, 1)]
            return [factor * total for total in sums_of_squares(*columns)]

        assert_right(
            problem,
            variation=variations(parts(problem)["assigned"].answer),
            variation_before=variations(g["clusters"][0]) if g.get("clusters") else [],
        )


def test_taking_off_n_squared_means_is_right():
    problem = drawing.from_code(BANK, "kmeans-step-hard-w8bjfbw9-66wkkp")
    (name,) = (part.name for part in problem.parts if part.key == "156.00")
    assert verdict(problem, name, "156.01") == "right"
    assert verdict(problem, name, "156.02") == "wrong"


def test_average_linkage_to_four_places():
    for x, y in product(range(6, 18), range(3, 15)):
        points = {"A": [0, 0], "B": [1, 1], "C": [x, y], "D": [x + 2, y + 1]}
        gaps = [
            Decimal(a - c) ** 2 + (b - d) ** 2
            for (a, b), (c, d) in product([points["A"], points["B"]], [points["C"], points["D"]])
        ]
        mean = [sum(kept(gap.sqrt()) for gap in gaps) / 4]
        for shape in ({"clusters": [["A", "B"], ["C", "D"]]}, {"cut": 1, "pair": ["A", "C"]}):
            assert_right(
                posed("linkage", points=points, method="average", **shape),
                distance=mean,
                height=mean,
            )


def test_components_to_four_places():
    for problem in drawn("principal-components", 100):
        g = problem.given
        score = 0
        for name, row in g["loadings"].items():
            z = Decimal(g["case"][name])
            if g.get("center"):
                z = kept((z - Decimal(g["center"][name])) / Decimal(g["scale"][name]))
            score += kept(z * Decimal(row[int(g["component"]) - 1]))
        variances = [kept(s * s) for s in decimals(g.get("sdev", []))] or decimals(g["variances"])
        whole, first = sum(variances) if len(variances) == 5 else 5, variances[: int(g["first"])]
        shares = [kept(sum(first) / whole), sum(kept(v / whole) for v in first)]
        assert_right(problem, score=[score], share=[100 * share for share in shares])


POINTS = {
    "points": {"A": [0, 0], "B": [0, 2], "C": [9, 0], "D": [9, 2], "E": [3, 1]},
    "setting": "drivers",
}
ROUND = POINTS | {"centres": [[0, 1], [9, 1]]}
MERGED = POINTS | {"clusters": [["A", "B"], ["C", "D"], ["E"]]}
CUT = POINTS | {"cut": 2.5}
SCREE = {
    "loadings": {name: [0.4] for name in "vwxyz"},
    "case": dict.fromkeys("vwxyz", 1),
    "variances": [2, 1, 0.8, 0.7, 0.5],
    "target": 85,
}


@pytest.mark.parametrize(
    ("question", "given", "name", "right", "not_right"),
    [
        (
            "kmeans-step",
            ROUND,
            "assigned",
            ["Cluster 1: drivers A, B and E"],
            ["Cluster 2: A, B, E"],
        ),
        ("kmeans-step", ROUND, "variation", ["WCSS = 10"], ["10 drivers"]),
        ("kmeans-step", ROUND | {"measure": "pairwise"}, "variation", ["W = 20"], ["WCSS = 20"]),
        (
            "linkage",
            MERGED,
            "merge",
            ["AB and E", "E with AB", "{E} and {A, B}"],
            ["E with CD", "AB"],
        ),
        ("linkage", CUT, "height", ["2 units"], ["2 drivers"]),
        ("linkage", CUT, "count", ["3 clusters", "three groups"], ["3 drivers"]),
        ("linkage", CUT, "members", ["driver B", "A is with B"], ["not B"]),
        (
            "principal-components",
            SCREE,
            "needed",
            ["4 PCs", "the first 4", "4 of 5"],
            ["4 variables"],
        ),
        (
            "principal-components",
            SCREE,
            "share",
            ["PC1 explains 40% of the variance"],
            ["PC2 = 40%"],
        ),
    ],
)
def test_words_round_an_answer(question, given, name, right, not_right):
    assert_reads(posed(question, **given), name, right, not_right)
