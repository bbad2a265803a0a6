"""Scored cases as scikit-learn takes them, and published tables to pose."""

import numpy as np

from tests.question_bank.cutoffs.reference import cases, scaled


def arrays(given):
    """The outcomes, and the scores as whole numbers so that ties are exact."""
    outcomes = [given["outcomes"][name] for name in given["scores"]]
    return np.array(outcomes), np.array([scaled(score) for score in given["scores"].values()])


def listed(text):
    """The fields for a row such as "0.8+ 0.5-"."""
    return cases(", ".join(f"C{n} {case}" for n, case in enumerate(text.split(), 1)))


FAWCETT = listed(
    ".9+ .8+ .7- .6+ .55+ .54+ .53- .52- .51+ .505- .4+ .39- .38+ .37- .36- .35- .34+ .33- .30+ .1-"
)
SCIKIT_LEARN = listed("0.1- 0.4- 0.35+ 0.8+")
TIES = listed("0.8+ 0.5+ 0.5- 0.2-")
NEAR_TIES = listed("0.5000000001+ 0.5-")
