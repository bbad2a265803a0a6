"""Pictures and PDFs as scanners, phones and people save them."""

import struct
import zlib
from pathlib import Path

import numpy as np
import pikepdf
import pytest
from PIL import Image, ImageOps

from tests.generator.scan.classes import CHOICES, NAMES, answers, by_the_key, keys_of, scan, table


def with_exif(image, orientation, path):
    exif = Image.Exif()
    exif[0x0112] = orientation
    image.save(path, exif=exif)


def ink_on_nothing(image):
    clear = Image.new("RGBA", image.size, "black")
    clear.putalpha(ImageOps.invert(image))
    return clear


def turned_pdf(image, path):
    image.save(path, resolution=150)
    with pikepdf.open(path, allow_overwriting_input=True) as pdf:
        pdf.pages[0].Rotate = 90
        pdf.save(path, encryption=pikepdf.Encryption(owner="only to edit", user=""))


FORMS = {
    "UPPER.JPG": lambda image, path: image.save(path),
    "no ending": lambda image, path: image.save(path, "PNG"),
    "png named.pdf": lambda image, path: image.save(path, "PNG"),
    "exif turned.jpeg": lambda image, path: with_exif(image.rotate(90, expand=True), 6, path),
    "exif mirrored.jpg": lambda image, path: with_exif(ImageOps.mirror(image), 2, path),
    "blue on cream.jpg": lambda image, path: ImageOps.colorize(image, "navy", "wheat").save(path),
    "colour.pdf": lambda image, path: ImageOps.colorize(image, "navy", "wheat").save(path),
    "cmyk.jpg": lambda image, path: image.convert("CMYK").save(path, progressive=True),
    "palette.png": lambda image, path: image.convert("RGB").quantize(16).save(path),
    "1-bit.png": lambda image, path: image.convert("1", dither=Image.Dither.NONE).save(path),
    "dithered.png": lambda image, path: image.resize((2550, 3300)).convert("1").save(path),
    "16-bit.png": lambda image, path: Image.fromarray(np.uint16(image) * 256 + 255).save(path),
    "alpha.png": lambda image, path: ink_on_nothing(image).save(path),
    "fax.PDF": lambda image, path: image.convert("1", dither=Image.Dither.NONE).save(path),
    "turned and locked.pdf": turned_pdf,
}


@pytest.fixture
def practice(made):
    return made(*CHOICES, names=NAMES)


@pytest.mark.parametrize("name", FORMS)
def test_every_form_reads_the_same(practice, name):
    FORMS[name](Image.fromarray(by_the_key(practice, 0).grey), name)
    is_two_tone = name in ("1-bit.png", "dithered.png", "fax.PDF")
    assert ("in black and white" in scan(name).stderr) == is_two_tone
    assert answers(table()[0]) == keys_of(practice.sheets[0])


def test_files_that_do_not_open_are_named_and_the_rest_are_read(practice):
    paper = by_the_key(practice, 0)
    for ending in ("pdf", "jpg", "png"):
        whole = Path(paper.save(f"whole.{ending}")).read_bytes()
        Path(f"cut.{ending}").write_bytes(whole[: len(whole) // 2])
    with pikepdf.open("whole.pdf") as pdf:
        pdf.save("secret.pdf", encryption=pikepdf.Encryption(owner="a", user="b"))
    Path("photo.heic").write_bytes(b"\0\0\0\x18ftypheic" + bytes(99))
    Path("empty.png").touch()
    bad = "cut.pdf", "cut.jpg", "cut.png", "secret.pdf", "photo.heic", "empty.png"

    assert "nothing was written" in scan(*bad, output="none.csv", ok=False).stderr
    assert not Path("none.csv").exists()
    said = scan(*bad, "whole.png").stderr
    for name in bad[:3]:
        assert f"{name} cannot be read: it is damaged" in said
    assert "secret.pdf cannot be read: it needs a password" in said
    for name in bad[4:]:
        assert f"{name} cannot be read: it is not a PDF, PNG or JPEG" in said
    assert answers(table()[0]) == keys_of(practice.sheets[0])


def test_the_printed_file_itself_reads_as_unused_sheets(practice):
    assert scan("set/answer-sheets.pdf").stderr.count("has nothing written on it") == 3


def test_blank_backs_are_passed_over_though_the_front_shows_through(practice):
    front = by_the_key(practice, 0).grey
    back = (235 + front[:, ::-1] * 0.07).astype(np.uint8)
    back[:, :12] = 40
    Image.fromarray(front).save("duplex.pdf", append_images=[Image.fromarray(back)], save_all=True)
    result = scan("duplex.pdf")
    assert "1 page of 1 sheet" in result.stdout and "1 blank page" in result.stdout
    assert "duplex.pdf" not in result.stderr


def png_that_claims(side):
    Image.new("L", (1, 1)).save("huge.png")
    content = bytearray(Path("huge.png").read_bytes())
    content[16:24] = struct.pack(">II", side, side)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    Path("huge.png").write_bytes(content)
    return "huge.png"


def pdf_that_claims(side, of_page):
    Image.new("L", (8, 8)).save("huge.pdf")
    with pikepdf.open("huge.pdf", allow_overwriting_input=True) as pdf:
        page = pdf.pages[0]
        if of_page:
            page.MediaBox = [0, 0, side, side]
        else:
            page.Resources.XObject.image.Width = page.Resources.XObject.image.Height = side
        pdf.save("huge.pdf")
    return "huge.pdf"


@pytest.mark.parametrize(
    "huge",
    [
        lambda: png_that_claims(9000),
        lambda: png_that_claims(11_000),
        lambda: png_that_claims(60_000),
        lambda: pdf_that_claims(14_000, of_page=True),
        lambda: pdf_that_claims(30_000, of_page=False),
    ],
)
def test_an_oversized_picture_is_refused_before_any_is_read(practice, huge, monkeypatch):
    monkeypatch.setattr("examdrill.scan.pages.picture", pytest.fail)
    name = huge()
    said = scan("set/answer-sheets.pdf", name, ok=False).stderr
    assert name in said and "over the limit of 70 million pixels" in said
