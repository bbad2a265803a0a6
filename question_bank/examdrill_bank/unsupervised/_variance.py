"""The variance that principal components explain."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

from examdrill.author import (
    AnyPart,
    Misconception,
    Plot,
    Unit,
    Worked,
    added,
    ask,
    axis,
    axis_over,
    chart,
    counted,
    dots,
    equals,
    frac,
    fraction,
    label,
    line,
    num,
    percent,
    table,
    total,
    worked,
)

DEVIATIONS = Misconception("sdev-for-variance", "Using standard deviations as variances")
SHOWN_ONLY = Misconception("total-of-shown-components", "Totalling only the components shown")
NOT_CUMULATIVE = Misconception("one-component-share", "Counting only the last component")
SQUARED_TWICE = Misconception("squared-variances", "Squaring values that are already variances")
STOPPED_SHORT = Misconception("stopped-below-target", "Stopping just short of the target")
ABOVE_AVERAGE = Misconception("kept-above-average", "Keeping the components above the average")

SHARE = (
    "PVE",
    "share",
    "proportion",
    "explained",
    "explains",
    "variance explained",
    "of variance",
    "of the variance",
    "of the total variance",
)


class Spread(NamedTuple):
    """For `size` variables: the standard deviations that R prints, or the variances plotted."""

    size: int
    sdev: Sequence[Decimal]
    plotted: Sequence[Decimal]

    @property
    def variances(self) -> Sequence[Decimal]:
        return self.plotted or [value * value for value in self.sdev]

    @property
    def whole(self) -> Fraction:
        return total(self.variances) if len(self.variances) == self.size else Fraction(self.size)

    @property
    def _totals_nearly_size(self) -> bool:
        return 0 < 100 * abs(self.whole - self.size) < 1

    def _share_routes(self, first: int) -> list[Worked]:
        """The share of the first components together, and the sum of their own shares."""
        variances = [worked(s) ** 2 for s in self.sdev] or list(map(worked, self.plotted))
        wholes = [added(variances) if len(variances) == self.size else worked(self.size)]
        if self._totals_nearly_size:
            # The total may be taken as `size`: a thousandth of the gap rounds to nothing.
            wholes.append(self.size + 1000 * worked((self.whole - self.size) / 1000))
        shares = [added(variances[:first]) / whole for whole in wholes]
        shares += [added(v / whole for v in variances[:first]) for whole in wholes]
        return [100 * share for share in shares]

    def scree(self) -> Plot:
        points = list(enumerate(self.plotted, 1))
        return chart(
            "Scree plot: the variance of each component.",
            # From 0, so that the first label stays clear of the vertical axis.
            axis("Component", 0, len(points), 1),
            axis_over("Variance", [0, self.plotted[0] * Decimal("1.1")], 4),
            [line(points), dots(points), *(label(at, num(at[1]), "above-right") for at in points)],
        )

    def share_part(self, first: int) -> AnyPart:
        variances, size = self.variances, self.size
        partial = len(variances) < size
        terms = [f"{num(s)}^2" for s in self.sdev] or list(map(num, variances))
        share = total(variances[:first]) / self.whole
        if partial:
            whole = str(size)
            step = f"Each standardised variable has variance 1, so the total variance is {size}."
        else:
            whole = num(self.whole)
            step = f"The total variance is ${' + '.join(terms)} = {whole}$."
            if self._totals_nearly_size:
                step += f" Rounding aside, that is {size}: 1 for each standardised variable."
        subject = "does PC1" if first == 1 else f"do the first {first} components together"
        deviations = total(self.sdev[:first]) / (size if partial else total(self.sdev) or 1)
        fourth = [value * value for value in self.plotted]
        return ask.number(
            "share",
            f"What percentage of the total variance {subject} explain?",
            answer=100 * share,
            places=1,
            percent=True,
            unit="",
            called=(*SHARE, "cumulative" if first > 1 else "PC1"),
            routes=self._share_routes(first),
            within=(0, 100),
            traps=[
                DEVIATIONS.gives(
                    100 * deviations if self.sdev else None,
                    "`sdev` holds standard deviations. Square them: PC1's variance is "
                    f"${terms[0]}$.",
                ),
                SHOWN_ONLY.gives(
                    100 * total(variances[:first]) / total(variances) if partial else None,
                    f"There are {size} components, and the total includes those that are not "
                    "shown.",
                ),
                SQUARED_TWICE.gives(
                    100 * total(fourth[:first]) / total(fourth) if fourth else None,
                    "The plot shows variances, so they need no squaring.",
                ),
                NOT_CUMULATIVE.gives(
                    100 * fraction(variances[first - 1]) / self.whole if first > 1 else None,
                    f"That is the share of PC{first} alone.",
                ),
            ],
            hints=[
                "What is the variance of one standardised variable, and so of all of them?"
                if partial
                else "Work with variances, and divide by the total over all components."
            ],
            steps=[
                step,
                f"The share is ${frac(' + '.join(terms[:first]), whole)} {equals(share, 3)}$, or "
                f"{percent(share, 1)}.",
            ],
        )

    def needed_part(self, target: int) -> AnyPart:
        variances = self.variances
        running = list(accumulate(variances))
        shares = [fraction(value) / self.whole for value in running]
        needed = 1 + sum(100 * share < target for share in shares)
        rows = [
            (n, v, percent(s, 1)) for n, (v, s) in enumerate(zip(running, shares, strict=True), 1)
        ]
        return ask.count(
            "needed",
            f"What is the smallest number of components needed to explain at least {target}% of "
            "the total variance?",
            answer=needed,
            unit=Unit("components", also=("PCs", "principal components")),
            called=("needed", "are needed", "first"),
            within=(1, len(variances)),
            traps=[
                STOPPED_SHORT.gives(
                    needed - 1 or None, f"Their share together is still below {target}%."
                ),
                ABOVE_AVERAGE.gives(
                    sum(len(variances) * value > self.whole for value in variances) or None,
                    "That keeps the components of above-average variance, which is another rule. "
                    f"Add shares until they reach {target}%.",
                ),
            ],
            hints=["Keep a running total of the variances, from the largest."],
            steps=[
                f"Keep a running total, and divide it by {num(self.whole)}.",
                table(["Components", "Variance", "Share"], rows),
                f"The share first reaches {target}% with {counted(needed, 'component')}.",
            ],
        )
