"""Word files, opened by pandoc, python-docx and Pillow."""

import json
import re
import struct
import subprocess
from io import BytesIO
from pathlib import Path

import docx
import pytest
from PIL import Image

from examdrill.author import Math
from examdrill.markup import math
from examdrill.model.plots.description import describe
from examdrill.model.plots.figure import lay_out
from examdrill.model.plots.model import Plot
from examdrill.model.sheets import Sheet
from examdrill.pages.printer import Printer
from examdrill.pages.style import Style
from examdrill.pages.word.metafile import metafile
from tests.support import BANK, CORE, drawn, make, program, run

PRINTER = Printer(warn=pytest.fail)


def word(layout, problems, **style):
    sheet = Sheet("K7M2QX", None, problems)
    return PRINTER.page("docx", layout, Style(**style), sheet=sheet, title="Test")


def pandoc(content, to):
    command = [program("pandoc"), "-f", "docx", "-t", to, "--wrap=none"]
    return subprocess.check_output(command, input=content).decode()


def nodes(tree, kind):
    if isinstance(tree, dict):
        return [tree["c"]] if tree.get("t") == kind else nodes(list(tree.values()), kind)
    return [n for child in tree for n in nodes(child, kind)] if isinstance(tree, list) else []


@pytest.mark.parametrize("layout", ["worksheet", "solutions"])
def test_every_question_has_real_styles_and_no_stray_text(layout):
    problems = [drawn(question, 2)[-1] for question in BANK.entries]
    document = docx.Document(BytesIO(word(layout, problems)))
    body = document.element.body
    used = set(body.xpath(".//w:pStyle/@w:val | .//w:rStyle/@w:val | .//w:tblStyle/@w:val"))
    assert used <= {style.style_id for style in document.styles}
    assert not body.xpath(".//w:p[not(w:pPr/w:pStyle)]")
    # Word refuses a file with text outside a run.
    assert not body.xpath(".//text()[normalize-space()][not(parent::w:t or parent::m:t)]")
    headings = [p.text for p in document.paragraphs if p.style.name == "Heading 1"]
    assert [text.split("\t")[0] for text in headings[-len(problems) :]] == [
        f"{number}. {problem.title}" for number, problem in enumerate(problems, 1)
    ]
    ids = body.xpath(".//wp:docPr/@id")
    assert len(ids) == len(set(ids)) == len(document.inline_shapes) > 10


def test_pandoc_finds_tables_equations_and_described_plots():
    [problem] = drawn("count-outcomes", 2)[:1]
    tree = json.loads(pandoc(word("solutions", [problem]), "json"))
    [table] = nodes(tree, "Table")
    assert set(problem.given["scores"].values()) <= set(nodes(table, "Str"))
    assert any(problem.given["cutoff"] in tex for _, tex in nodes(tree, "Math"))
    [(_, alt, (file, _))] = nodes(tree, "Image")
    [plot] = [block for block in problem.review if isinstance(block, Plot)]
    assert (nodes(alt, "Str"), Path(file).suffix) == (describe(plot).split(), ".emf")


@pytest.mark.parametrize(
    ("tex", "read"),
    [
        (r"\frac{1 + x}{\sqrt{n}} \ge -0.5", r"\frac{1+x}{\sqrt{n}}\geq-0.5"),
        (r"\hat{y}_i^2 + \bar{x}", r"{\widehat{y}}_{i}^{2}+\overline{x}"),
        (r"\left(\frac{a}{b}\right)^2", r"\left(\frac{a}{b}\right)^{2}"),
        (r"e^{-2} < 1,040", r"e^{-2}<1,040"),
        (r"\ln x", r"\text{ln}x"),
    ],
)
def test_an_equation_reads_back_as_it_was_written(tex, read):
    content = PRINTER.page("docx", "article", title="Test", body=[Math(tex)])
    [(_, found)] = nodes(json.loads(pandoc(content, "json")), "Math")
    assert re.sub(r"\s", "", found) == read


def test_every_command_has_a_word_form():
    for command in math.COMMANDS - {"left", "right"}:
        assert "<m:t" in math.to_word(rf"\{command}{{a}}{{b}}")


def test_a_plot_is_a_sound_metafile_that_holds_its_texts():
    plots = [b for q in BANK.entries for b in drawn(q, 2)[0].stem if isinstance(b, Plot)]
    for figure in map(lay_out, plots):
        content = metafile(figure)
        picture = Image.open(BytesIO(content))
        assert picture.size == pytest.approx((20 * figure.width, 20 * figure.height), abs=2)
        at, kinds, texts = 0, [], []
        while at < len(content):
            kind, length = struct.unpack_from("<2I", content, at)
            assert length % 4 == 0
            if kind == 84:
                count, start = struct.unpack_from("<2I", content, at + 44)
                texts.append(content[at + start : at + start + 2 * count].decode("utf-16-le"))
            kinds.append(kind)
            at += length
        assert struct.unpack_from("<2I", content, 48) == (at, len(kinds))
        assert (kinds[-1], texts) == (14, [text for *_, text in figure.texts if text])


def test_the_size_and_the_paper_are_the_documents_own():
    content = word("worksheet", drawn("count-outcomes", 2)[:1], paper="a4", font_size=18)
    document = docx.Document(BytesIO(content))
    assert round(document.sections[0].page_width.mm) == 210
    assert document.styles.element.xpath("w:docDefaults//w:sz/@w:val") == ["36"]


def test_replacing_a_class_keeps_a_word_file_that_was_edited():
    make("set", *CORE, "-n", 1, "--versions", 2, "-f", "docx")
    edited, untouched = sorted(Path("set/worksheets").iterdir())
    docx.Document(edited).save(edited)
    run("make", *CORE, "-n", 1, "--versions", 2, "-f", "docx", "-o", "set", "--seed", 8, "--force")
    assert (edited.exists(), untouched.exists()) == (True, False)
