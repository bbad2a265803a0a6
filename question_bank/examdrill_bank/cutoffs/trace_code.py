from decimal import Decimal
from functools import cached_property
from random import Random
from typing import Literal, Self

from examdrill.author import (
    AnyPart,
    Code,
    Level,
    Misconception,
    Problem,
    Question,
    Table,
    Trap,
    ask,
    given,
    listing,
    num,
    places_shown,
    require,
    table,
)
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.mistakes import FLAGGED_LOW, WRONG_SIDE
from examdrill_bank.common.scenarios import scored_cases as scored
from examdrill_bank.common.scenarios.scored_cases import SCALES, SETTINGS, SettingName
from examdrill_bank.cutoffs._scripts import (
    CONDITIONS,
    TESTS,
    Comparison,
    Counted,
    Language,
    Script,
    Style,
    Value,
)

LIVE_LABELS = Misconception("labels-update-themselves", "Expecting labels to update themselves")
STALE_VALUE = Misconception("used-overwritten-value", "Using a value that has been overwritten")
INDEX_BASE = Misconception("wrong-index-base", "Counting positions from the wrong number")
UNSORTED = Misconception("skipped-the-sort", "Indexing the scores before they are sorted")
SORTED_UP = Misconception("sorted-upwards", "Sorting from the lowest score")
AS_USUAL = Misconception("assumed-usual-rule", "Reading the usual rule into the code")
OTHER_LABEL = Misconception("counted-other-label", "Counting the other label")
ONE_CONDITION = Misconception("dropped-a-condition", "Testing only one of two conditions")
COUNTED_ALL = Misconception("counted-every-test", "Counting the tests, not the true ones")
SPACING = Misconception("misread-separator", "Misreading what is printed between the pieces")

NAMES = "ABCDEFGH"
# Floats tell decimals of this length apart, and put them in the right order.
MOST_PLACES = 4
# The solution puts three more characters before each line.
LONGEST_LINE = 69
JOINS: dict[tuple[Language, Style], str] = {
    ("R", "separator"): "`paste` puts `sep`, here a colon, between its pieces, and nothing else.",
    ("R", "default"): "With no `sep`, `paste` puts one space between its pieces.",
    ("R", "joined"): "`paste0` puts nothing between its pieces.",
    (
        "Python",
        "separator",
    ): "`print` puts `sep`, here a colon, between its pieces, and nothing else.",
    ("Python", "default"): "With no `sep`, `print` puts one space between its pieces.",
    ("Python", "joined"): "`+` joins two strings with nothing between them.",
}


