"""Random arrays that one seed makes the same on any machine.

numpy promises a stable stream only for a bit generator's raw output, so all else is built on that.
"""

from random import Random

import numpy as np

from examdrill_bank.cases.fitting import Array


class Chance:
    def __init__(self, rng: Random) -> None:
        self._bits = np.random.PCG64(rng.getrandbits(64))

    def uniform(self, size: int) -> Array:
        """Strictly between 0 and 1."""
        return np.asarray(((self._bits.random_raw(size) >> np.uint64(12)) + 0.5) / 2.0**52)

    def bell(self, size: int) -> Array:
        """Nearly standard normal, but never beyond 3 in size."""
        return np.asarray(2 * (self.uniform(size) + self.uniform(size) + self.uniform(size)) - 3)

    def gamma(self, means: Array, shape: int) -> Array:
        waits = sum(-np.log(self.uniform(len(means))) for _ in range(shape))
        return np.asarray(means * waits / shape)

    def poisson(self, means: Array) -> Array:
        counts, chance = np.zeros(len(means)), np.exp(-means)
        left = self.uniform(len(means)) - chance
        while (is_more := (left > 0) & (chance > 0)).any():
            counts += is_more
            chance = chance * means / np.maximum(counts, 1) * is_more
            left -= chance
        return counts

    def order(self, size: int) -> Array:
        return np.argsort(self.uniform(size), kind="stable")
