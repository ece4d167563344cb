"""Whether a rounded set teaches a target nearly enough.

Distances are in the kernel's norm, with the bias as one more coordinate, and are relative to the
target's norm unless that is 0.
"""

from collections.abc import Iterator
from dataclasses import replace

from flint import fmpq

from starke_symbolic.errors import UndecidedError
from starke_symbolic.training.linear import moved, scaled, unit
from starke_symbolic.training.objective import Hypothesis, Objective
from starke_symbolic.training.reals import ONE, ZERO, Real, dot, root, sign
from starke_symbolic.training.simplex import cone_direction, least_shortfall


def squared_distance(output: Hypothesis, target: Hypothesis) -> Real:
    return (output - target).squared_norm / _scale(target)


def squared_angle(output: Hypothesis, target: Hypothesis) -> Real:
    """The squared distance between two nonzero hypotheses, once both are scaled to norm 1."""
    lengths = root(output.squared_norm * target.squared_norm, 2)
    return 2 - dot(output.weights, target.values) * 2 / lengths


def is_within(output: Hypothesis, target: Hypothesis, tolerance: fmpq) -> bool:
    return sign(squared_distance(output, target) - tolerance**2) <= 0


def stray_minimizer(
    objective: Objective, first: Hypothesis, target: Hypothesis, tolerance: fmpq
) -> Hypothesis | None:
    """Where there are many minimizers and the first is within the tolerance, one that is not."""
    free = objective.width - objective.penalized
    room = tolerance**2 * _scale(target)
    rows = [row[objective.penalized :] for row in objective.design]
    if (line := cone_direction(rows, [], free)) is not None:
        length = (objective.shifted(first, ONE, line) - first).squared_norm
        return objective.shifted(first, root(room / length, 2) * 3 + 1, line)
    # Only piecewise linear losses are left. Try to leave a box that fits inside the tolerance.
    assert objective.kink is not None
    samples = zip(objective.samples, objective.predictions(first), strict=True)
    bounds = [(objective.kink - s.y * prediction) * s.copies for s, prediction in samples]
    slopes = list(map(scaled, objective.margin_rows, [s.copies for s in objective.samples]))
    best = least_shortfall(slopes, bounds, free).value
    apart = first - target
    spare = room - dot(apart.weights[: objective.penalized], apart.values[: objective.penalized])
    inside = True
    for j, offset in enumerate(apart.values[objective.penalized :]):
        axis = objective.from_values(unit(objective.width, objective.penalized + j))
        for side in (1, -1):
            for share in (ONE / free, 4 * ONE):
                reach = root(spare * share / axis.squared_norm, 2) - offset * side
                escape = least_shortfall(
                    [*slopes, scaled(unit(free, j), side)], [*bounds, reach], free
                )
                if sign(escape.value - best) > 0:
                    break
                found, inside = objective.shifted(first, ONE, escape.point), False
                if not is_within(found, target, tolerance):
                    return found
    if inside:
        return None
    raise UndecidedError(
        "undecided: the set has many minimizers, and the furthest is about as far from the target "
        "as the tolerance; try a tolerance ten times as large or as small"
    )


def snapped(objective: Objective, target: Hypothesis, tolerance: fmpq) -> Objective:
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


def squared_slants(objective: Objective, target: Hypothesis) -> Iterator[Real]:
    """The squared cosine of the angle between each example's kernel term and a nonzero target."""
    for sample, value in zip(objective.samples, objective.predictions(target), strict=True):
        length = objective.space.inner(sample.x, sample.x) + int(objective.learner.bias)
        yield value * value / (target.squared_norm * length) if sign(length) else ZERO


def _scale(target: Hypothesis) -> Real:
    return target.squared_norm if sign(target.squared_norm) else ONE
