"""Decompositions over a field, at the common zeros of some apolar forms."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from flint import fmpq

from starke_symbolic import limits
from starke_symbolic.algebra.fields import (
    FieldMatrix,
    FieldPolynomial,
    Scalars,
    field_degree,
    generator_of,
    inner,
)
from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.matrices import kernel, pivots, row_basis
from starke_symbolic.algebra.monomials import count_monomials, monomials, shifted
from starke_symbolic.algebra.number_fields import factors
from starke_symbolic.algebra.numbers import ONE, ZERO
from starke_symbolic.proof.extensions.fields.decomposition import FieldOrbit
from starke_symbolic.proof.kernel.ranks.problem import RankProblem

Orbits = list[FieldOrbit]

_TRIES = 6
_MOST_MONOMIALS = 130
_MOST_FACTORED = 100
"""The degree of a polynomial times that of its field."""


def weighted(problem: RankProblem, orbits: Orbits) -> Orbits | None:
    """The decomposition at these points, if they are allowed and there is one."""
    if not all(orbit.is_allowed(problem) for orbit in orbits):
        return None
    form, columns = problem.form, []
    orbits = [part for orbit in orbits for part in _split(orbit, form)]
    for orbit in orbits:
        h, values = orbit.polynomial, orbit.monomials(form.degree)
        for _ in range(h.degree):
            columns.append({e: value[h.degree - 1] for e, value in values.items()})
            values = {e: FieldPolynomial([ZERO, *v.coefficients]) % h for e, v in values.items()}
    columns.append(dict(form.moments))
    rows = [[column.get(e, ZERO) for column in columns] for e in sorted(set().union(*columns))]
    solutions = [v for v in kernel(FieldMatrix(rows, len(columns))) if v[-1]]  # type: ignore[arg-type]
    if not solutions:
        return None
    weights = iter(solutions[0])
    found = (
        replace(o, weight=FieldPolynomial(-next(weights) for _ in range(o.polynomial.degree)))
        for o in orbits
    )
    return [part for orbit in found if (part := _without_zero_weights(orbit)).polynomial.degree]


def _split(orbit: FieldOrbit, form: Form) -> Iterator[FieldOrbit]:
    """A point that lies in the field is shown as such."""
    generator, h = generator_of(form.moments.values()), orbit.polynomial
    size = field_degree([generator])
    for factor in factors(h, generator) if size * h.degree <= _MOST_FACTORED else [h]:
        point = [x % factor for x in orbit.point]
        if factor.degree == 1 and size > 1:
            scale = ONE / next(x[0] for x in point if x)
            yield FieldOrbit.single(ONE, [x[0] * scale for x in point])
        else:
            yield FieldOrbit(factor, point, FieldPolynomial([ONE]))


def _without_zero_weights(orbit: FieldOrbit) -> FieldOrbit:
    common = orbit.polynomial.gcd(orbit.weight) if orbit.polynomial.degree > 1 else None
    if not orbit.weight:
        common = orbit.polynomial
    if common is None:
        return orbit
    return FieldOrbit(orbit.polynomial // common, orbit.point, orbit.weight // common)


def at_zeros(
    problem: RankProblem, functionals: Sequence[Scalars], degree: int, random: Random
) -> Orbits | None:
    """The decomposition at the points whose values on forms of this degree span the functionals."""
    found = eigenpoints(functionals, problem.form.dimension, degree, random)
    orbit = next((orbit for orbit in found if orbit.polynomial.is_squarefree()), None)
    return weighted(problem, [orbit]) if orbit else None


def eigenpoints(
    functionals: Sequence[Scalars], dimension: int, degree: int, random: Random
) -> Iterator[FieldOrbit]:
    """Those points, in a few random ways; some may fail to tell two points apart.

    If the points are independent one degree lower, their coordinates over a linear form's value are
    the eigenvalues of commuting matrices, and so are polynomials in a general one of those.
    """
    size = len(functionals)
    place = {exponent: j for j, exponent in enumerate(monomials(dimension, degree))}
    lower = monomials(dimension, degree - 1)
    slices = [
        [[row[place[shifted(e, j)]] for j in range(dimension)] for e in lower]
        for row in functionals
    ]
    for reach in range(2, 2 + _TRIES):
        a, b, start = (random_vector(n, random, reach**2) for n in (dimension, dimension, size))
        chart = FieldMatrix([[inner(a, entry) for entry in row] for row in slices], len(lower))
        chosen = pivots(*chart.rref())  # type: ignore[arg-type]
        if len(chosen) < size:
            continue
        table = [
            [chart[i, k] for k in chosen] + [row[k][j] for j in range(dimension) for k in chosen]
            for i, row in enumerate(slices)
        ]
        solved = FieldMatrix(table, size * (dimension + 1)).rref()[0].rows
        general = [[inner(b, row[size + k :: size]) for k in range(size)] for row in solved]
        vectors: list[Scalars] = [start]
        for _ in range(size):
            vectors.append([inner(row, vectors[-1]) for row in general])
        for j in range(1, dimension + 1):
            vectors.append([inner(row[j * size : (j + 1) * size], start) for row in solved])
        basis, count = FieldMatrix(list(zip(*vectors, strict=True)), len(vectors)).rref()
        if count == size and basis[size - 1, size - 1]:
            power, *point = ([row[j] for row in basis.rows] for j in range(size, len(vectors)))
            h = FieldPolynomial([*(-c for c in power), ONE])
            yield FieldOrbit(h, list(map(FieldPolynomial, point)), FieldPolynomial([ONE]))


def annihilator(forms: Sequence[Scalars], dimension: int, degree: int) -> Sequence[Scalars]:
    """The functionals that vanish on each variable times each of these forms of this degree."""
    above, own = monomials(dimension, degree + 1), monomials(dimension, degree)
    limits.MATRIX_ENTRIES.enforce(len(forms) * dimension * len(above))
    multiples = (
        {shifted(e, j): c for e, c in zip(own, form, strict=True)}
        for form in forms
        for j in range(dimension)
    )
    rows = [[multiple.get(e, ZERO) for e in above] for multiple in multiples]
    return kernel(FieldMatrix(rows, len(above)))  # type: ignore[arg-type]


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
    functionals = annihilator(kernel(hankel), dimension, order)
    is_finite = len(functionals) == ranks[order]
    return at_zeros(problem, functionals, order + 1, random) if is_finite else None


def random_vector(size: int, random: Random, reach: int) -> list[fmpq]:
    return [fmpq(random.randint(1, reach) * random.choice((-1, 1))) for _ in range(size)]
