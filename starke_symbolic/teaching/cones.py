"""A floating-point search for points whose signed features hold a few others in their cone."""

from collections.abc import Iterator
from math import ceil, prod, sqrt
from random import Random

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from starke_symbolic.algebra.decimals import rational_near
from starke_symbolic.algebra.matrices import Vector
from starke_symbolic.algebra.monomials import monomials, multinomial
from starke_symbolic.algebra.numbers import sign
from starke_symbolic.effort import report
from starke_symbolic.proof.kernel.teaching.space import Space

Misclassified = list[tuple[Vector, fmpq]]
Points = NDArray[np.int64]

_HEIGHTS = (2, 2, 3, 3, 5, 5, 9, 20, 50)
_LARGEST_PLAIN_HEIGHT = 3
_POOL_PER_DIMENSION = 16
_MOST_ENTRIES = 20_000_000
_NEGLIGIBLE = 1e-9


def proposals(
    space: Space, count: int, random: Random
) -> Iterator[tuple[list[Vector], Misclassified]]:
    """N points and so many misclassified ones, of small height first. None of them is checked."""
    # Every learner's teacher is loaded with this one, and scipy takes longer than most of them.
    from scipy.linalg import qr
    from scipy.optimize import nnls

    generator = np.random.default_rng(random.getrandbits(64))
    for height in _HEIGHTS:
        size = min(_POOL_PER_DIMENSION * height * space.dimension, _MOST_ENTRIES // space.dimension)
        report(f"looking for a set of {space.dimension + count}")
        points = _pool(space, height, size, generator)
        features, values = _features(space, points)
        signed = features * np.sign(values)[:, None] * (abs(values) > _NEGLIGIBLE)[:, None]
        # Points far from the target's zeros and from each other lie deep in the cone.
        appeal = abs(values) ** 0.25 * generator.uniform(0.8, 1, len(values))
        chosen = qr(features.T * appeal, mode="r", pivoting=True)[1][:count]
        lengths = np.linalg.norm(points[chosen], axis=1) ** space.degree
        wanted = lengths / np.ceil(lengths) @ signed[chosen]
        signed[chosen] = 0
        try:
            weights, residual = nnls(signed.T, wanted)
        except RuntimeError:
            continue
        support = np.flatnonzero(weights > _NEGLIGIBLE)
        if residual < _NEGLIGIBLE and len(support) == space.dimension:
            misclassified = [
                _misclassified(space, points[i], ceil(n))
                for i, n in zip(chosen, lengths, strict=True)
            ]
            yield [_input(space, points[i]) for i in support], misclassified


def _pool(space: Space, height: int, size: int, generator: np.random.Generator) -> Points:
    """Integer points. Past the smallest heights, half are near the zeros, where the cone ends."""
    points = generator.integers(-height, height + 1, (size, space.form.dimension))
    points = points[points[:, -1] > 0]
    values = _features(space, points)[1]
    above, below = points[values > 0], points[values < 0]
    if height > _LARGEST_PLAIN_HEIGHT and len(above) and len(below):
        above, below = (generator.choice(side, len(points) // 2) for side in (above, below))
        for _ in range(height.bit_length() + 2):
            between = above + below
            is_above = (_features(space, between)[1] > 0)[:, None]
            above, below = np.where(is_above, between, above), np.where(is_above, below, between)
        points = np.concatenate([points, above, below])
    return np.unique(points // np.gcd.reduce(points, axis=1, keepdims=True), axis=0)


def _features(space: Space, points: Points) -> tuple[NDArray[np.float64], ...]:
    """Features of length 1, and the values of a multiple of the target whose largest is 1."""
    form = space.form
    exponents = monomials(form.dimension, form.degree)
    directions = points / np.linalg.norm(points, axis=1, keepdims=True)
    scales = np.array([sqrt(multinomial(e)) for e in exponents])
    powers = [np.vander(column, form.degree + 1, increasing=True).T for column in directions.T]
    products = [prod(powers[i][power] for i, power in enumerate(e) if power) for e in exponents]
    features = np.array(products).T * scales
    moments = [rational_near(form.moment(e)) for e in exponents]
    largest = max(map(abs, moments))
    values = features @ (scales * [float(moment / largest) for moment in moments])
    return features, values / (abs(values).max() or 1)


def _input(space: Space, point: Points) -> Vector:
    x = tuple(map(fmpq, point.tolist()))
    return tuple(entry / x[-1] for entry in x[:-1]) if space.is_affine else x


def _misclassified(space: Space, point: Points, length: int) -> tuple[Vector, fmpq]:
    x = _input(space, point)
    stretch = int(point[-1]) ** space.degree if space.is_affine else 1
    return x, fmpq(-sign(space.value(x)) * stretch, length)
