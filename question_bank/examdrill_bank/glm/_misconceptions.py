"""Mistakes about GLMs that more than one question catches."""

from examdrill.author import Misconception

OMITTED_LEVEL = Misconception("omitted-level", "Leaving out the level's coefficient")
BASELINE_COEFFICIENT = Misconception("baseline-coefficient", "Giving the baseline a coefficient")
OMITTED_INTERCEPT = Misconception("omitted-intercept", "Leaving out the intercept")
ONE_UNIT = Misconception("one-unit-only", "Giving the effect of one unit")
NOT_COMPOUNDED = Misconception("not-compounded", "Adding effects that multiply")
WRONG_BASELINE = Misconception("wrong-baseline", "Comparing with the wrong level")
REVERSED = Misconception("reversed-comparison", "Comparing the wrong way round")
