"""Narrowing the bounds on a rank, cheap methods first, until they meet or the methods run out."""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial
from random import Random

from starke_symbolic.algebra.matrices import rank_at_least
from starke_symbolic.algebra.monomials import count_monomials
from starke_symbolic.algebra.orbits import Orbit
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.ranks.rules import FinitePoints, Flattening
from starke_symbolic.rank.data_scale import Scale, placed
from starke_symbolic.rank.essential import Reduction, essential
from starke_symbolic.rank.fields.driver import narrow_over_field
from starke_symbolic.rank.lower import arguments
from starke_symbolic.rank.lower.substitution import by_substitution
from starke_symbolic.rank.parts import Bounds, LowerBound, Parts, size
from starke_symbolic.rank.rescaling import rescaled
from starke_symbolic.rank.state import Found, Method, Search, is_slow_to_start
from starke_symbolic.rank.to_witnesses import complexity, witnesses
from starke_symbolic.rank.upper import binary, cubics
from starke_symbolic.rank.upper.direct_sums import by_summands
from starke_symbolic.rank.upper.interpolation import interpolate
from starke_symbolic.rank.upper.intersections import by_intersections
from starke_symbolic.rank.upper.long_quadratic import long_quadratic
from starke_symbolic.rank.upper.low_rank import by_extension, by_slices
from starke_symbolic.rank.upper.quadratic import diagonalize
from starke_symbolic.rank.upper.sylvester import with_small_points

_QUICK_TO_INTERPOLATE = 1000
"""Monomials. Checking a term for each takes time in proportion to their square."""
_QUICK_TO_SLICE = 2000
"""Bits in a moment, times the rank: about the length of the eigenproblem's numbers."""
_QUICK_BINARY_RANK = 50
_MOST_TIDIED = 130
"""Monomials, past which nobody would print the terms."""

_LONG_SUM = 25
_FAIR, _FEW_TERMS = 1.5, 15


def narrow(
    problem: RankProblem,
    seed: int,
    known: Parts = (),
    scale: Scale | None = None,
    *,
    tidy: bool = False,
) -> Iterator[Bounds]:
    """Ever tighter bounds. `known` is a decomposition to start from, if any.

    With a scale, the points are put among the rows of a fitted model where there is a choice.
    If it is to be tidy, the search goes on a little after the bounds meet, for plainer numbers.
    """
    if not problem.form.moments:
        yield Bounds(LowerBound(0, Flattening(0)), 0, ())
        return
    if not problem.form.is_rational:
        yield from narrow_over_field(problem, seed, partial(narrow, seed=seed))
        return
    settled = long_quadratic(problem, known, scale)
    if settled:
        yield placed(problem, settled, scale)
        return
    for lower, parts in _improvements(problem, Random(seed), known, scale, tidy=tidy):
        bounds = Bounds(lower, size(parts), witnesses(parts, problem.form.degree))
        yield placed(problem, bounds, scale)


