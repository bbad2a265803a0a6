import json
from datetime import date, timedelta

import pytest

from examdrill.study.progress.database import default_path
from examdrill.study.progress.plan import Plan, plan_path, save
from examdrill.study.progress.schedule import reviewed
from examdrill.study.progress.store import Store
from tests.generator.bank.exam_bank import own_bank
from tests.generator.study.progress.history import START, record
from tests.support import BANK, run

FAR = "2999-04-16"


def progress(*arguments):
    return json.loads(run("progress", "--json", *arguments).stdout)


def day(number):
    return START.date() + timedelta(number)


def well_known(question):
    """A card that was last seen on day 20, and is not due for weeks."""
    card = None
    for seen in (0, 3, 20):
        card = reviewed(card, [record(question=question, day=seen)])
    return card


def test_a_plan_is_remembered_shown_and_ended():
    assert "no plan" in run("plan").stdout
    assert not default_path().parent.exists()
    run("plan", "PA", "--date", FAR, "--minutes", 45)
    assert all(text in run("plan").stdout for text in ("Exam PA", FAR, "45 minutes a day"))
    assert progress()["exam"]["id"] == "pa"
    assert progress("--for", "srm")["exam"]["id"] == "srm"
    run("plan", "--clear")
    assert (progress()["exam"], progress()["plan"]) == (None, None)
    assert "no plan" in run("plan", "--clear").stdout


def test_a_change_keeps_the_rest_but_not_another_exams_date():
    run("plan", "pa", "--date", "2999/4/16")
    run("plan", "--minutes", 20)
    assert progress()["plan"] == {"exam": "pa", "date": FAR, "minutes": 20}
    run("plan", "srm")
    assert progress()["plan"] == {"exam": "srm", "date": None, "minutes": 20}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("srn", "Did you mean 'srm'"),
        ("--date 2001-01-01", "by this computer's clock"),
        ("--date 2999-02-30", "no such day"),
        ("--date 03/04/2999", "the year first"),
        ("--minutes 0", "above 0"),
        ("--minutes nan", "above 0"),
        ("srm --clear", "do not apply"),
    ],
)
def test_a_mistake_leaves_the_plan_as_it_was(arguments, message):
    run("plan", "pa", "--date", FAR)
    before = plan_path().read_bytes()
    assert message in run("plan", *arguments.split(), ok=False).stderr
    assert plan_path().read_bytes() == before


@pytest.mark.parametrize(
    "damage", [b"", b"\xff\x00", b"[]", b'{"exam": "pa", "minutes": -1}', b'{"exam": "pa", "da']
)
def test_a_damaged_plan_stops_nothing_and_can_be_replaced(damage):
    run("plan", "pa")
    plan_path().write_bytes(damage)
    assert "cannot be read" in run("plan", ok=False).stderr
    quiz = run("quiz")
    assert "cannot be read" in quiz.stderr
    assert "10 problems" in quiz.stdout
    assert progress()["exam"] is None
    assert plan_path().read_bytes() == damage
    run("plan", "srm")
    assert progress()["exam"]["id"] == "srm"


def test_a_plan_whose_exam_is_in_an_absent_bank_waits_for_it():
    bank = own_bank(ratio='("unit.1.1",)')
    run("plan", "unit", *bank)
    assert "no bank has its exam" in run("quiz").stderr
    assert progress(*bank)["exam"]["id"] == "unit"


def test_a_date_that_has_passed_is_mentioned_and_the_exam_still_followed():
    save(Plan("srm", date(2001, 1, 1), 5), plan_path())
    quiz = run("quiz")
    assert "has passed" in quiz.stderr
    assert "10 problems" not in quiz.stdout
    assert "10 problems" in run("quiz", "--no-save").stdout
    run("plan", "srm")
    assert progress()["plan"]["date"] is None


@pytest.mark.parametrize("exam_day", [22, 23, 30, 60])
def test_every_review_falls_before_the_exam_and_stays_put(exam_day):
    cards = {name: well_known(name) for name in list(BANK.entries)[:30]}
    assert all(card.due > day(60) for card in cards.values())
    plan = Plan("pa", day(exam_day))
    moved = plan.brought_forward(cards, day(20))
    assert all(day(20) < card.due < day(exam_day) for card in moved.values())
    assert len({card.due for card in moved.values()}) >= min(8, (exam_day - 20) // 2)
    assert plan.brought_forward(cards, day(exam_day - 1)) == moved
    assert plan.brought_forward(cards, day(exam_day + 1)) == cards


def test_the_store_keeps_its_own_dates():
    with Store(default_path()) as store:
        store.append([record(time=START.now().astimezone())])

    def due():
        return date.fromisoformat(progress()["topics"][0]["questions"][0]["due"])

    usual, stored = due(), default_path().read_bytes()
    run("plan", "pa", "--date", usual)
    assert due() < usual
    run("plan", "--clear")
    assert (due(), default_path().read_bytes()) == (usual, stored)
