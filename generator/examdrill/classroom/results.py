"""A class's marks."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from examdrill.classroom.cells import mark_cell, restored
from examdrill.classroom.responses import TO_REVIEW, Response, faults_error
from examdrill.classroom.written import WrittenCell, award, awarded_parts, marks_in
from examdrill.errors import UserError
from examdrill.model.marker import Assessment, carried_from
from examdrill.model.parts import AnyPart, Written
from examdrill.numbers.notation import listing

Parts = dict[str, tuple[AnyPart, Assessment]]


class Result(NamedTuple):
    """One learner's marks. `parts` are by label; `left_out` are unmarked written parts.

    Where a mark was set `by_hand`, that has what the marker gave, and the assessment has the
    teacher's credit with the marker's verdict.
    """

    response: Response
    parts: Parts
    marks: Fraction
    out_of: int
    left_out: list[str]
    void: list[str]
    by_hand: dict[str, Fraction]

    @property
    def percent(self) -> Fraction | None:
        """None if nothing was handed in, which is not the same as a zero."""
        is_graded = self.response.is_handed_in and self.out_of
        return 100 * self.marks / self.out_of if is_graded else None

    @property
    def unreadable(self) -> dict[str, Assessment]:
        """The answers that get no marks until they are mended."""
        return {
            label: assessment
            for label, (_, assessment) in self.parts.items()
            if assessment.verdict == "unreadable"
            and not (label in self.void or label in self.by_hand)
        }

    def earned(self, label: str) -> Fraction | None:
        """A part's marks, or None if it does not count or is not on this sheet."""
        if label not in self.parts or label in self.void or label in self.left_out:
            return None
        part, assessment = self.parts[label]
        return assessment.credit * part.marks


class Mistake(NamedTuple):
    label: str
    misconception: str
    title: str
    learners: int


def mark_all(responses: Iterable[Response], void: Collection[str] = ()) -> list[Result]:
    """A `void` part earns nothing, but its answer is still one that later parts may follow from."""
    marked = [(response, _mark(response)) for response in responses]
    if faults := [fault for row in marked for fault in _faults_by_hand(*row, void)]:
        raise faults_error("A mark that is set by hand must be one that its part can earn:", faults)
    if faults := [fault for row in marked for fault in _unread_sources(*row, void)]:
        raise faults_error(
            f"Some void cells that say {TO_REVIEW} are still needed. Put each student's answer "
            "there, or void the later part too:",
            faults,
        )
    awarded = awarded_parts(
        WrittenCell(response.row, label, part, text)
        for response, parts in marked
        for label, (part, _) in parts.items()
        if isinstance(part, Written) and label not in void and (text := _cell(response, label))
    )
    results = [_result(response, parts, awarded, void) for response, parts in marked]
    if void and not any(result.out_of for result in results):
        raise UserError(f"With {listing(void)} void, no marks would be left, so nothing was done.")
    return results


def common_mistakes(results: Sequence[Result]) -> list[Mistake]:
    """The commonest first, and equals in the order of the sheet."""
    tally = Counter(
        (label, assessment.misconception, part.diagnoses[assessment.misconception].title)
        for result in results
        for label, (part, assessment) in result.parts.items()
        if assessment.misconception
    )
    labels = dict.fromkeys(label for result in results for label in result.parts)
    place = {label: index for index, label in enumerate(labels)}
    mistakes = [Mistake(*mistake, learners) for mistake, learners in tally.items()]
    return sorted(mistakes, key=lambda mistake: (-mistake.learners, place[mistake.label]))


def _mark(response: Response) -> Parts:
    parts = {}
    for number, problem in enumerate(response.sheet.problems, 1):
        labelled = problem.labelled(number)
        answers = {part.name: restored(part, response.answers.get(at, "")) for at, part in labelled}
        for label, part in labelled:
            parts[label] = part, mark_cell(problem, part, answers)
    return parts


def _faults_by_hand(response: Response, parts: Parts, void: Collection[str]) -> Iterator[str]:
    for label, text in response.by_hand.items():
        marks, most = marks_in(text), parts[label][0].marks
        if label not in void and (marks is None or marks > most):
            cell = f"Row {response.row}, {label} marks"
            yield f"{cell}: '{text[:40]}' is not a number from 0 to {most}."


def _unread_sources(response: Response, parts: Parts, void: Collection[str]) -> Iterator[str]:
    """The answers whose marks depend on a void one that nobody has read."""
    unread = {label for label in void if TO_REVIEW in response.answers.get(label, "")}
    for number, problem in enumerate(response.sheet.problems if unread else (), 1):
        rests_on: dict[str, set[str]] = {}
        for label, part in problem.labelled(number):
            sources = {at for name in carried_from(part) for at in rests_on.get(name, ())}
            if parts[label][1].verdict not in ("wrong", "partial", "carried"):
                sources = set()
            rests_on[part.name] = sources | ({label} & unread)
            if sources and label not in void and label not in response.by_hand:
                yield f"Row {response.row}: {label} may follow from {listing(sorted(sources))}."


def _cell(response: Response, label: str) -> str:
    """A written part's marks may stand beside its answer, or in place of it."""
    return response.by_hand.get(label) or response.answers.get(label, "")


def _result(response: Response, parts: Parts, awarded: set[str], void: Collection[str]) -> Result:
    left_out, voided, by_hand = [], [], {}
    for label, (part, assessment) in parts.items():
        if label in void:
            voided.append(label)
            parts[label] = part, Assessment(assessment.verdict)
        elif isinstance(part, Written) and label in awarded:
            parts[label] = part, award(part, _cell(response, label))
        elif isinstance(part, Written):
            left_out.append(label)
        elif label in response.by_hand:
            by_hand[label] = assessment.credit * part.marks
            credit = (marks_in(response.by_hand[label]) or Fraction(0)) / part.marks
            # What was said of an answer goes if the teacher accepts it, or rejects a right one.
            stands = credit < 1 and assessment.credit < 1
            said = assessment if stands else Assessment(assessment.verdict)
            parts[label] = part, said._replace(credit=credit)
    credits = [(part.marks, assessment.credit) for part, assessment in parts.values()]
    whole = sum([marks for marks, credit in credits if credit == 1])
    shares = [marks * credit for marks, credit in credits if credit and credit != 1]
    lost = sum([parts[label][0].marks for label in left_out + voided])
    out_of = sum([marks for marks, _ in credits]) - lost
    return Result(response, parts, sum(shares, Fraction(whole)), out_of, left_out, voided, by_hand)
