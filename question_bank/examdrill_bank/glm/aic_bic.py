from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from random import Random

from examdrill.author import Code, Level, Misconception, Page, Problem, Question, Unit, Worked
from examdrill.author import added, exact, fmt, given, pick, require, table, worked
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
_RULES = {"AIC": r"-2\ell + 2p", "BIC": r"-2\ell + p \ln n"}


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

        return question() if level == "easy" else pick.draw_until(question, is_clear)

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
        study, p = STUDIES[self.setting], worked(self.size)
        page = Page()
        page.say(f"""{model.introduction(study, self.rows)} The current model is
            `{model.formula(study, self.terms)}`, with an intercept.""")
        if self.from_r:
            page.say(r"""The deviance here is $-2\ell$, where $\ell$ is the log-likelihood, and `Df`
                is the number of coefficients in a term.""")
            page.say(self._r_table())
        else:
            page.say(f"Its log-likelihood is {fmt.num(self.log_likelihood)}.")
            page.add(model.kinds([*self.terms, *(self.moves or ())], self.factors))
            p = self._count(page)
            self._score(page, "AIC", p)
        if self.moves and not self.from_r:
            rows = [[self._move(term), fmt.num(fit)] for term, fit in self.moves.items()]
            page.say(table(["Change to the model", "New log-likelihood"], rows))
        else:
            self._score(page, "BIC", p)
        if self.moves:
            self._step(page, "AIC")
            self._step(page, "BIC")
        if self.from_r:
            self._explain(page)
        gap = self.size * (exact.ln(self.rows) - 2)
        page.check(rf"""BIC charges more for a parameter than AIC does, so the current model's BIC
            must be the higher, by ${self.size}(\ln {self.rows} - 2) {fmt.equals(gap, 1)}$.""")
        return page.problem()

    def _count(self, page: Page) -> Worked:
        p = added([1, *[likelihood.coefficients(term, self.factors) for term in self.terms]])
        unit = Unit("parameters", also=("coefficients", "params"))
        part = page.count("parameters", p, unit=unit, within=(1, None))
        part.ask("How many parameters does the current model estimate?")
        part.hint("Count the rows that R's table of coefficients would have.")
        part.step("A factor has a coefficient for each level but its baseline.")
        part.step(model.count_table(self.terms, self.factors))
        part.step(f"With the intercept, $p = {p:=}$.")
        part.add("This family has no dispersion parameter to estimate.")
        model.trap_miscounts(part, self.terms, self.factors, others=1)
        part.trap(OMITTED_INTERCEPT, p - 1, "The intercept is estimated too.")
        return part.answer

    def _score(self, page: Page, criterion: Criterion, p: Worked) -> None:
        fit, other = worked(self.log_likelihood), OTHER[criterion]
        misfit, cost = -2 * fit, p * self._penalty(criterion)
        score = misfit.result() + cost
        part = page.number(criterion.lower(), score, places=1, unit="", within=(0, None))
        part.ask(f"What is the current model's {criterion}, as R defines it?")
        part.called(criterion)
        if self.from_r:
            part.hint(f"The `{STAY}` row is the current model. Its AIC reveals $p$.")
            part.step(f"""In the `{STAY}` row, AIC is the deviance plus $2p$, so
                $p = ({misfit + 2 * p} - {misfit})/2 = {p}$.""")
        else:
            part.step(rf"First, $-2\ell = {misfit:=}$.")
        part.hint("""Start from minus twice the log-likelihood, and add a penalty for each
            parameter.""")
        part.step(f"{criterion} is ${_RULES[criterion]} = {score:=1}$.")
        part.trap(OTHER_PENALTY, misfit + p * self._penalty(other))
        part.why(f"That charges ${self._penalty(other):tex}$ for each parameter, as {other} does.")
        if criterion == "BIC":
            part.trap(BASE_TEN_LOG, misfit + cost / exact.ln(10))
            part.why(f"The penalty uses the natural log of {self.rows:,}.")
        part.trap(REWARDED, misfit - cost, "Lower is better, so a penalty must be added.")
        part.trap(NOT_DOUBLED, cost - fit, f"The log-likelihood, {fit}, is multiplied by -2.")

    def _step(self, page: Page, criterion: Criterion) -> None:
        models, scores, best = self._models, self._scores[criterion], self._best(criterion)
        moves, penalty = list(self.moves or ()), f"${self._penalty(criterion):tex}$"
        options = {term: self._move(term) for term in [*moves, STAY]}
        part = page.choice(f"{criterion.lower()}-step", best, options)
        part.ask(f"""What does one step of {"forward" if self.forward else "backward"} selection by
            {criterion} do to the current model?""")
        part.wording(STAY, *_STAYING)
        for term in moves:
            part.wording(term, term)
            if self.forward:
                part.wording(term, f"include {term}")
        part.hint("Each row is a model. Find how many parameters each one has.")
        part.hint(f"Compare their values of {criterion}, and include the current model.")
        rows = [
            [options[k], fmt.num(-2 * fit), fmt.num(p), fmt.num(scores[k], 1)]
            for k, (fit, p) in models.items()
        ]
        part.step(rf"For each model, {criterion} is $-2\ell$ plus {penalty} for each parameter.")
        part.step(table(["Change", r"$-2\ell$", "$p$", criterion], rows))
        action = options[best][0].lower() + options[best][1:]
        part.step(f"The lowest is {fmt.num(scores[best], 1)}, so {action}.")
        part.trap(OTHER_PENALTY, self._best(OTHER[criterion]))
        part.why(f"""{OTHER[criterion]} does that, but {criterion} charges {penalty} for each
            parameter.""")
        part.trap(MUST_MOVE, min(moves, key=scores.__getitem__))
        part.why(f"""That is the best of the changes, but compare its {criterion} with the current
            model's.""")
        part.trap(ONE_PER_TERM, self._best_by_terms(criterion))
        part.why(f"""That would win if every term were one parameter. {criterion} charges for each
            coefficient.""")
        part.trap(BEST_FIT_WINS, max(moves, key=lambda term: models[term][0]))
        part.why(f"That change leaves the best fit, but {criterion} also counts parameters.")
        part.trap(HIGHEST, max(scores, key=scores.__getitem__))
        part.why(f"That gives the highest {criterion}, and lower is better.")

    def _explain(self, page: Page) -> None:
        verb = "adds" if self.forward else "drops"
        aic, bic = (
            "keeps the current model" if term == STAY else f"{verb} `{term}`"
            for term in map(self._best, OTHER)
        )
        outcome = f"each {aic}" if aic == bic else f"AIC {aic} and BIC {bic}"
        part = page.written("explain", marks=3)
        part.ask("""A manager wants a model with few inputs that is easy to explain. In plain words,
            say what the two criteria do, and recommend one.""")
        part.hint("Which criterion charges more for a parameter, and what does that do to a model?")
        part.model(f"""Both criteria reward a model for fitting our data and charge it for each
            number that it estimates, so that an input must earn its place. With this much data
            BIC's charge is about {self._penalty("BIC") / 2:1} times AIC's, so it tends to end with
            a simpler model. At this step {outcome}. I recommend BIC, though it may leave out a weak
            input that would slightly improve our predictions.""")
        part.point("Says that both criteria balance fit against complexity.")
        part.point("Says that BIC charges more for complexity, and so tends to keep fewer inputs.")
        part.point("Recommends BIC, and ties that to the manager's wish for a simple model.")

    def _penalty(self, criterion: Criterion) -> Worked:
        return (
            worked(2) if criterion == "AIC" else worked(self.rows).ln().shown(rf"\ln {self.rows}")
        )

    def _best_by_terms(self, criterion: Criterion) -> str:
        """The choice of someone who takes every term as one parameter."""
        step = 1 if self.forward else -1
        scores = {
            term: likelihood.score(criterion, fit, 0 if term == STAY else step, self.rows)
            for term, (fit, _) in self._models.items()
        }
        return min(scores, key=scores.__getitem__)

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
        places = max(fmt.places_shown(fit) for fit, _ in self._models.values())
        rows = {
            term: [
                str(abs(p - self.size) or ""),
                fmt.num(-2 * fit, places),
                fmt.num(2 * (p - fit), places),
            ]
            for term, (fit, p) in self._models.items()
        }
        return step_listing(rows, forward=self.forward)
