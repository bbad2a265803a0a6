"""What WHAT, --level and --for ask for together, and the sheets that answer it."""

from collections.abc import Sequence
from random import Random

from examdrill.bank.blueprint import Blueprint
from examdrill.bank.discovery import Bank, Entry
from examdrill.bank.selection import Slot, Term, arrange, coded_slots, problem_count, terms
from examdrill.model.problem import LEVELS, Level


class Request:
    """With an exam, `terms` hold only the questions on its syllabus, and any codes."""

    def __init__(
        self, bank: Bank, what: Sequence[str], level: Level | None = None, exam: str | None = None
    ) -> None:
        coded_slots(bank, what, level)
        self.level = level
        self.terms = terms(bank, what)
        self.blueprint = None if exam is None else Blueprint.of(bank.exam(exam), bank)
        if self.blueprint and what:
            self.terms = [
                _for_exam(term, f"'{word.partition(':')[0]}'", self.blueprint)
                for term, word in zip(self.terms, what, strict=True)
            ]
        elif self.blueprint:
            self.terms = [Term(self.blueprint.serving(self.entries, "the bank"), None)]

    @property
    def entries(self) -> list[Entry]:
        return list(dict.fromkeys(entry for term in self.terms for entry in term.entries))

    @property
    def keyed_only(self) -> bool:
        """Whether written parts are left out, as they are for an exam that has none."""
        return bool(self.blueprint and not self.blueprint.exam.written)

    @property
    def codes(self) -> list[Slot]:
        fixed = (term.fixed for term in self.terms if term.fixed)
        return [slot._replace(keyed_only=self.keyed_only) for slot in fixed]

    def sheet(self, count: int | None, seed: str) -> list[Slot]:
        """Codes alone keep their order. Among questions, each goes first of those at its level."""
        count, rng = problem_count(self.terms, count), Random(f"plan/{seed}")
        if self.blueprint:
            from examdrill.bank.sampling import sample

            sampled = sample(self.blueprint, self.terms, count, self.level, rng)
            drawn = [slot._replace(keyed_only=self.keyed_only) for slot in sampled]
        else:
            drawn = arrange(self.terms, count, self.level, rng)
        if not drawn:
            return self.codes
        return sorted(self.codes + drawn, key=lambda slot: LEVELS.index(slot.level))


def _for_exam(term: Term, name: str, blueprint: Blueprint) -> Term:
    if term.fixed:
        return term._replace(fixed=term.fixed._replace(area=blueprint.area_of(term.fixed.entry)))
    return term._replace(entries=blueprint.serving(term.entries, name))
