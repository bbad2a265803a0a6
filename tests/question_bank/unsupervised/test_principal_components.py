import subprocess

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from examdrill.model.marker import mark
from tests.support import drawn, keys, parts, posed, program, value


def column(given, field, default=None):
    return np.array([*given[field].values()], float) if field in given else default


def test_keys_match_numpy():
    for problem in drawn("principal-components"):
        g, part = problem.given, parts(problem)
        z = (column(g, "case") - column(g, "center", 0)) / column(g, "scale", 1)
        rotation = column(g, "loadings")
        assert rotation.T @ rotation == pytest.approx(np.eye(2), abs=0.025)
        assert value(part["score"]) == pytest.approx((z @ rotation)[g["component"] - 1])
        variances = (
            np.array(g["sdev"], float) ** 2 if g["sdev"] else np.array(g["variances"], float)
        )
        reached = 100 * variances.cumsum() / len(z)
        assert float(part["share"].key) == pytest.approx(reached[g["first"] - 1], abs=0.05001)
        if "needed" in part:
            assert part["needed"].answer == np.searchsorted(reached, g["target"]) + 1


def test_given_values_match_a_fitted_analysis():
    data = np.array([[2, 9, 1], [4, 7, 5], [5, 8, 2], [9, 1, 4], [7, 2, 8]])
    scaler = StandardScaler().fit(data)
    pca = PCA().fit(scaler.transform(data))

    def named(values):
        return dict(zip("xyz", values.round(6).tolist(), strict=True))

    problem = posed(
        "principal-components",
        loadings=named(pca.components_.T),
        case=named(data[0]),
        center=named(scaler.mean_),
        scale=named(scaler.scale_),
        sdev=np.sqrt(pca.explained_variance_).round(6).tolist(),
    )
    score, share = pca.transform(scaler.transform(data))[0, 0], pca.explained_variance_ratio_[0]
    assert keys(problem) == {"score": f"{score:.2f}", "share": f"{100 * share:.1f}"}


def test_it_is_printed_as_r_prints_it():
    """The lines are R's, for prcomp(USArrests, scale. = TRUE)."""
    lines = [
        "            PC1    PC2",
        "Murder   -0.536 -0.418",
        "Assault  -0.583 -0.188",
        "UrbanPop -0.278  0.873",
        "Rape     -0.543  0.167",
    ]
    loadings = {name: row for name, *row in map(str.split, lines[1:])}
    given = {"case": dict.fromkeys(loadings, 1), "sdev": [1.57, 0.99, 0.6, 0.42]}
    assert posed("principal-components", loadings=loadings, **given).stem[1].text.splitlines() == [
        "> round(pca$rotation[, 1:2], 3)",
        *lines,
        "> round(pca$sdev, 2)",
        "[1] 1.57 0.99 0.60 0.42",
    ]


def in_r(*script):
    command = [program("Rscript"), "-e", ";".join(["options(width = 72)", *script])]
    return subprocess.check_output(command, text=True).splitlines()


@pytest.mark.parametrize(("data", "digits"), [("USArrests", 7), ("mtcars", 7), ("USArrests", 12)])
def test_values_copied_from_r_give_its_answers_and_print_as_it_would(data, digits):
    fit = f"pca <- prcomp({data}, scale. = TRUE)"
    wide = f"options(width = 999, digits = {digits}, scipen = 99)"
    table = f"cbind(unlist({data}[1, ]), pca$center, pca$scale, pca$sdev, pca$rotation)"
    answers = "cat(pca$x[1, 2], summary(pca)$importance[3, 2])"
    _, *lines, results = in_r(fit, wide, table, answers)
    rows = {name: cells for name, *cells in map(str.split, lines)}
    case, center, scale, sdev = ({name: row[i] for name, row in rows.items()} for i in range(4))
    problem = posed(
        "principal-components",
        loadings={name: row[4:] for name, row in rows.items()},
        case=case,
        center=center,
        scale=scale,
        sdev=[*sdev.values()],
        component=2,
        first=2,
    )
    score, share = map(float, results.split())
    assert keys(problem) == {"score": f"{score:.2f}", "share": f"{100 * share:.1f}"}
    assert "/" not in parts(problem)["score"].steps[-1]

    shown = problem.stem[1].text.splitlines()
    loadings = ",".join(cell for row in rows.values() for cell in row[4:])
    copied = f"pca$rotation[] <- matrix(c({loadings}), {len(rows)}, byrow = TRUE)"
    calls = [line[2:] for line in shown if line.startswith(">")]
    again = in_r(fit, copied, f"pca$sdev <- c({','.join(sdev.values())})", *calls)
    assert again == [line for line in shown if not line.startswith(">")]


def test_the_prompt_says_which_total_where_rounding_gives_two():
    given = {"loadings": {"x": [0.6], "y": [0.8]}, "case": {"x": 1, "y": 1}}
    rounded = posed("principal-components", **given, sdev=["1.22", "0.71"])
    assert "and not as 2" in parts(rounded)["share"].prompt
    easy = (parts(e)["share"] for e in drawn("principal-components") if e.level == "easy")
    assert not any("not as" in part.prompt for part in easy)
    unscaled = posed("principal-components", **given, sdev=[4, 3])
    assert "not as" not in parts(unscaled)["share"].prompt
    assert "not scaled" in unscaled.stem[0]


def test_a_share_is_carried_into_the_number_needed():
    given = {"loadings": dict.fromkeys("xyz", (0.5,)), "case": dict.fromkeys("xyz", 1)}
    problem = posed("principal-components", **given, variances=[2, 0.7, 0.3], target=80)
    needed = parts(problem)["needed"]
    assert needed.answer == 2
    assert mark(problem, needed, "1", {"share": "87.3"}).verdict == "carried"


@pytest.mark.parametrize(
    ("loadings", "measures", "tendency"),
    [
        ([-5, -5, -4, -4, -4], "combines weather risk", "calm weather and to be safe from crime"),
        ([-3, -3, -3, 6, 6], "sets weather risk", "calm weather but to be prone to crime"),
        ([7, -7, 0, 0, 0], "sets storms a year against inches", "above average in storms a year"),
    ],
)
def test_the_model_answer_says_what_the_component_measures(loadings, measures, tendency):
    names = ["storms", "rain", "floods", "thefts", "vacant"]
    problem = posed(
        "principal-components",
        loadings={name: [x / 10] for name, x in zip(names, loadings, strict=True)},
        case=dict.fromkeys(names, 1),
        explain=True,
        setting="districts",
    )
    answer = parts(problem)["meaning"].answer
    assert measures in answer
    assert tendency in answer
