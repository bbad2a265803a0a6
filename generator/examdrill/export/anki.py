"""An Anki deck: a card for each variant, with the worked solution on its back."""

import json
import sqlite3
import time
from contextlib import closing
from itertools import count
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import genanki

from examdrill.bank.choices import with_choices
from examdrill.export import DEFAULT_TITLE
from examdrill.export.archive import zipped
from examdrill.export.job import Job

# Anki knows a note type by this number. Changing it, or the fields, would stop old notes updating.
_MODEL_ID = 1_583_920_467
_FIELDS = ("Front", "Back", "Code")
# Anki replaces a note or a note type with one that was changed later. Ours are dated fifty years
# back, so that a later export is newer than an earlier one, but older than any edit by the learner.
_BACKDATING = 50 * 365 * 24 * 60 * 60


def package(job: Job) -> bytes:
    pages = job.pages
    card = {
        "name": "Problem",
        "qfmt": "{{Front}}",
        "afmt": '{{FrontSide}}<hr id="answer">{{Back}}',
    }
    model = genanki.Model(
        _MODEL_ID,
        "examdrill problem",
        fields=[{"name": name} for name in _FIELDS],
        templates=[card],
        css=pages.text("anki/style.css.j2"),
        sort_field_index=_FIELDS.index("Code"),
    )
    deck = genanki.Deck(Random(f"deck/{job.title}").randrange(2**40, 2**41), job.title)
    # A note lives in one deck, so each deck has notes of its own. Deck names ignore letter case.
    name = job.title.casefold()
    own_deck = [] if name == DEFAULT_TITLE.casefold() else [name]
    pictures: dict[str, bytes] = {}
    for variant in job.each():
        problem = with_choices(variant.problem) if job.choices else variant.problem
        front = pages.page("anki/front.html.j2", problem=problem)
        back = pages.page("export/solution.html.j2", problem=problem, lettered=True)
        pictures |= front.pictures | back.pictures
        # The wording is left out of the id, so that a reworded problem updates its note.
        guid = genanki.guid_for("examdrill", problem.code, job.choices, *own_deck)
        fields = [front.html, back.html, problem.code]
        # New cards come in order of `due`: every question once, before any comes again.
        deck.add_note(genanki.Note(model, fields, tags=variant.tags, guid=guid, due=variant.number))
    media = {str(index): content for index, content in enumerate(pictures.values())}
    names = json.dumps(dict(enumerate(pictures)))
    return zipped({"collection.anki2": _collection(deck), "media": names, **media})


def _collection(deck: genanki.Deck) -> bytes:
    """The deck's database. genanki's own writer leaves a temporary file behind."""
    now = time.time()
    ids = count(int(now * 1000))
    with TemporaryDirectory() as folder:
        path = Path(folder, "collection.anki2")
        with closing(sqlite3.connect(path)) as database:
            database.execute("PRAGMA synchronous = OFF")
            genanki.Package(deck).write_to_db(database.cursor(), now - _BACKDATING, ids)
            database.commit()
        return path.read_bytes()
