import numpy as np
import pytest
from scipy.stats import entropy

from examdrill.errors import GivenError
from tests.support import drawn, keys, parts, posed, value


def gini(counts):
    return 1 - ((counts / counts.sum()) ** 2).sum()


def after(impurity, split):
    return np.average([impurity(node) for node in split], weights=split.sum(axis=1))


def test_keys_match_scipy():
    for exercise in drawn("split-impurity"):
        g = exercise.given
        splits = np.array([[(k, n - k) for k, n in split] for split in g["splits"]])
        first = splits[0]
        expected = {
            "node": gini(first[0]),
            "gini": after(gini, first),
            "entropy": after(entropy, first),
            "errors": first.min(axis=1).sum(),
            "gain": entropy(first.sum(axis=0)) - after(entropy, first),
        }
        for name, part in parts(exercise).items():
            if name == "best":
                measure = gini if g["measure"] == "gini" else entropy
                assert part.answer == f"split-{np.argmin([after(measure, s) for s in splits]) + 1}"
            elif name != "explain":
                assert value(part) == pytest.approx(expected[name])


def test_reference_values():
    exercise = posed("split-impurity", splits=[[[12, 20], [18, 80]]])
    assert keys(exercise) == {"gini": "0.375", "entropy": "0.561", "errors": "26"}
    assert value(parts(exercise)["entropy"]) == pytest.approx(0.5611, abs=5e-5)


def test_a_pure_node_wins_where_the_errors_tie():
    splits = [[[300, 400], [100, 400]], [[200, 200], [200, 600]]]
    assert parts(posed("split-impurity", splits=splits))["best"].answer == "split-2"


@pytest.mark.parametrize("other", [[[18, 80], [12, 20]], [[12, 20], [19, 80]]])
def test_a_tie_or_another_parent_is_refused(other):
    with pytest.raises(GivenError, match="'splits'"):
        posed("split-impurity", splits=[[[12, 20], [18, 80]], other])


def test_the_entropy_of_a_pure_node_is_defined_only_where_needed():
    pure, mixed = (posed("split-impurity", splits=[[[k, 20], [18, 80]]]) for k in (20, 12))
    assert r"0 \ln 0 = 0" in pure.stem[2]
    assert r"\ln 0" not in mixed.stem[2]
