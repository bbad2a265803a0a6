"""A class's marks."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from examdrill.classroom.cells import mark_cell, restored
from examdrill.marker import Marked
from examdrill.parts import AnyPart, Written
from examdrill.tables.responses import Response


class Result(NamedTuple):
    """One learner's marks. `parts` are by label; `out_of` leaves out unmarked written parts."""

    response: Response
    parts: dict[str, tuple[AnyPart, Marked]]
    marks: Fraction
    out_of: int

    @property
    def percent(self) -> Fraction | None:
        """None if nothing was handed in, which is not the same as a zero."""
        return 100 * self.marks / self.out_of if self.response.answers and self.out_of else None


class Mistake(NamedTuple):
    label: str
    misconception: str
    title: str
    learners: int


def mark_all(responses: Iterable[Response], *, from_spreadsheet: bool) -> list[Result]:
    marked = [(response, _mark(response, from_spreadsheet)) for response in responses]
    # A written part counts, for everyone, once the teacher has given anyone marks for it.
    awarded = {
        label
        for _, parts in marked
        for label, (part, result) in parts.items()
        if isinstance(part, Written) and result.verdict in ("right", "partial", "wrong")
    }
    results = []
    for response, parts in marked:
        counting = [
            (part.marks, result.credit)
            for label, (part, result) in parts.items()
            if result.verdict != "unmarked" and (label in awarded or not isinstance(part, Written))
        ]
        whole = sum([marks for marks, credit in counting if credit == 1])
        shares = [marks * credit for marks, credit in counting if credit and credit != 1]
        out_of = sum([marks for marks, _ in counting])
        results.append(Result(response, parts, sum(shares, Fraction(whole)), out_of))
    return results


def common_mistakes(results: Sequence[Result]) -> list[Mistake]:
    """The commonest first."""
    tally = Counter(
        (label, marked.misconception, part.diagnoses[marked.misconception].title)
        for result in results
        for label, (part, marked) in result.parts.items()
        if marked.misconception
    )
    return [Mistake(*mistake, learners) for mistake, learners in tally.most_common()]


def _mark(response: Response, from_spreadsheet: bool) -> dict[str, tuple[AnyPart, Marked]]:
    parts = {}
    for number, problem in enumerate(response.sheet.problems, 1):
        labelled = problem.labelled(number)
        answers = {part.name: restored(part, response.answers.get(at, "")) for at, part in labelled}
        for label, part in labelled:
            parts[label] = (
                part,
                mark_cell(problem, part, answers, from_spreadsheet=from_spreadsheet),
            )
    return parts