def _improvements(
    problem: RankProblem,
    random: Random,
    known: Parts,
    scale: Scale | None = None,
    *,
    tidy: bool = False,
) -> Iterator[tuple[LowerBound, Parts]]:
    reduction = scale.reduction(problem) if scale else essential(problem)
    core = reduction.problem
    search = Search(core, random, LowerBound.by(core, Flattening(core.form.degree // 2)))
    if core.affine:
        search.take(LowerBound.by(core, FinitePoints()))
    search.take(reduction.projected(known))

    def best() -> tuple[LowerBound, Parts]:
        # The user's own terms are the most familiar answer, so a tie goes to them.
        parts = known if size(known) == search.upper else reduction.parts(search.parts)
        return reduction.lower(search.lower), parts

    # No method that may take long starts before there is an answer for a time limit to return.
    is_slow = is_slow_to_start(core.form, search.lower.value)
    if is_slow:
        deque(_run(search, _opening_methods(search)), maxlen=0)
    improvements = _run(search, _quick_methods(core))
    if not (is_slow and search.parts):
        deque(improvements, maxlen=0)
    yield best()
    yield from (best() for _ in improvements)
    # Radicals that the quick methods gave are not worth the start of the slow ones.
    accepted = int(search.is_settled)
    if not search.is_settled:
        yield from (best() for _ in _run(search, _slow_methods(search)))
    if tidy and search.is_settled and size(known) != search.upper:
        yield from (best() for _ in _tidied(search, accepted))


def _run(search: Search, methods: Iterable[Method]) -> Iterator[None]:
    """Yields at each improvement."""
    for method in methods:
        if search.is_settled:
            return
        if method in search.finished:
            continue
        for found in method(search):
            if search.take(found):
                if isinstance(found, LowerBound):
                    search.lower = arguments.preferring_the_kernel(search.problem, found)
                yield
            if search.is_settled:
                return
        search.finished.append(method)


def _tidied(search: Search, accepted: int) -> Iterator[None]:
    """Yields whenever as many terms are found with plainer numbers."""
    form = search.problem.form
    if (
        min(form.dimension, form.degree) <= 2
        or count_monomials(form.dimension, form.degree) > _MOST_TIDIED
        or rank_at_least(form.catalecticant((form.degree - 1) // 2)) == search.upper
    ):
        return
    least = complexity(search.parts, form.degree)
    if least <= accepted or rescaled(search.problem):
        return
    from starke_symbolic.rank.upper import structured, symmetric

    # Beside each method is the least complexity that it is likely to mend.
    methods: list[tuple[int, Method]] = [
        (1, structured.by_monomials),
        (1, structured.on_small_grids),
        (2, symmetric.by_orbits),
    ]
    for mended, method in methods:
        if least < mended or method in search.finished:
            continue
        for found in method(search):
            if not isinstance(found, tuple) or size(found) != search.upper:
                continue
            score = complexity(found, form.degree)
            if score < least:
                search.parts, least = found, score
                yield


def _opening_methods(search: Search) -> list[Method]:
    """The cheapest way to some decomposition. A quadratic's is the best one too."""
    form = search.problem.form
    if form.dimension == 1 or form.degree == 2:
        return []
    if form.dimension == 2:
        has_one_candidate = search.lower.value <= min(_QUICK_BINARY_RANK, (form.degree + 1) // 2)
        return (
            [_at_the_least_apolar_form, _by_interpolation]
            if has_one_candidate
            else [_by_interpolation]
        )
    bits = search.lower.value * max(moment.height_bits() for moment in form.moments.values())
    are_slices_cheaper = bits <= _QUICK_TO_SLICE or len(form.moments) > _QUICK_TO_INTERPOLATE
    if are_slices_cheaper:
        return [by_slices, _by_interpolation]
    return [_by_interpolation]


def _quick_methods(problem: RankProblem) -> list[Method]:
    """Together they always give a decomposition."""
    if problem.form.dimension == 1 or problem.form.degree == 2:
        return [_directly]
    if problem.form.dimension == 2:
        return [binary.at_the_complex_rank, _by_interpolation]
    return [by_slices, _by_subspace, by_extension, cubics.by_pencils, _by_interpolation]


def _slow_methods(search: Search) -> Iterator[Method]:
    # The quick methods are exact, and find their small points in the user's own coordinates.
    change = rescaled(search.problem)
    if change:
        yield partial(_carried_back, change)
        return
    # These load scipy, which takes longer than most quick answers do.
    from starke_symbolic.rank.numerical import sizes
    from starke_symbolic.rank.upper import roots_of_unity, structured, symmetric

    if search.problem.form.dimension == 2:
        yield from (arguments.by_descartes, binary.by_trial, binary.by_cells, binary.by_polars)
        yield sizes.from_the_generic_rank
        return
    yield partial(by_summands, _settle)
    yield from (arguments.by_koszul, arguments.by_operators, arguments.by_quadric_power)
    yield from (structured.by_monomials, by_intersections)
    # A time limit should find a fair upper bound, so a poor one is mended before the slower rules.
    for method in (
        structured.on_small_grids,
        symmetric.by_orbits,
        sizes.with_terms_to_spare,
        sizes.at_a_safe_size,
    ):
        if search.upper > max(_FAIR * search.lower.value, _FEW_TERMS):
            yield method
    yield from (arguments.by_special_directions, arguments.by_singularities, arguments.by_lines)
    yield from (by_substitution, cubics.by_cells, cubics.with_a_fifth_point)
    yield from (structured.on_small_grids, symmetric.by_orbits)
    yield partial(_in_the_sparsest_frame, sizes.at_the_lower_bound)
    yield roots_of_unity.at_roots_of_unity
    yield partial(_in_the_sparsest_frame, sizes.from_the_generic_rank)


def _carried_back(change: Reduction, search: Search) -> Iterator[Found]:
    for lower, parts in _improvements(change.problem, search.random, ()):
        yield from (change.lower(lower), change.parts(parts))


def _in_the_sparsest_frame(method: Method, search: Search) -> Iterator[Found]:
    """There a solution in floating point is more often recognised, and its numbers are shorter."""
    change = min(search.frames, key=lambda frame: len(frame.form.moments)).change
    is_far_sparser = 2 * len(change.problem.form.moments) <= len(search.problem.form.moments)
    if search.problem.affine or not is_far_sparser:
        yield from method(search)
        return
    inner = Search(change.problem, search.random, search.lower, change.projected(search.parts))
    for found in method(inner):
        inner.take(found)
        yield change.lower(found) if isinstance(found, LowerBound) else change.parts(found or ())


def _settle(problem: RankProblem, random: Random) -> tuple[LowerBound, Parts]:
    return deque(_improvements(problem, random, ()), maxlen=1)[0]


def _directly(search: Search) -> Iterator[Found]:
    form = search.problem.form
    if form.dimension == 1:
        yield (Orbit.rational([1], form.moment((form.degree,))),)
    else:
        yield diagonalize(search.problem, search.random)


def _at_the_least_apolar_form(search: Search) -> Iterator[Found]:
    yield with_small_points(search.problem, search.lower.value)


def _by_subspace(search: Search) -> Iterator[Found]:
    # A shorter sum is found exactly in less time than scipy takes to load.
    if search.lower.value > _LONG_SUM:
        from starke_symbolic.rank.numerical import sizes

        yield from sizes.from_the_subspace(search)


def _by_interpolation(search: Search) -> Iterator[Found]:
    # Interpolating a dense form gives a term a monomial, which is no gain on fewer.
    if search.upper > len(search.problem.form.moments):
        yield interpolate(search.problem)
