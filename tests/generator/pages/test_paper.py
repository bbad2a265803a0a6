"""How PDF pages use their paper, in every size of print."""

import re
import subprocess
from concurrent.futures import CancelledError
from io import BytesIO
from itertools import combinations
from pathlib import Path
from random import Random
from statistics import mean
from threading import Event
from xml.etree import ElementTree

import pikepdf
import pytest
import typst
from pypdf import PdfReader

from examdrill.author import Misconception, Problem, ask
from examdrill.bank.choices import with_choices
from examdrill.markup.prose import to_text
from examdrill.model.blocks import Table
from examdrill.model.plots.description import describe
from examdrill.model.plots.model import Plot
from examdrill.model.sheets import Sheet
from examdrill.pages import printer
from examdrill.pages.pdf import page_count
from examdrill.pages.style import Style
from examdrill.sets import head_start
from examdrill.sets.file import load
from examdrill.system import threads
from tests.generator.pages.readers import pdflatex
from tests.support import BANK, CORE, drawn, make, pdf_pages, program, run, saved, snapshot

PRINTER = printer.Printer(warn=pytest.fail)


def pdf(layout, problems, **style):
    sheet = Sheet("K7M2QX", None, problems)
    return PRINTER.page("pdf", layout, Style(**style), sheet=sheet, title="Test")


def one_of_each(rng):
    return [rng.choice(drawn(question, 2)) for question in BANK.entries]


def words_by_page(content):
    """Each word's text, left, top, right and bottom, as poppler finds them."""
    found = subprocess.check_output([program("pdftotext"), "-bbox", "-", "-"], input=content)
    sides = ("xMin", "yMin", "xMax", "yMax")
    return [
        [(word.text, *(float(word.get(side)) for side in sides)) for word in page]
        for page in ElementTree.fromstring(found).findall(".//{*}page")
    ]


@pytest.mark.parametrize(("space", "most"), [("normal", 6), ("compact", 4)])
def test_ten_problems_take_few_pages(space, most):
    rng = Random(1)
    problems = one_of_each(rng) + one_of_each(rng)
    rng.shuffle(problems)
    sheets = [problems[at : at + 10] for at in range(0, len(problems) - 9, 10)]
    assert mean(page_count(pdf("worksheet", s, space=space, tagged=False)) for s in sheets) <= most


@pytest.mark.parametrize("as_choices", [False, True])
def test_room_follows_the_work_and_takes_what_is_left_of_the_page(as_choices):
    parts = [
        ask.number(n, n, answer=7, work=w) for n, w in (("Little", 1), ("Much", 5), ("End", 1))
    ]
    problem = Problem(stem=["Stem"], parts=parts, question="test")
    [words] = words_by_page(pdf("worksheet", [with_choices(problem) if as_choices else problem]))
    top = {text: y for text, _, y, *_ in words}
    assert top["End"] - top["Much"] > 2.5 * (top["Much"] - top["Little"]) > 2.5 * 45


@pytest.mark.parametrize(("layout", "size"), [("worksheet", 24), ("solutions", None)])
def test_nothing_is_cut_off_or_overprinted(layout, size):
    style = Style("a4", font_size=size)
    problems = one_of_each(Random(size))
    pages = words_by_page(pdf(layout, problems, paper="a4", font_size=size, tagged=False))
    width, height = style.paper_size
    faults = []
    for words in pages:
        footer = max(top for text, _, top, *_ in words if text == "Page")
        for text, left, top, right, bottom in words:
            low = (top + bottom) / 2 > height - style.foot + 2 and abs(top - footer) > 1
            if left < style.margin - 4 or right > width - style.margin + 4 or low:
                faults.append(text)
        # A formula's pieces overlap by design, so only whole words and numbers are compared.
        plain = [word for word in words if re.fullmatch(r"[A-Za-z]{3,}|[\d,.]{3,}", word[0])]
        faults += [
            (one[0], other[0])
            for one, other in combinations(plain, 2)
            if min(one[3], other[3]) - max(one[1], other[1]) > 1.5
            and abs(one[2] + one[4] - other[2] - other[4]) < 0.7 * style.size
        ]
    assert faults == []


def test_large_print_scales_text_tables_and_plots():
    problem = next(
        p for p in drawn("count-outcomes", 2) if any(isinstance(b, Plot) for b in p.review)
    )
    usual, large = (
        {text: bottom - top for page in words_by_page(content) for text, _, top, _, bottom in page}
        for content in (pdf("solutions", [problem]), pdf("solutions", [problem], font_size=20))
    )
    assert all(large[word] >= 1.9 * usual[word] for word in ("Answer:", "Outcome", "negative"))


def test_a_list_of_mistakes_keeps_its_heading():
    trap = Misconception("slip", "A slip").gives(8, "It is one too many.")
    for steps in range(28, 40):
        part = ask.number("sum", "Sum?", answer=7, steps=["Add."] * steps, traps=[trap])
        problem = Problem(stem=["Stem"], parts=[part], question="test")
        pages = pdf_pages(BytesIO(pdf("solutions", [problem])))
        [page] = [page for page in pages if "Common mistakes" in page]
        assert "A slip" in page


def test_a_story_longer_than_a_page_turns_it_between_paragraphs():
    stem = [f"Start {'word ' * 40}end."] * 7
    problem = Problem(stem=stem, parts=[ask.number("sum", "Sum?", answer=7)], question="test")
    pages = pdf_pages(BytesIO(pdf("worksheet", [problem], font_size=24)))
    assert len(pages) > 1
    assert all(page.count("Start") == page.count("end.") for page in pages)


