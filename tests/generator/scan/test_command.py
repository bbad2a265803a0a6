import json
from pathlib import Path

from examdrill.classroom.responses import TO_REVIEW
from examdrill.pages.answer_sheet import code
from examdrill.pages.answer_sheet.geometry import NAME_FIELD, pages_of
from tests.generator.scan.classes import (
    CHOICES,
    LONG,
    NAMES,
    answers,
    by_the_key,
    keys_of,
    scan,
    table,
)
from tests.generator.scan.paper import Paper, feeder_pdf, with_answer_sheets
from tests.support import make, run, snapshot


def test_from_a_feeder_and_a_phone_to_full_marks(made):
    practice = made(*CHOICES, names=NAMES)
    feeder_pdf("pile.pdf", [by_the_key(practice, n).spoilt(by_phone=False) for n in (2, 0)])
    Path("late.jpg").write_bytes(by_the_key(practice, 1).spoilt(by_phone=True))
    result = scan("pile.pdf", "late.jpg")
    assert result.stderr == ""
    assert "3 pages of 3 sheets" in result.stdout and "Nothing needs review" in result.stdout
    rows = json.loads(run("mark", "set", "set/responses.csv", "--json").stdout)["rows"]
    assert [(row["student"], row["percent"]) for row in rows] == [(name, 100) for name in NAMES]


def test_a_missing_or_unused_sheet_gets_no_grade(made):
    practice = made(*CHOICES, names=NAMES)
    said = scan(by_the_key(practice, 0).save("a.jpg"), Paper("set", 2).save("c.jpg")).stderr
    assert f"Sheet {practice.sheets[1].id} (Bo Ek) is missing." in said
    assert "(Cy Roy) has nothing written on it (c.jpg)" in said
    rows = json.loads(run("mark", "set", "set/responses.csv", "--json").stdout)["rows"]
    assert [row["percent"] for row in rows] == [100, None, None]


def test_the_parts_of_a_missing_page_are_not_blanks(made):
    practice = made(*LONG, names=NAMES)
    sheet = practice.sheets[0]
    assert "(Ann Lee) lacks page 1 of 2" in scan(by_the_key(practice, 0, 1).save("2.jpg")).stderr
    lost = {field.label: TO_REVIEW for field in pages_of(sheet)[0]}
    assert answers(table()[0]) == keys_of(sheet) | lost
    assert "Row 2: '1a', " in run("mark", "set", "set/responses.csv", ok=False).stderr


def test_a_page_that_comes_twice_counts_once_and_what_differs_is_reviewed(made):
    practice = made(*CHOICES, names=NAMES)
    paper, [page] = Paper("set", 0), pages_of(practice.sheets[0])
    paper.mark(page[0].bubbles[1], "tick")
    paper.save("first.jpg")
    paper.mark(page[1].bubbles[0], "tick")
    said = scan("first.jpg", paper.save("second.jpg")).stderr
    assert "(Ann Lee) was scanned 2 times (first.jpg; second.jpg)" in said
    assert len(table()) == 3
    assert list(answers(table()[0]).values())[:3] == ["B", TO_REVIEW, ""]


def test_copies_of_a_sheet_that_is_nobodys_are_rows_of_their_own(made):
    practice = made(*LONG)
    for page in (0, 1):
        paper = by_the_key(practice, 0, page)
        if page == 0:
            paper.write(NAME_FIELD.boxes[0], "Ann")
        paper.save(f"{page}.jpg")
    keys = keys_of(practice.sheets[0])

    assert "taken for different students" in scan("0.jpg", "1.jpg", "1.jpg", "0.jpg").stderr
    assert [(row["student"], answers(row)) for row in table()[:2]] == [(TO_REVIEW, keys)] * 2

    said = scan("0.jpg", "0.jpg", "1.jpg", "1.jpg", output="piles.csv").stderr
    assert "4 pages that cannot be told apart by student" in said
    assert all(TO_REVIEW in answers(row).values() for row in table("piles.csv")[:4])


def test_foreign_pages_are_named_and_left_out(made, monkeypatch):
    practice = made(*CHOICES, names=NAMES)
    stranger = make("other", "count-outcomes", "-n", 1, "--versions", 2, "-f", "html")["sheets"][0]
    with_answer_sheets("other")
    Paper("other", 0).save("stranger.jpg")
    saved = Path("other/set.json")
    saved.write_bytes(
        saved.read_bytes().replace(stranger["id"].encode(), practice.sheets[1].id.encode())
    )
    with_answer_sheets("other")
    Paper("other", 0).save("namesake.jpg")
    with monkeypatch.context() as later:
        later.setattr(code, "VERSION", 2)
        with_answer_sheets("other")
    Paper("other", 0).save("newer.jpg")

    own = by_the_key(practice, 0).save("own.jpg")
    said = scan("stranger.jpg", "namesake.jpg", "newer.jpg", own).stderr
    assert f"stranger.jpg was left out: it is of sheet {stranger['id']}, which is not in" in said
    assert f"namesake.jpg was left out: it is of sheet {practice.sheets[1].id}, but with" in said
    assert "newer.jpg was left out: a newer examdrill printed it" in said
    assert [any(answers(row).values()) for row in table()] == [True, False, False]


def test_only_a_blank_table_or_an_untouched_scan_is_replaced(made):
    practice = made(*CHOICES, names=NAMES)
    first, late = (by_the_key(practice, n).save(f"{n}.jpg") for n in (0, 1))
    scan(first)
    before = snapshot("set")
    assert "Give the earlier files as well" in scan(late, ok=False).stderr
    assert snapshot("set") == before
    scan(late, first)
    assert answers(table()[1]) == keys_of(practice.sheets[1])

    path = Path("set/responses.csv")
    path.write_bytes(path.read_bytes().replace(b'""', b'"A"', 1))
    before = snapshot("set")
    assert "never replaced" in scan(first, late, ok=False).stderr
    assert snapshot("set") == before


def test_no_other_file_is_replaced(made):
    page = by_the_key(made(*CHOICES, names=NAMES), 0).save("page.jpg")
    for name in ("mine.csv", "notes-review.html"):
        Path(name).write_text("mine")
    before = snapshot(".")
    assert "never replaced" in scan(page, output="mine.csv", ok=False).stderr
    assert "is not a review page" in scan(page, output="notes.csv", ok=False).stderr
    assert "ends in .csv" in scan(page, output=page, ok=False).stderr
    assert snapshot(".") == before
