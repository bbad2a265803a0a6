"""What a whole sheet says round its problems: as a worksheet, or as an exam's paper does."""

from collections import Counter
from typing import NamedTuple

from msgspec.structs import replace

from examdrill.markup.prose import plain
from examdrill.model.blocks import Block, Bullets, Table, sections, table
from examdrill.model.problem import Problem
from examdrill.model.sheets import Mock, Sheet
from examdrill.model.view import KEY_HEADING, RUBRIC, Prompt, Solution, prompts
from examdrill.numbers.notation import counted, listing


class Head(NamedTuple):
    """A problem's heading, and a note to the right of it. Its texts are literal."""

    label: str
    title: str = ""
    aside: str = ""

    @property
    def in_full(self) -> str:
        return f"{self.label} {self.title}".strip()


class Wording:
    """A worksheet's. Where answers are typed, an `answer_lead` stands in place of any lines."""

    total = "Marks"
    rubric = RUBRIC
    key_heading = KEY_HEADING
    answer_lead = ""

    def front(self, sheet: Sheet) -> list[Block]:
        """What comes before the first problem."""
        return sheet.preamble

    def head(self, number: int, problem: Problem) -> Head:
        return Head(f"{number}.", problem.title, counted(problem.marks, "mark"))

    def prompts(self, problem: Problem) -> list[Prompt]:
        return prompts(problem)

    def back(self, sheet: Sheet) -> list[list[Block]]:
        """The pages that follow the last problem. Each heading of the appendix starts one."""
        return sections(sheet.appendix)

    def key(self, sheet: Sheet) -> list[Block]:
        """What opens the solutions in place of a list of every part's key, if anything does."""
        return []

    def solved_head(self, number: int, problem: Problem) -> Head:
        return Head(f"{number}.", problem.title, problem.code or "")

    def solution(self, problem: Problem) -> Solution:
        return Solution.of(problem).as_page()


class _Exam(Wording):
    rubric = "This is a generated practice paper, and not a past one."

    def __init__(self, mock: Mock) -> None:
        self._mock = mock

    def front(self, sheet: Sheet) -> list[Block]:
        hours, minutes = divmod(self._mock.minutes, 60)
        time = [counted(n, unit) for n, unit in ((hours, "hour"), (minutes, "minute")) if n]
        rules = list(map(plain, self._mock.rules))
        if names := [f"`{name}`" for name in sheet.files]:
            rules.append(f"You do not need {listing(names, last='or')} to answer.")
        lead = f"**Time allowed: {' '.join(time)}.** {self._size(sheet)}"
        return [lead, *([Bullets(tuple(rules))] if rules else []), *sheet.preamble]

    def _size(self, sheet: Sheet) -> str:
        raise NotImplementedError

    def _area(self, problem: Problem) -> str:
        return plain(self._mock.areas.get(problem.area or "", problem.area or ""))

    def _by_area(self, sheet: Sheet) -> Table:
        marks = Counter[str]()
        for problem in sorted(sheet.problems, key=self._place_of_area):
            marks[self._area(problem)] += problem.marks
        rows = [(area, f"/ {total}") for area, total in marks.items()]
        return table(("Area", "Your score"), [*rows, ("**All**", f"/ {sheet.marks}")], align="lr")

    def _place_of_area(self, problem: Problem) -> int:
        return [*self._mock.areas, problem.area].index(problem.area)


class _Choices(_Exam):
    """A question has a number, and no title, letter or marks."""

    total = "Score"

    def head(self, number: int, problem: Problem) -> Head:
        return Head(f"{number}.")

    def prompts(self, problem: Problem) -> list[Prompt]:
        return [
            replace(prompt, letter="", marks=0, space=replace(prompt.space, lines=0))
            for prompt in prompts(problem)
        ]

    def key(self, sheet: Sheet) -> list[Block]:
        cells = [
            (str(number), f"**{plain(problem.parts[0].key)}**", self._area(problem))
            for number, problem in enumerate(sheet.problems, 1)
        ]
        half = (len(cells) + 1) // 2
        right = [*cells[half:], ("", "", "")]
        rows = [one + other for one, other in zip(cells[:half], right, strict=False)]
        return [table(("No.", "Key", "Area") * 2, rows, align="rcl" * 2), self._by_area(sheet)]

    def solution(self, problem: Problem) -> Solution:
        solution = super().solution(problem)
        return replace(solution, parts=tuple([replace(p, letter="") for p in solution.parts]))

    def _size(self, sheet: Sheet) -> str:
        return f"The paper has {counted(len(sheet.problems), 'question')} of equal weight."


class _Tasks(_Exam):
    """A task's title could hint at an answer, so only the solutions have it."""

    total = "Points"
    key_heading = "The tasks and their points"
    answer_lead = "ANSWER:"

    def head(self, number: int, problem: Problem) -> Head:
        return Head(f"Task {number} {_points(problem.marks)}")

    def prompts(self, problem: Problem) -> list[Prompt]:
        return [
            replace(prompt, text=f"*{_points(prompt.marks)}* {prompt.text}", marks=0)
            for prompt in prompts(problem)
        ]

    def key(self, sheet: Sheet) -> list[Block]:
        rows = [
            (number, plain(problem.title), self._area(problem), problem.marks)
            for number, problem in enumerate(sheet.problems, 1)
        ]
        return [table(("Task", "Subject", "Area", "Points"), rows), self._by_area(sheet)]

    def solved_head(self, number: int, problem: Problem) -> Head:
        return self.head(number, problem)._replace(title=problem.title)

    def solution(self, problem: Problem) -> Solution:
        solution = super().solution(problem)
        parts = [
            replace(solved, prompt=f"{_points(part.marks)} {solved.prompt}")
            for solved, part in zip(solution.parts, problem.parts, strict=True)
        ]
        return replace(solution, parts=tuple(parts))

    def _size(self, sheet: Sheet) -> str:
        tasks = counted(len(sheet.problems), "task")
        return f"The paper has {tasks}, worth {counted(sheet.marks, 'point')} in all."


def wording_of(mock: Mock | None) -> Wording:
    if mock is None:
        return Wording()
    return _Choices(mock) if mock.form == "choices" else _Tasks(mock)


def _points(marks: int) -> str:
    return f"({counted(marks, 'point')})"
