from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from math import prod
from random import Random
from typing import Literal, Self

from examdrill.author import Level, Misconception, NumberDraft, Page, Problem, Question, Unit
from examdrill.author import Worked, added, exact, fmt, given, pick, require, table, worked
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.mistakes import BASE_TEN_LOG, NOT_AVERAGED
from examdrill_bank.common.scenarios import risk_groups
from examdrill_bank.common.scenarios import scored_cases as scored
from examdrill_bank.common.scenarios.scored_cases import SETTINGS, SettingName
from examdrill_bank.common.statistics.calibration import Group, Groups, brier, recalibrated
from examdrill_bank.common.statistics.labels import Outcomes, Scores
from examdrill_bank.common.wording import a
from examdrill_bank.metrics._checks import require_askable, require_one_source, rounds_safely
from examdrill_bank.metrics._samples import note_rich_sample

PREDICTED_AS_OBSERVED = Misconception("predicted-as-observed", "Taking the prediction on trust")
SHARE_OF_POSITIVES = Misconception("share-of-positives", "Dividing by all the positives")
BACKWARDS = Misconception("calibration-backwards", "Comparing the two rates the wrong way round")
ABSOLUTE_ERRORS = Misconception("brier-not-squared", "Averaging the errors without squaring them")
ROOTED = Misconception("brier-rooted", "Taking a square root, as for RMSE")
BY_GROUP = Misconception("brier-of-group-rates", "Scoring against a group's rate, not each outcome")
SCORED_LABELS = Misconception("brier-of-labels", "Scoring the labels, not the probabilities")
WRONG_CHANCE = Misconception("log-loss-no-complement", "Using the probability of the wrong outcome")
CUTOFF_CALIBRATES = Misconception(
    "cutoff-calibrates", "Expecting a cutoff to change the probabilities"
)
ONLY_A_CUTOFF = Misconception(
    "recalibrating-as-cutoff", "Taking recalibration for a move of the cutoff"
)
FLAGS_ASSUMED = Misconception(
    "flags-not-checked", "Not testing the probabilities against the cutoff"
)

Ask = Literal["observed", "pattern", "brier", "log-loss", "effect", "brier-after", "flagged-after"]

ASKS: dict[Level, tuple[Ask, ...]] = {
    "easy": ("brier", "log-loss"),
    "medium": ("observed", "pattern", "effect"),
    "hard": ("brier", "brier-after", "flagged-after"),
}
# By the sign of predicted less observed, in the lowest group and in the highest.
PATTERN_OF = {(1, 1): "high", (-1, -1): "low", (-1, 1): "extreme", (1, -1): "timid"}
PATTERNS = {
    "high": "Too high in the lowest group, and too high in the highest",
    "low": "Too low in the lowest group, and too low in the highest",
    "extreme": "Too low in the lowest group, but too high in the highest",
    "timid": "Too high in the lowest group, but too low in the highest",
}
# By whether the probabilities change, and whether the flags do.
EFFECT_OF = {(1, 1): "both", (1, 0): "brier", (0, 1): "flags", (0, 0): "neither"}
EFFECTS = {
    "both": "Both the Brier score and the set of flagged cases",
    "brier": "The Brier score, but not the set of flagged cases",
    "flags": "The set of flagged cases, but not the Brier score",
    "neither": "Neither the Brier score nor the set of flagged cases",
}


