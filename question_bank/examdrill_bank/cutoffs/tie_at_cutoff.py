from decimal import Decimal
from random import Random
from typing import Literal, Self

from examdrill.author import CasesDraft, Level, Misconception, Page, Problem, Question
from examdrill.author import added, fmt, given, pick, require, worked
from examdrill_bank.common.businesses.setting import Setting, draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Event
from examdrill_bank.common.mistakes import SPLIT_TIE
from examdrill_bank.common.scenarios import scored_cases as scored
from examdrill_bank.common.statistics import labels, rankings
from examdrill_bank.common.statistics.labels import Outcomes, Rule, Scores
from examdrill_bank.cutoffs._misconceptions import RANKING_MOVED
from examdrill_bank.cutoffs._parts import Cut, check_counts, counts_part, flagged_part, ranking_part

SMALL_MOVE = Misconception("small-move-no-change", "Expecting a small move to change nothing")
TIE_BY_OUTCOME = Misconception("tie-ordered-by-outcome", "Ordering tied cases by their outcomes")
OVER_CAPACITY = Misconception("over-capacity", "Taking the whole tie past the limit")

Extra = Literal["none", "changed", "effect", "capacity"]

EXTRAS: dict[Level, Extra] = {"easy": "changed", "medium": "effect", "hard": "capacity"}
# The first four are alike in length and in words, so that neither pair stands out.
EFFECTS = {
    "fewer": "Fewer are flagged, and the ranking keeps its order.",
    "more": "More are flagged, and the ranking keeps its order.",
    "fewer-reranked": "Fewer are flagged, and the ranking changes as well.",
    "more-reranked": "More are flagged, and the ranking changes as well.",
    "nothing": "Neither the flags nor the ranking is affected.",
}


class Move:
    """The cutoff before and after, and what several parts say about it."""

    def __init__(self, before: Cut, after: Cut, outcomes: Outcomes) -> None:
        self.before, self.after = before, after
        self.changed = [n for n in before.scores if (n in before.flags) != (n in after.flags)]
        passed = fmt.listing(self.changed, "no score")
        self.crossing = f"The move from {before.at} to {after.at} takes the cutoff past {passed}."
        tied = before.tied
        self.alike = f"{fmt.listing(tied)} have the same score, so every cutoff treats them alike."
        # The flags of someone who lets the outcomes, or else the row order, break the tie.
        self.split: list[str] | None = None
        if len(tied) > 1:
            positives = [name for name in tied if outcomes.get(name)]
            favoured = positives if 0 < len(positives) < len(tied) else tied[:1]
            self.split = [name for name in before.flags if name not in tied] + favoured


