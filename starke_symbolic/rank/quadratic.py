"""Quadratic forms, by congruence: each step removes one square and lowers the rank by 1."""

from collections.abc import Iterator
from itertools import combinations, count
from random import Random

from flint import fmpq, fmpq_mat

from starke_symbolic.algebra.matrices import matrix
from starke_symbolic.algebra.monomials import monomials
from starke_symbolic.algebra.orbits import Orbit
from starke_symbolic.effort import report
from starke_symbolic.proof.problem import RankProblem


def diagonalize(problem: RankProblem, random: Random) -> tuple[Orbit, ...]:
    """As many terms as the rank; two more for an affine form that lacks its last variable."""
    dimension = problem.form.dimension
    variables = monomials(dimension, 1)
    rest = problem.form.hankel(variables, variables)
    terms = []
    if problem.affine and _lacks_last(rest):
        rest[dimension - 1, dimension - 1] = -1
        terms.append(Orbit.rational([0] * (dimension - 1) + [1]))
    while rest:
        report(f"completing square {len(terms) + 1}")
        for direction in _directions(rest, random):
            point = rest * direction
            value = (direction.transpose() * point)[0, 0]
            if value == 0 or (problem.affine and point[dimension - 1, 0] == 0):
                continue
            after = rest - (point / value) * point.transpose()
            if not (problem.affine and after and _lacks_last(after)):
                break
        terms.append(Orbit.rational(point.entries(), 1 / value))
        rest = after
    return tuple(terms)


def _lacks_last(symmetric: fmpq_mat) -> bool:
    last = symmetric.nrows() - 1
    return all(symmetric[last, j] == 0 for j in range(last + 1))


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
