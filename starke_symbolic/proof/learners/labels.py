"""Labels ±1, for a loss that depends on y·f(x) alone."""

from flint import fmpq

from starke_symbolic.algebra.numbers import Number, radical, sign
from starke_symbolic.model.learner import Learner
from starke_symbolic.proof.findings import LabelledPoint
from starke_symbolic.proof.reasons import require


def with_allowed_label(
    x: tuple[Number, ...], label: Number, copies: int, learner: Learner, alpha: Number | None = None
) -> LabelledPoint:
    """Only y·k(x, ·) matters, so a homogeneous kernel can move |y| into x."""
    if learner.labels == "real":
        return LabelledPoint(x, label, copies, alpha)
    kernel, side = learner.polynomial_kernel, sign(label)
    require(side != 0 and not kernel.is_affine and not learner.bias, "a label cannot be made ±1")
    stretch = radical(label * side, kernel.degree)
    return LabelledPoint(tuple(stretch * coordinate for coordinate in x), fmpq(side), copies)
