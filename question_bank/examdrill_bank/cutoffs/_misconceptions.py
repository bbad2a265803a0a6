"""Mistakes about labels and rankings that more than one question catches."""

from examdrill.author import Misconception

SWAPPED_FP_FN = Misconception("swapped-fp-fn", "Swapping false positives and false negatives")
SWAPPED_CLASS = Misconception("swapped-positive-class", "Taking the wrong class as positive")
MISREAD_OUTCOMES = Misconception("misread-outcomes", "Reading the outcomes the wrong way round")
WRONG_SIDE = Misconception("wrong-side-of-cutoff", "Misplacing a score that equals the cutoff")
FLAGGED_LOW = Misconception("flagged-low-scores", "Flagging the low scores")
LOWEST_FIRST = Misconception("ranked-lowest-first", "Ranking from the lowest score")
TIE_BY_OUTCOME = Misconception("tie-ordered-by-outcome", "Ordering tied cases by their outcomes")
SPLIT_TIE = Misconception("split-tie", "Splitting a tie")
KEPT_CUTOFF = Misconception("kept-cutoff", "Keeping the old cutoff")
RANKING_AS_LABELS = Misconception(
    "same-ranking-same-labels", "Taking the same ranking for the same labels"
)
LABELS_AS_RANKING = Misconception(
    "same-labels-same-ranking", "Taking the same labels for the same ranking"
)
RANKING_MOVED = Misconception("ranking-moved", "Thinking that the cutoff moves the ranking")