class Calibration(Question):
    """Compare probabilities with outcomes, and tell recalibrating from moving the cutoff."""

    title = "Probabilities against outcomes"
    catches = (ABSOLUTE_ERRORS, BY_GROUP, BACKWARDS)
    serves = ("pa.4.1", "pa.5.1")

    scores: Scores | None = given("Each case's predicted probability.", default=None)
    outcomes: Outcomes | None = given("Each case's outcome: 1 (positive) or 0.", default=None)
    groups: Groups | None = given(
        "In place of cases: [predicted probability, cases, positives] for each of up to "
        f"{risk_groups.MAX_GROUPS} groups, whose probabilities differ.",
        default=None,
    )
    cutoff: Decimal | None = given("For groups, the cutoff in use; the rule is >=.", default=None)
    moved: Decimal | None = given("A new cutoff to move to.", default=None)
    recalibrate: bool = given("Replace each group's probability by its rate.", default=False)
    asks: tuple[Ask, ...] | None = given(
        "The parts; by default, all that can be. 'log-loss' needs cases, and a finite loss.",
        default=None,
    )
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        if level == "easy":
            setting = draw_setting(rng, SETTINGS)
            scores, outcomes = pick.draw_until(lambda: _draw_cases(rng), _is_fair)
            return cls(scores=scores, outcomes=outcomes, asks=ASKS[level], setting=setting)
        signs = rng.choice(list(PATTERN_OF))
        # At hard the plan always recalibrates, so that no one's second score is a copy.
        effect = rng.choice(list(EFFECTS) if level == "medium" else ["both", "both", "brier"])
        return pick.draw_until(
            lambda: cls._with_plan(rng, level, signs, effect), lambda q: q._teaches(effect)
        )

    @classmethod
    def _with_plan(cls, rng: Random, level: Level, signs: tuple[int, int], effect: str) -> Self:
        """Groups, and a plan that has this effect on them if one of a few tries does."""
        # Whole percentages leave no room below the lowest rate of a very rare event.
        setting = draw_setting(
            rng, SETTINGS, lambda s: signs[0] > 0 or float(s.target.typical[1]) > 0.1
        )
        count = 4 if level == "medium" else 3
        groups = risk_groups.draw_groups(rng, SETTINGS[setting].target, signs, count=count)
        recalibrate = effect in ("both", "brier")
        keeps_cutoff = effect == "both" or (recalibrate and rng.random() < 0.7)
        question = cls(groups=groups, recalibrate=recalibrate, asks=ASKS[level], setting=setting)
        cutoffs = [
            c for c in pick.grid("0.02", "0.60", "0.01") if groups[0][0] < c <= groups[-1][0]
        ]
        for _ in range(8):
            cutoff, moved = rng.sample(cutoffs, 2)
            question = replace(question, cutoff=cutoff, moved=None if keeps_cutoff else moved)
            if question._teaches(effect):
                break
        return question

    @cached_property
    def before(self) -> list[Group]:
        """The groups as given. A single case is a group of one."""
        if self.scores and self.outcomes:
            return [Group(p, 1, self.outcomes[name]) for name, p in self.scores.items()]
        return sorted(Group(*row) for row in self.groups or ())

    @cached_property
    def after(self) -> list[Group]:
        """The groups once the plan is carried out."""
        return recalibrated(self.before) if self.recalibrate else self.before

    @property
    def cutoff_after(self) -> Decimal:
        assert self.cutoff is not None
        return self.cutoff if self.moved is None else self.moved

    def validate(self) -> None:
        require_one_source(self.scores, self.outcomes, "groups", self.groups)
        if not self.groups:
            scored.require_cases(scores=self.scores, outcomes=self.outcomes)
        in_range = all(0 <= group.predicted <= 1 for group in self.before)
        require(in_range, "groups" if self.groups else "scores", "needs probabilities from 0 to 1")
        if self.groups:
            risk_groups.require_groups(self.before)
        has_plan = self.recalibrate or self.moved is not None
        if has_plan or self.cutoff is not None:
            require(self.groups, "groups", "is needed to move a cutoff or to recalibrate")
            require(self.cutoff is not None, "cutoff", "is needed with 'moved' or 'recalibrate'")
            require(has_plan, "cutoff", "needs 'moved' or 'recalibrate', to ask what they change")
        require_askable(self.asks, self._possible())

    def pose(self) -> Problem:
        asks = self.asks or self._possible()
        page = Page()
        self._say_stem(page)
        top_rate, score = worked(self.before[-1].observed), None
        if "observed" in asks:
            top_rate = self._observed(page)
        if "pattern" in asks:
            self._pattern(page, top_rate)
        if "brier" in asks:
            score = self._brier(page)
        if "log-loss" in asks:
            self._log_loss(page)
        if "effect" in asks:
            self._effect(page)
        if "brier-after" in asks:
            self._brier_after(page, score)
        if "flagged-after" in asks:
            self._flagged_after(page)
        self._review(page)
        return page.problem()

    def _say_stem(self, page: Page) -> None:
        s = SETTINGS[self.setting]
        scope = "The Brier score uses only the probability of a positive, so it runs from 0 to 1."
        if self.scores and self.outcomes:
            page.say(*scored.cases_stem(s, "probability", self.scores, self.outcomes, scope))
            note_rich_sample(page, self.setting, self.outcomes)
            return
        page.say(f"""{scored.opening(s, "probability")} All the {s.cases} in a group get the same
            probability. {scope}""")
        page.say(risk_groups.group_table(s, self.before))
        if self.cutoff is not None:
            page.say(f"""{a(s.case).capitalize()} is flagged when its probability is at least
                {fmt.num(self.cutoff)}. An analyst plans to""")
            if self.recalibrate:
                page.add(
                    "replace each group's probability by its observed rate of positives, and to"
                )
            if self.moved is None:
                page.add("keep the cutoff.")
            else:
                page.add(f"move the cutoff to {fmt.num(self.moved)}.")

    def _observed(self, page: Page) -> Worked:
        groups = self.before
        top, everyone = groups[-1], sum([group.positives for group in groups])
        rate = worked(top.positives) / top.size
        part = page.share("observed", rate, places=2)
        part.ask(f"What is the observed rate of positives in group {len(groups)}?")
        part.called("rate", "observed", "observed rate")
        part.hint("Use the group's own counts, and leave its probability aside.")
        part.step(f"Divide its positives by its cases: ${rate:=2}$.")
        part.trap(PREDICTED_AS_OBSERVED, top.predicted)
        part.why("That is what the model said. The counts show what happened.")
        part.trap(SHARE_OF_POSITIVES, exact.ratio(top.positives, everyone))
        part.why(f"""That divides by the {everyone:,} positives in all the groups, not by this
            group's cases.""")
        return part.answer

    def _pattern(self, page: Page, top_rate: Worked) -> None:
        groups = self.before
        low, high = groups[0].bias, groups[-1].bias
        part = page.choice("pattern", PATTERN_OF[low, high], self.shuffled(PATTERNS))
        part.work(1)
        part.ask(f"""Group 1 has the lowest probability and group {len(groups)} the highest.
            Compared with the observed rates, are those probabilities too high or too low?""")
        gap = {1: worked(groups[-1].predicted) - top_rate, -1: top_rate - groups[-1].predicted}
        part.follows(
            {name: gap[top] if end == low else 0 for (end, top), name in PATTERN_OF.items()}
        )
        part.wording("high", "too high", "both too high", "too high in both")
        part.wording("low", "too low", "both too low", "too low in both")
        part.wording("extreme", "too extreme", "too low, then too high")
        part.wording("timid", "not extreme enough", "too high, then too low")
        part.hint("Work out each group's observed rate, and set its probability beside it.")
        for n, group in ((1, groups[0]), (len(groups), groups[-1])):
            rate, side = worked(group.positives) / group.size, "high" if group.bias > 0 else "low"
            part.step(f"""Group {n} has a rate of ${rate:=2}$, so its probability of
                {fmt.num(group.predicted)} is too {side}.""")
        part.trap(BACKWARDS, PATTERN_OF[-low, -high])
        part.why("""That describes the observed rates. A probability is too high when fewer
            positives turn up than it says.""")

    def _brier(self, page: Page) -> Worked:
        part = page.share("brier", _mean_squared_error(self.before), places=4)
        part.work(3)
        part.ask("What is the Brier score of the model's probabilities?")
        part.called("Brier", "Brier score", "BS")
        part.hint("""The Brier score is the mean, over the cases, of (probability - outcome)
            squared.""")
        _work_out_brier(part, self.before)
        _set_brier_traps(part, self.before)
        return part.answer

    def _log_loss(self, page: Page) -> None:
        cases = self.before
        chances = [worked(c.predicted if c.positives else 1 - c.predicted) for c in cases]
        losses = [-chance.ln() for chance in chances]
        loss = added(losses) / len(cases)
        nats = Unit("", also=("nats",))
        part = page.number("log-loss", loss, places=3, unit=nats, within=(0, None))
        part.work(2)
        part.ask("What is the log loss, as a mean over the cases and with natural logarithms?")
        part.called("log loss", "loss", "mean log loss", "cross entropy")
        part.hint("For each case, find the probability that the model gave to what happened.")
        part.hint("The loss is minus the logarithm of that probability.")
        part.step("""Let $q$ be the probability given to what happened: $p$ for a positive, and
            $1 - p$ for a negative.""")
        # The printed terms keep enough digits to lead to the printed answer.
        for digits in range(4, 21):
            terms = [exact.rounded(x.value, digits) for x in losses]
            if fmt.num(exact.mean(terms), 3) == f"{loss:3}":
                break
        rows = [
            (case.predicted, case.positives, fmt.trimmed(q.value, 2), term)
            for case, q, term in zip(cases, chances, terms, strict=True)
        ]
        part.step(table(["$p$", "Outcome", "$q$", r"Loss, $-\ln q$"], rows))
        part.step(f"Average the last column: ${added(terms).result() / len(cases):=3}$.")
        if all(case.predicted for case in cases):
            part.trap(WRONG_CHANCE, exact.mean([-exact.ln(case.predicted) for case in cases]))
            part.why("For a negative, the probability given to what happened is $1 - p$, not $p$.")
        part.trap(NOT_AVERAGED, added(losses), f"That is the total over the {len(cases)} cases.")
        part.trap(BASE_TEN_LOG, loss / exact.ln(10), "Use the ln key, not the log key.")

    def _effect(self, page: Page) -> None:
        rescores, reflags = self._changes()
        part = page.choice("effect", EFFECT_OF[rescores, reflags], EFFECTS)
        part.work(1)
        part.ask(f"For these {SETTINGS[self.setting].cases}, what does the plan change?")
        part.wording("both", "both")
        part.wording("brier", "Brier only", "Brier score only")
        part.wording("flags", "flags only", "flagged cases only", "labels only")
        part.wording("neither", "neither", "nothing", "no change")
        part.hint("Does any probability change? Does any group change sides of the cutoff?")
        part.step(self._scoring_step(), self._flagging_step())
        if rescores:
            part.trap(ONLY_A_CUTOFF, EFFECT_OF[False, reflags])
            part.why("The plan changes the probabilities, and the Brier score is made from them.")
        if not self.recalibrate:
            part.trap(CUTOFF_CALIBRATES, EFFECT_OF[True, reflags])
            part.why("A cutoff turns probabilities into labels. It leaves the probabilities alone.")
        part.trap(FLAGS_ASSUMED, EFFECT_OF[rescores, not reflags])
        part.why("""A label changes only if its group ends up on the other side of the cutoff. Test
            each group before and after.""")

    def _brier_after(self, page: Page, earlier: Worked | None) -> None:
        after, cutoff = self.after, self.cutoff_after
        score = _mean_squared_error(after)
        if earlier is not None and after == self.before:
            score = earlier
        part = page.share("brier-after", score, places=4)
        part.work(3)
        part.ask("What is the Brier score on these cases once the plan is carried out?")
        part.called("Brier", "Brier score", "BS")
        part.hint("What is the Brier score made from, and which of those does the plan change?")
        part.step(self._scoring_step())
        if score is not earlier:
            _work_out_brier(part, after)
        if self.recalibrate:
            part.trap(ONLY_A_CUTOFF, brier(self.before))
            part.why("That is the score of the old probabilities, which the plan replaces.")
        labels = [group._replace(predicted=int(group.predicted >= cutoff)) for group in after]
        part.trap(SCORED_LABELS, brier(labels))
        part.why(f"""That is the share of wrong labels at {fmt.num(cutoff)}. The Brier score is made
            from probabilities, not from labels.""")
        _set_brier_traps(part, after)

    def _flagged_after(self, page: Page) -> None:
        s, sizes = SETTINGS[self.setting], [group.size for group in self.before]
        old, new = ([sizes[n - 1] for n in numbers] for numbers in self._flags())
        flagged = added(new)
        part = page.count("flagged-after", flagged, unit=s.unit_of(), within=(0, sum(sizes)))
        part.ask(f"How many {s.cases} are flagged once the plan is carried out?")
        part.called(*s.target.flag_words)
        part.hint("Write down each group's probability under the plan, then apply its cutoff.")
        part.step(self._flagging_step(), "The number flagged is")
        part.add(f"${flagged:=}$." if len(new) > 1 else f"{flagged:,}.")
        part.trap(FLAGS_ASSUMED, sum(old))
        part.why("That is the count before the plan. Test each group again.")

    def _review(self, page: Page) -> None:
        groups = self.before
        if self.groups:
            expected = added([worked(group.predicted) * group.size for group in groups])
            observed = sum([group.positives for group in groups])
            page.review(risk_groups.calibration_plot(groups))
            page.check(f"""Multiply each group's probability by its size, and add: the model expects
                {fmt.grouped(exact.fraction(expected.value))} positives, against {observed:,}
                observed. The totals should be close for a calibrated model, but errors in opposite
                directions can cancel, so look at each group too.""")
        else:
            score = brier(groups)
            side = "below" if 4 * score < 1 else "above" if 4 * score > 1 else "equal to"
            page.check(f"""Saying 0.5 for every case gives a Brier score of 0.25 whatever happens,
                and lower is better. This model's {fmt.num(score, 4)} is {side} that.""")

    def _possible(self) -> list[Ask]:
        groups = self.before
        if not self.groups:
            is_finite = all(case.predicted != 1 - case.positives for case in groups)
            return ["brier", "log-loss"] if is_finite else ["brier"]
        possible: list[Ask] = ["observed", "pattern", "brier"]
        if len(groups) == 1 or not (groups[0].bias and groups[-1].bias):
            possible.remove("pattern")
        if self.cutoff is not None:
            possible += ["effect", "brier-after", "flagged-after"]
        return possible

    def _teaches(self, effect: str) -> bool:
        """The plan has this effect, large enough to show, and flags some groups but not all."""
        if EFFECT_OF[self._changes()] != effect or len(self._flags()[1]) in (0, len(self.before)):
            return False
        return not self.recalibrate or brier(self.before) - brier(self.after) > Fraction(3, 10_000)

    def _flags(self) -> tuple[list[int], list[int]]:
        """The numbers of the flagged groups, before the plan and after it."""
        assert self.cutoff is not None
        old = [n for n, group in enumerate(self.before, 1) if group.predicted >= self.cutoff]
        new = [n for n, group in enumerate(self.after, 1) if group.predicted >= self.cutoff_after]
        return old, new

    def _changes(self) -> tuple[bool, bool]:
        """Whether the plan changes the probabilities, and whether it changes the flags."""
        old, new = self._flags()
        return self.after != self.before, old != new

    def _scoring_step(self) -> str:
        if self.after == self.before:
            return """The Brier score uses probabilities and outcomes, and no cutoff. The plan
                leaves every probability as it was, so the score stays."""
        return """A group's squared error is least when its probability is its observed rate, so
            recalibrating lowers the Brier score on these cases. Only fresh cases can show whether
            the gain lasts."""

    def _flagging_step(self) -> str:
        old, new = map(_named, self._flags())
        probabilities = fmt.listing([fmt.trimmed(group.predicted, 2) for group in self.after])
        return f"""The old rule flags {old}. Under the plan the probabilities are {probabilities}
            and the cutoff is {fmt.num(self.cutoff_after)}, which flags {new}."""


