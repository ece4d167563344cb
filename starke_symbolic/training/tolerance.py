"""How near an output is to the target, or to a positive multiple of it.

Distances are in the kernel's norm, with the bias as one more coordinate, and are relative to the
target's norm unless that is 0.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from flint import fmpq

from starke_symbolic.algebra.numbers import (
    ONE,
    SOLVED_BITS,
    ZERO,
    Number,
    computed,
    dot,
    most_bits,
    radical,
    sign,
    simplified,
)
from starke_symbolic.algebra.real_matrices import combination, moved, scaled, unit
from starke_symbolic.errors import UndecidedError
from starke_symbolic.learners.loss_families import SmoothLoss
from starke_symbolic.learners.objective import Coordinates, Objective
from starke_symbolic.training.minimizer import Minimizer, rooms
from starke_symbolic.training.simplex import cone_direction, least_shortfall


def squared_distance(output: Coordinates, target: Coordinates) -> Number:
    return (output - target).squared_norm / _scale(target)


def squared_angle(output: Coordinates, target: Coordinates) -> Number:
    """The squared distance between two nonzero hypotheses, once both are scaled to norm 1."""
    lengths = radical(output.squared_norm * target.squared_norm, 2)
    return 2 - dot(output.weights, target.values) * 2 / lengths


def nonnegative_root(square: Number) -> Number:
    """Of a number that may be 0 with no proof of it."""
    with suppress(UndecidedError):
        if most_bits(square) > SOLVED_BITS:
            return radical(square, 2)
    return computed(lambda ball: ball.real.nonnegative_part().sqrt(), square)


def is_within(output: Coordinates, target: Coordinates, tolerance: fmpq) -> bool:
    return sign(squared_distance(output, target) - tolerance**2) <= 0


def stray_minimizer(
    objective: Objective, found: Minimizer, target: Coordinates, tolerance: fmpq
) -> Coordinates | None:
    """Of many minimizers, one outside the tolerance, given that the one found is within it."""
    free = objective.width - objective.penalized
    room = tolerance**2 * _scale(target)
    first = found.hypothesis
    line = cone_direction(objective.free_rows, [], free)
    if line is not None:
        length = (objective.shifted(first, ONE, line) - first).squared_norm
        return objective.shifted(first, radical(room / length, 2) * 3 + 1, line)
    # The minimizers make a polyhedron. Try to leave a box that fits inside the tolerance.
    pairs = zip(objective.free_rows, rooms(objective, found), strict=True)
    walls = [(scaled(row, -side), -gap) for row, gaps in pairs for side, gap in gaps.items()]
    slopes, bounds = [row for row, _ in walls], [bound for _, bound in walls]
    apart = first - target
    spare = room - dot(apart.weights[: objective.penalized], apart.values[: objective.penalized])
    inside = True
    for j, offset in enumerate(apart.values[objective.penalized :]):
        axis = objective.from_values(unit(objective.width, objective.penalized + j))
        for side in (1, -1):
            for share in (ONE / free, 4 * ONE):
                reach = radical(spare * share / axis.squared_norm, 2) - offset * side
                escape = least_shortfall(
                    [*slopes, scaled(unit(free, j), side)], [*bounds, reach], free
                )
                if sign(escape.value) > 0:
                    break
                other, inside = objective.shifted(first, ONE, escape.point), False
                if not is_within(other, target, tolerance):
                    return other
    if inside:
        return None
    raise UndecidedError(
        "undecided: the set has many minimizers, and the furthest is about as far from the target "
        "as the tolerance; try a tolerance ten times as large or as small"
    )


def snapped(objective: Objective, target: Coordinates, tolerance: fmpq) -> Objective:
    """The objective with each example that is nearly on the target's boundary moved onto it.

    Rounding can leave perceptron loss with 0 as its only minimizer, so for that learner the
    tolerance bounds how far the examples move, in the kernel's space.
    """
    design = []
    for row, slant in zip(objective.design, squared_slants(objective, target), strict=True):
        share = dot(row, target.values) / target.squared_norm
        near = sign(slant - tolerance**2) <= 0
        design.append(moved(row, -share, target.weights) if near else row)
    return replace(objective, design=design)


def squared_slants(objective: Objective, target: Coordinates) -> Iterator[Number]:
    """The squared cosine of the angle between each example's kernel term and a nonzero target."""
    for sample, value in zip(objective.samples, objective.predictions(target), strict=True):
        length = objective.basis.inner(sample.x, sample.x) + int(objective.learner.bias)
        yield value * value / (target.squared_norm * length) if sign(length) else ZERO


def _scale(target: Coordinates) -> Number:
    return target.squared_norm if sign(target.squared_norm) else ONE


def nearest_multiple(output: Coordinates, target: Coordinates) -> Number:
    """Of the target to the output, or 1 if that is not positive."""
    if not sign(target.squared_norm):
        return ONE
    multiple = dot(output.weights, target.values) / target.squared_norm
    return multiple if sign(multiple) > 0 else ONE


def stays_on_the_line(objective: Objective, target: Coordinates) -> bool:
    """Whether the minimizer is a multiple of the target, for a reason that needs no digits of it.

    Under a smooth loss, examples of one margin have dual weights in proportion to their labels, at
    every multiple of θ. If each such group supplies a multiple of f, and nothing to the bias, the
    gradient is a multiple of f all along the line. It is then 0 where it is orthogonal to θ.
    """
    norm, width = objective.penalized_norm(target), objective.basis.width
    if not objective.is_regularized or not sign(norm):
        return False
    is_smooth = isinstance(objective.learner.loss, SmoothLoss)
    groups: defaultdict[Number, list[int]] = defaultdict(list)
    for i, value in enumerate(objective.predictions(target)):
        groups[simplified(value * objective.samples[i].y) if is_smooth else ONE * i].append(i)
    along = objective.from_weights(target.weights[:width], ZERO).weights
    for members in groups.values():
        factors = [
            objective.samples[i].y * objective.samples[i].copies if is_smooth else ONE
            for i in members
        ]
        supplied = combination(factors, [objective.design[i] for i in members], objective.width)
        size = dot(supplied[:width], target.values[:width])
        if any(map(sign, moved(scaled(supplied, norm), -size, along))):
            return False
    return bool(groups)
