"""Options for a part that is written as a choice."""

from random import Random

from examdrill.bank.choices.option import Option
from examdrill.model.parts import Choice


def for_choice(part: Choice, rng: Random, size: int) -> list[Option]:
    """If there are too many, traps come first, and chance picks among the rest."""
    traps = {letter: name for name, letter in part.traps.items()}
    names, texts = dict(zip(part.lettered, part.options, strict=True)), part.lettered
    letters = dict.fromkeys([part.key, *traps, *rng.sample(list(texts), len(texts))])
    return [Option(names[at], texts[at], traps.get(at)) for at in list(letters)[:size]]
