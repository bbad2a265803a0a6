from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from random import Random
from typing import Literal, Self

from examdrill.author import CasesDraft, Code, Level, Misconception, Page, Problem, Question, Worked
from examdrill.author import added, fmt, given, require, table, worked
from examdrill_bank.common.businesses.setting import Setting, draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Event
from examdrill_bank.common.mistakes import FLAGGED_LOW, WRONG_SIDE
from examdrill_bank.common.scenarios import scored_cases as scored
from examdrill_bank.cutoffs._scripts import CONDITIONS, PRINTS, TESTS
from examdrill_bank.cutoffs._scripts import Comparison, Counted, Language, Script, Style, Value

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
FIRST_INDEX = {"R": 1, "Python": 0}
# Floats tell decimals of this length apart, and put them in the right order.
MOST_PLACES = 4
# The solution puts three more characters before each line.
LONGEST_LINE = 69


class TraceCode(Question):
    """Trace a short R or Python script that labels scores, counts them and prints a line."""

    title = "Reading a script"
    catches = (WRONG_SIDE, LIVE_LABELS, STALE_VALUE, INDEX_BASE)
    serves = ("pa.4.1", "pa.5.1")

    scores: tuple[Decimal, ...] = given(
        "The probabilities: 2 to 7 of them to 4 places or fewer, or 8 to 3 places or fewer."
    )
    cutoff: Decimal | None = given(
        "The cutoff, from 0 to 1 and to 4 places or fewer, unless 'index' is given.", default=None
    )
    index: int | None = given(
        "Take the cutoff from the scores, sorted downwards, at this index as the language reads "
        "it.",
        default=None,
    )
    language: Language = given("The script's language.", default="R")
    comparison: Comparison = given('The test that earns a "yes".', default=">=")
    new_cutoff: Decimal | None = given("A second such value for the cutoff.", default=None)
    halved: bool = given("Add a line that halves the scores.", default=False)
    late: bool = given("Make those two changes after the labels, not before.", default=False)
    counted: Counted = given("A label to count, or a cell of the confusion matrix.", default="yes")
    outcomes: tuple[Literal[0, 1], ...] = given("The outcomes, if a cell is counted.", default=())
    style: Style = given("How the last line joins its pieces.", default="separator")
    setting: scored.SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        at, notch = scored.SCALES["probability"].at, scored.draw_cutoff(rng)
        language: Language = rng.choice(["R", "Python"])
        above = rng.randint(1, 3)
        notches = [*scored.notches_around(rng, notch, above=above, below=4 - above), notch]
        halved, new_cutoff = level == "medium" and rng.random() < 0.4, None
        comparisons: list[Comparison] = [">=", ">", *TESTS]
        counts: list[Counted] = ["yes", "yes", "no"]
        if level == "easy":
            comparisons = [">=", ">=", ">"]
        elif halved:
            # Even notches halve to two places. Of those that pass, some would not if halved.
            notch, high = rng.randrange(20, 41, 2), rng.randint(1, 2)
            notches = [rng.randrange(4, notch, 2)]
            notches += rng.sample(range(notch, 2 * notch, 2), 4 - high)
            notches += rng.sample(range(2 * notch, 99, 2), high)
        elif level == "medium":
            # The new cutoff is just past the next score up or down, so some label depends on it.
            next_up, next_down = notches[above - 1 : above + 1]
            new_cutoff = at(rng.choice([next_up + 2, next_down - 2]))
        else:
            notches, counts = rng.sample(range(5, 96), 5), ["tp", "fp", "fn", "tn"]
        rows = scored.named(rng, notches)
        styles: list[Style] = ["separator", "default", "default", "joined"]
        return cls(
            scores=tuple(map(at, rows.values())),
            cutoff=None if level == "hard" else at(notch),
            index=rng.randint(1, 3) + FIRST_INDEX[language] if level == "hard" else None,
            language=language,
            comparison=rng.choice(comparisons),
            new_cutoff=new_cutoff,
            halved=halved,
            late=level == "medium" and rng.random() < 0.5,
            counted=rng.choice(counts),
            outcomes=tuple(scored.draw_outcomes(rng, rows).values()) if level == "hard" else (),
            style=rng.choice(styles),
            setting=draw_setting(rng, scored.SETTINGS),
        )

    @property
    def context(self) -> Setting[Event]:
        return scored.SETTINGS[self.setting]

    @property
    def names(self) -> str:
        return NAMES[: len(self.scores)]

    @cached_property
    def script(self) -> Script:
        cutoff = self.cutoff or Decimal(0)
        if self.index is not None:
            cutoff = sorted(self.scores, reverse=True)[self.index - FIRST_INDEX[self.language]]
        return Script(
            language=self.language,
            scores=self.scores,
            outcomes=self.outcomes,
            cutoff=cutoff,
            sort_index=self.index,
            comparison=self.comparison,
            new_cutoff=self.new_cutoff,
            halved=self.halved,
            late=self.late,
            counted=self.counted,
            style=self.style,
        )

    def validate(self) -> None:
        size = len(self.scores)
        require(2 <= size <= len(NAMES), "scores", f"needs 2 to {len(NAMES)} probabilities")
        numbers = [("scores", score) for score in self.scores]
        for field, value in [*numbers, ("cutoff", self.cutoff), ("new_cutoff", self.new_cutoff)]:
            if value is not None:
                require(0 <= value <= 1, field, f"has {fmt.num(value)}, which is not from 0 to 1")
                places = fmt.places_shown(value)
                require(places <= MOST_PLACES, field, f"may have {MOST_PLACES} places at most")
        has_one = (self.cutoff is None) != (self.index is None)
        require(has_one, "cutoff", "or 'index' is needed, but not both")
        if self.index is not None:
            first = FIRST_INDEX[self.language]
            allowed = f"must be from {first} to {first + size - 1} in {self.language}"
            require(first <= self.index < first + size, "index", allowed)
        if CONDITIONS[self.counted][1] is None:
            require(not self.outcomes, "outcomes", "is used only if 'counted' is tp, fp, fn or tn")
        else:
            has_each = len(self.outcomes) == size
            require(has_each, "outcomes", f"needs {size} values, one for each score")
        is_short = len(self.script.lines[0]) <= LONGEST_LINE
        require(is_short, "scores", "is too long for one line: give fewer scores or fewer places")

    def pose(self) -> Problem:
        s, holder = self.context, "vector" if self.language == "R" else "list"
        page = Page()
        page.say(f"""{s.story} In this {self.language} script, each {holder} holds the values for
            {s.cases} {fmt.listing(self.names)}, in that order.""")
        page.say(Code("\n".join(self.script.lines)))

        cutoff = None if self.index is None else self._pick_cutoff(page, self.index)
        self._count(page, self._label(page, cutoff))
        self._print(page)
        self._review(page)
        return page.problem()

    def _pick_cutoff(self, page: Page, index: int) -> Worked:
        ordered, first = sorted(self.scores, reverse=True), FIRST_INDEX[self.language]
        place, other = index - first, index - (1 - first)
        counting = f"{self.language} counts positions from {first}"
        part = page.share("cutoff", ordered[place])
        part.ask("What value does the line that sorts `prob` assign to `cutoff`?")
        part.called("cutoff")
        part.hint("Write out the sorted values. Which index does this language give the first?")
        part.step(f"The sort gives {_shown(tuple(ordered))}, and leaves `prob` as it was.")
        part.step(f"{counting}, so `[{index}]` is value number {place + 1}.")
        if 0 <= other < len(ordered):
            part.trap(INDEX_BASE, ordered[other], f"{counting}, so `[{first}]` is the first value.")
        part.trap(UNSORTED, self.scores[place], f"`[{index}]` is applied to the sorted values.")
        part.trap(SORTED_UP, ordered[-1 - place], "This sort puts the highest score first.")
        return part.answer

    def _label(self, page: Page, cutoff: Worked | None) -> CasesDraft:
        s, script = self.context, self.script
        scores, tested = script.tested
        at = fmt.num(tested)
        part = page.cases("labels", self._with_yes(script), self.names, unit=s.unit_of())
        if cutoff is not None and (self.late or self.new_cutoff is None):
            passes = [TESTS[self.comparison].worked(worked(score), cutoff) for score in scores]
            part.follows(dict(zip(self.names, passes, strict=True)))
        part.ask(f'When the script ends, which {s.cases} have "yes" in `label`?')
        part.hint("""Go down the script one line at a time, and write down each variable as it is
            set.""")
        part.hint("A line uses the values that the variables have at that moment.")
        part.step(f"When `label` is made, `prob` is {_shown(scores)} and `cutoff` is {at}.")
        part.step(f"""A value gets "yes" if it is {TESTS[self.comparison].words} {at}, so `label` is
            {_shown(script.labels)}.""")
        if self.late and script.updated:
            part.step("No later line assigns to `label`, so it does not change.")
        for mistake, misread, why in self._misreadings():
            part.trap(mistake, self._with_yes(misread), why)
        return part

    def _count(self, page: Page, labels: CasesDraft) -> None:
        s, size, (wanted, outcome) = self.context, len(self.scores), CONDITIONS[self.counted]
        yeses = [labels.has(self.names[i]) for i in self.script.eligible]
        n = added(yeses) if wanted == "yes" else len(yeses) - added(yeses)
        also = "" if outcome is None else f" and whose `actual` is {outcome}"
        counted = fmt.listing(self.names[i] for i in self.script.matches)
        part = page.count("count", n, unit=s.unit_of(), within=(0, size))
        part.work(0)
        part.ask("What is `n`?")
        part.hint("Put the line that sets `n` into words: what must be true of a case that counts?")
        part.step(f'`n` counts the {s.cases} whose label is "{wanted}"{also}: {counted}.')
        for slip in self._count_slips():
            part.trap(*slip)
        if self.language == "R" or self.outcomes:
            part.trap(
                COUNTED_ALL, size, "`sum` adds 1 for each true test and 0 for each false one."
            )

    def _print(self, page: Page) -> None:
        n, joining = len(self.script.matches), PRINTS[self.language][self.style].joining
        gap, other_gap = (" ", "") if self.style == "default" else ("", " ")
        tag, counts = f"{self.counted}:", range(len(self.scores) + 1)
        # Every count is offered, so that the options tell nothing about `n`.
        lines = [f"{tag}{between}{count}" for between in ("", " ") for count in counts]
        part = page.choice("printed", f"{tag}{gap}{n}", {line: f"`{line}`" for line in lines})
        part.ask("What exactly does the script print? Mind the spaces.")
        part.hint("List the pieces that the last line joins. What goes between them?")
        part.step(f"The last line is `{self.script.print_line}`, and `n` is {n}.", joining)
        part.trap(SPACING, f"{tag}{other_gap}{n}", joining)
        for mistake, count, why in self._count_slips():
            if count != n:
                part.trap(mistake, f"{tag}{gap}{count}", why)

    def _review(self, page: Page) -> None:
        script, size = self.script, len(self.scores)
        page.review(Code("\n".join(f"{n}  {code}" for n, code in enumerate(script.lines, 1))))
        assignments = script.assignments
        state = {assignment.variable: "" for assignment in assignments}
        rows = []
        for number, (_, variable, value) in enumerate(assignments, 1):
            state[variable] = _shown(value, " ")
            rows.append([str(number), *{**state, variable: f"**{state[variable]}**"}.values()])
        header = ["Line", *(f"`{variable}`" for variable in state)]
        caption = "Each variable after each line. The last line only prints."
        page.review(table(header, rows, align="l" * len(header), caption=caption))
        yes = script.labels.count("yes")
        page.check(f"""`label` holds {yes} "yes" and {size - yes} "no": one label for each of the
            {size} {self.context.cases}.""")

    def _misreadings(self) -> Iterator[tuple[Misconception, Script, str]]:
        """The scripts that a learner might trace in place of this one."""
        script, test = self.script, TESTS[self.comparison]
        changed = fmt.listing([f"`{variable}`" for variable in script.updated], "")
        if changed and self.late:
            why = f"`label` was made before {changed} changed, and is not made again."
            yield LIVE_LABELS, script._replace(late=False), why
        elif changed:
            why = f"An earlier line changes {changed} before `label` is made."
            yield STALE_VALUE, script._replace(late=True), why
        equality = "includes" if "=" in self.comparison else "excludes"
        why = f"The test `{self.comparison}` {equality} a score that equals the cutoff."
        yield WRONG_SIDE, script._replace(comparison=test.other_edge), why
        mistake, end = (AS_USUAL, "low") if "<" in self.comparison else (FLAGGED_LOW, "high")
        why = f'The test is `{self.comparison}`, so it is a {end} score that gets "yes".'
        yield mistake, script._replace(comparison=test.opposite), why

    def _count_slips(self) -> list[tuple[Misconception, int, str]]:
        wanted, outcome = CONDITIONS[self.counted]
        labelled = self.script.labels.count(wanted)
        first, *rest = [(m, len(misread.matches), why) for m, misread, why in self._misreadings()]
        own = OTHER_LABEL, len(self.scores) - labelled, f'The line counts "{wanted}".'
        if outcome is not None:
            why = f'That counts every "{wanted}", but `actual` must also be {outcome}.'
            own = ONE_CONDITION, labelled, why
        return [first, own, *rest]

    def _with_yes(self, script: Script) -> list[str]:
        return [name for name, got in zip(self.names, script.labels, strict=True) if got == "yes"]


def _shown(value: Value, between: str = ", ") -> str:
    items = value if isinstance(value, tuple) else (value,)
    return between.join([item if isinstance(item, str) else fmt.num(item) for item in items])
