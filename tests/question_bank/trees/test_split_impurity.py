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
    for problem in drawn("split-impurity"):
        g = problem.given
        splits = np.array([[(k, n - k) for k, n in split] for split in g["splits"]])
        first = splits[0]
        expected = {
            "node": gini(first[0]),
            "gini": after(gini, first),
            "entropy": after(entropy, first),
            "errors": first.min(axis=1).sum(),
            "gain": entropy(first.sum(axis=0)) - after(entropy, first),
        }
        for name, part in parts(problem).items():
            if name == "best":
                measure = gini if g["measure"] == "gini" else entropy
                assert part.answer == f"split-{np.argmin([after(measure, s) for s in splits]) + 1}"
            elif name != "explain":
                assert value(part) == pytest.approx(expected[name])


def test_reference_values():
    problem = posed("split-impurity", splits=[[[12, 20], [18, 80]]])
    assert keys(problem) == {"gini": "0.375", "entropy": "0.561", "errors": "26"}
    assert value(parts(problem)["entropy"]) == pytest.approx(0.5611, abs=5e-5)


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


# Quinlan's weather data, split by outlook, temperature, humidity and wind.
WEATHER = [
    [[2, 5], [4, 4], [3, 5]],
    [[2, 4], [4, 6], [3, 4]],
    [[3, 7], [6, 7]],
    [[6, 8], [3, 6]],
]


def test_the_weather_data_in_bits():
    def bits(counts):
        return entropy(counts, base=2)

    outlook = np.array([(k, n - k) for k, n in WEATHER[0]])
    gain = parts(posed("split-impurity", splits=WEATHER, task="gain", measure="entropy", bits=True))
    assert (gain["gain"].key, gain["best"].answer) == ("0.247", "split-1")
    assert gain["gain"].traps["entropy-in-nats"] == "0.171"
    measures = parts(posed("split-impurity", splits=WEATHER, bits=True))
    assert value(measures["entropy"]) == pytest.approx(after(bits, outlook))
    assert value(measures["gini"]) == pytest.approx(after(gini, outlook))
    assert measures["errors"].key == "4"


def test_base_two_is_named_as_a_convention_and_the_prompt_says_which_is_wanted():
    part = parts(posed("split-impurity", splits=[[[12, 20], [18, 80]]]))["entropy"]
    assert "natural logarithms" in part.prompt
    assert "convention" in part.diagnoses["entropy-in-bits"].title


@pytest.mark.parametrize(
    ("split", "verdict"),
    [
        ([[6, 10], [40, 90]], "could be chance"),
        ([[9, 10], [30, 90]], "rough"),
        ([[30, 40], [10, 60]], "unlikely to be chance"),
    ],
)
def test_advice_is_as_firm_as_the_counts_allow(split, verdict):
    assert verdict in parts(posed("split-impurity", splits=[split], task="gain"))["explain"].answer
