"""Small rational points for the unregularized learners."""

from collections.abc import Iterator
from itertools import count, islice
from random import Random

from flint import fmpq

from starke_symbolic.algebra.matrices import Vector, independent_columns, primitive
from starke_symbolic.effort import report
from starke_symbolic.proof.kernel.teaching.space import Space


def lattice(space: Space) -> list[Vector]:
    """The exponents, read as points. A hypothesis is determined by its values there."""
    points = [tuple(map(fmpq, exponent)) for exponent in space.exponents]
    if space.is_affine:
        return sorted(points, key=sum)
    return [primitive(x) if any(x) else x for x in points]


def random_point(width: int, height: int, random: Random) -> Vector:
    return tuple(fmpq(random.randint(-height, height)) for _ in range(width))


def points_off_the_zeros(space: Space, random: Random) -> Iterator[Vector]:
    """Ever larger integer points at which the target, which is not 0, does not vanish."""
    for tried in count():
        x = random_point(space.width, 1 + tried // space.dimension, random)
        if space.value(x):
            yield x


def basis_off_the_zeros(space: Space, random: Random) -> list[Vector]:
    """N points with independent features, at none of which the target vanishes."""
    points, more = (
        [x for x in lattice(space) if space.value(x)],
        points_off_the_zeros(space, random),
    )
    while len(points) < space.dimension:
        report("choosing points")
        points += islice(more, space.dimension - len(points))
        points = [points[j] for j in independent_columns(space.feature_matrix(points))]
    return points
