"""A practice set: everything that is needed to print it and to mark it."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta, Struct

from examdrill.model.attachments import require_harmless
from examdrill.model.blocks import Block
from examdrill.model.parts import AnyPart
from examdrill.model.problem import Problem

MAX_PROBLEMS = 100_000
MAX_TITLE_LENGTH = 300
MAX_INSTRUCTIONS_LENGTH = 3000
MAX_LOGO_BYTES = 1_000_000
FONT_SIZES = 8, 24

Paper = Literal["letter", "a4"]
Space = Literal["normal", "compact"]
FontSize = Annotated[float, Meta(ge=FONT_SIZES[0], le=FONT_SIZES[1])]
Rules = Annotated[tuple[Annotated[str, Meta(max_length=500)], ...], Meta(max_length=12)]


class Student(Struct, frozen=True):
    name: str
    id: str | None

    @property
    def with_id(self) -> str:
        return f"{self.name} ({self.id})" if self.id else self.name


class Sheet(Struct, frozen=True):
    """`roster` holds the roster's identifying cells, by heading, for a grade file.

    A mock's `preamble` comes before its problems and its `appendix` after them. `files` has the
    text of each file that goes with it, by name.
    """

    id: Annotated[str, Meta(pattern=r"^[A-Z0-9]{4,12}\Z")]
    student: Student | None
    problems: Annotated[list[Problem], Meta(min_length=1)]
    roster: dict[str, str] = {}
    preamble: list[Block] = []
    appendix: list[Block] = []
    files: dict[str, str] = {}

    def __post_init__(self) -> None:
        if not all(problem.question for problem in self.problems):
            raise ValueError("a problem does not name its question")
        require_harmless(self.files)

    @property
    def marks(self) -> int:
        return sum(problem.marks for problem in self.problems)

    def labelled(self) -> Iterator[tuple[str, Problem, AnyPart]]:
        """Every part, with its label such as 1a and its problem."""
        for number, problem in enumerate(self.problems, 1):
            for label, part in problem.labelled(number):
                yield label, problem, part


class Mock(Struct, frozen=True):
    """The exam that a set imitates. `areas` has titles by id. Its texts are literal.

    A paper of `choices` has one part to a problem, and one of `tasks` is a case study.
    """

    exam: Annotated[str, Meta(max_length=30)]
    title: Annotated[str, Meta(max_length=MAX_TITLE_LENGTH)]
    minutes: Annotated[int, Meta(ge=1, le=24 * 60)]
    form: Literal["choices", "tasks"]
    areas: dict[str, str]
    rules: Rules = ()


class PracticeSet(Struct, frozen=True):
    """Its texts are literal. `logo` is a PNG or JPEG file's content."""

    title: Annotated[str, Meta(max_length=MAX_TITLE_LENGTH)]
    seed: str | None
    paper: Paper
    sheets: Annotated[list[Sheet], Meta(min_length=1)]
    space: Space = "normal"
    font_size: FontSize | None = None
    course: Annotated[str, Meta(max_length=MAX_TITLE_LENGTH)] = ""
    instructions: Annotated[str, Meta(max_length=MAX_INSTRUCTIONS_LENGTH)] = ""
    logo: Annotated[bytes, Meta(max_length=MAX_LOGO_BYTES)] | None = None
    mock: Mock | None = None

    def __post_init__(self) -> None:
        if len({sheet.id for sheet in self.sheets}) < len(self.sheets):
            raise ValueError("two sheets have the same id")
        if self.has_bare_numbers:
            problems = (problem for sheet in self.sheets for problem in sheet.problems)
            if any([part.kind for part in problem.parts] != ["choice"] for problem in problems):
                raise ValueError("each problem of this mock must be one choice")

    def labels(self) -> list[str]:
        """The label of every part on any sheet, in printed order."""
        labels = {label for sheet in self.sheets for label, *_ in sheet.labelled()}
        return sorted(labels, key=lambda label: (len(label), label))

    def student_names(self) -> dict[str, str]:
        """By sheet id. A name that two students share has the student's id after it."""
        students = {sheet.id: sheet.student for sheet in self.sheets if sheet.student}
        times = Counter(student.name.casefold() for student in students.values())
        return {
            sheet: student.with_id if times[student.name.casefold()] > 1 else student.name
            for sheet, student in students.items()
        }

    @property
    def has_bare_numbers(self) -> bool:
        """Whether each problem is one part, which is printed with no letter."""
        return self.mock is not None and self.mock.form == "choices"

    @property
    def is_for_a_class(self) -> bool:
        return len(self.sheets) > 1 or self.sheets[0].student is not None


def problem_number(label: str) -> int:
    """That of a part's label, such as 12b."""
    return int(label[:-1])
