"""Parts that sort requests into kinds of analytics, and projects into kinds of learning."""

from collections.abc import Mapping
from typing import Literal

from examdrill.author import Bullets, Misconception, Page
from examdrill.author import fmt
from examdrill_bank.common.wording import a, is_are
from examdrill_bank.framing._situations import Analytics, Sort

Learning = Literal["regression", "classification", "unsupervised"]

FORECAST_AS_ADVICE = Misconception(
    "predictive-or-prescriptive", "Confusing a prediction with a choice of action"
)
PAST_AS_FORECAST = Misconception(
    "descriptive-or-predictive", "Confusing a report on the past with a prediction"
)
PAST_AS_ADVICE = Misconception(
    "descriptive-or-prescriptive", "Confusing a report on the past with a choice of action"
)

LETTERS = "PQRSTUVW"
ASKS: dict[Analytics, str] = {
    "descriptive": "what has already happened",
    "predictive": "what is going to happen",
    "prescriptive": "which action is best",
}
LEARNING: dict[Sort, Learning] = {
    "amount": "regression",
    "count": "regression",
    "binary": "classification",
    "coded": "classification",
    "groups": "unsupervised",
    "summary": "unsupervised",
}
_CONFUSIONS: dict[Misconception, tuple[Analytics, Analytics]] = {
    FORECAST_AS_ADVICE: ("predictive", "prescriptive"),
    PAST_AS_FORECAST: ("descriptive", "predictive"),
    PAST_AS_ADVICE: ("descriptive", "prescriptive"),
}
_MISREAD: dict[Sort, tuple[Misconception, str]] = {
    "amount": (
        Misconception("misread-amount-target", "Not seeing that an amount is a numeric target"),
        "its target is an amount",
    ),
    "count": (
        Misconception("misread-count-target", "Not seeing that a count is a numeric target"),
        "its target is a count, which is a quantity",
    ),
    "binary": (
        Misconception("misread-binary-target", "Not seeing that yes and no are classes"),
        "its target is yes or no, whichever method predicts it",
    ),
    "coded": (
        Misconception("misread-coded-target", "Not seeing the classes behind numeric codes"),
        "the numbers in its target only name categories",
    ),
    "groups": (
        Misconception("misread-clustering", "Seeing a target in a search for groups"),
        "no groups are known beforehand, so it has no target",
    ),
    "summary": (
        Misconception("misread-reduction", "Seeing a target in a summary of variables"),
        "it sums up many variables, and none of them is a target",
    ),
}


def ask_analytics(page: Page, requests: Mapping[str, Analytics], wanted: Analytics) -> None:
    page.say("Other managers there have sent these questions.")
    page.say(Bullets(tuple(f"**{n}.** {text}" for n, text in zip(LETTERS, requests, strict=False))))
    kinds = dict(zip(LETTERS, requests.values(), strict=False))
    named = {kind: [name for name in kinds if kinds[name] == kind] for kind in ASKS}
    part = page.cases("analytics", named[wanted], kinds, unit="questions", marks=2)
    part.ask(f"Which of questions P to {list(kinds)[-1]} are {wanted}?")
    part.called(wanted)
    part.work(0)
    part.hint("Picture each answer: is it a fact about the past, an estimate, or a decision?")
    for kind, names in named.items():
        if names:
            part.step(f"{fmt.listing(names)} {is_are(names)} {kind}, asking {ASKS[kind]}.")
    for mistake, pair in _CONFUSIONS.items():
        if wanted not in pair:
            continue
        [other] = [kind for kind in pair if kind != wanted]
        if names := named[other]:
            part.trap(mistake, named[wanted] + names)
            part.why(f"""{fmt.listing(names)} {is_are(names)} {other}, asking {ASKS[other]}. A
                {wanted} question asks {ASKS[wanted]}.""")


def lone_projects(projects: Mapping[str, Sort]) -> list[str]:
    """Those that are the only one of their kind of learning."""
    kinds = [LEARNING[sort] for sort in projects.values()]
    return [text for text, kind in zip(projects, kinds, strict=True) if kinds.count(kind) == 1]


def ask_learning(page: Page, projects: Mapping[str, Sort], *, named: bool) -> None:
    """Ask for the project that is alone of its kind, with that kind `named` or left to be found."""
    [lone] = lone_projects(projects)
    key = projects[lone]
    part = page.choice("learning", key, {sort: text for text, sort in projects.items()})
    if named:
        kind = LEARNING[key].replace("unsupervised", "unsupervised learning")
        part.ask(f"Which of these other projects is {a(kind)} problem?")
    else:
        part.ask("""Each of these projects is regression, classification or unsupervised learning.
            Which is the only one of its kind?""")
    part.hint("Ask whether each has a target, and if so whether that is a quantity or a category.")
    for text, sort in projects.items():
        mistake, reason = _MISREAD[sort]
        part.step(f'"{text}" is {LEARNING[sort]}: {reason}.')
        if sort != key:
            part.trap(mistake, sort, f"That is {LEARNING[sort]}: {reason}.")
            if not named:
                part.add("So is one of the others.")
