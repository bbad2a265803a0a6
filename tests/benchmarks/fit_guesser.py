"""Fits the guesser that vets multiple-choice options, and rewrites its weights.

Run it from the checkout: python -m tests.benchmarks.fit_guesser [KIND ...]
Each round learns what still tells in the options that the guesser lets through, and adds that on.
"""

import json
import sys
from itertools import cycle, islice
from random import Random

from examdrill.bank import drawing
from examdrill.bank.checking.sighting import sighting
from examdrill.bank.checking.tells import log_odds
from examdrill.bank.choices import as_choice, guesser
from examdrill.bank.discovery import Bank
from examdrill.model.problem import LEVELS

DRAWS = 120
CHOICES_A_ROUND = 8000
# Later rounds count for less, so that their luck averages out.
STEPS = (1, 1, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.25, 0.2)
# Some tells cannot be undone, and their weights would otherwise grow without end.
DECAY = 0.06


def is_seen(measure):
    """The guesser sees values, and not how they are lettered and printed."""
    return measure not in ("length", "digits", "being undefined") and "option" not in measure


def fit(kind, parts, rng):
    weights = guesser.weights()[kind]
    weights.clear()
    supply = cycle(rng.sample(parts, len(parts)))
    for step in STEPS:
        batch = islice(supply, CHOICES_A_ROUND)
        sightings = [sighting("", 0, part, as_choice(part, rng)) for part in batch]
        for name, found in log_odds(sightings, is_seen).items():
            known = weights.get(name, (0, 0))
            weights[name] = [
                round(old + step * (new - DECAY * old), 3)
                for old, new in zip(known, found, strict=True)
            ]


def main(kinds):
    bank = Bank()
    parts = [
        part
        for question in bank.entries
        for level in LEVELS
        for number in range(DRAWS)
        for part in drawing.draw(bank.entry(question), level, "guesser", number).parts
    ]
    for kind in kinds or guesser.weights():
        fit(kind, [part for part in parts if part.kind == kind], Random(kind))
    # A line for each measure keeps the file readable, and its changes too.
    blocks = (
        f'  "{kind}": {{\n'
        + ",\n".join(f'    "{name}": {json.dumps(pair)}' for name, pair in sorted(known.items()))
        + "\n  }"
        for kind, known in guesser.weights().items()
    )
    guesser.WEIGHTS_FILE.write_text("{\n" + ",\n".join(blocks) + "\n}\n", "utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
