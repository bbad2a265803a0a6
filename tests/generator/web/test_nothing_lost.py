"""No answer is lost, and none counts twice, whatever the browser, the server or a terminal does."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from examdrill.study.progress.database import default_path
from examdrill.study.progress.store import Store
from examdrill.web.app import create_app
from examdrill.web.desk import Desk
from examdrill.web.gate import Gate
from tests.generator.study.quiz.learner import DOUBLE, ESSAY, PRODUCT, behind, deck_of, sit
from tests.generator.web.browsing import KEYED, Tab, begin, cells_of, part_of
from tests.support import BANK


def logged(client):
    return [(row.typed, row.attempt, row.verdict) for row in client.desk.store.records()]


def another_server(store):
    gate = Gate(["localhost"], 80)
    client = create_app(Desk(BANK, store), gate).test_client()
    client.get(gate.address("localhost"))
    return client


@pytest.mark.parametrize("exam", [False, True])
@pytest.mark.parametrize("kind", [*KEYED, "written"])
def test_what_is_being_typed_outlasts_a_reload_and_a_restart(client, kind, exam):
    tab = Tab(client, begin(client.desk.store, deck_of([part_of(kind)]), exam=exam))
    typed = tab.fill("1a", cells_of(kind, 2)).values("1a")
    tab.autosave()
    assert tab.reload().values("1a") == typed
    with Store(default_path()) as store:
        assert Tab(another_server(store)).open(tab.path).values("1a") == typed
    assert logged(client) == []


def test_every_button_of_practice_can_be_sent_twice_and_again_after_going_back(client):
    sitting = begin(client.desk.store, deck_of([PRODUCT, DOUBLE, ESSAY], [PRODUCT], [PRODUCT]))
    tab, sent = Tab(client, sitting), []

    def twice(words):
        sent.append(tab.request(words))
        assert [tab.post(*sent[-1]).status for _ in range(2)] == [200, 200]

    twice("Hint")
    for label, text, words in (
        ("1a", "13", "Check"),
        ("1a", "42", "Check"),
        ("1b", "", "Give up"),
        ("1c", "Rows.\nSevens.", "See the model"),
    ):
        tab.fill(label, [text])
        twice(words)
    tab.tick(1, 2)
    for words in ("Give these", "Next problem", "Leave this"):
        twice(words)
    for request in sent:
        assert "Problem 3 of 3" in tab.post(*request).text
    assert behind(sitting)[0].parts[0].hints == 1
    assert logged(client) == [
        ("13", 1, "wrong"),
        ("42", 2, "right"),
        ("", 1, "blank"),
        ("Rows.\nSevens.", 1, "unmarked"),
        ("Rows.\nSevens.", 1, "right"),
    ]


def test_an_exam_is_handed_in_and_marked_once_however_often_it_is_sent(client):
    tab = Tab(client, begin(client.desk.store, deck_of([PRODUCT, ESSAY]), exam=True))
    tab.fill("1a", ["42"]).fill("1b", ["Rows."])
    sent = []
    for words in ("Hand in", "Hand in now", "Give these"):
        sent.append(tab.request(words))
        tab.post(*sent[-1]).post(*sent[-1])
    assert all("1 of 3 marks" in tab.post(*request).text for request in sent)
    assert logged(client) == [("42", 1, "right"), ("Rows.", 1, "unmarked"), ("Rows.", 1, "wrong")]


def test_one_answer_sent_to_two_servers_at_once_counts_once(client):
    tab = Tab(client, begin(client.desk.store, deck_of([PRODUCT]))).fill("1a", ["13"])
    with Store(default_path()) as store, ThreadPoolExecutor() as pool:
        tabs = [Tab(another_server(each)) for each in (store, store, client.desk.store)]
        request = tab.request("Check")
        assert all(
            "You gave 13" in text for text in pool.map(lambda t: t.post(*request).text, tabs)
        )
    assert logged(client) == [("13", 1, "wrong")]


def test_a_tab_that_is_behind_spends_no_try_and_is_shown_its_text(client):
    sitting = begin(client.desk.store, deck_of([PRODUCT]))
    first, second = Tab(client, sitting), Tab(client, sitting)
    first.fill("1a", ["13"]).press("Check")
    second.fill("1a", ["6*7"]).press("Check")
    assert (second.status, "6*7" in second.text) == (409, True)
    assert "Try once more" in second.follow("Go on").text
    assert logged(client) == [("13", 1, "wrong")]


@pytest.mark.parametrize("exam", [False, True])
def test_two_tabs_cannot_write_over_each_other_unseen(client, exam):
    sitting = begin(client.desk.store, deck_of([part_of("written")]), exam=exam)
    first, idle, second = (Tab(client, sitting) for _ in range(3))
    first.fill("1a", ["An hour's work"]).autosave()
    assert idle.press("Flag" if exam else "Hint").values("1a") == ["An hour's work"]
    assert second.fill("1a", ["A word"]).autosave()["1a"]["clash"]
    words = "Hand in" if exam else "See the model"
    assert "An hour's work" in second.press(words).text
    assert second.values("1a") == ["A word"]
    assert behind(sitting)[0].parts[0].final == "An hour's work"
    second.press(words)
    sitting.end()
    assert logged(client) == [("A word", 1, "unmarked")]


def test_a_terminal_shares_a_sitting_and_has_its_own_beside_it(client):
    sitting = begin(client.desk.store, deck_of([PRODUCT, DOUBLE]))
    tab = Tab(client, sitting)

    def the_browser_answers_first(_):
        tab.fill("1a", ["42"]).press("Check")
        return "13"

    with Store(default_path()) as store:
        sit(deck_of([DOUBLE]), "7*12", store=store)
        terminal = sit(sitting.id, the_browser_answers_first, "84", store=store, kept=True)
    assert "gone on elsewhere" in terminal.shown
    assert "2 of 2 marks" in tab.fill("1b", ["84"]).press("Check").text
    assert [typed for typed, *_ in logged(client)] == ["7*12", "42", "84"]
