"""Levenberg–Marquardt for Σ signᵢ·xᵢᵖ = f.

A penalty μ·Σ‖xᵢ‖² is driven to 0 along the way. It steers clear of the limits that are no
decomposition, such as the two ever larger terms that approach x²y, and it starves spare terms.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from starke_symbolic.rank.floats import Array
from starke_symbolic.rank.numerical.float_forms import Veronese

_SOLVED = 1e-11
_LARGEST_TERMS = 3e3
_STARVED = 1e-9
_PATIENCE = 3


@dataclass(frozen=True)
class Fit:
    points: Array
    signs: Array

    def __len__(self) -> int:
        return len(self.points)

    def residual(self, tables: Veronese, moments: Array) -> Array:
        difference: Array = self.signs @ tables.powers(self.points, tables.degree) - moments
        return difference

    def sizes(self, degree: int) -> Array:
        norms: Array = np.linalg.norm(self.points, axis=1) ** degree
        return norms

    def keeping(self, chosen: Array) -> "Fit":
        return Fit(self.points[chosen], self.signs[chosen])


def descend(
    tables: Veronese, moments: Array, fit: Fit, penalty: float, most_steps: int
) -> tuple[Fit | None, int]:
    """A fit with no residual, or None; and the number of steps taken."""
    damping, stalls = 0.1, 0
    residual = fit.residual(tables, moments)
    error = error_before = tables.norm(residual)
    for step in range(1, most_steps + 1):
        cost = error**2 + penalty * _squared(fit.points)
        gradient = _gradient(tables, fit, residual) + penalty * fit.points.ravel()
        move = _solved(_normal_matrix(tables.degree, fit), damping + penalty, -gradient)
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
        if error < _SOLVED:
            return fit.keeping(fit.sizes(tables.degree) > _STARVED), step
        if promised < 2e-3 * error**2 or 0 < gain < 2e-3 * cost:
            # Near a true solution the error falls in step with the penalty.
            stalls = stalls + 1 if error > 0.7 * error_before else 0
            if stalls >= _PATIENCE or fit.sizes(tables.degree).sum() > _LARGEST_TERMS:
                return None, step
            penalty, error_before = penalty / (4 if error > 1e-5 else 100), error
    return None, most_steps


def _squared(array: Array) -> float:
    return float(np.vdot(array, array).real)


def _gradient(tables: Veronese, fit: Fit, residual: Array) -> Array:
    lower = tables.powers(fit.points, tables.degree - 1).conj() * tables.multinomials[-2]
    by_point: Array = tables.degree * fit.signs[:, None] * (lower @ residual[tables.raised[-1]])
    return by_point.ravel()


def _normal_matrix(degree: int, fit: Fit) -> Array:
    """JᴴJ, from the points' inner products alone, since ⟨xᵖ, yᵖ⟩ = ⟨x, y⟩ᵖ."""
    points, dimension = fit.points, fit.points.shape[1]
    inner = points.conj() @ points.T
    shared = degree * np.outer(fit.signs, fit.signs) * inner ** (degree - 2)
    left = (degree - 1) * shared[:, None, :] * points.T
    blocks = left[..., None] * points.conj()[:, None, None, :]
    axis = np.arange(dimension)
    blocks[:, axis, :, axis] += shared * inner
    normal: Array = blocks.reshape(points.size, points.size)
    return normal


def _solved(normal: Array, shift: float, wanted: Array) -> Array:
    normal.flat[:: len(normal) + 1] += shift
    try:
        factor = cho_factor(normal, overwrite_a=True, check_finite=False)
    except np.linalg.LinAlgError:
        return -1e-3 * wanted  # Uphill, so the step is refused and the damping grows.
    solution: Array = cho_solve(factor, wanted, check_finite=False)
    return solution
