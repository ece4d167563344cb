"""Short exact directions U that make U·M·Uᵀ nearly diag(±1), for a symmetric rational M."""

import numpy as np
from flint import fmpq, fmpq_mat
from numpy.typing import NDArray

from starke_symbolic.algebra.matrices import independent_columns, matrix, unit_vector

Floats = NDArray[np.float64]

_RESOLVED = 1e-10
"""An eigenvalue that is this much smaller than the largest waits for another round."""
_MOST_ROUNDS = 100


def whitening(moments: fmpq_mat) -> tuple[fmpq_mat, Floats] | None:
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


def as_floats(entries: fmpq_mat) -> tuple[Floats, int]:
    """The matrix divided by 4ᵏ, which brings its largest entry near 1; and k."""
    values = entries.entries()
    k = max((x.p.bit_length() - x.q.bit_length() for x in values if x), default=0) // 2
    unit = fmpq(4) ** -k
    return np.array([float(x * unit) for x in values]).reshape(entries.nrows(), -1), k


def as_exact(values: Floats) -> fmpq_mat:
    """Each row is rounded to 50 bits of its largest entry."""
    rows = []
    for row in values:
        shift = 50 - int(np.frexp(abs(row).max())[1])
        unit = fmpq(2) ** -shift
        rows.append([unit * int(x) for x in np.rint(np.ldexp(row, shift)).tolist()])
    return matrix(rows, values.shape[1])
