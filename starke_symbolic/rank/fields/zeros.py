"""Decompositions over any domain, at the common zeros of some apolar forms."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from random import Random

from starke_symbolic.algebra.domains import Scalars
from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.ideals import combined, multiples, slices
from starke_symbolic.algebra.matrices import dot, kernel, pivots, row_basis
from starke_symbolic.algebra.monomials import count_monomials, monomials
from starke_symbolic.algebra.numbers import ONE
from starke_symbolic.algebra.orbits import Orbit
from starke_symbolic.proof.extensions.fields.decomposition import is_allowed
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.rank.upper.sylvester import factored
from starke_symbolic.rank.zeros import as_polynomials, random_vector

Orbits = tuple[Orbit, ...]

_TRIES = 6
_MOST_MONOMIALS = 130


def at_zeros(
    problem: RankProblem, functionals: Sequence[Scalars], degree: int, random: Random
) -> Orbits | None:
    """The decomposition at the points whose values on forms of this degree span the functionals."""
    for orbit in eigenpoints(problem.form, functionals, degree, random):
        if orbit.domain.is_squarefree(orbit.polynomial):
            return _weighted(problem.form, factored(orbit)) if is_allowed(problem, orbit) else None
    return None


def _weighted(form: Form, orbits: Sequence[Orbit]) -> Orbits | None:
    """Unknown j of an orbit is the coefficient of tʲ in its weight times its polynomial's slope."""
    exponents, columns = monomials(form.dimension, form.degree), []
    orbits = [replace(orbit, over_derivative=True) for orbit in orbits]
    for orbit in orbits:
        values = [value.coeffs() for value in orbit.monomial_values(exponents)]
        sums = orbit.power_sums(orbit.size + max(map(len, values)))
        columns += [[dot(v, sums[j : j + len(v)]) for v in values] for j in range(orbit.size)]
    columns.append([-form.moment(e) for e in exponents])
    table = form.domain.matrix(columns, len(exponents)).transpose()
    solution = next((vector for vector in kernel(table) if vector[-1]), None)
    if solution is None:
        return None
    unknowns = iter(solution)
    weights = [form.domain.polynomial(islice(unknowns, orbit.size)) for orbit in orbits]
    return tuple(replace(o, weight=w) for o, w in zip(orbits, weights, strict=True) if w)


def eigenpoints(
    form: Form, functionals: Sequence[Scalars], degree: int, random: Random
) -> Iterator[Orbit]:
    """Those points, in a few random ways; some may fail to tell two points apart."""
    size, dimension, domain = len(functionals), form.dimension, form.domain
    values = slices(functionals, dimension, degree, domain)
    for reach in range(2, 2 + _TRIES):
        a, b, start = (random_vector(n, random, reach**2) for n in (dimension, dimension, size))
        chosen = pivots(*combined(values, a).rref())
        if len(chosen) < size:
            continue
        square = [
            domain.matrix([[row[k] for k in chosen] for row in v.tolist()], size) for v in values
        ]
        first, second, column = (
            combined(square, a),
            combined(square, b),
            domain.matrix([start], size).transpose(),
        )
        try:
            (*lower, _), *point = as_polynomials(first, second, column, square, domain.zeros)
        except ZeroDivisionError:
            continue
        h, one = domain.polynomial([*lower, ONE]), domain.polynomial([ONE])
        yield Orbit(h, tuple(map(domain.polynomial, point)), one, domain=domain)


def annihilator(form: Form, vectors: Sequence[Scalars], degree: int) -> Sequence[Scalars]:
    """The functionals that vanish on each variable times each of these forms of this degree."""
    exponents = monomials(form.dimension, degree)
    generators = (tuple(zip(exponents, vector, strict=True)) for vector in vectors)
    return kernel(multiples(generators, form.dimension, degree + 1, form.domain))


def of_low_rank(problem: RankProblem, random: Random) -> Orbits | None:
    """A decomposition with as many terms as the middle catalecticant has rank."""
    form, dimension = problem.form, problem.form.dimension
    ranks = form.hilbert_function
    order = ranks.index(max(ranks))
    is_level = order < form.degree and ranks[order + 1] == ranks[order]
    rows = form.divisors(form.degree - order - is_level)
    hankel = form.hankel(rows, monomials(dimension, order + is_level))
    if is_level:
        return at_zeros(problem, row_basis(hankel), order + 1, random)
    if count_monomials(dimension, order + 1) > _MOST_MONOMIALS:
        return None
    functionals = annihilator(form, kernel(hankel), order)
    is_finite = len(functionals) == ranks[order]
    return at_zeros(problem, functionals, order + 1, random) if is_finite else None
