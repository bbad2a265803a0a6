"""Four kinds of model, and their scores on training and test data."""

from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import Literal

from examdrill.author import exact, pick
from examdrill_bank.common.businesses import general, health, home, motor, workers
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Amount, Event


MODELS = {
    "glm": "GLM",
    "tree": "single tree",
    "forest": "random forest",
    "boosted": "boosted model",
}
READABLE = ("glm", "tree")

SettingName = Literal["general", "motor", "health", "workers", "home"]
SETTINGS: dict[SettingName, Setting[tuple[Event, Amount]]] = {
    "general": Setting(general.CASES, (general.EVENT, general.TARGET)),
    "motor": Setting(motor.CLAIMS, (motor.OVERRUN, motor.REPAIR_COST)),
    "health": Setting(health.MEMBERS, (health.ADMISSION, health.ANNUAL_COST)),
    "workers": Setting(workers.CLAIMS, (workers.COMPLEX, workers.MEDICAL_COST)),
    "home": Setting(home.CLAIMS, (home.CONTRACTOR, home.STORM_DAMAGE)),
}


def draw_scores(
    rng: Random, name: SettingName, *, is_auc: bool, ensemble_leads: bool
) -> tuple[dict[str, Decimal], dict[str, Decimal]]:
    """Training and test scores, in which one model plainly overfits and so leads in training."""
    event, amount = SETTINGS[name].target
    overfit = rng.choice(["tree", "forest", "boosted"])
    leaders = ["forest", "boosted"] + ["glm"] * (not ensemble_leads)
    # A forest beats a single tree, and an overgrown tree beats nothing.
    order = pick.draw_until(
        lambda: rng.sample(list(MODELS), 4),
        lambda order: (
            order[0] in set(leaders) - {overfit}
            and order.index("forest") < order.index("tree")
            and (overfit != "tree" or order[-1] == "tree")
        ),
    )
    steps = [rng.randint(33, 52) for _ in order]
    losses = {model: sum(steps[:place]) for place, model in enumerate(order)}
    gaps = {m: rng.randint(5, 20) if m in READABLE else rng.randint(25, 55) for m in MODELS}
    gaps[overfit] = losses[overfit] + rng.randint(130, 180)
    low, high = map(Fraction, event.auc if is_auc else amount.typical)
    best = high - (high - low) * rng.randint(20, 45) / 100

    def score(loss: int) -> Decimal:
        """A loss is in tenths of a percent of the best RMSE, or in 2,000ths of AUC."""
        if is_auc:
            return exact.rounded(best - Fraction(loss, 2000), 3)
        return exact.rounded(best * (1000 + loss) / 1000, 0)

    train = {model: score(losses[model] - gaps[model]) for model in MODELS}
    return train, {model: score(losses[model]) for model in MODELS}
