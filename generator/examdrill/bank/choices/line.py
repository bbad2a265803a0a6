"""Numbers that lie about a key and its main mistake, so that any of them could be the key."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain, count
from random import Random
from typing import NamedTuple

from examdrill.bank.choices.spacing import Layout, pattern, run

Relation = Callable[[int], int]

# The main mistake bars the key from one end of the list, so it is at the other end more often.
# These are how often it may be there, and how often it then is in a list put to the guesser.
_AT_THE_END = (0.46, 0.8)
# Small counts have little room on either side, so the guesser needs more say among the others.
_WHOLE_AT_THE_END = (0.6, 0.52)
# A mistake of this many times the key's size would drag other options out of all plausibility.
_WILD = 3.5
# How often a mistake that is out of proportion has no say in where the other options lie.
_SET_APART = 0.6
# How often none, one, two or three of the made-up values are as round as the mistake, not the key.
_LIKE_THE_MISTAKE = (8, 4, 2, 1)
# A lesser mistake replaces a made-up value that is within this share of their distance to the key.
_NEAR = 0.8
# How often a lesser mistake that is a plain function of the key, such as its double, forms a pair.
_PAIRED_SHARE = 0.7


class Scale(NamedTuple):
    """Values are whole numbers of a unit, of which `one` make 1.

    `grains` are the steps on which round values lie, coarsest first and ending with 1.
    """

    one: int
    grains: tuple[float, ...]
    low: float
    high: float


class Line:
    """Makes lists of a key, its first trap and other wrong values. `traps` are all wrong."""

    def __init__(
        self,
        rng: Random,
        scale: Scale,
        key: int,
        traps: Sequence[int],
        is_wrong: Callable[[int], bool],
        size: int,
    ) -> None:
        self.rng, self.scale, self.key, self.is_wrong = rng, scale, key, is_wrong
        self.traps = [trap for trap in traps if scale.low <= trap <= scale.high]
        if rng.random() < _SET_APART:
            self.traps = [trap for trap in self.traps if self._is_in_proportion(trap)]
        # Of the mistakes that are impossible or set apart, only the main one is offered.
        self.outlier = [trap for trap in traps[:1] if trap not in self.traps]
        self.size = size - len(self.outlier)
        self.relations = _relations(key, self.traps, scale.one)
        self.is_main_above = traps[0] > key if traps else rng.random() < 0.5
        # This is drawn once, so that no choosing among lists can make an end the key's usual place.
        may_be, is_then = _WHOLE_AT_THE_END if scale.one == 1 else _AT_THE_END
        self.end_share = is_then if rng.random() < may_be else 0

    def values(self) -> list[int]:
        rng, key = self.rng, self.key
        inner_places = range(1, self.size + len(self.outlier) - 1)
        beyond = 0 if rng.random() < self.end_share else rng.choice(inner_places)
        is_above = self.is_main_above
        if beyond == self.size - 1:
            # Only an outlier is on the main mistake's side, so the rival comes from the other.
            beyond, is_above = 0, not is_above
        chosen = [key, *[trap for trap in self.traps if (trap > key) == is_above][:1]]
        if len(chosen) == 1:
            reach = (abs(key) or self.scale.one) * rng.uniform(0.05, 0.4)
            self._add(chosen, reach if is_above else -reach, self._grain(key), reach)
        if len(chosen) > 1:
            self._fill(chosen, beyond)
            self._pair(chosen)
        return chosen + self.outlier

    def _is_in_proportion(self, trap: int) -> bool:
        """Whether values spaced as this is from the key can be plausible, and as round as it."""
        gap = abs(trap - self.key)
        return (
            min(self._grain(self.key), abs(self.key)) / 4
            < gap
            <= _WILD * max(abs(self.key), self.scale.one)
        )

    def _fill(self, chosen: list[int], beyond: int) -> None:
        rng, (key, rival) = self.rng, chosen
        layout = Layout(key, rival, beyond, self.size, self.scale.low, self.scale.high)
        grains = self._grain(key), self._grain(rival)
        styles = [0.0] * 3
        if (offsets := run(rng, layout, min(grains))) is None:
            offsets = pattern(rng, layout)
            [like_rival] = rng.choices(range(3 + 1), _LIKE_THE_MISTAKE)
            styles = [grains[at < like_rival] for at in range(3)]
            rng.shuffle(styles)
        for trap in self.traps:
            # Two mistakes that flank the key evenly point to it.
            is_flank = trap + rival == 2 * key and rng.random() < 0.5
            if offsets and trap != rival and trap not in self.relations and not is_flank:
                own = trap - key
                nearest = min(offsets, key=lambda offset: abs(offset - own))
                if abs(nearest - own) <= _NEAR * max(abs(nearest), abs(own)):
                    offsets.remove(nearest)
                    chosen.append(trap)
        for offset, grain in zip(offsets, styles, strict=False):
            # A very round key needs round company, even if that lies a little way off.
            reach = max(abs(rival - key) / 2, min(grain, abs(key) / 2) * rng.random() * 1.5)
            self._add(chosen, offset, grain, reach)

    def _pair(self, chosen: list[int]) -> None:
        """Where a trap is a plain function of the key, let that function join other values too."""
        rng, key = self.rng, self.key
        if len(chosen) < 4 or not self.relations:
            return
        if chosen[1] in self.relations:
            trap, sources = chosen[1], rng.sample(chosen[2:], len(chosen) - 2)
        elif rng.random() < _PAIRED_SHARE:
            trap = rng.choice(list(self.relations))
            # Two of five options are in the pair, so the key is one of them two times in five.
            sources = [key if rng.random() * len(chosen) < 2 else rng.choice(chosen[1:])]
        else:
            return
        for source in sources:
            image = trap if source == key else self.relations[trap](source)
            if self._is_free(image, chosen):
                spare = [value for value in chosen[2:] if value != source]
                beside = [value for value in spare if (value > key) == (image > key)]
                if not beside and (source != sources[-1] or trap != chosen[1]):
                    continue
                gone = min(beside or spare, key=lambda v: (v in self.traps, abs(v - image)))
                chosen[chosen.index(gone)] = image
                return

    def _add(self, chosen: list[int], offset: float, grain: float, reach: float) -> None:
        """Add a value near the key plus `offset`: one as round as `grain`, if one is in reach."""
        aim = self.key + round(offset)
        for step in self.scale.grains:
            if step <= grain and step <= reach:
                for value in _multiples_near(aim, step, offset):
                    is_near = abs(value - aim) <= reach and (value > self.key) == (offset > 0)
                    if is_near and self._grain(value) == step and self._is_free(value, chosen):
                        chosen.append(value)
                        return
        aim = int(min(max(aim, self.scale.low), self.scale.high))
        # Steps double after the first few, since the range of right answers may be wide.
        for distance in chain(range(8), (2**power for power in count(3))):
            if aim - distance < self.scale.low and aim + distance > self.scale.high:
                return
            for value in (aim + distance, aim - distance)[:: 1 if offset > 0 else -1]:
                if self._is_free(value, chosen):
                    chosen.append(value)
                    return

    def _is_free(self, value: int, chosen: list[int]) -> bool:
        is_possible = self.scale.low <= value <= self.scale.high
        return is_possible and value not in chosen + self.outlier and self.is_wrong(value)

    def _grain(self, value: int) -> float:
        return _grain(value or self.scale.one, self.scale.grains)


def _relations(key: int, traps: Sequence[int], one: int) -> dict[int, Relation]:
    """For each trap that is a plain function of the key, that function."""
    found: dict[int, Relation] = {}
    # Any two small whole numbers are related somehow.
    if one > 1 or abs(key) > 20:
        for relation in _plain_functions(one):
            image = relation(key)
            # Both were rounded, so they may be a unit out.
            slack = one > 1 and abs(image) > 30
            for trap in traps:
                if abs(image - trap) <= slack:
                    found.setdefault(trap, relation)
    return found


@lru_cache(maxsize=32)
def _plain_functions(one: int) -> list[Relation]:
    return [
        lambda v: -v,
        lambda v: one - v,
        lambda v: 100 * one - v,
        lambda v: (2 * one * one + v) // (2 * v) if v else 0,
        lambda v: 2 * v,
        lambda v: (v + 1) // 2,
        lambda v: 10 * v,
        lambda v: (v + 5) // 10,
        lambda v: 100 * v,
        lambda v: (v + 50) // 100,
        lambda v: v + one,
        lambda v: v - one,
        lambda v: v + 100 * one,
        lambda v: v - 100 * one,
    ]


@lru_cache(maxsize=4096)
def _grain(value: int, grains: tuple[float, ...]) -> float:
    """The coarsest step of which the value is a multiple, to the nearest unit."""
    size = abs(value)
    for step in grains:
        if step <= size + 1 and not 0.5 < size % step < step - 0.5:
            return step
    return 1


def _multiples_near(aim: int, step: float, offset: float) -> list[int]:
    nearest = round(aim / step)
    side = 1 if aim > nearest * step or (aim == nearest * step and offset % 2 < 1) else -1
    return [round((nearest + side * away) * step + 1e-6) for away in (0, 1, -1, 2)]