class TraceCode(Question):
    """Trace a short R or Python script that labels scores, counts them and prints a line."""

    title = "Reading a script"
    catches = (WRONG_SIDE, LIVE_LABELS, STALE_VALUE, INDEX_BASE)

    scores: tuple[Decimal, ...] = given("The probabilities, 2 to 8 of them, to 4 places or fewer.")
    cutoff: Decimal | None = given("The cutoff, unless 'index' is given.", default=None)
    index: int | None = given(
        "Take the cutoff from the scores, sorted downwards, at this index as the language reads "
        "it.",
        default=None,
    )
    language: Language = given("The script's language.", default="R")
    comparison: Comparison = given('The test that earns a "yes".', default=">=")
    new_cutoff: Decimal | None = given("A second value to assign to the cutoff.", default=None)
    halved: bool = given("Add a line that halves the scores.", default=False)
    late: bool = given("Make those two changes after the labels, not before.", default=False)
    counted: Counted = given("A label to count, or a cell of the confusion matrix.", default="yes")
    outcomes: tuple[Literal[0, 1], ...] = given("The outcomes, if a cell is counted.", default=())
    style: Style = given("How the last line joins its pieces.", default="separator")
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        at, notch = SCALES["probability"].at, scored.draw_cutoff(rng)
        language: Language = rng.choice(["R", "Python"])
        above = rng.randint(1, 3)
        notches = [*scored.notches_around(rng, notch, above=above, below=4 - above), notch]
        halved, new_notch = level == "medium" and rng.random() < 0.4, None
        if halved:
            # Even notches halve to two places. Of those that pass, some would not if halved.
            notch, high = rng.randrange(20, 41, 2), rng.randint(1, 2)
            notches = [
                rng.randrange(4, notch, 2),
                *rng.sample(range(notch, 2 * notch, 2), 4 - high),
                *rng.sample(range(2 * notch, 99, 2), high),
            ]
        elif level == "medium":
            # The new cutoff is just past the next score up or down, so some label depends on it.
            next_up, next_down = notches[above - 1 : above + 1]
            new_notch = rng.choice([next_up + 2, next_down - 2])
        elif level == "hard":
            notches = rng.sample(range(5, 96), 5)
        rows = scored.named(rng, notches)
        comparisons: list[Comparison] = (
            [">=", ">=", ">"] if level == "easy" else [">=", ">", *TESTS]
        )
        counts: list[Counted] = (
            ["tp", "fp", "fn", "tn"] if level == "hard" else ["yes", "yes", "no"]
        )
        styles: list[Style] = ["separator", "default", "default", "joined"]
        return cls(
            scores=tuple(map(at, rows.values())),
            cutoff=None if level == "hard" else at(notch),
            index=rng.randint(2, 4) - (language == "Python") if level == "hard" else None,
            language=language,
            comparison=rng.choice(comparisons),
            new_cutoff=None if new_notch is None else at(new_notch),
            halved=halved,
            late=level == "medium" and rng.random() < 0.5,
            counted=rng.choice(counts),
            outcomes=tuple(scored.draw_outcomes(rng, rows).values()) if level == "hard" else (),
            style=rng.choice(styles),
            setting=draw_setting(rng, SETTINGS),
        )

    def validate(self) -> None:
        size = len(self.scores)
        require(2 <= size <= len(NAMES), "scores", f"needs 2 to {len(NAMES)} probabilities")
        numbers = {"scores": self.scores, "cutoff": [self.cutoff], "new_cutoff": [self.new_cutoff]}
        for field, values in numbers.items():
            for value in values:
                if value is not None:
                    require(0 <= value <= 1, field, f"has {num(value)}, which is not from 0 to 1")
                    places = places_shown(value)
                    require(places <= MOST_PLACES, field, f"may have {MOST_PLACES} places at most")
        require(
            (self.cutoff is None) != (self.index is None),
            "cutoff",
            "or 'index' is needed, but not both",
        )
        if self.index is not None:
            first, last = self._first_index, self._first_index + size - 1
            require(
                first <= self.index <= last,
                "index",
                f"must be from {first} to {last} in {self.language}",
            )
        if CONDITIONS[self.counted][1] is None:
            require(not self.outcomes, "outcomes", "is used only if 'counted' is tp, fp, fn or tn")
        else:
            require(
                len(self.outcomes) == size, "outcomes", f"needs {size} values, one for each score"
            )
        is_short = len(self._script.lines[0]) <= LONGEST_LINE
        require(is_short, "scores", "is too long for one line: give fewer scores or fewer places")

    def pose(self) -> Problem:
        setting, script, names = SETTINGS[self.setting], self._script, self._names
        parts = [self._labels_part(), self._count_part(), self._printed_part()]
        if self.index is not None:
            parts.insert(0, self._cutoff_part(self.index))
        yes = script.labels.count("yes")
        return Problem(
            stem=[
                f"{setting.story} In this {self.language} script, each "
                f"{'vector' if self.language == 'R' else 'list'} holds the values for "
                f"{setting.cases} {listing(names)}, in that order.",
                Code("\n".join(script.lines)),
            ],
            parts=parts,
            review=[
                Code("\n".join(f"{n}  {code}" for n, code in enumerate(script.lines, 1))),
                self._trace(),
            ],
            check=f'`label` holds {yes} "yes" and {len(names) - yes} "no": one label for each of '
            f"the {len(names)} {setting.cases}.",
        )

    @property
    def _names(self) -> str:
        return NAMES[: len(self.scores)]

    @property
    def _first_index(self) -> int:
        return 1 if self.language == "R" else 0

    @property
    def _updated(self) -> list[str]:
        return ["`cutoff`"] * (self.new_cutoff is not None) + ["`prob`"] * self.halved

    @cached_property
    def _script(self) -> Script:
        ordered = sorted(self.scores, reverse=True)
        return Script(
            self.language,
            self.scores,
            self.outcomes,
            ordered[self.index - self._first_index]
            if self.index is not None
            else self.cutoff or Decimal(0),
            self.index,
            self.comparison,
            self.new_cutoff,
            self.halved,
            self.late,
            self.counted,
            self.style,
        )

    def _misreadings(self) -> list[Trap[Script]]:
        """The scripts that a learner might trace in place of this one."""
        script, test = self._script, TESTS[self.comparison]
        traps = []
        if changed := listing(self._updated, ""):
            mistake, why = (
                (LIVE_LABELS, f"`label` was made before {changed} changed, and is not made again.")
                if self.late
                else (STALE_VALUE, f"An earlier line changes {changed} before `label` is made.")
            )
            traps.append(mistake.gives(script._replace(late=not self.late), why))
        equality = "includes" if "=" in self.comparison else "excludes"
        mistake, end = (AS_USUAL, "low") if "<" in self.comparison else (FLAGGED_LOW, "high")
        return [
            *traps,
            WRONG_SIDE.gives(
                script._replace(comparison=test.other_edge),
                f"The test `{self.comparison}` {equality} a score that equals the cutoff.",
            ),
            mistake.gives(
                script._replace(comparison=test.opposite),
                f'The test is `{self.comparison}`, so it is a {end} score that gets "yes".',
            ),
        ]

    def _with_yes(self, script: Script) -> list[str]:
        return [
            name for name, label in zip(self._names, script.labels, strict=True) if label == "yes"
        ]

    def _cutoff_part(self, index: int) -> AnyPart:
        ordered, first = sorted(self.scores, reverse=True), self._first_index
        place, other = index - first, index - (1 - first)
        counting = f"{self.language} counts positions from {first}"
        return ask.number(
            "cutoff",
            "What value does the line that sorts `prob` assign to `cutoff`?",
            answer=ordered[place],
            unit="",
            called=("cutoff",),
            within=(0, 1),
            traps=[
                INDEX_BASE.gives(
                    ordered[other] if 0 <= other < len(ordered) else None,
                    f"{counting}, so `[{first}]` is the first value.",
                ),
                UNSORTED.gives(self.scores[place], f"`[{index}]` is applied to the sorted values."),
                SORTED_UP.gives(ordered[-1 - place], "This sort puts the highest score first."),
            ],
            hints=["Write out the sorted values. Which index does this language give the first?"],
            steps=[
                f"The sort gives {', '.join(map(num, ordered))}, and leaves `prob` as it was.",
                f"{counting}, so `[{index}]` is value number {place + 1}.",
            ],
        )

    def _labels_part(self) -> AnyPart:
        script = self._script
        scores, cutoff = script.tested
        passing = self._with_yes(script)
        is_updated_late = self.late and self._updated
        return ask.cases(
            "labels",
            f'When the script ends, which {SETTINGS[self.setting].cases} have "yes" in `label`?',
            names=self._names,
            answer=passing,
            unit=SETTINGS[self.setting].unit_of(),
            traps=[Trap(m, s and self._with_yes(s), why) for m, s, why in self._misreadings()],
            hints=[
                "Go down the script one line at a time, and write down each variable as it is set.",
                "A line uses the values that the variables have at that moment.",
            ],
            steps=[
                f"When `label` is made, `prob` is {', '.join(map(num, scores))} and `cutoff` is "
                f"{num(cutoff)}.",
                f'A value gets "yes" if it is {TESTS[self.comparison].words} {num(cutoff)}, so '
                f"`label` is {', '.join(script.labels)}.",
                *(
                    ["No later line assigns to `label`, so it does not change."]
                    if is_updated_late
                    else []
                ),
            ],
        )

    def _count_traps(self) -> list[Trap[int]]:
        script, (wanted, outcome) = self._script, CONDITIONS[self.counted]
        labelled = script.labels.count(wanted)
        traps = [Trap(m, s and len(s.matches), why) for m, s, why in self._misreadings()]
        if outcome is None:
            own = OTHER_LABEL.gives(len(self.scores) - labelled, f'The line counts "{wanted}".')
        else:
            own = ONE_CONDITION.gives(
                labelled, f'That counts every "{wanted}", but `actual` must also be {outcome}.'
            )
        return [traps[0], own, *traps[1:]]

    def _count_part(self) -> AnyPart:
        script, (wanted, outcome) = self._script, CONDITIONS[self.counted]
        eligible = [
            i for i in range(len(self.scores)) if outcome is None or self.outcomes[i] == outcome
        ]
        terms = [f"[labels.{i}]" if wanted == "yes" else f"(1-[labels.{i}])" for i in eligible]
        also = "" if outcome is None else f" and whose `actual` is {outcome}"
        return ask.count(
            "count",
            "What is `n`?",
            answer=len(script.matches),
            unit=SETTINGS[self.setting].unit_of(),
            within=(0, len(self.scores)),
            carry="+".join(terms),
            traps=[
                *self._count_traps(),
                COUNTED_ALL.gives(
                    len(self.scores) if self.language == "R" or self.outcomes else None,
                    "`sum` adds 1 for each true test and 0 for each false one.",
                ),
            ],
            hints=[
                "Put the line that sets `n` into words: what must be true of a case that counts?"
            ],
            steps=[
                f'`n` counts the {SETTINGS[self.setting].cases} whose label is "{wanted}"{also}: '
                f"{listing(self._names[i] for i in script.matches)}."
            ],
        )

    def _printed_part(self) -> AnyPart:
        n, joining = len(self._script.matches), JOINS[self.language, self.style]
        gap, other_gap = (" ", "") if self.style == "default" else ("", " ")
        slips = [trap for trap in self._count_traps() if trap.value != n]
        spare = Random(repr(self)).sample(range(len(self.scores) + 1), 3)
        # Three counts in both spacings, so that the options do not tell which count is right.
        counts = sorted(list(dict.fromkeys([n, *(t.value or 0 for t in slips[:1]), *spare]))[:3])
        lines = {(count, g): f"{self.counted}:{g}{count}" for count in counts for g in ("", " ")}
        return ask.choice(
            "printed",
            "What exactly does the script print? Mind the spaces.",
            options={line: f"`{line}`" for line in lines.values()},
            answer=lines[n, gap],
            traps=[
                SPACING.gives(lines[n, other_gap], joining),
                *(Trap(m, lines.get((count or 0, gap)), why) for m, count, why in slips),
            ],
            hints=["List the pieces that the last line joins. What goes between them?"],
            steps=[f"The last line is `{self._script.print_line}`, and `n` is {n}.", joining],
        )

    def _trace(self) -> Table:
        assignments = self._script.assignments
        state = dict.fromkeys([assignment.variable for assignment in assignments], "")
        rows = []
        for number, (_, variable, value) in enumerate(assignments, 1):
            state[variable] = _shown(value)
            rows.append([str(number), *{**state, variable: f"**{state[variable]}**"}.values()])
        return table(
            ["Line", *(f"`{variable}`" for variable in state)],
            rows,
            align="l" * (len(state) + 1),
            caption="Each variable after each line. The last line only prints.",
        )


def _shown(value: Value) -> str:
    items = value if isinstance(value, tuple) else (value,)
    return " ".join([item if isinstance(item, str) else num(item) for item in items])
