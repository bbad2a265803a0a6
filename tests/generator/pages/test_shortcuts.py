"""What makes a class quicker to print must not change what its pages say."""

from io import BytesIO
from unicodedata import normalize

import pytest
from jinja2.compiler import CodeGenerator
from jinja2.runtime import Context
from pypdf import PdfReader

from examdrill.markup.glyphs import as_glyphs
from examdrill.model.sheets import Sheet, Student
from examdrill.pages import layouts
from examdrill.pages.formats import EXTENSIONS
from examdrill.pages.printer import Printer
from examdrill.pages.style import Style
from tests.support import CORE, drawn

MARKUP = '<b>#"x" & $y$ \\z *w*'


def core_sheet():
    problems = [problem for question in CORE for problem in drawn(question, 1)]
    return Sheet("K7M2QX", Student(MARKUP, "7"), problems)


@pytest.mark.parametrize("form", EXTENSIONS)
def test_layouts_print_what_plain_jinja_would(form, monkeypatch, tmp_path):
    def pages(printer):
        return [
            printer.source(form, layout, sheet=core_sheet(), title=MARKUP)
            for layout in ("worksheet", "solutions")
        ]

    quick = pages(Printer())
    monkeypatch.setattr(layouts, "Shortcuts", CodeGenerator)
    monkeypatch.setattr(layouts, "DirectCalls", Context)
    # With a folder of overrides, nothing comes ready compiled.
    assert pages(Printer(tmp_path)) == quick


@pytest.mark.parametrize(
    ("tex", "line"),
    [
        ("s", "𝑠"),
        (r"s \ge -0.30", "𝑠~≥~−0.30"),
        (r"1.5x - 1,040 \le 2 \times z", "1.5𝑥~− 1,040~≤ 2~× 𝑧"),
        *[(tex, None) for tex in ("", "-", "s =", "2 3 4", "x^2", "ln", "f", "1,5", r"s \pm 1")],
    ],
)
def test_only_the_simplest_math_becomes_text(tex, line):
    assert as_glyphs(tex) == (line and line.replace("~", "\xa0"))


@pytest.mark.parametrize("layout", ["worksheet", "solutions"])
def test_an_untagged_sheet_has_the_characters_of_a_tagged_one(layout):
    def characters(tagged):
        pdf = Printer().page("pdf", layout, Style(tagged=tagged), sheet=core_sheet(), title="Test")
        pages = [page.extract_text() for page in PdfReader(BytesIO(pdf)).pages]
        text = "".join(page.rpartition("Sheet K7M2QX")[0] for page in pages)
        return "".join(normalize("NFKC", text).split())

    untagged = characters(tagged=False)
    assert "s≥" in untagged
    assert untagged == characters(tagged=True)
