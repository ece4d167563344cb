"""A polynomial kernel: a set with stated labels, whose points and dual weights lie in a box.

Krawczyk's test proves that the optimality condition has a solution there. The unknowns are each
example's point and dual weight u, and the multiple of the target that is taught. The equations are:

- Σ u·xᵉ over the examples, for each monomial, is Ω* times the target's moment;
- θ(x) is the example's stated value, if it has one. That puts it at a corner of the loss;
- otherwise, if u is free, it is the loss's dual weight at θ(x), which is analytic there.

Two of them can follow from the rest, and are then tested exactly instead: that of the constant
monomial, if no weight is free; and the last value, if the sum Σ u·θ(x) = Ω*‖f‖² fixes it.

With a regularizer, the points lie in the span of the target's essential variables. Its basis is in
echelon form, so a point's coordinates are those at the pivots, and so are the target's moments.
With none, θ is the only minimizer if the examples that pin their values both ways span the space.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import methodcaller
from typing import Any

from flint import acb, acb_mat, acb_series, arb_mat, ctx, fmpq

from starke_symbolic import limits
from starke_symbolic.algebra.arithmetic import Arithmetic
from starke_symbolic.algebra.contraction import Coordinate, Points, isolate
from starke_symbolic.algebra.decimals import rational_near
from starke_symbolic.algebra.matrices import Rows, Vector, identity, pivots, rows_of, unit_vector
from starke_symbolic.algebra.monomials import Exponent, count_monomials, monomial_value, monomials
from starke_symbolic.algebra.numbers import ONE, ZERO, Number, dot, enclose, sign
from starke_symbolic.errors import CertificateError
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.losses.loss import PiecewiseLoss, SmoothLoss
from starke_symbolic.learners.targets import Polynomial
from starke_symbolic.proof.findings import LabelledPoint
from starke_symbolic.proof.learners.evidence import BoxedExample, BoxedSet, ProvedSet
from starke_symbolic.proof.learners.optimality import (
    DualExample,
    given_label,
    optimality_steps,
    teaching_set,
)
from starke_symbolic.proof.learners.representer import Penalized
from starke_symbolic.proof.learners.written_set import with_bounds
from starke_symbolic.proof.reasons import Step, require

_COMPLEX = Arithmetic(acb, methodcaller("exp"), lambda x, n: (x.log() / n).exp(), abs)
_BOTH = frozenset({-1, 1})


@dataclass(frozen=True)
class Moments:
    """The target in the coordinates of the points: a coefficient and a moment for each monomial."""

    f: Penalized
    basis: Rows
    exponents: tuple[Exponent, ...]
    coefficients: Vector
    moments: Vector

    @staticmethod
    def of(target: Polynomial, learner: Learner) -> Moments:
        f, kernel, width = (
            Penalized.of(target, learner),
            learner.polynomial_kernel,
            len(target.variables),
        )
        form, basis, kept = f.problem.form, identity(width), list(range(width))
        dual = kernel.dual_form(form)
        if learner.family != "unregularized":
            slices = dual.hankel(
                dual.divisors(form.degree - 1), monomials(form.dimension, 1)[:width]
            )
            echelon, rank = slices.rref()
            basis, kept = rows_of(echelon)[:rank], pivots(echelon, rank)
        size = len(kept) + kernel.is_affine
        require(size > 0, "a box needs a target that is not constant")
        limits.MATRIX_ENTRIES.enforce(count_monomials(size, form.degree) ** 2)
        rows = [(*row, *[ZERO] * kernel.is_affine) for row in basis]
        local = dict(
            form.mapped((*rows, *[unit_vector(width + 1, width)] * kernel.is_affine)).terms
        )
        moments = dual.restricted([*kept, *[width] * kernel.is_affine])
        table = {
            e[: len(kept)]: [local.get(e, ZERO), moments.moment(e)]
            for e in monomials(size, form.degree)
        }
        if learner.bias:
            table[(0,) * len(kept)] = [f.bias, ZERO]
        coefficients, needed = zip(*table.values(), strict=True)
        return Moments(f, basis, tuple(table), coefficients, needed)

    def features(self, point: Sequence[Any], one: Any = ONE) -> list[Any]:
        return [monomial_value(e, point) if any(e) else one for e in self.exponents]

    def point(self, coordinates: Sequence[Number], width: int) -> tuple[Number, ...]:
        return tuple(dot(coordinates, [row[j] for row in self.basis]) for j in range(width))


@dataclass(frozen=True)
class ExampleSystem:
    """A row of unknowns is a point and its dual weight. The last row is the multiple."""

    target: Moments
    examples: tuple[BoxedExample, ...]
    free: frozenset[int]

    @cached_property
    def centre(self) -> Rows:
        return (*((*e.x, e.weight) for e in self.examples), (ONE,))

    def is_free(self, row: int, column: int) -> bool:
        return row * len(self.centre[0]) + column in self.free

    @cached_property
    def free_weights(self) -> list[bool]:
        return [self.is_free(i, len(e.x)) for i, e in enumerate(self.examples)]

    @cached_property
    def sums(self) -> list[int]:
        """The monomials whose equations are in the system."""
        is_scaled = self.is_free(len(self.examples), 0) and self.target.f.omega_star != 0
        rows = enumerate(zip(self.target.exponents, self.target.moments, strict=True))
        return [j for j, (e, m) in rows if any(e) or any(self.free_weights) or (m and is_scaled)]

    @cached_property
    def is_last_value_implied(self) -> bool:
        is_fixed = not any(self.free_weights) and not self.is_free(len(self.examples), 0)
        return is_fixed and all(e.value is not None and e.weight for e in self.examples)

    @cached_property
    def tied(self) -> list[int]:
        """The examples that have an equation of their own."""
        rows = enumerate(zip(self.examples, self.free_weights, strict=True))
        tied = [i for i, (e, is_free) in rows if is_free or e.value is not None]
        return tied[:-1] if self.is_last_value_implied else tied

    def piece(self, example: BoxedExample) -> tuple[fmpq, fmpq, fmpq]:
        """About the value at the centre, and the dual weight near it as start + rate·value."""
        loss = self.target.f.learner.loss
        value = rational_near(dot(self.target.features(example.x), self.target.coefficients))
        assert isinstance(loss, PiecewiseLoss)
        return value, *loss.linear_piece(value, example.label)

    def residuals(self, points: Points) -> acb_mat:
        parts = [self._part(i, row, points[-1][0]) for i, row in enumerate(points)]
        return acb_mat([[sum(column)] for column in zip(*parts, strict=True)])

    def jacobian(self, points: Points, free: Sequence[int]) -> acb_mat:
        """Each column is read off a power series in its unknown."""
        columns = []
        for index in free:
            i, j = divmod(index, len(points[0]))
            rows: list[list[Any]] = [list(row) for row in points]
            rows[i][j] = acb_series([rows[i][j], 1], prec=2)
            touched = range(len(rows)) if i == len(self.examples) else [i]
            parts = zip(*(self._part(k, rows[k], rows[-1][0]) for k in touched), strict=True)
            columns.append([(sum(column) + acb_series([0], prec=2))[1] for column in parts])
        return acb_mat(columns).transpose()

    def _part(self, number: int, row: Sequence[Any], multiple: Any) -> list[Any]:
        """What one row of unknowns adds to each equation."""
        target, f = self.target, self.target.f
        if number == len(self.examples):
            slope = f.learner.regularizer.slope(
                multiple * multiple * enclose(f.squared_norm), _COMPLEX
            )
            sums = [-2 * slope * multiple * enclose(target.moments[j]) for j in self.sums]
            return sums + [0] * len(self.tied)
        example, features, weight = self.examples[number], target.features(row[:-1], 1), row[-1]
        value = multiple * sum(
            enclose(c) * x for c, x in zip(target.coefficients, features, strict=True)
        )
        if example.value is not None:
            own = value - acb(example.value)
        elif isinstance(loss := f.learner.loss, SmoothLoss):
            own = weight - loss.dual_weight(value, acb(example.label), _COMPLEX)
        else:
            _, start, rate = map(acb, self.piece(example))
            own = weight - start - rate * value
        sums = [weight * example.copies * features[j] for j in self.sums]
        return sums + [own if i == number else 0 for i in self.tied]


def check_boxed_set(target: Polynomial, learner: Learner, evidence: BoxedSet) -> ProvedSet:
    moments, stated = Moments.of(target, learner), evidence.examples
    system = ExampleSystem(moments, stated, frozenset(evidence.free))
    _require_square(system, evidence)
    centre = tuple(tuple((x, ZERO) for x in row) for row in system.centre)
    if (solution := isolate(system, centre, evidence.free, evidence.radius)) is None:
        raise CertificateError("a box is not contracted, so it is not proved to hold a set")
    *rows, (multiple,) = [
        [
            Coordinate(solution, i, unit_vector(len(row), j)) if system.is_free(i, j) else x
            for j, x in enumerate(row)
        ]
        for i, row in enumerate(system.centre)
    ]
    duals, pinned = [], []
    for e, (*x, weight), is_free in zip(stated, rows, system.free_weights, strict=True):
        point = LabelledPoint(moments.point(x, len(target.variables)), e.label, e.copies)
        features = moments.features(x)
        value = dot(features, moments.coefficients) * multiple if e.value is None else e.value
        if e.value is None and is_free:
            duals.append(DualExample(point, value, weight, _pins(system, e, value)))
        else:
            duals.append(given_label(learner.loss, point, value, weight))
        pinned += [features] * (duals[-1].pins == _BOTH)
    steps: tuple[Step, ...]
    if learner.family == "unregularized":
        require(_spans(pinned), "the examples that pin their values do not span the space")
        points, steps = tuple(dual.labelled for dual in duals), (Step.of("pinned"),)
    else:
        points, steps = teaching_set(learner, duals), optimality_steps(learner)
    boxed = Step.of("boxed_set", unknowns=len(evidence.free), radius=evidence.radius)
    return with_bounds(target, learner, evidence.lower_proof, points, (boxed, *steps), multiple)


def _require_square(system: ExampleSystem, evidence: BoxedSet) -> None:
    target, stated, free = system.target, system.examples, evidence.free
    require(
        bool(stated) and all(len(e.x) == len(target.basis) and e.copies >= 1 for e in stated),
        "a boxed example has no copies, or not one coordinate an essential variable",
    )
    limits.MATRIX_ENTRIES.enforce((len(target.exponents) + len(stated)) ** 2)
    require(
        len(system.free) == len(free) == len(system.sums) + len(system.tied) > 0
        and all(0 <= index <= len(stated) * len(system.centre[0]) for index in free),
        "a box needs one distinct free unknown for each equation",
    )
    # The multiple then stays clear of 0, where a regularizer's root has its branch point.
    require(0 < evidence.radius < fmpq(1, 4), "a box's radius is not between 0 and 1/4")
    totals = [e.weight * e.copies for e in stated]
    for j in set(range(len(target.moments))) - set(system.sums):
        needed = target.f.omega_star * target.moments[j]
        require(not sign(needed - sum(totals)), "the stated dual weights have the wrong sum")
    if system.is_last_value_implied:
        share = dot(totals, [e.value or ZERO for e in stated])
        require(not sign(share - target.f.share), "the stated shares have the wrong sum")


def _pins(system: ExampleSystem, example: BoxedExample, value: Number) -> frozenset[int]:
    """For an example whose equation makes its weight the dual weight."""
    loss = system.target.f.learner.loss
    if not isinstance(loss, PiecewiseLoss):
        return _BOTH if example.label else frozenset()
    middle, _, rate = system.piece(example)
    require(
        all(sign(value - bend) == sign(middle - bend) != 0 for bend in loss.bends(example.label)),
        "an example's value is not proved to stay on one piece of the loss",
    )
    return _BOTH if rate else frozenset()


def _spans(rows: list[list[Any]]) -> bool:
    with ctx.workprec(512):
        features = arb_mat([[enclose(x).real for x in row] for row in rows or [[ZERO]]])
        return bool((features.transpose() * features).det() > 0)
