"""Three statements, and the five options in which Exam SRM asks which of them are true."""

from collections.abc import Collection
from itertools import combinations, permutations
from random import Random
from typing import Any, ClassVar, Literal, Self

from examdrill.author import ChoiceDraft, Level, Misconception, MockStep, Page, Problem, Question
from examdrill.author import fmt, given, mock_step, pick, require
from examdrill_bank.common.wording import is_are
from examdrill_bank.statements._pool import Pair, pool

Truths = tuple[bool, ...]
Form = Literal["singles", "pairs"]

MISSED_OPTION = Misconception("statement-misjudged", "Misjudging one statement, or all three")
ALL_MISJUDGED = Misconception("statements-reversed", "Picking out the false statements")

NUMERALS = ("I", "II", "III")
UNLISTED = "unlisted"
STATEMENTS_STEP = mock_step(
    "true-statements", "easy", "medium", "hard", conceptual=True, pooled=True
)
# The exam's two lists of options. Each has four of the eight possible answers, and a fifth option
# stands for the other four.
FORMS: dict[Form, tuple[Truths, ...]] = {
    "singles": ((True, False, False), (False, True, False), (False, False, True), (True,) * 3),
    "pairs": ((False,) * 3, (True, True, False), (True, False, True), (False, True, True)),
}


class Statements(Question):
    """A subclass names its pool, and may add a part before or after the choice."""

    pool_name: ClassVar[str]
    catches = (MISSED_OPTION, ALL_MISJUDGED)
    mock_steps: ClassVar[tuple[MockStep, ...]] = (STATEMENTS_STEP,)

    statements: tuple[str, str, str] = given(
        "The names of three pairs in the question's pool, of which none settles another."
    )
    truths: tuple[bool, bool, bool] = given("For each pair, whether its true form is shown.")
    form: Form = given(
        "Whether the options list 'singles', such as I only, or 'pairs', such as I and II only.",
        default="singles",
    )

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        return cls(**cls.draw_statements(rng, level))

    @classmethod
    def draw_statements(
        cls, rng: Random, level: Level, settled: Collection[str] = ()
    ) -> dict[str, Any]:
        """Each letter is the key equally often, and the outcomes served take turns to appear."""
        source = pool(cls.pool_name)
        pairs = {n: p for n, p in source.pairs.items() if p.level == level}
        names = [name for name, pair in pairs.items() if pair.theme not in settled]
        wanted = rng.choice([o for o in cls.serves if any(o in pairs[n].outcomes for n in names)])
        statements = pick.draw_until(
            lambda: rng.sample(names, 3),
            lambda three: (
                any(wanted in pairs[name].outcomes for name in three)
                and not any(source.clash(*two) for two in combinations(three, 2))
            ),
        )
        form = rng.choice(list(FORMS))
        truths = rng.choice([*FORMS[form], rng.choice(_unlisted(form))])
        return {"statements": tuple(statements), "truths": truths, "form": form}

    @property
    def pairs(self) -> list[Pair]:
        return [pool(self.pool_name).pairs[name] for name in self.statements]

    def statements_made(self) -> dict[str, tuple[str, ...]]:
        return {name: pool(self.pool_name).pairs[name].outcomes for name in self.statements}

    def validate(self) -> None:
        source = pool(self.pool_name)
        for name in self.statements:
            reason = f"has '{name}', which is not one of {', '.join(source.pairs)}"
            require(name in source.pairs, "statements", reason)
        for first, second in combinations(self.statements, 2):
            reason = f"has '{first}' and '{second}', of which one may give away the other"
            require(not source.clash(first, second), "statements", reason)

    def require_unsettled(self, field: str, themes: Collection[str]) -> None:
        for name, pair in zip(self.statements, self.pairs, strict=True):
            require(pair.theme not in themes, field, f"would give away the statement '{name}'")

    def pose(self) -> Problem:
        page, source = Page(), pool(self.pool_name)
        page.say(source.opening)
        for numeral, pair, is_true in zip(NUMERALS, self.pairs, self.truths, strict=True):
            page.say(f"**{numeral}.** {pair.true if is_true else pair.false}")
        self.ask(page)
        page.check(source.check)
        return page.problem()

    def ask(self, page: Page) -> None:
        listed = FORMS[self.form]
        options = {_name(truths): _said(truths) for truths in listed}
        options[UNLISTED] = "The correct answer is not given by (A), (B), (C) or (D)"
        key = _name(self.truths) if self.truths in listed else UNLISTED
        part = page.choice("true-statements", key, options, marks=3)
        part.ask("Which of the statements I, II and III are true?")
        part.hide_names()
        for truths in listed:
            part.wording(_name(truths), *_wordings(truths))
        # Spelling out a wrong answer that is not listed must not earn the last option's marks.
        for truths in [self.truths] if key == UNLISTED else _unlisted(self.form):
            part.wording(UNLISTED, *_wordings(truths))
        part.wording(UNLISTED, "not given", "not listed")
        for numeral, pair, is_true in zip(NUMERALS, self.pairs, self.truths, strict=True):
            part.hint(f"For statement {numeral}, {pool(self.pool_name).hints[pair.theme]}")
            part.step(f"**{numeral} is {_verdict(is_true)}.** {pair.reason}")
            if not is_true:
                part.add(f"It should read: “{pair.true}”")
        if key == UNLISTED:
            part.step(f"So {_summary(self.truths)}, which none of the first four options says.")
        self._diagnose(part)

    def _diagnose(self, part: ChoiceDraft) -> None:
        """A listed option differs from a listed key in two statements, and from an unlisted key
        in one or in all three. Either way, each statement is blamed for exactly one option.
        """
        listed = FORMS[self.form]
        for place, (name, pair) in enumerate(zip(self.statements, self.pairs, strict=True)):
            wrong = {place, (place + 1) % 3} if self.truths in listed else {place}
            chosen = tuple(is_true != (at in wrong) for at, is_true in enumerate(self.truths))
            part.trap(Misconception(name, pair.mistake), _name(chosen))
            part.why(f"That misjudges {fmt.listing(NUMERALS[at] for at in sorted(wrong))}.")
            part.why(f"Statement {NUMERALS[place]} is {_verdict(self.truths[place])}.")
            part.why(pair.reason)
        if self.truths in listed:
            part.trap(MISSED_OPTION, UNLISTED, f"In fact {_summary(self.truths)}, which is listed.")
        else:
            part.trap(ALL_MISJUDGED, _name(tuple(not is_true for is_true in self.truths)))
            part.why(f"That misjudges I, II and III. In fact {_summary(self.truths)}.")


