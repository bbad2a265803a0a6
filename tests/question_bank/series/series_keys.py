import numpy as np
import pytest

from tests.support import parts, value


def floats(values):
    return np.array(values, dtype=float)


def assert_keys(problem, expected):
    """Every part is in `expected`, and has the answer that it gives."""
    for name, part in parts(problem).items():
        if part.kind in ("number", "count"):
            assert value(part) == pytest.approx(expected[name], abs=1e-6), (problem.code, name)
        else:
            assert part.answer == expected[name], (problem.code, name)
