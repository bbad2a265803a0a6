"""Keeps a sitting's state in the store, where every process that opens it sees the same."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from fractions import Fraction
from hashlib import sha256
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from examdrill.errors import UserError
from examdrill.markup.prose import printable
from examdrill.model.problem import Problem
from examdrill.study.progress.shelf import Shelved
from examdrill.study.progress.store import Store
from examdrill.study.quiz.decks import MockPaper
from examdrill.study.quiz.rules import NotAllowed
from examdrill.study.quiz.state import State
from examdrill.study.quiz.work import ProblemWork

FORMAT = 1

T = TypeVar("T")
_DIGEST_BYTES = sha256().digest_size


class Damaged(UserError):
    def __init__(self) -> None:
        super().__init__(
            "The saved sitting is damaged, and cannot be taken up again. The answers that were "
            "added to your progress are still there."
        )


class Keeper:
    """What never changes is written once, and a problem only when it is `touched`.

    So an answer costs the same however long the sitting.
    """

    def __init__(self, store: Store, sitting: str) -> None:
        self._store, self._id = store, sitting
        self._state: State | None = None
        self._revision = 0
        self.touched: set[int] = set()

    def create(self, state: State) -> None:
        self.touched = {posed.number for posed in state.problems}
        fixed = {"ready": _encode(state.deck.ready), "paper": _encode(state.deck.paper)}
        with self._store.together(writing=True):
            self._write(state, state.started, fixed)
            self._store.shelf.tidy()
        self._state = state

    @contextmanager
    def reading(self) -> Iterator[State]:
        with self._store.together(writing=False):
            yield self._current()

    @contextmanager
    def changing(self, now: datetime) -> Iterator[State]:
        """The change, and all that the block adds to the log, is committed whole or not at all."""
        with self._store.turn:
            try:
                with self._store.together(writing=True):
                    state = self._current()
                    self.touched.clear()
                    yield state
                    self._write(state, now, {})
            except NotAllowed:
                raise
            except BaseException:
                # Memory may be ahead of the store.
                self._state = None
                raise

    def _current(self) -> State:
        stamp = self._store.shelf.stamp(self._id)
        if stamp is None:
            raise UserError(f"The sitting '{printable(self._id[:20])}' is no longer kept.")
        if stamp[0] != FORMAT:
            raise UserError(
                f"The saved sitting has format {stamp[0]}, from a newer examdrill; this one "
                f"reads format {FORMAT}. Upgrade examdrill to go on with it."
            )
        if self._state is None or stamp[1] != self._revision:
            self._state, self._revision = _assembled(self._store.shelf.pieces(self._id)), stamp[1]
        return self._state

    def _write(self, state: State, now: datetime, pieces: dict[str, bytes]) -> None:
        head = replace(state, problems=[], deck=replace(state.deck, ready=[], paper=None))
        pieces["head"] = _encode((head, len(state.problems), len(state.deck.ready)))
        pieces |= {str(number): _encode(state.problems[number - 1]) for number in self.touched}
        entry = Shelved(
            id=state.id,
            title=state.title,
            exam=state.rules.exam,
            stage=state.stage,
            started=state.started,
            answered=sum(work.is_answered for posed in state.problems for work in posed.parts),
            seconds_left=state.seconds_left(now),
        )
        self._revision += 1
        self._store.shelf.put(entry, (FORMAT, self._revision), pieces)


def _assembled(pieces: dict[str, bytes]) -> State:
    state, posed, ready = _decode(pieces.get("head"), tuple[State, int, int])
    state.problems = [_decode(pieces.get(str(n + 1)), ProblemWork) for n in range(posed)]
    # A deck is only ever drawn from the front.
    state.deck.ready = _decode(pieces.get("ready"), list[Problem])[-ready:] if ready else []
    if pieces.get("paper") != _encode(None):
        state.deck.paper = _decode(pieces.get("paper"), MockPaper)
    return state


def _encode(value: object) -> bytes:
    """With the digest, damage that leaves valid JSON cannot change a key or a mark."""
    body = msgspec.json.encode(value, enc_hook=_fraction_text)
    return sha256(body).digest() + body


def _decode(piece: bytes | None, kind: type[T]) -> T:
    if not piece or sha256(body := piece[_DIGEST_BYTES:]).digest() != piece[:_DIGEST_BYTES]:
        raise Damaged
    try:
        return msgspec.json.decode(body, type=kind, dec_hook=lambda _, text: Fraction(text))
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise Damaged from error


def _fraction_text(value: object) -> str:
    if not isinstance(value, Fraction):
        raise NotImplementedError
    return str(value)
