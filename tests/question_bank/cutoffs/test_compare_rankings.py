from collections import Counter

import pytest

from examdrill.errors import GivenError
from tests.question_bank.cutoffs import reference
from tests.support import drawn, keys, parts, posed

TABLE = {
    "outcomes": dict(zip("PQRST", [1, 1, 0, 0, 0], strict=True)),
    "first": dict(zip("PQRST", ["0.80", "0.60", "0.95", "0.40", "0.20"], strict=True)),
    "second": dict(zip("PQRST", ["0.95", "0.85", "0.55", "0.40", "0.20"], strict=True)),
    "cutoff": "0.50",
}


def test_keys_match_scipy():
    for problem in drawn("compare-rankings"):
        g, part = problem.given, parts(problem)
        orders = {model: reference.ranking(g[model]) for model in ("first", "second")}
        flags = {reference.flagged(g[model], g["cutoff"]) for model in orders}
        shared = ["labels"] * (len(flags) == 1) + ["ranking"] * (len(set(orders.values())) == 1)
        assert (
            part["relation"].answer
            == ["neither", *shared, "both"][len(shared) + (len(shared) == 2)]
        )
        found = {
            model: sum(g["outcomes"][name] for (name,) in order[: g.get("k", 0)])
            for model, order in orders.items()
        }
        for model in orders:
            if f"ranking-{model}" in part:
                assert part[f"ranking-{model}"].answer == orders[model]
            if f"top-{model}" in part:
                assert part[f"top-{model}"].answer == found[model]
        if "better" in part:
            tied = found["first"] == found["second"]
            assert part["better"].answer == ("equal" if tied else max(found, key=found.get))


def answers_at(level, name):
    problems = [e for e in drawn("compare-rankings", 200) if e.level == level]
    return Counter(parts(e)[name].answer for e in problems)


def test_the_easy_level_draws_the_four_relations_about_equally_often():
    relations = answers_at("easy", "relation")
    assert len(relations) == 4
    assert all(35 <= times <= 65 for times in relations.values())


def test_the_second_ranking_is_seldom_a_copy_of_the_first():
    relations = answers_at("medium", "relation")
    assert relations["both"] + relations["ranking"] <= 70


@pytest.mark.parametrize("name", ["top-first", "top-second"])
def test_no_count_in_the_top_is_worth_guessing(name):
    assert max(answers_at("medium", name).values()) <= 90


def test_higher_scores_are_blamed_only_if_the_highest_and_the_mean_agree():
    for last, is_blamed in (("0.20", True), ("0.01", False)):
        first = {"P": "0.7", "Q": "0.6", "R": "0.3", "S": "0.2", "T": "0.1"}
        second = {"P": "0.4", "Q": "0.3", "R": "0.8", "S": "0.3", "T": last}
        problem = posed(
            "compare-rankings", **TABLE | {"first": first, "second": second}, k=2, guided=False
        )
        assert ("higher-scores-better" in parts(problem)["better"].traps) == is_blamed


@pytest.mark.parametrize(("name", "options"), [("relation", 4), ("better", 3)])
def test_no_hard_answer_is_worth_guessing(name, options):
    answers = answers_at("hard", name)
    assert len(answers) == options
    assert max(answers.values()) <= 0.45 * answers.total()


def test_reference_values():
    assert keys(posed("compare-rankings", **TABLE, k=2)) == {
        "ranking-first": "R > P > Q > S > T",
        "ranking-second": "P > Q > R > S > T",
        "relation": "B",
        "top-first": "1",
        "top-second": "2",
    }


def test_a_top_k_that_splits_a_tie_is_refused():
    with pytest.raises(GivenError, match="'k' splits a tie"):
        posed("compare-rankings", **TABLE | {"first": TABLE["first"] | {"Q": "0.80"}}, k=2)
