"""What the screens of a sitting share: its addresses, its pages, and how it comes to an end."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

from flask import abort, jsonify, make_response, redirect, request
from werkzeug import Response

from examdrill.study.quiz.rules import NotAllowed, TimeUp
from examdrill.study.quiz.sitting import Sitting
from examdrill.web.answers import Setback, sent_for, stamp_of, standing
from examdrill.web.desk import desk
from examdrill.web.forms import whole_number
from examdrill.web.layouts import page

_MOST = 1_000_000


def to(sitting: Sitting, path: str = "") -> Response:
    """With no path, to wherever the sitting now stands."""
    return redirect(f"/sittings/{sitting.id}{path}", 303)


def screen(layout: str, sitting: Sitting, /, status: int = 200, **context: object) -> Response:
    """Its layout also gets the sitting's `view`, its `paper` and the `root` of its addresses."""
    shared = {"view": sitting.view(), "paper": sitting.paper(), "root": f"/sittings/{sitting.id}"}
    return make_response(page(f"sitting/{layout}", **shared, **context), status)


def is_running(sitting: Sitting) -> bool:
    view = sitting.view()
    return view.stage == "working" and not view.paused and view.seconds_left != 0


def number_in(text: str) -> int:
    return whole_number(text, "A number in that form", _MOST)


def points_ticked() -> list[int]:
    return [number_in(point) for point in request.form.getlist("point")]


def hand_in(sitting: Sitting) -> None:
    """It ends there unless there is writing to mark. Another window may have done either."""
    with suppress(NotAllowed):
        sitting.hand_in()
    if not sitting.to_mark():
        with suppress(NotAllowed):
            sitting.end()


@contextmanager
def acting(sitting: Sitting, number: int) -> Iterator[None]:
    """For a problem's form. If it has been sent before, or is too late, the learner is sent on.

    They are first shown any text of it that the sitting does not have.
    """
    with desk().store.turn:
        try:
            yield
        except NotAllowed as refusal:
            if isinstance(refusal, TimeUp):
                hand_in(sitting)
            sent = sent_for(sitting.problem(number), request.form)
            if lost := [each for each in sent if not each.is_kept]:
                is_late = isinstance(refusal, TimeUp) or sitting.view().seconds_left == 0
                abort(screen("untaken", sitting, 409, lost=lost, is_late=is_late))
            abort(to(sitting))


def receipt(sitting: Sitting, number: int, setbacks: Mapping[str, Setback]) -> Response:
    """For the script that saves as the learner types. A part that clashes gets no new stamp."""
    parts = {}
    for sent in sent_for(sitting.problem(number), request.form):
        label, setback = sent.part.label, setbacks.get(sent.part.label)
        is_held = sent.text == standing(sent.part)
        parts[label] = {
            "stamp": stamp_of(sent.text) if is_held else sent.stamp,
            "clash": bool(setback and not setback.note),
            # In an exam, which alone shows this, a keyed part has a draft only if it is unreadable.
            "unread": bool(sent.part.draft),
            "echo": sitting.echo(label, sent.text) if sent.part.status == "open" else "",
        }
    place = next(place for place in sitting.map() if place.number == number)
    return jsonify(parts=parts, progress=place.progress)
