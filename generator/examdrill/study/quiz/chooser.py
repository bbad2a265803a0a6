"""Chooses questions by a learner's history: what is due, then weak, then new, then the rest."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import chain, cycle, islice, zip_longest

from examdrill.bank.discovery import Entry
from examdrill.bank.selection import Term, problem_count
from examdrill.model.problem import LEVELS
from examdrill.study.progress.schedule import Card

_DUE, _WEAK, _NEW, _KNOWN = range(4)


def choose(
    named: Sequence[Term], count: int | None, cards: Mapping[str, Card], today: date
) -> list[Entry]:
    """The question of each problem, in the order in which to ask them. Codes are left out."""
    left = problem_count(named, count) - sum(term.count_asked or 0 for term in named)
    groups = [term.entries for term in named if term.count_asked is None]
    # Topics take turns, each in its teaching order.
    pool = [entry for entry in chain(*zip_longest(*groups)) if entry]

    def place(entry: Entry) -> tuple[float, ...]:
        return urgency(cards.get(entry.id), today)

    counted = [(t.entries, t.count_asked or 0) for t in named if not t.fixed]
    chosen: Counter[Entry] = Counter()
    for entries, wanted in [*counted, (pool, left)]:
        chosen.update(islice(cycle(sorted(dict.fromkeys(entries), key=place)), wanted))
    # Every question comes once before any comes twice.
    turns = [(turn, entry) for entry, times in chosen.items() for turn in range(times)]
    return [entry for _, entry in sorted(turns, key=lambda pair: (pair[0], place(pair[1])))]


def urgency(card: Card | None, today: date) -> tuple[float, ...]:
    """The least comes first."""
    if card is None:
        return (_NEW,)
    if card.due <= today:
        return _DUE, card.due.toordinal(), card.lately
    if card.is_weak:
        return _WEAK, card.lately
    # Not by due date: an early review hardly moves it, so the same few would come every day.
    return _KNOWN, card.seen == today, LEVELS.index(card.level), card.seen.toordinal()


def is_pressing(card: Card | None, today: date) -> bool:
    """Whether a question is due, weak or new."""
    return urgency(card, today)[0] != _KNOWN
