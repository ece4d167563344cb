"""A learner returns the minimizer of Σ loss(f(xᵢ), yᵢ) + Ω(‖f‖²) over its kernel's space."""

from typing import Literal

from msgspec import Struct

from starke_symbolic.errors import InputError
from starke_symbolic.model.kernels import Kernel, PolynomialKernel
from starke_symbolic.model.regularizer import Regularizer

Loss = Literal["square", "hinge", "logistic", "perceptron"]
Labels = Literal["real", "sign"]


class Learner(Struct, frozen=True, forbid_unknown_fields=True):
    kernel: Kernel
    loss: Loss
    regularizer: Regularizer
    labels: Labels = "real"
    """What a teacher may use as labels: any real number, or only ±1."""
    bias: bool = False
    """Whether the learner adds a constant b to f, which Ω does not penalize."""

    def __post_init__(self) -> None:
        homogeneous = isinstance(self.kernel, PolynomialKernel) and not self.kernel.is_affine
        if self.labels == "sign" and not (self.loss == "hinge" and homogeneous):
            raise InputError(
                "labels ±1 are supported for hinge loss under a homogeneous kernel (coef0 = 0), "
                f"not for {self.loss} loss under {self.kernel}"
            )

    def __str__(self) -> str:
        labels = ", labels ±1" if self.labels == "sign" else ""
        bias = ", free bias" if self.bias else ""
        return f"{self.loss} loss, kernel {self.kernel}, Ω(t) = {self.regularizer}{bias}{labels}"

    @property
    def polynomial_kernel(self) -> PolynomialKernel:
        """The kernel, for a method that works with no other kind."""
        if not isinstance(self.kernel, PolynomialKernel):
            raise InputError(f"this needs a linear or polynomial kernel, not {self.kernel}")
        return self.kernel
