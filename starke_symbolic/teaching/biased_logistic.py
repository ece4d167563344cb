"""Linear logistic regression with a free bias: copies of one example of each class."""

from collections.abc import Iterator

from flint import arb, ctx, fmpq

from starke_symbolic.algebra.roots import exact_value
from starke_symbolic.effort import report
from starke_symbolic.proof.learners.biased_logistic import (
    Copies,
    class_slope,
    is_ample,
    least_examples,
    two_classes,
)
from starke_symbolic.proof.learners.evidence import BiasedLogistic
from starke_symbolic.proof.learners.linear import Line
from starke_symbolic.proof.stated import state
from starke_symbolic.proof.teach_claim import TeachCertificate
from starke_symbolic.teaching.request import Request

_SPARE_BITS = 128


def teach_biased_logistic(request: Request) -> Iterator[TeachCertificate]:
    learner, line = request.learner, Line.of(request.target, request.learner)
    ample_share = tilt = fmpq(0)
    count = least_examples(line, learner, tilt).value
    copies = (count - count // 2, count // 2)
    if learner.labels == "sign" and count % 2:
        share, slope = _strongest_share(copies)
        if is_ample(share, copies, line.needed):
            ample_share = share
        else:
            copies, tilt = (copies[0], copies[0]), slope
    first, second = two_classes(line, learner, copies, ample_share)
    points = (tuple(map(state, first.x)), tuple(map(state, second.x)))
    evidence = BiasedLogistic(points, (state(first.y), state(second.y)), copies, ample_share, tilt)
    yield request.certificate(least_examples(line, learner, tilt).value, sum(copies), evidence)


def _strongest_share(copies: Copies) -> tuple[fmpq, fmpq]:
    """Nearly the share at which the classes pull hardest, and the larger one's slope there."""
    bits = _SPARE_BITS + 2 * copies[0].bit_length()
    low, high = fmpq(0), fmpq(copies[1])
    with ctx.workprec(bits):
        for _ in range(bits):
            report("balancing the two classes")
            middle = (low + high) / 2
            slopes = [class_slope(arb(middle), count) for count in copies]
            low, high = (middle, high) if slopes[0] + slopes[1] > 0 else (low, middle)
    return middle, exact_value(slopes[0])
