"""The pages of PDFs, PNGs and JPEGs, each as a grey picture of a working size."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from math import inf
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
from cv2.typing import MatLike
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from examdrill.errors import Unreadable, UserError

MAX_PIXELS = 70_000_000
MAX_PAGES = 2000

_LONG_SIDE = 2000
_FORMATS = ("JPEG", "PNG")
_MIRRORED = (2, 4, 5, 7)
_TWO_TONE = {"CCITTFaxDecode", "JBIG2Decode"}
_DAMAGED = "it is damaged or cut short."
# PDF allows other bytes before its header.
_HEAD_BYTES = 1024


class Source(NamedTuple):
    """A picture's file, or a PDF and a `page` of it, from 1."""

    path: Path
    page: int | None = None

    def __str__(self) -> str:
        return f"{self.path}, page {self.page}" if self.page else str(self.path)


class _Sighting(NamedTuple):
    """What a page is, by its headers. One `is_two_tone` if it has no greys."""

    source: Source
    pixels: float
    is_two_tone: bool


def survey(paths: Sequence[Path]) -> tuple[list[Source], list[str]]:
    """The pages, and notes on the files. Nothing is decoded, so a refusal comes at once."""
    pages: list[_Sighting] = []
    notes = []
    for path in paths:
        try:
            pages += _pdf_pages(path, MAX_PAGES - len(pages)) if _is_pdf(path) else [_image(path)]
        except Unreadable as reason:
            notes.append(f"{path} cannot be read: {reason}")
    if large := next((page.source for page in pages if page.pixels > MAX_PIXELS), None):
        raise UserError(
            f"{large} is over the limit of {MAX_PIXELS // 10**6} million pixels, so nothing was "
            "read. Scan it at 150 to 300 dpi, or make it smaller."
        )
    if two_tone := [page.source for page in pages if page.is_two_tone]:
        notes.append(
            f"The scan is in black and white (first: {two_tone[0]}), which can lose light pencil "
            "altogether. Unless the students wrote in pen, scan again in grey."
        )
    return [page.source for page in pages], notes


def picture(source: Source) -> MatLike:
    """Raises Unreadable."""
    try:
        return _rendered(source.path, source.page) if source.page else _decoded(source.path)
    except (OSError, SyntaxError, ValueError, pdfium.PdfiumError):
        raise Unreadable(_DAMAGED) from None


def _is_pdf(path: Path) -> bool:
    with path.open("rb") as file:
        return b"%PDF-" in file.read(_HEAD_BYTES)


def _image(path: Path) -> _Sighting:
    try:
        with _opened(path) as image:
            return _Sighting(Source(path), image.width * image.height, image.mode == "1")
    except Image.DecompressionBombError:
        return _Sighting(Source(path), inf, False)
    except UnidentifiedImageError:
        raise Unreadable("it is not a PDF, PNG or JPEG. Save or export it as one.") from None
    except (OSError, ValueError):
        raise Unreadable(_DAMAGED) from None


def _pdf_pages(path: Path, room: int) -> list[_Sighting]:
    try:
        with closing(pdfium.PdfDocument(path)) as document:
            pages = len(document)
    except pdfium.PdfiumError as error:
        if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
            raise Unreadable("it needs a password. Save a copy that has none.") from None
        raise Unreadable(_DAMAGED) from None
    if pages > room:
        raise UserError(f"With {path}, there are over {MAX_PAGES:,} pages, so nothing was read.")
    return [_pdf_page(path, number) for number in range(1, pages + 1)]


def _pdf_page(path: Path, number: int) -> _Sighting:
    """Its pixels are its largest picture's, or its own at one to a point, as phones make them."""
    source = Source(path, number)
    try:
        with _page_of(path, number) as page:
            images = list(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]))
            sizes = [page.get_size(), *(image.get_px_size() for image in images)]
            is_two_tone = any(_TWO_TONE.intersection(image.get_filters()) for image in images)
            return _Sighting(source, max(width * height for width, height in sizes), is_two_tone)
    except pdfium.PdfiumError:
        # It is named when it is read.
        return _Sighting(source, 0, False)


@contextmanager
def _page_of(path: Path, number: int) -> Iterator[pdfium.PdfPage]:
    """A document keeps every picture that it has met, so it is opened afresh for each page."""
    with closing(pdfium.PdfDocument(path)) as document:
        yield document[number - 1]


def _rendered(path: Path, number: int) -> MatLike:
    with _page_of(path, number) as page:
        scale = _LONG_SIDE / max(page.get_size())
        # The option `grayscale` gives the same in twice the time.
        bitmap = page.render(scale, force_bitmap_format=pdfium.raw.FPDFBitmap_Gray)
        return np.array(bitmap.to_numpy())


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    # Pillow warns of sizes, which have a limit here, and of flaws in a camera's notes.
    with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as image:
        yield image


def _decoded(path: Path) -> MatLike:
    with _opened(path) as image:
        scale = min(1, _LONG_SIDE / max(image.size))
        size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
        image.draft("L", size)
        grey = _grey(image).resize(size, Image.Resampling.BOX)
        # Any way up will do, so only a mirroring needs undoing.
        is_mirrored = image.getexif().get(ExifTags.Base.Orientation) in _MIRRORED
        return np.asarray(ImageOps.mirror(grey) if is_mirrored else grey)


def _grey(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):
        # Pillow would make white of all but the darkest 256 of the 16 bits' levels.
        return image.point(lambda level: level / 257).convert("L")
    if not image.has_transparency_data:
        return image.convert("L")
    layer = image if image.mode in ("LA", "RGBA") else image.convert("LA")
    paper = Image.new("L", image.size, "white")
    paper.paste(layer.convert("L"), mask=layer.getchannel("A"))
    return paper
