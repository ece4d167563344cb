"""The order in which sizes are tried numerically."""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil
from random import Random

from starke_symbolic.algebra.monomials import count_monomials
from starke_symbolic.rank.generic import generic_rank
from starke_symbolic.rank.numerical.search import NumericalSearch, is_within_reach
from starke_symbolic.rank.numerical.subspace import suits_subspace
from starke_symbolic.rank.state import Found, Search
from starke_symbolic.rank.upper.low_rank import kept_or_refuted

_GLANCE = 0.25
_FAR_ABOVE = 1.25
_QUICK_UNKNOWNS = 600


def from_the_subspace(search: Search) -> Iterator[Found]:
    """With no restarts, so that failure costs little."""
    problem, size = search.problem, search.lower.value
    is_suited = suits_subspace(problem.form.dimension, problem.form.degree, size)
    if is_suited and is_within_reach(problem, size):
        yield NumericalSearch(problem, Random(0)).decomposition(size, 0)


def at_a_safe_size(search: Search) -> Iterator[Found]:
    """A little above the generic rank the first start mostly works, and bounds a long search."""
    problem, form = search.problem, search.problem.form
    generic = generic_rank(form.dimension, form.degree)
    for size in (generic + 1 + generic * tenths // 10 for tenths in (1, 2, 4)):
        is_quick = size * form.dimension <= _QUICK_UNKNOWNS and is_within_reach(problem, size)
        if is_quick and search.upper > _FAR_ABOVE * size > _FAR_ABOVE * search.lower.value:
            yield NumericalSearch(problem, search.random).decomposition(size, _GLANCE, keen=False)


def at_the_lower_bound(search: Search) -> Iterator[Found]:
    """A glance at the lower bound; and over C, where a unique decomposition is easier to find."""
    problem, size = search.problem, search.lower.value
    if not is_within_reach(problem, size):
        return
    yield NumericalSearch(problem, search.random).decomposition(size, _GLANCE)
    form = problem.form
    may_be_unique = size * form.dimension <= count_monomials(form.dimension, form.degree)
    if may_be_unique and (problem.real or problem.affine):
        relaxed = NumericalSearch(replace(problem, real=False, affine=False), search.random)
        yield from kept_or_refuted(problem, relaxed.decomposition(size, _GLANCE))


def with_terms_to_spare(search: Search) -> Iterator[Found]:
    """Far below the generic rank, a few terms too many help to find the way, and then starve."""
    problem, size = search.problem, ceil(_FAR_ABOVE * search.lower.value)
    generic = generic_rank(problem.form.dimension, problem.form.degree)
    if 2 * size < min(search.upper, generic) and is_within_reach(problem, size):
        yield NumericalSearch(problem, Random(0)).decomposition(size, _GLANCE / 2)


def from_the_generic_rank(search: Search) -> Iterator[Found]:
    """Upward until some size works, then downward until one does not."""
    problem, form = search.problem, search.problem.form
    start = max(generic_rank(form.dimension, form.degree) + 1, search.lower.value)
    if not is_within_reach(problem, int(min(start, search.upper))):
        return
    numerical = NumericalSearch(problem, search.random)
    size = start
    while size < search.upper and is_within_reach(problem, size):
        yield numerical.decomposition(size, keen=False)
        size += max(1, size - start)
    # A size may be reached in floating point and not be proved, while a smaller one is.
    reached = int(search.upper)
    while reached > search.lower.value and (fewer := numerical.reached(reached - 1)):
        reached = fewer
    for size in range(reached, int(search.upper)):
        if size < search.upper:
            yield numerical.decomposition(size, keen=size == reached)
