"""Mistakes about GLMs that more than one question catches."""

from examdrill.author import Misconception

ONE_UNIT = Misconception("one-unit-only", "Giving the effect of one unit")
NOT_COMPOUNDED = Misconception("not-compounded", "Adding effects that multiply")
WRONG_BASELINE = Misconception("wrong-baseline", "Comparing with the wrong level")
REVERSED = Misconception("reversed-comparison", "Comparing the wrong way round")
UNCORRECTED = Misconception("overdispersion-ignored", "Ignoring overdispersion")
HIGHEST = Misconception("highest-criterion", "Taking a higher AIC or BIC as better")
MUST_MOVE = Misconception("forced-step", "Taking a step that makes the criterion worse")
REWARDED = Misconception("subtracted-penalty", "Subtracting the penalty")
