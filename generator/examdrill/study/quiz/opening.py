"""Turns what a learner asks for into a deck, by their history and their plan."""

from datetime import date
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from examdrill.bank.discovery import Bank
from examdrill.bank.drawing import fresh_seed
from examdrill.bank.request import Request
from examdrill.bank.selection import problem_count
from examdrill.model.problem import Level
from examdrill.study.progress.plan import Plan
from examdrill.study.progress.schedule import Card
from examdrill.study.progress.store import Store
from examdrill.study.quiz import decks
from examdrill.study.quiz.chooser import choose
from examdrill.study.quiz.decks import Deck, Wanted
from examdrill.study.quiz.rules import Rules
from examdrill.study.quiz.written_only import at_a_written_level, only_written, terms_written

DRILL_COUNT = 5


class Order(Struct, frozen=True, kw_only=True):
    """What a learner asks for: problems from the bank, a `mock`, or a `sheet` of a `saved` set."""

    what: tuple[str, ...] = ()
    count: int | None = None
    level: Level | None = None
    seed: str | None = None
    for_exam: str | None = None
    mistake: str | None = None
    choices: bool = False
    mock: str | None = None
    saved: Path | None = None
    sheet: str | None = None

    def any_seed(self) -> str:
        return fresh_seed() if self.seed is None else self.seed


def deck_for(
    order: Order, rules: Rules, bank: Bank, store: Store, plan: Plan | None, today: date
) -> Deck:
    cards = store.restore_cards(today)
    if order.mock is not None:
        return decks.mock(bank, order.mock, order.any_seed())
    if order.saved:
        deck = decks.printed(order.saved, order.sheet, choices=order.choices)
        return only_written(deck) if rules.written else deck
    return _from_the_bank(order, rules, bank, store, cards, plan, today)


def _from_the_bank(
    order: Order,
    rules: Rules,
    bank: Bank,
    store: Store,
    cards: dict[str, Card],
    plan: Plan | None,
    today: date,
) -> Deck:
    """A plan's reviews always apply. Its exam and its minutes do when nothing else is named."""
    is_nightly = not order.what and order.seed is None and order.mistake is None
    if plan:
        cards = plan.brought_forward(cards, today)
        suits = not rules.written or bank.exam(plan.exam).written
        if is_nightly and order.for_exam is None and suits:
            order = replace(order, for_exam=plan.exam)
    request = Request(bank, order.what, order.level, order.for_exam)
    # A time limit sets the length only of a sitting for an exam, which can be fitted to it.
    may_fit = (
        request.blueprint and order.count is None and not all(t.count_asked for t in request.terms)
    )
    minutes = rules.minutes if may_fit else None

    if rules.written:
        deck = _writing(order, rules, request, bank, store, today)
    elif order.mistake is not None:
        deck = _drill(order, request, bank, None if rules.exam else cards, today)
    elif order.seed is not None:
        slots = request.sheet(order.count, order.seed)
        deck = decks.seeded(bank, slots, order.seed, choices=order.choices)
    elif rules.exam:
        deck = _paper(order, request, minutes)
    elif request.blueprint:
        if plan and may_fit and is_nightly:
            minutes = minutes or plan.minutes
        # Another exam's last week is not this one's.
        is_planned = plan and plan.exam == request.blueprint.exam.id
        last_week = plan.last_week_from(today) if plan and is_planned else None
        deck = _balanced(order, request, minutes, cards, store, today, last_week)
    else:
        entries = choose(request.terms, order.count, cards, today)
        deck = decks.adaptive(
            entries, order.level, fresh_seed(), choices=order.choices, first=request.codes
        )
    deck.keyed_only = request.keyed_only
    return deck


def _paper(order: Order, request: Request, minutes: float | None) -> Deck:
    """A spread of topics and levels, as on a worksheet."""
    from examdrill.bank.filling import expected_minutes, fill

    seed = fresh_seed()
    slots = (
        fill(request, minutes, seed, expected_minutes)
        if minutes
        else request.sheet(order.count, seed)
    )
    slots.sort(key=lambda slot: not slot.code)
    return decks.adaptive([], None, seed, choices=order.choices, first=slots)


def _balanced(
    order: Order,
    request: Request,
    minutes: float | None,
    cards: dict[str, Card],
    store: Store,
    today: date,
    last_week: date | None,
) -> Deck:
    from examdrill.study.quiz.balance import Balance

    assert request.blueprint
    named = [term for term in request.terms if not term.fixed]
    blueprint = request.blueprint.within({entry for term in named for entry in term.entries})
    balance = Balance(blueprint, order.level, cards, store.recent_problems(), today, last_week)
    left = problem_count(request.terms, order.count) - len(request.codes)
    for term in named:
        balance.take(term.entries, term.count_asked or 0)
    rest = [entry for term in named if term.count_asked is None for entry in term.entries]
    if minutes:
        balance.fill(rest, minutes)
    else:
        balance.take(rest, left - len(balance.chosen))
    deck = decks.adaptive(
        balance.chosen, order.level, fresh_seed(), choices=order.choices, first=request.codes
    )
    # Problems that the learner asked for by a count must not give way to a comeback.
    deck.fitted = bool(minutes) and not any(term.count_asked for term in request.terms)
    return deck


def _writing(
    order: Order, rules: Rules, request: Request, bank: Bank, store: Store, today: date
) -> Deck:
    """Chosen as any other sitting is, but by the history of the learner's writing alone."""
    from examdrill.study.progress.written_answers import writing_cards

    request.terms = terms_written(request, order.what)
    if order.count is None and not any(term.count_asked for term in request.terms):
        order = replace(order, count=max(DRILL_COUNT, len(order.what)))
    seed = order.any_seed()
    cards = writing_cards(store.written_records(), today)
    if rules.exam or order.seed is not None:
        deck = decks.adaptive([], None, seed, choices=False, first=request.sheet(order.count, seed))
    elif request.blueprint:
        deck = _balanced(order, request, None, cards, store, today, None)
    else:
        entries = choose(request.terms, order.count, cards, today)
        deck = decks.adaptive(entries, order.level, seed, choices=False, first=request.codes)
    undrawn = [at_a_written_level(wanted, bank.entries[wanted.question]) for wanted in deck.undrawn]
    return replace(deck, undrawn=undrawn, written=True)


def _drill(
    order: Order, request: Request, bank: Bank, cards: dict[str, Card] | None, today: date
) -> Deck:
    """With a seed, or with no `cards`, the history has no say, and the levels take turns."""
    from examdrill.study.quiz.drilling import levels_with, mistake_named, terms_with

    mistake = mistake_named(bank, order.mistake or "")
    named = terms_with(request, mistake)
    count = order.count or (None if any(term.count_asked for term in named) else DRILL_COUNT)
    follows_history = cards is not None and order.seed is None
    undrawn = []
    for turn, entry in enumerate(
        choose(named, count, cards if cards and follows_history else {}, today)
    ):
        levels = levels_with(entry, mistake)
        level = order.level or (None if follows_history else levels[turn % len(levels)])
        undrawn.append(Wanted(entry.id, level, among=levels))
    seed = order.any_seed()
    return Deck(undrawn=undrawn, seed=seed, choices=order.choices, mistake=mistake)
