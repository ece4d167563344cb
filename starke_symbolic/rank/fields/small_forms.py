"""Binary forms and ternary cubics over a number field. A rational form nearby suggests points."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, combinations, islice, product
from math import tan
from random import Random

from flint import fmpq

from starke_symbolic.algebra.binary import BinarySpace
from starke_symbolic.algebra.decimals import short_rational
from starke_symbolic.algebra.domains import Scalar, Scalars, inner
from starke_symbolic.algebra.field_polynomials import FieldPolynomial
from starke_symbolic.algebra.forms import domain_of
from starke_symbolic.algebra.matrices import kernel, primitive, rank
from starke_symbolic.algebra.monomials import monomial_value, monomials
from starke_symbolic.algebra.number_fields import embedded, in_one_field, roots_of, value_of
from starke_symbolic.algebra.numbers import ONE
from starke_symbolic.algebra.orbits import Orbit
from starke_symbolic.effort import report
from starke_symbolic.proof.kernel.ranks.decomposition import check_decomposition
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.rank.fields.zeros import Orbits, annihilator, at_zeros, eigenpoints
from starke_symbolic.rank.parts import Bounds
from starke_symbolic.rank.upper import sylvester
from starke_symbolic.rank.zeros import random_vector

Narrow = Callable[[RankProblem], Iterator[Bounds]]

_TRIES = 25


def _nearby(problem: RankProblem, digits: int) -> RankProblem:
    """A rational form close to this one. Points that are real and distinct stay so nearby."""
    return replace(problem, form=problem.form.converted(partial(short_rational, digits=digits)))


def _nearby_points(problem: RankProblem, narrow: Narrow) -> Iterator[list[list[fmpq]]]:
    for digits in (4, 12, 40) if problem.real else ():
        near = _nearby(problem, digits)
        terms = check_decomposition(near, deque(narrow(near), maxlen=1)[0].decomposition)
        yield [[short_rational(x, digits) for x in term.point] for term in terms]


def by_sylvester(problem: RankProblem, size: int, random: Random, narrow: Narrow) -> Orbits | None:
    """The roots of an apolar form of this degree."""
    space = BinarySpace.apolar(problem.form, size)
    spare = len(space.basis) - 1
    found = sylvester.with_small_points(problem, size)
    if found or spare < 1:
        return found
    if not problem.real:
        return sylvester.in_cells(problem, space, random)

    def choices() -> Iterator[Scalars]:
        for points in _nearby_points(problem, narrow):
            if len(points) > size:
                break
            yield from islice(combinations([x / y for x, y in points if y], spare), _TRIES)
        for _ in range(4 * _TRIES):
            yield [fmpq(round(64 * tan(random.uniform(-1.5, 1.5))), 64) for _ in range(spare)]

    if found := sylvester.by_real_members(problem, size, random):
        return found
    for nodes in choices():
        report(f"looking for {size} points")
        member = sylvester.member_through(space, nodes)
        if member.splits(real=True, finite=problem.affine):
            return sylvester.weighted(problem.form, sylvester.orbits_of(member))
    return None


def by_pencils(problem: RankProblem, random: Random, narrow: Narrow | None) -> Orbits | None:
    """Four points for a ternary cubic: the base of the pencil of apolar conics through one."""
    form = problem.form
    hankel = form.hankel(monomials(3, 1), monomials(3, 2))
    # If the conics have a common zero, every pencil has it among its base points.
    if rank(hankel) < 3 or len(annihilator(form, kernel(hankel), 2)) > 1:
        return None
    grid = (tuple(map(fmpq, x)) for x in product((1, 0, -1, 2), repeat=3) if any(x))
    points: Iterator[Scalars] = islice(dict.fromkeys(map(primitive, grid)), _TRIES if narrow else 6)
    if narrow:
        others = (random_vector(3, random, 2 + reach) for reach in range(_TRIES))
        points = chain(points, chain.from_iterable(_nearby_points(problem, narrow)), others)
    # A trial over the rationals costs far less than one in a large field.
    is_costly = problem.real and form.domain.degree > 2
    trial = _nearby(problem, 15) if is_costly else None
    for point in points:
        report("going through the pencils of apolar conics")
        if trial and not _through(trial, point, random):
            continue
        if found := _through(problem, point, random):
            return found
    return None


def _through(problem: RankProblem, point: Scalars, random: Random) -> Orbits | None:
    form, conics = problem.form, monomials(3, 2)
    rows = form.hankel(monomials(3, 1), conics).tolist()
    table = form.domain.matrix([*rows, [monomial_value(e, point) for e in conics]], len(conics))
    functionals = annihilator(form, kernel(table), 2)
    return at_zeros(problem, functionals, 3, random) if len(functionals) == 4 else None


def without_a_cube(problem: RankProblem, random: Random) -> tuple[Scalar, Orbit] | None:
    """If a ternary cubic is a cube plus a binary cubic: the generator's image, and the cube.

    The cube's point is a simple common zero of the apolar conics, and its square is a derivative.
    That point may need a larger field.
    """
    form, conics = problem.form, monomials(3, 2)
    hankel = form.hankel(monomials(3, 1), conics)
    functionals = annihilator(form, kernel(hankel), 2)
    for orbit in eigenpoints(form, functionals, 3, random) if len(functionals) == 3 else ():
        h = orbit.polynomial
        repeated = h.gcd(h.derivative())
        if repeated.degree() == 2:
            continue
        simple = min(form.domain.factors(h // (repeated * repeated)), key=lambda g: g.degree())
        image, value = form.domain.generator, -simple[0]
        if simple.degree() > 1:
            root = max(roots_of(simple), key=lambda root: root.is_real)
            image, value = in_one_field([image, value_of(root)])
        field, in_larger = domain_of([image]), partial(embedded, image=image)
        point = [FieldPolynomial(map(in_larger, x.coeffs()))(value) for x in orbit.point]
        columns = zip(hankel.transpose().tolist(), conics, strict=True)
        table = [[*map(in_larger, column), monomial_value(e, point)] for column, e in columns]
        for *direction, scale in kernel(field.matrix(table, 4)):
            if along := inner(direction, point):
                return image, Orbit.rational(point, -scale / along, field)
    return None


def with_more_points(problem: RankProblem, more: int, random: Random) -> Orbits | None:
    """Taking away almost any cube or two leaves a ternary cubic of rank 4."""
    for reach in range(1, _TRIES):
        points = [random_vector(3, random, reach) for _ in range(more)]
        signs = [random.choice((-ONE, ONE)) for _ in points]
        pairs = zip(points, signs, strict=True)
        chosen = [Orbit.rational(*pair, problem.form.domain) for pair in pairs]
        rest = sum((orbit.form(3) * -ONE for orbit in chosen), problem.form)
        if found := by_pencils(replace(problem, form=rest), random, None):
            return (*chosen, *found)
    return None
