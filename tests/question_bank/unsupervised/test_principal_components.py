import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from tests.support import drawn, keys, parts, posed, value


def column(given, field, default=None):
    return np.array([*given[field].values()], float) if field in given else default


def test_keys_match_numpy():
    for exercise in drawn("principal-components"):
        g, part = exercise.given, parts(exercise)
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

    exercise = posed(
        "principal-components",
        loadings=named(pca.components_.T),
        case=named(data[0]),
        center=named(scaler.mean_),
        scale=named(scaler.scale_),
        sdev=np.sqrt(pca.explained_variance_).round(6).tolist(),
    )
    score, share = pca.transform(scaler.transform(data))[0, 0], pca.explained_variance_ratio_[0]
    assert keys(exercise) == {"score": f"{score:.2f}", "share": f"{100 * share:.1f}"}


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
