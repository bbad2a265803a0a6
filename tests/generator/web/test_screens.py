"""What the screens say and offer, which needs no browser."""

import html
import json
import re
import sqlite3
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

import pytest

from examdrill.bank.discovery import Bank
from examdrill.study.progress import plan as plans
from examdrill.study.progress.database import default_path
from examdrill.study.progress.words import whole_percent
from examdrill.web.screens import home
from tests.generator.study.progress.history import record
from tests.generator.web.studying import WRITING, practise, sit_a_mock
from tests.support import BANK, run

HOSTILE = '<img src=x onerror="alert(1)">'


def said(response):
    text = re.sub(r"<[^>]+>", " ", response.text)
    return " ".join(html.unescape(text).split())


def offers(response):
    """The fields of each button that starts a sitting."""
    forms = re.findall(r'<form class="start".*?</form>', response.text, re.S)
    return [dict(re.findall(r'name="(\w+)" value="(.*?)"', form)) for form in forms]


def test_a_plan_made_here_is_the_terminals_and_the_other_way_round(client):
    day = date.today() + timedelta(30)
    client.post("/plan", data={"exam": "srm", "date": str(day), "minutes": "20"})
    assert "Exam SRM (srm), 20 minutes a day." in run("plan").stdout
    assert "Exam SRM is in 30 days" in said(client.get("/"))
    run("plan", "--minutes", 45)
    assert "fits your 45 minutes" in said(client.get("/"))
    client.post("/plan", data={"exam": "srm", "date": "", "minutes": "45"})
    assert plans.load(plans.plan_path()) == plans.Plan("srm", None, 45)
    client.post("/plan/end")
    assert "There is no plan" in run("plan").stdout
    assert "Today’s practice" in said(client.get("/"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"exam": ""}, "Choose an exam."),
        ({"exam": "fm"}, "There is no exam 'fm'."),
        ({"date": "2020-01-01"}, "has passed"),
        ({"date": HOSTILE}, "Write the date as YYYY-MM-DD"),
        *(({"minutes": typed}, "above 0") for typed in ("0", "nan", "1441", "soon")),
    ],
)
def test_a_faulty_plan_is_explained_and_changes_nothing(client, change, message):
    run("plan", "srm")
    response = client.post("/plan", data={"exam": "pa", "date": "", "minutes": "30"} | change)
    assert response.status_code == 400
    assert message in said(response)
    assert HOSTILE not in response.text
    assert plans.load(plans.plan_path()) == plans.Plan("srm")


def test_a_damaged_or_passed_plan_is_told_of(client):
    for content, fault in (("{", "cannot be read"), ('{"exam": "gone"}', "no bank has its exam")):
        plans.plan_path().write_text(content)
        shown = said(client.get("/"))
        assert fault in shown and "Make another plan" in shown and "examdrill plan" not in shown
        assert "End the plan" in said(client.get("/plan"))
        assert "examdrill plan" in run("progress").stderr
    plans.save(plans.Plan("pa", date(2021, 3, 4)), plans.plan_path())
    assert "The exam’s date, 4 March 2021, has passed." in said(client.get("/"))


def test_home_has_the_terminals_figures_and_follows_its_answers(client):
    run("plan", "pa")
    assert "Readiness for Exam PA 0%" in said(client.get("/"))
    for question in ("odds-ratio", "aic-bic", "split-impurity"):
        practise(client.desk.store, question, days_ago=40, level="hard")
    exam, response = json.loads(run("progress", "--json").stdout)["exam"], client.get("/")
    assert exam["readiness"]
    assert f"Readiness for Exam PA {whole_percent(exam['readiness'])}" in said(response)
    assert [form["what"] for form in offers(response) if "what" in form] == exam["due"] != []


def test_a_long_history_comes_after_the_page_or_by_a_link(client, monkeypatch):
    monkeypatch.setattr(home, "_ROWS_AT_ONCE", 0)
    practise(client.desk.store, "odds-ratio", days_ago=40)
    assert "Due for review" not in said(client.get("/"))
    assert "Due for review" in said(client.get("/standing"))
    assert said(client.get("/standing")) in said(client.get("/?whole"))


def test_an_unfinished_mock_is_offered_and_a_finished_one_is_charted(client):
    sitting = sit_a_mock(client.desk.store, right=7, end=False)
    assert f'href="/sittings/{sitting.id}"' in client.get("/").text
    sitting.end()
    assert sitting.id not in client.get("/").text
    response = client.get("/progress")
    assert "20% 7 of 35 marks" in said(response)
    assert f'href="/sittings/{sitting.id}"' in response.text


