"""Where the rows of a fitted model lie, so that its teaching set can be put among them."""

from dataclasses import dataclass

import numpy as np
from flint import fmpq, fmpq_mat
from numpy.typing import NDArray

from starke_symbolic.algebra.matrices import matrix
from starke_symbolic.model.kernels import PolynomialKernel
from starke_symbolic.model.targets import Expansion

Floats = NDArray[np.float64]

_SAMPLE = 500
_SHORT_BITS = 40
"""Typed numbers are shorter than this, and a computed double is longer."""
_LARGEST_BITS = 300


@dataclass(frozen=True)
class Scale:
    """A change of the points of a decomposition into coordinates where the data have size 1.

    Under an affine kernel, the point of the row x goes to ((x − mean)/deviation, 1).
    """

    standardize: fmpq_mat

    @staticmethod
    def unit(dimension: int) -> "Scale":
        return Scale(_diagonal([fmpq(1)] * dimension))

    @staticmethod
    def of(target: Expansion, kernel: PolynomialKernel) -> "Scale | None":
        """None for typed weights, whose user would rather read short exact points."""
        if len(target.points) < 2 or max(w.height_bits() for w in target.weights) <= _SHORT_BITS:
            return None
        sample = target.points[:: len(target.points) // _SAMPLE + 1]
        if any(abs(x) > 2**_LARGEST_BITS for point in sample for x in point):
            return None
        rows = np.array([list(map(float, point)) for point in sample])
        centre = rows.mean(axis=0) if kernel.is_affine else np.zeros(rows.shape[1])
        spread = np.sqrt(((rows - centre) ** 2).mean(axis=0))
        spread[spread <= 1e-12 * abs(centre)] = 1
        units = [1 / short(s, 8) for s in spread]
        if not kernel.is_affine:
            # Here an example is the decomposition's point itself.
            return Scale(_diagonal(units))
        change = _diagonal([*(unit / kernel.gamma for unit in units), 1 / kernel.coef0])
        for j, unit in enumerate(units):
            change[j, len(units)] = -short(centre[j]) * unit / kernel.coef0
        return Scale(change)


def short(value: float, bits: int = 53) -> fmpq:
    mantissa, exponent = np.frexp(value)
    return fmpq(round(mantissa * 2**bits)) * fmpq(2) ** (int(exponent) - bits)


def as_floats(entries: fmpq_mat) -> tuple[Floats, int]:
    """The matrix divided by 4ᵏ, which brings its largest entry near 1; and k."""
    values = entries.entries()
    k = max((x.p.bit_length() - x.q.bit_length() for x in values if x), default=0) // 2
    unit = fmpq(4) ** -k
    return np.array([float(x * unit) for x in values]).reshape(entries.nrows(), -1), k


def as_exact(values: Floats, bits: int = 50) -> fmpq_mat:
    """Each row is rounded to so many bits of its largest entry."""
    rows = []
    for row in values:
        shift = bits - int(np.frexp(abs(row).max())[1])
        unit = fmpq(2) ** -shift
        rows.append([unit * int(x) for x in np.rint(np.ldexp(row, shift)).tolist()])
    return matrix(rows, values.shape[1])


def _diagonal(entries: list[fmpq]) -> fmpq_mat:
    diagonal = fmpq_mat(len(entries), len(entries))
    for i, entry in enumerate(entries):
        diagonal[i, i] = entry
    return diagonal
