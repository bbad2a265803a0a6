"""A try as a row of the progress log."""

from datetime import datetime

from examdrill.bank.discovery import Bank
from examdrill.markup.prose import to_text
from examdrill.model.marker import MAX_ANSWER_LENGTH
from examdrill.model.parts import Written
from examdrill.study.progress.log import Record
from examdrill.study.quiz.state import State
from examdrill.study.quiz.work import PartWork, ProblemWork, Try

# The topics of a problem whose question is not in the bank: a case study's task, or a saved one.
_MOCK_TOPIC, _OTHER_TOPIC = "mocks", "other"


def record_of(
    state: State, posed: ProblemWork, work: PartWork, attempt: Try, bank: Bank, time: datetime
) -> Record:
    problem, assessment = posed.problem, attempt.assessment
    entry = bank.entries.get(problem.question)
    diagnosis = work.part.diagnoses[assessment.misconception] if assessment.misconception else None
    return Record(
        time=time.replace(microsecond=0),
        problem=f"{state.id}/{posed.number}",
        question=problem.question,
        topic=entry.topic if entry else _MOCK_TOPIC if state.deck.paper else _OTHER_TOPIC,
        title=problem.title,
        level=problem.level,
        code=problem.code,
        # A drill of writing must not pass for the whole problem.
        parts=len(problem.parts if state.rules.written else posed.parts),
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
