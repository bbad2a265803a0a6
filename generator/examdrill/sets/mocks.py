"""Draws mock exams. A paper depends on its seed alone, and never on a learner's history."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Literal

from msgspec.structs import replace

from examdrill.bank.discovery import Bank
from examdrill.bank.drawing import digest
from examdrill.bank.exams import Exam, MockPlan
from examdrill.bank.mocks.case import draw_case
from examdrill.bank.mocks.planning import plan_paper
from examdrill.bank.mocks.questions import draw_questions
from examdrill.bank.mocks.tables import read_tables
from examdrill.errors import UserError
from examdrill.model.blocks import Block
from examdrill.model.sheets import Mock, Sheet
from examdrill.sets.building import Member, sheet_id

MAX_PAPERS = 1000


def mock_of(exam: Exam) -> Mock:
    """What a set or a sitting says of the exam that it imitates."""
    plan = _plan(exam)
    form: Literal["choices", "tasks"] = "tasks" if plan.case_study else "choices"
    areas = {area.id: area.title for area in exam.areas}
    return Mock(exam.id, exam.title, exam.minutes, form, areas, plan.rules)


def title_of(exam: Exam) -> str:
    return f"{exam.title}: mock paper"


def draw_mock(bank: Bank, exam: Exam, seed: str, version: int | Member = 0) -> Sheet:
    """One paper. A seed's versions share their questions, but not their numbers or their case."""
    plan = _plan(exam)
    member = version if isinstance(version, Member) else None
    key = version.identity if isinstance(version, Member) else version
    preamble: list[Block] = []
    files: dict[str, str] = {}
    if plan.case_study:
        case = draw_case(bank, exam, plan.case_study, Random(digest(exam.id, seed, key, length=24)))
        problems, preamble, files = list(case.tasks), list(case.preamble), case.files
    else:
        picks = plan_paper(bank, exam, plan.conceptual, Random(digest(exam.id, seed, length=24)))
        problems = list(draw_questions(picks, seed, key))
    content = [(problem.code, [part.key for part in problem.parts]) for problem in problems]
    return Sheet(
        sheet_id(exam.id, key, content, files),
        member.student if member else None,
        problems,
        member.cells if member else {},
        preamble=preamble,
        appendix=list(read_tables(bank, exam, plan.tables)),
        files=files,
    )


def draw_mocks(
    bank: Bank, exam: Exam, seed: str, versions: Sequence[int | Member]
) -> Iterator[Sheet]:
    """A class's papers."""
    if len(versions) > MAX_PAPERS:
        raise UserError(f"A set holds at most {MAX_PAPERS:,} mock papers, not {len(versions):,}.")
    ids: set[str] = set()
    for version in versions:
        sheet = draw_mock(bank, exam, seed, version)
        while sheet.id in ids:
            sheet = replace(sheet, id=sheet_id(sheet.id))
        ids.add(sheet.id)
        yield sheet


def _plan(exam: Exam) -> MockPlan:
    if exam.mock is None:
        raise UserError(
            f"{exam.title} has no mock, since its file has no [mock] table.",
            to_type=f"For a sheet that follows its syllabus, use --for {exam.id}.",
        )
    return exam.mock
