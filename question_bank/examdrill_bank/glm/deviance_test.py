from decimal import Decimal
from fractions import Fraction
from random import Random
from textwrap import wrap
from typing import Literal, Self

from examdrill.author import (
    AnyPart,
    Block,
    Code,
    Level,
    Misconception,
    Problem,
    Question,
    Table,
    Unit,
    ask,
    counted,
    equals,
    frac,
    fraction,
    given,
    grid,
    listing,
    num,
    require,
    rounded,
    table,
    trimmed,
    worked,
)
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.mistakes import BEST_FIT_WINS, ONE_PER_TERM
from examdrill_bank.common.scenarios import model_terms as model
from examdrill_bank.common.scenarios.model_terms import STUDIES, StudyName
from examdrill_bank.common.statistics import likelihood
from examdrill_bank.common.statistics.chi_square import CRITICAL_VALUES, critical_value
from examdrill_bank.common.statistics.likelihood import Levels
from examdrill_bank.glm._misconceptions import REVERSED

FROM_NULL = Misconception("against-null-model", "Comparing with the null model")
DOUBLED = Misconception("doubled-deviance", "Doubling a drop in deviance")
UNSCALED = Misconception("ignored-dispersion", "Not dividing by the dispersion")
WHOLE_MODEL = Misconception("whole-model-degrees", "Counting the whole model's parameters")
BACKWARDS = Misconception("test-read-backwards", "Reading a test the wrong way round")
MISREAD_TABLE = Misconception("wrong-critical-value", "Using the wrong critical value")
NOT_NESTED = Misconception("size-as-nesting", "Taking any smaller or larger model as nested")

_COLUMNS = 8
_VERDICTS = {
    "keep": ("Model 1", "keep Model 1", "do not reject", "fail to reject"),
    "reject": ("Model 2", "prefer Model 2", "reject", "reject Model 1"),
}


