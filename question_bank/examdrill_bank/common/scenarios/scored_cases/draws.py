"""Drawing names, scores and outcomes."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from random import Random

from examdrill.author import Level, pick
from examdrill_bank.common.scenarios.scored_cases.settings import SCALES, ScaleName
from examdrill_bank.common.statistics.labels import Outcomes, Scores
from examdrill_bank.common.statistics.rankings import by_class, pairs

# Each run skips I and O, which read as digits.
_NAME_RUNS = ("ABCDEFGHJKLM", "JKLMNPQRSTUV", "PQRSTUVWXYZ")


def draw_names(rng: Random, total: int) -> str:
    return rng.choice([run for run in _NAME_RUNS if len(run) >= total])[:total]


def draw_scale(rng: Random, level: Level) -> ScaleName:
    """Probabilities at first; later, scales on which 0.5 means nothing."""
    scales: dict[Level, list[ScaleName]] = {
        "easy": ["probability"],
        "medium": ["probability", "probability", "points"],
        "hard": ["points", "margin", "margin"],
    }
    return rng.choice(scales[level])


def draw_cutoff(rng: Random) -> int:
    """A round notch, with room for scores on both sides."""
    return rng.randrange(30, 71, 5)


def notches_around(rng: Random, cutoff: int, *, above: int, below: int) -> list[int]:
    """Different notches, highest first, none within one notch of the cutoff."""
    notches = rng.sample(range(cutoff + 2, 98), above) + rng.sample(range(3, cutoff - 1), below)
    return sorted(notches, reverse=True)


def named(rng: Random, notches: Sequence[int]) -> dict[str, int]:
    """The notches under names, in an order that is neither rising nor falling."""
    in_order = (sorted(notches), sorted(notches, reverse=True))
    rows = pick.draw_until(lambda: rng.sample(notches, len(notches)), lambda r: r not in in_order)
    return dict(zip(draw_names(rng, len(rows)), rows, strict=True))


def on_scale(notches: Mapping[str, int], scale: ScaleName) -> Scores:
    at = SCALES[scale].at
    return {name: at(notch) for name, notch in notches.items()}


def draw_outcomes(rng: Random, notches: Mapping[str, int]) -> Outcomes:
    """At least two of each class. Higher scores are more often positive, as with a fair model."""
    positives = pick.draw_until(
        lambda: [name for name, notch in notches.items() if rng.randrange(141) < notch + 20],
        lambda positives: 2 <= len(positives) <= len(notches) - 2,
    )
    return outcomes_of(notches, positives)


def outcomes_of(names: Iterable[str], positives: Iterable[str]) -> Outcomes:
    chosen = set(positives)
    return {name: 1 if name in chosen else 0 for name in names}


def draw_cases(
    rng: Random, positives: int, negatives: int, scale: ScaleName, *, tie: bool = False
) -> tuple[Scores, Outcomes]:
    """AUC is above a half and below 1. With `tie`, one positive and one negative share a score."""

    def cases() -> tuple[Scores, Outcomes]:
        notches = named(rng, rng.sample(range(5, 96), positives + negatives))
        risk = {name: notch + rng.randint(0, 150) for name, notch in notches.items()}
        outcomes = outcomes_of(notches, sorted(risk, key=risk.__getitem__)[negatives:])
        if tie:
            neighbours = pairwise(sorted(notches, key=notches.__getitem__))
            low, high = rng.choice([(a, b) for a, b in neighbours if outcomes[a] != outcomes[b]])
            notches[low] = notches[high]
        return on_scale(notches, scale), outcomes

    return pick.draw_until(cases, lambda drawn: 1 < 2 * pairs(*by_class(*drawn)).auc < 2)
