"""Progress as charts, and the past mistakes and written answers to try again."""

from typing import NamedTuple, Self

from flask import Blueprint, request

from examdrill.bank.drawing import redraw
from examdrill.errors import QuestionError
from examdrill.model.parts import AnyPart, Choice
from examdrill.model.problem import Problem
from examdrill.model.view import Working
from examdrill.study.progress.dating import redated
from examdrill.study.progress.log import Record, missed
from examdrill.study.progress.written_answers import past_answers
from examdrill.study.quiz.drilling import mistake_titles
from examdrill.web.desk import desk
from examdrill.web.forms import whole_number
from examdrill.web.layouts import page

routes = Blueprint("progress", __name__)

_ON_A_PAGE = 10
_MOST_PAGES = 1_000_000


class _Miss(NamedTuple):
    """`prompt` and `option` are prose, and empty where they are not known."""

    record: Record
    prompt: str
    option: str

    @classmethod
    def of(cls, record: Record, part: AnyPart | None) -> Self:
        if part is None:
            return cls(record, "", "")
        # A mock letters its options afresh, so only the trap tells what a letter stood for.
        trap = part.traps.get(record.misconception or "")
        option = part.lettered[trap] if trap and isinstance(part, Choice) else ""
        return cls(record, part.prompt, option)


@routes.get("/progress")
def overview() -> str:
    here = desk()
    return page(
        "progress",
        report=here.report(request.args.get("for")),
        drillable=mistake_titles(here.bank),
        reviewable={sitting.id for sitting in here.store.shelf.sittings()},
    )


@routes.get("/progress/mistakes")
def mistakes() -> str:
    return page("mistakes", report=desk().report(), drillable=mistake_titles(desk().bank))


@routes.get("/progress/missed")
def missed_problems() -> str:
    here, (number, window) = desk(), _page()
    found = missed(here.settled(redated(here.store.records(), here.today())))[window][::-1]
    shown = []
    for tries in found[:_ON_A_PAGE]:
        problem = _problem(tries[0].question, tries[0].code)
        parts = {part.name: part for part in problem.parts} if problem else {}
        shown.append([_Miss.of(each, parts.get(each.part)) for each in tries])
    return page("missed", problems=shown, number=number, has_older=len(found) > _ON_A_PAGE)


@routes.get("/progress/writing")
def writing() -> str:
    here, (number, window) = desk(), _page()
    records = here.settled(here.store.written_records())
    found = past_answers(records, here.bank, here.today(), (), None, window)[::-1]
    shown = []
    for answer in found[:_ON_A_PAGE]:
        problem = _problem(answer.question, answer.code) if answer.prompt else None
        part = problem and next(part for part in problem.parts if part.name == answer.part)
        shown.append((answer, part and part.prompt, part and Working.of(part)))
    return page("writing", answers=shown, number=number, has_older=len(found) > _ON_A_PAGE)


def _page() -> tuple[int, slice]:
    """Its number, and its items from the end of a list, with one more if there are older ones."""
    number = whole_number(request.args.get("page", "1"), "The page", _MOST_PAGES)
    newer = (number - 1) * _ON_A_PAGE
    return number, slice(-newer - _ON_A_PAGE - 1, -newer or None)


def _problem(question: str, code: str | None) -> Problem | None:
    """None once the code no longer gives its problem."""
    try:
        return redraw(desk().bank.entries.get(question), code or "")
    except QuestionError:
        return None
