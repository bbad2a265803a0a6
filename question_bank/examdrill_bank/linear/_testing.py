"""Tables of t and F, and the parts that read them."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import pairwise
from random import Random

from examdrill.author import Cell, ChoiceDraft, Exact, Misconception, Page, Table, Worked
from examdrill.author import exact, fmt, pick, table, worked
from examdrill_bank.common.mistakes import BACKWARDS, MISREAD_TABLE
from examdrill_bank.common.statistics import f_distribution, student_t
from examdrill_bank.linear._misconceptions import ONE_TAIL, WRONG_DEGREES, Z_FOR_T

OVERSTATED = Misconception("overstated-evidence", "Rejecting at a level that is not reached")
UNDERSTATED = Misconception("understated-evidence", "Stopping short of the strictest level reached")
WRONG_COLUMN = Misconception("wrong-table-column", "Reading a table under the wrong df")

LEVELS = pick.decimals("0.10 0.05 0.025 0.01")
TWO_SIDED_LEVELS = pick.decimals("0.10 0.05 0.02 0.01")

# Each significance level's critical value, from the mildest level.
Ladder = Mapping[Decimal, Decimal]
# A mistake, the option that it leads to, and why.
Slip = tuple[Misconception, str, str]

_COLUMNS = 5


def t_table(tails: Iterable[Decimal], degrees: int, rows: int, *, endless: bool = False) -> Table:
    """The sample's size moves the columns, so that their place does not tell the right one."""
    first = max(1, degrees - rows % 3)
    columns = [*range(first, first + _COLUMNS - endless), *[None] * endless]
    body: list[list[Cell]] = [
        [fmt.trimmed(tail, 2), *(student_t.critical_value(tail, df) for df in columns)]
        for tail in sorted(set(tails), reverse=True)
    ]
    header = ["Upper tail", *(f"{df:,}" if df else r"$\infty$" for df in columns)]
    return table(header, body, caption="Critical values of $t$, by df.")


def f_table(top: int, bottom: int) -> Table:
    columns = range(max(1, top - 4), max(7, top + 2))
    body = [[p, *(f_distribution.critical_value(p, df, bottom) for df in columns)] for p in LEVELS]
    caption = "Critical values of $F$ for this test, by numerator df."
    return table(["Upper tail", *map(str, columns)], body, caption=caption)


def draw_statistic(rng: Random, ladder: Ladder) -> float:
    """A value in any of the ladder's bands alike, well clear of the critical values."""
    steps = list(map(float, ladder.values()))
    low, high = rng.choice(list(pairwise([steps[0] / 4, *steps, steps[-1] * 1.5])))
    return low + (high - low) * rng.uniform(0.25, 0.75)


def band(statistic: Exact, ladder: Ladder) -> str:
    """The option that a statistic leads to: how many of the critical values it exceeds."""
    return f"past-{sum(exact.settled(statistic) > critical for critical in ladder.values())}"


def conclusion_part(
    page: Page, statistic: Worked, ladder: Ladder, lookup: str, slips: Sequence[Slip]
) -> ChoiceDraft:
    """Ask at which levels a test rejects. `lookup` says where in the table its values are."""
    levels, steps = [fmt.percent(level) for level in ladder], list(ladder.values())
    texts = [
        f"Do not reject, even at {levels[0]}.",
        *(f"Reject at {mild}, but not at {strict}." for mild, strict in pairwise(levels)),
        f"Reject, even at {levels[-1]}.",
    ]
    names, key = [f"past-{count}" for count in range(len(texts))], band(statistic.value, ladder)
    at = names.index(key)
    part = page.choice("conclusion", key, dict(zip(names, texts, strict=True)))
    passed = [worked(1), *(statistic.above(critical) for critical in steps), worked(0)]
    part.follows({name: a - b for name, (a, b) in zip(names, pairwise(passed), strict=True)})
    part.wording(names[0], "do not reject", "fail to reject", f"p > {next(iter(ladder))}")
    part.wording(names[-1], f"reject at {levels[-1]}", f"p < {min(ladder)}")
    for name, (mild, strict) in zip(names[1:], pairwise(ladder), strict=False):
        part.wording(name, f"{strict} < p < {mild}")
    part.hint("Find the critical value for each level, and see which of them the statistic passes.")
    part.step(f"""{lookup} At {fmt.listing(levels)}, the critical values are
        {fmt.listing(map(str, steps))}.""")
    sides = [f"above {steps[at - 1]}"] if at else []
    sides += [f"not above {steps[at]}"] if at < len(steps) else []
    place = f"{statistic:2} is {' but '.join(sides)}"
    part.step(f"Here {place}. {texts[at]}")
    for slip in slips:
        part.trap(*slip)
    part.trap(BACKWARDS, names[-1 - at], f"A larger value is stronger evidence, and {place}.")
    for name in names[at + 1 :]:
        part.trap(OVERSTATED, name, f"That claims too much: {place}.")
    for name in reversed(names[:at]):
        part.trap(UNDERSTATED, name, f"The evidence is stronger than that: {place}.")
    for name in names:
        if name != key:
            part.trap(MISREAD_TABLE, name, f"Check the row for each level: {place}.")
            part.trap(WRONG_COLUMN, name, f"{lookup} There {place}.")
    return part


def t_lookup(confidence: int, rows: int, predictors: int) -> str:
    """The step that finds a two-sided critical value."""
    degrees, tail = worked(rows) - (predictors + 1), tail_of(confidence)
    return f"""The residual df are ${degrees:=}$, and an upper tail of {tail} gives
        {student_t.critical_value(tail, rows - predictors - 1)}."""


def tail_of(confidence: int) -> Decimal:
    """The area above a two-sided interval, whose `confidence` is in percent."""
    return Decimal(100 - confidence) / 200


def wrong_criticals(
    confidence: int, rows: int, predictors: int
) -> list[tuple[Misconception, Decimal, str]]:
    """The values that the usual mistakes put in place of a two-sided critical value of t."""
    tail, degrees = tail_of(confidence), rows - predictors - 1
    right = student_t.critical_value(tail, degrees)
    slips = [
        (ONE_TAIL, 2 * tail, degrees, f"puts all {100 - confidence}% in one tail"),
        (WRONG_DEGREES, tail, rows - 1, f"is for {rows - 1:,} df, not {degrees:,}"),
        (Z_FOR_T, tail, None, "is the normal value, for a known error variance"),
    ]
    return [
        (mistake, wrong := student_t.critical_value(area, df), f"{wrong} {why}. Use {right}.")
        for mistake, area, df, why in slips
    ]
