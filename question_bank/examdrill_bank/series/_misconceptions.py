"""Mistakes that several of the topic's questions catch."""

from examdrill.author import Misconception

ONE_STEP_ONLY = Misconception("one-step-only", "Looking only one period ahead")
ONE_ERROR = Misconception("one-standard-error", "Going out only one standard error")
DIVIDED_BY_COUNT = Misconception("variance-over-count", "Dividing a sum of squares by the count")
CONSTANT_AS_LONG_RUN = Misconception(
    "constant-as-long-run", "Taking a model's constant as its long-run level"
)
