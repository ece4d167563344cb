"""Square loss with no regularizer: the target's values on a lattice."""

from collections.abc import Iterator

from starke_symbolic.proof.learners.evidence import Interpolation
from starke_symbolic.proof.learners.space import Space
from starke_symbolic.proof.teach_claim import TeachCertificate
from starke_symbolic.teaching.points import lattice
from starke_symbolic.teaching.request import Request


def teach_unregularized_square(request: Request) -> Iterator[TeachCertificate]:
    space = Space.of(request.target, request.learner)
    points = tuple(lattice(space))
    evidence = Interpolation(points, tuple(map(space.value, points)))
    yield request.certificate(space.dimension, space.dimension, evidence)
