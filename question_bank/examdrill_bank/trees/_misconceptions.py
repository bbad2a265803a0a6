"""Mistakes about trees that more than one question catches, and the unit of a tree's size."""

from examdrill.author import Misconception, Unit

NO_RATE = Misconception("forgot-learning-rate", "Leaving out the learning rate")
SHRUNK_ALL = Misconception("shrunk-whole-prediction", "Shrinking the old prediction too")
SPLITS = Misconception("splits-for-leaves", "Counting the splits, not the leaves")

LEAVES = Unit("leaves", also=("leaf", "leaf nodes", "terminal nodes"))
