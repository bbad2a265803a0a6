"""Fits a question and its solution into the lengths that Canvas allows."""

from collections.abc import Iterator

from msgspec.structs import replace

from examdrill.errors import UserError
from examdrill.export.notations import MATHML, UNICODE
from examdrill.export.pages import Page, Pages
from examdrill.model.parts.base import Diagnosis
from examdrill.model.problem import Problem

# Canvas replaces a longer question on import, and refuses to save one with a longer comment.
MAX_QUESTION = 16_384
MAX_COMMENT = 5_120

# Canvas stores the HTML as it writes it again, and a picture with its address on the site.
_GROWTH = {"\n": 1, "\xa0": len("&nbsp;"), "<table": 20, "/>": 10, "<img": 300}


def fitted_question(pages: Pages, problem: Problem, **context: object) -> Page:
    for compact in (False, True):
        page = _page(pages, "canvas/question.html.j2", compact, problem=problem, **context)
        if _stored_length(page) <= MAX_QUESTION:
            return page
    raise UserError(
        f"A variant of '{problem.question}' is longer than the {MAX_QUESTION:,} characters that "
        "Canvas allows a question. Shorten it, or leave it out."
    )


def fitted_solution(pages: Pages, problem: Problem) -> Page:
    """The fullest form of the solution that fits in a general comment."""
    for cuts, shorter in enumerate(_shortened(problem)):
        for compact in (True,) if cuts else (False, True):
            context = {"problem": shorter, "lettered": False, "shortened": bool(cuts)}
            page = _page(pages, "canvas/solution.html.j2", compact, **context)
            if _stored_length(page) <= MAX_COMMENT:
                return page
    return pages.page("canvas/no_solution.html.j2", problem=problem)


def _shortened(problem: Problem) -> Iterator[Problem]:
    """The problem, and then the same with less and less, down to its answers."""
    yield problem
    # The question is shown above its comment, and an option's own comment explains its mistake.
    parts = [replace(part, prompt="") for part in problem.parts]
    yield replace(problem, parts=parts)
    parts = [
        replace(
            part, diagnoses={trap: Diagnosis(d.title, "") for trap, d in part.diagnoses.items()}
        )
        for part in parts
    ]
    yield replace(problem, parts=parts)
    yield replace(problem, parts=parts, review=[])
    parts = [replace(part, traps={}) for part in parts]
    yield replace(problem, parts=parts, review=[])
    yield replace(problem, parts=[replace(part, steps=()) for part in parts], review=[], check="")


def _page(pages: Pages, layout: str, compact: bool, **context: object) -> Page:
    """A compact page has its math as text, which is about a tenth as long as MathML."""
    pages.notation = UNICODE if compact else MATHML
    page = pages.page(layout, compact=compact, **context)
    pages.notation = MATHML
    return page


def _stored_length(page: Page) -> int:
    return len(page.html) + sum(page.html.count(text) * more for text, more in _GROWTH.items())
