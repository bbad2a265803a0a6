"""Mistakes about linear models that more than one question catches."""

from examdrill.author import Misconception

WRONG_DEGREES = Misconception("wrong-residual-degrees", "Miscounting the residual df")
INTERCEPT_AS_SLOPE = Misconception("intercept-as-predictor", "Counting the intercept as a slope")
ONE_TAIL = Misconception("one-tail-or-two", "Confusing one tail with two")
Z_FOR_T = Misconception("z-for-t", "Using the normal distribution in place of t")
SS_FOR_MS = Misconception("sum-for-mean-square", "Not dividing a sum of squares by its df")
UPSIDE_DOWN = Misconception("ratio-upside-down", "Dividing the wrong way round")
NOT_ADJUSTED = Misconception("r-squared-or-adjusted", "Confusing R squared with its adjusted form")
VARIANCE_AS_SUM = Misconception("variance-as-sum", "Confusing a variance with a sum of squares")
EXPLAINED_FOR_RESIDUAL = Misconception(
    "explained-for-residual", "Confusing the explained and residual sums of squares"
)
FORGOT_INTERCEPT = Misconception(
    "uncounted-intercept", "Not counting the intercept as a coefficient"
)
WHOLE_WIDTH = Misconception("width-as-margin", "Confusing an interval's width with its margin")
