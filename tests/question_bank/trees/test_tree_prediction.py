import re
from fractions import Fraction

import numpy as np
import pytest

from examdrill.errors import GivenError
from examdrill_bank.common.scenarios.tree import EVENTS
from tests.support import drawn, keyed, keys, parts, posed, value

STUMP = {"1": "age < 45", "2": "3.1", "3": "7.4"}


def predict(nodes, case, node=1):
    text = nodes[str(node)]
    if " " not in text:
        return float(Fraction(text))
    holds = eval(text, {name: float(x) for name, x in case.items()})
    return predict(nodes, case, 2 * node + (not holds))


def test_keys_match_python_running_the_tests():
    for problem in drawn("tree-prediction"):
        g, part = problem.given, parts(problem)
        for number, case in enumerate(g["cases"].values(), 1):
            assert value(part[f"prediction-{number}"]) == predict(g["trees"][0], case)
        each = np.array([*(predict(tree, case) for tree in g["trees"]), *map(float, g["others"])])
        if "forest" in part:
            assert value(part["forest"]) == pytest.approx(each.mean())
        if "classes" in part:
            classes = ["Yes" if p > 0.5 else "No" for p in (each.mean(), np.median(each))]
            assert part["classes"].answer == "-".join(classes)


def test_the_listing_alone_gives_the_key():
    for problem in (e for e in drawn("tree-prediction") if e.level == "hard"):
        case = {name: float(x) for name, x in problem.given["cases"]["A"].items()}
        listing = next(block.text for block in problem.stem if hasattr(block, "text"))
        rows = re.findall(r"(\d+)\) (\w+[<>]=? ?[\d.]+) .* ([\d.]+)\)", listing)
        node = 1
        for number, test, probability in rows:
            if int(number) // 2 == node and eval(test, case):
                node, reached = int(number), probability
        assert value(problem.parts[0]) == pytest.approx(float(reached))


def test_the_base_rate_is_one_that_the_business_could_have():
    for problem in (e for e in drawn("tree-prediction") if e.level == "hard"):
        leaves = [text.split("/") for text in problem.given["trees"][0].values() if "/" in text]
        yes, size = np.array(leaves, int).sum(axis=0)
        low, high = map(float, EVENTS[problem.given["setting"]].target.typical)
        assert low <= yes / size <= high
        rates = [int(k) / int(n) for k, n in leaves]
        assert max(rates) <= 6 * min(rates)


@pytest.mark.parametrize(
    ("leaf", "verdict"), [("3/5", "could be chance"), ("30/50", "rough"), ("90/150", "enough")]
)
def test_advice_is_as_firm_as_the_riskiest_leaf_is_large(leaf, verdict):
    tree = {"1": "age < 45", "2": "90/300", "3": leaf}
    problem = posed("tree-prediction", trees=[tree], cases={"A": {"age": 1}}, explain=True)
    assert verdict in parts(problem)["explain"].answer


def test_a_tree_may_be_as_deep_as_rpart_allows():
    tree = {str(2**depth): f"x < {30 - depth}" for depth in range(30)}
    tree |= {str(2**depth + 1): str(depth) for depth in range(1, 31)} | {str(2**30): "99"}
    problem = posed("tree-prediction", trees=[tree], cases={"A": {"x": 0}, "B": {"x": 1}})
    assert keys(problem) == {"prediction-1": "99", "prediction-2": "30"}


@pytest.mark.parametrize(
    ("rule", "key"), [("<", "7.4"), ("<=", "3.1"), (">", "7.4"), (">=", "3.1")]
)
def test_a_value_on_the_boundary(rule, key):
    tree = {**STUMP, "1": f"age {rule} 45"}
    [part] = keyed(posed("tree-prediction", trees=[tree], cases={"A": {"age": 45}}))
    assert (part.key, list(part.traps)) == (key, ["wrong-side-of-split"])


@pytest.mark.parametrize("change", [{"3": "age < 60"}, {"4": "2"}, {"2": "1/4"}, {"1": "age = 4"}])
def test_a_broken_tree_is_refused(change):
    with pytest.raises(GivenError, match="'trees'"):
        posed("tree-prediction", trees=[STUMP | change], cases={"A": {"age": 45}})
