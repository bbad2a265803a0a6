"""Parts that several questions ask.

Each is a `with` block, in which a question writes the prompt and any steps and traps of its own.
The usual ones follow those.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal

from examdrill.author import CasesDraft, Confusion, CountsDraft, Operand, Page, RankingDraft
from examdrill.author import added, fmt
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Event
from examdrill_bank.common.mistakes import FLAGGED_LOW, SWAPPED_CLASS, SWAPPED_FP_FN, WRONG_SIDE
from examdrill_bank.common.scenarios.scored_cases import RULE_TEX, RULE_WORDS
from examdrill_bank.common.statistics import labels, rankings
from examdrill_bank.common.statistics.labels import Outcomes, Rule, Scores
from examdrill_bank.common.wording import is_are
from examdrill_bank.cutoffs._misconceptions import LOWEST_FIRST, MISREAD_OUTCOMES


class Cut:
    """What one cutoff does to some scores. `tied` are the cases exactly on it."""

    def __init__(self, scores: Scores, cutoff: Decimal, rule: Rule = ">=") -> None:
        self.scores, self.cutoff, self.rule = scores, cutoff, rule
        self.flags = labels.flagged(scores, cutoff, rule)
        self.tied = [name for name, score in scores.items() if score == cutoff]
        self.at = fmt.grouped(cutoff)
        self.test = f"$s {RULE_TEX[rule]} {self.at}$"

    @property
    def by_other_rule(self) -> list[str]:
        return labels.flagged(self.scores, self.cutoff, labels.other_rule(self.rule))

    @property
    def equality(self) -> str:
        verdict = "includes" if self.rule == ">=" else "excludes"
        subject = f"{fmt.listing(self.tied)} {is_are(self.tied)}"
        return f'{subject} exactly at {self.at}, which "{RULE_WORDS[self.rule]}" {verdict}.'

    def explain(self, part: CasesDraft | CountsDraft) -> None:
        if self.flags:
            passing = [f"{name} ({fmt.grouped(self.scores[name])})" for name in self.flags]
            part.step(f"The test {self.test} holds for {fmt.listing(passing)}, and for no other.")
        else:
            highest = fmt.grouped(max(self.scores.values()))
            part.step(f"The highest score is {highest}, so none passes the test {self.test}.")
        if self.tied:
            part.step(self.equality)


@contextmanager
def flagged_part(page: Page, name: str, setting: Setting[Event], cut: Cut) -> Iterator[CasesDraft]:
    part = page.cases(name, cut.flags, cut.scores, unit=setting.unit_of())
    yield part
    part.called(*setting.target.flag_words)
    part.hint("A label depends only on the score and the cutoff, never on the outcome.")
    part.hint(f"Test each score against {cut.at}, and read the rule again for one that equals it.")
    cut.explain(part)
    if cut.tied:
        part.trap(WRONG_SIDE, cut.by_other_rule, cut.equality)
    unflagged = [case for case in cut.scores if case not in cut.flags]
    part.trap(FLAGGED_LOW, unflagged, f"Those fail {cut.test}; a high score earns a flag.")


@contextmanager
def counts_part(
    page: Page, name: str, outcomes: Outcomes, cut: Cut, flagged: CasesDraft | None = None
) -> Iterator[CountsDraft]:
    """The four counts, from the answer to `flagged` if that was asked."""
    true = labels.confusion(outcomes, cut.flags)
    part = page.counts(name, _counted(outcomes, flagged) if flagged else true)
    part.work(2)
    yield part
    cells: dict[str, list[str]] = {"TP": [], "FP": [], "FN": [], "TN": []}
    for case in cut.scores:
        cells[labels.cell(outcomes[case], case in cut.flags)].append(case)
    tp, fp, fn, tn = map(fmt.listing, cells.values())
    positives = fmt.listing([case for case in cut.scores if outcomes[case]])
    part.hint("Label each case from its score first, and only then look at its outcome.")
    part.hint("P or N is the label that the rule gave; T or F says whether that label was right.")
    if not flagged:
        cut.explain(part)
    part.step(f"Among the flagged, the positives are TP ({tp}) and the negatives are FP ({fp}).")
    part.step(f"Among the rest, the positives are FN ({fn}) and the negatives are TN ({tn}).")
    part.trap(SWAPPED_FP_FN, Confusion(true.tp, true.fn, true.fp, true.tn))
    part.why(f"""A false positive is flagged but negative (here {fp}); a false negative is a
        positive that was missed (here {fn}).""")
    if cut.tied:
        part.trap(WRONG_SIDE, labels.confusion(outcomes, cut.by_other_rule), cut.equality)
    part.trap(SWAPPED_CLASS, Confusion(true.tn, true.fn, true.fp, true.tp))
    part.why(f"That counts the other class as positive. The positives here are {positives}.")
    part.trap(MISREAD_OUTCOMES, Confusion(true.fp, true.tp, true.tn, true.fn))
    part.why(f"The flags are right, but the actual positives are {positives}.")


@contextmanager
def ranking_part(
    page: Page, name: str, setting: Setting[Event], scores: Scores
) -> Iterator[RankingDraft]:
    order = rankings.ranking(scores)
    part = page.ranking(name, order, unit=setting.unit_of())
    part.work(0)
    yield part
    places = [f"{' = '.join(group)} ({fmt.grouped(scores[group[0]])})" for group in order]
    part.hint("A ranking uses the scores alone: neither the cutoff nor the outcomes come into it.")
    part.step(f"From the highest score down: {', '.join(places)}.")
    if len(order) < len(scores):
        part.step("Equal scores tie: the model gives no reason to put one of them first.")
    part.trap(LOWEST_FIRST, order[::-1], f"A ranking starts at the top, with {places[0]}.")


def check_counts(page: Page, c: Confusion) -> None:
    page.check(f"""TP and FN must add up to the actual positives (${c.tp} + {c.fn} =
        {c.tp + c.fn}$), and FP and TN to the actual negatives (${c.fp} + {c.tn} = {c.fp + c.tn}$),
        whatever the cutoff.""")


def _counted(outcomes: Outcomes, flagged: CasesDraft) -> list[Operand]:
    positives = [flagged.has(name) for name in outcomes if outcomes[name]]
    negatives = [flagged.has(name) for name in outcomes if not outcomes[name]]
    tp, fp = added(positives), added(negatives)
    return [tp, fp, len(positives) - tp, len(negatives) - fp]
