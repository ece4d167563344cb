"""Labels ±1 and a free bias, for a constant or linear target: one example a class, repeated."""

from collections.abc import Iterator
from contextlib import suppress

from flint import arb, ctx, fmpq

from starke_symbolic.algebra.numbers import ONE, ZERO
from starke_symbolic.algebra.roots import exact_value
from starke_symbolic.certificates.arguments import direct_bound, shifted_pairing, strongest
from starke_symbolic.certificates.sets import two_margins, two_points, written_set
from starke_symbolic.effort import report
from starke_symbolic.errors import CertificateError
from starke_symbolic.learners.loss_families import SmoothLoss
from starke_symbolic.proof.extensions.teaching.constants import at_one_point, class_sizes
from starke_symbolic.proof.extensions.teaching.two_margins import point_at
from starke_symbolic.proof.kernel.findings import LabelledPoint
from starke_symbolic.proof.kernel.teaching.condition import Condition
from starke_symbolic.teaching.request import FoundSet, Request

_SPARE_BITS = 128


def teach_constant(condition: Condition) -> FoundSet | None:
    """For a target that a regularized learner holds in its bias alone, under any kernel."""
    learner = condition.learner
    if learner.family == "unregularized" or not condition.is_constant:
        return None
    sizes = class_sizes(learner, condition.bias) if learner.bias else (0, 0)
    if sizes is None:
        return None
    origin = (ZERO,) * len(condition.target.variables)
    points = [LabelledPoint(origin, y, n) for y, n in zip((ONE, -ONE), sizes, strict=True) if n]
    examples = at_one_point(learner.loss, points, condition.bias) if points else []
    return FoundSet(written_set(examples), sum(sizes), direct_bound(condition))


def on_the_margin(request: Request) -> Iterator[FoundSet]:
    condition = request.condition
    lower = direct_bound(condition)
    if lower.value % 2:
        lower = shifted_pairing(condition, int(lower.value), ONE)
    half = int(lower.value) // 2
    points = [LabelledPoint(point_at(condition, y), y, half) for y in (ONE, -ONE)]
    yield FoundSet(two_points(condition, points), 2 * half, lower)


def at_smooth_margins(request: Request) -> Iterator[FoundSet]:
    condition, loss = request.condition, request.learner.loss
    assert isinstance(loss, SmoothLoss)
    lower = direct_bound(condition)
    count = int(lower.value)
    larger = count - count // 2
    if count % 2:
        weight, slope = _strongest_weight(loss, (larger, count // 2))
        with suppress(CertificateError):
            yield FoundSet(two_margins(condition, (larger, count // 2), weight), count, lower)
            return
        lower = strongest([lower, shifted_pairing(condition, count, slope)])
    yield FoundSet(two_margins(condition, (larger, larger), ZERO), 2 * larger, lower)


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
