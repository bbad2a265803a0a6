"""A class's marks."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from examdrill.classroom.cells import mark_cell, restored
from examdrill.classroom.responses import Response
from examdrill.classroom.written import WrittenCell, award, awarded_parts
from examdrill.model.marker import Assessment
from examdrill.model.parts import AnyPart, Written


class Result(NamedTuple):
    """One learner's marks. `parts` are by label; `left_out` are unmarked written parts."""

    response: Response
    parts: dict[str, tuple[AnyPart, Assessment]]
    marks: Fraction
    out_of: int
    left_out: list[str]

    @property
    def percent(self) -> Fraction | None:
        """None if nothing was handed in, which is not the same as a zero."""
        return 100 * self.marks / self.out_of if self.response.answers and self.out_of else None


class Mistake(NamedTuple):
    label: str
    misconception: str
    title: str
    learners: int


def mark_all(responses: Iterable[Response]) -> list[Result]:
    assessment = [(response, _mark(response)) for response in responses]
    awarded = awarded_parts(
        WrittenCell(response.row, label, part, response.answers[label])
        for response, parts in assessment
        for label, (part, _) in parts.items()
        if isinstance(part, Written) and label in response.answers
    )
    results = []
    for response, parts in assessment:
        left_out = []
        for label, (part, _) in parts.items():
            if isinstance(part, Written) and label in awarded:
                parts[label] = part, award(part, response.answers.get(label, ""))
            elif isinstance(part, Written):
                left_out.append(label)
        credits = [(part.marks, result.credit) for part, result in parts.values()]
        whole = sum([marks for marks, credit in credits if credit == 1])
        shares = [marks * credit for marks, credit in credits if credit and credit != 1]
        out_of = sum([marks for marks, _ in credits]) - sum(parts[at][0].marks for at in left_out)
        results.append(Result(response, parts, sum(shares, Fraction(whole)), out_of, left_out))
    return results


def common_mistakes(results: Sequence[Result]) -> list[Mistake]:
    """The commonest first."""
    tally = Counter(
        (label, assessment.misconception, part.diagnoses[assessment.misconception].title)
        for result in results
        for label, (part, assessment) in result.parts.items()
        if assessment.misconception
    )
    return [Mistake(*mistake, learners) for mistake, learners in tally.most_common()]


def _mark(response: Response) -> dict[str, tuple[AnyPart, Assessment]]:
    parts = {}
    for number, problem in enumerate(response.sheet.problems, 1):
        labelled = problem.labelled(number)
        answers = {part.name: restored(part, response.answers.get(at, "")) for at, part in labelled}
        for label, part in labelled:
            parts[label] = part, mark_cell(problem, part, answers)
    return parts
