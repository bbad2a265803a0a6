"""Every key and trap in the bank, in wordings that keep its meaning and that change it."""

from fractions import Fraction
from random import Random

import pytest

from examdrill.markup.prose import to_text
from examdrill.model.marker import mark
from tests.support import BANK, drawn

ANY_KEPT = ["{}", " {} ", "{}.", "{}?", "Answer: {}", "The answer is {}", "I think {}", "It's {}"]
ANY_CHANGED = ["not {}", "not: {}", "It is not {}", "anything but {}", "never {}", "{} is wrong"]
NUMBER_KEPT = ["about {}", "(a) {}", "= {}", "x = {}", "[1] {}", "{0} = {0}", "{0} ({0})", "≈{}"]
NUMBER_CHANGED = [
    *("exceeds {}", "greater than: {}", "at least {}", "under {}", "up to {}", "{} or more"),
    *("{} sixths", "{} lakhs", "{} dozens", "{} fortnights", "{} euros", "{} squared"),
    *("x != {}", "1 - x = {}", "log odds ratio squared = {}", "half of {}", "{} per thousand"),
    *("{0} or {0}+7", "{0}+7 = {0}", "{0} ({0}+7)", "{} percentage points", "rises to {}"),
]
RISES = ["increases by {}", "rises by {}", "a {} increase", "{} higher", "up {}"]
FALLS = [
    "decreases by {}",
    "falls by {}",
    "reduces by {}",
    "{} declines",
    "a drop of {}",
    "{} less",
]


def dressed(templates, text):
    return [template.format(text) for template in templates]


def number_wordings(part, written):
    if written == "undefined":
        return ["undefined", "not defined"], ["0", "defined"]
    value, unit = Fraction(written), part.unit
    shown = written + "%" * getattr(part, "percent", False)
    kept = [shown, *dressed(NUMBER_KEPT, shown), shown.replace("-", "−")]
    kept += [f"{name} {link} {shown}" for name in part.called for link in ("=", "is")]
    changed = dressed(NUMBER_CHANGED, shown)
    if not getattr(part, "cutoff", None):
        changed += dressed(["x >= {}", "x < {}"], shown)
    else:
        kept.append(f"score {part.cutoff} {shown}")
    if unit.name not in ("", "times") and "/" not in written:
        whole = value * unit.scale
        amount = f"{float(whole):.10f}".rstrip("0").rstrip(".")
        kept += [f"{amount} {name}" for name in (unit.name, *unit.also)]
        kept += [f"${float(whole):,.6f}"] * (unit.name == "dollars" and whole >= 0)
        changed += [f"{written} {unit.name}"] * (unit.scale > 1 and value != 0)
        changed += [f"{written} million {unit.name}"] * (value != 0)
    changed += [f"${written}"] * (not unit.name.startswith("dollars"))
    size, is_up = shown.lstrip("-"), (value > 0) == (part.change != "fall")
    if not part.change:
        changed += dressed(FALLS + RISES, shown)
    elif value:
        kept += dressed(RISES if is_up else FALLS, size)
        changed += dressed(FALLS if is_up else RISES, size)
    if part.kind == "count" and part.within[1] is not None:
        kept.append(f"{written} out of {part.within[1]}")
        changed.append(f"{written} out of {part.within[1] + 1}")
    return kept, changed


def counts_wordings(part, written):
    tp, fp, fn, tn = written.split()
    kept = [
        f"{tp}, {fp}, {fn}, {tn}",
        f"TP is {tp}, FP is {fp}, FN is {fn}, TN is {tn}",
        f"{tn} (TN), {fn} (FN), {fp} (FP), {tp} (TP)",
        f"{tp} true positives, {fp} false positives, {fn} false negatives and {tn} true negatives",
    ]
    changed = [f"TP > {tp}, FP {fp}, FN {fn}, TN {tn}", f"{written} {tn}", f"{tp}.5 {fp} {fn} {tn}"]
    changed += [f"FP {tp}, TP {fp}, FN {fn}, TN {tn}"] * (tp != fp)
    return kept, changed


