import json
import subprocess
import sys
from contextlib import closing
from hashlib import sha256
from itertools import combinations
from pathlib import Path

import pypdfium2 as pdfium
import pytest
from msgspec.structs import replace

from examdrill.model.parts import Choice
from examdrill.pages.answer_sheet.code import Code
from examdrill.pages.answer_sheet.geometry import HEIGHT, WIDTH, pages_of
from examdrill.sets import file
from tests.generator.scan.classes import CHOICES, LONG, MIXED, NAMES
from tests.support import AWKWARD, ROOT, make, pdf_pages, run


def test_a_class_gets_them_with_its_pdfs_and_they_belong_to_the_set():
    arguments = "count-outcomes", "-n", 1, "--versions", 2, "--title", AWKWARD
    sheets = make("set", *arguments, "-f", "pdf")["sheets"]
    path = Path("set/answer-sheets.pdf")
    pages, content = pdf_pages(path), path.read_bytes()
    assert [sheet["id"] in page for sheet, page in zip(sheets, pages, strict=True)] == [True] * 2
    assert "<b>" in pages[0]
    path.unlink()
    run("render", "set")
    assert path.read_bytes() == content
    make("set", *arguments, "-f", "html", "--force")
    assert not path.exists()


def test_printing_needs_none_of_the_libraries_that_reading_does():
    without = "import sys; sys.modules.update(cv2=None, pypdfium2=None); import examdrill.__main__"

    def attempt(words):
        command = [sys.executable, "-c", without, *words.split()]
        return subprocess.run(command, capture_output=True, text=True)

    assert attempt("make count-outcomes -n 1 --versions 2 -f pdf -o set").returncode == 0
    refused = attempt("scan set set/answer-sheets.pdf -o read.csv")
    assert refused.returncode == 1
    assert 'pip install ".[scan]"' in refused.stderr


def test_nothing_on_a_page_depends_on_a_key(made):
    sheet = made(*CHOICES, names=NAMES).sheets[0]

    def rekeyed(part):
        at = (part.options.index(part.answer) + 1) % len(part.options)
        return replace(part, answer=part.options[at], key="ABCDE"[at], traps={})

    problems = [replace(p, parts=list(map(rekeyed, p.parts))) for p in sheet.problems]
    assert pages_of(replace(sheet, problems=problems)) == pages_of(sheet)


@pytest.mark.parametrize("arguments", [MIXED, LONG, (*CHOICES, "--paper", "a4")])
def test_each_part_has_a_place_of_its_own_beside_its_printed_label(made, arguments):
    sheet = made(*arguments, names=NAMES).sheets[0]
    pages, parts = pages_of(sheet), {label: part for label, _, part in sheet.labelled()}
    assert [field.label for page in pages for field in page] == list(parts)
    with closing(pdfium.PdfDocument("set/answer-sheets.pdf")) as document:
        for fields, printed in zip(pages, document, strict=False):
            for field in fields:
                left, top, width, height = field.area
                assert left + width <= WIDTH and top + height < HEIGHT - 12
                assert words_at(printed, left - 12, top + 11, 11) == field.label
                part = parts[field.label]
                letters = [words_at(printed, x - 11, y, 3) for x, y in field.bubbles]
                assert letters == (list(part.lettered) if isinstance(part, Choice) else [])
                assert len(field.boxes) == {"choice": 0, "counts": 4}.get(part.kind, 1)
            for a, b in combinations([field.area for field in fields], 2):
                assert a.left + a.width < b.left or a.top + a.height <= b.top


def words_at(page, x, y, reach):
    width, height = page.get_size()
    x, y = x + (width - WIDTH) / 2, (height + HEIGHT) / 2 - y
    return page.get_textpage().get_text_bounded(x - reach, y - 2, x + reach, y + 2).strip()


def test_a_mock_of_choices_is_one_page_with_bare_numbers(made):
    made("--mock", "srm", names=NAMES[:1])
    [page] = pdf_pages("set/answer-sheets.pdf")
    assert "35" in page and "35a" not in page and "Ann Lee (1)" in page


def test_the_layout_of_printed_sheets_has_not_moved():
    """If this fails, sheets that are in print can no longer be read: add a version instead."""
    sheet = file.load(ROOT / "tests/generator/released/0.1.0/set.json").sheets[0]
    drawn = [
        [Code.of(sheet.id, number, page).outline, page]
        for times in (1, 3, 40)
        for number, page in enumerate(pages_of(replace(sheet, problems=sheet.problems * times)), 1)
    ]
    assert sha256(json.dumps(drawn).encode()).hexdigest()[:16] == "0841536149589227"


def test_a_code_comes_back_whole_or_not_at_all():
    code = Code(1, "0Z9AZZZZZZZ0", 1300, 65535)
    assert Code.from_cells(code.cells) == code
    for wrong in range(len(code.cells)):
        assert (
            Code.from_cells([cell != (at == wrong) for at, cell in enumerate(code.cells)]) is None
        )
