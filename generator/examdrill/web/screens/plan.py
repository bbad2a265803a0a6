"""Making, changing and ending the plan."""

from collections.abc import Mapping

from flask import Blueprint, redirect, request
from werkzeug import Response

from examdrill.errors import UserError
from examdrill.study.progress import plan as plans
from examdrill.web.desk import desk
from examdrill.web.forms import amount
from examdrill.web.layouts import page

routes = Blueprint("plan", __name__)


@routes.get("/plan")
def show() -> str:
    if not (plan := desk().plan()):
        return plan_form({})
    is_ahead = plan.day and plan.day >= desk().today()
    day = str(plan.day) if is_ahead else ""
    return plan_form({"exam": plan.exam, "date": day, "minutes": f"{plan.minutes:g}"})


@routes.post("/plan")
def change() -> Response | tuple[str, int]:
    here, form = desk(), request.form
    try:
        if not form.get("exam"):
            raise UserError("Choose an exam.")
        exam = here.bank.exam(form["exam"]).id
        day = plans.read_day(form["date"]) if form.get("date", "").strip() else None
        typed = form.get("minutes", "").strip()
        minutes = amount(typed, "The minutes a day", plans.MAX_MINUTES) if typed else None
        # The form holds the whole plan, so an empty date is no date.
        plans.save(plans.changed(None, exam, day, minutes, here.today()), plans.plan_path())
    except UserError as error:
        return plan_form(form, error=error.fault), 400
    return redirect("/", 303)


@routes.post("/plan/skip")
def skip() -> Response:
    desk().has_declined_a_plan = True
    return redirect("/", 303)


@routes.post("/plan/end")
def end() -> Response:
    plans.plan_path().unlink(missing_ok=True)
    return skip()


def plan_form(fields: Mapping[str, str], *, error: str = "", is_welcome: bool = False) -> str:
    return page(
        "plan",
        fields={
            "exam": "",
            "date": "",
            "minutes": str(plans.USUAL_MINUTES),
            **dict(fields.items()),
        },
        error=error,
        is_welcome=is_welcome,
        has_plan=plans.plan_path().exists(),
        most_minutes=plans.MAX_MINUTES,
    )