def _mean_squared_error(groups: Sequence[Group]) -> Worked:
    errors = [
        found * (1 - worked(p)) ** 2 + (size - found) * worked(p) ** 2 for p, size, found in groups
    ]
    return added(errors) / sum([group.size for group in groups])


def _work_out_brier(part: NumberDraft, groups: Sequence[Group]) -> None:
    size, errors = sum([g.size for g in groups]), exact.total([g.squared_error for g in groups])
    part.route(added(worked(g.size) / size * _mean_squared_error([g]) for g in groups))
    if size == len(groups):
        cases = [(g.predicted, g.positives, fmt.trimmed(g.squared_error, 4)) for g in groups]
        part.step("Square the gap between each probability and its outcome.")
        part.step(table(["Probability", "Outcome", "Squared error"], cases))
    else:
        rows = []
        for g in groups:
            terms = ((g.positives, 1 - g.predicted), (g.size - g.positives, g.predicted))
            squares = [rf"${count:,} \times ({fmt.trimmed(gap, 2)})^2$" for count, gap in terms]
            rows.append([fmt.trimmed(g.predicted, 2), *squares, fmt.trimmed(g.squared_error, 2)])
        part.step("""At a probability $p$, each positive has a squared error of $(1 - p)^2$ and each
            negative one of $p^2$.""")
        part.step(table(["$p$", "Positives", "Negatives", "Squared errors"], rows, align="rrrr"))
    part.step(f"Average over the cases: ${worked(errors) / size:=4}$.")


