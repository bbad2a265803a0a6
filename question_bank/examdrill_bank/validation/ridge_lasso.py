from collections.abc import Callable
from decimal import Decimal
from itertools import pairwise
from random import Random
from typing import Literal, Self

from examdrill.author import (
    AnyPart,
    Block,
    Code,
    Level,
    Misconception,
    Problem,
    Question,
    ask,
    decimals,
    draw_until,
    equals,
    frac,
    fraction,
    given,
    grid,
    num,
    paren,
    ratio,
    require,
    rounded,
    table,
    trimmed,
)
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.mistakes import BEST_FIT_WINS
from examdrill_bank.common.printouts.tables import named_vector, sparse_matrix
from examdrill_bank.common.scenarios.regression import SETTINGS, SettingName, feature_names
from examdrill_bank.common.statistics.penalties import elastic_net, penalty_route
from examdrill_bank.validation._shrinkage import (
    METHODS,
    MODEL_WORDINGS,
    SWAPPED,
    Method,
    Slopes,
    advice_part,
    effect_part,
    identify_part,
    methods_of,
    model_options,
)

KEPT_SIGNS = Misconception("signed-penalty", "Letting negative slopes reduce the penalty")
INTERCEPT = Misconception("penalised-intercept", "Penalising the intercept")
NO_WEIGHT = Misconception("penalty-without-lambda", "Leaving out the penalty's weight")
PENALTY_ALONE = Misconception("smallest-penalty-wins", "Choosing by the penalty alone")


