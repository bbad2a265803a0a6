from math import log

import pytest

from examdrill.errors import GivenError
from examdrill.model.marker import mark
from tests.question_bank.four_places import assert_reads
from tests.question_bank.linear.reference import assert_keys
from tests.support import drawn, keys, parts, posed

TEXTBOOK = {
    "1": 500,
    "a": 300,
    "b": 350,
    "c": 400,
    "a+b": 280,
    "a+c": 250,
    "b+c": 210,
    "a+b+c": 200,
}


def walk(rss, model, moves):
    """The models that a greedy search passes through."""
    yield model
    if options := moves(model):
        yield from walk(rss, min(options, key=rss.get), moves)


def expected(g):
    rss = {frozenset(name.split(" + ")) - {"1"}: float(v) for name, v in g["rss"].items()}
    n, full, size = g["rows"], max(rss, key=len), g["size"]
    variance, ranked = rss[full] / (n - len(full) - 1), sorted(rss, key=rss.get)
    paths = {
        "forward": [*walk(rss, frozenset(), lambda m: [m | {x} for x in full - m])],
        "backward": [*walk(rss, full, lambda m: [m - {x} for x in m])][::-1],
        "best": [next(m for m in ranked if len(m) == d) for d in range(len(full) + 1)],
    }

    def score(model):
        d, mallows = len(model), rss[model] / variance - n + 2 * (len(model) + 1)
        cp = variance * (mallows + n - 2) / n
        bic = cp + (log(n) - 2) * d * variance / n
        return {"Mallows": mallows, "Cp": cp, "AIC": cp / variance, "BIC": bic}[g["criterion"]]

    selects = g["task"] == "select"
    chosen = min(paths[g["search"]] if selects else rss, key=score)
    value = score(chosen) if selects else min(score(m) for m in rss if len(m) == size)
    found = {"chosen": chosen, "value": value, "fits": 1 + sum(range(g["counted"] + 1))}
    return found | {search: path[size] for search, path in paths.items()}


def test_keys_match_a_plain_search():
    for problem in drawn("subset-criteria"):
        assert_keys(problem, expected(problem.given))


def test_the_searches_often_agree_and_often_do_not():
    found = [expected(problem.given) for problem in drawn("subset-criteria")[40:]]
    assert 0.15 < sum(e["forward"] == e["backward"] for e in found) / len(found) < 0.6


def test_a_textbook_problem():
    problem = posed("subset-criteria", rows=24, rss=TEXTBOOK, task="searches", criterion="Mallows")
    assert keys(problem) == {"forward": "a, c", "backward": "b, c", "value": "3.00"}
    assert_reads(problem, "forward", ["c and a", "a + c"], ["b, c"])
    assert_reads(problem, "value", ["Cp = 3"], ["5"])


def test_the_value_carries_from_a_wrongly_chosen_subset():
    problem = posed("subset-criteria", rows=24, rss=TEXTBOOK, task="select", criterion="Mallows")
    assert (keys(problem)["chosen"], keys(problem)["value"]) == ("a, b, c", "4.00")
    # 250 / 10 - 24 + 2 * 3
    value = parts(problem)["value"]
    assert mark(problem, value, "7", {"chosen": "a, c"}).verdict == "carried"
    assert mark(problem, value, "7", {"chosen": "all three"}).verdict == "wrong"


@pytest.mark.parametrize("change", [{"a+b": 310}, {"b": 300}, {"b+a": 280}])
def test_impossible_or_tied_fits_are_refused(change):
    with pytest.raises(GivenError, match="'rss'"):
        posed("subset-criteria", rows=24, rss=TEXTBOOK | change)
