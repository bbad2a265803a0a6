"""Prints a class's results: each student's pages, the copier file, and the teacher's files."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from examdrill.bank import index
from examdrill.classroom.grades import one_each
from examdrill.classroom.handback import teacher
from examdrill.classroom.handback.student import Feedback, clipped
from examdrill.classroom.responses import Response
from examdrill.classroom.results import Result, mark_all
from examdrill.errors import UserError
from examdrill.model.problem import Problem
from examdrill.model.sheets import PracticeSet, Sheet
from examdrill.numbers.notation import counted
from examdrill.pages.joining import for_a_copier
from examdrill.pages.printer import Job, Printer
from examdrill.pages.style import Style
from examdrill.sets.naming import COPIER, stem_for
from examdrill.sets.printing import Progress
from examdrill.system.files import Staging
from examdrill.system.threads import in_order
from examdrill.tables.reading import quoted

# In a folder of their own, so that printing or sending every file of the results leaves them out.
TEACHER = Path("teacher")

_FORMATS = ("pdf", "html")
_NAME_LENGTH = 200


def print_results(
    results: Sequence[Result],
    practice: PracticeSet,
    printer: Printer,
    staging: Staging,
    progress: Progress,
) -> int:
    """Returns how many students have a page. One who handed nothing in gets none, and no keys."""
    everyone = _in_roster_order(results, practice)
    named = _by_stem([result for result in everyone if result.response.is_handed_in])
    if not named:
        raise UserError("No row has any answers, so there are no results to write.")
    paths = [TEACHER / f"report.{form}" for form in _FORMATS]
    paths += [Path(f"{stem}.{form}") for stem in named for form in _FORMATS]

    def jobs() -> Iterator[Job]:
        title = f"{practice.title}: report" if practice.title else "Report"
        body = teacher.report(everyone, practice)
        style = Style(practice.paper, tagged=False)
        yield from (
            printer.job(form, "article", style, title=title, body=body) for form in _FORMATS
        )
        for result in named.values():
            yield from _pages(result, practice, printer)

    with closing(in_order(jobs())) as contents:
        for path, content in progress(zip(paths, contents, strict=True), len(paths), "Printing"):
            staging.write(path, [content])
    pages = [staging.root / f"{stem}.pdf" for stem in named]
    staging.write(COPIER, [for_a_copier(pages, practice.title, "results")])
    staging.write(TEACHER / "marks.csv", [teacher.marks_file(everyone, practice)])
    for note in _sitting_later(list(named.values()), practice):
        printer.warn(note)
    return len(named)


def _in_roster_order(results: Sequence[Result], practice: PracticeSet) -> list[Result]:
    """One for each student, with an empty one for anybody on the roster who has no row."""
    everyone = one_each(results, "A student gets one page of results.")
    with_rows = {result.response.owner.id for result in everyone}
    names = practice.student_names()
    everyone += mark_all(
        Response(0, sheet, sheet, names[sheet.id], {}, {})
        for sheet in practice.sheets
        if sheet.student and sheet.id not in with_rows
    )
    places = {sheet.id: place for place, sheet in enumerate(practice.sheets)}
    return sorted(everyone, key=lambda result: places[result.response.owner.id])


def _pages(result: Result, practice: PracticeSet, printer: Printer) -> Iterator[Job]:
    feedback = Feedback(result, practice, index.read())
    owner = result.response.owner.student
    context = {
        "title": practice.title,
        "course": practice.course,
        "student": clipped(owner.with_id if owner else result.response.student or "", _NAME_LENGTH),
        "score": feedback.score,
        "sheet": feedback.sheet,
        "wording": feedback,
    }
    style = Style(practice.paper, practice.space, practice.font_size, tagged=False)
    return (printer.job(form, "results", style, **context) for form in _FORMATS)


def _by_stem(results: Sequence[Result]) -> dict[str, Result]:
    """A student on a roster has their worksheet's name. Others may share a sheet, and a stem."""
    named: dict[str, Result] = {}
    taken = set()
    for result in results:
        response, owner = result.response, result.response.owner
        name = owner.student.name if owner.student else response.student or f"row {response.row}"
        stem = stem_for(name, owner.id)
        if stem.upper().casefold() in taken:
            stem += f"-row-{response.row}"
        taken.add(stem.upper().casefold())
        named[stem] = result
    return named


def _sitting_later(sat: Sequence[Result], practice: PracticeSet) -> Iterator[str]:
    """What the pages would give away to those who were absent."""
    present = {result.response.owner.id for result in sat}
    names = practice.student_names()
    absent = [sheet for sheet in practice.sheets if sheet.student and sheet.id not in present]
    if not absent:
        return
    yield (
        f"There are no answers, and so no results, for {quoted((names[s.id] for s in absent), 8)}. "
        "The others' pages show the methods, so keep them back if anyone is still to sit."
    )
    answered = {_identity(problem) for r in sat for problem in r.response.sheet.problems}
    if exposed := [names[sheet.id] for sheet in absent if _shares(sheet, answered)]:
        yield (
            f"Those pages also have keys to {counted(len(exposed), 'unused sheet')}, through a "
            f"problem that is shared: {quoted(exposed, 8)}. Make a new set for a later sitting."
        )


def _shares(sheet: Sheet, answered: set[str]) -> bool:
    return not answered.isdisjoint(map(_identity, sheet.problems))


def _identity(problem: Problem) -> str:
    return f"{problem.question} {problem.given}"
