"""The linear kernel with a free bias, regularized: copies of two examples with stated labels.

Let θ(x) = ⟨w, x⟩ + b, and take the points on the line through w at which θ has the values g₁ and
g₂. With the total dual weights S and −S, a kernel's constant c drops out, and the optimality
condition is the one equation S·(g₁ − g₂) = L, where L = Ω*‖w‖².

Stated points give S. Under a smooth loss they are not rational, so they are defined instead: g₁
gives S, S gives g₂, and a change of sign proves that for some g₁ the second class supplies −S.
"""

from dataclasses import dataclass
from functools import partial
from itertools import count
from operator import mul
from typing import Any

from flint import arb, ctx, fmpq

from starke_symbolic.algebra.arithmetic import BALLS, EXACT, Arithmetic
from starke_symbolic.algebra.crossings import Crossing
from starke_symbolic.algebra.matrices import Vector, dot
from starke_symbolic.algebra.monomials import monomials
from starke_symbolic.algebra.numbers import ONE, ZERO, Number, enclose, sign
from starke_symbolic.algebra.roots import exact_value
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.losses.loss import SmoothLoss
from starke_symbolic.learners.targets import Polynomial
from starke_symbolic.proof.findings import LabelledPoint
from starke_symbolic.proof.learners.capacity import class_bound, strongest
from starke_symbolic.proof.learners.constants import at_one_point, constant_bounds
from starke_symbolic.proof.learners.evidence import (
    ProvedSet,
    TwoLabels,
    TwoPoints,
    require_labels,
)
from starke_symbolic.proof.learners.optimality import (
    DualExample,
    derived_label,
    given_label,
    optimality_steps,
    teaching_set,
)
from starke_symbolic.proof.learners.representer import BOTH_SIGNS, Penalized
from starke_symbolic.proof.reasons import Bound, require
from starke_symbolic.proof.stated import matches

_PRECISIONS = (128, 512, 2048, 8192, 32768)


@dataclass(frozen=True)
class Line:
    f: Penalized
    weights: Vector

    @staticmethod
    def of(target: Polynomial, learner: Learner) -> "Line":
        f = Penalized.of(target, learner)
        form = f.problem.form
        require(learner.bias and form.degree == 1, "two points need the linear kernel and a bias")
        axes = monomials(form.dimension, 1)[: len(target.variables)]
        return Line(f, tuple(map(form.moment, axes)))

    def point_at(self, value: Number) -> tuple[Number, ...]:
        """The origin, if θ is constant."""
        along = (value - self.f.bias) / (dot(self.weights, self.weights) or ONE)
        return tuple(along * w for w in self.weights)

    def lower_bound(self, tilt: fmpq) -> Bound:
        f = self.f
        if not f.squared_norm:
            return constant_bounds(f.learner, f.bias).target
        return class_bound(f.learner, f.share, strongest([BOTH_SIGNS, f.capacity_bound()]), tilt)

    def proved(self, examples: list[DualExample], tilt: fmpq) -> ProvedSet:
        points = teaching_set(self.f.learner, examples)
        learner, f = self.f.learner, self.f
        scale_free = BOTH_SIGNS if f.squared_norm else constant_bounds(learner, f.bias).direction
        return ProvedSet(points, optimality_steps(learner), self.lower_bound(tilt), scale_free)


def check_two_points(target: Polynomial, learner: Learner, evidence: TwoPoints) -> ProvedSet:
    line, loss = Line.of(target, learner), learner.loss
    points = [LabelledPoint(e.x, e.y, e.copies) for e in evidence.examples]
    require(min(point.copies for point in points) >= 1, "an example has no copies")
    values = [line.f.bias + sum(map(mul, line.weights, point.x), ZERO) for point in points]
    require(
        all(point.x == line.point_at(value) for point, value in zip(points, values, strict=True)),
        "an example is not on the line through the weights",
    )
    if line.f.squared_norm:
        require(bool(sign(values[0] - values[1])), "the two examples are at one point")
        weight = line.f.share / (values[0] - values[1])
        rows = zip(points, values, (weight, -weight), strict=True)
        examples = [given_label(loss, point, g, u / point.copies) for point, g, u in rows]
    else:
        examples = at_one_point(loss, points, line.f.bias)
    return line.proved(examples, fmpq(learner.labels == "sign" and loss.is_classifier))


def check_two_labels(target: Polynomial, learner: Learner, evidence: TwoLabels) -> ProvedSet:
    line = Line.of(target, learner)
    proved = line.proved(smooth_classes(line, evidence.copies, evidence.ample_share), evidence.tilt)
    require_labels(evidence.labels, proved.examples)
    for stated, example in zip(evidence.points, proved.examples, strict=True):
        require(
            len(stated) == len(example.x) and all(map(matches, stated, example.x)),
            "a point is not at the margin that balances the regularizer",
        )
    return proved


def smooth_classes(line: Line, copies: tuple[int, int], ample: fmpq) -> list[DualExample]:
    """The labels are 1 and −1, or else 1 and the one that gives the classes equal margins."""
    f, loss = line.f, line.f.learner.loss
    assert isinstance(loss, SmoothLoss)
    require(min(copies) >= 1, "an example has no copies")
    if not f.squared_norm:
        point = LabelledPoint(line.point_at(ZERO), 1 / (f.bias or ONE), copies[0])
        first = given_label(loss, point, f.bias, loss.dual_weights(f.bias, point.y)[0])
        against = -first.weight * copies[0]
        return [first, derived_label(loss, point.x, f.bias, against, copies[1], pinning=True)]
    require(0 <= ample < min(copies), "a stated weight is out of range")
    label = -ONE if f.learner.labels == "sign" else -fmpq(*copies)
    excess = partial(_excess, loss, f.share, copies, label)
    for bits in _PRECISIONS:
        with ctx.workprec(bits):
            start = loss.margin_with(arb(ample / copies[0])) if ample else enclose(loss.peak).real
            low = exact_value(start)
            if has_room := bool(excess(arb(low)) < 0):
                break
    require(has_room, "the examples have too few copies to balance the regularizer")
    # There is a solution on each side of that start. A stated weight asks for the upper one.
    # At g₁ = 0 the second class has a positive margin, so, unless its labels and copies
    # are the larger, it weighs less than the first.
    require(
        bool(ample) or copies[0] >= -label * copies[1],
        "the second class is the larger, and no weight is stated",
    )
    other = ZERO
    if ample:
        with ctx.workprec(bits):
            other = next(low + k for k in count(1) if excess(arb(low + k)) > 0)
    value = Crossing(excess, low, other)
    values = (value, _second_value(loss, f.share, copies[0], value, EXACT))
    return [
        given_label(loss, LabelledPoint(line.point_at(g), y, n), g, loss.dual_weights(g, y)[0])
        for g, y, n in zip(values, (ONE, label), copies, strict=True)
    ]


def _second_value(loss: SmoothLoss, share: Any, copies: int, g: Any, arithmetic: Arithmetic) -> Any:
    return g - share / (loss.dual_weight(g, ONE, arithmetic) * copies)


def _excess(loss: SmoothLoss, share: Number, copies: tuple[int, int], label: fmpq, g: arb) -> arb:
    """The sum of the dual weights, if the first class has the value g."""
    second = _second_value(loss, enclose(share).real, copies[0], g, BALLS)
    weights = loss.dual_weight(g, ONE, BALLS), loss.dual_weight(second, label, BALLS)
    total: arb = weights[0] * copies[0] + weights[1] * copies[1]
    return total
