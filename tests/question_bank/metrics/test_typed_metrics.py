from collections import Counter
from decimal import Decimal
from itertools import pairwise
from random import Random

import pytest

from examdrill.model.marker import mark
from examdrill.model.proof import all_prose
from tests.question_bank.four_places import kept, log_odds, moved_by_rounding, over, verdict
from tests.question_bank.metrics.reference import listed
from tests.support import drawn, keyed, parts, posed

MATRIX = {"tp": 40, "fp": 23, "fn": 10, "tn": 190}
SIX_PAIRS = {**listed("0.9+ 0.7- 0.6+ 0.4- 0.2-"), "guided": True}


def tables(count=150):
    """Scored cases whose classes are of awkward sizes, with (score, outcome) for each."""
    rng = Random(1)
    for _ in range(count):
        outcomes = [1] * rng.choice([3, 6, 7, 9]) + [0] * rng.choice([3, 7, 11])
        rows = [(Decimal(rng.randint(1, 999)) / 1000, y) for y in outcomes]
        yield listed(" ".join(f"{s}{'-+'[y]}" for s, y in rows)), rows


def counts_at(rows, cutoff):
    return [sum(s >= cutoff and y == wanted for s, y in rows) for wanted in (1, 0)]


def test_f1_from_a_rounded_precision_and_sensitivity():
    moved = 0
    for problem in drawn("confusion-metrics", 150):
        if "f1" in parts(problem):
            tp, fp, fn = (problem.given[cell] for cell in ("tp", "fp", "fn"))
            p, r = over(tp, tp + fp), over(tp, tp + fn)
            ends = kept(2 * p * r) / (p + r), 2 * kept(p * r) / (p + r)
            moved += moved_by_rounding(problem, "f1", *ends, 2 / (over(1, p) + over(1, r)))
    assert moved


def test_gini_and_a_reversed_ranking_from_a_rounded_auc():
    moved = 0
    for given, rows in tables():
        halves = [(a > b) + (a >= b) for a, y in rows for b, z in rows if y > z]
        auc = over(sum(halves), 2 * len(halves))
        problem = posed("auc-pairs", **given, gini=True, factor=-1)
        moved += moved_by_rounding(problem, "gini", 2 * auc - 1)
        moved += moved_by_rounding(problem, "auc-rescaled", 1 - auc)
    assert moved


def test_average_precision_from_rounded_precisions():
    moved = 0
    for given, rows in tables():
        problem = posed("average-precision", **given, weight=3)
        found = Counter(tuple(counts_at(rows, s)) for s, y in rows if y)
        for name, weight in (("average-precision", 1), ("average-precision-weighted", 3)):
            terms = [(over(tp, tp + weight * fp), n) for (tp, fp), n in found.items()]
            mean = sum(p * n for p, n in terms) / found.total()
            steps = sum(kept(p * over(n, found.total())) for p, n in terms)
            moved += moved_by_rounding(problem, name, mean, steps)
    assert moved


def test_an_roc_curve_from_rounded_rates():
    moved = 0
    for given, rows in tables():
        problem = posed("roc-curve", **given, cutoff=str(rows[0][0]))
        positives, negatives = counts_at(rows, 0)
        stops = [counts_at(rows, s) for s in sorted({1, *dict(rows)}, reverse=True)]
        points = [(over(fp, negatives), over(tp, positives)) for tp, fp in stops]
        strips = Counter()
        for (x0, y0), (x1, y1) in pairwise(points):
            strips[y0, y1] += x1 - x0
        area = sum(kept(width * kept(sum(heights) / 2)) for heights, width in strips.items())
        fpr = over(counts_at(rows, rows[0][0])[1], negatives)
        moved += moved_by_rounding(problem, "area", area)
        moved += moved_by_rounding(problem, "specificity", 1 - fpr)
    assert moved


def test_losses_from_rounded_terms():
    moved = 0
    for given, rows in tables():
        problem = posed("calibration", **given)
        losses = [kept(-(p if y else 1 - p).ln()) for p, y in rows]
        squares = [kept((p - y) ** 2) for p, y in rows]
        moved += moved_by_rounding(problem, "log-loss", sum(losses) / len(rows))
        moved += moved_by_rounding(problem, "brier", sum(squares) / len(rows))
    assert moved


def test_lift_from_rounded_shares_or_rates():
    moved = 0
    for problem in drawn("gain-lift", 150):
        bands, size, depth = (problem.given[name] for name in ("positives", "size", "depth"))
        room = Decimal(problem.given.get("perfect_at", 20)) / 20
        asked = {
            "lift": (sum(bands[:depth]), depth),
            "band-lift": (bands[depth - 1], 1),
            "best-lift": (min(sum(bands), room * size), room),
        }
        for name in asked.keys() & parts(problem):
            found, taken = asked[name]
            by_share = over(found, sum(bands)) / over(taken, len(bands))
            by_rate = over(found, taken * size) / over(sum(bands), len(bands) * size)
            moved += moved_by_rounding(problem, name, by_share, by_rate)
    assert moved


