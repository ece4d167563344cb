"""What the centres are chosen to minimize: an excess risk, or a squared distance.

For f = Σ aⱼk(zⱼ, ·), both are loss(M(Z)·a) + λ·aᵀK(Z)a less a constant, where column j of M holds
some linear readings of k(zⱼ, ·): its values on the rows, or its inner product with a polynomial.
Several outputs share the centres. Each has a column of weights, and their errors add up.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from msgspec import UNSET
from numpy.typing import NDArray
from scipy.linalg import null_space
from scipy.linalg.lapack import dtrtri

from starke_symbolic.algebra.decimals import to_float
from starke_symbolic.approximation.kernels import (
    FloatKernel,
    FloatPolynomial,
    Floats,
    Hypothesis,
    KernelSum,
    as_columns,
)
from starke_symbolic.approximation.losses import FloatLoss, Overlap
from starke_symbolic.approximation.training import FloatLearner

_ROUNDING = 1e-14
_TAMING = 1e-3
_STEERING_ENTRIES, _STEERING_ROWS, _ROWS_A_CENTRE = 10**7, 20_000, 500

Box = tuple[Floats, Floats]
"""The least and the greatest value that a centre may have in each coordinate."""


def steering_rows(rows: int, centres: int) -> slice | NDArray[np.intp]:
    """All rows, or a random choice: more would cost time and memory, and gain little."""
    most = min(max(_STEERING_ROWS, _ROWS_A_CENTRE * centres), _STEERING_ENTRIES // centres)
    return slice(None) if rows <= most else np.random.default_rng(0).choice(rows, most, False)


@dataclass(frozen=True, eq=False)
class Trial:
    centres: Floats
    weights: Floats
    error: float

    def __len__(self) -> int:
        return len(self.centres)


@dataclass(frozen=True, eq=False)
class Goal:
    learner: FloatLearner
    target: Hypothesis
    rows: Floats | FloatPolynomial
    loss: FloatLoss
    strength: float
    """λ: 1 for a distance, and Ω′ at the target for a risk."""
    least: float
    """The constant, which makes the target's own error 0."""
    taming: float = 0.0
    """A charge on Σ aⱼ²k(zⱼ, zⱼ), as a share of λ."""
    box: Box | None = None

    @staticmethod
    def distance(learner: FloatLearner, target: Hypothesis) -> Goal:
        """‖f − θ*‖²"""
        if isinstance(target, FloatPolynomial):
            return Goal(learner, target, target, Overlap(np.ones(1)), 1.0, -target.squared_norm)
        loss = Overlap(target.weights)
        return Goal(learner, target, target.points, loss, 1.0, -target.squared_norm)

    @staticmethod
    def steered(learner: FloatLearner, target: KernelSum, points: Floats) -> Goal:
        """Σ (f(x) − θ*(x))² over the data, plus λ‖f − θ*‖². For square loss it is a risk."""
        strength, values = learner.strength(target.squared_norm), target(points) - target.bias
        loss = Overlap(np.concatenate([values, strength * target.weights]), len(points))
        least = -float(np.vdot(values, values)) - strength * target.squared_norm
        return Goal(learner, target, np.vstack([points, target.points]), loss, strength, least)

    @staticmethod
    def risk(learner: FloatLearner, target: KernelSum, points: Floats, labels: Floats) -> Goal:
        """The objective at f less that at θ*, its minimizer. Any bias stays at θ*'s."""
        loss, strength = learner.loss(labels - target.bias), learner.strength(target.squared_norm)
        least = loss.total(target(points) - target.bias) + strength * target.squared_norm
        return Goal(learner, target, points, loss, strength, least)

    @property
    def kernel(self) -> FloatKernel:
        return self.learner.kernel

    @cached_property
    def nothing(self) -> Trial:
        """The zero hypothesis."""
        rows = self.rows
        dimension = rows.dimension if isinstance(rows, FloatPolynomial) else rows.shape[1]
        return self.at(np.zeros((0, dimension))).trial(self.loss.labels[:0])

    @property
    def resolution(self) -> float:
        """An error that rounding hides."""
        return _ROUNDING * (abs(self.least) + self.nothing.error)

    def inside(self, points: Floats) -> Floats:
        """The nearest points within the bounds, or within the teacher's radius."""
        radius = self.learner.exact.radius
        if radius is not UNSET:
            lengths = np.linalg.norm(points, axis=1, keepdims=True) / to_float(radius)
            # A point on the sphere itself might be rounded to one outside it.
            return np.where(lengths > 1, points / np.maximum(lengths, 1) * (1 - 1e-12), points)
        return points if self.box is None else np.clip(points, *self.box)

    def at(self, centres: Floats) -> Span:
        return Span(self, centres, self.readings(centres), self.kernel.matrix(centres, centres))

    def readings(self, centres: Floats) -> Floats:
        if isinstance(self.rows, FloatPolynomial):
            return self.rows(centres)[None] - self.rows.bias
        return self.kernel.matrix(self.rows, centres)

    def relaxed(self, error: float) -> Goal:
        """A smooth goal, a little above this one where the error is about as given.

        Left alone, centres pair off with huge opposite weights, to mimic a derivative. That gains
        little, and costs hinge copies and digits, so large weights are charged for.
        """
        scale = self.strength * self.target.squared_norm or 1.0
        loss = self.loss.smoothed(error / len(self.loss.labels))
        return replace(self, loss=loss, taming=_TAMING * min(max(error, 0) / scale, 1e3))

    def error_of(self, values: Floats, squared_norm: float) -> float:
        """The true error, with Ω itself in place of its tangent."""
        error = self.loss.total(values) + self.strength * squared_norm - self.least
        if isinstance(self.loss, Overlap):
            return error
        penalty, optimum = self.learner.penalty, self.target.squared_norm
        rise = penalty(max(squared_norm, 0)) - penalty(optimum)
        return error + rise - self.strength * (squared_norm - optimum)


