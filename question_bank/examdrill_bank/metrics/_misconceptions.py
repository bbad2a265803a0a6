"""Mistakes that more than one question of this topic catches."""

from examdrill.author import Misconception

FORGOT_MISSES = Misconception("forgot-misses", "Leaving out the missed positives")
RAW_COMPARED = Misconception("compared-raw-scores", "Comparing two models' raw scores")
