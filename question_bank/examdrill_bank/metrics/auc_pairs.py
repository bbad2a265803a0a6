from decimal import Decimal
from fractions import Fraction
from math import comb
from random import Random
from typing import Self

from examdrill.author import Block, Level, Misconception, NumberDraft, Page, Problem, Worked
from examdrill.author import exact, fmt, given, pick, require, table, worked
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.scenarios import scored_cases as scored
from examdrill_bank.common.scenarios.roc import AUC_CALLED
from examdrill_bank.common.scenarios.scored_cases import SETTINGS, ScaleName, SettingName
from examdrill_bank.common.statistics import rankings
from examdrill_bank.common.statistics.labels import Scores
from examdrill_bank.common.statistics.rankings import Pairs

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
SMALL = ((2, 4), (3, 4), (3, 5), (3, 6), (4, 5), (3, 7), (4, 6))
LARGE = ((3, 7), (4, 5), (4, 6), (5, 5), (4, 7), (5, 6))


class AucPairs(scored.RankedCases):
    """Compute AUC by pairs, ties included, and see which changes of score alter it."""

    title = "AUC from pairs of cases"
    catches = (LOST_PAIRS, TIE_WON)

    factor: Decimal | None = given("Also ask for AUC on factor x score + shift.", default=None)
    shift: Decimal = given("Added after multiplying by the factor.", default=Decimal(0))
    cap: Decimal | None = given("Also ask for AUC with the scores capped here.", default=None)
    cutoff: Decimal | None = given("Also ask for AUC on the labels at this cutoff.", default=None)
    guided: bool = given("First ask for the number of pairs, and of pairs won.", default=False)
    gini: bool = given("Also ask for the Gini coefficient.", default=False)
    scale: ScaleName = scored.scale_field()
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        scale = scored.draw_scale(rng, level)
        positives, negatives = rng.choice(SMALL if level == "easy" else LARGE)
        scores, outcomes = scored.draw_cases(rng, positives, negatives, scale, tie=level != "easy")
        factor, shift = rng.choice(pick.decimals("0.2 0.4 0.5 0.6 0.8")), Decimal(0)
        if level != "easy":
            shift = scored.SCALES[scale].step * rng.choice([0, 10, 20])
            if rng.random() < 0.4:
                factor = Decimal(-1)
                shift = Decimal({"probability": 1, "points": 1000}.get(scale, 0))
        cap = cutoff = None
        if level == "hard":
            # The bar makes new ties across the classes, and leaves some cases below it.
            high, low = rankings.by_class(scores, outcomes)
            distinct = sorted(set(scores.values()))
            bars = [score for score in distinct[1:-2] if score <= min(high[0], low[0])]
            bar = rng.choice(bars or distinct[1:2])
            cap, cutoff = rng.choice([(bar, None), (None, bar)])
        return cls(
            scores=scores,
            outcomes=outcomes,
            factor=factor,
            shift=shift,
            cap=cap,
            cutoff=cutoff,
            guided=level == "easy",
            gini=level == "medium",
            scale=scale,
            setting=draw_setting(rng, SETTINGS),
        )

    def validate(self) -> None:
        super().validate()
        require(self.factor != 0, "factor", "must not be 0")
        require(self.factor or not self.shift, "shift", "needs a 'factor', which may be 1")

    def pose(self) -> Problem:
        s, pairs = SETTINGS[self.setting], self._pairs(self.scores)
        page = Page()
        conventions = """For AUC, a higher score always points to the positive class, and a tied
            pair earns half credit."""
        page.say(*scored.cases_stem(s, self.scale, self.scores, self.outcomes, conventions))
        share = _share_won(pairs)
        if self.guided:
            every = self._count_pairs(page, pairs)
            share = (self._count_wins(page, pairs) + Fraction(pairs.tied, 2)) / every
        auc = self._auc(page, pairs, share)
        if self.gini:
            self._gini(page, pairs, auc)
        if self.factor:
            self._rescale(page, pairs, auc, self.factor)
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
        part = page.count("won", pairs.won, unit="pairs", within=(0, sum(pairs)))
        part.ask("In how many of those pairs does the positive have the strictly higher score?")
        part.called("won", "wins", "concordant")
        part.hint("Take the positives one at a time, and count the negatives below each.")
        part.step(*self._comparing_steps(self.scores))
        part.trap(LOST_PAIRS, pairs.lost, "In those pairs the negative is ahead.")
        return part.answer

    def _auc(self, page: Page, pairs: Pairs, share: Worked) -> Worked:
        part = page.share("auc", share, places=3)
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

    def _coarsen(self, page: Page, name: str, change: str, new: Scores) -> None:
        before, after = self._pairs(self.scores), self._pairs(new)
        part = page.share(name, after.auc, places=3)
        part.ask(f"{change} What is the AUC then?")
        part.called(*AUC_CALLED)
        part.hint("Write down the new values. Which pairs have become ties?")
        part.step(*self._comparing_steps(new), _share_step(after))
        merged = fmt.counted(after.tied - before.tied, "more pair")
        part.trap(KEPT_AUC, before.auc, f"No pair is reversed, but the change ties {merged}.")
        _set_traps(part, after)

    def _review(self, page: Page, pairs: Pairs) -> None:
        caption = (
            "On the original scores, a pair is won when its dot lies to the right of its ring."
        )
        page.review(scored.score_line(caption, {"Score": self.scores}, {}, self.outcomes))
        page.check(f"""Count from the other side. On the original scores the negative is ahead in
            {fmt.counted(pairs.lost, "pair")}, and won, tied and lost must make up all the pairs:
            ${worked(pairs.won) + pairs.tied + pairs.lost:=}$.""")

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
        return f"{fmt.num(shift)} - {term}" if shift else f"- {term}"
    return f"{term} {fmt.signed(shift)}" if shift else term
