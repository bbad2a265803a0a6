"""Principal components of standardized variables, as `prcomp` finds them."""

from typing import NamedTuple

import numpy as np

from examdrill_bank.cases.fitting import Array


class Components(NamedTuple):
    """`loadings` has a row for each variable, and `first` is every case's score on PC1."""

    loadings: Array
    deviations: Array
    first: Array


def components(columns: Array, fitted: Array) -> Components:
    """From the cases that `fitted` marks. The first variable's loadings are made positive."""
    known = columns[:, fitted]
    z = (columns - known.mean(1)[:, None]) / known.std(1, ddof=1)[:, None]
    correlations = np.einsum("pn,qn->pq", z[:, fitted], z[:, fitted]) / (known.shape[1] - 1)
    variances, vectors = np.linalg.eigh(correlations)
    loadings = (vectors * np.sign(vectors[0]))[:, ::-1]
    return Components(loadings, np.sqrt(variances[::-1]), np.einsum("pn,p->n", z, loadings[:, 0]))
