"""A data set as its dictionary and summary show it: planting faults, and finding them again."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache, cached_property
from random import Random
from typing import Any, Literal, NamedTuple, Self

from examdrill.author import Exact, Level, Question
from examdrill.author import exact, fmt, given, require, require_names
from examdrill_bank.common.businesses.setting import setting_field
from examdrill_bank.common.printouts.summary import MOST_LEVELS, as_printed
from examdrill_bank.common.statistics.descriptive import Summary
from examdrill_bank.common.pools import read_pool

_CODE = re.compile(r"-1|-9+|99+")


@cache
def audits() -> dict[str, Any]:
    return read_pool("explore/audits.toml", dict[str, Any])


class Finding(NamedTuple):
    """What the audit makes of a column. `kind` is one of the pool's, and `value` its evidence."""

    name: str
    kind: str
    value: str = ""

    def says(self, what: str) -> str:
        return str(audits()["kinds"][self.kind][what]).format(**self._asdict())

    @property
    def is_fault(self) -> bool:
        return self.says("treatment") != "keep"


def numeric_finding(name: str, figures: Summary, allowed: Sequence[Decimal]) -> Finding:
    """`allowed` holds the least true value and the greatest, as far as there are any."""
    low, lower, _, _, upper, high = map(exact.fraction, figures)
    beyond = [low] if allowed and low < allowed[0] else []
    beyond += [high] if allowed[1:] and high > allowed[1] else []
    if beyond:
        kind = "code" if _CODE.fullmatch(str(beyond[0])) else "impossible"
        return Finding(name, kind, fmt.trimmed(beyond[0]))
    if low == high:
        return Finding(name, "constant", fmt.trimmed(low))
    is_far = high > upper + 4 * (upper - lower)
    return Finding(name, "extreme" if is_far else "sound", fmt.grouped(high))


def draw_numeric(
    rng: Random, column: Mapping[str, Any], kind: str, rows: int
) -> tuple[Summary, int]:
    """The figures, and how many of the recorded `rows` hold a code."""
    low, lower, median, mean, upper, high = (Fraction(str(value)) for value in column["figures"])
    mean *= Fraction(rng.randint(980, 1020), 1000)
    if not column["allowed"][1:]:
        high = Fraction(round(high * Fraction(rng.randint(80, 125), 100)))
    if median > 15:
        lower, median, upper = (value + rng.randint(-1, 1) for value in (lower, median, upper))
    coded = round(rows * rng.uniform(0.008, 0.025)) if kind == "code" else 0
    if kind in ("code", "impossible"):
        wrong = column["code"] if coded else rng.choice(column["slips"])
        mean += (wrong - mean) * (coded or 1) / rows
        low, high = min(low, wrong), max(high, wrong)
    return _printed(low, lower, median, mean, upper, high), coded


def draw_special(rng: Random, column: Mapping[str, Any], kind: str, rows: int) -> Summary:
    """An id, a label or a constant."""
    if kind == "constant":
        return _printed(*[column["value"]] * 6)
    if kind == "id":
        first = rng.randrange(10, 80) * 1000 + 1
        return _printed(*(first + Fraction((rows - 1) * part, 4) for part in (0, 1, 2, 2, 3, 4)))
    mean = Fraction(rng.randint(2100, 2400), 1000)
    return _printed(1, 1, 2, mean, 3, column["levels"])


def draw_factor(
    rng: Random, column: Mapping[str, Any], variant: str | None, rows: int
) -> dict[str, int]:
    """The levels in R's order, which puts a small letter just before its capital."""
    shares = column["shares"]
    counts = {n: round(rows * share * rng.uniform(0.0095, 0.0105)) for n, share in shares.items()}
    counts[max(shares, key=shares.get)] += rows - sum(counts.values())
    if variant:
        proper = column["variants"][variant]
        counts[variant] = max(3, round(counts[proper] * rng.uniform(0.02, 0.08)))
        counts[proper] -= counts[variant]
    return {n: counts[n] for n in sorted(counts, key=lambda n: (n.lower(), n.swapcase()))}


def _printed(*figures: Exact) -> Summary:
    return as_printed(Summary(*figures))


