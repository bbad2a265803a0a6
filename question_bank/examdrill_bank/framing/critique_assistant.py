from decimal import Decimal
from functools import cache, cached_property
from random import Random
from typing import Literal, Self

import msgspec

from examdrill.author import Bullets, Level, Misconception, Page, Problem, Question
from examdrill.author import fmt, given, require
from examdrill_bank.common.wording import is_are
from examdrill_bank.framing._kinds import LETTERS
from examdrill_bank.framing._outputs import Advice, Output
from examdrill_bank.framing._outputs.coefficients import Coefficients
from examdrill_bank.framing._outputs.flags import Flags
from examdrill_bank.framing._outputs.models import Models
from examdrill_bank.common.pools import read_pool

ALWAYS_DISAGREEING = Misconception("always-disagreeing", "Finding fault with a sound claim")
NO_RECOMMENDATION = Misconception("no-recommendation", "Reporting without recommending")
JARGON = Misconception("jargon-for-client", "Writing jargon for a business reader")
WRONG_ADVICE = Misconception("advice-against-evidence", "Advising against the evidence")
WRONG_JARGON = Misconception("wrong-advice-in-jargon", "Giving the wrong advice, in jargon")
# By the depth of the flawed claim.
_ACCEPTED = {
    1: Misconception("accepted-misreading", "Accepting a misreading of the output"),
    2: Misconception("accepted-wrong-figure", "Accepting a figure without working it out"),
    3: Misconception("accepted-wrong-inference", "Accepting a conclusion that does not follow"),
}

OutputName = Literal["flags", "models", "glm"]
_OUTPUTS: dict[OutputName, type[Flags | Models | Coefficients]] = {
    "flags": Flags,
    "models": Models,
    "glm": Coefficients,
}
_DEPTHS: dict[Level, tuple[int, ...]] = {
    "easy": (1, 1, 1),
    "medium": (1, 2, 2),
    "hard": (2, 2, 3, 3),
}


class Claim(msgspec.Struct):
    depth: int
    sound: str
    flawed: str
    evidence: str
    slip: str = ""


@cache
def _memos() -> dict[OutputName, dict[str, Claim]]:
    return read_pool("framing/memos.toml", dict[OutputName, dict[str, Claim]])