class RidgeLasso(Question):
    """Compute penalised objectives, and say what a larger penalty does."""

    title = "Penalised regression"
    catches = (SWAPPED,)

    slopes: tuple[Slopes, ...] = given("For each of one to four models, its list of slopes.")
    rss: tuple[Decimal, ...] = given("Each model's residual sum of squares.")
    weight: Decimal = given("Lambda, the weight of the penalty.")
    intercept: Decimal = given("The intercept, which is not penalised.", default=Decimal(0))
    alpha: Decimal = given(
        "The lasso's share of the penalty: 1 is the lasso, 0 is ridge, and a value between is an "
        "elastic net. A single model is always asked about under both ridge and the lasso.",
        default=Decimal(1),
    )
    change: Literal["raised", "lowered"] = given(
        "Ask what follows when lambda is changed so.", default="raised"
    )
    identify: Method | None = given(
        "Ask which of three models (least squares, ridge and lasso) is this one.", default=None
    )
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        size, weight = 4 if level == "hard" else 3, Decimal(rng.choice([2, 3, 4, 5, 6, 8, 10]))
        # Each story's third feature is one that lowers the target.
        signs = [1, 1, -1, rng.choice([1, -1])][:size]
        floor, alpha, identify = rng.randrange(120, 480), Decimal(rng.randint(0, 1)), None

        def some_slopes() -> Slopes:
            return tuple(sign * rng.choice(grid("0.2", "3.0", "0.1")) for sign in signs)

        if level == "easy":
            slopes, rss = [some_slopes()], [Decimal(floor)]
        elif level == "medium":
            slopes, rss = _draw_rivals(rng, some_slopes, weight, alpha, floor)
        else:
            full = draw_until(
                some_slopes,
                lambda bs: min(map(abs, bs)) < 1 and sorted(map(abs, bs))[2] > Decimal("1.5"),
            )
            # With uncorrelated features, ridge scales every slope and the lasso takes a slice off.
            keep, cut = rng.choice(grid("0.6", "0.8", "0.1")), min(map(abs, full)) + Decimal("0.1")
            ridge = tuple(rounded(keep * b, 1) for b in full)
            lasso = tuple(b - max(-cut, min(b, cut)) for b in full)
            slopes = rng.sample([full, ridge, lasso], 3)
            rss = [
                floor + rounded(40 * sum((a - b) ** 2 for a, b in zip(fit, full, strict=True)), 0)
                for fit in slopes
            ]
            alpha, identify = rng.choice(decimals("0.2 0.3 0.4 0.6 0.7 0.8")), rng.choice(METHODS)
        return cls(
            slopes=tuple(slopes),
            rss=tuple(rss),
            weight=weight,
            intercept=Decimal(rng.randint(12, 30)),
            alpha=alpha,
            change="raised" if rng.random() < 0.5 else "lowered",
            identify=identify,
            setting=draw_setting(rng, SETTINGS),
        )

    def validate(self) -> None:
        sizes = set(map(len, self.slopes))
        require(
            1 <= len(self.slopes) <= 4 and len(sizes) == 1 and 1 <= min(sizes) <= 8,
            "slopes",
            "needs 1 to 4 lists of one length, from 1 to 8",
        )
        require(
            len(self.rss) == len(self.slopes) and min(self.rss) >= 0,
            "rss",
            "needs an entry for each model, and none negative",
        )
        require(self.weight > 0, "weight", "must be positive")
        require(0 <= self.alpha <= 1, "alpha", "must be from 0 to 1")
        require(
            not self.identify or methods_of(self.slopes, self.rss),
            "identify",
            "needs three models: one alone with a zero slope, and another alone with the lowest "
            "RSS",
        )

    def pose(self) -> Problem:
        setting, count = SETTINGS[self.setting], len(self.slopes)
        stem: list[Block] = [
            rf"{setting.story} The features are standardised. A penalised regression minimises the "
            r"objective RSS + $\lambda \times$ penalty, where RSS is the residual sum of squares "
            r"on the "
            r"training data. No other factor, such as 1/2, is used, and the intercept is not "
            r"penalised.",
            *self._models(),
        ]
        if count == 1:
            parts = [
                self._objective_part("ridge", Decimal(0)),
                self._objective_part("lasso", Decimal(1)),
            ]
            if 0 < self.alpha < 1:
                parts.append(self._objective_part("objective", self.alpha))
        elif self.identify:
            parts = [
                identify_part(self.identify, methods_of(self.slopes, self.rss)),
                self._objective_part("objective", self.alpha),
            ]
        else:
            parts = [self._objective_part("objective", self.alpha), *self._comparing_parts()]
        parts.append(effect_part(self.weight, self.change, self.shuffled))
        if self.identify:
            parts.append(advice_part(setting, self.slopes, self.rss))
        shown = self.alpha if count > 1 else 1
        objective = self._objectives(shown)[0]
        return Problem(
            stem=stem,
            parts=parts,
            check=(
                "A penalty is never negative, so an objective is never below its RSS: "
                f"${trimmed(objective)} \\ge {num(self.rss[0])}$."
            ),
        )

    def _objectives(self, alpha: Decimal | int) -> list[Decimal]:
        return [
            rss + self.weight * elastic_net(slopes, alpha)
            for rss, slopes in zip(self.rss, self.slopes, strict=True)
        ]

    def _models(self) -> list[Block]:
        features = feature_names(SETTINGS[self.setting], len(self.slopes[0]))
        if self.identify:
            names = ["model1", "model2", "model3"]
            columns = {
                name: [self.intercept, *slopes]
                for name, slopes in zip(names, self.slopes, strict=True)
            }
            return [
                "Least squares, ridge regression and the lasso are each fitted to the same data. "
                "Their rounded results follow, in no particular order. R prints an exact zero as a "
                "dot.",
                Code(
                    f"> coefs\n{sparse_matrix(columns, ['(Intercept)', *features])}\n> "
                    f"rss\n{named_vector(dict(zip(names, self.rss, strict=True)))}"
                ),
            ]
        count = len(self.slopes)
        header = [
            "Term",
            *(["Value"] if count == 1 else (f"Model {i}" for i in range(1, count + 1))),
        ]
        rows = [
            [f"`{name}`", *map(num, row)]
            for name, row in zip(features, zip(*self.slopes, strict=True), strict=True)
        ]
        return [
            "One candidate set of coefficients follows, with its RSS."
            if count == 1
            else "Some candidate sets of coefficients follow, each with its RSS.",
            table(
                header,
                [
                    ["Intercept", *[num(self.intercept)] * count],
                    *rows,
                    ["**RSS**", *map(num, self.rss)],
                ],
            ),
        ]

    def _objective_part(self, name: str, alpha: Decimal) -> AnyPart:
        slopes, rss, weight = self.slopes[0], self.rss[0], self.weight
        penalty, absolute, squares = (elastic_net(slopes, share) for share in (alpha, 1, 0))
        sizes = (
            f"The lasso penalty adds the slopes' sizes: ${' + '.join(num(abs(b)) for b in slopes)} "
            f"= {trimmed(absolute)}$."
        )
        squared = (
            "The ridge penalty adds the squared slopes: "
            f"${' + '.join(f'{paren(b)}^2' for b in slopes)} = {trimmed(squares)}$."
        )
        mixed = (
            rf"Mix them: ${num(alpha)} \times {trimmed(absolute)} + {num(1 - alpha)} \times "
            rf"{trimmed(squares)} = {trimmed(penalty)}$."
        )
        steps = [sizes] if alpha == 1 else [squared] if alpha == 0 else [sizes, squared, mixed]
        meaning = (
            f"An elastic net's penalty is {num(alpha)} times the lasso's plus {num(1 - alpha)} "
            "times ridge's. "
            if 0 < alpha < 1
            else ""
        )
        whose = "these coefficients" if len(self.slopes) == 1 else "Model 1's coefficients"
        answer = rss + weight * penalty
        result = equals(answer, 2) if 0 < alpha < 1 else f"= {trimmed(answer)}"
        return ask.number(
            name,
            rf"{meaning}With $\lambda = {num(weight)}$, what is the {_kind(alpha)} objective at "
            rf"{whose}?",
            answer=fraction(answer),
            places=2 if 0 < alpha < 1 else None,
            unit="",
            called=("objective", _kind(alpha), "penalised RSS", "penalized RSS"),
            routes=[rss + weight * penalty_route(slopes, alpha)],
            within=(0, None),
            traps=[
                SWAPPED.gives(
                    rss + weight * elastic_net(slopes, 1 - alpha),
                    "Ridge squares the slopes, and the lasso takes their absolute values.",
                ),
                KEPT_SIGNS.gives(
                    answer + weight * alpha * (sum(slopes) - absolute) if alpha else None,
                    f"A slope of {num(min(slopes))} is penalised by its size, like a positive one.",
                ),
                INTERCEPT.gives(
                    answer + weight * elastic_net([self.intercept], alpha),
                    f"The intercept, {num(self.intercept)}, only sets the overall level, so it is "
                    "left out.",
                ),
                NO_WEIGHT.gives(
                    rss + penalty, rf"The penalty is multiplied by $\lambda = {num(weight)}$."
                ),
            ],
            hints=["Which penalty squares the slopes, and which takes their absolute values?"],
            steps=[
                *steps,
                rf"The objective is ${num(rss)} + {num(weight)} \times {trimmed(penalty)} "
                f"{result}$.",
            ],
        )

    def _comparing_parts(self) -> list[AnyPart]:
        penalties = [elastic_net(slopes, self.alpha) for slopes in self.slopes]
        objectives = self._objectives(self.alpha)
        parts: list[AnyPart] = []

        def lowest(values: list[Decimal]) -> str:
            return f"model-{values.index(min(values)) + 1}"

        if objectives.count(min(objectives)) == 1:
            rows = [
                [str(i), *map(trimmed, row)]
                for i, row in enumerate(zip(self.rss, penalties, objectives, strict=True), 1)
            ]
            parts.append(
                ask.choice(
                    "preferred",
                    rf"With $\lambda = {num(self.weight)}$, which model does the "
                    rf"{_kind(self.alpha)} objective prefer?",
                    options=model_options(len(rows)),
                    wordings=MODEL_WORDINGS,
                    answer=lowest(objectives),
                    traps=[
                        BEST_FIT_WINS.gives(
                            lowest(list(self.rss)),
                            f"Its RSS of {num(min(self.rss))} is the lowest, but the penalty "
                            "counts too.",
                        ),
                        PENALTY_ALONE.gives(
                            lowest(penalties), "Its penalty is the lowest, but the RSS counts too."
                        ),
                    ],
                    hints=["Work out the objective for each. The method minimises it."],
                    steps=[
                        "Work out every objective, and take the lowest.",
                        table(["Model", "RSS", "Penalty", "Objective"], rows),
                    ],
                )
            )
        gain = self.rss[1] - self.rss[0]
        even = ratio(gain, penalties[0] - penalties[1])
        if even is not None and even > 0:
            first, second = (elastic_net(slopes, 1 - self.alpha) for slopes in self.slopes[:2])
            swapped, (p1, p2) = ratio(gain, first - second), map(trimmed, penalties[:2])
            one, other = (penalty_route(slopes, self.alpha) for slopes in self.slopes[:2])
            parts.append(
                ask.number(
                    "break-even",
                    rf"At what $\lambda$ would Model 1 and Model 2 have the same "
                    f"{_kind(self.alpha)} objective?",
                    answer=even,
                    places=2,
                    unit="",
                    called=("lambda", "break-even"),
                    routes=[gain / (one - other)],
                    within=(0, None),
                    traps=[
                        SWAPPED.gives(
                            swapped if swapped and swapped > 0 else None,
                            "That is where they tie under the other penalty.",
                        )
                    ],
                    hints=[r"Write both objectives with $\lambda$ unknown, and set them equal."],
                    steps=[
                        rf"Set ${num(self.rss[0])} + {p1}\lambda = {num(self.rss[1])} + "
                        rf"{p2}\lambda$.",
                        r"Then $\lambda = "
                        rf"{frac(f'{num(self.rss[1])} - {num(self.rss[0])}', f'{p1} - {p2}')} "
                        rf"{equals(even, 2)}$. Above that, the model with the smaller penalty "
                        r"wins.",
                    ],
                )
            )
        return parts


def _kind(alpha: Decimal) -> str:
    return "lasso" if alpha == 1 else "ridge" if alpha == 0 else "elastic net"


def _draw_rivals(
    rng: Random, some_slopes: Callable[[], Slopes], weight: Decimal, alpha: Decimal, floor: int
) -> tuple[list[Slopes], list[Decimal]]:
    """Three candidates in which a closer fit costs a larger penalty; any of them may win."""
    best = rng.choice([0, 1, 1, 2])

    def make() -> list[tuple[Slopes, Decimal, Decimal]]:
        fits = sorted((some_slopes() for _ in range(3)), key=lambda bs: -elastic_net(bs, alpha))
        penalties = [weight * elastic_net(slopes, alpha) for slopes in fits]
        rss = [
            rounded(floor - p + (0 if i == best else rng.randint(2, 9)), 0) + 200
            for i, p in enumerate(penalties)
        ]
        return list(zip(fits, rss, penalties, strict=True))

    drawn = draw_until(
        make, lambda rows: all(a[1] < b[1] and a[2] - b[2] >= weight / 2 for a, b in pairwise(rows))
    )
    rng.shuffle(drawn)
    return [slopes for slopes, _, _ in drawn], [rss for _, rss, _ in drawn]
