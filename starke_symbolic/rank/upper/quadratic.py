"""Quadratic forms, by congruence: each step removes one square and lowers the rank by 1."""

from collections.abc import Iterator
from itertools import combinations, count, islice
from random import Random
from typing import NamedTuple

from flint import fmpq, fmpq_mat

from starke_symbolic.algebra.matrices import matrix
from starke_symbolic.algebra.monomials import monomials
from starke_symbolic.algebra.orbits import Orbit
from starke_symbolic.effort import report
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.rank.floats import log_size
from starke_symbolic.rank.rescaling import ORDINARY

_TRIES = 20


def diagonalize(problem: RankProblem, random: Random) -> tuple[Orbit, ...]:
    """As many terms as the rank; two more for an affine form that lacks its last variable."""
    dimension = problem.form.dimension
    variables = monomials(dimension, 1)
    rest = problem.form.hankel(variables, variables)
    terms = []
    if problem.affine and not _last_row_size(rest):
        largest = log_size(max(map(abs, rest.entries())))
        weight = fmpq(10) ** (round(largest) if abs(largest) > ORDINARY else 0)
        rest[dimension - 1, dimension - 1] = -weight
        terms.append(Orbit.rational([0] * (dimension - 1) + [1], weight))
    while rest:
        report(f"completing square {len(terms) + 1}")
        tried = []
        for square in islice(_squares(rest, problem.affine, random), _TRIES):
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


def _squares(rest: fmpq_mat, finite: bool, random: Random) -> Iterator[_Square]:
    for direction in _directions(rest, random):
        point = rest * direction
        value, entries = (direction.transpose() * point)[0, 0], point.entries()
        if value == 0 or (finite and entries[-1] == 0):
            continue
        after = rest - (point / value) * point.transpose()
        largest = max(map(abs, entries))
        growth = largest / min(abs(value), abs(entries[-1]) if finite else largest)
        if finite and after:
            if not (left := _last_row_size(after)):
                continue
            growth = max(growth, _last_row_size(rest) / left)
        yield _Square(growth, Orbit.rational(entries, 1 / value), after)


def _last_row_size(symmetric: fmpq_mat) -> fmpq:
    last = symmetric.nrows() - 1
    return max(abs(symmetric[last, j]) for j in range(last + 1))


def _directions(rest: fmpq_mat, random: Random) -> Iterator[fmpq_mat]:
    """Simple directions first, since they give small points."""
    dimension = rest.nrows()
    live = [i for i in range(dimension) if any(rest[i, j] for j in range(dimension))]

    def column(entries: dict[int, int]) -> fmpq_mat:
        return matrix([[fmpq(entries.get(i, 0))] for i in range(dimension)], 1)

    yield from (column({i: 1}) for i in live if rest[i, i])
    yield from (column({i: 1, j: 1}) for i, j in combinations(live, 2) if rest[i, j])
    for reach in count(2):
        yield column({i: random.randint(-reach // 2, reach // 2) for i in live})
