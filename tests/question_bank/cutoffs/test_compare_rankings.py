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


def test_the_guided_levels_draw_the_four_relations_about_equally_often():
    guided = [e for e in drawn("compare-rankings", 200) if e.level != "hard"]
    relations = Counter(parts(e)["relation"].answer for e in guided)
    assert len(relations) == 4
    assert all(75 <= times <= 125 for times in relations.values())


@pytest.mark.parametrize(("name", "options"), [("relation", 4), ("better", 3)])
def test_no_hard_answer_is_worth_guessing(name, options):
    hard = [e for e in drawn("compare-rankings", 200) if e.level == "hard"]
    answers = Counter(parts(e)[name].answer for e in hard)
    assert len(answers) == options
    assert max(answers.values()) <= 0.45 * len(hard)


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
