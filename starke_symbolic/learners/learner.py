"""A learner returns the minimizer of Σ loss(f(xᵢ), yᵢ) + Ω(‖f‖²) over its kernel's space."""

from collections.abc import Sequence
from typing import Literal

from flint import fmpq
from msgspec import UNSET, Struct, UnsetType, field

from starke_symbolic.algebra.numbers import Number, dot, sign
from starke_symbolic.errors import InputError
from starke_symbolic.learners.kernels import Kernel, PolynomialKernel
from starke_symbolic.learners.loss_families import Loss
from starke_symbolic.learners.losses import LOSSES
from starke_symbolic.learners.regularizer import Regularizer

Labels = Literal["real", "sign"]
Family = Literal["polynomial", "radial", "unregularized"]


class Learner(Struct, frozen=True, forbid_unknown_fields=True):
    kernel: Kernel
    loss_name: str = field(name="loss")
    regularizer: Regularizer
    labels: Labels = "real"
    """What a teacher may use as labels: any real number, or only ±1."""
    bias: bool = False
    """Whether the learner adds a constant b to f, which Ω does not penalize."""
    loss_width: fmpq | UnsetType = UNSET
    goal: Literal["direction"] | UnsetType = UNSET
    """Set if any positive multiple of the target will do."""
    radius: fmpq | UnsetType = UNSET
    """A teacher's limit on ‖x‖."""
    max_label: fmpq | UnsetType = UNSET
    """A teacher's limit on |y|."""

    def __post_init__(self) -> None:
        if fault := self._fault():
            raise InputError(fault)

    def __str__(self) -> str:
        width = f" of width {self.loss_width}" if self.loss.width else ""
        parts = [f"{self.loss_name} loss{width}, kernel {self.kernel}, Ω(t) = {self.regularizer}"]
        if self.bias:
            parts.append("free bias")
        if self.labels == "sign":
            parts.append("labels ±1")
        if self.max_label is not UNSET:
            parts.append(f"|y| ≤ {self.max_label}")
        if self.radius is not UNSET:
            parts.append(f"‖x‖ ≤ {self.radius}")
        return ", ".join(parts)

    @property
    def loss(self) -> Loss:
        return LOSSES[self.loss_name](None if self.loss_width is UNSET else self.loss_width)

    @property
    def seeks_direction(self) -> bool:
        return self.goal is not UNSET or self.loss.learns_direction

    @property
    def is_limited(self) -> bool:
        """Whether the teacher has a radius or a largest label."""
        return self.radius is not UNSET or self.max_label is not UNSET

    def reaches(self, x: Sequence[Number]) -> bool:
        """Whether the point is within the teacher's radius, if there is one."""
        return self.radius is UNSET or sign(dot(x, x) - self.radius**2) <= 0

    def require_no_teacher(self, verb: str) -> None:
        for name in ("goal", "radius", "max_label"):
            if getattr(self, name) is not UNSET:
                raise InputError(f"{name} is an option of teach and check, and not of {verb}")

    @property
    def family(self) -> Family:
        """With the loss, this says which theorem applies. The first two have Ω ≠ 0."""
        if self.regularizer.is_zero:
            return "unregularized"
        return "polynomial" if isinstance(self.kernel, PolynomialKernel) else "radial"

    @property
    def polynomial_kernel(self) -> PolynomialKernel:
        """The kernel, for a method that works with no other kind."""
        if not isinstance(self.kernel, PolynomialKernel):
            raise InputError(f"this needs a linear or polynomial kernel, not {self.kernel}")
        return self.kernel

    def _fault(self) -> str:
        """Why this combination makes no sense, if that is so."""
        name, regularized = self.loss_name, not self.regularizer.is_zero
        if name not in LOSSES:
            return f"loss must be one of {', '.join(LOSSES)}, not {name!r}"
        loss = self.loss
        if (loss.width is None) != (loss.default_width is None):
            return f"{name} loss {'needs a' if loss.width is None else 'has no'} loss width"
        if loss.width is not None and loss.width <= 0:
            return f"the loss width must be positive, not {loss.width}"
        for limit, size in (("radius", self.radius), ("largest label", self.max_label)):
            if size is not UNSET and size <= 0:
                return f"the {limit} must be positive, not {size}"
        if self.labels == "sign" and self.max_label is not UNSET and self.max_label < 1:
            return f"--labels sign does not go with --max-label {self.max_label}, which is below 1"
        if loss.learns_direction and regularized:
            return (
                f"{name} loss with the regularizer {self.regularizer} outputs 0 on every set; "
                "it needs the regularizer 0"
            )
        affine = isinstance(self.kernel, PolynomialKernel) and self.kernel.is_affine
        if self.bias and affine and not regularized:
            return (
                f"the kernel {self.kernel} holds the constants already, so without a regularizer a "
                "free bias is never unique; leave the bias out"
            )
        return ""
