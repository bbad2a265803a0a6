"""Parts that several questions ask, each with its working and its usual traps."""

from collections.abc import Collection, Iterable, Sequence

from examdrill.author import AnyPart, Confusion, Exact, Trap, ask, listing, num
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Event
from examdrill_bank.common.mistakes import FLAGGED_LOW, SWAPPED_CLASS, SWAPPED_FP_FN, WRONG_SIDE
from examdrill_bank.common.scenarios.scored_cases import RULE_TEX, RULE_WORDS
from examdrill_bank.common.statistics import labels, rankings
from examdrill_bank.common.statistics.labels import Outcomes, Rule, Scores
from examdrill_bank.common.statistics.rankings import Ranking
from examdrill_bank.common.wording import is_are
from examdrill_bank.cutoffs._misconceptions import LOWEST_FIRST, MISREAD_OUTCOMES


def flagging_steps(scores: Scores, cutoff: Exact, rule: Rule) -> list[str]:
    flags = labels.flagged(scores, cutoff, rule)
    test = f"$s {RULE_TEX[rule]} {num(cutoff)}$"
    passing = listing([f"{name} ({num(scores[name])})" for name in flags])
    steps = [
        f"The test {test} holds for {passing}, and for no other."
        if flags
        else f"The highest score is {num(max(scores.values()))}, so none passes the test {test}."
    ]
    if on_cutoff := [name for name, score in scores.items() if score == cutoff]:
        steps.append(_equality(on_cutoff, cutoff, rule))
    return steps


def _equality(on_cutoff: Sequence[str], cutoff: Exact, rule: Rule) -> str:
    verdict = "includes" if rule == ">=" else "excludes"
    return (
        f"{listing(on_cutoff)} {is_are(on_cutoff)} exactly at {num(cutoff)}, "
        f'which "{RULE_WORDS[rule]}" {verdict}.'
    )


def _wrong_side(scores: Scores, cutoff: Exact, rule: Rule) -> tuple[list[str] | None, str]:
    on_cutoff = [name for name, score in scores.items() if score == cutoff]
    if not on_cutoff:
        return None, ""
    return labels.flagged(scores, cutoff, labels.other_rule(rule)), _equality(
        on_cutoff, cutoff, rule
    )


def flagged_part(
    name: str,
    prompt: str,
    setting: Setting[Event],
    scores: Scores,
    cutoff: Exact,
    rule: Rule = ">=",
    *,
    first_steps: Sequence[str] = (),
    traps: Iterable[Trap[Collection[str]]] = (),
) -> AnyPart:
    flags = labels.flagged(scores, cutoff, rule)
    return ask.cases(
        name,
        prompt,
        names=scores,
        answer=flags,
        unit=setting.unit_of(),
        called=setting.target.flag_words,
        traps=[
            *traps,
            WRONG_SIDE.gives(*_wrong_side(scores, cutoff, rule)),
            FLAGGED_LOW.gives(
                [case for case in scores if case not in flags],
                f"Those fail $s {RULE_TEX[rule]} {num(cutoff)}$; a high score earns a flag.",
            ),
        ],
        hints=[
            "A label depends only on the score and the cutoff, never on the outcome.",
            f"Test each score against {num(cutoff)}, and read the rule again for one that equals "
            "it.",
        ],
        steps=[*first_steps, *flagging_steps(scores, cutoff, rule)],
    )


def counts_part(
    name: str,
    prompt: str,
    outcomes: Outcomes,
    scores: Scores,
    cutoff: Exact,
    rule: Rule = ">=",
    *,
    after: str | None = None,
    traps: Iterable[Trap[Confusion]] = (),
) -> AnyPart:
    """The four counts. `after` names an earlier part that asked for the flagged cases."""
    flags = labels.flagged(scores, cutoff, rule)
    true = labels.confusion(outcomes, flags)
    cells: dict[str, list[str]] = {"TP": [], "FP": [], "FN": [], "TN": []}
    for case in scores:
        cells[labels.cell(outcomes[case], case in flags)].append(case)
    tp, fp, fn, tn = map(listing, cells.values())
    other_flags, equality = _wrong_side(scores, cutoff, rule)
    positives = listing([case for case in scores if outcomes[case]])
    return ask.counts(
        name,
        prompt,
        answer=true,
        traps=[
            *traps,
            SWAPPED_FP_FN.gives(
                Confusion(true.tp, true.fn, true.fp, true.tn),
                f"A false positive is flagged but negative (here {fp}); a false negative is a "
                f"positive that was missed (here {fn}).",
            ),
            WRONG_SIDE.gives(
                None if other_flags is None else labels.confusion(outcomes, other_flags), equality
            ),
            SWAPPED_CLASS.gives(
                Confusion(true.tn, true.fn, true.fp, true.tp),
                f"That counts the other class as positive. The positives here are {positives}.",
            ),
            MISREAD_OUTCOMES.gives(
                Confusion(true.fp, true.tp, true.tn, true.fn),
                f"The flags are right, but the actual positives are {positives}.",
            ),
        ],
        carry=_counts_formulas(after, [outcomes[case] for case in scores]) if after else (),
        hints=[
            "Label each case from its score first, and only then look at its outcome.",
            "P or N is the label that the rule gave; T or F says whether that label was right.",
        ],
        steps=[
            *([] if after else flagging_steps(scores, cutoff, rule)),
            f"Among the flagged, the positives are TP ({tp}) and the negatives are FP ({fp}).",
            f"Among the rest, the positives are FN ({fn}) and the negatives are TN ({tn}).",
        ],
    )


def _counts_formulas(flags_part: str, outcomes: Sequence[int]) -> list[str]:
    tp, fp = (
        "+".join([f"[{flags_part}.{i}]" for i, actual in enumerate(outcomes) if actual == wanted])
        or "0"
        for wanted in (1, 0)
    )
    return [tp, fp, f"{sum(outcomes)}-({tp})", f"{outcomes.count(0)}-({fp})"]


def counts_check(outcomes: Outcomes, flags: Collection[str]) -> str:
    true = labels.confusion(outcomes, flags)
    return (
        f"TP and FN must add up to the actual positives (${true.tp} + {true.fn} = "
        f"{true.tp + true.fn}$), and FP and TN to the actual negatives (${true.fp} + {true.tn} = "
        f"{true.fp + true.tn}$), whatever the cutoff."
    )


def ranking_part(
    name: str,
    prompt: str,
    setting: Setting[Event],
    scores: Scores,
    *,
    first_steps: Sequence[str] = (),
    traps: Iterable[Trap[Ranking]] = (),
) -> AnyPart:
    order = rankings.ranking(scores)
    places = [f"{' = '.join(group)} ({num(scores[group[0]])})" for group in order]
    steps = [*first_steps, f"From the highest score down: {', '.join(places)}."]
    if len(order) < len(scores):
        steps.append("Equal scores tie: the model gives no reason to put one of them first.")
    return ask.ranking(
        name,
        prompt,
        answer=order,
        unit=setting.unit_of(),
        traps=[
            *traps,
            LOWEST_FIRST.gives(order[::-1], f"A ranking starts at the top, with {places[0]}."),
        ],
        hints=[
            "A ranking uses the scores alone: neither the cutoff nor the outcomes come into it."
        ],
        steps=steps,
    )