def cases_wordings(part, written):
    if written == "none":
        return ["none", "none of them", f"no {part.unit.name}", "nobody"], [
            "all",
            "all but none of",
        ]
    chosen = written.split(", ")
    others = [name for name in part.names if name not in chosen]
    kept = [" and ".join(chosen), f"{{{written}}}", f"only {written}", " ".join(chosen[::-1])]
    kept += [f"{part.unit.name} {written}", f"all but {', '.join(others)}" if others else "all"]
    changed = [f"all but {written}", f"none of {written}", f"{written} or none"]
    if len(chosen) > 1:
        changed += [" or ".join(chosen), "->".join(chosen), " > ".join(chosen)]
    return kept, changed


def ranking_wordings(part, written):
    groups = [group.split(" = ") for group in written.split(" > ")]
    numbered = " ".join(f"{n}. {name}" for n, tied in enumerate(groups, 1) for name in tied)
    rising = " < ".join(" = ".join(tied) for tied in reversed(groups))
    changed = [written.replace(">", "<"), f"lowest first: {written}"] * (len(groups) > 1)
    return [written.lower(), numbered, rising, f"{written} (highest first)"], changed


def interval_wordings(part, written):
    low, high = written[1:-1].split(", ")
    above, below = ">=" if written[0] == "[" else ">", "<=" if written[-1] == "]" else "<"
    words = {">": "above", ">=": "at least", "<": "below", "<=": "at most"}
    kept = [f"c in {written}", f"c {above} {low} and c {below} {high}"]
    kept += [f"{words[above]} {low} and {words[below]} {high}", f"{above} {low} and {below} {high}"]
    return kept, [f"outside {written}", f"c {above} {low} or c {below} {high}"]


def choice_wordings(part, letter):
    text = to_text(part.lettered[letter])
    others = map(to_text, part.wordings.get(part.read(letter), ()))
    kept = [letter.lower(), f"({letter})", f"option {letter}", f"{letter} - {text}", text, *others]
    rival = "B" if letter == "A" else "A"
    return kept, [f"{letter} or {rival}", f"all but {letter}", f"({rival}) {text}", f"not {text}"]


WORDINGS = {
    "number": number_wordings,
    "count": number_wordings,
    "counts": counts_wordings,
    "cases": cases_wordings,
    "ranking": ranking_wordings,
    "interval": interval_wordings,
    "choice": choice_wordings,
}


def marked_parts(question):
    return [(e, part) for e in drawn(question, 1) for part in e.parts if part.kind != "written"]


@pytest.mark.parametrize("question", BANK.entries)
def test_every_part_declares_its_unit(question):
    parts = [part for problem in drawn(question, 10) for part in problem.parts]
    needing = [part for part in parts if part.kind in ("number", "count", "cases", "ranking")]
    assert {part.name for part in needing if part.unit is None} == set()


@pytest.mark.parametrize("question", BANK.entries)
def test_a_key_is_right_in_the_wordings_that_keep_its_meaning_and_in_no_other(question):
    faults = {}
    for problem, part in marked_parts(question):
        kept, changed = WORDINGS[part.kind](part, part.key)
        for typed in [*kept, *dressed(ANY_KEPT, part.key)]:
            if (verdict := mark(problem, part, typed, {}).verdict) != "right":
                faults[part.name, part.key, typed] = verdict
        for typed in [*changed, *dressed(ANY_CHANGED, part.key)]:
            if mark(problem, part, typed, {}).credit == 1:
                faults[part.name, part.key, typed] = "right"
    assert faults == {}


@pytest.mark.parametrize("question", BANK.entries)
def test_a_trap_is_diagnosed_in_any_wording_and_is_never_right(question):
    rng, faults = Random(question), {}
    for problem, part in marked_parts(question):
        for name, trap in part.traps.items():
            kept = [*WORDINGS[part.kind](part, trap)[0], *dressed(ANY_KEPT, trap)]
            for typed in rng.sample(kept, 5):
                marked = mark(problem, part, typed, {})
                if marked.credit == 1 or marked.misconception != name:
                    faults[part.name, trap, typed] = marked
            for typed in dressed(ANY_CHANGED, trap):
                if mark(problem, part, typed, {}).credit == 1:
                    faults[part.name, trap, typed] = "right"
    assert faults == {}
