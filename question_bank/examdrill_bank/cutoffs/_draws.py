"""Drawing small tables of scores and outcomes."""

from collections.abc import Iterable, Mapping, Sequence
from random import Random

from examdrill.author import Level, draw_until
from examdrill_bank.cutoffs._settings import SCALES, ScaleName
from examdrill_bank.cutoffs._solver import Outcomes, Scores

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
    rows = draw_until(lambda: rng.sample(notches, len(notches)), lambda rows: rows not in in_order)
    return dict(zip(draw_names(rng, len(rows)), rows, strict=True))


def on_scale(notches: Mapping[str, int], scale: ScaleName) -> Scores:
    return {name: SCALES[scale].at(notch) for name, notch in notches.items()}


def draw_outcomes(rng: Random, notches: Mapping[str, int]) -> Outcomes:
    """At least two of each class. Higher scores are more often positive, as with a fair model."""
    return draw_until(
        lambda: outcomes_of(
            notches, [n for n, at in notches.items() if rng.randint(-20, 120) < at]
        ),
        lambda outcomes: 2 <= sum(outcomes.values()) <= len(outcomes) - 2,
    )


def outcomes_of(names: Iterable[str], positives: Iterable[str]) -> Outcomes:
    chosen = set(positives)
    return {name: 1 if name in chosen else 0 for name in names}
