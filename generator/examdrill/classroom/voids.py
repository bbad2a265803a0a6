"""The parts that are taken out for a whole class. A file beside the set's remembers them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec

from examdrill.classroom.report import with_verb
from examdrill.classroom.responses import label_in
from examdrill.errors import UserError
from examdrill.model.cutting import letters_needed
from examdrill.model.sheets import PracticeSet, problem_number
from examdrill.numbers.notation import listing
from examdrill.system.files import Staging

NAME = Path("void.json")

_PROBLEM = re.compile(r"(?:q|question|problem|task)? ?0*([0-9]+)\.?", re.IGNORECASE)


class Voids:
    """`labels` are the set's void parts, with those of `void` and without those of `unvoid`.

    The file has the sheets' ids under each label. So a void lasts when a late student is added,
    and does not pass to another set that takes the folder.
    """

    def __init__(
        self, practice: PracticeSet, folder: Path, void: Iterable[str], unvoid: Iterable[str]
    ) -> None:
        self.path = folder / NAME
        self._practice = practice
        self._ids = {sheet.id for sheet in practice.sheets}
        self._saved = _read(self.path)
        added, removed = _named(void, practice, "--void"), _named(unvoid, practice, "--unvoid")
        if both := sorted(added & removed):
            raise UserError(f"{with_verb(both)} given to both --void and --unvoid.")
        before = {label for label, ids in self._saved.items() if self._ids.intersection(ids)}
        if idle := sorted(removed - before):
            raise UserError(f"--unvoid: {with_verb(idle)} not void.")
        after = (before | added) - removed
        self.labels = [label for label in practice.labels() if label in after]
        self.are_changed = after != before
        self._added = [label for label in self.labels if label not in before]

    def stage(self, staging: Staging) -> None:
        record = {label: set(ids) - self._ids for label, ids in self._saved.items()}
        for label in self.labels:
            record[label] = record.get(label, set()) | self._ids
        kept = {label: sorted(ids) for label, ids in record.items() if ids}
        staging.write(NAME, [msgspec.json.encode(kept), b"\n"])

    def notes(self) -> list[str]:
        """What is void, and what the teacher should know of a part that has just become so."""
        if not self.labels:
            return []
        notes = [
            f"{with_verb(self.labels)} void, and in no total. {self.path} remembers that, until "
            f"you give --unvoid {','.join(self.labels)}."
        ]
        differing = differing_parts(self._practice) if self._added else set()
        for label in self._added:
            if label in differing:
                notes.append(f"{label} does not ask the same on every sheet, and is void on all.")
            if later := self._building_on(label):
                notes.append(
                    f"{with_verb(later)} built on {label}, and still marked. If the fault spreads "
                    f"there, add --void {','.join(later)}."
                )
        return notes

    def _building_on(self, label: str) -> list[str]:
        number, letter = problem_number(label), label[-1]
        later = {
            f"{number}{at}"
            for sheet in self._practice.sheets
            for problem in sheet.problems[number - 1 : number]
            for at, _ in problem.lettered
            if at > letter and letter in letters_needed(problem, at)
        }
        return sorted(later - set(self.labels))


def differing_parts(practice: PracticeSet) -> set[str]:
    """The labels under which sheets ask for different things, and not only with other numbers."""
    asked: dict[str, set[tuple[str, str]]] = defaultdict(set)
    places: dict[tuple[str, str], set[str]] = defaultdict(set)
    for sheet in practice.sheets:
        for label, problem, part in sheet.labelled():
            asked[label].add((problem.question, part.name))
            # A part may be named by its place, but then its prompt is found in other places too.
            places[label[:-1], part.prompt].add(label)
    moved = (labels for labels in places.values() if len(labels) > 1)
    return {label for label, parts in asked.items() if len(parts) > 1}.union(*moved)


def _named(typed: Iterable[str], practice: PracticeSet, flag: str) -> set[str]:
    """A problem's number names all its parts."""
    labels: Sequence[str] = practice.labels()
    named = set()
    for text in (piece.strip() for each in typed for piece in each.split(",")):
        number, label = _PROBLEM.fullmatch(text), label_in(text, practice)
        found = [at for at in labels if at == label or (number and at[:-1] == number[1])]
        if not found:
            span = listing(labels) if len(labels) <= 20 else f"{labels[0]} to {labels[-1]}"
            raise UserError(f"{flag}: this set has no part '{text[:40]}'. Its parts are {span}.")
        named.update(found)
    return named


def _read(path: Path) -> dict[str, list[str]]:
    try:
        return msgspec.json.decode(path.read_text("utf-8-sig"), type=dict[str, list[str]])
    except FileNotFoundError:
        return {}
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise UserError(
            f"{path} says which parts are void, and cannot be read. Delete it, and give --void "
            "again for each."
        ) from None
