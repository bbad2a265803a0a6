import subprocess

import pytest

from examdrill.author import decimals
from examdrill_bank.common.printouts.tables import column, frame, named_vector, sparse_matrix
from tests.support import program

NUMBERS = "-0.50 12.30 4.00 1.10 0.20 7.70"
NAMES = [f"Moderate|Serious{place}" for place in range(6)]


def printed_by_r(expression):
    script = f"options(width = 72); x <- c({NUMBERS.replace(' ', ',')}); {expression}"
    output = subprocess.check_output([program("Rscript"), "-e", script], text=True)
    return "\n".join(line.rstrip() for line in output.splitlines())


def test_a_named_vector_wraps_as_in_r():
    ours = named_vector(dict(zip(NAMES, decimals(NUMBERS), strict=True)))
    assert ours == printed_by_r("setNames(x, paste0('Moderate|Serious', 0:5))")


@pytest.mark.parametrize("folds", [2, 14])
def test_a_data_frame_prints_as_in_r(folds):
    ours = frame({f"fold{k + 1}": column(decimals(NUMBERS)) for k in range(folds)})
    assert ours == printed_by_r(
        f"setNames(data.frame(replicate({folds}, x)), paste0('fold', 1:{folds}))"
    )


def test_a_zero_coefficient_is_a_dot_in_the_units_place():
    ours = sparse_matrix({"s1": decimals("-0.04 1.71 0")}, ["(Intercept)", "age", "visits"])
    assert ours.splitlines() == [
        '3 x 1 sparse Matrix of class "dgCMatrix"',
        "               s1",
        "(Intercept) -0.04",
        "age          1.71",
        "visits       .",
    ]
