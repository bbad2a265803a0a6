"""What a penalty does to a fit: to its slopes, its bias and its variance."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from itertools import product
from typing import Literal

from examdrill.author import AnyPart, Misconception, ask, listing, num, trimmed
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Amount
from examdrill_bank.common.scenarios.regression import feature_names

SWAPPED = Misconception("swapped-penalties", "Swapping the ridge and lasso penalties")
WRONG_WAY = Misconception("penalty-backwards", "Thinking that a larger penalty frees the model")
TRADE_OFF = Misconception("swapped-bias-variance", "Swapping bias and variance")
UNSHRUNK = Misconception("shrunk-or-unshrunk", "Confusing ridge with least squares")
EFFECTS = {
    "stiffer": "The slopes shrink, bias rises and variance falls",
    "stiffer-swapped": "The slopes shrink, bias falls and variance rises",
    "freer": "The slopes grow, bias falls and variance rises",
    "freer-swapped": "The slopes grow, bias rises and variance falls",
}
_SHRINK = ("shrink", "slopes shrink", "smaller slopes")
_GROW = ("grow", "slopes grow", "larger slopes")
_BIASED = ("bias up, variance down", "more bias, less variance", "bias rises, variance falls")
_VARIABLE = ("bias down, variance up", "less bias, more variance", "bias falls, variance rises")
_EFFECT_WORDINGS = {
    name: list(map(", ".join, product(slopes, trade)))
    for name, slopes, trade in (
        ("stiffer", _SHRINK, _BIASED),
        ("stiffer-swapped", _SHRINK, _VARIABLE),
        ("freer", _GROW, _VARIABLE),
        ("freer-swapped", _GROW, _BIASED),
    )
}
MODEL_WORDINGS = {
    f"model-{number}": (nth, f"{nth} model")
    for number, nth in enumerate(("first", "second", "third", "fourth"), 1)
}

Slopes = tuple[Decimal, ...]
Method = Literal["least-squares", "ridge", "lasso"]
METHODS: tuple[Method, ...] = ("least-squares", "ridge", "lasso")
NAMES = {"least-squares": "least squares", "ridge": "ridge regression", "lasso": "the lasso"}


def methods_of(fits: Sequence[Slopes], rss: Sequence[Decimal]) -> dict[Method, int]:
    """Each method's model, or nothing if the three cannot be told apart."""
    sparse = [i for i, slopes in enumerate(fits) if not all(slopes)]
    closest = [i for i, value in enumerate(rss) if value == min(rss)]
    if len(fits) != 3 or len(sparse) != 1 or len(closest) != 1 or sparse == closest:
        return {}
    return {
        "least-squares": closest[0],
        "ridge": 3 - closest[0] - sparse[0],
        "lasso": sparse[0],
    }


def identify_part(method: Method, methods: dict[Method, int]) -> AnyPart:
    model = {name: f"model-{index + 1}" for name, index in methods.items()}
    number = {name: index + 1 for name, index in methods.items()}
    zeros = SWAPPED.gives(
        model["ridge" if method == "lasso" else "lasso"],
        "Ridge shrinks slopes towards zero, but it is the lasso that sets some to exactly zero.",
    )
    shrunk = UNSHRUNK.gives(
        model["ridge" if method == "least-squares" else "least-squares"],
        "Least squares minimises RSS alone, so no penalised fit can have a lower RSS.",
    )
    return ask.choice(
        "method",
        f"Which model was fitted by {NAMES[method]}?",
        options=model_options(3),
        wordings=MODEL_WORDINGS,
        answer=model[method],
        traps={"lasso": [zeros], "ridge": [zeros, shrunk], "least-squares": [shrunk]}[method],
        hints=["Which method can drop a feature? Which must fit the training data best?"],
        steps=[
            f"Model {number['lasso']} has a slope of exactly zero, which marks the lasso.",
            f"Model {number['least-squares']} has the lowest RSS, so it is least squares. That "
            f"leaves Model {number['ridge']} as ridge.",
        ],
    )


def effect_part(
    weight: Decimal, change: str, shuffled: Callable[[dict[str, str]], dict[str, str]]
) -> AnyPart:
    raised = change == "raised"
    answer, opposite = ("stiffer", "freer") if raised else ("freer", "stiffer")
    return ask.choice(
        "effect",
        rf"A penalised regression is refitted with $\lambda$ {change} from "
        rf"{num(weight)} to {trimmed(weight * (4 if raised else Decimal('0.25')))}. "
        r"What usually happens to the slopes' overall size, and to the squared bias and the "
        r"variance of the predictions?",
        options=shuffled(EFFECTS),
        wordings=_EFFECT_WORDINGS,
        answer=answer,
        traps=[
            WRONG_WAY.gives(opposite, r"The larger $\lambda$ is, the more a large slope costs."),
            TRADE_OFF.gives(
                f"{answer}-swapped",
                "Slopes that are held near zero change less from sample to sample, but lie "
                "further from the truth on average.",
            ),
        ],
        hints=[
            r"Think of the two extremes: $\lambda = 0$, and a $\lambda$ so large that only the "
            r"intercept is left."
        ],
        steps=[
            "Large slopes now cost more, so the fit pulls them towards zero."
            if raised
            else "Large slopes now cost less, so the fit moves towards least squares.",
            f"The model follows its training sample {'less' if raised else 'more'} closely. "
            f"That {'lowers' if raised else 'raises'} the variance, and "
            f"{'raises' if raised else 'lowers'} the bias.",
        ],
    )


def advice_part(
    setting: Setting[Amount], fits: Sequence[Slopes], rss: Sequence[Decimal]
) -> AnyPart:
    lasso = methods_of(fits, rss)["lasso"]
    features = feature_names(setting, len(fits[0]))
    dropped = listing(f"`{name}`" for name, b in zip(features, fits[lasso], strict=True) if not b)
    return ask.written(
        "advice",
        f"Every feature costs money to collect, and {setting.reader} would like to collect "
        "fewer. In four or five sentences, recommend one of the three models, and explain "
        "whether its RSS should count against it.",
        answer=(
            f"Model {lasso + 1}, the lasso, is the one to try, since it alone lets us stop "
            f"collecting {dropped}. It holds every effect back towards zero, and drops those "
            "that add too little. That makes it fit our past data less closely than the "
            f"unrestricted model, with an error score of {num(rss[lasso])} against "
            f"{num(min(rss))}, but a close fit to the past can be a fit to noise. Its "
            f"predictions should be steadier, and may be better on new {setting.cases}. We "
            "should confirm that on data that the models have not seen."
        ),
        checklist=[
            f"Recommends Model {lasso + 1}, because it drops {dropped}.",
            "Explains the trade in everyday words: a looser fit to past data for steadier "
            "predictions.",
            "Says that held-out data or cross-validation, not training RSS, should settle it.",
        ],
        hints=["Does a small slope save any cost? What data was the RSS measured on?"],
        marks=3,
    )


def model_options(count: int) -> dict[str, str]:
    return {f"model-{number}": f"Model {number}" for number in range(1, count + 1)}