def _set_brier_traps(part: NumberDraft, groups: Sequence[Group]) -> None:
    size, score = sum([g.size for g in groups]), brier(groups)
    if size > len(groups):
        gaps = [g.size * (exact.fraction(g.predicted) - g.observed) ** 2 for g in groups]
        part.trap(BY_GROUP, exact.total(gaps) / size)
        part.why("""That compares each probability with its group's rate. The Brier score compares
            it with each case's own outcome, 1 or 0.""")
    part.trap(ABSOLUTE_ERRORS, exact.total([g.absolute_error for g in groups]) / size)
    part.why("That is the mean absolute error. Square each gap.")
    if size == len(groups):
        part.trap(NOT_AVERAGED, score * size, f"That is the total over the {size} cases.")
    part.trap(ROOTED, exact.sqrt(score), "The Brier score is the mean square itself, with no root.")


def _named(groups: Sequence[int]) -> str:
    if not groups:
        return "no group"
    return f"{'groups' if len(groups) > 1 else 'group'} {fmt.listing(map(str, groups))}"


def _draw_cases(rng: Random) -> tuple[Scores, Outcomes]:
    notches = scored.named(rng, rng.sample(range(5, 96, 5), rng.randint(4, 5)))
    return scored.on_scale(notches, "probability"), scored.draw_outcomes(rng, notches)


def _is_fair(drawn: tuple[Scores, Outcomes]) -> bool:
    """The model beats a coin, and its log loss forgives rounding."""
    scores, outcomes = drawn
    likelihood = prod([p if outcomes[name] else 1 - p for name, p in scores.items()])
    beats_a_coin = likelihood > Fraction(1, 2 ** len(scores))
    return beats_a_coin and rounds_safely(exact.ln(likelihood) / -len(scores), 3)
