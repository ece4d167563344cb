"""Coordinates in which no direction of a form dwarfs another, so that descent is quick."""

from dataclasses import dataclass

import numpy as np
from flint import fmpq

from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.matrices import Rows, identity, matrix, rank_at_least
from starke_symbolic.algebra.monomials import monomials
from starke_symbolic.proof.problem import RankProblem
from starke_symbolic.rank.essential import changed
from starke_symbolic.rank.numerical.veronese import Array, Veronese, veronese

_ROUNDS = 200
_BALANCED_ENOUGH = 2.0
"""A ratio of singular values. Pressing on would only shrink a form such as x²y to nothing."""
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
    moments, change = float_moments(form)[1], np.eye(dimension)
    for _ in range(_ROUNDS):
        directions, sizes, _ = np.linalg.svd(tables.catalecticant(moments, 1), full_matrices=False)
        sizes = np.where(sizes > 1e-14 * sizes[0], sizes, sizes[0])
        if sizes[0] < _BALANCED_ENOUGH * sizes[-1]:
            break
        step = directions * (sizes / sizes[0]) ** (-1 / form.degree) @ directions.T
        moments, change = tables.mapped(moments, step), step @ change
        moments /= tables.norm(moments)
    rows = tuple(tuple(map(_short, row)) for row in change)
    if rank_at_least(matrix(rows, dimension)) < dimension:
        rows = identity(dimension)
    moved = changed(RankProblem(form, real=True), rows)
    return Balanced(moved.problem.form, moved.basis, *float_moments(moved.problem.form))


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
