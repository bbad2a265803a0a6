"""What every system's writer is given."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from examdrill.choices import with_choices
from examdrill.export.forms import Form, chosen, undefined_parts
from examdrill.export.pages import Pages
from examdrill.export.variants import Variant
from examdrill.notation import listing
from examdrill.parts import AnyPart

# A system's own form for a part, if it has one: the part, and whether it may be undefined.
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
        undefined = undefined_parts([variant.exercise for variant in self.variants])
        unmarked: dict[str, None] = {}
        for variant in self.each():
            exercise = variant.exercise
            offers = (with_choices(exercise) if self.choices else exercise).parts
            forms = [
                own_form(variant, offered, (exercise.question, part.name) in undefined)
                or chosen(exercise, part, offered)
                for part, offered in zip(exercise.parts, offers, strict=True)
            ]
            if len({bool(form.fields) for form in forms}) > 1:
                unmarked[exercise.question] = None
            yield variant, forms
        if unmarked:
            self.warn(
                f"Written parts of {listing(unmarked)} carry no marks: students check them "
                "against the model answer in the feedback."
            )
