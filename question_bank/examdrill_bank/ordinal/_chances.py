"""Parts and working that the questions on level probabilities share."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate

from examdrill.author import Block, ChoiceDraft, Exact, Page, Table, Worked
from examdrill.author import fmt, table
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Grade
from examdrill_bank.common.scenarios.ordered_levels import subject
from examdrill_bank.common.statistics import ordinal
from examdrill_bank.common.statistics.odds import logistic_routes
from examdrill_bank.common.wording import capitalised
from examdrill_bank.ordinal._misconceptions import MEDIAN_LEVEL


def chance_of(log_odds: Worked) -> Worked:
    return 1 / (1 + (-log_odds).result().exp())


def chance_names(*events: str) -> list[str]:
    """What the probability of an event is called, from its spellings such as `Y = 2`."""
    spelled = [text for event in events for text in (event, event.replace(" ", ""))]
    return ["probability", "prob", "chance", *(f"{p}({e})" for e in spelled for p in ("P", "Pr"))]


def remainder_routes(log_odds: Worked) -> list[Worked]:
    """What the chance with these log-odds leaves. Working from the other side is no less exact."""
    return [1 - chance for chance in logistic_routes(log_odds)]


def level_routes(high: Worked, low: Worked) -> list[Worked]:
    """The gap between the chances with these log-odds."""
    return [a - b for a, b in zip(logistic_routes(high), logistic_routes(low), strict=True)]


def level_table(rows: dict[str, Sequence[Exact]]) -> Table:
    levels = len(next(iter(rows.values())))
    header = ["Level $k$", *map(str, range(1, levels + 1))]
    return table(header, [[heading, *values] for heading, values in rows.items()])


def ask_likeliest(
    page: Page,
    setting: Setting[Grade],
    chances: Sequence[Decimal],
    earlier: Mapping[int, Worked],
    *working: Block,
) -> ChoiceDraft:
    """Which level is likeliest. `earlier` has, by level, the chances that earlier parts give."""
    levels, best = len(chances), chances.index(max(chances)) + 1
    named = {f"level-{k}": setting.target.level(k, levels) for k in range(1, levels + 1)}
    options = {option: capitalised(level) for option, level in named.items()}
    part = page.choice("likeliest", f"level-{best}", options)
    part.work(2)
    part.ask(f"Which single level is the likeliest for this {subject(setting)}?")
    for k, name in enumerate(setting.target.names(levels), 1):
        part.wording(f"level-{k}", str(k), f"level {k}", f"Y = {k}", name, f"{k} ({name})")
    # Rounding an earlier answer must not make another level right.
    if ordinal.likeliest(chances, lead=Fraction(1, 200)):
        part.follows({f"level-{k}": earlier.get(k, p) for k, p in enumerate(chances, 1)})
    part.hint("Find each level's own probability, as a difference between neighbouring splits.")
    part.step(*working)
    part.step(f"The largest is {fmt.num(max(chances))}, for {named[f'level-{best}']}.")
    return part


def trap_median(part: ChoiceDraft, chances: Sequence[Decimal]) -> None:
    median = next(k for k, so_far in enumerate(accumulate(chances), 1) if 2 * so_far >= 1)
    part.trap(MEDIAN_LEVEL, f"level-{median}")
    part.why(f"""The running total reaches one half at level {median}, which makes it the median.
        Compare the levels' own probabilities.""")
