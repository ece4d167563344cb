"""Exact changes of coordinates, after which floating point can see all of a form."""

from dataclasses import replace

import numpy as np
from flint import fmpq, fmpq_mat

from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.matrices import (
    Vector,
    identity,
    independent_columns,
    matrix,
    unit_vector,
)
from starke_symbolic.algebra.numbers import radical
from starke_symbolic.algebra.roots import simplest_between
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.rank.essential import Reduction, changed
from starke_symbolic.rank.floats import Array, as_exact, as_floats, log_size

ORDINARY = 6
"""Numbers within so many powers of 10 of each other are left as they are."""
_ROUNDING = fmpq(1, 10**11)
_RESOLVED = 1e-10
"""An eigenvalue that is this much smaller than the largest waits for another round."""
_MOST_ROUNDS = 100


def rescaled(problem: RankProblem) -> Reduction | None:
    """The problem with moments of more even size; None if there is little to gain.

    Multiplying coordinate i by 10^sᵢ adds ⟨β, s⟩ to the magnitude of the moment m_β, so the best s
    solves a least-squares problem.
    """
    exponents = np.array(list(problem.form.moments), dtype=float)
    sizes = np.array([log_size(moment) for moment in problem.form.moments.values()])
    shifts = np.linalg.lstsq(exponents - exponents.mean(axis=0), sizes.mean() - sizes)[0]
    # Points keep their largest coordinate, or the last if that must stay clear of 0.
    shifts = np.rint(shifts - (shifts[-1] if problem.affine else shifts.min()))
    if np.ptp(shifts) <= ORDINARY or np.ptp(sizes + exponents @ shifts) > np.ptp(sizes) / 2:
        return None
    axes = zip(identity(len(shifts)), shifts, strict=True)
    change = changed(problem, tuple(tuple(x * fmpq(10) ** int(s) for x in e) for e, s in axes))
    return replace(change, problem=replace(change.problem, affine=problem.affine))


def evening_squares(form: Form) -> Vector:
    """The squares of the factors to divide the coordinates by, for moments of the most even size.

    Least squares on the logarithms treats alike the variables that a symmetry exchanges. The
    squares are right only where they are short rationals.
    """
    table = [[1, *e] for e in form.moments]
    free = independent_columns(matrix(table, form.dimension + 1))
    sizes, shifts = list(map(log_size, form.moments.values())), np.zeros(form.dimension + 1)
    shifts[free] = np.linalg.lstsq(np.array(table, dtype=float)[:, free], sizes)[0]
    squares = (fmpq(*(100.0**s).as_integer_ratio()) for s in np.clip(shifts[1:], -50, 50).tolist())
    return tuple(simplest_between(s * (1 - _ROUNDING), s * (1 + _ROUNDING)) for s in squares)


def whitening(moments: fmpq_mat) -> tuple[fmpq_mat, Array] | None:
    """Short directions U, as many as the rank of M ≠ 0, with U·M·Uᵀ near diag(signs).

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


def rational_root(square: fmpq) -> fmpq | None:
    """The positive square root, if it is rational."""
    root = radical(square, 2) if square > 0 else None
    return root if isinstance(root, fmpq) else None
