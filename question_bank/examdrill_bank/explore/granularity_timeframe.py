from random import Random
from typing import Literal, Self

from examdrill.author import Level, Misconception, Page, Problem, Question, Unit, WrittenDraft
from examdrill.author import added, fmt, given, require, table, worked
from examdrill_bank.common.businesses.records import Records
from examdrill_bank.common.wording import coded, is_are
from examdrill_bank.explore._periods import IMMATURE_YEAR, Period
from examdrill_bank.explore._schemas import RECORDS, ColumnKind, Grain, Schema, SchemaName, schemas

BY_ROW_COUNT = Misconception("granularity-as-row-count", "Judging granularity by the row count")
COARSE_AS_FINE = Misconception("granularity-reversed", "Taking coarser data as more granular")
CODE_AS_NUMBER = Misconception("code-as-numeric", "Taking a numeric code for a quantity")
TEXT_AS_FACTOR = Misconception("unstructured-as-factor", "Confusing factors and unstructured data")
OTHER_GRAIN = Misconception("wrong-row-level", "Building the table at the other level")
LOST_ROWS = Misconception("dropped-unmatched-rows", "Losing the rows that have no match")
RAW_JOIN = Misconception("joined-without-thought", "Keeping every row of a left join")
DUPLICATED = Misconception("duplicated-totals", "Forgetting that a join repeats a row's amounts")

Wanted = Literal["numeric", "categorical", "unstructured"]
_CLASSES: dict[ColumnKind, Wanted] = {
    "number": "numeric",
    "category": "categorical",
    "code": "categorical",
    "unstructured": "unstructured",
}
_MOST = 6


