"""The optimality condition over a pool, as an integer program.

The target's value g at each row x is known. So the labels that are allowed give an example there a
known range of dual weights u: one interval if labels are real, and one for each of 1 and −1 if not.
Call each such interval a *choice*, and measure it in weights α = u/Ω*. A set that takes n examples
of a choice gets from them any total weight from n·low to n·high, and it teaches only if

    Σ α·Φ(x) = f,  where Φ(x) is k(x, ·) in coordinates, and ends in 1 if the bias is free.

To teach the multiple s·θ, the values are s·g and α = u/(s·Ω*), and the equation is the same.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import NamedTuple, cast

from flint import arb, ctx, fmpq, fmpq_mat

from starke_symbolic.algebra.fields import Scalar, Scalars, inner, quotient
from starke_symbolic.algebra.matrices import Rows, Vector, matrix
from starke_symbolic.algebra.monomials import Exponent
from starke_symbolic.algebra.numbers import ONE, ZERO, Number, ceiling, enclose, sign
from starke_symbolic.algebra.roots import exact_value
from starke_symbolic.learners.functions import Function, Sample
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.losses.loss import Interval, Loss, SmoothLoss
from starke_symbolic.learners.objective import Objective
from starke_symbolic.learners.spaces import PolynomialSpace
from starke_symbolic.learners.targets import Polynomial

_RANGE_BITS = 2000
"""An irrational end is rounded outward, to within about two to this power and its inverse."""


class Choice(NamedTuple):
    row: int
    label: fmpq | None
    """None if labels are real."""
    low: Number | None
    high: Number | None

    def copies(self, weight: Number) -> int | None:
        """The fewest examples whose range reaches as far as a weight, if any number's does."""
        side = sign(weight)
        end = self.high if side > 0 else self.low
        if not side or end is None:
            return abs(side)
        return ceiling(weight / end) if sign(end) == side else None


@dataclass(frozen=True)
class Program:
    target: Polynomial
    learner: Learner
    rows: Rows
    monomials: Sequence[Exponent]
    features: Rows
    wanted: Scalars
    """This and the next three lie in the field of the target's coefficients."""
    coefficients: Scalars
    """The target as an h: their product with Φ(x) is θ(x)."""
    values: Scalars
    squared_norm: Scalar
    scale: fmpq | None
    """The multiple of the target to teach. With None any will do, so every weight is allowed."""

    @staticmethod
    def of(target: Polynomial, learner: Learner, rows: Rows) -> "Program":
        objective = Objective.of(learner, [Sample(x, ONE) for x in rows], Function.of(target))
        space, features = cast(PolynomialSpace, objective.space), cast(Rows, objective.design)
        own = dict(target.terms)
        coefficients = [own.get(e, ZERO) for e in space.exponents]
        wanted = (*space.weights(coefficients), *[ZERO] * learner.bias)
        coefficients += [target.constant] * learner.bias
        return Program(
            target,
            learner,
            rows,
            space.exponents,
            features,
            wanted,
            tuple(coefficients),
            [inner(coefficients, row) for row in features],
            inner(coefficients, wanted),
            None if learner.seeks_direction else ONE,
        )

    def at(self, scale: fmpq) -> "Program":
        return self if scale == self.scale else replace(self, scale=scale)

    @cached_property
    def matrix(self) -> fmpq_mat:
        return matrix(self.features, len(self.wanted))

    @cached_property
    def rational_wanted(self) -> Vector:
        """A vector, not 0, that lies in the span of any rows whose span holds the target.

        That span is rational, so it holds the target with any number put for the field's generator.
        """
        parts = [quotient(entry)[0] for entry in self.wanted]
        return next(filter(any, (tuple(part(fmpq(t)) for part in parts) for t in count(101))))

    @cached_property
    def unit(self) -> Number:
        """The dual weight of the weight 1."""
        assert self.scale is not None
        return self.learner.regularizer.omega_star(self.squared_norm * self.scale**2) * self.scale

    def value(self, row: int) -> Scalar:
        assert self.scale is not None
        return self.values[row] * self.scale

    @cached_property
    def choices(self) -> Sequence[Choice]:
        """Row by row, with the label 1 before −1."""
        if self.scale is None:
            return [Choice(row, None, None, None) for row in range(len(self.rows))]
        labels = [ONE, -ONE] if self.learner.labels == "sign" else [None]
        return [self.choice(row, y) for row in range(len(self.rows)) for y in labels]

    def choice(self, row: int, label: fmpq | None) -> Choice:
        loss, bound, g = self.learner.loss, self.learner.max_label or None, self.value(row)
        ends = _dual_range(loss, g, bound) if label is None else loss.dual_weights(g, label)
        return Choice(row, label, *(u if u is None else u / self.unit for u in ends))

    @cached_property
    def ranges(self) -> Sequence[tuple[fmpq | None, fmpq | None]]:
        """Rational ends that hold each choice's own between them."""
        return [(_outward(c.low, -1), _outward(c.high, 1)) for c in self.choices]


def _dual_range(loss: Loss, value: Number, bound: fmpq | None) -> Interval:
    """A loss is unchanged when the value and the label both change sign."""
    low = _greatest(loss, -value, bound)
    return low if low is None else -low, _greatest(loss, value, bound)


def _greatest(loss: Loss, value: Number, bound: fmpq | None) -> Number | None:
    """The dual weight grows with the label, except past the peak of a classifier's share."""
    capacity = loss.capacity(ZERO)
    if capacity is not None and sign(value) > 0:
        most = capacity / value
        if isinstance(loss, SmoothLoss):
            peak = loss.peak / value
        else:
            peak = loss.label(value, most, pinning=False)
        if bound is None or sign(bound - peak) >= 0:
            return most
    return loss.weight_bound if bound is None else loss.dual_weights(value, bound)[1]


def _outward(end: Number | None, side: int) -> fmpq | None:
    if end is None or isinstance(end, fmpq):
        return end
    with ctx.workprec(128):
        ball = enclose(end).real * side + arb(0, (1, -_RANGE_BITS))
        return exact_value(ball.upper()) * side if abs(ball) < arb((1, _RANGE_BITS)) else None
