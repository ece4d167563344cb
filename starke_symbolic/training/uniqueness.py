"""Whether a minimizer is the only one.

Ω(‖f‖²) is strictly convex, so minimizers differ only where Ω does not reach: in the bias, or
anywhere if there is no regularizer. Under a strictly convex loss they all make the same predictions
on the set. Under a piecewise linear one, fix pulls that prove one minimizer optimal: the others are
the hypotheses at which those pulls are still subgradients. So an example that pulls with part of
its weight stays on the margin, one that pulls with none may rise above it, and one that pulls with
all of it may fall below.

Every positive multiple of a minimizer of perceptron loss is another. That learner learns a
direction, and its minimizer counts as unique if the rest are its multiples.
"""

from starke_symbolic.training.linear import Vector, scaled, unit
from starke_symbolic.training.objective import Hypothesis, Minimizer, Objective
from starke_symbolic.training.reals import ONE, Real, dot, least, sign
from starke_symbolic.training.simplex import cone_direction


def is_direction(objective: Objective, hypothesis: Hypothesis) -> bool:
    """Whether the hypothesis stands for all of its positive multiples."""
    return objective.learner.loss == "perceptron" and any(map(sign, hypothesis.values))


def second_minimizer(objective: Objective, found: Minimizer) -> Hypothesis | None:
    first, free = found.hypothesis, objective.width - objective.penalized
    if not free:
        return None
    if objective.kink is None:
        direction = cone_direction([row[-free:] for row in objective.design], [], free)
        return None if direction is None else objective.shifted(first, ONE, direction)
    level: list[Vector] = []
    rising: list[Vector] = []
    clear: list[tuple[Vector, Real]] = []
    for sample, row, pull, prediction in zip(
        objective.samples,
        objective.margin_rows,
        found.pulls,
        objective.predictions(first),
        strict=True,
    ):
        side = -1 if sign(pull) else 1
        if side < 0 and sign(pull - sample.y * sample.copies):
            level.append(row)
        elif sign(gap := sample.y * prediction - objective.kink):
            clear.append((row, gap))
        else:
            rising.append(scaled(row, side))
    if is_direction(objective, first):
        if not clear:
            return objective.shifted(first, -2 * ONE, first.values)
        level.append(unit(free, next(j for j, value in enumerate(first.values) if sign(value))))
    direction = cone_direction(level, rising, free)
    if direction is None:
        return None
    speeds = ((dot(row, direction), gap) for row, gap in clear)
    rooms = [-gap / speed for speed, gap in speeds if sign(speed) == -sign(gap)]
    return objective.shifted(first, least(rooms or [ONE]), direction)
