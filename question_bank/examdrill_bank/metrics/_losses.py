"""The parts that score predicted probabilities against outcomes: Brier score and log loss."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from examdrill.author import (
    AnyPart,
    Block,
    Misconception,
    Trap,
    Worked,
    added,
    ask,
    equals,
    frac,
    fraction,
    grouped,
    ln,
    mean,
    num,
    rounded,
    sqrt,
    table,
    total,
    trimmed,
    worked,
)
from examdrill_bank.common.mistakes import BASE_TEN_LOG, NOT_AVERAGED
from examdrill_bank.common.statistics.calibration import Group, brier

ABSOLUTE_ERRORS = Misconception("brier-not-squared", "Averaging the errors without squaring them")
ROOTED = Misconception("brier-rooted", "Taking a square root, as for RMSE")
BY_GROUP = Misconception("brier-of-group-rates", "Scoring against a group's rate, not each outcome")
NO_COMPLEMENT = Misconception(
    "log-loss-no-complement", "Using the probability of the wrong outcome"
)


def brier_working(groups: Sequence[Group]) -> list[Block]:
    size, errors = sum([g.size for g in groups]), total([g.squared_error for g in groups])
    working: list[Block]
    if size == len(groups):
        working = [
            "Square the gap between each probability and its outcome.",
            table(
                ["Probability", "Outcome", "Squared error"],
                [[g.predicted, g.positives, trimmed(g.squared_error, 4)] for g in groups],
            ),
        ]
    else:
        working = [
            "At a probability $p$, each positive has a squared error of $(1 - p)^2$ and each "
            "negative one of $p^2$.",
            table(
                ["$p$", "Positives", "Negatives", "Squared errors"],
                map(_group_row, groups),
                align="rrrr",
            ),
        ]
    return [
        *working,
        rf"Average over the cases: ${num(errors)} \div {grouped(size)} "
        rf"{equals(errors / size, 4)}$.",
    ]


def _group_row(group: Group) -> list[str]:
    p = fraction(group.predicted)
    terms = [(group.positives, 1 - p), (group.size - group.positives, p)]
    squares = [rf"${grouped(count)} \times ({trimmed(gap, 2)})^2$" for count, gap in terms]
    return [trimmed(p, 2), *squares, trimmed(group.squared_error, 2)]


def brier_part(
    name: str,
    prompt: str,
    groups: Sequence[Group],
    *,
    steps: Sequence[Block] = (),
    traps: Iterable[Trap[Fraction]] = (),
    hint: str = "The Brier score is the mean, over the cases, of (probability - outcome) squared.",
    carry: str = "",
) -> AnyPart:
    """Without `steps`, the working is the sum of the squared errors."""
    size, score = sum([g.size for g in groups]), brier(groups)
    single = size == len(groups)
    gaps = total([g.size * (fraction(g.predicted) - g.observed) ** 2 for g in groups])
    misses = total(
        [g.positives + (g.size - 2 * g.positives) * fraction(g.predicted) for g in groups]
    )
    return ask.number(
        name,
        prompt,
        answer=score,
        places=4,
        unit="",
        called=("Brier", "Brier score", "BS"),
        routes=_brier_routes(groups),
        within=(0, 1),
        traps=[
            *traps,
            BY_GROUP.gives(
                None if single else gaps / size,
                "That compares each probability with its group's rate. The Brier score compares "
                "it with each case's own outcome, 1 or 0.",
            ),
            ABSOLUTE_ERRORS.gives(
                misses / size, "That is the mean absolute error. Square each gap."
            ),
            NOT_AVERAGED.gives(
                score * size if single else None, f"That is the total over the {size} cases."
            ),
            ROOTED.gives(sqrt(score), "The Brier score is the mean square itself, with no root."),
        ],
        carry=carry,
        hints=[hint],
        steps=steps or brier_working(groups),
    )


def _brier_routes(groups: Sequence[Group]) -> list[Worked]:
    """There is nothing to round where every probability has two places."""
    if not any(100 * g.predicted % 1 for g in groups):
        return []
    errors = [
        found * (1 - worked(p)) ** 2 + (size - found) * worked(p) ** 2 for p, size, found in groups
    ]
    return [added(errors) / sum([g.size for g in groups])]


def log_loss_part(cases: Sequence[Group]) -> AnyPart:
    """For single cases, none of which was given no chance of its own outcome."""
    chances = [fraction(c.predicted) if c.positives else 1 - fraction(c.predicted) for c in cases]
    losses = [-ln(chance) for chance in chances]
    loss = mean(losses)
    # The printed terms keep enough digits to lead to the printed answer.
    digits = next(
        (
            d
            for d in range(4, 20)
            if rounded(mean([rounded(x, d) for x in losses]), 3) == rounded(loss, 3)
        ),
        20,
    )
    terms = [rounded(x, digits) for x in losses]
    uncomplemented = [
        loss if c.positives else -ln(c.predicted)
        for c, loss in zip(cases, losses, strict=True)
        if c.predicted
    ]
    return ask.number(
        "log-loss",
        "What is the log loss, as a mean over the cases and with natural logarithms?",
        answer=loss,
        places=3,
        unit="",
        called=("log loss", "loss", "mean log loss", "cross entropy"),
        routes=[
            -added([worked(c.predicted if c.positives else 1 - c.predicted).ln() for c in cases])
            / len(cases)
        ],
        within=(0, None),
        traps=[
            NO_COMPLEMENT.gives(
                mean(uncomplemented) if len(uncomplemented) == len(cases) else None,
                "For a negative, the probability given to what happened is $1 - p$, not $p$.",
            ),
            NOT_AVERAGED.gives(total(losses), f"That is the total over the {len(cases)} cases."),
            BASE_TEN_LOG.gives(loss / ln(10), "Use the ln key, not the log key."),
        ],
        hints=[
            "For each case, find the probability that the model gave to what happened.",
            "The loss is minus the logarithm of that probability.",
        ],
        steps=[
            "Let $q$ be the probability given to what happened: $p$ for a positive, and $1 - p$ "
            "for a negative.",
            table(
                ["$p$", "Outcome", "$q$", r"Loss, $-\ln q$"],
                [
                    [c.predicted, c.positives, trimmed(q, 2), x]
                    for c, q, x in zip(cases, chances, terms, strict=True)
                ],
            ),
            f"Average the last column: ${frac(sum(terms), len(cases))} {equals(mean(terms), 3)}$.",
        ],
    )
