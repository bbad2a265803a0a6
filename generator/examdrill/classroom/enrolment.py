"""Tells a roster's students from its staff, its leavers and its rows of other things."""

import re
from collections.abc import Sequence
from pathlib import Path

from examdrill.classroom.headings import headings
from examdrill.tables.reading import Row, folded

_NOT_NAMES = headings("Points Possible, Student Test, Test Student, total, average, mean")
_ROLE = headings("role, roles, course role, role name, user role, Rolle, Rollen, rôle, rôles, rol")
_STATUS = headings("status, enrollment status, enrolment status, enrollment state")
_STAFF = re.compile(
    r"teach|instructor|professor|lecturer|faculty|staff|tutor|assistant|grader|marker|proctor"
    r"|manager|observer|designer|builder|admin|guest|studentview|\bta\b|^taenrol",
    re.IGNORECASE,
)
_STUDENT = re.compile(
    r"student|learner|pupil|participant|teilnehm|studier|etudiant|estudiant|estudante|alumn|aluno"
    r"|undergrad|graduate|^s$"
)
_GONE = re.compile(r"drop(?:ped)?|withdr[ae]wn?|inactive|deleted|suspended|unenrol+ed")

_WEBWORK_FIELDS = [
    "student_id", "last_name", "first_name", "status", "comment", "section", "recitation",
    "email_address", "user_id", "password", "permission",
]  # fmt: skip
_WEBWORK_LEAST_FIELDS = 9
# Dropped, proctor and observer.
_WEBWORK_GONE = ("d", "p", "proctor", "o", "observer")


class Enrolment:
    def __init__(self, header: Row | None, rows: Sequence[Row]) -> None:
        self._headings = header.headings if header else []
        self._role, self._status = self._column(_ROLE), self._column(_STATUS)
        self._permission = self._column(["permission", "permissionlevel"])
        self._availability = self._column(["availability"])
        self._username = self._column(["username"])
        # In a language whose word for a student is not known, only known staff can be left out.
        self._names_students = any(
            _STUDENT.search(folded(role)) and not _STAFF.search(role)
            for role in {row.cell(self._role) for row in rows}
        )

    def objection(self, row: Row, name: str) -> str | None:
        """Why this row gets no sheet, if it does not."""
        role, status = row.cell(self._role), row.cell(self._status)
        if not name:
            return "it has no name"
        if row.headings == self._headings:
            return "it repeats the header"
        if is_not_a_name(name) or row.cell(self._username).endswith("_previewuser"):
            return "it is not a student"
        if _STAFF.search(role) or (
            role and self._names_students and not _STUDENT.search(folded(role))
        ):
            return f"the role '{role[:40]}' is not a student's"
        if re.fullmatch(r"-?[1-9]\d*", permission := row.cell(self._permission)):
            return f"the permission level {permission[:40]} is not a student's"
        if _GONE.fullmatch(folded(status)) or (
            "recitation" in self._headings and folded(status) in _WEBWORK_GONE
        ):
            return f"the status '{status[:40]}' is not that of an enrolled student"
        if folded(row.cell(self._availability)) == "no":
            return "the course is not available to them"
        return None

    def _column(self, wanted: Sequence[str]) -> int | None:
        return next((at for at, seen in enumerate(self._headings) if seen in wanted), None)


def is_not_a_name(text: str) -> bool:
    return folded(text) in _NOT_NAMES


def with_webwork_header(path: Path, rows: list[Row]) -> list[Row]:
    """A WeBWorK class list has fixed columns, comments and no header. Others are left alone."""
    if not (
        path.suffix.lower() == ".lst"
        or any(row.cell(0).startswith("# Field order: student_id") for row in rows[:3])
    ):
        return rows
    records = [row for row in rows if not row.cell(0).startswith("#")]
    if not records or len(records[0].cells) < _WEBWORK_LEAST_FIELDS:
        return rows
    width = len(_WEBWORK_FIELDS)
    return [Row(0, _WEBWORK_FIELDS), *(Row(row.number, row.cells[:width]) for row in records)]


def is_moodle_participants(path: Path, header: Row) -> bool:
    """That download lists everyone in the course, and not their roles."""
    seen = header.headings
    return not set(seen) & set(_ROLE) and (
        bool(re.match(r"courseid_\d+_participants", path.name))
        or (seen[:2] == ["firstname", "lastname"] and seen[-1] == "groups")
    )
