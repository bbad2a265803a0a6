"""A paper of linked tasks on one business problem."""

from msgspec import Struct

from examdrill.model.attachments import require_harmless
from examdrill.model.blocks import Block
from examdrill.model.problem import Problem


class CaseStudy(Struct, frozen=True):
    """The `preamble` comes before the tasks, and `files` has the text of each file by its name.

    A task has a `title`, which only the solutions print, an `area`, and a `question`, which is
    the name that its results are kept under. It has no code.
    """

    preamble: list[Block]
    tasks: list[Problem]
    files: dict[str, str] = {}

    def __post_init__(self) -> None:
        if not self.tasks or not all(t.title and t.area and t.question for t in self.tasks):
            raise ValueError("a case study needs tasks, each with a title, an area and a question")
        require_harmless(self.files)
