"""The part that asks for a percentage change in a mean under a log link."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from examdrill.author import NumberDraft, Page, Worked, fmt
from examdrill_bank.glm._log_link import AS_PERCENT, FACTOR_AS_CHANGE, LOST_SIGN


@contextmanager
def change_part(
    page: Page, name: str, gap: Worked, multipliers: Sequence[Worked]
) -> Iterator[NumberDraft]:
    """`gap` is the change in the log of the mean, and the caller writes how to find it.

    `multipliers` are the other usual ways to its exponential.
    """
    multiplier = gap.result().exp()
    change = 100 * (multiplier - 1)
    part = page.number(name, change, places=1, percent=True, change="signed", within=(-100, None))
    part.called("percentage change", "percent change", "% change")
    part.route(*[100 * (other - 1) for other in multipliers])
    part.trap(AS_PERCENT, 100 * gap)
    part.why(f"{gap} is the change in the log of the mean. Exponentiate it to get a multiplier.")
    yield part
    part.ask("A fall is negative.")
    part.hint("Adding $c$ to the log of the mean multiplies the mean by $e^c$.")
    part.step(f"""So the mean is multiplied by ${multiplier:=3}$, a change of
        $100({multiplier:tex} - 1)% {fmt.equals(change.value, 1)}%$.""")
    part.trap(FACTOR_AS_CHANGE, change + 100)
    part.why("That is the new mean as a percentage of the old, not the change.")
    if gap.value < 0:
        part.trap(LOST_SIGN, -change, f"{gap} is negative, so the mean falls.")
