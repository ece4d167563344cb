"""The linear support vector machine: copies of one example on each side of the margin."""

from collections.abc import Iterator

from flint import fmpq

from starke_symbolic.proof.learners.biased_hinge import least_examples
from starke_symbolic.proof.learners.evidence import BiasedHinge, RationalExample
from starke_symbolic.proof.learners.linear import Line
from starke_symbolic.proof.teach_claim import TeachCertificate
from starke_symbolic.teaching.request import Request


def teach_biased_hinge(request: Request) -> Iterator[TeachCertificate]:
    line = Line.of(request.target, request.learner)
    count = least_examples(line, request.learner).value
    copies = (count - count // 2, count // 2)
    if line.is_constant:
        labels = (1 / line.bias, -fmpq(copies[0], 2) / line.bias)
    else:
        labels = (fmpq(1), -fmpq(*copies))
    first, second = (
        RationalExample(line.point_at(1 / y), y, n) for y, n in zip(labels, copies, strict=True)
    )
    yield request.certificate(count, count, BiasedHinge((first, second)))
