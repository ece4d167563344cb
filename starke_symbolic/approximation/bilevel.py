"""Moving examples whose weights the teacher cannot choose, because the loss sets them.

The learner fits f = Σ aⱼk(zⱼ, ·) to the set, by solving 2λa + loss′(f(Z)) = 0. The search lowers
the same learner's objective on the data, at f. Differentiating that equation gives the gradient in
the points, for one more solve with Newton's matrix.

A few examples teach only a small f, and a classifier decides alike at every positive multiple. So a
classifier is judged at its best multiple. A regressor's labels move along with its points.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from starke_symbolic.approximation.goal import Box
from starke_symbolic.approximation.kernels import FloatKernel, Floats
from starke_symbolic.approximation.motion import descend
from starke_symbolic.approximation.smooth_losses import LossExpansion, MultinomialLoss, RoundedLoss
from starke_symbolic.learners.kernels import RadialKernel

_NEWTON_STEPS = 50
_SOLVED = 1e-7
_NEARLY_FREE = 1e5
"""A constant this many times the kernel's size, added to it, acts as a free bias."""
_MULTIPLE_CHARGE = 1e-3
_VARIANCE_CHARGE = 30


@dataclass(frozen=True, eq=False)
class Taught:
    """A set, the learner's weights at its points, and the multiple at which it is judged."""

    points: Floats
    targets: Floats
    weights: Floats
    multiple: float = 1.0


