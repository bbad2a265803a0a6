"""Options for an interval."""

from fractions import Fraction
from random import Random

from examdrill.bank.choices.family import Family
from examdrill.bank.choices.option import Option
from examdrill.model.parts import Interval
from examdrill.model.parts.interval import Span
from examdrill.numbers.notation import num, places_shown

# Each end's place among the known ends, None if it is infinite, and whether each is included.
Placed = tuple[int | None, int | None, bool, bool]

# A short line has few intervals of like width, so now and then any end or bracket may change.
_ANY_SLIP = 0.04
_MOVES = [(down, up) for down in (-2, -1, 1, 2) for up in (-2, -1, 1, 2) if abs(down - up) < 2]


def for_interval(part: Interval, rng: Random, size: int) -> list[Option]:
    spans = {part.read(trap): name for name, trap in part.traps.items()}
    known = _known_ends(part, list(spans))
    line = sorted(known)

    def placed(span: Span) -> Placed:
        low, high = (None if end is None else line.index(end) for end in span.ends)
        return low, high, span.low_closed, span.high_closed

    key, traps = placed(part.expected), {placed(span): name for span, name in spans.items()}
    main = next(iter(traps), key)
    if len(wider := _widenings(rng, key, main, len(line))) >= size - 2:
        values = [key, main, *wider[: size - 2]]
    else:
        values = _Intervals(rng, key, list(traps), line).values(size)
    options = []
    for value in values:
        low, high = (None if at is None else known[line[at]] for at in value[:2])
        written = part.write(Span(low, high, value[2], value[3]))
        options.append(Option(written, part.show(written), traps.get(value)))
    return options


def _known_ends(part: Interval, traps: list[Span]) -> dict[Fraction, str]:
    """The values at which an option may end, each spelled as the problem spells it.

    If the part lists too few, more are made a key's width apart.
    """
    own = [end for end in (part.expected.low, part.expected.high) if end is not None] or ["0"]
    texts = [end for trap in traps for end in (trap.low, trap.high) if end is not None]
    if len(part.ends) < 4:
        values, places = [Fraction(end) for end in own], max(map(places_shown, own))
        width = values[-1] - values[0] or 1
        made = [value + away * width for value in values for away in (-2, -1, 1, 2)]
        texts += [str(value) if "/" in "".join(own) else num(value, places) for value in made]
    return {Fraction(text): text for text in (*texts, *part.ends, *own)}


def _widenings(rng: Random, key: Placed, main: Placed, ends: int) -> list[Placed]:
    """If the main mistake is to stop short, other intervals that it could have come from.

    Any other list would show the key as the one that holds the mistake.
    """
    (low, high), (inner_low, inner_high) = key[:2], main[:2]
    if low is None or high is None or inner_low is None or inner_high is None:
        return []
    if key == main or key[2:] != main[2:] or not low <= inner_low <= inner_high <= high:
        return []
    # Short reaches are the more plausible, and only they are tried on a long line.
    reaches = [(down, up) for down in range(4) for up in range(4) if down or up]
    reaches.sort(key=lambda reach: rng.expovariate(1) * 2 ** sum(reach))
    wider = [
        (inner_low - down, inner_high + up, key[2], key[3])
        for down, up in reaches
        if down <= inner_low and inner_high + up < ends
    ]
    return [value for value in wider if value != key]


def _flipped(value: Placed) -> Placed:
    low, high, low_closed, high_closed = value
    return low, high, not low_closed and low is not None, not high_closed and high is not None


class _Intervals(Family[Placed]):
    mirrors = (_flipped,)
    # A link that only changed a bracket would leave four options with the key's ends.
    link_share = 0.0

    def __init__(self, rng: Random, key: Placed, traps: list[Placed], line: list[Fraction]) -> None:
        super().__init__(rng, key, traps)
        self.line = line

    def slip(self, value: Placed) -> Placed | None:
        """The ends move along the line, to a width that is as likely to be greater as less."""
        rng = self.rng
        moved = [near for step in _MOVES if (near := self._moved(value, *step))]
        if not moved or rng.random() < _ANY_SLIP:
            low, high = value[:2]
            low_closed, high_closed = (at is not None and rng.random() < 0.5 for at in (low, high))
            steps = rng.choices((-1, 0, 1), k=2)
            return self._moved((low, high, low_closed, high_closed), *steps)
        width, sign = self._width(value), rng.choice((-1, 1))
        moved = [near for near in moved if sign * (self._width(near) - width) >= 0] or moved
        moved.sort(key=lambda near: abs(self._width(near) - width))
        return rng.choice(moved[:2])

    def imitate(self, value: Placed, trap: Placed) -> Placed | None:
        """The same ends move as far, and the same brackets change."""
        low, high = (
            None if own is None or to is None else own + to - (to if at is None else at)
            for own, at, to in zip(value[:2], self.key[:2], trap[:2], strict=True)
        )
        low_closed = low is not None and value[2] ^ self.key[2] ^ trap[2]
        high_closed = high is not None and value[3] ^ self.key[3] ^ trap[3]
        return self._moved((low, high, low_closed, high_closed), 0, 0)

    def _width(self, value: Placed) -> Fraction:
        low, high = value[:2]
        return Fraction(0) if low is None or high is None else self.line[high] - self.line[low]

    def _moved(self, value: Placed, down: int, up: int) -> Placed | None:
        low, high = value[:2]
        low, high = None if low is None else low + down, None if high is None else high + up
        places = [at for at in (low, high) if at is not None]
        is_sound = all(0 <= at < len(self.line) for at in places) and places == sorted(set(places))
        return (low, high, value[2], value[3]) if places and is_sound else None
