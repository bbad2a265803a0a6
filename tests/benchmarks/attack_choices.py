"""How far guessers beat chance on multiple choice over the bank, in points, for each kind.

Run it from the checkout: python -m tests.benchmarks.attack_choices [DRAWS]
Learners are trained on the even draws and scored on the odd ones. "New questions" trains on
four fifths of the questions and scores the rest, in turn.
"""

import re
import sys
from fractions import Fraction

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from examdrill.bank import drawing
from examdrill.bank.checking import tells
from examdrill.bank.checking.sighting import sighting
from examdrill.bank.choices import with_choices
from examdrill.bank.discovery import Bank
from examdrill.markup.prose import to_text
from examdrill.model.problem import LEVELS

VOTES = {
    "pairs, likeness and the middle": {
        "being one of any related pair": 0,
        "being one of a complementary pair": 0,
        "being one of a reversed pair": 0,
        "being one of a transposed pair": 0,
        "isolation": 1,
        "unlikeness to the rest": 1,
        "distance from the mean": 1,
        "sharing cells": 0,
    },
    "a test-taker's lore": {
        "length": 0,
        "being the third lowest": 0,
        "roundness": 1,
        "being 0 or 1": 1,
        "being none or all": 1,
        "isolation": 1,
        "sharing a first digit": 0,
        "sharing a size": 0,
    },
}
COLUMNS = ("best tell", "logit", "votes", "boosting", "new questions")


def offered(draws):
    bank = Bank()
    for question in bank.entries:
        for level in LEVELS:
            for draw in range(draws):
                problem = drawing.draw(bank.entry(question), level, "attack", draw)
                for part, choice in zip(problem.parts, with_choices(problem).parts, strict=True):
                    if choice.kind == "choice":
                        yield part, choice, sighting(question, draw, part, choice)


def gain(scores, key):
    best = np.isclose(scores, np.max(scores))
    return best[key] / best.sum() - 1 / len(scores)


def votes(seen, ballot):
    """Each measure votes for the options that score most (0) or least (1) for it."""
    masks = [seen.masks[2 * at + ballot[n]] for at, n in enumerate(seen.measures) if n in ballot]
    return [sum(mask >> option & 1 for mask in masks) for option in range(seen.options)]


def features(choice, seen, columns):
    """Every tell, and each option's own numbers beside their differences from the others'."""
    rows = np.zeros((seen.options, len(columns)))
    bits = np.frombuffer(seen.masks, np.uint8) >> np.arange(seen.options)[:, None] & 1
    rows[:, [columns[name] for name in seen.measures]] = bits[:, ::2] - bits[:, 1::2]
    texts = [to_text(text) for text in choice.texts]
    numerals = [re.findall(r"-?\d+(?:\.\d+)?", text.replace(",", "")) for text in texts]
    own = np.array(
        [
            [*[float(Fraction(n)) for n in (*found, 0, 0, 0, 0)[:4]], len(text), len(set(text))]
            for found, text in zip(numerals, texts, strict=True)
        ]
    )
    lead = own[:, 0] if seen.kind in ("number", "count") else own[:, 4]
    gaps = np.full((seen.options, 5), np.nan)
    gaps[:, : seen.options] = np.sort(lead - lead[:, None]) / (np.ptp(lead) or 1)
    spread = np.ptp(lead) / (np.abs(lead) + 1e-9)
    return np.column_stack([rows, own, own - own.mean(axis=0), gaps, spread])


def boosted(table, sightings, trained, scored):
    labels = [np.arange(sightings[at].options) == sightings[at].key for at in trained]
    model = HistGradientBoostingClassifier(max_iter=150, learning_rate=0.07, random_state=0)
    model.fit(np.vstack([table[at] for at in trained]), np.concatenate(labels))
    scores = model.decision_function(np.vstack([table[at] for at in scored]))
    ends = np.cumsum([sightings[at].options for at in scored])[:-1]
    return [gain(own, sightings[at].key) for at, own in zip(scored, np.split(scores, ends))]  # noqa: B905


def attack(items):
    sightings = [seen for *_, seen in items]
    names = sorted({name for seen in sightings for name in seen.measures})
    columns = {name: at for at, name in enumerate(names)}
    table = [features(choice, seen, columns) for _, choice, seen in items]

    def split(is_scored):
        scored = [at for at, seen in enumerate(sightings) if is_scored(seen)]
        trained = [at for at, seen in enumerate(sightings) if not is_scored(seen)]
        return boosted(table, sightings, trained, scored) if scored and trained else []

    questions = sorted({seen.question for seen in sightings})
    unseen = [g for n in range(5) for g in split(lambda s, n=n: s.question in questions[n::5])]
    return [
        tells.best_tell(sightings).share,
        tells.combination(sightings).share,
        max(
            np.mean([gain(votes(s, ballot), s.key) for s in sightings]) for ballot in VOTES.values()
        ),
        np.mean(split(lambda seen: seen.draw % 2)),
        np.mean(unseen) if unseen else np.nan,
    ]


def main(draws=100):
    items = list(offered(int(draws)))
    print(f"{'':9} {'choices':>7}", *(f"{name:>13}" for name in COLUMNS), " lesser traps")
    sizes, results = [], []
    for kind in sorted({part.kind for part, *_ in items}):
        own = [item for item in items if item[0].kind == kind]
        sizes.append(len(own))
        results.append(attack(own))
        room = sum(len(list(part.traps)[1:4]) for part, *_ in own)
        lesser = sum(len(list(choice.traps)[1:]) for _, choice, _ in own) / room
        figures = (f"{100 * lead:13.1f}" for lead in results[-1])
        print(f"{kind:9} {len(own):7}", *figures, f"{lesser:13.0%}", flush=True)
    sightings = [seen for *_, seen in items]
    overall = np.ma.average(np.ma.masked_invalid(results), axis=0, weights=sizes)
    overall[0] = tells.best_tell(sightings).share
    print(f"{'all':9} {len(items):7}", *(f"{100 * lead:13.1f}" for lead in overall))


if __name__ == "__main__":
    main(*sys.argv[1:])
