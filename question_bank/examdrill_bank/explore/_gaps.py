"""Columns with missing values: their stories, draws and checks, and what their gaps tell."""

from fractions import Fraction
from math import sqrt
from random import Random
from typing import Any, Literal, NamedTuple, Self

from examdrill.author import Level, Question, Worked
from examdrill.author import fmt, given, pick, require, require_names, worked
from examdrill_bank.common.businesses import general, health, home, hospital, lender, life, workers
from examdrill_bank.common.businesses.setting import Setting, draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Event

SettingName = Literal["general", "admission", "lapse", "arrears", "complex", "readmit", "repairs"]
SETTINGS: dict[SettingName, Setting[Event]] = {
    "general": Setting(general.CASES, general.EVENT),
    "admission": Setting(
        health.MEMBERS,
        health.ADMISSION,
        (health.BMI, health.INCOME, health.EXERCISE),
        (health.JOB, health.SMOKER),
    ),
    "lapse": Setting(
        life.POLICIES, life.LAPSE, (health.INCOME, health.BMI), (life.CHANNEL, health.JOB)
    ),
    "arrears": Setting(
        lender.LOANS,
        lender.ARREARS,
        (lender.DEBTS, lender.TENURE, health.INCOME),
        (lender.PURPOSE, health.JOB),
    ),
    "complex": Setting(
        workers.CLAIMS,
        workers.COMPLEX,
        (workers.AGE, workers.DELAY, workers.TENURE),
        (workers.SECTOR, workers.JOB),
    ),
    "readmit": Setting(
        hospital.DISCHARGES,
        hospital.READMISSION,
        (hospital.BMI, hospital.MOBILITY, hospital.MEDICINES),
        (hospital.PAYER, health.SMOKER),
    ),
    "repairs": Setting(
        home.CLAIMS,
        home.CONTRACTOR,
        (home.ROOF_AGE, home.ESTIMATE, home.ROOMS),
        (home.PERIL, home.WALLS),
    ),
}
# The share of the rows that is missing, for each treatment in a draw.
SHARES = {"rows": (0.002, 0.005), "column": (0.88, 0.95)} | dict.fromkeys(
    ("fill", "flag", "level"), (0.08, 0.24)
)
FEW, MOST = Fraction(2, 100), Fraction(80, 100)


class Column(NamedTuple):
    """A column's `gaps` and the `hits` (events) among them, of all the `rows` and `events`."""

    name: str
    is_factor: bool
    gaps: int
    hits: int
    rows: int
    events: int

    @property
    def missing_rate(self) -> Worked:
        return worked(self.hits) / self.gaps

    @property
    def recorded_rate(self) -> Worked:
        return worked(self.events - self.hits) / (self.rows - self.gaps)

    @property
    def z_squared(self) -> Fraction:
        """Of the difference between the two rates, which is Pearson's chi-square."""
        _, _, gaps, hits, rows, events = self
        margins = gaps * (rows - gaps) * events * (rows - events)
        return Fraction(rows * (hits * rows - gaps * events) ** 2, margins)

    @property
    def is_telling(self) -> bool:
        return self.z_squared >= 9

    @property
    def treatment(self) -> str:
        share = Fraction(self.gaps, self.rows)
        if self.is_telling:
            return "level" if self.is_factor else "flag"
        return "rows" if share <= FEW else "column" if share >= MOST else "fill"

    @property
    def evidence(self) -> str:
        rates = (fmt.percent(r.value, 1) for r in (self.missing_rate, self.recorded_rate))
        start = "The rate is {} where `{name}` is missing and {} where it is recorded"
        start = start.format(*rates, name=self.name)
        if self.is_telling:
            return f"{start}, a difference too large to be chance in so many rows."
        if self.treatment == "rows":
            expected = fmt.num(Fraction(self.gaps * self.events, self.rows), 1)
            return f"""{start}. But that is {self.hits:,} of only {self.gaps:,} rows, where about
                {expected} would be expected, so it could well be chance."""
        return f"{start}, a difference that chance could easily give."

    @property
    def extent(self) -> str:
        return (
            f"`{self.name}` is missing in {fmt.percent(Fraction(self.gaps, self.rows), 1)} of rows."
        )


