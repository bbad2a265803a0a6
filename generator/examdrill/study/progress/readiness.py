"""How much of an exam's syllabus a learner has shown that they know. It is no chance of passing."""

from collections.abc import Collection, Sequence
from math import fsum

from msgspec import Struct

from examdrill.bank.blueprint import Blueprint
from examdrill.study.progress.mastery import Known, Writing


class AreaReport(Struct, frozen=True, kw_only=True):
    """`tried` is how many of its `questions` have been. The title is literal."""

    id: str
    weight: float
    mastery: float
    title: str
    tried: int
    questions: int
    writing: Writing | None


class ExamReport(Struct, frozen=True, kw_only=True):
    """`due` has the due questions that are on the syllabus. `focus` has most to gain."""

    id: str
    readiness: float
    areas: list[AreaReport]
    title: str
    writing: Writing | None
    focus: str
    due: list[str]


def exam_report(
    blueprint: Blueprint, known: Known, tried: Collection[str], due: Sequence[str]
) -> ExamReport:
    """What is untried counts as nothing, and so does an outcome that no question serves."""
    exam, areas = blueprint.exam, []
    for area in exam.areas:
        cells = [cell for cell in blueprint.cells if cell.area == area.id]
        questions = {cell.entry.id for cell in cells}
        weight = exam.weights[area.id]
        served = len({cell.outcome for cell in cells}) / len(area.outcomes)
        shown = fsum(cell.share * known.mastery.get(cell.entry.id, 0) for cell in cells)
        areas.append(
            AreaReport(
                id=area.id,
                weight=weight,
                mastery=min(1.0, served * shown / weight),
                title=area.title,
                tried=sum(question in tried for question in questions),
                questions=len(questions),
                writing=known.writing(questions) if exam.written else None,
            )
        )
    on_syllabus = {entry.id for entry in blueprint.entries}
    return ExamReport(
        id=exam.id,
        readiness=min(1.0, fsum(area.weight * area.mastery for area in areas)),
        areas=areas,
        title=exam.title,
        writing=known.writing(on_syllabus) if exam.written else None,
        focus=max(areas, key=lambda a: (a.questions > 0, a.weight * (1 - a.mastery))).id,
        due=[question for question in due if question in on_syllabus],
    )
