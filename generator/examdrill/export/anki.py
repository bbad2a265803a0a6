"""An Anki deck: a card for each variant, with the worked solution on its back."""

import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing
from itertools import count
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import genanki

from examdrill.bank.choices import with_choices
from examdrill.export import DEFAULT_TITLE
from examdrill.export.job import Job
from examdrill.system.archive import Member, zipped
from examdrill.system.files import pieces_of

# Anki knows a note type by this number. Changing it, or the fields, would stop old notes updating.
_MODEL_ID = 1_583_920_467
_FIELDS = ("Front", "Back", "Code")
# Anki replaces a note or a note type with one that was changed later. Ours are dated fifty years
# back, so that a later export is newer than an earlier one, but older than any edit by the learner.
_BACKDATING = 50 * 365 * 24 * 60 * 60


def package(job: Job) -> Iterator[bytes]:
    return zipped(_members(job))


def _members(job: Job) -> Iterator[Member]:
    """Each note goes into the database as it is made, and its pictures into the archive."""
    model = _model(job)
    deck = genanki.Deck(Random(f"deck/{job.title}").randrange(2**40, 2**41), job.title)
    deck.add_model(model)
    now = time.time()
    changed, ids = now - _BACKDATING, count(int(now * 1000))
    media: dict[str, str] = {}
    # genanki's own writer holds every note at once, and leaves a temporary file behind.
    with TemporaryDirectory() as folder:
        path = Path(folder, "collection.anki2")
        with closing(sqlite3.connect(path)) as database:
            database.execute("PRAGMA synchronous = OFF")
            cursor = database.cursor()
            genanki.Package(deck).write_to_db(cursor, changed, ids)
            for note, pictures in _notes(job, model):
                note.write_to_db(cursor, changed, deck.deck_id, ids)
                for name in [name for name in pictures if name not in media]:
                    media[name] = str(len(media))
                    yield media[name], [pictures[name]]
            database.commit()
        yield path.name, pieces_of(path)
    yield "media", [json.dumps({number: name for name, number in media.items()}).encode()]


def _model(job: Job) -> genanki.Model:
    card = {
        "name": "Problem",
        "qfmt": "{{Front}}",
        "afmt": '{{FrontSide}}<hr id="answer">{{Back}}',
    }
    return genanki.Model(
        _MODEL_ID,
        "examdrill problem",
        fields=[{"name": name} for name in _FIELDS],
        templates=[card],
        css=job.pages.text("anki/style.css.j2"),
        sort_field_index=_FIELDS.index("Code"),
    )


def _notes(job: Job, model: genanki.Model) -> Iterator[tuple[genanki.Note, dict[str, bytes]]]:
    pages = job.pages
    # A note lives in one deck, so each deck has notes of its own. Deck names ignore letter case.
    name = job.title.casefold()
    own_deck = [] if name == DEFAULT_TITLE.casefold() else [name]
    for variant in job.each():
        problem = with_choices(variant.problem) if job.choices else variant.problem
        front = pages.page("anki/front.html.j2", problem=problem)
        back = pages.page("export/solution.html.j2", problem=problem, lettered=True)
        # The wording is left out of the id, so that a reworded problem updates its note.
        guid = genanki.guid_for("examdrill", problem.code, job.choices, *own_deck)
        fields = [front.html, back.html, problem.code]
        # New cards come in order of `due`: every question once, before any comes again.
        note = genanki.Note(model, fields, tags=variant.tags, guid=guid, due=variant.number)
        yield note, front.pictures | back.pictures
