import subprocess
from decimal import Decimal
from random import Random

import numpy as np
import pytest
from scipy import stats

from examdrill_bank.common.printouts.summary import as_printed, frame_summary, vector_summary
from examdrill_bank.common.statistics import descriptive
from tests.support import program


def samples(sizes):
    rng = Random(1)
    for n, size in enumerate(sizes):
        scale, shift = 10 ** (n % 6), rng.choice([0, 0, 1])
        whole = [round(scale * 10 * (rng.lognormvariate(0, 1) - shift)) for _ in range(size)]
        yield [Decimal(value).scaleb(-rng.choice([0, 0, 2])) for value in whole]


def test_summaries_print_as_in_r():
    # At these sizes no quartile is a midpoint, which R would round by its binary digits.
    columns = list(samples([41, 49, 53, 61] * 6))
    script, ours = ["options(width = 72)"], []
    for n, values in enumerate(columns):
        script.append(f"x{n} <- c({', '.join([*map(str, values), *['NA'] * (n % 3)])})")
        script.append(f"summary(x{n})")
        ours.append(vector_summary(descriptive.summarise(values), n % 3))
    names = ["id", "a_very_long_column_name", "cost", "car_age"]
    for start in range(0, len(columns), 4):
        frame = {"area": {"Rural": 3, "Suburban": 64 - start}}
        missing = {"area": start + 3}
        arguments = [
            f"area = factor(rep(c('Rural', 'Suburban', NA), c(3, {64 - start}, {start + 3})))"
        ]
        for n, name in enumerate(names, start):
            frame[name], missing[name] = descriptive.summarise(columns[n]), 70 - len(columns[n])
            arguments.append(f"{name} = x{n}[1:70]")
        script.append(f"summary(data.frame({', '.join(arguments)}))")
        ours.append(frame_summary(frame, missing))
    script.append("summary(data.frame(id = 1:2400, year = 2024, s = factor('A')))")
    whole = {"id": descriptive.summarise(range(1, 2401)), "year": descriptive.summarise([2024])}
    ours.append(frame_summary(whole | {"s": {"A": 2400}}))
    printed = subprocess.check_output([program("Rscript"), "-"], input="\n".join(script), text=True)
    assert "\n".join(ours).splitlines() == [line.rstrip() for line in printed.splitlines()]


def test_printed_figures_keep_four_significant_digits():
    assert as_printed(descriptive.summarise([10, 20, 41])).mean == Decimal("23.67")


@pytest.mark.parametrize("values", list(samples(range(41, 47))))
def test_quantiles_boxes_and_correlation_match_numpy(values):
    x = np.array(values, float)
    lower, median, upper = np.percentile(x, [25, 50, 75])
    inside = x[abs(x - (lower + upper) / 2) <= 2 * (upper - lower)]
    *five, outliers = descriptive.box_of(values)
    assert list(map(float, five)) == pytest.approx([min(inside), lower, median, upper, max(inside)])
    assert len(outliers) == len(x) - len(inside)
    r = descriptive.correlation(values, values[::-1])
    assert float(r) == pytest.approx(np.corrcoef(x, x[::-1])[0, 1])


def test_a_bin_holds_its_right_edge():
    assert descriptive.bin_counts([0, 5, 5, 6, 10], [0, 5, 10]) == [3, 2]


def test_binned_skewness_matches_scipy():
    counts = [30, 52, 21, 9, 0, 2]
    expected = stats.skew(np.repeat(range(6), counts))
    assert float(descriptive.binned_skewness(counts)) == pytest.approx(expected)


def test_positive_definite_matches_the_eigenvalues():
    rng = Random(2)
    for _ in range(50):
        a, b, c = (rng.randint(-97, 97) for _ in range(3))
        matrix = [[100, a, b], [a, 100, c], [b, c, 100]]
        assert descriptive.is_positive_definite(matrix) == (min(np.linalg.eigvalsh(matrix)) > 0)
