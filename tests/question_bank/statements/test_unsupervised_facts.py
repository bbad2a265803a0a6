from itertools import product

import numpy as np
from pytest import approx
from scipy.cluster.hierarchy import fcluster, is_monotonic, linkage
from scipy.cluster.vq import kmeans2, vq
from scipy.spatial import distance
from sklearn.decomposition import PCA

from tests.question_bank.statements.experiments import generator, never_rises

RECTANGLE = np.array([[0, 0], [0, 1], [3, 0], [3.1, 1.2]])


def cloud(n=60, p=3, shared=1.0):
    rng = generator()
    x = rng.normal(size=(n, p)) + shared * rng.normal(size=(n, 1))
    return x - x.mean(axis=0)


def standardized(x):
    return x / x.std(axis=0, ddof=1)


def first(x):
    return PCA().fit(x).components_[0]


def within(x, labels):
    return sum(((x[labels == k] - x[labels == k].mean(axis=0)) ** 2).sum() for k in set(labels))


def groups(labels):
    return {frozenset(np.flatnonzero(labels == k)) for k in set(labels)}


def best(x, k):
    """The best of all the partitions."""
    ways = (np.array([0, *rest]) for rest in product(range(k), repeat=len(x) - 1))
    return min(ways, key=lambda labels: within(x, labels))


def cut(x, k, method="complete"):
    return fcluster(linkage(x, method), k, "maxclust")


def is_nested(finer, coarser):
    return all(any(small <= large for large in groups(coarser)) for small in groups(finer))


def column(*values):
    return np.array(values, dtype=float)[:, None]


def test_first_component_least_variance():
    x, directions = cloud(), generator().normal(size=(3, 500))
    spreads = (x @ directions).var(axis=0) / (directions**2).sum(axis=0)
    assert (x @ first(x)).var() >= spreads.max() > spreads.min()


def test_pca_picks_variables():
    x = cloud()
    assert PCA(1).fit_transform(x)[:, 0] == approx(x @ first(x)) and abs(first(x)).min() > 0.3


def test_later_components_explain_more():
    shares = PCA().fit(cloud()).explained_variance_ratio_
    assert never_rises(-shares.cumsum()) and shares[1] < shares[0]


def test_k_means_is_deterministic():
    x = cloud(20)
    ends = {frozenset(groups(kmeans2(x, x[at : at + 3])[1])) for at in range(5)}
    assert len(ends) > 1
    assert groups(cut(x[::-1], 3)[::-1]) == groups(cut(x, 3))


def test_clusters_overlap():
    x = np.vstack([cloud(20), [1000, 1000, 1000]])
    labels = kmeans2(x, x[:2])[1]
    assert len(labels) == 21 and labels[-1] in (0, 1)


def test_complete_as_nearest():
    x = column(0, 1, 5, 7)
    assert [linkage(x, method)[-1, 2] for method in ("single", "complete")] == [5 - 1, 7 - 0]


def test_higher_cut_more_clusters():
    tree = linkage(cloud(), "complete")
    counts = [fcluster(tree, height, "distance").max() for height in np.arange(0, 12, 0.25)]
    assert never_rises(counts) and counts[-1] < counts[0]


def test_loadings_sum_to_one():
    loadings = PCA().fit(cloud()).components_
    assert (loadings**2).sum(axis=1) == approx(1) and abs(loadings).sum(axis=1).min() > 1.1


def test_loadings_are_unique():
    x = cloud()
    assert (x @ -first(x)).var(ddof=1) == approx(np.linalg.eigvalsh(np.cov(x.T))[-1])


def test_scores_inherit_correlation():
    assert np.corrcoef(PCA().fit_transform(cloud(shared=5)).T) == approx(np.eye(3), abs=1e-9)


def test_pca_ignores_scale():
    assert abs(first(cloud() * [1, 100, 1])[1]) > 0.999
    assert first(cloud() + np.array([0, 100, 0])) == approx(first(cloud()))


def test_uncorrelated_compress_well():
    close, apart = (PCA().fit(standardized(cloud(500, 10, shared))) for shared in (4, 0))
    assert close.explained_variance_ratio_[0] > 0.9 and apart.explained_variance_ratio_[0] < 0.25


