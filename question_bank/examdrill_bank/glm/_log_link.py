"""A change in a mean: the part that asks for it as a percentage, and the words for it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from examdrill.author import Exact, Misconception, NumberDraft, Page, Worked
from examdrill.author import fmt
from examdrill_bank.common.businesses.targets import Quantity
from examdrill_bank.common.statistics.multipliers import percent_change

AS_PERCENT = Misconception("coefficient-as-percentage", "Reading a coefficient as a percentage")
FACTOR_AS_CHANGE = Misconception("factor-as-change", "Giving the multiplier as the change")
LOST_SIGN = Misconception("lost-sign", "Giving a fall as a rise")


@contextmanager
def change_part(
    page: Page, name: str, target: Quantity, gap: Worked, multipliers: Sequence[Worked]
) -> Iterator[NumberDraft]:
    """`gap` is the change in the log of the mean, and the caller writes how to find it.

    `multipliers` are the other usual ways to its exponential.
    """
    multiplier = gap.result().exp()
    change = 100 * (multiplier - 1)
    part = page.number(name, change, places=1, percent=True, change="signed", within=(-100, None))
    part.called("percentage change", "percent change", "% change", *changing(target))
    part.route(*[100 * (other - 1) for other in multipliers])
    part.trap(AS_PERCENT, 100 * gap)
    part.why(f"{gap} is the change in the log of the mean. Exponentiate it to get a multiplier.")
    yield part
    part.ask("A fall is negative.")
    part.hint("Adding $c$ to the log of the mean multiplies the mean by $e^c$.")
    part.step(f"So the mean is multiplied by ${multiplier:=3}$.")
    part.add(f"In percent, the change is ${change:=1}$.")
    part.trap(FACTOR_AS_CHANGE, change + 100)
    part.why("That is the new mean as a percentage of the old, not the change.")
    if gap.value < 0:
        part.trap(LOST_SIGN, -change, f"{gap} is negative, so the mean falls.")


def changing(target: Quantity) -> tuple[str, ...]:
    """What a learner may say has changed, as in "the cost falls by 9.5%"."""
    return target.words, *target.called


def higher_or_lower(log_change: Exact, places: int = 0) -> str:
    """`about 28% higher`."""
    size = fmt.num(abs(percent_change(log_change)), places)
    return f"about {size}% {'lower' if log_change < 0 else 'higher'}"
