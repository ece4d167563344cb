"""A floating-point solution, refined to many bits, and boxed if the equations are independent."""

from collections.abc import Callable

import numpy as np
from flint import acb, arb, ctx, fmpq
from scipy.linalg import qr

from starke_symbolic.algebra.contraction import BallPoints, MomentSystem
from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.matrices import Vector
from starke_symbolic.algebra.roots import exact_value
from starke_symbolic.proof.kernel.ranks.witnesses import BoxTerms
from starke_symbolic.rank.floats import Array
from starke_symbolic.rank.numerical.descent import Fit
from starke_symbolic.rank.numerical.float_forms import Balanced

_WORST_CONDITION = 1e9
_LARGEST_DRIFT = 0.1
_FROZEN_DIGITS, _CENTRE_DIGITS, _RADIUS_DIGITS = 15, 30, 24
_BITS = 140


def boxed(
    balanced: Balanced, fit: Fit, dual_form: Form | None = None, shares: Vector = ()
) -> BoxTerms | None:
    """`dual_form` is in the balanced coordinates, and `shares` are the first few terms'."""
    jacobian = balanced.tables.jacobian(fit.points, fit.signs)
    weights = tuple(balanced.unit * int(sign) for sign in fit.signs)
    system = MomentSystem(balanced.form, weights, dual_form, shares)
    if shares:
        rows = system.jacobian(as_balls(fit.points), range(fit.points.size)).tolist()
        jacobian = np.array([[float(x.real) for x in row] for row in rows])
    free = _best_columns(jacobian)
    if free is None:
        return None
    inverse = np.zeros(jacobian.shape[::-1], dtype=jacobian.dtype)
    inverse[free] = np.linalg.inv(jacobian[:, free])

    with ctx.workprec(2 * _BITS):
        start = [[_rounded_ball(x) for x in point] for point in as_balls(fit.points)]
        centre = polish(start, lambda x: system.residuals(x).entries(), inverse, _BITS)
    if centre is None:
        return None
    # Equations that are dependent at the solution can look independent a little way from it.
    polished = np.array([list(map(complex, point)) for point in centre])
    slopes = (balanced.tables.jacobian(x, fit.signs)[:, free] for x in (polished, fit.points))
    drift = np.subtract(*slopes)
    if np.linalg.norm(inverse[free, : len(drift)] @ drift) > _LARGEST_DRIFT:
        return None
    real = tuple(tuple(_rounded(x.real, _CENTRE_DIGITS) for x in point) for point in centre)
    imaginary = tuple(tuple(_rounded(x.imag, _CENTRE_DIGITS) for x in point) for point in centre)
    return BoxTerms(
        basis=balanced.basis,
        summand=balanced.form.terms,
        weights=weights,
        centre=real,
        free=tuple(free),
        radius=fmpq(1, 10**_RADIUS_DIGITS),
        imaginary=imaginary if np.iscomplexobj(fit.points) else (),
        shares=shares,
    )


def _best_columns(jacobian: Array) -> list[int] | None:
    equations, unknowns = jacobian.shape
    if unknowns < equations:
        return None
    triangle, order = qr(jacobian, mode="r", pivoting=True)
    pivots = np.abs(np.diag(triangle))
    return sorted(order[:equations].tolist()) if pivots[0] < _WORST_CONDITION * pivots[-1] else None


def _rounded(value: arb, digits: int) -> fmpq:
    return fmpq((exact_value(value) * 10**digits).round(), 10**digits)


def _rounded_ball(value: acb) -> acb:
    return acb(_rounded(value.real, _FROZEN_DIGITS), _rounded(value.imag, _FROZEN_DIGITS))


def as_balls(points: Array) -> BallPoints:
    return [[acb(x) for x in row] for row in points.tolist()]


def polish(
    points: BallPoints, residuals: Callable[[BallPoints], list[acb]], inverse: Array, bits: int
) -> BallPoints | None:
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
