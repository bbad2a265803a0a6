"""Words that resemble an answer and mean something else, and plain ways to give a right one."""

import pytest

from examdrill.errors import Unreadable
from examdrill.markup.prose import to_text
from examdrill.model.parts.cases import cases
from examdrill.model.parts.choice import choice
from tests.support import drawn


def reading(part, typed):
    try:
        value = part.read(typed)
    except Unreadable:
        return None
    return to_text(part.lettered[part.write(value)]) if part.kind == "choice" else value


def readings(question, name, typed):
    parts = [part for problem in drawn(question, 5) for part in problem.parts if part.name == name]
    assert parts
    return {reading(part, typed) for part in parts}


@pytest.mark.parametrize(
    ("question", "name", "answers"),
    [
        ("exponential-family", "link", ["gamma", "Poisson", "normal", "Bernoulli", "square"]),
        ("residual-plots", "verdict", ["contradicts the model", "the model"]),
        ("residual-plots", "remedy", ["outlier", "widening", "curve", "even"]),
        ("residual-plots", "upper-tail", ["far"]),
        ("nonlinear-terms", "tail", ["square", "hinge", "bins"]),
        ("correlation-matrix", "effect", ["tree", "GLM"]),
        ("collinearity-vif", "diagnosis", ["neither", "them"]),
        ("coefficient-test", "drop", ["all"]),
        ("recommend-model", "model", ["the model"]),
        ("recommend-model", "fair", ["none"]),
        ("bias-variance", "move", ["bias, variance rises, test MSE falls"]),
        ("tree-regions", "leaves", ["R2, R1", "R1, R2, R3", "R3, R2, R1"]),
        ("linear-statements", "true-statements", ["unlisted", "them", "I or III", "not II"]),
    ],
)
def test_words_that_say_no_option_pick_none(question, name, answers):
    assert {typed for typed in answers if readings(question, name, typed) != {None}} == set()


@pytest.mark.parametrize(
    ("question", "name", "typed", "option"),
    [
        ("exponential-family", "distribution", "Gaussian", "The normal"),
        ("exponential-family", "distribution", "gamma distribution", "The gamma"),
        ("exponential-family", "link", "log odds", "Logit"),
        ("residual-plots", "verdict", "nothing", "Nothing here contradicts the model"),
        ("residual-plots", "upper-tail", "closer to 0", "Nearer to 0"),
        ("read-histogram", "centres", "median < mean", "Clearly above it"),
        ("leverage-influence", "flags", "outlier and high leverage", "Both descriptions fit it."),
    ],
)
def test_a_plain_wording_picks_its_option(question, name, typed, option):
    assert readings(question, name, typed) == {option}


@pytest.mark.parametrize(
    ("typed", "option"),
    [
        ("I-III", "I, II and III"),
        *((typed, "I and III only") for typed in ("III and I", "1,3", "all but II")),
        ("statements I and III", "I and III only"),
    ],
)
def test_statements_are_named_in_any_order_or_as_a_range(typed, option):
    found = readings("linear-statements", "true-statements", typed)
    assert option in found
    assert found <= {option, None, "The correct answer is not given by (A), (B), (C) or (D)"}


def test_an_article_that_opens_two_options_is_not_the_letter_a():
    options = {"codes": "A factor: they are labels", "bent": "A factor: the trend bends"}
    part = choice("coding", "Which?", options=options, answer="codes")
    assert reading(part, "a factor") is None
    assert reading(part, "the correct answer is A") == options["codes"]


@pytest.mark.parametrize(
    ("names", "typed", "meant"),
    [
        ("1 2 3 6", "36", None),
        ("1 2 3 6", "2 nodes", None),
        ("1 2 3 6", "only 1 node.", None),
        ("1 2 3 6", "nodes 3 and 6", ("3", "6")),
        ("1 2 3 4", "all 4 nodes", ("1", "2", "3", "4")),
        ("I II III", "i) ii)", None),
        ("age stay age:stay", "stay:age", ("age:stay",)),
    ],
)
def test_a_number_or_a_label_is_not_taken_for_other_names(names, typed, meant):
    part = cases("barred", "Which?", names=names.split(), answer=[], unit="nodes")
    assert reading(part, typed) == meant
