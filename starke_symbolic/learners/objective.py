"""The objective Σ loss(f(xᵢ) + b, yᵢ) + Ω(‖f‖²) of one learner on one set."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from starke_symbolic import limits
from starke_symbolic.algebra.numbers import (
    ONE,
    ZERO,
    Number,
    dot,
    sign,
    total,
)
from starke_symbolic.algebra.real_matrices import Rows, Vector, combination, moved, scaled
from starke_symbolic.effort import report
from starke_symbolic.learners.bases import Basis, basis_of
from starke_symbolic.learners.functions import Function, Sample
from starke_symbolic.learners.learner import Learner


@dataclass(frozen=True)
class Hypothesis:
    """Both lists of coordinates (see bases.py), each ending in the bias if the learner has one."""

    weights: Vector
    values: Vector

    @property
    def squared_norm(self) -> Number:
        """‖f‖² + b²"""
        return dot(self.weights, self.values)

    def __sub__(self, other: Hypothesis) -> Hypothesis:
        return Hypothesis(
            moved(self.weights, -ONE, other.weights), moved(self.values, -ONE, other.values)
        )


@dataclass(frozen=True)
class Objective:
    learner: Learner
    variables: tuple[str, ...]
    samples: Sequence[Sample]
    """Without those whose loss is the same for every hypothesis."""
    basis: Basis
    design: Rows
    """Each sample's features, then 1 if the learner has a bias."""
    ignored: int
    """How many samples were left out."""

    @staticmethod
    def of(learner: Learner, samples: Sequence[Sample], target: Function) -> Objective:
        heard = [sample for sample in samples if not learner.loss.is_classifier or sign(sample.y)]
        basis = basis_of(learner, [sample.x for sample in heard], target)
        limits.MATRIX_ENTRIES.enforce(len(heard) * basis.width)
        design = []
        for sample in heard:
            report("expanding the examples")
            design.append(_with_bias(learner, basis.features(sample.x), ONE))
        return Objective(learner, target.variables, heard, basis, design, len(samples) - len(heard))

    @property
    def width(self) -> int:
        return self.basis.width + self.learner.bias

    @property
    def is_regularized(self) -> bool:
        return not self.learner.regularizer.is_zero

    @property
    def penalized(self) -> int:
        """How many of the coordinates, from the first on, Ω holds in place."""
        return self.basis.width if self.is_regularized else 0

    @cached_property
    def gram(self) -> Rows:
        limits.MATRIX_ENTRIES.enforce(len(self.samples) ** 2)
        return [[self.basis.inner(a.x, b.x) for b in self.samples] for a in self.samples]

    @cached_property
    def free_rows(self) -> Rows:
        """How each value changes with the coordinates that Ω does not hold in place."""
        return [row[self.penalized :] for row in self.design]

    def needed(self, target: Hypothesis) -> Vector:
        """What the dual weights must supply: Ω* times the target's weights, then 0 for a bias."""
        omega_star = self.learner.regularizer.omega_star(self.penalized_norm(target))
        weights = scaled(target.weights[: self.basis.width], omega_star)
        return _with_bias(self.learner, weights, ZERO)

    def penalized_norm(self, hypothesis: Hypothesis) -> Number:
        """‖f‖², without the bias."""
        return dot(hypothesis.weights[: self.basis.width], hypothesis.values[: self.basis.width])

    def predictions(self, hypothesis: Hypothesis) -> list[Number]:
        return [dot(row, hypothesis.values) for row in self.design]

    def locate(self, target: Function) -> Hypothesis:
        return self.from_weights(*self.basis.locate(target))

    def from_terms(self, alphas: Vector, bias: Number) -> Hypothesis:
        """Σ αᵢk(xᵢ, ·) + b, over the samples."""
        return self.from_weights(combination(alphas, self.design, self.basis.width), bias)

    def from_weights(self, weights: Vector, bias: Number) -> Hypothesis:
        lists = weights, self.basis.values(weights)
        return Hypothesis(*(_with_bias(self.learner, each, bias) for each in lists))

    def from_values(self, values: Vector) -> Hypothesis:
        width = self.basis.width
        return Hypothesis([*self.basis.weights(values[:width]), *values[width:]], values)

    def shifted(self, start: Hypothesis, step: Number, direction: Vector) -> Hypothesis:
        """The direction gives the values that Ω does not hold in place."""
        change = [*[ZERO] * self.penalized, *direction]
        weights = change if self.is_regularized else self.from_values(change).weights
        return Hypothesis(moved(start.weights, step, weights), moved(start.values, step, change))

    def function(self, hypothesis: Hypothesis) -> Function:
        weights, width = hypothesis.weights, self.basis.width
        return self.basis.function(weights[:width], total(weights[width:]), self.variables)


def _with_bias(learner: Learner, coordinates: Vector, bias: Number) -> list[Number]:
    return [*coordinates, bias] if learner.bias else list(coordinates)
