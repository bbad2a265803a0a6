from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from random import Random

from examdrill.author import (
    AnyPart,
    Block,
    Code,
    Level,
    Misconception,
    Problem,
    Question,
    Unit,
    ask,
    draw_until,
    equals,
    given,
    ln,
    num,
    paren,
    places_shown,
    require,
    table,
    worked,
)
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.mistakes import BASE_TEN_LOG, BEST_FIT_WINS, ONE_PER_TERM
from examdrill_bank.common.printouts.glm import step_listing
from examdrill_bank.common.scenarios import model_terms as model
from examdrill_bank.common.scenarios.fitted_glm import OMITTED_INTERCEPT
from examdrill_bank.common.scenarios.model_terms import STUDIES, StudyName
from examdrill_bank.common.statistics import likelihood
from examdrill_bank.common.statistics.likelihood import Criterion, Levels

OTHER_PENALTY = Misconception("other-penalty", "Mixing up the penalties of AIC and BIC")
NOT_DOUBLED = Misconception("likelihood-not-doubled", "Not doubling the log-likelihood")
REWARDED = Misconception("subtracted-penalty", "Subtracting the penalty")
HIGHEST = Misconception("highest-criterion", "Taking a higher AIC or BIC as better")
MUST_MOVE = Misconception("forced-step", "Taking a step that makes the criterion worse")

# R's name for the current model. It cannot be a term's name.
STAY = "<none>"
_STAYING = ("none", "nothing", "do nothing", "no change", "stop", "keep the current model")
OTHER: dict[Criterion, Criterion] = {"AIC": "BIC", "BIC": "AIC"}


