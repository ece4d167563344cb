"""A complex decomposition that the problem forbids proves a lower bound, if it is the only one."""

from collections.abc import Iterator
from itertools import combinations_with_replacement
from math import comb

from starke_symbolic.algebra.monomials import count_monomials
from starke_symbolic.proof.lower.rules import Uniqueness
from starke_symbolic.proof.problem import RankProblem
from starke_symbolic.rank.parts import Floor, Parts, is_allowed, size
from starke_symbolic.rank.state import Found
from starke_symbolic.rank.tidy import witnesses

_MOST_SUBSETS = 5000


def kept_or_refuted(problem: RankProblem, parts: Parts | None) -> Iterator[Found]:
    if not parts or is_allowed(problem, parts):
        yield parts
        return
    decomposition = witnesses(parts, problem.form.degree)
    rules = (Uniqueness(decomposition, *plan) for plan in _kruskal_plans(problem, size(parts)))
    yield next(filter(None, (Floor.attempt(problem, rule) for rule in rules)), None)


def _kruskal_plans(
    problem: RankProblem, count: int
) -> Iterator[tuple[tuple[int, int, int], tuple[int, int, int]]]:
    """Degrees and ranks that would prove so many general points unique."""
    dimension, degree = problem.form.dimension, problem.form.degree
    for b, c in combinations_with_replacement(range(1, degree), 2):
        if 0 < (a := degree - b - c) <= b:
            most, second, third = (min(count, count_monomials(dimension, k)) for k in (a, b, c))
            first = 2 * count + 2 - second - third
            ranks = (first, second, third)
            if first <= most and sum(comb(count, k) for k in ranks) <= _MOST_SUBSETS:
                yield (a, b, c), ranks
