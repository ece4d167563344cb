"""Narrowing the bounds on a rank over a field of coefficients."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from random import Random

from flint import fmpq

from starke_symbolic.algebra.fields import (
    Scalar,
    Scalars,
    combination,
    embedded,
    generator_of,
    quotient,
)
from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.matrices import Vector, identity
from starke_symbolic.algebra.numbers import ZERO, Algebraic
from starke_symbolic.algebra.rational_functions import RationalFunction
from starke_symbolic.effort import report
from starke_symbolic.errors import InputError, LimitError
from starke_symbolic.proof.extensions.fields.classification import essential, without_factor
from starke_symbolic.proof.extensions.fields.decomposition import FieldOrbit, stated
from starke_symbolic.proof.kernel.ranks import rules
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.ranks.witnesses import (
    Decomposition,
    Extension,
    Multiple,
    RationalTerm,
)
from starke_symbolic.rank.fields import classified
from starke_symbolic.rank.fields.classified import Narrow
from starke_symbolic.rank.fields.zeros import Orbits, of_low_rank
from starke_symbolic.rank.parts import Bounds, LowerBound
from starke_symbolic.rank.state import is_slow_to_start
from starke_symbolic.rank.upper.interpolation import interpolate

_GENERAL_VALUE = fmpq(101, 37)
_MOST_DIRECTIONS = 21
_MOST_MOMENTS = 200
"""Past this, a rule that takes many ranks in Python's arithmetic costs more than it is worth."""


