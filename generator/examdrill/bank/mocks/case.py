"""Calls the function that an exam's file names for its case study."""

import importlib
from random import Random

import examdrill_bank
from examdrill.author.case_study import CaseStudy
from examdrill.bank.discovery import Bank, located
from examdrill.bank.exams import Exam
from examdrill.errors import QuestionError
from examdrill.model.proof import proofread, proofread_blocks


def draw_case(bank: Bank, exam: Exam, function: str, rng: Random) -> CaseStudy:
    """A `function` that is not the built-in bank's is named from the top of the exam's own."""
    folder, package = bank.home_of(exam)
    is_own = not function.startswith(f"{examdrill_bank.__name__}.")
    module, _, name = function.rpartition(".")
    try:
        case = getattr(importlib.import_module(f"{package}.{module}" if is_own else module), name)(
            rng
        )
        if not isinstance(case, CaseStudy):
            raise TypeError(f"{name}() must return a CaseStudy")
        if strange := {task.area for task in case.tasks} - {area.id for area in exam.areas}:
            raise ValueError(f"a task's area is {strange.pop()}, which the exam does not have")
        if is_own:
            proofread_blocks(case.preamble)
            for task in case.tasks:
                proofread(task)
        return case
    except (Exception, SystemExit) as error:
        path = folder.joinpath(*module.removeprefix(f"{package}.").split("."))
        source = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
        raise QuestionError(
            f"The case study of {exam.title} fails: {located(error, source)}"
        ) from error
