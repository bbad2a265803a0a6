import numpy as np
import pytest

from examdrill_bank.common.scenarios.tree import EVENTS
from tests.support import drawn, keys, parts, posed, value

# What R's printcp gives for a tree on car.test.frame.
PRINTED = """\
         CP nsplit rel error  xerror     xstd
1 0.6228853      0   1.00000 1.03378 0.180465
2 0.1585092      1   0.37711 0.53101 0.102922
3 0.0325438      2   0.21861 0.36223 0.079256
4 0.0190821      3   0.18606 0.34033 0.071056
5 0.0184908      4   0.16698 0.33835 0.054969
6 0.0141741      5   0.14849 0.34178 0.055082"""


def test_keys_follow_from_the_printed_table():
    for problem in drawn("prune-tree"):
        lines = problem.stem[1].text.splitlines()
        _, cp, splits, training, xerror, xstd = np.loadtxt(lines[5:]).T
        best = xerror.argmin()
        limit = xerror[best] + xstd[best]
        simple = np.flatnonzero(xerror <= limit)[0]
        # Pruning by its definition, which does not use the CP column.
        cost = training + float(problem.given.get("cp", 0)) * splits
        expected = {
            "cp": cp[best],
            "leaves": splits[best] + 1,
            "limit": limit,
            "leaves-one-se": splits[simple] + 1,
            "rate": 100 * xerror[simple] * float(lines[0].split()[-1]),
            "leaves-pruned": splits[cost.argmin()] + 1,
        }
        assert (xerror == xerror[best]).sum() == 1 and abs(xerror - limit).min() > 0.001
        assert cp[:-1] == pytest.approx(-np.diff(training) / np.diff(splits))
        for name, part in parts(problem).items():
            assert part.kind == "written" or value(part) == pytest.approx(expected[name])


def test_a_table_from_r_is_printed_as_it_came():
    rows = [line.split()[1:] for line in PRINTED.splitlines()[1:]]
    problem = posed("prune-tree", rows=rows, cp="0.025")
    assert problem.stem[1].text == PRINTED
    assert "classification" not in problem.stem[0]
    assert keys(problem) == {
        "leaves": "5",
        "limit": "0.393",
        "leaves-one-se": "3",
        "leaves-pruned": "4",
    }


def test_the_plot_has_every_tree_and_marks_those_within_the_limit():
    for problem in (e for e in drawn("prune-tree") if e.level != "easy"):
        _, splits, _, xerror, xstd = np.array(problem.given["rows"], float).T
        within = xerror <= (xerror + xstd)[xerror.argmin()]
        marks = {mark.legend: [x for x, _ in mark.points] for mark in problem.review[0].marks}
        assert marks["within the limit"] == list(splits[within] + 1)
        assert marks["other trees"] == list(splits[~within] + 1)


def test_the_base_rate_is_one_that_the_business_could_have():
    for problem in drawn("prune-tree"):
        low, high = map(float, EVENTS[problem.given["setting"]].target.typical)
        assert low <= np.divide(*problem.given["root"]) <= high


@pytest.mark.parametrize(
    ("largest", "verdict"), [(0.9, "do harm"), (0.82, "cannot tell"), (0.78, "lead is within")]
)
def test_the_advice_follows_the_largest_trees_error(largest, verdict):
    rows = [[0.2, 0, 1, 1, 0.05], [0.05, 1, 0.8, 0.8, 0.04], [0.01, 5, 0.6, largest, 0.04]]
    problem = posed("prune-tree", rows=rows, root=[100, 400], task="advise")
    assert verdict in parts(problem)["advice"].answer


def test_no_smaller_tree_is_defended_where_the_rule_keeps_the_largest():
    rows = [[0.2, 0, 1, 1, 0.05], [0.01, 1, 0.8, 0.8, 0.04]]
    assert "advice" not in parts(posed("prune-tree", rows=rows, root=[100, 400], task="advise"))


def test_pruning_never_gives_the_earlier_answer():
    for key in (keys(e) for e in drawn("prune-tree") if e.level == "hard"):
        assert key["leaves-pruned"] != key["leaves-one-se"]
