"""A class's marks for a teacher to read, and for a script."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from examdrill.classroom.results import Result, common_mistakes
from examdrill.markup.prose import plain, to_text
from examdrill.model.blocks import Block, Bullets, Heading, table
from examdrill.model.parts import Written
from examdrill.numbers.exact import mean, rounded
from examdrill.numbers.notation import counted, listing, num, trimmed

_MOST_MISTAKES = 15
_MOST_UNREADABLE = 30


def as_blocks(results: Sequence[Result]) -> list[Block]:
    percents = [result.percent for result in results if result.percent is not None]
    totals = [
        [
            plain(result.response.student or f"row {result.response.row}"),
            result.response.sheet.id,
            f"{short(result.marks)}/{result.out_of}",
            _score(result),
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
        f'"{plain(result.response.answers[label][:30])}". {assessment.note}'
        for result in results
        for label, assessment in result.unreadable.items()
    ]
    if unreadable:
        blocks += [
            Heading(f"{counted(len(unreadable), 'unreadable answer')}, with no marks until mended"),
            Bullets(tuple(unreadable[:_MOST_UNREADABLE])),
        ]
    if note := left_out_note(results):
        blocks.append(note)
    return blocks


def left_out_note(results: Sequence[Result]) -> str | None:
    result = next((result for result in results if result.left_out), None)
    if result is None:
        return None
    labels = result.left_out
    void = f", and {with_verb(result.void)} void" if result.void else ""
    return (
        f"The totals are out of {result.out_of}, not the {result.response.sheet.marks} on the "
        f"sheet: the written part{'s' * (len(labels) > 1)} {with_verb(labels)} left out{void}. To "
        "count a written part, put the marks that you give it in its column."
    )


def with_verb(labels: Sequence[str]) -> str:
    return f"{listing(labels)} {'are' if labels[1:] else 'is'}"


def hand_notes(results: Sequence[Result]) -> list[str]:
    """That marks were set by hand, and which of them may not be what the teacher meant."""
    notes = []
    if count := sum([len(result.by_hand) for result in results]):
        notes.append(f"{counted(count, 'mark')} {'are' if count > 1 else 'is'} set by hand.")
    if idle := sorted({at for r in results for at in r.void if at in r.response.by_hand}):
        notes.append(f"{with_verb(idle)} void, so the marks set by hand there do not count.")
    bare = [str(r.response.row) for r in results if r.response.by_hand and not r.response.answers]
    if bare:
        notes.append(
            f"Row{'s' * (len(bare) > 1)} {with_verb(bare)} graded on marks set by hand, with no "
            "answers. For a student who was absent, empty those cells."
        )
    return notes


def unequal(results: Sequence[Result]) -> list[str]:
    """A note if the sheets were not all worth the same, as when a question has few variants."""
    totals = [str(total) for total in sorted({result.out_of for result in results})]
    note = f"The sheets differ in their marks ({listing(totals)}); each score is out of its own."
    return [note] if totals[1:] else []


def unawarded(results: Sequence[Result]) -> list[str]:
    """A note for each written part that has marks for some learners but none for others."""
    verdicts: dict[str, list[str]] = {}
    for result in (result for result in results if result.response.is_handed_in):
        for label, (part, assessment) in result.parts.items():
            if isinstance(part, Written):
                verdicts.setdefault(label, []).append(assessment.verdict)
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
                "sheet_out_of": result.response.sheet.marks,
                "left_out": result.left_out,
                "void": result.void,
                "by_hand": list(result.by_hand),
                "percent": None if result.percent is None else float(result.percent),
                "parts": {
                    label: {
                        "verdict": assessment.verdict,
                        "misconception": assessment.misconception,
                        "marks": float(assessment.credit) * part.marks,
                        "note": assessment.note and to_text(assessment.note),
                    }
                    for label, (part, assessment) in result.parts.items()
                },
            }
            for result in results
        ],
        "mean_percent": float(mean(percents)) if percents else None,
        "mistakes": [mistake._asdict() for mistake in common_mistakes(results)],
    }


def _score(result: Result) -> str:
    if result.percent is None:
        return "not marked" if result.response.is_handed_in else "no answers"
    return f"{num(result.percent, 0)}%"


@lru_cache(maxsize=1024)
def short(value: Fraction) -> str:
    return trimmed(rounded(value, 2))
