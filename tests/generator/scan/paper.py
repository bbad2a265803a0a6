"""Stands in for a printer, a student and a scanner or a phone. All lengths are in points."""

from collections import Counter
from contextlib import closing
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import pypdfium2 as pdfium
from PIL import Image

from examdrill.pages.answer_sheet.geometry import HEIGHT, WIDTH, pages_of
from examdrill.pages.answer_sheet.printing import context
from examdrill.pages.printer import Printer
from examdrill.pages.style import Style
from examdrill.scan.pages import read_pages
from examdrill.scan.pictures import Source
from examdrill.sets import file
from tests.support import CORE, run

CLEAN = ("fill", "tick", "cross")
DOUBTFUL = (
    "two marks", "crossed out", "crossed out and filled", "erased", "erased and marked", "faint",
    "dot", "stray line", "circled letter", "circled bubble",
)  # fmt: skip
_FINE = 8


class Pen(NamedTuple):
    darkness: float = 0.85
    width: float = 1.1
    grain: float = 0.05


def any_pen(rng):
    if rng.random() < 0.5:
        return Pen(rng.uniform(0.45, 0.7), rng.uniform(1.0, 1.6), 0.2)
    return Pen(rng.uniform(0.7, 0.95), rng.uniform(0.8, 1.4))


