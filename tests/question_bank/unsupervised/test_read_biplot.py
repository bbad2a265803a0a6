"""Biplots, against numpy and against R's analysis of the arrests data."""

import subprocess

import numpy as np
from pytest import approx

from examdrill.model.plots.model import Plot
from examdrill.model.plots.text import draw_text
from examdrill_bank.common.scenarios.components import SETTINGS
from tests.question_bank.four_places import assert_reads, verdict
from tests.support import drawn, keys, parts, posed, program, value


def test_the_keys_follow_from_the_printed_figures():
    for problem in drawn("read-biplot", 20):
        g, asked = problem.given, parts(problem)
        arrows = {name: np.array(pair, dtype=float) for name, pair in g["loadings"].items()}
        scores = {name: np.array(pair, dtype=float) for name, pair in g["scores"].items()}
        matrix, hidden = np.array(list(arrows.values())), arrows[g["hidden"]]
        assert matrix.T @ matrix == approx(np.eye(2), abs=0.02)
        others = np.array([arrow for name, arrow in arrows.items() if name != g["hidden"]])
        found = np.sign(hidden) * np.sqrt(1 - np.linalg.norm(others, axis=0) ** 2)
        if g["task"] == "value":
            assert value(asked["value"]) == approx(scores["A"] @ found)
            assert verdict(problem, "value", f"{scores['A'] @ found.round(2):.4f}") == "right"
        else:
            assert value(asked["loading"]) == approx(found[int(g["task"][-1]) - 1])
        if "rank_by" in g:
            order = sorted(scores, key=lambda case: -scores[case] @ arrows[g["rank_by"]])
            assert asked["order"].key == " > ".join(order)
        if "flipped" in g:
            theirs = matrix * ([-1, 1] if g["flipped"] == "PC1" else [1, -1])
            score = (matrix @ scores["C"] @ theirs)[0]
            assert value(asked["other-score"]) == approx(score, abs=0.1)
        if "pair" in g:
            i, j = map(list(arrows).index, g["pair"])
            for variances in ([1.8, 1.8], [2.4, 1.2]):
                r = (matrix * variances @ matrix.T)[i, j]
                kind = "unrelated" if abs(r) < 0.3 else "positive" if r > 0 else "negative"
                assert asked["relation"].answer == kind and not 0.3 < abs(r) < 0.5


def test_the_unscaled_biplot_is_of_the_same_data():
    for problem in drawn("read-biplot", 20)[40:]:
        g = problem.given
        scaled, unscaled = (np.array([*g[k].values()], float) for k in ("loadings", "unscaled"))
        spreads = np.array([SETTINGS[g["setting"]].variable(n).deviation for n in g["loadings"]])
        variances = np.linalg.lstsq(scaled**2, np.ones(4), rcond=None)[0]
        correlations = 0.85 * (scaled * variances) @ scaled.T
        np.fill_diagonal(correlations, 1)
        for scales, shown in ((np.ones(4), scaled), (spreads, unscaled)):
            vectors = np.linalg.eigh(correlations * np.outer(scales, scales))[1][:, :-3:-1]
            assert abs((vectors * shown).sum(axis=0)) == approx([1, 1], abs=0.02)
        assert parts(problem)["widest"].answer == list(g["loadings"])[spreads.argmax()]


def test_no_name_is_lost_in_characters():
    for problem in drawn("read-biplot", 20):
        chart, *unscaled = [block for block in problem.stem if isinstance(block, Plot)]
        for other in unscaled:
            assert parts(problem)["widest"].answer in "\n".join(draw_text(other))
        text = "\n".join(draw_text(chart)).replace("PC", "")
        assert all(name in text for name in [*problem.given["loadings"], *"ABC"]), problem.code
        assert text.count("○") == 3


def test_assault_rules_the_unscaled_arrests():
    script = """for (scale in c(TRUE, FALSE)) {
        p <- prcomp(USArrests, scale = scale)
        write.table(round(rbind(p$rotation, p$x)[, 1:2], 3), sep = ',', quote = FALSE,
            col.names = FALSE) }"""
    output = subprocess.check_output([program("Rscript"), "-"], input=script, text=True)
    rows = [(name, pair) for name, *pair in (line.split(",") for line in output.splitlines())]
    scaled, unscaled = rows[:54], rows[54:]
    problem = posed(
        "read-biplot",
        loadings=dict(scaled[:4]),
        scores=dict(scaled[4:6]),
        hidden="Rape",
        unscaled=dict(unscaled[:4]),
        unscaled_scores=[pair for _, pair in unscaled[4:]],
    )
    assert parts(problem)["widest"].answer == "Assault"


def test_the_arrests_data():
    script = """p <- prcomp(USArrests, scale = TRUE)
        write.table(round(rbind(p$rotation, p$x[c('Florida', 'Iowa', 'Ohio'), ])[, 1:2], 7),
            quote = FALSE, col.names = FALSE)"""
    output = subprocess.check_output([program("Rscript"), "-"], input=script, text=True)
    rows = [(name, pair) for name, *pair in map(str.split, output.splitlines())]
    loadings, scores = dict(rows[:4]), dict(rows[4:])
    asks = {"hidden": "Rape", "pair": ["Murder", "Assault"], "rank_by": "Murder", "explain": "PC1"}
    problem = posed("read-biplot", loadings=loadings, scores=scores, **asks)
    loading = float(loadings["Rape"][0])
    assert value(parts(problem)["loading"]) == approx(loading, abs=1e-6)
    assert keys(problem)["order"] == "Florida > Ohio > Iowa"
    assert_reads(problem, "relation", ["positive", "positively correlated"], ["uncorrelated"])
    assert_reads(problem, "loading", [f"{loading:.2f}", f"{loading:.4f}"], [f"{-loading:.2f}"])


def test_the_value_may_be_named_in_either_spelling():
    part = parts(drawn("read-biplot", 1)[-1])["value"]
    for word in ("standardised", "Standardized"):
        assert part.read(f"{word} value = {part.key}") == part.read(part.key)
