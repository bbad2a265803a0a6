"""How each part went, and how well it tells strong students from weak."""

from collections.abc import Sequence
from fractions import Fraction
from math import atanh, sqrt, tanh
from statistics import correlation
from typing import NamedTuple

from examdrill.classroom.results import Result
from examdrill.numbers.exact import mean

# With fewer students, one of them can turn a correlation round.
FEWEST = 10
# The customary line above which a part is said to separate well.
GOOD = 0.3

_NORMAL_95 = 1.959964


class Separation(NamedTuple):
    """A correlation, between the ends of Fisher's 95% interval."""

    low: float
    r: float
    high: float


class PartFigures(NamedTuple):
    """The shares of students who were `right` and `blank`, and their mean share of its marks.

    The `separation` is the corrected item-total correlation: with the score on the other parts.
    """

    label: str
    students: int
    right: Fraction
    blank: Fraction
    credit: Fraction
    is_even: bool
    separation: Separation | None

    @property
    def in_words(self) -> str:
        """No more than the interval supports."""
        if self.is_even:
            said = {Fraction(1): "all got it", Fraction(0): "nobody got it"}
            return f"cannot tell: {said.get(self.credit, 'all had the same marks')}"
        if self.students < FEWEST:
            return "cannot tell: too few students"
        if self.separation is None:
            return "cannot tell: nothing to compare with"
        low, r, high = self.separation
        if low > 0:
            return "well" if r >= GOOD else "a little"
        if high < 0:
            return "**backwards: check the part**"
        return "hardly" if high < GOOD else "unclear"


def part_figures(results: Sequence[Result], label: str) -> PartFigures | None:
    """None if the part counts for none of these students."""
    credits, rests, blanks = [], [], 0
    for result in results:
        if (earned := result.earned(label)) is not None:
            part, assessment = result.parts[label]
            credits.append(assessment.credit)
            # As a share, since sheets may differ in their marks.
            rests.append((result.marks - earned) / (result.out_of - part.marks or 1))
            blanks += assessment.verdict == "blank"
    if not (count := len(credits)):
        return None
    is_even = len(set(credits)) == 1
    can_tell = count >= FEWEST and not is_even and len(set(rests)) > 1
    shares = Fraction(credits.count(Fraction(1)), count), Fraction(blanks, count), mean(credits)
    separation = _separation(credits, rests) if can_tell else None
    return PartFigures(label, count, *shares, is_even, separation)


def _separation(credits: Sequence[Fraction], rests: Sequence[Fraction]) -> Separation:
    r = correlation(list(map(float, credits)), list(map(float, rests)))
    if abs(r) >= 1:
        return Separation(*[float(round(r))] * 3)
    reach = _NORMAL_95 / sqrt(len(credits) - 3)
    return Separation(tanh(atanh(r) - reach), r, tanh(atanh(r) + reach))
