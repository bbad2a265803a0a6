"""Options for a ranking."""

from random import Random

from examdrill.bank.choices.family import Family
from examdrill.bank.choices.option import Option
from examdrill.model.parts import Ranking
from examdrill.model.parts.ranking import Order


def for_ranking(part: Ranking, rng: Random, size: int) -> list[Option]:
    key = part.expected
    traps = {part.read(trap): name for name, trap in part.traps.items()}
    main = next(iter(traps), key)
    retied = _retied(key, main)
    if len(retied) >= size - 2:
        # Where there is room, questions put their ties among the other names and not at an end.
        alike = [order for order in retied if _ends_in_a_tie(order) <= _ends_in_a_tie(key)]
        orders = [key, main, *rng.sample(alike if len(alike) >= size - 2 else retied, size - 2)]
    else:
        orders = _Orders(rng, key, list(traps)).values(size)
    return [
        Option(text := part.write(order), part.show(text), traps.get(order)) for order in orders
    ]


def _retied(key: Order, main: Order) -> list[Order]:
    """If the main mistake is to break a tie, the other orders that it could have come from.

    Any other list would show the key as the tied twin of the order with no tie.
    """
    width = len(main) - len(key) + 1
    if width < 2:
        return []
    orders = [
        (*main[:at], tuple(sorted(sum(main[at : at + width], ()))), *main[at + width :])
        for at in range(len(key))
    ]
    return [order for order in orders if order != key] if key in orders else []


def _ends_in_a_tie(order: Order) -> bool:
    return len(order[0]) > 1 or len(order[-1]) > 1


class _Orders(Family[Order]):
    mirrors = (lambda order: order[::-1],)

    def slip(self, value: Order) -> Order | None:
        """Two neighbours trade places. Few names have few orders, so they may tie or part too."""
        rng = self.rng
        groups = [list(group) for group in value]
        at = rng.randrange(len(groups))
        if len(self.key) < 3 and rng.random() < 0.5:
            rng.shuffle(names := groups[at])
            if len(names) > 1:
                groups[at : at + 1] = [names[:1], names[1:]]
            else:
                groups[at : at + 2] = [[name for group in groups[at : at + 2] for name in group]]
        elif at:
            upper, lower = groups[at - 1], groups[at]
            i, j = rng.randrange(len(upper)), rng.randrange(len(lower))
            upper[i], lower[j] = lower[j], upper[i]
        return tuple([tuple(sorted(group)) for group in groups])
