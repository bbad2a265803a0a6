"""A class's marks for a teacher to read, for a script, and for a gradebook."""

from collections.abc import Sequence
from fractions import Fraction

from examdrill.blocks import Block, Bullets, Heading, table
from examdrill.classroom.results import Result, common_mistakes
from examdrill.errors import UserError
from examdrill.exact import mean, rounded
from examdrill.markup.prose import plain, to_text
from examdrill.notation import counted, num, trimmed
from examdrill.parts import Written
from examdrill.tables.roster import is_canvas
from examdrill.tables.writing import to_csv

_MOST_MISTAKES = 15
_MOST_UNREADABLE = 30


def as_blocks(results: Sequence[Result]) -> list[Block]:
    percents = [result.percent for result in results if result.percent is not None]
    totals = [
        [
            plain(result.response.student or f"row {result.response.row}"),
            result.response.sheet.id,
            f"{_short(result.marks)}/{result.out_of}",
            "no answers" if result.percent is None else f"{num(result.percent, 0)}%",
        ]
        for result in results
    ]
    blocks: list[Block] = [table(["Student", "Sheet", "Marks", "Score"], totals, align="llrr")]
    if percents:
        blocks.append(f"Mean of {counted(len(percents), 'learner')}: {num(mean(percents), 1)}%.")
    if mistakes := common_mistakes(results)[:_MOST_MISTAKES]:
        rows = [(m.label, m.learners, f"{m.title} ({plain(m.misconception)})") for m in mistakes]
        blocks += [Heading("Commonest mistakes"), table(["Part", "Learners", "Mistake"], rows)]
    unreadable = [
        f"Row {result.response.row}, {label}: "
        f'"{plain(result.response.answers[label][:30])}". {marked.note}'
        for result in results
        for label, (_, marked) in result.parts.items()
        if marked.verdict == "unreadable"
    ]
    if unreadable:
        blocks += [
            Heading(f"{counted(len(unreadable), 'unreadable answer')}, with no marks until mended"),
            Bullets(tuple(unreadable[:_MOST_UNREADABLE])),
        ]
    if any(marked.verdict == "unmarked" for r in results for _, marked in r.parts.values()):
        blocks.append(
            "Written answers are not in these totals. To count one, put its marks in its cell."
        )
    return blocks


def unawarded(results: Sequence[Result]) -> list[str]:
    """A note for each written part that has marks for some learners but none for others."""
    verdicts: dict[str, list[str]] = {}
    for result in (result for result in results if result.response.answers):
        for label, (part, marked) in result.parts.items():
            if isinstance(part, Written):
                verdicts.setdefault(label, []).append(marked.verdict)
    return [
        f"{label} has your marks for some learners, so it counts as 0 for the "
        f"{seen.count('blank')} with an empty cell."
        for label, seen in verdicts.items()
        if "blank" in seen and {"right", "partial", "wrong"} & set(seen)
    ]


def as_json(results: Sequence[Result]) -> dict[str, object]:
    percents = [result.percent for result in results if result.percent is not None]
    return {
        "rows": [
            {
                "sheet": result.response.sheet.id,
                "student": result.response.student,
                "row": result.response.row,
                "marks": float(result.marks),
                "out_of": result.out_of,
                "percent": None if result.percent is None else float(result.percent),
                "parts": {
                    label: {
                        "verdict": marked.verdict,
                        "misconception": marked.misconception,
                        "marks": float(marked.credit) * part.marks,
                        "note": marked.note and to_text(marked.note),
                    }
                    for label, (part, marked) in result.parts.items()
                },
            }
            for result in results
        ],
        "mean_percent": float(mean(percents)) if percents else None,
        "mistakes": [mistake._asdict() for mistake in common_mistakes(results)],
    }


def as_grades(results: Sequence[Result], title: str) -> bytes:
    """Percentages under the roster's own identifying columns, for Canvas or Moodle to import."""
    headings = list(results[0].response.sheet.roster)
    rows: dict[str, int] = {}
    for response in (result.response for result in results if headings):
        if (first := rows.setdefault(response.owner.id, response.row)) != response.row:
            raise UserError(
                f"Rows {first} and {response.row} are both for the student of sheet "
                f"{response.owner.id}, but a gradebook takes one grade a student. Remove one."
            )
    lines = [[*(headings or ["Student", "Sheet"]), title or "Grade"]]
    if is_canvas(headings):
        lines.append(["Points Possible", *[""] * (len(headings) - 1), "100"])
    for result in results:
        sheet = result.response.owner
        who = list(sheet.roster.values()) or [result.response.student or "", sheet.id]
        lines.append([*who, "" if result.percent is None else _short(result.percent)])
    return to_csv(lines, "utf-8")


def _short(value: Fraction) -> str:
    return trimmed(rounded(value, 2))
