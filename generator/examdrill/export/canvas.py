"""A QTI 1.2 package for Canvas: one quiz, with a group of variants for each question."""

import re
from collections.abc import Iterator
from itertools import groupby
from math import gcd
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from examdrill.bank.drawing import digest
from examdrill.export.canvas_limits import fitted_question, fitted_solution
from examdrill.export.forms import Field, Form, entered
from examdrill.export.job import Job
from examdrill.export.pages import Page
from examdrill.export.tolerance import EXACT_PLACES
from examdrill.export.variants import Variant
from examdrill.markup.prose import to_text
from examdrill.model.parts import AnyPart, Count, Number, Written
from examdrill.numbers.notation import num
from examdrill.system.archive import Member, zipped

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


class _Groups:
    """The items of each question, made as the layout reaches them and then let go.

    The `points` and the `pictures`, which wait in a file, are whole once all have been read.
    """

    def __init__(self, job: Job, quiz: str, spool: IO[bytes]) -> None:
        self.points: dict[str, int] = {}
        # Each picture's length, by its path, in the order in which they are in the spool.
        self.pictures: dict[str, int] = {}
        self._job, self._quiz, self._spool = job, quiz, spool

    def items(self) -> Iterator[tuple[str, list[Item]]]:
        formed = self._job.with_forms(_own_form)
        for question, variants in groupby(formed, lambda pair: pair[0].entry.id):
            group, items = _ident(self._quiz, question), [self._item(*pair) for pair in variants]
            self.points[group] = max(item.marks for item in items)
            yield group, items
            items.clear()

    def _item(self, variant: Variant, forms: list[Form]) -> Item:
        problem, pages = variant.problem, self._job.pages
        lettered = zip(problem.lettered, forms, strict=True)
        marked = {letter: form for (letter, _), form in lettered if form.field}
        kind = _question_type([form.field for form in forms if form.field])
        names = _blank_names(marked)
        blanks = {name: form for letter, form in marked.items() for name in names[letter]}
        question = fitted_question(pages, problem, forms=forms, marked=marked, blanks=names)
        solution = fitted_solution(pages, problem)
        for name, content in (question.pictures | solution.pictures).items():
            if _PICTURES + name not in self.pictures:
                self.pictures[_PICTURES + name] = self._spool.write(content)
        ident = _ident(self._quiz, problem.code)
        return Item(ident, variant, kind, marked, blanks, question, solution)


def package(job: Job) -> Iterator[bytes]:
    job.pages.keep_pictures("png", f"%24IMS-CC-FILEBASE%24/{_PICTURES}")
    job.pages.filters |= {"menu_texts": _menu_texts, "number": num}
    return zipped(_members(job))


def _members(job: Job) -> Iterator[Member]:
    quiz = _ident(job.title, job.choices, [variant.problem.code for variant in job.variants])
    # The assessment comes first, since the others list its points and pictures.
    layouts = {
        f"{quiz}/{quiz}.xml": "assessment",
        f"{quiz}/assessment_meta.xml": "settings",
        "imsmanifest.xml": "manifest",
    }
    with TemporaryFile() as spool:
        groups = _Groups(job, quiz, spool)
        context = {"quiz": quiz, "title": job.title, "groups": groups, "points": groups.points}
        for path, layout in layouts.items():
            pictures = list(groups.pictures)
            yield path, job.pages.pieces(f"canvas/{layout}.xml.j2", pictures=pictures, **context)
        spool.seek(0)
        for path, length in groups.pictures.items():
            yield path, [spool.read(length)]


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
