"""Ternary cubics: four points are the base of a pencil of apolar conics, and five always do."""

from collections.abc import Iterator
from itertools import islice, product
from random import Random

from flint import fmpq, fmpq_mpoly

from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.ideals import apolar_forms, combined
from starke_symbolic.algebra.matrices import Vector, kernel, matrix, primitive, rank_at_least
from starke_symbolic.algebra.orbits import Orbit
from starke_symbolic.effort import report
from starke_symbolic.errors import CertificateError
from starke_symbolic.proof.extensions.ranks.conics import real_pencils
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.ranks.rules import Conics
from starke_symbolic.rank.essential import changed
from starke_symbolic.rank.parts import LowerBound, is_allowed
from starke_symbolic.rank.state import Found, Search
from starke_symbolic.rank.upper.low_rank import decomposed_at
from starke_symbolic.rank.zeros import common_zeros, random_vector

_TIDY_TRIES = 25
_TRIES = 8


def by_pencils(search: Search) -> Iterator[Found]:
    if _is_concise_cubic(search.problem.form):
        yield _through_small_points(search.problem, search.random)


def by_cells(search: Search) -> Iterator[Found]:
    """Every cell of the plane of pencils: one has four real points, or the real rank is 5."""
    problem, random = search.problem, search.random
    if not (_is_concise_cubic(problem.form) and problem.real and search.lower.value <= 4):
        return
    for reach in range(2, 2 + _TRIES):
        report("going through the pencils of apolar conics")
        rows = tuple(random_vector(3, random, reach) for _ in range(3))
        if rank_at_least(matrix(rows, 3)) < 3:
            continue
        change = changed(problem, rows)
        net = apolar_forms(change.problem.form, 2)
        try:
            pencils = list(real_pencils(net))
        except CertificateError:
            continue
        for a, b in pencils:
            pencil = [net[1] - net[0] * a, net[2] - net[0] * b]
            found = change.parts(_at_the_base(change.problem.form, pencil, random))
            yield found if is_allowed(problem, found) else None
        lower = LowerBound.attempt(change.problem, Conics())
        yield lower and change.lower(lower)
        return


def with_a_fifth_point(search: Search) -> Iterator[Found]:
    """Taking away almost any cube leaves a cubic of rank 4, over the reals too."""
    problem, random = search.problem, search.random
    for reach in range(1, 1 + _TRIES) if _is_concise_cubic(problem.form) else ():
        if search.upper <= 5:
            return
        point, weight = random_vector(3, random, reach), fmpq(random.choice((-1, 1)))
        rest = problem.form - Form.from_powers(3, 3, [(weight, point)])
        if _is_concise_cubic(rest):
            found = _through_small_points(RankProblem(rest, problem.real, problem.affine), random)
            yield found and (Orbit.rational(point, weight), *found)


def _is_concise_cubic(form: Form) -> bool:
    return (form.dimension, form.degree) == (3, 3) and rank_at_least(form.catalecticant(1)) == 3


def _through_small_points(problem: RankProblem, random: Random) -> tuple[Orbit, ...] | None:
    """The pencil through each of a few points; the one with the most rational points wins."""
    net, best = apolar_forms(problem.form, 2), tuple[Orbit, ...]()
    for point in islice(_small_points(), _TIDY_TRIES):
        members = kernel(matrix([[conic(*point) for conic in net]], 3))
        found = _at_the_base(problem.form, [combined(net, c) for c in members], random)
        if len(found) > len(best) and is_allowed(problem, found):
            best = found
            if all(orbit.size == 1 for orbit in found):
                break
    return best or None


def _at_the_base(form: Form, pencil: list[fmpq_mpoly], random: Random) -> tuple[Orbit, ...]:
    base = common_zeros(pencil, random)
    return decomposed_at(base.slices if base else (), form, random) or ()


def _small_points() -> list[Vector]:
    grid = (tuple(map(fmpq, point)) for point in product(range(-2, 3), repeat=3) if any(point))
    return sorted(dict.fromkeys(map(primitive, grid)), key=lambda x: (max(map(abs, x)), -sum(x)))