@pytest.mark.parametrize("form", ["pdf", "latex"])
def test_a_table_that_continues_below_stays_on_one_page(form):
    wide = Table(("Case", *"ABCDEFG"), (("Score", *["0.555"] * 7),), "lccccccc", "Scores.")
    part = ask.number("sum", "Sum?", answer=7)
    problems = [
        Problem(stem=[*["Line."] * lines, wide, *["Line."] * 20], parts=[part], question="test")
        for lines in range(16)
    ]
    sheet = Sheet("K7M2QX", None, problems)
    content = PRINTER.page(form, "worksheet", Style(font_size=24), sheet=sheet, title="Test")
    Path("sheet.tex").write_bytes(content)
    pages = pdf_pages(BytesIO(content)) if form == "pdf" else pdflatex("sheet.tex").split("\f")
    assert "".join(pages).count("Continued") == len(problems)
    assert all(page.count("Scores.") == page.count("Continued") for page in pages)


def test_solutions_show_the_data_once():
    [problem] = drawn("count-outcomes", 2)[:1]
    [table] = [block for block in problem.stem if isinstance(block, Table)]
    text = "".join("".join(pdf_pages(BytesIO(pdf("solutions", [problem])))).split())
    assert "".join(to_text(problem.stem[0]).split())[:40] in text
    assert text.count("".join(table.rows[0])) == 1


def tags(element):
    if isinstance(element, pikepdf.Array):
        return [tag for child in element for tag in tags(child)]
    if not isinstance(element, pikepdf.Dictionary) or "/S" not in element:
        return []
    return [element, *tags(element.get("/K"))]


@pytest.mark.parametrize("layout", ["worksheet", "solutions"])
def test_a_sheet_is_tagged_well_enough_for_pdf_ua(layout):
    problems = [drawn(question, 2)[0] for question in ("count-outcomes", "read-histogram")]
    source = PRINTER.source("pdf", layout, sheet=Sheet("K7M2QX", None, problems), title="Test")
    assert typst.compile(source.encode(), pdf_standards="ua-1", timestamp=0)
    with pikepdf.open(BytesIO(pdf(layout, problems))) as document:
        elements = tags(document.Root.StructTreeRoot.K)
        assert {"/H1", "/Table", "/TH", "/Formula", "/P"} <= {str(tag.S) for tag in elements}
        said = [str(tag.Alt) for tag in elements if tag.S == "/Figure" and "/Alt" in tag]
    assert describe(next(b for b in problems[1].stem if isinstance(b, Plot))) in said


def test_a_long_sheet_set_in_pieces_is_one_tagged_document(monkeypatch):
    monkeypatch.setattr(printer, "PROBLEMS_AT_ONCE", 3)
    content = pdf("solutions", drawn("count-outcomes", 4)[:8])
    pages = pdf_pages(BytesIO(content))
    assert all(f"Page {number}" in page for number, page in enumerate(pages, 1))
    assert "".join(pages).count("Answer key") == 1
    reader = PdfReader(BytesIO(content))
    for number, item in enumerate(reader.outline[1:], 1):
        assert f"{number}. Counting" in " ".join(
            pages[reader.get_destination_page_number(item)].split()
        )
    assert number == 8
    with pikepdf.open(BytesIO(content)) as document:
        root = document.Root.StructTreeRoot
        assert sum(tag.S == "/H1" for tag in tags(root.K)) == 9
        parents = pikepdf.NumberTree(root.ParentTree)
        for page in document.pages:
            on_page = [tag.Pg.objgen for tag in parents[int(page.StructParents)] if "/Pg" in tag]
            assert page.obj.objgen in on_page


def test_a_class_has_the_same_bytes_on_any_number_of_cores(monkeypatch):
    for count in (1, 3):
        monkeypatch.setattr(threads, "cores", lambda count=count: count)
        make(f"on{count}", *CORE, "-n", 4, "--versions", 5, "-f", "pdf")
    assert snapshot("on1") == snapshot("on3")


def test_a_long_job_gives_up_when_its_pool_is_closed():
    pool, started = threads.Pool(1), Event()

    def endless():
        started.set()
        while True:
            threads.give_up_if_unwanted()

    job = pool.submit(endless)
    started.wait()
    pool.close()
    assert isinstance(job.exception(), CancelledError)


def test_worksheets_begun_early_are_those_that_render_prints(monkeypatch):
    monkeypatch.setattr(head_start, "_MOST_SHEETS", 2)
    make("made", "--mock", "pa", "--versions", 3, "-f", "pdf")
    run("render", "made", "-o", "again")
    assert snapshot("made") == snapshot("again")


def test_the_key_fills_its_pages_and_keeps_a_student_on_one():
    sheets = make("set", *CORE, "-n", 20, "--versions", 12, "-f", "html")["sheets"]
    key = PRINTER.page("pdf", "key", sheets=load(Path("set/set.json")).sheets, title="Test")
    pages = words_by_page(key)
    ids = {sheet["id"] for sheet in sheets}
    for words in pages:
        texts = [text for text, *_ in words]
        assert texts.count("(a)") == 20 * len(ids.intersection(texts))
    assert all(max(y for text, *_, y in words if text == "(a)") > 550 for words in pages[:-1])


def test_render_takes_another_size_and_leaves_the_set_as_it_is():
    made = make("set", *CORE, "-n", 8, "-f", "pdf", "--space", "compact")
    run("render", "set")
    run("render", "set", "--space", "normal", "--font-size", 18, "-o", "large")
    assert len(pdf_pages("large/worksheet.pdf")) > 2 * len(pdf_pages("set/worksheet.pdf"))
    assert saved("large") == made
