"""The two classes of an outcome, however their labels are spelled."""

import re
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from examdrill.errors import UserError
from examdrill.solve.cells import Cells
from examdrill.tables.reading import quoted

MISSING = frozenset({"", "na", "n/a", "nan", "<na>", "null", "#n/a", "?", "."})

_USUAL = (
    ("1", "0"), ("1", "-1"), ("true", "false"), ("t", "f"), ("yes", "no"), ("y", "n"), ("+", "-"),
    ("positive", "negative"), ("pos", "neg"), ("wahr", "falsch"), ("vrai", "faux"),
)  # fmt: skip
MEANS_YES = {label: label == yes for yes, no in _USUAL for label in (yes, no)}


class Classes(NamedTuple):
    """`name` is the outcome's heading. `negative` is empty if no case or custom shows it."""

    name: str
    positive: str
    negative: str

    @property
    def are_usual(self) -> bool:
        return _usual({self.positive, self.negative}) is not None

    def side(self, label: str) -> bool | None:
        """Whether a label is the positive class, or None if it is neither class."""
        if label and label in (self.positive, self.negative):
            return label == self.positive
        if label in MEANS_YES and self.are_usual:
            return MEANS_YES[label] == MEANS_YES[self.positive]
        return None

    @property
    def other(self) -> str:
        """The negative class, as a message names it."""
        return f"'{self.negative}'" if self.negative else "the other class"


class Outcomes(NamedTuple):
    classes: Classes
    positive_spelling: str
    is_positive: NDArray[np.bool_]


def label_of(text: str) -> str:
    """A label without its case, a float's ".0", or the number that Weka puts before it."""
    return re.sub(r"^\d+:(?!\d\d)|^\+(?=\d)|(?<=\d)[.,]0*$", "", " ".join(text.casefold().split()))


def classes_among(name: str, labels: Collection[str]) -> Classes:
    """Enough to tell whether a heading names a class, before the positive one is settled."""
    first, second, *_ = _usual(labels) or (*sorted(labels), "", "")
    return Classes(name, first, second)


def read_outcomes(cells: Cells, positive: str | None) -> Outcomes:
    name, spellings = cells.name, Counter(cells.texts)
    labels = {text: label_of(text) for text in spellings}
    wanted = None if positive is None else label_of(positive)
    if blanks := {text for text, label in labels.items() if label in MISSING and label != wanted}:
        raise cells.unreadable("outcome", blanks.__contains__)
    sizes: Counter[str] = Counter()
    for text, times in spellings.items():
        sizes[labels[text]] += times
    seen = [label for label, _ in sizes.most_common()]
    if len(seen) > 2:
        odd = cells.unreadable("outcome", lambda text: labels[text] not in seen[:2])
        raise UserError(f"An outcome has two values, but these are {quoted(seen, 6)}. {odd}")
    known = _usual(seen) or seen
    if wanted is None and known is seen:
        raise UserError(f"'{name}' has {quoted(seen)}. Say which is positive with --positive.")
    if wanted not in (None, *known):
        raise UserError(f"--positive: no outcome is '{positive}'. '{name}' has {quoted(seen)}.")
    chosen = known[0] if wanted is None else wanted
    positives = {text for text, label in labels.items() if label == chosen}
    return Outcomes(
        Classes(name, chosen, next((label for label in known if label != chosen), "")),
        min(positives, default=chosen).strip(),
        np.fromiter(map(positives.__contains__, cells.texts), np.bool_, len(cells.texts)),
    )


def _usual(labels: Collection[str]) -> tuple[str, str] | None:
    return next((pair for pair in _USUAL if labels and set(labels) <= set(pair)), None)