def test_true_k_minimizes():
    x = column(0, 1, 3, 50, 52)
    assert np.all(np.diff([within(x, best(x, k)) for k in (1, 2, 3, 4)]) < 0)


def test_k_means_finds_best():
    centers, labels = kmeans2(RECTANGLE, RECTANGLE[:2])
    assert list(vq(RECTANGLE, centers)[0]) == list(labels)
    assert within(RECTANGLE, labels) > 2 * within(RECTANGLE, best(RECTANGLE, 2))


def test_k_means_is_nested():
    x = column(0, 1, 4, 5.1, 8, 9.2)
    assert is_nested(cut(x, 3), cut(x, 2)) and not is_nested(best(x, 3), best(x, 2))


def test_clusters_ignore_scale():
    plain = groups(best(RECTANGLE, 2))
    assert groups(best(RECTANGLE + np.array([0, 100]), 2)) == plain
    assert groups(best(RECTANGLE * [1, 100], 2)) != plain


def test_single_linkage_balanced():
    for x in generator().normal(size=(10, 60, 2)):
        single, complete = (np.bincount(cut(x, 4, way)).max() for way in ("single", "complete"))
        assert single > complete


def test_one_component_a_variable():
    assert PCA(9).fit(cloud(10, 20)).explained_variance_ratio_.sum() == approx(1)


def test_component_as_regression():
    x, y = cloud(p=2).T
    run, rise = first(cloud(p=2))
    slopes = np.arange(0, 3, 0.001)
    vertical = ((y - slopes[:, None] * x) ** 2).sum(axis=1)
    assert slopes[(vertical / (1 + slopes**2)).argmin()] == approx(rise / run, abs=0.001)
    assert slopes[vertical.argmin()] < rise / run - 0.2


def test_correlation_as_explained():
    assert np.linalg.eigvalsh([[1, 0.6], [0.6, 1]]) / 2 == approx([0.2, 0.8])


def test_component_variance_capped():
    for shared in (0, 0.5, 3):
        variances = PCA().fit(standardized(cloud(shared=shared))).explained_variance_
        assert variances[0] > 1 > variances[-1]


def test_first_component_predicts_best():
    x = cloud(p=2, shared=3)
    with_first, with_last = abs(np.corrcoef(x[:, 0] - x[:, 1], PCA().fit_transform(x).T)[0, 1:])
    assert with_last > 2 * with_first


def test_components_refitted():
    x = cloud()
    assert PCA(1).fit(x).components_[0] == approx(PCA(2).fit(x).components_[0])
    assert abs(first(x[:, :2]) @ first(x)[:2]) < 0.95


def test_inversions_anywhere():
    clouds = generator().normal(size=(20, 15, 2))
    assert all(is_monotonic(linkage(x, "average")) for x in clouds)
    assert not all(is_monotonic(linkage(x, "centroid")) for x in clouds)


def test_linkage_changes_first_fusion():
    clouds = generator().normal(size=(10, 12, 2))
    at_first, at_last = (
        [groups(cut(x, k, "single")) == groups(cut(x, k, "complete")) for x in clouds]
        for k in (11, 2)
    )
    assert all(at_first) and not all(at_last)


def test_correlation_as_closeness():
    assert distance.correlation([1, 4, 2], [10, 40, 20]) == approx(0, abs=1e-9)


def test_clusters_prove_groups():
    x = column(*range(100))
    assert within(x, kmeans2(x, x[[0, -1]])[1]) / (100 * x.var()) == approx(1 / 4, abs=0.01)


def test_iteration_can_worsen():
    x = cloud()
    steps = [kmeans2(x, x[:3], rounds) for rounds in range(1, 7)]
    between = [(centers[labels] ** 2).sum() for centers, labels in steps]
    assert never_rises(np.negative(between)) and within(x, steps[-1][1]) < within(x, steps[0][1])


def test_dendrogram_cut_is_best():
    x = column(0, 2, 3.9, 6, 100, 200)
    least = within(x, best(x, 4))
    gaps = [within(x, cut(x, 4, way)) - least for way in ("single", "complete", "average")]
    assert min(gaps) >= 0 and max(gaps) > 1
