"""Regions, against a scikit-learn tree that is fitted to a grid over the plane."""

import re
from itertools import product

import numpy as np
from sklearn.tree import DecisionTreeRegressor

from examdrill.model.plots.description import describe
from examdrill.model.plots.model import Plot
from tests.question_bank.four_places import assert_reads
from tests.support import drawn, keys, parts, posed, value


def walk(nodes, point):
    node = 1
    while " " in nodes[str(node)]:
        name, _, cut = nodes[str(node)].split()
        node = 2 * node + (point[name] >= float(cut))
    return node


def grid(given):
    """The centres of the cells between the ticks."""
    axes = [np.linspace(*map(float, ends), 11)[1::2] for ends in given["ranges"].values()]
    return [dict(zip(given["ranges"], point, strict=True)) for point in product(*axes)]


def rectangles(problem):
    """Each named region, as the plot's text alternative gives it."""
    chart = [block for block in problem.stem if isinstance(block, Plot)][-1]
    found = re.findall(r"(R\d): (\S+) to (\S+) across, and (\S+) to (\S+) up", describe(chart))
    return {name: [float(end.replace(",", "")) for end in ends] for name, *ends in found}


def region_at(boxes, x, y):
    [region] = [name for name, (a, b, c, d) in boxes.items() if a < x < b and c < y < d]
    return region


def test_the_keys_describe_the_fitted_surface():
    for problem in drawn("tree-regions", 20):
        given, asked = problem.given, parts(problem)
        if problem.level == "hard":
            continue
        points, nodes = grid(given), given["tree"]
        rows = [list(point.values()) for point in points]
        amounts = [float(nodes[str(walk(nodes, point))]) for point in points]
        model = DecisionTreeRegressor(random_state=0).fit(rows, amounts)
        for option in asked["region"].options:
            tests = " and ".join(re.findall("`(.*?)`", option))
            inside = [eval(tests, {}, point) for point in points]
            is_exact = inside == list(model.predict(rows) == float(nodes[str(given["leaf"])]))
            assert is_exact == (option == asked["region"].answer)
        if problem.level == "easy":
            regions = [region_at(rectangles(problem), *row) for row in rows]
            region = re.search(r"region (R\d)", asked["prediction"].prompt)[1]
            assert model.predict([rows[regions.index(region)]]) == value(asked["prediction"])
            paths = [f"{walk(nodes, point):b}" for point in points]
            start = f"{given['leaf'] // 2:b}"
            met = {
                name for name, path in zip(regions, paths, strict=True) if path.startswith(start)
            }
            assert asked["reached"].key == ", ".join(sorted(met))
        else:
            [(name, at)] = given["fixed"].items()
            line = [list({**point, name: float(at)}.values()) for point in points]
            assert len(set(model.predict(line))) == value(asked["predictions"])
            name, amount = re.search(r"`(\w+)`.* (\d+)\?", asked["width"].prompt).groups()
            cells = {p[name] for p, y in zip(points, amounts, strict=True) if y == float(amount)}
            low, high = map(float, given["ranges"][name])
            assert len(cells) * (high - low) / 5 == value(asked["width"])


def rebuilt(boxes, depth=0):
    """The regions in order with their depths, and the first cut, from the picture alone."""
    if len(boxes) == 1:
        return dict.fromkeys(boxes, depth), None
    edges = {(axis, box[axis]) for box in boxes.values() for axis in (0, 2)}
    [(axis, cut)] = [
        (axis, cut)
        for axis, cut in edges
        if any(box[axis] < cut for box in boxes.values())
        and not any(box[axis] < cut < box[axis + 1] for box in boxes.values())
    ]
    low, high = ({n: b for n, b in boxes.items() if (b[axis] < cut) == side} for side in (1, 0))
    return rebuilt(low, depth + 1)[0] | rebuilt(high, depth + 1)[0], cut


def test_one_tree_follows_from_each_picture():
    for problem in drawn("tree-regions", 20)[40:]:
        asked, (depths, cut) = parts(problem), rebuilt(rectangles(problem))
        assert value(asked["root"]) == cut
        assert value(asked["depth"]) == depths[re.search(r"region (R\d)", asked["depth"].prompt)[1]]
        assert asked["leaves"].answer == ", ".join(depths)


def test_the_hitters_tree():
    tree = {"1": "Years < 4.5", "2": "5.11", "3": "Hits < 117.5", "6": "6.00", "7": "6.74"}
    problem = posed("tree-regions", tree=tree, ranges={"Years": [1, 24], "Hits": [1, 238]}, leaf=6)
    assert parts(problem)["region"].answer == "`Hits < 117.5` and `Years >= 4.5`"
    assert keys(problem)["prediction"] == "6.74"
    assert_reads(problem, "prediction", ["6.74", "prediction = 6.74"], ["6", "5.11"])
