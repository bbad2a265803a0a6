from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from math import comb
from random import Random
from typing import Self

from examdrill.author import Block, Exact, Level, Misconception, NumberDraft, Page, Problem, Worked
from examdrill.author import exact, fmt, given, pick, require, table, worked
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.scenarios import scored_cases as scored
from examdrill_bank.common.scenarios.population import suits_small_sample
from examdrill_bank.common.scenarios.roc import AUC_CALLED
from examdrill_bank.common.scenarios.scored_cases import SETTINGS, ScaleName, SettingName
from examdrill_bank.common.statistics import rankings
from examdrill_bank.common.statistics.labels import Outcomes, Scores
from examdrill_bank.common.statistics.odds import logistic
from examdrill_bank.common.statistics.rankings import Pairs
from examdrill_bank.common.wording import WINNER_WORDINGS
from examdrill_bank.metrics._misconceptions import RAW_COMPARED
from examdrill_bank.metrics._samples import note_rich_sample

ALL_PAIRS = Misconception("paired-all-cases", "Pairing cases of the same class")
LOST_PAIRS = Misconception("counted-lost-pairs", "Counting the pairs in the wrong order")
TIE_WON = Misconception("tied-pair-as-won", "Giving a tied pair full credit")
TIE_LOST = Misconception("tied-pair-as-lost", "Giving a tied pair no credit")
TIE_DROPPED = Misconception("tied-pair-dropped", "Leaving out the tied pairs")
SCALED_AUC = Misconception("rescaled-the-auc", "Rescaling AUC along with the scores")
KEPT_AUC = Misconception("auc-never-changes", "Expecting AUC to survive any change of score")
HALF_GINI = Misconception("gini-not-doubled", "Not doubling the area above the diagonal")

# A column for each negative fits the page up to this many characters.
GRID_WIDTH = 48
# Positives and negatives. With fewer pairs, a few values of AUC would be most of the answers.
SIZES: dict[Level, tuple[tuple[int, int], ...]] = {
    "easy": ((2, 7), (3, 5), (3, 6), (4, 5), (3, 7), (4, 6), (5, 5)),
    "medium": ((3, 7), (4, 6), (5, 5), (3, 9), (4, 7), (5, 6), (4, 8)),
    "hard": ((3, 6), (4, 5), (3, 7), (4, 6), (5, 5), (4, 7)),
}
BETTER = {
    "old": "The original model",
    "new": "The retrained model",
    "equal": "They are equally good",
}


