"""Moodle XML: a category for each question, and a cloze question for each variant."""

import re
from base64 import b64encode
from collections.abc import Iterator

from markupsafe import Markup

from examdrill.export.cloze import gap
from examdrill.export.forms import Form, entered
from examdrill.export.job import Job
from examdrill.export.moodle_text import TEX
from examdrill.export.pages import Page
from examdrill.export.variants import Variant
from examdrill.export.whole_answers import whole_answer
from examdrill.model.parts import AnyPart


def package(job: Job) -> Iterator[bytes]:
    pages = job.pages
    pages.notation = TEX
    pages.keep_pictures("svg", "examdrillPLUGINFILEexamdrill/")
    pages.filters |= {
        "gap": gap,
        "cdata": lambda html: Markup(f"<![CDATA[{html.replace(']]>', ']]]]><![CDATA[>')}]]>"),
        "base64": lambda content: Markup(b64encode(content).decode()),
    }
    # A slash parts categories, and two stand for one. The spaces, which Moodle trims, keep a
    # slash at either end from joining its neighbour.
    category = re.sub(r"^(?=/)|(?<=/)$", " ", job.title).replace("/", "//")
    yield from pages.pieces("moodle/quiz.xml.j2", category=category, items=_items(job))
    yield b"\n"


def _items(job: Job) -> Iterator[tuple[Variant, bool, Page, Page]]:
    """Each variant, whether it is an essay, and its question and solution."""
    for variant, forms in job.with_forms(_own_form):
        problem = variant.problem
        question = job.pages.page("moodle/question.html.j2", problem=problem, forms=forms)
        solution = job.pages.page("export/solution.html.j2", problem=problem, lettered=False)
        yield variant, not any(form.field for form in forms), question, solution


def _own_form(variant: Variant, part: AnyPart, may_be_undefined: bool) -> Form | None:
    return entered(part, may_be_undefined=may_be_undefined) or whole_answer(part)