@dataclass(frozen=True, eq=False)
class Bilevel:
    kernel: FloatKernel
    loss: RoundedLoss | MultinomialLoss
    strength: float
    intercept_scaling: float
    """0 for no bias, and infinity for a free one."""
    rows: Floats
    targets: Floats
    box: Box | None
    variance: float | None
    """What the set's entries must have, for a learner that takes γ from it."""

    @cached_property
    def constant(self) -> float:
        if np.isinf(self.intercept_scaling):
            return _NEARLY_FREE * float(self.kernel.diagonal(self.rows).mean() + self.strength)
        return self.intercept_scaling**2

    def trained(
        self, gram: Floats, targets: Floats, weights: Floats
    ) -> tuple[Floats, LossExpansion]:
        """The learner's weights, by Newton's method from those given."""
        gram = gram + self.constant

        def objective(weights: Floats) -> tuple[float, LossExpansion]:
            values = gram @ weights
            terms = self.loss(values, targets)
            return terms.total + self.strength * float(np.vdot(weights, values)), terms

        value, terms = objective(weights)
        for _ in range(_NEWTON_STEPS):
            residual = 2 * self.strength * weights + terms.slopes
            if abs(residual).max() <= _SOLVED * abs(terms.slopes).max():
                break
            step = _solve(self._newton(gram, self.loss.hessians(terms, targets)), residual)
            found = objective(weights - step)
            while found[0] > value + 1e-9 * abs(value):
                step /= 2
                found = objective(weights - step)
            weights, before, (value, terms) = weights - step, value, found
            if value >= before:
                break
        return weights, terms

    def derivatives(self, given: Taught) -> tuple[float, Taught]:
        """The objective once the learner is trained on the set, and its gradient in each part.

        The gradient's `weights` are the trained ones, and its `multiple` is in the logarithm.
        """
        kernel, points, multiple = self.kernel, given.points, given.multiple
        gram, readings = kernel.matrix(points, points), kernel.matrix(self.rows, points)
        weights, inner = self.trained(gram, given.targets, given.weights)
        scaled = multiple * weights
        values = readings @ scaled + self.constant * scaled.sum(axis=0)
        outer, own = self.loss(values, self.targets), (gram + self.constant) @ scaled
        by_scaled = readings.T @ outer.slopes + self.constant * outer.slopes.sum(axis=0)
        by_scaled += 2 * self.strength * own
        hessians = self.loss.hessians(inner, given.targets)
        adjoint = _solve(self._newton(gram + self.constant, hessians).mT, multiple * by_scaled)
        grouped = adjoint.reshape(len(points), len(hessians), -1)
        by_label = np.einsum("giab,igb->iga", hessians, grouped).reshape(weights.shape)
        by_entry = self.strength * scaled @ scaled.T - by_label @ weights.T
        by_point = kernel.gradient(self.rows, np.dot(outer.slopes, scaled.T), points, readings)
        by_point += kernel.gradient(points, by_entry + by_entry.T, points, gram)
        value = outer.total + self.strength * float(np.vdot(scaled, own))
        return value, Taught(by_point, by_label, weights, float(np.vdot(by_scaled, scaled)))

    def at_best_multiple(self, start: Taught) -> Taught:
        gram = self.kernel.matrix(start.points, start.points)
        weights = self.trained(gram, start.targets, start.weights)[0]
        values = self.kernel.matrix(self.rows, start.points) @ weights
        values += self.constant * weights.sum(axis=0)
        penalty = self.strength * np.vdot(weights, (gram + self.constant) @ weights)
        multiples = 3.0 ** np.arange(10 if self.loss.is_margin else 1)
        best = min(multiples, key=lambda t: self.loss(t * values, self.targets)[0] + t**2 * penalty)
        return Taught(start.points, start.targets, weights, best)

    def moved(self, start: Taught, steps: int) -> Taught:
        """A row of the table is a point and its targets. The corner is the multiple's logarithm."""
        (count, width), has_classes = start.points.shape, self.loss.is_margin
        table = np.column_stack([start.points, start.targets, np.zeros(count)])
        units = np.zeros_like(table)
        spreads = self.rows.std(axis=0)
        # A radial kernel measures all features with one length, and a polynomial one with none.
        is_radial = isinstance(self.kernel.exact, RadialKernel)
        units[:, :width] = 0.1 * (np.linalg.norm(spreads) if is_radial else spreads * width**0.5)
        if has_classes:
            units[-1, -1] = 0.3
        else:
            units[:, width:-1] = 0.1 * (self.targets.std() or 1.0)
        scale, gradient = self.derivatives(start)
        weights = gradient.weights

        def taught_by(table: Floats) -> Taught:
            multiple = start.multiple * np.exp(table[-1, -1])
            return Taught(table[:, :width], table[:, width:-1], weights, multiple)

        def value_and_gradient(table: Floats) -> tuple[float, Floats]:
            nonlocal weights
            now = taught_by(table)
            value, by = self.derivatives(now)
            weights, log = by.weights, np.log(now.multiple)
            # Where the function itself can be taught, its probabilities are right too.
            value = value / scale + _MULTIPLE_CHARGE * log**2
            by_point, by_log = by.points / scale, by.multiple / scale + 2 * _MULTIPLE_CHARGE * log
            if self.variance:
                miss = now.points.var() / self.variance - 1
                value += _VARIANCE_CHARGE * miss**2
                rate = 4 * _VARIANCE_CHARGE * miss / (self.variance * now.points.size)
                by_point += rate * (now.points - now.points.mean())
            return value, np.column_stack([by_point, by.targets / scale, np.full(count, by_log)])

        end = taught_by(descend(value_and_gradient, table, units, self.box, steps))
        points = end.points if self.box is None else np.clip(end.points, *self.box)
        weights = self.trained(self.kernel.matrix(points, points), end.targets, weights)[0]
        return Taught(points, end.targets, weights, end.multiple)

    def _newton(self, gram: Floats, hessians: Floats) -> Floats:
        """The derivative of 2λa + loss′(gram·a) in a: a matrix for each group of outputs."""
        groups, count, coupled, _ = hessians.shape
        side = count * coupled
        matrices = (hessians[:, :, :, None] * gram[:, None, :, None]).reshape(groups, side, side)
        matrices[:, range(side), range(side)] += 2 * self.strength
        return matrices


def _solve(matrices: Floats, right: Floats) -> Floats:
    """The right side and the solution have a row an example and a column an output."""
    groups, count = len(matrices), len(right)
    stacked = right.reshape(count, groups, -1).swapaxes(0, 1).reshape(groups, -1, 1)
    solved = np.asarray(np.linalg.solve(matrices, stacked), dtype=float)
    return solved.reshape(groups, count, -1).swapaxes(0, 1).reshape(right.shape)
