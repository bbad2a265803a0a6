"""Fills the layouts of `web/`, which can call all that the HTML pages' layouts can."""

from functools import cache

import jinja2
from flask import request, url_for

from examdrill.pages.layouts import environment
from examdrill.pages.style import USUAL


def page(layout: str, /, **context: object) -> str:
    return _environment().get_template(f"web/{layout}.html.j2").render(context)


@cache
def _environment() -> jinja2.Environment:
    jinja = environment("html", USUAL, None)
    jinja.globals |= {"served": True, "request": request, "url_for": url_for}
    return jinja
