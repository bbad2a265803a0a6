from itertools import combinations

import pytest
from msgspec.structs import replace

from examdrill.author import ask
from examdrill.errors import UserError
from examdrill.model.cutting import with_parts
from examdrill.model.marker import mark
from examdrill.model.problem import Problem
from examdrill.model.timing import minutes
from examdrill.sets.recipes.tailoring import require_standing, with_marks
from tests.support import CORE, drawn


def asking(*prompts, **rest):
    parts = [ask.count(f"p{n}", prompt, answer=n) for n, prompt in enumerate(prompts)]
    return Problem(**{"stem": [], "parts": parts} | rest)


def stands(problem, kept):
    try:
        require_standing(problem, kept)
    except UserError:
        return False
    return True


@pytest.mark.parametrize("question", [*CORE, "confusion-metrics", "boosting-step"])
def test_a_kept_part_is_marked_as_it_was(question):
    """Whatever is kept, with every mistake followed by every mistake."""
    marked = 0
    for problem in drawn(question, 2):
        letters = [letter for letter, _ in problem.lettered]
        subsets = (kept for n in range(1, len(letters)) for kept in combinations(letters, n))
        for kept in filter(lambda kept: stands(problem, kept), subsets):
            shorter = with_marks(with_parts(problem, kept), 12)
            earlier = {p.name: next(iter(p.traps.values()), p.key) for p in problem.parts}
            for part in shorter.parts:
                whole = next(other for other in problem.parts if other.name == part.name)
                for typed in (part.key, *part.traps.values()):
                    now, before = (
                        mark(shorter, part, typed, earlier),
                        mark(problem, whole, typed, earlier),
                    )
                    assert (now.verdict, now.credit) == (before.verdict, before.credit)
                    marked += 1
    assert marked


def test_letters_in_the_text_follow_their_parts():
    problem = asking("One?", "Two, or g(b)?", "Double (b).", check="Part (c) is twice (b).")
    shorter = with_parts(problem, "bc")
    assert [part.prompt for part in shorter.parts] == ["Two, or g(b)?", "Double (a)."]
    assert shorter.check == "Part (b) is twice (a)."


def test_a_solution_says_nothing_of_a_dropped_letter():
    problem = asking("One?", "Two?", check="See part (a).", review=["As in (a).", "A table."])
    shorter = with_parts(problem, "b")
    assert (shorter.check, shorter.review) == ("", ["A table."])


@pytest.mark.parametrize(
    ("problem", "alone"),
    [
        (asking("One?", "Double your answer to (a)."), False),
        (asking("One?", "Two?", stem=["The table is for part (a)."]), False),
        (asking("The tree is cut at 10. How many?", "After that cut, how many?"), False),
        (asking("Does nobody come?", "Suppose that nobody comes. How many?"), True),
        (asking("What is the limit?", "The limit is 4. How many are in that limit?"), True),
    ],
)
def test_a_part_that_points_back_needs_what_it_points_to(problem, alone):
    assert stands(problem, "b") == alone


@pytest.mark.parametrize(
    ("total", "shares"), [(3, [1, 1, 1]), (6, [1, 1, 4]), (12, [2, 2, 8]), (10, [2, 2, 6])]
)
def test_a_total_is_shared_as_the_marks_were_and_the_time_stays(total, shares):
    problem = asking("One?", "Two?", "Three?")
    problem = replace(problem, parts=[*problem.parts[:2], replace(problem.parts[2], marks=4)])
    weighed = with_marks(problem, total)
    assert [part.marks for part in weighed.parts] == shares
    assert minutes(weighed) == minutes(problem)
