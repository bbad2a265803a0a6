"""The pages, opened by readers that we did not write."""

import json
import re
import subprocess
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from PIL import Image
from pypdf import PdfReader

from examdrill.author import Bullets, Code, Heading, Misconception, Problem, ask, plot, table
from examdrill.model.sheets import Sheet
from examdrill.numbers.notation import with_commas
from examdrill.pages.printer import Printer
from tests.generator.pages.readers import text_of
from tests.support import (
    ALL_FORMATS,
    AWKWARD,
    CORE,
    make,
    pdf_pages,
    posed_file,
    program,
    run,
    saved,
)

SEED = "hidden-seed"


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("printed")
    run("make", "-n", 20, "--seed", SEED, "--title", AWKWARD, *ALL_FORMATS, "-o", folder)
    return folder


def problems(folder):
    return saved(folder)["sheets"][0]["problems"]


@pytest.mark.parametrize("extension", ["html", "md", "tex", "pdf", "docx"])
def test_every_format_prints_the_title_and_the_same_numbers(printed, extension):
    worksheet, solutions = (
        text_of(printed / f"{n}.{extension}") for n in ("worksheet", "solutions")
    )
    assert "".join(AWKWARD.split()) in worksheet
    assert saved(printed)["sheets"][0]["id"] in worksheet
    key = solutions[solutions.index("Answerkey") : solutions.index(problems(printed)[0]["code"])]
    for problem in problems(printed):
        numbers = [part["key"] for part in problem["parts"] if part["kind"] == "number"]
        assert all(with_commas(number) in key for number in numbers)
        if problem["question"] in CORE[:3]:
            assert all(score in worksheet for score in problem["given"]["scores"].values())


def test_a_worksheet_reveals_no_seed_code_or_solution(printed):
    reader = PdfReader(printed / "worksheet.pdf")
    hidden = f"{reader.metadata}{reader.xmp_metadata.stream.get_data()}"
    sources = [(printed / f"worksheet.{e}").read_text("utf-8") for e in ("html", "md", "tex")]
    with ZipFile(printed / "worksheet.docx") as word:
        sources += [word.read(name).decode("latin-1") for name in word.namelist()]
    secrets = [SEED, "Answer key", "Common mistakes"]
    secrets += [piece for p in problems(printed) for piece in p["code"].split("-")[-2:]]
    for text in (*sources, hidden + "".join(pdf_pages(printed / "worksheet.pdf"))):
        assert [secret for secret in secrets if secret in text] == []


def test_a_worksheet_does_not_depend_on_the_answers():
    make("set", *CORE, *ALL_FORMATS)
    practice = saved("set")
    for part in (
        part for problem in practice["sheets"][0]["problems"] for part in problem["parts"]
    ):
        if part["kind"] == "number":
            part.update(answer="123456.78", key="123456.78")
        if part["kind"] == "cases":
            part.update(answer=[], key="none")
    assert practice != saved("set")
    Path("set/set.json").write_text(json.dumps(practice))
    run("render", "set", "-o", "other")
    for page in Path("set").glob("worksheet.*"):
        assert page.read_bytes() == Path("other", page.name).read_bytes()


@pytest.mark.parametrize("page", ["worksheet", "solutions"])
def test_html_works_offline_and_fits_a_phone(printed, browser, page):
    tab = browser.new_page(viewport={"width": 360, "height": 700})
    requests = []
    tab.on("request", lambda request: requests.append(request.url))
    tab.goto((printed / f"{page}.html").as_uri())
    assert len(requests) == 1
    assert tab.inner_text("h1") == tab.title().removesuffix(": solutions") == AWKWARD
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360
    assert tab.locator("math").first.bounding_box()["width"] > 0
    assert tab.locator("svg").first.bounding_box()["height"] > 50
    tab.close()


def test_no_line_break_parts_a_formula_from_its_punctuation(browser):
    long = " + ".join(["x^2"] * 12)
    words = f"And so we have $a + b$, or ($c$) if **$d$;** and then ${long}$."
    Path("page.html").write_bytes(Printer().page("html", "article", title="", body=[words]))
    tab = browser.new_page()
    tab.goto(Path("page.html").resolve().as_uri())
    parted = """paragraph => {
      const range = document.createRange(), parted = new Set();
      for (let width = 80; width < 400; width++) {
        paragraph.style.width = `${width}px`;
        if (paragraph.scrollWidth > width) parted.add("overflow");
        for (const math of paragraph.querySelectorAll("math")) {
          const box = math.getBoundingClientRect();
          const sides = [[math.previousSibling, /[(]$/], [math.nextSibling, /^[,.;)]/]];
          for (const [text, mark] of sides) {
            const found = text?.data?.match(mark);
            if (!found) continue;
            range.setStart(text, found.index);
            range.setEnd(text, found.index + 1);
            const own = range.getBoundingClientRect();
            if (Math.min(Math.abs(own.left - box.right), Math.abs(own.right - box.left)) > 1)
              parted.add(found[0]);
          }
        }
      }
      return [...parted];
    }"""
    assert tab.locator("p:has(math)").evaluate(parted) == []
    tab.add_style_tag(content=".held { white-space: normal }")
    assert sorted(tab.locator("p:has(math)").evaluate(parted)) == list("(),.;")
    tab.close()


