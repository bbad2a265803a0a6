"""What every system's writer is given."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from examdrill.bank.choices import with_choices
from examdrill.export.forms import Form, chosen, undefined_parts
from examdrill.export.pages import Pages
from examdrill.export.variants import Variant
from examdrill.model.parts import AnyPart
from examdrill.numbers.notation import counted

# Gives a system's own form for a part, if it has one. The flag says that it may be undefined.
OwnForm = Callable[[Variant, AnyPart, bool], Form | None]


class Job(NamedTuple):
    title: str
    variants: Sequence[Variant]
    choices: bool
    pages: Pages
    warn: Callable[[str], None]
    progress: Callable[[Iterable[Variant], int, str], Iterator[Variant]]

    def each(self) -> Iterator[Variant]:
        return self.progress(self.variants, len(self.variants), "Writing")

    def with_forms(self, own_form: OwnForm) -> Iterator[tuple[Variant, list[Form]]]:
        """Each variant with a form for each part: the system's own, or else a choice."""
        undefined = undefined_parts([variant.problem for variant in self.variants])
        unmarked = 0
        for variant in self.each():
            problem = variant.problem
            offers = (with_choices(problem) if self.choices else problem).parts
            forms = [
                own_form(variant, offered, (problem.question, part.name) in undefined)
                or chosen(problem, part, offered)
                for part, offered in zip(problem.parts, offers, strict=True)
            ]
            unmarked += len({form.field is None for form in forms}) > 1
            yield variant, forms
        if unmarked:
            self.warn(
                f"In {counted(unmarked, 'variant')}, a written part carries no marks: students "
                "check it against the model answer."
            )
