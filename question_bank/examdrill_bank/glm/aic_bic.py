from decimal import Decimal
from random import Random
from typing import Literal

from examdrill.author import Level, Misconception, Page, Problem, Unit, Worked, WrittenDraft
from examdrill.author import added, exact, fmt, given, mock_step, pick, require, table, worked
from examdrill_bank.common.businesses.setting import draw_setting
from examdrill_bank.common.businesses.targets import Family
from examdrill_bank.common.mistakes import BASE_TEN_LOG, BEST_FIT_WINS, ONE_PER_TERM
from examdrill_bank.common.scenarios import model_terms as model
from examdrill_bank.common.scenarios.candidate_models import STAY, CandidateModels
from examdrill_bank.common.scenarios.fitted_glm import OMITTED_INTERCEPT
from examdrill_bank.common.statistics import likelihood
from examdrill_bank.common.statistics.likelihood import Comparison, Criterion
from examdrill_bank.glm._misconceptions import HIGHEST, MUST_MOVE, REWARDED

OTHER_PENALTY = Misconception("other-penalty", "Mixing up the penalties of AIC and BIC")
NOT_DOUBLED = Misconception("likelihood-not-doubled", "Not doubling the log-likelihood")
NO_DISPERSION = Misconception("omitted-dispersion", "Counting the coefficients only, unlike R")
FIXED_DISPERSION = Misconception("counted-fixed-dispersion", "Counting a dispersion that is fixed")

_STAYING = ("none", "nothing", "do nothing", "change nothing", "stop", "keep the current model")
OTHER: dict[Criterion, Criterion] = {"AIC": "BIC", "BIC": "AIC"}
_RULES = {"AIC": r"-2\ell + 2p", "BIC": r"-2\ell + p \ln n"}
_FAMILIES = {
    "easy": ("binomial", "poisson"),
    "medium": ("binomial", "poisson", "Gamma"),
    "hard": ("binomial",),
}
_GOALS = {
    "simplicity": "a model with few inputs that is easy to explain",
    "accuracy": "the most accurate predictions on new data, however many inputs that takes",
}


