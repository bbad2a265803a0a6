"""Collected answers: a row for each learner, and a column for each part."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from examdrill.classroom.directory import Directory, words_of
from examdrill.classroom.respondents import Respondents, Unclear
from examdrill.errors import UserError, suggestion
from examdrill.model.sheets import PracticeSet, Sheet
from examdrill.tables.reading import HEADER_ROWS, MAX_CLASS_BYTES, Row, folded, quoted, read_rows

# In a cell whose answer is on paper and has not been read yet, and which is therefore no blank.
TO_REVIEW = "[to review]"

_SHEET = re.compile(r"sheet(?:id)?\d?")
_LABEL = re.compile(r"(?:q|question|part)?0*([0-9]+[a-z])")
# Forms, pandas and R put a number after a heading that is repeated.
_REPEATED = re.compile(_LABEL.pattern + r"\d\d?")
# A form's heading is its question, as in "1a. What is the accuracy?".
_QUESTION = re.compile(r"(?:q|question |part )?0*([0-9]+) ?\(?([a-z])[.:)] .*[^\]]", re.IGNORECASE)
_NUMBER = re.compile(r"(?:q|question)?0*([0-9]+)")
# Not "points" or "score", under which a form exports its own marking.
_BY_HAND = re.compile(r"(.+?)marks?|marks?(?:for)?(.+)")
_MOST_FAULTS = 10


class Response(NamedTuple):
    """`owner` is the sheet made for the student who gave the `answers`.

    Those, and the cells in which the teacher set marks `by_hand`, are by part label.
    """

    row: int
    sheet: Sheet
    owner: Sheet
    student: str | None
    answers: dict[str, str]
    by_hand: dict[str, str]

    @property
    def is_handed_in(self) -> bool:
        return bool(self.answers or self.by_hand)


def read_responses(
    path: Path,
    practice: PracticeSet,
    warn: Callable[[str], None],
    encoding: str | None = None,
    void: Collection[str] = (),
) -> list[Response]:
    """Every row, or an error that names each row and column that does not fit the set."""
    rows = list(read_rows(path, MAX_CLASS_BYTES, percent_signs=True, encoding=encoding, warn=warn))
    header = next((row for row in rows[:HEADER_ROWS] if _is_header(row, practice)), None)
    if header is None:
        seen = f"Its first row has {quoted(rows[0].filled)}." if rows else "It is empty."
        raise UserError(
            f"{path} needs a header with 'sheet' and a column a part, such as 1a. {seen}"
        )
    headings = header.headings
    # The header comes again where two tables were pasted together.
    rows = [row for row in rows[rows.index(header) + 1 :] if row.cells != header.cells]
    parts = _answer_columns(header, practice)
    _require_reviewed(path, header, rows, {c for label in void for c in parts.get(label, ())})
    table = _Table(header, rows, practice)
    used = {*table.sheet_columns, *table.respondents.columns}
    used.update(*table.parts.values(), *table.by_hand.values())
    if ignored := [header.cell(c) for c, text in enumerate(headings) if text and c not in used]:
        warn(f"Row {header.number}: these columns are ignored: {quoted(ignored)}.")
    responses = [response for row in rows if (response := table.response(row))]
    if table.faults:
        raise faults_error(f"{path} does not fit the set:", table.faults)
    if not responses:
        raise UserError(f"{path} has a header but no answers.")
    for response in responses:
        if response.owner is not response.sheet:
            warn(
                f"Row {response.row}: {response.student} used another's sheet, and gets its marks."
            )
    headed = table.parts.keys() | table.by_hand.keys()
    if absent := [label for label in practice.labels() if label not in headed]:
        warn(f"There is no column for {quoted(absent, 8)}; such parts count as blank.")
    return _with_namesakes_apart(responses, table.written)


def label_in(text: str, practice: PracticeSet) -> str | None:
    """The label that a text such as "Q1(b)" gives, whether or not the set has that part."""
    if label := _LABEL.fullmatch(folded(text)):
        return label[1]
    number = _NUMBER.fullmatch(folded(text))
    return f"{number[1]}a" if number and practice.has_bare_numbers else None


def faults_error(heading: str, faults: Sequence[str]) -> UserError:
    more = [f"... and {len(faults) - _MOST_FAULTS} more."] if faults[_MOST_FAULTS:] else []
    return UserError("\n  ".join([heading, *faults[:_MOST_FAULTS], *more]))


def _require_reviewed(path: Path, header: Row, rows: Sequence[Row], void: Collection[int]) -> None:
    faults = []
    for row in rows:
        waiting = [c for c, text in enumerate(row.cells) if TO_REVIEW in text and c not in void]
        if waiting:
            faults.append(f"Row {row.number}: {quoted(map(header.cell, waiting), 8)}.")
    if faults:
        raise faults_error(
            f"{path} has cells that still say {TO_REVIEW}. Save the finished table from scan's "
            "review page, or put each student's answer here, or nothing if there is none:",
            faults,
        )


class _Table:
    """Reads rows under one header, and gathers their `faults`.

    A heading may come more than once, as from a form with a section for each version.
    """

    def __init__(self, header: Row, rows: Sequence[Row], practice: PracticeSet) -> None:
        self._header = header
        self._sheets = {sheet.id: sheet for sheet in practice.sheets}
        self._labels = {s.id: {label for label, *_ in s.labelled()} for s in practice.sheets}
        self._directory = Directory(practice)
        self.respondents = Respondents(header, rows, self._directory)
        self.sheet_columns = _sheet_columns(header)
        self.by_hand = _hand_columns(header, practice)
        self.parts = _answer_columns(header, practice)
        self.written: dict[int, list[str]] = {}
        known = set().union(*self._labels.values())
        self.faults = [
            f"Row {header.number}: the column '{header.cell(columns[0])[:40]}' is not a part of "
            "this set."
            for label, columns in (*self.parts.items(), *self.by_hand.items())
            if label not in known
        ]
        self._known = known

    def response(self, row: Row) -> Response | None:
        if row.overruns(self._header):
            self.faults.append(
                f"Row {row.number} has more cells than the header. Put quotation marks round an "
                "answer that has a comma."
            )
            return None
        try:
            return self._response(row)
        except Unclear as fault:
            names = (sheet.student.name for sheet in self._sheets.values() if sheet.student)
            near = self._near(fault.unknown, names)
            self.faults.append(f"Row {row.number}: {fault}{near}")
            return None

    def _response(self, row: Row) -> Response:
        typed_id = _one_cell(row, self.sheet_columns, "sheet")
        sheet = self._sheets.get(folded(typed_id).upper())
        if not typed_id:
            raise Unclear("no sheet id.")
        if sheet is None:
            near = self._near(typed_id, self._sheets)
            raise Unclear(f"the sheet id '{typed_id[:40]}' is not in this set.{near}")
        answers, by_hand = self._filled(row, self.parts), self._filled(row, self.by_hand)
        if strays := sorted((answers.keys() | by_hand.keys()) - self._labels[sheet.id]):
            raise Unclear(f"sheet {sheet.id} has no part {strays[0]}.")
        if sheet.student:
            owner = self._sheets[self.respondents.student(row, sheet.id)]
            name = self._directory.names[owner.id]
            return Response(row.number, sheet, owner, name, answers, by_hand)
        written = self.written[row.number] = self.respondents.written(row)
        return Response(row.number, sheet, sheet, next(iter(written), None), answers, by_hand)

    def _filled(self, row: Row, parts: dict[str, list[int]]) -> dict[str, str]:
        return {
            label: text
            for label, columns in parts.items()
            if label in self._known and (text := _one_cell(row, columns, label))
        }

    def _near(self, typed: str, known: Iterable[str]) -> str:
        """A suggestion searches the whole class, so only the first faults get one."""
        return suggestion(typed, known) if typed and len(self.faults) < 3 else ""


def _with_namesakes_apart(
    responses: list[Response], written: dict[int, list[str]]
) -> list[Response]:
    """With no roster, a name that comes with different ids has the id after it."""
    ids: dict[str, set[str]] = defaultdict(set)
    for name, *rest in filter(None, written.values()):
        ids[name_key(name)].update(text.casefold() for text in rest[-1:])
    return [
        response._replace(student=f"{texts[0]} ({texts[-1]})")
        if (texts := written.get(response.row, []))[1:] and len(ids[name_key(texts[0])]) > 1
        else response
        for response in responses
    ]


def name_key(name: str) -> str:
    """The same for a name in any order, case or accents."""
    return " ".join(sorted(words_of(name))) or name


def _one_cell(row: Row, columns: Sequence[int], heading: str) -> str:
    if len(columns) == 1:
        return row.cell(columns[0])
    texts = list(dict.fromkeys(filter(None, map(row.cell, columns))))
    if len(texts) > 1:
        raise Unclear(f"the columns headed {heading} differ: {quoted(texts, 3)}.")
    return "".join(texts)


def _is_header(row: Row, practice: PracticeSet) -> bool:
    return bool(
        _sheet_columns(row) and (_answer_columns(row, practice) or _hand_columns(row, practice))
    )


def _answer_columns(header: Row, practice: PracticeSet) -> dict[str, list[int]]:
    return (_numbered_columns(header) if practice.has_bare_numbers else {}) | _part_columns(header)


def _sheet_columns(header: Row) -> list[int]:
    return [column for column, heading in enumerate(header.headings) if _SHEET.fullmatch(heading)]


def _numbered_columns(header: Row) -> dict[str, list[int]]:
    """Where each question is one part, a paper prints its number alone."""
    labels: dict[str, list[int]] = defaultdict(list)
    for column, heading in enumerate(header.headings):
        if number := _NUMBER.fullmatch(heading):
            labels[f"{number[1]}a"].append(column)
    return labels


def _hand_columns(header: Row, practice: PracticeSet) -> dict[str, list[int]]:
    labels: dict[str, list[int]] = defaultdict(list)
    for column, heading in enumerate(header.headings):
        said = _BY_HAND.fullmatch(heading)
        if label := said and label_in(said[1] or said[2], practice):
            labels[label].append(column)
    return labels


def _part_columns(header: Row) -> dict[str, list[int]]:
    labels: dict[str, list[int]] = defaultdict(list)
    questions: dict[str, list[int]] = defaultdict(list)
    for column, heading in enumerate(header.headings):
        if label := _LABEL.fullmatch(heading):
            labels[label[1]].append(column)
        elif question := _QUESTION.fullmatch(header.cell(column)):
            if folded(header.cell(column)[question.end(2) :]) not in ("mark", "marks"):
                questions[question[1] + question[2].lower()].append(column)
        elif (label := _REPEATED.fullmatch(heading)) and label[1] in labels:
            labels[label[1]].append(column)
    return {**questions, **labels}