class DevianceTest(Question):
    """Compare nested models by their deviances and degrees of freedom."""

    title = "Comparing two GLMs"
    catches = (ONE_PER_TERM,)

    deviances: tuple[Decimal, Decimal] = given("The deviances of the smaller and larger models.")
    added: tuple[str, ...] = given('The terms that the larger model adds, such as "age:area".')
    terms: tuple[str, ...] = given("The smaller model's terms.", default=())
    levels: Levels | None = given(
        'How many levels each factor has, as in {"area": 4}. Other names are numeric.', default=None
    )
    significance: Literal[5, 1] = given("The significance level, in percent.", default=5)
    null: tuple[Decimal, int] | None = given(
        "The null deviance and its degrees of freedom, to show R's summaries.", default=None
    )
    dispersion: Decimal | None = given(
        "A quasi-likelihood dispersion: scale by it, and explain.", default=None
    )
    rivals: tuple[tuple[str, ...], ...] = given(
        "Other models' terms: ask which one of them is nested with the larger model.", default=()
    )
    setting: StudyName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        name = draw_setting(rng, STUDIES, lambda s: level != "hard" or s.target.family == "poisson")
        study, rows = STUDIES[name], rng.randrange(1500, 4000, 50)
        levels = model.draw_levels(rng, study, 2)
        (x, y, z), (f, g) = rng.sample(model.numerics(study), 3), levels
        terms, added = [x, f], rng.choice([[g], [g], [g, y]])
        if level == "hard":
            terms, added = [x, f, g], rng.choice([[f"{x}:{f}"], [y, f"{x}:{g}"], [f"{f}:{g}"]])
        if added == [f"{f}:{g}"]:
            # Few levels keep the product within the printed table's first eight columns.
            levels = {f: 3, g: rng.randint(3, min(5, model.most_levels(study)[g]))}
        significance: Literal[5, 1] = rng.choice([5, 5, 1])
        critical = critical_value(significance, likelihood.parameters(added, levels) - 1)
        dispersion = rng.choice(grid("1.40", "2.30", "0.01")) if level == "hard" else None
        # Near enough to the critical value that a wrong count or scale often changes the verdict.
        share = rng.randint(*rng.choice([(55, 92), (108, 170)]))
        drop = rounded(fraction(critical) * share / 100 * fraction(dispersion or 1), 1)
        larger = rounded(fraction(dispersion or 1) * rows * rng.randint(940, 1030) / 1000, 0)
        larger += Decimal(rng.randint(1, 9)).scaleb(-1)
        full, spare = [*terms, *added], next(k for k in model.most_levels(study) if k not in levels)
        kept = rng.sample(full, len(full))
        rivals = [
            rng.choice([[x, g], [f, g], [*full, z], [*full, spare]]),
            [kept[0], z],
            [*kept[1:], spare],
            [*kept[:-1], z, spare],
        ]
        order = [*full, z, spare].index
        return cls(
            deviances=(larger + drop, larger),
            added=tuple(added),
            terms=tuple(terms),
            levels=levels,
            significance=significance,
            null=(larger + drop + rng.choice(grid("40.0", "160.0", "0.1")), rows - 1)
            if level == "easy"
            else None,
            dispersion=dispersion,
            rivals=tuple(tuple(sorted(r, key=order)) for r in rivals) if level == "medium" else (),
            setting=name,
        )

    @property
    def factors(self) -> Levels:
        return self.levels or {}

    @property
    def full(self) -> tuple[str, ...]:
        return self.terms + self.added

    @property
    def degrees(self) -> int:
        return likelihood.parameters(self.added, self.factors) - 1

    @property
    def drop(self) -> Decimal:
        return self.deviances[0] - self.deviances[1]

    @property
    def statistic(self) -> Fraction:
        return fraction(self.drop) / fraction(self.dispersion or 1)

    @property
    def critical(self) -> Fraction:
        return fraction(critical_value(self.significance, self.degrees))

    def validate(self) -> None:
        require(self.added, "added", "is empty")
        model.require_model("terms", self.terms)
        model.require_model("added", self.full)
        model.require_levels(self.factors, self.full)
        most = len(CRITICAL_VALUES[5])
        require(self.degrees <= most, "added", f"may have at most {most} coefficients")
        in_order = 0 <= self.deviances[1] <= self.deviances[0]
        require(in_order, "deviances", "must not be negative, nor higher for the larger model")
        require(self.dispersion is None or self.dispersion > 0, "dispersion", "must be positive")
        apart = abs(self.statistic - self.critical) >= Fraction(1, 100)
        require(apart, "deviances", "gives a statistic too near the critical value to call")
        if self.null:
            deviance, degrees = self.null
            fits = deviance >= self.deviances[0] if self.terms else deviance == self.deviances[0]
            require(fits, "null", "must start with the deviance of the intercept alone")
            enough = degrees >= likelihood.parameters(self.full, self.factors)
            require(enough, "null", "must end with more degrees of freedom than the terms use")
        if self.rivals:
            for rival in self.rivals:
                model.require_model("rivals", rival)
            distinct = {frozenset(terms) for terms in (*self.rivals, self.full)}
            require(
                3 <= len(distinct) == len(self.rivals) + 1 <= 7, "rivals", "needs 2 to 6 new models"
            )
            nested = sum(map(self._is_nested, self.rivals))
            require(nested == 1, "rivals", "must have just one model nested with the larger model")

    def pose(self) -> Problem:
        study = STUDIES[self.setting]
        quasi = "quasi-Poisson" if study.target.family == "poisson" else "quasi-binomial"
        intro = model.introduction(study, None, quasi if self.dispersion else "")
        kinds = "" if self.null else f" {model.kinds(self.full, self.factors)}"
        # A quasi-likelihood model has no likelihood to take a ratio of.
        test = (
            "a chi-square test on the deviances" if self.dispersion else "the likelihood ratio test"
        )
        known = " Take Model 2's dispersion as known." if self.dispersion else ""
        parts = [self._statistic_part(), self._degrees_part(), self._verdict_part()]
        if self.rivals:
            parts.append(self._nested_part())
        if self.dispersion:
            parts.append(self._written_part())
        return Problem(
            stem=[
                f"{intro} Two models are fitted to the same {study.cases}.{kinds}",
                self._listing(),
                f"Test Model 1 against Model 2 by {test}, at the "
                f"{self.significance}% level.{known}",
                self._critical_table(),
            ],
            parts=parts,
            check="If the added terms were useless, the statistic would average its degrees of "
            f"freedom, {self.degrees}. The critical value must be well above that, and it is "
            f"{num(self.critical, 2)}.",
        )

    def _is_nested(self, rival: tuple[str, ...]) -> bool:
        ours, theirs = ({frozenset(t.split(":")) for t in terms} for terms in (self.full, rival))
        return ours < theirs or theirs < ours

    def _residual_degrees(self, null_degrees: int) -> list[int]:
        return [
            null_degrees + 1 - likelihood.parameters(t, self.factors)
            for t in (self.terms, self.full)
        ]

    def _listing(self) -> Code:
        study, pieces = STUDIES[self.setting], []
        for index, terms in enumerate([self.terms, self.full]):
            name, deviance = f"model{index + 1}", self.deviances[index]
            lines = wrap(
                f"# Model {index + 1}: {model.formula(study, terms)}", 72, subsequent_indent="#   "
            )
            if self.null:
                figures = [(self.null[0], self.null[1])]
                figures.append((deviance, self._residual_degrees(self.null[1])[index]))
                lines += [
                    f"{kind:>8} deviance: {num(value)}  on {degrees}  degrees of freedom"
                    for kind, (value, degrees) in zip(["Null", "Residual"], figures, strict=True)
                ]
            else:
                lines += [f"> deviance({name})", f"[1] {trimmed(deviance)}"]
            pieces.append("\n".join(lines))
        if self.dispersion:
            pieces[-1] += f"\n> summary(model2)$dispersion\n[1] {trimmed(self.dispersion)}"
        return Code("\n\n".join(pieces))

    def _critical_table(self) -> Table:
        start = (self.degrees - 1) // _COLUMNS * _COLUMNS
        return table(
            ["df", *range(start + 1, start + _COLUMNS + 1)],
            [[f"{k}%", *row[start : start + _COLUMNS]] for k, row in CRITICAL_VALUES.items()],
            caption="Critical values of chi-square, by degrees of freedom (df).",
        )

    def _statistic_part(self) -> AnyPart:
        (small, large), phi, answer = self.deviances, self.dispersion, self.statistic
        steps = [f"The deviance falls by ${num(small)} - {num(large)} = {num(self.drop)}$."]
        hints = ["How much deviance do the added terms remove?"]
        if phi:
            steps.append(f"Divide by the dispersion: ${frac(self.drop, phi)} {equals(answer, 2)}$.")
            hints.append("It is the scaled deviance that has a chi-square distribution.")
        else:
            steps.append("This family's dispersion is 1, so that drop is the statistic.")
        return ask.number(
            "statistic",
            "What is the test statistic?",
            answer=answer if phi else self.drop,
            places=2 if phi else None,
            unit="",
            called=(
                "statistic",
                "test statistic",
                "chi-square",
                "chi-squared",
                "chisq",
                "χ²",
                *(() if phi else ("LRT", "LR", "drop in deviance")),
            ),
            routes=[(worked(small) - large) / phi, worked(small) / phi - worked(large) / phi]
            if phi
            else (),
            within=(0, None),
            traps=[
                UNSCALED.gives(
                    self.drop if phi else None,
                    f"That takes the dispersion as 1, but it is {num(phi)}.",
                ),
                FROM_NULL.gives(
                    self.null[0] - large if self.null else None,
                    "The null deviance is for the intercept alone. Compare Model 2 with Model 1.",
                ),
                DOUBLED.gives(
                    2 * answer, "The drop in deviance is already twice the gain in log-likelihood."
                ),
                REVERSED.gives(
                    -answer, "Take the larger model's deviance from the smaller model's."
                ),
            ],
            hints=hints,
            steps=steps,
        )

    def _degrees_part(self) -> AnyPart:
        steps: list[Block]
        if self.null:
            first, second = self._residual_degrees(self.null[1])
            steps = [
                "Each added coefficient uses one residual degree of freedom, so there are "
                f"${first} - {second} = {self.degrees}$."
            ]
            why = "A factor is one term but several coefficients. Use the residual df."
            traps = [
                ONE_PER_TERM.gives(len(self.added), why),
                FROM_NULL.gives(self.null[1] - second, "That counts Model 1's terms as well."),
            ]
        else:
            steps = [
                "Count the coefficients that Model 2 adds. A factor's baseline level has none.",
                model.count_table(self.added, self.factors),
                f"So the test has {counted(self.degrees, 'degree')} of freedom.",
            ]
            traps = model.count_traps(self.added, self.factors, intercept=0)
        whole = likelihood.parameters(self.full, self.factors)
        return ask.count(
            "degrees",
            "How many degrees of freedom does the test have?",
            answer=self.degrees,
            unit=Unit(
                "degrees of freedom", also=("degree of freedom", "degrees", "df", "d.f.", "dof")
            ),
            within=(1, None),
            traps=[*traps, WHOLE_MODEL.gives(whole, "That is all of Model 2. Count what it adds.")],
            hints=["How many more coefficients does Model 2 have than Model 1?"],
            steps=steps,
        )

    def _verdict_part(self) -> AnyPart:
        rejects = self.statistic > self.critical
        right, opposite = (
            ("reject-above", "keep-below") if rejects else ("keep-below", "reject-above")
        )
        critical = num(self.critical, 2)
        # With the fewest degrees of freedom that could be counted, one for each term.
        lowest = critical_value(self.significance, len(self.added))
        return ask.choice(
            "verdict",
            "What does the test conclude?",
            options={
                "keep-below": "Keep Model 1: the statistic is below the critical value.",
                "keep-above": "Keep Model 1: the statistic is above the critical value.",
                "reject-below": "Prefer Model 2: the statistic is below the critical value.",
                "reject-above": "Prefer Model 2: the statistic is above the critical value.",
            },
            answer=right,
            wordings={
                f"{verdict}-{side}": [f"{said}, {side}" for said in sayings]
                for verdict, sayings in _VERDICTS.items()
                for side in ("below", "above")
            },
            traps=[
                UNSCALED.gives(
                    opposite if (self.drop > self.critical) != rejects else None,
                    f"The drop of {num(self.drop)} must first be divided by the dispersion.",
                ),
                ONE_PER_TERM.gives(
                    opposite if not rejects and self.statistic > lowest else None,
                    f"The statistic exceeds {num(lowest)}, but that is the critical value for "
                    f"{counted(len(self.added), 'degree')} of freedom. Count coefficients, not "
                    "terms.",
                ),
                MISREAD_TABLE.gives(
                    opposite,
                    f"Read the {self.significance}% row, under the number of added coefficients.",
                ),
                BACKWARDS.gives(
                    "keep-above",
                    "A statistic above the critical value is evidence against Model 1.",
                ),
                BEST_FIT_WINS.gives(
                    "reject-below",
                    "Added terms never raise the deviance. The drop must exceed what chance gives.",
                ),
            ],
            hints=["The null hypothesis is that every added coefficient is 0."],
            steps=[
                f"With {counted(self.degrees, 'degree')} of freedom, the {self.significance}% "
                f"critical value is {critical}.",
                f"Since ${num(self.statistic, 2)} {'>' if rejects else '<'} {critical}$, "
                + (
                    "chance is an unlikely cause of the drop in deviance. Prefer Model 2."
                    if rejects
                    else "the drop in deviance could be chance. Keep Model 1."
                ),
            ],
        )

    def _nested_part(self) -> AnyPart:
        study = STUDIES[self.setting]
        named = {" + ".join(rival) or "1": rival for rival in self.rivals}
        [right] = [name for name, rival in named.items() if self._is_nested(rival)]
        wrong = next(name for name in named if name != right)
        extra, lacking = (
            listing(f"`{term}`" for term in these if term not in those)
            for these, those in ((named[wrong], self.full), (self.full, named[wrong]))
        )
        inner, outer = ("it", "Model 2")[:: 1 if len(named[right]) < len(self.full) else -1]
        return ask.choice(
            "nested",
            "Each of these models is fitted to the same data. Which one can be compared with "
            "Model 2 by the same test?",
            options=self.shuffled({k: f"`{model.formula(study, r)}`" for k, r in named.items()}),
            answer=right,
            wordings={name: (name,) for name in named},
            traps=[
                NOT_NESTED.gives(
                    wrong,
                    f"It has {extra} but lacks {lacking}, so neither model contains the other.",
                )
            ],
            hints=["One model must be the other with some of its coefficients set to 0."],
            steps=[
                f"The test needs nested models. Only `{model.formula(study, named[right])}` will "
                f"do: every term that {inner} has, {outer} has too.",
                "Each of the others has a term that Model 2 lacks, and lacks one that it has. AIC "
                "or BIC could compare those.",
            ],
        )

    def _written_part(self) -> AnyPart:
        def plainly(term: str) -> str:
            first, _, second = term.partition(":")
            return (
                f"letting the effect of {first} vary by {second}" if second else f"adding {first}"
            )

        change = listing(map(plainly, self.added))
        if self.statistic > self.critical:
            finding = "is more than luck would plausibly give"
            advice = "I recommend Model 2, if the gain is worth the extra complexity in practice."
            point = "Recommends Model 2, noting its extra complexity."
        else:
            finding = "is no more than luck could plausibly give"
            advice = (
                "I recommend the simpler Model 1, though more data might yet show a real effect."
            )
            point = "Recommends Model 1, without claiming that the added terms have no effect."
        return ask.written(
            "explain",
            "A manager says that Model 2 must be better, because it fits the data more closely. "
            "Reply in plain words, and recommend a model.",
            answer="A model with more inputs always fits past data at least as well, even if they "
            f"are useless. So we tested the gain from {change}. Allowing for how much our data "
            f"vary, that gain {finding}. {advice}",
            checklist=[
                "Says that added terms improve the fit to past data even when they are useless.",
                f"Says, without jargon, that the gain {finding}.",
                point,
            ],
            hints=["What would happen to the fit if the added terms were pure noise?"],
            marks=3,
        )
