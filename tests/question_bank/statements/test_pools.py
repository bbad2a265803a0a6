"""The pools are complete and have no tell, and the problems drawn from them are fair."""

import re
from collections import Counter
from importlib import import_module
from itertools import combinations
from random import Random

import numpy as np
import pytest

from examdrill.errors import GivenError
from examdrill.markup.prose import to_text
from examdrill.model.problem import LEVELS
from examdrill_bank.statements._pool import pool
from examdrill_bank.statements.learning_statements import ladders
from examdrill_bank.statements.tree_statements import proposals
from tests.question_bank.four_places import assert_reads
from tests.support import BANK, drawn, keys, parts, posed

POOLS = {
    "linear-statements": "linear",
    "tree-statements": "trees",
    "unsupervised-statements": "unsupervised",
    "learning-statements": "learning",
}
CUES = {
    "absolute": "always|never|must|only|every|all|cannot|exactly|sure|whenever|any",
    "always or never": "always|never|must|cannot",
    "hedge": "can|may|tends?|sometimes|usually|normally|need not|about",
    "can": "can|may",
    "negation": "not|no|never|cannot|without",
    "concession": "even|though|but|still",
}
THREE = ["normal-predictors", "r-squared-can-fall", "ridge-drops-predictors"]
each_question = pytest.mark.parametrize("question", POOLS)


def pairs_of(*questions):
    return [pair for question in questions for pair in pool(POOLS[question]).pairs.values()]


@each_question
def test_each_pair_is_computed_or_is_a_matter_of_definition(question):
    facts = import_module(f"tests.question_bank.statements.test_{POOLS[question]}_facts")
    tested = {name[5:].replace("_", "-") for name in vars(facts) if name.startswith("test_")}
    pairs = pool(POOLS[question]).pairs
    assert tested == {name for name, pair in pairs.items() if not pair.by_definition}


@each_question
def test_a_pool_is_large_and_serves_its_outcomes(question):
    source, served = pool(POOLS[question]), set(BANK.entry(question).question.serves)
    assert {pair.theme for pair in source.pairs.values()} == source.hints.keys()
    assert {name for pair in source.pairs.values() for name in pair.settles} <= source.pairs.keys()
    for level in LEVELS:
        pairs = [pair for pair in source.pairs.values() if pair.level == level]
        assert len(pairs) >= 10
        assert served <= {outcome for pair in pairs for outcome in pair.outcomes}


@pytest.mark.parametrize("questions", [*zip(POOLS), POOLS], ids=[*POOLS, "all"])
def test_no_wording_tells_true_from_false(questions):
    """Each rule takes the form with the cue, or the longer one, and guesses where they tie."""
    pairs, margin = pairs_of(*questions), 0.1 if len(questions) == 1 else 0.05
    measures = {cue: re.compile(rf"\b({words})\b").search for cue, words in CUES.items()}
    leads = {
        cue: np.mean([bool(has(p.true)) - bool(has(p.false)) for p in pairs]) / 2
        for cue, has in measures.items()
    }
    lengths = np.array([[len(to_text(p.true)), len(to_text(p.false))] for p in pairs])
    leads["longer"] = np.sign(lengths[:, 0] - lengths[:, 1]).mean() / 2
    assert {cue: lead for cue, lead in leads.items() if abs(lead) > margin} == {}
    assert np.all(lengths.max(axis=1) < 1.25 * lengths.min(axis=1))


@pytest.mark.parametrize("cue", CUES)
def test_a_statement_with_a_cue_is_as_often_true_as_false(cue):
    has = re.compile(rf"\b({CUES[cue]})\b").search
    true = sum(bool(has(pair.true)) for pair in pairs_of(*POOLS))
    false = sum(bool(has(pair.false)) for pair in pairs_of(*POOLS))
    assert 0.4 <= true / (true + false) <= 0.6, (true, false)


