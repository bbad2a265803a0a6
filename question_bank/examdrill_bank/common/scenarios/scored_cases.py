"""Cases with a score and a two-class outcome, which a cutoff labels and a model ranks."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import pairwise
from random import Random
from typing import Any, Literal, NamedTuple

from examdrill.author import (
    Block,
    Exact,
    Level,
    Plot,
    Question,
    Table,
    draw_until,
    given,
    num,
    number_line,
    require,
    require_names,
    table,
)
from examdrill_bank.common.businesses import general, hospital, life, motor, workers
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Event
from examdrill_bank.common.statistics.labels import Outcomes, Rule, Scores, cell
from examdrill_bank.common.statistics.rankings import by_class, pairs
from examdrill_bank.common.wording import a

SettingName = Literal["general", "claims", "lapse", "fraud", "readmission"]
ScaleName = Literal["score", "probability", "points", "margin"]

Columns = dict[str, Mapping[str, str | Exact]]

SETTINGS: dict[SettingName, Setting[Event]] = {
    "general": Setting(
        general.CASES,
        general.EVENT,
        opening="Some cases have been scored for the chance of an event.",
    ),
    "claims": Setting(
        workers.CLAIMS,
        workers.COMPLEX,
        opening="An insurer scores new injury claims for the risk that they become complex.",
    ),
    "lapse": Setting(
        life.POLICIES,
        life.LAPSE,
        opening="{owner} scores each policy for the risk that it lapses at renewal.",
    ),
    "fraud": Setting(
        motor.INVOICES, motor.FRAUD, opening="{owner} scores repair invoices for the risk of fraud."
    ),
    "readmission": Setting(
        hospital.DISCHARGES,
        hospital.READMISSION,
        opening="{owner} scores each discharge for the risk of readmission within 30 days.",
    ),
}


class Scale(NamedTuple):
    """Scores are drawn as notches from 1 to 99, so that one draw serves every scale."""

    sentence: str
    zero: Decimal
    step: Decimal
    unit: str = ""

    def at(self, notch: int) -> Decimal:
        return self.zero + notch * self.step


SCALES: dict[ScaleName, Scale] = {
    "score": Scale("", Decimal("0.00"), Decimal("0.01")),
    "probability": Scale("The score is a predicted probability.", Decimal("0.00"), Decimal("0.01")),
    "points": Scale(
        "The score is in points; more points mean more risk.", Decimal(300), Decimal(5), "points"
    ),
    "margin": Scale(
        "The score is a margin (the model's raw output); higher means riskier.",
        Decimal("-2.50"),
        Decimal("0.05"),
    ),
}

# Fields and checks


class LabelledCases(Question):
    """Cases that a cutoff is to label."""

    outcomes: Outcomes = given("Each case's outcome: 1 (positive) or 0.")
    scores: Scores = given("Each case's score.")


class RankedCases(Question):
    """Cases whose ranking is to be measured."""

    scores: Scores = given("Each case's score.")
    outcomes: Outcomes = given("Each case's outcome: 1 (positive) or 0.")

    def validate(self) -> None:
        require_both_classes(self.scores, self.outcomes)


def scale_field() -> Any:
    return given("What kind of score it is.", default="score", cosmetic=True)


def require_cases(**tables: Mapping[str, object] | None) -> None:
    """Refuse tables that do not all hold the first one's cases."""
    (lead, names), *others = [(f, table) for f, table in tables.items() if table is not None]
    require_names(lead, names)
    for field, other in others:
        for name in (*names, *other):
            require(name in other, field, f"has no value for '{name}', which '{lead}' has")
            require(name in names, field, f"has '{name}', which '{lead}' lacks")


def require_both_classes(scores: Mapping[str, object], outcomes: Mapping[str, int]) -> None:
    require_cases(scores=scores, outcomes=outcomes)
    require(len(set(outcomes.values())) == 2, "outcomes", "needs a positive and a negative")


# Draws

# Each run skips I and O, which read as digits.
_NAME_RUNS = ("ABCDEFGHJKLM", "JKLMNPQRSTUV", "PQRSTUVWXYZ")


def draw_names(rng: Random, total: int) -> str:
    return rng.choice([run for run in _NAME_RUNS if len(run) >= total])[:total]


def draw_scale(rng: Random, level: Level) -> ScaleName:
    """Probabilities at first; later, scales on which 0.5 means nothing."""
    scales: dict[Level, list[ScaleName]] = {
        "easy": ["probability"],
        "medium": ["probability", "probability", "points"],
        "hard": ["points", "margin", "margin"],
    }
    return rng.choice(scales[level])


def draw_cutoff(rng: Random) -> int:
    """A round notch, with room for scores on both sides."""
    return rng.randrange(30, 71, 5)


def notches_around(rng: Random, cutoff: int, *, above: int, below: int) -> list[int]:
    """Different notches, highest first, none within one notch of the cutoff."""
    notches = rng.sample(range(cutoff + 2, 98), above) + rng.sample(range(3, cutoff - 1), below)
    return sorted(notches, reverse=True)


