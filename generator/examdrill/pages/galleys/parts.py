"""A solved part as a galley, with the measures of `pdf/solutions.typ.j2`."""

from examdrill.model.view import Note, SolvedPart
from examdrill.pages.fitting.rows import INDENT
from examdrill.pages.galleys.galley import Galley
from examdrill.pages.galleys.text import NotPlainError, in_face, run_of, sorts_of
from examdrill.pages.style import DESIGN_SIZE

_SIZE, _GAP = DESIGN_SIZE, 0.85 * DESIGN_SIZE
_AFTER_NUMBER, _STEP_INDENT = 0.72 * _SIZE, 34
_NOTE_SIZE = 8.7
_NOTE_GAP, _NOTE_INDENT = 0.65 * _NOTE_SIZE, INDENT + 0.9 * _NOTE_SIZE
_BOLD_BULLET = in_face("bold", "• ")


def solved_part(part: SolvedPart, width: float) -> Galley:
    galley = Galley(width)
    galley.put(run_of(part.label).code, _SIZE, 0, 0)
    galley.add_paragraph(sorts_of(part.prompt, "italic"), _SIZE, INDENT, INDENT)
    for note in part.attempt:
        _result(galley, note)
    for number, (step, *blocks) in enumerate(part.working.steps, 1):
        if blocks or not isinstance(step, str):
            raise NotPlainError
        galley.height += _GAP
        label = run_of(f"{number}.")
        galley.put(label.code, _SIZE, INDENT, galley.height)
        first = INDENT + label.width * _SIZE + _AFTER_NUMBER
        galley.add_paragraph(sorts_of(step), _SIZE, first, _STEP_INDENT)
    _result(galley, part.working.result)
    for at, notes in enumerate(part.notes):
        galley.height += _NOTE_GAP if at else _GAP
        galley.add_paragraph(sorts_of(notes.heading), _NOTE_SIZE, INDENT, INDENT)
        for note in notes.items:
            sorts = _BOLD_BULLET + _led(note) if note.lead else "• " + sorts_of(note.text)
            galley.height += _NOTE_GAP
            galley.add_paragraph(sorts, _NOTE_SIZE, INDENT, _NOTE_INDENT)
    return galley


def _result(galley: Galley, note: Note) -> None:
    galley.height += _GAP
    galley.add_paragraph(_led(note), _SIZE, INDENT, INDENT)


def _led(note: Note) -> str:
    return f"{sorts_of(note.lead, 'bold')} {sorts_of(note.text)}"
