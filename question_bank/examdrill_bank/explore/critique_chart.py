from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import Literal, Self

from examdrill.author import Level, Misconception, Page, Problem, Question
from examdrill.author import added, fmt, given, require, require_names, worked
from examdrill_bank.common.businesses import general, health, home, hospital, lender, life, motor
from examdrill_bank.common.businesses import workers
from examdrill_bank.common.businesses.setting import Setting, draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Event
from examdrill_bank.common.businesses.variables import Factor
from examdrill_bank.explore._flawed_charts import COUNTS_FOR_RATES, MISSED_CUT, MISSED_LINES
from examdrill_bank.explore._flawed_charts import IMAGINED_CUT, Chart, GroupFlaw, YearFlaw

BY_SIZE = Misconception("ranked-by-group-size", "Ranking groups by their size")
LOWEST_FIRST = Misconception("rates-ranked-upwards", "Putting the lowest rate first")
BY_HEIGHT = Misconception("compared-bar-heights", "Comparing bars that do not start at zero")
INVERTED = Misconception("rate-ratio-inverted", "Dividing the two rates the wrong way round")
MEAN_OF_RATES = Misconception("unweighted-group-rates", "Averaging rates over unequal groups")

SettingName = Literal[
    "general", "channel", "product", "body", "peril", "job", "ward", "illness", "purpose", "sector"
]
SETTINGS: dict[SettingName, Setting[Event]] = {
    "general": Setting(general.CASES, general.EVENT, factors=(general.GROUP,)),
    "channel": Setting(life.POLICIES, life.LAPSE, factors=(life.CHANNEL,)),
    "product": Setting(life.POLICIES, life.LAPSE, factors=(life.PRODUCT,)),
    "body": Setting(motor.REPAIRS, motor.OVERRUN, factors=(motor.BODY,)),
    "peril": Setting(home.CLAIMS, home.CONTRACTOR, factors=(home.PERIL,)),
    "job": Setting(health.MEMBERS, health.ADMISSION, factors=(health.JOB,)),
    "ward": Setting(hospital.DISCHARGES, hospital.READMISSION, factors=(hospital.WARD,)),
    "illness": Setting(hospital.DISCHARGES, hospital.READMISSION, factors=(hospital.ILLNESS,)),
    "purpose": Setting(lender.LOANS, lender.ARREARS, factors=(lender.PURPOSE,)),
    "sector": Setting(workers.CLAIMS, workers.STILL_OPEN, factors=(workers.SECTOR,)),
}
_MOST = 5
_LONGEST = 9


