"""A set of a given size for a teacher with limits, by least squares with every point free.

A row of unknowns is an example's coordinates, then v and y. Every classifier's dual weight is y
times a function of y·g, and every other loss's is a function of g − y. So v is the dual weight at
the label 1, and one residual an example says that it lies on the graph of that function.
"""

from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache, partial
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


@lru_cache
def _squared(limit: fmpq) -> float:
    return to_float(limit**2)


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

    @cached_property
    def ends(self) -> tuple[Array, Array, Array, Array]:
        """The least and greatest v as flat pieces of the ramp, and then as limits on v."""
        low, high = self.ramps.T[2:]
        # The end 0 is a limit, not a piece: an example with no weight would never come back.
        open_low, open_high = ((end == 0) | self.cornered for end in (low, high))
        return (
            np.where(open_low, -np.inf, low),
            np.where(open_high, np.inf, high),
            np.where(open_low, low, -np.inf),
            np.where(open_high, high, np.inf),
        )

    @cached_property
    def mean_copies(self) -> float:
        return sum(self.copies) / len(self.copies)

    @cached_property
    def counts(self) -> Array:
        return np.array(self.copies, dtype=float)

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
        self._variables = np.arange(self._exponents.shape[1])
        self._highest_power = self._exponents.max(initial=0)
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
        powers = np.ones((*x.shape, self._highest_power + 1), x.dtype)
        powers[..., 1:] = x[..., None]
        features = powers.cumprod(-1)[..., self._variables, self._exponents].prod(-1)
        g = features @ self._coefficients * multiple
        if self.learner.loss.is_classifier:
            return x, features, v * y, g * y
        return x, features, v, g - y + 1

    def _parts(
        self, trial: Iterate, rows: Array, multiple: Any, room: float
    ) -> tuple[Array, Array]:
        """What each example adds to the moments, and its own residuals, one kind after another."""
        learner, v, y = self.learner, rows[..., -2], rows[..., -1]
        x, features, weights, g = self._measured(rows, multiple)
        knee, stiffness = trial.ramps[:, 0], trial.ramps[:, 1]
        floor, ceiling, least, most = trial.ends
        if isinstance(learner.loss, SmoothLoss):
            wanted = learner.loss.dual_weight(g, 1.0, FLOATS)
        else:
            wanted = np.where(stiffness > 0, stiffness * (knee - g), v + knee - g)
            wanted = np.where(wanted.real < floor, floor, wanted)
            wanted = np.where(wanted.real > ceiling, ceiling, wanted)
        limits = [
            least + room - v,
            v - most + room,
            np.where(trial.saturated, (g - knee) * np.sign(v.real) + room, 0),
        ]
        if learner.radius is not UNSET:
            limits.append(((x @ self._metric) * x).sum(-1) / _squared(learner.radius) - 1 + room)
        if learner.max_label is not UNSET and learner.labels != "sign":
            limits.append(y * y / _squared(learner.max_label) - 1 + room)
        own = np.array([v - np.where(trial.saturated, v, wanted), *limits])
        own[1:] = np.where(own[1:].real > 0, own[1:], 0)
        return features * (weights * trial.counts / trial.mean_copies)[..., None] / self._units, own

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
        needed: Array = 2 * slope * multiple * self._moments / self._units / trial.mean_copies
        return needed

    def solved(self, trial: Iterate, room: float = _ROOM) -> Iterate:
        """The arrays are tiny, so whatever a descent leaves alone is worked out once."""
        count, width = trial.rows.shape
        row = [*[self._length] * len(self._metric), 1, self._weight]
        sizes = np.append(np.tile(row, count), 1)[trial.free]
        steps, examples = 1j * _STEP * np.eye(width + 1), np.arange(count)
        needed = cache(partial(self._needed, trial))

        def unknowns_at(x: Array) -> Array:
            unknowns = trial.unknowns.copy()
            unknowns[trial.free] = x * sizes
            return unknowns

        def rows_and_multiple(x: Array) -> tuple[Array, Any]:
            unknowns = unknowns_at(x)
            return unknowns[:-1].reshape(count, width), np.exp(unknowns[-1])

        def residuals(x: Array) -> Array:
            rows, multiple = rows_and_multiple(x)
            moments, own = self._parts(trial, rows, multiple, room)
            return np.concatenate([moments.sum(0) - needed(multiple), own.T.ravel()])

        def jacobian(x: Array) -> Array:
            """Examples are independent, so one step moves the same column of every row at once."""
            rows, multiple = rows_and_multiple(x)
            multiples = multiple * (1 + steps[:, -1:])
            parts = self._parts(trial, rows + steps[:, None, :-1], multiples, room)
            moments, own = (part.imag / _STEP for part in parts)
            equations, kinds = moments.shape[-1], len(own)
            blocks = np.zeros((count, kinds, count, width))
            blocks[examples, :, examples] = own[:, :-1].transpose(2, 0, 1)
            slopes = np.empty((equations + count * kinds, count * width + 1))
            slopes[:equations, :-1] = moments[:-1].T.reshape(equations, count * width)
            slopes[:equations, -1] = moments[-1].sum(0) - needed(multiples[-1, 0]).imag / _STEP
            slopes[equations:, :-1] = blocks.reshape(-1, count * width)
            slopes[equations:, -1] = own[:, -1].T.ravel()
            scaled: Array = slopes[:, trial.free] * sizes
            return scaled

        x, error = descend(residuals, jacobian, trial.unknowns[trial.free] / sizes)
        return replace(trial, unknowns=unknowns_at(x), error=error)
