"""The class that every question extends, and the helpers for its fields."""

import dataclasses
import re
from collections.abc import Collection, Iterable, Mapping
from random import Random
from typing import Any, ClassVar, Self, TypeVar, dataclass_transform

from examdrill.author.mocks import MockStep
from examdrill.errors import GivenError
from examdrill.model.parts.base import Misconception
from examdrill.model.problem import Level, Problem
from examdrill.typed.text import tidy

MAX_NAME_LENGTH = 20

Variant = TypeVar("Variant")

_SYMBOLS = ",;<>=(){}[]"
_RESERVED = frozenset({"and", "all", "none"})


def given(
    doc: str, *, default: Any = dataclasses.MISSING, cosmetic: bool = False, later: bool = False
) -> Any:
    """Declare a field that `--given` can set.

    Two problems that differ only in `cosmetic` fields, such as the setting, count as the same.
    One that was added `later` has no say in `shuffled`, so that printed codes keep their letters.
    """
    metadata = {"doc": doc, "cosmetic": cosmetic}
    return dataclasses.field(default=default, repr=not later, metadata=metadata)


@dataclass_transform(kw_only_default=True, frozen_default=True, field_specifiers=(given,))
class Question:
    """A template for problems. A subclass is a frozen dataclass of the values that it needs.

    `title` heads the problem on a worksheet, so it must not hint at an answer. `catches` names
    what the question exists to catch: every draw keeps a trap for at least one of them.
    `serves` names outcomes of exams, such as "pa.2.5", with each exam's main one first.
    `mock_steps` are the parts that a five-choice mock may ask alone.
    """

    title: ClassVar[str]
    catches: ClassVar[tuple[Misconception, ...]] = ()
    serves: ClassVar[tuple[str, ...]] = ()
    mock_steps: ClassVar[tuple[MockStep, ...]] = ()

    def __init_subclass__(cls) -> None:
        dataclasses.dataclass(frozen=True, kw_only=True, eq=False)(cls)

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        """Pick the values, using no source of chance but `rng`."""
        raise NotImplementedError("a question needs a draw() method")

    def validate(self) -> None:
        """Refuse impossible values with `require`, before they are posed."""

    def pose(self) -> Problem:
        """The problem for these values, and always the same one."""
        raise NotImplementedError("a question needs a pose() method")

    def statements_made(self) -> Mapping[str, Collection[str]]:
        """If it draws from a pool: each statement's outcomes, by a name that its twin shares.

        A sheet repeats no name while it can help it.
        """
        return {}

    def shuffled(self, options: Mapping[str, str]) -> dict[str, str]:
        """A choice's options in an order that these values decide."""
        names = list(options)
        Random(f"{self!r}{names}").shuffle(names)
        return {name: options[name] for name in names}

    def one_of(self, variants: Iterable[Variant]) -> Variant:
        """The one that these values decide, such as a claim to judge. It needs no field."""
        listed = list(variants)
        return Random(f"{self!r}{listed}").choice(listed)


def require(condition: object, field: str, reason: str) -> None:
    """Refuse a field's value unless the condition holds: "The field 'k' <reason>."."""
    if not condition:
        raise GivenError(field, reason)


def require_names(field: str, names: Mapping[str, object] | tuple[str, ...]) -> None:
    """Refuse names that could not be told apart in a typed set or ranking."""
    seen = set()
    for name in names:
        typed = tidy(name)
        if len(name) > MAX_NAME_LENGTH:
            fault = f", which is longer than {MAX_NAME_LENGTH} characters"
        elif typed in _RESERVED or set(typed) & set(_SYMBOLS) or not re.search(r"\w", typed):
            fault = ", which would read as part of a list of names"
        elif typed in seen:
            fault = " twice (letter case aside)"
        else:
            seen.add(typed)
            continue
        raise GivenError(field, f"has the name '{name}'{fault}")
