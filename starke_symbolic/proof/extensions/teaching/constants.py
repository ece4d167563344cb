"""A constant target, for a regularized learner with a free bias.

Every example has the value b. Examples at one point whose dual weights sum to 0 meet the optimality
condition, so only labels and counts matter. One example does if the loss fits exactly, and two of
opposite weights otherwise. But under hinge loss no example pins the value 0.

With labels ±1, whether n₊ and n₋ examples teach b depends only on how n₋/n₊ compares with the
ratios of the two labels' extreme dual weights. So the least pair is one of those ratios, or the
simplest fraction between two of them. A smooth loss has one ratio, eᵇ or a power of it, and by the
Hermite–Lindemann theorem that is irrational unless b = 0.
"""

from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise, product
from math import inf

from flint import fmpq

from starke_symbolic.algebra.numbers import ONE, ZERO, Number, dot, sign
from starke_symbolic.algebra.roots import simplest_between
from starke_symbolic.errors import CertificateError
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.loss_families import Loss, PiecewiseLoss
from starke_symbolic.learners.losses import Exponential, Hinge, Logistic
from starke_symbolic.proof.kernel.findings import LabelledPoint
from starke_symbolic.proof.kernel.reasons import Fewest, require
from starke_symbolic.proof.kernel.teaching.condition import Condition
from starke_symbolic.proof.kernel.teaching.optimality import fixes_bias, given_label
from starke_symbolic.proof.kernel.teaching.parts import Constant


def check_constant(condition: Condition, _argument: Constant) -> Fewest:
    learner, loss = condition.learner, condition.learner.loss
    require(
        learner.family != "unregularized" and learner.bias and condition.is_constant,
        "this theorem needs a regularizer, a free bias and a constant target",
    )
    bias = condition.bias
    if learner.labels == "real" and isinstance(loss, Hinge) and not bias:
        return Fewest.by(inf, "no_margin")
    if learner.labels == "sign" and not (learner.seeks_direction and bias):
        if sizes := class_sizes(learner, bias):
            return Fewest.by(sum(sizes), "constant_classes", bias=bias, sizes=sizes)
        # For these losses the ratios are rational, or are known to be irrational.
        if isinstance(loss, PiecewiseLoss | Logistic | Exponential):
            return Fewest.by(inf, "constant_ratio", bias=bias, loss=loss)
    return Fewest.by(1, "no_bias") if loss.fits_exactly else Fewest.by(2, "no_best_value")


def at_one_point(
    loss: Loss, points: Sequence[LabelledPoint], value: Number, total: Number = ZERO
) -> list[LabelledPoint]:
    """Dual weights with this total. Each is as far along its range as the others."""
    ranges = [loss.dual_weights(value, point.y) for point in points]
    counts = [fmpq(point.copies) for point in points]
    low, high = (dot(ends, counts) - total for ends in zip(*ranges, strict=True))
    require(sign(low) <= 0 <= sign(high), "the dual weights cannot sum to 0")
    along = low / (low - high) if sign(low) else ZERO
    return [
        given_label(loss, point, value, a + (b - a) * along)
        for point, (a, b) in zip(points, ranges, strict=True)
    ]


def class_sizes(learner: Learner, bias: fmpq) -> tuple[int, int] | None:
    """The fewest examples labelled 1 and −1 that teach the constant, if any do."""
    ends: list[tuple[Number, ...]] = [learner.loss.dual_weights(bias, y) for y in (ONE, -ONE)]
    exact = [(a, b) for a, b in product(*ends) if isinstance(a, fmpq) and isinstance(b, fmpq)]
    ratios = sorted({ZERO, *(-a / b for a, b in exact if a * b < 0)})
    ratios += [simplest_between(*pair) for pair in pairwise([*ratios, ratios[-1] + 2])]
    for sizes in sorted([(0, 1), *((int(r.q), int(r.p)) for r in ratios)], key=sum):
        points = [LabelledPoint((), y, n) for y, n in zip((ONE, -ONE), sizes, strict=True) if n]
        with suppress(CertificateError):
            if fixes_bias(at_one_point(learner.loss, points, bias)):
                return sizes
    return None
