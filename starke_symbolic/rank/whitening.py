"""Short exact directions U that make U·M·Uᵀ nearly diag(±1), for a symmetric rational M."""

import numpy as np
from flint import fmpq, fmpq_mat

from starke_symbolic.algebra.matrices import independent_columns, matrix, unit_vector
from starke_symbolic.rank.floats import Array, as_exact, as_floats

_RESOLVED = 1e-10
"""An eigenvalue that is this much smaller than the largest waits for another round."""
_MOST_ROUNDS = 100


def whitening(moments: fmpq_mat) -> tuple[fmpq_mat, Array] | None:
    """As many directions as the rank, with U·M·Uᵀ near diag(signs); M is not 0.

    Features that are dependent but for rounding leave eigenvalues far below the doubles' reach.
    Each round magnifies those, and then measures them again exactly.
    """
    directions = _complement_of_kernel(moments)
    for _ in range(_MOST_ROUNDS):
        gram, power = as_floats(directions * moments * directions.transpose())
        values, vectors = np.linalg.eigh(gram)
        least = _RESOLVED * abs(values).max()
        directions = as_exact((vectors / np.sqrt(np.maximum(abs(values), least))).T) * directions
        if abs(values).min() > least:
            return directions / fmpq(2) ** power, np.sign(values)
    return None


def _complement_of_kernel(moments: fmpq_mat) -> fmpq_mat:
    """The axes of some independent columns, the best conditioned first."""
    dimension = moments.nrows()
    order = independent_columns(moments)
    if len(order) < dimension:
        from scipy.linalg import qr

        preferred = qr(as_floats(moments)[0], mode="r", pivoting=True)[1].tolist()
        shuffled = matrix([[row[j] for j in preferred] for row in moments.tolist()], dimension)
        order = [preferred[j] for j in independent_columns(shuffled)]
    return matrix([unit_vector(dimension, j) for j in order], dimension)
