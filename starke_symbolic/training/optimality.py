"""Dual weights that prove a target optimal, or else the example at which the condition fails.

The condition is that of the checker's optimality theorem. This is the search for its numbers.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from starke_symbolic.algebra.normal_form import TooLarge
from starke_symbolic.algebra.numbers import ONE, ZERO, Number, magnitude, sign
from starke_symbolic.algebra.real_matrices import (
    RealRows,
    RealVector,
    augmented,
    combination,
    moved,
    scaled,
    transposed,
)
from starke_symbolic.learners.functions import Function, RealExample
from starke_symbolic.learners.loss_families import ClosedInterval, PiecewiseLoss
from starke_symbolic.learners.objective import Coordinates, Objective
from starke_symbolic.learners.wording import counted
from starke_symbolic.proof.kernel.findings import LabelledPoint
from starke_symbolic.proof.kernel.teaching.optimality import given_label
from starke_symbolic.proof.kernel.teaching.parts import WrittenExample
from starke_symbolic.proof.kernel.teaching.set_claim import SetCertificate, WrittenFunction
from starke_symbolic.training.minimizer import Minimizer
from starke_symbolic.training.settled import brief, closed, rough
from starke_symbolic.training.simplex import least_shortfall


@dataclass(frozen=True)
class Fault:
    reason: str
    example: int | None = None


def as_minimizer(objective: Objective, target: Coordinates) -> Minimizer | None:
    """The target with dual weights that prove it optimal, if there are any."""
    ranges = _ranges(objective, target)
    weights = [low if low is high else ZERO for low, high in ranges]
    if objective.learner.loss.learns_direction:
        return None if any(map(sign, weights)) else Minimizer(target, weights)
    supplied = combination(weights, objective.design, objective.width)
    loose = [i for i, (low, high) in enumerate(ranges) if low is not high]
    nearest = _nearest(
        [objective.design[i] for i in loose],
        moved(objective.needed(target), -ONE, supplied),
        [ranges[i] for i in loose],
    )
    if nearest is None or sign(nearest[1]):
        return None
    for i, weight in zip(loose, nearest[0], strict=True):
        weights[i] = weight
    return Minimizer(target, weights)


def certificate_of(
    objective: Objective, samples: Sequence[RealExample], target: Function, found: Minimizer
) -> SetCertificate:
    """For a target that was found to be the only minimizer."""
    ranges, stated = _ranges(objective, found.hypothesis), {}
    rows = zip(
        objective.samples, ranges, found.weights, _multipliers(objective, found), strict=True
    )
    for sample, (low, high), weight, multiplier in rows:
        stated[id(sample)] = (
            None if low is high else _written(weight / sample.copies),
            _written(multiplier) if sign(multiplier) else None,
        )
    return SetCertificate(
        size=sum(sample.copies for sample in samples),
        learner=objective.learner,
        target=WrittenFunction(
            target.variables, tuple(target.monomials.items()), tuple(target.terms)
        ),
        examples=tuple(WrittenExample(s.x, s.y, s.copies, *stated.get(id(s), ())) for s in samples),
    )


def _written(number: Number) -> Number:
    """An elimination's formula reuses its parts, and would be long if written as a tree."""
    with suppress(TooLarge):
        return closed(number)
    return number


def _multipliers(objective: Objective, found: Minimizer) -> RealVector:
    """Weights with which the features cancel, each of the sign of its example's pin."""
    multipliers: list[Number] = [ZERO] * len(objective.samples)
    if objective.is_regularized:
        return multipliers
    loss, values = objective.learner.loss, objective.predictions(found.hypothesis)
    pins = [
        given_label(loss, LabelledPoint(s.x, s.y, s.copies), value, weight / s.copies).pins
        for s, value, weight in zip(objective.samples, values, found.weights, strict=True)
    ]
    if all(len(sides) != 1 for sides in pins):
        return multipliers
    used = [i for i, sides in enumerate(pins) if sides]
    ranges = [(ONE if pins[i] == {1} else None, -ONE if pins[i] == {-1} else None) for i in used]
    nearest = _nearest([objective.design[i] for i in used], [ZERO] * objective.width, ranges)
    for i, multiplier in zip(used, nearest[0] if nearest else (), strict=False):
        multipliers[i] = multiplier
    return multipliers


