"""Flat extension: moments of higher degree that leave a catalecticant's rank as it is.

They are the functionals that vanish on the multiples of its kernel, and their slices give the
kernel's zeros. Either those zeros decompose the form, or there are too few for so low a rank.
"""

from collections.abc import Iterator
from random import Random

from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.ideals import apolar_forms
from starke_symbolic.algebra.matrices import rank_at_least
from starke_symbolic.algebra.monomials import count_monomials
from starke_symbolic.algebra.orbits import Orbit
from starke_symbolic.effort import report
from starke_symbolic.proof.kernel.ranks.rules import BaseLocus
from starke_symbolic.rank.eigenpoints import eigenpoints
from starke_symbolic.rank.parts import LowerBound, is_allowed
from starke_symbolic.rank.state import Found, Search
from starke_symbolic.rank.upper.curves import on_curves
from starke_symbolic.rank.upper.forbidden import kept_or_refuted
from starke_symbolic.rank.upper.weights import fit_weights
from starke_symbolic.rank.zeros import Zeros, common_zeros, is_within_reach, random_vector


def by_extension(search: Search) -> Iterator[Found]:
    problem, form = search.problem, search.problem.form
    for order in range(form.degree // 2, form.degree // 2 + 2):
        size = rank_at_least(form.catalecticant(order))
        count = count_monomials(form.dimension, order) - size
        if count < form.dimension - 1 or not is_within_reach(
            form.dimension, count, order, order + 1
        ):
            continue
        apolar = apolar_forms(form, order)
        report(f"extending the catalecticant of order {order}")
        if (zeros := common_zeros(apolar, search.random)) is None:
            continue
        found = decomposed_at(zeros, form, search.random)
        yield from kept_or_refuted(problem, found)
        if not (found and is_allowed(problem, found)):
            yield from on_curves(search, zeros)
        if size >= search.lower.value:
            pencil = tuple(random_vector(form.dimension, search.random) for _ in range(2))
            yield LowerBound.attempt(problem, BaseLocus(order, zeros.degree, pencil))
        is_small = is_within_reach(form.dimension, count, order, form.degree)
        if size >= search.lower.value and found and is_small and form.degree > zeros.degree:
            yield LowerBound.attempt(problem, BaseLocus(order, form.degree, pencil))


def decomposed_at(zeros: Zeros | None, form: Form, random: Random) -> tuple[Orbit, ...] | None:
    """A complex decomposition at some of the zeros, if they are distinct."""
    guesses = eigenpoints(zeros.slices, random) if zeros and zeros.slices else ()
    return next(filter(None, (fit_weights(form, orbits) for orbits in guesses)), None)
