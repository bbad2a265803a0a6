"""A QTI 1.2 package for Canvas: one quiz, with a group of variants for each question."""

import re
from math import gcd
from typing import NamedTuple

from examdrill.bank.drawing import digest
from examdrill.export.archive import zipped
from examdrill.export.canvas_limits import fitted_question, fitted_solution
from examdrill.export.forms import Field, Form, entered
from examdrill.export.job import Job
from examdrill.export.pages import Page
from examdrill.export.tolerance import EXACT_PLACES
from examdrill.export.variants import Variant
from examdrill.markup.prose import to_text
from examdrill.model.parts import AnyPart, Count, Number, Written
from examdrill.numbers.notation import num

_PICTURES = "images/"
# A menu shows one short line of plain text, which Canvas pastes in before filling later blanks.
_FITS_A_MENU = re.compile(r"[^\\[<&#]{1,48}")
_LONE_TYPES = {"number": "numerical_question", "options": "multiple_choice_question"}


class Item(NamedTuple):
    """`marked` holds the forms that have a field, by their parts' letters.

    `blanks` holds the form of each place to answer, by its name.
    """

    ident: str
    variant: Variant
    type: str
    marked: dict[str, Form]
    blanks: dict[str, Form]
    question: Page
    solution: Page

    @property
    def marks(self) -> int:
        return sum(form.part.marks for form in self.marked.values()) or self.variant.problem.marks


def package(job: Job) -> bytes:
    pages = job.pages
    pages.keep_pictures("png", f"%24IMS-CC-FILEBASE%24/{_PICTURES}")
    pages.filters |= {"menu_texts": _menu_texts, "number": num}
    quiz = _ident(job.title, job.choices, [variant.problem.code for variant in job.variants])
    groups: dict[str, list[Item]] = {}
    pictures: dict[str, bytes] = {}
    for variant, forms in job.with_forms(_own_form):
        problem = variant.problem
        lettered = zip(problem.lettered, forms, strict=True)
        marked = {letter: form for (letter, _), form in lettered if form.field}
        kind = _question_type([form.field for form in forms if form.field])
        names = _blank_names(marked)
        blanks = {name: form for letter, form in marked.items() for name in names[letter]}
        question = fitted_question(pages, problem, forms=forms, marked=marked, blanks=names)
        solution = fitted_solution(pages, problem)
        item = Item(_ident(quiz, problem.code), variant, kind, marked, blanks, question, solution)
        groups.setdefault(_ident(quiz, problem.question), []).append(item)
        pictures |= question.pictures | solution.pictures
    files = {_PICTURES + name: content for name, content in pictures.items()}
    points = {group: max(item.marks for item in items) for group, items in groups.items()}
    layouts = {
        "imsmanifest.xml": "manifest",
        f"{quiz}/{quiz}.xml": "assessment",
        f"{quiz}/assessment_meta.xml": "settings",
    }
    context = {"quiz": quiz, "title": job.title, "groups": groups, "points": points}
    documents = {
        path: pages.text(f"canvas/{layout}.xml.j2", pictures=list(files), **context)
        for path, layout in layouts.items()
    }
    return zipped({**documents, **files})


def _own_form(variant: Variant, part: AnyPart, may_be_undefined: bool) -> Form | None:
    """Canvas has a box for a number only where that is the whole question, and no word fits it."""
    alone = sum(not isinstance(other, Written) for other in variant.problem.parts) == 1
    if not alone or may_be_undefined or not isinstance(part, Number | Count):
        return None
    # Canvas is reported to keep only four places of what is typed.
    too_fine = isinstance(part, Number) and (part.places or 0) > EXACT_PLACES
    return None if too_fine else entered(part)


def _blank_names(marked: dict[str, Form]) -> dict[str, list[str]]:
    """Canvas weighs menus equally, so a part that is worth more has its menu more than once."""
    unit = gcd(*(form.part.marks for form in marked.values()))
    return {
        letter: [
            f"part_{letter}",
            *(f"part_{letter}{n + 1}" for n in range(1, form.part.marks // unit)),
        ]
        for letter, form in marked.items()
    }


def _question_type(fields: list[Field]) -> str:
    if len(fields) == 1:
        return _LONE_TYPES[fields[0].kind]
    return "multiple_dropdowns_question" if fields else "essay_question"


def _menu_texts(field: Field) -> list[str]:
    """The options as plain text, or nothing if they need a lettered list above the menu."""
    texts = [" ".join(to_text(answer.text).split()) for answer in field.answers]
    fit = len(set(texts)) == len(texts) and all(map(_FITS_A_MENU.fullmatch, texts))
    return texts if fit else []


def _ident(*pieces: object) -> str:
    return "examdrill_" + digest(*pieces, length=24)
