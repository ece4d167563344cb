"""Moving the centres downhill, with the weights solved for at every step (variable projection)."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import Bounds, OptimizeResult, minimize

from starke_symbolic.approximation.goal import Box, Goal, Trial
from starke_symbolic.approximation.kernels import FloatPolynomial, Floats, Manhattan, as_columns
from starke_symbolic.effort import report

_STALLED = 1e-6
_REFUSED = 1e6


def move_centres(goal: Goal, trial: Trial, steps: int, enough: float = 0.0) -> Trial:
    """A trial that is no worse. The descent ends early at an error that is low enough."""
    if not trial.weights.any() or trial.error <= max(enough, goal.resolution):
        return trial
    smooth, weights = goal.relaxed(trial.error), trial.weights

    def value_and_gradient(centres: Floats) -> tuple[float, Floats]:
        nonlocal weights
        span = smooth.at(centres)
        weights = span.best_weights(weights)
        value, gradient, _ = span.derivatives(weights)
        return value / trial.error, gradient / trial.error

    units = step_units(goal, trial)
    centres = descend(
        value_and_gradient, trial.centres, units, _box(goal), steps, enough / trial.error
    )
    moved = goal.at(goal.inside(centres)).best(weights)
    return moved if moved.error < trial.error else trial


def move_with_weights(goal: Goal, trial: Trial, steps: int) -> Trial:
    """For a smooth loss whose best weights no solve gives, they descend along with the centres."""
    span, units = goal.at(trial.centres), step_units(goal, trial)
    # Directions in which the weights change square loss about as much as a centre's unit does.
    hessian = span.features.T @ span.features
    hessian += (goal.strength + 1e-12 * hessian.trace()) * np.eye(len(hessian))
    reach = np.sqrt(len(span.features) / len(trial)) * np.ptp(goal.loss.labels)
    axes = reach * span.basis @ np.linalg.inv(np.linalg.cholesky(hessian)).T
    scale, width = span.trial(trial.weights).error, units.shape[1]

    def parted(table: Floats) -> tuple[Floats, Floats]:
        return table[:, :width], trial.weights + axes @ table[:, width:]

    def value_and_gradient(table: Floats) -> tuple[float, Floats]:
        centres, weights = parted(table)
        value, by_centre, by_weight = goal.at(centres).derivatives(weights)
        return value / scale, np.hstack([by_centre, axes.T @ by_weight]) / scale

    start = np.hstack([trial.centres, np.zeros_like(trial.weights)])
    units = np.hstack([units, np.ones_like(trial.weights)])
    centres, weights = parted(descend(value_and_gradient, start, units, _box(goal), steps))
    return goal.at(goal.inside(centres)).trial(weights)


def step_units(goal: Goal, trial: Trial) -> Floats:
    """A length for each coordinate of each centre, over which the goal changes about equally."""
    if isinstance(goal.rows, FloatPolynomial):
        spread = np.linalg.norm(trial.centres, axis=1)[:, None] + 1e-9
    else:
        spread = np.linalg.norm(goal.rows.std(axis=0)) or 1.0
    sizes = np.linalg.norm(as_columns(trial.weights), axis=1)
    sizes *= np.sqrt(goal.kernel.diagonal(trial.centres))
    heaviness = np.maximum(sizes / (sizes.mean() or 1.0), 0.2)[:, None]
    return np.broadcast_to(0.1 * spread / heaviness, trial.centres.shape)


def _box(goal: Goal) -> Box | None:
    """The L1 distance has a kink wherever a centre shares a coordinate with a row, and a column of
    0s and 1s puts hundreds in one place. Just inside the rows' box, a centre is clear of those.
    """
    if not isinstance(goal.kernel, Manhattan) or isinstance(goal.rows, FloatPolynomial):
        return goal.box
    low, high = goal.rows.min(axis=0), goal.rows.max(axis=0)
    inset = 1e-9 * (high - low)
    return goal.inside(low + inset), goal.inside(high - inset)


def descend(
    value_and_gradient: Callable[[Floats], tuple[float, Floats]],
    start: Floats,
    units: Floats,
    box: Box | None,
    steps: int,
    enough: float = 0.0,
) -> Floats:
    """The lowest table that L-BFGS meets, for a function that is about 1 at the start.

    A row is a centre, which stays in the box, and then any other unknowns. Each entry moves in
    its own unit, and one whose unit is 0 stays put.
    """
    ends = np.stack([np.full(units.shape, -np.inf), np.full(units.shape, np.inf)])
    if box is not None:
        width = len(box[0])
        room = np.array(box)[:, None] - start[:, :width]
        np.divide(room, units[:, :width], out=ends[..., :width], where=units[:, :width] > 0)
    bounds = Bounds(*ends.reshape(2, -1))
    lowest = np.inf
    place: Floats = np.clip(0.0, bounds.lb, bounds.ub)

    def watched(shifts: Floats) -> tuple[float, Floats]:
        nonlocal lowest, place
        try:
            with np.errstate(over="raise", invalid="raise"):
                value, gradient = value_and_gradient(start + units * shifts.reshape(units.shape))
        except (FloatingPointError, np.linalg.LinAlgError):
            # A long trial step can leave the doubles' range, and the line search then backs off.
            return _REFUSED, np.zeros_like(shifts)
        if value < lowest:
            lowest, place = value, shifts.copy()
        return value, (units * gradient).ravel()

    def after_a_step(intermediate_result: OptimizeResult) -> None:
        report(f"moving {len(start)} centres")
        if intermediate_result.fun <= enough:
            raise StopIteration

    options = {"maxiter": steps, "maxfun": 2 * steps, "ftol": _STALLED, "gtol": 1e-9, "maxls": 10}
    minimize(
        watched,
        place,
        jac=True,
        method="L-BFGS-B",
        bounds=bounds,
        callback=after_a_step,
        options=options,
    )
    return start + units * place.reshape(units.shape)
