"""Mistakes about a model's metrics that more than one question catches."""

from examdrill.author import Misconception

WRONG_DENOMINATOR = Misconception(
    "swapped-precision-sensitivity", "Swapping precision and sensitivity"
)
FPR_AS_SPECIFICITY = Misconception(
    "false-positive-rate-as-specificity", "Taking the false positive rate for specificity"
)
UNWEIGHTED = Misconception("accuracy-as-mean-of-rates", "Averaging sensitivity and specificity")
ERROR_RATE = Misconception("gave-error-rate", "Giving the share that is wrong")
FORGOT_TN = Misconception("forgot-true-negatives", "Leaving out the true negatives")
FORGOT_MISSES = Misconception("forgot-misses", "Leaving out the missed positives")
