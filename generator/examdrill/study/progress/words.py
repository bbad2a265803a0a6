"""How every front end says a share, a score, a date and what they mean. All of it is plain text."""

from datetime import date
from fractions import Fraction
from typing import TYPE_CHECKING

from examdrill.numbers.notation import counted, num

if TYPE_CHECKING:
    from examdrill.study.progress.mastery import Writing
    from examdrill.study.progress.readiness import ExamReport
    from examdrill.study.progress.written_answers import PastAnswer


def whole_percent(share: Fraction | float) -> str:
    """Rounded, but 100% only for everything and 0% only for nothing."""
    rounded = int(100 * share + Fraction(1, 2))
    return f"{min(max(rounded, 1), 99) if 0 < share < 1 else rounded}%"


def short(earned: Fraction | float) -> str:
    return num(Fraction(earned), 2).rstrip("0").rstrip(".")


def when(due: date, today: date) -> str:
    days = (due - today).days
    return "now" if days <= 0 else "tomorrow" if days == 1 else f"in {days} days"


def reading_of(exam: "ExamReport") -> str:
    apart = " Writing is your own marking, and is not part of it." * (exam.writing is not None)
    return (
        "Readiness is your mastery weighted by the syllabus, with what you have not tried as "
        f"nothing. It is not a chance of passing.{apart}"
    )


def of_writing(writing: "Writing") -> str:
    return (
        f"Writing is left out of mastery. You have marked {counted(writing.answers, 'answer')}, "
        f"and gave the latest to each task {whole_percent(writing.share)} of the marks."
    )


def self_marking(answer: "PastAnswer") -> str:
    if answer.earned is None:
        return "You did not mark it."
    marks = f"{answer.earned:g} of {counted(answer.marks, 'mark')}"
    if answer.checklist is None:
        return f"You gave yourself {marks}."
    return f"You gave yourself {answer.points} of {counted(answer.checklist, 'point')}: {marks}."