class AicBic(Question):
    """Count parameters, compute AIC and BIC, and take one step of stepwise selection."""

    title = "Information criteria"
    catches = (OTHER_PENALTY,)

    terms: tuple[str, ...] = given('The terms besides the intercept, such as "age" or "age:area".')
    levels: Levels | None = given(
        'How many levels each factor has, as in {"area": 4}. Other names are numeric.', default=None
    )
    log_likelihood: Decimal = given("The model's maximised log-likelihood.")
    rows: int = given("The number of observations.")
    moves: dict[str, Decimal] | None = given(
        'The log-likelihood after dropping each of these terms, or adding each: {"age": -512.3}.',
        default=None,
    )
    from_r: bool = given("Show the moves as R does, and ask for an explanation.", default=False)
    setting: StudyName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> "AicBic":
        name = draw_setting(
            rng, STUDIES, lambda s: level != "hard" or s.target.family == "binomial"
        )
        study, rows = STUDIES[name], rng.randrange(1500, 6000, 50)
        forward = level != "easy" and rng.random() < 0.4
        levels = model.draw_levels(rng, study, 3 if forward or level == "hard" else 2)
        numerics, factors = rng.sample(model.numerics(study), 2), list(levels)
        terms = [numerics[0], factors[0]] if forward else [*numerics, *factors]
        movable = [numerics[1], *factors[1:]] if forward else terms
        if level == "hard":
            pair = [rng.choice([numerics[0], factors[1]]) if not forward else terms[0], factors[0]]
            movable = [
                *(term for term in movable if term not in pair),
                ":".join(sorted(pair, key=terms.index)),
            ]
            terms = terms if forward else [*terms, movable[-1]]
        misfit = rng.randint(4 * rows, 6 * rows) * (1 if study.target.family == "binomial" else 3)
        fit = -Decimal(misfit).scaleb(-1)
        split = rng.random() < 0.7

        def change(term: str) -> Decimal:
            """Half a change in deviance, which per coefficient may be below either penalty."""
            low, high = rng.choice([(3, 9), (12, 35), (12, 35), (45, 80)])
            size = likelihood.coefficients(term, levels)
            return Decimal(rng.randint(low * size, high * size) * (1 if forward else -1)).scaleb(-1)

        def question() -> AicBic:
            return cls(
                terms=tuple(terms),
                levels=levels,
                log_likelihood=fit,
                rows=rows,
                moves=None if level == "easy" else {term: fit + change(term) for term in movable},
                from_r=level == "hard",
                setting=name,
            )

        def is_clear(drawn: AicBic) -> bool:
            differ = drawn._best("AIC") != drawn._best("BIC")
            return drawn._lead() >= 1 and differ == split

        return question() if level == "easy" else draw_until(question, is_clear)

    @property
    def factors(self) -> Levels:
        return self.levels or {}

    @property
    def size(self) -> int:
        return likelihood.parameters(self.terms, self.factors)

    @property
    def forward(self) -> bool:
        return any(term not in self.terms for term in self.moves or ())

    def validate(self) -> None:
        moves = self.moves or {}
        require(self.terms, "terms", "is empty")
        model.require_model("terms", self.terms)
        require(len(moves) <= 8, "moves", "may have at most 8 terms")
        for term, fit in moves.items():
            require(
                (term in self.terms) != self.forward, "moves", "must all drop or all add a term"
            )
            model.require_model("moves", self._after(term))
            gain = fit - self.log_likelihood
            in_order = fit < 0 and (gain >= 0 if self.forward else gain <= 0)
            require(in_order, "moves", "must be negative, and no lower for a larger model")
        model.require_levels(self.factors, [*self.terms, *moves])
        require(self.log_likelihood < 0, "log_likelihood", "must be negative")
        largest = max(size for _, size in self._models.values())
        require(self.rows > max(7, largest), "rows", "must exceed both 7 and the parameters")
        if moves:
            require(self._lead() >= Fraction(1, 10), "moves", "leaves two models all but tied")
        if self.from_r:
            require(moves, "moves", "is needed to show R's table")
            logistic = STUDIES[self.setting].target.family == "binomial"
            require(logistic, "from_r", "needs a setting with a logistic model")

    def pose(self) -> Problem:
        study, p = STUDIES[self.setting], self.size
        stem: list[Block] = [
            f"{model.introduction(study, self.rows)} The current model is "
            f"`{model.formula(study, self.terms)}`, with an intercept."
        ]
        if self.from_r:
            stem += [
                r"The deviance here is $-2\ell$, where $\ell$ is the log-likelihood, and `Df` is "
                "the number of coefficients in a term.",
                self._r_table(),
            ]
            parts = [self._score_part("BIC"), self._step_part("AIC"), self._step_part("BIC")]
            parts.append(self._written_part())
        else:
            stem.append(
                f"Its log-likelihood is {num(self.log_likelihood)}. "
                f"{model.kinds([*self.terms, *(self.moves or ())], self.factors)}"
            )
            parts = [self._count_part(), self._score_part("AIC"), self._score_part("BIC")]
            if self.moves:
                rows = [[self._move(term), num(fit)] for term, fit in self.moves.items()]
                stem.append(table(["Change to the model", "New log-likelihood"], rows))
                parts[2:] = [self._step_part("AIC"), self._step_part("BIC")]
        gap = p * (ln(self.rows) - 2)
        return Problem(
            stem=stem,
            parts=parts,
            check="BIC charges more for a parameter than AIC does, so the current model's BIC "
            rf"must be the higher, by ${p}(\ln {self.rows} - 2) {equals(gap, 1)}$.",
        )

    def _after(self, term: str) -> list[str]:
        return [*self.terms, term] if self.forward else [t for t in self.terms if t != term]

    @cached_property
    def _models(self) -> dict[str, tuple[Decimal, int]]:
        """The log-likelihood and number of parameters after each move, or none."""
        return {STAY: (self.log_likelihood, self.size)} | {
            term: (fit, likelihood.parameters(self._after(term), self.factors))
            for term, fit in (self.moves or {}).items()
        }

    @cached_property
    def _scores(self) -> dict[Criterion, dict[str, Fraction]]:
        return {
            criterion: {
                k: likelihood.score(criterion, *fit, self.rows) for k, fit in self._models.items()
            }
            for criterion in OTHER
        }

    def _best(self, criterion: Criterion) -> str:
        scores = self._scores[criterion]
        return min(scores, key=scores.__getitem__)

    def _lead(self) -> Fraction:
        """The least by which either criterion's choice beats its runner-up."""
        ordered = [sorted(self._scores[criterion].values()) for criterion in OTHER]
        return min(scores[1] - scores[0] for scores in ordered)

    def _move(self, term: str) -> str:
        return "Change nothing" if term == STAY else f"{'Add' if self.forward else 'Drop'} `{term}`"

    def _r_table(self) -> Code:
        places = max(places_shown(fit) for fit, _ in self._models.values())
        rows = {
            term: [str(abs(p - self.size) or ""), num(-2 * fit, places), num(2 * (p - fit), places)]
            for term, (fit, p) in self._models.items()
        }
        return step_listing(rows, forward=self.forward)

    def _count_part(self) -> AnyPart:
        sizes = " + ".join(str(likelihood.coefficients(term, self.factors)) for term in self.terms)
        return ask.count(
            "parameters",
            "How many parameters does the current model estimate?",
            answer=self.size,
            unit=Unit("parameters", also=("coefficients", "params")),
            within=(1, None),
            traps=[
                *model.count_traps(self.terms, self.factors, intercept=1),
                OMITTED_INTERCEPT.gives(self.size - 1, "The intercept is estimated too."),
            ],
            hints=["Count the rows that R's table of coefficients would have."],
            steps=[
                "A factor has a coefficient for each level but its baseline.",
                model.count_table(self.terms, self.factors),
                f"With the intercept, $p = 1 + {sizes} = {self.size}$. This family has no "
                "dispersion parameter to estimate.",
            ],
        )

    def _penalty(self, criterion: Criterion) -> str:
        return "2" if criterion == "AIC" else rf"\ln {self.rows}"

    def _score_part(self, criterion: Criterion) -> AnyPart:
        fit, p, n = self.log_likelihood, self.size, self.rows
        answer, cost = likelihood.score(criterion, fit, p, n), p * likelihood.penalty(criterion, n)
        misfit = answer - cost
        rule = r"-2\ell + 2p" if criterion == "AIC" else r"-2\ell + p \ln n"
        steps = [
            rf"{criterion} is ${rule} = {num(-2 * fit)} + {p} \times {self._penalty(criterion)} "
            f"{equals(answer, 1)}$."
        ]
        hints = ["Start from minus twice the log-likelihood, and add a penalty for each parameter."]
        if self.from_r:
            aic, deviance = num(2 * (p - fit)), num(-2 * fit)
            hints.insert(0, f"The `{STAY}` row is the current model. Its AIC reveals $p$.")
            steps.insert(
                0,
                f"In the `{STAY}` row, AIC is the deviance plus $2p$, so "
                f"$p = ({aic} - {deviance})/2 = {p}$.",
            )
        else:
            steps.insert(0, rf"First, $-2\ell = -2 \times {paren(fit)} = {num(-2 * fit)}$.")
        charge = "2" if criterion == "AIC" else f"ln({n})"
        return ask.number(
            criterion.lower(),
            f"What is the current model's {criterion}, as R defines it?",
            answer=answer,
            places=1,
            unit="",
            called=(criterion,),
            routes=[-2 * worked(fit) + p * worked(n).ln()] if criterion == "BIC" else (),
            within=(0, None),
            carry="" if self.from_r else f"{num(-2 * fit)} + {charge} * [parameters]",
            traps=[
                OTHER_PENALTY.gives(
                    likelihood.score(OTHER[criterion], fit, p, n),
                    f"That charges ${self._penalty(OTHER[criterion])}$ for each parameter, as "
                    f"{OTHER[criterion]} does.",
                ),
                BASE_TEN_LOG.gives(
                    misfit + cost / ln(10) if criterion == "BIC" else None,
                    f"The penalty uses the natural log of {n:,}.",
                ),
                REWARDED.gives(misfit - cost, "Lower is better, so a penalty must be added."),
                NOT_DOUBLED.gives(
                    misfit / 2 + cost, f"The log-likelihood, {num(fit)}, is multiplied by -2."
                ),
            ],
            hints=hints,
            steps=steps,
        )

    def _step_part(self, criterion: Criterion) -> AnyPart:
        models, scores, best = self._models, self._scores[criterion], self._best(criterion)
        penalty = self._penalty(criterion)
        moves = [term for term in models if term != STAY]
        sign = 1 if self.forward else -1
        as_one = {
            k: likelihood.score(criterion, fit, sign * (k != STAY), self.rows)
            for k, (fit, _) in models.items()
        }
        rows = [
            [self._move(k), num(-2 * fit), num(p), num(scores[k], 1)]
            for k, (fit, p) in models.items()
        ]
        return ask.choice(
            f"{criterion.lower()}-step",
            f"What does one step of {'forward' if self.forward else 'backward'} selection by "
            f"{criterion} do to the current model?",
            options={term: self._move(term) for term in [*moves, STAY]},
            answer=best,
            wordings={
                STAY: _STAYING,
                **{t: (t, *([f"include {t}"] if self.forward else [])) for t in moves},
            },
            traps=[
                OTHER_PENALTY.gives(
                    self._best(OTHER[criterion]),
                    f"{OTHER[criterion]} does that, but {criterion} charges ${penalty}$ for each "
                    "parameter.",
                ),
                MUST_MOVE.gives(
                    min(moves, key=scores.__getitem__),
                    f"That is the best of the changes, but compare its {criterion} with the "
                    "current model's.",
                ),
                ONE_PER_TERM.gives(
                    min(as_one, key=as_one.__getitem__),
                    f"That would win if every term were one parameter. {criterion} charges for "
                    "each coefficient.",
                ),
                BEST_FIT_WINS.gives(
                    max(moves, key=lambda term: models[term][0]),
                    f"That change leaves the best fit, but {criterion} also counts parameters.",
                ),
                HIGHEST.gives(
                    max(scores, key=scores.__getitem__),
                    f"That gives the highest {criterion}, and lower is better.",
                ),
            ],
            hints=[
                "Each row is a model. Find how many parameters each one has.",
                f"Compare their values of {criterion}, and include the current model.",
            ],
            steps=[
                rf"For each model, {criterion} is $-2\ell$ plus ${penalty}$ for each parameter.",
                table(["Change", r"$-2\ell$", "$p$", criterion], rows),
                f"The lowest is {num(scores[best], 1)}, so {self._move(best)[0].lower()}"
                f"{self._move(best)[1:]}.",
            ],
        )

    def _written_part(self) -> AnyPart:
        aic, bic = (self._best(criterion) for criterion in OTHER)

        def does(term: str) -> str:
            verb = "adds" if self.forward else "drops"
            return "keeps the current model" if term == STAY else f"{verb} `{term}`"

        outcome = f"each {does(aic)}" if aic == bic else f"AIC {does(aic)} and BIC {does(bic)}"
        times = num(ln(self.rows) / 2, 1)
        return ask.written(
            "explain",
            "A manager wants a model with few inputs that is easy to explain. In plain words, say "
            "what the two criteria do, and recommend one.",
            answer="Both criteria reward a model for fitting our data and charge it for each "
            "number that it estimates, so that an input must earn its place. With this much "
            f"data BIC's charge is about {times} times AIC's, so it tends to end with a simpler "
            f"model. At this step {outcome}. I recommend BIC, though it may leave out a weak input "
            "that would slightly improve our predictions.",
            checklist=[
                "Says that both criteria balance fit against complexity.",
                "Says that BIC charges more for complexity, and so tends to keep fewer inputs.",
                "Recommends BIC, and ties that to the manager's wish for a simple model.",
            ],
            hints=[
                "Which criterion charges more for a parameter, and what does that do to a model?"
            ],
            marks=3,
        )
