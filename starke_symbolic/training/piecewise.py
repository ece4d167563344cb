"""A piecewise loss: a quadratic program in the dual weights, or a linear one if none is curved."""

from collections.abc import Sequence

from starke_symbolic.algebra.numbers import ONE, ZERO, Number, dot, least, sign, total
from starke_symbolic.algebra.real_matrices import (
    RealVector,
    combination,
    echelon,
    moved,
    scaled,
    solve,
    transposed,
)
from starke_symbolic.effort import report
from starke_symbolic.learners.loss_families import PiecewiseLoss, Ramp
from starke_symbolic.learners.objective import Objective
from starke_symbolic.training.minimizer import Minimizer
from starke_symbolic.training.simplex import least_shortfall

Ramps = list[tuple[int, Ramp]]
"""Each with the index of its sample, and scaled by that one's copies."""


def minimize_piecewise(objective: Objective, rate: Number) -> Minimizer:
    """With Ω(t) = rate·t."""
    loss = objective.learner.loss
    assert isinstance(loss, PiecewiseLoss)
    ramps = [
        (i, Ramp(ramp.knee, *(None if part is None else part * s.copies for part in ramp[1:])))
        for i, s in enumerate(objective.samples)
        for ramp in loss.ramps(s.y)
    ]
    if len(ramps) == len(objective.samples) and all(r.low is r.high is None for _, r in ramps):
        return minimize_squares(objective, rate, [ramp for _, ramp in ramps])
    if not objective.is_regularized and all(ramp.stiffness is None for _, ramp in ramps):
        return _minimize_steps(objective, ramps)
    dual = _Dual(objective, rate, ramps)
    while (entering := dual.violator()) is not None:
        dual.drive(*entering)
    weights = _by_sample(objective, [i for i, _ in ramps], dual.weights)
    free = dict(zip(dual.columns, dual.offsets, strict=True))
    if objective.is_regularized:
        found = objective.from_terms(scaled(weights, 1 / (rate * 2)), total(free.values()))
    else:
        found = objective.from_values([free.get(j, ZERO) for j in range(objective.width)])
    return Minimizer(found, weights)


def _minimize_steps(objective: Objective, ramps: Ramps) -> Minimizer:
    """A step's loss is the sum, over its two ends u, of max(0, u·(knee − g))."""
    ends = [(i, r.knee, u) for i, r in ramps for u in (r.low, r.high) if u is not None and sign(u)]
    rows = [scaled(objective.design[i], u) for i, _, u in ends]
    optimum = least_shortfall(rows, [knee * u for _, knee, u in ends], objective.width)
    weights = [part * u for part, (_, _, u) in zip(optimum.multipliers, ends, strict=True)]
    found = objective.from_values(optimum.point)
    return Minimizer(found, _by_sample(objective, [i for i, _, _ in ends], weights))


def _by_sample(objective: Objective, owners: list[int], weights: RealVector) -> RealVector:
    sums: list[Number] = [ZERO] * len(objective.samples)
    for i, weight in zip(owners, weights, strict=True):
        sums[i] += weight
    return sums


