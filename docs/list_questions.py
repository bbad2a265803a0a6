"""Writes questions.md from the bank: python docs/list_questions.py"""

import dataclasses
import json
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from types import NoneType
from typing import Any, Literal, get_args, get_origin, get_type_hints

from examdrill.bank import drawing
from examdrill.bank.discovery import Bank, Entry
from examdrill.bank.values import MAX_DIGITS, MAX_ENTRIES, MAX_PLACES, fields_of

PAGE = Path(__file__).with_name("questions.md")

_INTRODUCTION = f"""\
# The questions

This page is written from the bank by `python docs/list_questions.py`, and a test keeps it current.

To pose a question on a textbook's numbers, put its fields in a JSON file and run
`examdrill show ID --given FILE --solution`, or `make`. A field with a default can be left out. The
`given` of any problem in a [set file](set-file.md) is also such a file.

Numbers are read exactly as written, quoted or not, with up to {MAX_DIGITS} digits before the point
and {MAX_PLACES} after it. A table or list has at most {MAX_ENTRIES} entries, and text cannot hold
`\\`, `$`, `*` or a backtick. A missing or impossible value is refused by its field's name.
"""
_SIMPLE = {Decimal: "number", int: "whole number", bool: "true or false", str: "text"}
_MOST_OPTIONS = 12


def page() -> str:
    bank = Bank()
    lines = [_INTRODUCTION, "| Topic | Question | The learner must |", "| --- | --- | --- |"]
    for entry in bank.entries.values():
        task = (entry.question.__doc__ or "").splitlines()[0]
        lines.append(f"| `{entry.topic}` | [`{entry.id}`](#{entry.id}) | {task} |")
    for topic in bank.topics.values():
        lines += ["", f"## {topic.title}"]
        lines += [line for entry in bank.in_topic(topic.name) for line in _section(entry)]
    return "\n".join(lines) + "\n"


def _section(entry: Entry) -> Iterator[str]:
    types = get_type_hints(entry.question)
    yield from ("", f"### {entry.id}", "", "| Field | Is | Default | Holds |")
    yield "| --- | --- | --- | --- |"
    example = drawing.draw(entry, "easy", "docs").given
    for field in fields_of(entry.question):
        default = ""
        if field.default is not dataclasses.MISSING:
            written = json.dumps(field.default, default=str)
            default = f"`{written}`"
            if json.dumps(example.get(field.name)) == written:
                example.pop(field.name, None)
        doc = field.metadata["doc"].replace("|", r"\|")
        yield f"| `{field.name}` | {_described(types[field.name])} | {default} | {doc} |"
    yield from ("", "```json", json.dumps(example), "```")


def _described(annotation: Any) -> str:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Literal:
        options = [f"`{option}`" for option in arguments]
        return " / ".join(options[:_MOST_OPTIONS] + ["..."] * (len(options) > _MOST_OPTIONS))
    if origin is dict:
        return f"name: {_described(arguments[1])}"
    if origin is tuple:
        return f"[{', '.join('...' if item is ... else _described(item) for item in arguments)}]"
    return _described(arguments[0]) if NoneType in arguments else _SIMPLE[annotation]


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