class Paper:
    """A printed page of a set's answer sheets, to write on."""

    def __init__(self, folder, index, dpi=150, rng=None, pen=None):
        self.rng, self.pen = rng or np.random.default_rng(index), pen or Pen()
        self.scale = dpi / 72
        with closing(pdfium.PdfDocument(Path(folder, "answer-sheets.pdf"))) as document:
            page = document[index]
            self.origin = (np.array(page.get_size()) - (WIDTH, HEIGHT)) / 2
            self.grey = np.array(page.render(scale=self.scale, grayscale=True).to_numpy())

    def stroke(self, *lines, pen=None, smear=0):
        """Lines of points in the frame. They are drawn finely, so that their widths are true."""
        pen = pen or self.pen
        lines = [(np.array(line) + self.origin) * self.scale for line in lines]
        room = (pen.width + 3 * smear + 1) * self.scale
        low = np.floor(np.vstack(lines).min(0) - room).astype(int)
        size = np.ceil(np.vstack(lines).max(0) + room).astype(int) - low
        fine = np.zeros(size[::-1] * _FINE, np.uint8)
        paths = [((line - low) * _FINE).round().astype(np.int32) for line in lines]
        cv2.polylines(fine, paths, False, 255, max(1, round(pen.width * self.scale * _FINE) - 1))
        cover = cv2.resize(fine, size, interpolation=cv2.INTER_AREA) / 255
        if smear:
            cover = cv2.GaussianBlur(cover, (0, 0), smear * self.scale)
        cover *= pen.darkness * self.rng.normal(1, pen.grain, cover.shape)
        patch = self.grey[low[1] : low[1] + size[1], low[0] : low[0] + size[0]]
        patch[:] = patch * (1 - cover.clip(0, 1))

    def mark(self, centre, style, **how):
        self.stroke(*self._shape(np.array(centre) + self.rng.normal(0, 0.5, 2), style), **how)

    def write(self, box, text):
        x, y = (self.origin + np.array([box.left + 5, box.top + box.height - 6])) * self.scale
        shade, width = round(255 * (1 - self.pen.darkness)), round(self.pen.width * self.scale)
        font = cv2.FONT_HERSHEY_SCRIPT_SIMPLEX
        cv2.putText(self.grey, text, (int(x), int(y)), font, self.scale / 2, shade, width)

    def answer(self, field, kind, option):
        """Mark an option cleanly, or in one of the doubtful ways."""
        rng, centre = self.rng, np.array(field.bubbles[option])
        other = field.bubbles[(option + rng.integers(1, len(field.bubbles))) % len(field.bubbles)]
        style = rng.choice(CLEAN)
        if kind in CLEAN:
            self.mark(centre, kind)
        elif kind == "two marks":
            self.mark(centre, style)
        elif kind.startswith("crossed out"):
            self.mark(centre, "fill")
            self.mark(centre, "large cross")
        elif kind.startswith("erased"):
            self.mark(centre, "fill", pen=Pen(rng.uniform(0.1, 0.25), 1.6, 0.3), smear=0.8)
        elif kind == "faint":
            self.mark(centre, style, pen=Pen(rng.uniform(0.15, 0.22), 1.3, 0.2))
        elif kind == "dot":
            self.stroke(centre + rng.uniform(-1.5, 1.5, 2) + _ring(rng.uniform(0.4, 0.9)))
        elif kind == "stray line":
            way = _ring(1)[rng.integers(24)]
            self.stroke([centre - way * rng.uniform(3, 9), centre + way * rng.uniform(17, 22)])
        elif kind == "circled letter":
            self.stroke(centre - (11, 0) + _ring(rng.uniform(5, 7)))
        elif kind == "circled bubble":
            self.stroke(centre + rng.normal(0, 0.5, 2) + _ring(rng.uniform(7, 9.5)))
        if kind in ("two marks", "crossed out and filled", "erased and marked"):
            self.mark(other, "fill" if kind.endswith("filled") else style)

    def _shape(self, centre, style):
        rng = self.rng
        if style == "fill":
            turns = np.linspace(0, 1, 160)
            spiral = np.column_stack([np.cos(turns * 50), np.sin(turns * 50)]) * turns[:, None]
            lines = [spiral * rng.uniform(4.4, 6.2)]
        elif style == "tick":
            lines = [np.array([(-4, -1), (-1, 3), (5.5, -6)]) * rng.uniform(0.85, 1.35)]
        else:
            arm = rng.uniform(3.5, 6) if style == "cross" else rng.uniform(8, 9.5)
            lines = [np.array([(-arm, -arm * way), (arm, arm * way)]) for way in (1, -1)]
        turn = cv2.getRotationMatrix2D((0, 0), rng.uniform(-15, 15), 1)[:, :2]
        return [centre + line @ turn for line in lines]

    def save(self, path, **options):
        Image.fromarray(self.grey).save(path, **options)
        return path

    def spoilt(self, by_phone):
        """A JPEG: printed at 94% or not, turned, skewed, blurred and noisy.

        A phone adds perspective, a bend, a desk and shadows.
        """
        rng, scale = self.rng, self.scale
        height, width = self.grey.shape
        size = np.array([width, height])
        printed = rng.choice([0.94, 1])
        shrink = cv2.getRotationMatrix2D(size / 2, 0, printed)
        toner = rng.uniform(0, 0.15)
        page = cv2.convertScaleAbs(self.grey, alpha=0.96 - toner, beta=255 * toner)
        page = cv2.warpAffine(page, shrink, size, borderMode=cv2.BORDER_REPLICATE)
        if by_phone:
            page = _bent(page, rng.uniform(-3, 3, 2) * scale)
        corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * size
        moved = (corners - size / 2) @ cv2.getRotationMatrix2D((0, 0), rng.uniform(-5, 5), 1)[:, :2]
        if by_phone:
            moved += rng.uniform(-0.06, 0.06, (4, 2)) * size
        moved -= moved.min(0)
        warp = cv2.getPerspectiveTransform(corners.astype("f"), moved.astype("f"))
        desk = rng.uniform(30, 160) if by_phone else 250
        seen = cv2.warpPerspective(page, warp, moved.max(0).astype(int), borderValue=desk)
        seen = cv2.GaussianBlur(seen, (0, 0), rng.uniform(0.15, 0.7) * scale).astype("f")
        if by_phone:
            seen *= _light(rng, seen.shape)
        seen += rng.standard_normal(seen.shape, "f") * np.float32(rng.uniform(1, 5))
        turned = np.rot90(seen.clip(0, 255).astype(np.uint8), rng.integers(4))
        content = BytesIO()
        Image.fromarray(turned).save(content, "JPEG", quality=int(rng.integers(40, 91)))
        return content.getvalue()


def _ring(radius):
    angles = np.linspace(0, 2 * np.pi, 25)
    return radius * np.column_stack([np.cos(angles), np.sin(angles)])