class Gaps(Question):
    """The rows and events of a data set, and of the gaps in each column."""

    rows: int = given("The number of rows.")
    events: int = given("How many of them have the event.")
    missing: dict[str, tuple[int, int]] = given(
        "For each of 1 to 8 columns, the rows where it is missing and the events among those. The "
        "first column is asked about, and the last is for the written part."
    )
    factors: tuple[str, ...] = given("The columns that are factors.", default=())
    task: Literal["one", "several", "recorded"] = given(
        "'one' shows counts for the first column, 'several' shows rates for all, and 'recorded' "
        "shows counts only where each column is recorded. The last two need two columns or more.",
        default="one",
    )
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        setting = draw_setting(rng, SETTINGS)
        s, rows = SETTINGS[setting], rng.randrange(8000, 30001, 500)
        events = round(rows * rng.uniform(*map(float, s.target.typical)))
        size = {"easy": 1, "medium": 4, "hard": 3}[level]
        treatments = rng.sample(list(SHARES), size)
        if size > 1 and rng.random() < 0.5:
            # Otherwise the kinds of the other columns would settle the last.
            treatments[-1] = rng.choice(["fill", "rows", "level" if size == 3 else "flag"])
        numeric = [variable.name for variable in rng.sample(s.variables, len(s.variables))]
        factors = [factor.name for factor in rng.sample(s.factors, 2)]
        columns = []
        for treatment in sorted(treatments, key=lambda t: t in ("rows", "column")):
            either = max(numeric, factors, key=lambda names: len(names) + rng.random())
            names = {"level": factors, "fill": numeric, "flag": numeric}.get(treatment, either)
            if not names:
                names, treatment = factors, "level"
            blank = Column(names.pop(), names is factors, 0, 0, rows, events)
            columns.append(_draw_gaps(rng, blank, treatment))
        rng.shuffle(columns)
        task: Any = {"easy": "one", "medium": "several", "hard": "recorded"}[level]
        return cls(
            rows=rows,
            events=events,
            missing={column.name: (column.gaps, column.hits) for column in columns},
            factors=tuple(column.name for column in columns if column.is_factor),
            task=task,
            setting=setting,
        )

    @property
    def columns(self) -> list[Column]:
        return [
            Column(name, name in self.factors, gaps, hits, self.rows, self.events)
            for name, (gaps, hits) in self.missing.items()
        ]

    @property
    def context(self) -> Setting[Event]:
        return SETTINGS[self.setting]

    def validate(self) -> None:
        require(0 < self.events < self.rows, "events", "must be some, but not all, of the rows")
        least = 1 + (self.task != "one")
        require(least <= len(self.missing) <= 8, "missing", f"needs {least} to 8 columns")
        require_names("missing", self.missing)
        require(set(self.factors) <= self.missing.keys(), "factors", "must be columns in 'missing'")
        for c in self.columns:
            fits = 0 <= c.hits <= c.gaps < c.rows and 0 <= c.events - c.hits <= c.rows - c.gaps
            require(
                fits and c.gaps, "missing", f"has counts for {c.name} that do not fit the totals"
            )
            reason = f"has rates for {c.name} 2 to 3 standard errors apart, too close to call"
            require(not 4 <= c.z_squared < 9, "missing", reason)


def _draw_gaps(rng: Random, column: Column, treatment: str) -> Column:
    rate = column.events / column.rows

    def make() -> Column:
        gaps = round(column.rows * rng.uniform(*SHARES[treatment]))
        error = sqrt(gaps * (1 - gaps / column.rows) * rate * (1 - rate))
        hits = gaps * rate + error * rng.uniform(-1.3, 1.3)
        if treatment in ("flag", "level"):
            odds = rate / (1 - rate) * rng.choice([0.4, 1.8, 2, 2.3]) * rng.uniform(0.9, 1.1)
            hits = gaps * odds / (1 + odds)
        return column._replace(gaps=gaps, hits=round(hits))

    def is_clear(c: Column) -> bool:
        if not 0 < c.hits < c.events or c.treatment != treatment:
            return False
        limit = 1.5 if treatment == "rows" else 0.7
        return float(c.z_squared) > 30 if c.is_telling else float(c.z_squared) < limit

    return pick.draw_until(make, is_clear)
