"""Narrowing the bounds on a rank over a number field, or over Q(t) on a region."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, combinations, islice
from random import Random

from flint import fmpq
from msgspec import structs

from starke_symbolic import limits
from starke_symbolic.algebra.domains import Scalar, quotient
from starke_symbolic.algebra.forms import Form, domain_of
from starke_symbolic.algebra.matrices import Vector, identity
from starke_symbolic.algebra.number_fields import embedded
from starke_symbolic.algebra.numbers import ONE, ZERO
from starke_symbolic.algebra.orbits import Orbit
from starke_symbolic.certificates.classification import Classified, classified
from starke_symbolic.effort import report
from starke_symbolic.errors import InputError, LimitError
from starke_symbolic.proof.extensions.fields.classification import without_factor
from starke_symbolic.proof.extensions.fields.decomposition import is_allowed
from starke_symbolic.proof.kernel.ranks import rules
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.ranks.witnesses import (
    Decomposition,
    Extension,
    FieldTerms,
    Multiple,
    QuotientRows,
    RationalTerm,
)
from starke_symbolic.rank.essential import Reduction, essential
from starke_symbolic.rank.fields import small_forms
from starke_symbolic.rank.fields.small_forms import Narrow
from starke_symbolic.rank.fields.zeros import Orbits, of_low_rank
from starke_symbolic.rank.lower.arguments import koszul_rules
from starke_symbolic.rank.parts import Bounds, LowerBound
from starke_symbolic.rank.state import is_slow_to_start
from starke_symbolic.rank.upper.interpolation import interpolate
from starke_symbolic.rank.upper.quadratic import diagonalize
from starke_symbolic.rank.upper.sylvester import with_small_points

Sized = tuple[int, Decomposition]

_GENERAL_VALUE = fmpq(101, 37)
_QUICK_DEGREE = 6
_MOST_DIRECTIONS = 21
_MOST_KOSZUL_ENTRIES = 5000
_MOST_MOMENTS = 200
"""Past this, a rule that takes many ranks in Python's arithmetic costs more than it is worth."""


