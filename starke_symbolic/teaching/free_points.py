"""A set of a given size for a teacher with limits, by least squares with every point free.

A row of unknowns is an example's coordinates, then v and y. Every classifier's dual weight is y
times a function of y·g, and every other loss's is a function of g − y. So v is the dual weight at
the label 1, and one residual an example says that it lies on the graph of that function.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from random import Random
from typing import Any

import numpy as np
from flint import fmpq
from msgspec import UNSET
from numpy.random import Generator

from starke_symbolic.algebra.arithmetic import FLOATS
from starke_symbolic.algebra.decimals import to_float
from starke_symbolic.algebra.numbers import ONE
from starke_symbolic.learners.loss_families import PiecewiseLoss, SmoothLoss
from starke_symbolic.proof.kernel.teaching.boxed_set import Moments
from starke_symbolic.rank.floats import Array
from starke_symbolic.rank.numerical.least_squares import SOLVED, descend

_ROOM = 1e-9
"""How far inside each limit a set must lie for a box to prove it."""
_STEP = 1e-30
"""Of the complex step that gives derivatives. It crosses no corner, as a difference would."""
_ANYWHERE, _AT, _PAST = range(3)
_REGIMES = (*[(_ANYWHERE, _ANYWHERE), (_AT, _AT)] * 2, (_ANYWHERE, _PAST), (_PAST, _ANYWHERE))
"""Where the two classes start, against a corner of the loss."""


@dataclass(frozen=True)
class Iterate:
    unknowns: Array
    """The rows one after another, and last the logarithm of the multiple taught."""
    free: Array
    copies: tuple[int, ...]
    ramps: Array
    """Each example's knee, stiffness or 0, and the least and greatest v."""
    cornered: Array
    """Which examples must sit at their knee, so that they pin their values."""
    saturated: Array
    """Which must lie past it, with their full weight."""
    error: float = np.inf

    @property
    def rows(self) -> Array:
        return self.unknowns[:-1].reshape(len(self.copies), -1)

    @property
    def is_solved(self) -> bool:
        return self.error < SOLVED

    def thinned(self, size: int, random: Random) -> "Iterate":
        """A start with so many examples, most likely without those of least weight."""
        copies, odds = list(self.copies), 1 / (abs(self.rows[:, -2]) + 1e-2) ** 2
        while sum(copies) > size:
            (i,) = random.choices(range(len(copies)), odds * np.sign(copies))
            copies[i] -= min(copies[i], max(1, (sum(copies) - size) // len(copies)))
        kept = np.array(copies) > 0
        where = np.append(np.repeat(kept, self.rows.shape[1]), True)
        rest = self.ramps[kept], self.cornered[kept], self.saturated[kept]
        return Iterate(self.unknowns[where], self.free[where], tuple(filter(None, copies)), *rest)


class FreePoints:
    def __init__(self, target: Moments) -> None:
        self.target, self.learner = target, target.condition.learner
        self._exponents = np.array(target.exponents, dtype=int).reshape(len(target.moments), -1)
        self._coefficients = np.array(list(map(to_float, target.coefficients)))
        self._moments = np.array(list(map(to_float, target.moments)))
        basis = np.array([list(map(to_float, row)) for row in target.basis])
        with np.errstate(all="ignore"):
            self._metric = basis @ basis.T if len(basis) else np.zeros((0, 0))
        self._norm = to_float(target.condition.squared_norm)

    @cached_property
    def _length(self) -> float:
        """Of a point at which the target has values near 1, or near the largest label."""
        degrees, sizes = self._exponents.sum(axis=1), abs(self._coefficients)
        value = 1 if self.learner.max_label is UNSET else to_float(self.learner.max_label) / 2
        value = 1 / value if self.learner.loss.is_classifier else value
        used = (degrees > 0) & (sizes > 0)
        length = np.min((value / sizes[used]) ** (1 / degrees[used])) if used.any() else 1
        radius = self.learner.radius
        return float(length if radius is UNSET else min(length, to_float(radius) / 2))

    def start(self, classes: tuple[int, int], count: int, random: Random) -> Iterate:
        """About so many distinct examples, with the classes' sizes dealt out among them."""
        learner, loss, size = self.learner, self.learner.loss, sum(classes)
        plus = round(count * classes[0] / size + random.uniform(-0.7, 0.7))
        copies, sides = [], []
        for side, total, wanted in zip((1, -1), classes, (plus, count - plus), strict=True):
            distinct = min(total, max(1, wanted))
            copies += [(total + i) // distinct for i in range(distinct)]
            sides += [side] * distinct
        generator = np.random.default_rng(random.getrandbits(32))
        rows = generator.normal(size=(len(sides), len(self._metric) + 2))
        rows[:, :-2] *= self._length * np.exp(generator.normal(scale=0.6))
        largest = 1 if learner.max_label is UNSET else to_float(learner.max_label) * 0.9
        rows[:, -1] = np.multiply(sides, 1 if learner.labels == "sign" else largest)
        directions = np.ones(len(sides)) if loss.is_classifier else np.array(sides)
        rows[:, -2] = directions / 2
        free = np.ones(rows.shape, dtype=bool)
        free[:, -1] = learner.labels != "sign"
        ramps = np.array([self._ramp(direction) for direction in directions])
        cornered, saturated = self._regimes(np.array(sides), ramps, generator)
        rows[saturated, -2] = np.where(directions > 0, ramps[:, 3], ramps[:, 2])[saturated]
        free[saturated, -2] = False
        unknowns, is_free = np.append(rows, 0), np.append(free, learner.goal is not UNSET)
        return Iterate(unknowns, is_free, tuple(copies), ramps, cornered, saturated)

    def _regimes(self, sides: Array, ramps: Array, generator: Generator) -> tuple[Array, Array]:
        """Left to itself, the descent seldom takes a whole class to a corner or past it."""
        learner, is_step = self.learner, ramps[:, 1] == 0
        regimes = np.where(sides > 0, *_REGIMES[generator.integers(len(_REGIMES))])
        pins = len(self._moments) if learner.family == "unregularized" else int(learner.bias)
        order = np.argsort(generator.random(len(sides)) + (regimes == _PAST))
        regimes[order[:pins]] = _AT
        return is_step & (regimes == _AT), is_step & (regimes == _PAST)

    def _ramp(self, side: float) -> list[float]:
        loss = self.learner.loss
        if not isinstance(loss, PiecewiseLoss):
            return [0, 1, -np.inf, np.inf]
        knee, stiffness, low, high = next(r for r in loss.ramps(ONE) if r[2 + int(side > 0)] != 0)
        least = -np.inf if low is None else to_float(low)
        most = np.inf if high is None else to_float(high)
        return [to_float(knee), to_float(stiffness or fmpq(0)), least, most]

    def values(self, trial: Iterate) -> tuple[Array, Array]:
        """Each example's dual weight, and how far its value is from its knee."""
        _, _, weights, values = self._measured(trial.rows, np.exp(trial.unknowns[-1]))
        return weights, values - trial.ramps[:, 0]

    def _measured(self, rows: Array, multiple: Any) -> tuple[Array, Array, Array, Array]:
        x, v, y = rows[..., :-2], rows[..., -2], rows[..., -1]
        powers = np.cumprod(np.repeat(x[..., None], self._exponents.max(initial=0), -1), -1)
        powers = np.concatenate([np.ones_like(x)[..., None], powers], -1)
        features = powers[..., np.arange(x.shape[-1]), self._exponents].prod(-1)
        g = features @ self._coefficients * multiple
        if self.learner.loss.is_classifier:
            return x, features, v * y, g * y
        return x, features, v, g - y + 1

    def _parts(
        self, trial: Iterate, rows: Array, multiple: Any, room: float
    ) -> tuple[Array, Array]:
        """What each example adds to the moments, and its own residuals."""
        learner, v, y = self.learner, rows[..., -2], rows[..., -1]
        x, features, weights, g = self._measured(rows, multiple)
        knee, stiffness, low, high = trial.ramps.T
        # The end 0 is a limit, not a piece: an example with no weight would never come back.
        open_low, open_high = ((end == 0) | trial.cornered for end in (low, high))
        if isinstance(learner.loss, SmoothLoss):
            wanted = learner.loss.dual_weight(g, 1.0, FLOATS)
        else:
            wanted = np.where(stiffness > 0, stiffness * (knee - g), v + knee - g)
            wanted = np.where(~open_low & (wanted.real < low), low, wanted)
            wanted = np.where(~open_high & (wanted.real > high), high, wanted)
        limits = [
            np.where(open_low, np.nan_to_num(low, neginf=-1e300) + room - v, 0),
            np.where(open_high, v - np.nan_to_num(high, posinf=1e300) + room, 0),
        ]
        wanted = np.where(trial.saturated, v, wanted)
        limits.append(np.where(trial.saturated, (g - knee) * np.sign(v.real) + room, 0))
        if learner.radius is not UNSET:
            limits.append(((x @ self._metric) * x).sum(-1) / to_float(learner.radius**2) - 1 + room)
        if learner.max_label is not UNSET and learner.labels != "sign":
            limits.append(y * y / to_float(learner.max_label**2) - 1 + room)
        own = np.stack([v - wanted, *(np.where(each.real > 0, each, 0) for each in limits)], -1)
        counts = np.array(trial.copies, dtype=float)
        return features * (weights * counts / counts.mean())[..., None] / self._units, own

    @cached_property
    def _units(self) -> Array:
        degrees = self._exponents.sum(axis=1)
        units: Array = self._length**degrees * (1 + degrees) * self._weight
        return units

    @cached_property
    def _weight(self) -> float:
        largest = self.learner.max_label
        return 1.0 if largest is UNSET or self.learner.labels == "sign" else to_float(largest)

    def _needed(self, trial: Iterate, multiple: Any) -> Array:
        slope = self.learner.regularizer.slope(multiple * multiple * self._norm, FLOATS)
        mean = sum(trial.copies) / len(trial.copies)
        needed: Array = 2 * slope * multiple * self._moments / self._units / mean
        return needed

    def _residuals(self, trial: Iterate, room: float) -> Array:
        multiple = np.exp(trial.unknowns[-1])
        moments, own = self._parts(trial, trial.rows, multiple, room)
        return np.append(moments.sum(0) - self._needed(trial, multiple), own)

    def _jacobian(self, trial: Iterate, room: float) -> Array:
        """Examples are independent, so one step moves the same column of every row at once."""
        (count, width), multiple = trial.rows.shape, np.exp(trial.unknowns[-1])
        steps = 1j * _STEP * np.eye(width + 1)
        multiples = multiple * (1 + steps[:, -1:])
        parts = self._parts(trial, trial.rows + steps[:, None, :-1], multiples, room)
        moments, own = (part.imag / _STEP for part in parts)
        blocks = np.einsum("jik,il->iklj", own[:-1], np.eye(count)).reshape(-1, count * width)
        by_rows = np.vstack([moments[:-1].transpose(2, 1, 0).reshape(-1, count * width), blocks])
        by_multiple = moments[-1].sum(0) - self._needed(trial, multiples[-1, 0]).imag / _STEP
        return np.column_stack([by_rows, np.append(by_multiple, own[-1])])

    def solved(self, trial: Iterate, room: float = _ROOM) -> Iterate:
        row = [*[self._length] * len(self._metric), 1, self._weight]
        sizes = np.append(np.tile(row, len(trial.copies)), 1)[trial.free]

        def at(x: Array) -> Iterate:
            unknowns = trial.unknowns.copy()
            unknowns[trial.free] = x * sizes
            return replace(trial, unknowns=unknowns)

        x, error = descend(
            lambda x: self._residuals(at(x), room),
            lambda x: self._jacobian(at(x), room)[:, trial.free] * sizes,
            trial.unknowns[trial.free] / sizes,
        )
        return replace(at(x), error=error)
