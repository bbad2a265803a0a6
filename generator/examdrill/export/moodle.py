"""Moodle XML: a category for each question, and a cloze question for each variant."""

import re
from base64 import b64encode

from markupsafe import Markup

from examdrill.export.cloze import gap
from examdrill.export.forms import Form, entered
from examdrill.export.job import Job
from examdrill.export.moodle_text import TEX
from examdrill.export.variants import Variant
from examdrill.export.whole_answers import whole_answer
from examdrill.model.parts import AnyPart


def package(job: Job) -> bytes:
    pages = job.pages
    pages.notation = TEX
    pages.keep_pictures("svg", "examdrillPLUGINFILEexamdrill/")
    pages.filters |= {
        "gap": gap,
        "cdata": lambda html: Markup(f"<![CDATA[{html.replace(']]>', ']]]]><![CDATA[>')}]]>"),
        "base64": lambda content: Markup(b64encode(content).decode()),
    }
    items = []
    for variant, forms in job.with_forms(_own_form):
        problem = variant.problem
        essay = not any(form.field for form in forms)
        question = pages.page("moodle/question.html.j2", problem=problem, forms=forms)
        solution = pages.page("export/solution.html.j2", problem=problem, lettered=False)
        items.append((variant, essay, question, solution))
    # A slash parts categories, and two stand for one. The spaces, which Moodle trims, keep a
    # slash at either end from joining its neighbour.
    category = re.sub(r"^(?=/)|(?<=/)$", " ", job.title).replace("/", "//")
    return pages.text("moodle/quiz.xml.j2", category=category, items=items).encode() + b"\n"


def _own_form(variant: Variant, part: AnyPart, may_be_undefined: bool) -> Form | None:
    return entered(part, may_be_undefined=may_be_undefined) or whole_answer(part)
