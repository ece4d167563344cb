"""The rank of a binary form of degree p over any field, size by size.

By Sylvester's theorem (see lower/sylvester.py), r terms do exactly when an apolar form of degree r
has distinct roots that the problem allows. Every apolar form has their common factor. What is left
of them has no common root, so a general member's roots are distinct and miss any given points.

Over the reals, that moving part needs a member whose roots are all real. Unless f is a power, f has
rank at most p, and at least its number of real roots (Reznick, On the length of binary forms). For
p ≥ 3 its rank is p only if every root is real (Blekherman and Sinn, Real rank with respect to
varieties). A derivative has no higher rank, which gives more if it is a monomial. The sizes that
are left are decided by real_sizes.py.
"""

from collections.abc import Container, Iterator
from contextlib import suppress

from starke_symbolic.algebra.binary import real_root_count
from starke_symbolic.algebra.fields import side
from starke_symbolic.algebra.matrices import rank
from starke_symbolic.proof.extensions.fields.apolar_space import ApolarSpace, moments_of
from starke_symbolic.proof.extensions.fields.polars import OutOfReach
from starke_symbolic.proof.extensions.fields.real_sizes import has_real_member
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.reasons import Bound


def binary_ranks(problem: RankProblem, sizes: Container[int] | None) -> tuple[Bound, int]:
    """Both bounds, from degree 3. They meet unless a size is left out, or is out of reach."""
    form, degree = problem.form, problem.form.degree
    least = rank(form.catalecticant(degree // 2))
    lower = Bound.by(least, "middle_catalecticant", problem=problem)
    # The apolar forms are generated in degrees least and p + 2 − least, with no common root.
    moving = degree + 2 - least
    if least < moving:
        if not (obstacle := ApolarSpace.of(form, least).obstacle(problem)):
            return lower, least
        lower = Bound.by(moving, "apolar_roots", problem=problem, size=least, obstacle=obstacle)
    if not problem.real or moving >= degree:
        return lower, moving
    if (roots := real_root_count(form)) > moving:
        lower = Bound.by(roots, "real_factors", problem=problem)
    lower = max([lower, *_by_monomials(problem, lower.value)], key=lambda bound: bound.value)
    for size in (s for s in range(lower.value, degree - 1) if sizes is None or s in sizes):
        with suppress(OutOfReach):
            if has_real_member(form, size):
                return lower, size
            lower = Bound.by(size + 1, "no_real_member", problem=problem)
    return lower, max(lower.value, degree - 1)


def _by_monomials(problem: RankProblem, known: int) -> Iterator[Bound]:
    """A moment between two runs of zeros is all that some derivative keeps."""
    moments = moments_of(problem.form)
    places = [-1, *(k for k, moment in enumerate(moments) if moment), len(moments)]
    for before, k, after in zip(places, places[1:], places[2:], strict=False):
        powers = (k - before - 1, after - k - 1)
        if min(powers) > 0 and sum(powers) > known and side(moments[k]):
            yield Bound.by(sum(powers), "monomial_derivative", problem=problem, powers=powers)
