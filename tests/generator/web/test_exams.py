"""Sitting a mock, with no script."""

from tests.generator.study.quiz.learner import DOUBLE, ESSAY, PRODUCT, Clock, behind, deck_of
from tests.generator.web.browsing import Tab, begin, part_of


def tick(client, sitting, **fields):
    return client.post(f"/sittings/{sitting.id}/tick", data=fields).json


def test_a_mock_is_begun_sat_handed_in_and_reviewed(client):
    tab = Tab(client).post("/sittings", {"mock": "srm"})
    sitting = client.desk.sitting(tab.path.split("/")[2])
    first, second = (posed.problem for posed in behind(sitting)[:2])
    assert "35 questions in 210 minutes" in tab.text
    assert tick(client, sitting) == {"running": False, "left": 210 * 60}
    assert "The standard normal distribution" in tab.press("Begin").text
    tab.fill("1a", [first.parts[0].key]).press("Next question").press("Flag")
    tab.fill("2a", ["B" if second.parts[0].key == "A" else "A"]).press("35,")
    tab.fill("35a", ["C"]).press("Previous").press("Next question").press("Clear")
    assert (tab.values("35a"), tab.focus) == ([], "A")
    tab.press("Look over")
    assert "1, answered 2, answered, flagged 3, unanswered" in tab.text
    assert "33 questions unanswered: 3, 4," in tab.text
    assert client.desk.store.records() == []
    assert "1 of 35 marks (3%)" in tab.press("Hand in now").text
    assert "Linear models" in tab.text
    tab.follow("Go through your misses")
    for words in ("Question 2 · 0 of 1 mark", "Your choice", "Wrong.", "Answer:", second.code):
        assert words in tab.text
    assert "Not answered." in tab.follow("Next miss").text
    assert [mock.earned for mock in client.desk.store.mocks()] == [1]


def test_writing_is_marked_after_handing_in_and_can_be_put_off(client):
    deck = deck_of([PRODUCT, DOUBLE, ESSAY], [ESSAY], [ESSAY])
    tab = Tab(client, begin(client.desk.store, deck, exam=True))
    tab.fill("1a", ["13"]).fill("1b", ["26"]).fill("1c", ["One"]).press("Next problem")
    tab.fill("2a", ["Two"]).press("Next problem").fill("3a", ["Three"]).press("Look over")
    assert "All is answered." in tab.text
    assert "Mark your answer to 1c" in tab.press("Hand in now").text
    assert "Mark your answer to 3a" in tab.follow("Put it off").tick(1).press("Give these").text
    assert "Mark your answer to 1c" in tab.tick(1, 2).press("Give these").text
    tab.press("Leave the rest unmarked")
    assert "Machine-marked: 1 of 2 marks. Self-marked: 3 of 4 marks." in tab.text
    assert "It leaves out 1 unmarked written part." in tab.text


def test_what_is_handed_in_is_what_the_box_shows(client):
    sitting = begin(client.desk.store, deck_of([PRODUCT, DOUBLE]), exam=True)
    tab = Tab(client, sitting).fill("1a", ["42"])
    tab.autosave()
    assert tab.fill("1a", ["42 +"]).press("Hand in").status == 422
    assert tab.fill("1b", ["2*42"]).autosave()["1a"]["unread"]
    assert tab.reload().values("1a") == ["42 +"]
    assert "1 part unanswered: 1a" in tab.press("Hand in").text


def test_a_terminals_wording_is_kept_in_a_plain_box(client):
    parts = [part_of("cases"), part_of("choice")]
    sitting = begin(client.desk.store, deck_of(parts), exam=True)
    sitting.answer("1a", "all but Q", attempt=1)
    sitting.answer("1b", "first", attempt=1)
    tab = Tab(client, sitting)
    assert (tab.values("1a"), tab.values("1b")) == (["all but Q"], ["A"])
    assert "2 of 2 marks" in tab.press("Hand in").press("Hand in now").text


def test_a_pause_hides_the_paper_and_no_other_tab_undoes_it(client):
    sitting = begin(client.desk.store, deck_of([PRODUCT], [DOUBLE]), exam=True, minutes=5)
    tab = Tab(client, sitting).fill("1a", ["42"]).press("Pause")
    left = sitting.view().seconds_left
    assert tick(client, sitting, shown="2", reconnected="") == {"running": False, "left": left}
    assert "Paused" in tab.open(f"/sittings/{sitting.id}/paper/1").text
    assert tab.press("Go on").values("1a") == ["42"]
    assert tick(client, sitting, shown="2")["running"]
    assert sitting.view().position == 2
    tab.press("Pause").press("Throw it away")
    assert (client.desk.store.shelf.sittings(), client.desk.store.records()) == ([], [])


def test_when_time_runs_out_what_was_saved_is_handed_in(client):
    clock = Clock()
    sitting = begin(client.desk.store, deck_of([PRODUCT, DOUBLE]), clock, exam=True, minutes=1)
    tab = Tab(client, sitting).fill("1a", ["42"])
    tab.autosave()
    clock.wait(sitting, 64)
    assert "Time is up" in Tab(client, sitting).text
    assert tick(client, sitting) == {"running": False, "left": 0}
    assert "came too late" in tab.fill("1b", ["84"]).press("Hand in").text
    assert "1 of 2 marks" in tab.follow("Go on").text
