from decimal import Decimal
from fractions import Fraction

import pytest
from scipy.stats import norm

from examdrill.author import exact
from examdrill_bank.common.statistics.normal import cdf, quantile


@pytest.mark.parametrize("z", ["-40", "-12", "-5.5", "-1.96", "-0.01", "0", "0.5", "3", "17", "40"])
def test_the_distribution_function_matches_scipy(z):
    assert float(cdf(Decimal(z))) == pytest.approx(norm.cdf(float(z)), rel=1e-12, abs=1e-60)


@pytest.mark.parametrize("p", ["1e-12", "0.001", "0.025", "0.5", "0.6", "0.95", "0.999999"])
def test_a_quantile_matches_scipy_and_undoes_the_distribution_function(p):
    z = quantile(Decimal(p))
    assert float(z) == pytest.approx(norm.ppf(float(p)), rel=1e-10)
    assert exact.settled(cdf(z)) == Fraction(p)


@pytest.mark.parametrize("p", [0, 1, -1, Fraction(3, 2)])
def test_only_a_probability_has_a_quantile(p):
    with pytest.raises(ValueError, match="between 0 and 1"):
        quantile(p)


def test_a_float_is_refused():
    with pytest.raises(TypeError):
        cdf(0.25)
