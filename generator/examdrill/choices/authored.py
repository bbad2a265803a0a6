"""Options for a part that is written as a choice."""

from random import Random

from examdrill.choices.option import Option
from examdrill.parts import Choice


def for_choice(part: Choice, rng: Random, wanted: int) -> list[Option]:
    traps = {letter: name for name, letter in part.traps.items()}
    letters = dict.fromkeys([part.key, *traps, *part.lettered])
    return [
        Option(part.read(letter), part.lettered[letter], traps.get(letter))
        for letter in list(letters)[: wanted + 1]
    ]
