"""Making a worksheet. Its address holds its order and its seed, so nothing is stored."""

from io import BytesIO
from pathlib import Path
from typing import get_args
from urllib.parse import urlencode

from flask import Blueprint, abort, redirect, request, send_file
from werkzeug import Response
from werkzeug.datastructures import MultiDict

from examdrill.bank.drawing import fresh_seed
from examdrill.bank.request import Request
from examdrill.errors import UserError
from examdrill.model.problem import LEVELS
from examdrill.model.sheets import MAX_TITLE_LENGTH, Paper, PracticeSet, Space
from examdrill.sets.making import Maker, checked_title, minutes_for
from examdrill.sets.recipes.model import Recipe, Settings
from examdrill.web.desk import desk
from examdrill.web.forms import amount, one_of, whole_number
from examdrill.web.layouts import page

routes = Blueprint("worksheets", __name__)

# Someone is waiting for the page. `make` takes more.
_MOST = {"problems": 100, "minutes": 600}
_MOCK = "mock:"
_TYPES = {
    ".pdf": "application/pdf",
    ".docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
}


@routes.get("/worksheets")
def form() -> str:
    plan = desk().plan()
    return _form(request.args or MultiDict({"exam": plan.exam} if plan else {}))


@routes.post("/worksheets")
def make() -> Response | tuple[str, int]:
    fields = MultiDict([(name, value) for name, value in request.form.items(multi=True) if value])
    fields["seed"] = fresh_seed()
    try:
        _drawn(fields)
    except UserError as error:
        return _form(fields, error.fault), 400
    return redirect(f"/worksheets/made?{_query(fields)}", 303)


@routes.get("/worksheets/made")
def made() -> str:
    practice = _drawn(request.args)
    (sheet,) = practice.sheets
    return page(
        "made",
        practice=practice,
        sheet=sheet,
        minutes=minutes_for(practice),
        fields=request.args,
        query=_query(request.args),
    )


@routes.get("/worksheets/made/<name>")
def download(name: str) -> Response:
    from examdrill.pages.printer import Printer
    from examdrill.sets.printing import print_page

    practice, path = _drawn(request.args), Path(name)
    (sheet,) = practice.sheets
    if name in sheet.files:
        # A case's script looks for its data by name.
        return send_file(BytesIO(sheet.files[name].encode()), "text/plain", True, name)
    if path.stem not in ("worksheet", "solutions") or path.suffix not in _TYPES:
        abort(404)
    printer = Printer(desk().templates, desk().bank.warn)
    content = print_page(practice, path.suffix[1:], path.stem, printer)
    saved_as = f"{path.stem}-{sheet.id}{path.suffix}"
    return send_file(BytesIO(content), _TYPES[path.suffix], True, saved_as)


def _form(fields: "MultiDict[str, str]", error: str = "") -> str:
    return page("worksheets", fields=fields, error=error, most_in_title=MAX_TITLE_LENGTH)


def _query(fields: "MultiDict[str, str]") -> str:
    return urlencode(list(fields.items(multi=True)))


def _drawn(fields: "MultiDict[str, str]") -> PracticeSet:
    """What `make` draws for the same order and seed."""
    bank, exam = desk().bank, fields.get("exam") or None
    title = checked_title(fields.get("title", "").strip())
    settings = Settings(
        title=title or Settings().title,
        choices="choices" in fields,
        paper=one_of(fields.get("paper", "letter"), "The paper", get_args(Paper)),
        space=one_of(fields.get("space", "normal"), "The room to write", get_args(Space)),
    )
    maker = Maker(Recipe(settings), fields["seed"], bank.warn)
    if exam and exam.startswith(_MOCK):
        return maker.mock(bank, exam.removeprefix(_MOCK), is_titled=bool(title))
    unit = one_of(fields.get("unit", "problems"), "The length's unit", list(_MOST))
    typed, name = fields.get("length", ""), f"The length in {unit}"
    count = whole_number(typed, name, _MOST[unit]) if unit == "problems" else None
    minutes = None if count else amount(typed, name, _MOST[unit])
    level = one_of(fields["level"], "The level", LEVELS) if fields.get("level") else None
    maker.plan(Request(bank, fields.getlist("what"), level, exam), count, minutes)
    return maker.drawn()