def _unlisted(form: Form) -> tuple[Truths, ...]:
    return FORMS["pairs" if form == "singles" else "singles"]


def _true(truths: Truths, labels: tuple[str, ...] = NUMERALS) -> list[str]:
    return [label for label, is_true in zip(labels, truths, strict=True) if is_true]


def _name(truths: Truths) -> str:
    return "-".join(_true(truths)).lower() or "none"


def _said(truths: Truths) -> str:
    return fmt.listing(_true(truths), empty="None of them") + " only" * (0 < sum(truths) < 3)


def _verdict(is_true: bool) -> str:
    return "true" if is_true else "false"


def _summary(truths: Truths) -> str:
    if len(set(truths)) == 1:
        return f"all three are {_verdict(truths[0])}"
    return f"only {fmt.listing(_true(truths))} {is_are(_true(truths))} true"


def _wordings(truths: Truths) -> list[str]:
    if not any(truths):
        return ["none", "none of them", "none are true", "all false", "all are false"]
    ways = ["all", "all three", "all of them", "all true", "all are true"] * all(truths)
    ways += ["I-III", "I to III"] * all(truths)
    false = _true(tuple(not is_true for is_true in truths))
    ways += [f"all {but} {false[0]}" for but in ("but", "except") if len(false) == 1]
    for labels in (NUMERALS, ("1", "2", "3")):
        true = _true(truths, labels)
        ways += [",".join(true), f"statements {fmt.listing(true)}"]
        ways += map(fmt.listing, list(permutations(true))[1:])
        for said in dict.fromkeys(
            [fmt.listing(true), fmt.listing(true, last="&"), ", ".join(true)]
        ):
            ways += [said, f"{said} only", f"only {said}", f"{said} {is_are(true)} true"]
    return ways
