"""The tasks on the single tree and on the ensemble."""

from collections.abc import Collection
from decimal import Decimal
from fractions import Fraction
from math import ceil
from typing import get_args

from examdrill.author import Page, Problem
from examdrill.author import exact, fmt, pick
from examdrill_bank.cases.case import Case
from examdrill_bank.cases.exhibits.trees import RATE, Boosting, Forest
from examdrill_bank.cases.fitting.ensembles import BOOSTED_DEPTH, MTRY, TREES
from examdrill_bank.cases.fitting.tree import Condition
from examdrill_bank.cases.tasks import chooser, finished, high_score, judge_pooled_claim
from examdrill_bank.cases.tasks import measure, said
from examdrill_bank.common.statistics.grown_tree import path_to
from examdrill_bank.common.wording import coded
from examdrill_bank.trees._boosting_errors import error_curves
from examdrill_bank.trees._importance_chart import Statement, ask_statements
from examdrill_bank.trees.boosting_tuning import BoostingTuning
from examdrill_bank.trees.tree_controls import TreeControls
from examdrill_bank.trees.variable_importance import Claim, VariableImportance

# The claims about negative predictions suppose a target that is always positive.
_BOOSTING_CLAIMS = ("stumps", "as-forest", "in-turn", "fast-rate")


class _Controls(TreeControls):
    def write(self, page: Page, cp: Decimal) -> None:
        self._prune(page, cp)


def single_tree(case: Case) -> Problem:
    page, plan, tree = Page(), case.plan, case.tree
    unit = " in thousands of dollars" if plan.is_amount else " as a proportion" * plan.is_event
    page.say(f"""Your assistant has grown a regression tree on the training rows. A node's `yval` is
        its {measure(case)}{unit}, and its `deviance` is its residual sum of squares.""")
    if exposure := case.story.exposure:
        page.add(
            f"Both are weighted by `{exposure.name}`, and `n` counts the {case.records.cases}."
        )
    page.say(tree.listing)
    nodes = {
        str(k): f"{r.split} {r.size} {r.deviance} {r.mean}" for k, r in tree.shown.rows.items()
    }
    _Controls(nodes=nodes).write(page, chooser(case, "tree").choice(tree.cps).normalize())
    _describe_highest(page, case)
    return finished(page, "Read and prune a tree", "pa.5", "tree-controls", 2, 3)


def _describe_highest(page: Page, case: Case) -> None:
    tree, records, s = case.tree, case.records, case.story
    entries = [tree.nodes[node].entry for node in path_to(tree.highest)]
    # A later condition replaces an earlier one like it.
    conditions = {(c.variable, c.is_below): c for c in entries if c}.values()
    group = fmt.listing(_in_words(case, condition) for condition in conditions)
    leaf, root = tree.shown.rows[tree.highest], tree.shown.rows[1]
    own, overall = (_mean(case, row.mean) for row in (leaf, root))
    share = fmt.percent(Fraction(leaf.size, root.size), 0)
    part = page.written("describe")
    part.ask(f"""Use the tree as it is printed. Describe to {records.reader}, without technical
        terms, the group with the highest {s.measure}: who is in it, how it compares with all
        {records.cases}, and how far to rely on that.""")
    part.hint("Find the starred node with the highest `yval`, and read the path that leads to it.")
    part.model(f"The {s.measure} is highest when {group}.")
    point = f"Describes node {tree.highest} in plain words: {group}."
    if any(condition.variable == "PC1" for condition in conditions):
        part.model(f"A high score means {high_score(case)}.")
        point += " Saying what such a score means will do in place of its figure."
    if _holds_gaps(case, conditions):
        part.model(f"""The group also takes in {records.cases} whose {s.gappy.words} is not known,
            since we gave them a typical value.""")
    part.model(f"""For such {records.cases} the {s.measure} is {own}, against {overall} for all of
        them. The group has {leaf.size:,} {records.cases}, or {share} of those that we studied,
        which is enough to trust that it stands out. But we picked it for being the highest, so its
        figure may be somewhat lower in future.""")
    part.point(point)
    part.point(f"Sets its {s.measure}, about {own}, against the overall {overall}.")
    part.point(f"""Judges the figure soundly, such as by the group's size ({leaf.size:,}) or by the
        need to confirm it on other data.""")
    part.weak(f"Node {tree.highest} is the terminal node with the highest yval, {leaf.mean}.")
    part.why(
        f"It finds the node, but tells {records.reader} neither who is in it nor what it means."
    )


