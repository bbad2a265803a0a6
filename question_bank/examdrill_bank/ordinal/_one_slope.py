"""Whether the above-k models' slopes are close enough to be replaced by one."""

from decimal import Decimal
from random import Random

from examdrill.author import (
    AnyPart,
    Block,
    Code,
    Misconception,
    ask,
    grid,
    listing,
    num,
    rounded,
    table,
    trimmed,
)
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Grade
from examdrill_bank.common.printouts.tables import column, frame
from examdrill_bank.common.scenarios.ordered_levels import features_for
from examdrill_bank.common.statistics import ordinal

SAME_SIGN = Misconception("same-sign-one-slope", "Taking slopes of one sign for one slope")
ANY_GAP = Misconception("ignored-slope-errors", "Comparing slopes without their standard errors")

Estimates = tuple[tuple[Decimal, Decimal], ...]


def draw_slopes(rng: Random, sign: int) -> Estimates:
    """Three estimates that plainly agree or plainly differ, so that no other rule would dissent."""
    agree = rng.random() < 0.55
    error = rng.choice(grid("0.05", "0.14", "0.01") if agree else grid("0.03", "0.07", "0.01"))
    errors = [error + rng.choice(grid("0.00", "0.02", "0.01")) for _ in range(3)]
    if agree:
        gaps = rng.sample(grid("0.00", num(error), "0.01"), 3)
    else:
        widest = 6 * max(errors) + rng.choice(grid("0.00", "0.15", "0.01"))
        gaps = sorted(
            [Decimal(0), rounded(widest * rng.choice(grid("0.2", "0.8", "0.1")), 2), widest],
            reverse=rng.random() < 0.5,
        )
    least = rng.choice(grid("0.10", "0.50", "0.01"))
    return tuple((sign * (least + gap), error) for gap, error in zip(gaps, errors, strict=True))


def _which(passes: list[bool]) -> str:
    return ("neither", "first", "second", "both")[passes[0] + 2 * passes[1]]


def slope_output(setting: Setting[Grade], slopes: tuple[Estimates, Estimates]) -> list[Block]:
    features = features_for(setting, [True, False])
    estimates, errors = zip(*slopes[0], *slopes[1], strict=True)
    output = {
        "term": [feature.name for feature in features for _ in slopes[0]],
        "target": [f"above_{k}" for k in range(1, len(slopes[0]) + 1)] * 2,
        "estimate": column(estimates),
        "std.error": column(errors),
    }
    return [
        "The models have two features: "
        f"{listing(f'`{f.name}` is {f.meaning}' for f in features)}. As a rough guide, the "
        "models can share one slope for a feature if some value lies within two standard errors "
        "of each of that feature's estimates.",
        Code(f"> slopes\n{frame(output)}"),
    ]


def slope_parts(setting: Setting[Grade], slopes: tuple[Estimates, Estimates]) -> list[AnyPart]:
    features = features_for(setting, [True, False])
    names = [feature.name for feature in features]
    ends = [ordinal.overlap(estimates) for estimates in slopes]
    shared = [low <= high for low, high in ends]
    one_sign = [len({b > 0 for b, _ in estimates}) == 1 for estimates in slopes]
    spreads = [max(estimates)[0] - min(estimates)[0] for estimates in slopes]
    intervals = [
        [f"{num(b - 2 * error)} to {num(b + 2 * error)}" for b, error in estimates]
        for estimates in slopes
    ]
    findings = [
        f"For `{name}`, every interval holds the values from {num(low)} to {num(high)}, so the "
        "models can share a slope."
        if low <= high
        else (
            f"For `{name}`, one interval ends at {num(high)} and another starts at {num(low)}, so "
            "no value is in all of them."
        )
        for name, (low, high) in zip(names, ends, strict=True)
    ]
    choice = ask.choice(
        "one-slope",
        "By that guide, for which features can the models share one slope?",
        options={
            "both": "For both features",
            "first": f"For `{names[0]}` only",
            "second": f"For `{names[1]}` only",
            "neither": "For neither feature",
        },
        answer=_which(shared),
        wordings={
            "both": ("both", "both features", " and ".join(names), " and ".join(names[::-1])),
            "first": (names[0],),
            "second": (names[1],),
            "neither": ("neither", "none", "neither feature"),
        },
        traps=[
            SAME_SIGN.gives(
                _which(one_sign),
                "Slopes can point the same way and still differ in size by more than chance "
                "explains.",
            ),
            ANY_GAP.gives(
                _which([not spread for spread in spreads]),
                f"The estimates differ by up to {trimmed(spreads[0], 2)} for `{names[0]}` and "
                f"{trimmed(spreads[1], 2)} for `{names[1]}`, but separate fits always differ a "
                "little. Judge each gap against the standard errors.",
            ),
        ],
        hints=["Put an interval of two standard errors either side of each estimate."],
        steps=[
            "Go two standard errors either side of each estimate.",
            table(
                ["Target", *(f"`{name}`" for name in names)],
                [[f"`above_{k}`", *row] for k, row in enumerate(zip(*intervals, strict=True), 1)],
                align="lrr",
            ),
            *findings,
        ],
        marks=2,
    )
    differing = listing(
        f"each extra {f.increment}" for f, same in zip(features, shared, strict=True) if not same
    )
    if all(shared):
        advice, reason = (
            "Switch to the single model",
            "each feature has about the same effect wherever we draw the line between levels; "
            "the gaps are no more than chance could explain",
        )
        balance = (
            "One model is easier to explain, has fewer numbers to estimate, and can never give a "
            "level a negative probability, as separate models can."
        )
    else:
        advice, reason = (
            "Do not switch to the single model",
            f"the effect of {differing} depends on where we draw the line between levels, by "
            "more than chance would explain",
        )
        balance = (
            "One figure would overstate an effect at some levels and understate it at others. The "
            "price of separate models is that they are harder to explain and can contradict each "
            "other, so we should check that no level gets a negative probability."
        )
    written = ask.written(
        "advice",
        "One ordered logit model, with one slope for each feature, could replace the separate "
        f"models. In three or four sentences, advise {setting.reader} whether to switch.",
        answer=f"{advice}. The evidence is that {reason}. {balance}",
        checklist=[
            f"Gives the advice: {advice.lower()}.",
            "Says whether the effects differ between splits by more than chance would explain.",
            "Names a drawback of separate models: more to estimate and explain, or predictions "
            "that can cross.",
        ],
        hints=[
            "Say what the single model assumes, whether the slopes bear that out, and what it "
            "would gain."
        ],
    )
    return [choice, written]
