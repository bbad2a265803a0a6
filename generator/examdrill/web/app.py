"""The Flask application: the gate, the screens, and the pages for what goes wrong."""

from flask import Flask, request
from werkzeug.exceptions import HTTPException

from examdrill.errors import UserError
from examdrill.pages.layouts import BUILT_IN
from examdrill.study.progress.database import StoreError
from examdrill.web.desk import Desk
from examdrill.web.gate import MAX_REQUEST_BYTES, Gate, protected
from examdrill.web.layouts import page
from examdrill.web.screens import (
    exams,
    home,
    plan,
    practice,
    progress,
    sittings,
    topics,
    worksheets,
)

_SCREENS = (home, plan, topics, progress, worksheets, sittings, practice, exams)
_FAULTS = {
    404: ("There is no such page", "The address may be mistyped, or its page may have gone."),
    405: ("There is no such page", "This address only takes what a form sends."),
    413: (
        "That is too much to send",
        f"A request holds at most {MAX_REQUEST_BYTES:,} bytes. Go back, and shorten your text.",
    ),
    500: (
        "Something went wrong",
        "This is a fault in examdrill, and its terminal has the details. The answers that you "
        "have given are saved.",
    ),
}
_UNREAD = ("That could not be read", "Go back, reload the page and try again.")


def create_app(desk: Desk, gate: Gate) -> Flask:
    app = Flask(__name__, static_folder=BUILT_IN / "web/static")
    app.config |= dict.fromkeys(("MAX_CONTENT_LENGTH", "MAX_FORM_MEMORY_SIZE"), MAX_REQUEST_BYTES)
    app.extensions["desk"] = desk
    app.before_request(gate.check)
    app.after_request(protected)
    app.add_url_rule("/alive", "alive", lambda: ("", 204))
    for screens in _SCREENS:
        app.register_blueprint(screens.routes)
    app.register_error_handler(HTTPException, _fault)
    app.register_error_handler(UserError, _user_error)
    return app


def _fault(error: HTTPException) -> tuple[str, int]:
    status = error.code or 500
    heading, message = _FAULTS.get(status, _UNREAD)
    return page("error", heading=heading, message=message), status


def _user_error(error: UserError) -> tuple[str, int]:
    if isinstance(error, StoreError):
        message = f"{error.fault} Then reload this page, and if it stays, start examdrill again."
        return page("error", heading="Your progress cannot be used", message=message), 503
    heading = "That cannot be shown" if request.method == "GET" else "That cannot be done"
    return page("error", heading=heading, message=error.fault), 400
