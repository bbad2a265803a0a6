"""Pools of statements, each written in a true and a false form. They are the TOML files here."""

from functools import cache

import msgspec

from examdrill.author import Level
from examdrill_bank.common.pools import read_pool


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


@cache
def pool(name: str) -> Pool:
    return read_pool(f"statements/{name}.toml", Pool)