IN_VALUES = ("code", "impossible", "variant")
IN_ROLE = ("label", "id", "constant")


class Audit(Question):
    """A data set's dictionary and summary."""

    rows: int = given("The number of rows.")
    meanings: dict[str, str] = given("What each of 2 to 8 columns means, by its name in R.")
    numeric: dict[str, tuple[Decimal, Decimal, Decimal, Decimal, Decimal, Decimal]] = given(
        "For each numeric column, the six figures of R's summary(), from Min. to Max."
    )
    factors: dict[str, dict[str, int]] | None = given(
        "For each other column, the count at each of 2 to 6 levels.", default=None
    )
    missing: dict[str, int] | None = given("The NA's of each column that has any.", default=None)
    allowed: dict[str, tuple[Decimal, ...]] | None = given(
        "A numeric column's least possible value, and its greatest if it has one.", default=None
    )
    variants: dict[str, str] | None = given(
        'Levels that are misspelled, as in {"urban": "Urban"}.', default=None
    )
    roles: dict[str, Literal["id", "label"]] | None = given(
        "Numeric columns that identify a row ('id') or name a group ('label').", default=None
    )
    task: Literal["values", "columns", "mean"] = given(
        "'values' shows what is allowed, and asks what breaks it and how much of the focus is "
        "missing. 'columns' asks what needs fixing, and how to treat the focus. 'mean' first "
        "takes a code out of the focus's mean.",
        default="columns",
    )
    focus: str = given("The column that is asked about.")
    coded: int = given("For 'mean', how many rows of the focus hold its code.", default=0)
    setting: Literal["general", "motor", "health", "home", "loans", "hospital"] = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        stories = audits()["stories"]
        setting: Any = rng.choice([name for name in stories if name != "general"])
        story, rows = stories[setting], rng.randrange(1200, 9000, 4) + 1
        kinds = _draw_kinds(rng, story, level)
        numeric: dict[str, Any] = {}
        variants: dict[str, str] = {}
        factors, meanings, missing, coded = {}, {}, {}, {}
        gappy = next(name for name in kinds if name in story["numeric"])
        if level != "medium" or rng.random() < 0.5:
            missing[gappy] = round(rows * rng.uniform(0.06, 0.22))
        for name in rng.sample(list(kinds), len(kinds)):
            kind = kinds[name]
            if column := story["numeric"].get(name):
                figures, coded[name] = draw_numeric(rng, column, kind, rows - missing.get(name, 0))
                numeric[name] = tuple(figures)
            elif column := story["factors"].get(name):
                variant = rng.choice(list(column["variants"])) if kind == "variant" else None
                factors[name] = draw_factor(rng, column, variant, rows)
                variants |= {variant: column["variants"][variant]} if variant else {}
            else:
                column = story[kind]
                numeric[name] = tuple(draw_special(rng, column, kind, rows))
            meanings[name] = column["meaning"]
        # A sound column is asked about too, so that being asked gives nothing away.
        worth_asking = [name for name, kind in kinds.items() if kind != "sound"]
        focus = rng.choice(worth_asking) if level == "medium" else gappy
        measured = [name for name in numeric if name in story["numeric"]]
        roles: Any = {name: kind for name, kind in kinds.items() if kind in ("id", "label")}
        return cls(
            rows=rows,
            meanings=meanings,
            numeric=numeric,
            factors=factors or None,
            missing=missing or None,
            allowed={n: tuple(map(Decimal, story["numeric"][n]["allowed"])) for n in measured},
            variants=variants or None,
            roles=roles or None,
            task="values" if level == "easy" else "columns" if level == "medium" else "mean",
            focus=focus,
            coded=coded[focus] if level == "hard" else 0,
            setting=setting,
        )

    @property
    def story(self) -> dict[str, Any]:
        return dict(audits()["stories"][self.setting])

    @cached_property
    def findings(self) -> dict[str, Finding]:
        return {name: self._finding(name) for name in self.meanings}

    def _finding(self, name: str) -> Finding:
        if name in self.numeric:
            if role := (self.roles or {}).get(name):
                return Finding(name, role)
            return numeric_finding(name, self.figures(name), (self.allowed or {}).get(name, ()))
        levels = (self.factors or {})[name]
        for variant, proper in (self.variants or {}).items():
            if variant in levels and proper in levels:
                return Finding(name, "variant", f'"{proper}" and "{variant}"')
        return Finding(name, "sound")

    def figures(self, name: str) -> Summary:
        return as_printed(Summary(*self.numeric[name]))

    def gaps(self, name: str) -> int:
        return (self.missing or {}).get(name, 0)

    def validate(self) -> None:
        names, factors = self.meanings, self.factors or {}
        require(2 <= len(names) <= 8, "meanings", "needs 2 to 8 columns")
        require_names("meanings", names)
        is_r = all(re.fullmatch(r"[A-Za-z][\w.]*", name) for name in names)
        require(is_r, "meanings", "needs names that R allows, such as car_age")
        once = sorted([*self.numeric, *factors]) == sorted(names)
        require(once, "meanings", "must name just the columns in 'numeric' and 'factors'")
        for field in ("allowed", "roles"):
            known = (getattr(self, field) or {}).keys() <= self.numeric.keys()
            require(known, field, "may name only numeric columns")
        for name, gaps in (self.missing or {}).items():
            fits = name in names and 0 <= gaps < self.rows
            require(fits, "missing", "needs known columns, and counts below the number of rows")
        require(self.rows > 0, "rows", "must be positive")
        for name, figures in self.numeric.items():
            require(Summary(*figures).is_possible, "numeric", f"has {name}'s figures out of order")
        for ends in (self.allowed or {}).values():
            fits = len(ends) in (1, 2) and list(ends) == sorted(ends)
            require(fits, "allowed", "needs a least value, and then at most a greatest one")
        for name, counts in factors.items():
            fits = 2 <= len(counts) <= MOST_LEVELS and min(counts.values()) > 0
            require(fits, "factors", f"needs 2 to {MOST_LEVELS} levels of {name}, none empty")
            adds_up = sum(counts.values()) + self.gaps(name) == self.rows
            require(adds_up, "factors", f"must count {self.rows} rows of {name}, with its NA's")
        require(self.focus in names, "focus", "must be one of the columns")
        if self.task == "values":
            require(self.gaps(self.focus), "focus", "needs some NA's for the task 'values'")
            in_role = any(finding.kind in IN_ROLE for finding in self.findings.values())
            require(not in_role, "task", "cannot be 'values' with an id, a label or a constant")
        if self.task == "mean":
            has_code = self.findings[self.focus].kind == "code" and len(names) > 2
            require(has_code, "focus", "needs a code such as 999, and two other columns")
            fits = 0 < self.coded < self.rows - self.gaps(self.focus)
            require(fits, "coded", "must be some, but not all, of the rows that are not NA")


