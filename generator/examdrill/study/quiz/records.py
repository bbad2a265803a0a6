"""A try as a row of the progress log, and a row as a try."""

from datetime import datetime
from fractions import Fraction

from examdrill.bank.discovery import Bank
from examdrill.markup.prose import to_text
from examdrill.model.marker import MAX_ANSWER_LENGTH, Assessment, mark
from examdrill.model.parts import Written
from examdrill.study.progress.log import Record
from examdrill.study.quiz.rules import Rules
from examdrill.study.quiz.work import PartWork, ProblemWork, Try

# The topic of a saved problem whose question is not in the bank.
_OTHER_TOPIC = "other"


def record_of(
    posed: ProblemWork, work: PartWork, attempt: Try, rules: Rules, bank: Bank, time: datetime
) -> Record:
    problem, assessment = posed.problem, attempt.assessment
    entry = bank.entries.get(problem.question)
    diagnosis = work.part.diagnoses[assessment.misconception] if assessment.misconception else None
    return Record(
        time=time.replace(microsecond=0),
        problem=posed.name,
        question=problem.question,
        topic=entry.topic if entry else _OTHER_TOPIC,
        title=problem.title,
        level=problem.level,
        code=problem.code,
        # A drill of writing must not pass for the whole problem.
        parts=len(problem.parts if rules.written else posed.parts),
        part=work.part.name,
        marks=work.part.marks,
        # Self-marking settles a try, and is not another.
        attempt=len(work.tries) + (not work.awaits_self_marking),
        hints=work.hints,
        typed=attempt.typed
        if isinstance(work.part, Written)
        else attempt.typed[:MAX_ANSWER_LENGTH],
        verdict=assessment.verdict,
        credit=float(assessment.credit),
        misconception=assessment.misconception,
        misconception_title=to_text(diagnosis.title) if diagnosis else None,
    )


def try_in(record: Record, posed: ProblemWork, work: PartWork) -> Try:
    """The log has no note, so the marker gives that again."""
    note = mark(posed.problem, work.part, record.typed, posed.typed).note
    credit = Fraction(record.credit).limit_denominator()
    return Try(record.typed, Assessment(record.verdict, credit, note, record.misconception))
