"""The square or cube of a quadric q seldom has a rank as low as its catalecticant's.

Let f = c·qᵏ with q regular in n variables, so that Cat_k is invertible, of size N. If N terms give
f, their points are orthogonal under Cat_k⁻¹, and none is orthogonal to itself. That pairing is
Gegenbauer's polynomial: (n + 2)u² − 1 for k = 2 and (n + 4)u³ − 3u for k = 3, in the inner product
u of two points of length 1 under the dual of q. So the points' Gram matrix is I + S/√D, with
D = n + 2 or (n + 4)/3, and S a matrix of entries 0 and ±1. It has rank n, so −√D is an eigenvalue
of S at least N − n times. If √D is irrational then so is +√D, which needs 2(N − n) ≤ N.
"""

from math import gcd

from flint import fmpq

from starke_symbolic.algebra.matrices import rank_at_least
from starke_symbolic.algebra.monomials import count_monomials
from starke_symbolic.algebra.numbers import radical
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.ranks.rules import QuadricPower
from starke_symbolic.proof.kernel.reasons import Bound, require


def check_quadric_power(problem: RankProblem, _rule: QuadricPower) -> Bound:
    form, dimension, power = problem.form, problem.form.dimension, problem.form.degree // 2
    require(form.degree in (4, 6), "the rule for powers of a quadric needs degree 4 or 6")
    require(
        gcd(*(count for _, count in form.polynomial().factor_squarefree()[1])) == power
        and rank_at_least(form.catalecticant(1)) == dimension,
        "the form is not a power of a regular quadric",
    )
    size = count_monomials(dimension, power)
    square = fmpq(dimension + 2) if power == 2 else fmpq(dimension + 4, 3)
    require(
        size > 2 * dimension and not isinstance(radical(square, 2), fmpq),
        f"the rule for powers of a quadric says nothing in {dimension} variables",
    )
    return Bound.by(
        size + 1, "quadric_power", problem=problem, dimension=dimension, size=size, square=square
    )