@dataclass(frozen=True, eq=False)
class Span:
    """The goal, among the sums of kernel terms at fixed centres."""

    goal: Goal
    centres: Floats
    readings: Floats
    gram: Floats

    @cached_property
    def charges(self) -> Floats:
        rate = max(self.goal.taming, _ROUNDING * (len(self.gram) + 10))
        return rate * np.where(self.gram.diagonal() > 0, self.gram.diagonal(), 1)

    @cached_property
    def basis(self) -> Floats:
        """Columns of weights that are orthonormal hypotheses. Under a free bias each sums to 0."""
        if not len(self.gram):
            return self.gram
        factor = np.linalg.cholesky(self.gram + np.diag(self.charges)).T
        basis: Floats = dtrtri(factor)[0]
        if self.goal.learner.exact.bias:
            basis = basis @ null_space(basis.sum(axis=0)[None])
        return basis

    @cached_property
    def features(self) -> Floats:
        return self.readings @ self.basis

    def best_weights(self, start: Floats | None = None) -> Floats:
        goal, guess = self.goal, np.zeros(self.basis.shape[1])
        if isinstance(goal.loss, Overlap) and not goal.loss.data_rows:
            # Summed first, the rows cost no matrix product.
            return self.basis @ (self.basis.T @ (self.readings.T @ goal.loss.labels))
        if start is not None and start.ndim == 1:
            guess = (self.gram @ start + self.charges * start) @ self.basis
        return self.basis @ goal.loss.minimize(self.features, goal.strength, guess)

    def trial(self, weights: Floats) -> Trial:
        norm = float(np.vdot(weights, self.gram @ weights))
        return Trial(self.centres, weights, self.goal.error_of(self.readings @ weights, norm))

    def best(self, start: Floats | None = None) -> Trial:
        return self.trial(self.best_weights(start))

    def derivatives(self, weights: Floats) -> tuple[float, Floats, Floats]:
        """The value of a smooth goal, and its gradients in the centres and in the weights."""
        goal, centres, values = self.goal, self.centres, self.readings @ weights
        slopes, columns = goal.loss.slopes(values), as_columns(weights)
        own = (self.gram + np.diag(self.charges)) @ weights
        by_reading, by_entry = np.dot(as_columns(slopes), columns.T), columns @ columns.T
        if isinstance(goal.rows, FloatPolynomial):
            loss_gradient = by_reading.T * goal.rows.gradient(centres)
        else:
            loss_gradient = goal.kernel.gradient(goal.rows, by_reading, centres, self.readings)
        norm_gradient = 2 * goal.kernel.gradient(centres, by_entry, centres, self.gram)
        charged = goal.taming * by_entry.diagonal()[:, None]
        norm_gradient += charged * goal.kernel.diagonal_gradient(centres)
        return (
            goal.loss.total(values) + goal.strength * float(np.vdot(weights, own)) - goal.least,
            loss_gradient + goal.strength * norm_gradient,
            self.readings.T @ slopes + 2 * goal.strength * own,
        )
