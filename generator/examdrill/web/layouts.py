"""Fills the layouts of `web/`, which can call all that the HTML pages' layouts can."""

from datetime import date
from functools import cache

import jinja2
from flask import request, url_for

from examdrill.markup.prose import printable
from examdrill.model.blocks import sections
from examdrill.pages.layouts import environment
from examdrill.pages.style import USUAL
from examdrill.study.progress import words
from examdrill.study.quiz import words as said
from examdrill.web.desk import desk


def page(layout: str, /, **context: object) -> str:
    """Every layout is also given the `bank` and `today`."""
    template = _environment().get_template(f"web/{layout}.html.j2")
    return template.render({"bank": desk().bank, "today": desk().today(), **context})


@cache
def _environment() -> jinja2.Environment:
    jinja = environment("html", USUAL, None)
    jinja.globals |= {"served": True, "request": request, "url_for": url_for, "said": said}
    jinja.filters |= {
        "whole_percent": words.whole_percent,
        "short": words.short,
        "when": words.when,
        "reading": words.reading_of,
        "of_writing": words.of_writing,
        "self_marking": words.self_marking,
        "sections": sections,
        "day": _day,
        # A bank's plain text, with a book's apostrophes.
        "typeset": lambda text: printable(text).replace("'", "’"),
    }
    return jinja


def _day(day: date, today: date) -> str:
    return f"{day.day} {day:%B}" + (f" {day.year}" if day.year != today.year else "")