def test_probabilities_and_scores_from_rounded_odds():
    moved = 0
    for problem in drawn("score-to-probability", 150):
        given = problem.given
        intercept, slope = Decimal(given["intercept"]), Decimal(given["slope"])
        for name, field in (("probability", "score"), ("probability-cutoff", "score_cutoff")):
            if name in parts(problem):
                margin = intercept + slope * Decimal(given[field])
                odds, against = kept(margin.exp()), kept((-margin).exp())
                moved += moved_by_rounding(problem, name, odds / (1 + odds), 1 / (1 + against))
        for name, field in (("score", "probability"), ("score-cutoff", "cutoff")):
            if name in parts(problem):
                ends = [(kept(m) - intercept) / slope for m in log_odds(Decimal(given[field]))]
                moved += moved_by_rounding(problem, name, *ends)
    assert moved


def test_r_squared_from_a_rounded_ratio():
    moved = 0
    for problem in drawn("which-score", 200):
        given = problem.given
        if "value" in parts(problem) and parts(problem)["meaning"].answer == "r-squared":
            rows = [
                (Decimal(y), Decimal(given["predictions"][n])) for n, y in given["outcomes"].items()
            ]
            centre = over(sum(y for y, _ in rows), len(rows))
            errors = sum((y - p) ** 2 for y, p in rows)
            spread = sum(kept((y - centre) ** 2) for y, _ in rows)
            moved += moved_by_rounding(problem, "value", 1 - over(errors, spread))
    assert moved


@pytest.mark.parametrize(
    ("question", "given", "name", "right", "not_right"),
    [
        ("confusion-metrics", MATRIX, "sensitivity", "recall = 0.8", "precision = 0.8"),
        ("confusion-metrics", MATRIX, "f1", "F1 score: 80/113", "0.7080 sixths"),
        ("auc-pairs", SIX_PAIRS, "won", "5 out of 6", "5 out of 7"),
        ("auc-pairs", SIX_PAIRS, "won", "5 of 6 pairs", "5 cases"),
        ("auc-pairs", SIX_PAIRS, "auc", "area under the curve is 0.833", "AUC >= 0.833"),
        ("gain-lift", {"positives": [30, 10], "size": 100}, "lift", "1.5x", "gain = 1.5"),
        (
            "gain-lift",
            {"positives": [30, 10], "size": 100},
            "gain",
            "75% of positives",
            "75% of cases",
        ),
        ("score-to-probability", {"cutoff": "0.2"}, "score-cutoff", "s >= -1.39", "s <= -1.39"),
        ("score-to-probability", {"score": "0.693"}, "odds", "2 to 1", "1 to 2"),
    ],
)
def test_words_that_keep_the_meaning_and_words_that_change_it(
    question, given, name, right, not_right
):
    problem = posed(question, **given)
    assert verdict(problem, name, right) == "right"
    assert verdict(problem, name, not_right) != "right"


@pytest.mark.parametrize(
    ("question", "name", "right", "not_right"),
    [
        ("cost-cutoff", "cost", "total cost = ${}", "{} thousand dollars"),
        ("cost-cutoff", "saving", "saves {} dollars", "{} dollars more"),
        ("cost-cutoff", "saving", "the cost falls by ${}", "the cost rises by ${}"),
        ("calibration", "log-loss", "{} nats", "{} bits"),
        ("accuracy-baseline", "extra-errors", "{} more errors", "{} fewer errors"),
        ("roc-curve", "false-positives", "FP = {}", "{} false negatives"),
    ],
)
def test_counts_with_their_units(question, name, right, not_right):
    problem = next(e for e in drawn(question) if name in parts(e))
    key = parts(problem)[name].key
    assert verdict(problem, name, right.format(key)) == "right"
    assert verdict(problem, name, not_right.format(key)) != "right"


@pytest.mark.parametrize(
    ("question", "given", "row"),
    [
        ("confusion-metrics", MATRIX, ["1 1 1 1", *["0.5"] * 5]),
        ("auc-pairs", {**SIX_PAIRS, "factor": "0.5"}, ["1"] * 4),
    ],
)
def test_a_row_that_takes_no_working_earns_nothing(question, given, row):
    problem = posed(question, **given)
    typed = dict(zip([part.name for part in keyed(problem)], row, strict=True))
    assert not any(mark(problem, p, typed[p.name], typed).credit for p in keyed(problem))


@pytest.mark.parametrize(
    "question", ["auc-pairs", "calibration", "cost-cutoff", "score-to-probability", "which-score"]
)
def test_each_wording_means_its_own_option(question):
    choices = [p for e in drawn(question, 10) for p in e.parts if p.kind == "choice"]
    said = [(p, name, text) for p in choices for name in p.wordings for text in p.wordings[name]]
    assert said
    assert [(text, p.read(text)) for p, _, text in said] == [(text, name) for _, name, text in said]


@pytest.mark.parametrize("question", ["roc-curve", "gain-lift"])
def test_nothing_has_to_be_drawn(question):
    assert not [text for e in drawn(question, 5) for text in all_prose(e) if "Draw" in text]
