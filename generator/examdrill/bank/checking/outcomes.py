"""Whether a question serves outcomes that exist."""

from collections.abc import Iterable, Iterator

from examdrill.bank.checking.survey import Fault
from examdrill.bank.discovery import Entry
from examdrill.bank.exams import Exam
from examdrill.errors import QuestionError, suggestion


def unknown_outcomes(entry: Entry, exams: Iterable[Exam]) -> Iterator[Fault]:
    known = [outcome for exam in exams for outcome in exam.area_of]
    try:
        serves = entry.question.serves
    except QuestionError:
        # Drawing it reports this.
        return
    for outcome in serves:
        if outcome not in known:
            advice = suggestion(outcome, known) or " See: examdrill list --for EXAM"
            yield Fault(f"`serves` has '{outcome}', which is no exam's outcome.{advice}", entry.id)
