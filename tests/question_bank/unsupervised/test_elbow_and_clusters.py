"""Elbows and cluster plots, against numpy, scipy and scikit-learn."""

import numpy as np
from pytest import approx
from scipy.stats import chi2
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris, make_blobs

from tests.question_bank.four_places import assert_reads
from tests.support import drawn, keys, parts, posed, value


def test_the_keys_follow_from_the_printed_figures():
    for problem in drawn("elbow-and-clusters", 20):
        g, asked = problem.given, parts(problem)
        least = np.array(g["within"], dtype=float).min(axis=0)
        # The elbow is the point that lies furthest below the chord.
        chord = np.linspace(least[0], least[-1], len(least))
        assert value(asked["elbow"]) == 1 + np.argmax(chord - least)
        shares = 1 - least / least[0]
        if problem.level == "easy":
            assert value(asked["explained"]) == approx(shares[g["k"] - 1])
            assert value(asked["coefficients"]) == g["k"] - 1
        elif problem.level == "medium":
            assert value(asked["fewest"]) == 1 + np.searchsorted(shares, float(g["goal"]))
            z = np.array(g["means"], dtype=float) / float(g["error"])
            p = chi2.sf(len(z) * z.var(), len(z) - 1)
            assert p < 1e-6 if asked["feature"].answer == "factor" else p > 0.5
        else:
            assert value(asked["reported"]) == least[g["k"] - 1]


def is_kmeans_result(points, labels):
    centres = np.array([points[labels == cluster].mean(axis=0) for cluster in range(3)])
    return list(KMeans(3, init=centres, n_init=1).fit(points).labels_) == list(labels)


def test_kmeans_gives_the_plotted_clusters_only_on_the_scale_that_the_key_names():
    for problem in drawn("elbow-and-clusters", 20)[40:]:
        cloud, key = problem.given["cloud"], parts(problem)["scaling"].answer
        points = np.array([point for cluster in cloud for point in cluster], dtype=float)
        labels = np.repeat(range(3), list(map(len, cloud)))
        assert is_kmeans_result(points / points.std(axis=0), labels) == (key == "scaled")
        assert is_kmeans_result(points, labels) == (key != "scaled")
        assert key in ("scaled", str(points.std(axis=0).argmax()))


def inertias(points):
    fits = (KMeans(k, n_init=3, random_state=0).fit(points) for k in range(1, 7))
    return [[round(fit.inertia_, 2) for fit in fits]]


def test_four_real_clusters_have_their_elbow_at_four():
    points, _ = make_blobs(80, centers=8 * np.eye(4), random_state=0)
    problem = posed("elbow-and-clusters", within=inertias(points))
    assert_reads(problem, "elbow", ["4", "K = 4", "four clusters"], ["6", "3"])


def test_the_irises_have_no_one_elbow_and_explain_what_r_reports():
    problem = posed("elbow-and-clusters", within=inertias(load_iris().data), k=3)
    assert keys(problem) == {"explained": "0.88", "coefficients": "2"}
