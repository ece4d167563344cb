"""Levenberg–Marquardt for a system with unknowns to spare, where it takes the shortest step."""

from collections.abc import Callable

import numpy as np

from starke_symbolic.rank.floats import Array

SOLVED = 1e-13
_MOST_STEPS = 150
_PATIENCE = 12


def descend(
    residuals: Callable[[Array], Array], jacobian: Callable[[Array], Array], x: Array
) -> tuple[Array, float]:
    """The best unknowns found, and the norm of their residuals. It gives up once that stalls."""
    values, slopes, damping, history = residuals(x), None, 0.1, list[float]()
    error = float(np.linalg.norm(values))
    while len(history) < _MOST_STEPS and SOLVED / 50 < error < np.inf and len(x):
        if len(history) > _PATIENCE and error > 0.95 * history[-_PATIENCE]:
            break
        history.append(error)
        slopes = jacobian(x) if slopes is None else slopes
        # An inequality that holds has a row of zeros.
        live = slopes[is_live := slopes.any(axis=1)]
        gram = live @ live.conj().T + max(damping * min(error, 1), 1e-15) * np.eye(len(live))
        try:
            moved = x - live.conj().T @ np.linalg.solve(gram, values[is_live])
        except np.linalg.LinAlgError:
            break
        if (after := float(np.linalg.norm(new := residuals(moved)))) < error:
            x, values, error, slopes, damping = moved, new, after, None, damping / 3
        elif error < SOLVED:
            break
        else:
            damping *= 6
    return x, error
