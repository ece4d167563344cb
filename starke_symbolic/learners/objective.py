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
from starke_symbolic.algebra.real_matrices import RealRows, RealVector, combination, moved, scaled
from starke_symbolic.effort import report
from starke_symbolic.learners.bases import Basis, basis_of
from starke_symbolic.learners.functions import Function, RealExample
from starke_symbolic.learners.learner import Learner


@dataclass(frozen=True)
class Coordinates:
    """Both lists of coordinates (see bases.py), each ending in the bias if the learner has one."""

    weights: RealVector
    values: RealVector

    @property
    def squared_norm(self) -> Number:
        """‖f‖² + b²"""
        return dot(self.weights, self.values)

    def __sub__(self, other: Coordinates) -> Coordinates:
        return Coordinates(
            moved(self.weights, -ONE, other.weights), moved(self.values, -ONE, other.values)
        )


@dataclass(frozen=True)
class Objective:
    learner: Learner
    variables: tuple[str, ...]
    samples: Sequence[RealExample]
    """Without those whose loss is the same for every hypothesis."""
    basis: Basis
    design: RealRows
    """Each sample's features, then 1 if the learner has a bias."""
    ignored: int
    """How many samples were left out."""

    @staticmethod
    def of(learner: Learner, samples: Sequence[RealExample], target: Function) -> Objective:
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
    def gram(self) -> RealRows:
        limits.MATRIX_ENTRIES.enforce(len(self.samples) ** 2)
        return [[self.basis.inner(a.x, b.x) for b in self.samples] for a in self.samples]

    @cached_property
    def free_rows(self) -> RealRows:
        """How each value changes with the coordinates that Ω does not hold in place."""
        return [row[self.penalized :] for row in self.design]

    def needed(self, target: Coordinates) -> RealVector:
        """What the dual weights must supply: Ω* times the target's weights, then 0 for a bias."""
        omega_star = self.learner.regularizer.omega_star(self.penalized_norm(target))
        weights = scaled(target.weights[: self.basis.width], omega_star)
        return _with_bias(self.learner, weights, ZERO)

    def penalized_norm(self, hypothesis: Coordinates) -> Number:
        """‖f‖², without the bias."""
        return dot(hypothesis.weights[: self.basis.width], hypothesis.values[: self.basis.width])

    def predictions(self, hypothesis: Coordinates) -> list[Number]:
        return [dot(row, hypothesis.values) for row in self.design]

    def locate(self, target: Function) -> Coordinates:
        return self.from_weights(*self.basis.locate(target))

    def from_terms(self, alphas: RealVector, bias: Number) -> Coordinates:
        """Σ αᵢk(xᵢ, ·) + b, over the samples."""
        return self.from_weights(combination(alphas, self.design, self.basis.width), bias)

    def from_weights(self, weights: RealVector, bias: Number) -> Coordinates:
        lists = weights, self.basis.values(weights)
        return Coordinates(*(_with_bias(self.learner, each, bias) for each in lists))

    def from_values(self, values: RealVector) -> Coordinates:
        width = self.basis.width
        return Coordinates([*self.basis.weights(values[:width]), *values[width:]], values)

    def shifted(self, start: Coordinates, step: Number, direction: RealVector) -> Coordinates:
        """The direction gives the values that Ω does not hold in place."""
        change = [*[ZERO] * self.penalized, *direction]
        weights = change if self.is_regularized else self.from_values(change).weights
        return Coordinates(moved(start.weights, step, weights), moved(start.values, step, change))

    def function(self, hypothesis: Coordinates) -> Function:
        weights, width = hypothesis.weights, self.basis.width
        return self.basis.function(weights[:width], total(weights[width:]), self.variables)


def _with_bias(learner: Learner, coordinates: RealVector, bias: Number) -> list[Number]:
    return [*coordinates, bias] if learner.bias else list(coordinates)
