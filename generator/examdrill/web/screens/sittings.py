"""A sitting as a whole: starting it, finding where it stands, its clock and its results."""

from flask import Blueprint, abort, jsonify, redirect, request
from werkzeug import Response

from examdrill.bank.index import facts
from examdrill.bank.selection import MAX_PER_SHEET
from examdrill.model.problem import LEVELS
from examdrill.study.quiz.opening import Order, deck_for
from examdrill.study.quiz.rules import Rules
from examdrill.study.quiz.sitting import Sitting, local_time
from examdrill.study.quiz.words import advice_on
from examdrill.web.desk import desk
from examdrill.web.forms import one_of, whole_number
from examdrill.web.screens.practice import go_on
from examdrill.web.working import hand_in, is_running, number_in, screen, to

routes = Blueprint("sittings", __name__, url_prefix="/sittings")


@routes.post("")
def start() -> Response:
    here, form = desk(), request.form
    if exam := form.get("mock"):
        rules = Rules(exam=True)
        deck = deck_for(Order(mock=exam), rules, here.bank, here.store, None, here.today())
        now = local_time()
        # It starts paused, with none of its time used, so that the rules can be read first.
        sitting = Sitting.start(deck, rules, here.bank, here.store, lambda: now)
        sitting.pause()
        return to(sitting)
    count, level = form.get("count"), form.get("level")
    order = Order(
        what=tuple(form.getlist("what")),
        count=whole_number(count, "The number of problems", MAX_PER_SHEET) if count else None,
        level=one_of(level, "The level", LEVELS) if level else None,
        for_exam=form.get("exam") or None,
        mistake=form.get("mistake") or None,
    )
    rules = Rules(written=bool(form.get("written")))
    deck = deck_for(order, rules, here.bank, here.store, here.plan(), here.today())
    return go_on(Sitting.start(deck, rules, here.bank, here.store), after=0)


@routes.get("/<name>")
def standing(name: str) -> Response:
    sitting = desk().sitting(name)
    view = sitting.view()
    if view.stage == "ended":
        return _results(sitting)
    if is_running(sitting) and view.posed:
        where = f"paper/{view.position}" if view.rules.revisable else f"problems/{view.posed}"
        return to(sitting, f"/{where}")
    if view.stage == "handed in" and (waiting := sitting.to_mark()):
        return to(sitting, f"/marking/{waiting[0].label}")
    return screen("waiting", sitting, overview=sitting.map())


@routes.post("/<name>")
def act(name: str) -> Response:
    sitting = desk().sitting(name)
    with desk().store.turn:
        view = sitting.view()
        match request.form.get("do"):
            case "resume" if view.stage == "working":
                sitting.resume()
                if not view.posed:
                    return go_on(sitting, after=0)
            case "hand-in":
                hand_in(sitting)
            case "end" if view.stage != "ended":
                sitting.end()
            case "discard" if view.stage == "working":
                sitting.discard()
                return redirect("/", 303)
    return to(sitting)


@routes.post("/<name>/tick")
def tick(name: str) -> Response:
    """An open page keeps the clock going, but does not undo a pause.

    One that is in view says which problem it shows, since the back button tells the server nothing.
    """
    sitting = desk().sitting(name)
    with desk().store.turn:
        if "reconnected" in request.form and not sitting.view().paused:
            sitting.resume()
        view = sitting.view()
        if view.stage == "working" and view.seconds_left == 0:
            hand_in(sitting)
        elif is_running(sitting):
            shown = number_in(request.form.get("shown") or str(view.position))
            if view.rules.revisable and shown != view.position:
                sitting.go_to(shown)
            else:
                sitting.tick()
        return jsonify(running=is_running(sitting), left=sitting.view().seconds_left)


@routes.get("/<name>/files/<file>")
def download(name: str, file: str) -> Response:
    paper = desk().sitting(name).paper() or abort(404)
    if (text := dict(paper.files).get(file)) is None:
        abort(404)
    response = Response(text, mimetype="text/csv" if file.endswith(".csv") else "text/plain")
    response.headers.set("Content-Disposition", "attachment", filename=file)
    return response


def _results(sitting: Sitting) -> Response:
    result = sitting.results()
    problems = result.script or [sitting.problem(place.number) for place in sitting.map()]
    advice = advice_on(result, desk().bank)
    titles = {entry.id: facts(entry).title for entry in advice.questions}
    return screen(
        "results", sitting, result=result, problems=problems, advice=advice, titles=titles
    )
