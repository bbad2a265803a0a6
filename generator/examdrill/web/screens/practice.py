"""A problem of a sitting that only goes forward, and any problem once its sitting has ended."""

from collections.abc import Mapping

from flask import Blueprint, redirect, request
from werkzeug import Response

from examdrill.errors import QuestionError
from examdrill.study.quiz.rules import NotAllowed
from examdrill.study.quiz.sitting import Sitting
from examdrill.web.answers import Sent, Setback, fields_of, sent_for
from examdrill.web.desk import desk
from examdrill.web.working import (
    acting,
    hand_in,
    is_running,
    number_in,
    points_ticked,
    receipt,
    screen,
    to,
)

routes = Blueprint("practice", __name__, url_prefix="/sittings/<name>/problems/<int:number>")

_BLANK = "There is no answer yet. That cost nothing."
_REPEATED = "That is your first try again. Change it to use your second."


@routes.get("")
def problem(name: str, number: int) -> Response:
    sitting = desk().sitting(name)
    with desk().store.turn:
        view = sitting.view()
        if view.stage != "ended" and (view.rules.revisable or not is_running(sitting)):
            return to(sitting)
        if view.stage == "ended" and view.rules.exam:
            shown, scores = sitting.problem(number), sitting.results().scores
            return screen("review", sitting, problem=shown, scores=scores)
        return _problem(sitting, number, {})


@routes.post("")
def act(name: str, number: int) -> Response:
    sitting = desk().sitting(name)
    action, _, which = request.form.get("do", "").partition(":")
    with acting(sitting, number):
        if sitting.view().rules.revisable:
            return to(sitting)
        setbacks = {
            sent.part.label: setback
            for sent in sent_for(sitting.problem(number), request.form)
            if (setback := _take(sitting, sent, as_answer=action == "answer"))
        }
        if action == "autosave":
            return receipt(sitting, number, setbacks)
        if setbacks:
            return _problem(sitting, number, setbacks)
        return _obey(sitting, number, action, which)


def go_on(sitting: Sitting, *, after: int) -> Response:
    """To the next problem that can be drawn, or else to the results."""
    if after != sitting.view().posed:
        raise NotAllowed(f"You have moved on from problem {after}.")
    query = ""
    while sitting.view().remaining:
        try:
            sitting.next_problem(after + 1)
        except QuestionError:
            if not (after or sitting.view().remaining):
                sitting.end()
                raise
            query = "?left-out"
        else:
            return to(sitting, f"/problems/{after + 1}{query}")
    hand_in(sitting)
    return to(sitting)


def _problem(sitting: Sitting, number: int, setbacks: Mapping[str, Setback]) -> Response:
    shown = sitting.problem(number)
    fields = fields_of(shown, setbacks)
    return screen("problem", sitting, 422 if setbacks else 200, problem=shown, fields=fields)


def _take(sitting: Sitting, sent: Sent, *, as_answer: bool) -> Setback | None:
    """Mark it, or else keep it as a draft."""
    part, text = sent.part, sent.text
    attempt = number_in(request.form.get(f"{part.label}.attempt", ""))
    if part.status != "open" or attempt != part.next_attempt:
        raise NotAllowed(f"Part {part.label} has moved on.")
    if sent.clashes and (as_answer or sent.is_new):
        return Setback(text)
    if not as_answer:
        if sent.is_new:
            sitting.draft(part.label, text)
        return None
    # The control starts with the first try, and a double click must not spend the second on it.
    if part.feedback and text in (part.typed[0], part.chosen or None):
        return Setback(text, _REPEATED)
    if not text and not sitting.view().rules.live:
        return Setback(text, _BLANK)
    not_taken = sitting.answer(part.label, text, attempt=attempt).not_taken
    if not not_taken:
        return None
    return Setback(text, f"{not_taken.note} That cost nothing." if text else _BLANK)


def _obey(sitting: Sitting, number: int, action: str, which: str) -> Response:
    label, query = request.form.get("part", ""), ""
    match action:
        case "hint":
            sitting.hint(label, number_in(which))
            query = "?hinted"
        case "skip":
            sitting.skip(label)
        case "mark":
            sitting.self_mark(label, points_ticked())
        case "leave":
            sitting.leave(number)
            return go_on(sitting, after=number)
        case "another":
            sitting.ask_for_another(number)
            return go_on(sitting, after=number)
        case "next":
            return go_on(sitting, after=number)
        case "stop":
            sitting.pause()
            return redirect("/", 303)
        case "end":
            hand_in(sitting)
            return to(sitting)
    return to(sitting, f"/problems/{number}{query}")
