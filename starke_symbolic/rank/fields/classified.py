"""Decompositions over a field for the forms whose rank proof/fields/classification.py knows."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, combinations, count, islice, product
from math import tan
from random import Random

from flint import fmpq

from starke_symbolic.algebra.decimals import short_rational
from starke_symbolic.algebra.fields import (
    FieldMatrix,
    FieldPolynomial,
    Scalar,
    Scalars,
    combination,
    embedded,
    field_degree,
    inner,
)
from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.matrices import identity, kernel, primitive, rank
from starke_symbolic.algebra.monomials import monomial_value, monomials
from starke_symbolic.algebra.number_fields import factors, in_one_field, roots_of, value_of
from starke_symbolic.algebra.numbers import ONE, ZERO
from starke_symbolic.effort import report
from starke_symbolic.proof.extensions.fields.apolar_space import ApolarSpace, real_members
from starke_symbolic.proof.extensions.fields.classification import classify, essential
from starke_symbolic.proof.extensions.fields.decomposition import FieldOrbit
from starke_symbolic.proof.extensions.fields.polars import OutOfReach
from starke_symbolic.proof.kernel.ranks.decomposition import check_decomposition
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.ranks.rules import Classification
from starke_symbolic.rank.fields.zeros import (
    Orbits,
    annihilator,
    at_zeros,
    eigenpoints,
    random_vector,
    weighted,
)
from starke_symbolic.rank.parts import Bounds, LowerBound

Narrow = Callable[[RankProblem], Iterator[Bounds]]

_QUICK_DEGREE = 6
_TRIES = 25
_MANY_POINTS = 8


def classifications(problem: RankProblem) -> Iterator[tuple[LowerBound, int | None]]:
    """The classification's bounds; then tighter ones, if apolar forms are left to go through."""
    sizes = None if problem.form.degree <= _QUICK_DEGREE else ()
    if found := classify(problem, sizes):
        yield LowerBound(found[0].value, Classification(sizes)), found[1]
        if sizes == () and found[0].value != found[1] and (found := classify(problem)):
            # The checker need not go through the sizes that these two settle.
            lower, upper = found[0].value, found[1] or 0
            yield LowerBound(lower, Classification((lower - 1, upper))), upper


def completed_squares(problem: RankProblem, random: Random) -> Orbits:
    """Lagrange's reduction, for degree 2; a linear form is one term already."""
    form, found = problem.form, []
    axes = identity(form.dimension)

    def is_finite(rest: Form) -> bool:
        return not (problem.affine and rest.moments) or essential(replace(problem, form=rest))[2]

    if not is_finite(form):
        found.append(FieldOrbit.single(-ONE, list(axes[-1])))
        form -= found[0].form(form.degree)
    while form.moments:
        report("completing squares")
        sums = ([a + b for a, b in zip(*pair, strict=True)] for pair in combinations(axes, 2))
        others = (random_vector(form.dimension, random, reach) for reach in count(2))
        for direction in chain(axes, sums, others):
            linear = form.derivative(direction) if form.degree == 2 else form
            point = [linear.moment(e) for e in monomials(form.dimension, 1)]
            value = linear(*direction) if form.degree == 2 else ONE
            if value and (point[-1] or not problem.affine):
                scale = ONE / value
                term = FieldOrbit.single(value, [x * scale for x in point])
                if is_finite(rest := form - term.form(form.degree)):
                    break
        form, found = rest, [*found, term]
    return found


def _nearby(problem: RankProblem, digits: int) -> RankProblem:
    """A rational form close to this one. Points that are real and distinct stay so nearby."""
    moments = {e: short_rational(m, digits) for e, m in problem.form.moments.items()}
    return replace(problem, form=replace(problem.form, moments=moments))


def _nearby_points(problem: RankProblem, narrow: Narrow) -> Iterator[list[list[fmpq]]]:
    for digits in (4, 12, 40) if problem.real else ():
        near = _nearby(problem, digits)
        terms = check_decomposition(near, deque(narrow(near), maxlen=1)[0].decomposition)
        yield [[short_rational(x, digits) for x in term.point] for term in terms]


