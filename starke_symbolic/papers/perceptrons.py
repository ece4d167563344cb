"""The two theorems of Zhang et al., as their poster states them."""

from itertools import product

from flint import fmpq

from starke_symbolic.algebra.matrices import Vector, dot
from starke_symbolic.learners.perceptron import points_along, update
from starke_symbolic.papers.claim import Comparison, Faults, NamedValues, unless
from starke_symbolic.proof.kernel.theorem import Theorem
from starke_symbolic.render.words import Objects
from starke_symbolic.teaching.perceptron import from_unknown_start

_ONE = fmpq(1)
_RATES = (_ONE, fmpq(1, 3))
_UNIT, _ACROSS = (fmpq(3, 5), fmpq(4, 5)), (fmpq(-4, 5), fmpq(3, 5))
_STARTS = tuple((fmpq(a, 2), fmpq(b, 2)) for a, b in ((1, 0), (-2, 0), (0, 2), (1, -1), (0, 0)))
"""Of norm at most 1."""


def _times(factor: fmpq, vector: Vector) -> Vector:
    return tuple(factor * entry for entry in vector)


def _plus(first: Vector, second: Vector) -> Vector:
    return tuple(a + b for a, b in zip(first, second, strict=True))


def _is_near(weights: Vector, epsilon: fmpq) -> bool:
    inner = dot(weights, _UNIT)
    return bool(inner > 0 and inner**2 >= (1 - epsilon) ** 2 * dot(weights, weights))


def one_example(up_to_scale: bool) -> Faults:
    targets = ((fmpq(2), _ONE), (-_ONE, fmpq(3)), (fmpq(4), 0 * _ONE))
    for target, start, rate in product(targets, _STARTS, _RATES):
        inner = dot(start, target)
        # The upper end of case 1's interval. Only c = 1 can give the vector itself.
        c = dot(start, start) / inner if up_to_scale and inner > 0 else _ONE
        x = _times(1 / rate, _plus(_times(c, target), _times(-_ONE, start)))
        end = update(start, rate, x, _ONE) or start
        is_taught = points_along(end, target) if up_to_scale else end == target
        yield unless(is_taught, start=start, target=target)


def vector_fault(_: Objects) -> list[NamedValues]:
    return [next(filter(None, one_example(up_to_scale=False)))]


def three_examples(push: NamedValues) -> Faults:
    """If the push is normalized, the last example adds a multiple of w*/‖w*‖, and not of w*."""
    cases = product((_ONE, fmpq(1, 100), fmpq(50)), _STARTS, _RATES, (fmpq(1, 10), fmpq(1, 1000)))
    for norm, start, rate, epsilon in cases:
        length = 2 / (epsilon * rate)
        probe = _times(length, _ACROSS)
        middle = update(start, rate, probe, -_ONE)
        if middle is None:
            probe = _times(-_ONE, probe)
            middle = update(start, rate, probe, -_ONE) or start
        last = _plus(_times(length * (1 if push["normalized"] else norm), _UNIT), probe)
        end = update(middle, rate, last, _ONE) or middle
        shown = {"target": _times(norm, _UNIT), "start": start, "end": end}
        yield unless(_is_near(end, epsilon), rate=rate, epsilon=epsilon, **shown)


def least_count(claimed: NamedValues) -> Faults | Comparison:
    """The count, and whether it is only for teachers whose labels agree with the target."""
    epsilon, rate, count = fmpq(1, 10), _ONE, claimed["count"]
    if claimed["labels_agree"]:
        plans = (from_unknown_start(_UNIT, rate, _ONE, e) for e in (epsilon, fmpq(1, 1000)))
        proved = (Theorem(plan).certificate for plan in plans)
        return (unless(each.lower == each.upper == count, upper=each.upper) for each in proved)
    length = 2 / (epsilon * rate)
    ends: list[Vector] = list(_STARTS)
    for x in (_times(-length, _UNIT), _times(2 * length, _UNIT)):
        ends = [update(weights, rate, x, _ONE) or weights for weights in ends]
    is_taught = all(_is_near(end, epsilon) for end in ends)
    names = {"epsilon": epsilon, "starts": len(ends), "is_taught": is_taught}
    return Comparison(is_taught == (count == 2), names)
