"""Logistic loss with no regularizer: a lattice, and one point whose features need all of it."""

from collections.abc import Iterator

from flint import fmpq

from starke_symbolic.algebra.matrices import kernel
from starke_symbolic.proof.learners.evidence import Relation
from starke_symbolic.proof.learners.space import Space
from starke_symbolic.proof.learners.unregularized_logistic import related_examples
from starke_symbolic.proof.stated import state
from starke_symbolic.proof.teach_claim import TeachCertificate
from starke_symbolic.teaching.points import lattice
from starke_symbolic.teaching.request import Request


def teach_unregularized_logistic(request: Request) -> Iterator[TeachCertificate]:
    space = Space.of(request.target, request.learner)
    # A Lagrange polynomial of the lattice vanishes only where a barycentric coordinate is one of
    # 0, …, p − 1. Here each is −1, or at least p.
    outside = [fmpq(-1)] * space.width
    if not space.is_affine:
        outside[-1] = fmpq(space.degree + space.width - 1)
    points = (*lattice(space), tuple(outside))
    (relation,) = kernel(space.feature_matrix(points))
    loads = [abs(c * space.value(x)) for c, x in zip(relation, points, strict=True)]
    # 1/4 is below W(1/e), the most that one example can pull.
    scale = 4 * (max(loads) or max(map(abs, relation)))
    weights = tuple(c / scale for c in relation)
    labels = tuple(state(e.y) for e in related_examples(space, request.learner, points, weights))
    yield request.certificate(len(points), len(points), Relation(points, weights, labels))