class CritiqueAssistant(Question):
    """Check an assistant's claims against the output, and advise the client."""

    title = "An assistant's memo"
    serves = ("pa.1.6",)
    catches = (ALWAYS_DISAGREEING,)

    output: OutputName = given("A confusion matrix, two models' errors, or a GLM's coefficients.")
    setting: str = given("The story, such as 'lapse', 'repairs' or 'motor' for those three.")
    figures: dict[str, Decimal] = given(
        f"For 'flags': {fmt.listing(Flags.names)}. For 'models', with the hurdle in percent: "
        f"{fmt.listing(Models.names)}. For 'glm', where near and far are two levels' coefficients "
        f"of one sign: {fmt.listing(Coefficients.names)}."
    )
    claims: dict[str, bool] = given(
        f"From 2 to {len(LETTERS)} of that output's claims, each with whether it is sound. A wrong "
        "name lists the others."
    )
    task: Literal["verdict", "evidence", "rewrite"] = given(
        "Write about one claim, about two, or to the client.", default="evidence"
    )

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        output = rng.choice(list(_OUTPUTS))
        setting, figures = _OUTPUTS[output].draw(rng)
        pool, depths, names = _memos()[output], _DEPTHS[level], []
        for depth in sorted(set(depths)):
            names += rng.sample([n for n in pool if pool[n].depth == depth], depths.count(depth))
        flawed = rng.sample(names, rng.choice((0, 1, 1, 2, 2)))
        rng.shuffle(names)
        return cls(
            output=output,
            setting=setting,
            figures=figures,
            claims={name: name not in flawed for name in names},
            task="verdict" if level == "easy" else "evidence" if level == "medium" else "rewrite",
        )

    @cached_property
    def exhibit(self) -> Output:
        return _OUTPUTS[self.output](self.setting, self.figures)

    @cached_property
    def memo(self) -> dict[str, Claim]:
        """Each claim by its letter, in this problem's numbers."""
        facts, pool = self.exhibit.facts(), _memos()[self.output]
        return {
            letter: Claim(c.depth, *(t.format_map(facts) for t in msgspec.structs.astuple(c)[1:]))
            for letter, c in zip(LETTERS, map(pool.__getitem__, self.claims), strict=False)
        }

    @property
    def wrong(self) -> list[str]:
        return [
            n for n, is_sound in zip(self.memo, self.claims.values(), strict=True) if not is_sound
        ]

    def validate(self) -> None:
        known = _memos()[self.output]
        require(self.claims.keys() <= known.keys(), "claims", f"may name only {fmt.listing(known)}")
        require(
            2 <= len(self.claims) <= len(LETTERS), "claims", f"needs 2 to {len(LETTERS)} claims"
        )
        for name, claim in zip(self.claims, self.memo.values(), strict=True):
            differs = claim.sound != claim.flawed
            require(
                differs, "claims", f"cannot have '{name}', whose error these figures would hide"
            )

    def pose(self) -> Problem:
        page, advice = Page(), self.exhibit.advice()
        self.exhibit.show(page)
        page.say("Your assistant's memo makes these statements. Any number of them may be wrong.")
        said = [
            f"**{letter}.** {claim.flawed if letter in self.wrong else claim.sound}"
            for letter, claim in self.memo.items()
        ]
        page.say(Bullets(tuple(said)))
        self._errors(page)
        if self.task != "verdict":
            self.exhibit.ask_figure(page)
        if self.task == "rewrite":
            self._rewrite(page, advice)
        else:
            self._opening(page, advice)
            self._reply(page, list(self.memo)[: 1 if self.task == "verdict" else 2])
        page.check("""For each statement that you reject, you should be able to write the right
            one. If you cannot, look again: the assistant may be right.""")
        return page.problem()

    def _errors(self, page: Page) -> None:
        wrong, marks = self.wrong, 3 if self.task == "rewrite" else 2
        part = page.cases("errors", wrong, self.memo, unit="statements", marks=marks)
        part.ask("Which statements contain an error?")
        part.called("errors")
        part.work(0 if self.task == "verdict" else 2)
        part.hint("Work out from the output what you would have written, and then compare.")
        for letter, claim in self.memo.items():
            part.step(f"{letter} is {'wrong' if letter in wrong else 'right'}. {claim.evidence}")
            if letter in wrong:
                part.add(claim.slip)
        if sound := [letter for letter in self.memo if letter not in wrong]:
            doubted = max(sound, key=lambda letter: self.memo[letter].depth)
            part.trap(ALWAYS_DISAGREEING, [*wrong, doubted])
            part.why(f"{doubted} is right. {self.memo[doubted].evidence}")
        for letter in wrong:
            claim = self.memo[letter]
            part.trap(_ACCEPTED[claim.depth], set(wrong) - {letter})
            part.why(f"{letter} is wrong. {claim.evidence} {claim.slip}")

    def _opening(self, page: Page, advice: Advice) -> None:
        plain, jargon = ("go", "stop"), ("go-jargon", "stop-jargon")
        right, other = (0, 1) if advice.go else (1, 0)
        texts = (*advice.plain, *advice.jargon, advice.idle)
        options = dict(zip((*plain, *jargon, "idle"), texts, strict=True))
        part = page.choice("opening", plain[right], self.shuffled(options))
        part.ask(f"""Which sentence should open a note to {self.exhibit.reader}, who has no
            statistical training?""")
        part.hint("Settle the decision from the output, and then think of the reader.")
        part.step(advice.finding)
        part.step("Lead with the recommendation that follows, in words that need no training.")
        part.trap(
            JARGON, jargon[right], "The advice is right, but this reader would not follow it."
        )
        part.trap(NO_RECOMMENDATION, "idle", "That leaves the reader no nearer to a decision.")
        part.trap(WRONG_ADVICE, plain[other], advice.finding)
        part.trap(WRONG_JARGON, jargon[other], "The evidence points the other way, and the reader")
        part.add("would not follow these terms.")

    def _reply(self, page: Page, letters: list[str]) -> None:
        part = page.written("reply", marks=len(letters) + 1)
        part.work(len(letters) + 2)
        noun = "statement" if len(letters) == 1 else "statements"
        part.ask(f"""Reply to your assistant on {noun} {fmt.listing(letters)}: give your verdict,
            your evidence and any correction.""")
        part.hint("Give a verdict, and then the figures or the reasoning that settle it.")
        verdicts = {letter: "wrong" if letter in self.wrong else "right" for letter in letters}
        part.point(f"Says that {fmt.listing(f'{n} is {v}' for n, v in verdicts.items())}.")
        for letter, verdict in verdicts.items():
            claim = self.memo[letter]
            part.model(f"Statement {letter} is {verdict}. {claim.evidence}")
            if verdict == "wrong":
                part.add(f'It should read: "{claim.sound}"')
                part.point(f'Uses the output to correct {letter}, to this effect: "{claim.sound}"')
            else:
                part.point(f'Supports {letter} with evidence, such as: "{claim.evidence}"')
        part.weak(f"I disagree with {fmt.listing(letters)}. The output should be checked again.")
        if sound := [letter for letter in letters if letter not in self.wrong]:
            part.why(f"It disagrees out of habit: {fmt.listing(sound)} {is_are(sound)} right.")
        part.why("It quotes no evidence.")
        if sound != letters:
            part.why("Nor does it say what the memo should have said.")

    def _rewrite(self, page: Page, advice: Advice) -> None:
        reader, side = self.exhibit.reader, 0 if advice.go else 1
        part = page.written("rewrite", marks=3)
        part.work(5)
        part.ask(f"""In place of the memo, write three or four sentences for {reader}, who has no
            statistical training. Say what to do, give the main evidence, and add one caution.""")
        part.hint("Lead with the decision, and give the evidence in the reader's own terms.")
        part.model(f"{advice.plain[side]}. {advice.finding} Bear in mind that {advice.caveat}.")
        part.point(f'Makes a clear recommendation, to this effect: "{advice.plain[side]}."')
        part.point(f'Gives sound evidence with no jargon, such as: "{advice.finding}"')
        part.point(f"Adds a fair caution: for example, that {advice.caveat}.")
        if len(self.wrong) % 2:
            part.weak(f"{advice.idle}. Further analysis may be useful.")
            part.why(
                f"It makes no recommendation and has no figures, so {reader} cannot act on it."
            )
        else:
            part.weak(f"{advice.jargon[side]}. See the output for details.")
            part.why(f"The advice is right, but it is jargon to {reader}, and it has no caution.")
