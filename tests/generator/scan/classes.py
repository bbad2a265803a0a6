"""Small classes that have sat a quiz."""

import csv
from pathlib import Path

from examdrill.pages.answer_sheet.geometry import pages_of
from tests.generator.scan.paper import Paper
from tests.support import CORE, run

NAMES = ("Ann Lee", "Bo Ek", "Cy Roy")
CHOICES = (*CORE, "-n", 2, "--choices")
# Between them, these have every kind of part.
MIXED = (*CORE, "log-link-effect", "move-cutoff", "-n", 6, "--level", "hard")
LONG = (*CORE, "-n", 30, "--choices")


def by_the_key(practice, number, page=0):
    """A page on which every choice is right, and every box is empty."""
    sheet = practice.sheets[number]
    before = sum(len(pages_of(earlier)) for earlier in practice.sheets[:number])
    paper, keys = Paper("set", before + page), keys_of(sheet)
    for field in pages_of(sheet)[page]:
        if field.bubbles:
            paper.mark(field.bubbles[ord(keys[field.label]) - ord("A")], "fill")
    return paper


def keys_of(sheet):
    return {label: part.key for label, _, part in sheet.labelled()}


def scan(*files, output="set/responses.csv", ok=True):
    return run("scan", "set", *files, "-o", output, ok=ok)


def table(path="set/responses.csv"):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def answers(row):
    return {label: text for label, text in row.items() if label not in ("sheet", "student")}
