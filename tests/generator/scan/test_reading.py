from pathlib import Path

import cv2
import numpy as np
import pytest

from examdrill.pages.answer_sheet.geometry import CORNERS, HEIGHT, WIDTH, pages_of
from examdrill.scan.pages import read_pages
from examdrill.scan.pictures import Source
from tests.generator.scan.classes import CHOICES, MIXED, NAMES, by_the_key, keys_of
from tests.generator.scan.paper import (
    DOUBTFUL,
    Paper,
    Pen,
    any_pen,
    class_of_choices,
    clean_share,
    trial,
)


def read(paper, practice):
    return read_pages([Source(Path(paper.save("page.png", compress_level=1)))], practice)


def answers(pile):
    return {label: said.doubt or said.answer for label, said in pile.pages[0].readings.items()}


def whiten(paper, left, top, right, bottom, level=255):
    (x, y), (u, v) = (
        (np.array([(left, top), (right, bottom)]) + paper.origin) * paper.scale
    ).astype(int)
    paper.grey[y:v, x:u] = level


def test_on_spoilt_sheets_no_mark_is_misread_and_few_clean_ones_need_review():
    tally = trial("set", class_of_choices("set", 2), range(100, 112))
    assert [kind for kind, outcome in tally if outcome in ("misread", "page refused")] == []
    assert all(tally[kind, "review"] for kind in DOUBTFUL)
    assert clean_share(tally) >= 0.98


@pytest.mark.parametrize("seed", range(4))
def test_on_spoilt_sheets_a_box_is_blank_only_if_it_is_empty(made, seed):
    practice = made(*MIXED)
    rng = np.random.default_rng(seed)
    paper = Paper("set", 0, rng.uniform(150, 300), rng, any_pen(rng))
    boxed = [field for field in pages_of(practice.sheets[0])[0] if field.boxes]
    written = boxed[seed % 2 :: 2]
    for field in written:
        paper.write(field.boxes[rng.integers(len(field.boxes))], rng.choice(["1", "0.4", "-"]))
    Path("page.jpg").write_bytes(paper.spoilt(by_phone=seed > 1))
    said = answers(read_pages([Source(Path("page.jpg"))], practice))
    assert {label for label in said if said[label]} == {field.label for field in written}


def test_a_box_that_is_scribbled_over_or_written_beside_is_no_blank(made):
    practice = made(*MIXED)
    [page] = pages_of(practice.sheets[0])
    paper = Paper("set", 0)
    boxed = next(field for field in page if field.kind == "number")
    left, top, width, height = boxed.boxes[0]
    zigzag = [(left + x, top + height * (x % 4 > 0)) for x in range(0, width, 2)]
    paper.stroke(zigzag, pen=Pen(0.6, 1.6))
    choice = next(field for field in page if field.bubbles)
    paper.write(choice.area._replace(left=choice.bubbles[-1][0] + 15), "B")
    said = answers(read(paper, practice))
    assert {label for label in said if said[label]} == {boxed.label, choice.label}
    assert said[choice.label] == "ink outside the bubbles"


def test_a_tight_circle_round_a_letter_is_no_blank(made):
    practice = made(*CHOICES, names=NAMES)
    paper, (x, y) = Paper("set", 0), pages_of(practice.sheets[0])[0][0].bubbles[1]
    paper.stroke([(x - 11.5 + 4.5 * np.cos(t), y + 4.5 * np.sin(t)) for t in np.arange(0, 7, 0.3)])
    assert answers(read(paper, practice))["1a"] == "ink on a letter"


def test_a_fill_much_paler_than_the_students_others_may_be_an_erasure(made):
    practice = made(*CHOICES, names=NAMES)
    paper, (first, *others) = Paper("set", 0), pages_of(practice.sheets[0])[0]
    paper.mark(first.bubbles[0], "fill", pen=Pen(0.42, 1.6))
    for field in others:
        paper.mark(field.bubbles[1], "fill", pen=Pen(0.95, 1.6))
    said = list(answers(read(paper, practice)).values())
    assert said == ["paler than the other marks", *"B" * len(others)]


@pytest.mark.parametrize("corner", CORNERS)
def test_a_corner_and_the_code_beside_it_may_be_torn_off(made, corner):
    practice = made(*CHOICES, names=NAMES)
    paper, (x, y) = by_the_key(practice, 0), corner
    whiten(paper, max(-20, x - 90), y - 14, x + 90, y + 14)
    assert answers(read(paper, practice)) == keys_of(practice.sheets[0])


@pytest.mark.parametrize("level", [0, 255])
def test_a_field_that_is_covered_is_no_blank(made, level):
    practice = made(*CHOICES, names=NAMES)
    paper, field = by_the_key(practice, 0), pages_of(practice.sheets[0])[0][0]
    x, y = field.bubbles[ord(keys_of(practice.sheets[0])["1a"]) - ord("A")]
    whiten(paper, x - 18, y - 25, x + 18, y + 9, level)
    assert read(paper, practice).pages[0].readings["1a"].doubt


@pytest.mark.parametrize("bend", [10, 20, 24])
def test_a_page_that_is_bent_by_a_whole_row_is_never_read_a_row_out(bend):
    practice = class_of_choices("set", 1)
    paper = by_the_key(practice, 0)
    y, x = np.indices(paper.grey.shape, "f")
    along = ((y / paper.scale - paper.origin[1]) / HEIGHT).clip(0, 1)
    moved = (y + bend * paper.scale * np.sin(np.pi * along) ** 2).astype("f")
    paper.grey = cv2.remap(paper.grey, x, moved, cv2.INTER_LINEAR)
    pile = read(paper, practice)
    assert pile.pages == []
    assert "bent" in pile.notes[0]


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda grey: grey[:, ::-1], "mirrored"),
        (lambda grey: grey[: len(grey) // 2], "corner marks are cut off"),
        (
            lambda grey: cv2.resize(grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA),
            "small",
        ),
        (lambda grey: cv2.GaussianBlur(grey, (0, 0), 5), "blurred"),
        (lambda grey: grey * 0, "not an answer sheet"),
    ],
)
def test_a_page_that_cannot_be_trusted_is_named(made, spoil, reason):
    practice = made(*CHOICES, names=NAMES)
    paper = by_the_key(practice, 0)
    paper.grey = spoil(paper.grey)
    pile = read(paper, practice)
    assert pile.pages == pile.blanks == []
    assert pile.notes[0].startswith("page.png cannot be read: ") and reason in pile.notes[0]


def test_a_page_whose_codes_are_both_spoilt_is_not_guessed_at(made):
    practice = made(*CHOICES, names=NAMES)
    paper = by_the_key(practice, 0)
    for y in (0, HEIGHT):
        whiten(paper, WIDTH / 2, y - 8, WIDTH / 2 + 60, y + 8)
    assert "its code is damaged" in read(paper, practice).notes[0]
