"""The subspace power method of Kileel and Pereira, from many starts at once.

The leading singular vectors of the unfolding of Σ wᵢxᵢᵖ span the powers xᵢᵏ, for k = ⌈p/2⌉. So look
for unit points whose power lies in that span. Each one that is found takes a dimension from the
span, which leaves the others easier to find.
"""

import numpy as np

from starke_symbolic.algebra.monomials import count_monomials
from starke_symbolic.effort import report
from starke_symbolic.rank.floats import Array
from starke_symbolic.rank.numerical.descent import Fit
from starke_symbolic.rank.numerical.float_forms import Veronese

_SPARE_STARTS = 20
_POWER_STEPS, _NEWTON_STEPS = 20, 20
_STILL = 1e-7
_AS_GOOD = 4
"""A point is taken if it misses the span by at most so many times what the best one does."""
_DISTINCT = 0.1
_EMPTY_ROUNDS = 3


def suits_subspace(dimension: int, degree: int, size: int) -> bool:
    """Whether so many general terms are the only powers in their span."""
    low, high = (count_monomials(dimension, (degree + j) // 2) for j in (0, 1))
    return 0 < size <= min(low, high - dimension)


def subspace_fit(
    tables: Veronese,
    moments: Array,
    size: int,
    generator: np.random.Generator,
    *,
    is_exact: bool,
) -> Fit | None:
    """It is complex if the moments' type is. Where they are exact, near misses are not taken."""
    low, high = tables.degree // 2, (tables.degree + 1) // 2
    unfolding = tables.catalecticant(moments, low)
    left, values, right = np.linalg.svd(unfolding, full_matrices=False)
    values = np.maximum(values[:size], 1e-16 * values[0])
    # The power of a point times this is a functional that is 0 on the other terms' powers.
    to_duals, whole = left[:, :size].conj() / values, right[:size]
    found, empty_rounds = np.zeros((0, tables.dimension), moments.dtype), 0
    while len(found) < size and empty_rounds < _EMPTY_ROUNDS:
        report(f"looking for {size} terms in the span of the unfolding")
        duals = tables.unit_powers(found, low) @ to_duals
        span = np.linalg.qr(duals.T, "complete")[0][:, len(found) :].conj().T @ whole
        starts = normal_like(moments, (len(span) + _SPARE_STARTS, tables.dimension), generator)
        points = _climbed(tables, span, starts)
        powers = tables.unit_powers(points, high)
        misses = np.linalg.norm(powers - powers @ span.conj().T @ span, axis=1)
        coordinates = powers @ whole.conj().T
        # Noise moves a term's power from the span in proportion to its dual's length.
        scores = misses / np.linalg.norm(coordinates / values, axis=1)
        is_near = misses < 10 * _STILL
        if not is_exact:
            is_near |= scores <= _AS_GOOD * np.quantile(scores, 0.05)
        order = [i for i in np.argsort(scores) if is_near[i]]
        pairings = coordinates[order] @ (tables.unit_powers(points[order], low) @ to_duals).T
        taken = points[order][_conjugate(np.abs(pairings))]
        found, empty_rounds = np.vstack([found, taken])[:size], empty_rounds + (not len(taken))
    if len(found) < size:
        return None
    rows, columns = (tables.unit_powers(found, k).conj() for k in (low, high))
    products = (rows @ unfolding * columns).sum(axis=1)
    weights = np.linalg.lstsq((found.conj() @ found.T) ** tables.degree, products)[0]
    return Fit.of(weights, found, tables.degree)


def normal_like(moments: Array, shape: tuple[int, int], generator: np.random.Generator) -> Array:
    points = generator.normal(size=shape)
    return points + 1j * generator.normal(size=shape) if np.iscomplexobj(moments) else points


def _conjugate(pairings: Array) -> list[int]:
    """The first points that pair to nearly 0, as different terms do and repeats do not."""
    own, chosen = np.sqrt(np.diag(pairings)), list[int]()
    for i, row in enumerate(pairings):
        if (row[chosen] < _DISTINCT * own[i] * own[chosen]).all():
            chosen.append(i)
    return chosen


def _climbed(tables: Veronese, span: Array, points: Array) -> Array:
    """Unit points at which the power's share in the span, whose rows are orthonormal, peaks."""
    degree = (tables.degree + 1) // 2
    raised, lengths = tables.raised[degree - 1], np.sqrt(tables.multinomials[degree])
    forms, counts = span.conj() / lengths, tables.multinomials[degree - 1]
    projector = (span.conj() * lengths).T, span / lengths
    for _ in range(_POWER_STEPS):
        projected = tables.powers(_unit(points), degree) @ projector[0] @ projector[1]
        lower = (tables.powers(_unit(points), degree - 1) * counts).conj()
        points = (lower[:, None] @ projected[:, raised])[:, 0]
    # Near the largest rank those steps crawl. These are Gauss–Newton's, damped by the distance.
    slopes_of = (forms[:, raised] * counts[:, None]).swapaxes(0, 1).reshape(len(raised), -1)
    points, moving, identity = _unit(points), np.arange(len(points)), np.eye(tables.dimension)
    for _ in range(_NEWTON_STEPS):
        x = points[moving, :, None]
        slopes = (tables.powers(x[..., 0], degree - 1) @ slopes_of).reshape(len(x), len(span), -1)
        values = slopes @ x
        slopes -= values * x.conj().mT
        gap = np.abs(1 - (np.abs(values) ** 2).sum(axis=1, keepdims=True))
        adjoint = slopes.conj().mT
        normal = (1 + gap + 1e-12) * identity - degree * (adjoint @ slopes)
        steps = np.linalg.solve(normal, adjoint @ values)[..., 0]
        points[moving] = _unit(x[..., 0] + steps)
        moving = moving[np.linalg.norm(steps, axis=1) > _STILL]
        if not len(moving):
            break
    return points


def _unit(points: Array) -> Array:
    units: Array = points / np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-300)
    return units
