import re
from fractions import Fraction

import numpy as np
import pytest

from examdrill.errors import GivenError
from tests.support import drawn, keys, parts, posed, value

STUMP = {"1": "age < 45", "2": "3.1", "3": "7.4"}


def predict(nodes, case, node=1):
    text = nodes[str(node)]
    if " " not in text:
        return float(Fraction(text))
    holds = eval(text, {name: float(x) for name, x in case.items()})
    return predict(nodes, case, 2 * node + (not holds))


def test_keys_match_python_running_the_tests():
    for exercise in drawn("tree-prediction"):
        g, part = exercise.given, parts(exercise)
        for number, case in enumerate(g["cases"].values(), 1):
            assert value(part[f"prediction-{number}"]) == predict(g["trees"][0], case)
        each = np.array([*(predict(tree, case) for tree in g["trees"]), *map(float, g["others"])])
        if "forest" in part:
            assert value(part["forest"]) == pytest.approx(each.mean())
        if "classes" in part:
            classes = ["Yes" if p > 0.5 else "No" for p in (each.mean(), np.median(each))]
            assert part["classes"].answer == "-".join(classes)


def test_the_listing_alone_gives_the_key():
    for exercise in (e for e in drawn("tree-prediction") if e.level == "hard"):
        case = {name: float(x) for name, x in exercise.given["cases"]["A"].items()}
        listing = next(block.text for block in exercise.stem if hasattr(block, "text"))
        rows = re.findall(r"(\d+)\) (\w+[<>]=? ?[\d.]+) .* ([\d.]+)\)", listing)
        node = 1
        for number, test, probability in rows:
            if int(number) // 2 == node and eval(test, case):
                node, reached = int(number), probability
        assert value(exercise.parts[0]) == pytest.approx(float(reached))


def test_it_is_printed_as_rpart_prints_it():
    """The lines are R's, for rpart(Kyphosis ~ ., kyphosis) with the classes renamed."""
    tree = {"1": "Start >= 8.5", "2": "Start >= 14.5", "3": "11/19", "4": "0/29", "5": "Age < 55"}
    tree |= {"10": "0/12", "11": "6/21"}
    exercise = posed("tree-prediction", trees=[tree], cases={"A": {"Start": 9, "Age": 55}})
    assert exercise.stem[2].text.splitlines()[5:] == [
        " 1) root 81 17 No (0.79012346 0.20987654)",
        "   2) Start>=8.5 62  6 No (0.90322581 0.09677419)",
        "     4) Start>=14.5 29  0 No (1.00000000 0.00000000) *",
        "     5) Start< 14.5 33  6 No (0.81818182 0.18181818)",
        "      10) Age< 55 12  0 No (1.00000000 0.00000000) *",
        "      11) Age>=55 21  6 No (0.71428571 0.28571429) *",
        "   3) Start< 8.5 19  8 Yes (0.42105263 0.57894737) *",
    ]
    assert keys(exercise) == {"prediction-1": "0.29"}


@pytest.mark.parametrize(
    ("rule", "key"), [("<", "7.4"), ("<=", "3.1"), (">", "7.4"), (">=", "3.1")]
)
def test_a_value_on_the_boundary(rule, key):
    tree = {**STUMP, "1": f"age {rule} 45"}
    [part] = posed("tree-prediction", trees=[tree], cases={"A": {"age": 45}}).parts
    assert (part.key, list(part.traps)) == (key, ["wrong-side-of-split"])


@pytest.mark.parametrize("change", [{"3": "age < 60"}, {"4": "2"}, {"2": "1/4"}, {"1": "age = 4"}])
def test_a_broken_tree_is_refused(change):
    with pytest.raises(GivenError, match="'trees'"):
        posed("tree-prediction", trees=[STUMP | change], cases={"A": {"age": 45}})
