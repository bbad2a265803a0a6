"""A try as a row of the progress log, and a row as a try."""

from datetime import datetime
from fractions import Fraction

from examdrill.bank import Bank
from examdrill.marker import MAX_ANSWER_LENGTH, Marked, mark
from examdrill.markup.prose import to_text
from examdrill.progress.log import Record
from examdrill.quiz.work import PartWork, ProblemWork, Try

# The topic of a saved problem whose question is not in the bank.
_OTHER_TOPIC = "other"


def record_of(
    problem: ProblemWork, work: PartWork, attempt: Try, bank: Bank, time: datetime
) -> Record:
    exercise, marked = problem.exercise, attempt.marked
    entry = bank.entries.get(exercise.question)
    diagnosis = work.part.diagnoses[marked.misconception] if marked.misconception else None
    return Record(
        time=time.replace(microsecond=0),
        problem=problem.name,
        question=exercise.question,
        topic=entry.topic if entry else _OTHER_TOPIC,
        title=exercise.title,
        level=exercise.level,
        code=exercise.code,
        parts=len(problem.parts),
        part=work.part.name,
        marks=work.part.marks,
        # Self-marking settles a try, and is not another.
        attempt=len(work.tries) + (not work.awaits_self_marking),
        hints=work.hints,
        typed=attempt.typed[:MAX_ANSWER_LENGTH],
        verdict=marked.verdict,
        credit=float(marked.credit),
        misconception=marked.misconception,
        misconception_title=to_text(diagnosis.title) if diagnosis else None,
    )


def try_in(record: Record, problem: ProblemWork, work: PartWork) -> Try:
    """The log has no note, so the marker gives that again."""
    note = mark(problem.exercise, work.part, record.typed, problem.typed).note
    credit = Fraction(record.credit).limit_denominator()
    return Try(record.typed, Marked(record.verdict, credit, note, record.misconception))
