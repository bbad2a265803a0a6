"""Nothing reaches the browser early, and no text becomes markup."""

import re

import pytest
from markupsafe import escape
from msgspec.structs import replace

from examdrill.author import Misconception, ask
from examdrill.markup.prose import to_text
from examdrill.model.blocks import Code, Heading, table
from examdrill.model.sheets import Mock
from examdrill.study.quiz import decks
from tests.generator.study.quiz.learner import Clock, behind, deck_of
from tests.generator.web.browsing import KEYED, Tab, begin, cells_of, part_of
from tests.support import BANK

HOSTILE = '"></textarea><x-bad a=b>&amp;'


def twins(client, kind, **rules):
    """Two sittings that differ in every secret: keys, traps, workings, codes and later parts."""
    for key in (0, 1):
        later = ask.count("later", "Next?" if rules else f"It was {key}. Next?", answer=key)
        deck = deck_of([part_of(kind, key, trap=1 - key), later], [part_of(kind, 1 - key, key)])
        deck.ready = [replace(p, code=f"code-{key}", check=f"Check {key}.") for p in deck.ready]
        deck.seed = f"seed-{key}"
        yield begin(client.desk.store, deck, Clock(), **rules)


def assert_alike(journeys):
    first, second = (
        [text.replace(sitting.id, "") for text in tab.seen] for sitting, tab in journeys
    )
    assert first == second


def pry(tab, sitting):
    """Every other address of the sitting."""
    here = tab.path
    for path in ("", "/problems/1", "/problems/2", "/paper/2", "/hand-in", "/marking/1a"):
        tab.open(f"/sittings/{sitting.id}{path}")
    tab.open(here)


@pytest.mark.parametrize("kind", [*KEYED, "written"])
def test_practice_looks_the_same_whatever_the_key_until_a_part_is_answered(client, kind):
    journeys = []
    for sitting in twins(client, kind):
        tab = Tab(client, sitting)
        for answer in range(3):
            tab.fill("1a", cells_of(kind, answer)).autosave()
            tab.reload()
        pry(tab.press("Hint"), sitting)
        journeys.append((sitting, tab))
    assert_alike(journeys)


@pytest.mark.parametrize("kind", KEYED)
def test_a_first_miss_shows_no_key_working_code_or_later_part(client, kind):
    sitting = next(twins(client, kind))
    tab = Tab(client, sitting).fill("1a", cells_of(kind, 1)).press("Check")
    pry(tab, sitting)
    part = behind(sitting)[0].problem.parts[0]
    hidden = ["Step 0", "Nudge 0", "Check 0", "code-0", "seed-0", "It was 0", "Answer:"]
    hidden += [] if kind == "choice" else [f">{escape(part.key)}<", f'"{escape(part.key)}"']
    assert [secret for secret in hidden if secret in "".join(tab.seen)] == []
    assert "Step 0" in tab.press("Give up").text
    assert "code-0" not in tab.seen[-1]
    assert "code-0" in tab.press("Give up").text
    assert "seed-0" not in "".join(tab.press("End").seen)


@pytest.mark.parametrize("kind", [*KEYED, "written"])
def test_an_exam_looks_the_same_whatever_the_keys_until_it_is_handed_in(client, kind):
    journeys = []
    for sitting in twins(client, kind, exam=True):
        tab = Tab(client, sitting)
        tab.fill("1a", cells_of(kind, 0)).fill("1b", ["0"]).autosave()
        tab.press("Next problem").fill("2a", cells_of(kind, 0)).press("Flag")
        pry(tab, sitting)
        tab.press("Pause").press("Go on").press("Hand in")
        journeys.append((sitting, tab))
    assert_alike(journeys)


@pytest.mark.parametrize("exam", ["srm", "pa"])
def test_a_mock_tells_no_title_area_code_or_working_before_it_is_handed_in(client, exam):
    deck = decks.mock(BANK, exam, "a-secret-seed")
    problems, paper = list(deck.ready), deck.paper
    sitting = begin(client.desk.store, deck, exam=True)
    tab = Tab(client, sitting)
    assert bool(tab.page.xpath("//details[@open]")) == bool(paper.preamble)
    for problem in problems:
        asked = " ".join(
            [str(problem.stem), *(f"{p.prompt} {p.show(p.key)}" for p in problem.parts)]
        )
        asked = to_text(asked.replace("$", "")) + str(paper.preamble)
        hidden = [problem.title, problem.code, problem.area, paper.mock.areas[problem.area]]
        for part in problem.parts:
            hidden += [name for name in part.traps if name.count("-") > 1]
            hidden += [*part.hints, *getattr(part, "checklist", ())]
        shown = tab.seen[-1].replace("’", "'").replace("&#39;", "'")
        assert [each for each in hidden if each and each in shown and each not in asked] == []
        tab.press("Next" if problem is not problems[-1] else "Look over")
    pry(tab, sitting)
    for name, text in paper.files.items():
        sent = client.get(f"/sittings/{sitting.id}/files/{name}")
        assert (sent.text, sent.headers["Content-Disposition"][:10]) == (text, "attachment")
        tab.seen.append(sent.text)
    assert client.get(f"/sittings/{sitting.id}/files/set.json").status_code == 404
    assert not re.search(f"a-secret-seed|{paper.sheet}", "".join(tab.seen))
    assert problems[0].title.replace("'", "’") in tab.press("Hand in now").text


@pytest.mark.parametrize("exam", [False, True])
def test_text_from_a_set_or_a_learner_stays_text(client, exam):
    told = {"hints": [HOSTILE], "steps": [HOSTILE]}
    trap = Misconception("bad", HOSTILE).gives("b", HOSTILE)
    options = {"a": f"1{HOSTILE}", "b": f"2{HOSTILE}"}
    parts = [
        ask.choice("a", HOSTILE, options=options, answer="a", traps=[trap], **told),
        ask.cases("b", HOSTILE, names=[HOSTILE, "Q"], answer=["Q"], **told),
        ask.ranking("c", HOSTILE, answer=[[HOSTILE], ["Q"]], **told),
        ask.count("d", HOSTILE, answer=1, **told),
        ask.written("e", HOSTILE, answer=HOSTILE, checklist=[HOSTILE], weak=HOSTILE, **told),
    ]
    blocks = [Heading(HOSTILE), HOSTILE, Code(HOSTILE), table([HOSTILE], [[HOSTILE]])]
    deck = deck_of(parts)
    deck.ready = [replace(deck.ready[0], stem=blocks, title=HOSTILE, code=HOSTILE, area="x.1")]
    named = {"title": HOSTILE, "rules": (HOSTILE,), "areas": {"x.1": HOSTILE}}
    mock = Mock(exam="x", form="tasks", minutes=5, **named)
    deck.paper = decks.MockPaper(mock, "S", blocks, blocks, {})
    tab = Tab(client, begin(client.desk.store, deck, exam=exam)).fill("1a", ["B"])
    if exam:
        tab.fill("1d", [HOSTILE]).fill("1e", [HOSTILE]).press("Flag")
        assert tab.reload().values("1d") == tab.values("1e") == [HOSTILE]
        tab.press("Pause").press("Go on").press("Hand in").press("Hand in now")
    else:
        tab.press("Check").press("Hint").press("Give up").press("Give up")
        assert tab.fill("1d", [HOSTILE]).press("Check").values("1d") == [HOSTILE]
        tab.press("Give up").fill("1e", [HOSTILE]).press("End")
    assert f"Your answer: {HOSTILE}" in tab.text
    tab.press("Give these").follow(HOSTILE)
    assert "<x-bad" not in "".join(tab.seen)
