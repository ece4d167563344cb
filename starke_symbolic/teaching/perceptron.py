"""The online perceptron, from a known start or from an unknown one."""

from itertools import pairwise

from flint import fmpq

from starke_symbolic.algebra.matrices import Vector, content, dot, primitive
from starke_symbolic.algebra.roots import simplest_between
from starke_symbolic.proof.extensions.perceptron_claim import (
    KnownStart,
    PerceptronCertificate,
    PerceptronGoal,
    RationalExample,
    UnknownStart,
    least_for_known_start,
    least_for_unknown_start,
)


def from_known_start(
    target: Vector, rate: fmpq, start: Vector, goal: PerceptronGoal
) -> PerceptronCertificate:
    count = least_for_known_start(target, start, goal).value
    end = target if goal == "vector" or not count else _reachable_multiple(target, start)
    # From −w₀, unlike from 0, the second update is a clear mistake and survives rounding.
    stops = [start, *[tuple(-w for w in start), end][2 - count :]]
    examples = tuple(
        RationalExample(tuple((b - a) / rate for a, b in zip(*pair, strict=True)), fmpq(1))
        for pair in pairwise(stops)
    )
    plan = KnownStart(start, goal, examples)
    return PerceptronCertificate(lower=count, upper=count, target=target, rate=rate, plan=plan)


def from_unknown_start(
    target: Vector, rate: fmpq, start_norm: fmpq, epsilon: fmpq
) -> PerceptronCertificate:
    reach, along = (start_norm / rate) ** 2, tuple(w / content(target) for w in target)
    probe: Vector = (fmpq(0),)
    if len(target) == 1:
        push = _longer_than(along, reach)
    else:
        push = _longer_than(along, reach / (1 - (1 - epsilon) ** 2))
        # With ‖u‖² above 2·reach and above √(2·reach)·‖v‖, ‖u‖⁴ exceeds reach·(‖u‖² + ‖v‖²).
        least = max(2 * reach, _above_root(2 * reach * dot(push, push)))
        probe = _longer_than(_orthogonal(target), least)
    plan = UnknownStart(start_norm, epsilon, probe, push)
    return PerceptronCertificate(
        lower=least_for_unknown_start(len(target), epsilon).value,
        upper=len(plan.examples(first_updated=False)),
        target=target,
        rate=rate,
        plan=plan,
    )


def _reachable_multiple(target: Vector, start: Vector) -> Vector:
    """A multiple c·w* that one example reaches, with a label that agrees with w*."""
    inner = dot(start, target)
    if inner <= 0:
        return target
    low, high = inner / dot(target, target), dot(start, start) / inner
    scale = fmpq(1) if low < 1 < high else simplest_between(low, high)
    return tuple(scale * w for w in target)


def _orthogonal(target: Vector) -> Vector:
    """In at least two dimensions."""
    i = next(i for i, w in enumerate(target) if w)
    j = int(i == 0)
    entries = {i: target[j], j: -target[i]}
    return primitive([entries.get(k, fmpq(0)) for k in range(len(target))])


def _longer_than(direction: Vector, squared_length: fmpq) -> Vector:
    scale = _above_root(squared_length / dot(direction, direction))
    return tuple(scale * entry for entry in direction)


def _above_root(value: fmpq) -> fmpq:
    """The least integer above the square root."""
    return fmpq(value.floor().isqrt() + 1)
