"""A browser tab with no script, over Flask's test client, and a part of each kind to work in it."""

from fractions import Fraction

import lxml.html
from werkzeug.datastructures import MultiDict

from examdrill.author import ask
from examdrill.model.parts.counts import Confusion
from examdrill.model.parts.interval import span
from examdrill.study.quiz.rules import Rules
from examdrill.study.quiz.sitting import Sitting, local_time
from tests.generator.study.quiz.learner import ADDED
from tests.support import BANK

WHY = "It was added."
_NAMES = {"a": "First", "b": "Second", "c": "Third"}
# For each kind: how it is asked, and three answers with the cells that give them.
_KINDS = {
    "number": ({"places": 2}, [(Fraction(n, 100), [f"0.{n}"]) for n in (37, 59, 83)]),
    "count": ({}, [(n, [str(n)]) for n in (417, 529, 683)]),
    "choice": ({"options": _NAMES}, [(name, [name.upper()]) for name in "abc"]),
    "cases": (
        {"names": "PQR"},
        [("PR", ["on", "", "on"]), ("", ["", "", "", "on"]), ("Q", ["", "on"])],
    ),
    "counts": (
        {},
        [(Confusion(*range(n, n + 4)), [*map(str, range(n, n + 4))]) for n in (1, 5, 9)],
    ),
    "interval": (
        {},
        [
            (span("(", 1, 2, "]"), ["(", "1", "2", "]"]),
            (span("[", 3, None, ")"), ["[", "3", "inf", ")"]),
            (span("(", None, 4, ")"), ["(", "-inf", "4", ")"]),
        ],
    ),
    "ranking": (
        {},
        [(["P", "QR"], ["1", "3", "3"]), (["R", "Q", "P"], "321"), (["Q", "R", "P"], "312")],
    ),
}
KEYED = tuple(_KINDS)


def part_of(kind, key=0, trap=1):
    """Its key and its trap are those of the kind's three answers."""
    told = {"hints": ["A first nudge.", f"Nudge {key}."], "steps": [f"Step {key}."]}
    if kind == "written":
        model = {"answer": f"Model {key}.", "weak": f"Weak {key}.", "flaw": f"Flaw {key}."}
        return ask.written(kind, "Why?", checklist=[f"Point {key}.", "More."], **model, **told)
    asked, answers = _KINDS[kind]
    traps = [ADDED.gives(answers[trap][0], WHY)]
    return getattr(ask, kind)(kind, "Which?", answer=answers[key][0], traps=traps, **asked, **told)


def cells_of(kind, answer):
    return [f"Words {answer}."] if kind == "written" else _KINDS[kind][1][answer][1]


def begin(store, deck, clock=local_time, **rules):
    """As any front end would."""
    sitting = Sitting.start(deck, Rules(**rules), BANK, store, clock)
    if not sitting.view().posed:
        sitting.next_problem(1)
    return sitting


class Tab:
    """`seen` has the text of every response, with the addresses that it redirected through."""

    def __init__(self, client, sitting=None):
        self.client, self.seen = client, []
        if sitting:
            self.open(f"/sittings/{sitting.id}")

    def open(self, path):
        return self._show(self.client.get(path, follow_redirects=True))

    def reload(self):
        return self.open(self.path)

    def post(self, path, fields):
        return self._show(self.client.post(path, data=fields, follow_redirects=True))

    def fill(self, label, cells):
        for at, cell in enumerate(cells):
            (first, *_) = controls = self.page.xpath("//*[@name=$name]", name=f"{label}.{at}")
            if first.get("type") in ("radio", "checkbox"):
                for control in controls:
                    control.checked = control.get("value", "on") == cell
            else:
                first.value = cell
        return self

    def tick(self, *points):
        for point in points:
            self.page.xpath("//input[@name='point']")[point - 1].checked = True
        return self

    def request(self, words):
        """What the first button that starts with these words would send."""
        button = next(b for b in self.page.iter("button") if _words(b).startswith(words))
        form = next(button.iterancestors("form"))
        pressed = [(button.get("name"), button.get("value"))] if button.get("name") else []
        return form.action, MultiDict([*_values(form), *pressed])

    def press(self, words):
        return self.post(*self.request(words))

    def follow(self, words):
        return self.open(next(a for a in self.page.iter("a") if _words(a) == words).get("href"))

    def autosave(self):
        """As the script does."""
        form = self.page.get_element_by_id("work")
        sent = MultiDict([*_values(form), ("do", "autosave")])
        response = self.client.post(form.action, data=sent)
        self.seen.append(response.text)
        for label, part in response.json["parts"].items():
            form.fields[f"{label}.stamp"] = part["stamp"]
        return response.json["parts"]

    def values(self, label):
        """The part's cells that hold anything."""
        named = _values(self.page.get_element_by_id("work"))
        cells = [(name.partition(f"{label}.")[2], value) for name, value in named]
        return [value.strip() for at, value in cells if (at.isdigit() or at == "text") and value]

    @property
    def text(self):
        return _words(self.page.get_element_by_id("main"))

    @property
    def focus(self):
        (focused,) = self.page.xpath("//*[@autofocus]")
        return focused.get("id") or focused.get("value") or focused.get("name") or focused.tag

    def _show(self, response):
        self.status, self.path = response.status_code, response.request.path
        self.seen.append(" ".join([*(step.location for step in response.history), response.text]))
        self.page = lxml.html.fromstring(response.text)
        return self


def _words(element):
    return " ".join(element.text_content().split())


def _values(form):
    return [(name, (value or "").replace("\n", "\r\n")) for name, value in form.form_values()]