def narrow_over_field(problem: RankProblem, seed: int, narrow: Narrow) -> Iterator[Bounds]:
    """Ever tighter bounds. `narrow` gives those of a rational form."""
    form = problem.form
    if problem.real and not form.domain.is_real:
        raise InputError(
            "the target's coefficients are not all real, so it has only a complex rank; ask for "
            "that with --field complex"
        )
    parts = form.rational_parts()
    if len(parts) == 1:
        ((factor, summand),) = parts
        for found in narrow(without_factor(problem)[0]):
            witness = Multiple(_stated(factor), summand.terms, found.decomposition)
            proof = rules.RationalMultiple(found.lower.proof)
            yield Bounds(LowerBound(found.lower.value, proof), found.upper, (witness,))
        return
    best: Bounds | None = None
    lower = LowerBound.by(problem, rules.Flattening(form.degree // 2))
    for each in _improvements(problem, lower.value, seed, narrow):
        if isinstance(each, LowerBound):
            lower = max(lower, each)
            if best is not None and lower > best.lower:
                best = replace(best, lower=lower)
                yield best
        elif best is None or each[0] < best.upper:
            best = Bounds(lower, *each)
            yield best
        if best is not None and best.upper <= lower.value:
            return


def _improvements(
    problem: RankProblem, lower: int, seed: int, narrow: Narrow
) -> Iterator[LowerBound | Sized]:
    form = problem.form
    if problem.affine:
        finite = LowerBound.by(problem, rules.FinitePoints())
        lower = max(lower, finite.value)
        yield finite
    if not form.domain.is_family and form.degree > 2 and is_slow_to_start(form, lower):
        yield _interpolated(problem)
    most = None
    for known in classifications(problem):
        lower, most = max(lower, known.lower), known.upper
        yield LowerBound(known.lower, structs.replace(known.rule, split=()))
        if most is not None and lower < most:
            # Going through apolar forms takes a while, so a time limit finds an answer before it.
            yield next(decompositions(problem, lower, most, Random(seed), narrow))
    enough = max(lower, most or 0)
    for size, decomposition in decompositions(problem, lower, enough, Random(seed), narrow):
        yield size, decomposition
        if size <= enough:
            return
    for rule in _rules(form, Random(seed)) if len(form.moments) <= _MOST_MOMENTS else ():
        report("trying special directions")
        if bound := LowerBound.attempt(problem, rule):
            yield bound


def _rules(form: Form, random: Random) -> Iterator[rules.LowerProof]:
    axes = identity(form.dimension)
    directional = chain(map(rules.Operator.along, axes), map(rules.Colon, combinations(axes, 2)))
    yield from islice(directional, _MOST_DIRECTIONS)
    # In a family, each further rank that is taken may cut a case in two.
    if not form.domain.is_family:
        flattenings = koszul_rules(form, range(form.dimension), random, _MOST_KOSZUL_ENTRIES)
        yield from (rule for _, rule in flattenings)
        yield from map(rules.Line, axes) if form.dimension == 3 else ()


def classifications(problem: RankProblem) -> Iterator[Classified]:
    """The classification's bounds; then tighter ones, if apolar forms are left to go through."""
    every_size = range(limits.DEGREE.most)
    for sizes in [every_size] if problem.form.degree <= _QUICK_DEGREE else [range(0), every_size]:
        found = classified(problem, sizes)
        if found is None:
            return
        yield found
        if found.lower == found.upper:
            return


def decompositions(
    problem: RankProblem, lower: int, enough: int, random: Random, narrow: Narrow
) -> Iterator[Sized]:
    """The rank is at least `lower`, and at most `enough` if that is more."""
    reduction = essential(problem)
    core = reduction.problem.form
    for orbits in filter(None, _of_essential(reduction.problem, lower, enough, random, narrow)):
        yield _witnesses(_lifted(orbits, reduction))
    if (core.dimension, core.degree) == (3, 3) and not core.domain.is_family:
        yield from _of_special_cubic(problem, reduction, lower, random, narrow)
    interpolated = _interpolated(problem)
    yield interpolated
    size, multiples = 0, []
    for factor, part in problem.form.rational_parts():
        found = deque(narrow(replace(problem, form=part)), maxlen=1)[0]
        multiples.append(Multiple(_stated(factor), part.terms, found.decomposition))
        size += found.upper
        if size >= interpolated[0]:
            return
    yield size, tuple(multiples)


def _interpolated(problem: RankProblem) -> Sized:
    """Rational forms that are interpolated on one grid share their points."""
    domain = problem.form.domain
    weights: defaultdict[Vector, Scalar] = defaultdict(lambda: ZERO)
    for factor, part in problem.form.rational_parts():
        # A member of a family that lacks a part deserves a case of its own.
        domain.require_nonzero(factor)
        for orbit in interpolate(replace(problem, form=part)):
            weights[orbit.rational_point] += factor * orbit.weight[0]
    terms = tuple(_witness(Orbit.rational(x, w, domain)) for x, w in weights.items() if w)
    return len(terms), terms


def _of_essential(
    core: RankProblem, lower: int, enough: int, random: Random, narrow: Narrow
) -> Iterator[Orbits | None]:
    form, domain = core.form, core.form.domain
    if form.dimension == 1:
        yield (Orbit.rational([ONE], form.moment((form.degree,)), domain),)
    elif form.degree == 1:
        # Its own point is at infinity, and is the difference of two that are not.
        end = Orbit.rational([form.moment((1, 0)), ONE], ONE, domain)
        yield Orbit.rational([ZERO, ONE], -ONE, domain), end
    elif form.degree == 2:
        yield diagonalize(core, random)
    # A family's points that are chosen at will stay real only for a while, and so are not tried.
    elif form.dimension == 2 and not domain.is_family:
        size, found = lower, with_small_points(core, lower)
        while not found and size <= max(form.degree, enough):
            size += 1
            found = with_small_points(core, size)
        while found:
            yield found
            size -= 1
            found = small_forms.by_sylvester(core, size, random, narrow) if size >= lower else None
    else:
        if lower == max(form.hilbert_function) and (not domain.is_family or _is_low(core, random)):
            yield of_low_rank(core, random)
        if (form.dimension, form.degree) == (3, 3) and not domain.is_family and lower <= 4:
            yield small_forms.by_pencils(core, random, narrow)


def _is_low(family: RankProblem, random: Random) -> bool:
    """Tried at one value first, since an attempt that fails over Q(t) leaves many needless cuts."""
    form = family.form.converted(lambda moment: quotient(moment)[0](_GENERAL_VALUE))
    return bool(form.moments and of_low_rank(replace(family, form=form, real=False), random))


def _of_special_cubic(
    problem: RankProblem, reduction: Reduction, lower: int, random: Random, narrow: Narrow
) -> Iterator[Sized]:
    """One that no pencil of apolar conics decomposes."""
    split = None
    with suppress(LimitError):
        split = small_forms.without_a_cube(reduction.problem, random) if lower <= 4 else None
    if split:
        image, cube = split
        in_larger = partial(embedded, image=image)
        cube = cube.lifted(tuple(tuple(map(in_larger, row)) for row in reduction.basis))
        rest = replace(problem.form.converted(in_larger) - cube.form(3), domain=cube.domain)
        plane = essential(replace(problem, form=rest))
        if plane.problem.form.dimension == 2 and is_allowed(problem, cube):
            orbits = small_forms.by_sylvester(plane.problem, 3, random, narrow)
            if orbits:
                size, terms = _witnesses((cube, *_lifted(orbits, plane)))
                is_larger = cube.domain != problem.form.domain
                yield size, (Extension(image, terms),) if is_larger else terms
    for more in range(max(lower - 4, 1), 4):
        if orbits := small_forms.with_more_points(reduction.problem, more, random):
            yield _witnesses(_lifted(orbits, reduction))
            return


def over_field_of(form: Form, terms: Sequence[RationalTerm]) -> Decomposition:
    """Single terms, whose numbers lie in the form's field, as the witnesses that it takes."""
    if form.is_rational:
        return tuple(t for t in terms if domain_of([t.weight, *t.point]).is_rational)
    return tuple(_witness(Orbit.rational(t.point, t.weight, form.domain)) for t in terms)


def _lifted(orbits: Orbits, reduction: Reduction) -> Orbits:
    degree = reduction.problem.form.degree
    return tuple(_tidied(orbit, degree).lifted(reduction.basis) for orbit in orbits)


def _tidied(orbit: Orbit, degree: int) -> Orbit:
    """Without the roots whose weight is 0. A single point over a number field begins with 1."""
    if orbit.size > 1:
        common = orbit.polynomial.gcd(orbit.weight)
        return replace(orbit, polynomial=orbit.polynomial // common, weight=orbit.weight // common)
    if orbit.domain.is_family:
        return orbit
    point = orbit.rational_point
    lead = next(filter(None, point))
    weight = orbit.weight[0] * lead**degree / orbit.polynomial.leading_coefficient()
    return Orbit.rational((x / lead for x in point), weight, orbit.domain)


def _witnesses(orbits: Orbits) -> tuple[int, tuple[FieldTerms, ...]]:
    return sum(orbit.size for orbit in orbits), tuple(map(_witness, orbits))


def _witness(orbit: Orbit) -> FieldTerms:
    """The orbit is a single term, or its weight is over its polynomial's derivative."""
    lead = orbit.polynomial.leading_coefficient()
    parts = (orbit.polynomial / lead, orbit.weight / lead, *orbit.point)
    h, w, *x = (tuple(map(_stated, part.coeffs())) for part in parts)
    return FieldTerms(h, w, tuple(x))


def _stated(scalar: Scalar) -> QuotientRows:
    top, below = quotient(scalar)
    return tuple(tuple(part.coeffs()) for part in ([top] if below.is_one() else [top, below]))
