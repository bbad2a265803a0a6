"""Mistakes about labels and rankings that more than one question catches."""

from examdrill.author import Misconception

MISREAD_OUTCOMES = Misconception("misread-outcomes", "Reading the outcomes the wrong way round")
LOWEST_FIRST = Misconception("ranked-lowest-first", "Ranking from the lowest score")
RANKING_AS_LABELS = Misconception(
    "same-ranking-same-labels", "Taking the same ranking for the same labels"
)
LABELS_AS_RANKING = Misconception(
    "same-labels-same-ranking", "Taking the same labels for the same ranking"
)
RANKING_MOVED = Misconception("ranking-moved", "Thinking that the cutoff moves the ranking")