def _holds_gaps(case: Case, conditions: Collection[Condition]) -> bool:
    """Whether filled-in values pass the conditions on their column, and none is on the flag."""
    own = [c for c in conditions if c.variable == case.story.gappy.name]
    if not own or any(c.variable == case.story.flag for c in conditions):
        return False
    return all((case.data.filling < c.cut) == c.is_below for c in own)


def _mean(case: Case, yval: Decimal) -> str:
    if case.plan.is_event:
        return said(case, exact.rounded(100 * yval, 0))
    if case.plan.is_amount:
        return said(case, exact.rounded(yval * case.tree.scale, 0))
    return f"{fmt.num(yval, 3)}{measure(case).removeprefix(case.story.measure)}"


def _in_words(case: Case, condition: Condition) -> str:
    s, (name, levels, cut, is_below) = case.story, condition
    for switch in s.switches:
        if name == switch.name:
            return switch.yes if levels == ("Yes",) else switch.no
    if levels:
        merged = [*levels, *([case.plan.thin] if case.plan.levels["twin"] in levels else [])]
        return f"the {s.grouping.words} is {fmt.listing(sorted(merged), last='or')}"
    if name == s.flag:
        return f"the {s.gappy.words} is {'known' if is_below else 'not known'}"
    if name == "PC1":
        return f"the score for {s.topic} is {'below' if is_below else 'at least'} {cut:.4g}"
    variable = next(column.variable for column in s.numerics if column.name == name)
    bound = f"at most {ceil(cut) - 1}" if is_below else f"at least {ceil(cut)}"
    return f"{variable.subject} is {bound} {variable.stated_unit}".rstrip()


class _Importance(VariableImportance):
    def write(self, page: Page) -> None:
        page.say(self._chart("The predictors' importance, on a relative scale.", "Importance"))


class _Tuning(BoostingTuning):
    def write(self, page: Page, new_rate: Decimal) -> None:
        page.say(error_curves(self.points))
        self._stop(page)
        self._change_rate(page, new_rate)


def ensemble(case: Case) -> Problem:
    if isinstance(case.ensemble, Forest):
        return _forest(case, case.ensemble)
    return _boosting(case, case.ensemble)


def _forest(case: Case, forest: Forest) -> Problem:
    page, rng = Page(), chooser(case, "forest")
    page.say(f"""Your assistant has fitted a random forest of {TREES} trees to the same target and
        predictors, with {MTRY} of the predictors offered at each split. A predictor's importance is
        the total fall in the residual sum of squares (RSS) from its splits, averaged over the
        trees.""")
    if unused := [name for name in case.plan.predictors if name not in forest.importance]:
        page.add(f"The chart leaves out {coded(unused)}, whose importance is negligible.")
    question = _Importance(importance=forest.importance, variable="")
    question.write(page)
    statements = rng.sample(get_args(Statement), 3)
    ask_statements(page, question.totals, case.story.measure, statements)
    claim = rng.choice([claim for claim in get_args(Claim) if claim not in statements])
    judge_pooled_claim(page, case, VariableImportance, claim)
    return finished(page, "Read a random forest", "pa.5", "variable-importance", 2, 3)


def _boosting(case: Case, boosting: Boosting) -> Problem:
    page, rng = Page(), chooser(case, "boosting")
    page.say(f"""Your assistant has boosted trees of depth {BOOSTED_DEPTH} on the same target and
        predictors, with squared-error loss and a learning rate of {RATE}. A quarter of the training
        rows were held out for validation. The errors are those in `{case.plan.target.name}`.""")
    question = _Tuning(rate=RATE, curve=tuple(boosting.curve))
    question.write(page, rng.choice(pick.decimals("0.02 0.04 0.05 0.1")))
    judge_pooled_claim(page, case, BoostingTuning, rng.choice(_BOOSTING_CLAIMS))
    return finished(page, "Tune a boosted model", "pa.5", "boosting-tuning", 1, 1, 3)
