"""Pools of statements, each written in a true and a false form. They are the TOML files here."""

from functools import cache
from pathlib import Path
from typing import TypeVar

import msgspec

from examdrill.author import Level

Data = TypeVar("Data")


class Pair(msgspec.Struct, forbid_unknown_fields=True):
    """One `reason` explains both forms. The pair's name is that of its misconception, whose title
    is `mistake`, so a name must not change.

    Pairs of one `theme` never share a problem, and nor does a pair with one that it `settles`.
    Unless it holds `by_definition`, a test computes or simulates it.
    """

    level: Level
    outcomes: tuple[str, ...]
    theme: str
    true: str
    false: str
    reason: str
    mistake: str
    settles: tuple[str, ...] = ()
    by_definition: bool = False


class Pool(msgspec.Struct, forbid_unknown_fields=True):
    """`hints` has one for each theme, which follows "For statement I,"."""

    opening: str
    check: str
    hints: dict[str, str]
    pairs: dict[str, Pair]

    def clash(self, first: str, second: str) -> bool:
        one, other = self.pairs[first], self.pairs[second]
        return one.theme == other.theme or first in other.settles or second in one.settles


def read(name: str, shape: type[Data]) -> Data:
    return msgspec.toml.decode(Path(__file__).with_name(f"{name}.toml").read_bytes(), type=shape)


@cache
def pool(name: str) -> Pool:
    return read(name, Pool)
