"""How every front end says a verdict, a time and a sitting's result. All of it is plain text."""

from fractions import Fraction
from typing import Literal, NamedTuple

from examdrill.bank.discovery import ID_PATTERN, Bank, Entry
from examdrill.model.marker import Verdict
from examdrill.numbers.notation import counted
from examdrill.study.progress.words import short, whole_percent
from examdrill.study.quiz.views import PartView, Results

Tone = Literal["right", "caution", "wrong"]

_MOST_TO_PRACTISE = 3


class Said(NamedTuple):
    verdict: str
    tone: Tone
    marks: str = ""


VERDICTS: dict[Verdict, Said] = {
    "right": Said("Right.", "right"),
    "carried": Said("Carried forward.", "right"),
    "partial": Said("Partly right.", "caution"),
    "wrong": Said("Wrong.", "wrong"),
    "unreadable": Said("Unreadable.", "caution"),
    "blank": Said("Not answered.", "caution"),
    "unmarked": Said("Not marked.", "caution"),
}


class Advice(NamedTuple):
    """What to practise next: questions, a mistake by its name, and a topic to read."""

    questions: list[Entry]
    mistake: str | None = None
    topic: str | None = None


def duration(seconds: float) -> str:
    """Such as 4:07 or 3:29:58."""
    minutes, rest = divmod(round(seconds), 60)
    return (
        f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"
    )


def marks_out_of(earned: Fraction | float, marks: int) -> str:
    return f"{short(earned)} of {counted(marks, 'mark')}"


def ending(part: PartView) -> Said:
    """How a part that has feedback came out."""
    last = part.feedback[-1].verdict
    verdict, tone, _ = VERDICTS[last]
    if len(part.feedback) > 1 and tone == "right":
        verdict = verdict.replace(".", " at the second try.")
    marks = f"{marks_out_of(part.earned or 0, part.prompt.marks)}."
    return Said(verdict, tone, "" if last == "unmarked" else marks)


def remarks_on(result: Results) -> list[str]:
    """What follows the score."""
    remarks = [] if result.marks else ["No part was marked, so there is no score."]
    if result.is_mixed:
        machine, own = (
            marks_out_of(points.earned, points.marks)
            for points in (result.machine_marked, result.self_marked)
        )
        remarks.append(f"Machine-marked: {machine}. Self-marked: {own}.")
    if result.unanswered:
        remarks.append(f"That includes {counted(result.unanswered, 'part')} left unanswered.")
    if result.unmarked:
        remarks.append(f"It leaves out {counted(result.unmarked, 'unmarked written part')}.")
    if result.marks and result.unfinished:
        remarks.append(f"You stopped with {counted(result.unfinished, 'problem')} unfinished.")
    if result.seconds is not None:
        remarks.append(f"Time taken: {duration(result.seconds)}.")
    return remarks


def score_of(result: Results) -> str:
    share = whole_percent(result.earned / result.marks)
    return f"{marks_out_of(result.earned, result.marks)} ({share})"


def advice_on(result: Results, bank: Bank) -> Advice:
    entries = [bank.entries[name] for name in result.to_practise if name in bank.entries]
    if not entries:
        return Advice([])
    mistake = result.to_drill if ID_PATTERN.fullmatch(result.to_drill or "") else None
    topic = None if entries[0].own else entries[0].topic
    return Advice(entries[:_MOST_TO_PRACTISE], mistake, topic)
