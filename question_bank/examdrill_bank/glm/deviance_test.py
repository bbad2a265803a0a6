from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import Literal, Self

from examdrill.author import Level, Misconception, Page, Problem, Unit, Worked
from examdrill.author import exact, fmt, mock_step, pick, worked
from examdrill_bank.common.businesses.setting import draw_setting
from examdrill_bank.common.mistakes import BEST_FIT_WINS, ONE_PER_TERM
from examdrill_bank.common.mistakes import BACKWARDS, MISREAD_TABLE, WHOLE_MODEL
from examdrill_bank.common.scenarios import model_terms as model
from examdrill_bank.common.scenarios.model_terms import STUDIES
from examdrill_bank.common.scenarios.nested_models import COLUMNS, NestedModels
from examdrill_bank.common.statistics import likelihood
from examdrill_bank.common.statistics.chi_square import critical_value
from examdrill_bank.glm._misconceptions import REVERSED

FROM_NULL = Misconception("against-null-model", "Comparing with the null model")
DOUBLED = Misconception("doubled-deviance", "Doubling a drop in deviance")
UNSCALED = Misconception("ignored-dispersion", "Not dividing by the dispersion")
NOT_NESTED = Misconception("size-as-nesting", "Taking any smaller or larger model as nested")

_VERDICTS = {
    "keep": ("Model 1", "keep Model 1", "do not reject", "fail to reject"),
    "reject": ("Model 2", "prefer Model 2", "reject", "reject Model 1"),
}


