"""Points where n − 1 apolar forms meet. If they are distinct, they decompose the form."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from math import prod
from random import Random

from flint import fmpq_mpoly

from starke_symbolic.algebra.forms import Form, ring
from starke_symbolic.algebra.ideals import apolar_generators, multiples
from starke_symbolic.algebra.matrices import kernel, row_basis, short_basis
from starke_symbolic.algebra.monomials import count_monomials, monomials
from starke_symbolic.algebra.orbits import Orbit
from starke_symbolic.effort import report
from starke_symbolic.rank.parts import Parts, is_allowed, size
from starke_symbolic.rank.state import Found, Search
from starke_symbolic.rank.upper.weights import fit_weights
from starke_symbolic.rank.zeros import as_a_curve, common_zeros

_MOST_MONOMIALS, _MOST_BITS, _MOST_POINTS = 400, 200, 40
_SPARE_GENERATORS = 2
_TRIES = 6


def by_intersections(search: Search) -> Iterator[Found]:
    """Only where that would settle the rank, since such points are seldom real or short."""
    problem, form = search.problem, search.problem.form
    if (
        problem.real
        or search.lower.value > _MOST_POINTS
        or count_monomials(form.dimension, form.degree + 1) > _MOST_MONOMIALS
        or max(moment.height_bits() for moment in form.moments.values()) > _MOST_BITS
    ):
        return
    generators = apolar_generators(form)[: form.dimension + _SPARE_GENERATORS]
    choices = {}
    for some in reversed(list(combinations(generators, form.dimension - 1))):
        degrees = tuple(int(g.total_degree()) for g in some)
        if prod(degrees) == search.lower.value:
            choices[degrees] = some
    for degrees, some in choices.items():
        report("intersecting apolar forms")
        # The generators as they are give the shortest numbers; general ones give distinct points.
        for members in (some, *islice(_general(form, degrees, search.random), _TRIES)):
            found = _at_the_zeros(form, members, search.random) if all(members) else None
            if found and is_allowed(problem, found):
                yield found


def _general(form: Form, degrees: tuple[int, ...], random: Random) -> Iterator[list[fmpq_mpoly]]:
    bases, zero = {k: _short_basis(form, k) for k in degrees}, ring(form.dimension).constant(0)
    while True:
        yield [sum((g * random.randint(-1, 1) for g in bases[k]), zero) for k in degrees]


def _short_basis(form: Form, degree: int) -> list[fmpq_mpoly]:
    exponents, space = monomials(form.dimension, degree), ring(form.dimension)
    rows = short_basis(kernel(form.hankel(form.divisors(form.degree - degree), exponents)))
    return [space.from_dict(dict(zip(exponents, row, strict=True))) for row in rows]


def _at_the_zeros(form: Form, members: Sequence[fmpq_mpoly], random: Random) -> Parts | None:
    top, space = max(int(g.total_degree()) for g in members), ring(form.dimension)
    exponents = monomials(form.dimension, top)
    rows = row_basis(multiples(members, form.dimension, top))
    forms = [space.from_dict(dict(zip(exponents, row, strict=True))) for row in rows]
    zeros = common_zeros(forms, random)
    curve = as_a_curve(zeros.slices, random) if zeros and zeros.slices else None
    if not curve:
        return None
    orbits = Orbit.split(curve[0], curve[1:])
    return fit_weights(form, orbits) if size(orbits) == curve[0].degree() else None
