"""Whether a target minimizes an objective, and if not, at which example the condition fails.

The objective is convex, so θ + b minimizes it exactly when there are pulls cᵢ, each a negated
subgradient of its example's loss, with Σ cᵢk(xᵢ, ·) = 2Ω′(‖θ‖²)·θ, and Σ cᵢ = 0 if b is free.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from starke_symbolic.model.wording import counted
from starke_symbolic.training.data import Sample
from starke_symbolic.training.linear import (
    Rows,
    Vector,
    augmented,
    combination,
    moved,
    scaled,
    transposed,
)
from starke_symbolic.training.objective import Hypothesis, Minimizer, Objective
from starke_symbolic.training.reals import ONE, ZERO, Real, magnitude, sign
from starke_symbolic.training.settled import approximation, brief
from starke_symbolic.training.simplex import least_shortfall

Range = tuple[Real, Real]


@dataclass(frozen=True)
class Fault:
    reason: str
    example: int | None = None


def as_minimizer(objective: Objective, target: Hypothesis) -> Minimizer | None:
    """The target with pulls that prove it optimal, if there are any."""
    ranges = _ranges(objective, target)
    pulls = [low if low is high else ZERO for low, high in ranges]
    supplied = combination(pulls, objective.design, objective.width)
    loose = [i for i, (low, high) in enumerate(ranges) if low is not high]
    nearest = _nearest(
        [objective.design[i] for i in loose],
        moved(_needed(objective, target), -ONE, supplied),
        [ranges[i] for i in loose],
    )
    if nearest is None or sign(nearest[1]):
        return None
    for i, pull in zip(loose, nearest[0], strict=True):
        pulls[i] = pull
    return Minimizer(target, pulls)


def why_not_optimal(objective: Objective, target: Hypothesis) -> Fault | None:
    """The example that is furthest off, or None if no pulls at these points give the target."""
    predictions, ranges = objective.predictions(target), _ranges(objective, target)
    if objective.learner.loss == "perceptron":
        return _perceptron_fault(objective, predictions)
    nearest = _nearest(objective.design, _needed(objective, target), ranges)
    if nearest is None:
        return None
    misses = {}
    for i, (pull, (low, high)) in enumerate(zip(nearest[0], ranges, strict=True)):
        if sign(low - pull) > 0 or sign(pull - high) > 0:
            misses[i] = low - pull if sign(low - pull) > 0 else pull - high
    worst = max(misses, key=lambda i: approximation(misses[i], 6))
    sample, pull = objective.samples[worst], nearest[0][worst]
    if objective.learner.loss == "square":
        label, needed = _told_apart(sample.y, predictions[worst] + pull / (2 * sample.copies))
        kind, said, miss = "labels", f"has the label {label}", misses[worst] / (2 * sample.copies)
    else:
        low, high = ranges[worst]
        (least, below), (most, above) = _told_apart(low, pull), _told_apart(high, pull)
        weight = f"of {least}" if low is high else f"between {least} and {most}"
        margin = _margin(objective, sample, predictions[worst])
        kind, said = "weights", f"{margin}, so it pulls on k(x, ·) with a weight {weight}"
        needed, miss = max(below, above, key=len), misses[worst]
    others = f" They differ at {counted(len(misses) - 1, 'other example')} too." * (len(misses) > 1)
    return Fault(
        f"Example {sample.number} {said}. The nearest {kind} that make the target optimal have "
        f"{needed} there, so it is off by {brief(miss, 3)}.{others}",
        sample.number,
    )


def _told_apart(first: Real, second: Real) -> tuple[str, str]:
    """With more digits if they would look the same."""
    digits = 12 if brief(first) != brief(second) else 30
    return brief(first, digits), brief(second, digits)


def _margin(objective: Objective, sample: Sample, prediction: Real) -> str:
    margin = sample.y * prediction
    if objective.kink is None:
        return f"has the margin y·θ(x) = {brief(margin)}"
    if not (side := sign(margin - objective.kink)):
        return "is on the margin"
    where = "above" if side > 0 else "below"
    return f"has a margin y·θ(x) that is {brief(magnitude(margin - 1), 3)} {where} 1"


def _perceptron_fault(objective: Objective, predictions: Vector) -> Fault:
    margins = ((s, s.y * value) for s, value in zip(objective.samples, predictions, strict=True))
    sample, margin = next(pair for pair in margins if sign(pair[1]) < 0)
    return Fault(
        f"It gets example {sample.number} wrong, with the margin y·θ(x) = {brief(margin)}, and 0 "
        "gets none wrong.",
        sample.number,
    )


def _ranges(objective: Objective, target: Hypothesis) -> list[Range]:
    return list(map(objective.pull_range, objective.samples, objective.predictions(target)))


def _needed(objective: Objective, target: Hypothesis) -> Vector:
    slope = objective.slope(objective.penalized_norm(target))
    width = objective.space.width
    return [*scaled(target.weights[:width], slope * 2), *[ZERO] * objective.learner.bias]


def _nearest(rows: Rows, needed: Vector, ranges: Sequence[Range]) -> tuple[Vector, Real] | None:
    """Pulls c with Σ cᵢ·rowᵢ = needed that leave their ranges least, and by how much in all."""
    count = len(rows)
    system = augmented(transposed(rows, len(needed)), needed, count)
    if (particular := system.solution(count)) is None:
        return None
    basis = system.kernel(count)
    slopes: list[Vector] = []
    bounds: list[Real] = []
    for pull, slope, (low, high) in zip(particular, transposed(basis, count), ranges, strict=True):
        slopes += (slope, scaled(slope, -1))
        bounds += (low - pull, pull - high)
    optimum = least_shortfall(slopes, bounds, len(basis))
    return moved(particular, ONE, combination(optimum.point, basis, count)), optimum.value
