"""The first page: today's practice, readiness and what is due."""

from flask import Blueprint, request

from examdrill.web.contents import listed
from examdrill.web.desk import desk
from examdrill.web.layouts import page
from examdrill.web.screens.plan import plan_form

routes = Blueprint("home", __name__)

# Past this, readiness takes long enough to be noticed, so the page comes first and then fetches it.
_ROWS_AT_ONCE = 2000


@routes.get("/")
def today() -> str:
    here = desk()
    notes: list[str] = []
    plan, rows = here.plan(lambda error: notes.append(error.fault)), here.store.rows()
    unfinished = here.store.shelf.unfinished()
    if not (plan or rows or unfinished or notes or here.has_declined_a_plan):
        return plan_form({}, is_welcome=True)
    at_once = rows <= _ROWS_AT_ONCE or "whole" in request.args
    return page(
        "home",
        plan=plan,
        # The page says in its own words that a plan's date has passed.
        notes=[] if plan else notes,
        unfinished=unfinished,
        is_new=not rows,
        **_standing() if at_once else {"report": None},
    )


@routes.get("/standing")
def standing() -> str:
    return page("standing", **_standing())


def _standing() -> dict[str, object]:
    here = desk()
    report = here.report()
    due = report.exam.due if report.exam else report.due
    return {"report": report, "due": listed(map(here.bank.entry, due), report)}
