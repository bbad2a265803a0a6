"""A file for a gradebook to import: one percentage a student."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from examdrill.classroom.headings import CANVAS, IDS, LOGINS, OPTIONAL_IDS, is_spoilt
from examdrill.classroom.report import short
from examdrill.classroom.responses import faults_error, name_key
from examdrill.classroom.results import Result
from examdrill.model.sheets import PracticeSet, Sheet
from examdrill.numbers.notation import counted, listing
from examdrill.tables.reading import folded, quoted
from examdrill.tables.writing import to_csv


def grade_file(results: Sequence[Result], practice: PracticeSet) -> tuple[bytes, list[str]]:
    """The file, under the roster's own identifying columns, and notes on importing it."""
    graded = one_each(results, "A gradebook takes one grade a student.")
    owners = [result.response.owner for result in graded]
    title = practice.title or "Grade"
    notes = _absence_notes(owners, practice) + _spoilt_notes(owners)
    if canvas := _canvas_columns(list(owners[0].roster)):
        # Canvas takes a bare number as points, out of whatever the assignment is worth.
        lines = [[*canvas, title], ["Points Possible", *[""] * (len(canvas) - 1), "100"]]
        for result, owner in zip(graded, owners, strict=True):
            lines.append([*(_cell(owner, own) for own in canvas.values()), _grade(result, "%")])
        return to_csv(lines, "utf-8"), notes
    if headings := list(owners[0].roster):
        who = [[_cell(owner, heading) for heading in headings] for owner in owners]
        notes += _identity_notes(headings, owners)
        if len(set(map(tuple, who))) < len(who):
            notes.append("Some students have the same name and no id, so their sheets are listed.")
            headings.append("Sheet")
            who = [[*cells, owner.id] for cells, owner in zip(who, owners, strict=True)]
    else:
        headings = ["Student", "Sheet"]
        who = [[result.response.student or "", result.response.sheet.id] for result in graded]
    lines = [[*cells, _grade(result)] for cells, result in zip(who, graded, strict=True)]
    return to_csv([[*headings, title], *lines], "utf-8"), notes


def one_each(results: Sequence[Result], why: str) -> list[Result]:
    """Each student's row, or an error that starts with `why` there must be only one."""
    if repeats := repeated_students(results):
        raise faults_error(f"{why} Remove a row, or mend its name:", repeats)
    # A student who used another's sheet leaves their own row of the blank table empty.
    return [max(rows, key=lambda row: row.response.is_handed_in) for rows in _by_student(results)]


def repeated_students(results: Sequence[Result]) -> list[str]:
    """A sentence for each student who has answers in more than one row."""
    answered = (
        [row.response for row in rows if row.response.is_handed_in] for rows in _by_student(results)
    )
    return [
        f"Rows {listing([str(response.row) for response in rows[:10]])} are "
        f"{'all' if rows[2:] else 'both'} for {(rows[0].student or '')[:60]}."
        for rows in answered
        if rows[1:]
    ]


def _by_student(results: Sequence[Result]) -> list[list[Result]]:
    rows: dict[object, list[Result]] = defaultdict(list)
    for result in results:
        response = result.response
        if response.owner.student:
            rows[response.owner.id].append(result)
        else:
            rows[name_key(response.student or "") or response.row].append(result)
    return list(rows.values())


def _grade(result: Result, sign: str = "") -> str:
    return "" if result.percent is None else short(result.percent) + sign


def _cell(owner: Sheet, heading: str) -> str:
    text = owner.roster.get(heading, "")
    return "" if is_spoilt(text) else text


def _canvas_columns(headings: Sequence[str]) -> dict[str, str]:
    """Canvas's headings, each with the roster's. Empty if the roster is not from Canvas.

    Canvas refuses a header without ID or Section, or with only some of the SIS columns, but not
    empty cells under them.
    """
    own = {folded(heading): heading for heading in headings}
    has = {heading for heading in CANVAS if folded(heading) in own}
    names = ["LastName", "FirstName"] if {"LastName", "FirstName"} <= {*headings} else ["Student"]
    has_sis = bool(has & {"SIS User ID", "SIS Login ID"})
    if not ({*names} <= has and (has_sis or [*own][len(names) :][:1] == ["id"])):
        return {}
    wanted = {*names, "ID", "Section"} | has - {"Student", "LastName", "FirstName"}
    if has & {"SIS User ID", "Integration ID", "Root Account"}:
        wanted |= {"SIS User ID", "SIS Login ID"}
    return {heading: own.get(folded(heading), "") for heading in CANVAS if heading in wanted}


def _absence_notes(owners: Sequence[Sheet], practice: PracticeSet) -> list[str]:
    present = {owner.id for owner in owners}
    absent = [name for own, name in practice.student_names().items() if own not in present]
    return [f"There is no row, and so no grade, for {quoted(absent, 8)}."] if absent else []


def _spoilt_notes(owners: Sequence[Sheet]) -> list[str]:
    spoilt = {at for owner in owners for at, text in owner.roster.items() if is_spoilt(text)}
    return [
        f"A spreadsheet had spoilt ids under '{heading}' in the roster, so those are left empty."
        for heading in sorted(spoilt)
    ]


def _identity_notes(headings: Sequence[str], owners: Sequence[Sheet]) -> list[str]:
    """Moodle matches on one column, and refuses the whole file if that fits two users."""
    shown = {owner.student.id for owner in owners if owner.student} - {None}
    whole, faulty = [], []
    for heading in headings:
        cells = [_cell(owner, heading) for owner in owners]
        if folded(heading) not in (*IDS, *OPTIONAL_IDS, *LOGINS) and not shown & {*cells}:
            continue
        times = Counter(cell.casefold() for cell in cells)
        if empty := times[""]:
            faulty.append(f"'{heading}' is empty for {counted(empty, 'student')}")
        elif len(times) < len(cells):
            faulty.append(f"'{heading}' is the same for some students")
        else:
            whole.append(f"'{heading}'")
    why = f" {'; '.join(faulty)}." if faulty else ""
    if whole:
        return [f"When you import it, identify students by {' or '.join(whole)}.{why}"]
    return [f"No column identifies every student, so a gradebook may refuse the file.{why}"]
