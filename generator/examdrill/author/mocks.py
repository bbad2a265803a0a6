"""How a question says which of its parts a five-choice mock may ask alone."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from examdrill.model.parts.base import listed
from examdrill.model.problem import LEVELS, Level


class MockStep(Struct, frozen=True, omit_defaults=True):
    """Made by `mock_step`."""

    part: str
    levels: tuple[Level, ...]
    conceptual: bool = False
    serves: tuple[str, ...] = ()
    pooled: bool = False
    after: tuple[str, ...] = ()
    stem: bool = True
    omit: tuple[str, ...] = ()
    reword: tuple[tuple[str, str], ...] = ()


def mock_step(
    part: str,
    *levels: Level,
    conceptual: bool = False,
    serves: str | Iterable[str] = (),
    pooled: bool = False,
    after: str | Iterable[str] = (),
    stem: bool = True,
    omit: str | Iterable[str] = (),
    reword: Mapping[str, str] | None = None,
) -> MockStep:
    """The named part stands alone at these levels, or else at medium and hard.

    It is `conceptual` if it needs no calculation, and `serves` narrows the question's outcomes. A
    `pooled` one may come again on a paper, with other statements. Its solution starts with the
    working of the parts that it carries from, and of those that it comes `after`.

    The paper leaves out the whole `stem`, or each sentence or exhibit that has a phrase of
    `omit`. `reword` maps phrases of the prompt to those that replace them.
    """
    if set(levels) - set(LEVELS):
        raise ValueError(f"a mock step's levels are among {', '.join(LEVELS)}")
    return MockStep(
        part,
        levels or ("medium", "hard"),
        conceptual,
        tuple(listed(serves)),
        pooled,
        tuple(listed(after)),
        stem,
        tuple(listed(omit)),
        tuple((reword or {}).items()),
    )