def test_on_a_phone_only_what_scrolls_has_a_shadow(browser):
    blocks = [Code("x" * 100), Code("x")]
    Path("page.html").write_bytes(Printer().page("html", "article", title="", body=blocks))
    tab = browser.new_page(viewport={"width": 360, "height": 700})
    tab.goto(Path("page.html").resolve().as_uri())
    pictures = [
        Image.open(BytesIO(pre.screenshot())).convert("L") for pre in tab.locator("pre").all()
    ]
    assert [picture.getpixel((picture.width - 2, 2)) < 220 for picture in pictures] == [True, False]
    tab.close()


@pytest.mark.parametrize("typesetter", ["typst", "chromium"])
def test_no_page_break_parts_a_table_or_a_prompt_from_its_space(typesetter, request):
    make("set", "count-outcomes:9", "tie-at-cutoff:6", "--paper", "a4")
    if typesetter == "chromium":
        tab = request.getfixturevalue("browser").new_page()
        tab.goto(Path("set/worksheet.html").resolve().as_uri())
        tab.pdf(path="set/worksheet.pdf", prefer_css_page_size=True)
    assert round(PdfReader("set/worksheet.pdf").pages[0].mediabox.width) == 595
    for number, page in enumerate(pdf_pages("set/worksheet.pdf"), 1):
        text = " ".join(page.split())
        assert f"Page {number}" in text
        assert text.count("Score ") == text.count("Outcome ")
        assert text.count("(TN) are") + text.count("and TN at") + text.count("four counts") == len(
            re.findall(r"TP ?FP ?FN ?TN", text)
        )


def test_two_hundred_awkward_cases_print_in_every_format():
    names = [f"x_{n} & #{n}% ~é" for n in range(200)]
    scores, outcomes = {n: f"0.{i:03}" for i, n in enumerate(names)}, dict.fromkeys(names, 1)
    given = posed_file(scores=scores, outcomes=outcomes, cutoff="0.1")
    make("set", "count-outcomes", "--given", given, *ALL_FORMATS)
    for extension in ("html", "md", "tex", "pdf", "docx"):
        for page in ("worksheet", "solutions"):
            assert "x_199&#199%~" in text_of(Path(f"set/{page}.{extension}"))


@pytest.mark.parametrize(
    "title",
    ["# a #", "1. [a](b) *c* _d_ `e` &amp; ~~f~~ |", "--- \"q\" 'r' #x() // @y ]", "Ж" + "W" * 200],
)
def test_markup_in_a_title_stays_text(title):
    make("set", "count-outcomes", "-n", 1, "--title", title, *ALL_FORMATS)
    for extension in ("html", "md", "pdf", "tex", "docx"):
        expected = title.replace("Ж", "[U+0416]") if extension == "tex" else title
        assert "".join(expected.split())[:20] in text_of(Path(f"set/worksheet.{extension}"))


def test_a_title_of_one_long_word_stays_on_the_page():
    make("set", "count-outcomes", "-n", 1, "--title", "W" * 120, "-f", "pdf")
    # pdftotext leaves out what lies beyond the paper.
    text = subprocess.check_output([program("pdftotext"), "set/worksheet.pdf", "-"], text=True)
    assert text.count("W") >= 120


def test_a_character_that_no_font_has_is_named():
    assert "U+13460" in run("make", "count-outcomes", "--title", "a\U00013460", ok=False).stderr
    assert not Path("output").exists()


def test_a_pdf_falls_back_on_the_systems_fonts():
    if not subprocess.check_output([program("fc-list"), ":charset=1401"]):
        pytest.skip("no font with Canadian syllabics is installed")
    make("set", "count-outcomes", "-n", 1, "--title", "Quiz ᐁ", "-f", "pdf")
    assert "Quizᐁ" in text_of(Path("set/worksheet.pdf"))


@pytest.mark.parametrize("layout", ["worksheet", "solutions"])
def test_no_text_of_a_problem_becomes_html(layout):
    tag = "<script>"
    blocks = [tag, Code(tag), Heading(tag), Bullets((tag,)), table([tag], [[tag]], caption=tag)]
    blocks.append(plot.number_line(tag, {tag: {tag: 1}, "b": {"c": 2}}, {tag: 3}, title=tag))
    trap = Misconception("slip", tag).gives("b", tag)
    parts = [
        ask.choice(
            "c", tag, options={"a": tag, "b": tag * 2}, answer="a", traps=[trap], steps=blocks
        ),
        ask.cases("s", tag, names=[tag], answer=[tag]),
        ask.written("w", tag, answer=tag, checklist=[tag]),
    ]
    named = dict.fromkeys(("check", "question", "title", "code"), tag)
    sheet = Sheet("K7M2QX", None, [Problem(stem=blocks, parts=parts, review=blocks, **named)])
    page = Printer().page("html", layout, sheet=sheet, title=tag).decode()
    assert tag not in page
    assert page.count("&lt;script&gt;") > 15
