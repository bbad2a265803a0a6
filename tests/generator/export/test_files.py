"""What the files hold besides the marking, read by others' programs where they install."""

import re
import sqlite3
import subprocess
import sys
import time
from collections import Counter
from contextlib import closing
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from anki.collection import Collection, ImportAnkiPackageRequest
from playwright.sync_api import sync_playwright

from examdrill.bank.choices import with_choices
from tests.generator.export.bank.odd_text import TEXT
from tests.generator.export.readers import (
    BANK,
    export,
    problem_of,
    read_canvas,
    read_moodle,
    visible,
)
from tests.support import AWKWARD, program


@pytest.fixture
def collection(tmp_path):
    with closing(Collection(str(tmp_path / "collection.anki2"))) as opened:
        yield opened


def imported(collection, *arguments):
    path = export("anki", *arguments).resolve()
    collection.import_anki_package(ImportAnkiPackageRequest(package_path=str(path)))
    return [collection.get_note(note) for note in collection.find_notes("")]


def check_odd_text(question, solution, *own_syntax):
    # The paragraph, the code, the table's three texts, the plot's caption and two prompts.
    assert visible(question).count(TEXT) >= 8
    assert visible(solution).count(TEXT) == 8
    assert "if (x[1] < 2) {\n        {1:SA" in visible(question)
    for syntax in ("{#1}", "{1:SA", "\\(", "$$", "<b>", *own_syntax):
        assert syntax not in question + solution


def test_text_stays_text_in_moodle():
    (found,) = read_moodle(export("moodle", "odd-text:1", "--title", f"/{AWKWARD}/"))
    check_odd_text(found.html, found.solution)
    choice, count = found.gaps
    assert [visible(option.text) for option in choice.alternatives] == [
        f"={TEXT}",
        f"%100%{TEXT}",
        "R&",
    ]
    assert visible(count.match("0").feedback) == f"{TEXT}. {TEXT}"
    assert found.name == "P&C <b>{x}</b> ]]> 001 (medium)"
    assert found.category == f"$course$/top/ //{AWKWARD}// /odd-text"
    (picture,) = found.files.values()
    assert "a < b & c" in ElementTree.fromstring(picture).itertext()


def test_text_stays_text_in_canvas():
    (item,) = read_canvas(export("canvas", "odd-text:1"))
    check_odd_text(item.html, item.solution)
    assert re.findall(r"\[(\w+)\]", item.html) == ["part_a", "part_b"]


def test_text_stays_text_in_anki(collection):
    (note,) = imported(collection, "odd-text:1")
    check_odd_text(note["Front"], note["Back"], "[sound:")
    assert not note.cards()[0].question_av_tags()


def test_everything_that_a_canvas_package_names_is_in_it():
    path = export("canvas", "odd-text:2", "rescale-cutoff:2", "--title", AWKWARD)
    html = "".join(item.html + item.solution for item in read_canvas(path))
    with ZipFile(path) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    manifest = ElementTree.fromstring(files.pop("imsmanifest.xml"))
    assert {file.get("href") for file in manifest.iterfind(".//{*}file")} == set(files)
    pictures = set(re.findall(r'src="%24IMS-CC-FILEBASE%24/(.*?)"', html))
    assert pictures == {name for name, content in files.items() if content.startswith(b"\x89PNG")}
    assert len(pictures) == 3
    assert "<svg" not in html and "data:" not in html

    quiz, about = manifest.findall(".//{*}resource")[:2]
    assert quiz.find("{*}dependency").get("identifierref") == about.get("identifier")
    settings = ElementTree.fromstring(files[about.get("href")])
    (assessment,) = ElementTree.fromstring(files[quiz.find("{*}file").get("href")])
    assert settings.get("identifier") == assessment.get("ident") == quiz.get("identifier")
    assert settings.findtext("{*}title") == assessment.get("title") == AWKWARD


def test_a_canvas_quiz_has_one_attempt_since_its_results_show_the_solutions():
    with ZipFile(export("canvas", "count-outcomes:1")) as archive:
        (name,) = [name for name in archive.namelist() if name.endswith("assessment_meta.xml")]
        settings = ElementTree.fromstring(archive.read(name))
    assert settings.findtext("{*}allowed_attempts") == "1"


def test_qti2latex_reads_a_canvas_package():
    program("pandoc")
    path = export("canvas", "lone-part:5", "odd-text:1", "--title", "Week 3")
    reader = [sys.executable, "-m", "qti2latex", path, "--answer-key", "-o", "answerkey.tex"]
    subprocess.run(reader, check=True, capture_output=True)
    paper = Path("answerkey.tex").read_text()
    assert "Week 3" in paper
    assert re.findall(r"\\question\[(\d+)\]", paper) == ["2"] * 6
    assert "\\CorrectChoice −0.12500" in paper
    assert "\\begin{solution}\n-0.125\n" in paper
    assert "Because it is so." in paper
    (picture,) = re.findall(r"\\includegraphics.*?\{(media/.*?)\}", paper)
    assert Path(picture).exists()


