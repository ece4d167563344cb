"""Exact terms: rational ones, and those at the roots of one polynomial.

If h is irreducible over Q, then Σ w(t)·x(t)^β over its roots is the trace of w·x^β in Q[t]/h, and
an element of Q[t]/h vanishes at one root only if it is 0.
"""

from flint import fmpq_poly

from starke_symbolic import limits
from starke_symbolic.algebra.numbers import algebraic, unexpanded
from starke_symbolic.algebra.orbits import Orbit
from starke_symbolic.algebra.roots import Root
from starke_symbolic.proof.kernel.ranks.witnesses import RationalTerm, RootTerms, Term
from starke_symbolic.proof.kernel.reasons import require


def read_orbit(witness: RationalTerm | RootTerms, dimension: int) -> Orbit:
    require(len(witness.point) == dimension, f"a point does not have {dimension} coordinates")
    if isinstance(witness, RationalTerm):
        return Orbit.rational(witness.point, witness.weight)
    polynomial = fmpq_poly(list(witness.polynomial))
    size = polynomial.degree()
    limits.FIELD_DEGREE.enforce(size)
    require(size >= 2, "the polynomial of a set of roots has degree less than 2")
    counts = [count for _, count in polynomial.factor()[1]]
    require(counts == [1], "the polynomial of a set of roots is not irreducible")
    reduced = all(len(element) <= size for element in (witness.weight, *witness.point))
    require(reduced, "a weight or coordinate is not reduced modulo its polynomial")
    point = tuple(fmpq_poly(list(coordinate)) for coordinate in witness.point)
    return Orbit(polynomial, point, fmpq_poly(list(witness.weight)), witness.over_derivative)


def orbit_terms(orbit: Orbit) -> list[Term]:
    if orbit.size == 1:
        return [Term(orbit.weight[0], orbit.rational_point, is_real=True)]
    coefficients = tuple(orbit.polynomial.coeffs())
    return [_term_at(Root(coefficients, index), orbit) for index in range(orbit.size)]


def _term_at(root: Root, orbit: Orbit) -> Term:
    weight, point = algebraic(root, orbit.weight), [algebraic(root, x) for x in orbit.point]
    if orbit.over_derivative:
        # Arithmetic in the field would swell these numbers, so from here on it is done in balls.
        weight = unexpanded(weight) / unexpanded(algebraic(root, orbit.polynomial.derivative()))
        point = list(map(unexpanded, point))
    return Term(weight, tuple(point), root.is_real)
