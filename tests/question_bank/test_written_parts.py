"""The written parts of the questions that a candidate for Exam PA draws most."""

import math
import re
from collections import Counter

import pytest

from examdrill.model.plots.model import Plot
from examdrill.model.problem import LEVELS
from tests.support import drawn

# For each question, what sets one conclusion apart from another at the easy and medium levels.
CONCLUSIONS = {
    "log-link-effect": r"draft is \w+|highest for .* and lowest",
    "odds-ratio": r"supports|goes against",
    "interaction": r"more for .*?,|the gap \w+",
    "offset-or-weight": r"ten times|the same\.|larger row has|is not scaled",
    "aic-bic": r"make the change|reject the change|disagree",
    "ridge-lasso": r"Recommends (ridge|the lasso)|should (raise|lower)",
    "principal-components": r"report is \w+|tends to .*",
    "kmeans-step": r"averages .*|random start|more groups|dominate",
    "linkage": r"join (first|last)|\w+ linkage",
    "prune-tree": r"too \w+|easier to apply|lower error",
    "tree-prediction": r"plain words: .*|Recommends a \w+",
    "boosting-step": r"too (high|low)|(more|fewer) trees",
    "cross-validation": r"Looks (just \w+|between)|is (not )?sound",
    "confusion-metrics": r"meets|falls short",
    "roc-curve": r"serves|works against",
    "cost-cutoff": r"goes (up|down)",
}


def at_level(question, level):
    start = 40 * LEVELS.index(level)
    return drawn(question)[start : start + 40]


@pytest.mark.parametrize("question", CONCLUSIONS)
def test_the_last_part_is_written_and_has_three_marks_in_ten(question):
    for problem in drawn(question):
        last = problem.parts[-1]
        assert last.kind == "written"
        assert 10 * last.marks >= 3 * sum(part.marks for part in problem.parts)


@pytest.mark.parametrize("question", CONCLUSIONS)
@pytest.mark.parametrize("level", ["easy", "medium"])
def test_the_conclusion_varies(question, level):
    checklists = (" ".join(e.parts[-1].checklist) for e in at_level(question, level))
    found = Counter(re.search(CONCLUSIONS[question], text)[0] for text in checklists)
    assert max(found.values()) <= 30, found


def test_the_leaves_said_to_be_side_by_side_are_drawn_so():
    for problem in at_level("linkage", "easy"):
        [plot] = [block for block in problem.stem if isinstance(block, Plot)]
        order = "".join(name for _, name in sorted(plot.x.ticks))
        assert (
            "".join(re.match(r"Seeing (\w) and (\w)", problem.parts[-1].prompt).groups()) in order
        )


def test_a_proposed_factor_moves_each_criterion_as_its_formula_says():
    for problem in at_level("aic-bic", "easy"):
        part = problem.parts[-1]
        gain = float(re.search(r"log-likelihood by (\d+\.\d)", part.prompt)[1])
        for name, charge in (("AIC", 2), ("BIC", math.log(int(problem.given["rows"])))):
            gap = 3 * charge - 2 * gain
            assert f"{'lowers' if gap < 0 else 'raises'} {name} by {abs(gap):.1f}" in part.answer
