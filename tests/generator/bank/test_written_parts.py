"""What `check` says of written parts."""

from pathlib import Path

import pytest

from tests.support import run

QUESTION = """\
from examdrill.author import *

STORIES = [("motor insurer", "policy", "policies"), ("bank", "line of credit", "lines of credit"),
           ("airline", "overnight flight", "overnight flights")]

class Own(Question):
    title = "Two models"
    story: int = given("The story.", cosmetic=True)
    x: int = given("One error.")
    y: int = given("The other.")

    @classmethod
    def draw(cls, rng, level):
        x, y = rng.sample(range(10, 900), 2)
        return cls(story=rng.randrange(3), x=x, y=y)

    def pose(self):
        (firm, one, many), x, y = STORIES[self.story], self.x, self.y
        names = [f"{one} age", f"{one} size"] if self.story else ["engine", "garage"]
        page = Page()
        page.say(f"A {firm} has {many}. Model 1 on {names[0]} errs by {x}, and Model 2 by {y}.")
        page.say(f"Model 2 uses {names[1]}.")
        part = page.written("advice")
        part.ask("What do you advise?")
        part.model(@MODEL)
        part.point(f"Speaks of the {many}.")
        part.weak(@WEAK)
        part.why(@FLAW)
        return page.problem()
"""


def check(model='f"Take Model {1 + (x > y)}."', weak='"Either."', flaw='"Vague."', ok=True):
    Path("bank").mkdir(exist_ok=True)
    source = QUESTION.replace("@MODEL", model).replace("@WEAK", weak).replace("@FLAW", flaw)
    Path("bank/own.py").write_text(source, "utf-8")
    return run("check", "own", "--draws", 30, "--bank", "bank", ok=ok).stdout


@pytest.mark.parametrize(
    "model",
    ['"Test both."', 'f"The {firm} should test each {one}, since ${x} + {y} = {x + y}$ is large."'],
)
def test_a_conclusion_that_never_changes_is_a_note_and_no_fault(model):
    said = check(model)
    assert "own: Note: The conclusion of the written part 'advice' never changes" in said
    assert "easy, medium and hard" in said
    assert said.endswith("no faults.\n")


@pytest.mark.parametrize(
    "model",
    [
        'f"Take Model {1 + (x > y)}."',
        'f"Keep {names[x > y]}."',
        "f\"The first is {'worse' if x > y else 'better'} for the {firm}.\"",
        'f"{names[x > y]} beats {names[x < y]}."',
    ],
)
def test_a_conclusion_that_changes_gets_no_note_even_if_it_is_only_a_name(model):
    assert "Note" not in check(model)


def test_a_weak_answer_may_hold_a_false_sum_and_its_flaw_may_not():
    assert "no faults" in check(weak='"So 2 + 2 = 5."', flaw='"In fact 2 + 2 = 4."')


def test_a_false_sum_in_a_flaw_is_a_fault():
    assert "'advice' is false" in check(flaw='"In fact 2 + 2 = 5."', ok=False)


@pytest.mark.parametrize("field", ["weak", "flaw"])
def test_math_in_a_weak_answer_and_its_flaw_must_render(field):
    assert "cannot be shown" in check(**{field: r'r"So $\fract{1}$."'}, ok=False)
