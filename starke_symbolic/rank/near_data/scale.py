"""Where the rows of a fitted model lie, so that its teaching set can be put among them."""

from dataclasses import dataclass, replace
from math import inf

import numpy as np
from flint import fmpq, fmpq_mat

from starke_symbolic.algebra.matrices import (
    completed,
    identity,
    matrix,
    rank_at_least,
    rows_of,
)
from starke_symbolic.algebra.monomials import count_monomials
from starke_symbolic.learners.kernels import PolynomialKernel
from starke_symbolic.learners.targets import Expansion
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.rank.essential import Reduction, changed, essential
from starke_symbolic.rank.whitening import as_floats, whitening

_SAMPLE = 500
_SHORT_BITS = 40
"""Typed numbers are shorter than this, and a computed double is longer."""
_FEWEST_FITTED = 5
_NEARLY_DEPENDENT = 1e-6
_MOST_MONOMIALS = 2500
"""A larger form is slow to move to other coordinates, and out of the numerical search's reach."""


@dataclass(frozen=True)
class Scale:
    """A change of a decomposition's points, into coordinates where the data have size 1.

    Under an affine kernel it takes the point of a row to (u, c), where u/c has mean 0 and
    variance 1 over the rows. Under a homogeneous one, a row is its own point, and is not centred.
    """

    standardize: fmpq_mat

    @staticmethod
    def unit(dimension: int) -> "Scale":
        return Scale(matrix(identity(dimension), dimension))

    @staticmethod
    def of(target: Expansion, kernel: PolynomialKernel, is_fitted: bool = False) -> "Scale | None":
        """None for typed weights, whose user would rather read short exact points."""
        # The weights of a support vector machine may all be ±C, which is short.
        is_computed = any(w.height_bits() > _SHORT_BITS for w in target.weights)
        if len(target.points) < (2 if is_computed else _FEWEST_FITTED if is_fitted else inf):
            return None
        width = len(target.variables)
        if kernel.degree > 2 and count_monomials(width + 1, kernel.degree) > _MOST_MONOMIALS:
            return None
        rows = matrix(target.points[:: len(target.points) // _SAMPLE + 1], width)
        ones = fmpq_mat(rows.nrows(), 1, [1] * rows.nrows())
        mean = ones.transpose() * rows * fmpq(int(kernel.is_affine), rows.nrows())
        centred = rows - ones * mean
        covariance = centred.transpose() * centred / rows.nrows()
        change = _by_deviations(covariance)
        if kernel.degree > 2:
            change = _parted(change * covariance * change.transpose()) * change
        if not kernel.is_affine:
            return Scale(change)
        shifts = (-change * mean.transpose()).entries()
        stretched = rows_of(change * (kernel.coef0 / kernel.gamma))
        upper = [(*row, shift) for row, shift in zip(stretched, shifts, strict=True)]
        return Scale(matrix([*upper, identity(width + 1)[-1]], width + 1))

    def reduction(self, problem: RankProblem) -> Reduction:
        """The essential variables among the standardized ones, whose last is the original's."""
        outer = changed(problem, rows_of(self.standardize))
        return outer.then(essential(replace(outer.problem, affine=problem.affine)))


def _by_deviations(covariance: fmpq_mat) -> fmpq_mat:
    change = fmpq_mat(covariance.nrows(), covariance.nrows())
    for j in range(covariance.nrows()):
        change[j, j] = inverse_root(covariance[j, j] or fmpq(1))
    return change


def _parted(correlation: fmpq_mat) -> fmpq_mat:
    """Uncorrelated combinations of features that are dependent but for rounding.

    Descent would stall on such features. Others are left alone, which keeps the numbers short.
    """
    width = correlation.nrows()
    resolved = np.linalg.matrix_rank(as_floats(correlation)[0], rtol=_NEARLY_DEPENDENT)
    found = whitening(correlation) if resolved < rank_at_least(correlation) else None
    return matrix(completed(rows_of(found[0]) if found else (), width), width)


def inverse_root(square: fmpq) -> fmpq:
    """A short number within 1% of 1/√square."""
    unit = fmpq(2) ** ((square.p.bit_length() - square.q.bit_length()) // 2)
    return fmpq(round(128 / np.sqrt(float(square / unit**2))), 128) / unit
