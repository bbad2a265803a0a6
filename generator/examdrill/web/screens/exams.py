"""An exam that is posed whole: going to and fro in it, handing it in, and marking its writing."""

from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import urlencode

from flask import Blueprint, request
from werkzeug import Response

from examdrill.model.sheets import problem_number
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

routes = Blueprint("exams", __name__, url_prefix="/sittings/<name>")


@routes.get("/paper/<int:number>")
def problem(name: str, number: int) -> Response:
    sitting = desk().sitting(name)
    with desk().store.turn:
        return _problem(sitting, number, {}) if _is_being_sat(sitting) else to(sitting)


@routes.post("/paper/<int:number>")
def act(name: str, number: int) -> Response:
    """Every button saves the page's answers first, so that none is lost without a script."""
    sitting = desk().sitting(name)
    action, _, which = request.form.get("do", "").partition(":")
    with acting(sitting, number):
        if not sitting.view().rules.revisable:
            return to(sitting)
        setbacks = {}
        for sent in sent_for(sitting.problem(number), request.form):
            is_cleared = (action, which) == ("clear", sent.part.label)
            if setback := _save(sitting, sent._replace(text="") if is_cleared else sent):
                setbacks[sent.part.label] = setback
        if action == "autosave":
            return receipt(sitting, number, setbacks)
        if setbacks:
            return _problem(sitting, number, setbacks)
        return _obey(sitting, number, action, which)


@routes.get("/hand-in")
def outstanding(name: str) -> Response:
    sitting = desk().sitting(name)
    if not _is_being_sat(sitting):
        return to(sitting)
    return screen("outstanding", sitting, overview=sitting.map())


@routes.get("/marking/<label>")
def marking(name: str, label: str) -> Response:
    sitting = desk().sitting(name)
    waiting = sitting.to_mark() if sitting.view().stage == "handed in" else ()
    labels = [part.label for part in waiting]
    if label not in labels:
        return to(sitting)
    at, shown = labels.index(label), sitting.problem(problem_number(label))
    return screen("marking", sitting, problem=shown, part=waiting[at], labels=labels, at=at)


@routes.post("/marking/<label>")
def mark(name: str, label: str) -> Response:
    """On to the next that waits, and round again to any that were put off."""
    sitting = desk().sitting(name)
    with desk().store.turn:
        if sitting.view().stage != "handed in":
            return to(sitting)
        with suppress(NotAllowed):
            sitting.self_mark(label, points_ticked())
        hand_in(sitting)
        following = request.form.get("following")
        if any(part.label == following for part in sitting.to_mark()):
            return to(sitting, f"/marking/{following}")
    return to(sitting)


def _is_being_sat(sitting: Sitting) -> bool:
    return sitting.view().rules.revisable and is_running(sitting)


def _problem(sitting: Sitting, number: int, setbacks: Mapping[str, Setback]) -> Response:
    shown = sitting.problem(number)
    context = {"problem": shown, "fields": fields_of(shown, setbacks), "overview": sitting.map()}
    return screen("paper", sitting, 422 if setbacks else 200, **context)


def _save(sitting: Sitting, sent: Sent) -> Setback | None:
    """What is handed in must be what the control shows, so unreadable text is no answer."""
    label, attempt = sent.part.label, sent.part.next_attempt
    if not sent.is_new:
        return None
    if sent.clashes:
        return Setback(sent.text)
    not_taken = sitting.answer(label, sent.text, attempt=attempt).not_taken
    if not not_taken:
        return None
    with desk().store.together(writing=True):
        sitting.clear(label, attempt=attempt)
        sitting.draft(label, sent.text)
    return Setback(sent.text, not_taken.note) if sent.text else None


def _obey(sitting: Sitting, number: int, action: str, which: str) -> Response:
    match action:
        case "go":
            number = sitting.go_to(number_in(which)).number
        case "flag" | "unflag":
            sitting.flag(number, flagged=action == "flag")
            return to(sitting, f"/paper/{number}?flagged")
        case "clear":
            return to(sitting, f"/paper/{number}?{urlencode({'cleared': which})}")
        case "pause":
            sitting.pause()
            return to(sitting)
        case "hand-in":
            return to(sitting, "/hand-in")
    return to(sitting, f"/paper/{number}")
