"""One student's page: a table of their marks, and then the solutions of only what they missed.

It holds no seed and no code, and nothing of the rest of the class.
"""

from collections.abc import Mapping
from contextlib import suppress

from msgspec.structs import replace

from examdrill.bank.index import Facts
from examdrill.classroom.report import short, with_verb
from examdrill.classroom.responses import TO_REVIEW
from examdrill.classroom.results import Result
from examdrill.classroom.written import marks_in
from examdrill.markup.prose import plain
from examdrill.model.blocks import Block, table
from examdrill.model.cutting import letters_needed
from examdrill.model.marker import MAX_ANSWER_LENGTH
from examdrill.model.parts import AnyPart, Choice, Written
from examdrill.model.parts.base import Unreadable
from examdrill.model.problem import Problem
from examdrill.model.sheets import PracticeSet, Sheet, problem_number
from examdrill.model.view import Note, Solution, SolvedPart, Working
from examdrill.model.wording import Head, Wording
from examdrill.numbers.notation import counted
from examdrill.pages.fitting.text import widest_word

_IN_A_CELL = 40
# In design points. A wider word would push the marks off the table.
_WIDEST_WORD = 130
_IN_FULL = 200
_WRITTEN_IN_FULL = 3000
_REMARKS = {
    "carried": "Follows from your earlier answer",
    "partial": "Partly right",
    "unreadable": "Could not be read",
    "blank": "No answer",
    "wrong": "Wrong",
}


