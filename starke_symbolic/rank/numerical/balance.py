"""Coordinates in which no direction of a form dwarfs another, so that descent is quick."""

from dataclasses import dataclass

import numpy as np
from flint import fmpq

from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.matrices import Rows, identity, matrix, rank_at_least
from starke_symbolic.algebra.monomials import monomials
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.rank.essential import changed
from starke_symbolic.rank.numerical.veronese import Array, Veronese, veronese

_EVEN_ENOUGH = 1.5
_PATIENCE = 4
_CHANGE_BITS = 24


@dataclass(frozen=True)
class Balanced:
    form: Form
    """The form in the new coordinates, exactly."""
    basis: Rows
    """The new points are coordinates in this basis."""
    unit: fmpq
    moments: Array
    """The moments divided by the unit, which gives them a norm near 1."""

    @property
    def tables(self) -> Veronese:
        return veronese(self.form.dimension, self.form.degree)


def balance(form: Form) -> Balanced:
    tables, dimension = veronese(form.dimension, form.degree), form.dimension
    change = _evening_change(tables, float_moments(form)[1])
    rows = tuple(tuple(map(_short, row)) for row in change)
    if rank_at_least(matrix(rows, dimension)) < dimension:
        rows = identity(dimension)
    moved = changed(RankProblem(form, real=True), rows)
    return Balanced(moved.problem.form, moved.basis, *float_moments(moved.problem.form))


def _evening_change(tables: Veronese, moments: Array) -> Array:
    """Whiten the first catalecticant, again and again, while that evens its singular values.

    Pressing on would only shrink a form such as x²y, which has no balanced shape, to nothing.
    """
    change = best = np.eye(tables.dimension)
    least, idle = np.inf, 0
    while least > _EVEN_ENOUGH and idle < _PATIENCE:
        directions, sizes, _ = np.linalg.svd(tables.catalecticant(moments, 1), full_matrices=False)
        # A variable that the form lacks is left alone.
        sizes = np.where(sizes > 1e-14 * sizes[0], sizes / sizes[0], 1)
        idle += 1
        if 1 / sizes.min() < 0.8 * least:
            best, least, idle = change, 1 / sizes.min(), 0
        step = directions * sizes ** (-1 / tables.degree) @ directions.T
        moments, change = tables.mapped(moments, step), step @ change
        moments /= tables.norm(moments)
    return best


def float_moments(form: Form) -> tuple[fmpq, Array]:
    """A power of 2 near the norm of a form that is not 0, and the moments divided by it."""
    rough = fmpq(2) ** max(m.p.bit_length() - m.q.bit_length() for m in form.moments.values())
    exponents = monomials(form.dimension, form.degree)
    moments = np.array([float(form.moment(e) / rough) for e in exponents])
    doublings = round(np.log2(veronese(form.dimension, form.degree).norm(moments)))
    return rough * fmpq(2) ** doublings, moments / 2.0**doublings


def _short(value: float) -> fmpq:
    mantissa, exponent = np.frexp(value)
    return fmpq(round(mantissa * 2**_CHANGE_BITS)) * fmpq(2) ** (int(exponent) - _CHANGE_BITS)
