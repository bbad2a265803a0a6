from fractions import Fraction
from random import Random
from types import SimpleNamespace

import pytest
from scipy.stats import pearsonr

from examdrill.classroom.handback.analysis import part_figures
from examdrill.classroom.results import Result
from examdrill.model.marker import Assessment


def results(rows, worth=(1, 4)):
    """Each row has a student's marks on parts 0, 1 and so on."""
    return [
        Result(
            None,
            {
                str(at): (SimpleNamespace(marks=most), Assessment("wrong", Fraction(got, most)))
                for at, (got, most) in enumerate(zip(row, worth, strict=True))
            },
            Fraction(sum(row)),
            sum(worth),
            [],
            [],
            {},
        )
        for row in rows
    ]


@pytest.mark.parametrize("students", [10, 31, 120])
def test_the_correlation_and_its_interval_are_scipys(students):
    rng, worth = Random(students), (1, 2, 4, 1, 3)
    abilities = [rng.random() for _ in range(students)]
    rows = [[sum(rng.random() < a for _ in range(most)) for most in worth] for a in abilities]
    for at, most in enumerate(worth):
        own = [row[at] for row in rows]
        expected = pearsonr(own, [sum(row) - row[at] for row in rows])
        low, high = expected.confidence_interval()
        figures = part_figures(results(rows, worth), str(at))
        assert figures.separation == pytest.approx((low, expected.statistic, high), abs=1e-6)
        assert figures.right == Fraction(own.count(most), students)
        assert figures.credit == Fraction(sum(own), most * students)


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([(1, 4), (0, 0)] * 5, "well"),
        ([(1, 4), (0, 0)] * 4, "too few students"),
        ([(1, 4)], "all got it"),
        ([(1, 4), (1, 0)] * 20, "all got it"),
        ([(0, 4), (0, 0)] * 20, "nobody got it"),
        ([(1, 2), (0, 2)] * 20, "nothing to compare with"),
        ([(0, 4), (1, 0), (1, 1)] * 10, "backwards"),
        ([(0, 4), (1, 4), (0, 0), (1, 0)] * 3, "unclear"),
        ([(0, 4), (1, 4), (0, 0), (1, 0)] * 30, "hardly"),
        ([(0, 4), (1, 0)] * 80 + [(1, 4), (0, 0)] * 120, "a little"),
    ],
)
def test_the_words_claim_no_more_than_the_class_shows(rows, words):
    assert words in part_figures(results(rows), "0").in_words