def named(rng: Random, notches: Sequence[int]) -> dict[str, int]:
    """The notches under names, in an order that is neither rising nor falling."""
    in_order = (sorted(notches), sorted(notches, reverse=True))
    rows = draw_until(lambda: rng.sample(notches, len(notches)), lambda rows: rows not in in_order)
    return dict(zip(draw_names(rng, len(rows)), rows, strict=True))


def on_scale(notches: Mapping[str, int], scale: ScaleName) -> Scores:
    return {name: SCALES[scale].at(notch) for name, notch in notches.items()}


def draw_outcomes(rng: Random, notches: Mapping[str, int]) -> Outcomes:
    """At least two of each class. Higher scores are more often positive, as with a fair model."""
    return draw_until(
        lambda: outcomes_of(
            notches, [n for n, at in notches.items() if rng.randint(-20, 120) < at]
        ),
        lambda outcomes: 2 <= sum(outcomes.values()) <= len(outcomes) - 2,
    )


def outcomes_of(names: Iterable[str], positives: Iterable[str]) -> Outcomes:
    chosen = set(positives)
    return {name: 1 if name in chosen else 0 for name in names}


def draw_cases(
    rng: Random, positives: int, negatives: int, scale: ScaleName, *, tie: bool = False
) -> tuple[Scores, Outcomes]:
    """AUC is above a half and below 1. With `tie`, one positive and one negative share a score."""

    def cases() -> tuple[Scores, Outcomes]:
        notches = named(rng, rng.sample(range(5, 96), positives + negatives))
        risk = {name: notch + rng.randint(0, 150) for name, notch in notches.items()}
        outcomes = outcomes_of(notches, sorted(risk, key=risk.__getitem__)[negatives:])
        if tie:
            neighbours = pairwise(sorted(notches, key=notches.__getitem__))
            low, high = rng.choice([(a, b) for a, b in neighbours if outcomes[a] != outcomes[b]])
            notches[low] = notches[high]
        return on_scale(notches, scale), outcomes

    return draw_until(cases, lambda drawn: 1 < 2 * pairs(*by_class(*drawn)).auc < 2)


# Display

RULE_TEX: dict[Rule, str] = {">=": r"\ge", ">": ">"}
RULE_WORDS: dict[Rule, str] = {">=": "at least", ">": "strictly above"}

# Cases run across the page while they fit in this many characters, and down it after that.
_ACROSS = 72


def story(setting: Setting[Event], scale: ScaleName) -> str:
    return f"{setting.story} {SCALES[scale].sentence}".strip()


def positive_class(setting: Setting[Event], outcome: str | None = "1") -> str:
    """`outcome` is how the table shows a positive, or None if it shows no outcomes."""
    shown = f" (outcome {outcome})" if outcome else ""
    return f"The positive class is {a(setting.case)} that {setting.target.happens}{shown}."


def rule_sentence(setting: Setting[Event], cutoff: Exact, rule: Rule = ">=") -> str:
    return (
        f"{a(setting.case).capitalize()} is flagged, and {setting.target.action.done}, when its "
        f"score is {RULE_WORDS[rule]} the cutoff: $s {RULE_TEX[rule]} {num(cutoff)}$."
    )


def opening(setting: Setting[Event], scale: ScaleName = "score") -> str:
    """The story and the positive class, for a problem that lists no outcomes."""
    return f"{story(setting, scale)} {positive_class(setting, None)}"


def cases_stem(
    setting: Setting[Event], scale: ScaleName, scores: Scores, outcomes: Outcomes, conventions: str
) -> list[Block]:
    return [
        f"{story(setting, scale)} {positive_class(setting)} {conventions}",
        case_table(setting, {"Score": scores, "Outcome": outcomes}),
    ]


def case_table(
    setting: Setting[Event], columns: Columns, caption: str = "", *, noun: str = ""
) -> Table:
    """One value of each kind for each case, or for each `noun`."""
    names = list(next(iter(columns.values())))
    lines = [[(noun or setting.case).capitalize(), *names]] + [
        [heading, *[v if isinstance(v := values[name], str) else num(v) for name in names]]
        for heading, values in columns.items()
    ]
    by_case = list(zip(*lines, strict=True))
    if sum([max(map(len, cells)) + 1 for cells in by_case]) > _ACROSS or len(names) > 12:
        return table(by_case[0], by_case[1:], caption=caption)
    return Table(tuple(lines[0]), tuple(map(tuple, lines[1:])), "l" + "c" * len(names), caption)


def flag_row(names: Collection[str], flags: Collection[str]) -> dict[str, str]:
    return {name: "yes" if name in flags else "no" for name in names}


def result_row(outcomes: Outcomes, flags: Collection[str]) -> dict[str, str]:
    return {name: cell(outcome, name in flags) for name, outcome in outcomes.items()}


def score_line(
    caption: str,
    lanes: Mapping[str, Mapping[str, Exact]],
    cutoffs: Mapping[str, Exact],
    outcomes: Outcomes | None = None,
) -> Plot:
    """The scores and the cutoffs on a line. Each cutoff's label gains its value."""
    return number_line(
        caption,
        lanes,
        {f"{text} {num(cutoff)}": cutoff for text, cutoff in cutoffs.items()},
        hollow=[name for name, outcome in (outcomes or {}).items() if not outcome],
        legends=("positive", "negative") if outcomes else ("", ""),
    )