class AicBic(CandidateModels):
    """Count parameters, compute AIC and BIC, and take one step of stepwise selection."""

    title = "Information criteria"
    catches = (OTHER_PENALTY,)
    serves = ("pa.4.1", "srm.2.5")
    mock_steps = (
        mock_step("aic", "medium", omit="Change to the model"),
        mock_step("bic", "hard"),
        mock_step("bic-step"),
    )

    from_r: bool = given(
        "Show a logistic model's moves as R does, and ask for an explanation.", default=False
    )
    goal: Literal["simplicity", "accuracy"] = given(
        "What the manager who gets that explanation wants.", default="simplicity"
    )

    @classmethod
    def draw(cls, rng: Random, level: Level) -> "AicBic":
        name = draw_setting(rng, model.STUDIES, lambda s: s.target.family in _FAMILIES[level])
        study, rows = model.STUDIES[name], rng.randrange(2500, 6000, 50)
        family = "gaussian" if name == "stays" else study.target.family
        forward, is_hard = level != "easy" and rng.random() < 0.4, level == "hard"
        levels = model.draw_levels(rng, study, 3 if forward or is_hard else 2)
        terms, movable = model.draw_selection(rng, study, levels, forward=forward, crossed=is_hard)
        fit = model.draw_log_likelihood(rng, study, family, rows)
        # The criteria must sometimes agree, or one step would rule out an option for the other.
        disagree = rng.random() < (0.7 if is_hard else 0.9)
        for_accuracy = is_hard and rng.random() < 0.5

        def moved(term: str) -> Decimal:
            """By half a change in deviance, which per coefficient may be below either penalty."""
            low, high = rng.choice([(3, 9), (12, 35), (12, 35), (45, 80)])
            size = likelihood.coefficients(term, levels)
            change = Decimal(rng.randint(low * size, high * size)).scaleb(-1)
            return fit + change if forward else fit - change

        def question() -> AicBic:
            return cls(
                terms=tuple(terms),
                levels=levels,
                family=family,
                log_likelihood=fit,
                rows=rows,
                moves=None if level == "easy" else {term: moved(term) for term in movable},
                from_r=is_hard,
                goal="accuracy" if for_accuracy else "simplicity",
                setting=name,
            )

        def is_clear(drawn: AicBic) -> bool:
            # No one term explains more than a whole model can.
            if any(20 * abs(other - fit) > -fit for other, _ in drawn.models.values()):
                return False
            aic, bic = drawn.by.values()
            return min(aic.lead, bic.lead) >= 1 and (aic.best != bic.best) == disagree

        return question() if level == "easy" else pick.draw_until(question, is_clear)

    @property
    def fitted_as(self) -> Family | None:
        """Only a logistic model's deviance is minus twice its log-likelihood, as in R's table."""
        return super().fitted_as or ("binomial" if self.from_r else None)

    def validate(self) -> None:
        super().validate()
        if self.from_r:
            require(self.moves, "moves", "is needed to show R's table")
            require(self.fitted_as == "binomial", "from_r", "needs a logistic model")

    def pose(self) -> Problem:
        page = Page()
        if self.from_r:
            self.set_out_as_r(page)
        else:
            self.set_out(page)
        p = size = worked(self.models[STAY][1])
        if not (self.from_r or self.parameters):
            p = self._count(page)
        if not self.from_r:
            self._score(page, "AIC", p)
        if self.from_r or not self.moves:
            self._score(page, "BIC", p)
        if self.moves or self.rivals:
            self._choose(page, "AIC")
            self._choose(page, "BIC")
        if self.from_r:
            self._explain(page)
        elif self.moves or self.rivals:
            self._weigh_alternative(page)
        else:
            self._weigh_addition(page)
        gap = size * (likelihood.penalty("BIC", self.rows) - 2)
        page.check(f"""BIC charges more for a parameter than AIC does, so {self.subject}'s BIC must
            be the higher, by ${gap:=1}$.""")
        return page.problem()

    def _count(self, page: Page) -> Worked:
        coefficients = added([1, *[likelihood.coefficients(t, self.factors) for t in self.terms]])
        p = coefficients.result() + 1 if self.has_dispersion else coefficients
        unit = Unit("parameters", also=("coefficients", "params"))
        part = page.count("parameters", p, unit=unit, within=(1, None))
        part.ask(f"How many parameters does {self.subject} have?")
        part.hint("Count the rows that R's table of coefficients would have.")
        if self.fitted_as:
            part.hint("Does this family have a dispersion that must be estimated?")
            part.ask("Count them as R does for its AIC.")
        else:
            part.ask("Count only its coefficients.")
        if self.terms:
            part.step("A factor has a coefficient for each level but its baseline.")
            part.step(model.count_table(self.terms, self.factors))
            part.step(f"With the intercept, there are ${coefficients:=}$ coefficients.")
            model.trap_miscounts(part, self.terms, self.factors, others=1 + self.has_dispersion)
        else:
            part.step("The only coefficient is the intercept.")
        if self.has_dispersion:
            part.step(f"This family's dispersion is estimated too, and R counts it: $p = {p:=}$.")
            part.trap(NO_DISPERSION, coefficients)
            part.why("""R counts the dispersion as well as the intercept. Some books leave it out,
                which takes the same from every model and so changes no choice.""")
        elif self.fitted_as:
            part.step(f"This family's dispersion is fixed at 1, so $p = {p}$.")
            part.trap(FIXED_DISPERSION, p + 1, "This family's dispersion is 1, and not estimated.")
        else:
            part.step("For a gamma or normal family, R would count one more, for the dispersion.")
        part.trap(OMITTED_INTERCEPT, p - 1, "The intercept is estimated too.")
        return part.answer

    def _score(self, page: Page, criterion: Criterion, p: Worked) -> None:
        fit, other = worked(self.log_likelihood), OTHER[criterion]
        penalty, other_penalty = (likelihood.penalty(c, self.rows) for c in (criterion, other))
        misfit, cost = -2 * fit, p * penalty
        score, least = misfit.result() + cost, 0 if fit.value < 0 else None
        part = page.number(criterion.lower(), score, places=1, unit="", within=(least, None))
        part.ask(f"What is {self.subject}'s {criterion}, as R defines it?")
        part.called(criterion)
        part.work(1 + self.from_r)
        if self.from_r:
            counted = (worked((misfit + 2 * p).value) - misfit.value) / 2
            part.hint(f"The `{STAY}` row is the current model. Its AIC reveals $p$.")
            part.step(f"In the `{STAY}` row, AIC is the deviance plus $2p$, so $p = {counted:=}$.")
        else:
            part.step(rf"First, $-2\ell = {misfit:=}$.")
        part.hint("""Start from minus twice the log-likelihood, and add a penalty for each
            parameter.""")
        part.step(f"{criterion} is ${_RULES[criterion]} = {score:=1}$.")
        part.trap(OTHER_PENALTY, misfit + p * other_penalty)
        part.why(f"That charges ${other_penalty:tex}$ for each parameter, as {other} does.")
        if criterion == "BIC":
            part.trap(BASE_TEN_LOG, misfit + cost / exact.ln(10))
            part.why(f"The penalty uses the natural log of {self.rows:,}.")
        part.trap(REWARDED, misfit - cost, "Lower is better, so a penalty must be added.")
        part.trap(NOT_DOUBLED, cost - fit, f"The log-likelihood, {fit}, is multiplied by -2.")

    def _choose(self, page: Page, criterion: Criterion) -> None:
        by, other, moves = self.by[criterion], OTHER[criterion], list(self.moves or ())
        penalty = f"${likelihood.penalty(criterion, self.rows):tex}$"
        options = {name: self.option(name) for name in ([*moves, STAY] if moves else self.models)}
        rows = [
            (options[name], fmt.grouped(-2 * fit), p, fmt.grouped(by.scores[name], 1))
            for name, (fit, p) in self.models.items()
        ]
        part = page.choice(f"{criterion.lower()}-step", by.best, options)
        part.work(0 if self.from_r and criterion == "AIC" else 2)
        if moves:
            part.ask(f"""What does one step of {"forward" if self.forward else "backward"} selection
                by {criterion} do to the current model?""")
            part.wording(STAY, *_STAYING)
            for term in moves:
                part.wording(term, term, f"{'include' if self.forward else 'exclude'} {term}")
                if [other for other in moves if ":" in other] == [term]:
                    part.wording(term, f"{'add' if self.forward else 'drop'} the interaction")
            part.hint("Each row is a model. Find how many parameters each one has.")
        else:
            part.ask(f"Which model does {criterion} prefer?")
        part.hint(f"Compare the models' values of {criterion}, and include {self.subject}.")
        part.step(rf"For each model, {criterion} is $-2\ell$ plus {penalty} for each parameter.")
        part.step(table(["Choice", r"$-2\ell$", "$p$", criterion], rows))
        part.step(f"The lowest is {fmt.grouped(by.scores[by.best], 1)}: {options[by.best]}.")
        part.trap(OTHER_PENALTY, self.by[other].best)
        part.why(f"That is {other}'s choice, but {criterion} charges {penalty} for each parameter.")
        if moves:
            part.trap(MUST_MOVE, next(name for name in by.ranked if name != STAY))
            part.why(f"""That is the best of the changes, but compare its {criterion} with the
                current model's.""")
            step = 1 if self.forward else -1
            by_terms = {k: (fit, 0 if k == STAY else step) for k, (fit, _) in self.models.items()}
            part.trap(ONE_PER_TERM, Comparison(criterion, by_terms, self.rows).best)
            part.why(f"""That would win if every term were one parameter. {criterion} charges for
                each coefficient.""")
        part.trap(BEST_FIT_WINS, max(moves or options, key=lambda name: self.models[name][0]))
        part.why(f"That leaves the best fit, but {criterion} also counts parameters.")
        part.trap(HIGHEST, by.ranked[-1], f"That has the highest {criterion}, and lower is better.")

    def _explain(self, page: Page) -> None:
        criterion: Criterion = "BIC" if self.goal == "simplicity" else "AIC"
        step, other_step = (self.step_in_words(c) for c in (criterion, OTHER[criterion]))
        times = likelihood.penalty("BIC", self.rows) / 2
        part = page.written("explain", marks=3)
        part.work(7)
        part.ask(f"""A manager wants {_GOALS[self.goal]}. In plain words, say what the two criteria
            do and how they differ, recommend one, and say what it does at this step.""")
        part.hint("Which criterion charges more for a parameter, and what does that do to a model?")
        part.model(f"""Both criteria reward a model for fitting our data and charge it for each
            number that it estimates, so that an input must earn its place. With {self.rows:,}
            {self.study.cases}, BIC's charge is about {times:1} times AIC's, so it tends
            to keep fewer inputs.""")
        if criterion == "BIC":
            part.model("""Since you want a simple model I recommend BIC, though it may leave out a
                weak input that would slightly improve our predictions.""")
        else:
            part.model("""Since you want accuracy I recommend AIC, which aims at predicting new data
                and keeps weak inputs that help, though it may keep one that is only noise.""")
        part.model(f"At this step it {step}.")
        part.model(f"{OTHER[criterion]} {'agrees' if step == other_step else other_step}.")
        part.point("Says that both weigh fit against complexity, and that BIC is the stricter.")
        part.point(f"Recommends {criterion}, and ties that to the manager's wish for {self.goal}.")
        part.point(f"Says that {criterion} {step}.")
        part.weak(r"""AIC adds $2p$ and BIC adds $p \ln n$ to the deviance. Lower is better, so use
            whichever of the two is lower.""")
        part.why("""Formulas are not plain words, and an AIC is never compared with a BIC. The
            choice must come from what the manager wants.""")

    def _weigh_alternative(self, page: Page) -> None:
        name = self.one_of(name for name in self.models if name != STAY)
        (fit, size), (new_fit, new_size) = self.models[STAY], self.models[name]
        change = f"{'adding' if self.forward else 'dropping'} `{name}`"
        part = page.written("proposal", marks=3)
        part.ask(f"""A colleague proposes
            {f"{name} in place of Model 1" if self.rivals else change}.""")
        self._weigh(part, new_fit - fit, new_size - size)

    def _weigh_addition(self, page: Page) -> None:
        # With thousands of rows, these pay for three parameters by no criterion, one and both.
        gains = [gain for gain in pick.decimals("1.2 6.5 19.4") if gain < abs(self.log_likelihood)]
        if not gains:
            return
        gain = self.one_of(gains)
        part = page.written("proposal")
        part.ask(f"""A colleague proposes one more factor, which adds 3 parameters and raises the
            log-likelihood by {gain}.""")
        self._weigh(part, gain, 3)

    def _weigh(self, part: WrittenDraft, gain: Decimal, extra: int) -> None:
        """Advice on a change that adds `gain` to the log-likelihood, and `extra` parameters."""
        gaps = {c: extra * likelihood.penalty(c, self.rows) - 2 * gain for c in OTHER}
        favouring = [c for c, gap in gaps.items() if gap.value < 0]
        moves = fmt.listing(
            f"{'lowers' if c in favouring else 'raises'} {c} by {abs(gap):1}"
            for c, gap in gaps.items()
        )
        part.work(5)
        part.ask(f"""In three or four plain sentences, tell {self.study.reader} what AIC and BIC say
            about that change, and what you advise.""")
        part.hint("Set the change in fit against what each criterion charges for the parameters.")
        part.model(f"""More inputs always fit past data at least as well, so AIC and BIC charge for
            each number that the model estimates, BIC more heavily. Lower is better, and the change
            {moves}.""")
        part.point("Says in plain words that the criteria weigh fit against complexity.")
        part.point(f"Says that the change {moves}.")
        if len(favouring) == 1:
            aim = "accurate predictions" if favouring == ["AIC"] else "a simple model"
            part.model(f"They disagree, so I would make it only if our first aim is {aim}.")
            part.point(f"""Says that they disagree, and ties the advice to an aim: make it for
                {aim}.""")
        else:
            advice = "make the change" if favouring else "reject the change"
            part.model(f"They agree, so I would {advice}.")
            part.point(f"Says that they agree, and that we should {advice}.")
        if slight := [c for c, gap in gaps.items() if abs(gap).value < 2]:
            part.model(f"By {fmt.listing(slight)} it is a close call.")
        if gain > 0:
            part.weak("""The log-likelihood goes up, so the new model is better and we should use
                it.""")
        else:
            part.weak("The log-likelihood does not go up, so the change cannot be worth making.")
        part.why("""It judges by fit alone, which never favours the smaller of two nested models. It
            uses neither criterion, and its terms are not a manager's.""")
