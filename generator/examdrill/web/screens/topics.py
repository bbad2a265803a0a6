"""The bank's topics: their list, a search, an exam's syllabus, and each one's refresher."""

from flask import Blueprint, abort, request

from examdrill.bank import blueprint
from examdrill.bank.searching import questions_about, topics_about
from examdrill.bank.selection import coded_slot, is_code
from examdrill.errors import UserError
from examdrill.web.contents import listed
from examdrill.web.desk import desk
from examdrill.web.layouts import page

routes = Blueprint("topics", __name__)

_MAX_PHRASE = 200


@routes.get("/topics")
def index() -> str:
    if phrase := request.args.get("q", "").strip()[:_MAX_PHRASE]:
        return _search(phrase)
    return page("topics", standings={topic.id: topic for topic in desk().report().topics})


@routes.get("/topics/exam/<exam>")
def syllabus(exam: str) -> str:
    bank, report = desk().bank, desk().report()
    if exam not in bank.exams:
        abort(404)
    cells = blueprint.Blueprint.of(bank.exams[exam], bank).cells
    under = {
        outcome: listed([cell.entry for cell in cells if cell.outcome == outcome], report)
        for outcome in bank.exams[exam].area_of
    }
    return page("syllabus", exam=bank.exams[exam], under=under)


@routes.get("/topics/<name>")
def topic(name: str) -> str:
    bank = desk().bank
    found = bank.topic(name) or abort(404)
    try:
        refresher, fault = found.refresher().blocks, ""
    except UserError as error:
        refresher, fault = [], error.fault
    questions = listed(bank.in_topic(found.name), desk().report())
    return page("topic", topic=found, refresher=refresher, fault=fault, questions=questions)


def _search(phrase: str) -> str:
    bank, coded, fault = desk().bank, None, ""
    if is_code(bank, phrase):
        try:
            coded = coded_slot(bank, phrase)
        except UserError as error:
            fault = error.fault
    entries = [coded.entry] if coded else questions_about(bank, phrase)
    report = desk().report()
    return page(
        "search",
        phrase=phrase,
        code=coded and coded.code,
        fault=fault,
        topics=topics_about(bank, phrase),
        standings={topic.id: topic for topic in report.topics},
        questions=listed(entries, report),
    )
