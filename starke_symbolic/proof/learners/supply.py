"""The most that one allowed example can give to a sum Σ u·(slope·θ(x) + shift).

Take a dual weight u > 0; the other sign follows from the loss's symmetry. At a value g, the largest
u comes from the largest label, under a regression loss and under labels ±1. For a piecewise loss
the product is then piecewise quadratic in g. For a smooth one it rises to one peak and falls.

A classifier with real labels has u·g = z·φ(z) at the margin z = y·g, so its two terms are bounded
apart. A radius confines g, by the Cauchy–Schwarz inequality, and with it the margin.
"""

from itertools import pairwise

from flint import arb, fmpq
from msgspec import UNSET

from starke_symbolic.algebra.arithmetic import BALLS
from starke_symbolic.algebra.numbers import ONE, ZERO, enclose
from starke_symbolic.algebra.roots import ends
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.losses.loss import Loss, PiecewiseLoss, SmoothLoss
from starke_symbolic.learners.targets import Polynomial
from starke_symbolic.proof.learners.representer import Penalized

Span = tuple[fmpq | None, fmpq | None]
"""The least and the greatest value of θ, with None for no bound."""


def value_span(target: Polynomial, f: Penalized) -> Span:
    kernel, radius = f.learner.polynomial_kernel, f.learner.radius
    if radius is UNSET:
        return None, None
    middle, squared = f.bias, f.squared_norm * kernel.of_product(radius**2)
    if kernel.degree == 1:
        middle = target.constant
        squared = sum((c * c for e, c in target.terms if any(e)), ZERO) * radius**2
    reach = ends(enclose(squared).real.sqrt())[1]
    low, high = (middle, middle) if isinstance(middle, fmpq) else ends(enclose(middle).real)
    return low - reach, high + reach


def most_supplied(learner: Learner, side: int, slope: fmpq, shift: fmpq, span: Span) -> arb | None:
    """A bound, at least 0, for the examples whose dual weights have this sign, or None."""
    loss, largest = learner.loss, ONE if learner.labels == "sign" else learner.max_label
    if side < 0:
        high, low = (None if end is None else -end for end in span)
        span, shift = (low, high), -shift
    if largest is not UNSET and (learner.labels == "sign" or not loss.is_classifier):
        return _with_label(loss, largest, slope, shift, span)
    if not loss.is_classifier:
        end = span[slope > 0] if slope else ZERO
        if end is not None and slope * end + shift <= 0:
            return arb(0)
        bound = loss.weight_bound
        return None if end is None or bound is None else arb(bound * (slope * end + shift))
    if slope < 0 or (shift > 0 and largest is UNSET):
        return None
    low, high = (None if end is None or largest is UNSET else end * largest for end in span)
    share = _with_label(loss, ONE, slope, ZERO, (None, high))
    if shift <= 0 or largest is UNSET or share is None:
        return share
    weight = _with_label(loss, ONE, ZERO, shift * largest, (low and min(low, ZERO), None))
    return None if weight is None else share + weight


def _with_label(loss: Loss, label: fmpq, slope: fmpq, shift: fmpq, span: Span) -> arb | None:
    if isinstance(loss, PiecewiseLoss):
        return _piecewise(loss, label, slope, shift, span)
    assert isinstance(loss, SmoothLoss) and label == 1

    def at(g: fmpq) -> arb:
        return arb(loss.dual_weight(arb(g), ONE, BALLS) * max(slope * g + shift, ZERO))

    def rise(g: fmpq) -> arb:
        weight: arb = loss.dual_weight(arb(g), ONE, BALLS)
        return weight * slope - loss.curvature(arb(g)) * (slope * g + shift)

    low, high = span
    if not slope and shift <= 0:
        return arb(0)
    if slope <= 0:
        return None if low is None else at(low)
    if high is not None and rise(high) > 0:
        return at(high)
    if low is not None and rise(low) < 0:
        return at(low)
    return enclose(loss.capacity(-shift / slope) or ZERO).real * slope


def _piecewise(loss: PiecewiseLoss, y: fmpq, slope: fmpq, shift: fmpq, span: Span) -> arb | None:
    def at(g: fmpq) -> fmpq:
        weight = loss.dual_weights(g, y)[1]
        assert isinstance(weight, fmpq)
        return max(weight, ZERO) * max(slope * g + shift, ZERO)

    zero, bends = -shift / (slope or ONE), loss.bends(y)
    places = [zero, *bends, *(end for end in span if end is not None)]
    for left, right in pairwise([bends[0] - 2, *bends, bends[-1] + 2] if bends else [-ONE, ONE]):
        start, rate = loss.linear_piece((left + right) / 2, y)
        if rate:
            places += [-start / rate, (zero - start / rate) / 2]
    # Past all of those, the product is 0, constant or rising for ever.
    for end, far, side in zip(span, (min(places) - 1, max(places) + 1), (-1, 1), strict=True):
        if end is None and at(far + side) > at(far):
            return None
        places.append(far)
    low, high = span
    return arb(
        max(at(g) for g in places if (low is None or low <= g) and (high is None or g <= high))
    )
