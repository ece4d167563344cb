"""Forms of small border rank, whose catalecticant's kernel has multiple or complex zeros.

Where the zeros are a curvilinear scheme, their coordinates are polynomials x(t) modulo some h. Each
factor of h gives a rational curve x(t) of a least degree e. That part of the form is then a binary
form of degree e·p, and each of its terms is a point on the curve. See Ballico and Bernardi,
Curvilinear schemes and maximum rank of forms.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from random import Random

from flint import fmpq_poly

from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.matrices import kernel, matrix, solve
from starke_symbolic.algebra.monomials import monomials
from starke_symbolic.algebra.orbits import Orbit, T
from starke_symbolic.proof.kernel.ranks.curvilinear import on_the_line
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.ranks.rules import Curvilinear
from starke_symbolic.rank.parts import LowerBound, is_allowed
from starke_symbolic.rank.state import Found, Search
from starke_symbolic.rank.to_witnesses import written
from starke_symbolic.rank.upper.sylvester import with_random_points, with_small_points
from starke_symbolic.rank.zeros import CommonZeros, as_a_curve

_MOST_ZEROS = 12
_MOST_BINARY_DEGREE = 60


def on_curves(search: Search, zeros: CommonZeros) -> Iterator[Found]:
    problem, random = search.problem, search.random
    if not zeros.slices or zeros.slices[0].nrows() > _MOST_ZEROS:
        return
    curve = as_a_curve(zeros.slices, random)
    if curve is None:
        return
    whole, *point = curve
    scheme = Orbit(whole, tuple(point), T**0, over_derivative=True)
    on_line = on_the_line(scheme, real=problem.real)
    weighted = [] if on_line == T**0 else _weighted(problem.form, [scheme])
    if not weighted:
        return
    stated = written(weighted[0], tuple(whole.coeffs()))
    yield LowerBound.attempt(problem, Curvilinear(stated.polynomial, stated.weight, stated.point))
    # One curve for all that is on the line, one for each factor, or one for everything.
    line = on_line or T**0
    apart = [factor**count for factor, count in (whole // line).factor()[1]]
    if line.degree() > 0:
        apart.insert(0, line)
    for pieces in (apart, [whole]):
        curves = _weighted(problem.form, [_least_curve(piece, point) for piece in pieces])
        parts = [list(_terms(problem, each, random)) for each in curves]
        found = tuple(chain(*parts))
        if all(parts) and is_allowed(problem, found):
            yield found


def _weighted(form: Form, curves: list[Orbit]) -> list[Orbit]:
    """Those that the form needs; none if it does not lie on them."""
    columns = [replace(c, weight=T**j).form(form.degree) for c in curves for j in range(c.size)]
    exponents = monomials(form.dimension, form.degree)
    table = matrix([[column.moment(e) for column in columns] for e in exponents], len(columns))
    unknowns = iter(solve(table, list(map(form.moment, exponents))) or ())
    weights = [fmpq_poly(list(islice(unknowns, curve.size))) for curve in curves]
    return [replace(curve, weight=w) for curve, w in zip(curves, weights, strict=True) if w]


def _least_curve(modulus: fmpq_poly, point: list[fmpq_poly]) -> Orbit:
    """The point times a unit modulo the polynomial, so as to have the least degree."""
    size = modulus.degree()
    # The roots get the mean 0, which shortens the numbers.
    shift = T - modulus[size - 1] / (size * modulus[size])
    point, modulus = [(x % modulus)(shift) for x in point], modulus(shift)
    shifts = [[x * T**j % modulus for j in range(size)] for x in point]
    for degree in range(size):
        high = [[x[k] for x in row] for row in shifts for k in range(degree + 1, size)]
        units = [fmpq_poly(list(vector)) for vector in kernel(matrix(high, size))]
        unit = next((u for u in (*units, sum(units, 0 * T)) if u.gcd(modulus).is_one()), None)
        if unit:
            point = [x * unit % modulus for x in point]
            break
    return Orbit(modulus, tuple(point), fmpq_poly([1]), over_derivative=True)


def _terms(problem: RankProblem, curve: Orbit, random: Random) -> Iterator[Orbit]:
    order = max(x.degree() for x in curve.point)
    degree = order * problem.form.degree
    if order == 0:
        yield Orbit.rational(curve.rational_point, curve.power_sums(1)[0])
    elif degree <= _MOST_BINARY_DEGREE:
        moments = zip(monomials(2, degree)[::-1], curve.power_sums(degree + 1), strict=True)
        binary = RankProblem(Form(2, degree, {e: m for e, m in moments if m}), problem.real)
        found = (
            with_small_points(binary, size) or with_random_points(binary, size, 3, random)
            for size in (curve.size, degree + 2 - curve.size, degree)
        )
        for orbit in next(filter(None, found), ()):
            a, b = orbit.point
            powers = [a**k * b ** (order - k) for k in range(order + 1)]
            point = (sum(map(fmpq_poly.__mul__, powers, x.coeffs()), 0 * T) for x in curve.point)
            yield replace(orbit, point=tuple(x % orbit.polynomial for x in point))
