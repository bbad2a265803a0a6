"""Short briefs, each of which calls for one kind of model. The last two of a kind mislead."""

from collections.abc import Callable
from typing import Literal

from examdrill.author import AnyPart, Misconception, ask
from examdrill_bank.ordinal._misconceptions import SLOPE_SHARING

FALSE_ORDER = Misconception("codes-as-order", "Reading an order into mere labels")
FALSE_SPLITS = Misconception("splits-without-order", "Splitting categories that have no order")
LOST_ORDER = Misconception("ignored-the-order", "Throwing away the order of the levels")
EQUAL_STEPS = Misconception("codes-as-amounts", "Treating level codes as amounts")
NEEDLESS_ODDS = Misconception("odds-for-a-mean", "Modelling odds when a mean is wanted")


ModelName = Literal["ordered-logit", "above-k", "multinomial", "regression"]

MODELS: dict[ModelName, str] = {
    "ordered-logit": "One ordered logit model",
    "above-k": "A logistic model for each split",
    "multinomial": "A multinomial logit model",
    "regression": "Linear regression on the codes",
}
WORDINGS = {
    "ordered-logit": (
        "ordered logit",
        "ordinal logit",
        "ordinal logistic regression",
        "proportional odds",
        "proportional odds model",
        "cumulative logit",
    ),
    "above-k": ("separate logistic models", "separate logistic regressions", "one model per split"),
    "multinomial": ("multinomial", "multinomial logistic regression", "nominal logit"),
    "regression": ("linear regression", "linear model", "OLS"),
}
REASONS: dict[ModelName, str] = {
    "ordered-logit": (
        "The levels are ordered, probabilities are wanted, and one slope suits every split. An "
        "ordered logit uses all of that, with the fewest parameters."
    ),
    "above-k": (
        "The levels are ordered, but an effect differs between splits. A logistic regression for "
        "each split gives each its own odds ratios."
    ),
    "multinomial": (
        "The categories have no order, so no split into lower and higher means anything. A "
        "multinomial logit needs none."
    ),
    "regression": (
        "The steps between levels are equal, and only a mean is wanted. Regression on the codes "
        "gives effects on that mean directly."
    ),
}


PROJECTS: dict[ModelName, tuple[str, ...]] = {
    "ordered-logit": (
        "Customers rate a service as poor, fair, good or excellent. Each feature has about the "
        "same effect on the odds at every split between ratings. The team wants each rating's "
        "probability, from as few parameters as possible.",
        "Burns are graded as superficial, partial or full. Data are scarce, and there is no sign "
        "that any odds ratio differs between splits. Doctors want each grade's probability and one "
        "odds ratio for each feature.",
        "Bonds are coded 1 to 5 from safest to riskiest, but the steps in risk are far from equal. "
        "Separate fits at each split give slopes that agree within their errors. The team wants "
        "each code's probability, from as few parameters as possible.",
        "Floods are labelled green, yellow, amber or red as the damage grows. Red is rare, and the "
        "features seem to shift the odds alike at every split. The team wants each label's "
        "probability and one odds ratio for each feature.",
    ),
    "above-k": (
        "Claims are minor, moderate or severe. Age has little effect on getting past minor, but a "
        "large one on getting past moderate. The team wants a separate odds ratio for passing each "
        "level.",
        "Patients need low, medium or high care. The effect of living alone differs greatly "
        "between the splits. Planners want its odds ratio for more than low care, and another for "
        "more than medium care.",
        "Loans are coded 1 to 4 as arrears grow. A test firmly rejects proportional odds. One team "
        "acts on loans past code 1, another past code 2 and a third past code 3, and each wants "
        "the odds ratios for its own yes-or-no question.",
        "Members buy bronze, silver or gold cover, each richer than the last. Income hardly "
        "affects buying at least silver, but strongly affects buying gold. The team wants an odds "
        "ratio for reaching each tier or better.",
    ),
    "multinomial": (
        "Home claims are caused by fire, theft, water or wind. The team wants the probability of "
        "each cause for a new claim, and the probabilities must add up to 1.",
        "Customers buy through a broker, a website, a bank or a call centre. The team wants each "
        "channel's probability, and each feature's effect on the odds of a channel against the "
        "broker.",
        "The reason for a lapse is stored as 1 (price), 2 (moved house), 3 (service) or 4 (sold "
        "the car). The team wants each code's probability, from as few parameters as the target's "
        "nature allows.",
        "Hospital stays are stored as 1 (heart), 2 (maternity), 3 (injury) or 4 (infection), and "
        "the codes run from commonest to rarest. The team wants each code's probability for a new "
        "stay.",
    ),
    "regression": (
        "Disability awards have levels 1 to 5, and each level pays the same amount more than the "
        "last. Finance wants only the expected level, and each feature's effect as a fixed number "
        "of levels.",
        "Inspectors score sites from 1 to 7 on a scale built to have equal steps. The board wants "
        "only the average score, and how many points each feature adds to it.",
        "Repairs are called small, medium, large or major, and are paid at 1, 2, 3 and 4 times a "
        "flat fee. Finance needs no probabilities, only the expected fee and the fixed amount that "
        "each feature adds to it.",
        "Drivers are placed in bands 1 to 6, and each band adds five points of discount. The team "
        "needs no probabilities, only the mean discount and the fixed number of points that each "
        "feature adds to it.",
    ),
}


def project_part(
    model: ModelName, brief: int, shuffled: Callable[[dict[str, str]], dict[str, str]]
) -> AnyPart:
    amounts = EQUAL_STEPS.gives(
        "regression",
        "Regression on the codes takes them for equally spaced amounts, and gives neither "
        "probabilities nor odds ratios.",
    )
    unordered = LOST_ORDER.gives(
        "multinomial",
        "A multinomial logit sets each level against a baseline, with slopes for each, and "
        "makes no use of their order.",
    )
    traps = {
        "ordered-logit": [
            unordered,
            amounts,
            SLOPE_SHARING.gives(
                "above-k",
                "Separate models spend parameters on differences between splits, and there is "
                "no sign of any here.",
            ),
        ],
        "above-k": [
            SLOPE_SHARING.gives(
                "ordered-logit", "An ordered logit forces one odds ratio on every split."
            ),
            unordered,
            amounts,
        ],
        "multinomial": [
            FALSE_ORDER.gives(
                "ordered-logit",
                "Listing these categories in another order would change an ordered logit's "
                "fit, though it would not change their meaning.",
            ),
            amounts,
            FALSE_SPLITS.gives(
                "above-k", "A split into lower and higher means nothing if there is no order."
            ),
        ],
        "regression": [
            NEEDLESS_ODDS.gives(
                "ordered-logit",
                "An ordered logit's slopes act on log-odds, so they are not fixed amounts "
                "added to a mean.",
            ),
            unordered,
        ],
    }[model]
    return ask.choice(
        "model",
        f"Now take a different project. {PROJECTS[model][brief - 1]} Which approach suits it best?",
        options=shuffled({str(name): text for name, text in MODELS.items()}),
        answer=model,
        wordings=WORDINGS,
        traps=traps,
        hints=[
            "Are the levels ordered? If so, is a mean wanted, or probabilities?",
            "If probabilities are wanted, will one slope serve every split?",
        ],
        steps=[REASONS[model]],
    )