def test_every_topic_has_its_refresher_and_questions_and_no_inline_style(client):
    for name in BANK.topics:
        response = client.get(f"/topics/{name}")
        assert [form["what"] for form in offers(response)] == [
            name,
            *(entry.id for entry in BANK.in_topic(name)),
        ]
        assert re.search(r'class="reading">\s*<(p|div|h3|ul|figure)', response.text)
        assert " style=" not in response.text
    assert client.get("/topics/nothing").status_code == 404


def test_a_syllabus_has_the_questions_that_list_gives(client):
    listed = json.loads(run("list", "--for", "srm", "--json").stdout)
    drills = {form["what"] for form in offers(client.get("/topics/exam/srm")) if "what" in form}
    assert drills == {question["id"] for question in listed}


def test_a_search_finds_topics_questions_and_codes(client):
    assert 'href="/topics/unsupervised"' in client.get("/topics?q=PCA").text
    assert {"what": "kmeans-step", "count": "3"} in offers(client.get("/topics?q=kmean"))
    code = practise(client.desk.store, "odds-ratio").code
    assert offers(client.get(f"/topics?q={code}")) == [{"what": code}]
    nothing = client.get("/topics", query_string={"q": HOSTILE})
    assert f"Nothing speaks of “{HOSTILE}”" in said(nothing)
    assert HOSTILE not in nothing.text


def test_a_miss_and_its_mistake_can_be_tried_again(client):
    right = practise(client.desk.store, "aic-bic")
    problem = practise(client.desk.store, "odds-ratio", wrong=True)
    name, typed = next(iter(problem.parts[0].traps.items()))
    response = client.get("/progress/missed")
    assert f"You answered {typed}" in said(response)
    assert {"what": problem.code} in offers(response)
    assert right.code not in response.text
    assert {"mistake": name} in offers(client.get("/progress/mistakes"))


def test_the_code_of_a_problem_in_hand_stays_on_the_server(client):
    problem = practise(client.desk.store, "ridge-lasso", wrong=True, level="hard", end=False)
    for path in ("/", "/progress", "/progress/mistakes", "/progress/missed", "/progress/writing"):
        assert problem.code not in client.get(path).text


def test_a_written_answer_keeps_its_lines_and_has_its_model(client):
    problem = practise(client.desk.store, "ridge-lasso", level="hard")
    response = client.get("/progress/writing")
    assert html.escape(WRITING) in response.text
    assert "You gave yourself 1 of" in said(response)
    assert "The model answer" in said(response)
    assert {"what": problem.code, "written": "1"} in offers(response)


@pytest.mark.parametrize(("path", "verdict"), [("missed", "wrong"), ("writing", "unmarked")])
def test_pages_of_the_past_hold_each_answer_once_with_the_latest_first(client, path, verdict):
    rows = [record(f"p{n}", verdict=verdict, typed=f"answer-{n}") for n in range(20)]
    client.desk.store.append(rows)
    pages = [client.get(f"/progress/{path}?page={n}").text for n in (1, 2, 3)]
    assert re.findall(r"answer-(\d+)", "".join(pages)) == [str(n) for n in range(19, -1, -1)]
    assert ["Older" in text for text in pages] == [True, False, False]
    assert client.get(f"/progress/{path}?page=0").status_code == 400


def test_a_historys_text_stays_text_and_what_has_left_the_bank_is_not_offered(client):
    texts = dict.fromkeys(("title", "topic", "typed", "code", "misconception_title"), HOSTILE)
    gone = {"question": "gone", "misconception": "gone", **texts}
    client.desk.store.append(
        [record("1", "a", "wrong", **gone), record("2", "a", "unmarked", **gone)]
    )
    for path in ("", "/mistakes", "/missed", "/writing"):
        response = client.get(f"/progress{path}")
        assert HOSTILE in said(response)
        assert HOSTILE not in response.text
        assert [form for form in offers(response) if form != {"written": "1"}] == []


def test_a_banks_own_text_stays_text_and_a_broken_question_is_left_out(client):
    Path("own/odd").mkdir(parents=True)
    Path("own/odd/__init__.py").write_text(f"TITLE = {HOSTILE!r}")
    Path("own/odd/broken.py").write_text("1 / 0")
    client.desk.bank = Bank([Path("own")])
    for path in ("/topics", "/topics/odd", "/worksheets"):
        response = client.get(path)
        assert HOSTILE in said(response)
        assert HOSTILE not in response.text
    assert "has no refresher" in said(client.get("/topics/odd"))


def test_a_store_that_is_damaged_meanwhile_gets_a_clear_page(client):
    with closing(sqlite3.connect(default_path())) as other:
        other.execute("DROP TABLE log")
    response = client.get("/")
    assert response.status_code == 503
    assert f"The progress store {default_path()} is damaged" in said(response)
    assert "--no-save" not in said(response)
