"""Quadratic forms over any domain: each step removes one square, and lowers the rank by 1."""

from collections.abc import Iterator
from itertools import combinations, count, islice
from random import Random
from typing import NamedTuple

from flint import fmpq, fmpq_mat

from starke_symbolic.algebra.matrices import unit_vector
from starke_symbolic.algebra.numbers import ONE
from starke_symbolic.algebra.orbits import Orbit
from starke_symbolic.effort import report
from starke_symbolic.proof.kernel.ranks.congruence import moment_matrix
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.rank.floats import log_size
from starke_symbolic.rank.rescaling import ORDINARY

_TRIES = 20


def diagonalize(problem: RankProblem, random: Random) -> tuple[Orbit, ...]:
    """As many terms as the rank; two more for an affine form that lacks its last variable."""
    form, last = problem.form, problem.form.dimension - 1
    rest, terms = moment_matrix(form), []
    if problem.affine and not any(_last_row(rest)):
        weight = _typical_size(rest) if form.is_rational else -ONE
        rest[last, last] = -weight
        terms.append(Orbit.rational(unit_vector(last + 1, last), weight, form.domain))
    while rest:
        report(f"completing square {len(terms) + 1}")
        tried = []
        for square in islice(_squares(problem, rest, random), _TRIES):
            tried.append(square)
            if square.growth <= 10**ORDINARY:
                break
        _, term, rest = min(tried, key=lambda square: square.growth)
        terms.append(term)
    return tuple(terms)


class _Square(NamedTuple):
    growth: fmpq
    """Large if the square must be cancelled by others, or it or another is near infinity."""
    term: Orbit
    rest: fmpq_mat


def _squares(problem: RankProblem, rest: fmpq_mat, random: Random) -> Iterator[_Square]:
    domain, finite = problem.form.domain, problem.affine
    for weights in _directions(rest, random, every_pair=domain.is_family):
        direction = domain.matrix([[fmpq(weights.get(i, 0))] for i in range(rest.nrows())], 1)
        point = rest * direction
        value, entries = (direction.transpose() * point)[0, 0], point.entries()
        if value == 0 or (finite and entries[-1] == 0):
            continue
        after = rest - (point / value) * point.transpose()
        if finite and after and not any(_last_row(after)):
            continue
        growth = ONE
        if domain.is_rational:
            largest = max(map(abs, entries))
            growth = largest / min(abs(value), abs(entries[-1]) if finite else largest)
            if finite and after:
                before, left = (max(map(abs, _last_row(each))) for each in (rest, after))
                growth = max(growth, before / left)
        yield _Square(growth, Orbit.rational(entries, 1 / value, domain), after)


def _typical_size(entries: fmpq_mat) -> fmpq:
    largest = log_size(max(map(abs, entries.entries())))
    return fmpq(10) ** (round(largest) if abs(largest) > ORDINARY else 0)


def _last_row(symmetric: fmpq_mat) -> list[fmpq]:
    last = symmetric.nrows() - 1
    return [symmetric[last, j] for j in range(last + 1)]


def _directions(rest: fmpq_mat, random: Random, *, every_pair: bool) -> Iterator[dict[int, int]]:
    """Simple directions first, since they give small points."""
    dimension = rest.nrows()
    live = [i for i in range(dimension) if any(rest[i, j] for j in range(dimension))]
    yield from ({i: 1} for i in live if rest[i, i])
    # A family's points appear in its formulas, so there every pair goes before a random choice.
    pairs = combinations(live, 2)
    yield from ({i: 1, j: 1} for i, j in pairs if rest[i, j] or every_pair)
    for reach in count(2):
        yield {i: random.randint(-reach // 2, reach // 2) for i in live}