class CritiqueChart(Question):
    """Name a chart's flaw, read what it really shows, and describe a better one."""

    title = "A colleague's chart"
    serves = ("pa.2.4",)
    catches = (COUNTS_FOR_RATES, MISSED_CUT, MISSED_LINES, IMAGINED_CUT)

    rates: dict[str, Decimal] = given(
        f"The percentage with the event in each of 2 to {_MOST} unordered groups, whose names have "
        f"up to {_LONGEST} characters. The rates must differ."
    )
    sizes: dict[str, int] = given(
        "The cases in each group, which must give whole numbers of events."
    )
    flaw: GroupFlaw = given("What is wrong with the chart. For 'cut' the rates must be close.")
    task: Literal["rank", "ratio", "overall"] = given("What to work out.", default="ratio")
    trend: dict[str, Decimal] | None = given(
        f"For a second chart, the percentage in each of 3 to {_MOST} rising years.", default=None
    )
    trend_flaw: YearFlaw = given("What is wrong with the second chart.", default="sound")
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        name = draw_setting(rng, SETTINGS)
        s = SETTINGS[name]
        flaw: GroupFlaw = rng.choice(("counts", "cut", "lines", "sound"))
        low, high = (int(1000 * float(end)) for end in s.target.typical)
        base = rng.randint(max(low, 50), max(low, 50) + (high - low) // 3)
        spread = (4, 8) if flaw == "cut" or rng.random() < 0.3 else (12, 25)
        tenths = [base]
        for _ in s.factor.levels[1:]:
            tenths.append(tenths[-1] + max(base * rng.randint(*spread) // 100, 3))
        # The usual order of risk is not always the one in the data.
        levels, swap = list(s.factor.levels), rng.randrange(3)
        levels[swap : swap + 2] = levels[swap : swap + 2][::-1]
        rates = dict(zip(levels, (Decimal(t).scaleb(-1) for t in tenths), strict=True))
        # The riskiest group is never the largest, so that counts would mislead.
        small, *others = rng.randint(2, 4), rng.randint(7, 10), rng.randint(12, 19)
        rng.shuffle(others)
        sizes = dict(zip(levels, (1000 * n for n in (*others, small)), strict=True))
        if flaw != "counts" and rng.random() < 0.6:
            sizes = dict(zip(sizes, rng.sample(list(sizes.values()), 3), strict=True))
        order = rng.sample(s.factor.levels, 3)
        trend_flaw: YearFlaw = (
            rng.choice(("cut", "uneven", "sound")) if level == "hard" else "sound"
        )
        return cls(
            rates={group: rates[group] for group in order},
            sizes={group: sizes[group] for group in order},
            flaw=flaw,
            task="rank" if level == "easy" else "ratio" if level == "medium" else "overall",
            trend=_draw_trend(rng, tenths[1], trend_flaw) if level == "hard" else None,
            trend_flaw=trend_flaw,
            setting=name,
        )

    @property
    def context(self) -> Setting[Event]:
        return SETTINGS[self.setting]

    @property
    def factor(self) -> Factor:
        return self.context.factor

    @property
    def events(self) -> dict[str, int]:
        return {group: int(rate * self.sizes[group] / 100) for group, rate in self.rates.items()}

    @property
    def charts(self) -> list[Chart]:
        s, name = self.context, "Chart 1" if self.trend else "the chart"
        charts = [Chart(name, s, self.factor.name, self.rates, self.flaw, self.events)]
        if self.trend:
            charts.append(Chart("Chart 2", s, "year", self.trend, self.trend_flaw, {}))
        return charts

    def validate(self) -> None:
        rates = self.rates
        require_names("rates", rates)
        require(2 <= len(rates) <= _MOST, "rates", f"needs 2 to {_MOST} groups")
        require(max(map(len, rates)) <= _LONGEST, "rates", f"has a name of over {_LONGEST} letters")
        require(len(set(rates.values())) == len(rates), "rates", "must all differ")
        require(rates.keys() == self.sizes.keys(), "sizes", "must have the same groups as rates")
        require(min(self.sizes.values()) > 0, "sizes", "must be positive")
        if self.trend is not None:
            are_years = all(year.isdecimal() and len(year) == 4 for year in self.trend)
            is_listed = 3 <= len(self.trend) <= _MOST and list(self.trend) == sorted(self.trend)
            require(are_years and is_listed, "trend", f"needs 3 to {_MOST} years, in order")
        for field, chart in zip(("rates", "trend"), self.charts, strict=False):
            chart.validate(field)
        is_whole = all(rates[group] * size % 100 == 0 for group, size in self.sizes.items())
        require(is_whole, "sizes", "must give a whole number of events at each rate")

    def pose(self) -> Problem:
        page, s, charts = Page(), self.context, self.charts
        also = " (Chart 1), and how fast it has changed (Chart 2)" if self.trend else ""
        page.say(f"""{s.owner} wants to show {s.reader} how the share of {s.cases} that
            {s.target.happen} varies with {self.factor.subject}{also}.""")
        (first, size), *others = self.sizes.items()
        sizes = [f"{size:,} {s.cases} for {first}", *(f"{n:,} for {group}" for group, n in others)]
        page.add(f"There are {fmt.listing(sizes)}.")
        page.add(f"A colleague has drawn {'these charts' if self.trend else 'this chart'}.")
        page.say(*(chart.drawn() for chart in charts))
        for chart in charts:
            chart.ask_flaw(page, self.shuffled, marks=1 if self.trend else 2)
        {"rank": self._rank, "ratio": self._ratio, "overall": self._overall}[self.task](page)
        self._explain(page, charts)
        if self.flaw != "sound":
            page.review(charts[0].mended().drawn())
        page.check("""Cover a chart's numbers, and say what its shapes alone suggest. If the numbers
            then tell another story, the chart misleads.""")
        return page.problem()

    def _rates_step(self) -> str:
        if self.flaw != "counts":
            return "The labels give the rates, so read those and not the heights."
        sums = [
            rf"{group}, ${worked(self.events[group]) / self.sizes[group]:=}$"
            for group in self.rates
        ]
        return f"Divide each count by its group's size: {'; '.join(sums)}."

    def _rank(self, page: Page) -> None:
        s = self.context
        by_rate, by_count, by_size = (
            [[group] for group in sorted(values, key=lambda group: -values[group])]
            for values in (self.rates, self.events, self.sizes)
        )
        part = page.ranking("rank", by_rate, unit="groups")
        part.ask(f"Rank the groups by the share of their {s.cases} that {s.target.happen}.")
        part.hint("Check what the chart's vertical axis measures.")
        part.step(self._rates_step())
        if self.flaw == "counts":
            part.trap(COUNTS_FOR_RATES, by_count, "That ranks the counts, which grow with size.")
        part.trap(BY_SIZE, by_size, f"That ranks the numbers of {s.cases}, not their risk.")
        part.trap(LOWEST_FIRST, by_rate[::-1], f"{by_rate[0][0]} has the highest rate.")

    def _ratio(self, page: Page) -> None:
        s, (first, *_, last) = self.context, self.rates
        ratio = worked(self.rates[first]) / self.rates[last]
        part = page.number("ratio", ratio, places=2, unit="times", within=(0, None), marks=2)
        part.ask(f"""What is the share of {s.cases} that {s.target.happen} for {first}, as a
            multiple of the share for {last}?""")
        part.called("ratio", "relative risk")
        part.work(1)
        part.hint("Find each group's rate first.")
        part.step(self._rates_step())
        part.step(f"In percent, the ratio is ${ratio:=2}$.")
        if self.flaw == "counts":
            part.trap(COUNTS_FOR_RATES, Fraction(self.events[first], self.events[last]))
            part.why("That compares the counts, and the two groups differ in size.")
        if foot := self.charts[0].foot:
            part.trap(BY_HEIGHT, worked(self.rates[first] - foot) / (self.rates[last] - foot))
            part.why(f"That compares the bars' heights, which are measured from {foot}%.")
        part.trap(INVERTED, 1 / ratio, f"That is {last} as a multiple of {first}.")

    def _overall(self, page: Page) -> None:
        s, events, total = self.context, self.events, sum(self.sizes.values())
        rate = 100 * added(map(worked, events.values())) / total
        part = page.number("overall", rate, places=1, percent=True, within=(0, 100), marks=2)
        part.ask(f"What percentage of all the {s.cases} behind Chart 1 {s.target.happen}?")
        part.called("rate", "overall rate")
        part.work(1)
        part.hint(f"Find how many {s.cases} in each group {s.target.happen}.")
        counts = fmt.listing(f"{count:,} for {group}" for group, count in events.items())
        source = "The chart gives" if self.flaw == "counts" else "Each rate times its size gives"
        part.step(f"{source} the counts: {counts}.")
        part.step(f"Out of {total:,}, that is ${rate:=1}$ percent.")
        part.trap(MEAN_OF_RATES, Fraction(sum(self.rates.values())) / len(events))
        part.why("That is the plain mean of the rates, but the groups differ in size.")

    def _explain(self, page: Page, charts: list[Chart]) -> None:
        reader = self.context.reader
        part = page.written("explain", marks=2 if self.task == "rank" else 3)
        part.work({"rank": 3, "ratio": 4, "overall": 5}[self.task])
        part.ask(f"""Tell your colleague what impression {"each" if self.trend else "the"} chart
            gives, whether that is fair, and what you would draw.""")
        if self.task == "ratio":
            part.add(f"Then give {reader} the main finding in one sentence.")
        part.hint("Compare what the shapes suggest with what the numbers say.")
        for chart in charts:
            part.model(f"{chart.verdict} {chart.remedy}")
            part.point(f"Explains, to this effect: {chart.verdict}")
        remedies = " ".join(chart.remedy for chart in charts)
        part.point(f"Advises this, or something as sound: {remedies}")
        if self.task == "ratio":
            low, *_, high = sorted(self.rates, key=self.rates.__getitem__)
            finding = f"""the rate was highest for {high}, at {self.rates[high]}%, and lowest for
                {low}, at {self.rates[low]}%"""
            part.model(f"For {reader}: {finding}.")
            part.point(f"Gives a finding about the rates, such as that {finding}.")
        part.weak("This could be misleading. Clearer labels and some colour would help.")
        part.why("""It could be said of any chart. It does not say what a reader would conclude, or
            test that against the numbers.""")


def _draw_trend(rng: Random, latest: int, flaw: YearFlaw) -> dict[str, Decimal]:
    """A steady drift, which ends near a rate that is given in tenths of a percent."""
    last, sign = rng.randint(2023, 2025), rng.choice((1, -1))
    gap = rng.choice((1, 2))
    ago = [rng.randint(8, 10), 2, 1, 0] if flaw == "uneven" else [3 * gap, 2 * gap, gap, 0]
    yearly = max(latest * rng.uniform(0.03, 0.045), 2) / (1 if flaw == "uneven" else gap)
    return {str(last - n): Decimal(round(latest - sign * yearly * n)).scaleb(-1) for n in ago}
