"""Parts and steps that the questions on level probabilities share."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate

from examdrill.author import (
    AnyPart,
    Block,
    Exact,
    Table,
    Trap,
    Worked,
    ask,
    equals,
    num,
    rounded,
    table,
    total,
)
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Grade
from examdrill_bank.common.statistics import odds as logodds
from examdrill_bank.common.statistics import ordinal
from examdrill_bank.ordinal._misconceptions import MEDIAN_LEVEL


def logistic_working(log_odds: Decimal, places: int) -> str:
    """From log-odds to a probability, in math."""
    return f"1 / (1 + e^{{{num(-log_odds)}}}) {equals(logodds.logistic(log_odds), places)}"


def difference_working(high: Fraction, low: Fraction) -> str:
    """The subtraction of two probabilities as they are printed at their working places."""
    first, second = (rounded(chance, ordinal.working_places(high, low)) for chance in (high, low))
    return (
        f"{1 if high == 1 else num(first)} - {num(second)} {equals(first - second, ordinal.PLACES)}"
    )


def chance_names(*events: str) -> list[str]:
    """What the probability of an event is called, from its spellings such as `Y = 2`."""
    spelled = [text for event in events for text in (event, event.replace(" ", ""))]
    return ["probability", "prob", "chance", *(f"{p}({e})" for e in spelled for p in ("P", "Pr"))]


def remainder_routes(log_odds: Worked) -> list[Worked]:
    """What the chance with these log-odds leaves. Working from the other side is no less exact."""
    return [1 - chance for chance in logodds.logistic_routes(log_odds)]


def level_routes(high: Worked, low: Worked) -> list[Worked]:
    """The gap between the chances with these log-odds."""
    return [a - b for a, b in zip(*map(logodds.logistic_routes, (high, low)), strict=True)]


def level_table(rows: dict[str, Sequence[Exact]], caption: str = "") -> Table:
    levels = len(next(iter(rows.values())))
    return table(
        ["Level $k$", *range(1, levels + 1)],
        [[heading, *values] for heading, values in rows.items()],
        caption=caption,
    )


def likeliest_parts(
    setting: Setting[Grade],
    chances: Sequence[Decimal],
    steps: Sequence[Block],
    traps: Iterable[Trap[int]],
) -> list[AnyPart]:
    """Which level is likeliest; no part at all where two share the lead."""
    levels, best = len(chances), ordinal.likeliest(chances)
    if best is None:
        return []
    median = next(
        k for k, so_far in enumerate(accumulate(chances), 1) if 2 * so_far >= total(chances)
    )
    halfway = MEDIAN_LEVEL.gives(
        median,
        f"The running total reaches one half at level {median}, which makes it the median. Compare "
        "the levels' own probabilities.",
    )
    return [
        ask.choice(
            "likeliest",
            f"Which single level is the likeliest for this {setting.case}?",
            options={
                f"level-{k}": "L" + setting.target.level(k, levels)[1:]
                for k in range(1, levels + 1)
            },
            answer=f"level-{best}",
            wordings={
                f"level-{k}": (str(k), f"level {k}", f"Y = {k}", name, f"{k} ({name})")
                for k, name in enumerate(setting.target.names(levels), 1)
            },
            traps=[m.gives(f"level-{k}" if k else None, why) for m, k, why in (*traps, halfway)],
            hints=[
                "Find each level's own probability, as a difference between neighbouring splits."
            ],
            steps=[
                *steps,
                f"The largest is {num(chances[best - 1])}, for "
                f"{setting.target.level(best, levels)}.",
            ],
        )
    ]