def narrow_over_field(problem: RankProblem, seed: int, narrow: Narrow) -> Iterator[Bounds]:
    """Ever tighter bounds. `narrow` gives those of a rational form."""
    form, generator = problem.form, generator_of(problem.form.moments.values())
    if problem.real and isinstance(generator, Algebraic) and not generator.root.is_real:
        raise InputError(
            "the target's coefficients are not all real, so it has only a complex rank; ask for "
            "that with --field complex"
        )
    if len(parts := form.rational_parts()) == 1:
        ((factor, summand),) = parts
        for found in narrow(without_factor(problem)[0]):
            witness = Multiple(stated(factor), summand.terms, found.decomposition)
            proof = rules.RationalMultiple(found.lower.proof)
            yield Bounds(LowerBound(found.lower.value, proof), found.upper, (witness,))
        return
    lower = LowerBound.by(problem, rules.Flattening(form.degree // 2))
    if problem.affine:
        lower = max(lower, LowerBound.by(problem, rules.FinitePoints()))
    best = None
    if isinstance(generator, Algebraic) and form.degree > 2 and is_slow_to_start(form, lower.value):
        terms = _interpolated(problem)
        yield (best := Bounds(lower, len(terms), terms))
    known = classified.classifications(problem)
    bound, most = next(known, (lower, None))
    lower = max(lower, bound)
    if most is not None and lower.value < most:
        # Going through apolar forms takes a while, so a time limit finds an answer before it.
        first = next(decompositions(problem, lower.value, most, Random(seed), narrow))
        yield (best := Bounds(lower, *first))
        bound, most = next(known, (lower, most))
        if bound > lower:
            yield (best := replace(best, lower=(lower := bound)))
    enough = max(lower.value, most or 0)
    for size, decomposition in decompositions(problem, lower.value, enough, Random(seed), narrow):
        if best is None or size < best.upper:
            yield (best := Bounds(lower, size, decomposition))
        elif lower > best.lower:
            yield (best := replace(best, lower=lower))
        if best.upper <= enough:
            return
    assert best is not None
    for rule in _directional_rules(problem):
        report("trying special directions")
        if best.lower.value < best.upper and (better := LowerBound.by(problem, rule)) > best.lower:
            yield (best := replace(best, lower=better))


def _directional_rules(problem: RankProblem) -> list[rules.LowerProof]:
    axes = identity(problem.form.dimension)
    found: list[rules.LowerProof] = [*map(rules.Operator.along, axes)]
    found += map(rules.Colon, combinations(axes, 2))
    return found[: _MOST_DIRECTIONS * (len(problem.form.moments) <= _MOST_MOMENTS)]


def decompositions(
    problem: RankProblem, lower: int, enough: int, random: Random, narrow: Narrow
) -> Iterator[tuple[int, Decomposition]]:
    """Each with its size. The rank is at least `lower`, and at most `enough` if that is more."""
    core, basis, _ = essential(problem)
    is_family = isinstance(generator_of(core.form.moments.values()), RationalFunction)
    for orbits in filter(None, _of_essential(core, lower, enough, random, narrow)):
        witnesses = tuple(_lifted(orbit, basis).witness() for orbit in orbits)
        yield sum(orbit.polynomial.degree for orbit in orbits), witnesses
    if (core.form.dimension, core.form.degree) == (3, 3) and not is_family:
        yield from _of_special_cubic(problem, core, basis, lower, random, narrow)
    terms = _interpolated(problem)
    yield len(terms), terms
    sizes, multiples = 0, []
    for factor, part in problem.form.rational_parts():
        found = deque(narrow(replace(problem, form=part)), maxlen=1)[0]
        multiples.append(Multiple(stated(factor), part.terms, found.decomposition))
        if (sizes := sizes + found.upper) >= len(terms):
            return
    yield sizes, tuple(multiples)


def _interpolated(problem: RankProblem) -> Decomposition:
    """Rational forms that are interpolated on one grid share their points."""
    weights: defaultdict[Vector, Scalar] = defaultdict(lambda: ZERO)
    for factor, part in problem.form.rational_parts():
        if isinstance(factor, RationalFunction):
            # A member that lacks a part deserves a case of its own.
            factor.require_nonzero()
        for orbit in interpolate(replace(problem, form=part)):
            weights[orbit.rational_point] += factor * orbit.weight[0]
    return tuple(FieldOrbit.single(w, list(x)).witness() for x, w in weights.items() if w)


def _of_essential(
    core: RankProblem, lower: int, enough: int, random: Random, narrow: Narrow
) -> Iterator[Orbits | None]:
    form = core.form
    is_family = isinstance(generator_of(form.moments.values()), RationalFunction)
    if form.dimension == 1:
        yield [FieldOrbit.single(form.moment((form.degree,)), list(identity(1)[0]))]
    elif form.degree <= 2:
        yield classified.completed_squares(core, random)
    # A family's points that are chosen at will stay real only for a while, and so are not tried.
    elif form.dimension == 2 and not is_family:
        size = lower
        while size <= max(form.degree, enough) and not (
            found := classified.by_sylvester(core, size, random, None)
        ):
            size += 1
        yield found
        while size > lower and (found := classified.by_sylvester(core, size - 1, random, narrow)):
            yield found
            size -= 1
    else:
        if lower == max(form.hilbert_function) and (not is_family or _may_be_low(core, random)):
            yield of_low_rank(core, random)
        if (form.dimension, form.degree) == (3, 3) and not is_family:
            yield classified.by_pencils(core, random, narrow) if lower <= 4 else None


def _may_be_low(family: RankProblem, random: Random) -> bool:
    """Tried at one value first, since an attempt that fails over Q(t) leaves many needless cuts."""
    moments = {e: quotient(m)[0](_GENERAL_VALUE) for e, m in family.form.moments.items()}
    form = replace(family.form, moments={e: m for e, m in moments.items() if m})
    return bool(form.moments and of_low_rank(replace(family, form=form, real=False), random))


def _of_special_cubic(
    problem: RankProblem,
    core: RankProblem,
    basis: list[Scalars],
    lower: int,
    random: Random,
    narrow: Narrow,
) -> Iterator[tuple[int, Decomposition]]:
    """One that no pencil of apolar conics decomposes."""
    generator = generator_of(problem.form.moments.values())
    split = None
    with suppress(LimitError):
        split = classified.without_a_cube(core, generator, random) if lower <= 4 else None
    if split:
        image, cube = split
        cube = _lifted(cube, [[embedded(c, image) for c in row] for row in basis])
        rest = replace(problem, form=problem.form.embedded(image) - cube.form(3))
        binary, plane, _ = essential(rest)
        is_allowed = binary.form.dimension == 2 and cube.is_allowed(problem)
        if is_allowed and (orbits := classified.by_sylvester(binary, 3, random, narrow)):
            size = 1 + sum(orbit.polynomial.degree for orbit in orbits)
            terms = (cube.witness(), *(_lifted(orbit, plane).witness() for orbit in orbits))
            yield size, terms if image == generator else (Extension(image, terms),)
    for more in range(max(lower - 4, 1), 4):
        if orbits := classified.with_more_points(core, more, random):
            size = sum(orbit.polynomial.degree for orbit in orbits)
            yield size, tuple(_lifted(orbit, basis).witness() for orbit in orbits)
            return


def over_field_of(form: Form, terms: Sequence[RationalTerm]) -> Decomposition:
    """Single terms, whose numbers lie in the form's field, as the witnesses that it takes."""
    if form.is_rational:
        return tuple(t for t in terms if isinstance(generator_of([t.weight, *t.point]), fmpq))
    return tuple(FieldOrbit.single(term.weight, list(term.point)).witness() for term in terms)


def _lifted(orbit: FieldOrbit, basis: list[Scalars]) -> FieldOrbit:
    return replace(orbit, point=[combination(c, orbit.point) for c in zip(*basis, strict=True)])
