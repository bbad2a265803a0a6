"""A page with galleys in it must be the page that Typst would set alone, as pdfium reads both."""

from io import BytesIO
from pathlib import Path
from random import Random
from typing import get_args

import numpy as np
import pikepdf
import pypdfium2
import pytest
from PIL import Image, ImageFilter

from examdrill.author import Problem, ask
from examdrill.markup.prose import plain
from examdrill.model.blocks import Table
from examdrill.model.logo import read_logo
from examdrill.model.plots.model import Axis, Bars, Dots, Fill, Label, Line, Plot, Shape, Stroke
from examdrill.model.sheets import Sheet
from examdrill.pages import printer
from examdrill.pages.galleys.placing import placed
from examdrill.pages.galleys.specimen import CHARACTERS
from examdrill.pages.style import Style
from tests.support import BANK, CORE, drawn, pdf_pages

PRINTER = printer.Printer(warn=pytest.fail)
UNTAGGED = Style(tagged=False)


def both(problems, layout="solutions", style=UNTAGGED):
    """Their pages with galleys, and without."""
    context = {"sheet": Sheet("K7M2QX", None, problems), "title": "Test"}
    alone = PRINTER.typesetter.pdf(PRINTER.source("pdf", layout, style, **context))
    return PRINTER.page("pdf", layout, style, **context), alone


def has_galleys(content):
    with pikepdf.open(BytesIO(content)) as document:
        assert document.check_pdf_syntax() == []
        return "/regular" in document.pages[0].Resources.Font


def characters(content):
    """The text without its spaces and footers, and each character's page, left and bottom."""
    text, places = "", []
    for number, page in enumerate(pypdfium2.PdfDocument(content)):
        found = page.get_textpage()
        for at in range(found.count_chars()):
            # pdfium gives 2 for a hyphen that ends a line.
            character = chr(pypdfium2.raw.FPDFText_GetUnicode(found, at)).replace("\x02", "-")
            left, bottom, *_ = found.get_charbox(at)
            if not character.isspace() and bottom > 40:
                text += character
                places.append((number * 1000, left, bottom))
    return text, np.array(places)


def assert_alike(ours, alone):
    (text, places), (wanted_text, wanted_places) = characters(ours), characters(alone)
    assert text == wanted_text
    assert abs(places - wanted_places).max() < 0.7


def problem_with(*stem, step="Add them."):
    part = ask.number("sum", "What is the sum?", answer=7, steps=[step])
    return Problem(stem=stem, parts=[part], question="test")


def test_the_whole_bank_says_the_same():
    problems = [Random(1).choice(drawn(question, 1)) for question in BANK.entries]
    for start in range(0, len(problems), printer.PROBLEMS_AT_ONCE):
        ours, alone = both(problems[start : start + printer.PROBLEMS_AT_ONCE])
        assert characters(ours)[0] == characters(alone)[0]


@pytest.mark.parametrize("looks", [{}, {"space": "compact", "paper": "a4"}, {"font_size": 16}])
@pytest.mark.parametrize("layout", ["worksheet", "solutions"])
def test_each_character_is_where_typst_would_put_it(layout, looks):
    questions = (*CORE, "frame-the-problem", "boosting-step")
    ours, alone = both([drawn(q, 1)[1] for q in questions], layout, Style(tagged=False, **looks))
    assert ours != alone
    assert_alike(ours, alone)


@pytest.mark.parametrize("marks", ["", "*", "**"])
def test_any_text_stays_text_and_is_kerned(marks):
    every = CHARACTERS["regular"].replace(" ", "").replace("*", "" if marks else "*")
    words = [every[:48], every[48:], "AVATAR, To P. )]TJ ET Q 1000 M \\ ("]
    cells = [(f"{marks}{plain(word)}{marks}",) for word in words]
    ours, alone = both([problem_with(Table(("Words",), tuple(cells), "r"), step=cells[2][0])])
    with pikepdf.open(BytesIO(ours)) as document:
        assert len(pikepdf.parse_content_stream(document.pages[0], "Tm")) > len(words)
    assert has_galleys(ours)
    assert_alike(ours, alone)


@pytest.mark.parametrize(
    "prose", ["$x^2$", "`code`", "Søren", "λ", "\ud800", "\0", "**a $s$ ≥ 1**", "W" * 70]
)
def test_what_is_not_plain_is_left_to_typst(prose):
    ours, alone = both([problem_with("Stem", step=prose)])
    assert ours == alone


def test_every_pen_and_marker_draws_the_same():
    axis = Axis(0, 10, ((0, "0"), (5, "-5"), (10, "ten")), "Title")
    marks = (
        *[Line(((0, n), (3, n + 1)), pen, pen, True) for n, pen in enumerate(get_args(Stroke))],
        *[Dots(((4, n), (5, n + 0.5)), shape, shape) for n, shape in enumerate(get_args(Shape))],
        *[Bars((((6 + n, 0), (7 + n, 6)),), fill, fill) for n, fill in enumerate(get_args(Fill))],
        Label((7, 5), "In a\nbox", boxed=True),
        Label((5, 9), "On the grid", "left"),
    )
    ours, alone = both([problem_with(Plot("Caption", axis, axis, marks, 300, 200, grid=True))])

    def pixels(content):
        picture = pypdfium2.PdfDocument(content)[0].render(scale=4).to_pil().convert("L")
        return np.asarray(picture.filter(ImageFilter.BoxBlur(2)), dtype=int)

    assert has_galleys(ours)
    assert abs(pixels(ours) - pixels(alone)).max() < 70


def test_a_logo_and_a_long_sheet_come_through(monkeypatch):
    monkeypatch.setattr(printer, "PROBLEMS_AT_ONCE", 2)
    Image.new("RGBA", (90, 60), (0, 0, 128, 100)).save("crest.png")
    problems = drawn("count-outcomes", 1)
    logo = read_logo(Path("crest.png").read_bytes())
    sheet = Sheet("K7M2QX", None, problems)
    content = PRINTER.page("pdf", "worksheet", UNTAGGED, sheet=sheet, title="Test", logo=logo)
    assert has_galleys(content)
    assert "".join(pdf_pages(BytesIO(content))).count("Outcome") >= len(problems)
    with pikepdf.open(BytesIO(content)) as document:
        [picture] = document.pages[0].Resources.XObject.as_dict().values()
        assert pikepdf.PdfImage(picture).as_pil_image().getpixel((0, 0))[:3] == (0, 0, 128)


def test_a_users_own_layout_is_set_by_typst_alone():
    Path("own/pdf").mkdir(parents=True)
    Path("own/pdf/solutions.typ.j2").write_text('<% extends "built-in/pdf/solutions.typ.j2" %>')
    sheet = Sheet("K7M2QX", None, drawn("count-outcomes", 1))
    own = printer.Printer(Path("own")).page("pdf", "solutions", UNTAGGED, sheet=sheet, title="")
    assert not has_galleys(own)


def test_a_galley_with_no_room_is_never_dropped():
    with pytest.raises(RuntimeError, match="no room"):
        placed([b""], PRINTER.typesetter.pdf("Text"))
