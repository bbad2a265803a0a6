"""Tests questions by drawing them many times."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from examdrill.bank.checking.conclusions import fixed_conclusions
from examdrill.bank.checking.sighting import Sighting
from examdrill.bank.checking.survey import Broken, Fault, Survey
from examdrill.bank.discovery import Entry
from examdrill.model.problem import LEVELS

# A share that looks wrong is measured again on this many draws, so that luck is never a fault.
_CONFIRMING_DRAWS = 400


class Findings(NamedTuple):
    """A question's faults, and its choices as a guesser sees them. `notes` may be no faults."""

    faults: list[Fault]
    sightings: list[Sighting]
    notes: list[Fault]


def check(entry: Entry, draws: int) -> list[Fault]:
    """The question's faults, from `draws` draws at each level."""
    return examine(entry, draws).faults


def examine(entry: Entry, draws: int) -> Findings:
    surveys = [Survey(entry, level) for level in LEVELS]
    try:
        for survey in surveys:
            survey.extend_to(draws, lettering_every=2)
        # Confirming draws are left out, or a doubtful question would count for more than the rest.
        sightings = [
            seen for survey in surveys for part in survey.sightings.values() for seen in part
        ]
        hides_a_trap = any(_hidden_traps(surveys))
        doubtful = [survey for survey in surveys if hides_a_trap or any(survey.faults())]
        for survey in doubtful:
            survey.extend_to(_CONFIRMING_DRAWS)
        notes = list(fixed_conclusions(entry))
    except Broken as broken:
        return Findings([broken.fault], [], [])
    faults = [fault for survey in doubtful for fault in survey.faults()]
    return Findings([*faults, *_hidden_traps(surveys)], sightings, notes)


def _hidden_traps(surveys: Sequence[Survey]) -> Iterator[Fault]:
    kept = set().union(*(survey.kept for survey in surveys))
    coincident = {name: seen for survey in surveys for name, seen in survey.coincident.items()}
    for name, example in coincident.items():
        if name not in kept:
            yield Fault(f"The trap '{name}' equals the key in every draw.", example)
