"""Options for an interval."""

from fractions import Fraction
from random import Random

from examdrill.choices.option import Option
from examdrill.notation import num
from examdrill.parts import Interval
from examdrill.parts.interval import Span

_BRACKETS = [(False, False), (False, True), (True, False), (True, True)]


def for_interval(part: Interval, rng: Random, wanted: int) -> list[Option]:
    """The key's ends and a rival pair, in like brackets, so that neither stands out."""
    traps = {part.read(trap).value: (trap, name) for name, trap in part.traps.items()}
    spans = [part.answer, *map(part.read, list(part.traps.values())[:1])]
    brackets = [(s.low_closed, s.high_closed) for s in spans]
    brackets = list(dict.fromkeys([*brackets, *rng.sample(_BRACKETS, len(_BRACKETS))]))
    rival = next((s for s in spans if s.ends != part.answer.ends), None) or _rival(part, rng)
    rival = Span(_spelled(part, rival.low), _spelled(part, rival.high), False, False)
    for low_closed, high_closed in brackets:
        spans += [
            Span(s.low, s.high, low_closed and bool(s.low), high_closed and bool(s.high))
            for s in rng.sample([part.answer, rival], 2)
        ]
    distinct: dict[object, tuple[str, str | None]] = {}
    for s in spans:
        distinct.setdefault(s.value, traps.get(s.value) or (part.write(s), None))
    listed = list(distinct.values())[: wanted + 1]
    return [Option(written, part.show(written), trap) for written, trap in listed]


def _spelled(part: Interval, end: str | None) -> str | None:
    """An end with the trailing zeros that the problem gives it."""
    known = filter(None, (part.answer.low, part.answer.high, *part.ends))
    return end and next((text for text in known if Fraction(text) == Fraction(end)), end)


def _rival(part: Interval, rng: Random) -> Span:
    """The key moved along the other `ends`, or by its own width if there are none."""
    low, high = part.answer.ends
    width = high - low if low is not None and high is not None else Fraction(1)
    own = [end for end in (low, high) if end is not None]
    around = [end + step * width for end in own for step in (-1, 1)]
    line = sorted({*own, *(map(Fraction, part.ends) if len(part.ends) > 2 else around)})
    places = [None if end is None else line.index(end) for end in (low, high)]
    moves = [m for m in (-1, 1) if all(p is None or 0 <= p + m < len(line) for p in places)]
    move = rng.choice(moves or [0])
    new_low, new_high = (None if p is None else num(line[p + move]) for p in places)
    return Span(new_low, new_high, False, False)