def _bent(page, most):
    height, width = page.shape
    x, y = np.meshgrid(np.arange(width, dtype="f"), np.arange(height, dtype="f"))
    across = np.float32(most[0]) * np.sin(np.pi * y[:, :1] / height)
    down = np.float32(most[1]) * np.sin(np.pi * x[:1] / width)
    return cv2.remap(page, x + across, y + down, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)


def _light(rng, shape):
    """It falls off to one side, and something casts a shadow with an edge."""
    y, x = np.indices((300, 300)) / 300 - 0.5
    slope, edge = (x * across + y * down for across, down in rng.permutation(_ring(1))[:2])
    shade = 1 + np.tanh((edge - rng.uniform(-0.3, 0.3)) / rng.uniform(0.004, 0.05))
    light = (0.87 + 0.18 * slope) * (1 - rng.uniform(0.2, 0.45) * shade / 2)
    return cv2.resize(light.astype("f"), shape[::-1])


def feeder_pdf(path, jpegs):
    """A page for each JPEG, which is stored as it is."""
    with closing(pdfium.PdfDocument.new()) as document:
        for jpeg in jpegs:
            image = pdfium.PdfImage.new(document)
            image.load_jpeg(BytesIO(jpeg), inline=True)
            size = [side * 72 / 300 for side in image.get_px_size()]
            image.set_matrix(pdfium.PdfMatrix().scale(*size))
            page = document.new_page(*size)
            page.insert_obj(image)
            page.gen_content()
        document.save(path)
    return path


def class_of_choices(folder, students, *options):
    """A set whose sheets are each one page, full of choices."""
    roster = Path(folder).with_suffix(".txt")
    roster.write_text("".join(f"Learner {n}\n" for n in range(students)))
    made = "make", *CORE, "-n", 25, "--choices", "--seed", 1, "-f", "html"
    run(*made, "--roster", roster, "-o", folder, *options)
    return with_answer_sheets(folder)


def with_answer_sheets(folder):
    """Print them alone, since a class's other PDFs take far longer."""
    practice = file.load(Path(folder, "set.json"))
    style = Style(practice.paper, tagged=False)
    pdf = Printer().page("pdf", "answer_sheets", style, **context(practice))
    Path(folder, "answer-sheets.pdf").write_bytes(pdf)
    return practice


def clean_share(tally):
    """Of the clean marks in a trial's counts, those that were read."""
    clean = sum(count for (kind, _), count in tally.items() if kind in CLEAN)
    return sum(tally[kind, "read"] for kind in CLEAN) / clean


def sat(folder, practice, index, seed, doubtful=0.12, dpi=None):
    """A sheet as a student of this seed fills it in, and each field's kind and letter."""
    rng = np.random.default_rng(seed)
    paper = Paper(folder, index, dpi or rng.uniform(150, 300), rng, any_pen(rng))
    [page] = pages_of(practice.sheets[index])
    habit, truth = rng.choice(CLEAN), {}
    for field in page:
        option, luck = rng.integers(len(field.bubbles)), rng.random()
        kind = rng.choice(DOUBTFUL) if luck < doubtful else "blank" if luck > 0.95 else habit
        paper.answer(field, kind, option)
        truth[field.label] = str(kind), "" if kind == "blank" else "ABCDE"[option]
    return paper, truth


def trial(folder, practice, seeds):
    """Counts by kind of mark and outcome. A doubtful mark that is not sent to review is misread."""
    tally = Counter()
    for seed in seeds:
        paper, truth = sat(folder, practice, seed % len(practice.sheets), seed)
        path = Path(folder, "spoilt.jpg")
        path.write_bytes(paper.spoilt(by_phone=seed % 2))
        pages = read_pages([Source(path)], practice).pages
        for label, (kind, letter) in truth.items():
            if not pages:
                outcome = "page refused"
            elif (reading := pages[0].readings[label]).doubt:
                outcome = "review"
            else:
                outcome = "read" if kind not in DOUBTFUL and reading.answer == letter else "misread"
            tally[kind, outcome] += 1
    return tally
