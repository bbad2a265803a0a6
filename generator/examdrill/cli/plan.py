from contextlib import nullcontext, suppress
from typing import TYPE_CHECKING

import click

from examdrill.cli import options
from examdrill.cli.output import say
from examdrill.errors import UserError

if TYPE_CHECKING:
    from datetime import date

    from examdrill.study.progress.plan import Plan


@click.command("plan")
@click.argument("exam", required=False)
@click.option("--date", "day", metavar="YYYY-MM-DD", help="The day of the exam.")
@click.option("--minutes", type=float, metavar="M", help="Minutes a day.  [default: 30]")
@click.option("--clear", is_flag=True, help="End the plan. Your history stays.")
@options.bank_option
def command(exam: str | None, day: str | None, minutes: float | None, clear: bool) -> None:
    """Set, show or end your plan for an exam.

    With a plan, `examdrill quiz` follows the exam's syllabus and fits your minutes a day, every
    review falls before the exam, and `examdrill progress` shows your readiness.

    \b
    Examples:
      examdrill plan pa --date 2030-04-16 --minutes 45
      examdrill plan --minutes 20
      examdrill plan
      examdrill plan --clear
    """
    from datetime import date

    from examdrill.study.progress import plan as plans

    path, today = plans.plan_path(), date.today()
    is_change = any(value is not None for value in (exam, day, minutes))
    if clear:
        if is_change:
            raise UserError("--clear ends the plan, so EXAM, --date and --minutes do not apply.")
        had_one = path.exists()
        path.unlink(missing_ok=True)
        say("The plan is ended. Your history stays." if had_one else "There was no plan.")
        return
    options.require_minutes(minutes)
    bank, plan = options.open_bank(), None
    # Naming the exam is how a damaged plan is replaced.
    with nullcontext() if exam is None else suppress(UserError):
        plan = plans.load(path)
    if is_change:
        named = None if exam is None else bank.exam(exam).id
        plan = plans.changed(
            plan, named, None if day is None else plans.read_day(day), minutes, today
        )
        plans.save(plan, path)
    if plan:
        known = bank.exams.get(plan.exam)
        _say_plan(plan, known.title if known else "An exam that no bank here has", today)
    else:
        say("There is no plan. Make one with: examdrill plan EXAM --date YYYY-MM-DD --minutes M")
        say(f"The exams are: {', '.join(bank.exams)}.")


def _say_plan(plan: "Plan", title: str, today: "date") -> None:
    from examdrill.terminal.progress import exam_day

    say(f"{title} ({plan.exam}), {plan.minutes:g} minute{'s' * (plan.minutes != 1)} a day.")
    say(exam_day(plan, today))
    say("Each day, run: examdrill quiz")
