from fractions import Fraction

from examdrill.author import Misconception, Page, Problem, WrittenDraft
from examdrill.author import fmt, table, worked
from examdrill_bank.common.mistakes import SHARE_OF_ALL_CASES
from examdrill_bank.explore._gaps import Column, Gaps

ASSUMED_RANDOM = Misconception("assumed-missing-at-random", "Assuming that gaps fall at random")
DROPPED_ROWS = Misconception("dropped-informative-rows", "Dropping rows that are many or unusual")
DROPPED_COLUMN = Misconception("dropped-column-for-gaps", "Dropping a column that still informs")
FACTOR_MEAN = Misconception("imputed-factor-mean", "Filling in a factor with a mean")
NUMERIC_LEVEL = Misconception("level-for-numeric", "Adding a level to a numeric column")
CHANCE_GAP = Misconception("chance-gap-as-signal", "Reading a signal into a chance difference")
MANY_AS_TELLING = Misconception("many-gaps-as-signal", "Judging gaps by their number alone")
OF_THE_EVENTS = Misconception("share-of-the-events", "Dividing by the events, not by the group")
FILLED_BLINDLY = Misconception("filled-in-by-habit", "Filling in gaps whatever their number")

TREATMENTS = {
    "rows": "Drop those rows: they are very few, and show no clear pattern.",
    "column": "Drop the column: it is nearly empty, and its gaps tell nothing.",
    "fill": "Fill in a typical value: gaps are a sizable minority, and tell nothing.",
    "flag": "Fill in the column's mean and add a flag: a gap predicts the target.",
    "level": "Give the factor a level called Unknown: a gap predicts the target.",
}
REMEDIES = {
    "rows": "drop those few rows",
    "column": "drop the nearly empty column, and keep all the rows",
    "fill": "keep the rows, and fill in a typical value",
    "flag": "keep the rows, fill in a typical value, and add a column that flags the gaps",
    "level": "keep the rows, and put them in a level of their own called Unknown",
}
_VERDICTS = {
    "rows": "So few rows can go at almost no cost, and the column is nearly whole.",
    "column": "Too little is left to fill in from, and most of the data would go with those rows.",
    "fill": "Those are too many rows to lose, and most of the column is there to be used.",
}