def why_not_optimal(objective: Objective, target: Coordinates) -> Fault | None:
    """The example that is furthest off, or None if no weights at these points give the target."""
    loss, values = objective.learner.loss, objective.predictions(target)
    if loss.learns_direction:
        return _misclassified(objective, values)
    ranges = _ranges(objective, target)
    nearest = _nearest(objective.design, objective.needed(target), ranges)
    if nearest is None:
        return None
    misses = {}
    for i, (weight, (low, high)) in enumerate(zip(nearest[0], ranges, strict=True)):
        if sign(low - weight) > 0 or sign(weight - high) > 0:
            misses[i] = low - weight if sign(low - weight) > 0 else weight - high
    worst = max(misses, key=lambda i: rough(misses[i]))
    sample, weight, value = objective.samples[worst], nearest[0][worst], values[worst]
    if not loss.is_classifier and loss.weight_bound is None:
        right = loss.label(value, weight / sample.copies, pinning=False)
        label, needed = _told_apart(sample.y, right)
        kind, said, miss = "labels", f"has the label {label}", magnitude(sample.y - right)
    else:
        low, high = ranges[worst]
        (least, below), (most, above) = _told_apart(low, weight), _told_apart(high, weight)
        has = f"of {least}" if low is high else f"between {least} and {most}"
        kind, said = "weights", f"{_place(objective, sample, value)}, so it has a dual weight {has}"
        needed, miss = max(below, above, key=len), misses[worst]
    others = ""
    if len(misses) > 1:
        others = f" They differ at {counted(len(misses) - 1, 'other example')} too."
    return Fault(
        f"Example {sample.number} {said}. The nearest {kind} that make the target optimal have "
        f"{needed} there, so it is off by {brief(miss, 3)}.{others}",
        sample.number,
    )


def _told_apart(first: Number, second: Number) -> tuple[str, str]:
    """With more digits if they would look the same."""
    digits = 12 if brief(first) != brief(second) else 30
    return brief(first, digits), brief(second, digits)


def _place(objective: Objective, sample: RealExample, value: Number) -> str:
    loss, margin = objective.learner.loss, sample.y * value
    if not loss.is_classifier:
        return f"has the residual y − θ(x) = {brief(sample.y - value)}"
    if not isinstance(loss, PiecewiseLoss):
        return f"has the margin y·θ(x) = {brief(margin)}"
    side = sign(margin - 1)
    if not side:
        return "is on the margin"
    where = "above" if side > 0 else "below"
    return f"has a margin y·θ(x) that is {brief(magnitude(margin - 1), 3)} {where} 1"


def _misclassified(objective: Objective, values: RealVector) -> Fault:
    margins = ((s, s.y * value) for s, value in zip(objective.samples, values, strict=True))
    sample, margin = next(pair for pair in margins if sign(pair[1]) < 0)
    return Fault(
        f"It gets example {sample.number} wrong, with the margin y·θ(x) = {brief(margin)}, and 0 "
        "gets none wrong.",
        sample.number,
    )


def _ranges(objective: Objective, target: Coordinates) -> list[tuple[Number, Number]]:
    """The least and greatest total dual weight of each sample; one object if they are equal."""
    ranges = []
    for sample, value in zip(objective.samples, objective.predictions(target), strict=True):
        low, high = objective.learner.loss.dual_weights(value, sample.y)
        least = low * sample.copies
        ranges.append((least, least if low is high else high * sample.copies))
    return ranges


def _nearest(
    rows: RealRows, needed: RealVector, ranges: Sequence[ClosedInterval]
) -> tuple[RealVector, Number] | None:
    """Weights c with Σ cᵢ·rowᵢ = needed that leave their ranges least, and by how much in all."""
    count = len(rows)
    system = augmented(transposed(rows, len(needed)), needed, count)
    particular = system.solution(count)
    if particular is None:
        return None
    basis = system.kernel(count)
    slopes: list[RealVector] = []
    bounds: list[Number] = []
    for weight, slope, ends in zip(particular, transposed(basis, count), ranges, strict=True):
        for side, end in zip((1, -1), ends, strict=True):
            if end is not None:
                slopes.append(scaled(slope, side))
                bounds.append((end - weight) * side)
    optimum = least_shortfall(slopes, bounds, len(basis))
    return moved(particular, ONE, combination(optimum.point, basis, count)), optimum.value
