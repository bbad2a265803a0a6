"""Mistakes about ordered targets that more than one question catches."""

from examdrill.author import Misconception

RUNNING_TOTAL = Misconception("cumulative-as-level", "Taking several levels' chance for one's")
WRONG_SPLIT = Misconception("neighbouring-split", "Splitting the levels one place out")
WRONG_TAIL = Misconception("other-side-of-split", "Taking the other side of the split")
LOGIT_GAP = Misconception("differenced-log-odds", "Subtracting log-odds in place of probabilities")
MEDIAN_LEVEL = Misconception("median-as-likeliest", "Taking the median level for the likeliest")
