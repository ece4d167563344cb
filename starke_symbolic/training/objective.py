"""The objective Σ loss(f(xᵢ) + b, yᵢ) + Ω(‖f‖²) of one learner on one set."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from flint import fmpq

from starke_symbolic import limits
from starke_symbolic.effort import report
from starke_symbolic.model.learner import Learner
from starke_symbolic.training.data import Function, Sample
from starke_symbolic.training.linear import Rows, Vector, combination, moved, scaled
from starke_symbolic.training.reals import ONE, ZERO, Real, dot, exp, root, sign, total
from starke_symbolic.training.spaces import Space, space_of

_KINKS = {"hinge": ONE, "perceptron": ZERO}


@dataclass(frozen=True)
class Hypothesis:
    """Both lists of coordinates (see spaces.py), each ending in the bias if the learner has one."""

    weights: Vector
    values: Vector

    @property
    def squared_norm(self) -> Real:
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
    space: Space
    design: Rows
    """Each sample's features, then 1 if the learner has a bias."""
    ignored: int
    """How many samples were left out."""

    @staticmethod
    def of(learner: Learner, samples: Sequence[Sample], target: Function) -> Objective:
        heard = [sample for sample in samples if learner.loss == "square" or sign(sample.y)]
        space = space_of(learner, [sample.x for sample in heard], target)
        limits.MATRIX_ENTRIES.enforce(len(heard) * space.width)
        design = []
        for sample in heard:
            report("expanding the examples")
            design.append([*space.features(sample.x), *[ONE] * learner.bias])
        return Objective(learner, target.variables, heard, space, design, len(samples) - len(heard))

    @property
    def width(self) -> int:
        return self.space.width + self.learner.bias

    @property
    def is_regularized(self) -> bool:
        return not self.learner.regularizer.is_zero

    @property
    def penalized(self) -> int:
        """How many of the coordinates, from the first on, Ω holds in place."""
        return self.space.width if self.is_regularized else 0

    @property
    def kink(self) -> fmpq | None:
        """The margin y·f(x) at which a piecewise linear loss bends."""
        return _KINKS.get(self.learner.loss)

    @cached_property
    def gram(self) -> Rows:
        limits.MATRIX_ENTRIES.enforce(len(self.samples) ** 2)
        return [[self.space.inner(a.x, b.x) for b in self.samples] for a in self.samples]

    @cached_property
    def margin_rows(self) -> Rows:
        """How each margin y·f(x) changes with the coordinates that Ω does not hold in place."""
        pairs = zip(self.design, self.samples, strict=True)
        return [scaled(row[self.penalized :], sample.y) for row, sample in pairs]

    def slope(self, t: Real) -> Real:
        """Ω′(t)"""
        omega = self.learner.regularizer
        powers = (root(t ** int(q.p - q.q), int(q.q)) * c * q for q, c in omega.powers if q)
        return total([*powers, *(exp(t * k) * c * k for k, c in omega.exponentials)])

    def penalized_norm(self, hypothesis: Hypothesis) -> Real:
        """‖f‖², without the bias."""
        return dot(hypothesis.weights[: self.space.width], hypothesis.values[: self.space.width])

    def predictions(self, hypothesis: Hypothesis) -> list[Real]:
        return [dot(row, hypothesis.values) for row in self.design]

    def pull_range(self, sample: Sample, prediction: Real) -> tuple[Real, Real]:
        """The least and greatest negated subgradient of the sample's loss; one object if equal."""
        full, margin = sample.y * sample.copies, sample.y * prediction
        if self.learner.loss == "square":
            pull = (sample.y - prediction) * (2 * sample.copies)
        elif self.kink is None:
            pull = full / (exp(margin) + 1)
        elif side := sign(margin - self.kink):
            pull = full if side < 0 else ZERO
        else:
            return (ZERO, full) if sign(full) > 0 else (full, ZERO)
        return pull, pull

    def locate(self, target: Function) -> Hypothesis:
        return self.from_weights(*self.space.locate(target))

    def from_terms(self, alphas: Vector, bias: Real) -> Hypothesis:
        """Σ αᵢk(xᵢ, ·) + b, over the samples."""
        return self.from_weights(combination(alphas, self.design, self.space.width), bias)

    def from_weights(self, weights: Vector, bias: Real) -> Hypothesis:
        end = [bias] * self.learner.bias
        return Hypothesis([*weights, *end], [*self.space.values(weights), *end])

    def from_values(self, values: Vector) -> Hypothesis:
        width = self.space.width
        return Hypothesis([*self.space.weights(values[:width]), *values[width:]], values)

    def shifted(self, start: Hypothesis, step: Real, direction: Vector) -> Hypothesis:
        """The direction gives the values that Ω does not hold in place."""
        change = [*[ZERO] * self.penalized, *direction]
        weights = change if self.is_regularized else self.from_values(change).weights
        return Hypothesis(moved(start.weights, step, weights), moved(start.values, step, change))

    def function(self, hypothesis: Hypothesis) -> Function:
        weights, width = hypothesis.weights, self.space.width
        return self.space.function(weights[:width], total(weights[width:]), self.variables)


@dataclass(frozen=True)
class Minimizer:
    hypothesis: Hypothesis
    pulls: Vector = ()
    """For a piecewise linear loss: negated subgradients that prove the hypothesis optimal."""