def by_sylvester(
    problem: RankProblem, size: int, random: Random, narrow: Narrow | None
) -> Orbits | None:
    """The roots of an apolar form of this degree. Without `narrow`, only small ones are chosen."""
    space = ApolarSpace.of(problem.form, size)
    spare = len(space.basis) - 1

    def through(nodes: Sequence[fmpq]) -> FieldPolynomial:
        values = FieldMatrix([[b(t) for b in space.basis] for t in nodes], spare + 1)
        return combination(kernel(values)[-1], space.basis)  # type: ignore[arg-type]

    def members() -> Iterator[FieldPolynomial]:
        small = [fmpq((k + 1) // 2 * (-1) ** (k + 1)) for k in range(spare + 5)]
        yield from map(through, islice(combinations(small, spare), _TRIES))
        if narrow is None or not spare:
            return
        is_decided = False
        with suppress(OutOfReach):
            is_moving = problem.real and space.basis[-1].degree == size
            for member in real_members(problem.form, size) if is_moving else ():
                # A root may be at infinity, or a weight 0, and a small enough nudge mends that.
                yield member
                for bits in (4, 16, 64, 256):
                    steps = [fmpq(random.randint(1, 9), 2**bits) for _ in space.basis]
                    yield member + combination(steps, space.basis)
            is_decided = is_moving
        for points in _nearby_points(problem, narrow):
            if len(points) > size and not is_decided:
                break
            nodes = [x / y for x, y in points if y]
            yield from map(through, islice(combinations(nodes, spare), _TRIES))
        for _ in range(4 * _TRIES):
            yield through([fmpq(round(64 * tan(random.uniform(-1.5, 1.5))), 64) for _ in small[5:]])

    for member in members():
        report(f"looking for {size} points")
        h = (member * space.common).monic()
        if h.degree >= size - 1:
            one = FieldPolynomial([ONE])
            orbits = [FieldOrbit(h, [FieldPolynomial([ZERO, ONE]), one], one)] * (h.degree > 0)
            orbits += [FieldOrbit.single(ONE, [ONE, ZERO])] * (size - h.degree)
            if _MANY_POINTS < size == h.degree <= problem.form.degree:
                orbit = replace(orbits[0], weight=_residues(problem.form, h))
                if orbit.is_allowed(problem) and h.gcd(orbit.weight).degree == 0:
                    return [orbit]
            elif found := weighted(problem, orbits):
                return found
    return None


def _residues(form: Form, h: FieldPolynomial) -> FieldPolynomial:
    """The numerator n for which n/h has the moments as its series in 1/s; no system is solved."""
    moments = [form.moment((k, form.degree - k)) for k in range(h.degree)]
    tails = (h.coefficients[k + 1 :] for k in range(h.degree))
    return FieldPolynomial(inner(tail, moments[: len(tail)]) for tail in tails)


def by_pencils(problem: RankProblem, random: Random, narrow: Narrow | None) -> Orbits | None:
    """Four points for a ternary cubic: the base of the pencil of apolar conics through one."""
    form, conics = problem.form, monomials(3, 2)
    hankel = form.hankel(monomials(3, 1), conics)
    # If the conics have a common zero, every pencil has it among its base points.
    if rank(hankel) < 3 or len(annihilator(kernel(hankel), 3, 2)) > 1:
        return None
    grid = (tuple(map(fmpq, x)) for x in product((1, 0, -1, 2), repeat=3) if any(x))
    points: Iterator[Scalars] = islice(dict.fromkeys(map(primitive, grid)), _TRIES if narrow else 6)
    if narrow:
        others = (random_vector(3, random, 2 + reach) for reach in range(_TRIES))
        points = chain(points, chain.from_iterable(_nearby_points(problem, narrow)), others)
    # A trial over the rationals costs far less than one in a large field.
    is_costly = problem.real and field_degree(form.moments.values()) > 2
    trials = [_nearby(problem, 15), problem] if is_costly else [problem]
    for point in points:
        report("going through the pencils of apolar conics")
        if all(found := _through(each, point, random) for each in trials):
            return found
    return None


def _through(problem: RankProblem, point: Scalars, random: Random) -> Orbits | None:
    conics = monomials(3, 2)
    rows = problem.form.hankel(monomials(3, 1), conics).tolist()
    table = FieldMatrix([*rows, [ONE * monomial_value(e, point) for e in conics]], len(conics))
    functionals = annihilator(kernel(table), 3, 2)  # type: ignore[arg-type]
    return at_zeros(problem, functionals, 3, random) if len(functionals) == 4 else None


def without_a_cube(
    problem: RankProblem, generator: Scalar, random: Random
) -> tuple[Scalar, FieldOrbit] | None:
    """If a ternary cubic is a cube plus a binary cubic: the generator's image, and the cube.

    The cube's point is a simple common zero of the apolar conics, and its square is a derivative.
    That point may need a larger field.
    """
    form = problem.form
    hankel = form.hankel(monomials(3, 1), monomials(3, 2))
    functionals = annihilator(kernel(hankel), 3, 2)
    for orbit in eigenpoints(functionals, 3, 3, random) if len(functionals) == 3 else ():
        h = orbit.polynomial
        repeated = h.gcd(h.derivative())
        if repeated.degree == 2:
            continue
        simple = min(factors(h // (repeated * repeated), generator), key=lambda g: g.degree)
        image, value = generator, -simple[0]
        if simple.degree > 1:
            root = max(roots_of(simple), key=lambda root: root.is_real)
            image, value = in_one_field([generator, value_of(root)])
        point = [
            FieldPolynomial(embedded(c, image) for c in x.coefficients)(value) for x in orbit.point
        ]
        square = FieldOrbit.single(ONE, point).form(2)
        table = [
            [*(embedded(c, image) for c in column), square.moment(e)]
            for column, e in zip(zip(*hankel.tolist(), strict=True), monomials(3, 2), strict=True)
        ]
        for *direction, scale in kernel(FieldMatrix(table, 4)):  # type: ignore[arg-type]
            if along := inner(direction, point):
                return image, FieldOrbit.single(-scale / along, point)
    return None


def with_more_points(problem: RankProblem, more: int, random: Random) -> Orbits | None:
    """Taking away almost any cube or two leaves a ternary cubic of rank 4."""
    for reach in range(1, _TRIES):
        points = [random_vector(3, random, reach) for _ in range(more)]
        chosen = [FieldOrbit.single(fmpq(random.choice((-1, 1))), point) for point in points]
        rest = sum((orbit.form(3) * -ONE for orbit in chosen), problem.form)
        if found := by_pencils(replace(problem, form=rest), random, None):
            return [*chosen, *found]
    return None