class MissingValues(Gaps):
    """Compare the target where a value is missing and where it is not, and treat the gaps."""

    title = "Gaps in the data"
    serves = ("pa.2.5", "pa.3.1")
    catches = (ASSUMED_RANDOM, DROPPED_ROWS, CHANCE_GAP)

    def pose(self) -> Problem:
        s, page, columns = self.context, Page(), self.columns
        page.say(f"""{s.owner} will fit a GLM to predict which {s.cases} {s.target.happen} (the
            event). Of its {self.rows:,} rows, {self.events:,} have the event.""")
        if self.task == "one":
            self._show_one(page, columns[0])
            self._rate(page, columns[0])
            self._treat(page, columns[0])
            self._explain(page, columns[0])
        else:
            self._show_all(page)
            if self.task == "recorded":
                self._rate(page, columns[1])
            self._telling(page)
            self._treat(page, columns[0])
            self._answer_assistant(page, columns[-1])
        overall = fmt.percent(Fraction(self.events, self.rows), 1)
        page.check(f"""For any column, the overall rate of {overall} lies between the rates where it
            is missing and where it is recorded, nearer to that of the larger group.""")
        return page.problem()

    def _show_one(self, page: Page, c: Column) -> None:
        page.add(f"The {'factor' if c.is_factor else 'numeric column'} `{c.name}` has gaps.")
        others, recorded = c.gaps - c.hits, c.events - c.hits
        counts = {"Missing": (c.hits, others), "Recorded": (recorded, c.rows - c.events - others)}
        rows = [(name, *map(fmt.grouped, cells)) for name, cells in counts.items()]
        page.say(table([f"`{c.name}`", "Event", "No event"], rows))

    def _show_all(self, page: Page) -> None:
        header = ["Rows recorded", "Events in those rows"]
        if self.task == "several":
            header = ["Rows missing", "Event rate if missing", "If recorded"]
        rows = []
        for c in sorted(self.columns):
            cells = [fmt.grouped(c.rows - c.gaps), fmt.grouped(c.events - c.hits)]
            if self.task == "several":
                rates = (fmt.percent(rate.value, 1) for rate in (c.missing_rate, c.recorded_rate))
                cells = [fmt.grouped(c.gaps), *rates]
            rows.append([f"`{c.name}`", "Factor" if c.is_factor else "Numeric", *cells])
        page.add("Only these columns have gaps.")
        page.say(table(["Column", "Type", *header], rows, align="ll" + "r" * len(header)))

    def _rate(self, page: Page, c: Column) -> None:
        part = page.share("missing-rate", c.missing_rate, places=3)
        part.ask(f"Of the rows where `{c.name}` is missing, what proportion have the event?")
        part.called("rate", "event rate", "proportion")
        part.hint("Find how many rows lack the value, and how many of those have the event.")
        if self.task == "one":
            part.step(f"There are ${worked(c.hits) + (c.gaps - c.hits):=}$ such rows.")
        else:
            gaps, hits = worked(c.rows) - (c.rows - c.gaps), worked(c.events) - (c.events - c.hits)
            part.step(f"There are ${gaps:=}$ such rows, with ${hits:=}$ of the events.")
            part.trap(ASSUMED_RANDOM, c.recorded_rate)
            part.why("That is the rate where it is recorded. The other rows need not match it.")
        part.step(f"The rate is ${c.missing_rate:=3}$.")
        part.trap(OF_THE_EVENTS, Fraction(c.hits, c.events))
        part.why(f"That is their share of all the events. Divide by the group's {c.gaps:,} rows.")
        part.trap(SHARE_OF_ALL_CASES, Fraction(c.hits, c.rows))
        part.why(f"Divide by the {c.gaps:,} rows with a gap, not by all {c.rows:,}.")

    def _telling(self, page: Page) -> None:
        columns = sorted(self.columns)
        key = [c.name for c in columns if c.is_telling]
        part = page.cases("telling", key, [c.name for c in columns], unit="columns", marks=2)
        part.work(2 * (self.task == "recorded"))
        part.ask("In which columns does a gap clearly predict the event?")
        part.hint("Compare each column's two rates, and ask how many rows stand behind each.")
        part.step(*(c.evidence for c in columns))
        for c in (c for c in columns if not c.is_telling):
            if c.treatment == "rows":
                part.trap(CHANCE_GAP, [*key, c.name], c.evidence)
            else:
                part.trap(MANY_AS_TELLING, [*key, c.name], c.evidence)
        for c in (c for c in columns if c.is_telling):
            part.trap(ASSUMED_RANDOM, [name for name in key if name != c.name], c.evidence)

    def _treat(self, page: Page, c: Column) -> None:
        marks = 1 + (self.task == "one")
        part = page.choice("treatment", c.treatment, self.shuffled(TREATMENTS), marks=marks)
        part.ask(f"Which treatment of the gaps in `{c.name}` is right, and for the right reason?")
        part.hint(
            "Ask whether a gap predicts the event, how many gaps there are, and of what type."
        )
        part.step(c.evidence)
        part.step(f"{c.extent} So {REMEDIES[c.treatment]}.")
        why = c.evidence if c.is_telling else f"{c.extent} {_VERDICTS[c.treatment]}"
        part.trap(DROPPED_ROWS, "rows", why)
        part.trap(ASSUMED_RANDOM if c.is_telling else FILLED_BLINDLY, "fill", why)
        part.trap(DROPPED_COLUMN, "column", why)
        if c.is_factor:
            part.trap(FACTOR_MEAN, "flag", f"`{c.name}` is a factor, so it has no mean.")
            part.trap(CHANCE_GAP, "level", c.evidence)
        else:
            part.trap(NUMERIC_LEVEL, "level", f"`{c.name}` is numeric, so it has no levels.")
            part.trap(CHANCE_GAP, "flag", c.evidence)

    def _explain(self, page: Page, c: Column) -> None:
        s = self.context
        part = page.written("explain")
        part.ask(f"""Tell {s.reader} whether the {s.cases} whose `{c.name}` is missing differ from
            the rest, and what would be lost by leaving them out of the model.""")
        part.hint("Think of how many they are, and of whether the rest can speak for them.")
        self._weigh(part, c)
        part.weak("Missing data cause bias, so it is always best to impute the values.")
        part.why(f"It is a stock phrase in jargon, and says nothing about these {s.cases}.")

    def _answer_assistant(self, page: Page, c: Column) -> None:
        part = page.written("reply", marks=2 + (self.task == "recorded"))
        part.work(4)
        part.ask(f"""Your assistant would drop every row where `{c.name}` is missing. Assess this
            with evidence, and recommend what to do.""")
        part.hint("Think of how many rows would go, and of whether the rest can speak for them.")
        self._weigh(part, c)
        part.model(f"I would {REMEDIES[c.treatment]}.")
        part.point(f"Gives a sound treatment, such as to {REMEDIES[c.treatment]}.")
        if c.treatment == "rows":
            part.weak("Rows must never be dropped, since that biases the model.")
            part.why(f"It applies a rule blindly. Only {c.gaps:,} of {c.rows:,} rows are at stake.")
        else:
            part.weak("I agree, because a GLM cannot use a row with a missing value.")
            part.why(f"It ignores the cost of losing {c.gaps:,} rows, and the ways to keep them.")

    def _weigh(self, part: WrittenDraft, c: Column) -> None:
        s, share = self.context, fmt.percent(Fraction(c.gaps, c.rows), 1)
        missing, recorded = (fmt.percent(r.value, 1) for r in (c.missing_rate, c.recorded_rate))
        part.model(f"""Of the {c.gaps:,} {s.cases} whose `{c.name}` is missing, {missing}
            {s.target.happen}, against {recorded} of the rest.""")
        if c.is_telling:
            way = "under" if c.missing_rate.value > c.recorded_rate.value else "over"
            part.model(f"""That is far more than chance, so a gap is itself a clue. Leaving them
                out would lose it, and would {way}state the risk of such {s.cases}.""")
            part.point(f"Compares {missing} with {recorded}, and calls the difference real.")
            part.point("Says that dropping the rows would bias the model, or lose a useful signal.")
        elif c.treatment == "rows":
            part.model(f"""So few cannot show a real difference, and they are only {share} of the
                data, so leaving them out would cost next to nothing.""")
            part.point(f"Says that {c.gaps:,} rows give no clear sign of a difference.")
            part.point("Says that little is lost, since they are a tiny share of the data.")
        else:
            part.model(f"""That shows no real difference. But they are {share} of the data, and
                leaving them out would waste all else that we know of them.""")
            part.point(f"Compares {missing} with {recorded}, and finds no real difference.")
            part.point(f"Says that dropping them would waste {share} of the data.")
