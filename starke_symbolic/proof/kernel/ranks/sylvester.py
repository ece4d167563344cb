"""Sylvester's theorem for binary forms.

f is a combination of the powers of r distinct points exactly when the form of degree r with
those roots is apolar to f. Further points may be given weight 0, so rank f > r when no apolar
form of degree r has distinct roots that the problem allows. Every member has the space's common
factor; and distinct real roots are an open condition, so one member from each cell decides it.

By Rolle's theorem, if a form has distinct real roots, then each of its derivatives of positive
degree is not 0, and has distinct real roots too. So over the reals the same test may be put to one
derivative of all the apolar forms. For one of degree 1, that is Descartes' rule: no two consecutive
coefficients are both 0.
"""

from math import perm

from flint import fmpq_poly

from starke_symbolic.algebra.binary import BinarySpace
from starke_symbolic.algebra.matrices import matrix, row_basis
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.ranks.rules import Sylvester
from starke_symbolic.proof.kernel.reasons import Bound, require

_LARGEST_DEGREE = {3: 8, 4: 5}
"""By the dimension of the space: the time for its cells grows doubly exponentially with that."""
_LARGEST_PENCIL = 250_000
"""Its degree times the bits in its basis. Such a pencil's discriminant takes about a second."""


def is_within_reach(space: BinarySpace) -> bool:
    dimension = len(space.basis)
    if dimension <= 1:
        return True
    moving = space.without_common_factor()
    if dimension == 2:
        bits = sum(c.height_bits() for member in moving.basis for c in member.coeffs() if c != 0)
        return moving.degree * bits <= _LARGEST_PENCIL or moving.degree <= _LARGEST_DEGREE[3]
    return moving.degree <= _LARGEST_DEGREE.get(dimension, 0)


def check_sylvester(problem: RankProblem, rule: Sylvester) -> Bound:
    require(problem.form.dimension == 2, "Sylvester's theorem needs a binary form")
    require(0 <= rule.size <= problem.form.degree, "Sylvester's size exceeds the degree")
    space = BinarySpace.apolar(problem.form, rule.size)
    if rule.orders is None:
        found = obstacle(problem, space)
        return Bound.by(rule.size + 1, "sylvester", problem=problem, rule=rule, obstacle=found)
    require(problem.real, "Descartes' rule needs a real binary form")
    require(
        min(rule.orders) >= 0 and sum(rule.orders) < rule.size,
        "the orders of Descartes' rule are out of range",
    )
    # A derivative may have a root at infinity even where no point may be.
    found = obstacle(RankProblem(problem.form, real=True), derivatives(space, *rule.orders))
    return Bound.by(rule.size + 1, "descartes", problem=problem, rule=rule, obstacle=found)


def derivatives(space: BinarySpace, in_x: int, in_y: int) -> BinarySpace:
    powers = range(in_x, space.degree - in_y + 1)
    factors = {k: perm(k, in_x) * perm(space.degree - k, in_y) for k in powers}
    rows = [[member[k] * factor for k, factor in factors.items()] for member in space.basis]
    basis = row_basis(matrix(rows, len(powers)))
    return BinarySpace(tuple(fmpq_poly(list(row)) for row in basis), len(powers) - 1)


def obstacle(problem: RankProblem, space: BinarySpace) -> str:
    """Why no member has distinct roots that the problem allows."""
    if not space.basis:
        return "none"
    common = space.common_factor()
    if not common.is_squarefree:
        return "repeated"
    if problem.affine and common.roots_at_infinity:
        return "infinite"
    require(problem.real, f"an apolar form of degree {space.degree} has distinct roots")
    if common.real_root_count < common.degree:
        return "complex"
    require(is_within_reach(space), "the apolar space is too large to be searched")
    moving = space.without_common_factor()
    require(
        all(member.real_root_count < moving.degree for member in moving.representatives()),
        f"an apolar form of degree {space.degree} has distinct real roots",
    )
    return "cells"