class _Dual:
    """Minimize uᵀHu/2 − Σ kneeⱼ·uⱼ, with each uⱼ between its ramp's ends, and Aᵀu = 0.

    H is K/(2·rate), plus 1/stiffness on its diagonal. A holds the features that Ω leaves free, and
    `offsets` their coefficients. This is the active set method: the `free` weights have a gradient
    of 0, and their system is never singular. The least index goes first, against cycling.
    """

    def __init__(self, objective: Objective, rate: Number, ramps: Ramps) -> None:
        self.ramps, count = [ramp for _, ramp in ramps], len(ramps)
        self.hessian: list[list[Number]] = [[ZERO] * count for _ in ramps]
        if objective.is_regularized:
            gram, scale = objective.gram, 1 / (rate * 2)
            self.hessian = [[gram[i][k] * scale for k, _ in ramps] for i, _ in ramps]
        for j, ramp in enumerate(self.ramps):
            if ramp.stiffness is not None:
                self.hessian[j][j] += 1 / ramp.stiffness
        rows = [objective.design[i][objective.penalized :] for i, _ in ramps]
        self.columns = echelon(rows, objective.width - objective.penalized).pivots
        self.rows = [[row[k] for k in self.columns] for row in rows]
        self.free = list(echelon(transposed(self.rows, len(self.columns)), count).pivots)
        self.weights: list[Number] = [ZERO] * count
        self.offsets: RealVector = [ZERO] * len(self.columns)
        self.gradient: RealVector = [-ramp.knee for ramp in self.ramps]
        self._level()

    def violator(self) -> tuple[int, int] | None:
        """A weight that should move, and the side to which it should."""
        for j, weight in enumerate(self.weights):
            side = 0 if j in self.free else -sign(self.gradient[j])
            if side:
                end = self._end(j, side)
                if end is None or sign(end - weight):
                    return j, side
        return None

    def drive(self, j: int, side: int) -> None:
        """Move one weight until its gradient is 0, or it reaches the end of its ramp."""
        while j not in self.free:
            report("solving a quadratic program exactly")
            moving = [*self.free, j]
            rates, drift = self._direction(j, side)
            pushed = combination(rates, [self.hessian[i] for i in moving], len(self.ramps))
            change = moved(pushed, ONE, [dot(row, drift) for row in self.rows])
            stops: list[tuple[int, Number, Number | None]] = []
            for i, rate in sorted(zip(moving, rates, strict=True), key=lambda pair: pair[0]):
                heading = sign(rate)
                end = self._end(i, heading) if heading else None
                if end is not None:
                    stops.append((i, (end - self.weights[i]) / rate, end))
            if sign(change[j]):
                stops.append((j, -self.gradient[j] / change[j], None))
            step = least(room for _, room, _ in stops)
            blocked, _, end = next(stop for stop in stops if stop[1] is step)
            self.gradient = moved(self.gradient, step, change)
            self.offsets = moved(self.offsets, step, drift)
            for i, rate in zip(moving, rates, strict=True):
                self.weights[i] += rate * step
            if end is None:
                self.free.append(j)
                return
            self.weights[blocked] = end
            if blocked == j:
                return
            self.free.remove(blocked)
            width = len(self.columns)
            if len(echelon([self.rows[i] for i in self.free], width).pivots) < width:
                self.free.append(j)
                self._level()

    def _end(self, j: int, side: int) -> Number | None:
        return self.ramps[j].high if side > 0 else self.ramps[j].low

    def _direction(self, j: int, side: int) -> tuple[RealVector, RealVector]:
        """How the free weights and this one move, and the offsets, if no free gradient does."""
        count, width = len(self.free), len(self.columns)
        rows = [[*(self.hessian[i][k] for k in self.free), *self.rows[i]] for i in self.free]
        rows += [[*(self.rows[i][k] for i in self.free), *[ZERO] * width] for k in range(width)]
        pushed = [*(self.hessian[i][j] for i in self.free), *self.rows[j]]
        found = solve(rows, scaled(pushed, -side), len(rows))
        return [*found[:count], ONE * side], found[count:]

    def _level(self) -> None:
        """Move the offsets until the gradient of every free weight is 0."""
        wanted = [-self.gradient[i] for i in self.free]
        shift = solve([self.rows[i] for i in self.free], wanted, len(self.columns))
        self.offsets = moved(self.offsets, ONE, shift)
        self.gradient = moved(self.gradient, ONE, [dot(row, shift) for row in self.rows])


def minimize_squares(objective: Objective, rate: Number, ramps: Sequence[Ramp]) -> Minimizer:
    """With Ω(t) = rate·t. The smaller of the two systems is solved, where both apply."""
    space, count = objective.basis, len(ramps)
    knees = [ramp.knee for ramp in ramps]
    stiffnesses = [ramp.stiffness for ramp in ramps if ramp.stiffness is not None]
    if objective.is_regularized and 0 < count <= objective.width:
        # (K + 2·rate/stiffness)·α + b = knee, and Σα = 0 if there is a bias.
        rows = [list(row) for row in objective.gram]
        if objective.learner.bias:
            rows = [*([*row, ONE] for row in rows), [*[ONE] * count, ZERO]]
            knees.append(ZERO)
        for i, stiffness in enumerate(stiffnesses):
            rows[i][i] += rate * 2 / stiffness
        found = solve(rows, knees, len(rows))
        return Minimizer(objective.from_terms(found[:count], total(found[count:])))
    weighted = list(map(scaled, objective.design, stiffnesses))
    columns = transposed(objective.design, objective.width)
    normal = [combination(column, weighted, objective.width) for column in columns]
    wanted = combination(knees, weighted, objective.width)
    if not objective.is_regularized:
        return Minimizer(objective.from_values(solve(normal, wanted, objective.width)))
    # In terms of the weights, the penalty only adds to the diagonal.
    rows = [[*space.values(row[: space.width]), *row[space.width :]] for row in normal]
    for j in range(space.width):
        rows[j][j] += rate * 2
    weights = solve(rows, wanted, objective.width)
    return Minimizer(objective.from_weights(weights[: space.width], total(weights[space.width :])))