class GranularityTimeframe(Question):
    """Classify data, build a table at the right level, and choose the years to learn from."""

    title = "From two tables to one"
    serves = ("pa.2.1", "pa.2.2", "pa.2.3")
    catches = (OTHER_GRAIN, IMMATURE_YEAR)

    schema: SchemaName = given("The business, which has tables and columns of its own.")
    grain: Grain = given("Whether the model is of the main table's rows or of the linked table's.")
    counts: tuple[int, ...] = given(f"The parents with 0, 1, 2... children: 3 to {_MOST} counts.")
    premiums: tuple[int, ...] | None = given("The total premium of each of those.", default=None)
    columns: tuple[str, ...] | None = given("Two or more of the schema's columns.", default=None)
    wanted: Wanted = given("The kind of column to pick out.", default="categorical")
    extracts: dict[str, int] | None = given(
        "Two or more of the schema's records, each with a number of rows, to rank.", default=None
    )
    years: tuple[int, int] | None = given(
        f"The first and last of 3 to {_MOST} years.", default=None
    )
    lag: int = given("Months after a year's end until its costs are final.", default=12)
    change: str | None = given("One of the schema's changes, for years.", default=None)
    changed: int | None = given("The year at whose start that change came.", default=None)
    volumes: tuple[int, ...] | None = given(
        "Each year's children, to show with the share that is settled in place of lag.",
        default=None,
    )

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        name = rng.choice(list(RECORDS))
        schema, size = schemas()[name], rng.randrange(8000, 30000, 100)
        some = size * rng.uniform(*schema.percent) / 100
        decay = some / size * rng.uniform(0.35, 0.5) + 0.02
        linked = [max(round(some * (1 - decay) * decay**k), 2) for k in range(3)]
        counts, mean = (size - sum(linked), *linked), rng.uniform(*schema.premium)
        premiums = [1000 * round(n * mean * (1 + k / 10) / 1000) for k, n in enumerate(counts)]
        columns = [rng.choice(list(schema.columns[kind])) for kind in _CLASSES]
        columns += rng.sample([column for column in schema.kinds if column not in columns], 1)
        rungs, last = rng.sample(schema.ladder, 3), rng.randint(2023, 2025)
        lag = rng.choice(schema.lags)
        volumes = [rng.uniform(0.9, 1.1) for _ in range(6)]
        total = sum(k * n for k, n in enumerate(counts))
        shares = [round(total * volume / sum(volumes)) for volume in volumes[1:]]
        is_easy = level == "easy"
        return cls(
            schema=name,
            grain=rng.choice(("parent", "child")),
            counts=counts,
            premiums=tuple(premiums) if level == "hard" else None,
            columns=None if level == "hard" else tuple(rng.sample(columns, 4)),
            wanted=rng.choice(("numeric", "categorical", "unstructured")),
            extracts=dict(zip(rungs, rng.sample(range(11000, 99000, 1000), 3), strict=True))
            if is_easy
            else None,
            years=None if is_easy else (last - 5, last),
            lag=lag,
            change=None if is_easy else rng.choice(schema.breaks + schema.trifles),
            changed=None if is_easy else last - rng.choice((3, 4)),
            volumes=(total - sum(shares), *shares) if level == "medium" else None,
        )

    @property
    def tables(self) -> Schema:
        return schemas()[self.schema]

    @property
    def parents(self) -> Records:
        return RECORDS[self.schema]

    @property
    def period(self) -> Period | None:
        if not (self.years and self.change and self.changed):
            return None
        years, matters = range(self.years[0], self.years[1] + 1), self.change in self.tables.breaks
        return Period(years, self.lag, self.change, self.changed, matters)

    def validate(self) -> None:
        t = self.tables
        require(3 <= len(self.counts) <= _MOST, "counts", f"needs 3 to {_MOST} entries")
        require(min(self.counts) > 0, "counts", "must be positive")
        if self.premiums is not None:
            require(len(self.premiums) == len(self.counts), "premiums", "needs one for each count")
            require(min(self.premiums) > 0, "premiums", "must be positive")
        for field, names, known in (
            ("columns", self.columns, t.kinds),
            ("extracts", self.extracts, t.ladder),
        ):
            fits = names is None or 2 <= len(names) == len(set(names) & set(known))
            require(fits, field, f"needs two or more of {fmt.listing(known)}")
        require(min((self.extracts or {"": 1}).values()) > 0, "extracts", "must be positive")
        if self.years is None:
            return
        first, last = self.years
        require(
            first >= 1900 and 2 <= last - first < _MOST, "years", f"must span 3 to {_MOST} years"
        )
        changes = t.breaks + t.trifles
        require(self.change in changes, "change", f"must be one of: {'; '.join(changes)}")
        require(first < (self.changed or 0) <= last, "changed", "must be a year after the first")
        require(self.lag >= 0 and self.period and self.period.usable, "lag", "must leave a year")
        if self.volumes is not None:
            fits = len(self.volumes) == last - first + 1 and min(self.volumes) > 0
            require(fits, "volumes", "needs a positive count for each year")

    def pose(self) -> Problem:
        page, t, p, period = Page(), self.tables, self.parents, self.period
        page.say(f"""{p.business.owner} has a table with one row for each {p.case} in each year of
            cover (a {p.case}-year), and a linked table with one row for each {t.child}. It wants to
            predict **{t.goals[self.grain]}**{" in a year" * (self.grain == "parent")}.""")
        rows = [[f"{p.case.capitalize()}-years", *map(fmt.grouped, self.counts)]]
        if self.premiums:
            rows.append(["Their total premium", *map(fmt.money, self.premiums)])
        page.say(table([f"{t.children.capitalize()} in the year", *range(len(self.counts))], rows))
        if self.columns:
            self._classify(page, self.columns)
        if self.extracts:
            self._rank(page, self.extracts)
        self._rows(page)
        if self.premiums:
            self._total(page, self.premiums)
        if period:
            self._show_years(page, period)
            period.ask(page, shows_shares=self.volumes is not None)
        self._explain(page, period)
        page.check(f"""A row of the combined table is whatever one prediction is about: here, one
            {f"{p.case}-year" if self.grain == "parent" else t.child}.""")
        return page.problem()

    def _classify(self, page: Page, columns: tuple[str, ...]) -> None:
        kinds = {name: self.tables.kinds[name] for name in columns}
        rows = [(f"`{name}`", self.tables.columns[kind][name]) for name, kind in kinds.items()]
        page.say(table(["Column", "Holds"], rows, caption="Some columns of the two tables."))
        of = {kind: [name for name in kinds if kinds[name] == kind] for kind in _CLASSES}
        key = [name for name in kinds if _CLASSES[kinds[name]] == self.wanted]
        part = page.cases("columns", key, columns, unit=Unit("columns", also=("variables",)))
        part.ask(f"""Each column is numeric, categorical or unstructured. Which are
            {self.wanted}?""")
        part.work(0)
        part.hint("Ask whether each has a fixed set of values, and whether sums on it make sense.")
        for kind, reason in (
            ("number", "numeric, being measured or counted"),
            ("category", "categorical, with a few set levels"),
            ("code", "categorical, since the numbers are only labels"),
            ("unstructured", "unstructured, and of no use to a model until features are extracted"),
        ):
            if names := [f"`{name}`" for name in kinds if kinds[name] == kind]:
                part.step(f"{fmt.listing(names)} {is_are(names)} {reason}.")
        if self.wanted != "unstructured":
            part.trap(CODE_AS_NUMBER, set(key) ^ set(of["code"]))
            part.why(f"The numbers in {coded(of['code'])} are labels, whose mean means nothing.")
        if self.wanted == "categorical":
            part.trap(TEXT_AS_FACTOR, key + of["unstructured"])
            part.why(f"There is no fixed set of levels in {coded(of['unstructured'])}.")
        elif self.wanted == "unstructured":
            part.trap(TEXT_AS_FACTOR, key + of["category"])
            part.why(f"Words from a fixed list, as in {coded(of['category'])}, are structured.")

    def _rank(self, page: Page, extracts: dict[str, int]) -> None:
        records = dict(zip("PQRS", extracts, strict=False))
        finest = sorted(records, key=lambda name: -self.tables.ladder.index(records[name]))
        part = page.ranking("granularity", [[name] for name in finest], unit="files")
        files = [f"{name} has {extracts[r]:,} rows, one per {r}" for name, r in records.items()]
        part.ask(f"""Some other files cover different periods and regions: {"; ".join(files)}. Rank
            them by how granular they are.""")
        part.work(0)
        part.hint("Ask which files could be summed up to the level of which others.")
        part.step("Granularity is how fine a thing one row describes, whatever the number of rows.")
        part.step(
            f"From the finest, the rows are per {', then per '.join(records[n] for n in finest)}."
        )
        largest = sorted(records, key=lambda name: -extracts[records[name]])
        part.trap(BY_ROW_COUNT, [[name] for name in largest])
        part.why("That ranks them by size, which also depends on how much each file covers.")
        part.trap(COARSE_AS_FINE, [[name] for name in reversed(finest)])
        part.why(f"More granular means finer, and the finest row is per {records[finest[0]]}.")

    def _rows(self, page: Page) -> None:
        t, unit, (none, *some) = self.tables, f"{self.parents.case}-year", self.counts
        parents = added(map(worked, self.counts))
        children = added(k * worked(n) if k > 1 else worked(n) for k, n in enumerate(some, 1))
        key, other = (parents, children) if self.grain == "parent" else (children, parents)
        part = page.count("rows", key, unit=Unit("rows", also=(t.children, f"{unit}s")))
        part.ask(f"""The two tables are combined at the right level for that prediction. How many
            rows result{", if every year is kept" * bool(self.years)}?""")
        part.hint("Decide first what one row must stand for.")
        if self.grain == "parent":
            part.step(f"Each {unit} needs one row, even if it has no {t.child}: ${key:=}$.")
        else:
            part.step(f"Each {t.child} needs one row, and nothing else does: ${key:=}$.")
        part.trap(OTHER_GRAIN, other)
        part.why(f"That is one row for each {t.child if self.grain == 'parent' else unit}.")
        part.trap(RAW_JOIN, children + none)
        part.why(f"That mixes a row for each {t.child} with {none:,} for {unit}s that have none.")
        if self.grain == "parent":
            part.trap(
                LOST_ROWS, sum(some), f"The {none:,} with no {t.child} stay in, at a cost of 0."
            )

    def _total(self, page: Page, premiums: tuple[int, ...]) -> None:
        t, unit = self.tables, f"{self.parents.case}-year"
        key = added(k * worked(p) if k > 1 else worked(p) for k, p in enumerate(premiums))
        part = page.number("premium", key, unit="dollars", within=(0, None), marks=2)
        part.ask(f"""A colleague starts from the {unit}s, left-joins the {t.children} to them, and
            adds up the premium column of the result. What total does he get, in dollars?""")
        part.called("total", "premium", "total premium")
        part.work(1)
        part.hint(f"Work out how many times a {unit} with no, one or two {t.children} appears.")
        part.step(f"A {unit} appears once for each of its {t.children}, or once if it has none.")
        part.step(f"Its premium is repeated each time: ${key:=}$.")
        part.trap(DUPLICATED, sum(premiums))
        part.why(f"That is the true total, but the join repeats any {unit} with several matches.")
        part.trap(LOST_ROWS, key - premiums[0], f"A left join keeps the {unit}s with no match.")

    def _show_years(self, page: Page, period: Period) -> None:
        t, (first, *_, last) = self.tables, period.years
        page.say(f"""The data cover {first} to {last}, and were taken at the end of June {last + 1}.
            At the start of {period.changed}, {period.change}. Costs have otherwise been stable.""")
        if self.volumes is None:
            page.add(f"A year's costs become final {self.lag} months after it ends.")
            return
        shares = [f"{period.percent_settled(year)}%" for year in period.years]
        rows = [[t.children.capitalize(), *map(fmt.grouped, self.volumes)], ["Settled", *shares]]
        page.say(table(["Year", *map(str, period.years)], rows))

    def _explain(self, page: Page, period: Period | None) -> None:
        part = page.written("explain", marks=3 if period else 2)
        part.work(4 if period else 3)
        what = "what one combined row stands for, and how the two tables make it"
        if period:
            what = "which years you would use and why, and what one row stands for"
        part.ask(f"Tell {self.parents.reader} {what}.")
        part.hint("Tie each choice to what is to be predicted.")
        if period:
            period.justify(part)
        self._justify_level(part, in_full=period is None)
        if period:
            part.weak("We should use all the recent data, since more data give a better model.")
            part.why(
                "It never asks whether each year is complete and comparable, or what a row is."
            )
        else:
            part.weak("We should merge the two tables on their key, so that no data are lost.")
            part.why(
                "It does not say what a row then stands for, or what happens to several matches."
            )

    def _justify_level(self, part: WrittenDraft, *, in_full: bool) -> None:
        t, case = self.tables, self.parents.case
        if self.grain == "parent":
            row = f"one {case} for one year"
            use = f"each {case}'s {t.children} in the year are added up, giving 0 if there are none"
        else:
            row, use = f"one {t.child}", f"the {case}'s details are copied to each {t.child}"
        part.model(f"Each row stands for {row}, since that is what we predict a cost for.")
        part.point(f"Says that a row stands for {row}.")
        if in_full:
            part.model(f"To build it, {use}.")
            part.point(f"Says that {use}.")