class DevianceTest(NestedModels):
    """Compare nested models by their deviances and degrees of freedom."""

    title = "Comparing two GLMs"
    catches = (ONE_PER_TERM,)
    serves = ("pa.4.1", "srm.2.5")
    mock_steps = (mock_step("statistic", omit="Critical values"),)

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        families = ("poisson",) if level == "hard" else ("poisson", "binomial")
        name = draw_setting(rng, STUDIES, lambda s: s.target.family in families)
        study, rows = STUDIES[name], rng.randrange(1500, 4000, 50)
        levels = model.draw_levels(rng, study, 2)
        (x, y, z), (f, g) = rng.sample(model.numerics(study), 3), levels
        terms, added = [x, f], rng.choice([[g], [g], [g, y]])
        if level == "hard":
            terms, added = [x, f, g], rng.choice([[f"{x}:{f}"], [y, f"{x}:{g}"], [f"{f}:{g}"]])
            # Few levels keep the degrees of freedom well short of the table's last column.
            most = (3, 4) if added == [f"{f}:{g}"] else (6, 6)
            levels = {f: min(levels[f], most[0]), g: min(levels[g], most[1])}
        significance: Literal[5, 1] = rng.choice([5, 5, 1])
        critical = critical_value(significance, likelihood.parameters(added, levels) - 1)
        dispersion = rng.choice(pick.grid("1.40", "2.30", "0.01")) if level == "hard" else None
        # Near enough to the critical value that a wrong count or scale often changes the verdict.
        highest = 170
        if level == "hard":
            highest = min(highest, int(99 * critical_value(significance, COLUMNS) // critical))
        share = rng.randint(*rng.choice([(55, 92), (108, highest)]))
        phi = Fraction(dispersion or 1)
        drop = exact.rounded(Fraction(critical) * share / 100 * phi, 1)
        larger = exact.rounded(phi * rows * rng.randint(940, 1030) / 1000, 0)
        larger += Decimal(rng.randint(1, 9)).scaleb(-1)
        full, spare = [*terms, *added], next(k for k in model.most_levels(study) if k not in levels)
        kept = rng.sample(full, len(full))
        rivals = [
            rng.choice([[x, g], [f, g], [*full, z], [*full, spare]]),
            [kept[0], z],
            [*kept[1:], spare],
            [*kept[:-1], z, spare],
        ]
        order, null = [*full, z, spare].index, None
        if level == "easy":
            null = larger + drop + rng.choice(pick.grid("40.0", "160.0", "0.1")), rows - 1
        return cls(
            deviances=(larger + drop, larger),
            added=tuple(added),
            terms=tuple(terms),
            levels=levels,
            significance=significance,
            null=null,
            dispersion=dispersion,
            rivals=tuple(tuple(sorted(r, key=order)) for r in rivals) if level == "medium" else (),
            setting=name,
        )

    def pose(self) -> Problem:
        page = Page()
        self.set_out(page)
        statistic = self._statistic(page)
        self._degrees(page)
        self._verdict(page, statistic)
        if self.rivals:
            self._nested(page)
        if self.dispersion:
            self._explain(page)
        page.check(f"""If the added terms were useless, the statistic would average its degrees of
            freedom, {self.degrees}. The critical value must be well above that, and it is
            {self.critical}.""")
        return page.problem()

    def _statistic(self, page: Page) -> Worked:
        (small, large), phi, statistic = self.deviances, self.dispersion, self.statistic
        places = 2 if phi else None
        part = page.number("statistic", statistic, places=places, unit="", within=(0, None))
        part.ask("What is the test statistic?")
        part.called("statistic", "test statistic", "chi-square", "chi-squared", "chisq", "χ²")
        part.hint("How much deviance do the added terms remove?")
        part.step(f"The deviance falls by ${self.drop:=}$.")
        if phi:
            part.route(worked(small) / phi - worked(large) / phi)
            part.hint("It is the scaled deviance that has a chi-square distribution.")
            part.step(f"Divide by the dispersion: ${statistic:=2}$.")
            part.trap(UNSCALED, self.drop)
            part.why(f"That takes the dispersion as 1, but it is {fmt.num(phi)}.")
        else:
            part.called("LRT", "LR", "drop in deviance")
            part.step("This family's dispersion is 1, so that drop is the statistic.")
        if self.null:
            part.trap(FROM_NULL, self.null[0] - large)
            part.why("The null deviance is for the intercept alone. Compare Model 2 with Model 1.")
        part.trap(DOUBLED, 2 * statistic)
        part.why("The drop in deviance is already twice the gain in log-likelihood.")
        part.trap(
            REVERSED, -statistic, "Take the larger model's deviance from the smaller model's."
        )
        return part.answer

    def _degrees(self, page: Page) -> None:
        unit = Unit(
            "degrees of freedom", also=("degree of freedom", "degrees", "df", "d.f.", "dof")
        )
        smaller, larger = self.sizes
        part = page.count("degrees", self.degrees, unit=unit, within=(1, None))
        part.ask("How many degrees of freedom does the test have?")
        part.hint("How many more coefficients does Model 2 have than Model 1?")
        if self.null:
            first, second = (self.null[1] + 1 - size for size in self.sizes)
            part.step(f"""Each added coefficient uses one residual degree of freedom, so there are
                ${worked(first) - second:=}$.""")
            part.trap(ONE_PER_TERM, len(self.added) or None)
            part.why("A factor is one term but several coefficients. Use the residual df.")
            part.trap(FROM_NULL, self.null[1] - second, "That counts Model 1's terms as well.")
        elif self.parameters:
            part.step(f"There is one for each added coefficient: ${worked(larger) - smaller:=}$.")
        else:
            part.step("""Count the coefficients that Model 2 adds. A factor's baseline level has
                none.""")
            part.step(model.count_table(self.added, self.factors))
            part.step(f"So the test has {_degrees_of_freedom(self.degrees)}.")
            model.trap_miscounts(part, self.added, self.factors)
        part.trap(WHOLE_MODEL, larger, "That is all of Model 2. Count what it adds.")

    def _verdict(self, page: Page, statistic: Worked) -> None:
        critical, rejects = self.critical, self.rejects
        key, opposite = (
            ("reject-above", "keep-below") if rejects else ("keep-below", "reject-above")
        )
        options = {
            f"{verdict}-{side}": f"{action}: the statistic is {side} the critical value."
            for verdict, action in (("keep", "Keep Model 1"), ("reject", "Prefer Model 2"))
            for side in ("below", "above")
        }
        part = page.choice("verdict", key, options)
        part.ask("What does the test conclude?")
        # Not from the degrees: "1, so prefer Model 2" would then earn marks in many problems.
        above = statistic.above(critical)
        merits = {"reject-above": above, "keep-below": 1 - above}
        part.follows({option: merits.get(option, 0) for option in options})
        for option in options:
            verdict, side = option.split("-")
            part.wording(option, *[f"{said}, {side}" for said in _VERDICTS[verdict]])
        part.hint("The null hypothesis is that every added coefficient is 0.")
        part.step(f"""With {_degrees_of_freedom(self.degrees)}, the {self.significance}% critical
            value is {critical}.""")
        if rejects:
            part.step(f"""Since ${statistic:2} > {critical}$, chance is an unlikely cause of the
                drop in deviance. Prefer Model 2.""")
        else:
            part.step(f"""Since ${statistic:2} < {critical}$, the drop in deviance could be chance.
                Keep Model 1.""")
        if (self.drop.value > critical) != rejects:
            part.trap(UNSCALED, opposite)
            part.why(f"The drop of {self.drop} must first be divided by the dispersion.")
        lowest = critical_value(self.significance, len(self.added) or self.degrees)
        if statistic.above(lowest) and not rejects:
            part.trap(ONE_PER_TERM, opposite)
            part.why(f"""The statistic exceeds {lowest}, but that is the critical value for
                {_degrees_of_freedom(len(self.added))}. Count coefficients, not terms.""")
        part.trap(MISREAD_TABLE, opposite)
        part.why(f"Read the {self.significance}% row, under the number of added coefficients.")
        part.trap(BACKWARDS, "keep-above")
        part.why("A statistic above the critical value is evidence against Model 1.")
        part.trap(BEST_FIT_WINS, "reject-below")
        part.why("Added terms never raise the deviance. The drop must exceed what chance gives.")

    def _nested(self, page: Page) -> None:
        named = {" + ".join(rival) or "1": rival for rival in self.rivals}
        options = {k: f"`{model.formula(self.study, r)}`" for k, r in named.items()}
        [key] = [name for name, rival in named.items() if self.is_nested(rival)]
        inner, outer = ("it", "Model 2") if len(named[key]) < len(self.full) else ("Model 2", "it")
        part = page.choice("nested", key, self.shuffled(options))
        part.ask("""Each of these models is fitted to the same data. Which one can be compared with
            Model 2 by the same test?""")
        for name in named:
            part.wording(name, name)
        part.hint("One model must be the other with some of its coefficients set to 0.")
        part.step(f"""The test needs nested models. Only {options[key]} will do: every term that
            {inner} has, {outer} has too.""")
        part.step("""Each of the others has a term that Model 2 lacks, and lacks one that it has.
            AIC or BIC could compare those.""")
        wrong = next(name for name in named if name != key)
        extra = fmt.listing(f"`{term}`" for term in named[wrong] if term not in self.full)
        lacking = fmt.listing(f"`{term}`" for term in self.full if term not in named[wrong])
        part.trap(NOT_NESTED, wrong)
        part.why(f"It has {extra} but lacks {lacking}, so neither model contains the other.")

    def _explain(self, page: Page) -> None:
        inputs = [model.plainly(self.study, term) for term in self.added]
        rarely = f"1 time in {100 // self.significance}"
        part = page.written("explain", marks=3)
        part.ask("""A manager says that Model 2 must be better, because it fits the data more
            closely. Reply in plain words: say what the test shows, and recommend a model, with any
            caution that is due.""")
        part.hint("What would happen to the fit if the added terms were pure noise?")
        part.model(f"""A model with more inputs always fits past data at least as well, even if they
            are useless. So we tested the gain from allowing for
            {", and for ".join(inputs) or "the extra inputs"}.""")
        part.point("Says that added terms improve the fit to past data even when they are useless.")
        if self.rejects:
            part.model(f"""Luck alone would bring so large a gain less than {rarely}, so it is
                probably real. I recommend Model 2, provided that the gain is worth the extra
                complexity in practice.""")
            part.point("Says in plain words that luck would rarely bring so large a gain.")
            part.point("Recommends Model 2, with a caution such as its extra complexity.")
        else:
            part.model(f"""Luck alone would bring so large a gain more than {rarely}, which is the
                bar that we set. I recommend the simpler Model 1, though more data might yet show a
                real effect.""")
            part.point("Says in plain words that the gain is too small to rule out luck.")
            part.point("Recommends Model 1, with a caution such as that an effect may yet exist.")
        part.weak(f"""The statistic is {self.statistic:2} against a critical value of
            {self.critical}, so we {"reject" if self.rejects else "fail to reject"} the null
            hypothesis.""")
        part.why("""It is correct, but a manager cannot follow it. It does not answer the claim
            about fit, and it recommends no model.""")


def _degrees_of_freedom(count: int) -> str:
    return f"{fmt.counted(count, 'degree')} of freedom"
