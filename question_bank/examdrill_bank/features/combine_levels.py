from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Self

from examdrill.author import Exact, Level, Misconception, Operand, Page, Problem, Question
from examdrill.author import added, exact, fmt, given, require, require_names, table, worked
from examdrill_bank.common.businesses.setting import setting_field
from examdrill_bank.common.mistakes import COUNTED_EVERY_LEVEL, IGNORED_INTERACTION, ONE_PER_TERM
from examdrill_bank.features._coefficients import COEFFICIENTS, coefficient_count
from examdrill_bank.features._groupings import STORIES, Role, Story, StoryName, draw_levels

BY_SIZE = Misconception("merged-on-size", "Merging levels because they are small")
BY_MEAN = Misconception("merged-unlike-meanings", "Merging levels that mean different things")
BY_KIND = Misconception("merged-unlike-means", "Merging levels whose targets differ")
AT_WILL = Misconception("merged-unlike-levels", "Merging levels with nothing in common")
UNWEIGHTED = Misconception("unweighted-level-means", "Averaging means without their counts")
MISREAD_MEANS = Misconception("like-means-as-unlike", "Taking a small gap in the target for large")
MISREAD_KINDS = Misconception("like-kinds-as-unlike", "Taking related levels for unrelated ones")

# Gaps from the thin level's mean, as shares of it. Between the two, either verdict is defensible.
ALIKE, UNLIKE = Fraction(1, 10), Fraction(3, 10)


