"""Writes the table and its review page, in place of nothing that anyone has typed."""

import os
import re
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from examdrill.classroom.responses import TO_REVIEW
from examdrill.errors import UserError
from examdrill.markup.prose import printable
from examdrill.model.sheets import PracticeSet
from examdrill.pages.answer_sheet.geometry import NAME
from examdrill.scan.collating import Cell, Script
from examdrill.scan.review import review_page
from examdrill.system.files import pieces_of, staged
from examdrill.tables.writing import blank_responses, to_csv

# A review page says which table was written with it, and from which pages.
_RECORD = re.compile(rb'<meta name="examdrill-scan" content="([0-9a-f]{64})([ 0-9A-Z/]*)">')


def review_path(table: Path) -> Path:
    return table.with_name(f"{table.stem}-review.html")


def require_replaceable(path: Path, practice: PracticeSet) -> set[str]:
    """Raises unless the table is new, blank or as a scan left it. Returns that scan's pages."""
    review, record = review_path(path), None
    if os.path.lexists(review):
        record = next(filter(None, map(_RECORD.search, pieces_of(review))), None)
        if record is None:
            raise UserError(f"{review} is not a review page. Move it, or give -o another name.")
    if not os.path.lexists(path):
        return set()
    digest = _digest(*pieces_of(path))
    if digest == _digest(blank_responses(practice)):
        return set()
    if record is None or digest != record[1].decode():
        raise UserError(
            f"{path} may hold answers that were typed, so it is never replaced. Give -o another "
            "name, or move it."
        )
    return set(record[2].decode().split())


def save(
    path: Path, practice: PracticeSet, scripts: Sequence[Script], notes: Sequence[str]
) -> None:
    pages = {f"{s.sheet.id}/{s.copy}/{page.number}" for s in scripts for page in s.pages}
    columns = [NAME, *practice.labels()]
    table = [["sheet", *columns]] + [
        [script.sheet.id, *(printable(script.cells.get(at, Cell()).text) for at in columns)]
        for script in scripts
    ]
    content = to_csv(table, "utf-8-sig")
    record = " ".join([_digest(content), *sorted(pages)])
    page = review_page(
        practice, scripts, table, notes=notes, record=record, name=path.name, waiting=TO_REVIEW
    )
    with staged(path.parent) as staging:
        # Reading takes a while, in which the table may have been edited.
        if lost := sorted(require_replaceable(path, practice) - pages):
            raise UserError(
                f"{path} is from a scan with pages that these files lack (first: sheet "
                f"{lost[0].partition('/')[0]}). Give the earlier files as well, or -o another name."
            )
        staging.write(Path(review_path(path).name), [page])
        staging.write(Path(path.name), [content])
        staging.commit()


def _digest(*pieces: bytes) -> str:
    return sha256(b"".join(pieces)).hexdigest()
