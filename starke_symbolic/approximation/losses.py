"""Losses as functions of a hypothesis's values on the rows, each with its own minimizer."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from starke_symbolic.approximation.hinge_solver import HingeProblem, solve_shifted
from starke_symbolic.approximation.kernels import Floats
from starke_symbolic.approximation.smooth_losses import LossExpansion, MultinomialLoss

_HINGE_GAP = 1e-7
_WIDTHS = (1e-4, 1.0)
_SHARPNESS, _ENTROPY_SHARE = 10, 0.3


@dataclass(frozen=True, eq=False)
class FloatLoss(ABC):
    labels: Floats

    @abstractmethod
    def total(self, values: Floats) -> float: ...

    @abstractmethod
    def slopes(self, values: Floats) -> Floats: ...

    @abstractmethod
    def curvatures(self, values: Floats) -> Floats:
        """The second derivatives of a quadratic that touches the loss here and lies above it."""

    @abstractmethod
    def minimize(self, features: Floats, strength: float, start: Floats) -> Floats:
        """The w that minimizes the loss at features·w, plus strength·‖w‖²."""

    def smoothed(self, excess: float) -> "FloatLoss":
        """A differentiable loss above this one, by a small part of this excess a row."""
        return self


class SquareLoss(FloatLoss):
    def total(self, values: Floats) -> float:
        residuals = values - self.labels
        return float(np.vdot(residuals, residuals))

    def slopes(self, values: Floats) -> Floats:
        return 2 * (values - self.labels)

    def curvatures(self, values: Floats) -> Floats:
        return np.full(len(values), 2.0)

    def minimize(self, features: Floats, strength: float, start: Floats) -> Floats:
        return solve_shifted(features.T @ features, strength, features.T @ self.labels)


class CentredSquareLoss(SquareLoss):
    """Square loss at the best bias. The labels have the mean 0."""

    def total(self, values: Floats) -> float:
        return super().total(values - values.mean(axis=0))

    def slopes(self, values: Floats) -> Floats:
        return super().slopes(values - values.mean(axis=0))

    def minimize(self, features: Floats, strength: float, start: Floats) -> Floats:
        return super().minimize(features - features.mean(axis=0), strength, start)


class OneHotLoss(SquareLoss):
    """Square loss and some cross-entropy, which costs a little in value and gains in accuracy.

    `minimize` and `curvatures` are those of the square part alone.
    """

    def total(self, values: Floats) -> float:
        return super().total(values) + _ENTROPY_SHARE * self._step**2 * self._entropy(values).total

    def slopes(self, values: Floats) -> Floats:
        rate = _ENTROPY_SHARE * _SHARPNESS * self._step
        return super().slopes(values) + rate * self._entropy(values).slopes

    def _entropy(self, values: Floats) -> LossExpansion:
        return MultinomialLoss()(_SHARPNESS / self._step * values, self._codes)

    @cached_property
    def _step(self) -> float:
        return float(np.ptp(self.labels))

    @cached_property
    def _codes(self) -> Floats:
        return np.where(self.labels > self.labels.min(), 1.0, -1.0)


@dataclass(frozen=True, eq=False)
class Overlap(FloatLoss):
    """−2⟨θ, f⟩, the labels being θ's weights. With ‖f‖² it is ‖f − θ‖², less a constant.

    The first rows may be data instead, labelled by θ. Each adds (f − θ)², less a constant.
    """

    data_rows: int = 0

    def total(self, values: Floats) -> float:
        on_data = values[: self.data_rows]
        return float(np.vdot(on_data, on_data) - 2 * np.vdot(self.labels, values))

    def slopes(self, values: Floats) -> Floats:
        slopes = -2 * self.labels
        slopes[: self.data_rows] += 2 * values[: self.data_rows]
        return slopes

    def curvatures(self, values: Floats) -> Floats:
        return np.where(np.arange(len(values)) < self.data_rows, 2.0, 0.0)

    def minimize(self, features: Floats, strength: float, start: Floats) -> Floats:
        on_data = features[: self.data_rows]
        return solve_shifted(on_data.T @ on_data, strength, features.T @ self.labels)


@dataclass(frozen=True, eq=False)
class HingeLoss(FloatLoss):
    width: float = 0.0
    """A parabola replaces the corner over this range of margins."""

    def total(self, values: Floats) -> float:
        slacks = 1 - self.labels * values
        if not self.width:
            return float(np.maximum(slacks, 0).sum())
        dual_weights = self._dual_weights(values)
        return float(dual_weights @ (slacks + self.width * (1 - dual_weights) / 2))

    def slopes(self, values: Floats) -> Floats:
        return -self.labels * self._dual_weights(values)

    def curvatures(self, values: Floats) -> Floats:
        slacks: Floats = np.abs(1 - self.labels * values)
        return np.reciprocal(np.maximum(2 * slacks, self.width))

    def minimize(self, features: Floats, strength: float, start: Floats) -> Floats:
        problem = HingeProblem(self.labels[:, None] * features, strength)
        if self.width:
            return problem.solve_rounded(start, 0.5, self.width)[0]
        return problem.solve(start, _HINGE_GAP).coefficients

    def smoothed(self, excess: float) -> "HingeLoss":
        return HingeLoss(self.labels, float(np.clip(4 * excess, *_WIDTHS)))

    def _dual_weights(self, values: Floats) -> Floats:
        return np.clip(0.5 + (1 - self.labels * values) / self.width, 0, 1)
