"""Decompositions that are unions of a few orbits of the form's own symmetries.

An orbit is that of a pattern such as (1, 1, b, −b, 0), with one weight for all its points. So a
decomposition of any length has only a few unknowns. They are fitted to the form's values at some
integer points, and then recognised as algebraic numbers.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice, repeat
from math import comb

import numpy as np
from flint import acb, ctx, fmpq, fmpq_poly

from starke_symbolic.algebra.contraction import BallPoints
from starke_symbolic.algebra.decimals import from_float
from starke_symbolic.algebra.matrices import content
from starke_symbolic.algebra.orbits import Orbit, T
from starke_symbolic.algebra.roots import simplest_between
from starke_symbolic.effort import report
from starke_symbolic.proof.kernel.ranks.witnesses import ScaledTerms
from starke_symbolic.rank.floats import Array
from starke_symbolic.rank.numerical.boxes import polish
from starke_symbolic.rank.numerical.least_squares import descend
from starke_symbolic.rank.numerical.recovery import BITS, in_one_field
from starke_symbolic.rank.parts import Parts, lift, size
from starke_symbolic.rank.state import Found, Search
from starke_symbolic.rank.symmetries import LETTER, Symmetric, most_symmetric, unions_of_orbits
from starke_symbolic.rank.to_witnesses import complexity

_MOST_VARIABLES, _MOST_DEGREE = 9, 16
_MOST_UNIONS, _MOST_FITS, _STARTS = 600, 20, 4
_SAMPLES = 60
_LONG_SUM = 25
_ZERO = 1e-8


@dataclass(frozen=True)
class _System:
    """The unknowns are a weight for each orbit, and then a letter b for each."""

    tables: Array
    """Orbit j sums, at sample i, to the polynomial in b whose coefficients are tables[j, i]."""
    values: Array

    def columns(self, letters: Array, tables: Array) -> Array:
        powers = letters[:, None, None] ** np.arange(tables.shape[2]).astype(letters.dtype)
        columns: Array = (tables * powers).sum(axis=2).T
        return columns

    def residuals(self, unknowns: Array) -> Array:
        weights, letters = np.split(unknowns, 2)
        residuals: Array = self.columns(letters, self.tables).dot(weights) - self.values
        return residuals

    def jacobian(self, unknowns: Array) -> Array:
        weights, letters = np.split(unknowns, 2)
        slopes = self.tables[..., 1:] * np.arange(1, self.tables.shape[2])
        return np.hstack(
            [self.columns(letters, self.tables), self.columns(letters, slopes) * weights]
        )

    def solved(self, start: Array, free: list[int]) -> tuple[Array, float]:
        moves = np.eye(len(start))[:, free]
        shift, error = descend(
            lambda x: self.residuals(start + moves @ x),
            lambda x: self.jacobian(start + moves @ x) @ moves,
            np.zeros(len(free), start.dtype),
        )
        return start + moves @ shift, error


def by_orbits(search: Search) -> Iterator[Found]:
    problem, form = search.problem, search.problem.form
    if problem.affine or form.dimension > _MOST_VARIABLES or form.degree > _MOST_DEGREE:
        return
    symmetric = most_symmetric(search)
    if symmetric is None or symmetric.order <= 2:
        return
    report("looking for orbits of the form's symmetries")
    generator = np.random.default_rng(search.random.getrandbits(64))
    # The samples are of nearly one length, so that no equation dwarfs the others.
    samples = generator.normal(size=(_SAMPLES, form.dimension))
    samples = np.rint(64 * samples / np.linalg.norm(samples, axis=1, keepdims=True)) / 64
    values = [symmetric.form(*map(from_float, sample)) for sample in samples]
    unit = max(map(abs, values)) or fmpq(1)
    wanted, fits = np.array([float(value / unit) for value in values]), 0
    sizes = range(search.lower.value, int(search.upper) + search.is_settled)
    shortest = search.upper
    for union in islice(unions_of_orbits(symmetric, sizes, search.random), _MOST_UNIONS):
        if sum(map(len, union)) > shortest:
            return
        system = _System(_tables(union, samples, form.degree), wanted)
        span = np.hstack(list(system.tables))
        if abs(span @ np.linalg.lstsq(span, wanted)[0] - wanted).max() > _ZERO:
            continue
        starts = (generator.normal(size=len(union)) for _ in range(_STARTS))
        # Complex letters double the cost, so they are only for settling a long sum.
        is_least = _LONG_SUM < sum(map(len, union)) == search.lower.value < search.upper
        count = _STARTS if is_least and not problem.real else 0
        pairs = generator.spawn(1)[0].normal(size=(count, len(union), 2))
        with np.errstate(all="ignore"):
            tried = (_isolated(system, each) for each in chain(starts, pairs @ [1, 1j]))
            found = next(filter(None, tried), None)
        if found:
            with ctx.workprec(BITS + 200):
                balls = np.vectorize(acb, [object])(samples)
                exact = np.array([acb(value / unit) for value in values])
                precise = _System(_tables(union, balls, form.degree), exact)
                parts = _recognised(symmetric, union, system, precise, *found, unit)
            if parts:
                yield parts
                if complexity(parts, form.degree) <= 1:
                    return
                shortest = size(parts)
        fits += 1
        if fits >= _MOST_FITS:
            return


def _tables(union: list[Array], samples: Array, degree: int) -> Array:
    tables = []
    for orbit in union:
        signs, is_letter = np.sign(orbit), abs(orbit) == LETTER
        u, v = (
            samples @ (signs * part).T.astype(samples.dtype) for part in (~is_letter, is_letter)
        )
        powers = (comb(degree, k) * u ** (degree - k) * v**k for k in range(degree + 1))
        tables.append(np.array([power.sum(axis=1) for power in powers]).T)
    return np.array(tables)


def _isolated(system: _System, letters: Array) -> tuple[Array, dict[int, fmpq]] | None:
    """A solution, with as many letters pinned at simple rationals as it takes to hold it still."""
    count = len(system.tables)
    weights = np.linalg.lstsq(system.columns(letters, system.tables), system.values)[0]
    unknowns = np.concatenate([weights, letters])
    pins = {count + j: fmpq(0) for j, table in enumerate(system.tables) if not table[:, 1:].any()}
    while True:
        unknowns[list(pins)] = list(map(float, pins.values()))
        free = [i for i in range(2 * count) if i not in pins]
        unknowns, error = system.solved(unknowns, free)
        slopes = system.jacobian(unknowns)[:, free]
        lengths = np.linalg.norm(slopes, axis=0)
        terms = abs(unknowns[:count]) * lengths[:count]
        if not (error < 1e-11 and terms.min() > 1e-6 and terms.max() < 1e4):
            return None
        _, sizes, motions = np.linalg.svd(slopes / np.maximum(lengths, _ZERO), full_matrices=False)
        if sizes[-1] > 1e-6:
            return unknowns, pins
        if len(free) == count:
            return None
        loosest = free[count + int(np.argmax(abs(motions[-1, count:])))]
        reach = fmpq(1, 4) * max(fmpq(1), from_float(abs(unknowns[loosest])))
        pins[loosest] = simplest_between(
            *(from_float(unknowns[loosest].real) + s * reach for s in (-1, 1))
        )


def _recognised(
    symmetric: Symmetric,
    union: list[Array],
    system: _System,
    precise: _System,
    unknowns: Array,
    pins: dict[int, fmpq],
    unit: fmpq,
) -> Parts | None:
    slopes = system.jacobian(unknowns)
    slopes[:, list(pins)] = 0
    start = [acb(pins.get(i, x)) for i, x in enumerate(unknowns.tolist())]

    def residuals(points: BallPoints) -> list[acb]:
        return list(precise.residuals(np.array(points[0])))

    inverse = np.linalg.pinv(slopes)
    inverse[list(pins)] = 0
    polished = polish([start], residuals, inverse, BITS + 50)
    if not polished:
        return None
    # Weights are far shorter in the form's own unit, but for its overall size.
    scale = content(symmetric.form.moments.values())
    factors = [unit / scale] * len(union) + [fmpq(1)] * len(union)
    field = in_one_field([x * k for x, k in zip(polished[0], factors, strict=True)])
    if not field:
        return None
    (root, numbers), weights, points = field, [], []
    for orbit, weight, letter in zip(union, numbers, numbers[len(union) :], strict=False):
        entries = {k: fmpq_poly([k]) for k in (0, 1, -1)} | {LETTER: letter, -LETTER: -letter}
        weights += [weight * scale] * len(orbit)
        points += [tuple(entries[k] for k in pattern) for pattern in orbit.tolist()]
    if len(root.polynomial) == 2 and set(symmetric.squares) == {1}:
        return lift(map(Orbit, repeat(T), points, weights), symmetric.basis)
    stated = tuple(tuple(tuple(x.coeffs()) for x in point) for point in points)
    written = tuple(tuple(weight.coeffs()) for weight in weights)
    return (
        ScaledTerms(
            symmetric.basis, symmetric.squares, root.polynomial, root.index, written, stated
        ),
    )
