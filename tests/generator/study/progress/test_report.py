import json

import pytest

from examdrill.study.progress.database import default_path
from examdrill.study.progress.store import Store
from examdrill.study.progress.words import whole_percent
from tests.generator.study.progress.history import fill, record
from tests.support import run

KEPT = {"misconception": "kept-cutoff", "misconception_title": "Keeping the old cutoff"}


def reported(*records):
    with Store(default_path()) as store:
        store.append(records)
    return json.loads(run("progress", "--json").stdout)


def test_no_history_says_how_to_start_and_creates_nothing():
    assert "examdrill quiz" in run("progress").stdout
    report = json.loads(run("progress", "--json").stdout)
    assert (report["answers"], report["right"]) == (0, 0)
    assert not default_path().parent.exists()


def test_a_part_is_one_answer_however_many_tries_it_took():
    report = reported(
        record(part="a"),
        record(part="b", hints=1),
        record(part="c", verdict="wrong", **KEPT),
        record(part="c", attempt=2),
        record(part="d", verdict="wrong", **KEPT),
        record(part="d", verdict="wrong", attempt=2, **KEPT),
        record(part="e", verdict="blank"),
        record(part="f", verdict="unreadable"),
    )
    assert (report["answers"], report["right"], report["unaided"]) == (4, 3, 1)
    assert [(m["name"], m["times"]) for m in report["misconceptions"]] == [("kept-cutoff", 2)]
    assert report["due"] == ["rescale-cutoff"]


def test_a_question_that_has_left_the_bank_keeps_its_history_and_is_never_due():
    gone = {"question": "retired", "topic": "old-topic", "title": "A retired question"}
    report = reported(record(verdict="wrong", **gone, **KEPT))
    assert report["topics"][-1]["questions"][0]["title"] == "A retired question"
    assert report["due"] == []
    shown = run("progress").stdout
    assert all(text in shown for text in ("old-topic", "not in the bank", "Keeping the old cutoff"))
    assert "1 of 1" in run("quiz", "-n", 1).stdout


def test_the_trend_is_by_day_and_then_by_week():
    report = reported(*[record(f"p{day}", day=day) for day in range(3)])
    assert (report["trend_by"], len(report["trend"])) == ("day", 3)
    report = reported(*[record(f"p{day}", day=day, hints=1) for day in range(3, 9)])
    assert report["trend"] == [
        {"start": "2025-03-03", "answers": 7, "unaided": 3},
        {"start": "2025-03-10", "answers": 2, "unaided": 0},
    ]


def test_the_page_has_each_section_and_fits_80_columns():
    fill(default_path().parent, 400)
    shown = run("progress").stdout
    assert all(text in shown for text in ("400 answers", "Mastery", "A slip", "Trend", "Due now"))
    assert max(map(len, shown.splitlines())) <= 80


@pytest.mark.parametrize(
    ("share", "shown"), [(0, "0%"), (0.001, "1%"), (0.625, "63%"), (0.999, "99%"), (1, "100%")]
)
def test_only_everything_is_100_percent(share, shown):
    assert whole_percent(share) == shown