def _draw_kinds(rng: Random, story: dict[str, Any], level: Level) -> dict[str, str]:
    """Each column's kind, starting with a numeric one, which at the hard level has a code."""
    numeric = story["numeric"]
    bounded = [name for name, column in numeric.items() if column["allowed"][1:]]
    (tailed,) = numeric.keys() - set(bounded)
    factor = rng.choice(list(story["factors"]))
    kinds = dict.fromkeys([*rng.sample(bounded, 2), factor], "sound") | {tailed: "extreme"}
    if level == "hard":
        first = next(name for name in kinds if numeric[name]["code"] > 0)
        kinds = {first: "code"} | {name: kind for name, kind in kinds.items() if name != first}
    faults = rng.sample(IN_VALUES, rng.choice([1, 2] if level == "easy" else [0, 1, 1, 2]))
    if level != "easy":
        faults += rng.sample(IN_ROLE, int(not faults or rng.random() < 0.65))
    for fault in faults:
        free = [name for name in numeric if kinds[name] in ("sound", "extreme")]
        if fault in IN_ROLE:
            kinds[story[fault]["name"]] = fault
        else:
            kinds[factor if fault == "variant" else rng.choice(free)] = fault
    if len(kinds) > 4:
        # Four columns fit side by side in the summary.
        del kinds[min(list(kinds)[1:4], key=lambda n: (kinds[n] != "sound", kinds[n] != "extreme"))]
    return kinds
