"""Levenberg–Marquardt for Σ signᵢ·xᵢᵖ = f.

A penalty μ·Σ‖xᵢ‖² is driven to 0 along the way. It steers clear of the limits that are no
decomposition, such as the two ever larger terms that approach x²y, and it starves spare terms.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.sparse.linalg import LinearOperator, cg

from starke_symbolic.rank.floats import Array
from starke_symbolic.rank.numerical.float_forms import Veronese

SOLVED = 1e-11
MOST_UNKNOWNS = 2500
"""Of a normal matrix that is to be factored."""
_LARGEST_TERMS = 3e3
_PATIENCE = 3
_MOST_FACTORED = 300
_CONJUGATE_STEPS = 100


@dataclass(frozen=True)
class Fit:
    points: Array
    signs: Array

    @staticmethod
    def of(weights: Array, points: Array, degree: int) -> "Fit":
        """The weights go into the points, but for the signs of real ones."""
        signs = np.where((weights.real < 0) & np.isrealobj(points), -1.0, 1.0)
        return Fit(points * (weights * signs)[:, None] ** (1 / degree), signs)

    def __add__(self, other: "Fit") -> "Fit":
        return Fit(np.vstack([self.points, other.points]), np.append(self.signs, other.signs))

    def __len__(self) -> int:
        return len(self.points)

    def residual(self, tables: Veronese, moments: Array) -> Array:
        difference: Array = tables.summed(self.points, self.signs) - moments
        return difference

    def sizes(self, degree: int) -> Array:
        norms: Array = np.linalg.norm(self.points, axis=1) ** degree
        return norms

    def keeping(self, chosen: Array) -> "Fit":
        return Fit(self.points[chosen], self.signs[chosen])


def is_iterated(unknowns: int, equations: int) -> bool:
    """With far fewer unknowns than equations, a large normal matrix is tame enough for that."""
    return _MOST_FACTORED < unknowns < equations / 2


def descend(
    tables: Veronese, moments: Array, fit: Fit, penalty: float, most_steps: int, goal: float
) -> tuple[Fit, float, int]:
    """The fit once it is within the goal or stuck; its distance; and the number of steps taken."""
    solved = _iterated if is_iterated(fit.points.size, len(moments)) else _factored
    residual = fit.residual(tables, moments)
    error = error_before = tables.norm(residual)
    damping, stalls = 0.1 if penalty else min(0.1, error), 0
    for step in range(1, most_steps + 1):
        cost = error**2 + penalty * _squared(fit.points)
        gradient = _gradient(tables, fit, residual) + penalty * fit.points.ravel()
        move = solved(tables.degree, fit, damping + penalty, -gradient)
        moved = Fit(fit.points + move.reshape(fit.points.shape), fit.signs)
        moved_residual = moved.residual(tables, moments)
        moved_error = tables.norm(moved_residual)
        gain = cost - moved_error**2 - penalty * _squared(moved.points)
        promised = damping * _squared(move) - np.vdot(move, gradient).real
        if gain > 0:
            fit, residual, error = moved, moved_residual, moved_error
            damping *= max(1 / 3, 1 - (2 * min(gain / promised, 1) - 1) ** 3)
        else:
            damping = 3 * damping + 1e-14
        if error < goal:
            return fit, error, step
        if promised < 2e-3 * error**2 or 0 < gain < 2e-3 * cost:
            # Near a true solution the error falls in step with the penalty.
            stalls = stalls + 1 if error > 0.7 * error_before else 0
            if stalls >= _PATIENCE or fit.sizes(tables.degree).sum() > _LARGEST_TERMS:
                return fit, error, step
            penalty, error_before = penalty / (4 if error > 1e-5 else 100), error
    return fit, error, most_steps


def _squared(array: Array) -> float:
    return float(np.vdot(array, array).real)


def _gradient(tables: Veronese, fit: Fit, residual: Array) -> Array:
    lower = tables.powers(fit.points, tables.degree - 1).conj() * tables.multinomials[-2]
    by_point: Array = tables.degree * fit.signs[:, None] * (lower @ residual[tables.raised[-1]])
    return by_point.ravel()


def _inner_products(degree: int, fit: Fit) -> tuple[Array, Array]:
    """JᴴJ comes from these alone, since ⟨xᵖ, yᵖ⟩ = ⟨x, y⟩ᵖ."""
    inner = fit.points.conj() @ fit.points.T
    return inner, degree * np.outer(fit.signs, fit.signs) * inner ** (degree - 2)


def _iterated(degree: int, fit: Fit, shift: float, wanted: Array) -> Array:
    """The solution of (JᴴJ + shift)·v = wanted by conjugate gradients, which never form JᴴJ."""
    points, (inner, shared) = fit.points, _inner_products(degree, fit)
    main = shared * inner + shift * np.eye(len(fit))
    inverse = np.linalg.pinv(main, hermitian=True)

    def normal(flat: Array) -> Array:
        moves = flat.reshape(points.shape)
        image: Array = main @ moves + (degree - 1) * (shared * (points.conj() @ moves.T)) @ points
        return image

    system, guess = (
        LinearOperator((points.size, points.size), each, dtype=points.dtype)
        for each in (normal, lambda flat: inverse @ flat.reshape(points.shape))
    )
    solution: Array = cg(system, wanted, rtol=1e-3, maxiter=_CONJUGATE_STEPS, M=guess)[0]
    return solution


def _factored(degree: int, fit: Fit, shift: float, wanted: Array) -> Array:
    """The same by Cholesky's method."""
    points, (inner, shared) = fit.points, _inner_products(degree, fit)
    left = (degree - 1) * shared[:, None, :] * points.T
    blocks = left[..., None] * points.conj()[:, None, None, :]
    axis = np.arange(points.shape[1])
    blocks[:, axis, :, axis] += shared * inner
    normal = blocks.reshape(points.size, points.size)
    normal.flat[:: len(normal) + 1] += shift
    try:
        factor = cho_factor(normal, overwrite_a=True, check_finite=False)
    except np.linalg.LinAlgError:
        return -1e-3 * wanted  # Uphill, so the step is refused and the damping grows.
    solution: Array = cho_solve(factor, wanted, check_finite=False)
    return solution
