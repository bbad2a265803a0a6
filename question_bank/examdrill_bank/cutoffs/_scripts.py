"""A short threshold script: its lines in R and in Python, and what each line does."""

import operator
from collections.abc import Callable
from decimal import Decimal
from typing import Literal, NamedTuple

from examdrill.author import Worked, fmt

Language = Literal["R", "Python"]
Comparison = Literal[">=", ">", "<=", "<"]
Counted = Literal["yes", "no", "tp", "fp", "fn", "tn"]
Style = Literal["separator", "default", "joined"]
Value = Decimal | int | tuple[Decimal, ...] | tuple[int, ...] | tuple[str, ...]


class Test(NamedTuple):
    """`other_edge` differs only for a score equal to the cutoff; `opposite` differs for all."""

    passes: Callable[[Decimal, Decimal], bool]
    worked: Callable[[Worked, Worked], Worked]
    words: str
    other_edge: Comparison
    opposite: Comparison


TESTS: dict[Comparison, Test] = {
    ">=": Test(operator.ge, Worked.at_least, "at least", ">", "<"),
    ">": Test(operator.gt, Worked.above, "strictly above", ">=", "<="),
    "<=": Test(operator.le, lambda s, c: c.at_least(s), "at most", "<", ">"),
    "<": Test(operator.lt, lambda s, c: c.above(s), "strictly below", "<=", ">="),
}
# The label, and the outcome if any, that a case needs in order to be counted.
CONDITIONS: dict[Counted, tuple[str, int | None]] = {
    "yes": ("yes", None),
    "no": ("no", None),
    "tp": ("yes", 1),
    "fp": ("yes", 0),
    "fn": ("no", 1),
    "tn": ("no", 0),
}


class Print(NamedTuple):
    """A last line, with TAG for what is counted, and how it joins its pieces."""

    code: str
    joining: str


_BY_SEP = "puts `sep`, here a colon, between its pieces, and nothing else."
_BY_SPACE = "puts one space between its pieces."
PRINTS: dict[Language, dict[Style, Print]] = {
    "R": {
        "separator": Print('cat(paste("TAG", n, sep = ":"))', f"`paste` {_BY_SEP}"),
        "default": Print('cat(paste("TAG:", n))', f"With no `sep`, `paste` {_BY_SPACE}"),
        "joined": Print('cat(paste0("TAG:", n))', "`paste0` puts nothing between its pieces."),
    },
    "Python": {
        "separator": Print('print("TAG", n, sep=":")', f"`print` {_BY_SEP}"),
        "default": Print('print("TAG:", n)', f"With no `sep`, `print` {_BY_SPACE}"),
        "joined": Print(
            'print("TAG:" + str(n))', "`+` joins two strings with nothing between them."
        ),
    },
}


class Assignment(NamedTuple):
    code: str
    variable: str
    value: Value


class Script(NamedTuple):
    """`sort_index` picks the cutoff from the sorted scores; `late` puts updates after the labels.

    The only arithmetic is halving, which floats do exactly, so a real run agrees with this one.
    """

    language: Language
    scores: tuple[Decimal, ...]
    outcomes: tuple[int, ...]
    cutoff: Decimal
    sort_index: int | None
    comparison: Comparison
    new_cutoff: Decimal | None
    halved: bool
    late: bool
    counted: Counted
    style: Style

    @property
    def tested(self) -> tuple[tuple[Decimal, ...], Decimal]:
        """The scores and the cutoff at the moment when the labels are made."""
        if self.late:
            return self.scores, self.cutoff
        cutoff = self.cutoff if self.new_cutoff is None else self.new_cutoff
        return self._halves if self.halved else self.scores, cutoff

    @property
    def labels(self) -> tuple[str, ...]:
        scores, c = self.tested
        return tuple(["yes" if TESTS[self.comparison].passes(s, c) else "no" for s in scores])

    @property
    def updated(self) -> list[str]:
        """The variables that are assigned twice."""
        updates = {"cutoff": self.new_cutoff is not None, "prob": self.halved}
        return [variable for variable, is_updated in updates.items() if is_updated]

    @property
    def eligible(self) -> list[int]:
        """The positions, from 0, of the cases whose outcome lets them be counted."""
        _, outcome = CONDITIONS[self.counted]
        return [
            i for i in range(len(self.scores)) if outcome is None or self.outcomes[i] == outcome
        ]

    @property
    def matches(self) -> list[int]:
        """The positions of those that are counted."""
        (wanted, _), labels = CONDITIONS[self.counted], self.labels
        return [i for i in self.eligible if labels[i] == wanted]

    @property
    def print_line(self) -> str:
        return PRINTS[self.language][self.style].code.replace("TAG", self.counted)

    @property
    def lines(self) -> list[str]:
        return [*(assignment.code for assignment in self.assignments), self.print_line]

    @property
    def assignments(self) -> list[Assignment]:
        """Every line but the last, which prints."""
        wanted, outcome = CONDITIONS[self.counted]
        data = [self._vector("prob", self.scores)]
        count = f'sum(label == "{wanted}")', f'label.count("{wanted}")'
        if outcome is not None:
            data.append(self._vector("actual", self.outcomes))
            count = (
                f'sum(label == "{wanted}" & actual == {outcome})',
                f'sum(x == "{wanted}" and y == {outcome} for x, y in zip(label, actual))',
            )
        source = fmt.num(self.cutoff), fmt.num(self.cutoff)
        if self.sort_index is not None:
            source = (
                f"sort(prob, decreasing = TRUE)[{self.sort_index}]",
                f"sorted(prob, reverse=True)[{self.sort_index}]",
            )
        updates = []
        if self.new_cutoff is not None:
            written = fmt.num(self.new_cutoff)
            updates.append(self._set("cutoff", self.new_cutoff, written, written))
        if self.halved:
            updates.append(self._set("prob", self._halves, "prob / 2", "[p / 2 for p in prob]"))
        labelling = self._set(
            "label",
            self.labels,
            f'ifelse(prob {self.comparison} cutoff, "yes", "no")',
            f'["yes" if p {self.comparison} cutoff else "no" for p in prob]',
        )
        return [
            *data,
            self._set("cutoff", self.cutoff, *source),
            *([labelling, *updates] if self.late else [*updates, labelling]),
            self._set("n", len(self.matches), *count),
        ]

    @property
    def _halves(self) -> tuple[Decimal, ...]:
        return tuple([score / 2 for score in self.scores])

    def _set(self, variable: str, value: Value, r: str, python: str) -> Assignment:
        code = f"{variable} <- {r}" if self.language == "R" else f"{variable} = {python}"
        return Assignment(code, variable, value)

    def _vector(self, variable: str, values: tuple[Decimal, ...] | tuple[int, ...]) -> Assignment:
        items = ", ".join(map(fmt.num, values))
        return self._set(variable, values, f"c({items})", f"[{items}]")