class Feedback(Wording):
    """The wording of a `sheet` that has only the problems in which marks were lost.

    `drills` are the questions that any student's copy of the program can ask.
    """

    key_heading = "Your marks"

    def __init__(self, result: Result, practice: PracticeSet, drills: Mapping[str, Facts]) -> None:
        self._result = result
        self._drills = drills
        self._is_lettered = not practice.has_bare_numbers
        sat = result.response.sheet
        self._missed = {
            label
            for label, (_, assessment) in result.parts.items()
            if assessment.credit < 1 and result.earned(label) is not None
        }
        numbers = sorted({problem_number(label) for label in self._missed})
        # A sheet that was made for another student does not bring their name with it.
        self.sheet = Sheet(sat.id, None, [sat.problems[number - 1] for number in numbers])
        self._numbers = numbers
        # These serve every format.
        self._table = self._marks()
        self._solutions = {id(sat.problems[n - 1]): self._solved(n) for n in numbers}

    @property
    def score(self) -> str:
        result = self._result
        if result.percent is None:
            return "Not marked"
        return f"{short(result.marks)} out of {result.out_of} ({short(result.percent)}%)"

    def key(self, sheet: Sheet) -> list[Block]:
        return self._table

    def solved_head(self, number: int, problem: Problem) -> Head:
        printed = self._numbers[number - 1]
        counting = [
            (earned, part.marks)
            for label, part in problem.labelled(printed)
            if (earned := self._result.earned(label)) is not None
        ]
        marks, out_of = map(sum, zip(*counting, strict=True))
        return Head(f"{printed}.", problem.title, f"{short(marks)} of {counted(out_of, 'mark')}")

    def solution(self, problem: Problem) -> Solution:
        return self._solutions[id(problem)]

    def _marks(self) -> list[Block]:
        result = self._result
        header = ("Part" if self._is_lettered else "No.", "Your answer", "Key", "Marks", "Remark")
        blocks: list[Block] = [table(header, map(self._row, result.parts), align="lllrl")]
        if void := list(map(self._shown, result.void)):
            blocks.append(f"{with_verb(void)} void: taken out of the total for the whole class.")
        if result.left_out:
            blocks.append(f"{with_verb(result.left_out)} not marked, and not in the total.")
        if result.out_of and not self._missed:
            blocks.append("You lost no marks.")
        return blocks

    def _solved(self, number: int) -> Solution:
        problem = self._result.response.sheet.problems[number - 1]
        missed = [at for at, _ in problem.lettered if f"{number}{at}" in self._missed]
        needed = {need for letter in missed for need in letters_needed(problem, letter)}
        parts = [
            self._worked(f"{number}{at}") if at in missed else self._recalled(f"{number}{at}")
            for at, _ in problem.lettered
            if at in missed or at in needed
        ]
        advice = self._advice(problem, [f"{number}{letter}" for letter in missed])
        return Solution(tuple(problem.stem), tuple(parts), advice, None)

    def _row(self, label: str) -> tuple[str, ...]:
        result = self._result
        part, _ = result.parts[label]
        earned = result.earned(label)
        # A part is most often void because its key is in doubt.
        key = "" if label in result.void or isinstance(part, Written) else part.key
        return (
            self._shown(label),
            plain(_for_a_cell(self._typed(label))),
            key and (plain(key) if isinstance(part, Choice) else part.show_briefly(key)),
            "–" if earned is None else f"{short(earned)}/{part.marks}",
            self._remark(label),
        )

    def _remark(self, label: str) -> str:
        result = self._result
        part, assessment = result.parts[label]
        if label in result.void:
            return "Void"
        if label in result.left_out:
            return "Not marked"
        if label in result.by_hand:
            return "Set by your teacher"
        if isinstance(part, Written):
            return "No marks given" if assessment.verdict == "blank" else "Marked by your teacher"
        if assessment.misconception:
            return part.diagnoses[assessment.misconception].title
        return _REMARKS.get(assessment.verdict, "")

    def _worked(self, label: str) -> SolvedPart:
        part, _ = self._result.parts[label]
        solved = SolvedPart.of(label[-1] if self._is_lettered else "", part, lettered=True)
        checklist = solved.notes[:1] if isinstance(part, Written) else ()
        return replace(solved, notes=checklist, attempt=self._attempt(label))

    def _recalled(self, label: str) -> SolvedPart:
        """A part that was not missed, but on which a missed one builds."""
        part, assessment = self._result.parts[label]
        is_void = label in self._result.void
        result = Note("Void.", "") if is_void else Working.of(part).result
        carried = self._attempt(label) if assessment.verdict == "carried" else ()
        return SolvedPart(label[-1], part.prompt, Working((), result), (), carried)

    def _attempt(self, label: str) -> tuple[Note, ...]:
        result = self._result
        part, assessment = result.parts[label]
        notes = []
        if typed := self._typed(label):
            notes.append(Note("You answered:", _in_full(part, typed)))
        if assessment.misconception:
            title = part.diagnoses[assessment.misconception].title
            notes.append(Note(f"{title}.", assessment.note))
        elif assessment.note:
            lead = "Could not be read." if assessment.verdict == "unreadable" else "Note."
            notes.append(Note(lead, assessment.note))
        if label in result.by_hand:
            given = f"{short(assessment.credit * part.marks)} of {counted(part.marks, 'mark')}"
            notes.append(Note("Set by your teacher:", f"{given}."))
        return tuple(notes)

    def _advice(self, problem: Problem, missed: list[str]) -> tuple[str, ...]:
        drill = self._drills.get(problem.question)
        if drill is None:
            return ()
        parts = [self._result.parts[label] for label in missed]
        like_it = f" --level {problem.level}" if problem.level else ""
        is_writing = all(isinstance(part, Written) for part, _ in parts)
        if is_writing and any(level.written_marks for level in drill.levels.values()):
            like_it = " --written"
        made = dict.fromkeys(assessment.misconception for _, assessment in parts)
        options = [f"--mistake {name}" for name in made if name in drill.mistakes]
        # Each has a line of its own, since one that is broken at a hyphen cannot be copied.
        leads = zip(("To practise", "Then"), options or [problem.question + like_it], strict=False)
        return tuple([f"**{lead}:** `examdrill quiz {option}`" for lead, option in leads])

    def _typed(self, label: str) -> str:
        """A written part's cell may hold the teacher's marks, which are no answer."""
        response = self._result.response
        typed = response.answers.get(label, "").removeprefix("'")
        is_marks = isinstance(self._result.parts[label][0], Written) and marks_in(typed) is not None
        if TO_REVIEW in typed:
            return "(not read)"
        return "" if is_marks else typed

    def _shown(self, label: str) -> str:
        return label if self._is_lettered else label[:-1]


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def _for_a_cell(typed: str) -> str:
    text = clipped(typed, _IN_A_CELL)
    while widest_word(plain(text)) > _WIDEST_WORD:
        text = clipped(text, len(text) - 1)
    return text


def _in_full(part: AnyPart, typed: str) -> str:
    """A choice is given with its option's words."""
    if isinstance(part, Choice) and len(typed) <= MAX_ANSWER_LENGTH:
        with suppress(Unreadable):
            return part.show(part.write(part.read(typed)))
    return plain(clipped(typed, _WRITTEN_IN_FULL if isinstance(part, Written) else _IN_FULL))
