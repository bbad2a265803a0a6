"""An exam's problems at a glance: which are answered, and which are flagged."""

from collections.abc import Sequence

from examdrill.numbers.notation import counted, listing
from examdrill.study.quiz.views import Place
from examdrill.terminal.screen import Screen


def show_map(screen: Screen, places: Sequence[Place], unit: str) -> None:
    cells = [_cell(place, len(str(len(places)))) for place in places]
    across = max(1, min(10, screen.console.width // (len(cells[0]) + 1)))
    for start in range(0, len(cells), across):
        screen.verbatim([" ".join(cells[start : start + across])], 2)
    screen.say("[x] answered, [-] in part, [ ] unanswered, ! flagged", "dim", indent=2)
    show_outstanding(screen, places, unit)
    screen.say()


def show_outstanding(screen: Screen, places: Sequence[Place], unit: str) -> None:
    """`unit` is what the paper calls one thing to answer."""
    blank = [name for place in places for name in place.gaps]
    parts = sum(len(place.unanswered) for place in places)
    count = counted(parts, unit)
    screen.say(f"{count} unanswered: {listing(blank)}." if blank else "All is answered.")
    if flagged := [str(place.number) for place in places if place.flagged]:
        screen.say(f"Flagged: {listing(flagged)}.")


def _cell(place: Place, digits: int) -> str:
    state = {"unanswered": " ", "in part": "-", "answered": "x"}[place.progress]
    return f"{place.number:{digits}}[{state}]{'!' if place.flagged else ' '}"
