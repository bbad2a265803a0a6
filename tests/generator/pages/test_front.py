"""A teacher's course, instructions and logo, at the head of every format."""

import base64
import json
from pathlib import Path

import docx
import pytest
from PIL import Image
from pypdf import PdfReader

from tests.generator.pages.readers import text_of
from tests.support import ALL_FORMATS, AWKWARD, run


def make_with(logo, *arguments, ok=True):
    front = {"course": f"Course {AWKWARD}", "instructions": f"First line.\n\n- {AWKWARD}"}
    lines = [f"{key} = {json.dumps(text)}" for key, text in (front | {"logo": logo}).items()]
    Path("quiz.toml").write_text("\n".join([*lines, 'problems = ["count-outcomes"]']))
    return run("make", "--recipe", "quiz.toml", "-o", "set", *arguments, ok=ok)


@pytest.mark.parametrize("logo", ["crest.png", "crest.jpg"])
def test_they_are_printed_from_the_set_file_alone(logo, monkeypatch):
    Image.new("RGB", (90, 60), "navy").save(logo)
    content = Path(logo).read_bytes()
    make_with(logo, "-f", "html")
    Path(logo).unlink()
    run("render", "set", *ALL_FORMATS, "-o", "again")
    monkeypatch.chdir("again")
    [file] = Path().glob("logo-*")
    assert file.read_bytes() == content
    # The PDF is read before pdflatex writes over it.
    assert PdfReader("worksheet.pdf").pages[0].images[0].image.size == (90, 60)
    for extension in ("html", "md", "pdf", "docx", "tex"):
        text = text_of(Path(f"worksheet.{extension}"))
        assert "".join(f"Course {AWKWARD}".split()) in text
        assert "".join(f"First line. - {AWKWARD}".split()) in text
    assert base64.b64encode(content).decode() in Path("worksheet.html").read_text("utf-8")
    assert f"]({file})" in Path("worksheet.md").read_text("utf-8")
    assert PdfReader("worksheet.pdf").pages[0].images
    assert len(docx.Document("worksheet.docx").inline_shapes) == 1


def test_a_damaged_logo_is_named_and_nothing_is_written():
    Image.effect_noise((90, 60), 50).save("crest.png")
    Path("crest.png").write_bytes(Path("crest.png").read_bytes()[:200])
    assert "logo" in make_with("crest.png", "-f", "html", ok=False).stderr
    assert not Path("set").exists()
