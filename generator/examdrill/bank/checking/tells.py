"""How far rules that need no knowledge beat chance on multiple choice."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from examdrill.bank.checking.sighting import Sighting
from examdrill.bank.choices import OPTIONS

# How far above chance any rule may score over a bank, which is at least so many questions.
BANK_MARGIN = 0.03
BANK_QUESTIONS = 30

_ERRORS_OF_LUCK = 2
_FOLDS = 2
_RIDGE = 3.0
_NEWTON_STEPS = 4

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


class Lead(NamedTuple):
    """A rule's share of right answers less that of chance, and the standard error of that."""

    rule: str
    share: float
    error: float
    questions: int

    @property
    def is_too_great_for_a_bank(self) -> bool:
        """Each question has habits of its own, so a few of them are never held to the margin."""
        sure_lead = self.share - _ERRORS_OF_LUCK * self.error
        return self.questions >= BANK_QUESTIONS and sure_lead > BANK_MARGIN


class _Table:
    """Sightings as arrays. `marked[choice, option, tell]` is whether the tell picks the option."""

    def __init__(self, sightings: Sequence[Sighting]) -> None:
        alike = defaultdict(list)
        for row, seen in enumerate(sightings):
            alike[seen.measures].append(row)
        self.measures = sorted({name for names in alike for name in names})
        self.tells = [(end, name) for name in self.measures for end in ("most", "least")]
        masks = np.zeros((len(sightings), len(self.tells)), np.uint8)
        for names, rows in alike.items():
            columns = [2 * self.measures.index(name) + end for name in names for end in (0, 1)]
            packed = np.frombuffer(b"".join([sightings[row].masks for row in rows]), np.uint8)
            masks[np.ix_(rows, columns)] = packed.reshape(len(rows), -1)
        places = np.arange(OPTIONS, dtype=np.uint8)
        self.marked: Flags = (masks[:, None, :] >> places[:, None] & 1).astype(bool)
        self.offered: Flags = places < np.array([seen.options for seen in sightings])[:, None]
        self.chance = 1 / self.offered.sum(axis=1, keepdims=True)
        self.keys = np.array([seen.key for seen in sightings])

    def gains(self, picked: Flags) -> Floats:
        """For each choice and rule, the chance that a guess among `picked` is right, less luck's.

        A rule that picks nothing leaves a plain guess.
        """
        counts = picked.sum(axis=1, dtype=np.uint8)
        hits = picked[np.arange(len(picked)), self.keys]
        return np.where(counts > 0, hits / np.maximum(counts, 1) - self.chance, 0.0)


def best_tell(sightings: Sequence[Sighting]) -> Lead:
    """The best of the rules that take, or rule out, what scores most or least for one measure."""
    table = _Table(sightings)
    spared = table.offered[:, :, None] & ~table.marked
    leads = []
    for verb, picked in (("taking", table.marked), ("ruling out", spared)):
        gains = table.gains(picked)
        best = int(gains.sum(axis=0).argmax())
        leads.append(_lead(f"{verb} {_picked_by(*table.tells[best])}", gains[:, best], sightings))
    return max(leads, key=lambda lead: lead.share)


def _picked_by(end: str, measure: str) -> str:
    if not measure.startswith("being "):
        return f"the option that scores {end} for {measure}"
    trait = measure.removeprefix("being ")
    return f"the option that is {trait}" if end == "most" else f"any option that is not {trait}"


def combination(sightings: Sequence[Sighting]) -> Lead:
    """A conditional logit for each kind of answer, fitted to some draws and scored on the rest."""
    gains = np.zeros(len(sightings))
    kinds = np.array([seen.kind for seen in sightings])
    for kind in set(kinds):
        rows = np.flatnonzero(kinds == kind).tolist()
        table = _Table([sightings[row] for row in rows])
        folds = np.array([sightings[row].draw % _FOLDS for row in rows])
        scores = np.zeros(table.offered.shape)
        for fold in range(_FOLDS):
            held = folds == fold
            weights = _fitted(table.marked[~held], table.offered[~held], table.keys[~held])
            scores[held] = table.marked[held] @ weights
        scores[~table.offered] = -np.inf
        picked = np.isclose(scores, scores.max(axis=1, keepdims=True))
        gains[rows] = table.gains(picked[:, :, None])[:, 0]
    return _lead("all tells combined", gains, sightings)


def log_odds(
    sightings: Sequence[Sighting], is_wanted: Callable[[str], bool]
) -> dict[str, list[float]]:
    """For each measure, what scoring most, and least, adds to the log odds of being the key."""
    table = _Table(sightings)
    wanted = table.marked[:, :, [is_wanted(name) for _, name in table.tells]]
    weights = _fitted(wanted, table.offered, table.keys).reshape(-1, 2)
    return dict(zip(filter(is_wanted, table.measures), weights.tolist(), strict=True))


def _fitted(marked: Flags, offered: Flags, keys: NDArray[np.int_]) -> Floats:
    """The weights of the tells that make the keys likeliest, by Newton's method with a ridge."""
    features = marked.astype(np.float32)
    tells = features.shape[2]
    flat = features.reshape(-1, tells)
    at_keys = features[np.arange(len(keys)), keys].sum(axis=0)
    weights = np.zeros(tells)
    for _ in range(_NEWTON_STEPS):
        odds = np.exp(features @ weights.astype(np.float32)) * offered
        shares = odds / odds.sum(axis=1, keepdims=True)
        weighted = features * shares[:, :, None]
        means = weighted.sum(axis=1)
        curvature = weighted.reshape(-1, tells).T @ flat - means.T @ means + _RIDGE * np.eye(tells)
        weights += np.linalg.solve(curvature, at_keys - means.sum(axis=0) - _RIDGE * weights)
    return weights


def _lead(rule: str, gains: Floats, sightings: Iterable[Sighting]) -> Lead:
    """A question's draws are alike, so the error counts each question as one observation."""
    _, questions = np.unique([seen.question for seen in sightings], return_inverse=True)
    excess = np.bincount(questions, gains - gains.mean())
    error = np.sqrt(excess @ excess) / len(gains)
    return Lead(rule, float(gains.mean()), float(error), len(excess))
