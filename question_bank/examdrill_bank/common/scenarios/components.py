"""Five correlated variables, and their principal components."""

from collections.abc import Sequence
from decimal import Decimal
from random import Random
from typing import Literal

from examdrill_bank.common.businesses import general, health, home, life, motor
from examdrill_bank.common.businesses.setting import Setting

SettingName = Literal["general", "drivers", "hospitals", "brokers", "districts"]

Loadings = dict[str, tuple[Decimal, ...]]

# The first three variables move together, and so do the last two.
SETTINGS: dict[SettingName, Setting[None]] = {
    "general": Setting(general.CASES, None),
    "drivers": Setting(
        motor.DRIVERS,
        None,
        (motor.MILES, motor.TRIPS, motor.DRIVING_HOURS, motor.HARD_STOPS, motor.SPEEDING),
    ),
    "hospitals": Setting(
        health.HOSPITALS,
        None,
        (health.BEDS, health.NURSES, health.ADMISSIONS, health.TYPICAL_STAY, health.TESTS),
    ),
    "brokers": Setting(
        life.BROKERS, None, (life.STAFF, life.QUOTES, life.SALES, life.LAPSES, life.COMPLAINTS)
    ),
    "districts": Setting(
        home.DISTRICTS, None, (home.STORMS, home.RAIN, home.FLOODS, home.THEFTS, home.VACANT)
    ),
}


def draw_components(rng: Random, names: Sequence[str]) -> tuple[Loadings, list[float]]:
    """Two components' loadings, and all five variances, of variables in groups of three and two."""
    # numpy is slow to import, and only this draw needs it.
    import numpy as np

    strengths = [rng.uniform(0.55, 0.95) for _ in names]
    link = rng.uniform(0.15, 0.6)
    factors = [[1 if (i < 3) == (j < 3) else link for i in range(5)] for j in range(5)]
    correlations = np.outer(strengths, strengths) * factors
    np.fill_diagonal(correlations, 1)
    variances, vectors = np.linalg.eigh(correlations)
    # A component's sign is arbitrary, so the seed decides it and not the linear algebra library.
    leading = vectors[:, :-3:-1] * np.sign(vectors[-1, :-3:-1]) * rng.choices([1, -1], k=2)
    loadings = {
        name: tuple(Decimal(round(100 * value)).scaleb(-2) for value in row)
        for name, row in zip(names, leading.tolist(), strict=True)
    }
    return loadings, variances[::-1].tolist()
