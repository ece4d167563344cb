"""Every loss in floating point with its corners rounded, so that Newton's method applies.

Values and targets have a row an example and a column an output. A classifier's targets are the
codes of classes.py, each times the weight of its class.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from starke_symbolic.algebra.decimals import to_float
from starke_symbolic.algebra.numbers import ONE, ZERO
from starke_symbolic.approximation.kernels import Floats
from starke_symbolic.learners.loss_families import Loss, PiecewiseLoss
from starke_symbolic.learners.losses import Logistic


class LossExpansion(NamedTuple):
    total: float
    slopes: Floats
    curvatures: Floats


@dataclass(frozen=True)
class RoundedLoss:
    """A sum over the outputs. Each step in the dual weight becomes a sigmoid of this width."""

    ramps: tuple[tuple[float, float, float, float], ...]
    """Knee, stiffness (0 for a step), and the least and the greatest dual weight."""
    is_margin: bool
    """Whether the ramps are in the margin y·f, or else in the residual f − y."""
    width: float

    @staticmethod
    def of(loss: Loss, width: float, *, has_classes: bool) -> "RoundedLoss":
        if isinstance(loss, Logistic):
            return RoundedLoss(((0, 0, 0, 1),), True, 1)
        assert isinstance(loss, PiecewiseLoss)
        missing = (0, 0, -np.inf, np.inf)
        ramps = [
            [m if x is None else to_float(x) for x, m in zip(ramp, missing, strict=True)]
            for ramp in loss.ramps(ONE if has_classes else ZERO)
        ]
        return RoundedLoss(tuple((a, b, c, d) for a, b, c, d in ramps), has_classes, width)

    def __call__(self, values: Floats, targets: Floats) -> LossExpansion:
        places = np.sign(targets) * values if self.is_margin else values - targets
        losses, weights, curvatures = np.zeros((3, *values.shape))
        for knee, stiffness, low, high in self.ramps:
            gaps = knee - places
            if stiffness:
                own = np.clip(stiffness * gaps, low, high)
                weights += own
                losses += own * (gaps - own / (2 * stiffness))
                curvatures += stiffness * ((low < own) & (own < high))
            else:
                scaled = gaps / self.width
                share, soft = expit(scaled), np.log1p(np.exp(-abs(scaled))) + np.maximum(scaled, 0)
                weights += low + (high - low) * share
                losses += low * gaps + (high - low) * self.width * soft
                curvatures += (high - low) * share * (1 - share) / self.width
        if not self.is_margin:
            return LossExpansion(float(losses.sum()), -weights, curvatures)
        costs = abs(targets)
        return LossExpansion(float(np.vdot(costs, losses)), -targets * weights, costs * curvatures)

    def hessians(self, terms: LossExpansion, targets: Floats) -> Floats:
        """For each group of outputs that the loss couples, and each example, a square block."""
        return terms.curvatures.T[..., None, None]


class MultinomialLoss:
    """−log of the probability that softmax gives the right class. It couples all the outputs."""

    is_margin = True

    def __call__(self, values: Floats, targets: Floats) -> LossExpansion:
        """In place of the curvatures stand the probabilities, which give them."""
        shifted, wanted = values - values.max(axis=1, keepdims=True), np.maximum(targets, 0)
        shares, costs = np.exp(shifted), abs(targets[:, :1])
        sums = shares.sum(axis=1, keepdims=True)
        shares /= sums
        total = np.vdot(costs, np.log(sums)) - np.vdot(wanted, shifted)
        return LossExpansion(float(total), costs * shares - wanted, shares)

    def hessians(self, terms: LossExpansion, targets: Floats) -> Floats:
        shares = terms.curvatures
        blocks = shares[:, :, None] * (np.eye(shares.shape[1]) - shares[:, None, :])
        return np.asarray(abs(targets[:, :1, None]) * blocks)[None]
