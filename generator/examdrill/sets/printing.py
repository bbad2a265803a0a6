"""Prints every page of a set."""

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from examdrill.model.logo import read_logo
from examdrill.model.sheets import PracticeSet, Sheet
from examdrill.model.wording import wording_of
from examdrill.pages.printer import Job, Printer
from examdrill.pages.style import Style
from examdrill.sets import naming
from examdrill.system.files import Staging

Progress = Callable[[Iterable[Any], int, str], Iterable[Any]]

_WITHOUT_PICTURES = {"latex", "markdown"}


def print_set(
    practice: PracticeSet,
    formats: Sequence[str],
    printer: Printer,
    staging: Staging,
    progress: Progress,
    begun: Mapping[str, Job] | None = None,
) -> None:
    """`begun` gives the PDF worksheets that are under way, by their sheets' ids."""
    style, front = setting(practice, is_a_batch=len(practice.sheets) > 1)

    def page(form: str, layout: str, sheet: Sheet) -> Job:
        if begun and (form, layout) == ("pdf", "worksheet") and sheet.id in begun:
            return begun[sheet.id]
        return printer.job(form, layout, style, sheet=sheet, **front)

    # With the worksheets first, the copier file can be made while the solutions are.
    pages = sorted(naming.pages(practice, formats), key=lambda page: page[2] != "worksheet")
    makers: dict[Path, Callable[[], Job]] = {
        path: partial(page, form, layout, sheet) for path, form, layout, sheet in pages
    }
    for_a_class = practice.is_for_a_class and "pdf" in formats
    if for_a_class:
        makers[naming.KEY] = partial(
            printer.job, "pdf", "key", style, sheets=practice.sheets, title=practice.title
        )
        makers[naming.ANSWER_SHEETS] = partial(_answer_sheets, practice, printer, style)
    worksheets = [path for path, *kind, _ in pages if kind == ["pdf", "worksheet"]]
    with closing(_run((make() for make in makers.values()), "pdf" in formats)) as contents:
        for path, content in progress(zip(makers, contents, strict=True), len(makers), "Printing"):
            staging.write(path, [content])
            if for_a_class and path == worksheets[-1]:
                copier = _copier(practice, [staging.root / path for path in worksheets])
    if for_a_class:
        staging.write(naming.COPIER, [copier])
    if practice.logo and (logo := naming.logo(practice)) and _WITHOUT_PICTURES & set(formats):
        staging.write(logo, [practice.logo])


def print_page(practice: PracticeSet, form: str, layout: str, printer: Printer) -> bytes:
    """The first sheet's worksheet or solutions."""
    style, front = setting(practice, is_a_batch=len(practice.sheets) > 1)
    return printer.page(form, layout, style, sheet=practice.sheets[0], **front)


def setting(practice: PracticeSet, *, is_a_batch: bool) -> tuple[Style, dict[str, Any]]:
    """The style, and what every page says of the set."""
    style = Style(practice.paper, practice.space, practice.font_size, tagged=not is_a_batch)
    front = {
        "title": practice.title,
        "course": practice.course,
        "instructions": [line for line in practice.instructions.splitlines() if line.strip()],
        "wording": wording_of(practice.mock),
        "logo": read_logo(practice.logo) if practice.logo else None,
    }
    return style, front


def _run(jobs: Iterator[Job], in_threads: bool) -> Generator[bytes, None, None]:
    if in_threads:
        from examdrill.system.threads import in_order

        yield from in_order(jobs)
    else:
        yield from (job() for job in jobs)


def _answer_sheets(practice: PracticeSet, printer: Printer, style: Style) -> Job:
    from examdrill.pages.answer_sheet.printing import context

    return printer.job("pdf", "answer_sheets", style, **context(practice))


def _copier(practice: PracticeSet, worksheets: list[Path]) -> bytes:
    from examdrill.pages.joining import for_a_copier

    return for_a_copier(worksheets, practice.title, practice.sheets[0].id)
