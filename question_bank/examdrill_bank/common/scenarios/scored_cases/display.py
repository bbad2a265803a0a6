"""The sentences, tables and pictures that show scored cases."""

from collections.abc import Collection, Mapping

from examdrill.author import Block, Exact, Plot, Table
from examdrill.author import fmt, plot, table
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Event
from examdrill_bank.common.scenarios.scored_cases.settings import SCALES, SETTINGS, ScaleName
from examdrill_bank.common.statistics.labels import Outcomes, Rule, Scores, cell
from examdrill_bank.common.wording import a

Columns = dict[str, Mapping[str, str | Exact]]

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
        f"score is {RULE_WORDS[rule]} the cutoff: $s {RULE_TEX[rule]} {fmt.grouped(cutoff)}$."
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
    lines = [((noun or setting.case).capitalize(), *names)]
    for heading, values in columns.items():
        cells = map(values.__getitem__, names)
        lines.append((heading, *[c if isinstance(c, str) else fmt.grouped(c) for c in cells]))
    widths = map(max, *[map(len, line) for line in lines])
    if sum(widths) + len(lines[0]) > _ACROSS or len(names) > 12:
        header, *rows = zip(*lines, strict=True)
        return table(header, rows, caption=caption)
    return Table(lines[0], tuple(lines[1:]), "l" + "c" * len(names), caption)


def selected_table(setting: Setting[Event], columns: Columns) -> Table:
    """For a stem. A short table needs far more positives than any story's base rate would give."""
    if "Outcome" not in columns or setting is SETTINGS["general"]:
        return case_table(setting, columns)
    return case_table(setting, columns, f"Selected {setting.cases}, not a random sample.")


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
    return plot.number_line(
        caption,
        lanes,
        {f"{text} {fmt.grouped(cutoff)}": cutoff for text, cutoff in cutoffs.items()},
        hollow=[name for name, outcome in (outcomes or {}).items() if not outcome],
        legends=("positive", "negative") if outcomes else ("", ""),
    )