class CombineLevels(Question):
    """Merge a factor's thin level with like ones, pool their means, and count what is saved."""

    title = "A factor with thin levels"
    serves = ("pa.3.1",)
    catches = (UNWEIGHTED,)

    counts: dict[str, int] = given("The number of rows at each of 3 to 12 levels.")
    means: dict[str, Decimal] = given(
        "Each level's mean target, above 0. Those of the thin level's kind, and a proposed one, "
        "must be within 10% of the thin level's mean, or 30% or more from it."
    )
    kinds: dict[str, str] = given("The kind of thing that each level is, in up to 20 characters.")
    thin: str = given("The level that is to be merged.")
    proposed: str | None = given("Ask for a verdict on merging it with this level.", default=None)
    crossed: int | None = given(
        "Ask for every level that belongs with it, and for the coefficients saved in a model that "
        "crosses the factor with another of this many levels, from 2 to 20.",
        default=None,
    )
    percent: bool = given("Whether the means are rates in percent.", default=False)
    setting: StoryName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        name = rng.choice([name for name in STORIES if name != "general"])
        roles: list[Role] = ["twin", "relative", "lookalike", "stranger"]
        small = rng.choice({"easy": roles[:3], "medium": roles, "hard": roles[1:]}[level])
        if level == "hard" and rng.random() < 0.5:
            roles.append("twin")
        roles += ["stranger"] * rng.randint(0, 2 if len(roles) == 4 else 1)
        thin, other, rows = draw_levels(rng, STORIES[name], roles, small)
        return cls(
            counts={row.name: row.size for row in rows},
            means={row.name: row.mean for row in rows},
            kinds={row.name: row.kind for row in rows},
            thin=thin,
            proposed=other if level == "easy" else None,
            crossed=rng.randint(2, 5) if level == "hard" else None,
            percent=STORIES[name].is_rate,
            setting=name,
        )

    @property
    def story(self) -> Story:
        return STORIES[self.setting]

    def validate(self) -> None:
        require(3 <= len(self.counts) <= 12, "counts", "needs 3 to 12 levels")
        require_names("counts", self.counts)
        require(min(self.counts.values()) > 0, "counts", "must all be positive")
        for field, values in (("means", self.means), ("kinds", self.kinds)):
            require(values.keys() == self.counts.keys(), field, "needs the same levels as counts")
        require(min(self.means.values()) > 0, "means", "must all be positive")
        require(not self.percent or max(self.means.values()) <= 100, "means", "may not pass 100%")
        require(max(map(len, self.kinds.values())) <= 20, "kinds", "may have up to 20 characters")
        fits = self.setting == "general" or self.percent == self.story.is_rate
        require(fits, "percent", "does not suit the setting")
        require(self.thin in self.counts, "thin", "must be one of the levels")
        require(self.proposed in (None, *self._others), "proposed", "must be another level")
        require(self.crossed in (None, *range(2, 21)), "crossed", "must be from 2 to 20")
        require(not (self.crossed and self.proposed), "crossed", "cannot go with proposed")
        for name in self._others:
            if self._is_related(name) or name == self.proposed:
                is_clear = not ALIKE < self._gap(name) < UNLIKE
                require(is_clear, "means", f"has '{name}' neither close to the thin level nor far")
        if not self.proposed:
            twins = len(self._having("twin"))
            require(twins, "means", "needs a level of the thin one's kind with a similar mean")
            require(self.crossed or twins == 1, "crossed", "is needed where several levels suit")

    def pose(self) -> Problem:
        page, s = Page(), self.story
        page.say(f"""{s.records.business.owner} is building a GLM with the factor `{s.factor}`. The
            table sums up the training data. Any merged level must make sense to
            {s.records.reader}, who has to explain it to others.""")
        rows = [
            [name, self.kinds[name], fmt.grouped(count), self._said(self.means[name])]
            for name, count in self.counts.items()
        ]
        header = ["Level", "Kind", s.records.cases.title(), s.measure.capitalize()]
        page.say(table(header, rows, align="llrr"))
        if self.proposed:
            page.say(f"An assistant proposes to merge {self.thin} with {self.proposed}.")
            self._pool(page, {self.proposed: 1}, "the proposed level")
            self._coefficients(page)
            self._verdict(page, self.proposed)
        elif self.crossed:
            chosen = self._group(page)
            self._pool(page, chosen, "that merged level")
            self._saved(page, chosen, self.crossed)
        else:
            self._pool(page, self._partner(page), "that merged level")
            self._coefficients(page)
        self._explain(page)
        return page.problem()

    def _verdict(self, page: Page, other: str) -> None:
        options = {
            "merge": "Merge them, since they are alike in the ways that matter",
            "small": "Merge them, since having few rows is reason enough for it",
            "target": f"Keep them apart, since they differ too much in {self.story.measure}",
            "meaning": "Keep them apart, since together they would have no clear meaning",
        }
        role = self._role(other)
        key = {"twin": "merge", "lookalike": "meaning"}.get(role, "target")
        if role == "stranger":
            del options["meaning"]
        part = page.choice("verdict", key, self.shuffled(options))
        part.ask("What should be done about the proposal?")
        part.hint("A merged level has one name and one prediction. Would each suit both levels?")
        part.step(self._compared(other))
        part.step(f"""A merge needs both a shared meaning and a like {self.story.measure}, so
            {"merge them" if key == "merge" else "keep them apart"}.""")
        part.trap(BY_SIZE, "small", "Few rows are a reason to look for a partner, not to take any.")
        part.trap(BY_MEAN if key == "meaning" else BY_KIND, "merge", self._compared(other))
        part.trap(MISREAD_MEANS, "target", self._compared(other))
        part.trap(MISREAD_KINDS, "meaning" if "meaning" in options else None, self._compared(other))

    def _partner(self, page: Page) -> dict[str, Operand]:
        [twin] = self._having("twin")
        offered = [self._having(role)[:1] for role in ("twin", "relative", "lookalike", "stranger")]
        names = [name for name in self._others if [name] in offered]
        part = page.choice("partner", twin, {name: name for name in names})
        part.ask(f"Which of these is the best level to merge with {self.thin}?")
        part.hint("A merged level has one name and one prediction. Would each suit both levels?")
        for name in names:
            part.step(self._compared(name))
            part.trap(self._mistake(name), None if name == twin else name, self._compared(name))
        return {name: part.chose(name) for name in names}

    def _group(self, page: Page) -> dict[str, Operand]:
        twins = self._having("twin")
        part = page.cases("group", twins, self._others, unit="levels", marks=2)
        part.ask(f"""{self.thin} will be merged with every level that is a good match for it. Which
            level or levels are those?""")
        part.hint("A merged level has one name and one prediction. Would each suit all its levels?")
        for name in self._others:
            if self._role(name) != "stranger":
                part.step(self._compared(name))
        smallest = min(self._others, key=self.counts.__getitem__)
        if smallest not in twins:
            part.trap(BY_SIZE, [smallest], f"Size does not decide. {self._compared(smallest)}")
        for name, role in ((n, self._role(n)) for n in self._others):
            if role in ("relative", "lookalike"):
                part.trap(self._mistake(name), twins + self._having(role), self._compared(name))
        return {name: part.has(name) for name in self._others}

    def _pool(self, page: Page, chosen: dict[str, Operand], which: str) -> None:
        s, merged = self.story, self._merged
        weights = {self.thin: worked(self.counts[self.thin])}
        weights |= {name: worked(has) * self.counts[name] for name, has in chosen.items()}
        key = added(n * self.means[name] for name, n in weights.items()) / added(weights.values())
        places = min(12, max(map(fmt.places_shown, self.means.values())) + (not s.is_money))
        unit, most = "dollars" if s.is_money else "", 100 if self.percent else None
        part = page.number(
            "pooled", key, places=places, unit=unit, percent=self.percent, within=(0, most)
        )
        part.ask(f"What is the {s.measure} of {which}{', in dollars' * s.is_money}?")
        part.called(s.measure, "mean", "pooled mean", "weighted mean", "rate")
        part.hint(f"Every {s.records.case} counts the same, whichever level it came from.")
        rows = sum(self.counts[name] for name in merged)
        mean = added(worked(self.counts[name]) * self.means[name] for name in merged) / rows
        part.step(f"Together, {fmt.listing(merged)} have {rows:,} {s.records.cases}.")
        part.step(f"Weight each level by its count: ${mean:={places}}$.")
        if places < 4:
            part.route(added(worked(self.counts[n]) / rows * self.means[n] for n in merged))
        largest = max(merged, key=self.counts.__getitem__)
        part.trap(UNWEIGHTED, exact.mean(self.means[name] for name in merged))
        part.why(f"""That counts the levels equally, but {largest} has {self.counts[largest]:,}
            {s.records.cases} and {self.thin} has {self.counts[self.thin]:,}.""")
        low, high = (self._said(end(self.means[name] for name in merged)) for end in (min, max))
        page.check(f"A pooled figure lies among those that it pools, here from {low} to {high}.")

    def _coefficients(self, page: Page) -> None:
        left = len(self.counts) - 1
        part = coefficient_count(page, "coefficients", left - 1)
        part.ask(f"""With those two levels merged, how many coefficients does `{self.story.factor}`
            need, besides the intercept?""")
        part.hint("One level is the baseline.")
        part.step(f"The merge leaves {left} levels. One is the baseline: ${worked(left) - 1:=}$.")
        part.trap(COUNTED_EVERY_LEVEL, left, f"Of the {left} levels left, the baseline needs none.")
        part.trap(ONE_PER_TERM, 1, "A factor needs a coefficient for each level but the baseline.")

    def _saved(self, page: Page, chosen: dict[str, Operand], crossed: int) -> None:
        lost, factor = len(self._merged) - 1, self.story.factor
        key = added(chosen.values()) * crossed
        part = page.count("saved", key, unit=COEFFICIENTS, change="fall")
        part.ask(f"""The GLM also has a factor with {crossed} levels, and its interaction with
            `{factor}`. How many coefficients does the merge save?""")
        part.called("saved", "saves", "it saves", "saving")
        part.hint("Count the coefficients that belong to one level that is not the baseline.")
        part.step(f"""Each level but the baseline has 1 coefficient of its own, and {crossed - 1} in
            the interaction.""")
        part.step(f"The merge removes {fmt.counted(lost, 'level')}: ${worked(lost) * crossed:=}$.")
        part.trap(IGNORED_INTERACTION, lost, "The interaction loses coefficients too.")
        part.trap(COUNTED_EVERY_LEVEL, (lost + 1) * crossed)
        part.why(f"The {lost + 1} levels become one, which still needs its coefficients.")

    def _explain(self, page: Page) -> None:
        s, thin, others = self.story, self.thin, self._merged[1:]
        partners, role = fmt.listing(others), self._role(others[0])
        figures = fmt.listing(self._said(self.means[name]) for name in others)
        figures = f"{self._said(self.means[thin])} for {thin}, against {figures} for {partners}"
        part = page.written("explain", marks=3 if self.crossed else 2)
        part.work(6 if self.crossed else 4)
        part.ask(f"""Tell {s.records.reader} why an analyst might merge {thin} with another level,
            and justify your decision from the table.""")
        part.hint("How far can a figure from few rows be trusted, and what does a merge hide?")
        part.model(f"""We have only {self.counts[thin]:,} {s.records.cases} for {thin}, so a figure
            for it alone would partly reflect luck. Pooling it with a like group is steadier.""")
        part.point(f"Says that {thin} has few rows, so its own estimate is unreliable or overfits.")
        if role == "twin":
            part.model(f"""I would merge it with {partners}: they are the same kind of thing
                ({self.kinds[thin]}), and the {s.measure} is much the same, at {figures}.""")
            part.point(f"Supports merging it with {partners} by both meaning and {s.measure}.")
        elif role == "lookalike":
            part.model(f"""But I would not merge it with {partners}. The {s.measure} is similar, at
                {figures}, but they are different kinds of thing ({self.kinds[thin]} and
                {self.kinds[others[0]]}). We could not explain the group, and the likeness may not
                last.""")
            part.point(f"Rejects {partners} as unrelated in meaning, despite a like {s.measure}.")
        else:
            part.model(f"""But I would not merge it with {partners}. The {s.measure} is {figures},
                so one figure for both would be too high for one and too low for the other.""")
            part.point(f"Rejects {partners} because the {s.measure} differs widely.")
        if self.crossed:
            part.ask("Name one drawback of merging.")
            part.model("""The drawback is that the model can no longer show any real difference
                within the group.""")
            part.point("Names a drawback, such as losing real differences within the group.")
        part.weak(f"{thin} is small, so merging it with {partners} makes the model simpler.")
        part.why(f"""It does not say what harm a small level does, and it compares neither the
            levels' meanings nor their {s.measure}.""")

    @cached_property
    def _others(self) -> list[str]:
        return [name for name in self.counts if name != self.thin]

    @property
    def _merged(self) -> list[str]:
        return [self.thin, *([self.proposed] if self.proposed else self._having("twin"))]

    def _gap(self, name: str) -> Fraction:
        base = self.means[self.thin]
        return exact.fraction(abs(self.means[name] - base)) / exact.fraction(base)

    def _is_related(self, name: str) -> bool:
        return self.kinds[name].casefold() == self.kinds[self.thin].casefold()

    def _role(self, name: str) -> Role:
        if self._gap(name) <= ALIKE:
            return "twin" if self._is_related(name) else "lookalike"
        return "relative" if self._is_related(name) else "stranger"

    def _having(self, role: Role) -> list[str]:
        """The other levels in this role, smallest first."""
        return sorted(
            (n for n in self._others if self._role(n) == role), key=self.counts.__getitem__
        )

    def _mistake(self, name: str) -> Misconception:
        is_smallest = name == min(self._others, key=self.counts.__getitem__)
        otherwise = BY_SIZE if is_smallest else AT_WILL
        return {"relative": BY_KIND, "lookalike": BY_MEAN}.get(self._role(name), otherwise)

    def _compared(self, name: str) -> str:
        role = self._role(name)
        kind = "related to" if self._is_related(name) else "unrelated to"
        link = "and" if role in ("twin", "stranger") else "but"
        size = "close" if role in ("twin", "lookalike") else "well apart"
        return f"""{name} is {kind} {self.thin}, {link} their figures are {size}:
            {self._said(self.means[name])} and {self._said(self.means[self.thin])}."""

    def _said(self, mean: Exact) -> str:
        return fmt.money(mean) if self.story.is_money else fmt.grouped(mean) + "%" * self.percent
