"""The first page."""

from flask import Blueprint

from examdrill.web.layouts import page

routes = Blueprint("home", __name__)


@routes.get("/")
def today() -> str:
    return page("home")
