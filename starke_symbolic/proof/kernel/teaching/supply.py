"""K: the most that one allowed example can add to a sum Σ u·h(x).

Take a dual weight u > 0; the other sign follows from the loss's symmetry. At a value g, the largest
u comes from the largest label, under a regression loss and under labels ±1. For a piecewise loss
the product is then piecewise quadratic in g. For a smooth one it rises to one peak and falls.

A classifier with real labels has u·g = z·φ(z) at the margin z = y·g, so its two terms are bounded
apart. Where g is known, the dual weight grows with the label, except past the peak of the share.

For a direction, the multiple of θ is not known, and nothing is claimed.
"""

from itertools import pairwise

from flint import arb, fmpq
from msgspec import UNSET

from starke_symbolic.algebra.arithmetic import BALLS
from starke_symbolic.algebra.numbers import ONE, ZERO, Number, enclose, magnitude, sign
from starke_symbolic.algebra.roots import rounded_up
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.loss_families import Loss, PiecewiseLoss, SmoothLoss

ValueRange = tuple[fmpq | None, fmpq | None]
"""The least and the greatest value of θ, with None for no bound."""


def most_supplied(
    learner: Learner, side: int, slope: fmpq, shift: fmpq, span: ValueRange
) -> fmpq | None:
    """For a class, and h = slope·θ + shift: a bound that is at least 0, or None."""
    if learner.seeks_direction:
        return None
    loss, largest = learner.loss, ONE if learner.labels == "sign" else learner.max_label
    if side < 0:
        high, low = (None if end is None else -end for end in span)
        span, shift = (low, high), -shift
    if largest is not UNSET and (learner.labels == "sign" or not loss.is_classifier):
        return _with_label(loss, largest, slope, shift, span)
    if not loss.is_classifier:
        end = span[slope > 0] if slope else ZERO
        if end is not None and slope * end + shift <= 0:
            return ZERO
        bound = loss.weight_bound
        return None if end is None or bound is None else bound * (slope * end + shift)
    if slope < 0 or (shift > 0 and largest is UNSET):
        return None
    low, high = (None if end is None or largest is UNSET else end * largest for end in span)
    share = _with_label(loss, ONE, slope, ZERO, (None, high))
    if shift <= 0 or largest is UNSET or share is None:
        return share
    weight = _with_label(loss, ONE, ZERO, shift * largest, (low and min(low, ZERO), None))
    return None if weight is None else share + weight


def most_at_value(learner: Learner, value: Number) -> tuple[Number, Number] | None:
    """At a point where θ has this value: K and h(x) > 0 with u·h(x) ≤ K, or None.

    Where a classifier's peak is in reach, h is θ, so that a tie with its capacity stays exact.
    """
    loss, capacity = learner.loss, learner.loss.capacity(ZERO)
    if learner.seeks_direction:
        return None
    if learner.labels == "sign":
        return loss.dual_weights(value, ONE)[1], ONE
    largest = None if learner.max_label is UNSET else learner.max_label
    if capacity is not None and sign(value) > 0:
        if largest is None:
            return capacity, value
        if isinstance(loss, SmoothLoss):
            peak = loss.peak
        else:
            peak = loss.label(ONE, capacity, pinning=False)
        if sign(value * largest - peak) >= 0:
            return capacity, value
    if largest is not None:
        return loss.dual_weights(value, largest)[1], ONE
    return None if loss.weight_bound is None else (loss.weight_bound, ONE)


def _with_label(loss: Loss, label: fmpq, slope: fmpq, shift: fmpq, span: ValueRange) -> fmpq | None:
    if isinstance(loss, PiecewiseLoss):
        return _piecewise(loss, label, slope, shift, span)
    assert isinstance(loss, SmoothLoss) and label == 1

    def at(g: fmpq) -> fmpq | None:
        height = slope * g + shift
        return rounded_up(loss.dual_weight(arb(g), ONE, BALLS) * height) if height > 0 else ZERO

    def rise(g: fmpq) -> arb:
        weight: arb = loss.dual_weight(arb(g), ONE, BALLS)
        return weight * slope - loss.curvature(arb(g)) * (slope * g + shift)

    low, high = span
    if not slope and shift <= 0:
        return ZERO
    if slope <= 0:
        return None if low is None else at(low)
    if high is not None and rise(high) > 0:
        return at(high)
    if low is not None and rise(low) < 0:
        return at(low)
    return rounded_up(enclose(loss.capacity(-shift / slope) or ZERO).real * slope)


def _piecewise(
    loss: PiecewiseLoss, y: fmpq, slope: fmpq, shift: fmpq, span: ValueRange
) -> fmpq | None:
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
    return max(at(g) for g in places if (low is None or low <= g) and (high is None or g <= high))


def copies_needed(loss: Loss, share: Number, weight: Number) -> Number:
    """How many examples it takes to supply a total share and dual weight, before rounding up."""
    if (capacity := loss.capacity(ZERO)) is not None:
        return share / capacity
    return ZERO if loss.weight_bound is None else magnitude(weight) / loss.weight_bound
