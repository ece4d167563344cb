"""Descartes' rule, for the apolar forms of a real binary form.

By Sylvester's theorem, r real terms give an apolar form h of degree r with distinct real roots. By
Rolle's theorem, each derivative of h of positive degree is not 0, and has distinct real roots too.
The derivative ∂xᵃ∂yᵇh of degree m holds m + 1 consecutive coefficients of h, so for m = 1 this says
that no two of those are both 0. So rank f > r, if the derivatives of all the apolar forms make a
space in which no member has distinct real roots.
"""

from math import perm

from flint import fmpq_poly

from starke_symbolic.algebra.binary import BinarySpace
from starke_symbolic.algebra.matrices import matrix, row_basis
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.ranks.rules import Descartes
from starke_symbolic.proof.kernel.ranks.sylvester import obstacle
from starke_symbolic.proof.kernel.reasons import Bound, require


def check_descartes(problem: RankProblem, rule: Descartes) -> Bound:
    form = problem.form
    require(problem.real and form.dimension == 2, "Descartes' rule needs a real binary form")
    require(
        min(rule.orders) >= 0 and sum(rule.orders) < rule.size <= form.degree,
        "the orders and size of Descartes' rule are out of range",
    )
    space = derivatives(BinarySpace.apolar(form, rule.size), *rule.orders)
    # A derivative may have a root at infinity even where no point may be.
    found = obstacle(RankProblem(form, real=True), space)
    return Bound.by(rule.size + 1, "descartes", problem=problem, rule=rule, obstacle=found)


def derivatives(space: BinarySpace, in_x: int, in_y: int) -> BinarySpace:
    powers = range(in_x, space.degree - in_y + 1)
    factors = {k: perm(k, in_x) * perm(space.degree - k, in_y) for k in powers}
    rows = [[member[k] * factor for k, factor in factors.items()] for member in space.basis]
    basis = row_basis(matrix(rows, len(powers)))
    return BinarySpace(tuple(fmpq_poly(list(row)) for row in basis), len(powers) - 1)