class AucPairs(scored.RankedCases):
    """Compute AUC by pairs, ties included, and see which changes of score alter it."""

    title = "AUC from pairs of cases"
    catches = (LOST_PAIRS, TIE_WON)
    serves = ("pa.4.1", "pa.5.1")

    factor: Decimal | None = given("Also ask for AUC on factor x score + shift.", default=None)
    shift: Decimal = given("Added after multiplying by the factor.", default=Decimal(0))
    sigmoid: bool = given("Also ask for AUC on 1 / (1 + exp(-score)).", default=False)
    cap: Decimal | None = given("Also ask for AUC with the scores capped here.", default=None)
    cutoff: Decimal | None = given("Also ask for AUC on the labels at this cutoff.", default=None)
    retrained: Scores | None = given("A retrained model's scores, to compare with.", default=None)
    guided: bool = given("First ask for the number of pairs, and of pairs won.", default=False)
    gini: bool = given("Also ask for the Gini coefficient.", default=False)
    scale: ScaleName = scored.scale_field()
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        scale: ScaleName = "margin" if level == "hard" else scored.draw_scale(rng, level)
        question = pick.draw_until(lambda: cls._draw_sample(rng, level, scale), cls._suits_story)
        if level == "easy":
            return replace(question, guided=True, factor=rng.choice(pick.grid("0.2", "0.9", "0.1")))
        if level == "medium":
            ceiling = Decimal(1000 if scale == "points" else 1)
            factor = rng.choice(pick.decimals("-1 -1 -0.5 -0.8"))
            return replace(question, gini=True, factor=factor, shift=ceiling)
        # The bar makes new ties across the classes, and leaves some cases below it.
        high, low = rankings.by_class(question.scores, question.outcomes)
        distinct = sorted({*high, *low})
        bars = [score for score in distinct[1:-2] if score <= min(high[0], low[0])]
        bar = rng.choice(bars or distinct[1:2])
        cap, cutoff = rng.choice([(bar, None), (None, bar)])
        retrained = _draw_retrained(rng, question.scores, question.outcomes)
        return replace(question, sigmoid=True, cap=cap, cutoff=cutoff, retrained=retrained)

    @classmethod
    def _draw_sample(cls, rng: Random, level: Level, scale: ScaleName) -> Self:
        positives, negatives = rng.choice(SIZES[level])
        scores, outcomes = scored.draw_cases(rng, positives, negatives, scale, tie=level != "easy")
        setting = draw_setting(rng, SETTINGS)
        return cls(scores=scores, outcomes=outcomes, scale=scale, setting=setting)

    def validate(self) -> None:
        super().validate()
        require(self.factor != 0, "factor", "must not be 0")
        require(self.factor or not self.shift, "shift", "needs a 'factor', which may be 1")
        scored.require_cases(scores=self.scores, retrained=self.retrained)

    def pose(self) -> Problem:
        s, pairs = SETTINGS[self.setting], self._pairs(self.scores)
        page = Page()
        conventions = """For AUC, a higher score always points to the positive class, and a tied
            pair earns half credit."""
        page.say(*scored.cases_stem(s, self.scale, self.scores, self.outcomes, conventions))
        note_rich_sample(page, self.setting, self.outcomes)
        share = _share_won(pairs)
        if self.guided:
            every = self._count_pairs(page, pairs)
            share = (self._count_wins(page, pairs) + Fraction(pairs.tied, 2)) / every
        auc = self._auc(page, pairs, share)
        if self.gini:
            self._gini(page, pairs, auc)
        if self.factor:
            self._rescale(page, pairs, auc, self.factor)
        if self.sigmoid:
            self._to_probabilities(page, pairs, auc)
        if self.cap is not None:
            cap = fmt.num(self.cap)
            capped = {name: min(score, self.cap) for name, score in self.scores.items()}
            change = f"Every original score above {cap} is lowered to {cap}."
            self._coarsen(page, "auc-capped", change, capped)
        if self.cutoff is not None:
            labels = {name: Decimal(score >= self.cutoff) for name, score in self.scores.items()}
            change = f"""A colleague passes labels to the AUC function in place of scores: 1 where
                the original score is at least {fmt.num(self.cutoff)}, and 0 elsewhere."""
            self._coarsen(page, "auc-labels", change, labels)
        if self.retrained:
            retrained = {name: self.retrained[name] for name in self.scores}
            page.say("The model is later retrained, and then gives these scores:")
            page.say(scored.case_table(s, {"Retrained": retrained}))
            page.say("Use the original scores, in the first table, unless a part says otherwise.")
            self._compare(page, auc, self.retrained)
        self._review(page, pairs)
        return page.problem()

    def _count_pairs(self, page: Page, pairs: Pairs) -> Worked:
        part = page.count("pairs", sum(pairs), unit="pairs", within=(1, None))
        part.ask("How many pairs of cases does AUC compare?")
        part.hint("A pair is one positive and one negative.")
        part.step(self._pairing_step())
        part.trap(ALL_PAIRS, comb(len(self.scores), 2))
        part.why(f"""That pairs each of the {len(self.scores)} cases with every other. Two cases of
            one class have no right order.""")
        return part.answer

    def _count_wins(self, page: Page, pairs: Pairs) -> Worked:
        part = page.count("won", pairs.won, unit="pairs", within=(0, sum(pairs)), marks=2)
        part.ask("In how many of those pairs does the positive have the strictly higher score?")
        part.called("won", "wins", "concordant")
        part.hint("Take the positives one at a time, and count the negatives below each.")
        part.step(*self._comparing_steps(self.scores))
        part.trap(LOST_PAIRS, pairs.lost, "In those pairs the negative is ahead.")
        return part.answer

    def _auc(self, page: Page, pairs: Pairs, share: Worked) -> Worked:
        part = page.share("auc", share, places=3, marks=1 if self.guided else 3)
        part.ask("What is the AUC?")
        part.called(*AUC_CALLED)
        part.hint("Pair every positive with every negative.")
        part.hint("AUC is the share of pairs that the positive wins, with a tie as half a win.")
        if not self.guided:
            part.step(self._pairing_step(), *self._comparing_steps(self.scores))
        part.step(_share_step(pairs))
        _set_traps(part, pairs)
        any_two = comb(len(self.scores), 2)
        part.trap(ALL_PAIRS, share * sum(pairs) / any_two)
        part.why(f"""That divides by all {any_two} pairs of cases. Only pairs of a positive and a
            negative count.""")
        return part.answer

    def _gini(self, page: Page, pairs: Pairs, auc: Worked) -> None:
        gini = 2 * auc.shown(f"{_share_won(pairs):tex}") - 1
        part = page.number("gini", gini, places=2, unit="", within=(-1, 1))
        part.ask("""What is the Gini coefficient of the ranking, on the scale where chance gets 0
            and a perfect ranking 1?""")
        part.called("Gini", "Gini coefficient")
        part.hint("Chance has an AUC of 0.5 and a perfect ranking 1. Stretch that to 0 and 1.")
        part.step(rf"The coefficient is $2 \times \text{{AUC}} - 1 = {gini:=2}$.")
        part.trap(HALF_GINI, gini / 2)
        part.why("That is AUC less 0.5, on which a perfect ranking gets only 0.5.")

    def _rescale(self, page: Page, pairs: Pairs, auc: Worked, factor: Decimal) -> None:
        formula = _linear(factor, self.shift)
        part = page.share("auc-rescaled", auc if factor > 0 else 1 - auc, places=3)
        part.work(0)
        part.ask(f"Each score $s$ is replaced by ${formula}$. What is the AUC of the new scores?")
        part.called(*AUC_CALLED)
        part.hint("Take any two cases. Which has the higher score before, and which after?")
        part.step(f"The change from $s$ to ${formula}$")
        if factor > 0:
            part.add("keeps the order of every pair, so the counts stay as they were.")
            part.step(_share_step(pairs))
            if (factor * auc).value <= 1:
                part.trap(SCALED_AUC, factor * auc)
                part.why(f"""That multiplies AUC by {fmt.num(factor)}. AUC counts pairs in the right
                    order, and takes no notice of how far apart they are.""")
        else:
            part.add("reverses the order, so won and lost pairs trade places and ties stay.")
            part.step(_share_step(Pairs(pairs.lost, pairs.tied, pairs.won)))
            part.trap(KEPT_AUC, auc)
            part.why(f"AUC stays when the order stays, but ${formula}$ falls as $s$ rises.")

    def _to_probabilities(self, page: Page, pairs: Pairs, auc: Worked) -> None:
        part = page.share("auc-sigmoid", auc, places=3)
        part.work(0)
        part.ask("""Each original score $s$ is turned into a probability, $1 / (1 + e^{-s})$, with
            no rounding. What is the AUC of the probabilities?""")
        part.called(*AUC_CALLED)
        part.hint("As $s$ rises, what happens to $e^{-s}$, and so to the probability?")
        part.step("""As $s$ rises, $e^{-s}$ falls and the probability rises. No pair changes
            order and no tie is made or broken, so no probability need be worked out.""")
        part.step(_share_step(pairs))
        part.trap(SCALED_AUC, logistic(pairs.auc))
        part.why("""That puts the AUC itself through the formula. AUC depends only on the order of
            the scores, so it is the same on margins and on probabilities.""")
        part.trap(LOST_PAIRS, 1 - auc)
        part.why("The minus sign is in the denominator, so the order is kept and not reversed.")

    def _coarsen(self, page: Page, name: str, change: str, new: Scores) -> None:
        before, after = self._pairs(self.scores), self._pairs(new)
        part = page.share(name, after.auc, places=3)
        part.work(3)
        part.ask(f"{change} What is the AUC then?")
        part.called(*AUC_CALLED)
        part.hint("Write down the new values. Which pairs have become ties?")
        part.step(*self._comparing_steps(new), _share_step(after))
        merged = fmt.counted(after.tied - before.tied, "more pair")
        part.trap(KEPT_AUC, before.auc, f"No pair is reversed, but the change ties {merged}.")
        _set_traps(part, after)

    def _compare(self, page: Page, old: Worked, retrained: Scores) -> None:
        pairs = self._pairs(retrained)
        new, by_size = worked(pairs.auc), _by_size(self.scores, retrained, self.outcomes)
        part = page.choice("retrained", _better(old.value, new.value), BETTER)
        part.work(3)
        part.ask("Take each model's scores just as its table gives them.")
        if by_size != "equal":
            moved = "raised" if by_size == "new" else "lowered"
            part.ask(f"Retraining has {moved} the positives' mean score.")
        part.ask("By AUC, which model ranks these cases better?")
        # An answer that is right to three places may lie on either side of an equal AUC.
        gap, rounding = old - new, min(Fraction(1, 2000), Fraction(1, 4 * sum(pairs)))
        part.follows({"old": gap, "new": -gap, "equal": rounding})
        part.wording("old", "original", "old", "old model", "first model")
        part.wording("new", "retrained", "new", "new model", "second model")
        part.wording("equal", *WINNER_WORDINGS["equal"], "equal")
        part.hint("Compare a score only with other scores from the same model.")
        part.step("""Each fit has its own scale, so a new score cannot be set against an old one, or
            against the old cutoff. What does compare is how each model orders the cases.""")
        part.step(*self._comparing_steps(retrained), _share_step(pairs))
        part.add(f"The original model's is {old:3}.")
        part.trap(RAW_COMPARED, by_size)
        part.why("""That goes by the size of the positives' scores. Adding the same amount to every
            score would change that, and not one pair's order.""")
        part.trap(KEPT_AUC, "equal", "Retraining is no rescaling: some pairs have changed order.")

    def _review(self, page: Page, pairs: Pairs) -> None:
        caption = (
            "On the original scores, a pair is won when its dot lies to the right of its ring."
        )
        page.review(scored.score_line(caption, {"Score": self.scores}, {}, self.outcomes))
        page.check(f"""Count from the other side. On the original scores the negative is ahead in
            {fmt.counted(pairs.lost, "pair")}, and won, tied and lost must make up all the pairs:
            ${worked(pairs.won) + pairs.tied + pairs.lost:=}$.""")

    def _suits_story(self) -> bool:
        return suits_small_sample(SETTINGS[self.setting].target, self._pairs(self.scores).auc)

    def _pairs(self, scores: Scores) -> Pairs:
        return rankings.pairs(*rankings.by_class(scores, self.outcomes))

    def _pairing_step(self) -> str:
        high, low = map(len, rankings.by_class(self.scores, self.outcomes))
        return f"""With {fmt.counted(high, "positive")} and {fmt.counted(low, "negative")}, the
            number of pairs is ${worked(high) * low:=}$."""

    def _comparing_steps(self, scores: Scores) -> list[Block]:
        high, low = rankings.by_class(scores, self.outcomes)
        pairs = rankings.pairs(high, low)
        rivals, where = low, " (across the top)"
        if sum([len(fmt.num(score)) + 3 for score in low]) > GRID_WIDTH:
            rivals, where = [], ""
        rows = []
        for score in high:
            results = ["won" if score > r else "tied" if score == r else "lost" for r in rivals]
            won, tied, _ = rankings.pairs([score], low)
            rows.append([fmt.num(score), *results, str(won), str(tied)])
        return [
            f"""Set each positive's score against each negative's{where}. The positive wins
            {fmt.counted(pairs.won, "pair")} and ties {pairs.tied or "none"}.""",
            table(["Positive", *rivals, "Wins", "Ties"], rows, align="r" * (len(rivals) + 3)),
        ]


