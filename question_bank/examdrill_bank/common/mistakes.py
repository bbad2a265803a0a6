"""Mistakes that more than one topic catches, so that a learner's history adds them up."""

from examdrill.author import Misconception

BASE_TEN_LOG = Misconception("base-ten-log", "Using logs to base 10")
ODDS_AS_PROBABILITY = Misconception("odds-as-probability", "Confusing odds with probability")
OTHER_OUTCOME = Misconception("odds-of-other-outcome", "Working with the other outcome's chance")
BEST_FIT_WINS = Misconception("best-fit-wins", "Choosing by fit alone")
COUNTED_EVERY_LEVEL = Misconception("counted-every-level", "Counting every level, not one fewer")
ONE_PER_TERM = Misconception("one-per-term", "Counting each term as one parameter")
IGNORED_INTERACTION = Misconception("ignored-interaction", "Ignoring the interaction")
CODES_AS_AMOUNTS = Misconception("codes-as-amounts", "Treating level codes as amounts")
FLEXIBILITY_BACKWARDS = Misconception(
    "flexibility-backwards", "Reading flexibility the wrong way round"
)
SWAPPED_BIAS_VARIANCE = Misconception("swapped-bias-variance", "Swapping bias and variance")
ANY_GAP = Misconception("any-gap-as-overfitting", "Taking any gap from training for overfitting")
DEVIATION_FOR_VARIANCE = Misconception(
    "deviation-for-variance", "Confusing a variance with a standard deviation"
)
NO_BASE_LEVERAGE = Misconception("leverage-without-base", "Leaving 1/n out of a leverage")
CITY_BLOCK = Misconception("city-block-distance", "Adding the gaps in place of their squares")
LEFT_ON_LINK_SCALE = Misconception("left-on-link-scale", "Stopping on the scale of the link")
SHARE_OF_ALL_CASES = Misconception("share-of-all-cases", "Dividing by all the cases")
UNEXPLAINED_SHARE = Misconception(
    "gave-unexplained-share", "Giving the share that is not explained"
)
BY_TRAINING_ERROR = Misconception("judged-by-training-error", "Judging by the training error")
NOT_SQUARED = Misconception("unsquared-distances", "Adding distances without squaring them")
ERRORS_CANCELLED = Misconception("errors-cancelled", "Letting errors of opposite sign cancel")
NOT_AVERAGED = Misconception("total-as-mean", "Not dividing by the number of cases")
TOP_AS_LISTED = Misconception("top-k-as-listed", "Taking the first cases in the table as the top")

WHOLE_MODEL = Misconception("whole-model-degrees", "Counting the whole model's parameters")
BACKWARDS = Misconception("test-read-backwards", "Reading a test the wrong way round")
MISREAD_TABLE = Misconception("wrong-critical-value", "Using the wrong critical value")
NO_ROOT = Misconception("mse-as-rmse", "Leaving out the square root")
REVERSED_RESIDUAL = Misconception(
    "reversed-boosting-residual", "Reversing the sign of the residual"
)

SWAPPED_FP_FN = Misconception("swapped-fp-fn", "Swapping false positives and false negatives")
SWAPPED_CLASS = Misconception("swapped-positive-class", "Taking the wrong class as positive")
WRONG_SIDE = Misconception("wrong-side-of-cutoff", "Misplacing a score that equals the cutoff")
FLAGGED_LOW = Misconception("flagged-low-scores", "Flagging the low scores")
SPLIT_TIE = Misconception("split-tie", "Splitting a tie")
KEPT_CUTOFF = Misconception("kept-cutoff", "Keeping the old cutoff")