@each_question
def test_draws_are_balanced_reach_every_pair_and_never_clash(question):
    rng, source = Random(0), pool(POOLS[question])
    draws = [BANK.entry(question).question.draw(rng, level) for level in LEVELS * 400]
    assert {name for draw in draws for name in draw.statements} == source.pairs.keys()
    patterns = Counter(draw.truths for draw in draws)
    assert len(patterns) == 8 and max(patterns.values()) < 1.4 * min(patterns.values())
    for draw in draws:
        for (one, first), (other, second) in combinations(
            zip(draw.statements, draw.pairs, strict=True), 2
        ):
            assert first.theme != second.theme
            assert one not in second.settles and other not in first.settles


@each_question
def test_the_key_and_each_diagnosis_follow_from_the_printed_statements(question):
    by_text = {
        text: (name, text == pair.true)
        for name, pair in pool(POOLS[question]).pairs.items()
        for text in (pair.true, pair.false)
    }
    letters = Counter()
    for problem in drawn(question):
        part = parts(problem)["true-statements"]
        printed = dict(re.fullmatch(r"\*\*(I+)\.\*\* (.*)", s).groups() for s in problem.stem[1:])
        true = {numeral for numeral, text in printed.items() if by_text[text][1]}
        claims = {at: set(re.findall(r"\bI+\b", part.lettered[at])) for at in "ABCD"}
        assert [part.key] == ([at for at in claims if claims[at] == true] or ["E"])
        assert {part.key, *part.traps.values()} == set("ABCDE")
        for numeral, text in printed.items():
            assert numeral in claims[part.traps[by_text[text][0]]] ^ true
        letters[part.key] += 1
    assert max(letters.values()) < 0.3 * letters.total()


@pytest.mark.parametrize("form", ["singles", "pairs"])
def test_an_answer_that_is_spelled_out_is_right_only_if_it_names_the_true_statements(form):
    spellings = {
        (0, 0, 0): ["none", "all false"],
        (1, 0, 0): ["I", "1", "I is true", "only I"],
        (0, 1, 0): ["II", "2", "ii only"],
        (0, 0, 1): ["III", "III only", "3"],
        (1, 1, 0): ["I and II", "1, 2", "I & II"],
        (1, 0, 1): ["I and III", "I, III", "1 and 3 only"],
        (0, 1, 1): ["II and III", "II, III", "2 and 3"],
        (1, 1, 1): ["all", "all three", "I, II, III", "1, 2 and 3"],
    }
    answers = [typed for ways in spellings.values() for typed in ways]
    for truths, right in spellings.items():
        problem = posed("linear-statements", statements=THREE, truths=truths, form=form)
        assert_reads(problem, "true-statements", right, [a for a in answers if a not in right])


def test_proposals_are_sound_as_often_as_not():
    assert set(Counter((p.level, p.sound) for p in proposals().values()).values()) == {2}
    for task in proposals().values():
        assert task.model.startswith("Yes") == task.points[0].startswith("Agrees") == task.sound
        assert set(task.settles) <= pool("trees").hints.keys()


def test_a_ladder_of_one_setting_is_in_the_order_of_that_setting():
    for name, direction in (("neighbors", -1), ("ridge", -1), ("leaves", 1)):
        methods = sorted(ladders()[name].methods.values(), key=lambda method: method.rung)
        settings = [float(re.search(r"[\d.]+", method.text)[0]) for method in methods]
        assert np.all(direction * np.diff(settings) > 0)


def test_the_textbook_order_of_flexibility():
    statements = ["supervision-reversed", "gap-as-underfitting", "flexible-is-biased"]
    methods = ["least-squares", "boosting", "lasso"]
    problem = posed("learning-statements", statements=statements, truths=[1, 0, 0], methods=methods)
    assert keys(problem) == {"flexibility": "Q > P > R", "true-statements": "A"}
    assert problem.parts[0].traps["lasso-above-least-squares"] == "Q > R > P"


@pytest.mark.parametrize(
    "statements",
    [[*THREE[:2], "unknown"], [*THREE[:2], "tss-depends-on-predictors"], THREE[:1] * 3],
)
def test_unknown_or_clashing_statements_are_refused(statements):
    with pytest.raises(GivenError, match="'statements'"):
        posed("linear-statements", statements=statements, truths=[1, 1, 1])
