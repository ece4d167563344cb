"""A floating-point solution, refined to many bits."""

from collections.abc import Callable

import numpy as np
from flint import acb, arb

from starke_symbolic.algebra.contraction import Points
from starke_symbolic.rank.numerical.veronese import Array


def as_balls(points: Array) -> Points:
    return [[acb(x) for x in row] for row in points.tolist()]


def polish(
    points: Points, residuals: Callable[[Points], list[acb]], inverse: Array, bits: int
) -> Points | None:
    """Newton's method with one fixed, floating-point inverse of the Jacobian.

    Each step gains about ten digits. The working precision must exceed `bits`.
    """
    before = arb(1)
    while True:
        values = residuals(points)
        largest = max(value.mid().abs_upper() for value in values)
        if largest < arb(2) ** -bits:
            return points
        if not largest < before / 16:
            return None
        before = largest
        scaled = np.array([complex(value / largest) for value in values])
        steps = inverse @ (scaled if np.iscomplexobj(inverse) else scaled.real)
        points = [
            [(x - acb(step) * largest).mid() for x, step in zip(point, row, strict=True)]
            for point, row in zip(points, steps.reshape(len(points), -1).tolist(), strict=True)
        ]