class TieAtCutoff(Question):
    """Apply the equality rule to tied scores, then move the cutoff just past them."""

    title = "A small move of the cutoff"
    catches = (SPLIT_TIE,)
    serves = ("pa.4.1", "pa.5.1")

    outcomes: Outcomes | None = given(
        "Each case's outcome, 1 (positive) or 0, to ask for the four counts too.", default=None
    )
    scores: Scores = given("Each case's score.")
    cutoff: Decimal = given("The first cutoff.")
    moved: Decimal = given("The second cutoff.")
    rule: Rule = given('">=" flags a score equal to the cutoff; ">" does not.', default=">=")
    extra: Extra = given(
        "Also ask which labels changed, what the move did, or how many flags fit a limit that "
        "falls inside the tie (which needs two or more scores equal to the first cutoff).",
        default="none",
    )
    scale: scored.ScaleName = scored.scale_field()
    setting: scored.SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        cutoff, scale = scored.draw_cutoff(rng), scored.draw_scale(rng, level)
        rule: Rule = ">=" if level == "easy" else rng.choice([">=", ">"])
        above, apart = rng.randint(1, 3), 4 if level == "hard" else 5
        others = scored.notches_around(rng, cutoff, above=above, below=apart - above)
        ties = [cutoff, cutoff]
        if level == "hard":
            # A wider tie at the cutoff, and a second tie away from it.
            ties += [cutoff, rng.choice(others)]
        notches = scored.named(rng, others + ties)
        tied = [name for name, notch in notches.items() if notch == cutoff]
        return cls(
            # A tie of one class could not tempt anyone to order or split it by outcome.
            outcomes=pick.draw_until(
                lambda: scored.draw_outcomes(rng, notches),
                lambda outcomes: len({outcomes[name] for name in tied}) == 2,
            ),
            scores=scored.on_scale(notches, scale),
            cutoff=scored.SCALES[scale].at(cutoff),
            moved=scored.SCALES[scale].at(cutoff + 1 if rule == ">=" else cutoff - 1),
            rule=rule,
            extra=EXTRAS[level],
            scale=scale,
            setting=draw_setting(rng, scored.SETTINGS),
        )

    @property
    def context(self) -> Setting[Event]:
        return scored.SETTINGS[self.setting]

    def validate(self) -> None:
        scored.require_cases(scores=self.scores, outcomes=self.outcomes)
        if self.extra == "capacity":
            tied = list(self.scores.values()).count(self.cutoff)
            require(tied > 1, "extra", "needs two or more scores equal to the cutoff")

    def pose(self) -> Problem:
        s = self.context
        before, after = (Cut(self.scores, c, self.rule) for c in (self.cutoff, self.moved))
        move = Move(before, after, self.outcomes or {})
        columns: scored.Columns = {"Score": self.scores}
        if self.outcomes:
            columns["Outcome"] = self.outcomes
        page = Page()
        page.say(scored.story(s, self.scale))
        if self.outcomes:
            page.add(scored.positive_class(s))
        page.add(scored.rule_sentence(s, self.cutoff, self.rule))
        page.say(scored.selected_table(s, columns))

        was, now = self._flag(page, move), self._flag_again(page, move)
        if self.outcomes:
            self._count(page, move, self.outcomes, now)
        self._rank(page, move)
        if self.extra == "changed":
            self._changed(page, move, was, now)
        elif self.extra == "effect":
            self._effect(page, move, was, now)
        elif self.extra == "capacity":
            self._capacity(page, before)
        self._review(page, columns, move)
        return page.problem()

    def _flag(self, page: Page, move: Move) -> CasesDraft:
        with flagged_part(page, "flagged", self.context, move.before) as part:
            part.ask(f"Which {self.context.cases} are flagged at {move.before.at}?")
            part.trap(SPLIT_TIE, move.split, move.alike)
        return part

    def _flag_again(self, page: Page, move: Move) -> CasesDraft:
        with flagged_part(page, "flagged-moved", self.context, move.after) as part:
            part.ask(f"""The cutoff moves to {move.after.at}, with the same rule. Which are flagged
                now?""")
            part.trap(SPLIT_TIE, move.split, move.alike)
            part.trap(SMALL_MOVE, move.before.flags, move.crossing)
        return part

    def _count(self, page: Page, move: Move, outcomes: Outcomes, now: CasesDraft) -> None:
        with counts_part(page, "counts-moved", outcomes, move.after, now) as part:
            part.ask(f"What are TP, FP, FN and TN at {move.after.at}?")
            if move.split:
                part.trap(SPLIT_TIE, labels.confusion(outcomes, move.split), move.alike)
            part.trap(SMALL_MOVE, labels.confusion(outcomes, move.before.flags), move.crossing)

    def _rank(self, page: Page, move: Move) -> None:
        order = rankings.ranking(self.scores)
        with ranking_part(page, "ranking", self.context, self.scores) as part:
            part.ask(f"""With the cutoff at {move.after.at}, how does the model rank the
                {self.context.cases}?""")
            part.step("No score has changed, so the ranking is what it was before the move.")
            if self.outcomes:
                part.trap(TIE_BY_OUTCOME, _positives_first(order, self.outcomes))
                part.why("Outcomes play no part in a ranking, so they cannot break a tie.")
            # As if the cases that lost their flag sank, or those that gained one rose.
            movers = [group for group in order if group[0] in move.changed]
            rest = [group for group in order if group[0] not in move.changed]
            part.trap(RANKING_MOVED, rest + movers if self.moved > self.cutoff else movers + rest)
            part.why(f"Only labels changed, for {fmt.listing(move.changed)}; every score stayed.")

    def _changed(self, page: Page, move: Move, was: CasesDraft, now: CasesDraft) -> None:
        part = page.cases("changed", move.changed, self.scores, unit=self.context.unit_of())
        part.work(0)
        part.follows({name: abs(now.has(name) - was.has(name)) for name in self.scores})
        part.ask(f"Which {self.context.cases} changed label when the cutoff moved?")
        part.called("changed", "changed label")
        part.hint("Compare the two lists of flagged cases.")
        part.step(f"{move.crossing} Every other score is on the side where it was.")
        part.trap(SMALL_MOVE, [], move.crossing)
        if self.outcomes and move.changed == move.before.tied:
            part.trap(SPLIT_TIE, [name for name in move.changed if not self.outcomes[name]])
            part.why("A cutoff cannot pick out the negatives: equal scores change label together.")

    def _effect(self, page: Page, move: Move, was: CasesDraft, now: CasesDraft) -> None:
        before, after = len(move.before.flags), len(move.after.flags)
        effect = "nothing"
        if move.changed:
            effect = "fewer" if after < before else "more"
        part = page.choice("effect", effect, EFFECTS)
        gained = added(map(now.has, self.scores)) - added(map(was.has, self.scores))
        merits = {"fewer": -2 * gained, "more": 2 * gained, "nothing": worked(1)}
        part.follows(dict.fromkeys(EFFECTS, worked(0)) | merits)
        part.ask("What did the move do?")
        part.wording("fewer", "fewer flagged, same ranking", "fewer flagged, ranking unchanged")
        part.wording("more", "more flagged, same ranking", "more flagged, ranking unchanged")
        part.wording("nothing", "no change", "nothing changes")
        part.hint("Ask what the labels are made from, and what the ranking is made from.")
        part.step(f"The number flagged was {before} and is now {after}.")
        part.step("The scores did not change, so neither did their order.")
        if move.changed:
            part.trap(RANKING_MOVED, f"{effect}-reranked")
            part.why("A ranking comes from the scores, and no score changed.")
        part.trap(SMALL_MOVE, "nothing", move.crossing)

    def _capacity(self, page: Page, cut: Cut) -> None:
        s, tied = self.context, fmt.listing(cut.tied)
        clear = len(labels.flagged(self.scores, self.cutoff, ">"))
        whole = clear + len(cut.tied)
        limit = whole - 1
        part = page.count("capacity", clear, unit=s.unit_of("flags"), within=(0, len(self.scores)))
        part.ask(f"""The team can handle at most {limit} flagged {s.cases}. What is the largest
            number that any cutoff can flag within that limit?""")
        part.called("flagged")
        part.hint("Lower the cutoff from the top, and note how the number flagged jumps.")
        part.step(f"A cutoff just above {cut.at} flags {clear}.")
        part.step(f"""The next step down takes in {tied} together and flags {whole}, which is over
            the limit. No cutoff gives a number in between.""")
        part.trap(SPLIT_TIE, limit, f"That would split the tie of {tied}.")
        part.trap(OVER_CAPACITY, whole, f"That is more than the limit of {limit}.")

    def _review(self, page: Page, columns: scored.Columns, move: Move) -> None:
        results: scored.Columns = {}
        for cut in (move.before, move.after):
            if self.outcomes:
                results[f"At {cut.at}"] = scored.result_row(self.outcomes, cut.flags)
            else:
                results[f"Flagged at {cut.at}"] = scored.flag_row(self.scores, cut.flags)
        page.review(scored.case_table(self.context, columns | results))
        caption = "The cutoff moves and the cases stay. Equal scores are stacked."
        cutoffs = {"first cutoff": self.cutoff, "moved to": self.moved}
        page.review(scored.score_line(caption, {"Score": self.scores}, cutoffs, self.outcomes))
        if self.outcomes:
            check_counts(page, labels.confusion(self.outcomes, move.after.flags))
        else:
            page.check("At either cutoff, cases with the same score must have the same label.")


def _positives_first(order: rankings.Ranking, outcomes: Outcomes) -> rankings.Ranking:
    halves = ([name for name in tie if outcomes[name] == y] for tie in order for y in (1, 0))
    return list(filter(None, halves))
