import json
from datetime import UTC, date, datetime, time, timedelta
from itertools import combinations, pairwise
from random import Random

import pytest

from examdrill.study.progress.database import default_path
from examdrill.study.progress.dating import believed_days
from examdrill.study.progress.store import Store
from tests.generator.study.progress.history import START, record
from tests.support import run

FUTURE, PAST = 27_000, -20_000
SLIP = {"verdict": "wrong", "misconception": "slip", "misconception_title": "A slip"}


def day(number):
    return START.date() + timedelta(number)


@pytest.mark.parametrize(
    ("stamps", "believed"),
    [
        ([0, 0, 3, 9], [0, 0, 3, 9]),
        ([0, FUTURE, 3], [0, 0, 3]),
        ([FUTURE, FUTURE + 1, 3], [3, 3, 3]),
        ([0, 3, FUTURE], [0, 3, 3]),
        ([0, 3, PAST, PAST + 1, PAST + 2, 9], [0, 3, 3, 3, 3, 9]),
        ([PAST, 3], [3, 3]),
        ([3, -365, -365, -365], [3, 3, 3, 3]),
        # A month fast, and that month has since gone by.
        ([0, 31, 2, 3, 40], [0, 0, 2, 3, 40]),
        ([0, 3, FUTURE, 3], [0, 3, 3, 3]),
        ([0, 101], [0, 101]),
        ([FUTURE], [100]),
    ],
)
def test_a_wrong_stamp_takes_its_neighbours_day(stamps, believed):
    assert believed_days([*map(day, stamps)], day(100)) == [*map(day, believed)]


def test_no_other_choice_believes_more_days():
    rng = Random(1)
    for _ in range(300):
        stamps = [day(rng.randrange(6)) for _ in range(7)]
        believed = believed_days(stamps, day(9))
        picks = (pick for size in range(8) for pick in combinations(stamps, size))
        most = max(len(pick) for pick in picks if all(a < b for a, b in pairwise(pick)))
        assert believed == sorted(believed)
        assert len(set(believed)) == most


def history(days):
    verdicts = [{}, SLIP, SLIP, {}]
    return [record(f"p{n}", day=d, **verdicts[n]) for n, d in enumerate(days)]


def reported(home, monkeypatch, records):
    monkeypatch.setenv("EXAMDRILL_HOME", home)
    with Store(default_path()) as store:
        for row in records:
            store.append([row])
    before = default_path().read_bytes()
    report = json.loads(run("progress", "--json").stdout)
    assert default_path().read_bytes() == before
    run("quiz", "count-outcomes")
    with Store(default_path()) as store:
        assert store.records() == records
        return report | {"store": None}, store.cards()


@pytest.mark.parametrize("wrong", [FUTURE, PAST])
@pytest.mark.parametrize(
    ("place", "right"), [(0, [2, 2, 5, 9]), (2, [0, 2, 2, 9]), (3, [0, 2, 5, 5])]
)
def test_the_report_and_the_cards_are_those_of_a_right_clock(wrong, place, right, monkeypatch):
    stamps = [wrong if n == place else d for n, d in enumerate(right)]
    found = reported("wrong", monkeypatch, history(stamps))
    assert found == reported("right", monkeypatch, history(right))


def test_a_miss_after_an_answer_in_2099_is_due_the_next_day():
    with Store(default_path()) as store:
        store.append([record(time=datetime(2099, 1, 1, tzinfo=UTC))])
    assert json.loads(run("progress", "--json").stdout)["due"] == ["rescale-cutoff"]
    now = datetime.combine(date.today(), time(12), UTC)
    with Store(default_path()) as store:
        store.append([record("p2", verdict="wrong", time=now)])
        assert store.cards_on(now.date())["rescale-cutoff"].due == now.date() + timedelta(1)


@pytest.mark.parametrize("wrong", [FUTURE, PAST, -365, 3])
def test_a_quiz_started_under_a_wrong_clock_does_no_lasting_harm(wrong):
    with Store(None) as store:
        store.append(history([0, 2, 5, 9]))
        before = store.cards()
        store.restore_cards(day(wrong))
        store.restore_cards(day(10))
        assert store.cards() == before
