"""The sentences, tables and pictures that questions about scored cases share."""

from collections.abc import Collection, Mapping, Sequence

from examdrill.author import Exact, Plot, Table, num, number_line, require, require_names, table
from examdrill_bank.cutoffs._settings import SCALES, ScaleName, Setting
from examdrill_bank.cutoffs._solver import Outcomes, Rule, cell

Columns = dict[str, Mapping[str, str | Exact]]

RULE_TEX: dict[Rule, str] = {">=": r"\ge", ">": ">"}
RULE_WORDS: dict[Rule, str] = {">=": "at least", ">": "strictly above"}

# Cases run across the page while they fit in this many characters, and down it after that.
_ACROSS = 72


def require_cases(**tables: Mapping[str, object] | None) -> None:
    """Refuse tables that do not all hold the first one's cases."""
    (lead, names), *others = [(f, table) for f, table in tables.items() if table is not None]
    require_names(lead, names)
    for field, other in others:
        for name in (*names, *other):
            require(name in other, field, f"has no value for '{name}', which '{lead}' has")
            require(name in names, field, f"has '{name}', which '{lead}' lacks")


def story(setting: Setting, scale: ScaleName) -> str:
    return f"{setting.story} {SCALES[scale].sentence}".strip()


def positive_class(setting: Setting, outcome: str | None = "1") -> str:
    """`outcome` is how the table shows a positive, or None if it shows no outcomes."""
    shown = f" (outcome {outcome})" if outcome else ""
    return f"The positive class is {a(setting.case)} that {setting.event}{shown}."


def rule_sentence(setting: Setting, cutoff: Exact, rule: Rule = ">=") -> str:
    return (
        f"{a(setting.case).capitalize()} is flagged, and {setting.action}, when its score is "
        f"{RULE_WORDS[rule]} the cutoff: $s {RULE_TEX[rule]} {num(cutoff)}$."
    )


def a(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def case_table(setting: Setting, columns: Columns, caption: str = "") -> Table:
    """One value of each kind for each case."""
    names = list(next(iter(columns.values())))
    lines = [[setting.case.capitalize(), *names]] + [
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


def is_are(names: Sequence[str]) -> str:
    return "are" if len(names) > 1 else "is"
