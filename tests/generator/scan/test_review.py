import json
from pathlib import Path

import pytest

from examdrill.classroom.responses import TO_REVIEW
from examdrill.pages.answer_sheet.geometry import NAME_FIELD, pages_of
from tests.generator.scan.classes import CHOICES, MIXED, by_the_key, keys_of, scan, table
from tests.support import run

HOSTILE = "=Søren </script><img src=x onerror=document.title=1> & 'co'"


@pytest.fixture
def page(browser):
    """It must load nothing but itself, and raise no error."""
    with browser.new_context() as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda r: r.url.endswith("-review.html") or faults.append(r.url))
        yield page
    assert faults == []


def open_review(page):
    page.goto(Path("set/responses-review.html").resolve().as_uri())


def enter(page, *answers):
    for answer in answers:
        page.keyboard.insert_text(answer)
        page.keyboard.press("Enter")


def saved(page):
    with page.expect_download() as download:
        page.keyboard.press("Control+s")
    assert download.value.suggested_filename == "responses.csv"
    download.value.save_as("typed.csv")
    return table("typed.csv")


def written_up(practice):
    """A scan in which every box is written in, and the first choice has two marks."""
    paper, [fields] = by_the_key(practice, 0), pages_of(practice.sheets[0])
    doubled = next(field for field in fields if field.bubbles)
    for centre in doubled.bubbles[:2]:
        paper.mark(centre, "cross")
    for box in (box for field in fields for box in field.boxes):
        paper.write(box, "12")
    scan(paper.save("page.jpg"))
    return [field for field in fields if field.boxes or field is doubled]


def test_typing_by_keyboard_survives_a_reload_and_a_new_scan_and_earns_full_marks(made, page):
    practice = made(*MIXED, "--title", HOSTILE, names=(HOSTILE, "Bo Ek"))
    waiting, sheet = written_up(practice), practice.sheets[0]
    marks = {at: str(part.marks) for at, _, part in sheet.labelled() if part.kind == "written"}
    assert marks
    typed = [(keys_of(sheet) | marks)[field.label] for field in waiting]
    open_review(page)
    assert page.title() == f"Review: {HOSTILE}"
    assert HOSTILE in page.inner_text("h2") and "(Bo Ek) is missing" in page.inner_text("details")
    widths = page.eval_on_selector_all("img", "all => all.map(image => image.naturalWidth)")
    assert len(widths) == len(waiting) and all(widths)

    enter(page, *typed[:4])
    page.reload()
    assert page.inner_text("#count") == f"4 of {len(typed)} typed"
    enter(page, *typed[4:-1])
    assert saved(page)[0][waiting[-1].label] == TO_REVIEW
    assert f"Row 2: '{waiting[-1].label}'." in run("mark", "set", "typed.csv", ok=False).stderr

    scan("page.jpg", by_the_key(practice, 1).save("late.jpg"))
    page.reload()
    enter(page, typed[-1])
    assert saved(page)[0]["student"] == f"'{HOSTILE}"
    row = json.loads(run("mark", "set", "typed.csv", "--json").stdout)["rows"][0]
    assert (row["student"], row["percent"], row["left_out"]) == (HOSTILE, 100, [])


def test_only_a_dash_makes_a_blank_and_a_slip_is_not_saved(made, page):
    waiting = written_up(made(*MIXED, "--title", HOSTILE, names=(HOSTILE, "Bo Ek")))
    choice, written = (next(f for f in waiting if f.kind == k) for k in ("choice", "written"))
    boxes = [field for field in waiting if field not in (choice, written)][:3]
    open_review(page)

    def outcome(typed):
        for field, text in typed.items():
            page.get_by_label(field.label, exact=True).fill(text)
        row = saved(page)[0]
        return [row[field.label] for field in typed]

    slips = {choice: "AB", written: "99", boxes[0]: " ", boxes[1]: "-", boxes[2]: '-1, "2"'}
    assert outcome(slips) == [TO_REVIEW, TO_REVIEW, TO_REVIEW, "", '\'-1, "2"']
    assert outcome({choice: "b", written: "0,5"}) == ["B", "0,5"]


def test_names_are_typed_and_a_repeated_row_can_be_left_out(made, page):
    practice = made(*CHOICES)
    paper = by_the_key(practice, 0)
    paper.write(NAME_FIELD.boxes[0], "Ann")
    scan(paper.save("page.jpg"), "page.jpg", "page.jpg")
    open_review(page)
    enter(page, "Ann Lee", "Bo Ek")
    page.get_by_role("checkbox").last.check()
    page.reload()
    assert page.inner_text("#count") == "2 of 2 typed"
    assert [row["student"] for row in saved(page)] == ["Ann Lee", "Bo Ek", ""]


def test_a_browser_that_stores_nothing_says_so_and_still_saves(made, page):
    paper = by_the_key(made(*CHOICES), 0)
    paper.write(NAME_FIELD.boxes[0], "Ann")
    scan(paper.save("page.jpg"))
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full') }")
    open_review(page)
    enter(page, "Ann Lee")
    assert "not keeping your typing" in page.inner_text("#said")
    assert saved(page)[0]["student"] == "Ann Lee"