def test_anki_imports_every_question_with_its_tags_and_pictures(collection):
    notes = imported(collection, "--variants", 1, "--title", AWKWARD)
    assert len(notes) == len(BANK.entries)
    for note in notes:
        problem, (card,) = problem_of(note["Back"]), note.cards()
        assert set(note.tags) == {BANK.entry(problem.question).topic, problem.question, "medium"}
        assert collection.decks.name(card.did) == AWKWARD
        assert problem.code in card.answer() and problem.code not in card.question()
    media = collection.media.check()
    assert not media.missing and not media.unused
    assert any(Path(collection.media.dir()).iterdir())


def test_importing_again_makes_no_duplicates(collection):
    first = {note.guid for note in imported(collection, "rescale-cutoff:3")}
    collection.import_anki_package(
        ImportAnkiPackageRequest(package_path=str(Path("out.apkg").resolve()))
    )
    assert collection.note_count() == len(first) == 3
    more = {note.guid for note in imported(collection, "rescale-cutoff:5", "count-outcomes:1")}
    assert first < more and len(more) == 6
    assert sum("examdrill" in kind.name for kind in collection.models.all_names_and_ids()) == 1
    assert len(collection.decks.all_names_and_ids(skip_empty_default=True)) == 1


def reworded(collection, monkeypatch, words, days_later):
    Path("layouts/anki").mkdir(parents=True, exist_ok=True)
    Path("layouts/anki/front.html.j2").write_text(words)
    Path("layouts/anki/style.css.j2").write_text(f"/* {words} */")
    then = time.time() + days_later * 86_400
    with monkeypatch.context() as later:
        later.setattr("examdrill.export.anki.time", SimpleNamespace(time=lambda: then))
        return imported(collection, "count-outcomes:3", "--templates", "layouts")


def test_a_later_export_updates_what_the_learner_has_not_touched(collection, monkeypatch):
    imported(collection, "count-outcomes:2")
    for days, words in enumerate(["Reworded", "Again"], 1):
        notes = reworded(collection, monkeypatch, words, days)
        assert [note["Front"] for note in notes] == [words] * 3
        collection.models._clear_cache()
        assert words in notes[0].note_type()["css"]


def test_a_later_export_leaves_the_learners_edits_tags_and_styling(collection, monkeypatch):
    edited, tagged = imported(collection, "count-outcomes:2")
    edited["Back"] += "My own note"
    collection.update_note(edited)
    collection.tags.bulk_add([tagged.id], "marked leech")
    collection.models.update_dict(edited.note_type() | {"css": "/* mine */"})
    assert len(reworded(collection, monkeypatch, "Reworded", 400)) == 3
    collection.models._clear_cache()
    assert collection.get_note(edited.id)["Back"].endswith("My own note")
    assert {"marked", "leech"} < set(collection.get_note(tagged.id).tags)
    assert collection.get_note(edited.id).note_type()["css"] == "/* mine */"


def test_the_same_seed_under_a_new_title_fills_the_new_deck(collection):
    for title in ("Exam practice", "Week 1", "week 1", "Week 2"):
        notes = imported(collection, "count-outcomes:2", "--title", title)
    decks = Counter(collection.decks.name(note.cards()[0].did) for note in notes)
    assert decks == {"Exam practice": 2, "Week 1": 2, "Week 2": 2}


def test_a_deck_is_written_where_sqlite_cannot_serialize(collection, monkeypatch):
    class Limited(sqlite3.Connection):
        serialize = None

    monkeypatch.setattr(sqlite3, "connect", partial(sqlite3.connect, factory=Limited))
    assert len(imported(collection, "count-outcomes:2")) == 2


def test_on_a_phone_a_card_fits_and_what_scrolls_has_a_shadow_at_its_edge(collection):
    notes = imported(collection, "odd-text:1", "count-outcomes:3", "trace-code:3")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    scrolling = 0
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"), args=quiet)
        page = browser.new_page(viewport={"width": 390, "height": 700})
        for note in notes:
            page.set_content(f'<!doctype html><body class="card">{note.cards()[0].question()}')
            assert page.evaluate("document.documentElement.scrollWidth") == 390
            for block in page.locator(".wide, pre").all():
                scrolls = block.evaluate("block => block.scrollWidth > block.clientWidth")
                shaded = block.screenshot()
                block.evaluate("block => block.style.setProperty('--shade', 'transparent')")
                assert (block.screenshot() != shaded) == scrolls
                scrolling += scrolls
    assert scrolling


def test_with_choices_a_card_has_lettered_options_and_its_letter_on_the_back(collection):
    (note,) = imported(collection, "count-outcomes:1", "--choices")
    for part in with_choices(problem_of(note["Back"])).parts:
        assert all(f"({k}) {text}" in visible(note["Front"]) for k, text in part.lettered.items())
        assert f"Answer: ({part.key})" in visible(note["Back"])
