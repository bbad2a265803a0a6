from fractions import Fraction as F

from examdrill.author import Confusion, Misconception, Problem, ask
from examdrill.model.marker import mark
from tests.support import parts, posed

REVERSED = Misconception("slip", "A slip").gives(Confusion(1, 2, 2, 1), "Why.")


def verdicts(problem, *row):
    answers = dict(zip(parts(problem), row, strict=False))
    return [
        mark(problem, parts(problem)[n], typed, answers).verdict for n, typed in answers.items()
    ]


def precision_after_counts():
    formula = "[counts.tp] / ([counts.tp] + [counts.fp])"
    counts = ask.counts("counts", "?", answer=Confusion(2, 1, 1, 2), traps=[REVERSED])
    precision = ask.number("precision", "?", answer=F(2, 3), places=2, carry=formula)
    return Problem(stem=[], parts=[counts, precision])


def test_a_real_slip_is_carried():
    problem = precision_after_counts()
    assert verdicts(problem, "3 1 0 2", "3/4") == ["partial", "carried"]
    assert verdicts(problem, "3 1 0 2", "2/3") == ["partial", "right"]
    assert verdicts(problem, "1 2 2 1", "1/3") == ["wrong", "carried"]


def test_nothing_else_is():
    for counts in ("2 1 1 2", "", "junk", "1 1 1 1", "9 9 9 9"):
        assert verdicts(precision_after_counts(), counts, "0.5")[1] == "wrong"


def test_a_slip_that_leaves_nothing_to_work_out_earns_nothing():
    assert verdicts(precision_after_counts(), "3 0 1 2", "1") == ["partial", "wrong"]


def test_a_slip_is_carried_down_a_chain_and_a_rounded_answer_is_no_slip():
    chain = [
        ask.number("a", "?", answer=F(3, 7), places=2),
        ask.number("b", "?", answer=F(300, 7), places=1, carry="100 * [a]"),
        ask.number("c", "?", answer=F(20, 7), places=1, carry="[b] - 40"),
    ]
    problem = Problem(stem=[], parts=chain)
    assert verdicts(problem, "0.42", "42", "2") == ["wrong", "carried", "carried"]
    assert verdicts(problem, "0.43", "43", "3") == ["right"] * 3
    assert verdicts(problem, "0.9", "90", "50") == ["wrong"] * 3


def test_wrong_flags_carry_into_the_counts():
    scores, outcomes = {"A": "0.9", "B": "0.5", "C": "0.1"}, {"A": 1, "B": 0, "C": 1}
    problem = posed("tie-at-cutoff", scores=scores, outcomes=outcomes, cutoff="0.5", moved="0.6")
    result = mark(problem, parts(problem)["counts-moved"], "2 0 0 1", {"flagged-moved": "A C"})
    assert result.verdict == "carried"
    assert "(b)" in result.note


def test_an_impossible_answer_is_not_carried():
    trap = Misconception("slip", "A slip").gives(F(-1, 3), "Why.")
    odds = ask.number("odds", "?", answer=F(1, 4), traps=[trap])
    chance = ask.number("p", "?", answer=F(1, 5), within=(0, 1), carry="[odds] / (1 + [odds])")
    assert verdicts(Problem(stem=[], parts=[odds, chance]), "-1/3", "-1/2") == ["wrong"] * 2


def test_a_right_answer_changes_no_later_choice_and_only_its_rounding_changes_a_number():
    share = ask.number("a", "?", answer=F(3, 7), places=2)
    later = ask.number("b", "?", answer=F(300, 7), places=1, carry="100 * [a]")
    options = {"over": "Over 0.429", "under": "Under 0.429"}
    side = ask.choice("c", "?", options=options, answer="under", carry=["[a]", "0.429"])
    problem = Problem(stem=[], parts=[share, later, side])
    assert verdicts(problem, "0.43", "43", "A") == ["right", "right", "wrong"]
    assert verdicts(problem, "0.433", "43.3", "B") == ["right", "wrong", "right"]
