"""A bank of one's own whose exam's mock is a small case study."""

from pathlib import Path

from tests.generator.bank.exam_bank import EXAM, own_bank

MOCK = """
[mock]
case_study = "_case.draw"
rules = ["Use 100% of *your* time & no $notes$."]
"""

CASE = """\
from msgspec.structs import replace

from examdrill.author import CaseStudy, Code, Heading, Page, table


def draw(rng):
    costs = [rng.randrange(100, 9000) for _ in range(5)]
    first = Page()
    first.say(Code(f"> max(claims$cost)\\n[1] {max(costs)}"))
    part = first.count("double", 2 * max(costs), marks=2)
    part.ask("What is twice the largest cost?")
    part.step("Double it.")
    part = first.written("advise", marks=4)
    part.ask("Advise the client.")
    part.model("Cap the largest claims.")
    part.point("Says to cap.")
    second = Page()
    second.say("Go on with the capped costs.")
    second.choice("link", "log", {"log": "Log", "logit": "Logit"}).ask("Which link suits them?")
    dictionary = table(("Variable", "Meaning"), [("`cost`", "Dollars paid")])
    return CaseStudy(
        [Heading("The business problem"), "An insurer asks about its claims.", dictionary],
        [
            replace(first.problem(), title="Capping outliers", area="unit.1", question="unit-cap"),
            replace(second.problem(), title="A log link", area="unit.2", question="unit-link"),
        ],
        {
            "data.csv": "cost,change\\n" + "".join(f"{cost},-1.5\\n" for cost in costs),
            "exhibits.R": 'claims <- read.csv("data.csv")\\nmax(claims$cost)\\n',
        },
    )
"""


def case_bank(case=CASE):
    """The arguments that make its mock."""
    bank = own_bank(EXAM + MOCK)
    Path("own/_case.py").write_text(case, encoding="utf-8")
    return "--mock", "unit", *bank
