"""Narrowing the bounds on a rank, cheap methods first."""

from collections.abc import Iterator
from random import Random

from starke_symbolic.algebra.orbits import Orbit
from starke_symbolic.proof.lower.rules import FinitePoints, Flattening
from starke_symbolic.proof.problem import RankProblem
from starke_symbolic.rank import sylvester
from starke_symbolic.rank.essential import essential
from starke_symbolic.rank.hankel import by_slices
from starke_symbolic.rank.interpolation import interpolate
from starke_symbolic.rank.parts import Bounds, Floor, Parts, is_allowed, size
from starke_symbolic.rank.quadratic import diagonalize
from starke_symbolic.rank.tidy import witnesses


def narrow(problem: RankProblem, seed: int, known: Parts = ()) -> Iterator[Bounds]:
    """Ever tighter bounds, until they meet. `known` is a decomposition to start from, if any."""
    if not problem.form.moments:
        yield Bounds(Floor(0, Flattening(0)), 0, ())
        return
    reduction = essential(problem)
    floor, parts = _solve(reduction.problem, Random(seed))
    parts = reduction.parts(parts)
    if known and size(known) <= size(parts):
        parts = known
    yield Bounds(reduction.floor(floor), size(parts), witnesses(parts, problem.form.degree))


def _solve(problem: RankProblem, random: Random) -> tuple[Floor, Parts]:
    form = problem.form
    floor = Floor.by(problem, Flattening(form.degree // 2))
    if problem.affine:
        floor = max(floor, Floor.by(problem, FinitePoints()), key=lambda found: found.value)
    if form.dimension == 1:
        return floor, (Orbit.rational([1], form.moment((form.degree,))),)
    if form.degree == 2:
        return floor, diagonalize(problem, random)
    if form.dimension == 2:
        floor = max(floor, sylvester.quick_floor(problem), key=lambda found: found.value)
        for count in range(floor.value, form.degree + 2):
            found = sylvester.with_small_points(problem, count)
            found = found or sylvester.with_random_points(problem, count, 20, random)
            if found:
                return floor, found
    found = by_slices(form, random)
    return floor, found if found and is_allowed(problem, found) else interpolate(problem)
