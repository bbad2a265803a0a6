"""Mistakes about the metrics of labels that more than one question catches."""

from examdrill.author import Misconception

WRONG_DENOMINATOR = Misconception(
    "swapped-precision-sensitivity", "Swapping precision and sensitivity"
)
ERROR_RATE = Misconception("gave-error-rate", "Giving the share that is wrong")
FORGOT_TN = Misconception("forgot-true-negatives", "Leaving out the true negatives")
FORGOT_MISSES = Misconception("forgot-misses", "Leaving out the missed positives")
