"""Labels ±1 and a free bias, for a constant or linear target: one example a class, repeated."""

from collections.abc import Iterator
from contextlib import suppress

from flint import arb, ctx, fmpq

from starke_symbolic.algebra.numbers import ONE, ZERO
from starke_symbolic.algebra.roots import exact_value
from starke_symbolic.effort import report
from starke_symbolic.errors import CertificateError
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.losses.loss import SmoothLoss
from starke_symbolic.learners.targets import Polynomial, Target
from starke_symbolic.proof.findings import LabelledPoint
from starke_symbolic.proof.learners.constants import at_one_point, class_sizes
from starke_symbolic.proof.learners.evidence import (
    GivenExample,
    TwoLabels,
    TwoPoints,
    WrittenExample,
    WrittenSet,
)
from starke_symbolic.proof.learners.two_points import Line, smooth_classes
from starke_symbolic.proof.lower.rules import Flattening
from starke_symbolic.proof.stated import state
from starke_symbolic.proof.teach_claim import TeachCertificate
from starke_symbolic.teaching.request import Request

_SPARE_BITS = 128


def teach_constant(target: Target, learner: Learner) -> TeachCertificate | None:
    """For a target that a regularized learner holds in its bias alone, under any kernel."""
    if isinstance(target, Polynomial):
        value, is_constant = target.constant, not target.degree
    else:
        value, is_constant = target.bias, not target.merged().points
    if learner.family == "unregularized" or not is_constant or (value and not learner.bias):
        return None
    if (sizes := class_sizes(learner, value) if learner.bias else (0, 0)) is None:
        return None
    origin = (ZERO,) * len(target.variables)
    points = [LabelledPoint(origin, y, n) for y, n in zip((ONE, -ONE), sizes, strict=True) if n]
    duals = at_one_point(learner.loss, points, value) if points else []
    examples = tuple(GivenExample(origin, d.point.y, d.point.copies, d.weight) for d in duals)
    evidence, size = WrittenSet(Flattening(0), examples), sum(sizes)
    return TeachCertificate(
        lower=size, upper=size, learner=learner, target=target, evidence=evidence
    )


def on_the_margin(request: Request) -> Iterator[TeachCertificate]:
    line = Line.of(request.target, request.learner)
    count = line.lower_bound(ONE).value
    first, second = (WrittenExample(line.point_at(y), y, count // 2) for y in (ONE, -ONE))
    yield request.certificate(count, count, TwoPoints((first, second)))


def at_smooth_margins(request: Request) -> Iterator[TeachCertificate]:
    line, loss = Line.of(request.target, request.learner), request.learner.loss
    assert isinstance(loss, SmoothLoss)
    count, examples = line.lower_bound(ZERO).value, None
    copies, ample, tilt = (count - count // 2, count // 2), ZERO, ZERO
    if count % 2:
        ample, slope = _strongest_weight(loss, copies)
        with suppress(CertificateError):
            examples = smooth_classes(line, copies, ample)
        if examples is None:
            copies, ample, tilt = (copies[0], copies[0]), ZERO, slope
    first, second = (e.point for e in examples or smooth_classes(line, copies, ample))
    points = (tuple(map(state, first.x)), tuple(map(state, second.x)))
    evidence = TwoLabels(points, (state(first.y), state(second.y)), copies, ample, tilt)
    yield request.certificate(line.lower_bound(tilt).value, sum(copies), evidence)


def _strongest_weight(loss: SmoothLoss, copies: tuple[int, int]) -> tuple[fmpq, fmpq]:
    """Nearly the total dual weight S that gives the most share, and the larger class's slope there.

    A class of n gives the share S·margin(S/n), which is concave in S.
    """
    bits = _SPARE_BITS + 2 * copies[0].bit_length()

    def slope(weight: fmpq, count: int) -> arb:
        step = weight / 2**bits
        after, before = (
            loss.margin_with(arb(s / count)) * s for s in (weight + step, weight - step)
        )
        quotient: arb = (after - before) / (2 * step)
        return quotient

    low, high = ZERO, fmpq(copies[1])
    with ctx.workprec(3 * bits):
        for _ in range(bits):
            report("balancing the two classes")
            middle = (low + high) / 2
            slopes = [slope(middle, count) for count in copies]
            low, high = (middle, high) if slopes[0] + slopes[1] > 0 else (low, middle)
    with ctx.workprec(bits):
        return middle, exact_value(+slopes[0])
