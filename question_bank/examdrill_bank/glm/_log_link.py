"""Parts and words for effects on a log scale."""

from collections.abc import Sequence
from decimal import Decimal

from examdrill.author import (
    AnyPart,
    Exact,
    Misconception,
    Trap,
    Worked,
    ask,
    equals,
    exp,
    num,
    rounded,
)
from examdrill_bank.common.statistics.multipliers import percent_change

AS_PERCENT = Misconception("coefficient-as-percentage", "Reading a coefficient as a percentage")
FACTOR_AS_CHANGE = Misconception("factor-as-change", "Giving the multiplier as the change")
LOST_SIGN = Misconception("lost-sign", "Giving a fall as a rise")


def power(exponent: Decimal, places: int = 3) -> str:
    """The exponential and its value, in math."""
    return f"e^{{{num(exponent)}}} {equals(exp(exponent), places)}"


def higher_or_lower(log_change: Decimal, places: int = 0) -> str:
    """`about 28% higher`."""
    change = rounded(percent_change(log_change), places)
    return f"about {num(abs(change))}% {'lower' if log_change < 0 else 'higher'}"


def change_part(
    name: str,
    prompt: str,
    log_change: Decimal,
    *,
    routes: Sequence[Worked],
    hint: str,
    step: str,
    traps: Sequence[Trap[Exact]],
) -> AnyPart:
    """Ask for a percentage change in a mean.

    `routes` lead to its multiplier, and `hint` and `step` to the change in its log.
    """
    change, shown = percent_change(log_change), num(log_change)
    return ask.number(
        name,
        f"{prompt} A fall is negative.",
        answer=change,
        places=1,
        percent=True,
        unit="",
        called=("percentage change", "percent change", "% change"),
        change="signed",
        routes=[100 * (multiplier - 1) for multiplier in routes],
        within=(-100, None),
        traps=[
            AS_PERCENT.gives(
                100 * log_change,
                f"{shown} is the change in the log of the mean. Exponentiate it to get a "
                "multiplier.",
            ),
            *traps,
            FACTOR_AS_CHANGE.gives(
                change + 100, "That is the new mean as a percentage of the old, not the change."
            ),
            LOST_SIGN.gives(
                -change if change < 0 else None, f"{shown} is negative, so the mean falls."
            ),
        ],
        hints=[hint, "Adding $c$ to the log of the mean multiplies the mean by $e^c$."],
        steps=[
            step,
            f"So the mean is multiplied by ${power(log_change, 3)}$, a change of "
            f"$100(e^{{{shown}}} - 1)% {equals(change, 1)}%$.",
        ],
    )
