"""A few sentences, which the learner marks against a checklist."""

from collections.abc import Iterable
from typing import Annotated, ClassVar, Unpack

from msgspec import Meta

from examdrill.markup.prose import to_text
from examdrill.model.parts.base import Part, Teaching, listed


class Written(Part[str], frozen=True, kw_only=True, tag="written"):
    """`answer` is a model answer, in prose. `weak` is a typical weak one, and `flaw` its fault."""

    kind: ClassVar[str] = "written"
    lines_a_mark: ClassVar[int] = 2

    answer: str
    checklist: Annotated[tuple[str, ...], Meta(min_length=1)]
    weak: str = ""
    flaw: str = ""

    @property
    def expected(self) -> str:
        return self.answer

    @property
    def how_to_type(self) -> str:
        return "Write a few sentences; you will mark them against a checklist."

    def read(self, typed: str) -> str:
        return typed

    def write(self, value: str) -> str:
        return to_text(value)

    def contradicts_itself(self) -> bool:
        return False

    def show(self, written: str) -> str:
        return "see the model answer"


def written(
    name: str,
    prompt: str,
    *,
    answer: str,
    checklist: Iterable[str],
    weak: str = "",
    flaw: str = "",
    **teaching: Unpack[Teaching],
) -> Written:
    """Ask for a written answer. Each item of the checklist is one point that it should make."""
    teaching.setdefault("marks", 2)
    points = tuple(listed(checklist))
    part = Written(
        name=name, prompt=prompt, answer=answer, checklist=points, weak=weak, flaw=flaw, **teaching
    )
    return part.completed(())
