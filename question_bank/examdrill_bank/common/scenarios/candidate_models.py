"""A fitted model and the alternatives to it, each with a log-likelihood and a size."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property

from examdrill.author import Page, Question
from examdrill.author import exact, fmt, given, require, table
from examdrill_bank.common.businesses.setting import Setting, setting_field
from examdrill_bank.common.businesses.targets import Family, Response
from examdrill_bank.common.printouts.glm import step_listing
from examdrill_bank.common.scenarios import model_terms as model
from examdrill_bank.common.scenarios.model_terms import StudyName
from examdrill_bank.common.statistics import likelihood
from examdrill_bank.common.statistics.likelihood import CRITERIA, Comparison, Criterion, Levels
from examdrill_bank.common.wording import capitalised

# R's name for the current model. It cannot be a term's name.
STAY = "<none>"


class CandidateModels(Question):
    """The alternatives are one term away, as in stepwise selection, or are known only by size."""

    terms: tuple[str, ...] = given(
        f'The terms besides the intercept, such as "age" or "age:area". {model.TERM_LIMITS}',
        default=(),
    )
    levels: Levels | None = model.levels_field()
    parameters: int | None = given(
        "In place of terms, the number of parameters, with any dispersion that is to count.",
        default=None,
    )
    family: Family | None = given(
        "The family, where the story leaves it open. R counts a gamma or normal model's dispersion "
        "as a parameter. In the 'general' story with no family, only coefficients count.",
        default=None,
    )
    log_likelihood: Decimal = given(
        "The model's maximized log-likelihood. It is negative unless the family is gamma or "
        "normal or parameters is given, and at least -ln 2 a row for a logistic model."
    )
    rows: int = given("The number of observations: more than 7, and more than the parameters.")
    moves: dict[str, Decimal] | None = given(
        "The log-likelihood after dropping each of up to 12 terms, or adding each: "
        '{"age": -512.3}. Each criterion\'s choice must lead by 0.1 or more.',
        default=None,
    )
    rivals: tuple[tuple[Decimal, int], ...] = given(
        "In place of moves, [log-likelihood, parameters] for each of up to 12 other models.",
        default=(),
    )
    setting: StudyName = setting_field()

    @property
    def study(self) -> Setting[Response]:
        return model.STUDIES[self.setting]

    @property
    def subject(self) -> str:
        return "Model 1" if self.rivals else "the current model"

    @property
    def factors(self) -> Levels:
        return self.levels or {}

    @property
    def fitted_as(self) -> Family | None:
        return self.family or model.family_of(self.setting)

    @property
    def has_dispersion(self) -> bool:
        return self.fitted_as in model.DISPERSED

    @property
    def forward(self) -> bool:
        return any(term not in self.terms for term in self.moves or ())

    @cached_property
    def models(self) -> dict[str, tuple[Decimal, int]]:
        """The log-likelihood and number of parameters of the model, and of each alternative."""
        models = {STAY: (self.log_likelihood, self.parameters or self._size(self.terms))}
        for term, fit in (self.moves or {}).items():
            models[term] = fit, self._size(self._after(term))
        return models | {f"Model {number}": rival for number, rival in enumerate(self.rivals, 2)}

    @cached_property
    def by(self) -> dict[Criterion, Comparison]:
        return {criterion: Comparison(criterion, self.models, self.rows) for criterion in CRITERIA}

    def validate(self) -> None:
        moves, told = self.moves or {}, model.family_of(self.setting)
        if self.parameters is None:
            require(self.terms or moves, "terms", "is needed, unless parameters is given")
        else:
            require(not (self.terms or moves), "parameters", "cannot be given with terms or moves")
            require(self.parameters > 0, "parameters", "must be positive")
        model.require_model("terms", self.terms)
        model.require_levels(self.factors, [*self.terms, *moves])
        suitable = model.DISPERSED if told in model.DISPERSED else (told,)
        require(not told or self.fitted_as in suitable, "family", "does not suit the story")
        for term, fit in moves.items():
            is_alike = (term in self.terms) != self.forward
            require(is_alike, "moves", "must all drop or all add a term")
            model.require_model("moves", self._after(term))
            in_order = fit >= self.log_likelihood if self.forward else fit <= self.log_likelihood
            require(in_order, "moves", "must be no lower for a larger model")
        require(not (moves and self.rivals), "rivals", "cannot be given with moves")
        others = "rivals" if self.rivals else "moves"
        require(len(self.models) <= 13, others, "may have at most 12 entries")
        fits, sizes = zip(*self.models.values(), strict=True)
        require(self.rows > max(7, *sizes), "rows", "must exceed both 7 and the parameters")
        require(min(sizes) > 0, others, "must end each entry with a positive number of parameters")
        self._require_possible("log_likelihood", fits[:1])
        self._require_possible(others, fits)
        if moves or self.rivals:
            is_clear = all(10 * comparison.lead >= 1 for comparison in self.by.values())
            require(is_clear, others, "leaves two models all but tied")

    def set_out(self, page: Page) -> None:
        """Say the story, the model and a table of the alternatives."""
        subject, fit = capitalised(self.subject), fmt.grouped(self.log_likelihood)
        page.say(self._introduction())
        if self.parameters:
            size = fmt.counted(self.parameters, "parameter")
            page.add(f"{subject} has {size} in all, and its log-likelihood is {fit}.")
        else:
            page.add(f"{subject} is `{model.formula(self.study, self.terms)}`, with an intercept.")
            page.say(f"Its log-likelihood is {fit}.")
            page.add(model.kinds([*self.terms, *(self.moves or ())], self.factors))
        if self.moves:
            moves = [(self.option(term), fmt.grouped(new)) for term, new in self.moves.items()]
            page.say(table(["Change to the model", "New log-likelihood"], moves))
        if self.rivals:
            rivals = [(k, fmt.grouped(ll), p) for k, (ll, p) in self.models.items() if k != STAY]
            page.say(table(["Other model", "Log-likelihood", "Parameters"], rivals))

    def set_out_as_r(self, page: Page) -> None:
        """The same for a logistic model's moves, as `add1` or `drop1` prints them."""
        size = self.models[STAY][1]
        rows = {k: (abs(p - size), -2 * fit, 2 * (p - fit)) for k, (fit, p) in self.models.items()}
        page.say(self._introduction())
        page.add(r"""In R's table for the current model, the deviance is $-2\ell$, where $\ell$ is
            the log-likelihood, and `Df` is the number of coefficients in a term.""")
        page.say(step_listing(model.formula(self.study, self.terms), rows, forward=self.forward))

    def option(self, name: str) -> str:
        if name == STAY:
            return "Model 1" if self.rivals else "No change"
        return name if self.rivals else f"{'Add' if self.forward else 'Drop'} `{name}`"

    def step_in_words(self, criterion: Criterion) -> str:
        if (term := self.by[criterion].best) == STAY:
            return "keeps the current model"
        words = model.plainly(self.study, term)
        return f"adds {words} to the model" if self.forward else f"drops {words} from the model"

    def _introduction(self) -> str:
        return model.introduction(self.study, model.REGRESSIONS[self.fitted_as], self.rows)

    def _size(self, terms: Iterable[str]) -> int:
        return likelihood.parameters(terms, self.factors) + self.has_dispersion

    def _after(self, term: str) -> list[str]:
        return [*self.terms, term] if self.forward else [t for t in self.terms if t != term]

    def _require_possible(self, field: str, fits: Sequence[Decimal]) -> None:
        may_be_density = self.has_dispersion or (self.parameters and not self.fitted_as)
        reason = "must be negative, unless the field 'family' is 'Gamma' or 'gaussian'"
        require(max(fits) < 0 or may_be_density, field, reason)
        if self.fitted_as == "binomial":
            # Even a model that says one half for every case does better.
            is_possible = Fraction(min(fits)) >= -self.rows * exact.ln(2)
            require(is_possible, field, f"is too low for a logistic model of {self.rows:,} rows")