def _share_won(pairs: Pairs) -> Worked:
    return worked(pairs.won + Fraction(pairs.tied, 2)) / sum(pairs)


def _share_step(pairs: Pairs) -> str:
    if not pairs.tied:
        return f"AUC is the share of pairs won: ${_share_won(pairs):=3}$."
    halves = (pairs.won + Decimal("0.5") * worked(pairs.tied)) / sum(pairs)
    return f"""AUC is the share of pairs won, with ties as halves:
        ${halves:tex} = {_share_won(pairs):=3}$."""


def _set_traps(part: NumberDraft, pairs: Pairs) -> None:
    won, tied, lost = pairs
    if tied:
        halves = (
            f"A tied pair earns half credit, and here {tied} {'are' if tied > 1 else 'is'} tied."
        )
        part.trap(TIE_WON, Fraction(won + tied, sum(pairs)), halves)
        part.trap(TIE_LOST, Fraction(won, sum(pairs)), halves)
        part.trap(TIE_DROPPED, exact.ratio(won, won + lost))
        part.why(f"All {sum(pairs)} pairs stay in the denominator, tied or not.")
    part.trap(LOST_PAIRS, 1 - pairs.auc, "That gives the credit where the negative is ahead.")


def _linear(factor: Decimal, shift: Decimal) -> str:
    """`0.4s + 0.10` or `1 - s`."""
    term = "s" if abs(factor) == 1 else f"{fmt.num(abs(factor))}s"
    if factor < 0:
        return f"{fmt.grouped(shift)} - {term}" if shift else f"- {term}"
    return f"{term} {fmt.signed(shift)}" if shift else term


def _better(old: Exact, new: Exact) -> str:
    return "old" if old > new else "new" if new > old else "equal"


def _by_size(old: Scores, new: Scores, outcomes: Outcomes) -> str:
    """The model that gives the positives the higher scores."""
    return _better(*[sum(rankings.by_class(scores, outcomes)[0]) for scores in (old, new)])


def _draw_retrained(rng: Random, scores: Scores, outcomes: Outcomes) -> Scores:
    """Margins that all move up or all move down, whichever model is the better."""
    better, way = rng.choice(["old", "old", "new", "new", "equal"]), rng.choice((1, -1))
    step, old = scored.SCALES["margin"].step, rankings.pairs(*rankings.by_class(scores, outcomes))

    def fits(new: Scores) -> bool:
        auc = rankings.pairs(*rankings.by_class(new, outcomes)).auc
        return _better(old.auc, auc) == better and abs(auc - old.auc) <= Fraction(1, 8) and auc < 1

    return pick.draw_until(
        lambda: {name: s + way * step * rng.randint(4, 36) for name, s in scores.items()}, fits
    )
