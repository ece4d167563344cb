"""No regularizer: small rational points whose features span the space."""

from collections.abc import Iterator
from itertools import count, islice
from random import Random

from flint import fmpq

from starke_symbolic.algebra.matrices import Vector, independent_columns, kernel, primitive
from starke_symbolic.algebra.numbers import ZERO, Number, ceiling, magnitude
from starke_symbolic.certificates.arguments import direct_bound
from starke_symbolic.certificates.sets import unlabelled
from starke_symbolic.effort import report
from starke_symbolic.proof.kernel.teaching.parts import WrittenExample, WrittenSet
from starke_symbolic.proof.kernel.teaching.space import Space
from starke_symbolic.teaching.request import FoundSet, Request


def teach_by_spanning(request: Request) -> Iterator[FoundSet]:
    learner, space = request.learner, Space.of(request.target, request.learner)
    points = tuple(lattice(space))
    if learner.loss.fits_exactly:
        examples = (WrittenExample(x, space.value(x), 1, ZERO) for x in points)
        yield FoundSet(WrittenSet(tuple(examples)), len(points), direct_bound(request.condition))
        return
    # A Lagrange polynomial of the lattice vanishes only where a barycentric coordinate is one of
    # 0, …, p − 1. Here each is −1, or at least p. So the relation involves every point.
    outside = [fmpq(-1)] * space.width
    if not space.is_affine:
        outside[-1] = fmpq(space.degree + space.width - 1)
    for scale in (1, 2):
        points = (*lattice(space), tuple(x * scale for x in outside))
        (relation,) = kernel(space.feature_matrix(points))
        if all(relation):
            break
    shares = [_size(c * space.value(x)) for c, x in zip(relation, points, strict=True)]
    # 1/4 is below every capacity, and below the bound on a weight where there is one.
    sizes = shares if any(shares) and learner.loss.weight_bound is None else map(abs, relation)
    largest = 4 * max(sizes)
    weights = tuple(c / largest for c in relation)
    yield FoundSet(unlabelled(points, weights), len(points), direct_bound(request.condition))


def _size(number: Number) -> fmpq:
    """A rational that is no smaller."""
    return abs(number) if isinstance(number, fmpq) else fmpq(ceiling(magnitude(number)))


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
    points = [x for x in lattice(space) if space.value(x)]
    more = points_off_the_zeros(space, random)
    while len(points) < space.dimension:
        report("choosing points")
        points += islice(more, space.dimension - len(points))
        points = [points[j] for j in independent_columns(space.feature_matrix(points))]
    return points
