"""No regularizer: the target's values on a lattice, and one more point if the loss needs it."""

from collections.abc import Iterator

from flint import fmpq

from starke_symbolic.algebra.matrices import kernel
from starke_symbolic.algebra.numbers import ZERO, Number, ceiling, magnitude
from starke_symbolic.certificates.arguments import direct_bound
from starke_symbolic.certificates.sets import unlabelled
from starke_symbolic.proof.kernel.teaching.parts import WrittenExample, WrittenSet
from starke_symbolic.proof.kernel.teaching.space import Space
from starke_symbolic.teaching.points import lattice
from starke_symbolic.teaching.request import Found, Request


def teach_by_spanning(request: Request) -> Iterator[Found]:
    learner, space = request.learner, Space.of(request.target, request.learner)
    points = tuple(lattice(space))
    if learner.loss.fits_exactly:
        examples = (WrittenExample(x, space.value(x), 1, ZERO) for x in points)
        yield Found(WrittenSet(tuple(examples)), len(points), direct_bound(request.condition))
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
    yield Found(unlabelled(points, weights), len(points), direct_bound(request.condition))


def _size(number: Number) -> fmpq:
    """A rational that is no smaller."""
    return abs(number) if isinstance(number, fmpq) else fmpq(ceiling(magnitude(number)))
